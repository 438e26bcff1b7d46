"""Get a usable reply to a prompt: from the store if it is kept there, or else from the model."""

import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from claimtree.compile.extract.parse import parse_reply
from claimtree.compile.progress import Progress
from claimtree.compile.verify.verifier import Candidate
from claimtree.errors import ClaimtreeError, ProviderError
from claimtree.models.chat import CallError, Endpoint, Messages, Reply
from claimtree.models.client import ChatClient
from claimtree.models.retry import retrying
from claimtree.storage.backend import Backend
from claimtree.storage.replies import keep_reply, kept_reply, reply_key

Result = TypeVar("Result")

_JUNK_ATTEMPTS = 3
# After this many prompts in a row have used up their retries on an outage, the rest are not sent.
_OUTAGE_PROMPTS = 12


@dataclass(frozen=True, slots=True)
class Answer:
    outcome: Literal["claims", "too_long", "refused", "failed"]
    candidates: tuple[Candidate, ...] = ()
    problem: str | None = None
    reply_key: str | None = None


class Caller:
    """Shared by all threads of a run."""

    def __init__(self, endpoint: Endpoint, backend: Backend, progress: Progress) -> None:
        self._endpoint, self._backend, self._progress = endpoint, backend, progress
        self._client = ChatClient(endpoint)
        self._stopped = threading.Event()
        self._cause: Future[Any] = Future()
        self._outage_streak = 0
        self._outage: str | None = None
        self._asking: set[str] = set()
        self._changed = threading.Condition()

    def ask(self, messages: Messages, *, can_split: bool) -> Answer:
        key = reply_key(self._endpoint, messages)
        with self._alone(key):
            if kept := kept_reply(self._backend, key):
                answer = _answer(kept, key)
                # A reply that left its chunk unfinished must not stand in the way of another try.
                if answer.outcome != "failed" and (can_split or answer.outcome != "too_long"):
                    self._progress.reused_reply()
                    return answer
            for _ in range(_JUNK_ATTEMPTS):
                try:
                    reply = retrying(self._stopped)(self._call, messages)
                except CallError as error:
                    return self._failed(error)
                keep_reply(self._backend, key, self._endpoint, reply)
                answer = _answer(reply, key)
                if answer.outcome != "failed":
                    break
            return answer

    def stop(self, cause: ClaimtreeError) -> None:
        """Make every later call, and every wait for a retry, end in the first such cause."""
        with suppress(InvalidStateError):
            self._cause.set_exception(cause)
        self._stopped.set()

    def result(self, future: Future[Result]) -> Result:
        """Wait for work that makes calls, unless the run is stopped first."""
        wait([future, self._cause], return_when=FIRST_COMPLETED)
        self._raise_if_stopped()
        return future.result()

    def _raise_if_stopped(self) -> None:
        if self._cause.done():
            self._cause.result()

    def close(self) -> None:
        self._client.close()

    def _call(self, messages: Messages) -> Reply:
        self._raise_if_stopped()
        if self._outage:
            raise CallError("fail", f"not sent, since the provider is down: {self._outage}")
        try:
            reply = self._client.complete(messages)
        except CallError as error:
            self._progress.failed_call()
            if error.action == "stop":
                self.stop(ProviderError(f"{self._endpoint.name}: {error}"))
            self._raise_if_stopped()
            raise
        self._progress.answered_call(messages, reply)
        self._outage_streak = 0
        return reply

    def _failed(self, error: CallError) -> Answer:
        if error.outage:
            with self._changed:
                self._outage_streak += 1
                if self._outage_streak >= _OUTAGE_PROMPTS:
                    self._outage = self._outage or str(error)
        if error.action == "split":
            return Answer("too_long", problem=str(error))
        return Answer("refused" if error.action == "skip" else "failed", problem=str(error))

    @contextmanager
    def _alone(self, key: str) -> Iterator[None]:
        """A second thread with the same prompt waits, and then finds the reply kept."""
        with self._changed:
            self._changed.wait_for(lambda: key not in self._asking)
            self._asking.add(key)
        try:
            yield
        finally:
            with self._changed:
                self._asking.remove(key)
                self._changed.notify_all()


def _answer(reply: Reply, key: str) -> Answer:
    if reply.finish == "refused":
        return Answer("refused", problem="refused by the model or by moderation", reply_key=key)
    parsed = "cut_off" if reply.finish == "length" else parse_reply(reply.text)
    if parsed == "cut_off":
        problem = "the reply was cut off; if it keeps happening, raise --max-output-tokens"
        return Answer("too_long", problem=problem, reply_key=key)
    if isinstance(parsed, str):
        return Answer("failed", problem="the reply held no JSON list of claims", reply_key=key)
    return Answer("claims", tuple(parsed), reply_key=key)
