"""Choose chunk boundaries from content alone.

Every start of a unit begins as a cut. Cuts are then dropped, weakest first, wherever the chunks on
both sides fit in one. Cuts of equal strength go in the order of a hash of the text that follows
them. No choice depends on the distance from the start, so an edit moves only the cuts near it.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from zlib import crc32

import regex

from claimtree.compile.layout.sentences import ATTACHED
from claimtree.compile.layout.units import Break, Unit

# Bytes of UTF-8 follow a model's token count across scripts better than characters do.
CHUNK_BYTES = 2000
# A unit may exceed CHUNK_BYTES and stay whole, up to this size.
LONGEST_UNIT_BYTES = 8000

_LESSER_BREAKS = [
    regex.compile(pattern + rf"(?![\s{ATTACHED}])")
    for pattern in (r"[;；]\s?", r"\n", r"(?:[,:]\s|[，、：])", r"\s")
]
_GRAPHEME = regex.compile(r"\X")


def chunk_cuts(text: str, start: int, end: int, units: Sequence[Unit]) -> list[int]:
    """The boundaries of the chunks of one section, with `start` and `end` among them."""
    strength = {unit.start: unit.before for unit in units[1:]}
    cuts = [start]
    for a, b in pairwise([start, *strength, end]):
        if b - a > LONGEST_UNIT_BYTES // 4 and len(text[a:b].encode()) > LONGEST_UNIT_BYTES:
            cuts += forced_cuts(text, a, b, CHUNK_BYTES)
        cuts.append(b)
    offsets = [0, *accumulate(len(text[a:b].encode()) for a, b in pairwise(cuts))]
    if offsets[-1] <= CHUNK_BYTES:
        return [start, end]

    def rank(i: int) -> tuple[int, int]:
        following = text[cuts[i] : min(cuts[i] + 64, cuts[i + 1])]
        return strength.get(cuts[i], Break.AFTER_HEADING), crc32(following.encode())

    left, right = list(range(-1, len(cuts) - 1)), list(range(1, len(cuts) + 1))
    dropped = set()
    for i in sorted(range(1, len(cuts) - 1), key=rank):
        if offsets[right[i]] - offsets[left[i]] <= CHUNK_BYTES:
            right[left[i]], left[right[i]] = right[i], left[i]
            dropped.add(i)
    return [cut for i, cut in enumerate(cuts) if i not in dropped]


def forced_cuts(text: str, start: int, end: int, size: int) -> Iterator[int]:
    """Cut text that has no sentence end into pieces of at most `size` bytes, where it hurts least.

    Taking the place with the least hash makes the cuts fall back in step after an edit.
    """
    while True:
        limit = start + len(text[start : start + size].encode()[:size].decode(errors="ignore"))
        if limit >= end:
            return
        places = _places(text, start, limit)
        start = min(reversed(places), key=lambda at: crc32(text[at : at + 8].encode()))
        if start >= end:
            return
        yield start


def _places(text: str, start: int, limit: int) -> list[int]:
    middle = (start + limit) // 2
    for pattern in _LESSER_BREAKS:
        found = [match.end() for match in pattern.finditer(text, middle, limit + 1)]
        if found := [at for at in found if at <= limit]:
            return found
    ends: list[int] = []
    for match in _GRAPHEME.finditer(text, start):
        if match.end() > limit:
            return [at for at in ends if at >= middle] or ends[-1:] or [match.end()]
        ends.append(match.end())
    return ends
