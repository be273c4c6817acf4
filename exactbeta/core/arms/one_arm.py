"""Summaries of one Beta(a, b) rate."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from exactbeta.core.arms.two_arms import greater
from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers.conversions import HALF, SPARE_BITS, Number, ball, height_bits, log, precision, whole
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Atom, ExactForm, Real
from exactbeta.core.numbers.sums import hypergeometric, reducing_cost, splitting_cost
from exactbeta.errors import InputError


def mean(a: Number, b: Number) -> Fraction:
    return Fraction(a, a + b)


def second_moment(a: Number, b: Number) -> Fraction:
    return mean(a, b) * mean(a + 1, b)


def pdf(a: Number, b: Number, x: Number) -> Real:
    """The density x^(a-1) (1-x)^(b-1) / B(a,b)."""
    if 0 < x < 1:
        return Real.of(gammas((a + b,), (a, b), [(x, a - 1), (1 - x, b - 1)]))
    near, far = (a, b) if x == 0 else (b, a)
    if x in (0, 1) and near < 1:
        raise InputError(f"this density is infinite at {x}; ask for it at a point between 0 and 1")
    return Real.of(far if x in (0, 1) and near == 1 else 0)


def cdf(a: Number, b: Number, x: Number) -> Real:
    """P(θ ≤ x), with the smaller tail as its atom."""
    if not 0 < x < 1:
        return Real.of(int(x >= 1))
    if a == b and x == HALF:
        return Real.of(HALF)
    if (x * (b + 1), x) < ((1 - x) * (a + 1), HALF):  # x < (a + 1)/(a + b + 2); at a tie, x < 1/2
        return Real.of(LowerTail(a, b, x))
    return 1 - Real.of(LowerTail(b, a, 1 - x))


def at_least(a: Number, b: Number, patients: int, k: int) -> Real:
    """P(k or more successes): θ must exceed the k-th smallest of the patients' uniform draws."""
    if not 0 < k <= patients:
        return Real.of(int(k <= 0))
    return greater(a, b, k, patients - k + 1)


def exactly(a: Number, b: Number, patients: int, k: int) -> Real:
    """P(k successes among n patients) = C(n, k) B(a+k, b+n-k) / B(a, b)."""
    if not 0 <= k <= patients:
        return Real.of(0)
    n = patients
    return Real.of(gammas((n + 1, a + k, b + n - k, a + b), (k + 1, n - k + 1, a + b + n, a, b)))


@dataclass(frozen=True)
class LowerTail(Atom):
    """I_x(a, b). For an integer b it is x^a Σ_{k<b} (a)_k (1-x)^k / k!."""

    a: Number
    b: Number
    x: Number

    method = "series"
    reach = 2048  # half the usual, as huge shapes need panels

    def enclose(self, bits: int) -> arb:
        with precision(tail.logit_bits(self.a, self.b, log(self.x) - log(1 - self.x), bits + 2 * SPARE_BITS)):
            return tail.cdf(self.a, self.b, ball(Fraction(self.x, 1 - self.x)).log(), bits)

    def _finite(self) -> tuple[bool, Number, int, Number] | None:
        """Whether to take the complement, and the arguments of the shorter finite sum."""
        ways = [(False, self.a, self.b, self.x), (True, self.b, self.a, 1 - self.x)]
        usable = [(flip, a, int(b), x) for flip, a, b, x in ways if whole(b)]
        return min(usable, key=lambda way: way[2], default=None)

    def exact_form(self) -> ExactForm | None:
        if (way := self._finite()) is None:
            return None
        _, a, b, x = way
        power = gammas(powers=[(x, a)]).exact_form()
        bits = b * (height_bits(x) + height_bits(a + b))
        size = math.ceil(a + b) * height_bits(x)
        return ExactForm(power.cost + splitting_cost(bits) + reducing_cost(bits + size), power.rational)

    def solve(self) -> Real:
        way = self._finite()
        assert way
        flip, a, b, x = way
        value = gammas(powers=[(x, a)]).solve() * hypergeometric((a,), (1,), b, 1 - x)
        return 1 - value if flip else value
