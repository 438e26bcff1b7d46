"""Both real SDKs, against a scripted server."""

import socket
import threading

import pytest
from conftest import KEY
from model_server import (
    HANG_UP,
    Response,
    claims_json,
    completion,
    error,
    sentence_claims,
    well_behaved,
)

import claimtree
from claimtree import ProviderError
from claimtree.models.chat import Endpoint
from claimtree.models.faults import classify
from claimtree.models.providers import PROVIDERS, list_price, request_options

FERRY = "# Ferry\n\n## Fares\n\nA single ticket costs two pounds. Children travel free of charge.\n"
BOATS = "\n## Boats\n\nThe Tern seats many people.\n"


def states(project):
    return project.column("SELECT state FROM chunks ORDER BY doc_id, start_char")


def only_for_boats(response):
    return lambda call: response if "Tern" in call.passage else well_behaved(call)


def test_claims_are_asked_for_verified_and_stored(project, server, model):
    def script(call):
        invented = ("Dogs are banned.", "dogs are banned on board")
        return completion(claims_json([*sentence_claims(call), invented]))

    server.script = script
    project.write("secret-name.md", FERRY)
    report = project.compile(model=model)

    (call,) = server.calls
    assert call.headers["authorization"] == f"Bearer {KEY}"
    assert call.body["model"] == model.split(":")[1]
    assert call.body["response_format"] == {"type": "json_object"}
    assert '"Ferry > Fares"' in call.prompt and "secret-name" not in str(call.body)
    assert project.sql("SELECT claim, quote, extractor FROM claims ORDER BY start_char")[0] == {
        "claim": "Also, A single ticket costs two pounds.",
        "quote": "A single ticket costs two pounds",
        "extractor": model,
    }
    assert (report.claims, report.rejections) == ({"exact": 2}, {"not_found": 1})
    assert (report.usage.prompt_tokens, report.usage.completion_tokens) == (100, 20)
    assert states(project) == ["empty", "done"]


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "1234"),
        error(429, "1302"),
        error(429, "1305"),
        error(503, None),
        error(200, "1234"),
        Response("<html>Bad gateway</html>"),
        Response({"choices": None}),
        Response({"choices": [None]}),
        Response([1]),
        Response("{broken", headers={"Content-Type": "application/json"}),
        completion("Sorry, what?"),
        completion(None),
        completion("", "network_error"),
        HANG_UP,
    ],
)
def test_a_passing_fault_is_retried(project, server, model, fault):
    server.script = lambda call: fault if call.attempt < 3 else well_behaved(call)
    project.write("a.md", FERRY)
    report = project.compile(model=model)
    assert (report.status, report.claims, len(server.calls)) == ("done", {"exact": 2}, 3)


def test_a_call_times_out_and_is_retried(project, server, model):
    answered = threading.Event()

    def script(call):
        if call.attempt == 1:
            answered.wait(30)
            return HANG_UP
        return well_behaved(call)

    server.script = script
    project.write("a.md", FERRY)
    report = project.compile(model=model, timeout=0.5)
    assert server.in_flight == 1  # The first call still hangs.
    answered.set()
    assert report.claims == {"exact": 2}


@pytest.mark.parametrize("fault", [error(500, "1234"), completion("Junk"), error(400, None)])
def test_a_failed_chunk_stays_searchable_and_is_tried_again(project, server, model, fault):
    server.script = only_for_boats(fault)
    project.write("a.md", FERRY + BOATS)
    first = project.compile(model=model)
    assert (first.status, states(project)) == ("partial", ["empty", "done", "retry"])
    result = project.evidence("How many people does the Tern seat?")
    assert result.route == "source" and "The Tern seats many people." in result.context

    server.script, server.calls = well_behaved, []
    assert project.compile().status == "done"
    assert (len(server.calls), states(project)) == (1, ["empty", "done", "done"])


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "1301"),
        error(400, "content_filter"),
        completion("", "sensitive"),
        completion(None, refusal="I can't help with that."),
    ],
)
def test_a_refusal_is_final(project, server, model, refusal):
    server.script = only_for_boats(refusal)
    project.write("a.md", FERRY + BOATS)
    first, second = project.compile(model=model), project.compile()
    assert (first.status, second.status, len(server.calls)) == ("partial", "done", 2)
    assert [(f.reason, f.known) for f in second.failures] == [("refused", True)]
    assert states(project)[-1] == "refused"


def test_no_claims_is_not_a_failure(project, server, model):
    server.script = lambda call: completion('{"claims": []}')
    project.write("a.md", FERRY)
    assert (project.compile(model=model).status, project.compile().published) == ("done", False)
    assert (states(project), len(server.calls)) == (["empty", "empty"], 1)


@pytest.mark.parametrize(
    "too_long",
    [
        lambda pairs: completion(claims_json(pairs[:1]), "length"),
        lambda pairs: completion(claims_json(pairs)[:-30]),
        lambda pairs: error(400, "1261"),
        lambda pairs: error(400, 400, type="exceed_context_size_error"),
    ],
)
def test_a_cut_off_reply_splits_the_chunk(project, server, model, too_long):
    def script(call):
        pairs = sentence_claims(call)
        return too_long(pairs) if len(pairs) > 2 else well_behaved(call)

    server.script = script
    project.write("a.md", " ".join(f"Boat number {n} leaves early." for n in range(7)))
    assert project.compile(model=model).claims == {"exact": 7}
    assert states(project) == ["done"]


def test_a_model_that_is_always_cut_off_is_given_up_on_until_the_next_run(project, server, model):
    server.script = lambda call: completion(claims_json(sentence_claims(call)), "length")
    project.write("a.md", " ".join(f"Boat number {n} leaves early." for n in range(60)))
    report = project.compile(model=model)
    assert (report.chunks, report.claims) == ({"retry": 1}, {})
    assert len(server.calls) < 12
    server.script = well_behaved
    assert project.compile().claims == {"exact": 60}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (error(401, "1000", f"bad key {KEY}"), "key was not accepted"),
        (error(429, "1113"), "balance"),
        (error(429, "credit_balance_exhausted", type="insufficient_quota"), "balance"),
        (error(400, "1211"), "model"),
        (error(400, None, "API key not valid."), "key was not accepted"),
        (error(404, "model_not_found"), "no such model"),
    ],
)
def test_a_hopeless_error_stops_the_run_at_once(project, server, model, fault, cause):
    server.script = lambda call: fault
    project.write("r.jsonl", [{"text": f"Boat {n} is here."} for n in range(50)])
    with pytest.raises(ProviderError, match=cause) as raised:
        project.compile(model=model, concurrency=2)
    assert len(server.calls) <= 2
    assert not (project.store / "snapshots").exists()
    stored = "".join(path.read_text() for path in project.store.rglob("*.json"))
    assert cause in stored and KEY not in stored + str(raised.value)


def test_a_stop_does_not_wait_for_a_call_that_hangs(project, server, model, monkeypatch):
    monkeypatch.setattr("claimtree.compile.extract.model._GRACE_SECONDS", 0.01)
    hanging, released = threading.Event(), threading.Event()

    def script(call):
        if "ticket" in call.passage:
            hanging.set()
            released.wait(30)
            return HANG_UP
        hanging.wait(30)
        return error(429, "1113")

    server.script = script
    project.write("a.md", FERRY + BOATS)
    with pytest.raises(ProviderError, match="balance"):
        project.compile(model=model)
    assert server.in_flight == 1
    released.set()


def test_replies_from_before_a_stop_are_not_paid_for_again(project, server, model):
    server.script = lambda call: error(429, "1113") if len(server.calls) > 5 else well_behaved(call)
    project.write("r.jsonl", [{"text": f"Boat {n} is here."} for n in range(8)])
    with pytest.raises(ProviderError):
        project.compile(model=model, concurrency=1)
    server.script = well_behaved
    report = project.compile()
    assert (report.extractor, report.usage.calls, report.usage.reused_replies) == (model, 3, 5)


def test_an_outage_ends_the_calls_but_the_source_is_published(project, server, model):
    project.write("r.jsonl", [{"text": f"Boat {n} is here."} for n in range(200)])
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        report = project.compile(model=model, base_url=url)
    assert report.chunks == {"retry": 200} and report.usage.calls < 150
    assert "cannot reach" in report.failures[0].message


def test_calls_overlap_up_to_the_limit_across_shards(project, server, model, monkeypatch):
    monkeypatch.setattr("claimtree.compile.plan.SHARD_DOCUMENTS", 4)
    together = threading.Barrier(4, timeout=30)

    def script(call):
        together.wait()
        return well_behaved(call)

    server.script = script
    project.write("r.jsonl", [{"text": f"Boat {n} is here."} for n in range(16)])
    assert project.compile(model=model, concurrency=4).claims == {"exact": 16}
    assert server.most_in_flight == 4


def test_options_that_a_server_refuses_are_adapted(project, server):
    def script(call):
        if "max_tokens" in call.body:
            message = "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
            return error(400, "unsupported_parameter", message, param="max_tokens")
        if "response_format" in call.body:
            return Response({"detail": "Unsupported fields: {'response_format'}"}, 422)
        return well_behaved(call)

    server.script = script
    project.write("a.md", FERRY + BOATS)
    assert project.compile(model="openai:o9", concurrency=1).claims == {"exact": 3}
    assert len(server.calls) == 4


def test_retry_after_is_read_and_a_very_long_one_is_not_waited_for(project, server, model):
    assert classify(429, {}, {"retry-after": "7"}).retry_after == 7
    server.script = lambda call: error(429, "1302", headers={"Retry-After": "3600"})
    project.write("a.md", FERRY)
    assert (project.compile(model=model).status, len(server.calls)) == ("partial", 1)


def test_the_store_remembers_its_extractor(project, server, model, monkeypatch):
    project.write("a.md", FERRY)
    project.compile(model=model)
    for provider in PROVIDERS.values():
        monkeypatch.delenv(provider.key_variable)
    for options in ({}, {"model": model, "base_url": server.url}):
        with pytest.raises(ProviderError, match=f"compiled with {model}.*_API_KEY"):
            project.compile(**options)


def test_the_default_depends_on_the_key_only_for_a_new_store(project, server, tmp_path):
    project.write("a.md", FERRY)
    said = []
    job = claimtree.compile.Job(sources=[project.docs], store=tmp_path / "new")
    claimtree.compile.run(job, say=lambda line: said.append((line, len(server.calls))))
    assert said[0] == (f"Extractor: zhipu:glm-4-flash-250414. Text will be sent to {server.url}", 0)
    project.compile(model="sentences")
    assert project.compile().extractor == "sentences"


def test_a_server_of_ones_own_needs_no_key_and_is_remembered(project, server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    project.write("a.md", FERRY)
    project.compile(model="openai:local", base_url=server.url)
    assert project.compile().base_url == server.url


def test_thinking_is_turned_off_where_it_can_be_and_prices_are_known():
    def endpoint(name):
        return Endpoint("zhipu", name, PROVIDERS["zhipu"].default_url, 1, 1)

    names = ("glm-4-flash-250414", "glm-4.7-flashx", "glm-5.3-flash")
    assert ["thinking" in request_options(endpoint(name)) for name in names] == [False, True, False]
    assert list_price(endpoint("glm-4.7-flashx"), 2_000_000, 1_000_000) == (4.0, "CNY")
    assert list_price(endpoint("unknown"), 1, 1) is None


def test_a_malformed_key_matters_only_to_a_run_that_would_use_it(project, server, monkeypatch):
    monkeypatch.setenv("ZHIPUAI_API_KEY", "two words")
    project.write("a.md", FERRY)
    with pytest.raises(ProviderError, match="ZHIPUAI_API_KEY holds spaces"):
        project.compile()
    assert project.compile(model="sentences").status == project.compile().status == "done"
