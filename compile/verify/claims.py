"""Check a claim's wording against its quote and against what its author was shown."""

from collections.abc import Sequence
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from claimtree.compile.verify.names import KnownNames
from claimtree.compile.verify.negation import reversal
from claimtree.compile.verify.numbers import Value, is_numeral, numbers, stated_values
from claimtree.compile.verify.source import Source
from claimtree.compile.verify.tokens import Token, is_name, shown, spoken, tokenize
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
    return _swapped(spoken(tokens), spoken(quote), sentence)


def _swapped(
    claim: Sequence[Token], quote: Sequence[Token], sentence: Sequence[Token]
) -> Rejected | None:
    """A number or name from elsewhere in the chunk, standing just where the quote has another."""
    in_claim, in_sentence = stated_values(claim), stated_values(sentence)
    foreign = {n.first for n in numbers(claim) if n.certain and not n.values & in_sentence}
    missing = {n.first for n in numbers(quote) if n.certain and not n.values & in_claim}
    claim_keys, quote_keys = ([token.key for token in side] for side in (claim, quote))
    for edit in Levenshtein.opcodes(claim_keys, quote_keys):
        if edit.tag != "replace":
            continue
        put, stood = claim[edit.src_start : edit.src_end], quote[edit.dest_start : edit.dest_end]
        detail = f"the claim has {shown(put)} where the quote has {shown(stood)}"
        if edit.src_start in foreign and edit.dest_start in missing and all(map(is_numeral, put)):
            return Rejected("claim_number", detail)
        # At a claim's first word, an edit lines up with whatever happens to come before.
        is_aligned = edit.src_start > 0 or edit.dest_start == 0
        if is_aligned and _all_unknown_names(put, sentence) and _all_unknown_names(stood, claim):
            return Rejected("claim_name", detail)
    return None


def _all_unknown_names(tokens: Sequence[Token], text: Sequence[Token]) -> bool:
    known = KnownNames(text)
    return all(is_name(token) and not known.has(token, tokens) for token in tokens)
