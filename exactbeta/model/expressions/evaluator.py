"""The value of a formula. It proves every sign, or refuses. The checker extends it with the writer's own names."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from exactbeta import limits
from exactbeta.core.numbers import functions as elementary
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number
from exactbeta.core.numbers.real import Real
from exactbeta.model.expressions import functions
from exactbeta.model.expressions.densities import Densities
from exactbeta.model.expressions.slots import AnswerSlot, Constant, is_indicator
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Unknown, short_fraction
from exactbeta.notation.kernels import ONE, ZERO, Kernel, Value
from exactbeta.notation.tree import Call, Chain, Expr, Mul

HOLDS_AT = {"<": (-1,), ">": (1,), "≤": (-1, 0), "≥": (0, 1), "=": (0,), "≠": (-1, 1)}
"""For each relation, the signs of left − right at which it holds."""


class Evaluator(Densities):
    """`answers` are the values of the tree's `AnswerSlot`s. I(condition) has the value 1 or 0."""

    def __init__(self, answers: Sequence[Real] = ()) -> None:
        super().__init__()
        self.answers = answers

    def sign(self, value: Real) -> int:
        return rounding.sign(value)

    def side(self, value: Value) -> int:
        """The sign of a value on which the formula branches."""
        if isinstance(value, Kernel):
            raise Unknown("abs, max and min cannot be integrated here; split the integral where they change")
        return self.sign(value)

    def order(self, left: Expr, right: Expr) -> int:
        """The sign of left − right."""
        return self.side(self.plus(self.value(left), kernels.negated(self.value(right))))

    def holds(self, node: Expr) -> bool:
        match node:
            case Call("not", (of,)):
                return not self.holds(of)
            case Chain(members, ("and", *_)):
                return all(map(self.holds, members))
            case Chain(members, ("or", *_)):
                return any(map(self.holds, members))
            case Chain(members, signs) if set(signs) <= HOLDS_AT.keys():
                return all(self.order(*pair) in HOLDS_AT[sign] for pair, sign in zip(pairwise(members), signs))
        raise Unknown("a condition must compare values; use <, <=, >, >=, = or !=")

    def value(self, node: Expr) -> Value:
        if isinstance(node, AnswerSlot):
            return self.answers[node.place]
        if isinstance(node, Constant):
            return node.value
        if is_indicator(node):
            return ONE if self.holds(node.args[0]) else ZERO
        if isinstance(node, Mul) and any(is_indicator(x) and self.value(x) == ZERO for x in node.factors):
            return ZERO  # and the other factors need have no value
        return super().value(node)

    def number(self, node: Expr) -> Number:
        """A value that is a fraction counts as one, even if it has not been worked out yet."""
        value = self.real(node)
        if value.terms and not (value := value.closed(limits.EXACT_BY_DEFAULT) or value).is_rational:
            raise Unknown(
                f"a fraction or a decimal is needed where a value is about {rounding.certain(value, 6)}; round it"
            )
        return short_fraction(value, node)

    def times(self, u: Value, v: Value) -> Value:
        if isinstance(u, Real) and isinstance(v, Real):
            return self._checked(elementary.multiplied_out(u, v) if u == v else u * v)
        return super().times(u, v)

    def power(self, base: Value, exponent: Number) -> Value:
        if isinstance(base, Real) and exponent == HALF and self.sign(base) > 0:
            lone = len(base.terms) == 1 and not base.constant and base.closed(limits.EXACT_FOR_DISPLAY) == base
            if not lone:  # √π and its like have a simpler form
                return self._checked(elementary.applied("√", base))
        return super().power(base, exponent)

    def function(self, node: Call) -> Value:
        match node.name, node.args:
            case "abs", (of,):
                value = self.value(of)
                return kernels.negated(value) if self.side(value) < 0 else value
            case "max" | "min", (best, *others):
                for other in others:
                    if self.order(other, best) == (1 if node.name == "max" else -1):
                        best = other
                return self.value(best)
        if (found := functions.value_of(node, self)) is not None:
            return found
        return super().function(node)
