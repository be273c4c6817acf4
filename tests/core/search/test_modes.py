"""Modes and highest-density intervals of mixtures."""

import random
from fractions import Fraction as F

import pytest
from flint import arb

from exactbeta.core.exact.polynomials import X
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.rounding import significant, to_float
from exactbeta.core.search import mixture_extrema
from exactbeta.core.search.mixture_modes import _Region, hdi_of_mixture, mode
from exactbeta.core.search.quantile import mixture
from exactbeta.errors import InputError
from tests.core.reference import cdf, holds, mp, real
from tests.core.test_summaries import middle

H = F(1, 2)


def pdf(parts, x):
    return sum(real(w) * x ** real(a - 1) * (1 - x) ** real(b - 1) / mp.beta(real(a), real(b)) for w, a, b in parts)


def mixtures(count):
    rng = random.Random(0)
    for _ in range(count):
        weights = [rng.randint(1, 9) for _ in range(rng.choice([2, 3]))]
        unit = rng.choice([1, H])
        yield [(F(w, sum(weights)), *(1 + unit * rng.randint(1, 40) for _ in "ab")) for w in weights]


GRID = [mp.mpf(k) / 200 for k in range(1, 200)]


@pytest.mark.parametrize("parts", list(mixtures(12)))
def test_modes_and_intervals_against_a_grid(parts):
    heights = [pdf(parts, x) for x in GRID]
    peak = middle(mode(parts), 100)
    assert pdf(parts, peak) >= max(heights) and abs(mp.diff(lambda x: pdf(parts, x), peak)) < 1e-25
    level, held = 0, 0
    for level in sorted(heights, reverse=True):
        if (held := held + level / 200) > 0.9:
            break
    pieces = sum(u < level <= v for u, v in zip([0, *heights], heights))
    if pieces > 1:
        with pytest.raises(InputError, match=f"is {pieces} separate intervals"):
            hdi_of_mixture(parts, F(9, 10))
        return
    low, high = (middle(end, 56) for end in hdi_of_mixture(parts, F(9, 10)))
    assert abs(pdf(parts, low) / pdf(parts, high) - 1) < 1e-14
    assert abs(sum(real(w) * (cdf(a, b, high) - cdf(a, b, low)) for w, a, b in parts) - mp.mpf("0.9")) < 1e-15
    assert all((low < x < high) == (height > pdf(parts, low)) for x, height in zip(GRID, heights))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([(1, 5, 3)], F(2, 3)),
        ([(F(1, 5), 1, 1), (F(4, 5), F(9, 2), F(5, 2))], F(7, 10)),
        ([(H, H, 3), (H, 40, 9)], 0),
        ([(H, 3, H), (H, 4, 9)], 1),
        ([(H, 1, 3), (H, 2, 2)], 0),  # 3(1 - x²)/2, which starts level
        ([(H, 4, 2), (H, 2, 4)], H),  # 10t(1 - 2t) with t = x(1-x), whose top is flat to third order
        ([(H, F(7, 2), F(5, 2)), (H, F(5, 2), F(7, 2))], H),
        ([(F(1, 4), 2, 1), (F(3, 4), 2, 2)], F(5, 9)),  # 5x - 9x²/2
        ([(H, 1, F(21, 2)), (H, 5, 5)], 0),
        ([(H, F(21, 2), 1), (H, 5, 5)], 1),
    ],
)
def test_exact_modes(parts, expected):
    assert mode(parts).solve() == Real.of(expected)


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ([(H, H, 3), (H, 3, H)], "infinite at both"),
        ([(H, 1, 2), (H, 2, 1)], "uniform"),
        ([(1, 1, 1)], "uniform"),
        ([(H, 21, 81), (H, 81, 21)], "peaks at 0.2 and 0.8"),
        ([(H, 1, 5), (H, 5, 1)], "peaks at 0 and 1"),
    ],
)
def test_modes_that_are_refused(parts, reason):
    with pytest.raises(InputError, match=reason):
        mode(parts)


def test_a_needle_with_almost_no_weight_is_found():
    parts = [(F(1, 10**4), 10**10 + 1, 2 * 10**10 - 1), (1 - F(1, 10**4), 9, 3)]
    assert to_float(mode(parts)) == pytest.approx(1 / 3, abs=1e-9)
    with pytest.raises(InputError, match="2 separate"):
        hdi_of_mixture(parts, H)


def test_irrational_weights():
    root = Real.of(gammas(powers=[(H, H)]))
    parts, numeric = [(root, 6, 4), (1 - root, 3, 4)], [(mp.sqrt(0.5), 6, 4), (1 - mp.sqrt(0.5), 3, 4)]
    assert abs(mp.diff(lambda x: pdf(numeric, x), middle(mode(parts)))) < 1e-50
    low, high = (middle(end, 100) for end in hdi_of_mixture(parts, F(19, 20)))
    assert abs(pdf(numeric, low) - pdf(numeric, high)) < 1e-28


def test_intervals_that_reach_an_end():
    """3(1 - x²)/2 has mass 11/16 below a half; 1/(4√x) + (1 - x) has mass 15/32 below a quarter."""
    for parts, mass, end in [([(H, 1, 3), (H, 2, 2)], F(11, 16), H), ([(H, H, 1), (H, 1, 2)], F(15, 32), F(1, 4))]:
        low, high = hdi_of_mixture(parts, mass)
        assert low == Real.of(0) and significant(high, 20) == end
        low, high = hdi_of_mixture([(w, b, a) for w, a, b in parts], mass)
        assert high == Real.of(1) and significant(low, 20) == 1 - end


@pytest.mark.parametrize("bits", [2, 6, 16])
def test_peaks_and_edges_to_a_few_bits(bits):
    """These two make Beta(2, 2), with mass 11/16 between a quarter and three quarters."""
    parts = mixture([(H, 3, 2), (H, 2, 3)])
    low, high = _Region(parts, F(11, 16)).logits(bits)
    assert holds(low, -mp.log(3)) and holds(high, mp.log(3))
    (turn,) = mixture_extrema.turns(mixture([(F(1, 4), 2, 1), (F(3, 4), 2, 2)]))[1]
    assert holds(turn.logit(bits), mp.log(mp.mpf(5) / 4))


@pytest.mark.parametrize("polynomial", [1 + X, X - 3, 1 - 3 * X, 1 - 9 * X * (1 - X)])
def test_the_bounds_on_a_term(polynomial):
    with precision(100):
        term = mixture_extrema.DensityTerm(arb(2), 3, 5, polynomial)
        for left, right in [(-2.0, 1.0), (-3.0, -2.5), (0.5, 0.75), (-0.52, -0.5)]:
            low, high, _ = term.bounds(left, right)
            for k in range(9):
                x = 1 / (1 + (-arb(left + (right - left) * k / 8)).exp())
                value = 2 * x**3 * (1 - x) ** 5 * sum(c * x**i for i, c in enumerate(polynomial.coeffs()))
                assert not value < low and not value > high
