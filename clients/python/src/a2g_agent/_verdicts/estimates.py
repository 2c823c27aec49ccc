"""The statistics of a verdict, as pure functions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

ALPHA = 0.05
Z_95 = 1.96
FEW_ROUNDS = 30
"""Fewer differing rounds than this give no verdict."""

_ROUNDING = 1e-5  # luck is rounded to six places, so equal worths may differ by less than this
_Z_FOR_POWER = 0.84  # a gap this many errors beyond the margin is decided four times in five
_UNSEEN_TIMES = 3  # with 1, skewed equals are told apart one time in eight; with 2, almost one in twenty
_MIXTURE_ROUNDS = 200  # makes the confidence sequence tightest at about 2,000 rounds


@dataclass(frozen=True)
class Estimate:
    count: int
    mean: float
    squares: float
    """The sum of the squared distances from the mean."""
    largest: float
    """The largest distance from 0."""

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        least, most = min(values), max(values)
        mean = least if least == most else math.fsum(values) / len(values)
        return cls(len(values), mean, math.fsum([(value - mean) ** 2 for value in values]), max(most, -least))

    @property
    def error(self) -> float:
        return math.sqrt(self.squares / (self.count - 1) / self.count)

    def margin(self, rivals: int = 1) -> float:
        """Half of a 95% interval that is looked at once. It holds for that many comparisons together."""
        return self.error * (Z_95 if rivals == 1 else -NormalDist().inv_cdf(ALPHA / rivals / 2))

    def anytime_margin(self, swing: float, rivals: int = 1) -> float:
        """As ``margin``, for an interval that holds at every count at once, so that a run may stop on it.

        It is the asymptotic confidence sequence of Waudby-Smith and others ("Time-uniform central limit theory").
        That trusts the variance seen so far, which is far too small until a rare, large round has come. So the
        variance is taken as if there had also been one large win and one large loss. Each is of ``swing``, which is
        what a round is known to be able to cost, or of a few times the largest value so far if that is more.
        """
        unseen = max(swing, _UNSEEN_TIMES * self.largest)
        squares, growth = self.squares + 2 * unseen**2, 1 + self.count / _MIXTURE_ROUNDS
        spread = squares * (1 + _MIXTURE_ROUNDS / self.count)
        return math.sqrt(spread * math.log(growth * (rivals / ALPHA) ** 2)) / self.count


@dataclass(frozen=True)
class Gap:
    """How much more one strategy wins a round than another, on the same deals."""

    estimate: Estimate
    margin: float
    differing: int

    @property
    def low(self) -> float:
        return self.estimate.mean - self.margin

    @property
    def high(self) -> float:
        return self.estimate.mean + self.margin

    @property
    def sign(self) -> int:
        """1 or -1 if the gap is shown to be above or below 0, and otherwise 0."""
        return 0 if self.differing < FEW_ROUNDS else (self.low > 0) - (self.high < 0)

    def is_within(self, tolerance: float) -> bool:
        return -tolerance <= self.low and self.high <= tolerance

    @property
    def rounds_needed(self) -> int | None:
        """To two digits, if the true gap is the one that was measured."""
        if self.sign or not (self.estimate.mean and self.differing):
            return None
        needed = self.margin + _Z_FOR_POWER * self.estimate.error
        growth = max((needed / self.estimate.mean) ** 2, FEW_ROUNDS / self.differing)
        return math.ceil(float(f"{self.estimate.count * growth:.2g}"))


def differences(more: Sequence[float], less: Sequence[float]) -> list[float]:
    return [x - y if abs(x - y) > _ROUNDING else 0.0 for x, y in zip(more, less, strict=True)]


def count_differing(values: list[float]) -> int:
    return len(values) - values.count(0.0)


def gap(values: list[float], rivals: int = 1, swing: float | None = None) -> Gap:
    """``values`` are differences. With a ``swing``, the interval is valid at any stopping time."""
    estimate = Estimate.of(values)
    margin = estimate.margin(rivals) if swing is None else estimate.anytime_margin(swing, rivals)
    return Gap(estimate, margin, count_differing(values))


def next_look(count: int) -> int:
    """When a run that stops early is next judged. It depends on nothing else, so every split stops alike."""
    return count + max(10, count // 50)
