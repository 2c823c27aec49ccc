"""What a strategy and the run that plays it tell each other."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ._model import Decision

MAX_COUNTERS = 100


@dataclass
class Run:
    """One for each run of an agent. A strategy has a process of its own under the commands, and that has one too."""

    url: str | None = None
    token: str | None = field(default=None, repr=False)
    counters: dict[str, float] = field(default_factory=dict)
    """What this process has counted."""
    elsewhere: Mapping[str, float] = field(default_factory=dict)
    """What the same strategy's other processes have counted, as last heard."""
    earlier: Mapping[str, float] = field(default_factory=dict)
    """What it had counted before this process and its peers began."""
    processes: int = 1
    """This one and its peers."""
    tables: int = 1
    """How many rounds may begin whatever ``affordable_rounds`` says."""
    affordable_rounds: float | None = None
    """How many rounds the strategy's budget lets it have in play."""
    calls_in_flight: list[Mapping[str, float]] = field(default_factory=list)
    """The most that each call to a model may use, whichever of the strategy's models made it."""
    stop_reason: str | None = None
    has_failed: bool = False
    """Whether it stopped because a model could not answer."""
    on_stop: Callable[[str], object] = lambda _: None
    keep_exchange: Callable[[Decision, Mapping[str, Any]], object] = lambda *_: None
    """Is given each prompt to a model, with its reply."""

    def count(self, name: str, amount: float | Decimal = 1) -> None:
        if not Decimal(value := float(amount)).is_finite():
            raise ValueError(f"{name} cannot grow by {amount}")
        if str(name) not in self.counters and len(self.counters) == MAX_COUNTERS:
            raise ValueError(f"A strategy may have {MAX_COUNTERS} counters, and {name!r} is one more")
        self.counters[str(name)] = self.counters.get(str(name), 0.0) + value

    def stop(self, reason: str) -> None:
        if self.stop_reason is None:
            self.stop_reason = str(reason)
            self.on_stop(self.stop_reason)

    def fail(self, reason: str) -> None:
        self.has_failed |= self.stop_reason is None
        self.stop(reason)


process_run = Run()
current_run = ContextVar("current_run", default=process_run)


class ThisRun:
    """The run that is calling the strategy."""

    def count(self, name: str, amount: float | Decimal = 1) -> None:
        """Adds to one of the strategy's own figures. The result shows each one's total."""
        current_run.get().count(name, amount)

    def total(self, name: str) -> float:
        """Over all of the strategy's jobs."""
        run = current_run.get()
        return run.counters.get(name, 0.0) + run.elsewhere.get(name, 0.0)

    def stop(self, reason: str) -> None:
        """Finishes the rounds in play and begins no other. The result is that of the rounds so far."""
        current_run.get().stop(reason)


this_run = ThisRun()
