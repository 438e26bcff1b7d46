"""Replay recorded claims through both SDKs, from a local server that mixes in faults.

This measures the pipeline, not a model. Usage: python benchmarks/replay.py DATA
"""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

from data import rows, share, texts
from mutations import ALTERATIONS

import claimtree
from claimtree.compile import Job, run

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from model_server import HANG_UP, ModelServer, Response, claims_json, completion, error

TIMEOUT = 3.0
INVENTED = "an invented fact"


class Replay:
    """Half of all replies are faulty, and each of the rest carries invented quotes."""

    def __init__(self, claims: list[dict[str, Any]], documents: dict[str, str]) -> None:
        self.claims, self.documents = claims, documents
        self.faults: Counter[str] = Counter()
        self.invented = 0

    def __call__(self, call: Any) -> Any:
        passage = call.passage
        rng = Random(f"{passage}{call.attempt}")
        own = {doc_id for doc_id, text in self.documents.items() if passage in text}
        pairs = [
            (c["claim"], c["quote"])
            for c in self.claims
            if c["doc_id"] in own and c["quote"].lower() in passage.lower()
        ]
        fakes = ["The committee later denied the whole report in a letter"]
        for _, quote in rng.sample(pairs, min(3, len(pairs))):
            fakes.append(f"{quote}, which critics called a costly mistake")
            fakes += [mutate(rng, quote) or quote for mutate in ALTERATIONS["en"].values()]
        fakes = [fake for fake in fakes if fake.strip().lower() not in passage.lower()]
        self.invented += len(fakes)
        # The claim is harmless, so only the check of its quote can reject it.
        text = claims_json(pairs + [(INVENTED, fake) for fake in fakes])
        replies = {
            "code fence": completion(f"```json\n{text}\n```"),
            "think tags": completion(f'<think>Use {{"claims": []}}? }} No.</think>{text}'),
            "prose": completion(f"Here are the {{claims}}:\n{text}\nAnything else?"),
            "unescaped quotes": completion(text.replace('\\"', '"')),
            "raw newlines": completion(text.replace(" of ", "\nof ")),
            "cut off": completion(text[: len(text) // 2], "length"),
            "cut off, unannounced": completion(text[: len(text) // 2]),
            "junk": completion("I am sorry, what?"),
            "HTML 200": Response("<html>Gateway</html>"),
            "empty 200": Response({}),
            "429": error(429, "1302"),
            "500": error(500, "1234"),
            "hang-up": HANG_UP,
            "timeout": HANG_UP,
        }
        if rng.random() < 0.5:
            return completion(text)
        fault = rng.choice(list(replies))
        self.faults[fault] += 1
        time.sleep(TIMEOUT + 0.5 if fault == "timeout" else 0)
        return replies[fault]


def main(data: Path) -> None:
    claims, documents = rows(data / "claims/xquad-en.jsonl"), texts(data, "xquad-en")
    os.environ.update(ZHIPUAI_API_KEY="local.test-key", OPENAI_API_KEY="local-test-key")
    for model in ("zhipu:glm-4-flash-250414", "openai:replay"):
        replay = Replay(claims, documents)
        with ModelServer(replay) as server, tempfile.TemporaryDirectory() as folder:
            corpus = data / "xquad-en/corpus.jsonl"
            job = Job(
                sources=[corpus], store=folder, model=model, base_url=server.url, timeout=TIMEOUT
            )
            print(model)
            for attempt in (1, 2, 3):
                report = run(job)
                with claimtree.open(folder) as store:
                    stored = store.sql("SELECT doc_id, claim, quote FROM claims")
                wordings = {(row["doc_id"], " ".join(row["claim"].split())) for row in stored}
                kept = sum((c["doc_id"], c["claim"]) in wordings for c in claims)
                invented = [row for row in stored if row["claim"] == INVENTED]
                print(
                    f"  run {attempt}: {report.status}, {report.usage.calls} calls; "
                    f"claims stored {share(kept, len(claims))}; invented stored {len(invented)}"
                )
                if not report.usage.calls:
                    break
            print(f"  sent: {replay.faults.total()} faults, {replay.invented:,} invented quotes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
