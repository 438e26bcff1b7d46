"""Step 6: index the new shards, and publish them as one snapshot."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from claimtree.storage.backend import Backend
from claimtree.storage.index import address
from claimtree.storage.indexing import update_indexes
from claimtree.storage.ledger import now
from claimtree.storage.shards import shard_without, write_shard
from claimtree.storage.snapshots import Settings, Shard, Snapshot, StoredFile, commit
from claimtree.terms import ANALYZER_VERSION


def publish(
    backend: Backend,
    base: Snapshot | None,
    added: Sequence[Shard],
    dropped: Mapping[int, Collection[int]],
    settings: Settings,
    run_id: str,
) -> Snapshot | None:
    """The snapshot that follows `base`, or None if another run published one first."""
    first_slot = base.next_slot if base else 0
    shards = {}
    for slot, shard in base.shards.items() if base else ():
        # A rewritten shard keeps its slot and its keys, so its other rows stay indexed.
        rest = shard_without(backend, shard, dropped[slot]) if slot in dropped else shard
        if rest and rest.counts.documents:
            shards[slot] = rest
    if not shards and not added:  # Readers take the tables' schemas from the files.
        added = [write_shard(backend, [])]
    new = dict(enumerate(added, start=first_slot))
    removed = [address(slot, key) for slot, keys in dropped.items() for key in keys]

    snapshot = Snapshot(
        number=base.number + 1 if base else 1,
        created_at=now(),
        run_id=run_id,
        settings=settings,
        shards=shards | new,
        next_slot=first_slot + len(new),
        index=update_indexes(backend, base.index if base else {}, new, removed),
        analyzer_version=ANALYZER_VERSION,
    )
    if commit(backend, snapshot):
        return snapshot
    discard(backend, set(snapshot.files) - set(base.files if base else ()))
    return None


def discard(backend: Backend, files: Iterable[StoredFile]) -> None:
    """Delete files that no snapshot names."""
    for file in files:
        backend.delete(file.key)
