"""What the runtime returns."""

from dataclasses import dataclass
from typing import Any, Literal

Route = Literal["claims", "source", "none"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One numbered span of source text."""

    n: int
    kind: Literal["claim", "source"]
    doc_id: str
    title: str
    start: int
    end: int
    text: str
    """The document's own text from `start` to `end`."""
    claims: tuple[str, ...]
    """The wordings that `text` supports. A model may have written them."""
    ref: str
    """Names the document's version and the span; an app can keep it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EvidenceResult:
    """The evidence for one question."""

    route: Route
    confidence: float
    """The gate's probability that the claims suffice."""
    context: str
    """The whole text to put in a prompt."""
    tokens: int
    """An estimate for `context`."""
    baseline_tokens: int
    """The same estimate for the five best chunks, which plain retrieval would send."""
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """What a snapshot holds."""

    format_version: int
    snapshot: int
    created_at: str
    extractor: str
    base_url: str | None
    documents: int
    chunks: int
    claims: int
    rejections: int
    chunks_by_state: dict[str, int]
    claims_by_match: dict[str, int]
    rejections_by_reason: dict[str, int]
    bytes: int
    last_run: dict[str, Any] | None
    """The newest ledger entry: a run report."""
