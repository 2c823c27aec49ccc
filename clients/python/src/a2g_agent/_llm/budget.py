"""Caps on tokens and cost. No call is made that could pass one, and no round is begun that is unlikely to fit."""

import asyncio
import contextlib
import math
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from dataclasses import asdict, replace

from .._counters import Run, current_run
from .figures import COST, COST_IN_CHIPS, TOKENS, UNREPORTED
from .provider import ModelError, Usage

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
            raise ValueError('prices needs "input" and "output", and may have "cached" and "cache_write"')
        if cost is not None and prices is None:
            raise ValueError('max_cost needs prices for a million tokens, such as prices={"input": 1, "output": 5}')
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
        self._in_flight: list[Mapping[str, float]] = []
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
        """Holds the most that a call can use while it is in flight."""
        run, needed = current_run.get(), self.amounts(most)
        while full := [
            name
            for name in self._caps
            if needed[name] + sum(call[name] for call in self._in_flight) > self._left(run, name)
        ]:
            if not self._in_flight:
                run.stop(self._reason(full[0]))
                raise ModelError(f"{self._reason(full[0])}: a call may use {most.input + most.output:,} tokens")
            await asyncio.sleep(_WAIT_SECONDS)
        self._in_flight.append(needed)
        try:
            yield
        except asyncio.CancelledError:  # the provider may bill a call that we stopped waiting for
            for name in self._caps:
                run.count(name + UNREPORTED, needed[name])
            raise
        finally:
            self._in_flight.remove(needed)

    def plan(self, round_id: str, used: Usage, most: Usage) -> None:
        """After a call, tells the run how many rounds at once the rest will pay for."""
        self._calls[round_id] += 1
        self._calls_a_round = max(self._calls_a_round, self._calls[round_id])
        if len(self._calls) > _REMEMBERED_ROUNDS:
            del self._calls[next(iter(self._calls))]
        run, rooms = current_run.get(), {}
        for name in self._caps:
            self._largest[name] = largest = max(self._largest.get(name, 0), self.amounts(used)[name])
            spare = self._left(run, name) - self.amounts(most)[name]
            rooms[name] = spare // (largest * self._calls_a_round) if largest else math.inf
            if rooms[name] < run.tables:
                run.stop(self._reason(name))
        run.affordable_rounds = min(rooms.values(), default=None)

    def _left(self, run: Run, name: str) -> float:
        """Each of a strategy's processes has an equal part, so that none waits to hear from another."""
        names = name, name + UNREPORTED
        part = (self._caps[name] - sum(run.earlier.get(each, 0) for each in names)) / run.processes
        return part - sum(run.counters.get(each, 0) for each in names)

    def _reason(self, name: str) -> str:
        cap = f"{self._caps[name]:,.0f} tokens" if name == TOKENS else f"{self._caps[name]:g} on cost"
        return f"the cap of {cap} leaves too little for another round"


def _number(name: str, value: float, may_be_zero: bool = False) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if math.isfinite(number := float(value)) and (number > 0 or (may_be_zero and number == 0)):
            return number
    raise ValueError(f"{name} must be a number {'from' if may_be_zero else 'above'} 0, not {value!r}")
