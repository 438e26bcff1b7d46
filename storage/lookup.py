"""Read single claims and chunks from Parquet, through DuckDB, by the rows that the index gives."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from claimtree.errors import StoreError
from claimtree.storage.backend import Backend
from claimtree.storage.index import address, slot_and_key
from claimtree.storage.snapshots import Snapshot
from claimtree.storage.views import connect, scan


@dataclass(frozen=True, slots=True)
class FoundDocument:
    doc_id: str
    title: str
    content_hash: str


@dataclass(frozen=True, slots=True)
class FoundChunk:
    document: FoundDocument
    start: int
    text: str


@dataclass(frozen=True, slots=True)
class FoundClaim:
    chunk: FoundChunk
    start: int
    quote: str
    wording: str | None


class Lookup:
    """Safe to share between threads, but not across a fork."""

    def __init__(self, backend: Backend, snapshot: Snapshot) -> None:
        self._backend, self._shards = backend, snapshot.shards
        # Lookups are small, and without threads of its own DuckDB can be left behind by a fork.
        self._connection = connect(threads=1)
        self._lock = threading.Lock()

    def read(
        self, claim_rows: Sequence[int], chunk_rows: Sequence[int]
    ) -> tuple[list[FoundClaim], list[FoundChunk]]:
        """The claims and the chunks at those rows, in the order given."""
        try:
            with self._lock:
                cursor = self._connection.cursor()
            with cursor:
                return self._read(cursor, claim_rows, chunk_rows)
        except (duckdb.Error, KeyError) as error:
            raise StoreError(
                f"cannot read the store at {self._backend.location}: {error}"
            ) from None

    def _read(
        self,
        cursor: duckdb.DuckDBPyConnection,
        claim_rows: Sequence[int],
        chunk_rows: Sequence[int],
    ) -> tuple[list[FoundClaim], list[FoundChunk]]:
        def rows(table: str, columns: str, wanted: Iterable[int]) -> dict[int, tuple[Any, ...]]:
            """`columns` starts with the table's key and its parent's; both become addresses."""
            keys = defaultdict(set)
            for slot, key in map(slot_and_key, wanted):
                keys[slot].add(key)
            query = " UNION ALL ".join(
                f"SELECT {slot}, {columns} "
                f"FROM {scan(self._backend, [self._shards[slot]], table)} "
                f"WHERE {columns.split(',')[0]} IN ({', '.join(map(str, sorted(found)))})"
                for slot, found in keys.items()
            )
            result = cursor.execute(query).fetchall() if keys else []
            return {address(row[0], row[1]): (address(row[0], row[2]), *row[3:]) for row in result}

        claims = rows(
            "claims", "claim_key, chunk_key, chunk_offset, length, wording, long_quote", claim_rows
        )
        wanted_chunks = [*chunk_rows, *(claim[0] for claim in claims.values())]
        chunks = rows("chunks", "chunk_key, doc_key, start_char, text", wanted_chunks)
        wanted_documents = (chunk[0] for chunk in chunks.values())
        documents = rows(
            "documents", "doc_key, doc_key, doc_id, title, content_hash", wanted_documents
        )

        found_chunks = {
            row: FoundChunk(FoundDocument(*documents[document][1:]), start, text)
            for row, (document, start, text) in chunks.items()
        }
        found_claims = []
        for row in claim_rows:
            chunk_row, offset, length, wording, long_quote = claims[row]
            chunk = found_chunks[chunk_row]
            quote = long_quote or chunk.text[offset : offset + length]
            found_claims.append(FoundClaim(chunk, chunk.start + offset, quote, wording))
        return found_claims, [found_chunks[row] for row in chunk_rows]
