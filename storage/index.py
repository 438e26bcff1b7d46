"""Search a snapshot's BM25 indexes: one over its claims and one over its chunks."""

import math
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tantivy import Index, Occur, Query, Schema, SchemaBuilder

from claimtree.errors import StoreError
from claimtree.storage.backend import Backend
from claimtree.storage.snapshots import StoredFile

INDEXED_TABLES = ("claims", "chunks")
TOKENIZER = "claimtree"
_SLOT_SHIFT = 32
_HEADING_WEIGHT = 0.5


def index_schema() -> Schema:
    builder = SchemaBuilder()
    for name in ("text", "heading"):
        builder.add_text_field(name, tokenizer_name=TOKENIZER, index_option="freq")
    builder.add_unsigned_field("document", indexed=True)
    for name in ("row", "tokens"):
        builder.add_unsigned_field(name, fast=True)
    return builder.build()


def address(slot: int, key: int) -> int:
    """A row's number in the whole store."""
    return slot << _SLOT_SHIFT | key


def slot_and_key(row: int) -> tuple[int, int]:
    return divmod(row, 1 << _SLOT_SHIFT)


@contextmanager
def index_folder(backend: Backend, files: Mapping[str, StoredFile]) -> Iterator[Path]:
    """A scratch folder of links to the files: tantivy must be able to write where it reads."""
    try:
        scratch = tempfile.TemporaryDirectory(prefix="claimtree-", ignore_cleanup_errors=True)
    except OSError as error:
        raise StoreError(f"the index needs a scratch folder; set TMPDIR to one ({error})") from None
    with scratch:
        for name, file in files.items():
            link, target = Path(scratch.name, Path(name).name), backend.local_path(file.key)
            try:
                link.symlink_to(target)
            except OSError:  # Windows allows links only to some users.
                shutil.copyfile(target, link)
        yield Path(scratch.name)


@dataclass(frozen=True, slots=True)
class Hit:
    row: int
    score: float
    tokens: int


class SearchIndex:
    def __init__(self, backend: Backend, files: Mapping[str, StoredFile]) -> None:
        # The searcher maps every file, so the scratch folder can go at once.
        with index_folder(backend, files) as folder:
            try:
                index = Index.open(str(folder))
                index.config_reader("manual")
            except ValueError as error:
                message = f"cannot open the index of the store at {backend.location}: {error}"
                raise StoreError(message) from None
            self._schema, self._searcher = index.schema, index.searcher()

    def search(self, terms: Mapping[str, float], limit: int) -> list[Hit]:
        """The best rows for weighted terms. No query syntax is involved."""
        clauses = []
        for field, field_weight in (("text", 1.0), ("heading", _HEADING_WEIGHT)):
            for term, weight in terms.items():
                query = Query.term_query(self._schema, field, term, "freq")
                clauses.append((Occur.Should, Query.boost_query(query, weight * field_weight)))
        hits = self._searcher.search(Query.boolean_query(clauses), limit, count=False).hits
        addresses = [address for _, address in hits]
        rows = self._searcher.fast_field_values("row", addresses)
        tokens = self._searcher.fast_field_values("tokens", addresses)
        return [
            Hit(int(row or 0), score, int(size or 0))
            for (score, _), row, size in zip(hits, rows, tokens, strict=True)
        ]

    def idf(self, term: str) -> float:
        """BM25's inverse document frequency: ln(1 + (N - n + 0.5) / (n + 0.5))."""
        total = self._searcher.num_docs
        # Deleted rows still count in a term's frequency until their segment is merged.
        having = min(total, max(self._searcher.doc_freq(f, term) for f in ("text", "heading")))
        return math.log(1 + (total - having + 0.5) / (having + 0.5))
