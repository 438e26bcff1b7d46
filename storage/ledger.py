"""The record of runs, and of the input failures that they have already reported."""

import json
import uuid
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

from claimtree.ids import digest
from claimtree.storage.backend import Backend


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_run_id() -> str:
    """Run ids sort by the time at which their runs started."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}-{uuid.uuid4().hex[:6]}"


def record_run(backend: Backend, entry: dict[str, Any]) -> None:
    backend.put(f"ledger/{entry['run_id']}.json", json.dumps(entry, indent=1).encode())


def recorded_runs(backend: Backend) -> Iterator[dict[str, Any]]:
    """Newest first."""
    for key in reversed(backend.list("ledger")):
        if isinstance(entry := _load(backend, key), dict):
            yield entry


def known_failures(backend: Backend, source_root: str) -> set[str]:
    return set(_load(backend, _failures_key(source_root)) or ())


def record_failures(backend: Backend, source_root: str, fingerprints: Collection[str]) -> None:
    if fingerprints:
        backend.put(_failures_key(source_root), json.dumps(sorted(fingerprints)).encode())
    else:
        backend.delete(_failures_key(source_root))


def _failures_key(source_root: str) -> str:
    return f"failures/{digest(source_root)}.json"


def _load(backend: Backend, key: str) -> Any:
    """These records are advisory: a damaged one must not block a run or a reader."""
    try:
        return json.loads(backend.get(key) or b"")
    except ValueError:
        return None
