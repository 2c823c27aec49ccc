"""The tally of a run."""

from dataclasses import dataclass, field
from decimal import ROUND_HALF_EVEN, Context, Decimal, InvalidOperation, localcontext

from ._llm import figures

EXACT = Context(prec=200, rounding=ROUND_HALF_EVEN, traps=[InvalidOperation])
"""For sums of money, in place of the context that the user's code may have changed."""

_FIGURES = Context(prec=28, rounding=ROUND_HALF_EVEN, traps=[InvalidOperation])


@dataclass
class Summary:
    """What a run came to, over all of its tables. ``str()`` gives one line."""

    rounds: int = 0
    net: Decimal = Decimal(0)
    """Our gain or loss as the sidecar's books have it."""
    timeouts: int = 0
    refusals: int = 0
    """Answers that the sidecar or the game server did not take."""
    errors: int = 0
    """Exceptions raised by the user's functions."""
    _squares: Decimal = field(default=Decimal(0), repr=False)
    answered_elsewhere: int = 0
    """Decisions that another agent, or a person at the console, answered first."""
    stop_reason: str | None = None
    """Why the strategy stopped the run, if it did."""
    failed: bool = False
    """Whether that was because its model could not answer."""
    _counters: dict[str, float] = field(default_factory=dict, repr=False)

    @property
    def counters(self) -> dict[str, float]:
        """What the strategy gave to ``this_run.count``."""
        return figures.own(self._counters)

    @property
    def usage(self) -> dict[str, Decimal]:
        """A language model's ``tokens`` and ``secondsPerDecision``; with prices, ``cost`` and ``netAfterCost``."""
        usage = figures.usage(self._counters)
        return usage | ({"netAfterCost": EXACT.subtract(self.net, usage["costInChips"])} if "cost" in usage else {})

    def add_round(self, net: Decimal) -> None:
        self.rounds += 1
        with localcontext(EXACT):
            self.net += net
            self._squares += net * net

    def correct_round(self, earlier: Decimal, net: Decimal) -> None:
        if net != earlier:
            with localcontext(EXACT):
                self.net += net - earlier
                self._squares += net * net - earlier * earlier

    @property
    def uncertainty(self) -> Decimal | None:
        """Two standard errors of ``net``: over many rounds, about a 95% interval. None below two rounds."""
        if self.rounds < 2:
            return None
        with localcontext(EXACT):
            variance_of_sum = (self.rounds * self._squares - self.net * self.net) / (self.rounds - 1)
            return 2 * max(variance_of_sum, Decimal(0)).sqrt(_FIGURES)

    def __str__(self) -> str:
        net = f"net {self.net:+f}"
        if self.uncertainty is not None:
            with localcontext(_FIGURES):
                net += f" +/- {self.uncertainty:.{max(2, 1 - self.uncertainty.adjusted())}f}"
        line = f"rounds {self.rounds}, {net}, timeouts {self.timeouts}, refusals {self.refusals}, errors {self.errors}"
        parts = [line, *([f"answered elsewhere {self.answered_elsewhere}"] if self.answered_elsewhere else [])]
        if usage := self.usage:
            more = f" and up to {usage['unreportedTokens']:f} unreported" if "unreportedTokens" in usage else ""
            parts += [f"tokens {usage['tokens']:f}{more}", f"{usage['secondsPerDecision']:.2f} s a decision"]
        if "cost" in usage:
            parts += [f"cost {usage['cost']:.4f}", f"net after cost {usage['netAfterCost']:+.4f}"]
        parts += [f"{name} {total:.12g}" for name, total in self.counters.items()]
        return ", ".join(parts + ([] if self.stop_reason is None else [f"stopped: {self.stop_reason!r}"]))
