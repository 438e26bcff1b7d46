"""Answer a question with claims if they pass the gate, and with source chunks if not."""

from dataclasses import dataclass
from functools import partial

from claimtree.errors import UsageError
from claimtree.records import EvidenceResult, Route
from claimtree.runtime.context import deliver
from claimtree.runtime.gate import choose_claims, confidence
from claimtree.runtime.retrieval import Retrieved, Retriever
from claimtree.runtime.spans import Span, chunk_span, claim_span, merged
from claimtree.tokens import estimate_tokens

DEFAULT_EFFORT = 3
MAX_QUESTION_CHARS = 100_000


@dataclass(frozen=True, slots=True)
class _Effort:
    claims: int
    chunks: int
    within: float
    """Claims and chunks are sent down to this share of the best one's score."""
    threshold: float


_EFFORTS = {
    1: _Effort(claims=2, chunks=1, within=0.8, threshold=0.2),
    2: _Effort(claims=4, chunks=2, within=0.7, threshold=0.35),
    3: _Effort(claims=6, chunks=4, within=0.55, threshold=0.5),
    4: _Effort(claims=10, chunks=6, within=0.45, threshold=0.7),
    5: _Effort(claims=16, chunks=8, within=0.3, threshold=0.85),
}


def find_evidence(retriever: Retriever, question: str, effort: int) -> EvidenceResult:
    if effort not in _EFFORTS:
        raise UsageError(f"effort must be a whole number from 1 to 5, not {effort!r}")
    if not isinstance(question, str) or len(question) > MAX_QUESTION_CHARS:
        raise UsageError(
            f"a question must be a string of {MAX_QUESTION_CHARS:,} characters at most"
        )
    limits = _EFFORTS[effort]
    retrieved = retriever.retrieve(question)
    claims = choose_claims(retrieved, limits.claims, limits.within)
    probability = confidence(retrieved, claims)

    route: Route = "claims"
    if probability >= limits.threshold:
        spans = merged(map(claim_span, claims))
    else:
        chunks = [
            c for score, c in retrieved.chunks if score >= limits.within * retrieved.chunks[0][0]
        ]
        # The best claim can match through its wording where no chunk's own text does.
        best = dict.fromkeys([*chunks[:1], *(claim.chunk for claim in claims[:1]), *chunks[1:]])
        spans = merged(map(chunk_span, list(best)[: limits.chunks]))
        route = "source" if spans else "none"

    context, evidence = deliver(spans, partial(_needed_wordings, retrieved))
    return EvidenceResult(
        route=route,
        confidence=round(probability, 4),
        context=context,
        tokens=estimate_tokens(context),
        baseline_tokens=retrieved.baseline_tokens,
        evidence=evidence,
    )


def _needed_wordings(retrieved: Retrieved, span: Span) -> list[str]:
    """A wording is sent only where it ties its span to the question, as by naming a "he"."""
    wordings = [claim.wording for claim in span.claims if claim.wording]
    said = retrieved.matched(span.document.title, span.text) if wordings else set()
    needed = []
    for wording in wordings:
        if new := retrieved.matched(wording) - said:
            needed.append(wording)
            said |= new
    return needed
