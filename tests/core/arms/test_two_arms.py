import itertools
from decimal import Decimal
from fractions import Fraction
from math import comb

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbeta import Beta, ExactBetaError, P
from exactbeta.core.exact import series
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.numbers.conversions import plain, precision
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.rounding import enclose
from tests import oracles

shapes = st.builds(
    lambda m, e: plain(Fraction(m, 1000) * Fraction(10) ** e), st.integers(1000, 9999), st.integers(-9, 9)
)
fractions = st.builds(Fraction, st.integers(1, 60), st.sampled_from([2, 3, 4, 6, 7, 10])).map(plain)


def g(a, b, c, d, exact=None):
    return P(Beta(a, b) > Beta(c, d), exact)


def test_all_shapes_to_eight_against_the_plain_sum():
    for four in itertools.product(range(1, 9), repeat=4):
        assert Fraction(g(*four)) == oracles.finite_sum(*four)


@pytest.mark.slow
@pytest.mark.parametrize("four", [(150, 200, 140, 170), (700, 260, 130, 129), (2300, 2200, 2100, 2150)])
def test_long_sums_against_the_plain_sum(four):
    a, b, c, d = four
    n = c + d - 1
    ways = sum(comb(a + j - 1, j) * comb(b + n - j - 1, n - j) for j in range(c, n + 1))
    assert Fraction(g(*four)) == Fraction(ways, comb(a + b + n - 1, n))


def test_very_long_sums_agree_with_the_series():
    for four in [(30_001, 70_000, 29_800, 70_300), (Fraction(9001, 2), Fraction(9003, 2), 4400, 4500)]:
        assert isinstance(g(*four), Fraction)
        assert g(*four).decimal(40) == g(*four, exact=False).decimal(40)


@given(fractions, fractions, st.integers(1, 9), st.integers(1, 9))
def test_every_rational_case_is_a_fraction(a, b, c, d):
    expected = oracles.finite_sum(a, b, c, d)
    for found in (g(a, b, c, d), 1 - g(c, d, a, b), g(d, b, c, a), g(a, c, b, d)):
        assert isinstance(found, Fraction) and found == expected


@pytest.mark.slow
@given(shapes, shapes, shapes, shapes)
def test_symmetries_against_the_integrator(a, b, c, d):
    """The integrator knows nothing of the symmetries, which the two-arm route builds in."""
    value = g(a, b, c, d, False).value
    for x, y in [((a, b), (c, d)), ((d, c), (b, a)), ((d, b), (c, a))]:
        first, second = integrate([ArmCurve(*x), ArmCurve(*y)], [0, 1], 50).values()
        assert first.overlaps(enclose(value, 50)) and second.overlaps(enclose(1 - value, 50))
        assert min(first.rel_accuracy_bits(), second.rel_accuracy_bits()) > 30


@pytest.mark.slow
@given(shapes, shapes, shapes, shapes, st.integers(0, 3))
def test_recurrences(a, b, c, d, i):
    four = (a, b, c, d)
    after = [x + (k == i) for k, x in enumerate(four)]
    change = (g(*after, False) - g(*four, False)).value
    step = Real.of(series.step_size(*four)) / four[i] * (1 if i in (0, 3) else -1)
    with precision(200):
        assert change.ball(120).overlaps(step.ball(120))


def test_closed_forms():
    pi, gamma, third = sympy.pi, sympy.gamma, sympy.Rational(1, 3)
    assert g(1.5, 0.5, 0.5, 1.5).exact == sympy.Rational(1, 2) + 4 / pi**2
    assert g(4.5, 2.5, 2.5, 4.5).exact == sympy.Rational(1, 2) + 1048576 / (282975 * pi**2)
    assert g(1, 1 / 3, 1 / 3, 1 / 3).exact == 4 * pi**2 / (3 * gamma(third) ** 3)  # Γ(2/3)²/Γ(1/3), reflected
    assert g(2.3, 4.6, 1.9, 3.1).exact is None
    assert g(2.3, 4.6, 2.3, 4.6) == g(2.3, 2.3, 0.7, 0.7) == Fraction(1, 2)


@given(fractions, fractions, st.integers(1, 5), st.integers(0, 5), fractions, st.booleans())
def test_closed_forms_have_the_value_of_the_series(a, b, i, j, other, same_prior):
    answer = g(a + i, b, a, b + j) if same_prior else g(i, a, b, other)
    assert abs(sympy.N(answer.exact, 40) - sympy.Float(str(answer.decimal(40)), 40)) < 1e-35


def test_many_digits_against_mpmath():
    with mpmath.workdps(10_020):
        expected = mpmath.nstr(mpmath.mpf(1) / 2 + 4 / mpmath.pi**2, 10_000, strip_zeros=False)
    assert g(1.5, 0.5, 0.5, 1.5).decimal(10_000) == Decimal(expected)


def test_a_billion_patients_is_a_decimal_that_says_why():
    answer = g(300_000_001, 700_000_001, 300_010_001, 699_990_001)
    assert not isinstance(answer, Fraction) and "too large" in repr(answer)
    assert float(answer) == pytest.approx(mpmath.ncdf(-1e-5 / (2 * 0.21 / 1e9) ** 0.5), abs=1e-5)
    with pytest.raises(ExactBetaError, match="too large"):
        g(300_000_001, 700_000_001, 300_010_001, 699_990_001, True)
    with pytest.raises(ExactBetaError, match="no exact form"):
        g(2.3, 4.6, 1.9, 3.1, True)


def test_a_value_on_a_rounding_boundary():
    assert P(Beta(1, 7) > Beta(1, 1), exact=False).decimal(2) == Decimal("0.12")  # 1/8, to the even digit
    assert Beta(0.5, 0.5).cdf(0.25).decimal(5) == Decimal("0.33333")
    with pytest.raises(ExactBetaError, match="cannot be proved equal"):
        assert Beta(0.5, 0.5).cdf(0.25) == Fraction(1, 3)
