"""The density of a contrast: in closed form at the ends and where the arms are equal, and otherwise from the CDF."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from exactbeta.core.arms import one_arm
from exactbeta.core.differences.contrast_cdf import Scale, routes
from exactbeta.core.differences.contrast_cdf.routes import PANELS_LOGIT
from exactbeta.core.differences.contrast_cdf.search import moments
from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import (
    SPARE_BITS,
    Number,
    Shapes,
    ball,
    guard_bits,
    height_bits,
    log,
    plain,
    precision,
    rational,
    whole,
    within,
)
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import ExactForm, Integral, Real
from exactbeta.errors import InputError


def density(scale: Scale, x: Shapes, y: Shapes, t: Number) -> Real:
    """The density of the contrast at t; at an end of its range, the limit from inside."""
    if scale == "difference":
        return _of_difference(y, x, -t, t) if t > 0 else _of_difference(x, y, t, t)
    (a, b), (c, d) = x, y
    if t <= 0:
        return _at_zero(scale, x, y) if t == 0 else Real.of(0)
    if t == 1:
        return _overlap(x, y, a + c, b + d - 1 if scale == "ratio" else b + d, t)
    if t > 1:
        return Real.of(ContrastDensity(scale, y, x, Fraction(1, t))) / (t * t)
    return Real.of(ContrastDensity(scale, x, y, t))


def _infinite(t: Number) -> InputError:
    return InputError(f"this density is infinite at {t}; ask for it at a nearby point")


def _overlap(x: Shapes, y: Shapes, p: Number, q: Number, t: Number) -> Real:
    """B(p, q) / (B(a,b) B(c,d))."""
    if min(p, q) <= 0:
        raise _infinite(t)
    return Real.of(gammas((p, q, sum(x), sum(y)), (p + q, *x, *y)))


def _of_difference(x: Shapes, y: Shapes, t: Number, asked: Number) -> Real:
    """The density of X - Y at t ≤ 0. Near -1 it goes as (1+t)^(a+d-1)."""
    (a, b), (c, d) = x, y
    if t == 0:
        return _overlap(x, y, a + c - 1, b + d - 1, asked)
    if t > -1:
        return Real.of(ContrastDensity("difference", x, y, plain(1 + t)))
    if t < -1 or a + d > 1:
        return Real.of(0)
    if a + d < 1:
        raise _infinite(asked)
    return _overlap(x, y, a, d, asked)


def _at_zero(scale: Scale, x: Shapes, y: Shapes) -> Real:
    """The density goes as t^(a-1); that of an odds ratio also as t^(d-1), and as log t if both are 1."""
    (a, b), (c, d) = x, y
    least = a if scale == "ratio" else min(a, d)
    if least > 1:
        return Real.of(0)
    if least < 1 or (scale == "odds ratio" and a == d):
        raise _infinite(0)
    return Real.of(b * one_arm.mean(c, d) if scale == "ratio" else Fraction(b * c, max(a, d) - 1))


@dataclass(frozen=True)
class ContrastDensity(Integral):
    """The density at v. The CDF's slope over a tiny step is the density somewhere in it, so very nearly that at v."""

    scale: Scale
    x: Shapes
    y: Shapes
    v: Number

    def enclose(self, bits: int) -> arb:
        steep = routes.steepness(self.x, self.y)
        short = bits + steep.bit_length() + 2  # the step is 2^-short
        # A tail is at most about 1/(1-v) times the density of u, and 1/a times for a tiny shape a.
        flat = math.ceil(1 / ((1 - self.v) * min(1, *self.x, *self.y))).bit_length()
        work = short + bits + flat
        with precision(work + SPARE_BITS + guard_bits(steep * PANELS_LOGIT)):
            u, step = ball(Fraction(self.v, 1 - self.v)).log(), arb(2) ** -short
            rise = self._rise(u, step, work, bits)
            return rise / step * within(steep * step).exp() / ball(self.v * (1 - self.v))

    def _rise(self, u: arb, step: arb, work: int, bits: int) -> arb:
        for depth in (work, work + 2 * SPARE_BITS):  # a series has an absolute error, so a tail needs more
            near, far = (routes.by_series(self.scale, self.x, self.y, at, False, work, depth) for at in (u, u + step))
            if near is not None and far is not None and (far - near).rel_accuracy_bits() >= bits:
                return far - near
        first, second = (moments(self.scale, *map(float, arm))[0] for arm in (self.x, self.y))
        upper = (float(self.v - 1) if self.scale == "difference" else log(self.v)) > first - second
        near, far = (routes.by_panels(self.scale, self.x, self.y, at, upper, work) for at in (u, u + step))
        return near - far if upper else far - near

    def exact_form(self) -> ExactForm | None:
        if self.scale == "odds ratio" or not whole(*self.x, *self.y):
            return None
        return ExactForm(polynomials.cost(sum(self.x + self.y), 2 * height_bits(self.v)), True)

    def solve(self) -> Real:
        """∫ f_X(ry + m) f_Y(y) dy, with a factor y for a ratio."""
        ratio, margin = (1, self.v - 1) if self.scale == "difference" else (self.v, 0)
        y = polynomials.X
        inside = polynomials.density(*self.x, y * rational(ratio) + rational(margin)) * polynomials.density(*self.y)
        area = (inside if self.scale == "difference" else inside * y).integral()
        return Real(area(1) - area(rational(-margin)))
