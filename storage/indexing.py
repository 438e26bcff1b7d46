"""Derive a snapshot's indexes from its shards and the indexes of the snapshot before."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from tantivy import Document, Index, IndexWriter, Query

from claimtree.errors import StoreError
from claimtree.storage.backend import Backend
from claimtree.storage.index import INDEXED_TABLES, TOKENIZER, address, index_folder, index_schema
from claimtree.storage.shards import read_table
from claimtree.storage.snapshots import Shard, StoredFile, put_file
from claimtree.terms import make_analyzer, searchable
from claimtree.tokens import estimate_tokens

IndexFiles = dict[str, dict[str, StoredFile]]
_WRITER_HEAP_BYTES = 128_000_000


def update_indexes(
    backend: Backend, previous: IndexFiles, added: Mapping[int, Shard], removed: Sequence[int]
) -> IndexFiles:
    """Index the shards `added` (by slot), and drop the documents at the addresses `removed`."""
    with ExitStack() as stack:
        folders = {
            table: stack.enter_context(index_folder(backend, previous.get(table, {})))
            for table in INDEXED_TABLES
        }
        try:
            writers = {table: _writer(folder, removed) for table, folder in folders.items()}
            for slot, shard in added.items():
                for table, entry in _entries(backend, slot, shard):
                    writers[table].add_document(entry)
            for writer in writers.values():
                writer.commit()
                writer.wait_merging_threads()
        except ValueError as error:
            raise StoreError(f"cannot build the search index: {error}") from None
        return {
            table: _stored(backend, folder, previous.get(table, {}))
            for table, folder in folders.items()
        }


def _writer(folder: Path, removed: Sequence[int]) -> IndexWriter:
    index = Index(index_schema(), str(folder))
    index.config_reader("manual")
    index.register_tokenizer(TOKENIZER, make_analyzer())
    # One thread keeps rows in order, so that equal scores rank the same in every build.
    writer = index.writer(_WRITER_HEAP_BYTES, num_threads=1)
    if removed:
        writer.delete_documents_by_query(Query.term_set_query(index.schema, "document", removed))
    return writer


def _entries(backend: Backend, slot: int, shard: Shard) -> Iterator[tuple[str, Document]]:
    def rows(table: str, *columns: str) -> "zip[tuple]":  # type: ignore[type-arg]
        data = read_table(backend, shard, table, list(columns))
        return zip(*(data[column].to_pylist() for column in columns), strict=True)

    def entry(doc_key: int, key: int, heading: str, text: str) -> Document:
        document = Document()
        document.add_unsigned("document", address(slot, doc_key))
        document.add_unsigned("row", address(slot, key))
        document.add_text("heading", heading)
        document.add_text("text", searchable(text))
        return document

    paths: dict[str | None, str] = {None: ""}
    for node_id, parent_id, title in rows("nodes", "node_id", "parent_id", "title"):
        own, above = searchable(title), paths[parent_id]
        paths[node_id] = above if above.endswith(f" {own}") else f"{above} {own}"

    chunks = {}
    for doc_key, key, node_id, text in rows("chunks", "doc_key", "chunk_key", "node_id", "text"):
        chunks[key] = doc_key, paths[node_id], text
        document = entry(doc_key, key, paths[node_id], text)
        document.add_unsigned("tokens", estimate_tokens(text))
        yield "chunks", document

    columns = "chunk_key", "claim_key", "chunk_offset", "length", "wording", "long_quote"
    for chunk_key, key, offset, length, wording, long_quote in rows("claims", *columns):
        doc_key, heading, text = chunks[chunk_key]
        quote = long_quote or text[offset : offset + length]
        yield "claims", entry(doc_key, key, heading, f"{quote}\n{wording}" if wording else quote)


def _stored(
    backend: Backend, folder: Path, previous: Mapping[str, StoredFile]
) -> dict[str, StoredFile]:
    """Put the folder's new files in the store. Segments that it kept are shared, not copied."""
    build = uuid.uuid4().hex[:12]
    files = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") and path.name != ".managed.json":
            continue
        if path.name in previous and path.suffix != ".json":
            files[path.name] = previous[path.name]
        else:
            files[path.name] = put_file(backend, f"index/{build}-{path.name}", path.read_bytes())
    return files
