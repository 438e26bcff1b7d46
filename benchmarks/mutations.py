"""Seeded changes to a true quote: slips that keep its meaning, and alterations that do not.

Each takes a random generator and a quote, and gives the changed quote, or None if it cannot apply.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from random import Random

Mutation = Callable[[Random, str], str | None]

NAME = r"(?<=[a-z,] )[A-Z][a-z]{3,}\b"
NUMBER = r"\d+"
_NAMES = "Hartley Okafor Lindqvist Moreau Tanaka Brazil Norway Geneva".split()
_CHINESE_NAMES = "王建国 李秀英 张伟 巴西 挪威 日内瓦 杭州".split()


def one(pattern: str, change: Callable[[Random, str], str] | Sequence[str]) -> Mutation:
    """Change one random match of `pattern`, by a function or to one of some strings."""

    def mutate(rng: Random, quote: str) -> str | None:
        if not (matches := list(re.finditer(pattern, quote))):
            return None
        match = rng.choice(matches)
        new = change(rng, match[0]) if callable(change) else rng.choice(change)
        return quote[: match.start()] + new + quote[match.end() :]

    return mutate


def every(old: str, new: str) -> Mutation:
    return lambda _, quote: quote.translate(str.maketrans(old, new))


def other_digit(rng: Random, digits: str) -> str:
    at = rng.randrange(len(digits))
    return digits[:at] + rng.choice([d for d in "123456789" if d != digits[at]]) + digits[at + 1 :]


def _swap_letters(rng: Random, word: str) -> str:
    at = rng.randrange(1, len(word) - 1)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _drop_letter(rng: Random, word: str) -> str:
    at = rng.randrange(1, len(word) - 1)
    return word[:at] + word[at + 1 :]


def _drop_clause(rng: Random, quote: str) -> str | None:
    clauses = re.split(r"(?<=, )|(?<=，)", quote)
    if len(clauses) < 3:
        return None
    at = rng.randrange(1, len(clauses) - 1)
    return (
        "".join(clauses[:at]).rstrip(", ，")
        + rng.choice([" ... ", "…", " [...] "])
        + "".join(clauses[at + 1 :])
    )


def _chinese_name(change: Callable[[Random, str], str]) -> Mutation:
    def mutate(rng: Random, quote: str) -> str | None:
        import rjieba

        names = [w for w, tag in rjieba.tag(quote) if tag in ("nr", "nrt", "ns") and len(w) > 1]
        return one("|".join(map(re.escape, names)), change)(rng, quote) if names else None

    return mutate


swap_chinese_name = _chinese_name(lambda rng, _: rng.choice(_CHINESE_NAMES))
_LONG_WORD = r"\b[a-z]{6,}\b"
_INNER = r"(?<=.{3})(%s)(?=.{4})"
_SHARED_SLIPS: dict[str, Mutation] = {
    "full stop added": lambda _, quote: (
        quote[: len(quote) * 3 // 4].rsplit(" ", 1)[0] + "."
        if quote.isascii()
        else quote.rsplit("，", 1)[0].rstrip("。") + "。"
    ),
    "full-width digits": every("0123456789", "０１２３４５６７８９"),
    "emphasis": one(r"(?<![\w.,-])\w{4,}(?![\w.,])", lambda _, word: f"**{word}**"),
    "ellipsis": _drop_clause,
}
SLIPS: dict[str, dict[str, Mutation]] = {
    "en": {
        **_SHARED_SLIPS,
        "white space": one(" ", ["  ", "\n", "\u00a0"]),
        "case": lambda rng, quote: rng.choice([quote.lower(), quote.upper()]),
        "quote marks and dashes": every("\"'-–—", "”’–--"),
        "ligatures": lambda _, quote: quote.replace("fi", "ﬁ").replace("fl", "ﬂ"),
        "decomposed accents": lambda _, quote: unicodedata.normalize("NFD", quote),
        "hyphenation": one(
            _LONG_WORD, lambda rng, w: w[:3] + rng.choice(["\u00ad", "-\n"]) + w[3:]
        ),
        "comma dropped": one(", ", [" "]),
        "article dropped": one(r" (the|a|an) ", [" "]),
        "letters swapped": one(_LONG_WORD, _swap_letters),
        "letter dropped": one(_LONG_WORD, _drop_letter),
    },
    "zh": {
        **_SHARED_SLIPS,
        "spaces removed": lambda _, quote: re.sub(r"(?<!\d) | (?!\d)", "", quote),
        "space added": one("[\u4e00-\u9fff](?=.)", lambda _, character: f"{character} "),
        "ASCII punctuation": every("，。：；（）“”", ',.:;()""'),
        "comma dropped": one(r"(?<!\d)，", [""]),
        "particle dropped": one(_INNER % "[的了]", [""]),
    },
}
_SHARED_ALTERATIONS: dict[str, Mutation] = {
    "digit changed": one(NUMBER, other_digit),
    "digit added": one(NUMBER, lambda _, digits: digits + "0"),
    "number lost": one(_INNER % r"\b\d+ ", [""]),
}
ALTERATIONS: dict[str, dict[str, Mutation]] = {
    "en": {
        **_SHARED_ALTERATIONS,
        "number word changed": one(r"\b(two|three|four|five|million)\b", ["seven", "billion"]),
        "negation added": one(r"\b(is|was|were|are|has|can|will) ", lambda _, verb: f"{verb}not "),
        "negation lost": one(r" (not|never|no)\b", [""]),
        "name changed": one(NAME, _NAMES),
        "name changed by a letter": one(NAME, lambda _, name: name[:-1] + "ox"[name[-1] == "o"]),
        "name lost": one(_INNER % f"{NAME} ", [""]),
    },
    "zh": {
        **_SHARED_ALTERATIONS,
        "number word changed": one("[两三四五万]", ["七", "九"]),
        "negation added": one(
            "[是会能有]", lambda _, verb: "没有" if verb == "有" else f"不{verb}"
        ),
        "negation lost": one(_INNER % "没有|[不未没]", [""]),
        "name changed": swap_chinese_name,
        "name changed by a letter": _chinese_name(lambda _, name: name[:-1] + "诺"),
    },
}
