"""Many arms, losses, margins and one arm's summaries."""

from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactbeta import Beta, P, Trial
from exactbeta.core.differences.margins import Exceeds, overlap
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.numbers.conversions import precision
from tests import oracles
from tests.core.arms.test_two_arms import fractions, shapes
from tests.core.reference import holds

small = st.tuples(st.integers(1, 6), st.integers(1, 6))
tenths = st.integers(-12, 12).map(lambda k: Fraction(k, 10))
ratios = st.sampled_from([1, Fraction(3, 2), Fraction(1, 3), 4])


def agree(found, expected):
    assert abs(Fraction(found.decimal(25)) - expected) <= abs(expected) / 10**24


@settings(max_examples=25)
@given(st.lists(small, min_size=2, max_size=5))
def test_best_and_loss_against_polynomials(arms):
    trial = Trial([Beta(*arm) for arm in arms])
    for method, oracle in ((trial.best, oracles.best), (trial.expected_loss, oracles.loss)):
        expected = [oracle(arms, j) for j in range(len(arms))]
        assert list(map(Fraction, method().values())) == expected
        for found, value in zip(method(exact=False).values(), expected):
            agree(found, value)


@pytest.mark.slow
@given(small, small, ratios, tenths)
def test_margins_against_polynomials(x, y, ratio, margin):
    expected = oracles.exceeds(x, y, ratio, margin)
    assert Fraction(P(Beta(*x) > ratio * Beta(*y) + margin)) == expected
    agree(P(Beta(*x) < ratio * Beta(*y) + margin, exact=False), 1 - expected)
    low, high = overlap(ratio, margin)
    assert low >= high or holds(Exceeds(x, y, ratio, margin).by_panels(80), expected)


@pytest.mark.parametrize(
    ("x", "y", "ratio", "margin", "rule"),
    [
        ((3, 2), (2, 3), 1, Fraction(1, 10), "polynomials"),
        ((300, 700), (290, 710), 1, Fraction(1, 50), "series"),
        ((300, 700), (330, 670), 1, Fraction(-1, 50), "series"),
        ((300, 700), (290, 710), Fraction(11, 10), 0, "series"),
        ((300, 700), (390, 610), Fraction(9, 10), 0, "series"),
        ((300, 700), (290, 710), Fraction(11, 10), Fraction(1, 50), "panels"),
        ((300, 700), (290, 710), 1, Fraction(1, 2), "panels"),
    ],
)
def test_each_way_to_a_margin(x, y, ratio, margin, rule):
    event = Exceeds(x, y, ratio, margin)
    found = event.ball(60)
    assert event.rule(60) == rule and found.rel_accuracy_bits() > 50
    with precision(200):
        assert found.contains(event.solve().constant)


def test_known_values():
    x, y, z = Beta(3, 2), Beta(2, 3), Beta(2, 2)
    assert list(Trial([x, y, z]).best().values()) == [
        Fraction(619, 1155),
        Fraction(347, 2310),
        Fraction(145, 462),
    ]
    assert P((x > y) & (x > z)) == P((y < x) & (z < x)) == Fraction(619, 1155)
    assert P(x - y > 0.1) == Fraction(4503529449, 7000000000)
    assert P(x > 1.5 * y) == Fraction(488, 945)
    assert P(Beta(5, 3) > 0.5) == Fraction(99, 128)
    assert P(Beta(5, 3).future(10) >= 7) == Fraction(107, 221)
    assert P(Beta(5, 3).future(2) == 2) == Fraction(5, 12)


@settings(max_examples=20)
@given(fractions, fractions, small, small)
def test_one_fractional_arm_is_still_exact(a, b, x, y):
    trial = Trial([Beta(a, b), Beta(*x), Beta(*y)])
    for exact, rounded in zip(trial.best().values(), trial.best(exact=False).values()):
        assert isinstance(exact, Fraction)
        agree(rounded, Fraction(exact))


@settings(max_examples=30)
@given(st.lists(st.tuples(shapes, shapes), min_size=3, max_size=4))
def test_separately_integrated_arms_add_up_to_one(arms):
    values = integrate([ArmCurve(*arm) for arm in arms], range(len(arms)), 60).values()
    with precision(100):
        assert sum(values).contains(1) and sum(values).rad() < 1e-12


@pytest.mark.slow
@given(st.tuples(shapes, shapes), st.tuples(shapes, shapes), ratios, tenths)
def test_a_margin_and_its_reverse_add_up_to_one(x, y, ratio, margin):
    low, high = overlap(ratio, margin)
    if low < high:
        event = Exceeds(x, y, ratio, margin)
        with precision(100):
            for way in (Exceeds.ball, Exceeds.by_panels):
                total = way(event, 60) + event.reverse().by_panels(60)
                assert total.contains(1) and total.rad() < 1e-12


def test_a_cdf_that_is_nearly_constant_over_a_very_long_tail():
    answer = P(Beta(69640000, "28.17") < Beta("0.03143", "1.008e-8") - 0.29)
    assert answer.decimal(3).adjusted() == pytest.approx(69640000 * mpmath.log10(0.71), abs=500)


def test_many_hopeless_arms_with_huge_shapes():
    """Each is hundreds of standard deviations below the next; the runner-up is then a two-arm problem."""
    arms = [Beta(10**9 + j * 10**7, 2 * 10**9) for j in range(12)]
    best = Trial(arms).best()
    assert best["11"].decimal(15) == P(arms[10] > arms[11]).decimal(15) and 0 < best["1"] < best["2"]


def test_a_hundred_arms():
    best = Trial([Beta(300.5 + j, 700.5 - j) for j in range(100)]).best()
    values = list(map(float, best.values()))
    assert sum(best.values()) == 1 and values == sorted(values) and 0 < values[0] < 1e-12
    assert set(Trial([Beta(2.3, 4.7) for _ in range(100)]).best().values()) == {Fraction(1, 100)}


@given(fractions, fractions, st.integers(1, 99))
def test_one_arm_against_mpmath(a, b, percent):
    rate, x = Beta(a, b), Fraction(percent, 100)
    with mpmath.workdps(60):
        a, b, t = (mpmath.mpf(v.numerator) / v.denominator for v in (a, b, x))
        pairs = [
            (rate.cdf(x), mpmath.betainc(a, b, 0, t, True)),
            (P(rate > x), mpmath.betainc(b, a, 0, 1 - t, True)),
            (rate.pdf(x), t ** (a - 1) * (1 - t) ** (b - 1) / mpmath.beta(a, b)),
            (x, mpmath.betainc(a, b, 0, mpmath.mpmathify(rate.quantile(x)), True)),
        ]
        assert all(abs(mpmath.mpmathify(ours) / theirs - 1) < 1e-30 for ours, theirs in pairs)


def test_the_cdf_by_panels_matches_a_binomial_identity():
    """I(1/2; n, n+1) = 1/2 + C(2n, n)/2^(2n+1), where the series would need a million terms."""
    n = 10**10
    with mpmath.workdps(60):
        excess = mpmath.exp(mpmath.loggamma(2 * n + 1) - 2 * mpmath.loggamma(n + 1)) / mpmath.mpf(2) ** (2 * n + 1)
        assert abs(mpmath.mpf(str(Beta(n, n + 1).cdf(0.5).decimal(30))) - 0.5 - excess) < 1e-29


def test_values_that_happen_to_be_rational():
    assert Beta(0.5, 1).cdf(0.25) == Beta(7.3, 7.3).quantile(0.5) == Fraction(1, 2)
    assert Beta(2, 2).quantile("5/32") == Beta(2, 1).quantile("1/16") == Fraction(1, 4)
    assert isinstance(Beta(0.5, 1).pdf(0.25), Fraction) and Beta(1, 3).pdf(0) == 3
    assert Beta(5, 3).variance() == Fraction(5 * 3, 8 * 8 * 9)
