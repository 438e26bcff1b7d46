"""Count what a run has done so far, from any thread, and say so now and then."""

import threading
import time
from collections import Counter
from collections.abc import Callable

from claimtree.compile.report import Usage
from claimtree.models.chat import Messages, Reply
from claimtree.terminal import inert
from claimtree.tokens import estimate_tokens

PROGRESS_PREFIX = "Progress: "
_INTERVAL_SECONDS = 2.0


class Progress:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._last_said = time.monotonic()

    def say(self, line: str) -> None:
        self._say(inert(line))

    def read_document(self) -> None:
        self._count(read=1)

    def started_document(self) -> None:
        self._count(started=1)

    def queued_chunks(self, count: int) -> None:
        self._count(queued=count)

    def finished_chunk(self) -> None:
        self._count(finished=1)

    def reused_reply(self) -> None:
        self._count(reused_replies=1)

    def failed_call(self) -> None:
        self._count(calls=1, failed_calls=1)

    def answered_call(self, messages: Messages, reply: Reply) -> None:
        tokens_in, tokens_out = reply.prompt_tokens, reply.completion_tokens
        estimated = tokens_in is None or tokens_out is None
        if tokens_in is None:
            tokens_in = sum(estimate_tokens(message["content"]) for message in messages)
        if tokens_out is None:
            tokens_out = estimate_tokens(reply.text)
        self._count(
            calls=1,
            prompt_tokens=tokens_in,
            completion_tokens=tokens_out,
            estimated_calls=int(estimated),
        )

    def usage(self) -> Usage:
        with self._lock:
            return Usage(**{name: self._counts[name] for name in Usage.__match_args__})

    def show(self, stage: str = "") -> None:
        n = self._counts
        parts = [f"{n['read']:,} documents read, {n['started']:,} chunked"]
        if n["queued"]:
            tokens = n["prompt_tokens"] + n["completion_tokens"]
            parts.append(f"{n['finished']:,} of {n['queued']:,} chunks")
            parts.append(f"{n['calls']:,} calls ({n['failed_calls']:,} failed), {tokens:,} tokens")
        self._say(PROGRESS_PREFIX + "; ".join([*parts, stage] if stage else parts))

    def _count(self, **amounts: int) -> None:
        with self._lock:
            self._counts.update(amounts)
            if time.monotonic() - self._last_said >= _INTERVAL_SECONDS:
                self._last_said = time.monotonic()
                self.show()
