"""The extractor that asks a language model, many chunks at a time."""

from collections.abc import Callable
from functools import partial

from claimtree.compile.extract.calls import Answer, Caller
from claimtree.compile.extract.interface import Request, as_claim, as_rejection, distinct
from claimtree.compile.extract.pool import CallPool
from claimtree.compile.extract.prompt import PROMPT_VERSION, extraction_prompt
from claimtree.compile.layout.chunking import forced_cuts
from claimtree.compile.layout.document import Passage
from claimtree.compile.progress import Progress
from claimtree.compile.verify.claims import Shown
from claimtree.compile.verify.verdicts import Located, Rejected
from claimtree.compile.verify.verifier import verify_all
from claimtree.errors import ClaimtreeError
from claimtree.models.chat import Endpoint
from claimtree.storage.backend import Backend
from claimtree.storage.rows import ChunkState, Claim, Extraction, Rejection

# A sentence shorter than this is not split: its halves would make no claims.
_SHORTEST_SPLIT_BYTES = 400
# A model that rambles is cut off whatever it is shown, so splitting must give up.
_FAILED_PARTS = 2
# Calls in flight are paid for, so a run that stops gives their replies a moment to be kept.
_GRACE_SECONDS = 3.0
_FAILED = ("failed", "too_long")


class ModelExtractor:
    def __init__(
        self, endpoint: Endpoint, backend: Backend, concurrency: int, progress: Progress
    ) -> None:
        self._name, self._progress = endpoint.name, progress
        self._caller = Caller(endpoint, backend, progress)
        self._pool = CallPool(concurrency)

    def start(self, request: Request) -> Callable[[], list[Extraction]]:
        self._progress.queued_chunks(len(request.passages))
        futures = [self._pool.submit(partial(self._extract, p)) for p in request.passages]
        return lambda: [self._caller.result(future) for future in futures]

    def close(self) -> None:
        self._caller.stop(ClaimtreeError("the run was stopped"))
        self._pool.close(_GRACE_SECONDS)
        self._caller.close()

    def _extract(self, passage: Passage) -> Extraction:
        try:
            return self._verified(passage, *self._answers(passage))
        except ClaimtreeError as error:
            self._caller.stop(error)
            raise
        finally:
            self._progress.finished_chunk()

    def _answers(self, passage: Passage) -> tuple[list[Answer], list[Answer]]:
        """The answers for the chunk's final parts, and those that led to a split."""
        text = passage.chunk.text
        final: list[Answer] = []
        split: list[Answer] = []
        pending = [(0, len(text))] if passage.statements else []
        while pending and sum(answer.outcome in _FAILED for answer in final) < _FAILED_PARTS:
            start, end = pending.pop()
            middle = _middle(passage, start, end)
            prompt = extraction_prompt(passage, text[start:end])
            answer = self._caller.ask(prompt, can_split=middle is not None)
            if answer.outcome == "too_long" and middle is not None:
                pending += [(middle, end), (start, middle)]
                split.append(answer)
            else:
                final.append(answer)
        return final, split

    def _verified(self, passage: Passage, final: list[Answer], split: list[Answer]) -> Extraction:
        text = passage.chunk.text
        candidates = [candidate for answer in final for candidate in answer.candidates]
        seen = Shown(f"{passage.context}\n{text}")
        claims: list[Claim] = []
        rejections: list[Rejection] = []
        verdicts = verify_all(text, candidates, lambda _: seen)
        for candidate, verdict in zip(candidates, verdicts, strict=True):
            if isinstance(verdict, Located):
                claims.append(as_claim(candidate, verdict, text, 0, len(text)))
            else:
                missing = Rejected("malformed", "the claim has no quote")
                rejections.append(as_rejection(candidate, verdict if candidate.quote else missing))

        failed = [answer for answer in final if answer.outcome in _FAILED]
        refused = [answer for answer in final if answer.outcome == "refused"]
        state: ChunkState = "done" if candidates else "empty"
        return Extraction(
            state="retry" if failed else "refused" if refused else state,
            extractor=self._name,
            claims=distinct(claims),
            rejections=tuple(dict.fromkeys(rejections)),
            failure=next((answer.problem for answer in failed + refused), None),
            prompt_version=PROMPT_VERSION,
            reply_keys=tuple(answer.reply_key for answer in split + final if answer.reply_key),
        )


def _middle(passage: Passage, start: int, end: int) -> int | None:
    """Where to split a part of the chunk in two, if it can be."""
    text = passage.chunk.text
    inner = [at for at, _ in passage.statements if start <= at < end][1:]
    size = len(text[start:end].encode())
    if not inner and size > _SHORTEST_SPLIT_BYTES:
        inner = list(forced_cuts(text, start, end, size * 2 // 3))
    return min(inner, key=lambda at: abs(2 * at - start - end), default=None)
