"""``decide = LLM("provider/model", prompt=...)``."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from .._counters import current_run
from .._errors import SettingError, SidecarError, log
from .._json import from_json
from .._model import MAX_ASKS, Answer, Decision, FallbackError, Noted
from .._note import with_text
from .budget import Budget
from .cache import ReplyCache
from .figures import CACHE_HITS, COST, DECISIONS, SECONDS
from .model import Model, find_provider
from .prompts import PASS, Prompter
from .provider import MAX_ERROR_CHARACTERS, ModelError, Prompt, Reply, StopError, Usage

MAX_FAILURES = 3
MAX_LANES = 4096

_KEEP_THE_HAND = ("check", "stand")
_LONGEST_SECONDS = 600
_CHECK_SECONDS = 120
_SPARE_SECONDS = 1.0
"""Of a decision's time, for the answer to reach the sidecar."""
_REMINDER = "\nAnswer by calling a tool."


class LLM:
    """A ``decide`` that asks a language model. It plays any game, since the rules and tools come from the sidecar.

    Args:
        model: ``openai/NAME``, ``anthropic/NAME``, ``gemini/NAME``, or ``chat/NAME`` for a compatible Chat endpoint.
        prompt: How to play. It follows the rules.
        max_total_tokens, max_cost: Caps for the whole run. Near one, the run finishes its rounds and stops.
        prices: For a million tokens: ``input`` and ``output``, and perhaps ``cached`` and ``cache_write``.
        chip_value: What a chip is worth in the currency of ``prices``.
        lanes: How many deals each process plays at once in ``compare`` and ``rank``, unless ``--lanes`` is given.
        cache: A file that keeps the replies, so that the same request is paid for once.
        base_url, api_key: By default, those of the provider's usual environment variables.
        tool_style: Whose rules the tools' schemas keep to, if a ``chat/`` endpoint is a gateway to another provider.
        options: The provider's own, which are passed on.
    """

    def __init__(
        self,
        model: str,
        prompt: str = "Play to win chips.",
        *,
        max_total_tokens: int | None = None,
        max_cost: float | None = None,
        prices: Mapping[str, float] | None = None,
        chip_value: float = 1,
        lanes: int = 16,
        cache: str | os.PathLike[str] | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        tool_style: str | None = None,
        **options: Any,
    ) -> None:
        if not (isinstance(lanes, int) and 1 <= lanes <= MAX_LANES):
            raise SettingError(f"lanes must be a whole number from 1 to {MAX_LANES:,}, not {lanes!r}")
        if tool_style not in (None, "openai", "anthropic", "gemini"):
            raise SettingError(f"tool_style must be openai, anthropic or gemini, not {tool_style!r}")
        self.name = model
        self.lanes = lanes
        self._budget = Budget(max_total_tokens, max_cost, prices, chip_value)
        provider = find_provider(model, base_url, api_key, options)
        provider.tool_style = tool_style or provider.tool_style
        self._cache = None if cache is None else ReplyCache(cache, provider)
        self._model = Model(provider, self._budget)
        self._prompter = Prompter(prompt, provider.tool_style)
        self._asks: dict[str, tuple[int, int]] = {}
        """For each recent decision, how often it was asked, and the failures in a row before it."""
        self._failures = 0
        if self._budget.has_cap:  # until a call has shown what a round costs
            current_run.get().affordable_rounds = 1

    async def check(self) -> None:
        """Makes one small call, so that a wrong setting costs no buy-in. Raises :class:`ModelError`."""
        try:
            await self._model.ask(Prompt("Call the tool.", "Ready?", [PASS]), time.monotonic() + _CHECK_SECONDS)
        except ModelError as error:
            raise ModelError(f"{self.name} cannot play: {str(error)!r}") from None

    async def __call__(self, decision: Decision) -> Answer:
        run, began = current_run.get(), time.monotonic()
        # An answer ends a run of failures, unless it turns out to be refused.
        asks, failures = self._asks.pop(decision.id, (0, self._failures))
        asks = asks + 1 if decision.refusal else 1
        self._asks[decision.id] = asks, failures
        if len(self._asks) > 2 * MAX_LANES:
            del self._asks[next(iter(self._asks))]
        run.count(DECISIONS, asks == 1)
        self._budget.count(Usage())  # so that a run from the cache shows a cost of 0
        try:
            if decision.refusal and asks >= MAX_ASKS:  # one more refusal would play the default, which may fold
                self._failures = max(self._failures, failures)
                raise ModelError(f"its answers were refused: {decision.refusal.message}")
            answer = await self._answer(decision, began)
        except (ModelError, SidecarError) as error:
            raise self._give_up(decision, error) from None
        finally:
            run.count(SECONDS, time.monotonic() - began)
        self._failures = 0
        return answer

    async def _answer(self, decision: Decision, began: float) -> Answer:
        seconds = min(decision.seconds_left, _LONGEST_SECONDS)
        deadline = began + seconds - min(_SPARE_SECONDS, seconds / 4)
        prompt = await self._prompter.prompt(decision)
        replies = await self._replies(decision, prompt, deadline)
        reply = replies[-1]
        names = {tool["name"]: tool["action"] for tool in prompt.tools}
        actions = [action for call in reply.calls if (action := _as_action(call, names))["action"] is not None]
        usages = [asdict(each.usage or Usage()) for each in replies]
        used = {name: sum(usage[name] for usage in usages) for name in usages[0]}
        note = {"model": self.name, "usage": used, "seconds": round(time.monotonic() - began, 3)}
        if (cost := self._budget.amounts(Usage(**used)).get(COST)) is not None:
            note["cost"] = round(cost, 9)
        reasoning = "\n\n".join(each.reasoning for each in replies)
        answer = actions if decision.kind == "window" else next(iter(actions), None)
        return Noted(answer, with_text(note, "reasoning", reasoning))

    async def _replies(self, decision: Decision, prompt: Prompt, deadline: float) -> list[Reply]:
        """The last of them calls a tool."""
        if self._cache and (kept := self._cache.get(prompt)):
            current_run.get().count(CACHE_HITS)
            self._keep(decision, prompt, reply=asdict(kept))
            return [kept]
        replies = [await self._ask(decision, prompt, deadline)]
        if not replies[0].calls:
            replies.append(await self._ask(decision, replace(prompt, user=prompt.user + _REMINDER), deadline))
        if not (reply := replies[-1]).calls:
            raise ModelError(f"it called no tool ({reply.ending}): {reply.reasoning}"[:MAX_ERROR_CHARACTERS])
        return [*replies[:-1], self._cache.put(prompt, reply)] if self._cache else replies

    async def _ask(self, decision: Decision, prompt: Prompt, deadline: float) -> Reply:
        try:
            reply = await self._model.ask(prompt, deadline, decision.round["roundId"] or decision.id)
        except ModelError as error:
            self._keep(decision, prompt, error=str(error))
            raise
        self._keep(decision, prompt, reply=asdict(reply))
        return reply

    def _keep(self, decision: Decision, prompt: Prompt, **outcome: object) -> None:
        try:
            current_run.get().keep_exchange(decision, {"model": self.name, "prompt": asdict(prompt), **outcome})
        except OSError as error:  # a full disk must not cost a hand
            log.warning("A prompt and its reply could not be kept: %s", error)

    def _give_up(self, decision: Decision, error: Exception) -> FallbackError:
        self._failures += 1
        if is_final := isinstance(error, StopError):
            current_run.get().fail(f"{self.name} cannot play: {error}")
        elif self._failures >= MAX_FAILURES:  # a seat that only passes would pay blinds for ever
            current_run.get().fail(f"{self.name} gave no playable answer to {MAX_FAILURES} decisions in a row: {error}")
        free = next((name for name in _KEEP_THE_HAND if _is_free(decision.offer(name))), None)
        note = with_text({"model": self.name}, "error", str(error))
        return FallbackError(f"{self.name}: {error}", Noted(free, note), is_scored=not is_final)


def _is_free(offer: Mapping[str, Any] | None) -> bool:
    return offer is not None and not (offer.get("cost") or offer.get("callAmount"))


def _as_action(call: Sequence[str], names: Mapping[str, str | None]) -> dict[str, Any]:
    """Arguments that cannot be read are left out, so that the sidecar's refusal tells the model what is missing."""
    try:
        arguments = from_json(call[1])
    except (ValueError, RecursionError):
        arguments = None
    return {**(arguments if isinstance(arguments, dict) else {}), "action": names.get(call[0], call[0])}
