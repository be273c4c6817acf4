"""One arm along the line of integration, with float bounds on its density and its tails.

Floats choose the panels and bound what is left out. Each bound on a logarithm is widened by `log_error`, about
fifty times the rounding error of its largest term.
"""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from math import exp, inf

from exactbeta.core.numbers.conversions import Number, log

# Relative error allowed in a sum of a few logarithms: fifty times their rounding.
ROUNDING = 1e-14
# What is added where a term too small to count is dropped, such as 2e^-30 beside 1.
_TINY = 1e-9
# On part of (0, 1), log y comes from the logs of integers of up to 400 digits, so it may be this far out.
_END_ERROR = 2e-13
# There log u' is also a difference of terms as large as |z|, which stays below 10^13.
_SPEED_ERROR = 0.01
# Relative error of a y that is the exponential of such a logarithm, with room to spare.
_RATE_ERROR = 1e-12


def _log_sum(x: float, y: float) -> float:
    high, low = (x, y) if x > y else (y, x)
    return high + math.log1p(exp(low - high)) if low > -inf else high


@lru_cache(maxsize=16)  # every arm of a cell asks the same
def _log_bend(z: float, radius: float) -> float:
    """The log of a bound on |σ'| = 1/(2 |cosh x + cos y|) in a complex disc about z, for the logistic σ."""
    gap = abs(z) - radius
    if gap > 30:  # cosh would soon overflow, and cos no longer counts
        return _TINY - gap
    room = math.cosh(max(gap, 0)) + math.cos(min(radius, math.pi))
    return -math.log(2 * room) if room > 1e-3 else inf  # nearer to a pole, the sum has cancelled


def _capped(x: float) -> float:
    return exp(min(x, 300))  # so that its square is still a float


class ArmCurve:
    """Beta(a, b) at y = low + (high - low) σ(z). Its own logit is u; on the whole of (0, 1), u = z + log odds."""

    def __init__(self, a: Number, b: Number, low: Number = 0, high: Number = 1, odds: Number = 1) -> None:
        self.shapes, self.low, self.high = (a, b), low, high
        self.whole = low == 0 and high == 1
        assert self.whole or odds == 1
        self.odds, self.offset = odds, log(odds)
        self.a, self.b = float(a), float(b)
        logs = math.lgamma(self.a), math.lgamma(self.b), -math.lgamma(self.a + self.b)
        self.log_beta, self.size = sum(logs), sum(map(abs, logs))
        self.mode = math.log(self.a / self.b)
        self.log_ends = log(low), log(high), log(1 - low), log(1 - high)
        self.log_width = log(high - low)
        # u' = σ(z + shifts[0]) - σ(z + shifts[1])
        self.shifts = self.log_ends[1] - self.log_ends[0], self.log_ends[3] - self.log_ends[2]

    @cached_property
    def log_top(self) -> float:
        """A bound on the log of the CDF at `high`, which it never passes on this line."""
        if self.high == 1:
            return 0
        logit = self.log_ends[1] - self.log_ends[3] + 1e-10  # above the rounding of logs of 1,000-digit integers
        return CurvePoint(ArmCurve(*self.shapes), logit).log_tail(-1)

    def log_ramp(self, z: float) -> float:
        """A bound on log F that is sharp for a tiny b: B(a,b) times the density is below both e^(au) and 1."""
        if not self.whole or self.b >= 1:
            return 0
        return math.log(1 / self.a + max(z + self.offset, 0)) - self.log_beta + ROUNDING * self.size + _TINY


class CurvePoint:
    """A curve at z. The density is that of u, and its logarithm is concave in u with slope `slope`."""

    __slots__ = ("curve", "log_error", "log_f", "log_speed", "log_y", "log_y1", "slope", "spread", "z")

    def __init__(self, curve: ArmCurve, z: float) -> None:
        self.curve, self.z = curve, z
        u = z + curve.offset
        near = math.log1p(exp(-abs(u)))
        up, down = min(u, 0) - near, min(-u, 0) - near
        if curve.whole:
            log_y, log_y1, self.log_speed = up, down, 0.0
        else:
            log_y = _log_sum(curve.log_ends[0], curve.log_width + up)
            log_y1 = _log_sum(curve.log_ends[3], curve.log_width + down)
            self.log_speed = curve.log_width + (up - log_y) + (down - log_y1)
        a, b = curve.a, curve.b
        y, y1 = exp(log_y), exp(log_y1)
        self.log_y, self.log_y1 = log_y, log_y1
        self.log_f = a * log_y + b * log_y1 - curve.log_beta
        self.log_error = ROUNDING * (curve.size - a * log_y - b * log_y1)
        self.log_error += _TINY if curve.whole else _SPEED_ERROR + _END_ERROR * (a + b)
        if curve.odds != 1:  # a difference of two logs of integers, added to z
            self.log_error += 3 * _END_ERROR * (a + b)
        self.slope = a * y1 - b * y
        self.spread = (a + b) * y * y1

    @property
    def slope_error(self) -> float:
        return _RATE_ERROR * (self.curve.a * exp(self.log_y1) + self.curve.b * exp(self.log_y))

    @property
    def z_slope(self) -> float:
        """The slope of the log density of z."""
        if self.curve.whole:
            return self.slope
        bends = sum(1 / (1 + _capped(-self.z - shift)) for shift in self.curve.shifts)
        return self.slope * exp(self.log_speed) + 1 - bends

    def log_tail(self, side: int) -> float:
        """A bound on the log mass to the left (side = -1) or right (+1), from the tangent."""
        steepness = -side * self.slope - self.slope_error
        return min(0, self.log_f + self.log_error - math.log(steepness)) if steepness > 0 else 0

    def log_end(self, side: int) -> float:
        """A bound on the log mass between here and that end of the line."""
        log_span = -side * (self.z + self.curve.shifts[side > 0])
        if log_span > 0:
            return self.log_tail(side)
        rise = (abs(self.slope) + self.slope_error) * exp(log_span)
        return min(self.log_tail(side), self.log_f + self.log_error + log_span + rise)

    def log_cdf_estimate(self) -> float:
        """Roughly log F, erring low. It only steers, and its constants only keep logarithms finite."""
        curve = self.curve
        if self.slope >= 0:
            return min(0, self.log_f - math.log(min(curve.a, self.slope + math.sqrt(self.spread) + 0.1)))
        width = 1 / min(curve.a, math.sqrt(self.spread) + 0.1) + max(0, self.log_y - self.log_y1 - curve.mode)
        beyond = exp(self.log_tail(1))
        return min(0, max(self.log_f + math.log(width), math.log1p(-beyond) if beyond < 0.99 else -inf))

    def drift(self, radius: float) -> tuple[float, float]:
        """Within `radius`: a bound on log u', and on how far log f rises above its tangent in z."""
        error = self.slope_error * radius
        if self.curve.whole:
            return 0, error
        log_speed = min(0, self.log_speed + radius + ROUNDING * abs(self.z))  # as |u''| ≤ u' ≤ 1
        turn = min(exp(log_speed), sum(exp(min(0, radius - abs(self.z + c))) for c in self.curve.shifts))
        return log_speed, error * exp(log_speed) + (abs(self.slope) + self.slope_error) * turn * radius * radius / 2

    def curvature(self, radius: float) -> float:
        """A bound on the second derivative of the log density of z, in the complex disc of this radius."""
        curve, z = self.curve, self.z + self.curve.offset
        log_bend = _log_bend(z, radius)
        if log_bend == inf:
            return inf
        bend = exp(log_bend) + 1e-200  # in case that underflows
        if curve.whole:
            return (curve.a + curve.b) * bend
        factors = (
            (curve.a - 1, self.log_y, curve.shifts[0], 1),
            (curve.b - 1, self.log_y1, curve.shifts[1], -1),
        )
        # Two bounds for (a-1) log y + (b-1) log(1-y): term by term, or, for the factors that hardly
        # move, by the chain rule, which sees their slopes cancel.
        termwise = chained = first = 0.0
        twist = math.sqrt(1 + 4 * bend)  # |σ''| ≤ twist × |σ'|
        for weight, log_factor, shift, direction in factors:
            alone = abs(weight) * (bend + exp(_log_bend(z + shift, radius))) if weight else 0
            speed = _capped(curve.log_width + log_bend - log_factor)
            termwise += alone
            if speed * radius < 0.5:  # the factor keeps at least half its size
                first += direction * weight * speed
                second = abs(weight) * (speed / (1 - speed * radius)) ** 2
                chained += second * (1 + radius * twist) + _TINY * abs(weight) * speed * twist
            else:
                chained += alone
        return 2 * bend + min(termwise, chained + abs(first) * twist)
