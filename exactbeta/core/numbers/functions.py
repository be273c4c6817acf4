"""Logarithms, exponentials, the normal CDF and the derivatives of log Γ: exact where they can be."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, fmpq

from exactbeta import limits
from exactbeta.core.numbers.conversions import HALF, Number, ball, precision, rational
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.powers import power
from exactbeta.core.numbers.real import Atom, ExactForm, Inverse, Real, total

_BALLS: dict[str, Callable[[arb], arb]] = {
    "ln": arb.log,
    "exp": arb.exp,
    "arcsin": arb.asin,
    "√": arb.sqrt,
    "Φ": lambda x: (-x / arb(2).sqrt()).erfc() / 2,
}
_KNOWN = {("ln", 1): Real.of(0), ("exp", 0): Real.of(1), ("arcsin", 0): Real.of(0), ("Φ", 0): Real.of(HALF)}
_UNDOES = {"ln": "exp", "exp": "ln"}
_STEPS = 2000  # of ψ(x + 1) = ψ(x) + 1/x, past which the fraction is too long to be worth having
_ROOTS = 64  # bits of a fraction, past which it is not tested for being a power
_PAIRS = 64  # of terms, past which a product is left in brackets


@dataclass(frozen=True)
class Applied(Atom):
    """One of the functions above, at a value inside its domain."""

    name: str
    of: Real

    def enclose(self, bits: int) -> arb:
        with precision(bits + 60):
            return _BALLS[self.name](self.of.ball(bits + 40))

    def exact_form(self) -> ExactForm | None:
        form = self.of.exact_form()
        return form and ExactForm(form.cost, False)

    def times(self, other: Atom) -> Real:
        return Real.of(1) if other == Inverse(Real.of(self)) else super().times(other)

    def solve(self) -> Real:
        return applied(self.name, self.of.solve())


def applied(name: str, x: Real) -> Real:
    """ln, exp, arcsin, √ or Φ. The caller has seen to it that x is inside the function's domain."""
    if (solved := x.closed(limits.EXACT_FOR_DISPLAY)) and solved.is_rational:
        if name == "√":
            return power(solved, Real.of(HALF))
        x = solved
    if name == "ln" and x.is_rational and 1 < x.constant.height_bits() <= _ROOTS:  # so that ln 4 − 2 ln 2 is 0
        (p, q), bits = (x.constant.p, x.constant.q), x.constant.height_bits()
        if (
            k := -1
            if p == 1
            else next((k for k in range(2, bits + 1) if p.root(k) ** k == p and q.root(k) ** k == q), 0)
        ):
            return applied(name, Real(fmpq(q, 1) if k < 0 else fmpq(p.root(k), q.root(k)))) * k
    for (known, at), value in _KNOWN.items():
        if name == known and x == Real.of(at):
            return value
    match list(x.terms):
        case [Applied(inner, of) as atom] if inner == _UNDOES.get(name) and x == Real.of(atom):
            return of
    return Real.of(Applied(name, x))


@dataclass(frozen=True)
class Polygamma(Atom):
    """The derivative of that order of the digamma function ψ."""

    order: int
    x: Number

    def enclose(self, bits: int) -> arb:
        with precision(bits + 60):
            if self.order == 0:
                return ball(self.x).digamma()
            hurwitz: arb = arb(self.order + 1).zeta(ball(self.x))
            return (hurwitz if self.order % 2 else -hurwitz) * math.factorial(self.order)


def polygamma(order: int, x: Number) -> Real:
    """It is brought down to an x of at most 1, so that a difference at whole steps is a fraction."""
    if x > _STEPS:
        return Real.of(Polygamma(order, x))
    base = x % 1 or 1
    steps = sum((rational(base + k) ** -(order + 1) for k in range(int(x - base))), fmpq(0))
    start = Real.of(Polygamma(order, base))
    if order == 1 and base in (1, HALF):
        start = Real.of(gammas([HALF] * 4)) / (6 if base == 1 else 2)
    elif order == 0 and base == HALF:
        start = Real.of(Polygamma(0, 1)) - 2 * applied("ln", Real.of(2))
    return start + (-steps if order % 2 else steps) * math.factorial(order)


def multiplied_out(x: Real, y: Real) -> Real:
    """x y, term by term and in a fixed order, so that what cancels in a variance is seen to cancel."""
    if not x.terms or not y.terms or len(x.terms) * len(y.terms) > _PAIRS:
        return x * y
    products = [
        min(u, v, key=hash).times(max(v, u, key=hash)) * (j * k) for u, j in x.terms.items() for v, k in y.terms.items()
    ]
    return total([x * y.constant, (y - y.constant) * x.constant, *products])
