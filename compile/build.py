"""Turn one batch of documents into one shard: lay out, extract, verify, write."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimtree.compile.extract.imported import ImportedExtractor
from claimtree.compile.extract.interface import Extractor, Request
from claimtree.compile.extract.model import ModelExtractor
from claimtree.compile.extract.sentences import SENTENCES, SentenceExtractor
from claimtree.compile.layout.document import Layout, lay_out
from claimtree.compile.layout.language import guess_language
from claimtree.compile.plan import Work
from claimtree.compile.preflight import Setup
from claimtree.compile.progress import Progress
from claimtree.compile.read.documents import Failure
from claimtree.compile.read.files import READER_VERSION
from claimtree.storage.rows import Chunk, CompiledDocument, DocumentRow, Extraction
from claimtree.storage.shards import read_extractions, write_shard
from claimtree.storage.snapshots import Shard

_Extractions = dict[str, Extraction]


@dataclass(frozen=True, slots=True)
class Built:
    shard: Shard
    failures: list[Failure]


class Builder:
    """Shared by a run's shard tasks, so that one limit on model calls holds across them."""

    def __init__(self, setup: Setup, progress: Progress) -> None:
        self._backend, self._progress = setup.backend, progress
        self._name = setup.settings.extractor
        self._extractor: Extractor
        if setup.endpoint:
            concurrency = setup.job.concurrency
            self._extractor = ModelExtractor(setup.endpoint, setup.backend, concurrency, progress)
        else:
            self._extractor = (
                SentenceExtractor() if self._name == SENTENCES else ImportedExtractor()
            )

    def build(self, batch: Sequence[Work]) -> Built:
        # All documents are started before any is awaited, so calls overlap across them.
        started = []
        for work, before in zip(batch, self._previous(batch), strict=True):
            layout = lay_out(work.document)
            old = [_still_true(before, work.document.text, p.chunk) for p in layout.passages]
            kept = [found if self._can_keep(work, found) else None for found in old]
            needed = [p for p, k in zip(layout.passages, kept, strict=True) if k is None]
            wait = self._extractor.start(Request(work.document.text, needed, work.given))
            started.append((work, layout, old, kept, wait))
            self._progress.started_document()

        documents, failures = [], []
        for work, layout, old, kept, wait in started:
            fresh = iter(wait())
            chunks = []
            for passage, last, carried in zip(layout.passages, old, kept, strict=True):
                chunk = passage.chunk
                extraction = carried or _no_worse(next(fresh), last)
                chunks.append((chunk, extraction))
                if extraction.failure:
                    failures.append(_failure(work, chunk, extraction, known=carried is not None))
            documents.append(
                CompiledDocument(_row(work, layout), layout.nodes, layout.blocks, chunks)
            )
        return Built(write_shard(self._backend, documents), failures)

    def close(self) -> None:
        self._extractor.close()

    def _previous(self, batch: Sequence[Work]) -> list[_Extractions]:
        """What became of the chunks of each document's last version. Each shard is read once."""
        wanted: dict[str, dict[int, int]] = defaultdict(dict)
        shards = {}
        for i, work in enumerate(batch):
            if work.previous:
                shard, doc_key = work.previous
                name = shard.files["chunks"].key
                shards[name], wanted[name][doc_key] = shard, i
        found: list[_Extractions] = [{} for _ in batch]
        for name, places in wanted.items():
            for doc_key, extractions in read_extractions(
                self._backend, shards[name], places
            ).items():
                found[places[doc_key]] = extractions
        return found

    def _can_keep(self, work: Work, old: Extraction | None) -> bool:
        """A finished chunk that is unchanged stays as it is, whichever extractor made it."""
        if work.redo or old is None or old.state == "retry":
            return False
        # Sentences cost nothing, and where they end can depend on the text around the chunk.
        return not old.extractor == self._name == SENTENCES


def _still_true(before: _Extractions, text: str, chunk: Chunk) -> Extraction | None:
    """The last result for this chunk, less any quote that ran on into text that has changed."""
    extraction = before.get(chunk.input_hash)
    if extraction is None:
        return None
    claims = tuple(
        claim
        for claim in extraction.claims
        if text.startswith(claim.long_quote or "", chunk.start_char + claim.chunk_offset)
    )
    return replace(extraction, claims=claims)


def _no_worse(new: Extraction, old: Extraction | None) -> Extraction:
    """A chunk that fails keeps the claims that it had."""
    if new.failure and old and len(old.claims) > len(new.claims):
        return replace(old, state=new.state, failure=new.failure)
    return new


def _failure(work: Work, chunk: Chunk, extraction: Extraction, *, known: bool) -> Failure:
    span = f"{work.document.doc_id} {chunk.start_char}-{chunk.end_char}"
    return work.document.failure(extraction.state, f"{span}: {extraction.failure}", known=known)


def _row(work: Work, layout: Layout) -> DocumentRow:
    document = work.document
    return DocumentRow(
        doc_id=document.doc_id,
        title=layout.title,
        source=document.file.source,
        source_root=document.file.source_root,
        content_hash=document.content_hash,
        chars=len(document.text),
        metadata=document.metadata,
        metadata_hash=document.metadata_hash,
        revision="",
        language=guess_language(document.text),
        reader=f"{document.reader}/{READER_VERSION}",
        claims_hash=work.claims_hash,
    )
