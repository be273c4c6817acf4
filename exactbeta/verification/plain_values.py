"""The value of a tree by mpmath, or at many rates at once by NumPy. It shares no code with the evaluator."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from exactbeta.model.expressions.slots import RateSlot
from exactbeta.notation.tree import ONE, PI, Add, Call, Chain, Expr, Frac, Mul, Neg, Num, Over, Pow, walk
from exactbeta.verification.quadrature import Mpf, TooHard, mp

Numbers: TypeAlias = Any
"""A number of mpmath's, or an array of floats."""

_TERMS = 5_000
_SIGNS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge, "=": operator.eq, "≠": operator.ne}
_OF_NUMBERS: dict[tuple[str, int], Callable[..., Mpf]] = {
    ("√", 1): mp.sqrt,
    ("ln", 1): mp.log,
    ("exp", 1): mp.exp,
    ("Φ", 1): mp.ncdf,
    ("arcsin", 1): mp.asin,
    ("Γ", 1): mp.gamma,
    ("ψ", 1): mp.digamma,
    ("!", 1): mp.factorial,
    ("B", 2): mp.beta,
    ("C", 2): mp.binomial,
    ("dbinom", 3): lambda k, n, p: mp.binomial(n, k) * p**k * (1 - p) ** (n - k),
    ("dbeta", 3): lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b) if 0 <= x <= 1 else mp.zero,
}
_OF_ARRAYS: dict[tuple[str, int], Callable[..., Numbers]] = {("√", 1): np.sqrt, ("ln", 1): np.log, ("exp", 1): np.exp}


def complement(slot: RateSlot) -> Expr:
    """1 − X, which may be given a value of its own, since a float near 1 cannot hold it."""
    return Add((ONE, Neg(slot)))


class PlainValues:
    """`known` has the leaves' values. `switches` gathers the differences at whose zeros the value may jump or bend."""

    def __init__(self, known: Mapping[Expr, Numbers]) -> None:
        self._known = known
        self.switches: list[Numbers] = []

    def of(self, node: Expr) -> Numbers:
        if node in self._known:
            return self._known[node]
        match node:
            case Num(digits, exponent, percent):
                return mp.mpf(digits) * mp.mpf(10) ** (exponent - (2 if percent else 0))
            case Neg(of):
                return -self.of(of)
            case Add(terms):
                return reduce(operator.add, self._alike(*terms))
            case Mul(factors):
                return reduce(_times, self._alike(*factors))
            case Frac(top, bottom):
                return operator.truediv(*self._alike(top, bottom))
            case Pow(base, exponent):
                return operator.pow(*self._alike(base, exponent))
            case Chain(members, ("and" | "or" as word, *_)):
                return 1.0 * reduce(np.logical_and if word == "and" else np.logical_or, self._alike(*members))
            case Chain(members, signs):
                pairs = list(pairwise(self._alike(*members)))
                self.switches += [x - y for x, y in pairs]
                return 1.0 * reduce(np.logical_and, [_SIGNS[sign](*pair) for sign, pair in zip(signs, pairs)])
            case Call():
                return self._call(node)
            case Over() if not any(isinstance(part, RateSlot) for part in walk(node)):
                return self._over(node)
        if node == PI:
            return +mp.pi
        raise TooHard("the formula has a part that this check cannot evaluate")

    def _alike(self, *nodes: Expr) -> list[Numbers]:
        """Their values: all as floats, if any is an array."""
        values = list(map(self.of, nodes))
        if not any(isinstance(x, np.ndarray) for x in values):
            return values
        return [x if isinstance(x, np.ndarray) else float(x) for x in values]

    def _call(self, node: Call) -> Numbers:
        if node.name == "OR":
            x, y = node.args
            return self.of(Frac(Mul((x, Add((ONE, Neg(y))))), Mul((y, Add((ONE, Neg(x)))))))
        args = self._alike(*node.args)
        are_arrays = any(isinstance(x, np.ndarray) for x in args)
        match node.name, args:
            case "I", [holds]:
                return holds
            case "not", [holds]:
                return 1 - holds
            case "abs", [x]:
                self.switches.append(x)
                return abs(x)
            case "max" | "min", _:
                self.switches += [x - y for i, x in enumerate(args) for y in args[:i]]
                if are_arrays:
                    return reduce(np.maximum if node.name == "max" else np.minimum, args)
                return max(args) if node.name == "max" else min(args)
        if function := (_OF_ARRAYS if are_arrays else _OF_NUMBERS).get((node.name, len(args))):
            return function(*args)
        raise TooHard(f"this check has no route of its own to {node.name}")

    def _over(self, node: Over) -> Mpf:
        def at(x: Mpf) -> Mpf:
            return PlainValues({**self._known, node.variable: mp.mpf(x)}).of(node.body)

        if node.operator == "d":
            raise TooHard("this check takes no derivatives")
        low, high = map(self.of, node.limits)
        if node.operator == "[":
            return at(high) - at(low)
        if node.operator in "Σ∏" and high - low <= _TERMS:
            return (mp.fsum if node.operator == "Σ" else mp.fprod)(map(at, range(int(low), int(high) + 1)))
        if node.operator == "∫" and sum(isinstance(part, Over) for part in walk(node)) <= 2:
            coarse, fine = (mp.quad(at, mp.linspace(low, high, count), maxdegree=4) for count in (2, 3))
            if abs(coarse - fine) <= 1e-13 * abs(fine):
                return fine
        raise TooHard("this sum or integral is too hard for the check")


def _times(x: Numbers, y: Numbers) -> Numbers:
    """Where a condition fails, the rest of the product need have no value."""
    return np.where((x == 0) | (y == 0), 0, x * y) if isinstance(x, np.ndarray) or isinstance(y, np.ndarray) else x * y
