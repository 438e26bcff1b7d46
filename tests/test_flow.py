"""The Prefect flow, against a real Prefect server on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from conftest import KEY
from model_server import error

from claimtree import flows
from claimtree.flows.api import api_is_configured

CLI = "import sys; from claimtree.cli.main import main; sys.exit(main())"
SMALL_SHARDS = "import claimtree.compile.plan as plan; plan.SHARD_DOCUMENTS = 2; "


@pytest.fixture(scope="module")
def prefect_api(tmp_path_factory):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    environment = {name: v for name, v in os.environ.items() if not name.startswith("PREFECT_")}
    environment |= {**flows._ENVIRONMENT, "PREFECT_HOME": str(tmp_path_factory.mktemp("prefect"))}
    command = [Path(sys.executable).with_name("prefect"), "server", "start", "--no-ui"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    with (
        subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False) as api,
    ):
        try:
            eventually(lambda: process.poll() is not None or is_up(api))
            yield api
        finally:
            process.terminate()


def is_up(api):
    try:
        return api.get("/health").is_success
    except httpx.TransportError:
        return False


def eventually(check):
    for _ in range(900):
        if result := check():
            return result
        time.sleep(0.2)
    raise AssertionError("gave up waiting")


def compile_with(api, project, prelude=""):
    arguments = ["compile", project.docs, "--store", project.store, "--json"]
    return subprocess.run(
        [sys.executable, "-c", prelude + CLI, *arguments],
        env={**os.environ, "PREFECT_API_URL": str(api.base_url).rstrip("/")},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def test_a_configured_api_gets_a_task_per_shard_and_a_report(prefect_api, project, server):
    project.write("r.jsonl", [{"text": f"Boat {n} is here."} for n in range(5)])
    done = compile_with(prefect_api, project, SMALL_SHARDS)
    report = json.loads(done.stdout)
    assert (done.returncode, report["runner"], report["claims"]) == (0, "prefect", {"exact": 5})
    assert f"Text will be sent to {server.url}" in done.stderr

    def listed(kind):
        return prefect_api.post(f"/{kind}/filter", json={}).json()

    eventually(lambda: len(listed("task_runs")) >= 3)
    assert len(listed("task_runs")) == 3
    assert "Claims      5 (5 exact)" in listed("artifacts")[0]["data"]
    assert KEY not in json.dumps([listed(kind) for kind in ("flow_runs", "task_runs", "logs")])


def test_a_bad_key_fails_the_flow_with_its_cause(prefect_api, project, server):
    server.script = lambda call: error(401, "1000", f"bad key {KEY}")
    project.write("a.txt", "The boat is here.")
    done = compile_with(prefect_api, project)
    assert (
        done.returncode == 1 and "claimtree: zhipu:glm-4-flash-250414: the API key" in done.stderr
    )
    assert KEY not in done.stderr and "Traceback" not in done.stderr
    runs = prefect_api.post("/flow_runs/filter", json={"sort": "START_TIME_DESC"}).json()
    assert runs[0]["state"]["type"] == "FAILED"


def test_telemetry_is_off_and_a_profile_counts_as_configuration(tmp_path):
    assert not api_is_configured()
    (tmp_path / "prefect").mkdir()
    profile = 'active = "p"\n[profiles.p]\nPREFECT_API_URL = "http://127.0.0.1:1/api"\n'
    (tmp_path / "prefect/profiles.toml").write_text(profile)
    code = """
from claimtree.flows.api import api_is_configured
configured = api_is_configured()
from prefect.settings import get_current_settings
s = get_current_settings()
print(configured, s.server.analytics_enabled, s.cloud.enable_orchestration_telemetry)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True False False\n"
