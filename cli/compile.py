"""claimtree compile"""

from argparse import Namespace
from dataclasses import fields

from claimtree import flows
from claimtree.cli.output import ProgressLine, show, show_json, warn
from claimtree.compile import Job, RunReport
from claimtree.compile import run as run_locally
from claimtree.compile.preflight import set_up
from claimtree.compile.progress import PROGRESS_PREFIX
from claimtree.compile.report import summary
from claimtree.flows.api import api_is_configured


def run(arguments: Namespace) -> int:
    given = {field.name: getattr(arguments, field.name) for field in fields(Job)}
    job = Job(**{name: value for name, value in given.items() if value is not None})
    runner = arguments.runner or ("prefect" if api_is_configured() else "local")
    report = _with_prefect(job) if runner == "prefect" else _without_prefect(job)
    if arguments.json:
        warn(summary(report))
        show_json(report.to_dict())
    else:
        show(summary(report))
    return 3 if report.status == "partial" else 0


def _with_prefect(job: Job) -> RunReport:
    set_up(job)  # A mistake should not have to wait for Prefect to start.
    warn("Starting the Prefect flow.")
    return flows.compile_flow(job)


def _without_prefect(job: Job) -> RunReport:
    line = ProgressLine(PROGRESS_PREFIX)
    try:
        return run_locally(job, say=line.say)
    finally:
        line.clear()
