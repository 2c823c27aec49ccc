"""What is asked of every provider, and what comes back."""

import email.utils
import os
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._errors import SettingError

MAX_ERROR_CHARACTERS = 1000
NO_PROXY = dict.fromkeys(("all://127.0.0.1", "all://localhost", "all://[::1]"))
"""As httpx's ``mounts``."""

_NOT_SENT = ("ConnectError", "ConnectTimeout", "PoolTimeout", "ProxyError")  # by name: the SDKs use two forks of httpx
_PLAIN = {"n": 1, "candidate_count": 1, "stream": False, "background": False}
_LEAST_KEY = 8
"""A shorter key is a placeholder, such as "none", and hiding it would garble the text."""


class ModelError(Exception):
    """The model gave no answer. The message has the provider's own words, and never the key."""

    def __init__(self, message: str, retry_after: float | None = None, may_be_billed: bool = False) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        """The least seconds to wait, or None if another try would not help."""
        self.may_be_billed = may_be_billed


class UnreachableError(ModelError):
    """The request never left."""


class StopError(ModelError):
    """No decision can be answered: a cap is reached, or the model has never answered."""


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    tools: Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Usage:
    """In tokens. ``input`` includes those read from and written to the provider's cache, and ``output`` reasoning."""

    input: int = 0
    output: int = 0
    cached: int = 0
    cache_write: int = 0


@dataclass(frozen=True)
class Reply:
    calls: Sequence[Sequence[str]]
    """Each tool's name, and its arguments as JSON."""
    reasoning: str
    usage: Usage | None
    ending: str
    """Why the reply ended, with the words of any refusal."""


class Provider(ABC):
    key_variables: tuple[str, ...]
    url_variable: str
    tool_style: str
    output_limits: tuple[str, ...]
    """The options that bound a reply's tokens. The first is set if the user sets none."""
    needs_key = True
    needs_output_limit = False

    def __init__(self, model: str, base_url: str | None, api_key: str | None, options: Mapping[str, Any]) -> None:
        self.model = model
        self.options = self._read_options(options)
        self.base_url = (base_url or os.environ.get(self.url_variable, "")).strip() or None
        self._key = next(filter(None, [api_key, *self._usual_keys()]), "").strip()
        if not (self.base_url.startswith(("http://", "https://")) if self.base_url else self.needs_key):
            raise SettingError(f"Set {self.url_variable} or base_url to an endpoint, such as http://127.0.0.1:11434/v1")
        if not (self._key.isascii() and self._key.isprintable() and (self._key or not self.needs_key)):
            raise SettingError(f"Set {self.key_variables[-1]} or api_key to the provider's key, as one line of ASCII")
        for name, plain in _PLAIN.items():
            if self.options.get(name) not in (None, plain):
                raise SettingError(f"Leave out {name}, since one whole reply is played")

    @abstractmethod
    def connect(self) -> Any:
        """The SDK's client, with its own retries off, since they know nothing of a decision's deadline."""

    @abstractmethod
    async def ask(self, client: Any, prompt: Prompt) -> Reply:
        """One call. Raises :class:`ModelError`."""

    @property
    def advice(self) -> str:
        return f"check {self.url_variable} or base_url, {self.key_variables[-1]} or api_key, and the model's options"

    def without_key(self, text: str) -> str:
        headers = self.options.get("extra_headers", {})
        others = (str(value) for name, value in headers.items() if re.search("key|auth|token", name.lower()))
        for key in (self._key, *(value.rpartition(" ")[2] for value in others)):
            text = text.replace(key, "[key]") if len(key) >= _LEAST_KEY else text
        return text

    def _usual_keys(self) -> list[str]:
        return [os.environ.get(name, "") for name in self.key_variables]

    def _read_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """In one spelling, so that the budget finds the limit on a reply."""
        flat = {**options, **(options.get("extra_body") or {}), "extra_body": None}
        return {name: value for name, value in flat.items() if value is not None}

    def _passed_through(self) -> dict[str, Any]:
        """In the body, so that an option which is newer than the SDK, or a compatible server's own, works too."""
        body = dict(self.options)
        extras = {name: body.pop(name, None) for name in ("extra_headers", "extra_query")}
        return extras | {"extra_body": body}

    def _refused(self, status: int, body: Any, headers: Mapping[str, str], wait: float = 0) -> ModelError:
        error = body.get("error", body) if isinstance(body, dict) else body
        details = error if isinstance(error, dict) else {}
        words = self.without_key(str(details.get("message") or error or "no reason given"))[:MAX_ERROR_CHARACTERS]
        words = re.sub(r"[\w-]+\*{3,}[\w-]+", "[key]", words)  # OpenAI quotes both ends of a wrong key
        may_pass = (status in (408, 409, 429) or status >= 500) and details.get("code") != "insufficient_quota"
        return ModelError(f"HTTP {status}: {words}", max(wait, _retry_after(headers)) if may_pass else None)

    @staticmethod
    def _disconnected(error: BaseException) -> ModelError:
        kind = type(error).__name__  # and no more, since some of these errors print the request's headers
        if kind in _NOT_SENT:
            return UnreachableError(f"the connection failed with {kind}", 0)
        return ModelError(f"the connection broke with {kind}", 0, may_be_billed=True)


def joined(*texts: object) -> str:
    return "\n\n".join(str(text) for text in texts if text)


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else 0
