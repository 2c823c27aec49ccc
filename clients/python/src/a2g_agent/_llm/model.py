"""Asking a model: within the budget, and again after a failure that may pass."""

import asyncio
import importlib
import json
import random
import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from .._counters import current_run
from .._errors import SettingError
from .budget import Budget
from .figures import RETRIES
from .provider import MAX_ERROR_CHARACTERS, ModelError, Prompt, Provider, Reply, StopError, UnreachableError, Usage

DEFAULT_OUTPUT_TOKENS = 4096

_PROVIDERS = {
    "openai": ("openai_api", "Responses"),
    "chat": ("openai_api", "Chat"),
    "anthropic": ("anthropic_api", "Messages"),
    "gemini": ("gemini_api", "Gemini"),
}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0
_CHECK_RETRY_SECONDS = 20
_BYTES_A_TOKEN = 2  # English and JSON take three or four
_jitter = random.Random()  # the shared generator is seeded alike in every job


def find_provider(name: str, base_url: str | None, api_key: str | None, options: Mapping[str, Any]) -> Provider:
    prefix, _, model = name.partition("/")
    if prefix not in _PROVIDERS or not model:
        raise SettingError(
            f"Write the model as PROVIDER/NAME, not {name!r}. The providers are {', '.join(_PROVIDERS)}."
        )
    module, kind = _PROVIDERS[prefix]
    try:
        provider: type[Provider] = getattr(importlib.import_module(f".{module}", __package__), kind)
    except ModuleNotFoundError as error:
        raise SettingError(f"{name} needs the package {error.name}. Install the client as a2g-agent[llm].") from None
    return provider(model, base_url, api_key, options)


class Model:
    def __init__(self, provider: Provider, budget: Budget) -> None:
        self._provider, self._budget = provider, budget
        limits = [provider.options[name] for name in provider.output_limits if name in provider.options]
        if not all(isinstance(limit, int) and limit > 0 for limit in limits):
            raise SettingError(f"{' or '.join(provider.output_limits)} must be a whole number above 0")
        if not limits and (budget.has_cap or provider.needs_output_limit):
            provider.options[provider.output_limits[0]] = DEFAULT_OUTPUT_TOKENS
        self._most_output = max(limits, default=DEFAULT_OUTPUT_TOKENS)
        self._has_answered = False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._client: Any = None

    async def ask(self, prompt: Prompt, deadline: float, round_id: str | None = None) -> Reply:
        """Raises :class:`ModelError` by the deadline. A call for no round checks the settings, and gives up sooner."""
        last_try = deadline if round_id is not None else time.monotonic() + _CHECK_RETRY_SECONDS
        size = len(json.dumps(asdict(prompt))) // _BYTES_A_TOKEN
        most = Usage(size, self._most_output, cache_write=size)
        try:
            reply = await self._persist(prompt, most, deadline, last_try)
        except ModelError as error:
            if self._has_answered or isinstance(error, StopError):
                raise
            raise StopError(f"{error} ({self._provider.advice})") from None
        self._has_answered = True
        if round_id is not None:
            self._budget.plan(round_id, reply.usage or most, most)
        return reply

    async def _persist(self, prompt: Prompt, most: Usage, deadline: float, last_try: float) -> Reply:
        pause, earlier = _FIRST_PAUSE, ""
        while True:
            try:
                return await asyncio.wait_for(self._call(prompt, most), deadline - time.monotonic())
            except asyncio.TimeoutError:
                raise ModelError(f"it did not answer in time{earlier}") from None
            except ModelError as error:
                wait = (error.retry_after or 0) + pause * _jitter.uniform(0.5, 1)
                is_wrong_address = isinstance(error, UnreachableError) and not self._has_answered
                if error.retry_after is None or is_wrong_address or time.monotonic() + wait >= last_try:
                    raise
                earlier = f", after {error}"
            current_run.get().count(RETRIES)
            await asyncio.sleep(wait)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _call(self, prompt: Prompt, most: Usage) -> Reply:
        hide = self._provider.without_key
        async with self._budget.reserving(most):
            try:
                reply = await self._provider.ask(self._connected(), prompt)
                calls = [(hide(name), hide(_as_text(arguments))) for name, arguments in reply.calls]
                used = reply.usage
                if not (used and used.input and used.output is not None):  # some servers report none
                    used = Usage(most.input, len(json.dumps([calls, reply.reasoning])) // _BYTES_A_TOKEN)
                self._budget.count(used)
            except ModelError:
                raise
            except Exception as error:  # noqa: BLE001 - an SDK fails in many ways on a wrong option or a strange reply
                words = hide(f"{type(error).__name__}: {error}")[:MAX_ERROR_CHARACTERS]
                raise ModelError(
                    f"an option is wrong, or the reply cannot be read: {words}", may_be_billed=True
                ) from None
        return replace(reply, calls=calls, reasoning=hide(reply.reasoning), usage=used, ending=hide(str(reply.ending)))

    def _connected(self) -> Any:
        """A client's connections belong to one event loop, and each run has its own."""
        if self._loop is not (loop := asyncio.get_running_loop()):
            self._client, self._loop = self._provider.connect(), loop
        return self._client


def _as_text(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
