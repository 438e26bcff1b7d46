"""When to repeat a failed call, and how long to wait."""

import random
import threading

from tenacity import RetryCallState, Retrying, retry_if_exception

from claimtree.models.chat import CallError

# Per action: attempts in all, the first wait and the longest wait, in seconds.
_SCHEDULES = {"retry": (5, 0.5, 8.0), "slow_down": (8, 1.0, 30.0)}
_LONGEST_RETRY_AFTER = 120.0


def retrying(stopped: threading.Event) -> Retrying:
    """A retry loop whose waits end early when `stopped` is set."""

    def sleep(seconds: float) -> None:
        stopped.wait(seconds)

    return Retrying(
        retry=retry_if_exception(lambda e: isinstance(e, CallError) and e.action in _SCHEDULES),
        stop=_is_spent,
        wait=_wait,
        sleep=sleep,
        reraise=True,
    )


def _last_error(state: RetryCallState) -> CallError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, CallError)
    return error


def _is_spent(state: RetryCallState) -> bool:
    error = _last_error(state)
    attempts = _SCHEDULES[error.action][0]
    return state.attempt_number >= attempts or error.retry_after > _LONGEST_RETRY_AFTER


def _wait(state: RetryCallState) -> float:
    error = _last_error(state)
    _, first, longest = _SCHEDULES[error.action]
    backoff = min(longest, first * 2.0 ** (state.attempt_number - 1))
    return max(error.retry_after, backoff * random.uniform(0.5, 1.0))
