"""Write results to stdout, and everything else to stderr."""

import json
import math
import shutil
import sys
import time
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from claimtree.terminal import inert

_LOG_INTERVAL_SECONDS = 15.0


def show(text: str) -> None:
    print(inert(text))


def show_json(record: Mapping[str, Any]) -> None:
    show(json.dumps(_plain(record), ensure_ascii=False))


def warn(text: str) -> None:
    print(inert(text), file=sys.stderr)


def _plain(value: Any) -> Any:
    """A value that strict JSON can hold."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


class ProgressLine:
    """Rewrites one line on a terminal, and writes a line now and then to anything else."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._is_open = False
        self._last_logged = -math.inf

    def say(self, line: str) -> None:
        self.clear()
        if not line.startswith(self._prefix):
            warn(line)
        elif sys.stderr.isatty():
            print(
                line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True
            )
            self._is_open = True
        elif time.monotonic() - self._last_logged >= _LOG_INTERVAL_SECONDS:
            self._last_logged = time.monotonic()
            warn(line)

    def clear(self) -> None:
        if self._is_open:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_open = False
