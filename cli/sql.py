"""claimtree sql"""

import json
import unicodedata
from argparse import Namespace
from typing import Any

import claimtree
from claimtree.cli.output import show, show_json, warn
from claimtree.terminal import inert

_WIDEST_PADDING = 60


def run(arguments: Namespace) -> int:
    with claimtree.open(arguments.store) as store:
        rows = store.sql(arguments.query)
    if arguments.json:
        for row in rows:
            show_json(row)
    elif rows:
        _show_table(
            [[_cell(value) for value in row] for row in (rows[0], *(r.values() for r in rows))]
        )
    else:
        warn("No rows.")
    return 0


def _show_table(lines: list[list[str]]) -> None:
    widths = [min(_WIDEST_PADDING, max(map(_width, column))) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        padded = (cell + " " * (w - _width(cell)) for cell, w in zip(line, widths, strict=True))
        show("  ".join(padded).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "NULL" if value is None else inert(str(value)).replace("\n", "\\n").replace("\t", "\\t")


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text[:_WIDEST_PADDING])
