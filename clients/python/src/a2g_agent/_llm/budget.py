"""Caps on tokens and cost. No call is made that could pass one, and no round is begun that is unlikely to fit."""

import asyncio
import contextlib
import math
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from dataclasses import asdict, replace

from .._counters import Run, current_run
from .._errors import SettingError
from .figures import COST, COST_IN_CHIPS, TOKENS, UNREPORTED
from .provider import ModelError, StopError, Usage

CALLS_A_ROUND = 6
"""What is kept back for each round in play, until a round has taken more."""

_PRICES = ("input", "output", "cached", "cache_write")
_CACHE_WRITE_FACTOR = 1.25  # Anthropic's, the only provider here that reports such tokens
_REMEMBERED_ROUNDS = 10_000
_WAIT_SECONDS = 0.05


class Budget:
    def __init__(
        self, tokens: float | None, cost: float | None, prices: Mapping[str, float] | None, chip_value: float
    ) -> None:
        if prices is not None and not {"input", "output"} <= prices.keys() <= set(_PRICES):
            raise SettingError('prices needs "input" and "output", and may have "cached" and "cache_write"')
        if cost is not None and prices is None:
            raise SettingError('max_cost needs prices for a million tokens, such as prices={"input": 1, "output": 5}')
        self._caps = {
            counter: _number(name, cap)
            for counter, name, cap in ((TOKENS, "max_total_tokens", tokens), (COST, "max_cost", cost))
            if cap is not None
        }
        self._chip_value = _number("chip_value", chip_value)
        self._prices = {name: _number(f"The {name} price", price, True) for name, price in (prices or {}).items()}
        if self._prices:
            self._prices.setdefault("cached", self._prices["input"])
            self._prices.setdefault("cache_write", self._prices["input"] * _CACHE_WRITE_FACTOR)
        self._largest: dict[str, float] = {}
        self._calls: Counter[str] = Counter()
        self._calls_a_round = CALLS_A_ROUND

    @property
    def has_cap(self) -> bool:
        return bool(self._caps)

    def amounts(self, usage: Usage) -> dict[str, float]:
        if not self._prices:
            return {TOKENS: usage.input + usage.output}
        tokens = asdict(replace(usage, input=usage.input - usage.cached - usage.cache_write))
        cost = sum(tokens[name] * price for name, price in self._prices.items()) / 1e6
        return {TOKENS: usage.input + usage.output, COST: cost, COST_IN_CHIPS: cost / self._chip_value}

    def count(self, usage: Usage) -> None:
        for name, amount in self.amounts(usage).items():
            current_run.get().count(name, amount)

    @contextlib.asynccontextmanager
    async def reserving(self, most: Usage) -> AsyncIterator[None]:
        """Counts the most that a call can use, and takes that back once the call has ended with a known cost.

        So a call stays counted if we stop waiting for it, or the process ends.
        """
        run = current_run.get()
        while full := [name for name in self._caps if self._needed(most)[name] > self._left(run, name)]:
            if not run.calls_in_flight:
                need = f"one call may use {self._needed(most)[TOKENS]:,.0f} tokens"
                raise StopError(f"{self._cap(full[0])} leaves too little, as {need}")
            await asyncio.sleep(_WAIT_SECONDS)
        needed = self._needed(most)
        run.calls_in_flight.append(needed)
        _count_unreported(run, needed, 1)
        try:
            yield
        except ModelError as error:
            if not error.may_be_billed:
                _count_unreported(run, needed, -1)
            raise
        else:
            _count_unreported(run, needed, -1)
        finally:
            run.calls_in_flight.remove(needed)

    def plan(self, round_id: str, used: Usage, most: Usage) -> None:
        """After a call, tells the run how many rounds at once the rest will pay for."""
        self._calls[round_id] += 1
        self._calls_a_round = max(self._calls_a_round, self._calls[round_id])
        if len(self._calls) > _REMEMBERED_ROUNDS:
            del self._calls[next(iter(self._calls))]
        self._largest = {name: max(self._largest.get(name, 0), each) for name, each in self.amounts(used).items()}
        run, rooms = current_run.get(), {}
        for name in self._caps:
            # The calls in flight are among those of the rounds in play.
            left = self._left(run, name) + sum(call.get(name, 0) for call in run.calls_in_flight)
            a_round = self._largest[name] * self._calls_a_round
            rooms[name] = (left - self._needed(most)[name]) // a_round if a_round else math.inf
            if rooms[name] < run.tables:
                run.stop(f"{self._cap(name)} leaves too little for another round")
        if rooms:
            run.affordable_rounds = min(rooms.values())

    def _needed(self, most: Usage) -> dict[str, float]:
        """A server that has passed its limit on a reply may do so again."""
        amounts = self.amounts(most)
        return {name: max(amounts[name], self._largest.get(name, 0)) for name in (TOKENS, COST) if name in amounts}

    def _left(self, run: Run, name: str) -> float:
        """Each of a strategy's processes has an equal part, so that none waits to hear from another."""
        names = name, name + UNREPORTED
        part = (self._caps[name] - sum(run.earlier.get(each, 0) for each in names)) / run.processes
        return part - sum(run.counters.get(each, 0) for each in names)

    def _cap(self, name: str) -> str:
        cap = f"{self._caps[name]:,.0f} tokens" if name == TOKENS else f"{self._caps[name]:g} on cost"
        processes = current_run.get().processes
        return f"the cap of {cap}" + (f", split between {processes} processes," if processes > 1 else "")


def _count_unreported(run: Run, amounts: Mapping[str, float], sign: int) -> None:
    for name, amount in amounts.items():
        run.count(name + UNREPORTED, sign * amount)


def _number(name: str, value: float, may_be_zero: bool = False) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if math.isfinite(number := float(value)) and (number > 0 or (may_be_zero and number == 0)):
            return number
    raise SettingError(f"{name} must be a number {'from' if may_be_zero else 'above'} 0, not {value!r}")
