"""The chance that independent Beta rates lie in a region whose sides are flat."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from exactbeta import limits
from exactbeta.core.arms import one_arm
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.numbers import gamma
from exactbeta.core.numbers.conversions import HALF, Number, Shapes, ball, plain, precision, rational, whole
from exactbeta.core.numbers.real import Atom, Real, total
from exactbeta.errors import LimitError

Line: TypeAlias = tuple[Number, ...]
"""A coefficient for each rate, and then a constant. As a side of a region, it says that this sum is positive."""

Cell: TypeAlias = tuple[tuple[Line, Line], ...]
"""For each rate, its lower and upper limit in terms of the rates before it."""


def cdf(a: Number, b: Number, x: Real) -> Real:
    """P(θ ≤ x), for an x that need not be a fraction."""
    return one_arm.cdf(a, b, plain(x.constant)) if x.is_rational else Real.of(CdfAt(a, b, x))


@dataclass(frozen=True)
class CdfAt(Atom):
    """A CDF rises, so its values at the two ends of a ball round x enclose it."""

    a: Number
    b: Number
    x: Real

    method = "series"
    reach = 512

    def enclose(self, bits: int) -> arb:
        work = bits + 20 + math.ceil(self.a + self.b).bit_length()
        with precision(work):
            x = self.x.ball(work)
            if not x.is_finite():
                return arb(0).union(arb(1))
            grid = arb(2) ** -(4 * work)  # so that an end that is very near 0 is still a short fraction
            ends = [x.lower(), x.upper()] if x > grid else [arb(0), x.upper().max(grid).upper()]
            low, high = (one_arm.cdf(self.a, self.b, plain(end.fmpq())).ball(bits + 4) for end in ends)
            return low.union(high)


def _minus(u: Line, v: Line) -> Line:
    return tuple(x - y for x, y in zip(u, v))


def cells(sides: Sequence[Line], count: int) -> list[Cell]:
    """The region within the unit cube of the first `count` rates, cut up so that each rate has one pair of limits."""
    if any(side[-1] <= 0 for side in sides if not any(side[:-1])):
        return []
    if count == 0:
        return [()]
    v, zero = count - 1, (0,) * len(sides[0]) if sides else (0,) * (count + 1)
    lows: dict[Line, None] = {zero: None}
    highs: dict[Line, None] = {(*zero[:-1], 1): None}
    for side in sides:
        if side[v]:
            limit = tuple(0 if i == v else plain(Fraction(-x, side[v])) for i, x in enumerate(side))
            (lows if side[v] > 0 else highs)[limit] = None
    found: list[Cell] = []
    for low, high in itertools.product(lows, highs):
        outer = [side for side in sides if not side[v]] + [_minus(high, low)]
        outer += [_minus(low, x) for x in lows if x != low] + [_minus(x, high) for x in highs if x != high]
        found += [(*cell, (low, high)) for cell in cells(list(dict.fromkeys(outer)), v)]
    return found


def _integrated(shapes: Sequence[Shapes], cell: Cell, first: int) -> fmpq_mpoly:
    """The integral over a cell of the densities of the rates from `first` on, as a polynomial in those before."""
    context = fmpq_mpoly_ctx.get(("x", len(shapes)))
    xs, inner = context.gens(), context.constant(1)

    def written(line: Line) -> fmpq_mpoly:
        return sum((x * rational(k) for x, k in zip(xs, line)), context.constant(rational(line[-1])))

    for v in reversed(range(first, len(shapes))):
        a, b = map(int, shapes[v])
        area = (inner * xs[v] ** (a - 1) * (1 - xs[v]) ** (b - 1) * (a * math.comb(a + b - 1, a))).integral(v)
        low, high = (area.compose(*xs[:v], written(end), *xs[v + 1 :]) for end in cell[v])
        inner = high - low
    return inner


def outer_integrand(shapes: Sequence[Shapes], cell: Cell) -> fmpq_poly:
    """For whole shapes: what is left to integrate over the first rate, once the others are integrated out."""
    x, (a, b) = fmpq_poly([0, 1]), map(int, shapes[0])
    inner = sum((x ** int(powers[0]) * k for powers, k in _integrated(shapes, cell, 1).terms()), fmpq_poly([]))
    return inner * x ** (a - 1) * (1 - x) ** (b - 1) * (a * math.comb(a + b - 1, a))


def by_polynomials(shapes: Sequence[Shapes], sides: Sequence[Line]) -> Real:
    """Every rate but the first has whole shapes, and so is integrated out exactly, from the last one inwards."""
    degree = sum(a + b for a, b in shapes if whole(a, b))
    if len(shapes) > limits.LINKED_RATES or degree ** max(len(shapes) - 1, 1) > limits.REGION_TERMS[len(shapes) > 2]:
        raise LimitError("this condition ties together too many rates, or rates with too large shapes; ask it in parts")

    def over(cell: Cell) -> Iterator[Real]:
        inner = _integrated(shapes, cell, 0 if whole(*shapes[0]) else 1)
        (c, d), (start, end) = shapes[0], (line[-1] for line in cell[0])
        for powers, weight in inner.terms():
            k = int(powers[0])
            mass = Real.of(1) if whole(c, d) else one_arm.cdf(c + k, d, end) - one_arm.cdf(c + k, d, start)
            yield gamma.gammas((c + k, c + d), (c, c + d + k)).simplest() * mass * weight

    return total(term for cell in cells(sides, len(shapes)) for term in over(cell))


def ahead_below(x: Shapes, y: Shapes, t: Number) -> Real:
    """P(Y < X < t)."""
    if t <= 0:
        return Real.of(0)
    if t <= HALF:
        if (series := AheadBelow(x, y, t)).slow_terms > limits.ORDERED_TERMS:
            raise LimitError(
                "the shapes are too large to compare two rates within a range; ask for the comparison alone"
            )
        return Real.of(series)
    # Above t, X is ahead unless 1 − Y < 1 − X.
    return greater(*x, *y) - (1 - one_arm.cdf(*x, t)) + ahead_below(x[::-1], y[::-1], 1 - t)


@dataclass(frozen=True)
class AheadBelow(Atom):
    """P(Y < X < t), for t ≤ 1/2.

    F_Y(x) = x^c (1 − x)^d/(c B(c, d)) × Σ (c + d)_k/(c + 1)_k x^k, so this is a sum of positive terms in the incomplete
    Beta values B_t(a + c + k, b + d). Each is at most t times the one before, which bounds the rest of the sum.
    """

    x: Shapes
    y: Shapes
    t: Number

    method = "series"
    reach = 512

    @property
    def slow_terms(self) -> int:
        """From this k on, t (c + d + k)/(c + 1 + k) ≤ 3/4, so each term is at most 3/4 of the one before."""
        (c, d), most = self.y, Fraction(3, 4)
        return max(0, math.ceil((self.t * (c + d) - most * (c + 1)) / (most - self.t)))

    def enclose(self, bits: int) -> arb:
        (a, b), (c, d), t = self.x, self.y, self.t
        p, q, count = a + c, b + d, self.slow_terms + 3 * bits
        with precision(bits + 60):
            # B_t(p, q) = ((p + q) B_t(p + 1, q) + t^p (1 − t)^q)/p, which taken downwards never subtracts.
            area = (one_arm.cdf(p + count, q, t) * gamma.beta(p + count, q)).ball(bits + 40)
            edge = ball(t) ** ball(p + count) * ball(1 - t) ** ball(q)
            rest = area.union(4 * area)
            for k in reversed(range(count)):
                edge /= ball(t)
                area = (area * ball(p + q + k) + edge) / ball(p + k)
                rest = area + rest * ball(Fraction(c + d + k, c + 1 + k))
            return rest / (gamma.beta(a, b).ball(bits + 40) * gamma.beta(c, d).ball(bits + 40) * ball(c))
