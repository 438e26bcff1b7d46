"""Whether a claim affirms what its quote denies, or denies what it affirms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claimtree.compile.verify import lexicon
from claimtree.compile.verify.tokens import Token, is_capitalised, stem

_IMPLIED_STEMS = frozenset(map(stem, lexicon.IMPLIED_NEGATORS))
_FILLERS = lexicon.FUNCTION_WORDS | {"longer", "yet", "even", "always", "ever", "再", "能", "可"}
_SET_PHRASES = {
    ("or", "not"),
    ("not", "only"),
    ("not", "just"),
    ("not", "merely"),
    ("no", "matter"),
}
_DENYING_VERBS = frozenset("fail fails failed refuse refuses refused unable".split())
_CLAUSE_MARKS = frozenset(",.;:!?()")
_NEGATIVE_STARTS = ("un", "non", "dis", "in", "im", "ir", "il")


@dataclass(frozen=True, slots=True)
class _Clause:
    stems: frozenset[str]
    denied: tuple[tuple[Token, ...], ...]
    """For each negator, the first words that it governs."""
    quoted: bool


def negators(tokens: Sequence[Token]) -> list[int]:
    """The places of the tokens that really negate: not those of "not only", "No. 5" or 非常."""
    return [
        i
        for i, token in enumerate(tokens)
        if (token.key in lexicon.NEGATORS and not _is_set_phrase(tokens, i))
        or token.key == "non"
        or (token.key in _DENYING_VERBS and [t.key for t in tokens[i + 1 : i + 2]] == ["to"])
    ]


def _is_set_phrase(tokens: Sequence[Token], i: int) -> bool:
    keys = [tokens[at].key if 0 <= at < len(tokens) else " " for at in range(i - 2, i + 3)]
    if tokens[i].kind == "character":
        spans = ((2, 4), (1, 3), (2, 5), (1, 4), (0, 3))
        return any("".join(keys[a:b]) in lexicon.FALSE_NEGATIONS for a, b in spans)
    if keys[2] == "no" and (keys[3][0] == "." and (keys[3] + keys[4]).lstrip(".")[:1].isdigit()):
        return True
    return not _SET_PHRASES.isdisjoint([(keys[1], keys[2]), (keys[2], keys[3])])


def reversal(claim: Sequence[Token], sentence: Sequence[Token], start: int, end: int) -> str | None:
    """Say how `claim` reverses the quote at `start:end`, which lies in `sentence`."""
    claimed = list(_clauses(claim, 0, claim[-1].end))
    stated = list(_clauses(sentence, start, end))
    claim_stems, source_stems = _stems(claimed), _stems(stated)
    quoted = [clause for clause in stated if clause.quoted]

    if claim_stems ^ source_stems <= _FILLERS:
        # The same words, so only the number of negations can differ.
        same = len(negators(claim)) == len(negators(sentence))
        return None if same else "the claim and the quote differ in a negation"

    claim_heads, source_heads = _heads(claimed), _heads(stated)

    if len(claim_heads) == sum(len(clause.denied) for clause in quoted):
        added, lost = claim_stems - source_stems, _stems(quoted) - claim_stems
        if _has_opposite(added, lost) or _has_opposite(lost, added):
            return "the claim has the opposite of a word in the quote"

    def denies(clause: _Clause, head: str) -> bool:
        """A negation that the claim repeats elsewhere cannot account for this one too."""
        return any(own == head or own not in claim_heads for own in _heads([clause]))

    for head in claim_heads:
        homes = [i for i, clause in enumerate(stated) if head in clause.stems]
        # Chinese builds ordinary words on its negators, so a new one says little by itself.
        if not homes and len(head) == 1 and not head.isascii():
            continue
        own = [stated[i] for i in homes] or quoted
        # A negation can reach over a list: "never smoke, drink or drive".
        items = [i for i in homes if len(stated[i].stems) < 4 or stated[i].stems & {"or", "或"}]
        earlier = [stated[at] for i in items for at in range(max(0, i - 2), i)]
        if not any(denies(clause, head) for clause in own + earlier) and not _implies_negation(
            _stems(own) - claim_stems, claim_stems
        ):
            return "the claim has a negation that the quote lacks"

    if claim_heads - source_heads or _implies_negation(claim_stems - source_stems, source_stems):
        return None
    affirmed = _stems([clause for clause in quoted if not clause.denied])
    still_denied = _stems([clause for clause in claimed if clause.denied])
    for words in (words for clause in quoted for words in clause.denied):
        denied = {_stem(token) for token in words if start <= token.start < end} - affirmed
        if denied & (claim_stems - still_denied):
            return "the claim drops a negation that the quote has"
    return None


def _heads(clauses: Sequence[_Clause]) -> set[str]:
    """The first word that each negation governs."""
    return {_stem(words[0]) if words else "" for clause in clauses for words in clause.denied}


def _stems(clauses: Sequence[_Clause]) -> frozenset[str]:
    return frozenset().union(*(clause.stems for clause in clauses))


def _implies_negation(own: frozenset[str], other: frozenset[str]) -> bool:
    """Whether a word that only one side has, like "failed" or "unsafe", may stand for a "not"."""
    return any(
        word in _IMPLIED_STEMS
        or (word.endswith("les") and len(word) > 6)
        or (word.startswith("un") and len(word) > 4 and not word.startswith(("uni", "under")))
        for word in own
    ) or _has_opposite(own, other)


def _has_opposite(own: frozenset[str], other: frozenset[str]) -> bool:
    """Whether `own` has a word of `other` with a negating prefix."""
    return any(
        prefix + word in own for word in other if len(word) > 2 for prefix in _NEGATIVE_STARTS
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
                denied=tuple(
                    _governed(tokens[at], tokens[at + 1 : i]) for at in places if at in denying
                ),
                quoted=any(start <= tokens[at].start < end for at in places),
            )


def _ends_clause(token: Token) -> bool:
    return token.key in lexicon.CLAUSE_OPENERS or token.key in _CLAUSE_MARKS


def _stem(token: Token) -> str:
    return token.key if token.key in _FILLERS else stem(token.key)


def _governed(negator: Token, tokens: Sequence[Token]) -> tuple[Token, ...]:
    content = [t for t in tokens if t.key not in _FILLERS and t.kind != "punctuation"]
    if negator.key == "non":
        return tuple(content[:1])
    # A name after the first word is likely to be in a true claim as well.
    return tuple(t for i, t in enumerate(content[:2]) if i == 0 or not is_capitalised(t))
