"""Quantiles of a Beta distribution or a mixture of them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exactbeta import limits
from exactbeta.core.arms import one_arm
from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, SPARE_BITS, Number, decimal_bits, plain, precision, sigmoid, whole
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.numbers.searched_values import FLOAT_BITS, SMALL_SHAPES, Root
from exactbeta.core.search import initial_guesses, newton
from exactbeta.errors import LimitError, UndecidedError

WeightedBetas: TypeAlias = tuple[tuple[Real, Number, Number], ...]
"""(weight, a, b) for each part. The weights are positive and total 1."""

Parts: TypeAlias = Sequence[tuple[Real | Number, Number, Number]]
"""A mixture as a caller gives it: a weight may be a plain number, or 0."""

MAX_LOGIT = 1e14  # no quantile inside the limits has a logit further from 0

_STEP_BITS = 8  # the bits that a Newton step is allowed to lose before more are needed


def mixture(parts: Parts) -> WeightedBetas:
    return tuple((Real.of(weight), a, b) for weight, a, b in parts if Real.of(weight) != Real.of(0))


def mirrored(parts: WeightedBetas) -> WeightedBetas:
    """The distribution of 1 - θ."""
    return tuple((weight, b, a) for weight, a, b in parts)


def _excess(parts: WeightedBetas, x: Number, p: Real) -> Real:
    return total(one_arm.cdf(a, b, x) * weight for weight, a, b in parts) - p


def quantile(parts: Parts, p: Real | Number) -> Real:
    """The x with F(x) = p, measured from whichever of 0 and 1 is nearer."""
    mixed, p = mixture(parts), Real.of(p)
    if p in (Real.of(0), Real.of(1)):
        return p
    if p == Real.of(HALF) and Counter(mixed) == Counter(mirrored(mixed)):
        return p
    try:
        side = rounding.sign(_excess(mixed, HALF, p))
    except UndecidedError:
        side = 1
    if side == 0:
        return Real.of(HALF)
    if side > 0:
        return Real.of(RateQuantile(mixed, p))
    return 1 - Real.of(RateQuantile(mirrored(mixed), 1 - p))


class _LowerTail(newton.Equation):
    """The equation F = p, in the logit."""

    far = MAX_LOGIT

    def __init__(self, parts: WeightedBetas, p: Real) -> None:
        self.exact, self.p = parts, p
        self.parts: list[tuple[arb, Number, Number]] = []  # with the weights as `sides` last enclosed them
        self.guard = tail.logit_bits(max(a + b for _, a, b in parts), 0, MAX_LOGIT, 0)

    def sides(self, u: arb, bits: int) -> tuple[arb, arb]:
        self.parts = [(rounding.enclose(weight, bits), a, b) for weight, a, b in self.exact]
        mass = sum((weight * tail.cdf(a, b, u, bits) for weight, a, b in self.parts), arb(0))
        return mass, rounding.enclose(self.p, bits)

    def slope(self, around: arb) -> arb:
        return sum((weight * tail.density(a, b, around) for weight, a, b in self.parts), arb(0))


@dataclass(frozen=True)
class RateQuantile(Root):
    parts: WeightedBetas
    p: Real

    def enclose(self, bits: int) -> arb:
        if bits > decimal_bits(limits.INTEGRAL_DIGITS):  # refuse now what the last step would refuse
            rough = float(self._logit(FLOAT_BITS))
            for _, a, b in self.parts:
                tail.check_cdf(a, b, rough, bits)
        u = self._logit(bits)
        with precision(bits + SPARE_BITS + int(MAX_LOGIT).bit_length()):
            return sigmoid(u)

    def _logit(self, bits: int) -> arb:
        """The quantile's logit, solved on the smaller tail."""
        side = 1 if float(self.p.ball(FLOAT_BITS)) <= 0.5 else -1
        parts, p = (self.parts, self.p) if side > 0 else (mirrored(self.parts), 1 - self.p)
        # A tail grows like exp(a u), so a tiny shape hides that many bits of u.
        flatness = math.ceil(-math.log2(min(1, *(min(a, b) for _, a, b in parts))))
        work = bits + _STEP_BITS + flatness
        equation = _LowerTail(parts, p)
        _, a, b = max(parts, key=lambda part: float(part[0].ball(FLOAT_BITS)))
        start = initial_guesses.logit_quantile(float(a), float(b), float(p.ball(FLOAT_BITS)))
        try:
            u = newton.solve(equation, arb(start), bits, work)
        except newton.OutOfRangeError:
            raise LimitError("this quantile is too close to 0 or 1 to write; ask for a less extreme one") from None
        with precision(work + equation.guard):
            return u * side

    def recognised(self) -> Real | None:
        """A power of p or 1 - p if a shape is 1; or a simple fraction that the exact CDF confirms."""
        if len(self.parts) == 1 and 1 in self.parts[0][1:] and self.p.is_rational:
            (_, a, b), p = self.parts[0], plain(self.p.constant)
            power = gammas(powers=[(p, Fraction(1, a)) if b == 1 else (1 - p, Fraction(1, b))])
            if power.exact_form().cost > 0.1:  # this is asked of every quantile, so it must not be felt
                return None
            return power.solve() if b == 1 else 1 - power.solve()
        if not all(a + b < SMALL_SHAPES and (whole(a) or whole(b)) for _, a, b in self.parts):
            return None
        guess = self.simple_fraction()
        if guess is None or _excess(self.parts, guess, self.p).closed(limits.EXACT_BY_DEFAULT) != Real.of(0):
            return None
        return Real.of(guess)
