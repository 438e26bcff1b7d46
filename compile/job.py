"""What a run is asked to do."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from claimtree.compile.extract.sentences import SENTENCES
from claimtree.errors import UsageError
from claimtree.models.providers import PROVIDERS

MAX_CONCURRENCY = 1024


@dataclass(frozen=True, kw_only=True)
class Job:
    """The options of `claimtree compile`. Keys come from the environment, never from here."""

    sources: Sequence[str | Path]
    store: str | Path
    model: str | None = None
    base_url: str | None = None
    claims: str | Path | None = None
    concurrency: int = 8
    timeout: float = 120.0
    max_output_tokens: int = 4000
    encoding: str | None = None
    prune: bool = False
    force: bool = False
    replace: bool = False
    recompile: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.sources, str | os.PathLike) or not self.sources:
            raise UsageError("sources must be a list of one or more files or folders")
        if not all(map(os.fspath, [*self.sources, self.store])):
            raise UsageError("a source or the store is an empty path; write . for this folder")
        if self.model not in (None, SENTENCES):
            provider, _, name = str(self.model).partition(":")
            if provider not in PROVIDERS or not name.strip():
                raise UsageError(
                    f"--model must be sentences, zhipu:NAME or openai:NAME, not {self.model!r}"
                )
        if self.claims is not None and (self.model or self.base_url):
            raise UsageError("--claims takes the place of --model and --base-url; give only one")
        if self.base_url is not None:
            check_base_url(self.base_url, "--base-url")
        if not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise UsageError(f"--concurrency must be from 1 to {MAX_CONCURRENCY}")
        if not 0 < self.timeout < math.inf or self.max_output_tokens < 1:
            raise UsageError("--timeout and --max-output-tokens must be greater than 0")
        if self.force and not self.prune:
            raise UsageError("--force applies only to --prune")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"--encoding {self.encoding!r} is not a known text encoding") from None


def check_base_url(url: str, origin: str) -> None:
    """The address is logged and stored, so it must hold no secret. The errors don't repeat it."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web:
        raise UsageError(f"{origin} must be an http or https URL, such as http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError(
            f"{origin} must not hold a user, password or query; "
            "put the key in ZHIPUAI_API_KEY or OPENAI_API_KEY"
        )
