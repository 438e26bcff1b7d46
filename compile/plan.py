"""Step 2: compare the sources with the store, and batch the documents that need work."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from claimtree.compile.preflight import Setup
from claimtree.compile.progress import Progress
from claimtree.compile.read.claims_file import ClaimsFile
from claimtree.compile.read.documents import Document, Failure, place
from claimtree.compile.read.files import read_source
from claimtree.compile.read.walk import printable
from claimtree.compile.verify.verifier import Candidate
from claimtree.errors import SourceError
from claimtree.ids import digest
from claimtree.storage.catalog import StoredDocument, read_catalog
from claimtree.storage.snapshots import Shard, Snapshot

# A shard closes at either limit. One document is never split, so it may be larger.
SHARD_BYTES = 4 * 2**20
SHARD_DOCUMENTS = 10_000
_NOTES = 20
_COUNTED_NOTES = {
    "repeated": "documents that exactly repeat another, and are stored once",
    "outdated": "documents left with another extractor's claims (--recompile redoes them)",
    "unnamed": "documents that the claims file does not name, so that their new text has no claims",
    "gone": "documents no longer in their source (--prune removes them)",
    "notes": "further notes, not shown",
}


@dataclass(frozen=True, slots=True)
class Work:
    document: Document
    previous: tuple[Shard, int] | None
    """Where its last version is stored: a shard and its key there."""
    redo: bool
    """Whether to extract even the chunks that the last version has finished."""
    given: tuple[Candidate, ...]
    claims_hash: str | None


@dataclass(frozen=True, slots=True)
class _Seen:
    place: str
    content_hash: str
    metadata_hash: str
    has_text: bool


class Plan:
    """Streams `batches`. Once they are used up, its attributes describe the whole run."""

    def __init__(
        self, setup: Setup, base: Snapshot | None, claims: ClaimsFile | None, progress: Progress
    ) -> None:
        self._setup, self._job, self._claims, self._progress = setup, setup.job, claims, progress
        self._shards = base.shards if base else {}
        self._catalog = read_catalog(setup.backend, base)
        self._seen: dict[str, _Seen] = {}
        self._moved: dict[tuple[str, str], bool] = {}
        self._tally: Counter[str] = Counter()
        self.documents = dict.fromkeys(("added", "updated", "unchanged", "removed", "gone"), 0)
        self.dropped: dict[int, set[int]] = defaultdict(set)
        """The keys of the stored documents that are replaced or removed, by slot."""
        self.failures: dict[str, list[Failure]] = {}
        """By the source, or the claims file, in which they arose."""
        self.notes: list[str] = []

    def batches(self) -> Iterator[list[Work]]:
        batch: list[Work] = []
        size = 0
        visited = self._not_sources()
        for root in self._setup.roots:
            failures = self.failures.setdefault(printable(root), [])
            for item in read_source(root, visited, self._job.encoding, self._note):
                outcome = self._consider(item) if isinstance(item, Document) else item
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                elif outcome:
                    batch.append(outcome)
                    size += len(outcome.document.text.encode()) + len(outcome.document.metadata)
                    if size >= SHARD_BYTES or len(batch) >= SHARD_DOCUMENTS:
                        yield batch
                        batch, size = [], 0
        self._conclude()
        if batch:
            yield batch

    def _not_sources(self) -> set[str]:
        paths = (self._setup.backend.location, self._setup.settings.claims_file)
        return {os.path.realpath(path) for path in paths if path}

    def _consider(self, document: Document) -> Work | Failure | None:
        self._progress.read_document()
        file, version = document.file, (document.content_hash, document.metadata_hash)
        if first := self._seen.get(document.doc_id):
            if version == (first.content_hash, first.metadata_hash):
                self._tally["repeated"] += 1
                return None
            return _conflict(document, "duplicate_id", f"is already taken by {first.place}")

        stored = self._catalog.get(document.doc_id)
        changed = not stored or version != (stored.content_hash, stored.metadata_hash)
        if stored and stored.source == file.source and stored.source_root != file.source_root:
            # A file given both alone and within its folder belongs to the folder, which prunes it.
            if file.source_root == file.source:
                document = replace(document, file=replace(file, source_root=stored.source_root))
            else:
                changed = True
        elif stored and stored.source != file.source:
            if self._job.replace or self._is_same_source(stored.source_root, document):
                changed = True
            elif changed:
                advice = f"belongs to {stored.source}; pass --replace to overwrite it"
                return _conflict(document, "id_conflict", advice)
        self._seen[document.doc_id] = _Seen(
            place(file.source, document.line), *version, has_text=bool(document.text)
        )

        given = self._claims.of(document.doc_id) if self._claims else ()
        claims_hash = (
            digest(*(part for c in given for part in (c.claim, c.quote))) if given else None
        )
        redo = self._job.recompile
        if self._claims:
            redo = bool(given) and (
                redo or changed or not stored or stored.claims_hash != claims_hash
            )
            self._tally["unnamed"] += changed and not given
        if stored and not (changed or redo or stored.chunks_to_retry):
            return self._leave(document, stored)
        self.documents["updated" if stored else "added"] += 1
        if not stored:
            return Work(document, None, redo, given, claims_hash)
        self.dropped[stored.slot].add(stored.doc_key)
        return Work(document, (self._shards[stored.slot], stored.doc_key), redo, given, claims_hash)

    def _leave(self, document: Document, stored: StoredDocument) -> Failure | None:
        self.documents["unchanged"] += 1
        if not self._claims:
            self._tally["outdated"] += bool(stored.extractors - {self._setup.settings.extractor})
        if stored.chunks_refused:
            message = f"chunks refused in an earlier run: {stored.chunks_refused}"
            return document.failure("refused", message, known=True)
        return None

    def _is_same_source(self, old_root: str, document: Document) -> bool:
        """A source has moved if it is gone, and half its documents or more are now here."""
        new_root = document.file.source_root
        if old_root == new_root:
            return True
        if (old_root, new_root) not in self._moved:
            moved = not os.path.lexists(old_root) and self._holds_most_of(old_root, new_root)
            self._moved[old_root, new_root] = moved
            if moved:
                self._note(f"{old_root} has moved to {new_root}")
        return self._moved[old_root, new_root]

    def _holds_most_of(self, old_root: str, new_root: str) -> bool:
        old = {(i, d.content_hash) for i, d in self._catalog.items() if d.source_root == old_root}
        root = next(root for root in self._setup.roots if printable(root) == new_root)
        items = read_source(root, self._not_sources(), self._job.encoding, lambda _: None)
        new = ((d.doc_id, d.content_hash) for d in items if isinstance(d, Document))
        return 2 * len(old.intersection(new)) >= len(old)

    def _conclude(self) -> None:
        if not self._seen and not self._catalog:
            failure = next((f for found in self.failures.values() for f in found), None)
            cause = f": {failure}" if failure else ""
            raise SourceError(f"no document could be read from {', '.join(self.failures)}{cause}")
        roots = {*self.failures, *(old for (old, _), moved in self._moved.items() if moved)}
        for root in sorted(roots):
            self._handle_gone(root)
        if self._claims:
            if not self._claims.count:
                self._note(f"{self._claims.source} holds no claims")
            with_text = {doc_id for doc_id, seen in self._seen.items() if seen.has_text}
            self.failures[self._claims.source] = list(self._claims.failures(with_text))
        self._tally["gone"] = self.documents["gone"]
        self._tally["notes"] -= _NOTES
        counted = ((note, self._tally[name]) for name, note in _COUNTED_NOTES.items())
        self.notes += [f"{note}: {count:,}" for note, count in counted if count > 0]

    def _handle_gone(self, root: str) -> None:
        """A document is not gone if it may be in a file or on a line that could not be read."""
        failures = self.failures.get(root, [])
        failed_ids = {failure.doc_id for failure in failures}
        unread = {failure.source for failure in failures if failure.doc_id is None}
        unread_folders = tuple(source + os.sep for source in unread if os.path.isdir(source))
        own = {i: stored for i, stored in self._catalog.items() if stored.source_root == root}
        gone = [
            stored
            for doc_id, stored in own.items()
            if doc_id not in self._seen and doc_id not in failed_ids
            if stored.source not in unread and not stored.source.startswith(unread_folders)
        ]
        if not self._job.prune or not gone:
            self.documents["gone"] += len(gone)
            return
        still_present = {seen.content_hash for seen in self._seen.values()}
        lost = sum(stored.content_hash not in still_present for stored in gone)
        if 2 * lost > len(own) and not self._job.force:
            raise SourceError(
                f"--prune would remove {lost:,} of the {len(own):,} documents of {root}; "
                "add --force if that is right"
            )
        self.documents["removed"] += len(gone)
        for stored in gone:
            self.dropped[stored.slot].add(stored.doc_key)

    def _note(self, note: str) -> None:
        self._tally["notes"] += 1
        if self._tally["notes"] <= _NOTES:
            self.notes.append(note)


def _conflict(document: Document, reason: str, explanation: str) -> Failure:
    fingerprint = digest(reason, document.doc_id, document.content_hash)
    message = f"skipped: the id {document.doc_id!r} {explanation}"
    return document.failure(reason, message, fingerprint=fingerprint)
