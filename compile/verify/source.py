"""A source text, with the views of it that matching needs. Each is built on first use."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from claimtree.compile.verify.tokens import Token, plain_forms, spoken, tokenize

_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*\s+(?![a-z\d\s])|[。！？]|\n\s*\n")
_SENTENCE_REACH = 400
_LAST_CODE = 0x10FFFF


def skeleton_part(token: Token) -> str:
    """Numbers are fenced, so that "1 5" never reads as "15" once spaces are gone."""
    if token.kind != "number":
        return token.key
    return "\x01" + token.key.replace("/", "\x02/\x01") + "\x02"


class Source:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def plain(self) -> str:
        return plain_forms(self.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def skeleton(self) -> str:
        return "".join(map(skeleton_part, self.tokens))

    @cached_property
    def token_at(self) -> dict[int, int]:
        """From an offset in the skeleton to the token that starts there."""
        offsets = accumulate((len(skeleton_part(token)) for token in self.tokens), initial=0)
        return {offset: i for i, offset in enumerate(offsets)}

    @cached_property
    def words(self) -> list[Token]:
        return spoken(self.tokens)

    @cached_property
    def codes(self) -> dict[str, str]:
        keys = dict.fromkeys(token.key for token in self.words)
        return {key: chr(min(i, _LAST_CODE)) for i, key in enumerate(keys, start=2)}

    @cached_property
    def coded(self) -> str:
        return self.encode(self.words)

    def encode(self, words: Sequence[Token]) -> str:
        """One character per word, so that rapidfuzz aligns whole words. Unknown words are \\x01."""
        return "".join(self.codes.get(token.key, "\x01") for token in words)

    def sentence_around(self, start: int, end: int) -> tuple[int, int]:
        first = max(0, start - _SENTENCE_REACH)
        for match in _SENTENCE_END.finditer(self.text, first, start + 1):
            first = match.end() if match.end() <= start else first
        last = min(len(self.text), end + _SENTENCE_REACH)
        stop = _SENTENCE_END.search(self.text, max(start, end - 2), last)
        return first, max(end, stop.end()) if stop else last
