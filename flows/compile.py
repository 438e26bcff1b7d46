"""The compile flow: a task per shard, and the run's report as an artifact."""

import textwrap
from collections.abc import Callable
from typing import Any, cast

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner
from prefect.utilities.annotations import quote

from claimtree.compile.build import Builder, Built
from claimtree.compile.job import Job
from claimtree.compile.pipeline import SHARDS_IN_FLIGHT, execute
from claimtree.compile.plan import Work
from claimtree.compile.preflight import set_up
from claimtree.compile.report import RunReport, summary
from claimtree.terminal import inert


# The store is the only cache, and the only record of progress that outlives Prefect's own server.
@task(name="build-shard", cache_policy=NO_CACHE, persist_result=False)
def build_shard(builder: Builder, batch: list[Work]) -> Built:
    return builder.build(batch)


@flow(
    name="claimtree-compile",
    task_runner=cast(Any, ThreadPoolTaskRunner(max_workers=SHARDS_IN_FLIGHT)),
    persist_result=False,
)
def compile_flow(job: Job) -> RunReport:
    """Compile the job's sources into its store."""
    report = execute(set_up(job), "prefect", _submit, get_run_logger().info)
    # Indented, the report is a code block: nothing in a file's name can become markup.
    text = textwrap.indent(inert(summary(report)), "    ")
    create_markdown_artifact(
        f"# Compile run: {report.status}\n\n{text}\n",
        key="claimtree-report",
        description=f"Run {report.run_id}",
    )
    return report


def _submit(builder: Builder, batch: list[Work]) -> Callable[[], Built]:
    # Unquoted, Prefect would walk every document in search of futures.
    return build_shard.submit(builder, cast(list[Work], quote(batch))).result
