import os

import pytest

from claimtree import SourceError
from claimtree import jsonl as jsonl_module
from claimtree.compile.read import files

WESTERN = "The café’s “menu” costs £5.\r\nIt is naïve – but good.\r\n"
CHINESE = "大桥于1932年通车，全长412米，是这座城市最长的桥梁。\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("Plain words.\n" * 90_000 + WESTERN, "cp1252"),
        (CHINESE, "gb18030"),
        ("大橋於1932年通車，全長412米，是這座城市最長的橋樑。\n", "big5"),
    ],
    ids=lambda value: value[:10],
)
def test_text_is_stored_as_decoded_with_its_line_ends(project, text, encoding):
    project.write("A.TXT", text.encode(encoding))
    report = project.compile()
    assert project.texts() == {"A.TXT": text}
    was_guessed = encoding in ("utf-16-le", "cp1252", "gb18030", "big5")
    assert any("--encoding" in note for note in report.notes) == was_guessed


def test_a_named_encoding_applies_only_to_files_that_are_not_utf8(project):
    project.write("old.txt", "Мост открыт.".encode("cp1251"))
    project.write("new.txt", "Мост закрыт.")
    project.compile(encoding="cp1251")
    assert project.texts() == {"old.txt": "Мост открыт.", "new.txt": "Мост закрыт."}


def test_damaged_utf8_is_reported_not_read_as_something_else(project):
    project.write("a.txt", CHINESE.encode() + b"\xff\n")
    project.write(
        "b.jsonl", f'{{"id": 1, "text": "{CHINESE[:-1]}"}}\n'.encode() + b'{"text": "\xff"}'
    )
    report = project.compile()
    assert [(f.reason, f.line) for f in report.failures] == [("encoding", 2), ("bad_record", 2)]
    assert project.texts() == {"1": CHINESE[:-1]}


def test_records(project):
    project.write(
        "sub/r.jsonl",
        [
            {
                "id": 7.0,
                "title": "Seven",
                "text": "One\u2028two.",
                "team": "a",
                "metadata": {"n": 1},
            },
            {"text": "No id."},
            {"ID": "caps", "Text": "Lone \ud83d surrogate\x00."},
            {"id": "blank", "text": ""},
        ],
    )
    assert project.compile().status == "done"
    rows = {row["doc_id"]: row for row in project.sql("FROM documents")}
    assert (rows["7"]["title"], rows["7"]["metadata"]) == ("Seven", {"team": "a", "n": 1})
    assert rows["blank"]["chars"] == 0
    texts = project.texts()
    assert texts.pop("7") == "One\u2028two."
    assert texts.pop("caps") == "Lone \ufffd surrogate\x00."
    ((generated, text),) = texts.items()
    assert generated.startswith("sub/r.jsonl#") and text == "No id."


def test_bad_input_costs_only_itself_and_is_new_only_once(project):
    lines = ['{"id": "a", "text": "Fine."}', "{broken", '{"id": "b", "body": "x"}', "[1]"]
    project.write("r.jsonl", "\n".join([*lines, '{"id": "a", "text": "Other."}', lines[0]]))
    project.write("photo.png", b"\x89PNG")
    project.write("blob", bytes(2000))
    first, second = project.compile(), project.compile()
    assert [(f.reason, f.line) for f in first.failures] == [
        ("binary", None),
        ("unsupported", None),
        ("bad_record", 2),
        ("bad_record", 3),
        ("bad_record", 4),
        ("duplicate_id", 5),
    ]
    assert "body" in first.failures[3].message
    assert project.texts() == {"a": "Fine."}
    assert (first.status, second.status, second.failure_count) == ("partial", "done", 6)


def test_clutter_links_and_the_store_are_passed_over(project):
    project.write("a.md", "Kept.")
    for name in (".hidden.md", ".git/config", "~$a.md", "a.md~"):
        project.write(name, "Skipped.")
    (project.docs / "loop").symlink_to(project.docs)
    (project.docs / "0-latest.md").symlink_to(project.docs / "a.md")
    project.store = project.docs / "store"
    project.compile()
    report = project.compile(sources=[project.docs, project.docs / "a.md"])
    assert (report.failures, project.texts()) == ([], {"a.md": "Kept."})


def test_a_pipe_and_a_dangling_link_are_reported_without_hanging(project):
    project.write("a.md", "Kept.")
    os.mkfifo(project.docs / "pipe.txt")
    (project.docs / "gone.md").symlink_to("nowhere")
    assert [f.reason for f in project.compile().failures] == ["unreadable", "unsupported"]


def test_input_past_the_limits_is_refused(project, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 50)
    monkeypatch.setattr(jsonl_module, "MAX_LINE_CHARS", 50)
    project.write("big.txt", "x" * 51)
    project.write("r.jsonl", [{"id": "long", "text": "x" * 200}, {"id": "next", "text": "Fine."}])
    assert [(f.reason, f.line) for f in project.compile().failures] == [
        ("too_large", None),
        ("bad_record", 1),
    ]
    assert list(project.texts()) == ["next"]


def test_a_missing_or_useless_source_publishes_nothing(project):
    with pytest.raises(SourceError, match="does not exist"):
        project.compile(sources=["nowhere"])
    project.write("a.pdf", b"%PDF")
    with pytest.raises(SourceError, match=r"a\.pdf: unsupported"):
        project.compile()
    assert not (project.store / "snapshots").exists()
