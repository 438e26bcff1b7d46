"""Whether a claim affirms what its quote denies, or denies what it affirms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claimtree.compile.verify import lexicon
from claimtree.compile.verify.tokens import Token, is_capitalised, stem

_IMPLIED_STEMS = frozenset(map(stem, lexicon.IMPLIED_NEGATORS))
_FILLERS = lexicon.FUNCTION_WORDS | {"longer", "yet", "even", "always", "ever", "再", "能", "可"}
_NOT_DENIALS = {("not", "only"), ("not", "just"), ("not", "merely"), ("no", "matter")}
_NEGATIVE_STARTS = ("un", "non", "dis", "in", "im", "ir", "il")


@dataclass(frozen=True, slots=True)
class _Clause:
    stems: frozenset[str]
    denied: tuple[tuple[str, ...], ...]
    """For each negator, the first words that it governs."""
    quoted: bool


def negators(tokens: Sequence[Token]) -> list[int]:
    """The places of the tokens that really negate: not those of "not only", "No. 5" or 非常."""
    found = []
    for i, token in enumerate(tokens):
        if token.key not in lexicon.NEGATORS:
            continue
        after = [following.key for following in tokens[i + 1 : i + 3]] + ["", ""]
        if token.kind == "character":
            around = "".join(t.key[0] for t in tokens[max(0, i - 2) : i + 3])
            at = min(i, 2)
            spans = (
                (at, at + 2),
                (at - 1, at + 1),
                (at, at + 3),
                (at - 1, at + 2),
                (at - 2, at + 1),
            )
            if any(a >= 0 and around[a:b] in lexicon.FALSE_NEGATIONS for a, b in spans):
                continue
        elif (
            (token.key, after[0]) in _NOT_DENIALS
            or (i and tokens[i - 1].key == "or" and token.key == "not")
            or (token.key == "no" and after[0] == "." and after[1].isdigit())
        ):
            continue
        found.append(i)
    return found


def reversal(claim: Sequence[Token], sentence: Sequence[Token], start: int, end: int) -> str | None:
    """Say how `claim` reverses the quote at `start:end`, which lies in `sentence`."""
    claimed = list(_clauses(claim, 0, claim[-1].end))
    stated = list(_clauses(sentence, start, end))
    claim_stems = frozenset().union(*(clause.stems for clause in claimed))
    source_stems = frozenset().union(*(clause.stems for clause in stated))
    quoted = [clause for clause in stated if clause.quoted]

    if source_stems - claim_stems <= _FILLERS and claim_stems - source_stems <= _FILLERS:
        # The same words, so only the number of negations can differ.
        if len(negators(claim)) != len(negators(sentence)):
            return "the claim and the quote differ in a negation"
        return None

    if not _implies_negation(source_stems - claim_stems, claim_stems):
        for words in (words for clause in claimed for words in clause.denied):
            homes = [clause for clause in stated if words and words[0] in clause.stems]
            if not any(clause.denied for clause in homes or stated):
                return "the claim has a negation that the quote lacks"

    if not _implies_negation(claim_stems - source_stems, source_stems):
        affirmed = frozenset().union(*(clause.stems for clause in quoted if not clause.denied))
        for word in (word for clause in quoted for words in clause.denied for word in words):
            homes = [clause for clause in claimed if word in clause.stems]
            if homes and word not in affirmed and not any(clause.denied for clause in claimed):
                return "the claim drops a negation that the quote has"
    return None


def _implies_negation(own: frozenset[str], other: frozenset[str]) -> bool:
    """Whether a word that only one side has, like "failed" or "unsafe", may stand for a "not"."""
    return any(
        word in _IMPLIED_STEMS
        or (word.endswith("les") and len(word) > 6)
        or (word.startswith("un") and len(word) > 4 and not word.startswith(("uni", "under")))
        or any(word.startswith(p) and word[len(p) :] in other for p in _NEGATIVE_STARTS)
        for word in own
    )


def _clauses(tokens: Sequence[Token], start: int, end: int) -> Iterator[_Clause]:
    denying = set(negators(tokens))
    first = 0
    for i in range(len(tokens) + 1):
        if i < len(tokens) and not _ends_clause(tokens[i]):
            continue
        places = range(first, i)
        first = i + 1
        if places:
            yield _Clause(
                stems=frozenset(_stem(tokens[at]) for at in places if at not in denying),
                denied=tuple(_governed(tokens[at + 1 : i]) for at in places if at in denying),
                quoted=any(start <= tokens[at].start < end for at in places),
            )


def _ends_clause(token: Token) -> bool:
    return token.key in lexicon.CLAUSE_OPENERS or token.key in (",", ".", ";", ":", "!", "?")


def _stem(token: Token) -> str:
    return token.key if token.key in _FILLERS else stem(token.key)


def _governed(tokens: Sequence[Token]) -> tuple[str, ...]:
    content = [t for t in tokens if t.key not in _FILLERS and t.kind != "punctuation"]
    # A name after the first word is likely to be in a true claim as well.
    return tuple(_stem(t) for i, t in enumerate(content[:2]) if i == 0 or not is_capitalised(t))
