"""One call to a chat model, through the provider's SDK."""

import threading
from typing import Any

from claimtree.models.chat import CallError, Endpoint, Messages, Reply
from claimtree.models.faults import classify
from claimtree.models.providers import PROVIDERS, request_options, sdk_client
from claimtree.terms import well_formed

_MESSAGE_CHARS = 400


class ChatClient:
    """Safe to share between threads. Raises only `CallError`, with the key taken out."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._key = PROVIDERS[endpoint.provider].key()
        self._options = request_options(endpoint)
        # One SDK client per thread: a shared zhipuai client drops connections under load.
        self._clients: dict[int, Any] = {}
        self._creating = threading.Lock()

    def complete(self, messages: Messages) -> Reply:
        while True:
            options = self._options
            try:
                return self._call(messages, options)
            except CallError as error:
                adapted = _without_refused_option(options, error)
                if adapted is None:
                    raise self._redacted(error) from None
                self._options = adapted

    def close(self) -> None:
        while self._clients:
            self._clients.popitem()[1].close()

    def _call(self, messages: Messages, options: dict[str, Any]) -> Reply:
        thread = threading.get_ident()
        if thread not in self._clients:
            with self._creating:
                self._clients[thread] = sdk_client(self._endpoint, self._key)
        try:
            response = self._clients[thread].chat.completions.create(
                model=self._endpoint.model, messages=messages, **options
            )
        # Both SDKs let their HTTP and JSON libraries' own errors through.
        except Exception as error:
            raise self._call_error(error) from None
        return _reply(response)

    def _call_error(self, error: Exception) -> CallError:
        response = getattr(error, "response", None)
        if response is not None:
            try:
                body = response.json()
            except ValueError:
                body = response.text
            return classify(response.status_code, body, response.headers)
        kind = type(error).__name__
        if kind == "APITimeoutError":
            return CallError("retry", f"no reply in {self._endpoint.timeout:g} s", outage=True)
        if kind == "APIConnectionError":
            cause = f"cannot reach {self._endpoint.base_url}: {error.__cause__ or error}"
            return CallError("retry", cause, outage=True)
        return CallError("retry", f"malformed response ({kind}: {error})")

    def _redacted(self, error: CallError) -> CallError:
        message = well_formed(str(error))
        # A placeholder such as "x" is no secret, and would be found inside ordinary words.
        if len(self._key) > 5:
            message = message.replace(self._key, "[key]")
        return CallError(
            error.action,
            message[:_MESSAGE_CHARS],
            outage=error.outage,
            retry_after=error.retry_after,
        )


def _without_refused_option(options: dict[str, Any], error: CallError) -> dict[str, Any] | None:
    """Compatible servers differ in the options that they take, and name the one they refuse."""
    if error.action not in ("stop", "fail"):
        return None
    message = str(error)
    if "max_tokens" in options and "max_completion_tokens" in message:
        return {k.replace("max_tokens", "max_completion_tokens"): v for k, v in options.items()}
    for name in ("response_format", "temperature", "thinking"):
        if name in options and name in message:
            return {k: v for k, v in options.items() if k != name}
    return None


def _reply(response: Any) -> Reply:
    """Neither SDK validates an HTTP 200: any field may be missing or of another type."""
    choices = getattr(response, "choices", None)
    if not isinstance(choices, list) or not choices:
        if error := getattr(response, "error", None):
            raise classify(200, error, {})
        raise CallError("retry", "malformed response: HTTP 200 without a chat completion")
    message = getattr(choices[0], "message", None)
    reason = getattr(choices[0], "finish_reason", None)
    if reason == "network_error":
        raise CallError("retry", "the provider broke off its reply (network_error)")

    content = getattr(message, "content", None)
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    text = well_formed(content) if isinstance(content, str) else ""
    usage = getattr(response, "usage", None)
    counts = [getattr(usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
    tokens_in, tokens_out = (count if isinstance(count, int) else None for count in counts)

    if reason in ("sensitive", "content_filter") or getattr(message, "refusal", None):
        return Reply(text, "refused", tokens_in, tokens_out)
    if reason in ("length", "model_context_window_exceeded"):
        return Reply(text, "length", tokens_in, tokens_out)
    return Reply(text, "stop", tokens_in, tokens_out)
