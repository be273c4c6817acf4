"""X - Y, X/Y and the odds ratio of independent Beta rates: tails, densities, moments and quantiles."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flint import arb

from exactbeta import limits
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.differences.contrast_cdf import Scale, routes
from exactbeta.core.differences.contrast_cdf.density import density
from exactbeta.core.differences.contrast_cdf.search import Cases, QuantileSearch, end_powers
from exactbeta.core.differences.margins import exceeds
from exactbeta.core.integrate.trapezoid import pair
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number, Shapes, guard_bits, log, plain, precision, sigmoid, whole
from exactbeta.core.numbers.real import Integral, IntegrationRule, Real, Routed, total
from exactbeta.core.numbers.searched_values import SMALL_SHAPES, Root
from exactbeta.errors import InputError, UndecidedError

__all__ = ["Scale", "above", "density", "moment", "quantile"]


def above(scale: Scale, x: Shapes, y: Shapes, t: Number) -> Real:
    """P(contrast > t)."""
    t = plain(t)
    if scale == "difference":
        return exceeds(x, y, 1, t)
    if t <= 0:
        return Real.of(1)
    if scale == "ratio":
        return exceeds(x, y, t, 0)
    if t == 1:
        return greater(*x, *y)
    if t > 1:
        return 1 - above(scale, y, x, Fraction(1, t))
    if log(t) > log(Fraction(x[0] * y[1], x[1] * y[0])):  # past the peaks, the upper tail is the smaller
        return Real.of(OddsTail(x, y, t, True))
    return 1 - Real.of(OddsTail(x, y, t, False))


@dataclass(frozen=True)
class OddsTail(Routed):
    """The chance that the odds ratio is above t, or below it, for t < 1."""

    x: Shapes
    y: Shapes
    t: Number
    upper: bool

    def integrate(self, bits: int) -> tuple[IntegrationRule, arb]:
        x, y, t = (self.y, self.x, Fraction(1, self.t)) if self.upper else (self.x, self.y, self.t)
        # A Fourier series costs a fifth of the panels or less, and has fewer terms than a long grid has nodes.
        rule = pair.cheapest(x, y, t, bits + 2, routes.panels_cost(bits) / 5)
        if rule and (found := rule.below()).rel_accuracy_bits() >= bits:
            return "trapezoid", found
        if (summed := routes.at_fraction("odds ratio", self.x, self.y, self.t, self.upper, bits)) is not None:
            return "series", summed
        return "panels", routes.odds_ratio_tail(self.x, self.y, self.t, self.upper, bits)


def moment(scale: Scale, x: Shapes, y: Shapes, k: int) -> Fraction:
    """E[contrast^k] of a ratio or an odds ratio, for k = 1 or 2."""
    (a, b), (c, d) = x, y
    name = "mean" if k == 1 else "variance"
    if c <= k:
        raise InputError(
            f"the {name} of this {scale} is infinite, as the rate that divides is too likely to be near 0 "
            f"(its shape a must be above {k}); use the median and an interval"
        )
    if scale == "ratio":
        return math.prod(
            (Fraction(a + i, a + b + i) * Fraction(c + d - 1 - i, c - 1 - i) for i in range(k)), start=Fraction(1)
        )
    if b <= k:
        raise InputError(
            f"the {name} of this {scale} is infinite, as the first rate is too likely to be near 1 "
            f"(its shape b must be above {k}); use the median and an interval"
        )
    return math.prod((Fraction(a + i, b - 1 - i) * Fraction(d + i, c - 1 - i) for i in range(k)), start=Fraction(1))


def quantile(scale: Scale, cases: Cases, p: Number) -> Real:
    """The t with P(contrast ≤ t) = p, for 0 < p < 1, over a mixture of cases (weight, x, y)."""
    cases = tuple(case for case in cases if case[0] != Real.of(0))
    exchanged = tuple((weight, y, x) for weight, x, y in cases)
    neutral = Real.of(int(scale != "difference"))
    if p == HALF and Counter(cases) == Counter(exchanged):
        return neutral
    try:
        side = rounding.sign(total((greater(*y, *x) - p) * weight for weight, x, y in cases))
    except UndecidedError:
        raise UndecidedError(
            f"this quantile agrees with {neutral.constant} to more than 150 digits but cannot be proved equal to it; "
            "ask for a nearby probability"
        ) from None
    if side == 0:
        return neutral
    if scale == "difference":
        return -_size(scale, cases, p) if side > 0 else _size(scale, exchanged, 1 - p)
    return _size(scale, cases, p) if side > 0 else 1 + Real.of(ContrastQuantile(scale, exchanged, 1 - p, "1/v - 1"))


def _size(scale: Scale, cases: Cases, p: Number) -> Real:
    """The size of a quantile below the point of equal arms. Where mass piles up at 1, it is measured from there."""
    difference = scale == "difference"
    if any(end_powers(scale, x, y)[0 if difference else 1] < 0.5 for _, x, y in cases):
        beyond = total(above(scale, x, y, -HALF if difference else HALF) * weight for weight, x, y in cases)
        if ((beyond - (1 - p)).ball(30).mid() > 0) != difference:
            return 1 - Real.of(ContrastQuantile(scale, cases, p, "v" if difference else "1 - v"))
    return Real.of(ContrastQuantile(scale, cases, p, "1 - v" if difference else "v"))


@dataclass(frozen=True)
class ContrastQuantile(Root):
    """The v below which the mass is p (see `contrast_cdf`), or the function of it that `form` names."""

    scale: Scale
    cases: Cases
    p: Number
    form: Literal["v", "1 - v", "1/v - 1"]

    method = Integral.method
    most_bits = Integral.most_bits

    def enclose(self, bits: int) -> arb:
        u = QuantileSearch(self.scale, self.cases, self.p).root(bits)
        with precision(bits + guard_bits(abs(float(u)))):
            return (-u).exp() if self.form == "1/v - 1" else sigmoid(u if self.form == "v" else -u)

    def recognised(self) -> Real | None:
        """A simple fraction that the exact CDF confirms."""
        shapes = [x + y for _, x, y in self.cases]
        if self.scale == "odds ratio" or not all(whole(*four) and sum(four) < SMALL_SHAPES for four in shapes):
            return None
        if (size := self.simple_fraction()) is None:
            return None
        v = {"v": size, "1 - v": 1 - size, "1/v - 1": Fraction(1, 1 + size)}[self.form]
        t = v - 1 if self.scale == "difference" else v
        beyond = total(above(self.scale, x, y, t) * weight for weight, x, y in self.cases)
        return Real.of(size) if beyond.closed(limits.EXACT_BY_DEFAULT) == Real.of(1 - self.p) else None
