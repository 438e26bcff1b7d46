import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtree.compile.extract.parse import parse_reply

PAIRS = [("It is {big}.", 'the "Tern", a boat'), ("It floats.", "line one\nline two")]
CLEAN = json.dumps({"claims": [{"claim": claim, "quote": quote} for claim, quote in PAIRS]})


def pairs(reply):
    parsed = parse_reply(reply)
    return parsed if isinstance(parsed, str) else [(c.claim, c.quote) for c in parsed]


@pytest.mark.parametrize(
    "reply",
    [
        CLEAN,
        f"```json\n{CLEAN}\n```",
        f'<think>Maybe {{"claims": [{{"claim": "draft" }} no }}</think>\n{CLEAN}',
        f'I could say {{"claims": [{{"claim": "a", "quote": "b"}}]}}</think>{CLEAN}',
        f'As {{"claims": [{{"claim": "...", "quote": "..."}}]}} [sic]:\n{CLEAN}\nMore {{help}}?',
        CLEAN.replace("\\n", "\n"),
        CLEAN.replace('\\"', '"'),
        "Sure!\n" + CLEAN.replace('\\"', '"').replace("}]}", "},]}") + "\nDone.",
        CLEAN.replace("}, {", "}\n{"),
        f'In the form {{"claims": [...]}}, with a quote each: {CLEAN}',
        f'{CLEAN} (as {{"claims": [{{"claim", "quote"}}]}})',
        CLEAN[len('{"claims": ') : -1],
        CLEAN.replace('"}, {', '", "entities": ["x"], "n": 1}, {').replace('\\"', '"'),
    ],
)
def test_wrapped_and_sloppy_replies_give_the_same_claims(reply):
    assert pairs(reply) == PAIRS


@pytest.mark.parametrize("reply", ['{"claims": []}', "```json\n[]\n```", '{"claims": null}'])
def test_no_claims(reply):
    assert pairs(reply) == []


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot find anything [1].",
        '{"facts": 3}',
        CLEAN.replace("}, {", ", "),
        '{"claims": ["only strings"]}',
        '{"claims": [{"claim": "...", "quote": "..."}]}',
    ],
)
def test_junk_is_not_taken_for_no_claims(reply):
    assert pairs(reply) == "junk"


def test_no_prefix_of_a_reply_passes_for_the_whole():
    for reply in (CLEAN, CLEAN.replace('\\"', '"'), f'<think>{{"claims": []}}</think>{CLEAN}'):
        assert {pairs(reply[:end]) for end in range(len(reply) - 1)} <= {"cut_off", "junk"}


TEXT = st.text(st.characters(codec="utf-8"), min_size=1)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1), st.booleans())
def test_valid_json_is_never_altered(sent, escaped):
    claims = [{"claim": claim, "quote": quote} for claim, quote in sent]
    assert pairs(json.dumps({"claims": claims}, ensure_ascii=escaped)) == sent


@given(st.lists(st.sampled_from([*'{}[]",:\\ x', '"claims":', '"quote":', "<think>", "</think>"])))
def test_nothing_crashes_the_parser(pieces):
    parsed = parse_reply("".join(pieces))
    assert isinstance(parsed, list) or parsed in ("cut_off", "junk")
