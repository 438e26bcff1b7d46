"""Read the benchmark data. docs/benchmarks.md describes the folder."""

import json
from pathlib import Path
from typing import Any


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def texts(data: Path, name: str) -> dict[str, str]:
    return {row["id"]: row["text"] for row in rows(data / name / "corpus.jsonl")}


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})"
