"""Cut text into tokens, whose keys ignore how it was typed and whose offsets lead back to it."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, cast

import regex

from claimtree.compile.verify.lexicon import COMMON_ENDINGS, COMMON_WORDS, FUNCTION_WORDS
from claimtree.terms import HAN, KANA, SOUTHEAST_ASIAN

Kind = Literal["word", "character", "number", "symbol", "footnote", "punctuation"]


class Token(NamedTuple):
    key: str
    kind: Kind
    text: str
    start: int
    end: int
    opens: bool = False
    """Whether it may be the first word of a sentence, which would explain a capital letter."""


# One character for one, so that offsets hold.
_PLAIN_FORMS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "‐‑‒–—―−﹘﹣"), ord("-")),
    **dict.fromkeys(map(ord, "‘’‚‛ʼ´′‹›"), ord("'")),
    **dict.fromkeys(map(ord, "“”„‟″«»「」『』《》〈〉"), ord('"')),
}
_PUNCTUATION_KEYS = {"。": ".", "｡": ".", "、": ",", "【": "(", "】": ")", "・": "·", "•": "·"}
_UNSPACED = f"{HAN}{KANA}{SOUTHEAST_ASIAN}\uff66-\uff9d"
LETTER = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]"
NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)\]])\.\d+"
# A dash after a word or a number joins them or spans a range.
MINUS = rf"(?<!(?:{LETTER}|[-)\]%'\"]|[\d%]\s{{0,3}}|\d[年月日])[*_`]{{0,3}})-(?=[$€£¥]?\.?\d)"
_WITHIN_WORD = r"-[ \t]*\r?\n[ \t]*+|\u00ad\s*+|\p{Cf}++|'"
_TOKEN = regex.compile(
    rf"""(?P<word> {LETTER}++ (?: (?:{_WITHIN_WORD}) {LETTER}++ )*+ )
       | (?P<character> [{_UNSPACED}] [\p{{M}}\uff9e\uff9f]*+ )
       | (?P<number> {NUMBER} | [⁰¹²³⁴-⁹]+ | [₀-₉]+ | \p{{N}} )
       | \]\( [^()\s]{{0,500}} \)
       | </? (?: a|b|br|code|em|i|p|span|strong|sub|sup|u ) (?: \s[^<>]{{0,200}} )? /?>
       | :[a-z:]{{1,20}}: (?=`)
       | (?<= (?:^|\n) [ \t>]{{0,12}} ) (?: > | \#{{1,6}} | [+•] ) (?=\s)
       | (?P<footnote> \[ (?: \d{{1,3}} | (?i:citation\ needed) ) \] (?!\() )
       | (?P<symbol> {MINUS} | ~(?=\d) | !(?==) | [%‰&\p{{Sc}}\p{{Sm}}\p{{So}}--~|™®©\ufffd] )
       | (?P<punctuation> [\p{{P}}|--\-'"*_\\\[\]] )""",
    regex.VERBOSE | regex.V1,
)
_NOT_SPELLING = regex.compile(r"[-'\s\p{Cf}]")
_SENTENCE_MARKS = (".", ":", "!", "?", "|")
_MARKS = regex.compile(r"\p{Mn}")


def plain_forms(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN_FORMS)


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """White space, quote marks, dashes and markup give no token."""
    tokens = []
    opens = True
    for match in _TOKEN.finditer(plain_forms(text[start:end])):
        if kind := match.lastgroup:
            key, at = _key(match[0], kind), start + match.start()
            opens = opens or text[at - 1] == "\n"
            tokens.append(Token(key, cast(Kind, kind), match[0], at, start + match.end(), opens))
            opens = key in _SENTENCE_MARKS
    return tokens


@lru_cache(maxsize=65536)
def _key(text: str, kind: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    if kind == "word":
        return _NOT_SPELLING.sub("", folded) or text
    if kind == "number":
        return folded.replace(",", "").replace("⁄", "/")
    return _PUNCTUATION_KEYS.get(folded, folded)


def spoken(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.kind != "punctuation"]


def shown(tokens: Sequence[Token]) -> str:
    """Tokens as a short phrase for a message."""
    text = "".join(t.text if t.kind == "character" else f" {t.text} " for t in tokens[:12])
    return '"' + " ".join(text.split()) + ('..."' if len(tokens) > 12 else '"')


def unaccented(key: str) -> str:
    return key if key.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", key))


def bare(token: Token) -> str:
    """A word's key without accents or a possessive."""
    return unaccented(token.key[:-1] if token.text.lower().endswith("'s") else token.key)


def stem(key: str) -> str:
    """A word without its inflection. Cruder than Snowball, which joins "organ" and "organic"."""
    for ending, replacement in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if key.endswith(ending) and len(key) - len(ending) >= 2 and not key.endswith("ss"):
            key = key.removesuffix(ending) + replacement
            break
    key = key.removesuffix("e") if len(key) > 2 else key
    return key[:-1] if len(key) > 3 and key[-1] == key[-2] else key


def is_capitalised(token: Token) -> bool:
    if token.kind != "word" or token.text.islower() or token.text.upper() == token.text.lower():
        return False
    return token.key not in FUNCTION_WORDS or (
        token.text.isupper() and token.key in ("it", "us", "who")
    )


def is_name(token: Token) -> bool:
    """Capitalised, and not just an ordinary word at the start of a sentence."""
    if not is_capitalised(token):
        return False
    word = bare(token)
    is_ordinary = word in COMMON_WORDS or (len(word) > 4 and word.endswith(COMMON_ENDINGS))
    return not (token.opens and token.text[1:].islower() and is_ordinary)
