"""The highest-density interval of one Beta distribution.

With m = (a-1)/(a+b-2) and n = 1-m, two points a gap s apart in the logit have equal density when their logits are

    u = log((1 - e^(-ms)) / (e^(ns) - 1))    and    u + s.

So there is one equation, that the mass between them is as asked, in the one unknown log s.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

from flint import arb

from exactbeta import limits
from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers.conversions import (
    HALF,
    LOG2,
    Number,
    absolute,
    ball,
    bits_below_one,
    decimal_bits,
    log,
    precision,
    sigmoid,
    within,
)
from exactbeta.core.numbers.real import Cached, Real
from exactbeta.core.numbers.searched_values import Root
from exactbeta.core.search import initial_guesses, newton
from exactbeta.core.search.quantile import MAX_LOGIT, quantile
from exactbeta.errors import InputError, LimitError

_STEP_BITS = 6  # the bits that a Newton step is allowed to lose before more are needed


def hdi(a: Number, b: Number, mass: Number) -> tuple[Real, Real]:
    """The shortest interval that holds `mass`, for 0 < mass < 1."""
    if a == b == 1:
        raise InputError(
            "a uniform density has no highest-density interval, as every interval of that length is as good; "
            "use the equal-tailed interval"
        )
    if a < 1 and b < 1:
        raise InputError(
            "this density is U-shaped, so its highest-density region is two pieces, one at each end; "
            "use the equal-tailed interval"
        )
    if a <= 1 <= b:
        return Real.of(0), quantile([(1, a, b)], mass)
    if b <= 1 <= a:
        return quantile([(1, a, b)], 1 - mass), Real.of(1)
    if a == b:
        low = quantile([(1, a, b)], (1 - mass) * HALF)
        return low, 1 - low
    check_clear_of_one(a, b)
    ends = _shared_ends(a, b, mass)
    return ends.end(0), ends.end(1)


def check_clear_of_one(*shapes: Number) -> None:
    if any(0 < absolute(shape - 1) < limits.MIN_SHAPE for shape in shapes):
        raise LimitError(
            "a shape differs from 1 by less than 1e-9, so an end of the interval may be too close to 0 or 1 to write; "
            "make that shape 1"
        )


@dataclass(frozen=True)
class HdiEnd(Root):
    """An end's distance from 0 (side = 1) or from 1 (side = -1)."""

    ends: HdiEnds
    which: int
    side: int

    def enclose(self, bits: int) -> arb:
        u = self.ends.logits(bits)[self.which]
        with precision(tail.logit_bits(0, 0, MAX_LOGIT, bits)):
            return sigmoid(self.side * u)


class HdiEnds(Cached):
    """The ends of a region, which are found together."""

    kind: ClassVar[type[HdiEnd]] = HdiEnd

    def solve(self, bits: int) -> Sequence[arb]:
        """The logits of the ends, each to within 2^-bits."""
        raise NotImplementedError

    def logits(self, bits: int) -> Sequence[arb]:
        return self.finest(bits, self.solve)

    def end(self, which: int) -> Real:
        """One end, counted from the left, and measured from whichever of 0 and 1 is nearer."""
        u = self.logits(decimal_bits(15))[which]
        if not u.is_finite():
            return Real.of(int(u > 0))
        return 1 - Real.of(self.kind(self, which, -1)) if u > 0 else Real.of(self.kind(self, which, 1))


@dataclass(frozen=True)
class _OfOneBeta(HdiEnds):
    a: Number
    b: Number
    mass: Number

    def solve(self, bits: int) -> tuple[arb, arb]:
        equation, start = _Gap(self.a, self.b, self.mass), _log_gap(self.a, self.b, self.mass)
        if bits > decimal_bits(limits.INTEGRAL_DIGITS):  # refuse now what the last step would refuse
            for u in self.logits(decimal_bits(15)):
                tail.check_cdf(self.a, self.b, float(u), bits)
        bits += max(0, math.ceil(start / LOG2) + 2)  # an error in log s moves an end s times as far
        work = bits + _STEP_BITS
        log_gap = newton.solve(equation, arb(start), bits, work)
        with precision(work + equation.guard):
            return equation.logits(log_gap.exp())


_shared_ends = lru_cache(1)(_OfOneBeta)  # each end is a question of its own, and the two are asked in turn


class _Gap(newton.Equation):
    """The mass between two points of equal density, against the log of their gap."""

    far = 1000  # a mass of 400 digits gives a gap above e^-940

    def __init__(self, a: Number, b: Number, mass: Number) -> None:
        self.a, self.b, self.mass = a, b, mass
        self.m = Fraction(a - 1, a + b - 2)
        self.lost = bits_below_one(min(mass, 1 - mass))  # in taking two tails from 1, or 1 from this
        self.guard = tail.logit_bits(a, b, MAX_LOGIT, self.lost)

    def logits(self, s: arb) -> tuple[arb, arb]:
        ms, ns = ball(self.m) * s, ball(1 - self.m) * s
        middle = ((-ms).expm1() / (-ns).expm1()).log()
        return middle - ns, middle + ms

    def sides(self, u: arb, bits: int) -> tuple[arb, arb]:
        low, high = self.logits(u.exp())
        return tail.between(self.a, self.b, low, high, bits + self.lost), ball(self.mass)

    def slope(self, around: arb) -> arb:
        """The lower logit moves at m/(e^(ms) - 1) - n/(1 - e^(-ns)), and the upper at 1 more."""
        s = around.exp()
        low, high = self.logits(s)
        ms, ns = ball(self.m) * s, ball(1 - self.m) * s
        shared = ms / ms.expm1() - ns / ns.expm1()
        first, last = (tail.density(self.a, self.b, u) for u in (low, high))
        if s > 1:
            return (shared + ms) * last + (ns - shared) * first
        # That cancels for a tiny gap; but the ends move apart, so the upper one's speed lies between 0 and 1.
        speed = (shared + ms) / s
        return s * (first + (speed if speed.rad() < 1 else within(1)) * (last - first))

    def step(self, u: arb, value: arb, target: arb) -> arb:
        """log(-log(1 - mass)) is nearly straight in log s, whether the mass is near 0 or near 1."""
        depth, wanted = -(-value).log1p(), -(-target).log1p()
        move = (depth / wanted).log() * depth * (1 - value) / self.slope(u)
        if not move.is_finite():  # so far out that the mass is 0 or 1 to every bit
            move = arb(1 if value > target else -1)
        return u - move.mid().min(arb(3)).max(arb(-3))  # further than that, a tail may be too small to compute


def _log_gap(a: Number, b: Number, mass: Number) -> float:
    """Roughly log s: from a normal or an exponential shape, and then by the secant method in floats."""
    spread = 1 / float(a - 1) + 1 / float(b - 1)
    if mass < 1e-6:  # the density is level across so short an interval
        return log(mass) + math.log(spread + math.sqrt(2 * math.pi * spread))
    z = -initial_guesses.probit((1 - mass) * HALF)
    start = math.log(2 * z * math.sqrt(spread) + spread * max(0, -log(1 - mass) - 2 * z / math.sqrt(spread + 1)))
    m, n = float(a - 1) / float(a + b - 2), float(b - 1) / float(a + b - 2)
    fa, fb, wanted = float(a), float(b), math.log(-log(1 - mass))

    def miss(log_gap: float) -> float:
        s = math.exp(log_gap)
        middle = math.log(math.expm1(-m * s) / math.expm1(-n * s))
        return math.log(-math.log1p(-initial_guesses.mass_between(fa, fb, middle - n * s, middle + m * s))) - wanted

    # The slope is 1 for an exponential shape and 2 for a normal one.
    found = initial_guesses.secant(miss, start, 1.5, 0.5, (fa + fb) / max(1e-9, float(1 - mass)))
    return found[0] if found else start
