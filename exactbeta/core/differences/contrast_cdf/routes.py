"""The mass below or above v, by the cheapest route. Costs are fixed formulas, so every machine chooses alike."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial

from flint import arb

from exactbeta.core.arms import overlaps
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.differences.contrast_cdf import Scale, extremes, powers, spectra
from exactbeta.core.differences.contrast_cdf.fourier import Inversion
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.numbers.conversions import (
    SPARE_BITS,
    Number,
    Shapes,
    ball,
    guard_bits,
    log_sigmoid,
    plain,
    precision,
    sigmoid,
    within,
)

_SPECTRA: dict[Scale, Callable[[Number, Number], spectra.Spectrum]] = {
    "difference": spectra.RateSpectrum,
    "ratio": spectra.LogSpectrum,
    "odds ratio": spectra.LogitSpectrum,
}

PANELS_LOGIT = 900  # the logit of 1e-390, about the least that a typed number can be, and that the panels allow for

_KEPT = 16  # series kept for the next step of a search: enough for a mixture of four parts against another
_GRAIN = 16  # precisions are rounded up to a multiple of this, so that both ends of an interval share a series
_STEPS = 6  # points at which a search needs the panels
_PLANNING = 400  # nominal microseconds to cost an inversion, which a cheaper power series need not wait for


def steepness(x: Shapes, y: Shapes) -> int:
    """A bound on the slope of the log density of u = logit v, on every scale.

    That density is an integral of powers of terms such as v, 1-v and 1 - vy, whose logs change no faster than u does.
    It bounds the slope of the log of either tail too.
    """
    return sum(map(math.ceil, x + y)) + 4


def panels_cost(bits: int) -> float:
    """Nominal microseconds for one point by panels. It grows faster than the square of the bits."""
    return float(5000 * max(1, bits / 70) ** 2.3)


def at_fraction(scale: Scale, x: Shapes, y: Shapes, v: Number, upper: bool, bits: int) -> arb | None:
    """The mass below v, or above it, if a series gives it to 2^-bits of itself for less than the panels would."""
    with precision(bits + SPARE_BITS + guard_bits(steepness(x, y) * PANELS_LOGIT)):
        u = ball(Fraction(v, 1 - v)).log()
    found = by_series(scale, x, y, u, upper, bits, bits + SPARE_BITS, uses=1)
    return found if found is not None and found.rel_accuracy_bits() >= bits else None


def mass(scale: Scale, x: Shapes, y: Shapes, u: arb, upper: bool, bits: int, depth: int) -> arb:
    """The mass below logit v = u, or above it, by any route. Past `PANELS_LOGIT` it may have fewer bits than asked."""
    if abs(u) > extremes.EXTREME_LOGIT:
        found = _at_extreme(scale, x, y, u, upper, bits + SPARE_BITS)
        if abs(u) > PANELS_LOGIT or found.rel_accuracy_bits() >= bits:
            return found
    summed = by_series(scale, x, y, u, upper, bits, depth)
    return by_panels(scale, x, y, u, upper, bits) if summed is None else summed


def _at_extreme(scale: Scale, x: Shapes, y: Shapes, u: arb, upper: bool, bits: int) -> arb:
    with precision(bits + guard_bits(steepness(x, y) * abs(float(u)))):
        if u < 0:
            below = extremes.near_zero(scale, x, y, u)
            return 1 - below if upper else below
        between = extremes.near_one(scale, x, y, u)
        return greater(*x, *y).ball(bits) + between if upper else greater(*y, *x).ball(bits) - between


def by_series(
    scale: Scale, x: Shapes, y: Shapes, u: arb, upper: bool, bits: int, depth: int, uses: int = _STEPS
) -> arb | None:
    """The mass below logit v = u, or above it, to within about 2^-depth; or None if `by_panels` is cheaper."""
    if (below := series_for(scale, x, y, float(u), bits, depth, uses)) is None:
        return None
    with precision(depth + -depth % _GRAIN + SPARE_BITS + guard_bits(steepness(x, y) * (1 + abs(float(u))))):
        return 1 - below(u) if upper else below(u)


@lru_cache(_KEPT)
def _powers(scale: Scale, x: Shapes, y: Shapes, depth: int) -> powers.PowerSeries:
    return (powers.DifferenceSeries if scale == "difference" else powers.RatioSeries)(x, y, depth)


@lru_cache(_KEPT)
def _inversion(scale: Scale, x: Shapes, y: Shapes, depth: int) -> Inversion:
    return Inversion(_SPECTRA[scale](*x), _SPECTRA[scale](*y), depth)


def series_for(
    scale: Scale, x: Shapes, y: Shapes, near: float, bits: int, depth: int, uses: int = _STEPS
) -> Callable[[arb], arb] | None:
    """The CDF at about that logit, by a series that is cheaper than the panels for the `uses` expected of it."""
    depth += -depth % _GRAIN
    series, count, cost, budget = None, None, math.inf, uses * panels_cost(bits)
    if scale != "odds ratio":
        series = _powers(scale, x, y, depth)
        count = series.terms(log_sigmoid(near), log_sigmoid(-near))
        cost = series.cost(count) if count else math.inf
    if cost > _PLANNING and (inversion := _inversion(scale, *sorted((x, y)), depth)).cost < min(cost, budget):

        def inverted(u: arb) -> arb:
            point = -sigmoid(-u) if scale == "difference" else -(-u).exp().log1p()
            return inversion.below(point) if x <= y else 1 - inversion.below(-point)

        return inverted
    return partial(series.below, count=count) if series and count and cost < budget else None


def by_panels(scale: Scale, x: Shapes, y: Shapes, u: arb, upper: bool, bits: int) -> arb:
    """The mass below or above, to 2^-bits of itself: at a fraction next to v, widened by the most it can change."""
    steep = steepness(x, y)
    with precision(bits + guard_bits(steep)):
        odds = u.exp()
        near = Fraction(plain(odds.mid().fmpq()))
        v, drift = near / (1 + near), within(2 * steep * odds.rad() / odds.lower()).exp()
        if scale == "odds ratio":
            return odds_ratio_tail(x, y, v, upper, bits) * drift
        ratio, margin = (1, v - 1) if scale == "difference" else (v, 0)
        if upper:
            return overlaps.by_panels(x, y, ratio, margin, bits) * drift
        return overlaps.by_panels(y, x, *overlaps.opposite(ratio, margin), bits) * drift


def odds_ratio_tail(x: Shapes, y: Shapes, t: Number, upper: bool, bits: int) -> arb:
    """∫ f F with one curve shifted in the logit: P(odds ratio > t) if `upper`, and otherwise P(odds ratio < t)."""
    curves = (ArmCurve(*x), ArmCurve(*y, odds=Fraction(1, t))) if upper else (ArmCurve(*y), ArmCurve(*x, odds=t))
    return integrate(curves, [0], bits)[0]
