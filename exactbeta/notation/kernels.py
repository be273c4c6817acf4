"""Functions of a variable of integration: sums of x^p (1-x)^q, which integrate exactly to Beta values."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeAlias

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.errors import LimitError

Key: TypeAlias = tuple[Number, Number, tuple[Hashable, ...]]
"""p, q, and any factors that the scope supplied and alone can integrate."""

Value: TypeAlias = "Real | Kernel"

_CONSTANT: Key = (0, 0, ())
ZERO, ONE = Real.of(0), Real.of(1)


@dataclass(frozen=True)
class Kernel:
    """An integrand in the form that Beta functions integrate.

    In nested integrals the coefficients are kernels in the outer variables, which have a lower depth.
    """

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


def factored(u: Kernel) -> Value:
    """The same function, with every factor of x or 1 − x drawn out: x² − x³ becomes x²(1 − x).

    Terms whose powers differ by whole numbers make one polynomial. The lowest power of 1 − x that is left then shows
    how that polynomial behaves at 1, and the lowest power of x how it behaves at 0.
    """
    groups: dict[Key, list[tuple[Key, Value]]] = {}
    for key, weight in u.terms.items():
        groups.setdefault((key[0] % 1, key[1] % 1, key[2]), []).append((key, weight))
    return collect(u.depth, (term for terms in groups.values() for term in _factored(terms)))


def _factored(terms: list[tuple[Key, Value]]) -> list[tuple[Key, Value]]:
    if len(terms) == 1:
        return terms
    p, q = min(key[0] for key, _ in terms), min(key[1] for key, _ in terms)
    degree = int(max(key[0] + key[1] for key, _ in terms) - p - q)
    if degree * len(terms) > 10 * limits.DEGREE:
        raise LimitError("this polynomial is too long to multiply out; check a smaller problem")
    coefficients: list[Value] = [ZERO] * (degree + 1)
    for (own_p, own_q, _), weight in terms:
        for k, c in powers_of_x(own_p - p, int(own_q - q)):
            coefficients[int(k)] = add(coefficients[int(k)], times(weight, Real.of(c)))
    while len(coefficients) > 1 and (sums := list(accumulate(coefficients, add)))[-1] == ZERO:
        coefficients, q = sums[:-1], q + 1  # the running sums are the quotient by 1 − x
    return [((p + k, q, terms[0][0][2]), weight) for k, weight in enumerate(coefficients)]


def monomial(u: Kernel) -> tuple[Key, Value] | None:
    """The kernel as one term, if it is a multiple of x^p (1 − x)^q."""
    terms = terms_at(factored(u), u.depth)
    return next(iter(terms.items())) if len(terms) == 1 else None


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
