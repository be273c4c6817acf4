"""The pieces of a function of rates: regions, on each of which it is a sum of powers and logs of x and 1 − x."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, Shapes, plain
from exactbeta.core.numbers.real import Real
from exactbeta.errors import LimitError
from exactbeta.model.expressions.slots import RateSlot, rate_slots
from exactbeta.model.parts import Part, Variable
from exactbeta.notation.tree import Add, Expr, Frac, Mul, Neg, Num, Pow, children

if TYPE_CHECKING:
    from exactbeta.core.arms.regions import Line


class Factor(NamedTuple):
    """x^p (1 − x)^q (ln x)^i (ln(1 − x))^j, for one rate x."""

    p: Number = 0
    q: Number = 0
    i: int = 0
    j: int = 0

    def order(self, end: int) -> Number:
        """The power with which it vanishes at 0 or at 1. Near 0, ln(1 − x) is about −x."""
        return self.q + self.i if end else self.p + self.j

    def mirrored(self) -> Factor:
        return Factor(self.q, self.p, self.j, self.i)


def moved(factor: Factor, shapes: Shapes) -> Shapes:
    a, b = plain(shapes[0] + factor.p), plain(shapes[1] + factor.q)
    if max(a, b) > 2 * limits.MAX_SHAPE or 0 < min(a, b) < limits.MIN_SHAPE:
        raise LimitError("a power here takes a shape outside 1e-9 to 2e10; look for a mistyped exponent")
    return a, b


Terms: TypeAlias = dict[tuple[Factor, ...], Real]
"""The coefficient of each product of factors, with a factor for each variable."""


@dataclass(frozen=True)
class Region:
    """A range for each variable, and the sides that tie several together."""

    ranges: tuple[tuple[Real, Real], ...]
    sides: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Piece:
    region: Region
    terms: Terms


def only_in_polynomials(tree: Expr, parts: Sequence[Part]) -> set[RateSlot]:
    """The future counts that the tree is a polynomial in. Their binomial moments serve in place of their values."""

    def elsewhere(node: Expr) -> list[RateSlot]:
        match node:
            case Neg() | Add() | Mul() | RateSlot():
                return [slot for child in children(node) for slot in elsewhere(child)]
            case Frac(top, bottom):
                return elsewhere(top) + rate_slots(bottom)
            case Pow(base, Num(digits, 0, False)) if digits.isdigit():
                return elsewhere(base)
        return rate_slots(node)

    counts = {x for x in rate_slots(tree) if x.patients is not None and isinstance(parts[x.place], Variable)}
    return counts - set(elsewhere(tree))
