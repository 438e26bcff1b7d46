"""Find the names in a claim, and whether a text has them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from claimtree.compile.verify.lexicon import DEMONYMS, FUNCTION_WORDS, NEGATORS
from claimtree.compile.verify.numbers import MONTHS, is_numeral
from claimtree.compile.verify.tokens import Token, bare, is_capitalised, is_name, stem

_DERIVING_ENDINGS = "ians ans ian an ain and ern ns n ese ish ism ist ic i".split()
_WITHIN_NAME = ("of", "on", "and", "for", "the")
_MONTH_NUMBERS = {m[:n]: i for i, m in enumerate(MONTHS, start=1) for n in (3, 4, len(m))}
_NUMERIC_DATE = re.compile(r"\b\d{4} (?:/ )?(\d\d?) (?:/ )?\d|\b(\d\d?) / (\d\d?) / \d{2,4}\b")
# jieba's tags for people, transliterated people, places and organisations.
_CHINESE_NAME_TAGS = ("nr", "nrt", "nrfg", "ns", "nt")


class KnownNames:
    """The names that a claim may use, given the text that its author saw."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens

    @cached_property
    def _words(self) -> set[str]:
        return {bare(token) for token in self._tokens}

    @cached_property
    def _roots(self) -> set[str]:
        return {root for word in self._words for root in _roots(word)}

    @cached_property
    def _initials(self) -> str:
        return " ".join(_initials(run) for run in _capitalised_runs(self._tokens))

    @cached_property
    def _months(self) -> set[int]:
        """Those that the text names, abbreviates, or gives by number in a date like 2020-03-05."""
        found = {
            _MONTH_NUMBERS[t.key]
            for t in self._tokens
            if t.key in _MONTH_NUMBERS and is_capitalised(t)
        }
        dates = _NUMERIC_DATE.findall(" ".join(token.key for token in self._tokens))
        return found | {int(part) for date in dates for part in date if part}

    @cached_property
    def _characters(self) -> str:
        return "".join(t.key if t.kind == "character" else " " for t in self._tokens)

    def first_unknown(self, claim: str, tokens: Sequence[Token]) -> str | None:
        for run in _capitalised_runs(tokens):
            for token in run:
                if is_name(token) and not self.has(token, run):
                    return token.text
        if any(token.kind == "character" for token in tokens):
            return next(
                (name for name in _chinese_names(claim) if not self._has_chinese(name)), None
            )
        return None

    def has(self, token: Token, run: Sequence[Token]) -> bool:
        """Whether the text has this word of the name `run`, in some form."""
        word = bare(token)
        if word in self._words or is_numeral(token) or not self._roots.isdisjoint(_roots(word)):
            return True
        if word in _MONTH_NUMBERS:
            return _MONTH_NUMBERS[word] in self._months
        if token.text.isupper() and len(word) > 1:
            return word in self._initials
        # "United States" or "U.S." for "US", and for each other.
        initials = _initials(run)
        abbreviations = {t.key for t in self._tokens if t.text.isupper()}
        if len(run) > 1 and (initials in abbreviations or set(initials) <= abbreviations):
            return True
        letters = _initials([other for other in run if len(other.key) == 1])
        return len(word) == 1 and len(letters) > 1 and letters in self._initials

    def _has_chinese(self, name: str) -> bool:
        """The tagger often joins a name to the word beside it, so part of it must do."""
        text = self._characters
        core = [c for c in name if c not in FUNCTION_WORDS and c not in "市省县人"]
        paired = len(core) < 2 or any(name[i : i + 2] in text for i in range(len(name) - 1))
        return paired and all(c in text for c in core)


def _roots(word: str) -> set[str]:
    """Forms that join "Europe" and "European", but not "Austria" and "Australia"."""
    forms = {stem(word), *(word.removesuffix(ending) for ending in _DERIVING_ENDINGS)}
    roots = {form.rstrip("aey") for form in forms} | {word.removesuffix("ia")}
    return {
        word.removesuffix("s"),
        DEMONYMS.get(word, word),
        *(root for root in roots if len(root) > 3),
    }


def _capitalised_runs(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in tokens:
        if is_capitalised(token) and token.key not in NEGATORS:
            run.append(token)
        elif run and token.key not in _WITHIN_NAME and (token.key, len(run[-1].key)) != (".", 1):
            yield run
            run = []
    if run:
        yield run


def _initials(run: Sequence[Token]) -> str:
    return "".join(token.key[0] for token in run)


def _chinese_names(claim: str) -> list[str]:
    import rjieba  # Loading its dictionary takes a third of a second.

    return [word for word, tag in rjieba.tag(claim) if tag in _CHINESE_NAME_TAGS and len(word) > 1]
