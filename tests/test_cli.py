import json
import re
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES
from model_server import error

from claimtree.cli.parser import build_parser
from claimtree.cli.reference import reference

ROOT = Path(__file__).parents[1]


def lines(out):
    return [json.loads(line) for line in out.splitlines()]


def test_compile_prints_one_report_and_sets_the_status(cli, project):
    project.write("a.md", "The boat is red.")
    status, out, err = cli("compile", project.docs, "--store", project.store, "--json")
    (report,) = lines(out)
    assert (status, report["runner"], report["claims"]) == (0, "local", {"exact": 1})
    assert err.startswith("Extractor: sentences (no model). No text will be sent anywhere.")
    project.write("b.jsonl", "{broken")
    assert [cli("compile", project.docs, "--store", project.store)[0] for _ in "12"] == [3, 0]
    status, out, _ = cli("status", "--store", project.store, "--json")
    assert (lines(out)[0]["claims"], lines(out)[0]["last_run"]["failure_count"]) == (1, 1)
    assert "Claims      1 (1 exact)" in cli("status", "--store", project.store)[1]


@pytest.mark.parametrize(
    "options",
    [
        ["--model", "gpt"],
        ["--model", "sentences", "--claims", "c.jsonl"],
        ["--base-url", "http://127.0.0.1/v1"],
        ["--model", "openai:x", "--base-url", "http://me:secret@127.0.0.1/v1"],
        ["--concurrency", "0"],
        ["--encoding", "klingon"],
        ["--force"],
    ],
)
def test_wrong_usage_exits_2_and_writes_nothing(cli, project, options):
    status, out, err = cli("compile", project.docs, "--store", project.store, *options)
    assert (status, out) == (2, "") and "--" in err and "secret" not in err
    assert not project.store.exists()


def test_a_failure_exits_1_with_its_cause(cli, project, server):
    server.script = lambda call: error(429, "1113", "余额不足")
    project.write("a.md", "The boat is red.")
    status, out, err = cli("compile", project.docs, "--store", project.store, "--json")
    assert (status, out) == (1, "") and "余额不足" in err and "Traceback" not in err


def test_a_missing_extra_says_what_to_install(cli, project, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    status, _, err = cli("compile", project.docs, "--model=openai:x", "--base-url=http://127.0.0.1")
    assert status == 1 and "claimtree[compile]" in err


def test_evidence_follows_the_contract(cli, example_store):
    questions = EXAMPLES / "questions.jsonl"
    status, out, _ = cli("evidence", "--questions", questions, "--store", example_store, "--json")
    first, *_, last = lines(out)
    assert (status, first["id"], last["route"], last["context"]) == (0, "crossing", "none", "")
    assert {"route", "confidence", "context", "tokens"} < first.keys()
    assert {"n", "kind", "doc_id", "start", "end", "text", "claims", "ref"} < set(
        first["evidence"][0]
    )
    assert "% saved" in cli("evidence", "--questions", questions, "--store", example_store)[1]


def test_verify_answers_every_line_in_order(cli, tmp_path):
    source = "The bridge opened in 1932."
    rows = [
        {"source": source, "quote": "bridge opened"},
        {"source": source},
        {"source": source, "quote": "bridge opened", "claim": "It opened in 1933."},
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, out, err = cli("verify", "pairs.jsonl", "--json")
    assert [(r["match"], r["start"], r["end"], r["reason"]) for r in lines(out)] == [
        ("exact", 4, 17, None),
        ("rejected", None, None, "malformed"),
        ("rejected", None, None, "claim_number"),
    ]
    assert status == 1 and 'pairs.jsonl:2: no "quote" field' in err


def test_text_cannot_act_on_the_terminal_and_survives_json(cli, project):
    text = "Red \x1b[31m boat \x9b\u2028\r\n here."
    project.write("a.txt", text)
    project.compile()
    for command in (["evidence", "red boat"], ["sql", "SELECT text FROM chunks"]):
        out = cli(*command, "--store", project.store)[1]
        assert "boat" in out and not re.search("[\x1b\x9b]", out)
    query = "SELECT text, 'nan'::DOUBLE AS x, 1.5 AS d, DATE '2020-01-02' AS day FROM chunks"
    assert lines(cli("sql", query, "--store", project.store, "--json")[1]) == [
        {"text": text, "x": None, "d": 1.5, "day": "2020-01-02"}
    ]


def test_every_option_has_help_and_the_reference_is_current():
    assert all(action.help for c in build_parser()[1].values() for action in c._actions)
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run: make docs"


@pytest.mark.parametrize("page", ["README.md", "docs/querying.md", "docs/compiling.md"])
def test_the_python_examples_run(cli, tmp_path, capsys, page):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    cli("compile", "examples/corpus", "--store", "store")
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        if "claimtree.flows" not in code:
            exec(code, {})
    assert capsys.readouterr().out
