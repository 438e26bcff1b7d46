import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from model_server import ModelServer

import claimtree
from claimtree.cli.main import main
from claimtree.compile import Job, run
from claimtree.models import retry

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

EXAMPLES = Path(__file__).parents[1] / "examples"
KEY = "test-id.s3cret-key"


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """No test may use a real key, a real provider or the user's Prefect profile."""
    for name in list(os.environ):
        if name.startswith(("ZHIPUAI_", "OPENAI_", "PREFECT_", "CLAIMTREE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


class Project:
    """A source folder and its store."""

    def __init__(self, folder):
        self.docs, self.store = folder / "docs", folder / "store"
        self.docs.mkdir()

    def write(self, name, content):
        path = self.docs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def compile(self, **options):
        return run(Job(**{"sources": [self.docs], "store": self.store, **options}))

    def sql(self, query):
        with claimtree.open(self.store) as store:
            return store.sql(query)

    def column(self, query):
        return [next(iter(row.values())) for row in self.sql(query)]

    def texts(self):
        query = (
            "SELECT doc_id, string_agg(text, '' ORDER BY start_char) AS t FROM chunks GROUP BY 1"
        )
        return {row["doc_id"]: row["t"] for row in self.sql(query)}

    def evidence(self, question, **options):
        with claimtree.open(self.store) as store:
            return store.evidence(question, **options)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def example_store(tmp_path_factory):
    store = tmp_path_factory.mktemp("example") / "store"
    run(Job(sources=[EXAMPLES / "corpus"], store=store, model="sentences"))
    return store


@pytest.fixture
def server(monkeypatch):
    quick = {action: (tries, 0.001, 0.002) for action, (tries, _, _) in retry._SCHEDULES.items()}
    monkeypatch.setattr(retry, "_SCHEDULES", quick)
    with ModelServer() as running:
        # Whatever a test leaves unsaid, calls go to this server.
        for provider in ("ZHIPUAI", "OPENAI"):
            monkeypatch.setenv(f"{provider}_BASE_URL", running.url)
            monkeypatch.setenv(f"{provider}_API_KEY", KEY)
        yield running


@pytest.fixture(params=["zhipu:glm-4-flash-250414", "openai:local"])
def model(request, server):
    return request.param


@pytest.fixture
def cli(capsys):
    """Run a command; returns its status, stdout and stderr."""

    def invoke(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return invoke
