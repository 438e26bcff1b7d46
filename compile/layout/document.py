"""Lay one document out: its title, blocks, tree and chunks."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from pathlib import PurePosixPath

from claimtree.compile.layout.chunking import chunk_cuts
from claimtree.compile.layout.markdown import markdown_blocks
from claimtree.compile.layout.outline import main_heading, outline
from claimtree.compile.layout.plain import plain_blocks
from claimtree.compile.layout.units import Unit, covering, find_units, trimmed
from claimtree.compile.read.documents import Document
from claimtree.ids import digest
from claimtree.storage.rows import Block, Chunk, Node

_START, _START_CHAR = attrgetter("start"), attrgetter("start_char")
_CONTEXT_CHARS = 500
# Editors and input methods put these after a heading's "#" or a list's "-". Offsets are unchanged.
_SPECIAL_SPACE = re.compile(r"[\xa0\u3000](?<=\S.)")


@dataclass(frozen=True, slots=True)
class Passage:
    """A chunk, with all else that an extractor may know of it."""

    chunk: Chunk
    title: str
    """Empty unless the content gives one: a file's name must not shape a prompt."""
    headings: tuple[str, ...]
    table_header: str
    """The header of the table that the chunk starts in the middle of."""
    statements: tuple[tuple[int, int], ...]
    """The spans of its sentences, list items and rows, counted from the chunk's start."""

    @property
    def context(self) -> str:
        return "\n".join((self.title, *self.headings, self.table_header))


@dataclass(frozen=True, slots=True)
class Layout:
    title: str
    nodes: list[Node]
    blocks: list[Block]
    passages: list[Passage]


def lay_out(document: Document) -> Layout:
    text, declared_title = document.text, document.title
    shape = _SPECIAL_SPACE.sub(" ", text)
    if document.reader == "markdown":
        blocks, headings, declared_title = markdown_blocks(shape)
    else:
        blocks, headings = plain_blocks(shape)
    blocks = covering(shape, blocks)
    units = find_units(shape, blocks)
    own_title = declared_title or main_heading(headings) or ""
    name = document.doc_id if document.reader == "jsonl" else PurePosixPath(document.doc_id).stem
    nodes, sections = outline(document.doc_id, own_title or name, len(text), headings)

    passages = []
    title = own_title[:_CONTEXT_CHARS]
    repeats: Counter[str] = Counter()
    for section in sections:
        first, last = (bisect_left(units, at, key=_START) for at in (section.start, section.end))
        for start, end in pairwise(chunk_cuts(text, section.start, section.end, units[first:last])):
            content, header = text[start:end], _table_header(text, blocks, start)
            repeats[content] += 1
            chunk = Chunk(
                chunk_id=digest("chunk", document.doc_id, content, repeats[content]),
                node_id=section.node_id,
                start_char=start,
                end_char=end,
                text=content,
                input_hash=digest(content, title, header, *section.path),
            )
            statements = _statements(text, units, start, end)
            passages.append(Passage(chunk, title, section.path, header, statements))
    return Layout(own_title or name, nodes, blocks, passages)


def _statements(text: str, units: list[Unit], start: int, end: int) -> tuple[tuple[int, int], ...]:
    spans = []
    first = max(0, bisect_right(units, start, key=_START) - 1)
    for unit in units[first : bisect_left(units, end, key=_START)]:
        span = unit.content
        if span and (span[0] < start or span[1] > end):
            span = trimmed(text, max(span[0], start), min(span[1], end))
        if span:
            spans.append((span[0] - start, span[1] - start))
    return tuple(spans)


def _table_header(text: str, blocks: list[Block], at: int) -> str:
    place = bisect_right(blocks, at, key=_START_CHAR) - 1
    if place < 0 or blocks[place].header_start is None:
        return ""
    return text[blocks[place].header_start : blocks[place].header_end][:_CONTEXT_CHARS].strip()
