"""The blocks and headings of plain text.

Markdown's rules would misread it: an indented paragraph is not code, and a line of dashes below a
paragraph does not make that paragraph a heading.
"""

import re
from dataclasses import replace
from itertools import pairwise

from claimtree.compile.layout.lines import LIST_MARKER, Heading, line_starts
from claimtree.storage.rows import Block, BlockKind

_HASH_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.{0,200})")
_UNDERLINE = re.compile(r"""([-=~^"'`*#+_])\1{2,}""")
_RULE = re.compile(r"[-=~^*#+_|: \t]{3,}")
_COLUMNS = re.compile(r"^\s*\||\S\t+\S| \| .* \| ")
_FENCE = "```"
_LONGEST_TITLE = 200


def plain_blocks(text: str) -> tuple[list[Block], list[Heading]]:
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.starts = line_starts(text)
        self.lines = [text[start:end].rstrip() for start, end in pairwise(self.starts)]
        self.blocks: list[Block] = []
        self.headings: list[Heading] = []
        self.styles: list[tuple[str, bool]] = []
        self.last_fence = max(
            (i for i, line in enumerate(self.lines) if line.strip() == _FENCE), default=-1
        )

    def scan(self) -> tuple[list[Block], list[Heading]]:
        i = 0
        while i < len(self.lines):
            if self.lines[i]:
                i = self._code(i) or self._heading(i) or self._table(i) or self._prose(i)
            else:
                i += 1
        return self.blocks, self.headings

    # Each of the next four takes the block that starts on line i, and returns the line after it,
    # or 0 if no block of its kind starts there.

    def _code(self, i: int) -> int:
        if i >= self.last_fence or not re.match(r"\s*```[^`]*$", self.lines[i]):
            return 0
        closing = next(j for j in range(i + 1, len(self.lines)) if self.lines[j].strip() == _FENCE)
        return self._add("code", i, closing + 1)

    def _heading(self, i: int) -> int:
        if match := self._hash_heading(i):
            title = re.sub(r"\s#+$", "", match[2]).strip()
            self.headings.append(Heading(self.starts[i], len(match[1]), title))
            return self._add("heading", i, i + 1)
        overlined = bool(_UNDERLINE.fullmatch(self.lines[i])) and self.lines[i] == self._at(i + 2)
        title, underline = self._at(i + overlined), self._at(i + overlined + 1)
        if not _UNDERLINE.fullmatch(underline) or underline == _FENCE:
            return 0
        too_long = len(title) > min(_LONGEST_TITLE, 2 * len(underline) + 20)
        if too_long or not any(map(str.isalnum, title)) or (title[0].isspace() and not overlined):
            return 0
        # As in reStructuredText, a style's level is the order in which it first appears.
        style = underline[0], overlined
        if style not in self.styles:
            self.styles.append(style)
        self.headings.append(Heading(self.starts[i], self.styles.index(style) + 1, title.strip()))
        return self._add("heading", i, i + overlined + 2)

    def _table(self, i: int) -> int:
        if not self._starts_table(i):
            return 0
        self._add("table_row", i, i + 1)
        header = self.blocks[-1]
        i += 1
        while "|" in self._at(i) or "\t" in self._at(i).lstrip() or _RULE.fullmatch(self._at(i)):
            if not _RULE.fullmatch(self.lines[i]):
                self._add("table_row", i, i + 1)
                self.blocks[-1] = replace(
                    self.blocks[-1], header_start=header.start_char, header_end=header.end_char
                )
            i += 1
        return i

    def _prose(self, i: int) -> int:
        if _RULE.fullmatch(self.lines[i]):
            return self._add("markup", i, i + 1)
        is_item = bool(LIST_MARKER.match(self.lines[i]))
        end = i + 1
        while self._at(end) and not self._interrupts(end, is_item):
            end += 1
        return self._add("list_item" if is_item else "paragraph", i, end)

    def _interrupts(self, i: int, in_list: bool) -> bool:
        line = self.lines[i]
        if marker := LIST_MARKER.match(line):
            # A wrapped sentence can put "12." or "(a)" at the start of a line.
            is_bullet = not any(map(str.isalnum, marker[0]))
            after_stop = not self.lines[i - 1][-1].isalnum() and self.lines[i - 1][-1] != ","
            if in_list or is_bullet or after_stop or marker[0].strip() == "1.":
                return True
        return bool(
            _RULE.fullmatch(line)
            or line.lstrip().startswith(_FENCE)
            or self._hash_heading(i)
            or self._starts_table(i)
        )

    def _hash_heading(self, i: int) -> re.Match[str] | None:
        match = _HASH_HEADING.fullmatch(self.lines[i])
        # Several lines in a row that start with one "#" are a comment.
        neighbours = (self._at(i - 1), self._at(i + 1))
        if match and match[1] == "#" and any(n == "#" or n.startswith("# ") for n in neighbours):
            return None
        return match

    def _starts_table(self, i: int) -> bool:
        line, below = self.lines[i], self._at(i + 1)
        if ("|" not in line and "\t" not in line) or _RULE.fullmatch(line):
            return False
        if "|" in line and _RULE.fullmatch(below) and ("|" in below or "+" in below):
            return True
        is_row = _COLUMNS.search(line[:2000]) and not LIST_MARKER.match(line)
        return bool(is_row and _COLUMNS.search(below[:2000]))

    def _at(self, i: int) -> str:
        return self.lines[i] if 0 <= i < len(self.lines) else ""

    def _add(self, kind: BlockKind, first: int, end: int) -> int:
        self.blocks.append(Block(kind, self.starts[first], self.starts[end]))
        return end
