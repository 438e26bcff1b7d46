"""What reading yields: a document, or the reason why there is none."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from claimtree.ids import content_hash, digest


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: Path
    file_id: str
    """The path below its source folder; for a file given alone, its name."""
    source: str
    source_root: str


@dataclass(frozen=True)
class Document:
    doc_id: str
    text: str
    reader: Literal["text", "markdown", "jsonl"]
    file: SourceFile
    line: int | None = None
    title: str | None = None
    """A record's own title. Files take theirs from a heading or their name."""
    metadata: str = "{}"

    @cached_property
    def content_hash(self) -> str:
        return content_hash(self.text)

    @property
    def metadata_hash(self) -> str:
        return digest(self.title or "", self.metadata)

    def failure(
        self, reason: str, message: str, *, fingerprint: str | None = None, known: bool = False
    ) -> "Failure":
        return Failure(
            reason=reason,
            message=message,
            source=self.file.source,
            line=self.line,
            doc_id=self.doc_id,
            fingerprint=fingerprint,
            known=known,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    """Some input that was not compiled."""

    reason: str
    message: str
    source: str
    line: int | None = None
    doc_id: str | None = None
    fingerprint: str | None = None
    """Set when trying again cannot help. It recognises the failure in later runs."""
    known: bool = False
    """True if an earlier run has reported it."""

    def __str__(self) -> str:
        reason = f"{self.reason} (known)" if self.known else self.reason
        return f"{place(self.source, self.line)}: {reason}: {self.message}"


def place(source: str, line: int | None) -> str:
    return f"{source}:{line}" if line else source


class UnreadableError(Exception):
    """A file or record cannot be read, and will not be until it changes."""

    def __init__(self, reason: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.line = line
