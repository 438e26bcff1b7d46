"""Locate a quote: exactly, then normalised, then in parts around an ellipsis, then fuzzily."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from claimtree.compile.verify.exact import find_exact, find_normalized
from claimtree.compile.verify.fuzzy import find_fuzzy
from claimtree.compile.verify.lexicon import FUNCTION_WORDS
from claimtree.compile.verify.negation import negators
from claimtree.compile.verify.source import Source
from claimtree.compile.verify.tokens import Token, plain_forms, shown, spoken, tokenize
from claimtree.compile.verify.verdicts import NOT_FOUND, Located, Rejected, Verdict

MAX_QUOTE_CHARS = 10_000
MAX_OMITTED_CHARS = 600
_MAX_PARTS = 8
_LEAST_WEIGHT = 4
_ELLIPSIS = re.compile(r"[\[(]?(?:\.(?: ?\.){2,}|[…⋯]+|。{3,})[\])]?")


def locate(source: Source, quote: str) -> list[Located] | Rejected:
    """Every place where the quote could come from, in order, or why there is none."""
    quote = quote.strip()
    if len(quote) > MAX_QUOTE_CHARS:
        return Rejected("too_long", f"a quote may have {MAX_QUOTE_CHARS:,} characters at most")
    tokens = tokenize(quote)
    if sum(map(_weight, tokens)) < _LEAST_WEIGHT:
        return Rejected("too_short", "the quote is too short to prove anything")
    return _locate(source, quote, tokens)


def _weight(token: Token) -> float:
    """Two words that carry meaning are enough, or four Chinese characters."""
    if token.kind == "word":
        return 1 if token.key in FUNCTION_WORDS or len(token.key) == 1 else 2
    return {"number": 2, "character": 1, "symbol": 0.5}.get(token.kind, 0)


def _locate(source: Source, quote: str, tokens: Sequence[Token]) -> list[Located] | Rejected:
    rejected = None
    for verdicts in _attempts(source, quote, tokens):
        if found := [verdict for verdict in verdicts if isinstance(verdict, Located)]:
            return sorted(found, key=lambda span: span.start)
        rejected = rejected or next((v for v in verdicts if isinstance(v, Rejected)), None)
    return rejected or NOT_FOUND


def _attempts(source: Source, quote: str, tokens: Sequence[Token]) -> Iterator[list[Verdict]]:
    yield (exact := find_exact(source, quote))
    words = spoken(tokens)
    inner = [token for token in tokens if words[0].start <= token.start < words[-1].end]
    head, tail = plain_forms(quote[: words[0].start]), plain_forms(quote[words[-1].end :])

    def finished(verdicts: list[Verdict]) -> list[Verdict]:
        return [
            _lost_opening_negation(source, v) or _with_outer_marks(source, v, head, tail)
            if isinstance(v, Located)
            else v
            for v in verdicts
        ]

    yield (normalized := finished(find_normalized(source, inner)))
    parts = [part.strip() for part in _ELLIPSIS.split(quote) if spoken(tokenize(part))]
    if 1 < len(parts) <= _MAX_PARTS:
        yield (shortened := _find_shortened(source, parts))
        # Aligned whole, the parts could match with a short omission unchecked.
        if any(isinstance(v, Rejected) and v.reason == "negation_changed" for v in shortened):
            return
    # A place that was refused would only be found again.
    if not exact and not normalized:
        yield finished(find_fuzzy(source, words))


def _with_outer_marks(source: Source, span: Located, head: str, tail: str) -> Located:
    """Take in the brackets, quote marks and stops around the words, where both texts have them."""
    start, end, text = span.start, span.end, source.plain
    for mark in reversed(head.replace(" ", "")):
        start -= start > 0 and text[start - 1] == mark
    for mark in tail.replace(" ", "").replace("。", "."):
        end += end < len(text) and text[end].replace("。", ".") == mark
    return replace(span, start=start, end=end)


def _lost_opening_negation(source: Source, span: Located) -> Rejected | None:
    """Catch "All birds fly", passed off as the sentence "Not all birds fly"."""
    opening = tokenize(source.text, source.sentence_around(span.start, span.end)[0], span.end)
    before = [token for token in opening if token.start < span.start]
    if len(before) == 1 and 0 in negators(opening):
        return Rejected("negation_changed", f"the quote leaves out {shown(before)}")
    return None


def _find_shortened(source: Source, parts: Sequence[str]) -> list[Verdict]:
    """The span from the first part to the last, with all that was left out between them."""
    places = []
    for part in parts:
        found = _locate(source, part, tokenize(part))
        if isinstance(found, Rejected):
            return [found]
        places.append(found)
    chains = []
    for first in places[0]:
        chain = [first]
        for options in places[1:]:
            reach = range(chain[-1].end, chain[-1].end + MAX_OMITTED_CHARS + 1)
            following = next((option for option in options if option.start in reach), None)
            if following is None:
                break
            chain.append(following)
        else:
            chains.append(chain)
    if not chains:
        return [Rejected("not_found", "the parts of the quote are out of order, or too far apart")]
    # Of two starts that lead to one end, the later leaves out less.
    return [_joined(source, chain) for chain in {c[-1].end: c for c in chains}.values()]


def _joined(source: Source, chain: Sequence[Located]) -> Verdict:
    for before, after in pairwise(chain):
        tokens = tokenize(source.text, before.end, after.end)
        omitted = [token for token in tokens if token.start < after.start]
        # A negation may go only with a whole clause, not from one that is partly quoted.
        leading = len(list(takewhile(_is_spoken, omitted)))
        trailing = len(omitted) - len(list(takewhile(_is_spoken, reversed(omitted))))
        if not _is_spoken(tokenize(source.text, before.start, before.end)[-1]):
            leading = 0
        for at in negators(tokens):
            if at < leading or trailing <= at < len(omitted):
                return Rejected("negation_changed", f"the ellipsis hides {shown([tokens[at]])}")
    start, end = chain[0].start, chain[-1].end
    matched = sum((part.end - part.start) * part.score for part in chain)
    return Located("fuzzy", start, end, min(round(matched / (end - start), 1), 99.9))


def _is_spoken(token: Token) -> bool:
    return token.kind != "punctuation"
