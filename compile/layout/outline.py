"""Build a document's tree from its headings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimtree.compile.layout.lines import Heading
from claimtree.ids import digest
from claimtree.storage.rows import Node


@dataclass(frozen=True, slots=True)
class Section:
    """A node's own text: from its heading to the next heading of any level."""

    node_id: str
    path: tuple[str, ...]
    start: int
    end: int


def main_heading(headings: Sequence[Heading]) -> str | None:
    """The first heading, if all others lie below it."""
    if headings and all(other.level > headings[0].level for other in headings[1:]):
        return headings[0].title
    return None


def outline(
    doc_id: str, title: str, chars: int, headings: Sequence[Heading]
) -> tuple[list[Node], list[Section]]:
    """The nodes, each parent before its children, and the sections that are not empty."""
    nodes = [Node(digest("node", doc_id), None, title, 0, 0, chars)]
    ends = [*(heading.start for heading in headings), chars]
    sections = [Section(nodes[0].node_id, (), 0, ends[0])]
    ancestors = [(0, 0)]  # Level and place in `nodes`.
    namesakes: Counter[tuple[str, str]] = Counter()
    for heading, end in zip(headings, ends[1:], strict=True):
        while ancestors[-1][0] >= heading.level:
            _, closed = ancestors.pop()
            nodes[closed] = replace(nodes[closed], end_char=heading.start)
        place = ancestors[-1][1]
        parent = nodes[place]
        namesakes[parent.node_id, heading.title] += 1
        node_id = digest(parent.node_id, heading.title, namesakes[parent.node_id, heading.title])
        ancestors.append((heading.level, len(nodes)))
        nodes.append(
            Node(node_id, parent.node_id, heading.title, parent.depth + 1, heading.start, chars)
        )
        sections.append(
            Section(node_id, (*sections[place].path, heading.title), heading.start, end)
        )
    return nodes, [section for section in sections if section.start < section.end]
