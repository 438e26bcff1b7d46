"""The compile flow: a task per shard, and the run's report as an artifact."""

import textwrap
from collections.abc import Callable
from typing import Any, cast

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.states import Failed
from prefect.task_runners import ThreadPoolTaskRunner
from prefect.utilities.annotations import quote

from claimtree.compile.build import Builder, Built
from claimtree.compile.job import Job
from claimtree.compile.pipeline import SHARDS_IN_FLIGHT, execute
from claimtree.compile.plan import Work
from claimtree.compile.preflight import set_up
from claimtree.compile.report import RunReport, summary
from claimtree.errors import ClaimtreeError
from claimtree.terminal import inert


# The store is the only cache, and the only record of progress that outlives Prefect's own server.
@task(name="build-shard", cache_policy=NO_CACHE, persist_result=False)
def build_shard(builder: Builder, batch: list[Work]) -> Built:
    try:
        return builder.build(batch)
    except ClaimtreeError as error:
        return cast(Built, _failed(error))


@flow(
    name="claimtree-compile",
    task_runner=cast(Any, ThreadPoolTaskRunner(max_workers=SHARDS_IN_FLIGHT)),
    persist_result=False,
)
def compile_flow(job: Job) -> RunReport:
    """Compile the job's sources into its store."""
    try:
        report = execute(set_up(job), "prefect", _submit, get_run_logger().info)
    except ClaimtreeError as error:
        return cast(RunReport, _failed(error))
    # Indented, the report is a code block: nothing in a file's name can become markup.
    text = textwrap.indent(inert(summary(report)), "    ")
    create_markdown_artifact(
        f"# Compile run: {report.status}\n\n{text}\n",
        key="claimtree-report",
        description=f"Run {report.run_id}",
    )
    return report


def _failed(error: ClaimtreeError) -> object:
    """Prefect raises a failed state's error in the caller, without logging a traceback for it."""
    return Failed(message=inert(str(error)), data=error)


def _submit(builder: Builder, batch: list[Work]) -> Callable[[], Built]:
    # Unquoted, Prefect would walk every document in search of futures.
    return build_shard.submit(builder, cast(list[Work], quote(batch))).result
