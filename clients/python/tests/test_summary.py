import math
import statistics
from decimal import Decimal

import pytest

from a2g_agent import Summary


def summary_of(*nets):
    summary = Summary()
    for net in nets:
        summary.add_round(Decimal(net))
    return summary


def test_the_uncertainty_is_two_standard_errors_of_the_total():
    nets = [5, -5, 7.5, -10, 0, -5]
    assert float(summary_of(*nets).uncertainty) == pytest.approx(2 * statistics.stdev(nets) * math.sqrt(len(nets)))


@pytest.mark.parametrize(
    ("nets", "line"),
    [
        ((), "rounds 0, net +0,"),
        (("-5",), "rounds 1, net -5,"),
        (("0.1", "0.2"), "rounds 2, net +0.3 +/- 0.20,"),
        (("0.00001", "0.00002"), "rounds 2, net +0.00003 +/- 0.000020,"),
        (("0.0", "0.0"), "rounds 2, net +0.0 +/- 0.00,"),
    ],
)
def test_it_prints_as_one_line(nets, line):
    assert str(summary_of(*nets)) == f"{line} timeouts 0, refusals 0, errors 0"
