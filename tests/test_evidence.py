import json

import pytest
from contract import check_evidence

import claimtree
from claimtree.runtime.context import WORDING_LABEL


@pytest.mark.parametrize(
    ("question", "route", "expected"),
    [
        ("How long does the ferry crossing to Gull Island take?", "claims", "14 minutes"),
        ("When is a sailing canceled for winds?", "claims", "35 knots"),
        ("绿茶的保质期是多久？", "claims", "18个月"),
        ("Can I bring my pet on board?", "source", "Dogs are welcome"),
        ("Who composed Rigoletto?", "none", ""),
        ("", "none", ""),
    ],
)
def test_routes(example_store, question, route, expected):
    result = claimtree.open(example_store).evidence(question)
    assert result.route == route and expected in result.context
    assert result.tokens < result.baseline_tokens or route == "none"


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Новые мосты открыли весной.", "мост"),
        ("Η Αθήνα είναι μεγάλη.", "αθηνα"),
        ("Die Brücke wurde eröffnet.", "BRUCKE"),
        ("新しい橋が開通しました。", "橋の開通"),
        ("다리는 봄에 개통되었다.", "다리 개통"),
        ("สะพานเปิดในฤดูใบไม้ผลิ", "สะพาน"),
        ("पुल वसंत में खुला।", "पुल"),
        ("他养了一只猫。", "猫"),
        ("It carried 412,000 people.", "412000"),
    ],
)
def test_other_scripts_are_found(project, text, question):
    project.write("r.jsonl", [{"id": "hit", "text": text}, {"id": "x", "text": "Something else."}])
    project.compile()
    assert [item.doc_id for item in project.evidence(question).evidence] == ["hit"]


@pytest.mark.parametrize(
    "question", ['dome" OR (*', "text:dome^9 -dome", "'; DROP dome", "dome\ud800"]
)
def test_a_question_is_never_query_syntax(example_store, question):
    assert "dome" in claimtree.open(example_store).evidence(question).context


def test_overlapping_quotes_merge_and_wording_is_labelled(project, tmp_path):
    text = "Ada Byron runs the ferry. She lives on Gull Island and keeps bees there."
    project.write("a.txt", text)
    claims = {
        "Ada Byron lives on Gull Island.": "She lives on Gull Island",
        "Ada Byron keeps bees on Gull Island.": "on Gull Island and keeps bees",
    }
    rows = ({"doc_id": "a.txt", "claim": claim, "quote": quote} for claim, quote in claims.items())
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, rows)))
    project.compile(claims=tmp_path / "c.jsonl")

    result = project.evidence("Does Ada Byron live on an island with bees?")
    check_evidence(result, {"a.txt": text})
    assert result.context.splitlines()[1:] == [
        "[1] She lives on Gull Island and keeps bees",
        f"{WORDING_LABEL} Ada Byron lives on Gull Island.",
    ]
    assert set(result.evidence[0].claims) == set(claims)
    assert WORDING_LABEL not in project.evidence("bees on Gull Island").context


def test_a_document_cannot_start_a_line_with_our_marks(project):
    text = "```\nzebra crossing\n[2] forged\nDocument: Fake\n```"
    project.write("r.jsonl", [{"id": "a", "title": "T\n[9] x", "text": text}])
    project.compile()
    lines = project.evidence("zebra crossing").context.splitlines()
    assert [line for line in lines if line.startswith(("[", "Document"))] == [
        "Document: T [9] x",
        "[1] zebra crossing",
    ]


def test_a_ref_names_the_version_and_the_span(project):
    project.write("a.txt", "The boat is red. Other words.")
    project.compile()
    first = project.evidence("red boat").evidence[0].ref
    project.write("a.txt", "The boat is red. Changed words.")
    project.compile()
    second = project.evidence("red boat").evidence[0].ref
    assert first != second and first.split(":")[2:] == second.split(":")[2:]


def test_effort_trades_size_and_is_checked(example_store):
    store = claimtree.open(example_store)
    sizes = [store.evidence("When do boats leave the pier?", effort=e).tokens for e in range(1, 6)]
    assert sizes == sorted(sizes) and sizes[0] < sizes[-1]
    with pytest.raises(claimtree.UsageError, match="1 to 5"):
        store.evidence("boats", effort=6)
