"""How often the verifier accepts what it should, and rejects what it should.

Usage: python benchmarks/verifier.py DATA [-v]
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from data import rows, share, texts
from mutations import (
    ALTERATIONS,
    NAME,
    NUMBER,
    SLIPS,
    Mutation,
    one,
    other_digit,
    swap_chinese_name,
)

from claimtree.compile import Located, verify_quote

VERBOSE = "-v" in sys.argv


def accepted(source: str, quote: str, claim: str | None = None, *, expected: bool) -> bool:
    verdict = verify_quote(source, quote, claim)
    if VERBOSE and isinstance(verdict, Located) != expected:
        print(f"  {verdict}: {quote!r} {claim or ''}", file=sys.stderr)
    return isinstance(verdict, Located)


def sentences(data: Path, language: str) -> Iterator[tuple[str, str]]:
    """Each sentence of middling length, with its paragraph."""
    for text in texts(data, f"xquad-{language}").values():
        for paragraph in text.split("\n"):
            for sentence in re.split(r"(?<=[a-z]{3}\.) (?=[A-Z])|(?<=。)", paragraph):
                if 50 <= len(sentence.encode()) <= 400:
                    yield paragraph, sentence.strip()


def real_quotes(data: Path) -> None:
    found = [
        any(isinstance(verify_quote(source, quote), Located) for source in row["sources"])
        for row in rows(data / "quotes/llm-quotes.jsonl")
        for quote in row["quotes"]
    ]
    print(f"A model's real quotes located: {share(sum(found), len(found))}")


def mutated_quotes(data: Path, language: str, kinds: dict[str, Mutation], expected: bool) -> None:
    rng = Random(0)
    tried: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for source, sentence in sentences(data, language):
        for kind, mutate in kinds.items():
            quote = mutate(rng, sentence)
            # A stub of a few words is rightly refused as too short, so it is no harmless slip.
            if quote and quote not in source and 2 * len(quote) > len(sentence):
                tried[kind] += 1
                wrong[kind] += accepted(source, quote, expected=expected) != expected
    label = "harmless slips accepted" if expected else "altered quotes rejected"
    print(f"{language}: {label}: {share(tried.total() - wrong.total(), tried.total())}")
    for kind in (kind for kind in kinds if wrong[kind]):
        print(f"    missed, {kind}: {share(wrong[kind], tried[kind])}")


def swapped_claims(label: str, cases: list[tuple[str, str, str]], chinese: bool) -> None:
    """A true quote, beside a claim in which one name or number is wrong."""
    rng = Random(0)
    tried: Counter[str] = Counter()
    passed: Counter[str] = Counter()
    for source, quote, claim in cases:
        numbers, names = (
            [m for m in re.findall(p, source) if m not in claim] for p in (NUMBER, NAME)
        )
        kinds = {
            "a number with a digit changed": one(NUMBER, other_digit),
            "another number of the source": one(NUMBER, numbers) if numbers else None,
            "a name from outside": swap_chinese_name
            if chinese
            else ALTERATIONS["en"]["name changed"],
            "another name of the source": one(NAME, names) if names and not chinese else None,
            "a negation added": ALTERATIONS["zh" if chinese else "en"]["negation added"],
            "a negation lost": ALTERATIONS["zh" if chinese else "en"]["negation lost"],
        }
        for kind, mutate in kinds.items():
            wrong = mutate and mutate(rng, claim)
            if wrong and wrong != claim:
                tried[kind] += 1
                passed[kind] += accepted(source, quote, wrong, expected=False)
    print(f"{label}: false claims that get through")
    for kind in sorted(tried):
        print(f"    {kind}: {share(passed[kind], tried[kind])}")


def main(data: Path) -> None:
    real_quotes(data)
    for language in ("en", "zh"):
        mutated_quotes(data, language, SLIPS[language], expected=True)
        mutated_quotes(data, language, ALTERATIONS[language], expected=False)

    documents = texts(data, "xquad-en")
    english = [
        (paragraph, row["quote"], row["claim"])
        for row in rows(data / "claims/xquad-en.jsonl")
        for paragraph in documents[row["doc_id"]].split("\n")
        if row["quote"] in paragraph
    ]
    english = [case for case in english if isinstance(verify_quote(*case), Located)]
    swapped_claims("en, a model's claims", english, chinese=False)
    chinese = [(source, sentence, sentence) for source, sentence in sentences(data, "zh")]
    swapped_claims("zh, sentences as claims", chinese, chinese=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
