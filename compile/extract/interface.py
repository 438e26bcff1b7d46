"""What every source of claims provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from claimtree.compile.layout.document import Passage
from claimtree.compile.verify.verdicts import Located, Rejected
from claimtree.compile.verify.verifier import Candidate
from claimtree.storage.rows import Claim, Extraction, Rejection

_KEPT_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Request:
    """Some chunks of one document that need claims."""

    text: str
    passages: Sequence[Passage]
    given: Sequence[Candidate] = ()
    """The document's lines of a claims file."""


class Extractor(Protocol):
    def start(self, request: Request) -> Callable[[], list[Extraction]]:
        """Begin the work. Calling the result waits for it, and gives an extraction per passage."""

    def close(self) -> None:
        """Drop the work that has not begun, and release what is held."""


def as_claim(candidate: Candidate, span: Located, text: str, start: int, end: int) -> Claim:
    """A verified claim of the chunk `text[start:end]`."""
    quote, wording = text[span.start : span.end], (candidate.claim or "").strip()
    return Claim(
        chunk_offset=span.start - start,
        length=len(quote),
        match=span.match,
        score=span.score,
        wording=None if wording == quote else wording,
        long_quote=quote if span.end > end else None,
    )


def as_rejection(candidate: Candidate, verdict: Rejected) -> Rejection:
    claim, quote = (candidate.claim or "")[:_KEPT_CHARS], candidate.quote[:_KEPT_CHARS]
    return Rejection(claim, quote, verdict.reason, verdict.detail)


def distinct(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """In reading order, with each wording of each span once."""
    unique = {(c.chunk_offset, c.length, c.wording or ""): c for c in reversed(claims)}
    return tuple(unique[key] for key in sorted(unique))
