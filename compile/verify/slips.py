"""Tell a harmless slip of the pen from a change of meaning.

A similarity score cannot: a dropped "not" costs it a few points. So each difference between a quote
and its source must be of a kind that is known to be harmless, and all others are rejected.
"""

import re
from collections.abc import Container, Sequence

from rapidfuzz.distance import OSA

from claimtree.compile.verify import lexicon
from claimtree.compile.verify.numbers import is_numeral, numbers
from claimtree.compile.verify.source import skeleton_part
from claimtree.compile.verify.tokens import (
    Token,
    bare,
    is_capitalised,
    is_name,
    shown,
    stem,
    unaccented,
)
from claimtree.compile.verify.verdicts import Reason, Rejected

_BRITISH = re.compile(r"(?<=...[iy])s(?=e[drs]?$|ing$|ation)|(?<=...o)u(?=r)")
_SHORT_FORMS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "m": "am"}


def count_negators(tokens: Sequence[Token]) -> int:
    return sum(token.key in lexicon.NEGATORS for token in tokens)


def judge(
    quoted: Sequence[Token], original: Sequence[Token], vocabulary: Container[str]
) -> Rejected | None:
    """Judge one place where the quote has `quoted` and the source has `original`."""
    if "".join(map(skeleton_part, quoted)) == "".join(map(skeleton_part, original)):
        same = count_negators(quoted) == count_negators(original)
        return None if same else describe(quoted, original)
    added, lost = _spelled_out(quoted), _spelled_out(original)
    if _same_number(added, lost):
        return None
    for token in list(added):
        twin = next((other for other in lost if _alike(token, other, vocabulary)), None)
        if twin:
            added.remove(token)
            lost.remove(twin)
    if not added:
        lost = [token for token in lost if token.kind != "footnote"]
    # "is" may be dropped, and so may "was", but one may not become the other.
    replaced = all(any(t.key not in lexicon.ARTICLES for t in side) for side in (added, lost))
    if not replaced and all(map(_is_dispensable, added + lost)):
        is_label = not added and any(token.text == "A" for token in lost)  # As in "vitamin A".
        return describe(added, lost) if is_label else None
    return describe(added, lost)


def _is_dispensable(token: Token) -> bool:
    return token.key in lexicon.DISPENSABLE and not (is_capitalised(token) and len(token.key) > 1)


def describe(added: Sequence[Token], lost: Sequence[Token]) -> Rejected:
    changed = [*added, *lost]
    reason: Reason = "word_changed"
    if count_negators(added) != count_negators(lost) or any(
        differ_by_negation(a.key, b.key) for a in added[:3] for b in lost[:3]
    ):
        reason = "negation_changed"
    elif any(is_numeral(token) or token.kind == "symbol" for token in changed):
        reason = "number_changed"
    elif any(map(is_capitalised, changed)):
        reason = "name_changed"
    if added and lost:
        return Rejected(reason, f"the quote has {shown(added)} where the source has {shown(lost)}")
    return Rejected(reason, f"the quote {'adds' if added else 'leaves out'} {shown(changed)}")


def differ_by_negation(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    if long == f"{short}less":
        return True
    return long.endswith(short) and long.removesuffix(short) in lexicon.NEGATING_PREFIXES


def _spelled_out(tokens: Sequence[Token]) -> list[Token]:
    result = []
    for token in tokens:
        head, _, tail = token.text.lower().partition("'")
        keys: Sequence[str] = lexicon.CONTRACTIONS.get(token.key, [token.key])
        if head in lexicon.FUNCTION_WORDS and tail in _SHORT_FORMS:
            keys = head, _SHORT_FORMS[tail]
        result += [token._replace(key=k, text=k) for k in keys] if len(keys) > 1 else [token]
    return result


def _same_number(a: Sequence[Token], b: Sequence[Token]) -> bool:
    """Whether both are one number, spelled two ways. "1.10" is not another way to spell "1.1"."""
    first, second = next(numbers(a), None), next(numbers(b), None)
    if not first or not second or (a[0].kind == b[0].kind and len(a) == len(b)):
        return False
    whole = (first.first, first.end, second.first, second.end) == (0, len(a), 0, len(b))
    return whole and first.values == second.values


def _alike(quoted: Token, original: Token, vocabulary: Container[str]) -> bool:
    a, b = quoted.key, original.key
    if a == b or any(a in group and b in group for group in lexicon.INTERCHANGEABLE):
        return True
    if quoted.kind != "word" or original.kind != "word":
        return False
    if bare(quoted) == bare(original) or unaccented(a) == unaccented(b):
        return True
    if not is_name(original) and _BRITISH.sub(_american, a) == _BRITISH.sub(_american, b):
        return True
    if is_numeral(quoted) or a in lexicon.NEGATORS or _confusable(a, b):
        return False
    is_real_word = a in vocabulary or a in lexicon.COMMON_WORDS
    one_edit = OSA.distance(a, b, score_cutoff=1) == 1 and not is_real_word
    # A final "s" makes a plural look ordinary, but it also tells "Williams" from "William".
    named = is_name(original) or (is_capitalised(original) and b.endswith("s"))
    if one_edit and sorted(a) == sorted(b):  # Two letters swapped.
        return len(b) >= (6 if named else 3)
    if named or is_numeral(original) or b in lexicon.NEGATORS:
        return False
    if stem(a) == stem(b) and len(stem(a)) >= 3 and b not in lexicon.FUNCTION_WORDS:
        return True
    return one_edit and a[0] == b[0] and max(len(a), len(b)) >= 5


def _american(british: re.Match[str]) -> str:
    return "z" if british[0] == "s" else ""


def _confusable(a: str, b: str) -> bool:
    if differ_by_negation(a, b) or f"{a}r" == b or f"{b}r" == a:
        return True
    if any({a, b} <= group or {a[:-1], b[:-1]} <= group for group in lexicon.CONFUSABLE):
        return True
    a, b = a.removesuffix("s"), b.removesuffix("s")
    return any(
        (a.startswith(x) and b == y + a[len(x) :]) or (a.endswith(x) and b == a[: -len(x)] + y)
        for pair in lexicon.CONFUSABLE_PARTS
        for x, y in (pair, pair[::-1])
    )
