import textwrap
from pathlib import Path
from random import Random

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from claimtree.compile.layout.chunking import CHUNK_BYTES, LONGEST_UNIT_BYTES
from claimtree.compile.layout.document import lay_out
from claimtree.compile.layout.language import guess_language
from claimtree.compile.read.documents import Document, SourceFile


def layout(text, reader="markdown"):
    return lay_out(Document("dir/name.md", text, reader, SourceFile(Path(), "", "", "")))


def chunks(text, reader="markdown"):
    return [passage.chunk.text for passage in layout(text, reader).passages]


def statements(text, reader="markdown"):
    return [p.chunk.text[a:b] for p in layout(text, reader).passages for a, b in p.statements]


def prose(seed, sentences):
    rng = Random(seed)
    words = "harbour boats sail past Dr. Lee and several quiet islands".replace(". ", ".~").split()
    made = (" ".join(rng.choices(words, k=rng.randint(6, 25))) for _ in range(sentences))
    return [f"The {sentence} today.".replace("~", " ") for sentence in made]


@pytest.mark.parametrize("reader", ["markdown", "text"])
@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee met Mr. J. R. Smith at 3 p.m. on Jan. 5.", "They spoke."],
        ["It cost $3.50, e.g. in the U.S. Army, see Fig. 2.", '"Really?" she asked.', "Yes!"],
        ["He moved to the U.S.", "The rest stayed (mostly).", "Nobody knew.[3]", "So it goes."],
        ["The meeting was chaired by\nAlice Smith, who wrote the\nBlue Book.", "It ended."],
        ["The total for the year, after all of the costs, reached\n12.", "That was low."],
        ["It was signed by President\nWilson and others.", "The text is at\nhttp://" + "x" * 130],
        ["他说：“桥通了。”", "全长3.5公里！", "真的吗？"],
        ["这是一个被硬换行\n打断的句子。", "下一句。"],
    ],
)
def test_sentences(expected, reader):
    assert statements(" ".join(expected), reader) == expected


@pytest.mark.parametrize("reader", ["markdown", "text"])
def test_items_and_rows_are_statements_but_headings_are_not(reader):
    text = "# Fares\n\n- Single\n  ticket\n- Day pass\n\n| a | b |\n|---|---|\n| One. Two | 3 |\n"
    assert statements(text, reader) == [
        "Single\n  ticket",
        "Day pass",
        "| a | b |",
        "| One. Two | 3 |",
    ]


def test_lines_that_no_wrap_explains_stand_alone():
    text = "Name: Ada\nRole: chief engineer of the harbour ferry service\nShift: late"
    assert statements(text, "text")[0] == "Name: Ada"
    log = [f"2020-01-01 INFO request {n} served" for n in range(6)]
    assert statements("\n".join(log), "text") == log


def test_the_tree_follows_markdown_headings():
    text = "---\n# note\ntitle: Guide # draft\n---\n"
    text += "Intro\n#\xa0A *b*\n```\n# code\n```\n### C\nD\n-\n# E\n"
    found = layout(text)
    titles = {node.node_id: node.title for node in found.nodes}
    assert [(n.title, titles.get(n.parent_id)) for n in found.nodes] == [
        ("Guide", None),
        ("A b", "Guide"),
        ("C", "A b"),
        ("D", "A b"),
        ("E", "Guide"),
    ]
    assert text[found.nodes[1].start_char : found.nodes[1].end_char].endswith("D\n-\n")


def test_underlined_headings_in_plain_text_nest_by_first_use():
    text = "=====\nTitle\n=====\n\nOne\n~~~\n\n# a comment\n# more\n\nSub\n---\n\nTwo\n~~~\n"
    nodes = layout(text, "text").nodes
    assert [(n.title, n.depth) for n in nodes[1:]] == [
        ("Title", 1),
        ("One", 2),
        ("Sub", 3),
        ("Two", 2),
    ]
    assert nodes[0].title == "Title"


def test_a_files_name_is_its_title_but_is_not_shown_to_extractors():
    found = layout("Just text.")
    assert (found.title, found.passages[0].title) == ("name", "")


@pytest.mark.parametrize("reader", ["markdown", "text"])
def test_chunks_end_at_sentence_ends_in_hard_wrapped_text(reader):
    found = chunks(textwrap.fill(" ".join(prose(1, 300)), 60), reader)
    assert len(found) > 10
    assert all(c.rstrip().endswith("today.") and len(c.encode()) <= CHUNK_BYTES for c in found)


def test_a_long_table_is_cut_between_rows_and_keeps_its_header_in_view():
    rows = "".join(f"| Boat {n}. Fast | {n} |\n" for n in range(400))
    passages = layout("| Boat | Seats |\n|---|---|\n" + rows).passages
    assert len(passages) > 3
    assert all(p.chunk.text.startswith("| Boat") and p.chunk.text.endswith("|\n") for p in passages)
    assert {p.table_header for p in passages[1:]} == {"| Boat | Seats |"}


@pytest.mark.parametrize("separator", [" ", "\n\n"])
@pytest.mark.parametrize("seed", range(5))
def test_an_edit_moves_only_nearby_boundaries(seed, separator):
    sentences = prose(seed, 1500)
    before = chunks(separator.join(sentences))
    sentences[20:20] = prose(seed + 100, 3)
    assert len(before) > 80
    assert len(set(chunks(separator.join(sentences))) - set(before)) <= 4


PIECES = st.sampled_from(
    [
        *"ab .。\n#|-",
        "\r\n",
        "e\u0301",
        "\u0301",
        "👩‍👩‍👧",
        "🇬🇧",
        "각",
        "\u200d",
        "\u0600",
        "汉",
        "Z",
    ]
)


@given(st.lists(PIECES, min_size=1, max_size=12), st.sampled_from(["markdown", "text"]))
def test_chunks_are_bounded_and_never_split_a_grapheme(pieces, reader):
    unit = "x" + "".join(pieces)
    text = unit * (9000 // len(unit.encode()) + 1)
    found = [passage.chunk for passage in layout(text, reader).passages]
    assert "".join(chunk.text for chunk in found) == text
    assert {chunk.end_char for chunk in found} <= {m.end() for m in regex.finditer(r"\X", text)}
    assert max(len(chunk.text.encode()) for chunk in found) <= LONGEST_UNIT_BYTES


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The bridge is open to all.", "en"),
        ("Die Brücke ist nicht offen.", "de"),
        ("大桥已经通车 (open)。", "zh"),
        ("橋が開通しました。", "ja"),
        ("Мост открыт.", "und-Cyrl"),
        ("123", "und"),
    ],
)
def test_language(text, language):
    assert guess_language(text) == language
