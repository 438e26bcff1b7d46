"""Decide what a provider's error calls for."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from claimtree.models.chat import Action, CallError

_BAD_KEY = "the API key was not accepted"
_NO_BALANCE = "the account's balance or quota is used up"
_BAD_REQUEST = "the model or a request option was not accepted"
_NO_SUCH_MODEL = "no such model or address; check --model and --base-url"
_FORBIDDEN = "the key may not use this model"

_ZHIPU_CODES: dict[str, tuple[Action, str]] = {
    **{str(code): ("stop", _BAD_KEY) for code in range(1000, 1005)},
    **{str(code): ("stop", _BAD_REQUEST) for code in range(1210, 1216)},
    **{str(code): ("stop", _NO_BALANCE) for code in (1113, 1304, *range(1308, 1322))},
    **{str(code): ("retry", "server fault") for code in (1200, 1230, 1234)},
    "1220": ("stop", _FORBIDDEN),
    "1261": ("split", "the prompt is too long"),
    "1301": ("skip", "refused by moderation"),
    "1302": ("slow_down", "rate limit"),
    "1303": ("slow_down", "rate limit"),
    "1305": ("retry", "the model is overloaded"),
    "1312": ("retry", "the model is overloaded"),
}
_STATUSES: dict[int, tuple[Action, str]] = {
    401: ("stop", _BAD_KEY),
    402: ("stop", _NO_BALANCE),
    403: ("stop", _FORBIDDEN),
    404: ("stop", _NO_SUCH_MODEL),
    405: ("stop", "this address serves no chat model; check --base-url"),
    408: ("retry", "the server timed out"),
    409: ("retry", "conflict"),
    413: ("split", "the prompt is too long"),
    429: ("slow_down", "rate limit"),
}
_BILLING = re.compile(r"insufficient_quota|credit_balance|spend_limit|usage_limit|billing_")
_MODERATED = re.compile(r"content_filter|content_policy|invalid_prompt|data_inspection_failed")
_KEY_REFUSED = re.compile(r"(invalid|incorrect)[ _]api[ _]key|api key (is )?(not valid|invalid)")
_MODEL_UNKNOWN = re.compile(r"model_not_found|model .{0,100}(does not exist|not found)")
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long|maximum model length")


def classify(status: int, body: object, headers: Mapping[str, str]) -> CallError:
    """Read an error response. Codes come before statuses: an empty balance is a 429 too."""
    error = body.get("error", body) if isinstance(body, dict) else body
    fields = error if isinstance(error, dict) else {"message": error}
    code = str(fields.get("code") or "")
    labels = f"{code} {fields.get('type')}"
    message = " ".join(str(fields.get("message") or fields.get("detail") or "").split())
    said = f"{labels} {message.lower()}"

    action: Action
    if code in _ZHIPU_CODES:
        action, cause = _ZHIPU_CODES[code]
    elif _BILLING.search(labels):
        action, cause = "stop", _NO_BALANCE
    elif _MODERATED.search(labels):
        action, cause = "skip", "refused by moderation"
    elif status in _STATUSES:
        action, cause = _STATUSES[status]
    elif _TOO_LONG.search(said):
        action, cause = "split", "the prompt is too long"
    elif status >= 500 or status == 200:
        action, cause = "retry", "server fault"
    elif _KEY_REFUSED.search(said):
        action, cause = "stop", _BAD_KEY
    elif _MODEL_UNKNOWN.search(said):
        action, cause = "stop", _NO_SUCH_MODEL
    elif status < 400 or fields.get("param") not in (None, "messages"):
        action, cause = "stop", _BAD_REQUEST
    else:
        action, cause = "fail", "the request was not accepted"

    where = f"HTTP {status}, code {code}" if code else f"HTTP {status}"
    return CallError(
        action,
        f"{cause} ({where}): {message}".removesuffix(": "),
        outage=status in (408, 429, 502, 503, 504),
        retry_after=_seconds(headers.get("retry-after", "0")),
    )


def _seconds(retry_after: str) -> float:
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        try:
            return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return 0.0
