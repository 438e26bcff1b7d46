"""claimtree evidence"""

from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import claimtree
from claimtree.cli.output import show, show_json
from claimtree.errors import SourceError
from claimtree.jsonl import read_lines
from claimtree.records import EvidenceResult
from claimtree.terminal import breakdown


def run(arguments: Namespace) -> int:
    many = arguments.questions is not None
    questions = _read_questions(Path(arguments.questions)) if many else [(None, arguments.question)]
    routes: Counter[str] = Counter()
    tokens = baseline = 0
    with claimtree.open(arguments.store) as store:
        for question_id, question in questions:
            result = store.evidence(question, effort=arguments.effort)
            if arguments.json:
                show_json({"id": question_id, **asdict(result)})
            else:
                show(f"Q: {question}\n{_described(result)}\n" if many else _described(result))
            routes[result.route] += 1
            tokens, baseline = tokens + result.tokens, baseline + result.baseline_tokens
    if many and not arguments.json:
        show(f"Questions by route: {breakdown(routes)}. In all, {_saving(tokens, baseline)}")
    return 0


def _read_questions(path: Path) -> list[tuple[Any, str]]:
    """All of them, so that a broken line is found before any answer is printed."""
    questions = []
    for line in read_lines(path):
        if problem := line.lacks_text("question"):
            raise SourceError(f"{path}:{line.number}: {problem}")
        questions.append((line.get("id") if line.key("id") else line.number, line.get("question")))
    return questions


def _described(result: EvidenceResult) -> str:
    if result.route == "none":
        return "Route: none. Nothing in the store matches the question."
    places = ", ".join(f"[{e.n}] {e.doc_id} {e.start}-{e.end}" for e in result.evidence)
    return (
        f"{result.context}\n\nCitations: {places}\n"
        f"Route: {result.route} (confidence {result.confidence:.2f}); "
        + _saving(result.tokens, result.baseline_tokens)
    )


def _saving(tokens: int, baseline: int) -> str:
    saved = f": {1 - tokens / baseline:.0%} saved" if tokens < baseline else ""
    return f"an estimated {tokens:,} tokens against {baseline:,} for the best five chunks{saved}"
