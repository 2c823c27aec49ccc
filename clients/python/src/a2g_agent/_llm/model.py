"""Asking a model: from the cache, or else within the budget, and again after a failure that may pass."""

import asyncio
import importlib
import json
import random
import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from .._counters import current_run
from .budget import Budget
from .cache import ReplyCache
from .figures import CACHE_HITS, RETRIES
from .provider import MAX_ERROR_CHARACTERS, ModelError, Prompt, Provider, Reply, Usage

DEFAULT_OUTPUT_TOKENS = 4096

_PROVIDERS = {
    "openai": ("openai_api", "Responses"),
    "chat": ("openai_api", "Chat"),
    "anthropic": ("anthropic_api", "Messages"),
    "gemini": ("gemini_api", "Gemini"),
}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0
_BYTES_A_TOKEN = 2  # English and JSON take three or four
_jitter = random.Random()  # the shared generator is seeded alike in every job


def find_provider(name: str, base_url: str | None, api_key: str | None, options: Mapping[str, Any]) -> Provider:
    prefix, _, model = name.partition("/")
    if prefix not in _PROVIDERS or not model:
        raise ValueError(f"Write the model as PROVIDER/NAME, not {name!r}. The providers are {', '.join(_PROVIDERS)}.")
    module, kind = _PROVIDERS[prefix]
    try:
        provider: type[Provider] = getattr(importlib.import_module(f".{module}", __package__), kind)
    except ModuleNotFoundError as error:
        raise ValueError(f"{name} needs the package {error.name}. Install the client as a2g-agent[llm].") from None
    return provider(model, base_url, api_key, options)


class Model:
    def __init__(self, provider: Provider, budget: Budget, cache: ReplyCache | None) -> None:
        self._provider, self._budget, self._cache = provider, budget, cache
        self._identity = [type(provider).__name__, provider.model, provider.base_url, dict(provider.options)]
        limits = [provider.options[name] for name in provider.output_limits if name in provider.options]
        if not limits and (budget.has_cap or provider.needs_output_limit):
            provider.options[provider.output_limits[0]] = DEFAULT_OUTPUT_TOKENS
        self._most_output = int(max(limits, default=DEFAULT_OUTPUT_TOKENS))
        self._loop: asyncio.AbstractEventLoop | None = None
        self._client: Any = None

    async def ask(self, prompt: Prompt, deadline: float, round_id: str | None = None) -> Reply:
        """Raises :class:`ModelError` by the deadline. A call for no round is never cached."""
        cache = None if round_id is None else self._cache
        request = json.dumps([self._identity, asdict(prompt)], sort_keys=True, default=str) if cache else ""
        if cache and (kept := cache.get(request)):
            current_run.get().count(CACHE_HITS)
            return kept
        size = len(json.dumps(asdict(prompt))) // _BYTES_A_TOKEN
        most = Usage(size, self._most_output, cache_write=size)
        reply = await self._persist(prompt, most, deadline)
        if round_id is not None:
            self._budget.plan(round_id, reply.usage or most, most)
        return cache.put(request, reply) if cache and reply.calls else reply

    async def _persist(self, prompt: Prompt, most: Usage, deadline: float) -> Reply:
        pause, earlier = _FIRST_PAUSE, ""
        while True:
            try:
                return await asyncio.wait_for(self._call(prompt, most), deadline - time.monotonic())
            except asyncio.TimeoutError:
                raise ModelError(f"it did not answer in time{earlier}") from None
            except ModelError as error:
                wait = (error.retry_after or 0) + pause * _jitter.uniform(0.5, 1)
                if error.retry_after is None or time.monotonic() + wait >= deadline:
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
                raise ModelError(f"an option is wrong, or the reply cannot be read: {words}") from None
        return replace(reply, calls=calls, reasoning=hide(reply.reasoning), usage=used, ending=hide(str(reply.ending)))

    def _connected(self) -> Any:
        """A client's connections belong to one event loop, and each run has its own."""
        if self._loop is not (loop := asyncio.get_running_loop()):
            self._client, self._loop = self._provider.connect(), loop
        return self._client


def _as_text(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
