"""Hold a fork back until no thread is inside DuckDB or tantivy.

A child inherits the locks that other threads held at the fork, and nothing ever releases them.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Calls:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.changed = threading.Condition()
        self.running = 0
        self.forks = 0

    def before_fork(self) -> None:
        with self.changed:
            self.forks += 1
            self.changed.wait_for(lambda: not self.running)

    def after_fork(self) -> None:
        with self.changed:
            self.forks -= 1
            self.changed.notify_all()


_CALLS = _Calls()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_CALLS.before_fork, after_in_parent=_CALLS.after_fork, after_in_child=_CALLS.reset
    )


@contextmanager
def engine_call() -> Iterator[None]:
    with _CALLS.changed:
        _CALLS.changed.wait_for(lambda: not _CALLS.forks)
        _CALLS.running += 1
    try:
        yield
    finally:
        with _CALLS.changed:
            _CALLS.running -= 1
            _CALLS.changed.notify_all()
