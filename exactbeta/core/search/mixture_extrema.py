"""Where the density of a mixture of Betas turns: every peak and trough, with a proof that there is no other.

The slope is a sum of terms c x^k (1-x)^m P(x). The line of logits is cut until, on each piece, the slope keeps its sign
or is itself monotone.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from flint import arb, arb_poly, fmpq_poly

from exactbeta import limits
from exactbeta.core.arms import one_arm
from exactbeta.core.exact import polynomials
from exactbeta.core.exact.polynomials import X
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, ball, log, log_beta, precision, rational, sigmoid, whole, within
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.search import newton
from exactbeta.core.search.quantile import MAX_LOGIT, WeightedBetas
from exactbeta.errors import InputError

_BITS = 200  # for signs: far more than the 50 that shapes of 10^10 cancel
_WORK = 200_000  # bounds on one short term over one piece: a few seconds in all
_MERGED = 200  # a + b up to which integer shapes are summed into one polynomial, where ties are exact
_FIRST_CUT = 0.0123  # anything but a logit at which a symmetric mixture turns


@dataclass(frozen=True)
class DensityTerm:
    """c x^k (1-x)^m P(x), with c > 0."""

    c: arb
    k: Number
    m: Number
    polynomial: fmpq_poly

    def derivative(self) -> DensityTerm:
        """The derivative in the logit. Factors x and 1-x go into the powers, so that P is not 0 at either end."""
        p, k, m = self.polynomial, self.k, self.m
        p = ((1 - X) * rational(k) - X * rational(m)) * p + X * (1 - X) * p.derivative()
        while p and p(0) == 0:
            p, k = p // X, k + 1
        while p and p(1) == 0:
            p, m = p // (1 - X), m + 1
        return DensityTerm(self.c, k, m, p)

    def size(self, u: arb) -> arb:
        """c x^k (1-x)^m, also at u = ±∞."""
        if u.is_finite():
            return self.c * (-ball(self.k) * (-u).exp().log1p() - ball(self.m) * u.exp().log1p()).exp()
        power = self.k if u < 0 else self.m
        if power < 0:
            return arb.pos_inf()
        return arb(0) if power else self.c

    def factor(self, x: arb) -> arb:
        """P over a ball, expanded about its centre so that its terms do not cancel."""
        return arb_poly(self.polynomial)(arb_poly([x.mid(), x.rad()]))(within(1))

    def bounds(self, left: float, right: float) -> tuple[arb, arb, arb]:
        """Bounds below and above on an interval of logits, for k, m ≥ 0; and P there."""
        sizes = [self.size(arb(left)), self.size(arb(right))]
        if self.k and self.m:
            peak = (ball(self.k) / ball(self.m)).log()
            if not (peak < left or peak > right):
                sizes.append(self.size(peak))
        least, most = min(size.lower() for size in sizes), max(size.upper() for size in sizes)
        factor = self.factor(sigmoid(arb(left)).union(sigmoid(arb(right))))
        low, high = factor.lower(), factor.upper()
        return low * (least if low > 0 else most), high * (most if high > 0 else least), factor


def density(parts: WeightedBetas, bits: int) -> list[DensityTerm]:
    return [DensityTerm(rounding.enclose(w, bits) / log_beta(a, b).exp(), a - 1, b - 1, X**0) for w, a, b in parts]


def _is_polynomial(parts: WeightedBetas) -> bool:
    return all(weight.is_rational and whole(a, b) and a + b <= _MERGED for weight, a, b in parts)


def _slope(parts: WeightedBetas, bits: int) -> list[DensityTerm]:
    """Terms whose sum has the sign of the slope, except at single points, and is neither 0 nor infinite at the ends."""
    if _is_polynomial(parts):
        merged = sum((polynomials.density(a, b) * weight.constant for weight, a, b in parts), 0 * X)
        constant, factors = DensityTerm(arb(1), 0, 0, merged).derivative().polynomial.factor()
        odd = math.prod((factor for factor, count in factors if count % 2), start=X**0 * constant)
        return [DensityTerm(arb(1), 0, 0, odd)] if odd else []
    terms = [slope for term in density(parts, bits) if (slope := term.derivative()).polynomial]
    k, m = min([1, *(term.k for term in terms)]), min([1, *(term.m for term in terms)])
    return [DensityTerm(term.c, term.k - k, term.m - m, term.polynomial) for term in terms]


def _sign(terms: list[DensityTerm], left: float, right: float) -> int:
    """The sign of a sum on the whole of an interval, or 0 if that is not shown."""
    lows, highs, factors = zip(*(term.bounds(left, right) for term in terms))
    if all(factor > 0 for factor in factors) or sum(lows) > 0:
        return 1
    return -1 if all(factor < 0 for factor in factors) or sum(highs) < 0 else 0


@dataclass(frozen=True)
class Extremum:
    """The one peak or trough between two logits."""

    parts: WeightedBetas
    left: float
    right: float
    is_peak: bool

    def is_at(self, x: Number) -> bool:
        """Whether the turn is proved to be at exactly this rate."""
        if not (0 < x < 1 and self.left < log(Fraction(x, 1 - x)) < self.right):
            return False
        if _is_polynomial(self.parts):
            return _slope(self.parts, _BITS)[0].polynomial(rational(x)) == 0
        slope = total(w * one_arm.pdf(a, b, x) * ((a - 1) * (1 - x) - (b - 1) * x) for w, a, b in self.parts)
        return slope.closed(limits.EXACT_BY_DEFAULT) == Real.of(0)

    def logit(self, bits: int) -> arb:
        with precision(newton.squeezing_bits(bits)):
            terms = _slope(self.parts, newton.squeezing_bits(bits))

            def rising(u: arb) -> arb:
                sizes, x = [term.size(u) for term in terms], sigmoid(u)
                mean = sum((size * term.factor(x) for size, term in zip(sizes, terms)), arb(0)) / sum(sizes)
                return -mean if self.is_peak else mean

            found = newton.squeeze(rising, arb(self.left), arb(self.right), arb.nan(), bits)
            return found.low.union(found.high)


def turns(parts: WeightedBetas) -> tuple[bool, list[Extremum]]:
    """Whether the density starts by rising, and its turns from left to right."""
    with precision(_BITS):
        slope = _slope(parts, _BITS)
        if not slope:
            raise InputError(
                "this mixture is uniform, so no rate is more probable than another; use its mean or median"
            )
        bend = [each for term in slope if (each := term.derivative()).polynomial]
        found: list[Extremum] = []
        first = 0
        pieces = [(_FIRST_CUT, inf), (-inf, _FIRST_CUT)]
        cost_of_piece = 10 + sum(1 + term.polynomial.degree() // 3 for term in (*slope, *bend))
        for _ in range(_WORK // cost_of_piece):
            left, right = pieces.pop()
            before = after = _sign(slope, left, right)
            if not before and right - left < inf and _sign(bend, left, right):
                before, after = _sign(slope, left, left), _sign(slope, right, right)
            if before and after:
                first = first or before
                if before != after:
                    found.append(Extremum(parts, left, right, before > 0))
                if not pieces:
                    return first > 0, found
            elif abs(middle := _middle(left, right)) < MAX_LOGIT:
                pieces += [(middle, right), (left, middle)]
            else:
                break
    raise InputError(
        "this mixture is too nearly level somewhere, or has too many components, to prove where its peaks are; "
        "use its mean, median or equal-tailed interval"
    )


def _middle(left: float, right: float) -> float:
    if left == -inf:
        return right - max(1, abs(right))
    return left + max(1, abs(left)) if right == inf else (left + right) / 2
