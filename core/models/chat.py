"""What a model call takes and gives, whichever SDK makes it."""

from dataclasses import dataclass
from typing import Literal

Messages = list[dict[str, str]]
Finish = Literal["stop", "length", "refused"]
Action = Literal["retry", "slow_down", "split", "skip", "fail", "stop"]


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model and where it is served. It never holds a key, so it is safe to log and store."""

    provider: str
    model: str
    base_url: str
    timeout: float
    max_output_tokens: int

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish: Finish
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class CallError(Exception):
    """A failed call, and what to do about it."""

    def __init__(
        self, action: Action, message: str, *, outage: bool = False, retry_after: float = 0.0
    ) -> None:
        super().__init__(message)
        self.action = action
        self.outage = outage
        """True when the cause cannot lie in the prompt, so that other calls will fail too."""
        self.retry_after = retry_after
