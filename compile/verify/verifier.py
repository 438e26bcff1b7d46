"""Verify the claims made about one source, together, since neighbours settle repeated text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from claimtree.compile.verify.claims import Shown, check_claim
from claimtree.compile.verify.quotes import locate
from claimtree.compile.verify.source import Source
from claimtree.compile.verify.verdicts import Located, Rejected, Verdict
from claimtree.terms import question_terms, terms

_PLACES_CHECKED = 8
_NEARBY_CHARS = 200


@dataclass(frozen=True, slots=True)
class Candidate:
    """A claim and its quote as someone wrote them, before any check."""

    claim: str | None
    quote: str


def verify_quote(source: str, quote: str, claim: str | None = None) -> Verdict:
    """Find `quote` in `source`, and check `claim` against it if one is given."""
    seen = Shown(source)
    return verify_all(source, [Candidate(claim, quote)], lambda _: seen)[0]


def verify_all(
    text: str, candidates: Sequence[Candidate], seen_at: Callable[[int], Shown]
) -> list[Verdict]:
    """A verdict per candidate. `seen_at` gives what the author of a claim at an offset saw."""
    source = Source(text)
    places = [locate(source, candidate.quote) for candidate in candidates]
    # Claims come in reading order, so each lies before the next one whose place is certain.
    next_certain = [len(text)]
    for found in reversed(places[1:]):
        if isinstance(found, list) and len(found) == 1:
            next_certain.append(found[0].start)
        else:
            next_certain.append(next_certain[-1])

    verdicts: list[Verdict] = []
    previous = 0
    taken: set[tuple[int, int]] = set()
    for candidate, found in zip(candidates, places, strict=True):
        following = next_certain.pop()
        if isinstance(found, Rejected):
            verdicts.append(found)
            continue
        if len(found) > 1:
            wanted = set(question_terms(candidate.claim or "")) - set(terms(candidate.quote))
            found.sort(key=partial(_misfit, source, wanted, (previous, following), taken))
        verdict = _first_supporting(candidate.claim, source, found[:_PLACES_CHECKED], seen_at)
        if isinstance(verdict, Located):
            previous = verdict.start
            taken.add((verdict.start, verdict.end))
        verdicts.append(verdict)
    return verdicts


def _misfit(
    source: Source,
    wanted: set[str],
    between: tuple[int, int],
    taken: set[tuple[int, int]],
    span: Located,
) -> tuple[int, bool, bool, int]:
    """Rank by the claim's other words around the place, and then by its neighbours' places."""
    fit = 0
    if wanted:
        start, end = source.sentence_around(span.start, span.end)
        fit = 3 * len(wanted.intersection(terms(source.text[start:end])))
        # What a sentence refers to comes before it: a heading, or the subject of the last one.
        lead = source.text[max(0, start - _NEARBY_CHARS) : start]
        fit += len(wanted.intersection(terms(lead)))
        last_start = source.sentence_around(max(0, start - 3), max(0, start - 3))[0]
        fit += len(wanted.intersection(terms(source.text[last_start:start])))
    previous, following = between
    in_order = previous <= span.start and (span.start <= following or following < previous)
    return -fit, not in_order, (span.start, span.end) in taken, abs(span.start - previous)


def _first_supporting(
    claim: str | None, source: Source, places: Sequence[Located], seen_at: Callable[[int], Shown]
) -> Verdict:
    faults = []
    for span in places:
        fault = None if claim is None else check_claim(claim, source, span, seen_at(span.start))
        if fault is None:
            return span
        faults.append(fault)
    return faults[0]
