"""The extractor without a model: each sentence, list item or table row is its own claim."""

from collections.abc import Callable

from claimtree.compile.extract.interface import Request
from claimtree.compile.layout.document import Passage
from claimtree.storage.rows import Claim, Extraction

SENTENCES = "sentences"


class SentenceExtractor:
    def start(self, request: Request) -> Callable[[], list[Extraction]]:
        return lambda: [_extraction(passage) for passage in request.passages]

    def close(self) -> None:
        pass


def _extraction(passage: Passage) -> Extraction:
    claims = tuple(Claim(start, end - start) for start, end in passage.statements)
    return Extraction("done" if claims else "empty", SENTENCES, claims)
