"""Read the values of numbers, whether written in digits, English words or Chinese."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from claimtree.compile.verify.tokens import Token

Value = Decimal | str

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""".split()
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
MONTHS = """january february march april may june july august september october november
    december""".split()
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()

_WORDS = {
    **{word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words)},
    **{word: 20 + 10 * i for i, word in enumerate(_TENS)},
    **{word[:-1] + "ieth": 20 + 10 * i for i, word in enumerate(_TENS)},
}
_CHINESE_DIGITS = {
    **{digit: i for i, digit in enumerate("零一二三四五六七八九")},
    "〇": 0,
    "两": 2,
    "兩": 2,
}
_SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
    "十": 10,
    "百": 100,
    "千": 10**3,
    "万": 10**4,
    "萬": 10**4,
    "亿": 10**8,
    "億": 10**8,
}
_SHORT_SCALES = {
    "k": 10**3,
    "m": 10**6,
    "mn": 10**6,
    "mln": 10**6,
    "bln": 10**9,
    "b": 10**9,
    "bn": 10**9,
}
# Words that state a number without being one, so that a claim may put the number for them.
_IMPLIED = {
    **dict.fromkeys("a an once single one".split(), 1),
    **dict.fromkeys("both couple double doubled dual pair twice twin 双".split(), 2),
    "thrice": 3,
    "triple": 3,
    "trio": 3,
    "decade": 10,
    "dozen": 12,
    "century": 100,
    "half": 50,
    "半": 50,
    "quarter": 25,
    "no": 0,
    "none": 0,
    **{word: i for words in (MONTHS, _ROMAN) for i, word in enumerate(words, start=1)},
    **{month[:3]: i for i, month in enumerate(MONTHS, start=1)},
}
# A lone Chinese numeral is a number only before one of these; elsewhere it is part of a word.
_MEASURES = frozenset(
    "个個次名位人年月日天周岁歲倍种種家座条條项項场場届屆台本件只张米元分点时号层代所支枚"
)
CHINESE_NUMERALS = "".join([*_CHINESE_DIGITS, *(s for s in _SCALES if len(s) == 1)])


@dataclass(frozen=True, slots=True)
class Number:
    first: int
    """Its tokens are `tokens[first:end]`."""
    end: int
    values: frozenset[Value]
    """Its readings: in "5 to 6 million", the 5 has two."""
    certain: bool
    """False for the likes of "one" and "first", which are often no count at all."""


def is_numeral(token: Token) -> bool:
    key = token.key
    return token.kind == "number" or key in _WORDS or key in _SCALES or key in _CHINESE_DIGITS


def numbers(tokens: Sequence[Token]) -> Iterator[Number]:
    first = 0
    while first < len(tokens):
        if not is_numeral(tokens[first]) or _spells(tokens, first, "百分"):
            first += 1
            continue
        end = first + 1
        while end < len(tokens) and end - first < 24 and _continues(tokens, end):
            end += 1
        value = _value(tokens[first:end])
        values = frozenset({value, *_other_readings(tokens, first, end, value)})
        yield Number(first, end, values, _is_certain(tokens, first, end, value))
        first = end


def stated_values(tokens: Sequence[Token]) -> set[Value]:
    """Every value that a claim could fairly take from these tokens."""
    found: set[Value] = {Decimal(_IMPLIED[t.key]) for t in tokens if t.key in _IMPLIED}
    for number in numbers(tokens):
        found |= number.values
    return found


def _continues(tokens: Sequence[Token], i: int) -> bool:
    before, key = tokens[i - 1], tokens[i].key
    if key in _SCALES:
        return True
    if tokens[i].kind == "character":
        return key in _CHINESE_DIGITS and before.kind == "character"
    if tokens[i].kind == "number":
        return before.kind == "character" and before.key in _SCALES
    if key in _WORDS and before.kind == "word":
        return before.key in _SCALES or (before.key in _TENS and _WORDS[key] < 10)
    return False


def _value(tokens: Sequence[Token]) -> Value:
    keys = [token.key for token in tokens]
    if all(key in _CHINESE_DIGITS for key in keys):
        return Decimal("".join(str(_CHINESE_DIGITS[key]) for key in keys))
    parts: list[Decimal] = []
    for key in keys:
        if key in _SCALES:
            # A scale multiplies all smaller parts before it: two hundred five | thousand.
            smaller = Decimal(0)
            while parts and parts[-1] < _SCALES[key]:
                smaller += parts.pop()
            if not smaller and parts:
                smaller = parts.pop() if len(parts) == 1 and key != "十" else smaller
            parts.append((smaller or 1) * Decimal(_SCALES[key]))
        else:
            try:
                parts.append(Decimal(_WORDS.get(key, _CHINESE_DIGITS.get(key, key))))
            except InvalidOperation:  # A version or a fraction.
                return "".join(keys)
    if len(keys[0]) > 25:  # Arithmetic would round it.
        return "".join(keys)
    return sum(parts, Decimal(0))


def _other_readings(tokens: Sequence[Token], first: int, end: int, value: Value) -> Iterator[Value]:
    if isinstance(value, str):
        yield from (Decimal(part) for part in value.split("/") if part.isdecimal())
        return
    after = [token.key for token in tokens[end : end + 3]]
    if after and after[0] in _SHORT_SCALES:
        yield value * _SHORT_SCALES[after[0]]
    if after and after[0] in ("to", "and", "or", "至", "到"):
        after = after[1:]
    if end - first == 1 and len(after) > 1 and after[1] in _SCALES:
        yield value * _SCALES[after[1]]
    if _spells(tokens, end, "年代") and first > 2 and _spells(tokens, first - 2, "世纪"):
        century = _value(tokens[first - 3 : first - 2])
        if isinstance(century, Decimal):
            yield (century - 1) * 100 + value  # 20世纪90年代 is the 1990s.
    year, short = tokens[first - 1].key if first else "", tokens[first].key
    if len(year) == 4 and len(short) <= 2 and (year + short).isdecimal():
        yield Decimal(year[: -len(short)] + short)  # The 74 of "1973-74".


def _is_certain(tokens: Sequence[Token], first: int, end: int, value: Value) -> bool:
    if tokens[first].kind == "number":
        return True
    if value == 1 or tokens[first].key == "second":
        return False
    if tokens[first].kind == "word":
        return True
    counted = (
        end < len(tokens) and tokens[end].key in _MEASURES and not _spells(tokens, first, "十分")
    )
    ranked = first > 0 and tokens[first - 1].key == "第"
    return counted or ranked or (end - first > 1 and tokens[first].key not in "千万")


def _spells(tokens: Sequence[Token], first: int, word: str) -> bool:
    return "".join(token.key for token in tokens[first : first + len(word)]) == word
