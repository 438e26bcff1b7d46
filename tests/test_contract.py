import json
import tempfile
from pathlib import Path

from conftest import Project
from contract import check_evidence, check_tables
from hypothesis import given, settings
from hypothesis import strategies as st

import claimtree

MARKUP = [
    "# ",
    "\n## ",
    "\n",
    "\r\n",
    "\r",
    "\n\n",
    "\n===\n",
    "```",
    "| a |",
    "\n- ",
    "\n> ",
    ". ",
]
WORDS = [
    "The ferry has 96 seats",
    "大桥已经通车。",
    "\x00",
    "👩‍👩‍👧",
    "e\u0301",
    "[1] ",
    "long word " * 150,
]
PIECE = st.text(st.characters(codec="utf-8"), max_size=12) | st.sampled_from(MARKUP + WORDS)
TEXT = st.lists(PIECE, max_size=25).map("".join)


@settings(max_examples=50)
@given(st.lists(TEXT, min_size=1, max_size=4), st.booleans(), st.data())
def test_the_contract_holds_for_any_unicode(bodies, imported, data):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        texts = {f"r{i}": body for i, body in enumerate(bodies)}
        project.write("r.jsonl", [{"id": doc_id, "text": text} for doc_id, text in texts.items()])
        for i, body in enumerate(bodies):
            for suffix in ("md", "txt"):
                project.write(f"{i}.{suffix}", f"\ufeff{body}")
                texts[f"{i}.{suffix}"] = body

        claims = Path(folder, "claims.jsonl") if imported else None
        quotes = [
            (i, text[data.draw(st.integers(0, len(text))) :][:80]) for i, text in texts.items()
        ]
        if claims:
            lines = ({"doc_id": i, "claim": "it is so", "quote": q.swapcase()} for i, q in quotes)
            claims.write_text("".join(json.dumps(line) + "\n" for line in lines))
        project.compile(claims=claims)

        with claimtree.open(project.store) as store:
            check_tables(store, texts)
            for _, question in quotes[:4]:
                check_evidence(store.evidence(question, effort=data.draw(st.integers(1, 5))), texts)
