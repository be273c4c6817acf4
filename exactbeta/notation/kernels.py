"""Functions of a variable of integration: sums of x^p (1-x)^q, which integrate exactly to Beta values."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from exactbeta import limits
from exactbeta.core.numbers import Number
from exactbeta.core.real import Real
from exactbeta.errors import LimitError

Key: TypeAlias = tuple[Number, Number, tuple[Hashable, ...]]
"""p, q, and any factors that the scope supplied and alone can integrate."""

Value: TypeAlias = "Real | Kernel"

_CONSTANT: Key = (0, 0, ())
ZERO, ONE = Real.of(0), Real.of(1)


@dataclass(frozen=True)
class Kernel:
    """In nested integrals the coefficients are kernels in the outer variables, which have a lower depth."""

    depth: int
    terms: dict[Key, Value]

    def line(self) -> tuple[Value, Value] | None:
        """(intercept, slope), if this is a straight line."""
        if not self.terms.keys() <= {_CONSTANT, (1, 0, ()), (0, 1, ())}:
            return None
        constant, up, down = (self.terms.get(key, ZERO) for key in (_CONSTANT, (1, 0, ()), (0, 1, ())))
        return add(constant, down), add(up, negated(down))


def variable(depth: int) -> Kernel:
    return Kernel(depth, {(1, 0, ()): ONE})


def terms_at(value: Value, depth: int) -> dict[Key, Value]:
    return value.terms if isinstance(value, Kernel) and value.depth == depth else {_CONSTANT: value}


def _depth(*values: Value) -> int:
    return max(value.depth if isinstance(value, Kernel) else 0 for value in values)


def collect(depth: int, terms: Iterable[tuple[Key, Value]]) -> Value:
    merged: dict[Key, Value] = {}
    for key, weight in terms:
        merged[key] = add(merged[key], weight) if key in merged else weight
    kept = {key: weight for key, weight in merged.items() if weight != ZERO}
    return kept.get(_CONSTANT, ZERO) if kept.keys() <= {_CONSTANT} else Kernel(depth, kept)


def add(u: Value, v: Value) -> Value:
    if isinstance(u, Real) and isinstance(v, Real):
        return u + v
    depth = _depth(u, v)
    return collect(depth, [*terms_at(u, depth).items(), *terms_at(v, depth).items()])


def negated(u: Value) -> Value:
    return times(u, Real.of(-1))


def count(u: Value) -> int:
    return sum(map(count, u.terms.values())) if isinstance(u, Kernel) else 1


def times(u: Value, v: Value) -> Value:
    if isinstance(u, Real) and isinstance(v, Real):
        return u * v
    if count(u) * count(v) > 10 * limits.DEGREE:
        raise LimitError("this polynomial is too long to multiply out; check a smaller problem")
    depth = _depth(u, v)
    return collect(
        depth,
        (
            ((p + p2, q + q2, extra + extra2), times(weight, weight2))
            for (p, q, extra), weight in terms_at(u, depth).items()
            for (p2, q2, extra2), weight2 in terms_at(v, depth).items()
        ),
    )


def monomial(u: Kernel) -> tuple[Key, Value] | None:
    """The kernel as one term, recognising multiples of 1 - x."""
    if len(u.terms) == 1:
        return next(iter(u.terms.items()))
    line = u.line()
    return ((0, 1, ()), line[0]) if line and add(*line) == ZERO else None


def derivative(value: Value, depth: int) -> Value:
    parts: list[tuple[Key, Value]] = []
    for (p, q, _), weight in terms_at(value, depth).items():
        parts += [((p - 1, q, ()), times(weight, Real.of(p))), ((p, q - 1, ()), times(weight, Real.of(-q)))]
    return collect(depth, parts)


def powers_of_x(p: Number, q: int) -> list[tuple[Number, int]]:
    """x^p (1-x)^q as (exponent, coefficient) pairs."""
    if q > limits.DEGREE:
        raise LimitError("this polynomial is too long to multiply out; check a smaller problem")
    return [(p + k, (-1) ** k * math.comb(q, k)) for k in range(q + 1)]
