"""Claims made elsewhere, put through the verifier."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz import fuzz, process

from claimtree.compile.extract.interface import Request, as_claim, as_rejection, distinct
from claimtree.compile.verify.claims import Shown
from claimtree.compile.verify.verdicts import Located
from claimtree.compile.verify.verifier import verify_all
from claimtree.storage.rows import Claim, Extraction, Rejection

IMPORTED = "claims"
_NEIGHBOURS = 2
_NEAREST_CHARS = 300


class ImportedExtractor:
    """Needs all of a document's passages, since a quote may come from any of them."""

    def start(self, request: Request) -> Callable[[], list[Extraction]]:
        return lambda: _extractions(request) if request.passages else []

    def close(self) -> None:
        pass


def _extractions(request: Request) -> list[Extraction]:
    chunks = [passage.chunk for passage in request.passages]
    starts, texts = [chunk.start_char for chunk in chunks], [chunk.text for chunk in chunks]

    def place(offset: int) -> int:
        return bisect_right(starts, offset) - 1

    @lru_cache(maxsize=16)
    def seen(i: int) -> Shown:
        # Nobody knows what the author saw. The whole of a long document would allow any number.
        nearby = "".join(texts[max(0, i - _NEIGHBOURS) : i + _NEIGHBOURS + 1])
        return Shown(f"{request.passages[i].context}\n{texts[0]}\n{nearby}")

    claims: list[list[Claim]] = [[] for _ in chunks]
    rejections: list[list[Rejection]] = [[] for _ in chunks]
    verdicts = verify_all(request.text, request.given, lambda offset: seen(place(offset)))
    for candidate, verdict in zip(request.given, verdicts, strict=True):
        if isinstance(verdict, Located):
            i = place(verdict.start)
            span = chunks[i].start_char, chunks[i].end_char
            claims[i].append(as_claim(candidate, verdict, request.text, *span))
        else:
            quote = candidate.quote[:_NEAREST_CHARS]
            nearest = process.extractOne(quote, texts, scorer=fuzz.partial_ratio)
            rejections[nearest[2] if nearest else 0].append(as_rejection(candidate, verdict))
    return [
        Extraction("done" if kept or refused else "empty", IMPORTED, distinct(kept), tuple(refused))
        for kept, refused in zip(claims, rejections, strict=True)
    ]
