"""Model replies, kept as they arrive so that no call is paid for twice."""

import json
from dataclasses import asdict

from claimtree.ids import digest
from claimtree.models.chat import Endpoint, Messages, Reply
from claimtree.models.providers import request_options
from claimtree.storage.backend import Backend


def reply_key(endpoint: Endpoint, messages: Messages) -> str:
    """A hash of the model, its options and the prompt. Its address may change freely."""
    request = [endpoint.name, request_options(endpoint), messages]
    return digest(json.dumps(request, sort_keys=True), length=32)


def keep_reply(backend: Backend, key: str, endpoint: Endpoint, reply: Reply) -> None:
    record = {"model": endpoint.name, "reply": asdict(reply)}
    backend.put(_path(key), json.dumps(record, ensure_ascii=False).encode())


def kept_reply(backend: Backend, key: str) -> Reply | None:
    """None if there is none. A damaged one counts as none, and is asked for again."""
    try:
        return Reply(**json.loads(backend.get(_path(key)) or b"")["reply"])
    except (ValueError, KeyError, TypeError):
        return None


def _path(key: str) -> str:
    return f"replies/{key[:2]}/{key}.json"
