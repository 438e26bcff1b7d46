"""Units: the sentences, list items, table rows and code paragraphs that a chunk never splits."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from claimtree.compile.layout.lines import LIST_MARKER
from claimtree.compile.layout.sentences import sentence_starts
from claimtree.storage.rows import Block

_CODE_PARAGRAPH = re.compile(r"\n[ \t]*\r?\n(?=[ \t]*\S)")
_FENCE_LINE = re.compile(r"[ \t]*(```|~~~)[^\r\n]*")
_QUOTE_MARKERS = re.compile(r"(?:[ \t]*> )+")
_HAS_WORD = re.compile(r"[^\W_]")


class Break(IntEnum):
    """How good a place the start of a unit is for a cut."""

    AFTER_HEADING = 0
    SENTENCE = 1
    ROW = 2
    PARAGRAPH = 3


class Unit(NamedTuple):
    start: int
    before: Break
    content: tuple[int, int] | None
    """Its text without markers and outer space. None for headings and markup."""


def covering(text: str, blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a paragraph for any words that lie between them."""
    covered, at = [], 0
    for block in [*blocks, Block("markup", len(text), len(text))]:
        if block.start_char < at:
            continue
        if _HAS_WORD.search(text, at, block.start_char):
            covered.append(Block("paragraph", at, block.start_char))
        if block.start_char < block.end_char:
            covered.append(block)
        at = block.end_char
    return covered


def find_units(text: str, blocks: Sequence[Block]) -> list[Unit]:
    units = []
    previous = None
    for block in blocks:
        before = Break.PARAGRAPH
        if previous == "heading":
            before = Break.AFTER_HEADING
        elif previous == block.kind and block.kind in ("list_item", "table_row"):
            before = Break.ROW
        for start, content in _parts(text, block):
            units.append(Unit(start, before, content))
            before = Break.SENTENCE
        previous = block.kind
    return units


def _parts(text: str, block: Block) -> Iterator[tuple[int, tuple[int, int] | None]]:
    start, end = block.start_char, block.end_char
    if block.kind in ("heading", "markup"):
        yield start, None
        return
    first, last, inner = start, end, []
    if block.kind == "code":
        if opening := _FENCE_LINE.match(text, start, end):
            first = opening.end()
            closing = text.rfind(opening[1], first, end)
            last = closing if closing >= 0 and not _HAS_WORD.search(text, closing, end) else end
        inner = [match.end() for match in _CODE_PARAGRAPH.finditer(text, first, last)]
    elif block.kind != "table_row":
        for pattern in (_QUOTE_MARKERS, LIST_MARKER):
            marker = pattern.match(text, first, end)
            first = marker.end() if marker else first
        inner = [first + at for at in sentence_starts(text[first:end])]
    for i, (a, b) in enumerate(pairwise([first, *inner, last])):
        yield a if i else start, trimmed(text, a, b)


def trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The span without its outer white space, or None if it holds no word."""
    if not _HAS_WORD.search(text, start, end):
        return None
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())
