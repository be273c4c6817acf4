"""Differences, ratios and odds ratios: the public functions, and each route's error bounds."""

import math
from decimal import Decimal
from fractions import Fraction as F

import pytest
from flint import arb

from exactbeta.core.arms.two_arms import greater
from exactbeta.core.differences import contrasts
from exactbeta.core.differences.contrast_cdf import extremes, powers, routes, spectra
from exactbeta.core.differences.contrast_cdf.density import ContrastDensity
from exactbeta.core.differences.contrast_cdf.fourier import Inversion
from exactbeta.core.differences.contrast_cdf.search import QuantileSearch
from exactbeta.core.differences.contrasts import above, density, moment
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.rounding import enclose, sign, significant
from exactbeta.errors import InputError, LimitError, UndecidedError
from tests import oracles
from tests.core.reference import cdf, ends, holds, mp, real
from tests.core.test_summaries import SUMMARIES, middle, number

SCALES = ["difference", "ratio", "odds ratio"]
each_scale = pytest.mark.parametrize("scale", SCALES)
ONE, H = Real.of(1), F(1, 2)


def quantile(scale, x, y, p):
    return contrasts.quantile(scale, ((ONE, x, y),), p)


def pdf(shapes, x):
    a, b = map(real, shapes)
    return x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b) if 0 < x < 1 else 0


def matching(scale, t, y):
    """The x at which the contrast with y is t, and its derivative in t."""
    if scale == "odds ratio":
        return t * y / (1 - y + t * y), y * (1 - y) / (1 - y + t * y) ** 2
    return (y + t, 1) if scale == "difference" else (t * y, y)


def by_quadrature(scale, x, y, t, of_density=False):
    with mp.workdps(20):
        t = real(t)

        def integrand(rate):
            at, speed = matching(scale, t, rate)
            return pdf(y, rate) * (pdf(x, at) * speed if of_density else cdf(*x, min(1, max(0, at))))

        kinks = [k for k in ([-t, 1 - t] if scale == "difference" else [1 / t]) if 0 < k < 1]
        return mp.quad(integrand, sorted([0, *kinks, 1]))


def sigmoid(u):
    return 1 / (1 + mp.exp(-u))


@pytest.mark.parametrize("case", [case for case in SUMMARIES if case["kind"] != "hdi"])
def test_reference_quantiles(case):
    x, y = (tuple(map(number, case[arm])) for arm in "XY")
    found = quantile(case["kind"].replace("_", " "), x, y, number(case["p"]))
    assert significant(found, 25) == Decimal(f"{Decimal(case['quantile']):.24e}")


def test_published_values():
    found = [significant(quantile("difference", (11 * H, 41 * H), (1, 52), F(k, 10)), 8) for k in (1, 9)]
    assert list(map(float, found)) == pytest.approx([0.0942, 0.3007], abs=5e-5)
    assert significant(above("odds ratio", (3, 2), (2, 3), 2), 22) == Decimal("0.5767494791433976027821")


@pytest.mark.slow
@each_scale
@pytest.mark.parametrize(
    "shapes",
    [
        (3, 2, "4.5", "2.5"),
        ("0.5", "10.5", "3.5", "7.5"),
        ("30.5", "70.5", "35.5", "65.5"),
        (3001, 7001, 3101, 6901),
        ("8.700102", 17404, "162.700102", 17350),
        ("0.02", 50, 3000, 7000),
        ("88.7", "2e10", "2e10", "31.9"),
    ],
)
def test_quantiles_against_the_panels(scale, shapes):
    a, b, c, d = map(number, shapes)
    for p in (F(1, 40), F(39, 40)):
        t = F(significant(quantile(scale, (a, b), (c, d), p), 15))
        for side in (-1, 1):
            near = t + side * abs(t) / 10**14
            if scale == "odds ratio":
                low, high = ends(routes.odds_ratio_tail((a, b), (c, d), near, False, 80))
                assert (low - real(p)) * side > 0 < (high - real(p)) * side
            else:
                assert sign(1 - above(scale, (a, b), (c, d), near) - p) == side


@each_scale
def test_tails_and_densities_against_quadrature(scale):
    x, y = (9 * H, 5 * H), (5 * H, 15 * H)
    for t in [F(-1, 5), F(1, 100), F(7, 10)] if scale == "difference" else [F(1, 3), F(101, 100), 6]:
        assert abs(middle(1 - above(scale, x, y, t), 60) / by_quadrature(scale, x, y, t) - 1) < 1e-13
        assert abs(middle(density(scale, x, y, t), 60) / by_quadrature(scale, x, y, t, True) - 1) < 1e-13


def test_a_far_tail_of_an_odds_ratio():
    """Two uniform rates have P(odds ratio > t) = (t log t - t + 1)/(t - 1)²."""
    for t in (F(1, 10**80), F(1, 7), 3, 10**300):
        s = real(t)
        expected = (s * mp.log(s) - s + 1) / (s - 1) ** 2
        assert abs(middle(above("odds ratio", (1, 1), (1, 1), t), 60) / expected - 1) < 1e-17
    slope = ((s + 1) * mp.log(s) - 2 * (s - 1)) / (s - 1) ** 3
    assert abs(middle(density("odds ratio", (1, 1), (1, 1), t), 60) / slope - 1) < 1e-17


def test_values_that_are_fractions():
    flat = (1, 1)
    assert above("ratio", (3, 2), (2, 3), F(3, 2)).solve() == Real.of(F(488, 945))
    assert above("odds ratio", (3, 2), (2, 3), 1).solve() == Real.of(F(53, 70))
    assert above("ratio", flat, flat, -2) == above("odds ratio", flat, flat, 0) == above("difference", flat, flat, -1)
    for t in (-2, -1, F(-1, 3), 0, F(3, 4), 1):
        assert density("difference", flat, flat, t).solve() == Real.of(max(0, 1 - abs(t)))
    for t, expected in [(-1, 0), (0, H), (F(1, 3), H), (1, H), (3, F(1, 18))]:
        assert density("ratio", flat, flat, t).solve() == Real.of(expected)
    assert density("odds ratio", flat, flat, 1).solve() == Real.of(F(1, 6))
    cases = [("difference", F(1, 8), -H), ("difference", F(7, 8), H), ("ratio", F(1, 40), F(1, 20))]
    for scale, p, expected in [*cases, ("ratio", F(39, 40), 20)]:
        assert quantile(scale, flat, flat, p).solve() == Real.of(expected)
    assert quantile("difference", (3, 2), (2, 3), F(17, 70)) == Real.of(0)


@pytest.mark.parametrize(("scale", "t"), [("difference", F(-2, 7)), ("difference", F(3, 5)), ("ratio", F(8, 3))])
def test_exact_densities(scale, t):
    found = density(scale, (3, 2), (2, 5), t)
    exact = found.solve().constant
    assert abs(mp.mpf(int(exact.p)) / int(exact.q) / by_quadrature(scale, (3, 2), (2, 5), t, True) - 1) < 1e-15
    assert holds(enclose(found, 100), F(int(exact.p), int(exact.q)))


@pytest.mark.parametrize(
    ("scale", "x", "y", "t", "inside"),
    [
        ("difference", (H, 3), (2, H), -1, 1),
        ("difference", (2, 3), (5 * H, 4), 0, 1),
        ("ratio", (1, 3), (5 * H, 4), 0, 1),
        ("ratio", (2, 3), (5 * H, 4), 1, -1),
        ("odds ratio", (1, 3), (5 * H, 4), 0, 1),
        ("odds ratio", (4, 3), (5 * H, 1), 0, 1),
    ],
)
def test_closed_densities_are_the_limits_of_their_neighbours(scale, x, y, t, inside):
    near = density(scale, x, y, t + F(inside, 10**12))
    assert abs(middle(near, 56) / middle(density(scale, x, y, t)) - 1) < 1e-9


@pytest.mark.parametrize(
    ("scale", "x", "y", "t"),
    [
        ("difference", (H, 3), (H, 3), 0),
        ("difference", (3, F(1, 4)), (H, 3), 1),
        ("ratio", (H, 3), (2, 3), 0),
        ("ratio", (2, H), (2, H), 1),
        ("odds ratio", (1, 3), (2, 1), 0),
        ("odds ratio", (3, 3), (2, H), 0),
    ],
)
def test_infinite_densities(scale, x, y, t):
    with pytest.raises(InputError, match=f"infinite at {t}"):
        density(scale, x, y, t)


@pytest.mark.parametrize("k", [1, 2])
def test_moments(k):
    (a, b), (c, d), beta = (3, 5), (4, 2), oracles.beta
    both = beta(a, b) * beta(c, d)
    assert moment("ratio", (a, b), (c, d), k) == beta(a + k, b) * beta(c - k, d) / both
    assert moment("odds ratio", (a, b), (c, d), k) == beta(a + k, b - k) * beta(c - k, d + k) / both
    for scale, x, y, end in [("ratio", (3, 5), (k, 2), 0), ("odds ratio", (3, k), (4, 2), 1)]:
        with pytest.raises(InputError, match=f"infinite.*near {end}"):
            moment(scale, x, y, k)


@each_scale
def test_medians_by_symmetry(scale):
    x, y, neutral = (F(7, 3), F(1, 5)), (F(9, 7), 4), Real.of(int(scale != "difference"))
    root = Real.of(gammas(powers=[(F(1, 8), H)]))
    assert quantile(scale, x, x, H) == quantile(scale, (H, H), (F(7, 3), F(7, 3)), H) == neutral
    assert contrasts.quantile(scale, ((root, x, y), (root, y, x), (1 - 2 * root, x, x)), H) == neutral


@each_scale
def test_a_mixture_with_irrational_weights(scale):
    root = Real.of(gammas(powers=[(H, H)]))
    cases = (root, (9 * H, 5 * H), (3, 4)), (1 - root, (2, 9), (3, 4))
    for p in (F(1, 10), F(9, 10)):
        t, w = middle(contrasts.quantile(scale, cases, p), 60), mp.sqrt(0.5)
        parts = [by_quadrature(scale, x, y, t) for _, x, y in cases]
        assert abs(w * parts[0] + (1 - w) * parts[1] - real(p)) < 1e-14


def close(value, expected, digits=25):
    with mp.workdps(60):
        return abs(mp.mpf(str(significant(value, 30))) / expected() - 1) < mp.mpf(10) ** -digits


@pytest.mark.parametrize("a", [F(1, 1000), F(1, 10**9)])
def test_quantiles_that_shapes_near_zero_make_extreme(a):
    """With a second shape of 1 the CDF is x^a, so these have closed forms."""
    p = F(1, 40)
    assert close(quantile("ratio", (a, 1), (2, 1), p), lambda: (real(p) * (real(a) + 2) / 2) ** (1 / real(a)))
    assert close(quantile("ratio", (2, 1), (a, 1), 1 - p), lambda: (real(p) * (real(a) + 2) / 2) ** (-1 / real(a)))

    def corner():  # P(X + (1 - Y) < v) = v^2a a B(a, a) / 2
        return (2 * real(p) / real(a) / mp.beta(real(a), real(a))) ** (1 / real(2 * a))

    assert close(1 + quantile("difference", (a, 1), (1, a), p), corner)
    assert close(1 - quantile("difference", (1, a), (a, 1), 1 - p), corner)
    # Against a uniform rate, P(odds ratio < t) starts as t^a Γ(1 - a) Γ(1 + a).
    found = quantile("odds ratio", (a, 1), (1, 1), p)
    assert close(found, lambda: (real(p) / mp.gamma(1 - real(a)) / mp.gamma(1 + real(a))) ** (1 / real(a)))


def test_quantiles_beside_the_point_of_equal_arms():
    """For two Beta(a, 1) rates, P(0 < Y - X < ε) starts as ε^2a a B(a, 1 - 2a) / 2."""
    a, p = F(1, 10**6), F(1, 4)

    def gap():
        return (2 * real(H - p) / real(a) / mp.beta(real(a), real(1 - 2 * a))) ** (1 / real(2 * a))

    assert close(-quantile("difference", (a, 1), (a, 1), p), gap)
    assert close(1 - quantile("ratio", (1, a), (1, a), p), gap)
    assert close(quantile("ratio", (1, a), (1, a), 1 - p) - 1, gap)


def test_too_many_digits_of_an_extreme_quantile():
    with pytest.raises(LimitError, match="this many digits"):
        significant(quantile("ratio", (F(1, 1500), 3), (2, 3), H), 600)
    with pytest.raises(UndecidedError, match="no affordable precision"):
        significant(quantile("difference", (2, 2), (2, 2), H - F(1, 10**398)), 15)


@pytest.mark.slow
@each_scale
@pytest.mark.parametrize("u", [-8, -25, 14, 40])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ((F(1, 10), F(1, 5)), (F(3, 10), F(1, 10))),
        ((F(1, 100), 3), (F(1, 50), F(1, 5))),
        ((H, F(1, 7)), (F(49, 100), F(7, 4))),
        ((2, F(1, 9)), (3, H)),
    ],
)
def test_the_leading_powers_hold_the_cdf(scale, u, x, y):
    with precision(200):
        below = routes.by_panels(scale, x, y, arb(u), False, 90)
        if u < 0:
            found = extremes.near_zero(scale, x, y, arb(u))
            assert found.contains(below) and found.rad() < below * arb(u / 2).exp() * 100
        else:
            found = extremes.near_one(scale, x, y, arb(u))
            assert found.contains(enclose(greater(*y, *x), 90) - below) and found.rad() < arb(-u / 2.1).exp() * 100


# Each bound, at a precision low enough for it to matter.


def characteristic(kind, a, b, tau):
    a, b, w = real(a), real(b), mp.mpc(0, tau)
    if kind is spectra.RateSpectrum:
        return mp.hyp1f1(a, a + b, w) * mp.exp(-w * a / (a + b))
    return mp.beta(a + w, b - w if kind is spectra.LogitSpectrum else b) / mp.beta(a, b)


KINDS = [spectra.RateSpectrum, spectra.LogSpectrum, spectra.LogitSpectrum]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shapes", [(H, H), (3, 2), (5 * H, 40), (300, F(1401, 2))])
def test_how_fast_a_characteristic_function_falls(kind, shapes):
    for tau in (0.5, 4, 30, 200):
        level, m = kind(*shapes).decay(tau)
        for stretch in (1, 1.1, 3):
            assert mp.log(abs(characteristic(kind, *shapes, tau * stretch))) <= level - m * math.log(stretch)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("nats", [1, 5, 40])
def test_values_and_edges_of_a_spectrum(kind, nats):
    for a, b in [(3, 2), (5 * H, 40)]:
        arm = kind(a, b)
        arm.prepare(20.0, nats)
        with precision(120):
            found, expected = next(arm.values([arb(20)])), characteristic(kind, a, b, 20)
        assert holds(found.real, expected.real) and holds(found.imag, expected.imag)
        rate = {
            spectra.RateSpectrum: lambda w, a=a, b=b: w + real(F(a, a + b)),
            spectra.LogSpectrum: mp.exp,
            spectra.LogitSpectrum: sigmoid,
        }[kind]
        (low, left), (high, right) = arm.edge(-1, nats), arm.edge(1, nats)
        assert cdf(a, b, max(0, rate(low))) <= mp.exp(left) and cdf(b, a, max(0, 1 - rate(high))) <= mp.exp(right)


@pytest.mark.parametrize("bits", [1, 6, 20])
def test_an_inversion_to_a_few_bits(bits):
    x, y = (12, 9), (7, 11)
    differences = Inversion(spectra.RateSpectrum(*x), spectra.RateSpectrum(*y), bits)
    ratios = Inversion(spectra.LogSpectrum(*x), spectra.LogSpectrum(*y), bits)
    with precision(100):
        for k in range(-9, 10):
            assert holds(differences.below(arb(k) / 10), 1 - oracles.exceeds(x, y, 1, F(k, 10)))
            assert holds(ratios.below(arb(2).log() * k), 1 - oracles.exceeds(x, y, F(2) ** k, 0))
        vague = differences.below(arb(0.125, 2**-10))
    assert all(holds(vague, 1 - oracles.exceeds(x, y, 1, F(1, 8) + F(k, 1024))) for k in (-1, 1))


@pytest.mark.parametrize(("period", "nodes"), [(1, 3), (1, 6), (0.2, 60)])
def test_an_inversion_that_is_cut_short_or_whose_period_is(period, nodes, monkeypatch):
    x, y = (12, 9), (7, 11)
    if period < 1:
        edge = spectra.LogSpectrum.edge
        monkeypatch.setattr(spectra.LogSpectrum, "edge", lambda self, side, nats: edge(self, side, 1))
    inversion = Inversion(spectra.LogSpectrum(*x), spectra.LogSpectrum(*y), 30)
    inversion.nodes, inversion.working = nodes, 80
    with precision(100):
        for k in range(2, 60, 3):
            assert holds(inversion.below((arb(k) / 10).log()), 1 - oracles.exceeds(x, y, F(k, 10), 0))


def test_an_inversion_is_as_tight_outside_the_bulk_as_inside():
    x, y = (60, 140), (45, 150)
    inversion = Inversion(spectra.RateSpectrum(*x), spectra.RateSpectrum(*y), 40)
    with precision(100):
        for k in range(-8, 12):
            found = inversion.below(arb(k) / 20)
            assert found.rad() < 2.0**-38 and holds(found, 1 - oracles.exceeds(x, y, 1, F(k, 20)))


def test_an_inversion_counts_its_roundings():
    inversion = Inversion(spectra.LogSpectrum(12, 9), spectra.LogSpectrum(7, 11), 60)
    inversion.working = 20
    assert holds(inversion.below(arb(0)), 1 - oracles.finite_sum(12, 9, 7, 11))


@pytest.mark.parametrize(("kind", "scale"), [(powers.DifferenceSeries, "difference"), (powers.RatioSeries, "ratio")])
@pytest.mark.parametrize(
    ("x", "y"), [((5 * H, 7 * H), (9 * H, 2)), ((1, F(1, 10)), (F(1, 10), F(1, 10))), ((2, 9), (6, 1))]
)
def test_the_rest_of_a_power_series(kind, scale, x, y):
    series = kind(x, y, 60)
    with precision(100):
        coefficients = series.coefficients(min(200, series.length)).coeffs()
        assert all(abs(c) < arb(series.log_largest).exp() for c in coefficients)
        for u in (-1, 1.5, 3):
            whole = routes.by_panels(scale, x, y, arb(u), False, 60)
            assert all(series.below(arb(u), count).contains(whole) for count in (1, 2, 5))


@each_scale
@pytest.mark.parametrize("upper", [False, True])
def test_the_panels_from_an_uncertain_point(scale, upper):
    with precision(100):
        found = routes.by_panels(scale, (3, 2), (2, 3), arb(-2, 2**-12), upper, 40)
    for u in (-2 - 2**-12, -2 + 2**-12):
        below = by_quadrature(scale, (3, 2), (2, 3), sigmoid(u) - (scale == "difference"))
        assert holds(found, 1 - below if upper else below)


@each_scale
def test_the_slope_from_two_points_holds_the_density_nearby(scale):
    x, y = (12, 1), (1, 1)
    search = QuantileSearch(scale, ((ONE, x, y),), F(1, 40))
    with precision(100):
        search.sides(arb(-2), 60)
        search.sides(arb(-2 + 2**-6), 60)
        found = search.slope(arb(-2 + 2**-6, 2**-6))
    for v in (sigmoid(-2), sigmoid(-2 + 2**-5)):
        assert holds(found, by_quadrature(scale, x, y, v - (scale == "difference"), True) * v * (1 - v))


@pytest.mark.parametrize("bits", [1, 4, 12])
def test_densities_and_quantiles_to_a_few_bits(bits):
    for scale, t in [("difference", F(-4, 5)), ("ratio", F(1, 5)), ("odds ratio", F(1, 5))]:
        assert holds(
            ContrastDensity(scale, (12, 1), (1, 1), F(1, 5)).enclose(bits),
            by_quadrature(scale, (12, 1), (1, 1), t, True),
        )
    for case in SUMMARIES[3::2]:
        form = "1 - v" if case["kind"] == "difference" else "v"
        atom = contrasts.ContrastQuantile(case["kind"].replace("_", " "), ((ONE, (3, 2), (2, 3)),), F(1, 40), form)
        assert holds(atom.enclose(bits), abs(F(case["quantile"])))
