"""Stream the objects of a JSON Lines file."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

MAX_LINE_CHARS = 256 * 2**20
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not blank: its object, or the `problem` with it."""

    number: int
    text: str
    fields: dict[str, Any]
    problem: str | None = None

    def get(self, name: str) -> Any:
        """A field's value. Its name may differ in case and in surrounding spaces."""
        key = self.key(name)
        return None if key is None else self.fields[key]

    def key(self, name: str) -> str | None:
        if name in self.fields:
            return name
        return next((key for key in self.fields if key.strip().lower() == name), None)

    def identifier(self, name: str) -> str | None:
        """A field as an id. Exports often write ids as numbers, even as 7.0."""
        value = self.get(name)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        usable = isinstance(value, str | int | float) and not isinstance(value, bool)
        return str(value) if usable and value != "" else None

    def lacks_text(self, *names: str) -> str | None:
        """The line's problem, if it has one or if one of these fields is not a string."""
        for name in names if self.problem is None else ():
            if self.key(name) is None:
                present = ", ".join(list(self.fields)[:12]) or "none"
                return f'no "{name}" field (its fields: {present})'
            if not isinstance(self.get(name), str):
                return f'"{name}" must be a string, not {json.dumps(self.get(name))[:40]}'
        return self.problem


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark at the start of `head` declares."""
    return next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), None)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[Line]:
    """A broken line costs only itself. Without `encoding`: UTF-8, or as a mark declares."""
    with path.open("rb") as binary:
        encoding = encoding or marked_encoding(binary.peek(4)) or "utf-8"
        errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        with io.TextIOWrapper(binary, encoding, errors) as file:
            for number, text in enumerate(_bounded_lines(file), start=1):
                if text is None:
                    yield Line(number, "", {}, f"longer than {MAX_LINE_CHARS:,} characters")
                elif text := text.strip("\ufeff\x1a \t\r\n"):
                    yield _parsed(number, text, encoding)


def _bounded_lines(file: TextIO) -> Iterator[str | None]:
    while text := file.readline(MAX_LINE_CHARS + 1):
        too_long = len(text) > MAX_LINE_CHARS and not text.endswith("\n")
        yield None if too_long else text
        while too_long and text and not text.endswith("\n"):
            text = file.readline(2**20)


def _parsed(number: int, text: str, encoding: str) -> Line:
    if not text.isascii() and _UNDECODED.search(text):
        return Line(number, text, {}, f"not valid {encoding}; save the file as UTF-8")
    if text.startswith("["):
        return Line(number, text, {}, "a JSON array, not JSON Lines; write one {...} per line")
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        problem = f"not a JSON object on one line ({error.msg}: column {error.colno})"
        return Line(number, text, {}, problem)
    except (ValueError, RecursionError):
        return Line(number, text, {}, "JSON that is nested too deeply or has too long a number")
    if not isinstance(value, dict):
        return Line(number, text, {}, "not a JSON object; write one {...} per line")
    return Line(number, text, value)
