"""Find a quote as it stands, or as it stands apart from typography."""

from collections.abc import Iterator, Sequence
from itertools import islice

import regex

from claimtree.compile.verify.lexicon import NEGATORS
from claimtree.compile.verify.numbers import CHINESE_NUMERALS, is_numeral
from claimtree.compile.verify.slips import count_negators, describe, differ_by_negation
from claimtree.compile.verify.source import Source, skeleton_part
from claimtree.compile.verify.tokens import LETTER, MINUS, Token, is_capitalised, tokenize
from claimtree.compile.verify.verdicts import Located, Rejected, Verdict

MAX_OCCURRENCES = 200

_INSIDE_NUMBER = regex.compile(
    rf"""(?<=\d) (?= \d | \.\d | ,\d{{3}}(?!\d) ) | (?<=\d\.) (?=\d) | (?<=\d,) (?=\d{{3}}(?!\d))
       | (?<=(?<![\d.,])\d{{1,3}}[\ \u00a0\u2009\u202f]) (?=\d{{3}}(?![\d.,]))
       | (?<={MINUS}) | (?<=[{CHINESE_NUMERALS}]) (?=[{CHINESE_NUMERALS}])""",
    regex.VERBOSE | regex.V1,
)
_INSIDE_WORD = regex.compile(rf"(?<={LETTER})(?={LETTER}|'t\b)", regex.V1)


def find_exact(source: Source, quote: str) -> list[Verdict]:
    """Occurrences as whole words, or else those that start or end inside a word."""
    whole: list[Verdict] = []
    partial: list[Verdict] = []
    for start in islice(_occurrences(source.text, quote), MAX_OCCURRENCES):
        found = Located("exact", start, start + len(quote))
        if cut := cut_number(source, found):
            partial.append(cut)
        elif edges := [at for at in (start, found.end) if _INSIDE_WORD.match(source.plain, at)]:
            faults = (_cut_word(source, found, at) for at in edges)
            partial.append(next(filter(None, faults), found))
        else:
            whole.append(found)
    return whole or partial


def find_normalized(source: Source, tokens: Sequence[Token]) -> list[Verdict]:
    """Occurrences with the same letters, digits and punctuation."""
    needle = "".join(map(skeleton_part, tokens))
    found: list[Verdict] = []
    for at in islice(_occurrences(source.skeleton, needle), MAX_OCCURRENCES):
        first, end = source.token_at.get(at), source.token_at.get(at + len(needle))
        if first is None or end is None:
            continue
        original = source.tokens[first:end]
        # Without spaces, "now here" and "nowhere" are the same.
        if count_negators(original) == count_negators(tokens):
            located = Located("normalized", original[0].start, original[-1].end)
            found.append(cut_number(source, located) or located)
    return found


def cut_number(source: Source, span: Located) -> Rejected | None:
    """The text "12 people died" stands in "412 people died" too."""
    for at in (span.start, span.end):
        if _INSIDE_NUMBER.match(source.plain, at):
            around = source.text[max(0, at - 12) : at + 12]
            return Rejected("number_changed", f'the quote cuts a number in two: "{around}"')
    return None


def _cut_word(source: Source, span: Located, at: int) -> Rejected | None:
    """Half a word is harmless unless it reads as another: "legal" of "illegal"."""
    nearby = tokenize(source.text, max(0, at - 40), at + 40)
    word = next((token for token in nearby if token.start < at < token.end), None)
    parts = word and tokenize(source.text, max(word.start, span.start), min(word.end, span.end))
    if not word or not parts:
        return None
    part = parts[0]
    is_other_name = is_capitalised(word) and is_capitalised(part) and len(part.key) > 3
    if (
        differ_by_negation(part.key, word.key)
        or (word.key in NEGATORS) != (part.key in NEGATORS)
        or (is_numeral(part) and len(part.key) > 2)
        or (is_other_name and word.key != f"{part.key}s")
    ):
        return describe([part], [word])
    return None


def _occurrences(text: str, needle: str) -> Iterator[int]:
    at = text.find(needle)
    while at >= 0:
        yield at
        at = text.find(needle, at + 1)
