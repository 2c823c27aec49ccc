"""What a strategy may tell the run that plays it."""

from collections.abc import Mapping
from decimal import Decimal

MAX_COUNTERS = 100


class Run:
    """A strategy has a process of its own under ``compare`` and ``rank``, so there is one of these: ``this_run``."""

    def __init__(self) -> None:
        self.counters: dict[str, float] = {}
        """What this process has counted."""
        self.elsewhere: Mapping[str, float] = {}
        """What the same strategy's other processes have counted, as last heard."""
        self.stop_reason: str | None = None

    def count(self, name: str, amount: float | Decimal = 1) -> None:
        """Adds to one of the strategy's own figures, such as its tokens. The result shows each one's total."""
        if not Decimal(value := float(amount)).is_finite():
            raise ValueError(f"{name} cannot grow by {amount}")
        if str(name) not in self.counters and len(self.counters) == MAX_COUNTERS:
            raise ValueError(f"A strategy may have {MAX_COUNTERS} counters, and {name!r} is one more")
        self.counters[str(name)] = self.counters.get(str(name), 0.0) + value

    def total(self, name: str) -> float:
        """Over all of the strategy's jobs."""
        return self.counters.get(name, 0.0) + self.elsewhere.get(name, 0.0)

    def stop(self, reason: str) -> None:
        """Finishes the rounds in play and begins no other. The result is that of the rounds so far."""
        self.stop_reason = str(reason)


this_run = Run()
