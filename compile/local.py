"""The local runner: the pipeline's steps on plain threads."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from claimtree.compile.job import Job
from claimtree.compile.pipeline import SHARDS_IN_FLIGHT, execute
from claimtree.compile.preflight import set_up
from claimtree.compile.report import RunReport


def run(job: Job, *, say: Callable[[str], None] | None = None) -> RunReport:
    """Compile in this process. `say` gets lines of progress; by default they are logged."""
    setup = set_up(job)
    with ThreadPoolExecutor(SHARDS_IN_FLIGHT, thread_name_prefix="claimtree-shard") as pool:
        return execute(
            setup,
            "local",
            lambda builder, batch: pool.submit(builder.build, batch).result,
            say or logging.getLogger("claimtree").info,
        )
