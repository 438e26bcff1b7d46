"""Compile a corpus, check the contract against its source text, and ask questions of it.

Usage: python benchmarks/corpus.py SOURCE [CLAIMS_FILE]

SOURCE is a question set's folder, or a folder of text files, which is asked its own sentences.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import Any

from data import rows, share

import claimtree
from claimtree.compile import Job, run

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from contract import check_evidence, check_tables

_OWN_SENTENCES = """
    SELECT quote AS question, [{'doc_id': doc_id, 'start': start_char, 'end': end_char}] AS evidence
    FROM claims WHERE length(quote) BETWEEN 80 AND 200 ORDER BY claim_id LIMIT 500"""


def is_delivered(question: dict[str, Any], result: claimtree.EvidenceResult) -> bool:
    """Whether every gold span lies inside one piece of evidence, give or take a character."""
    return all(
        any(
            e.doc_id == gold["doc_id"] and e.start <= gold["start"] + 1 and gold["end"] - 1 <= e.end
            for e in result.evidence
        )
        for gold in question["evidence"]
    )


def main(source: Path, claims: str | None) -> None:
    is_set = (source / "questions.jsonl").exists()
    if is_set:
        texts = {row["id"]: row["text"] for row in rows(source / "corpus.jsonl")}
    else:
        files = (path for path in source.rglob("*") if path.is_file())
        texts = {
            p.relative_to(source).as_posix(): p.read_bytes().decode("utf-8-sig") for p in files
        }

    with tempfile.TemporaryDirectory() as folder:
        sources = [source / "corpus.jsonl" if is_set else source]
        model = None if claims else "sentences"
        report = run(Job(sources=sources, store=folder, model=model, claims=claims))
        store = claimtree.open(folder)
        check_tables(store, texts)
        status = store.status()
        print(
            f"{status.documents:,} documents, {status.chunks:,} chunks, {status.claims:,} claims "
            f"in {report.seconds:.1f} s; {status.bytes / 1e6:.1f} MB; the contract holds"
        )
        questions = rows(source / "questions.jsonl") if is_set else store.sql(_OWN_SENTENCES)
        answered, times = [], []
        for question in questions:
            started = time.perf_counter()
            result = store.evidence(question["question"])
            times.append(time.perf_counter() - started)
            check_evidence(result, texts)
            answered.append((result, is_delivered(question, result)))

    hits = [delivered for result, delivered in answered if result.route == "claims"]
    print(f"All evidence delivered: {share(sum(d for _, d in answered), len(answered))}")
    print(f"Route claims: {share(len(hits), len(answered))}")
    print(f"Of those, lacking evidence: {share(hits.count(False), len(hits))}")
    print(
        f"Mean tokens {mean(r.tokens for r, _ in answered):.0f}, against "
        f"{mean(r.baseline_tokens for r, _ in answered):.0f}; median {median(times) * 1000:.0f} ms"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None)
