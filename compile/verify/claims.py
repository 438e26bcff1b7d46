"""Check a claim's wording against its quote and against what its author was shown."""

from collections.abc import Sequence
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from claimtree.compile.verify.names import KnownNames
from claimtree.compile.verify.negation import reversal
from claimtree.compile.verify.numbers import Value, numbers, stated_values
from claimtree.compile.verify.source import Source
from claimtree.compile.verify.tokens import Token, shown, spoken, tokenize
from claimtree.compile.verify.verdicts import Located, Rejected

MAX_CLAIM_CHARS = 10_000


class Shown:
    """All the text from which a claim may take a number or a name."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _tokens(self) -> list[Token]:
        return tokenize(self._text)

    @cached_property
    def values(self) -> set[Value]:
        return stated_values(self._tokens)

    @cached_property
    def names(self) -> KnownNames:
        return KnownNames(self._tokens)


def check_claim(claim: str, source: Source, span: Located, seen: Shown) -> Rejected | None:
    if len(claim) > MAX_CLAIM_CHARS:
        return Rejected("too_long", f"a claim may have {MAX_CLAIM_CHARS:,} characters at most")
    tokens = tokenize(claim)
    if not spoken(tokens):
        return Rejected("malformed", "the claim is empty")
    sentence = tokenize(source.text, *source.sentence_around(span.start, span.end))

    for number in numbers(tokens):
        if number.certain and number.values.isdisjoint(seen.values):
            written = shown(tokens[number.first : number.end])
            return Rejected("claim_number", f"the source does not have the number {written}")
    if name := seen.names.first_unknown(claim, tokens):
        return Rejected("claim_name", f'the source does not have the name "{name}"')
    if how := reversal(tokens, sentence, span.start, span.end):
        return Rejected("claim_negation", how)
    quote = [token for token in sentence if span.start <= token.start < span.end]
    return _swapped_number(spoken(tokens), spoken(quote), stated_values(sentence))


def _swapped_number(
    claim: Sequence[Token], quote: Sequence[Token], in_sentence: set[Value]
) -> Rejected | None:
    """A number from elsewhere in the chunk, standing where the quote has another."""
    in_claim = stated_values(claim)
    foreign = {n.first: n for n in numbers(claim) if n.certain and not n.values & in_sentence}
    missing = {n.first: n for n in numbers(quote) if n.certain and not n.values & in_claim}
    if not foreign or not missing:
        return None
    keys = [[token.key for token in side] for side in (claim, quote)]
    for edit in Levenshtein.opcodes(*keys):
        new, old = foreign.get(edit.src_start), missing.get(edit.dest_start)
        if edit.tag == "replace" and new and old and edit.src_end <= new.end:
            put, stood = shown(claim[new.first : new.end]), shown(quote[old.first : old.end])
            return Rejected("claim_number", f"the claim has {put} where the quote has {stood}")
    return None
