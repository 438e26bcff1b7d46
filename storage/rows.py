"""A compiled document, as it passes from the pipeline into a shard."""

from dataclasses import dataclass
from typing import Literal

BlockKind = Literal["heading", "paragraph", "list_item", "table_row", "code", "markup"]
ChunkState = Literal["done", "empty", "retry", "refused"]
Match = Literal["exact", "normalized", "fuzzy"]


@dataclass(frozen=True, slots=True)
class DocumentRow:
    doc_id: str
    title: str
    source: str
    source_root: str
    content_hash: str
    chars: int
    metadata: str
    metadata_hash: str
    revision: str
    language: str
    reader: str
    claims_hash: str | None


@dataclass(frozen=True, slots=True)
class Node:
    node_id: str
    parent_id: str | None
    title: str
    depth: int
    start_char: int
    end_char: int


@dataclass(frozen=True, slots=True)
class Block:
    """A stretch of a document with one role in its layout."""

    kind: BlockKind
    start_char: int
    end_char: int
    page: int | None = None
    header_start: int | None = None
    header_end: int | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    chunk_offset: int
    length: int
    match: Match = "exact"
    score: float = 100.0
    wording: str | None = None
    """What a model wrote. None when the claim is its quote."""
    long_quote: str | None = None
    """The quote, only where it runs past the end of its chunk."""


@dataclass(frozen=True, slots=True)
class Rejection:
    claim: str
    quote: str
    reason: str
    detail: str


@dataclass(frozen=True, slots=True)
class Extraction:
    """What became of one chunk."""

    state: ChunkState
    extractor: str
    claims: tuple[Claim, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    failure: str | None = None
    prompt_version: int | None = None
    reply_keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Chunk:
    chunk_id: str
    node_id: str
    start_char: int
    end_char: int
    text: str
    input_hash: str
    """Of all that an extractor is shown: the text, the title and the headings above it."""


@dataclass(frozen=True, slots=True)
class CompiledDocument:
    row: DocumentRow
    nodes: list[Node]
    blocks: list[Block]
    chunks: list[tuple[Chunk, Extraction]]
