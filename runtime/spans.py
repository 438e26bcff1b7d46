"""Spans of source text, and how they merge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from claimtree.storage.lookup import FoundChunk, FoundClaim, FoundDocument


@dataclass(frozen=True, slots=True)
class Span:
    document: FoundDocument
    start: int
    text: str
    claims: tuple[FoundClaim, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def claim_span(claim: FoundClaim) -> Span:
    return Span(claim.chunk.document, claim.start, claim.quote, (claim,))


def chunk_span(chunk: FoundChunk) -> Span:
    return Span(chunk.document, chunk.start, chunk.text)


def merged(spans: Iterable[Span]) -> list[Span]:
    """Join the spans that overlap or touch. Documents keep their order; spans go by offset."""
    by_document: dict[FoundDocument, list[Span]] = {}
    for span in spans:
        by_document.setdefault(span.document, []).append(span)
    result: list[Span] = []
    for found in by_document.values():
        first, *rest = sorted(found, key=lambda span: span.start)
        result.append(first)
        for span in rest:
            last = result[-1]
            if span.start <= last.end:
                text = last.text + span.text[last.end - span.start :]
                result[-1] = replace(last, text=text, claims=last.claims + span.claims)
            else:
                result.append(span)
    return [_stripped(span) for span in result if span.text.strip()]


def _stripped(span: Span) -> Span:
    return replace(span, start=span.end - len(span.text.lstrip()), text=span.text.strip())
