"""What plain text and Markdown share: lines, list markers and headings."""

import re
from dataclasses import dataclass

LINE_END = re.compile(r"\r\n|\r|\n")
LIST_MARKER = re.compile(
    r"[ \t]*(?:(?:[-*+]|\d{1,3}[.)]|\(\w{1,3}\)|[a-z]\))[ \t]+|[•‣◦▪●][ \t]*|\d{1,3}、|（\w{1,3}）)"
)


@dataclass(frozen=True, slots=True)
class Heading:
    start: int
    level: int
    title: str


def line_starts(text: str) -> list[int]:
    """Where each line starts, and then the end of the text."""
    starts = [0, *(match.end() for match in LINE_END.finditer(text))]
    return starts if starts[-1] == len(text) else [*starts, len(text)]
