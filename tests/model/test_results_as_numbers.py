import math
import pickle
import statistics
from decimal import Decimal
from fractions import Fraction as F

import mpmath
import numpy as np
import pandas as pd
import pytest

from exactbeta import Beta, ExactBetaError, P, Trial

NINETY_FIVE = P(Beta(3, 1) > Beta(1, 3))
RATIONAL = P(Beta(3, 2) > Beta(2, 3))
IRRATIONAL = P(Beta(1.5, 0.5) > Beta(0.5, 1.5))
VALUE = 0.5 + 4 / math.pi**2
TINY = P(Beta(100, 1300) > Beta(1300, 100))  # 2.4486197469815683882e-533


@pytest.mark.parametrize("typed", [0.95, np.float64(0.95), np.float32(0.95), Decimal("0.95"), F(19, 20)])
def test_a_float_in_a_comparison_is_what_was_typed(typed):
    r = NINETY_FIVE
    assert r == typed and r >= typed and r <= typed and not r > typed and not r < typed and not r != typed  # noqa: SIM202


@pytest.mark.parametrize("typed", [np.float64(0.95), np.float32(0.95), np.float16(0.95)])
def test_a_numpy_float_on_the_left_is_what_was_typed(typed):
    r = NINETY_FIVE
    assert (typed == r, typed != r, typed < r, typed > r, typed - r) == (True, False, False, False, 0)


def test_other_numpy_values_on_the_left():
    r = NINETY_FIVE
    assert (np.int8(20) * r, np.True_ * r, np.complex64(20j) * r) == (19, F(19, 20), 19j)
    assert list(np.array([20, 40]) * r) == [19, 38] and list(np.array([0.9, 0.95]) < r) == [True, False]


def test_floats_on_either_side():
    assert not 0.95 < NINETY_FIVE and NINETY_FIVE - 0.95 == 0  # noqa: SIM300
    assert Beta(1, 2).mean() == 1 / 3 and Beta(1, 2).mean() > 0.3333333
    assert -math.inf < TINY < math.inf and math.nan != TINY and math.isnan(TINY + math.nan)


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        ("08", "0.757142857142857"),
        ("020", "0000.757142857142857"),
        ("0<18", "0.7571428571428570"),
        ("+", "+0.757142857142857"),
        ("08.3f", "0000.757"),
        ("*^9", "**53/70**"),
        ("7", "53/70  "),
    ],
)
def test_padding_never_makes_another_number(spec, text):
    assert format(RATIONAL, spec) == text


def test_per_arm_results_fill_a_dataframe():
    best = Trial({"A": Beta(2, 1), "B": Beta(1, 2)}).best()
    frame = pd.DataFrame({"best": best})
    assert list(frame.index) == ["A", "B"] and list(frame["best"]) == list(pd.Series(best)) == [F(5, 6), F(1, 6)]
    assert pickle.loads(pickle.dumps(best)) == {"A": F(5, 6), "B": F(1, 6)}


def test_an_irrational_result_among_other_numbers():
    r = IRRATIONAL
    assert not F(1, 2) == r and F(1, 2) < r and complex(r) == pytest.approx(VALUE)  # noqa: SIM201
    assert [float(x) for x in (2**r, r**r, F(1, 2) ** r, r % F(1, 2), r + Decimal(1))] == pytest.approx(
        [2**VALUE, VALUE**VALUE, 0.5**VALUE, VALUE - 0.5, VALUE + 1], rel=1e-14
    )
    assert (10 * r // 1, divmod(RATIONAL, F(1, 2))) == (9, (1, F(9, 35)))
    with pytest.raises(ExactBetaError, match="negative"):
        (-r) ** 0.5


def test_the_statistics_module():
    assert statistics.mean([RATIONAL, NINETY_FIVE]) == (F(53, 70) + F(19, 20)) / 2
    assert statistics.mean([IRRATIONAL, 1 - IRRATIONAL]) == pytest.approx(0.5)
    assert float(statistics.mean([IRRATIONAL, RATIONAL])) == pytest.approx((VALUE + 53 / 70) / 2)
    assert statistics.pstdev([IRRATIONAL, 1 - IRRATIONAL]) == pytest.approx(VALUE - 0.5)


def test_long_chains_of_arithmetic():
    horner = 0
    for _ in range(1500):
        horner = horner * IRRATIONAL + 1
    product = math.prod([IRRATIONAL] * 1500)
    with mpmath.workdps(50):
        value = mpmath.mpf(1) / 2 + 4 / mpmath.pi**2
        assert mpmath.almosteq(mpmath.mpf(str(product.decimal(30))), value**1500, 1e-29)
        assert mpmath.almosteq(mpmath.mpf(str(horner.decimal(30))), (1 - value**1500) / (1 - value), 1e-29)
    assert repr(product) == repr(IRRATIONAL**1500)


def test_values_too_small_for_a_float_survive():
    root = Decimal("2.4486197469815683882e-533").sqrt()
    assert f"{TINY**0.5:.12e}" == f"{TINY ** F(1, 2):.12e}" == f"{np.sqrt(TINY):.12e}" == f"{root:.12e}"
    assert pytest.approx(2.4486197469815684e-233, abs=0) == TINY * 1e300
    assert repr(Beta(9, 6).variance() ** 0.5).startswith("√6/20")


@pytest.mark.parametrize("rule", ["thompson", "greedy"])
def test_an_allocation_from_draws_is_never_certain(rule):
    apart = Trial.from_draws({"A": [0.8, 0.9] * 50, "B": [0.1, 0.2] * 50})
    assert [r.standard_error for r in apart.allocation(rule).values()] == [1 / 100] * 2


def test_the_greedy_rule_is_as_uncertain_as_the_order_of_the_means():
    x = np.random.default_rng(1).beta(3, 3, 400)
    close = Trial.from_draws({"A": x, "B": x[::-1] + 1e-6}).allocation("greedy")
    assert close["B"].standard_error == pytest.approx(0.5, abs=0.02)


def test_numpy_functions():
    assert np.log(NINETY_FIVE / (1 - NINETY_FIVE)) == pytest.approx(math.log(19), rel=1e-15)
    assert list(np.log2([RATIONAL, IRRATIONAL])) == pytest.approx([math.log2(53 / 70), math.log2(VALUE)], rel=1e-14)
    assert np.log10(TINY) == pytest.approx(math.log10(2.4486197469815684) - 533, rel=1e-15)
    assert (1 - TINY * 10**500).log() == pytest.approx(-2.4486197469815684e-33, rel=1e-15, abs=0)
    assert ((0 * TINY).log(), (TINY / TINY).log()) == (-math.inf, 0)
    assert np.exp(IRRATIONAL) == pytest.approx(math.exp(VALUE), rel=1e-15)
    assert (np.round(RATIONAL, 2), np.round(IRRATIONAL, 3)) == (0.76, 0.905)
    with pytest.raises(ExactBetaError, match="no real logarithm"):
        (-RATIONAL).log()


def test_formats_past_the_reach_of_a_float():
    assert f"{TINY:.3}" == "2.45e-533"
    try:  # a Decimal takes _ from Python 3.14
        assert f"{RATIONAL:_.20f}" == "0.75714285714285714286"
    except ExactBetaError as error:
        assert "leave out # and _" in str(error)
