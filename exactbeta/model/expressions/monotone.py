"""Whether a function of one quantity only rises or only falls. Quantiles then pass through it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from flint import fmpq, fmpq_poly

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, plain, rational
from exactbeta.core.numbers.real import Real
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Neg, Pow, Sym, mul, walk

Ratio = tuple[fmpq_poly, fmpq_poly]

_ONE = fmpq_poly([1])


class Monotone:
    """Proofs about functions of the symbol `x`, strictly between `low` and `high`. No `high` means no bound."""

    def __init__(self, x: Sym, low: Number, high: Number | None, answers: Sequence[Real]) -> None:
        self._x, self._low, self._high, self._scope = x, low, high, Evaluator(answers)

    def direction(self, node: Expr) -> int:
        """1 if the function is defined and never falls, −1 if it never rises, and 0 if neither is proved."""
        if ratio := self._ratio(node):
            u, v = ratio
            return self._sign(u.derivative() * v - u * v.derivative()) if self._sign(v, strictly=True) else 0
        match node:
            case Neg(of):
                return -self.direction(of)
            case Add(terms) | Call("max" | "min", terms):
                directions = {self.direction(term) for term in terms if self._moves(term)}
                return directions.pop() if len(directions) == 1 else 0
            case Mul(factors) if len(moving := list(filter(self._moves, factors))) == 1:
                fixed = mul(x for x in factors if not self._moves(x))
                return self.direction(moving[0]) * self._fixed_sign(fixed)
            case Frac(top, bottom) if not self._moves(bottom):
                return self.direction(top) * self._fixed_sign(bottom)
            case Frac(top, bottom) if not self._moves(top) and self._is_positive(bottom):
                return -self.direction(bottom) * self._fixed_sign(top)
            case Call("exp" | "Φ", (of,)):
                return self.direction(of)
            case Call("ln" | "√", (of,)) if self._is_positive(of):
                return self.direction(of)
            case Call("arcsin", (of,)) if self._is_positive(of):
                return self.direction(of) if self._is_positive(1 - _under_root(of)) else 0
            case Pow(base, exponent) if not self._moves(exponent) and self._is_positive(base):
                return self.direction(base) * self._fixed_sign(exponent)
            case Pow(base, exponent) if not self._moves(base) and self._fixed_sign(base) > 0:
                return self.direction(exponent) * self._fixed_sign(base - 1)
        return 0

    def _moves(self, node: Expr) -> bool:
        return self._x in walk(node)

    def _fixed_sign(self, node: Expr) -> int:
        return self._scope.sign(self._scope.real(node))

    def _is_positive(self, node: Expr) -> bool:
        if ratio := self._ratio(node):
            return self._sign(ratio[0], strictly=True) * self._sign(ratio[1], strictly=True) > 0
        match node:
            case Call("√", (of,)) | Pow(of, _):
                return self._is_positive(of)
            case Add(parts) | Mul(parts):
                return all(map(self._is_positive, parts))
            case Call("exp" | "Φ"):
                return True
        return not self._moves(node) and self._fixed_sign(node) > 0

    def _sign(self, p: fmpq_poly, strictly: bool = False) -> int:
        """The one sign that a polynomial has in the range, or 0. Unless `strictly`, it may touch 0 there."""
        low, high = rational(self._low), None if self._high is None else rational(self._high)
        if p.is_zero():
            return 0
        constant, factors = p.factor()
        sign, inside = 1 if constant > 0 else -1, low + 1 if high is None else (low + high) / 2
        for factor, order in factors:
            if order % 2 == 0 and not strictly:
                continue
            if factor.degree() == 1:
                root = -factor[0] / factor[1]
                if low < root and (high is None or root < high):
                    return 0
            elif _changes(factor, low) != _changes(factor, high):
                return 0
            sign *= -1 if factor(inside) < 0 and order % 2 else 1
        return sign

    def _ratio(self, node: Expr) -> Ratio | None:
        """The function as a ratio of polynomials, if it is one. Nothing is cancelled, so every pole still shows."""
        if node == self._x:
            return fmpq_poly([0, 1]), _ONE
        if not self._moves(node):
            value = self._scope.real(node)
            return (fmpq_poly([value.constant]), _ONE) if value.is_rational else None
        match node:
            case Neg(of) if inner := self._ratio(of):
                return -inner[0], inner[1]
            case Add(parts) | Mul(parts) if len(found := list(filter(None, map(self._ratio, parts)))) == len(parts):
                if isinstance(node, Add):
                    return reduce(lambda u, v: (u[0] * v[1] + v[0] * u[1], u[1] * v[1]), found)
                return reduce(lambda u, v: (u[0] * v[0], u[1] * v[1]), found)
            case Frac(top, bottom) if (above := self._ratio(top)) and (below := self._ratio(bottom)):
                return above[0] * below[1], above[1] * below[0]
            case Pow(base, exponent) if not self._moves(exponent) and (inner := self._ratio(base)):
                k = self._scope.real(exponent)
                n, degree = abs(int(k.constant.p)), max(inner[0].degree(), inner[1].degree())
                if k.is_rational and k.constant.q == 1 and n * degree <= limits.SOLVED:
                    return (inner[0] ** n, inner[1] ** n) if plain(k.constant) > 0 else (inner[1] ** n, inner[0] ** n)
        return None


def _under_root(node: Expr) -> Expr:
    return node.args[0] if isinstance(node, Call) and node.name == "√" else node


def _changes(p: fmpq_poly, at: fmpq | None) -> int:
    """The changes of sign in Sturm's sequence at a point, or at infinity. They fall by one at each real root."""
    sequence = [p, p.derivative()]
    while sequence[-1].degree() > 0:
        sequence.append(-(sequence[-2] % sequence[-1]))
    values = [x.leading_coefficient() if at is None else x(at) for x in sequence]
    return sum(u * v < 0 for u, v in pairwise(filter(None, values)))
