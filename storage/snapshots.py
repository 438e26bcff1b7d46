"""Snapshots: the manifests that say which files make up a store."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from claimtree.errors import StoreError, StoreVersionError
from claimtree.storage.backend import Backend

FORMAT_VERSION = 1
FOLDERS = ("data", "failures", "index", "ledger", "replies", "snapshots")
TABLES = ("documents", "nodes", "blocks", "chunks", "claims", "rejections")
_MANIFEST_KEY = re.compile(r"snapshots/\d{12}\.json")


@dataclass(frozen=True, slots=True)
class StoredFile:
    key: str
    bytes: int
    sha256: str


@dataclass(frozen=True, slots=True)
class Counts:
    """Rows: chunks by state, claims by match and rejections by reason."""

    documents: int = 0
    chunks: dict[str, int] = field(default_factory=dict)
    claims: dict[str, int] = field(default_factory=dict)
    rejections: dict[str, int] = field(default_factory=dict)

    def __add__(self, other: Self) -> "Counts":
        def added(a: dict[str, int], b: dict[str, int]) -> dict[str, int]:
            return dict(sorted((Counter(a) + Counter(b)).items()))

        return Counts(
            self.documents + other.documents,
            added(self.chunks, other.chunks),
            added(self.claims, other.claims),
            added(self.rejections, other.rejections),
        )


@dataclass(frozen=True, slots=True)
class Shard:
    """One Parquet file per table, for a group of whole documents."""

    files: dict[str, StoredFile]
    counts: Counts


@dataclass(frozen=True, slots=True)
class Settings:
    """What a store remembers of how it is compiled."""

    extractor: str
    base_url: str | None = None
    needs_key: bool = False
    claims_file: str | None = None


@dataclass(frozen=True, slots=True)
class Snapshot:
    number: int
    created_at: str
    run_id: str
    settings: Settings
    shards: dict[int, Shard]
    """By slot. A slot and a row's key within its shard identify the row in the index."""
    next_slot: int
    index: dict[str, dict[str, StoredFile]]
    """For the tables `claims` and `chunks`: tantivy's files by name."""
    analyzer_version: int
    format_version: int = FORMAT_VERSION

    @property
    def counts(self) -> Counts:
        return sum((shard.counts for shard in self.shards.values()), Counts())

    @property
    def files(self) -> list[StoredFile]:
        groups = [*(shard.files for shard in self.shards.values()), *self.index.values()]
        return [file for group in groups for file in group.values()]


def put_file(backend: Backend, key: str, data: bytes) -> StoredFile:
    backend.put(key, data)
    return StoredFile(key, len(data), hashlib.sha256(data).hexdigest())


def commit(backend: Backend, snapshot: Snapshot) -> bool:
    """Make `snapshot` the latest. False if another writer took its number first."""
    manifest = asdict(snapshot) | {"counts": asdict(snapshot.counts)}
    key = f"snapshots/{snapshot.number:012d}.json"
    return backend.create(key, json.dumps(manifest, indent=1).encode())


def latest_snapshot(backend: Backend) -> Snapshot | None:
    keys = [key for key in backend.list("snapshots") if _MANIFEST_KEY.fullmatch(key)]
    if not keys:
        return None
    try:
        manifest = json.loads(backend.get(keys[-1]) or b"")
        if manifest["format_version"] > FORMAT_VERSION:
            raise StoreVersionError(
                f"the store at {backend.location} has format version {manifest['format_version']}, "
                f"newer than the version {FORMAT_VERSION} that this claimtree reads; "
                "upgrade claimtree"
            )
        snapshot = _from_manifest(manifest)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise StoreError(
            f"{keys[-1]} in the store at {backend.location} is damaged ({error!r}); "
            "restore it, or delete it to go back to the snapshot before"
        ) from error
    _check_files(backend, snapshot)
    return snapshot


def _check_files(backend: Backend, snapshot: Snapshot) -> None:
    """Catch an incomplete copy here, where the error can name the file."""
    for file in snapshot.files:
        try:
            size = backend.local_path(file.key).stat().st_size
            problem = f"has {size} bytes, not {file.bytes}" if size != file.bytes else None
        except OSError as error:
            problem = f"cannot be read ({error.strerror})"
        if problem:
            raise StoreError(
                f"the store at {backend.location} is damaged: {file.key} {problem}; "
                "restore it from a copy"
            )


def _from_manifest(manifest: dict[str, Any]) -> Snapshot:
    def files(entries: dict[str, Any]) -> dict[str, StoredFile]:
        return {name: StoredFile(**entry) for name, entry in entries.items()}

    return Snapshot(
        number=manifest["number"],
        created_at=manifest["created_at"],
        run_id=manifest["run_id"],
        settings=Settings(**manifest["settings"]),
        shards={
            int(slot): Shard(files(shard["files"]), Counts(**shard["counts"]))
            for slot, shard in manifest["shards"].items()
        },
        next_slot=manifest["next_slot"],
        index={table: files(entries) for table, entries in manifest["index"].items()},
        analyzer_version=manifest["analyzer_version"],
        format_version=manifest["format_version"],
    )
