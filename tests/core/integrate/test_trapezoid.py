"""The trapezoid rule against exact values, the series and the panels; and which of them is taken."""

import math
import pickle
import random
from fractions import Fraction as F

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactbeta import Beta, P, Trial, explain, odds_ratio
from exactbeta.core.arms import many_arms
from exactbeta.core.differences import contrasts
from exactbeta.core.differences.contrast_cdf import routes
from exactbeta.core.exact import polynomials, series
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.integrate.trapezoid import field, pair, sinc
from exactbeta.core.integrate.trapezoid.grids import EvenGrid
from exactbeta.core.integrate.trapezoid.stretched import StretchedGrid
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.numbers.real import Real
from tests import oracles
from tests.core.arms.test_two_arms import shapes
from tests.core.reference import holds

small = st.tuples(st.integers(1, 7), st.integers(1, 7))


def near(rate, n, rng):
    s = min(n, max(0, round(rng.gauss(rate * n, math.sqrt(rate * (1 - rate) * n)))))
    return s + F(1, 2), n - s + F(1, 2)


def rules(values):
    return {atom.rule(60) for value in values for atom in value.terms}


@settings(max_examples=40)
@given(
    st.lists(small, min_size=2, max_size=4),
    st.sampled_from([EvenGrid, StretchedGrid]),
    st.sampled_from([6, 12, 25, 60]),
)
def test_either_grid_against_polynomials(arms, kind, nats):
    found = field.BestArmRule(arms, kind.fitted(arms, nats, nats), nats).integrate(range(len(arms)))
    for j, value in found.items():
        assert holds(value, oracles.best(arms, j)) and value.rad() < 100 * math.exp(-nats)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(st.tuples(shapes, shapes), min_size=2, max_size=4), st.sampled_from([5, 60]))
def test_any_shapes_against_the_panels(arms, bits):
    if rule := field.cheapest(arms, bits, 30_000):
        expected = integrate([ArmCurve(*arm) for arm in arms], range(len(arms)), 70)
        assert all(value.overlaps(expected[j]) for j, value in rule.integrate(range(len(arms))).items())


@pytest.mark.slow
@pytest.mark.parametrize("rate", [0.3, 0.02, 0.9])
def test_arms_of_very_unequal_size(rate):
    rng = random.Random(1)
    arms = [near(rate, round(10 ** (1 + k / 2)), rng) for k in range(13)]
    rule = field.cheapest(arms, 60, math.inf)
    assert isinstance(rule.grid, StretchedGrid) and rules(many_arms.best(arms)) == {"trapezoid"}
    expected = integrate([ArmCurve(*arm) for arm in arms], range(13), 70)
    for j, value in rule.integrate(range(13)).items():
        assert value.overlaps(expected[j]) and value.rel_accuracy_bits() > 55


def test_the_work_does_not_grow_with_the_patients_or_much_with_their_range():
    rng = random.Random(1)

    def cost(sizes):
        return field.cheapest([near(0.3, n, rng) for n in sizes], 60, math.inf).cost

    assert cost([10**10] * 3) < 1.3 * cost([1000] * 3)
    assert cost([round(10 ** rng.uniform(1, 7)) for _ in range(200)]) < 3 * cost([1000] * 200)


def test_a_far_tail_is_left_to_the_panels():
    assert rules(many_arms.best([(10**6 + j * 10**5, 10**6) for j in range(3)])) == {"panels"}


def test_a_rule_that_falls_short_gives_way_to_the_panels(monkeypatch):
    cheapest, arms = field.cheapest, [(3, 2), (2, 3), (2, 2)]
    monkeypatch.setattr(field, "cheapest", lambda arms, bits, budget: cheapest(arms, 10, budget))
    values = many_arms.best(arms)
    assert rules(values) == {"panels"} and holds(values[1].ball(60), F(347, 2310))


@pytest.mark.parametrize("n", [30, 10**5, 10**8])
@pytest.mark.parametrize("rate", [0.5, 0.03])
@pytest.mark.parametrize("bits", [4, 60, 200])
def test_two_arms_against_the_series(n, rate, bits):
    rng = random.Random(n)
    x, y = sorted([near(rate, n, rng), near(rate, 3 * n, rng)], key=lambda arm: -arm[0] / arm[1])
    found = pair.cheapest(x, y, 1, bits, math.inf).below()
    assert found.overlaps(series.below(x + y, bits + 20)) and found.rel_accuracy_bits() >= bits - 3


@pytest.mark.parametrize("t", [F(1, 2), F(9, 10), F(99, 100), F(6, 5), 2])
def test_an_odds_ratio_against_the_panels(t):
    x, y = (310, 690), (F(601, 2), 700)
    value = contrasts.above("odds ratio", x, y, t)
    assert rules([value]) == {"trapezoid"} and value.ball(60).overlaps(routes.odds_ratio_tail(x, y, t, True, 80))


def test_results_survive_pickling():
    best = Trial([Beta(30.5 + j, 70.5) for j in range(3)]).best()
    for value in (best["1"], P(odds_ratio(Beta(31, 70), Beta(30, 71)) > 2)):
        digits = value.decimal(20)
        assert pickle.loads(pickle.dumps(value)).decimal(20) == digits


def test_the_method_of_two_arms_is_the_one_taken():
    huge = P(Beta(3e5, 7e5) > Beta(3e5, 7.0001e5), exact=False)
    assert huge.method.startswith("integration") and huge.as_dict(300)["method"].startswith("series")
    assert P(Beta(30, 70) > Beta(31, 69), exact=False).method.startswith("series")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("subject", "word"),
    [
        (lambda: Trial([Beta(30.5 + j, 70.5) for j in range(3)]).best(), "trapezoid"),
        (lambda: Trial([Beta(30.5 + j, 70.5) for j in range(3)]).expected_loss(), "trapezoid"),
        (lambda: Trial([Beta(1e6 + j * 1e5 + 0.5, 1e6) for j in range(3)]).best(), "Taylor polynomials"),
        (lambda: P(Beta(300.5, 700.5) > Beta(290.5, 710.5) + 0.02), "uses a series"),
        (lambda: P(Beta(300.5, 700.5) > 1.1 * Beta(290.5, 710.5) + 0.02), "Taylor polynomials"),
    ],
)
def test_a_derivation_names_the_route_taken(subject, word):
    text = " ".join(explain(subject()).render().split())
    assert [each for each in ("trapezoid", "Taylor polynomials", "uses a series") if each in text] == [word]


@pytest.mark.parametrize(
    ("scale", "x", "y", "p"),
    [
        ("difference", (3, 2), (3 * 10**7, 7 * 10**7), F(1, 10**6)),
        ("ratio", (6, 1), (32586091, 76034212), F(9999, 10000)),
        ("difference", (1, 50), (3000, 7000), F(1, 40)),
    ],
)
def test_a_quantile_beside_a_very_narrow_arm(scale, x, y, p):
    t = F(rounding.significant(contrasts.quantile(scale, ((Real.of(1), x, y),), p), 15))
    sides = [rounding.sign(1 - contrasts.above(scale, x, y, t + k * abs(t) / 10**14) - p) for k in (-1, 1)]
    assert sides == [-1, 1]


@pytest.mark.parametrize("p", [F(1, 40), F(1, 2), F(39, 40)])
def test_floats_leave_the_panels_only_the_last_steps_of_a_search(p, monkeypatch):
    calls, by_panels = [], routes.by_panels
    monkeypatch.setattr(routes, "by_panels", lambda *given: calls.append(given) or by_panels(*given))
    rounding.significant(contrasts.quantile("difference", ((Real.of(1), (1, 50), (3000, 7000)),), p), 15)
    assert 0 < len(calls) <= 3


def test_arms_in_batches_and_products_in_tiles(monkeypatch):
    arms = [(1 + j % 3, 1 + j % 4) for j in range(9)]
    monkeypatch.setattr(field, "_MOST_BYTES", 1e5)
    monkeypatch.setattr(sinc, "_TILE", 5000)
    rule = field.BestArmRule(arms, StretchedGrid.fitted(arms, 40, 40), 40)
    assert rule._batches > 2
    for j, value in rule.integrate(range(9)).items():
        assert holds(value, oracles.best(arms, j)) and value.rad() < 1e-15


@pytest.mark.parametrize("bits", [1, 60, 400])
def test_a_loss_with_rivals_that_are_too_far_behind_to_integrate(bits):
    arms = [(90, 10), (88, 13), (80, 20), (30, 70), (2, 95), (45, 60)]
    least = many_arms.expected_losses(arms)[0]
    exact = least.solve().constant
    with precision(1000):
        assert least.ball(bits).contains(arb(exact)) and least.ball(bits).rel_accuracy_bits() > bits - 15
    # E[max] is the integral of 1 - Π F, which is a polynomial.
    area = (1 - math.prod(polynomials.cdf(*arm) for arm in arms)).integral()
    assert exact == area(1) - fmpq(9, 10)


def test_one_arm_of_many_on_panels_and_then_the_rest():
    arms = [(3000 + 400 * j, 9000 - 400 * j) for j in range(0, 21, 3)] + [(1, 900)]
    expected = integrate([ArmCurve(*arm) for arm in arms], range(8), 70)
    values = many_arms.best(arms)
    assert all(values[j].ball(bits).overlaps(expected[j]) for j, bits in ((2, 60), (2, 90), (7, 60), (0, 90), (2, 30)))
    assert rules(values) == {"panels"}


def test_arms_far_behind_are_not_integrated_for_a_fixed_number_of_places(monkeypatch):
    arms = [(20 + 25 * j, 380 - 25 * j) for j in range(12)] + [(2, 1), (290, 105)]
    expected = integrate([ArmCurve(*arm) for arm in arms], range(len(arms)), 90)
    values = many_arms.best(arms)
    for bits in (1, 60):
        assert all(value.near(bits).overlaps(expected[j]) for j, value in enumerate(values))
    assert rounding.roughly(values[0]).contains(0) and all(value.near(60).rad() < 2.0**-60 for value in values)
    monkeypatch.setattr(many_arms.ChanceHighest, "enclose", None)
    assert [float(rounding.fixed(value, 12)) for value in values] == [round(float(expected[j]), 12) for j in range(14)]
