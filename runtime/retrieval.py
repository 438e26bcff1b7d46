"""Find the claims and chunks that match a question best."""

from collections.abc import Iterable
from dataclasses import dataclass

from claimtree.storage.backend import Backend
from claimtree.storage.index import SearchIndex
from claimtree.storage.lookup import FoundChunk, FoundClaim, Lookup
from claimtree.storage.snapshots import Snapshot
from claimtree.terms import question_terms, terms

_CLAIMS, _CHUNKS = 30, 8
_BASELINE_CHUNKS = 5
_MAX_TERMS = 256


@dataclass(frozen=True, slots=True)
class Retrieved:
    weights: dict[str, float]
    """Each term's share of the question, by its rarity. They add up to 1."""
    claims: list[tuple[float, FoundClaim]]
    """With their BM25 scores, best first."""
    chunks: list[tuple[float, FoundChunk]]
    baseline_tokens: int

    def matched(self, *texts: str | None) -> set[str]:
        """The question's terms that the texts hold."""
        return self.weights.keys() & terms("\n".join(filter(None, texts)))

    def share(self, matched: Iterable[str]) -> float:
        return sum(self.weights[term] for term in sorted(matched))


class Retriever:
    """tantivy finds, and DuckDB reads."""

    def __init__(self, backend: Backend, snapshot: Snapshot) -> None:
        self._claims = SearchIndex(backend, snapshot.index["claims"])
        self._chunks = SearchIndex(backend, snapshot.index["chunks"])
        self._lookup = Lookup(backend, snapshot)

    def retrieve(self, question: str) -> Retrieved:
        query = question_terms(question)
        rarity = {term: weight * self._chunks.idf(term) for term, weight in query.items()}
        if len(query) > _MAX_TERMS:
            query = {t: query[t] for t in sorted(query, key=lambda t: -rarity[t])[:_MAX_TERMS]}
        total = sum(rarity[term] for term in query)

        claim_hits = self._claims.search(query, _CLAIMS)
        chunk_hits = self._chunks.search(query, _CHUNKS)
        found_claims, found_chunks = self._lookup.read(
            [hit.row for hit in claim_hits], [hit.row for hit in chunk_hits]
        )
        return Retrieved(
            weights={term: rarity[term] / total for term in query},
            claims=[(h.score, c) for h, c in zip(claim_hits, found_claims, strict=True)],
            chunks=[(h.score, c) for h, c in zip(chunk_hits, found_chunks, strict=True)],
            baseline_tokens=sum(hit.tokens for hit in chunk_hits[:_BASELINE_CHUNKS]),
        )
