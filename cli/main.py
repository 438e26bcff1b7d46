"""The entry point: parse, dispatch, and turn errors into messages and exit statuses."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from claimtree.cli.output import warn
from claimtree.cli.parser import build_parser
from claimtree.errors import ClaimtreeError, UsageError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser()[0].parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = "utf-8" if arguments.json else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        # Each command is a module, loaded only when it is used.
        status: int = import_module(f"claimtree.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ClaimtreeError, OSError) as error:
        warn(f"claimtree: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        warn("claimtree: interrupted")
        return 130
    return status
