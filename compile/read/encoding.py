"""Work out how a file's bytes become text."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from claimtree.compile.read.documents import UnreadableError
from claimtree.jsonl import marked_encoding

# With more candidates than these, short files are often taken for the wrong one.
_LEGACY_ENCODINGS = ["cp1252", "gb18030", "big5"]
_BLOCK_BYTES = 2**20


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str
    guessed: bool = False


def find_encoding(path: Path, fallback: str | None) -> Encoding:
    """A byte-order mark decides; then UTF-8; then `fallback`; then a guess."""
    with path.open("rb") as file:
        head = file.read(4096)
        if marked := marked_encoding(head):
            return Encoding(marked)
        if head.count(0) > max(4, len(head) // 20):
            return _wide_encoding(head, fallback)
        file.seek(0)
        good, bad, sample = 0, 0, b""
        while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
            if block.isascii():
                continue
            text = block.decode(errors="ignore")
            good += len(text) - len(text.encode("ascii", errors="ignore"))
            if lost := len(block) - len(text.encode()):
                bad += lost
                lines = (line for line in block.splitlines(True) if not line.isascii())
                sample += b"".join(lines) if len(sample) < _BLOCK_BYTES else b""
    # UTF-8 with a few damaged bytes is still UTF-8: reading it as anything else would garble it.
    if not bad or (good > bad and not fallback):
        return Encoding("utf-8")
    if fallback:
        return Encoding(fallback)
    best = from_bytes(sample, cp_isolation=_LEGACY_ENCODINGS).best()
    if best is None:
        raise UnreadableError("encoding", "not UTF-8; name its encoding with --encoding")
    return Encoding(best.encoding, guessed=True)


def _wide_encoding(head: bytes, fallback: str | None) -> Encoding:
    """For a file full of NUL bytes, which is UTF-16 without a mark or not text at all."""
    if fallback and codecs.lookup(fallback).name.startswith(("utf-16", "utf-32")):
        return Encoding(fallback)
    even, odd = head[::2].count(0), head[1::2].count(0)
    if min(even, odd) * 10 > max(even, odd):
        raise UnreadableError("binary", "this is binary data, not text")
    return Encoding("utf-16-le" if odd > even else "utf-16-be", guessed=True)
