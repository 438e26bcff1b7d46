"""Read one file into documents."""

import json
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from claimtree.compile.read.documents import Document, Failure, SourceFile, UnreadableError
from claimtree.compile.read.encoding import find_encoding
from claimtree.compile.read.walk import walk
from claimtree.ids import content_hash, digest
from claimtree.jsonl import Line, read_lines
from claimtree.terms import well_formed

# Raise this when the same file would give another text, tree or chunks.
READER_VERSION = 1
MAX_FILE_BYTES = 256 * 2**20

_MARKDOWN = (".md", ".markdown", ".mdx")
_JSONL = (".jsonl", ".ndjson")
_TEXT = (".txt", ".text", ".rst", ".log", "")


def read_source(
    root: Path, visited: set[str], encoding: str | None, note: Callable[[str], None]
) -> Iterator[Document | Failure]:
    """Every document below `root`. A file that cannot be read costs only itself."""
    for file in walk(root, visited):
        if isinstance(file, Failure):
            yield file
            continue
        size = None
        try:
            size = _regular_size(file.path)
            yield from _read_file(file, size, encoding, note)
        except OSError as error:
            yield Failure(reason="unreadable", message=str(error.strerror), source=file.source)
        except UnreadableError as error:
            yield Failure(
                reason=error.reason,
                message=str(error),
                source=file.source,
                line=error.line,
                fingerprint=digest(file.file_id, error, size),
            )


def _regular_size(path: Path) -> int:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("unsupported", "not a regular file; save its content to one")
    return status.st_size


def _read_file(
    file: SourceFile, size: int, fallback: str | None, note: Callable[[str], None]
) -> Iterator[Document | Failure]:
    suffix = file.path.suffix.lower()
    if suffix not in (*_MARKDOWN, *_JSONL, *_TEXT):
        raise UnreadableError("unsupported", "only text, Markdown and JSONL files are read")
    if suffix not in _JSONL and size > MAX_FILE_BYTES:
        raise UnreadableError("too_large", f"larger than {MAX_FILE_BYTES >> 20} MiB; split it")
    encoding = find_encoding(file.path, fallback)
    if encoding.guessed:
        note(f"{file.source} is not UTF-8: read as {encoding.name} (if wrong, pass --encoding)")
    try:
        if suffix in _JSONL:
            yield from (_record(file, line) for line in read_lines(file.path, encoding.name))
        else:
            text = file.path.read_bytes().decode(encoding.name).removeprefix("\ufeff")
            yield Document(file.file_id, text, "markdown" if suffix in _MARKDOWN else "text", file)
    except UnicodeDecodeError as error:
        message = f"not valid {encoding.name} ({error.reason}); mend it, or pass --encoding"
        line = None if suffix in _JSONL else error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError("encoding", message, line) from None


def _record(file: SourceFile, line: Line) -> Document | Failure:
    doc_id = line.identifier("id")
    problem = line.lacks_text("text")
    if not problem and doc_id is None and line.get("id") not in (None, ""):
        problem = '"id" must be a string or a number'
    if problem:
        return Failure(
            reason="bad_record",
            message=well_formed(problem),
            source=file.source,
            line=line.number,
            doc_id=doc_id and well_formed(doc_id),
            fingerprint=digest(file.file_id, line.text),
        )

    text, title = well_formed(line.get("text")), line.identifier("title")
    taken = {line.key("id"), line.key("text"), line.key("title") if title else None}
    metadata = {key: value for key, value in line.fields.items() if key not in taken}
    nested = metadata.get("metadata")
    if isinstance(nested, dict) and not nested.keys() & metadata.keys():
        metadata |= metadata.pop("metadata")
    return Document(
        doc_id=well_formed(doc_id or f"{file.file_id}#{content_hash(text)[:16]}"),
        text=text,
        reader="jsonl",
        file=file,
        line=line.number,
        title=title and well_formed(title),
        metadata=well_formed(json.dumps(metadata, ensure_ascii=False, sort_keys=True)),
    )
