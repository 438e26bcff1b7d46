"""One run, from sources to snapshot. The runner decides only how a shard's task is executed."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, replace
from pathlib import Path

from claimtree.compile.build import Builder, Built
from claimtree.compile.plan import Plan, Work
from claimtree.compile.preflight import Setup
from claimtree.compile.progress import Progress
from claimtree.compile.publish import discard, publish
from claimtree.compile.read.claims_file import ClaimsFile
from claimtree.compile.read.documents import Failure
from claimtree.compile.report import LISTED_FAILURES, RunReport
from claimtree.errors import StoreError
from claimtree.models.providers import list_price
from claimtree.storage import ledger
from claimtree.storage.backend import Backend
from claimtree.storage.snapshots import Counts, latest_snapshot

# Two, so that the calls of the next shard fill the slots that the last calls of one leave free.
SHARDS_IN_FLIGHT = 2
_PUBLISH_ATTEMPTS = 10

Submit = Callable[[Builder, list[Work]], Callable[[], Built]]
"""Starts `builder.build(batch)` somewhere, and returns a function that waits for it."""


def execute(setup: Setup, runner: str, submit: Submit, say: Callable[[str], None]) -> RunReport:
    """Run the job. The ledger gets an entry as it starts, and again however it ends."""
    progress, started = Progress(say), time.monotonic()
    progress.say(setup.announcement)
    report = RunReport(
        run_id=ledger.new_run_id(),
        status="running",
        extractor=setup.settings.extractor,
        base_url=setup.settings.base_url,
        runner=runner,
        started_at=ledger.now(),
    )

    def recorded(report: RunReport) -> RunReport:
        usage = progress.usage()
        tokens = usage.prompt_tokens, usage.completion_tokens
        cost, currency = (setup.endpoint and list_price(setup.endpoint, *tokens)) or (None, None)
        seconds = round(time.monotonic() - started, 3)
        report = replace(report, usage=usage, cost=cost, currency=currency, seconds=seconds)
        ledger.record_run(setup.backend, report.to_dict() | {"settings": asdict(setup.settings)})
        return report

    recorded(report)
    try:
        finished = _compile(setup, submit, progress, report)
    except BaseException as error:
        cause = "interrupted" if isinstance(error, KeyboardInterrupt) else str(error) or repr(error)
        with suppress(StoreError):
            recorded(replace(report, status="failed", error=cause))
        raise
    return recorded(finished)


def _compile(setup: Setup, submit: Submit, progress: Progress, report: RunReport) -> RunReport:
    backend, claims_file = setup.backend, setup.settings.claims_file
    with ExitStack() as stack:
        claims = None
        if claims_file:
            claims = stack.enter_context(closing(ClaimsFile(Path(claims_file), setup.job.encoding)))
        builder = stack.enter_context(closing(Builder(setup, progress)))
        for _ in range(_PUBLISH_ATTEMPTS):
            snapshot = base = latest_snapshot(backend)
            plan = Plan(setup, base, claims, progress)
            built = _build(backend, builder, plan.batches(), submit)
            shards = [result.shard for result in built]
            if shards or plan.dropped or not base or base.settings != setup.settings:
                progress.show("indexing")
                snapshot = publish(
                    backend, base, shards, plan.dropped, setup.settings, report.run_id
                )
            if snapshot:
                break
            progress.say("Another run published first; planning again on top of its snapshot.")
        else:
            raise StoreError("other runs kept publishing first; run again when they are done")

    failures = [*_recognised(backend, plan.failures), *(f for b in built for f in b.failures)]
    written = sum((shard.counts for shard in shards), Counts())
    return replace(
        report,
        status="done" if all(failure.known for failure in failures) else "partial",
        snapshot=snapshot.number,
        published=snapshot is not base,
        documents=plan.documents,
        chunks=written.chunks,
        claims=written.claims,
        rejections=written.rejections,
        totals=snapshot.counts,
        failure_count=len(failures),
        failures=sorted(failures, key=lambda failure: failure.known)[:LISTED_FAILURES],
        notes=plan.notes,
    )


def _build(
    backend: Backend, builder: Builder, batches: Iterator[list[Work]], submit: Submit
) -> list[Built]:
    """Sources are read only as fast as shards are built, which bounds memory."""
    built: list[Built] = []
    waiting: deque[Callable[[], Built]] = deque()
    try:
        for batch in batches:
            if len(waiting) == SHARDS_IN_FLIGHT:
                built.append(waiting.popleft()())
            waiting.append(submit(builder, batch))
        while waiting:
            built.append(waiting.popleft()())
    except BaseException:
        with suppress(StoreError):
            discard(backend, (file for result in built for file in result.shard.files.values()))
        raise
    return built


def _recognised(backend: Backend, by_source: dict[str, list[Failure]]) -> Sequence[Failure]:
    """Mark the permanent failures that an earlier run reported, and remember this run's."""
    marked = []
    for source, failures in by_source.items():
        known = ledger.known_failures(backend, source)
        marked += [replace(f, known=True) if f.fingerprint in known else f for f in failures]
        current = {failure.fingerprint for failure in failures if failure.fingerprint}
        if current != known:
            ledger.record_failures(backend, source, current)
    return marked
