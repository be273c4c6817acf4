"""The Beta distribution whose CDF passes through two given points.

A CDF falls as a rises and rises with b, so the shapes that fit one point form a rising curve b(a). Two Beta CDFs cross
at most once, so the two curves meet once. Shapes that are too spread out (F above the first point and below the second)
lie between the curves on one side of the meeting, and shapes that are too concentrated lie between them on the other.
One pair of each kind therefore encloses both a and b, and no derivative need be bounded.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exactbeta import limits
from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers.conversions import (
    HALF,
    SPARE_BITS,
    Number,
    ball,
    bits_below_one,
    decimal_bits,
    log,
    plain,
    precision,
)
from exactbeta.core.numbers.real import Cached, Integral, Real
from exactbeta.core.numbers.searched_values import Root
from exactbeta.core.search import initial_guesses, newton
from exactbeta.errors import InputError, LimitError, UndecidedError
from exactbeta.progress import Progress

CdfPoint: TypeAlias = tuple[Number, Number]
"""(p, x), for F(x) = p."""

# The search runs a little past the limits, so that shapes on a limit are found.
_LOW, _HIGH = math.log(limits.MIN_SHAPE) - 1, math.log(limits.MAX_SHAPE) + 1
_ROUGH = 40  # bits of the search, from which Newton's method is sure to converge even for the narrowest peak
_TRIES = 30  # of Newton's method: 10 steps reach 10,000 digits

_OUTSIDE = "no Beta distribution with shapes from 1e-9 to 2e10 has these quantiles; choose less extreme ones"


def from_quantiles(first: CdfPoint, second: CdfPoint) -> tuple[Real, Real]:
    """The shapes a and b with F(x) = p at both points (p, x)."""
    if not all(0 < number < 1 for number in (*first, *second)):
        raise InputError("each probability and each quantile must lie strictly between 0 and 1")
    (p1, x1), (p2, x2) = first, second = min(first, second), max(first, second)
    if not (p1 < p2 and x1 < x2):
        raise InputError(
            "the quantiles must increase with their probabilities; give the larger probability the larger value"
        )
    fit = _Fit(first, second)
    for shape in fit.shapes(decimal_bits(15)):
        with precision(2 * _ROUGH):
            if shape < ball(limits.MIN_SHAPE) or shape > limits.MAX_SHAPE:
                raise LimitError(_OUTSIDE)
    return Real.of(FittedShape(fit, 0)), Real.of(FittedShape(fit, 1))


@dataclass(frozen=True)
class _Fit(Cached):
    first: CdfPoint
    second: CdfPoint

    def shapes(self, bits: int) -> tuple[arb, arb]:
        return self.finest(bits, self._solve)

    def _solve(self, bits: int) -> tuple[arb, arb]:
        (p1, x1), (p2, x2) = self.first, self.second
        # Two points that are close, in p or in x, tell shapes apart only by what is left after cancelling.
        lost = bits_below_one(min(Fraction(p2 - p1, p2 * (1 - p1)), Fraction(x2 - x1, x2 * (1 - x1))))
        if (known := vars(self).get("_finest")) is None:
            return self._polish(*self._search(_ROUGH + lost), bits, lost)
        with precision(known[0] + SPARE_BITS):
            log_a, log_b = (shape.log().mid() for shape in known[1])
        return self._polish(log_a, log_b, bits, lost)

    def _guarded(self, bits: int) -> precision:
        return precision(tail.logit_bits(limits.MAX_SHAPE, limits.MAX_SHAPE, 1000, bits))  # x has 400 digits at most

    def excess(self, which: int, log_a: arb, log_b: arb, bits: int) -> arb:
        """A number with the sign of F(x) - p: the log of their ratio, or minus that of the upper tails."""
        p, x = (self.first, self.second)[which]
        a, b = _exponential(log_a), _exponential(log_b)
        u = ball(Fraction(x, 1 - x)).log()
        if p <= HALF:
            return (tail.cdf(a, b, u, bits) / ball(p)).log()
        return (ball(1 - p) / tail.cdf(b, a, -u, bits)).log()

    def _search(self, bits: int) -> tuple[arb, arb]:
        """Log shapes near the answer: along the curve that fits the first point, to where it fits the second."""
        (p1, x1), (p2, x2) = self.first, self.second
        u1, u2 = log(x1) - log(1 - x1), log(x2) - log(1 - x2)
        z1, z2 = initial_guesses.probit(p1), initial_guesses.probit(p2)
        spread = max(u2 - u1, 1e-12) / max(z2 - z1, 1e-12)  # of the logit, were it normal
        odds = arb(z1 * spread - u1)  # log(b/a)
        log_b = arb(0)

        def second(log_a: arb) -> arb:
            nonlocal log_b, odds
            log_b = _secant(lambda log_b: self.excess(0, log_a, log_b, 2 * bits), log_a + odds, bits + 10)
            if not _inside(log_b, 0.5):  # b is out of range here, which shows which way a must go
                return log_b * limits.MAX_SHAPE
            odds = log_b - log_a
            progress.advance()
            excess = self.excess(1, log_a, log_b, 2 * bits)
            if any(not _inside(each, 0.9) and each * excess < 0 for each in (log_a, log_b)):
                raise LimitError(_OUTSIDE)  # past a limit, and going on
            return excess

        with self._guarded(2 * bits), Progress("fitting", 10) as progress:  # about ten steps
            log_a = _secant(second, (-odds).exp().log1p() - 2 * math.log(spread), bits)
            if not all(_inside(each, 0.75) for each in (log_a, log_b)):
                raise LimitError(_OUTSIDE)
        return log_a, log_b

    def _polish(self, log_a: arb, log_b: arb, bits: int, lost: int) -> tuple[arb, arb]:
        """Newton's method, with differences for derivatives, until shapes on either side enclose the answer."""
        work = bits + lost + 2 * SPARE_BITS  # the band between the two curves can be 10^5 times as long as it is wide
        for _ in range(_TRIES):
            with self._guarded(work):
                nudge = arb(2) ** (-work // 2)
                here = [self.excess(i, log_a, log_b, work) for i in (0, 1)]
                rows = [
                    [self.excess(i, log_a + nudge, log_b, work), self.excess(i, log_a, log_b + nudge, work)]
                    for i in (0, 1)
                ]
                (fa, fb), (ga, gb) = ([(value - here[i]).mid() / nudge for value in rows[i]] for i in (0, 1))
                determinant = fa * gb - fb * ga
                log_a = (log_a - (here[0] * gb - here[1] * fb) / determinant).mid()
                log_b = (log_b - (here[1] * fa - here[0] * ga) / determinant).mid()
                if not (_inside(log_a, 0) and _inside(log_b, 0)):
                    break
                # The direction midway between the two curves.
                slope = -(fa / fb + ga / gb) / 2
                reach = arb(2) ** -(bits + 2) / slope.max(arb(1))
                if box := self.enclosure(log_a, log_b, reach, reach * slope, work):
                    return box
            work += 8  # in case it was the precision that fell short
        raise UndecidedError("these quantiles hardly tell one Beta from another; choose two that are further apart")

    def enclosure(self, log_a: arb, log_b: arb, da: arb, db: arb, bits: int) -> tuple[arb, arb] | None:
        """The box between the shapes a step below and a step above, if it is proved to hold the answer."""
        corners = [((log_a + side * da).mid(), (log_b + side * db).mid()) for side in (-1, 1)]
        for side, corner in zip((-1, 1), corners):
            if not (self.excess(0, *corner, bits) * side < 0 and self.excess(1, *corner, bits) * side > 0):
                return None
        (a1, b1), (a2, b2) = ([ball(_exponential(each)) for each in corner] for corner in corners)
        return (a1.union(a2), b1.union(b2)) if a1 < a2 and b1 < b2 else None


@dataclass(frozen=True)
class FittedShape(Root):
    fit: _Fit
    which: int

    most_bits = Integral.most_bits

    def enclose(self, bits: int) -> arb:
        return self.fit.shapes(bits)[self.which]


def _inside(log_shape: arb, margin: float) -> bool:
    """Whether a search stopped short of the range's end. The limits themselves have a margin of 1."""
    return _LOW + margin < log_shape < _HIGH - margin


def _exponential(x: arb) -> Number:
    return plain(x.exp().mid().fmpq())


def _secant(rising: Callable[[arb], arb], start: arb, bits: int) -> arb:
    """Roughly the root in a log shape; or, if that is out of range, a point within a quarter of the range's end."""
    return newton.secant(rising, newton.Bracket(_LOW, _HIGH), start, bits, 0.25)
