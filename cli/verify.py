"""claimtree verify"""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from claimtree.cli.output import show, show_json, warn
from claimtree.compile import Located, Rejected, verify_quote
from claimtree.jsonl import read_lines
from claimtree.terms import well_formed


def run(arguments: Namespace) -> int:
    """A broken line gets its own line of output too, so that the two files stay in step."""
    status = 0
    for line in read_lines(Path(arguments.pairs)):
        names = ["source", "quote"] + ["claim"] * (line.get("claim") not in (None, ""))
        verdict: Located | Rejected
        if problem := line.lacks_text(*names):
            warn(f"claimtree: {arguments.pairs}:{line.number}: {problem}")
            verdict, status = Rejected("malformed", problem), 1
        else:
            verdict = verify_quote(*(well_formed(line.get(name)) for name in names))

        record = dict.fromkeys(("match", "start", "end", "reason", "score", "detail"))
        if isinstance(verdict, Located):
            record |= asdict(verdict)
            text = f"{verdict.match} at {verdict.start}-{verdict.end}"
        else:
            record |= asdict(verdict) | {"match": "rejected"}
            text = f"rejected, {verdict.reason}: {verdict.detail}"
        if arguments.json:
            show_json(record)
        else:
            show(f"{line.number}: {text}")
    return status
