"""The Parquet schemas of format version 1. docs/store-format.md explains each column."""

import pyarrow as pa

_KEY, _OFFSET, _TEXT = pa.int32(), pa.int64(), pa.string()

SCHEMAS = {
    "documents": pa.schema(
        {
            "doc_key": _KEY,
            "doc_id": _TEXT,
            "title": _TEXT,
            "source": _TEXT,
            "source_root": _TEXT,
            "content_hash": _TEXT,
            "chars": _OFFSET,
            "metadata": _TEXT,
            "metadata_hash": _TEXT,
            "revision": _TEXT,
            "language": _TEXT,
            "reader": _TEXT,
            "claims_hash": _TEXT,
        }
    ),
    "nodes": pa.schema(
        {
            "doc_key": _KEY,
            "node_id": _TEXT,
            "parent_id": _TEXT,
            "title": _TEXT,
            "depth": pa.int32(),
            "start_char": _OFFSET,
            "end_char": _OFFSET,
        }
    ),
    "blocks": pa.schema(
        {
            "doc_key": _KEY,
            "kind": _TEXT,
            "start_char": _OFFSET,
            "end_char": _OFFSET,
            "page": pa.int32(),
            "header_start": _OFFSET,
            "header_end": _OFFSET,
        }
    ),
    "chunks": pa.schema(
        {
            "doc_key": _KEY,
            "chunk_key": _KEY,
            "chunk_id": _TEXT,
            "node_id": _TEXT,
            "start_char": _OFFSET,
            "end_char": _OFFSET,
            "text": _TEXT,
            "input_hash": _TEXT,
            "state": _TEXT,
            "extractor": _TEXT,
            "failure": _TEXT,
            "prompt_version": pa.int32(),
            "reply_keys": pa.list_(_TEXT),
        }
    ),
    "claims": pa.schema(
        {
            "doc_key": _KEY,
            "chunk_key": _KEY,
            "claim_key": _KEY,
            "chunk_offset": pa.int32(),
            "length": pa.int32(),
            "match": _TEXT,
            "score": pa.float64(),
            "wording": _TEXT,
            "long_quote": _TEXT,
        }
    ),
    "rejections": pa.schema(
        {
            "doc_key": _KEY,
            "chunk_key": _KEY,
            "claim": _TEXT,
            "quote": _TEXT,
            "reason": _TEXT,
            "detail": _TEXT,
        }
    ),
}

# Small row groups let a lookup by key skip nearly all of a file.
ROW_GROUP_ROWS = {"documents": 512, "chunks": 64, "claims": 2048}
DEFAULT_ROW_GROUP_ROWS = 8192
