"""Write shards, and read them back for the next run."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from claimtree.errors import StoreError
from claimtree.storage.backend import Backend
from claimtree.storage.rows import Claim, CompiledDocument, Extraction, Rejection
from claimtree.storage.schemas import DEFAULT_ROW_GROUP_ROWS, ROW_GROUP_ROWS, SCHEMAS
from claimtree.storage.snapshots import Counts, Shard, put_file

Record = TypeVar("Record")
_Columns = dict[str, list[Any]]


def write_shard(backend: Backend, documents: Sequence[CompiledDocument]) -> Shard:
    columns: dict[str, _Columns] = {
        table: {name: [] for name in schema.names} for table, schema in SCHEMAS.items()
    }
    for doc_key, document in enumerate(documents):
        _append(columns["documents"], [document.row], doc_key=doc_key)
        _append(columns["nodes"], document.nodes, doc_key=doc_key)
        _append(columns["blocks"], document.blocks, doc_key=doc_key)
        for chunk, extraction in document.chunks:
            keys = {"doc_key": doc_key, "chunk_key": len(columns["chunks"]["chunk_key"])}
            _append(columns["chunks"], [chunk], **keys)
            _append(columns["chunks"], [extraction])
            _append(columns["claims"], extraction.claims, **keys)
            _append(columns["rejections"], extraction.rejections, **keys)
    columns["claims"]["claim_key"] = list(range(len(columns["claims"]["chunk_key"])))
    return _write(backend, {table: pa.table(columns[table], SCHEMAS[table]) for table in SCHEMAS})


def _append(columns: _Columns, records: Sequence[Any], **keys: int) -> None:
    """Add each field of the records to the column of its name, where there is one."""
    if not records:
        return
    for name, key in keys.items():
        columns[name] += [key] * len(records)
    for field in fields(records[0]):
        if field.name in columns:
            columns[field.name] += [getattr(record, field.name) for record in records]


def shard_without(backend: Backend, shard: Shard, doc_keys: Collection[int]) -> Shard | None:
    """A copy that lacks those documents, or None if none would be left. Other keys stay."""
    if len(doc_keys) == shard.counts.documents:
        return None
    tables = {table: read_table(backend, shard, table) for table in SCHEMAS}
    kept = {name: rows.filter(pc.invert(_of(rows, doc_keys))) for name, rows in tables.items()}
    return _write(backend, kept)


def read_table(
    backend: Backend, shard: Shard, table: str, columns: list[str] | None = None
) -> pa.Table:
    key = shard.files[table].key
    try:
        with pq.ParquetFile(backend.local_path(key), page_checksum_verification=True) as file:
            return file.read(columns)
    except (OSError, pa.ArrowException) as error:
        raise StoreError(f"cannot read {key} in the store at {backend.location}: {error}") from None


def read_extractions(
    backend: Backend, shard: Shard, doc_keys: Collection[int]
) -> dict[int, dict[str, Extraction]]:
    """For each of those documents, what became of its chunks, by their input hash."""

    def rows(table: str) -> Any:
        whole = read_table(backend, shard, table)
        return whole.filter(_of(whole, doc_keys)).to_pylist()

    claims, rejections = defaultdict(list), defaultdict(list)
    for row in rows("claims"):
        claims[row["chunk_key"]].append(_as_record(Claim, row))
    for row in rows("rejections"):
        rejections[row["chunk_key"]].append(_as_record(Rejection, row))
    found: dict[int, dict[str, Extraction]] = {key: {} for key in doc_keys}
    for row in rows("chunks"):
        row["claims"] = tuple(claims[row["chunk_key"]])
        row["rejections"] = tuple(rejections[row["chunk_key"]])
        row["reply_keys"] = tuple(row["reply_keys"])
        found[row["doc_key"]].setdefault(row["input_hash"], _as_record(Extraction, row))
    return found


def _as_record(kind: type[Record], row: dict[str, Any]) -> Record:
    return kind(**{name: row[name] for name in kind.__match_args__})  # type: ignore[attr-defined]


def _of(table: pa.Table, doc_keys: Collection[int]) -> pa.Array:
    return pc.is_in(table["doc_key"], pa.array(list(doc_keys), pa.int32()))


def _write(backend: Backend, tables: dict[str, pa.Table]) -> Shard:
    name = uuid.uuid4().hex
    files = {
        table: put_file(backend, f"data/{table}/{name}.parquet", _parquet(table, rows))
        for table, rows in tables.items()
    }

    def by(table: str, column: str) -> dict[str, int]:
        return dict(Counter(tables[table][column].to_pylist()))

    counts = Counts(
        documents=len(tables["documents"]),
        chunks=by("chunks", "state"),
        claims=by("claims", "match"),
        rejections=by("rejections", "reason"),
    )
    return Shard(files, counts)


def _parquet(table: str, rows: pa.Table) -> bytes:
    integers = [field.name for field in rows.schema if pa.types.is_integer(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows,
        sink,
        compression="zstd",
        row_group_size=ROW_GROUP_ROWS.get(table, DEFAULT_ROW_GROUP_ROWS),
        use_dictionary=False,
        column_encoding=dict.fromkeys(integers, "DELTA_BINARY_PACKED"),
        write_statistics=[name for name in rows.schema.names if name.endswith("_key")],
        write_page_checksum=True,
    )
    return bytes(sink.getvalue())
