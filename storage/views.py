"""The public tables, as SQL over a snapshot's Parquet files."""

import re
from collections.abc import Sequence

import duckdb

from claimtree.storage.backend import Backend
from claimtree.storage.snapshots import TABLES, Shard

# A claim stores offsets only: its quote is cut from its chunk, so it cannot differ from the source.
QUOTE = "coalesce(q.long_quote, substring(c.text, q.chunk_offset + 1, q.length))"

# Keys are unique within a shard, so every join includes the shard.
VIEWS = {
    "documents": """
        SELECT doc_id, title, source, content_hash, chars, metadata::JSON AS metadata, source_root,
               metadata_hash, revision, language, reader
        FROM {documents}""",
    "nodes": """
        SELECT node_id, parent_id, doc_id, n.title, start_char, end_char, depth
        FROM {nodes} n JOIN {documents} USING (shard, doc_key)""",
    "blocks": """
        SELECT doc_id, kind, start_char, end_char, page, header_start, header_end
        FROM {blocks} JOIN {documents} USING (shard, doc_key)""",
    "chunks": """
        SELECT chunk_id, doc_id, node_id, start_char, end_char, text, state, failure, extractor,
               prompt_version, reply_keys
        FROM {chunks} JOIN {documents} USING (shard, doc_key)""",
    "claims": f"""
        SELECT left(md5(concat_ws(':', chunk_id, chunk_offset, length, wording)), 20) AS claim_id,
               chunk_id, doc_id, coalesce(wording, {QUOTE}) AS claim, {QUOTE} AS quote,
               c.start_char + chunk_offset AS start_char,
               c.start_char + chunk_offset + length AS end_char,
               chunk_offset, match, score, extractor
        FROM {{claims}} q JOIN {{chunks}} c USING (shard, doc_key, chunk_key)
        JOIN {{documents}} USING (shard, doc_key)""",
    "rejections": """
        SELECT doc_id, chunk_id, claim, quote, reason, detail
        FROM {rejections} JOIN {chunks} USING (shard, doc_key, chunk_key)
        JOIN {documents} USING (shard, doc_key)""",
}


def connect(**settings: str | int | bool) -> duckdb.DuckDBPyConnection:
    """An in-memory database that downloads nothing and writes nowhere."""
    connection = duckdb.connect(
        ":memory:",
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "temp_directory": "",
            **settings,
        },
    )
    connection.execute("SET enable_progress_bar = false; SET GLOBAL parquet_metadata_cache = true")
    return connection


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_pattern(backend: Backend, shard: Shard, table: str) -> str:
    """DuckDB takes every path as a glob, so the folder name "v[1]" must be escaped."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(backend.local_path(shard.files[table].key)))


def scan(backend: Backend, shards: Sequence[Shard], table: str) -> str:
    """One table of some shards. The column `shard` is a row's shard's place in `shards`."""
    files = ", ".join(literal(file_pattern(backend, shard, table)) for shard in shards)
    return f"(SELECT *, file_index AS shard FROM read_parquet([{files}], hive_partitioning=false))"


def create_views(
    connection: duckdb.DuckDBPyConnection, backend: Backend, shards: Sequence[Shard]
) -> None:
    scans = {table: scan(backend, shards, table) for table in TABLES}
    for name, query in VIEWS.items():
        connection.execute(f"CREATE VIEW {name} AS {query.format_map(scans)}")
