import json

import pytest

from claimtree import SourceError

TEXT = "# Ferry\n\nIt began in 1932. It has three boats.\n\n## Fares\n\nChildren travel free.\n"


def claims_file(project, *rows):
    path = project.docs.parent / "claims.jsonl"
    lines = (dict(zip(("doc_id", "claim", "quote"), row, strict=True)) for row in rows)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_claims_from_a_file_go_through_the_verifier(project):
    project.write("a.md", TEXT)
    path = claims_file(
        project,
        ("a.md", "The ferry began in 1932.", "it began in 1932"),
        ("missing.md", "Nothing.", "nothing at all"),
        ("a.md", "The ferry began in 1923.", "It began in 1923"),
        ("a.md", "Boats have fares.", "three boats.\n\n## Fares"),
    )
    report = project.compile(claims=path)
    assert project.column("SELECT quote FROM claims ORDER BY start_char") == [
        "It began in 1932",
        "three boats.\n\n## Fares",
    ]
    assert report.rejections == {"number_changed": 1}
    assert [(f.reason, f.line) for f in report.failures] == [("unknown_document", 2)]
    assert project.evidence("Do children travel free?").route == "source"


def test_the_file_is_remembered_and_its_changes_are_picked_up(project):
    project.write("a.md", TEXT)
    path = claims_file(project, ("a.md", "The ferry began in 1932.", "It began in 1932"))
    project.compile(claims=path)
    assert not project.compile().published
    claims_file(project, ("a.md", "The ferry has three boats.", "It has three boats"))
    project.compile()
    assert project.column("SELECT claim FROM claims") == ["The ferry has three boats."]
    path.unlink()
    with pytest.raises(SourceError, match="is gone"):
        project.compile()


def test_a_quote_that_ran_into_an_edited_chunk_is_dropped(project):
    project.write("a.md", TEXT)
    rows = [("a.md", "It is old.", "It began in 1932"), ("a.md", "Fares.", "boats.\n\n## Fares")]
    project.compile(claims=claims_file(project, *rows))
    project.write("a.md", TEXT.replace("Fares", "Prices"))
    project.compile(claims=claims_file(project))
    assert project.column("SELECT quote FROM claims") == ["It began in 1932"]


def test_documents_that_the_file_does_not_name_keep_their_claims(project):
    project.write("a.md", TEXT)
    project.write("b.md", "The boat is red.")
    project.compile()
    path = claims_file(project, ("a.md", "It is old.", "It began in 1932"))
    project.write("c.md", "The boat is new.")
    report = project.compile(claims=path, recompile=True)
    assert project.column("SELECT claim FROM claims ORDER BY doc_id") == [
        "It is old.",
        "The boat is red.",
    ]
    assert "does not name" in report.notes[0]
