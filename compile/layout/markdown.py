"""The blocks and headings of Markdown, by CommonMark's rules with tables."""

import re

from markdown_it import MarkdownIt

from claimtree.compile.layout.lines import Heading, line_starts
from claimtree.storage.rows import Block, BlockKind

_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_INLINE = MarkdownIt("commonmark")
_FRONT_MATTER_KEY = re.compile(r"""(?:#.*\n|[ \t\r]*\n){0,20}[\w"'-]+ ?:(\s|$)""")
_FRONT_MATTER_TITLE = re.compile(
    r"""^title:[ \t]+(?:"(.+)"|'(.+)'|([^\s>|#](?:(?! #).)*))""", re.MULTILINE
)
_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "html_block": "paragraph",
    "tr_open": "table_row",
    "fence": "code",
    "code_block": "code",
    "hr": "markup",
}


def markdown_blocks(text: str) -> tuple[list[Block], list[Heading], str | None]:
    """The blocks, the headings, and the title in the front matter if there is one."""
    starts = line_starts(text)
    skipped = _front_matter_lines(text, starts)
    blocks = [Block("markup", 0, starts[skipped])] if skipped else []
    headings = []
    header: tuple[int | None, int | None] = None, None
    tokens = _BLOCKS.parse(text[starts[skipped] :])
    for i, token in enumerate(tokens):
        if token.type not in _KINDS or token.map is None:
            continue
        start, end = (starts[min(line + skipped, len(starts) - 1)] for line in token.map)
        before = tokens[i - 1].type if i else None
        kind = "list_item" if before == "list_item_open" else _KINDS[token.type]
        if kind == "table_row" and before != "thead_open":
            blocks.append(Block(kind, start, end, None, *header))
            continue
        blocks.append(Block(kind, start, end))
        header = start, end
        if kind == "heading" and token.level == 0:
            headings.append(Heading(start, int(token.tag[1]), _plain(tokens[i + 1].content)))
    title = _FRONT_MATTER_TITLE.search(text, 0, starts[skipped])
    return blocks, headings, title[title.lastindex or 0].strip() if title else None


def _front_matter_lines(text: str, starts: list[int]) -> int:
    """CommonMark would take YAML front matter for a rule and an underlined heading."""
    if len(starts) < 4 or text[: starts[1]].rstrip() != "---":
        return 0
    if not _FRONT_MATTER_KEY.match(text, starts[1]):
        return 0
    for line in range(2, len(starts) - 1):
        if text[starts[line] : starts[line + 1]].rstrip() in ("---", "..."):
            return line + 1
    return 0


def _plain(inline: str) -> str:
    parts = _INLINE.parseInline(inline[:1000])[0].children or []
    return " ".join(
        "".join(
            " " if part.type.endswith("break") else part.content
            for part in parts
            if part.type != "html_inline"
        ).split()
    )
