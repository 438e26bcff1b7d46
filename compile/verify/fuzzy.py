"""Find a quote that differs from its source, and judge every difference."""

from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein

from claimtree.compile.verify.exact import cut_number
from claimtree.compile.verify.lexicon import CONNECTIVES
from claimtree.compile.verify.slips import count_negators, describe, judge
from claimtree.compile.verify.source import Source
from claimtree.compile.verify.tokens import Token, shown, tokenize
from claimtree.compile.verify.verdicts import NOT_FOUND, Located, Rejected, Verdict

_LEAST_SHARED_WORDS = 40  # Percent. Below it, the quote is not from this source at all.
_LEAST_SCORE = 75
_PLACES = 4
_MASK = "\x00"
_Gap = tuple[int, int, int, int]


def find_fuzzy(source: Source, words: Sequence[Token]) -> list[Verdict]:
    """A verdict for each of the likeliest places, best first. Near-copies may differ in a fact."""
    quote, unsearched = source.encode(words), source.coded
    verdicts: list[Verdict] = []
    least: float = _LEAST_SHARED_WORDS
    for _ in range(_PLACES):
        place = fuzz.partial_ratio_alignment(quote, unsearched, score_cutoff=least)
        if place is None or place.dest_start == place.dest_end:
            break
        first, end = _best_window(quote, source.coded, place.dest_start, place.dest_end)
        verdicts.append(_compare(source, words, quote, first, end))
        least = max(least, place.score - (0.01 if isinstance(verdicts[-1], Located) else 20))
        masked = _MASK * (place.dest_end - place.dest_start)
        unsearched = unsearched[: place.dest_start] + masked + unsearched[place.dest_end :]
    return verdicts


def _best_window(quote: str, coded: str, first: int, end: int) -> tuple[int, int]:
    """Move both ends to the fewest edits. A tie goes to the wider window, which hides less."""
    reach = min(6 + len(quote) // 8, 20)

    def edits(a: int, b: int) -> int:
        return Levenshtein.distance(quote, coded[a:b])

    for _ in range(2):
        starts = range(max(0, first - reach), min(first + reach + 1, end))
        first = min(starts, key=lambda a: edits(a, end))
        ends = range(min(len(coded), end + reach), max(end - reach - 1, first), -1)
        end = min(ends, key=lambda b: edits(first, b))
    return first, end


def _compare(source: Source, words: Sequence[Token], quote: str, first: int, end: int) -> Verdict:
    original = source.words[first:end]
    span_start, span_end = original[0].start, original[-1].end
    gaps = list(_gaps(quote, source.coded[first:end]))
    for q0, q1, s0, s1 in gaps:
        added, lost = words[q0:q1], original[s0:s1]
        at_start, at_end = q0 == s0 == 0, (q1, s1) == (len(words), len(original))
        if at_start and at_end:
            return NOT_FOUND
        if q1 < len(words) and words[q1].key in ("few", "little") and _has_a(added) != _has_a(lost):
            return describe(added, lost)  # "A few came" is not "few came".
        fault = judge(added, lost, source.codes)
        if (at_start or at_end) and (fault or not lost):
            # The source's words may lie beyond a comma or a full stop, outside what was quoted.
            border = (s1 - 1, s1) if at_start else (s0 - 1, s0)
            if not lost or _punctuated(source, *(original[i] for i in border)):
                if count_negators(lost) == 0 and all(t.key in CONNECTIVES for t in added):
                    span_start = original[s1].start if at_start else span_start
                    span_end = original[s0 - 1].end if at_end else span_end
                    continue
                if len(added) > 1 or not lost:
                    return _padding(added)
            elif len(added) > 3:
                return _padding(added)
        if fault:
            return fault

    score = fuzz.ratio(*("".join(token.key for token in side) for side in (words, original)))
    if score < _LEAST_SCORE or len(gaps) > 2 + len(words) // 6:
        return Rejected("not_found", f"the nearest text differs in {len(gaps)} places")
    located = Located("fuzzy", span_start, span_end, min(round(score, 1), 99.9))
    return cut_number(source, located) or located


def _gaps(quote: str, window: str) -> Iterator[_Gap]:
    """The stretches between shared runs of words, as ranges in the quote and in the window."""
    q = s = 0
    for shared in Indel.editops(quote, window).as_matching_blocks():
        if (shared.a, shared.b) != (q, s):
            yield q, shared.a, s, shared.b
        q, s = shared.a + shared.size, shared.b + shared.size


def _has_a(tokens: Sequence[Token]) -> bool:
    return any(token.key == "a" for token in tokens)


def _punctuated(source: Source, left: Token, right: Token) -> bool:
    return bool(tokenize(source.text, left.end, right.start))


def _padding(added: Sequence[Token]) -> Rejected:
    fault = describe(added, [])
    if len(added) == 1 and fault.reason != "word_changed":
        return fault
    return Rejected("padding", f"the source does not have {shown(added)} there")
