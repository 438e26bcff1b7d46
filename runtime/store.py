"""An open store."""

import os
import threading
from types import TracebackType
from typing import Any, Self

from claimtree.errors import StoreError
from claimtree.records import EvidenceResult, Status
from claimtree.runtime.evidence import DEFAULT_EFFORT, find_evidence
from claimtree.runtime.forks import engine_call
from claimtree.runtime.retrieval import Retriever
from claimtree.runtime.sql import run_query
from claimtree.storage.backend import LocalBackend
from claimtree.storage.ledger import recorded_runs
from claimtree.storage.snapshots import latest_snapshot


def open(path: str | os.PathLike[str]) -> "Store":
    """Open the store in the folder `path` at its latest snapshot."""
    return Store(path)


class Store:
    """One snapshot of a store. Share it freely between threads, and across a fork."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._backend = LocalBackend(path)
        snapshot = latest_snapshot(self._backend)
        if snapshot is None:
            raise StoreError(
                f"there is no compiled store at {self._backend.location}; check the path, "
                "or make one with: claimtree compile SOURCE --store PATH"
            )
        self._snapshot = snapshot
        # By process id. A parent's stays here in a child, unused: closing it there could hang.
        self._retrievers: dict[int, Retriever] = {}
        self._opening = threading.Lock()
        self._closed = False

    def evidence(self, question: str, *, effort: int = DEFAULT_EFFORT) -> EvidenceResult:
        """Cited evidence for `question`: claims if they suffice, or else source chunks.

        `effort`, from 1 to 5, trades the size of the context against the chance of an answer.
        """
        with engine_call():
            return find_evidence(self._retriever(), question, effort)

    def sql(self, query: str) -> list[dict[str, Any]]:
        """The rows of one SELECT over the store's tables. It can reach no other file."""
        self._check_open()
        with engine_call():
            return run_query(self._backend, self._snapshot, query)

    def status(self) -> Status:
        snapshot, counts = self._snapshot, self._snapshot.counts
        return Status(
            format_version=snapshot.format_version,
            snapshot=snapshot.number,
            created_at=snapshot.created_at,
            extractor=snapshot.settings.extractor,
            base_url=snapshot.settings.base_url,
            documents=counts.documents,
            chunks=sum(counts.chunks.values()),
            claims=sum(counts.claims.values()),
            rejections=sum(counts.rejections.values()),
            chunks_by_state=counts.chunks,
            claims_by_match=counts.claims,
            rejections_by_reason=counts.rejections,
            bytes=sum(file.bytes for file in snapshot.files),
            last_run=next(recorded_runs(self._backend), None),
        )

    def close(self) -> None:
        """Release the store's files, once the calls in progress have returned."""
        with engine_call(), self._opening:
            self._closed = True
            self._retrievers.pop(os.getpid(), None)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a Store cannot be pickled; pass its path, and open it in each process")

    def _retriever(self) -> Retriever:
        with self._opening:
            self._check_open()
            if os.getpid() not in self._retrievers:
                self._retrievers[os.getpid()] = Retriever(self._backend, self._snapshot)
            return self._retrievers[os.getpid()]

    def _check_open(self) -> None:
        if self._closed:
            raise StoreError("this store has been closed")
