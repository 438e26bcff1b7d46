"""The pipeline: read, plan, layout, extract, verify, publish. `pipeline` joins them."""

from claimtree.errors import require_compile_extra

require_compile_extra(
    "charset_normalizer", "markdown_it", "pyarrow", "rapidfuzz", "regex", "rjieba"
)

from claimtree.compile.job import Job  # noqa: E402
from claimtree.compile.local import run  # noqa: E402
from claimtree.compile.report import RunReport  # noqa: E402
from claimtree.compile.verify.verdicts import Located, Rejected  # noqa: E402
from claimtree.compile.verify.verifier import verify_quote  # noqa: E402

__all__ = ["Job", "Located", "Rejected", "RunReport", "run", "verify_quote"]
