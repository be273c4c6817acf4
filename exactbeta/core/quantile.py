"""Quantiles of a Beta distribution or a mixture of them, by Newton's method with a certificate."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import arb

from exactbeta.core import one_arm, rounding
from exactbeta.core.gamma import gammas
from exactbeta.core.numbers import HALF, Number, ball, plain, precision, whole, within
from exactbeta.core.panels import tail
from exactbeta.core.real import Atom, ExactForm, Real, total
from exactbeta.errors import UndecidedError

Mixture = tuple[tuple[Number, Number, Number], ...]
"""(weight, a, b) for each part."""

_FAR = 1e14  # no quantile inside the limits has a logit further from 0


def _cdf(parts: Mixture, x: Number) -> Real:
    return total(one_arm.cdf(a, b, x) * weight for weight, a, b in parts)


def quantile(parts: Mixture, p: Number) -> Real:
    """The x with F(x) = p, measured from whichever of 0 and 1 is nearer."""
    if p in (0, 1):
        return Real.of(p)
    try:
        side = rounding.sign(_cdf(parts, HALF) - p)
    except UndecidedError:
        side = 1
    if side == 0:
        return Real.of(HALF)
    if side > 0:
        return Real.of(Quantile(parts, p))
    return 1 - Real.of(Quantile(tuple((weight, b, a) for weight, a, b in parts), 1 - p))


@dataclass(frozen=True)
class Quantile(Atom):
    parts: Mixture
    p: Number

    method = "Newton's method"
    reach = 256

    def enclose(self, bits: int) -> arb:
        u = self._logit(bits)
        with precision(bits + 70):
            return 1 / (1 + (-u).exp())

    def _logit(self, bits: int) -> arb:
        """Newton's method on the log of the smaller tail, kept inside a bracket.

        The root is certified when u - (F(u) - p)/f(U) lies inside an interval U about u.
        """
        side = 1 if self.p <= HALF else -1
        parts = [(weight, a, b) if side > 0 else (weight, b, a) for weight, a, b in self.parts]
        p = min(self.p, 1 - self.p)
        _, a, b = max(parts)
        flatness = math.ceil(-math.log2(min(1, *(min(a, b) for _, a, b in parts))))
        work = bits + 8 + flatness
        start = self._logit(bits // 2).mid() if bits > 150 else None
        with precision(tail.logit_bits(max(a + b for _, a, b in parts), 0, _FAR, work)):
            u = arb(math.log(a / b)) if start is None else start * side
            low, high = arb(-_FAR), arb(_FAR)
            for _ in range(200):
                mass = sum((tail.cdf(a, b, u, work) * ball(weight) for weight, a, b in parts), arb(0))
                slope, excess = _density(parts, u), mass - ball(p)
                around = u + within(2 * excess / slope)
                root = u - excess / _density(parts, around) if around.rad() < 1 else arb.nan()
                if root.is_finite() and around.contains(root) and root.rad() < arb(2) ** -bits:
                    return root * side
                low, high = (low, u) if excess > 0 else (u, high) if excess < 0 else (low, high)
                u = (u - (mass / ball(p)).log() * mass / slope).mid()
                if not low < u < high:
                    u = ((low.asinh() + high.asinh()) / 2).sinh().mid()
        raise UndecidedError("the CDF is too flat here to locate this quantile; ask for a nearby probability")

    @cached_property
    def _closed(self) -> Real | None:
        """A power of p or 1 - p if a shape is 1; or a simple fraction that the exact CDF confirms."""
        if len(self.parts) == 1 and 1 in self.parts[0][1:]:
            _, a, b = self.parts[0]
            power = gammas(powers=[(self.p, Fraction(1, a)) if b == 1 else (1 - self.p, Fraction(1, b))])
            if power.exact_form().cost > 0.1:
                return None
            return power.solve() if b == 1 else 1 - power.solve()
        if not all(a + b < 200 and (whole(a) or whole(b)) for _, a, b in self.parts):
            return None
        estimate = Fraction(float(self.ball(60)))
        guess = plain(estimate.limit_denominator(10**6))
        if abs(guess - estimate) > 1e-15 or _cdf(self.parts, guess).solve() != Real.of(self.p):
            return None
        return Real.of(guess)

    def exact_form(self) -> ExactForm | None:
        return ExactForm(0, self._closed.is_rational) if self._closed else None

    def solve(self) -> Real:
        assert self._closed
        return self._closed


def _density(parts: list[tuple[Number, Number, Number]], u: arb) -> arb:
    return sum((tail.density(a, b, u) * ball(weight) for weight, a, b in parts), arb(0))
