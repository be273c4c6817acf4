"""Quantiles of a contrast, by the secant method on its CDF alone."""

from __future__ import annotations

import math
from typing import TypeAlias

from flint import arb

from exactbeta.core.arms import one_arm
from exactbeta.core.differences.contrast_cdf import Scale, routes
from exactbeta.core.differences.contrast_cdf.routes import PANELS_LOGIT
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import (
    HALF,
    LOG2,
    Number,
    Shapes,
    ball,
    bits_below_one,
    float_digamma,
    guard_bits,
    log,
    log_sigmoid,
    sigmoid,
    within,
)
from exactbeta.core.numbers.real import Real
from exactbeta.core.search import initial_guesses, newton
from exactbeta.errors import LimitError, UndecidedError

Cases: TypeAlias = tuple[tuple[Real, Shapes, Shapes], ...]
"""(weight, x, y) for each case of a mixture."""

_ROUGH = 20  # bits of a first search, which spares most of the steps that need panels
_GUESS_NODES = {8_001: -1 / 3, 16_001: 4 / 3}  # two grids in floats, and the weights that cancel their leading error
_GUESS_LOGIT, _GUESS_BITS = 20, 25  # past this u, or a tail of this many bits, floats are no guide
_STEP_BITS = 6  # the bits that a step is allowed to lose before more are needed
_DEEPEST = 4000  # nats by which a probability can differ from 0, or be proved to differ from that of equal arms


def end_powers(scale: Scale, x: Shapes, y: Shapes) -> tuple[float, float]:
    """The CDF starts as a power of v, and closes on its value at 1 as a power of 1 - v: those two, if below 1."""
    (a, b), (c, d) = x, y
    powers = {"difference": (a + d, min(a + c, b + d)), "ratio": (a, b + d), "odds ratio": (min(a, d), 1)}[scale]
    return float(min(powers[0], 1)), float(min(powers[1], 1))


def _log_v(u: arb, power: float) -> arb:
    """log v for a power of 1. Otherwise it closes on 0 as that power of 1 - v does."""
    return -(-u * power).exp().log1p() / power


def moments(scale: Scale, a: float, b: float) -> tuple[float, float]:
    """Roughly the mean and variance of an arm, on the scale in which the contrast is a difference."""
    if scale == "difference":
        return a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1))
    if scale == "ratio":
        variance = b / (a + b + 0.5) / (a + 0.5) + 1 / a**2 - 1 / (a + b) ** 2  # two trigammas, which would cancel
        return float_digamma(a) - float_digamma(a + b), variance
    return initial_guesses.logit_moments(a, b)


class QuantileSearch(newton.Equation):
    """The mass below logit v = u is p; or, if p is above a half, minus the mass above is p - 1.

    The slope between two points is the density somewhere between them, and `routes.steepness` bounds how far the
    density can be from that nearby. So the certificate needs no derivative.
    """

    def __init__(self, scale: Scale, cases: Cases, p: Number) -> None:
        self.scale, self.cases, self.p = scale, cases, p
        self.upper = p > HALF
        self.lost = bits_below_one(min(p, 1 - p))
        self.steepness = max(routes.steepness(x, y) for _, x, y in cases)
        least = float(min(1, *(min(x + y) for _, x, y in cases)))
        self.far = _DEEPEST / least
        self.guard = guard_bits(self.steepness * self.far)
        self.onset, self.closing = (min(each) for each in zip(*(end_powers(scale, x, y) for _, x, y in cases)))
        self.points: list[tuple[arb, arb]] = []
        self.misses: list[arb] = []
        _, x, y = max(cases, key=lambda case: float(case[0].ball(60)))
        (first, u), (second, v) = (moments(scale, *map(float, arm)) for arm in (x, y))
        self.mean, self.deviation = first - second, math.sqrt(u + v)
        if scale == "difference":  # on to the scale of log v
            middle = float(one_arm.mean(*x) + 1 - one_arm.mean(*y))
            self.mean, self.deviation = math.log(middle), self.deviation / middle
        self.stride = self.deviation
        z = abs(initial_guesses.probit(p))
        hazard = (z + math.sqrt(z * z + 8 / math.pi)) / 2  # of the normal distribution, to 6%
        self.run = self.deviation / hazard  # how far log v moves for each nat of the tail

    def start(self) -> arb:
        """A first u, from a normal approximation to log v, kept on the side on which the root is known to lie."""
        log_v = self.mean + self.deviation * initial_guesses.probit(self.p)
        if self.scale == "difference" and self.deviation < 0.3:  # v itself is then the more nearly normal
            log_v = self.mean + math.log(max(1 + log_v - self.mean, 0.1))
        log_v = max(min(log_v, -min(self.deviation, 1) / 4), -PANELS_LOGIT / 2)
        return arb(log_v - math.log(-math.expm1(log_v)))

    def sides(self, u: arb, bits: int) -> tuple[arb, arb]:
        value = arb(0)
        for weight, x, y in self.cases:
            part = routes.mass(self.scale, x, y, u, self.upper, bits, bits + self.lost)
            value += part * rounding.enclose(weight, bits)
        value, target = (-value, ball(self.p - 1)) if self.upper else (value, ball(self.p))
        self.points = [point for point in self.points[-3:] if point[0] != u] + [(u, value)]
        return value, target

    def slope(self, around: arb) -> arb:
        u, value = self.points[-1]
        best = arb.nan()
        for other, known in self.points[:-1]:
            reach = (abs(other - u) + abs(around - u)) * self.steepness
            if reach < 1:
                found = (value - known) / (u - other) * within(reach).exp()
                best = best if best.is_finite() and best.rad() < found.rad() else found
        return best

    def step(self, u: arb, value: arb, target: arb) -> arb:
        """The next u, by a secant of the log tail against log v: straight near v = 0, a parabola for normal shapes."""
        miss = (value / target).log()
        if self._has_stalled(miss):
            return arb.nan()  # which bisects
        power, move = 1.0, miss * self.run * (1 if self.upper else -1)
        for other, known in self.points[-2::-1]:  # the latest that is told from this one
            rise = (value / known).log()
            if rise.is_finite() and abs(rise) > 100 * rise.rad():
                power = self.closing
                move = -miss * (_log_v(u, power) - _log_v(other, power)) / rise
                break
        if not move.is_finite() or abs(value) > 0.999:  # so far out that the value shows only which way to go
            self.stride *= 2
            power, move = 1.0, arb(self.stride if value < target else -self.stride)
        log_v = (_log_v(u, power) + move).mid()
        if log_v >= 0:
            return u + max(2 / power, float(u))
        return log_v - (-(log_v * power).expm1()).log() / power

    def _has_stalled(self, miss: arb) -> bool:
        """Whether the secants hardly move, as across the cliff off which the tail falls beside a narrow arm."""
        self.misses.append(miss)
        earlier = self.misses[:-1]
        same_side = [other for other in earlier if other * miss > 0]
        return 0 < len(same_side) < len(earlier) and 2 * abs(miss) > abs(same_side[-1])

    def _guess(self, start: arb) -> arb | None:
        """The root in floats, if they settle. It also sets the slope for the first true step."""
        from exactbeta.core.differences.contrast_cdf import float_cdf  # NumPy takes longer to load than most searches

        cases = [
            (share * float(weight.ball(60)), [float_cdf.tabulated(self.scale, arm, nodes) for arm in arms])
            for weight, *arms in self.cases
            for nodes, share in _GUESS_NODES.items()
        ]

        def miss(u: float) -> float:
            t = math.expm1(log_sigmoid(u)) if self.scale == "difference" else log_sigmoid(u)
            tail = sum(w * float_cdf.below(*((y, x, -t) if self.upper else (x, y, t))) for w, (x, y) in cases)
            return math.log(tail) - log(min(self.p, 1 - self.p))

        speed = float(sigmoid(-start))  # of log v in u
        slope, longest = speed / (-self.run if self.upper else self.run), min(2, self.deviation / speed)
        if (found := initial_guesses.secant(miss, float(start), slope, longest, 0)) is None:
            return None
        self.run = float(sigmoid(arb(-found[0]))) / abs(found[1])
        return arb(found[0])

    def _is_slow(self, u: arb, bits: int) -> bool:
        bits += _STEP_BITS
        return not all(routes.series_for(self.scale, x, y, float(u), bits, bits + self.lost) for _, x, y in self.cases)

    def root(self, bits: int) -> arb:
        """u to within 2^-bits."""
        start = self.start()
        # Near v = 1 the CDF is as flat in u as 1 - v is small beside the spread; and at either end, as its power is.
        flat = max(0, math.ceil((float(start) + math.log(self.deviation)) / LOG2))
        flat = max(flat, int(-math.log2(min(self.onset, self.closing))))
        try:
            if self._is_slow(start, bits):
                near = self._guess(start) if abs(start) < _GUESS_LOGIT and self.lost < _GUESS_BITS else None
                start = newton.solve(self, start, _ROUGH, _ROUGH + _STEP_BITS + flat) if near is None else near
            return newton.solve(self, start, bits, bits + _STEP_BITS + flat)
        except (newton.OutOfRangeError, UndecidedError):
            if abs(self.points[-1][0]) < PANELS_LOGIT:
                raise UndecidedError(
                    f"no affordable precision locates this quantile of the {self.scale}; ask for a nearby probability"
                ) from None
            raise LimitError(
                f"this quantile of the {self.scale} is within 1e-390 of -1, 0 or 1, or beyond 1e390, where this many "
                "digits cannot be proved; ask for fewer, or for a less extreme quantile"
            ) from None
