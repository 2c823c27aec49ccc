"""What two strategies' nets on the same rounds show."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from .._summary import Summary

Z_95 = 1.96
FEW_ROUNDS = 30
"""With fewer differing rounds than this, the interval is not to be trusted."""

_Z_FOR_POWER = Z_95 + 0.84  # a run this many errors from zero is decided four times in five
_SHOWN_ROUNDS = 5


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float

    @classmethod
    def of(cls, values: Sequence[Decimal]) -> "Estimate":
        return cls(float(statistics.mean(values)), float(statistics.stdev(values)) / math.sqrt(len(values)))

    @property
    def low(self) -> float:
        return self.mean - Z_95 * self.error

    @property
    def high(self) -> float:
        return self.mean + Z_95 * self.error

    def to_json(self) -> dict[str, Any]:
        return {"netPerRound": _shown(self.mean), "standardError": _shown(self.error)}


@dataclass
class Side:
    name: str
    plays: list[Sequence[tuple[str, Decimal]]] = field(default_factory=list)
    """For each seat that it took, each round's id and net."""
    errors: int = 0
    refusals: int = 0
    timeouts: int = 0

    def add(self, results: Sequence[tuple[str, Decimal]], summary: Summary) -> None:
        self.plays.append(results)
        self.errors += summary.errors
        self.refusals += summary.refusals
        self.timeouts += summary.timeouts

    @cached_property
    def nets(self) -> list[Decimal]:
        """For each deal, the mean over its seats."""
        return [sum((net for _, net in deal), Decimal(0)) / len(deal) for deal in zip(*self.plays, strict=True)]

    def to_json(self) -> dict[str, Any]:
        faults = {"errors": self.errors, "refusals": self.refusals, "timeouts": self.timeouts}
        return {"name": self.name, **Estimate.of(self.nets).to_json(), **faults}


@dataclass(frozen=True)
class Comparison:
    game: str
    seed: int
    head_to_head: bool
    a: Side
    b: Side

    @cached_property
    def differences(self) -> list[Decimal]:
        return [b - a for a, b in zip(self.a.nets, self.b.nets, strict=True)]

    @cached_property
    def difference(self) -> Estimate:
        return Estimate.of(self.differences)

    @property
    def verdict(self) -> str:
        return "b" if self.difference.low > 0 else "a" if self.difference.high < 0 else "undecided"

    @property
    def rounds_needed(self) -> int | None:
        """To two digits, if the true difference is the one that was measured."""
        if self.verdict != "undecided" or not self.difference.mean:
            return None
        needed = len(self.differences) * (_Z_FOR_POWER * self.difference.error / self.difference.mean) ** 2
        return math.ceil(float(f"{needed:.2g}"))

    def to_json(self) -> dict[str, Any]:
        differing = [index for index, difference in enumerate(self.differences) if difference]
        largest = sorted(differing, key=lambda index: -abs(self.differences[index]))[:_SHOWN_ROUNDS]
        interval = {"low": _shown(self.difference.low), "high": _shown(self.difference.high)}
        return {
            "rounds": len(self.differences),
            "a": self.a.to_json(),
            "b": self.b.to_json(),
            "difference": self.difference.to_json() | interval,
            "verdict": self.verdict,
            "roundsNeeded": self.rounds_needed,
            "roundsThatDiffered": len(differing),
            "largestDifferences": [self._round(index) for index in largest],
            "game": self.game,
            "seed": self.seed,
            "headToHead": self.head_to_head,
        }

    def _round(self, index: int) -> dict[str, Any]:
        ids = {key: [play[index][0] for play in side.plays] for key, side in (("a", self.a), ("b", self.b))}
        return {"round": index + 1, "difference": self.differences[index], "roundIds": ids}


def _shown(value: float) -> Decimal:
    return Decimal(f"{value:.12g}") + 0
