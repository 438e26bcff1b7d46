"""The outcome of verifying one claim."""

from dataclasses import dataclass
from typing import Literal

from claimtree.storage.rows import Match

Reason = Literal[
    "malformed",
    "too_short",
    "too_long",
    "not_found",
    "padding",
    "number_changed",
    "negation_changed",
    "name_changed",
    "word_changed",
    "claim_negation",
    "claim_number",
    "claim_name",
]


@dataclass(frozen=True, slots=True)
class Located:
    match: Match
    start: int
    end: int
    score: float = 100.0


@dataclass(frozen=True, slots=True)
class Rejected:
    reason: Reason
    detail: str


Verdict = Located | Rejected
NOT_FOUND = Rejected("not_found", "nothing like the quote is in the source")
