"""claimtree status"""

from argparse import Namespace
from dataclasses import asdict

import claimtree
from claimtree.cli.output import show, show_json
from claimtree.terminal import breakdown


def run(arguments: Namespace) -> int:
    with claimtree.open(arguments.store) as store:
        status = store.status()
    if arguments.json:
        show_json(asdict(status))
        return 0
    rows = {
        "Snapshot": f"{status.snapshot}, of {status.created_at}",
        "Format": f"version {status.format_version}, {status.bytes / 1e6:,.2f} MB",
        "Extractor": status.extractor + (f" at {status.base_url}" if status.base_url else ""),
        "Documents": f"{status.documents:,}",
        "Chunks": breakdown(status.chunks_by_state),
        "Claims": breakdown(status.claims_by_match),
        "Rejections": breakdown(status.rejections_by_reason),
    }
    if last := status.last_run:
        detail = last["error"] or f"failures: {last['failure_count']:,}"
        rows["Last run"] = f"{last['status']}, started {last['started_at']}; {detail}"
    show("\n".join(f"{name:<11} {value}" for name, value in rows.items()))
    return 0
