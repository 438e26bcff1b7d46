import shutil
import threading

import pytest
from model_server import error, well_behaved

from claimtree import SourceError

MODEL = "openai:local"


def sections(*words):
    return "".join(f"## On {word}\n\nThe {word} boat leaves early.\n\n" for word in words)


def test_only_new_text_reaches_the_model(project, server):
    project.write("a.md", sections("red", "green", "blue"))
    project.write("copy.md", sections("red", "green", "blue"))
    assert project.compile(model=MODEL).usage.calls == 3

    again = project.compile()
    assert (again.usage.calls, again.published, again.snapshot) == (0, False, 1)
    assert len(list((project.store / "ledger").iterdir())) == 2

    (project.docs / "copy.md").rename(project.docs / "renamed.md")
    assert project.compile(prune=True).usage.calls == 0

    shutil.rmtree(project.store / "replies")
    project.write("a.md", sections("white", "red", "blue"))
    assert project.compile().usage.calls == 1
    assert [e.doc_id for e in project.evidence("green boat", effort=1).evidence] == ["renamed.md"]


def test_a_change_of_metadata_costs_no_call(project, server):
    project.write("r.jsonl", [{"id": "a", "text": "The boat leaves early.", "team": "x"}])
    project.compile(model=MODEL)
    project.write("r.jsonl", [{"id": "a", "text": "The boat leaves early.", "team": "y"}])
    assert project.compile().usage.calls == 0
    assert project.column("SELECT metadata.team FROM documents") == ["y"]


def test_a_new_model_recompiles_only_when_asked_and_a_failure_loses_nothing(project, server):
    project.write("a.md", sections("red"))
    project.compile(model="sentences")
    report = project.compile(model=MODEL)
    assert report.usage.calls == 0 and "--recompile" in report.notes[0]

    server.script = lambda call: error(500, "1234")
    assert project.compile(recompile=True).status == "partial"
    assert project.column("SELECT extractor FROM claims") == ["sentences"]
    server.script = well_behaved
    project.compile()
    assert project.column("SELECT extractor FROM claims") == [MODEL]


def test_updates_give_the_same_tables_as_a_fresh_compile(project, tmp_path, monkeypatch):
    monkeypatch.setattr("claimtree.compile.plan.SHARD_DOCUMENTS", 2)

    def tables():
        names = ("documents", "nodes", "blocks", "chunks", "claims")
        return [project.sql(f"FROM {name} ORDER BY ALL") for name in names]

    for name in "abcde":
        project.write(f"{name}.md", sections(f"{name}1", f"{name}2"))
    project.compile()
    project.write("b.md", sections("new", "b2"))
    project.write("f.md", sections("f1"))
    (project.docs / "c.md").unlink()
    assert project.compile().documents["gone"] == 1
    project.compile(prune=True)
    assert [project.evidence(word).route for word in ("b1", "c1")] == ["none", "none"]
    assert "a2" in project.evidence("a2").context
    updated = tables()
    project.store = tmp_path / "fresh"
    project.compile()
    assert tables() == updated


def test_prune_keeps_what_could_not_be_read_and_refuses_a_mass_removal(project):
    for name in "abc":
        project.write(f"{name}.txt", f"Boat {name}.")
    project.compile()
    project.write("a.txt", bytes(100))
    assert project.compile(prune=True).totals.documents == 3
    for name in "abc":
        (project.docs / f"{name}.txt").unlink()
    with pytest.raises(SourceError, match="--force"):
        project.compile(prune=True)
    assert project.compile(prune=True, force=True).totals.documents == 0
    assert (project.sql("FROM claims"), project.evidence("boat").route) == ([], "none")


def test_a_file_also_compiled_alone_is_still_pruned_with_its_folder(project):
    paths = [project.write(f"{name}.txt", f"Boat {name}.") for name in "abcde"]
    project.compile(sources=[paths[0]])
    project.compile()
    project.compile(sources=[project.write("b.txt", "Edited.")])
    for path in paths[:2]:
        path.unlink()
    assert project.compile(prune=True).documents["removed"] == 2


def test_an_id_from_another_source_is_skipped_unless_replaced(project, tmp_path):
    project.write("a.txt", "First.")
    project.compile()
    other = tmp_path / "a.txt"
    other.write_text("Second.")
    assert [f.reason for f in project.compile(sources=[other]).failures] == ["id_conflict"]
    assert project.texts() == {"a.txt": "First."}
    project.compile(sources=[other], replace=True)
    assert project.texts() == {"a.txt": "Second."}


def test_a_moved_source_is_the_same_source(project, tmp_path):
    for name in "abc":
        project.write(f"{name}.txt", f"Boat {name}.")
    project.compile()
    project.docs = project.docs.rename(tmp_path / "moved")
    project.write("a.txt", "Edited.")
    assert project.compile().status == "done"
    assert project.texts()["a.txt"] == "Edited."
    assert set(project.column("SELECT source_root FROM documents")) == {str(project.docs)}


def test_a_run_that_loses_the_race_to_publish_loses_no_update(project, server, tmp_path):
    project.write("a.md", sections("red"))
    rival = tmp_path / "b.md"
    rival.write_text(sections("blue"))
    once = threading.Lock()

    def publish_meanwhile(call):
        if once.acquire(blocking=False):
            project.compile(sources=[rival], model=MODEL)
        return well_behaved(call)

    server.script = publish_meanwhile
    report = project.compile(model=MODEL)
    assert (report.snapshot, report.usage.calls) == (2, 1)
    assert set(project.texts()) == {"a.md", "b.md"}
    assert len(list((project.store / "data/chunks").iterdir())) == 2
