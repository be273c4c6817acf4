"""Highest-density intervals, quantiles of mixtures, and shapes fitted to quantiles."""

import itertools
import json
import pickle
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import pytest
from flint import arb

from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers.conversions import plain, precision
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.rounding import enclose, significant
from exactbeta.core.search import fitting, newton
from exactbeta.core.search.fitting import from_quantiles
from exactbeta.core.search.hdi import _Gap, _OfOneBeta, hdi
from exactbeta.core.search.quantile import quantile
from exactbeta.errors import InputError, LimitError, UndecidedError
from tests.core.reference import cdf, ends, holds, mp, real

SUMMARIES = json.loads(Path(__file__).with_name("summaries.json").read_text())


def number(text):
    return plain(F(text))


def middle(value, bits=200):
    return ends(enclose(value, bits))[0]


@pytest.mark.parametrize("case", [case for case in SUMMARIES if case["kind"] == "hdi"])
def test_reference_intervals(case):
    found = hdi(*map(number, case["X"]), number(case["mass"]))
    assert [significant(end, 25) for end in found] == [Decimal(f"{Decimal(v):.24e}") for v in case["value"]]


def test_a_published_interval():
    assert [float(significant(end, 8)) for end in hdi(3, 27, F(19, 20))] == pytest.approx([0.01206, 0.20572], abs=5e-6)


@pytest.mark.parametrize("mass", [F(1, 10**30), F(1, 2), F(19, 20), 1 - F(1, 10**12)])
@pytest.mark.parametrize("shapes", [("1.000000001", 3), ("1.001", "1.5"), (9, "1.5"), (300, "700.5"), (2, 4000)])
def test_the_ends_have_equal_density_and_hold_the_mass(shapes, mass):
    a, b = map(number, shapes)
    first, last = hdi(a, b, mass)
    low, high, rest = middle(first), middle(last), middle(1 - last)
    assert abs((cdf(a, b, high) - cdf(a, b, low)) / real(mass) - 1) < 1e-25
    assert abs(real(a - 1) * mp.log(high / low) + real(b - 1) * mp.log(rest / (1 - low))) < 1e-50


def test_the_largest_shapes():
    """Against the normal interval about the mode, and against an exponential tail."""
    a, b, z = 10**10, 2 * 10**10, mp.sqrt(2) * mp.erfinv(mp.mpf("0.95"))
    low, high = (middle(end, 60) for end in hdi(a, b, F(19, 20)))
    assert abs((high - low) / (2 * z * mp.sqrt(mp.mpf(2) / 9 / (a + b))) - 1) < 1e-9
    low, high = (middle(end, 60) for end in hdi(1 + F(1, 10**9), b, F(19, 20)))
    assert abs(high * b / mp.log(20) - 1) < 1e-8 and abs(mp.log(low) / 10**9 / mp.log(20) + 1) < 1e-7


def test_monotone_and_symmetric_densities():
    assert hdi(1, 2, F(3, 4))[0] == Real.of(0) and hdi(1, 2, F(3, 4))[1].solve() == Real.of(F(1, 2))
    assert hdi(2, 1, F(3, 4))[0].solve() == Real.of(F(1, 2)) and hdi(2, F(1, 2), F(3, 4))[1] == Real.of(1)
    assert hdi(F(1, 2), 1, F(1, 2))[1].solve() == Real.of(F(1, 4))
    assert [end.solve() for end in hdi(2, 2, F(11, 16))] == [Real.of(F(1, 4)), Real.of(F(3, 4))]


@pytest.mark.parametrize(
    ("a", "b", "reason"), [(1, 1, "uniform"), (F(1, 2), F(9, 10), "U-shaped"), (1 + F(1, 10**20), 3, "too close")]
)
def test_intervals_that_are_refused(a, b, reason):
    with pytest.raises(InputError, match=reason):
        hdi(a, b, F(1, 2))


@pytest.mark.parametrize("bits", [1, 4, 12])
def test_an_interval_to_a_few_bits(bits, monkeypatch):
    monkeypatch.setattr("exactbeta.core.search.hdi._log_gap", lambda *_: 1.0)
    for case in SUMMARIES[:3]:
        logits = _OfOneBeta(*map(number, case["X"]), number(case["mass"])).logits(bits)
        assert all(holds(u, mp.log(mp.mpf(x) / (1 - mp.mpf(x)))) for u, x in zip(logits, case["value"]))


@pytest.mark.parametrize("log_gap", [-9, -1, 0.5, 2])
def test_the_slope_of_the_mass_in_the_gap(log_gap):
    def mass(log_s):
        s = mp.exp(log_s)
        odds = (mp.exp(s * 2 / 3) - 1) / (mp.exp(s) - mp.exp(s * 2 / 3))
        return cdf(5, 3, 1 / (1 + mp.exp(-s) / odds)) - cdf(5, 3, odds / (1 + odds))

    with precision(100):
        for radius in (0, 0.01):
            assert holds(_Gap(5, 3, F(1, 2)).slope(arb(log_gap, radius)), mp.diff(mass, log_gap + radius / 2))


@pytest.mark.parametrize("bits", [2, 10, 60])
def test_the_mass_between_two_points(bits):
    with precision(120):
        found = tail.between(300, 700, arb(-1), arb(-0.75), bits)
    assert holds(found, cdf(300, 700, 1 / (1 + mp.exp(0.75))) - cdf(300, 700, 1 / (1 + mp.e)))


def test_that_mass_carries_its_remainder(monkeypatch):
    monkeypatch.setattr(tail, "degree", lambda *_: (2, 2.0))
    with precision(120):
        found = tail.between(300, 700, arb(-1), arb(-0.875), 60)
    assert holds(found, cdf(300, 700, 1 / (1 + mp.exp(0.875))) - cdf(300, 700, 1 / (1 + mp.e)))


class Exponential(newton.Equation):
    far, guard = 50, 20

    def sides(self, u, bits):
        return u.exp(), arb(2)

    def slope(self, around):
        return around.exp()


@pytest.mark.parametrize("u", [-1, 0.25, 0.5, 0.6875, 0.75, 1, 1.5, 3])
def test_a_certificate_holds_the_root_or_is_withheld(u):
    with precision(80):
        root = newton.certified(Exponential(), arb(u), arb(u).exp() - 2)
    assert root is not None or abs(u - 0.7) > 0.1
    assert root is None or holds(root, mp.log(2))


def test_no_certificate_for_a_root_beyond_the_interval():
    """The slope is 1 as far as it is looked at, and may be anything further on."""

    class Shelf(Exponential):
        def slope(self, around):
            return arb(1) if around.is_exact() else arb(0.6, 0.4)

    with precision(80):
        assert newton.certified(Shelf(), arb(0), arb(-0.1)) is None


def test_irrational_weights_and_probabilities():
    root = Real.of(gammas(powers=[(F(1, 2), F(1, 2))]))
    parts, w = ((root, 3, F(15, 2)), (1 - root, 20, 4), (Real.of(0), 1, 1)), mp.sqrt(0.5)
    for p, expected in [(F(1, 40), mp.mpf(1) / 40), (F(9, 10), mp.mpf(9) / 10), (root / 2, w / 2), (root, w)]:
        x = middle(quantile(parts, p))
        assert abs(w * cdf(3, 7.5, x) + (1 - w) * cdf(20, 4, x) - expected) < 1e-50


def test_quantiles_of_mixtures_that_are_fractions():
    assert quantile([(F(1, 2), F(7, 3), F(1, 5)), (F(1, 2), F(1, 5), F(7, 3))], F(1, 2)) == Real.of(F(1, 2))
    assert quantile([(F(1, 3), 2, 1), (F(2, 3), 1, 1)], F(3, 16)).solve() == Real.of(F(1, 4))


def test_a_quantile_in_the_gap_between_two_peaks():
    parts = [(F(1, 4), 20, 80), (F(3, 4), 80, 20)]
    x = middle(quantile(parts, F(1, 4)))
    assert abs(cdf(80, 20, 1 - x) / (3 * cdf(80, 20, x)) - 1) < 1e-40
    with pytest.raises(UndecidedError, match="too flat"):
        significant(quantile([(F(1, 4), 2000, 8000), (F(3, 4), 8000, 2000)], F(1, 4)), 15)


def test_too_many_digits_of_a_quantile_with_huge_shapes():
    with pytest.raises(LimitError, match="1,000 digits"):
        significant(quantile([(1, 2 * 10**10, 2 * 10**10)], F(2, 5)), 2200)


def test_published_shapes_from_quantiles():
    a, b = from_quantiles((F(1, 2), F(3, 10)), (F(9, 10), F(1, 2)))
    assert [float(significant(shape, 3)) for shape in (a, b)] == [3.26, 7.19]
    assert significant(pickle.loads(pickle.dumps(a)), 20) == significant(a, 20)


@pytest.mark.parametrize(
    "points",
    [
        ("0.5", "0.3", "0.9", "0.5"),
        ("0.975", "0.4", "0.025", "0.35"),
        ("0.49", "0.1", "0.500001", "0.9"),
        ("0.025", "1e-100", "0.9", "0.999999"),
        ("1e-9", "0.0001", "0.999999999999", "0.1"),
        ("0.3", "0.2", "0.30000000000000000001", "0.20000000000000000001"),
    ],
)
def test_the_fitted_cdf_passes_through_both_points(points):
    p1, x1, p2, x2 = map(F, points)
    a, b = map(middle, from_quantiles((p1, x1), (p2, x2)))
    assert abs(cdf(a, b, x1) - real(p1)) < 1e-50 and abs(cdf(a, b, x2) - real(p2)) < 1e-50


@pytest.mark.parametrize("bits", [1, 5, 20])
def test_known_shapes_to_a_few_bits(bits):
    """Beta(2, 3) has F(1/4) = 67/256 and F(1/2) = 11/16."""
    a, b = fitting._Fit((F(67, 256), F(1, 4)), (F(11, 16), F(1, 2))).shapes(bits)
    assert holds(a, 2) and holds(b, 3)


def test_a_box_that_misses_the_shapes_is_not_accepted():
    fit = fitting._Fit((F(67, 256), F(1, 4)), (F(11, 16), F(1, 2)))
    with precision(100):
        for da, db in [(0, 0), (0.2, 0.2), (-0.2, -0.2), (0.2, 0), (0, 0.2), (-0.2, 0), (0, -0.2)]:
            box = fit.enclosure(arb(2).log() + da, arb(3).log() + db, arb(0.1), arb(0.095), 60)
            assert (box is not None) == (da == db == 0)
        for centre, j, slope in itertools.product((-0.2, 0.2), range(-12, 13), (0.7, 0.95, 1.3)):
            box = fit.enclosure(arb(2).log() + centre, arb(3).log() + centre + j / 150, arb(0.1), arb(slope / 10), 60)
            assert box is None


@pytest.mark.parametrize(
    ("points", "reason"),
    [
        (("0.5", "0.3", "0.9", "0.2"), "must increase"),
        (("0.5", "0.3", "0.5", "0.4"), "must increase"),
        (("0.5", "0.3", "0.9", "0.3"), "must increase"),
        (("0.5", "0", "0.9", "0.3"), "strictly between"),
        (("0.1", "0.3", "0.9", "0.3000001"), "1e-9 to 2e10"),
        (("0.5", "0.1", "0.500000000001", "0.9"), "1e-9 to 2e10"),
        (("0.1", "1e-14", "0.9", "1e-13"), "1e-9 to 2e10"),
    ],
)
def test_points_that_no_beta_fits(points, reason):
    p1, x1, p2, x2 = map(F, points)
    with pytest.raises(InputError, match=reason):
        from_quantiles((p1, x1), (p2, x2))
