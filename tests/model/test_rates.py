from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from exactbeta import Beta, ExactBetaError, P


@pytest.mark.parametrize(
    "shape",
    [
        1.5,
        "3/2",
        " 1.5 ",
        "15e-1",
        Decimal("1.5"),
        Fraction(3, 2),
        np.float32(1.5),
        sympy.Rational(3, 2),
        sympy.Float(1.5),
    ],
)
def test_every_kind_of_number(shape):
    assert Beta(shape, 1).a == Fraction(3, 2)


def test_a_float_means_what_was_typed():
    assert repr(Beta(0.1, 1 / 3)) == "Beta(1/10, 1/3)"
    assert Beta(np.float32(0.1), 22 / 7).b == Fraction(22, 7) and Beta(np.float32(0.1), 1).a == Fraction(1, 10)
    assert Beta(0.333333, 30000000.3).a == Fraction(333333, 10**6)
    assert type(Beta(3.0, np.int64(2)).a) is type(Beta(3.0, np.int64(2)).b) is int


@pytest.mark.parametrize(
    "shape",
    [
        0,
        -1,
        -0.5,
        float("nan"),
        float("inf"),
        True,
        np.True_,
        "x",
        "1/0",
        "",
        None,
        [1],
        1j,
        "1e999999999",
        1e-12,
        10**5000,
        "__import__('os')",
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_bad_shapes_are_named(shape):
    with pytest.raises(ValueError, match="shape b") as caught:
        Beta(1, shape)
    assert isinstance(caught.value, ExactBetaError) and len(str(caught.value)) < 200


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"successes": -1, "failures": 2}, "successes.*-1"),
        ({"successes": 1, "failures": 2.5}, "failures.*2.5"),
        ({"successes": 7, "trials": 6}, r"successes \(7\).*trials \(6\)"),
        ({"successes": 1, "failures": 1, "trials": 6}, "do not add up"),
        ({"trials": 6}, "needs successes"),
    ],
)
def test_bad_counts_are_named(counts, message):
    with pytest.raises(ValueError, match=message):
        Beta(1, 1).update(**counts)


def test_equivalent_spellings_of_events():
    x, y = Beta(3, 2), Beta(2, 3)
    assert P(x > y) == P(y < x) == P(x >= y) == P(-x < -y) == P(2 * x - 2 * y > 0) == 1 - P(x <= y)
    assert P(x > y + 0.1) == P(x - y > 0.1) == P(y - x < -0.1) == P(np.float64(0.1) + y < x)
    assert P((x > 0.2) & (x < 0.6)) == x.cdf(0.6) - x.cdf(0.2)
    assert P((x > 0.6) & (x < 0.2)) == P(x > 1) == P(x.future(3) > 3) == 0
    assert P(x.future(5) < 2.5) + P((x.future(5) >= 3) & (x.future(5) <= 4)) + P(x.future(5) == 5) == 1


@pytest.mark.parametrize(
    "attempt",
    [
        lambda x, y, z: 0.2 < x < 0.6,
        lambda x, y, z: max(x, y),
        lambda x, y, z: x > x,
        lambda x, y, z: x > 0.5 & y,
        lambda x, y, z: P(x * y > 0.5),
        lambda x, y, z: P(x == y),
        lambda x, y, z: x.update(4, 2),
    ],
)
def test_what_would_be_wrong_is_refused(attempt):
    with pytest.raises(ExactBetaError):
        attempt(Beta(3, 2), Beta(2, 3), Beta(2, 2))
