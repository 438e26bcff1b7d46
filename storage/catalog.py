"""What a snapshot holds of each document: enough to plan a run without reading any text."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from claimtree.storage.backend import Backend
from claimtree.storage.shards import read_table
from claimtree.storage.snapshots import Snapshot

_COLUMNS = "doc_id doc_key source source_root content_hash metadata_hash claims_hash".split()


@dataclass(frozen=True, slots=True)
class StoredDocument:
    slot: int
    doc_key: int
    source: str
    source_root: str
    content_hash: str
    metadata_hash: str
    claims_hash: str | None
    chunks_to_retry: int
    chunks_refused: int
    extractors: frozenset[str]


def read_catalog(backend: Backend, snapshot: Snapshot | None) -> dict[str, StoredDocument]:
    catalog = {}
    for slot, shard in snapshot.shards.items() if snapshot else ():
        states: Counter[tuple[int, str]] = Counter()
        extractors = defaultdict(set)
        for chunk in read_table(
            backend, shard, "chunks", ["doc_key", "state", "extractor"]
        ).to_pylist():
            states[chunk["doc_key"], chunk["state"]] += 1
            extractors[chunk["doc_key"]].add(chunk["extractor"])
        for row in read_table(backend, shard, "documents", _COLUMNS).to_pylist():
            doc_id, key = row.pop("doc_id"), row["doc_key"]
            catalog[doc_id] = StoredDocument(
                **row,
                slot=slot,
                chunks_to_retry=states[key, "retry"],
                chunks_refused=states[key, "refused"],
                extractors=frozenset(extractors[key]),
            )
    return catalog
