"""Choose claims for a question, and judge whether they suffice.

The judgement rests on words alone: how much of the question the claims repeat, and whether a chunk
repeats more. Its weights are fixed, not trained, so the probability is not calibrated.
"""

import math
from collections.abc import Sequence

from claimtree.runtime.retrieval import Retrieved
from claimtree.storage.lookup import FoundClaim

_CHUNK_WEIGHT = 0.5
_BIAS, _BEST_CLAIM, _ALL_CLAIMS, _LEFT_IN_SOURCE = -4.0, 4.0, 3.5, -4.0


def choose_claims(retrieved: Retrieved, most: int, within: float) -> list[FoundClaim]:
    """The best claims, down to the share `within` of the best one's score.

    A claim gains from its chunk's score, which stands for the sentences around it.
    """
    if not retrieved.claims:
        return []
    best_claim = retrieved.claims[0][0]
    chunk_scores = {chunk: score / retrieved.chunks[0][0] for score, chunk in retrieved.chunks}
    scored = [
        (score / best_claim + _CHUNK_WEIGHT * chunk_scores.get(claim.chunk, 0.0), claim)
        for score, claim in retrieved.claims
    ]
    scored.sort(key=lambda pair: -pair[0])
    chosen: list[FoundClaim] = []
    spans = set()
    for score, claim in scored:
        spans.add((claim.chunk.document, claim.start, len(claim.quote)))
        if len(spans) > most or score < within * scored[0][0]:
            break
        chosen.append(claim)
    return chosen


def confidence(retrieved: Retrieved, claims: Sequence[FoundClaim]) -> float:
    if not claims:
        return 0.0
    each = [retrieved.matched(c.chunk.document.title, c.quote, c.wording) for c in claims]
    together = set().union(*each)
    in_chunk = retrieved.matched(retrieved.chunks[0][1].text) if retrieved.chunks else set()
    logit = (
        _BIAS
        + _BEST_CLAIM * max(map(retrieved.share, each))
        + _ALL_CLAIMS * retrieved.share(together)
        + _LEFT_IN_SOURCE * retrieved.share(in_chunk - together)
    )
    return 1 / (1 + math.exp(-logit))
