"""Get the claims out of a model's reply, however it is wrapped.

General JSON repair would close a reply that was cut off, and so pass part of a chunk's claims for
all of them. This mends only what loses nothing.
"""

import json
import re
from typing import Any, Literal

from claimtree.compile.verify.verifier import Candidate
from claimtree.terms import well_formed

Unusable = Literal["cut_off", "junk"]

_THINKING = re.compile(r"<(think|thinking|reasoning)>", re.IGNORECASE)
_THINKING_END = re.compile(r"</(think|thinking|reasoning)>", re.IGNORECASE)
# Prose may sketch the format: [...], [{"claim", "quote"}] or [{"claim": "...", "quote": "..."}].
_NO_SKETCH = (
    r'(?!\[\s*(?:\{\s*(?:"\w+"\s*:\s*"?)?)?(?:\.\.\.|…)\s*["\]},]|\[\s*\{\s*"?\w+"?\s*[,}])'
)
_CLAIMS_KEY = re.compile(rf'"claims"\s*:\s*(?=\[|null){_NO_SKETCH}', re.IGNORECASE)
_BARE_LIST = re.compile(rf'{_NO_SKETCH}\[(?=\s*\{{\s*"(?:claim|quote)"\s*:)', re.IGNORECASE)
_EMPTY_LIST = re.compile(r"\s*(```\w*)?\s*\[\s*\]\s*(```)?\s*")
_MAX_ATTEMPTS = 50

_STRUCTURE = re.compile(r'["\[\]{}]|,(?=\s*[\]}])')
_STRING_MARK = re.compile(r'"|\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})?')
# What must follow a quote mark for it to end a key, a value in an object, or an item in a list.
_ENDS_KEY = re.compile(r"\s*:")
_ENDS_VALUE = re.compile(r'\s*(?:,\s*"\w+"\s*:|,?\s*\}\s*(?:[\]{}]|,\s*[\[{"\]]|,?\s*$))')
_ENDS_ITEM = re.compile(r"\s*[,\]]")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A second "quote" in one object means that two claims have run together."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_unique_keys)


def parse_reply(reply: str) -> list[Candidate] | Unusable:
    text = _after_thinking(reply)
    if text is None:
        return "cut_off"
    if _EMPTY_LIST.fullmatch(text):
        return []
    starts = [match.end() for match in _CLAIMS_KEY.finditer(text)]
    starts = starts or [match.start() for match in _BARE_LIST.finditer(text)]

    # Some models write an object per paragraph, so all lists count.
    items: list[Any] | None = None
    done = 0
    for start in starts[:_MAX_ATTEMPTS]:
        if start < done:
            continue
        parsed = _list_at(text, start)
        if isinstance(parsed, str):
            return parsed
        items, done = (items or []) + parsed[0], parsed[1]
    if items is None or any(start >= done for start in starts[_MAX_ATTEMPTS:]):
        return "junk"
    candidates = [_candidate(item) for item in items]
    # A reply without any quote has not done the task.
    return candidates if not candidates or any(c.quote for c in candidates) else "junk"


def _after_thinking(reply: str) -> str | None:
    """None if the model never stopped thinking. Some servers leave the opening tag out."""
    opening, closing, answer = (p.search(reply) for p in (_THINKING, _THINKING_END, _CLAIMS_KEY))
    if opening and (not answer or opening.start() < answer.start()):
        return reply[closing.end() :] if closing else None
    if closing and not opening and _CLAIMS_KEY.search(reply, closing.end()):
        return reply[closing.end() :]
    return reply


def _list_at(text: str, start: int) -> tuple[list[Any], int] | Unusable:
    """The JSON list that starts there, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        mended = _mended(text, start)
        if mended is None:
            return "cut_off"
        try:
            value, end = _DECODER.decode(mended[0]), mended[1]
        except (ValueError, RecursionError):
            return "junk"
    return value or [], end


def _mended(text: str, at: int) -> tuple[str, int] | None:
    """Escape stray quote marks and backslashes, and mend commas. None if the list never ends."""
    parts: list[str] = []
    open_brackets: list[str] = []
    while mark := _STRUCTURE.search(text, at):
        between = text[at : mark.start()]
        parts.append(between)
        at = mark.end()
        if mark[0] == '"':
            is_value = between.rstrip().endswith(":")
            in_list = open_brackets[-1:] == ["["]
            string = _string(
                text, at, _ENDS_ITEM if in_list else _ENDS_VALUE if is_value else _ENDS_KEY
            )
            if string is None:
                return None
            parts.append(string[0])
            at = string[1]
        elif mark[0] != ",":
            lacks_comma = mark[0] == "{" and parts[-2:-1] == ["}"] and not between.strip()
            parts.append("," * lacks_comma + mark[0])
            if mark[0] in "[{":
                open_brackets.append(mark[0])
            else:
                del open_brackets[-1:]
                if not open_brackets:
                    return "".join(parts), at
    return None


def _string(text: str, at: int, ending: re.Pattern[str]) -> tuple[str, int] | None:
    parts = ['"']
    for mark in _STRING_MARK.finditer(text, at):
        parts.append(text[at : mark.start()])
        at = mark.end()
        if mark[0] == '"' and ending.match(text, at):
            return "".join(parts) + '"', at
        parts.append("\\" + mark[0] if len(mark[0]) == 1 else mark[0])
    return None


def _candidate(item: Any) -> Candidate:
    fields = {key.lower(): value for key, value in item.items()} if isinstance(item, dict) else {}
    claim, quote = fields.get("claim", item), fields.get("quote")
    if isinstance(quote, list) and all(isinstance(part, str) for part in quote):
        quote = " ... ".join(quote)
    return Candidate(*(well_formed(v) if isinstance(v, str) else "" for v in (claim, quote)))
