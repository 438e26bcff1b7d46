"""A file of claims made elsewhere, looked up by document."""

import sqlite3
from collections.abc import Container, Iterator
from pathlib import Path

from claimtree.compile.read.documents import Failure, UnreadableError
from claimtree.compile.read.encoding import find_encoding
from claimtree.compile.read.walk import printable
from claimtree.compile.verify.verifier import Candidate
from claimtree.errors import SourceError
from claimtree.ids import digest
from claimtree.jsonl import read_lines
from claimtree.terms import well_formed


class ClaimsFile:
    """Its lines may come in any order and exceed memory, so they are spooled to a scratch table."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.source = printable(path)
        self._broken: list[Failure] = []
        self._spool = sqlite3.connect("")
        self._spool.execute("CREATE TABLE claims (line INTEGER PRIMARY KEY, doc_id, claim, quote)")
        try:
            rows = self._rows(path, find_encoding(path, encoding).name)
            self._spool.executemany("INSERT INTO claims VALUES (?, ?, ?, ?)", rows)
        except (OSError, UnicodeError, UnreadableError) as error:
            self.close()
            raise SourceError(f"cannot read the claims file {self.source}: {error}") from None
        self.count = self._spool.total_changes
        if self._broken and not self.count:
            self.close()
            raise SourceError(f"no claim could be read: {self._broken[0]}")
        self._spool.execute("CREATE INDEX by_document ON claims (doc_id, line)")

    def of(self, doc_id: str) -> tuple[Candidate, ...]:
        query = "SELECT claim, quote FROM claims WHERE doc_id = ? ORDER BY line"
        return tuple(Candidate(*row) for row in self._spool.execute(query, [doc_id]))

    def failures(self, documents: Container[str]) -> Iterator[Failure]:
        """The broken lines, and the claims about anything but `documents`."""
        yield from self._broken
        query = "SELECT doc_id, min(line), count(*) FROM claims GROUP BY doc_id ORDER BY 2"
        for doc_id, line, count in self._spool.execute(query):
            if doc_id not in documents:
                yield Failure(
                    reason="unknown_document",
                    message=f"no source holds a document {doc_id!r} with text (claims: {count})",
                    source=self.source,
                    line=line,
                    doc_id=doc_id,
                    fingerprint=digest(doc_id, count),
                )

    def close(self) -> None:
        self._spool.close()

    def _rows(self, path: Path, encoding: str) -> Iterator[tuple[int, str, str, str]]:
        for line in read_lines(path, encoding):
            doc_id, problem = line.identifier("doc_id"), line.lacks_text("claim", "quote")
            if doc_id and not problem:
                claim, quote = well_formed(line.get("claim")), well_formed(line.get("quote"))
                yield line.number, well_formed(doc_id), claim, quote
            else:
                failure = Failure(
                    reason="bad_record",
                    message=well_formed(problem or '"doc_id" must be a string or a number'),
                    source=self.source,
                    line=line.number,
                    fingerprint=digest(line.text),
                )
                self._broken.append(failure)
