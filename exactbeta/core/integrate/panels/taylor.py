"""Taylor models on a panel z = centre + radius × t, for -1 ≤ t ≤ 1.

A model is a polynomial with ball coefficients whose value at each t contains the function's value there.
What truncation drops is added to the radius of the constant term.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from flint import arb, arb_poly, arb_series, ctx

from exactbeta.core.integrate.panels.curve import ArmCurve, CurvePoint
from exactbeta.core.numbers.conversions import Number, ball, guard_bits, log, log_beta, precision, within


def working_bits(bits: int, terms: int, points: Sequence[CurvePoint]) -> int:
    """A panel's precision. Radii in power series grow by up to about a bit a term; the slopes are fitted to them."""
    size = max((point.curve.a + point.curve.b + 1) * (abs(point.z) + abs(point.curve.offset) + 1) for point in points)
    return bits + max(terms // 4, terms * 6 // 5 - 60) + guard_bits(size)


class BallCurve:
    """A curve's constants as balls."""

    def __init__(self, curve: ArmCurve) -> None:
        a, b = curve.shapes
        self.curve = curve
        self.a, self.b = ball(a), ball(b)
        self.constant = ball(curve.high - curve.low).log() + self.a * ball(curve.odds).log() - log_beta(a, b)


class Panel:
    """One panel, on which densities are expanded. It needs `precision(bits, terms)` to be in force."""

    def __init__(self, centre: arb, radius: arb, terms: int, disc: float) -> None:
        self.radius, self.terms, self.disc = radius, terms, disc
        self._centre = centre
        self._z = arb_series([centre, radius])
        self._logs: dict[tuple[Number, Number], arb_series] = {}
        self._unit, self._log_radius = within(1), radius.log()

    def _log(self, p: Number, q: Number) -> arb_series:
        """log(p + q e^z), expanded about its larger part."""
        if (p, q) not in self._logs:
            large, small = arb_series([ball(p).log() if p else 0]), self._z + (ball(q).log() if q else 0)
            if log(q) + float(self._centre) > log(p):
                large, small = small, large
            self._logs[p, q] = large + (1 + (small - large).exp()).log() if p and q else large
        return self._logs[p, q]

    def density(
        self, arm: BallCurve, point: CurvePoint, tilt: arb | int = 0, nats: float = math.inf
    ) -> tuple[arb_poly, arb]:
        """The Taylor polynomial of the density of t times exp(tilt × t), and a bound on its remainder.

        An arm that is wide beside the panel gets fewer terms, if those leave a relative error of exp(-nats).
        """
        curve = arm.curve
        if curve.whole:
            logs = self._z * arm.a
        else:
            logs = self._z + self._log(curve.low, curve.high) * (arm.a - 1)
            logs += self._log(1 - curve.low, 1 - curve.high) * (arm.b - 1)
        logs += arb_series([arm.constant + self._log_radius, tilt]) - self._log(1, curve.odds) * (arm.a + arm.b)
        slope, terms, disc = float(logs[1].abs_upper()), self.terms, self.disc
        growth = self._growth(point, slope, disc)
        if nats < math.inf and (wide := self._best_disc(point, slope, nats)) > disc:
            further = self._growth(point, slope, wide)
            if (fewer := (nats + further + 2 * slope) / math.log(wide) + 1) < terms:  # even at the lower end
                terms, disc, growth = math.ceil(fewer), wide, further
        with precision(ctx.prec, terms):
            series = arb_poly(logs.exp().coeffs())
        excess = growth - terms * math.log(disc) + 1  # e > 1/(1 - 1/disc)
        return series, series[0] * arb(excess).exp() * self._unit

    def _growth(self, point: CurvePoint, slope: float, disc: float) -> float:
        """For Cauchy's estimate: how far the logarithm can be from its central value on the circle |t| = disc.

        The factors and the term in |z| cover the rounding of these floats many times over.
        """
        reach = float(self.radius) * disc * (1 + 1e-9) + 1e-15 * abs(point.z)
        return (slope * disc + point.curvature(reach) * reach * reach / 2) * (1 + 1e-6)

    def _best_disc(self, point: CurvePoint, slope: float, nats: float) -> float:
        """Roughly the disc that needs the fewest terms: the logarithm grows by a third of the nats across it."""
        radius = float(self.radius)
        return 1 / max(radius, 3 * slope / nats + radius * math.sqrt(3 * point.spread / nats))

    def times(self, f: arb_poly, g: arb_poly) -> arb_poly:
        if len(g) == 1:
            return f * g[0]
        product = f * g if len(f) > 1 else g * f[0]
        if len(product) <= self.terms:
            return product
        return product.truncate(self.terms) + product.right_shift(self.terms)(self._unit) * self._unit


def integral(f: arb_poly) -> arb:
    antiderivative = f.integral()
    return antiderivative(1) - antiderivative(-1)


def cumulative(f: arb_poly, start: arb) -> tuple[arb_poly, arb]:
    """The model of F with F' = f and F(-1) = start, and F(1)."""
    antiderivative = f.integral()
    cdf = antiderivative + (start - antiderivative(-1))
    return cdf, cdf(1)


def tilted_cumulative(g: arb_poly, remainder: arb, tilt: arb, start: arb) -> tuple[arb_poly, arb]:
    """For a steep density f = exp(tilt × t) g: the model of G = exp(-tilt × t) F, and F(1).

    G' + tilt G = g has a polynomial solution. The true G differs from it by a transient that dies away
    from t = -1, and by at most remainder/tilt.
    """
    coefficients = g.coeffs()
    following = arb(0)
    for k in reversed(range(len(coefficients))):
        following = coefficients[k] = (coefficients[k] - (k + 1) * following) / tilt
    model, growth = arb_poly(coefficients), tilt.exp()
    transient = start * growth - model(-1)
    model += remainder / tilt
    return model + within(transient), model(1) * growth + transient / growth
