"""The providers: their keys, addresses, request options and prices."""

import os
import re
from dataclasses import dataclass
from typing import Any

from claimtree.errors import ProviderError
from claimtree.models.chat import Endpoint


@dataclass(frozen=True, slots=True)
class Provider:
    sdk: str
    key_variable: str
    url_variable: str
    default_url: str

    def key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise ProviderError(
                f"{self.key_variable} holds spaces or characters that no key has; set it again"
            )
        return key


PROVIDERS = {
    "zhipu": Provider(
        "zhipuai", "ZHIPUAI_API_KEY", "ZHIPUAI_BASE_URL", "https://open.bigmodel.cn/api/paas/v4"
    ),
    "openai": Provider("openai", "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1"),
}

# Yuan per million tokens in and out, on Zhipu's price list of December 2026.
_ZHIPU_PRICES = {
    "glm-4-flash-250414": (0.0, 0.0),
    "glm-4-flashx-250414": (0.1, 0.1),
    "glm-4.7-flash": (0.0, 0.0),
    "glm-4.7-flashx": (0.5, 3.0),
    "glm-5.3-flash": (0.8, 2.8),
}


def list_price(
    endpoint: Endpoint, prompt_tokens: int, completion_tokens: int
) -> tuple[float, str] | None:
    """The amount and currency that the tokens cost, where the price is known."""
    price = _ZHIPU_PRICES.get(endpoint.model)
    if price is None or endpoint.base_url != PROVIDERS["zhipu"].default_url:
        return None
    return round((prompt_tokens * price[0] + completion_tokens * price[1]) / 1e6, 6), "CNY"


def request_options(endpoint: Endpoint) -> dict[str, Any]:
    """Options that ask for a deterministic JSON reply."""
    options: dict[str, Any] = {
        "temperature": 0,
        "max_tokens": endpoint.max_output_tokens,
        "response_format": {"type": "json_object"},
    }
    version = re.match(r"glm-(\d+(?:\.\d+)?)", endpoint.model)
    # From 4.5 on, thinking is on by default and can use up the reply; 5.3 refuses to turn it off.
    if endpoint.provider == "zhipu" and version and 4.5 <= float(version[1]) < 5.3:
        options["thinking"] = {"type": "disabled"}
    return options


def sdk_client(endpoint: Endpoint, key: str) -> Any:
    """The provider's own client, with its retries off so that they don't multiply ours."""
    arguments: dict[str, Any] = {
        "api_key": key or "none",
        "base_url": endpoint.base_url,
        "timeout": endpoint.timeout,
        "max_retries": 0,
    }
    if endpoint.provider == "zhipu":
        from zhipuai import ZhipuAI

        return ZhipuAI(**arguments)
    from openai import OpenAI

    return OpenAI(**arguments)
