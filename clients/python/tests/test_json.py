import random
from decimal import Decimal

import pytest

from a2g_agent import from_json, to_json


@pytest.mark.parametrize("digits", ["5", "5.10", "0.000000000000000001", "-0.5", "123456789012345678901234567890.123"])
def test_digits_pass_unchanged_both_ways(digits):
    text = f'{{"bets":[{{"amount":{digits}}}]}}'
    value = from_json(text)
    assert type(value["bets"][0]["amount"]) is Decimal
    assert to_json(value) == text


def test_a_huge_exponent_is_not_spelled_out():
    assert to_json(Decimal("1e999999")) == "1E+999999"


@pytest.mark.parametrize(("value", "meant"), [(0.1 + 0.2, "0.3"), (100.1 - 100, "0.1"), (1.1 * 3, "3.3")])
def test_float_noise_is_removed_with_a_warning(value, meant):
    with pytest.warns(UserWarning, match="Use Decimal"):
        assert to_json(value) == meant


@pytest.mark.filterwarnings("ignore:A float")
def test_any_float_sum_of_cents_comes_out_as_the_exact_sum():
    generator = random.Random(1)
    for _ in range(20_000):
        first, second = generator.randrange(10**8), generator.randrange(10**8)
        assert Decimal(to_json(first / 100 + second / 100)) == Decimal(first + second) / 100


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("value", [2.5, 0.1, 1234567890123.45, 10 / 3, 1e15])
def test_any_other_float_is_sent_as_python_prints_it(value):
    assert to_json(value) == repr(value)


@pytest.mark.parametrize("value", [float("nan"), float("inf"), Decimal("NaN"), Decimal("-Infinity")])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(ValueError, match="not a number"):
        to_json({"amount": value})


def test_other_values_are_plain_json():
    assert to_json({'a"': (True, None, 3, "\u2028")}) == '{"a\\"":[true,null,3,"\\u2028"]}'
