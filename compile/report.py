"""What a run did."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from claimtree.compile.read.documents import Failure
from claimtree.storage.snapshots import Counts
from claimtree.terminal import breakdown

LISTED_FAILURES = 1000
_SHOWN_FAILURES = 20


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    failed_calls: int = 0
    reused_replies: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated_calls: int = 0
    """Calls for which the server gave no token counts, so that ours are estimates."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RunReport:
    run_id: str
    status: Literal["running", "done", "partial", "failed"]
    """`partial`: published, but some input newly failed or is still to do."""
    extractor: str
    base_url: str | None
    runner: str
    started_at: str
    seconds: float = 0.0
    snapshot: int | None = None
    published: bool = False
    """False if nothing had changed, so that `snapshot` is an earlier run's."""
    documents: dict[str, int] = field(default_factory=dict)
    """By what happened to them: added, updated, unchanged, removed, or gone but kept."""
    chunks: dict[str, int] = field(default_factory=dict)
    """By state. This and the next two count within the documents added or updated."""
    claims: dict[str, int] = field(default_factory=dict)
    rejections: dict[str, int] = field(default_factory=dict)
    totals: Counts = field(default_factory=Counts)
    """The same counts for the whole store."""
    failure_count: int = 0
    failures: list[Failure] = field(default_factory=list)
    """New ones first, and at most a thousand."""
    usage: Usage = Usage()
    cost: float | None = None
    currency: str | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        report = asdict(self)
        for failure in report["failures"]:
            del failure["fingerprint"]
        return report


def summary(report: RunReport) -> str:
    """The report for a person to read."""
    usage, totals = report.usage, report.totals
    outcome = "Published" if report.published else "Nothing changed: the store stays at"
    rows = {"Documents": breakdown(report.documents)}
    if report.chunks:
        rows |= {
            "Chunks": breakdown(report.chunks),
            "Claims": breakdown(report.claims),
            "Rejections": breakdown(report.rejections),
        }
    rows["Tokens"] = (
        f"{usage.prompt_tokens:,} in, {usage.completion_tokens:,} out"
        f"{' (partly estimated)' if usage.estimated_calls else ''}; {usage.calls:,} calls, "
        f"{usage.failed_calls:,} failed, {usage.reused_replies:,} replies reused"
    )
    if report.cost is not None:
        rows["Cost"] = f"{report.cost:.4f} {report.currency} at list price"
    rows["Store"] = (
        f"{totals.documents:,} documents, {sum(totals.chunks.values()):,} chunks, "
        f"{sum(totals.claims.values()):,} claims"
    )
    rows["Failures"] = f"{report.failure_count:,}"

    lines = [f"{outcome} snapshot {report.snapshot} ({report.seconds:.1f} s)"]
    lines += [f"{name:<11} {value}" for name, value in rows.items()]
    lines += [f"  {failure}" for failure in report.failures[:_SHOWN_FAILURES]]
    if report.failure_count > _SHOWN_FAILURES:
        lines.append(f"  ... and {report.failure_count - _SHOWN_FAILURES:,} more; see --json")
    return "\n".join([*lines, *(f"Note: {note}" for note in report.notes)])
