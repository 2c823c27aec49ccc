"""The statistics, on seeded numbers."""

import numpy as np
import pytest

from a2g_agent._verdicts import estimates
from a2g_agent._verdicts.estimates import Estimate, Gap, gap

RUNS, ROUNDS = 500, 5000

# Each has a mean of 0, and comes with the swing that a run would know of before it has seen a large round.
EQUAL = {
    "normal": (lambda dice, size: dice.normal(size=size), 0),
    "heavy tails": (lambda dice, size: dice.standard_t(2.1, size), 0),
    "skewed": (lambda dice, size: dice.lognormal(0, 1.5, size) - np.exp(1.125), 0),
    "seldom different": (lambda dice, size: dice.standard_t(3, size) * (dice.random(size) < 0.02), 0),
    "steals blinds until it is called": (lambda dice, size: np.where(dice.random(size) < 3 / 203, -200.0, 3.0), 200),
    "a number at roulette": (lambda dice, size: np.where(dice.random(size) < 1 / 36, 35.0, -1.0), 35),
}


def first_verdict(values, swing, margin):
    """The count and sign at which a run would stop. Running sums keep a thousand runs quick."""
    sums, squares, differing = (np.cumsum(each) for each in (values, values**2, values != 0))
    largest = np.maximum.accumulate(np.abs(values))
    count = 0
    while (count := estimates.next_look(count)) <= len(values):
        mean = float(sums[count - 1]) / count
        estimate = Estimate(
            count, mean, max(0.0, float(squares[count - 1]) - count * mean**2), float(largest[count - 1])
        )
        if sign := Gap(estimate, margin(estimate, swing), int(differing[count - 1])).sign:
            return count, sign
    return None


def verdicts(draw, swing, margin=Estimate.anytime_margin, runs=RUNS):
    dice = np.random.default_rng(1)
    return [verdict for _ in range(runs) if (verdict := first_verdict(draw(dice, ROUNDS), swing, margin))]


@pytest.mark.parametrize("kind", EQUAL)
def test_equal_strategies_are_told_apart_at_most_one_time_in_twenty(kind):
    assert len(verdicts(*EQUAL[kind])) <= RUNS / 20


def test_a_plain_interval_would_fail_that_test():
    assert len(verdicts(*EQUAL["normal"], lambda estimate, _: estimate.margin(), runs=200)) > 200 / 4


def test_a_real_difference_is_found_soon():
    counts, signs = zip(*verdicts(lambda dice, size: dice.normal(0.1, 1, size), 0, runs=200), strict=True)
    assert signs == (1,) * 200
    assert np.median(counts) < 1200  # a run of fixed length needs 784


def test_the_plain_interval_covers_a_known_difference_about_nineteen_times_in_twenty():
    """Bets of 1 and of 3 on red, on the same 50 spins."""
    spins = np.where(np.random.default_rng(1).integers(37, size=(2000, 50)) < 18, 2.0, -2.0)
    assert 1860 <= sum(each.low <= -2 / 37 <= each.high for each in map(gap, spins.tolist())) <= 1930


def test_the_best_of_twenty_equals_is_seldom_named():
    def names_a_best(nets):
        leader, *others = sorted(nets.tolist(), key=sum, reverse=True)
        return all(gap(estimates.differences(leader, other), len(others)).sign > 0 for other in others)

    # One entrant's noise is its own and the others share theirs, which is the worst case.
    dice = np.random.default_rng(1)
    assert sum(names_a_best(np.vstack([dice.normal(size=40), np.zeros((19, 40))])) for _ in range(400)) <= 2


def test_too_few_differing_rounds_give_no_verdict():
    assert gap([5.0] * 29 + [0.0] * 100).sign == 0
    assert gap([5.0] * 30 + [0.0] * 100).sign == 1


def test_an_undecided_run_needs_more_rounds_than_it_had():
    values = [10.7, -9.3] * 500
    assert gap(values[:100]).rounds_needed == 1600
    assert gap(values, swing=200).rounds_needed > 1000


def test_the_rounding_of_luck_is_no_difference():
    assert gap(estimates.differences([-0.270271] * 100, [-0.27027] * 100)).sign == 0


def test_rounds_that_were_all_alike_do_not_rule_out_a_large_one():
    assert not gap([0.0] * 1000, swing=200).is_within(0.5)
    assert gap([0.0] * 3000, swing=200).is_within(0.5)
