"""Before a run: check its paths, and settle which extractor it uses and where text will go."""

import os
from dataclasses import dataclass
from pathlib import Path

from claimtree.compile.extract.imported import IMPORTED
from claimtree.compile.extract.sentences import SENTENCES
from claimtree.compile.job import Job, check_base_url
from claimtree.errors import (
    ProviderError,
    SourceError,
    StoreError,
    UsageError,
    require_compile_extra,
)
from claimtree.models.chat import Endpoint
from claimtree.models.providers import PROVIDERS
from claimtree.storage.backend import Backend, LocalBackend
from claimtree.storage.ledger import recorded_runs
from claimtree.storage.snapshots import FOLDERS, Settings, latest_snapshot

DEFAULT_MODEL = "zhipu:glm-4-flash-250414"


@dataclass(frozen=True, slots=True)
class Setup:
    job: Job
    roots: list[Path]
    backend: Backend
    settings: Settings
    endpoint: Endpoint | None

    @property
    def announcement(self) -> str:
        if self.endpoint:
            return f"Extractor: {self.endpoint.name}. Text will be sent to {self.endpoint.base_url}"
        file = self.settings.claims_file
        name = f"claims from {file}" if file else f"{SENTENCES} (no model)"
        return f"Extractor: {name}. No text will be sent anywhere."


def set_up(job: Job) -> Setup:
    """Raises for all that can be known to be wrong before any work. Writes nothing."""
    roots = list(dict.fromkeys(map(_absolute, job.sources)))
    for root in roots:
        if not os.path.exists(root):
            raise SourceError(f"the source {root} does not exist or cannot be reached")
    backend = LocalBackend(job.store)
    settings = _settings(job, _remembered(backend))
    endpoint = None
    if settings.base_url:
        provider, _, model = settings.extractor.partition(":")
        require_compile_extra(PROVIDERS[provider].sdk)
        endpoint = Endpoint(provider, model, settings.base_url, job.timeout, job.max_output_tokens)
    return Setup(job, roots, backend, settings, endpoint)


def _absolute(given: str | Path) -> Path:
    """A link keeps its own name, which is its document's id or marks a source that is swapped."""
    path = Path(given).expanduser()
    return path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name


def _remembered(backend: Backend) -> Settings | None:
    if snapshot := latest_snapshot(backend):
        return snapshot.settings
    folder = Path(backend.location)
    names = os.listdir(folder) if folder.exists() else []
    visible = {name for name in names if not name.startswith(".") and name != "lost+found"}
    if visible and not ("ledger" in visible and visible <= set(FOLDERS)):
        raise StoreError(f"{folder} is not a store and not empty; give --store a new folder")
    # A first run that paid for replies but never published has chosen the extractor too.
    if backend.list("replies"):
        return next((Settings(**run["settings"]) for run in recorded_runs(backend)), None)
    return None


def _settings(job: Job, remembered: Settings | None) -> Settings:
    extractor = job.model or (remembered and remembered.extractor)
    if not extractor:
        extractor = DEFAULT_MODEL if job.claims is None and PROVIDERS["zhipu"].key() else SENTENCES
    if job.claims is None and extractor not in (SENTENCES, IMPORTED):
        return _model_settings(job, extractor, remembered)
    if job.base_url:
        raise UsageError("--base-url needs --model zhipu:NAME or --model openai:NAME")
    if job.claims is not None:
        if not os.path.isfile(path := _absolute(job.claims)):
            raise SourceError(f"the claims file {path} does not exist or is not a regular file")
        return Settings(IMPORTED, claims_file=str(path))
    if remembered and extractor == IMPORTED:
        if not os.path.isfile(remembered.claims_file or ""):
            raise SourceError(
                f"this store takes its claims from {remembered.claims_file}, which is gone; "
                "pass --claims FILE, or --model to change the extractor"
            )
        return remembered
    return Settings(SENTENCES)


def _model_settings(job: Job, extractor: str, remembered: Settings | None) -> Settings:
    name = extractor.partition(":")[0]
    provider = PROVIDERS[name]
    same = remembered if remembered and remembered.extractor.startswith(f"{name}:") else None
    from_environment = os.environ.get(provider.url_variable)
    if from_environment and not job.base_url:
        check_base_url(from_environment, provider.url_variable)
    url = job.base_url or from_environment or (same and same.base_url) or provider.default_url
    url = url.rstrip("/")

    # A server of one's own often takes no key, unless this store has needed one for it before.
    has_key = bool(provider.key())
    needed_before = same and same.needs_key and (not job.base_url or url == same.base_url)
    if not has_key and (name == "zhipu" or url == provider.default_url or needed_before):
        subject = f"this store is compiled with {extractor}, which" if same else extractor
        raise ProviderError(
            f"{subject} needs a key: set {provider.key_variable}, or choose another --model"
        )
    return Settings(extractor, url, needs_key=has_key)
