"""The largest chance of success along a line of true rates.

As both rates move linearly with t, the chance is a polynomial in t. Its Bernstein coefficients are positive sums;
the largest of them bounds it from above, the first and last are values of it, and halving the interval brings the two
bounds together.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

import numpy as np
from flint import acb, fmpq, fmpq_mat, fmpq_poly

from exactbeta.core.numbers.conversions import HALF, Number, plain
from exactbeta.core.paths.arithmetic import FLOOR, Array
from exactbeta.core.paths.expectations import float_bounds
from exactbeta.core.paths.forward import Endings

RateLine: TypeAlias = tuple[tuple[Number, Number], tuple[Number, Number]]
"""Each arm's rate at t = 0 and at t = 1. Neither falls."""

GAP = 1e-9  # between the two bounds, relative: well past the six digits promised, and above the roundings
NEARLY = Fraction(1, 10**6)
"""The place that is reported has a chance within this part of the largest, so that it can be a short decimal."""


class LargestChance(NamedTuple):
    low: Fraction
    high: Fraction
    rates: tuple[Number, Number]


class _Polynomial:
    def __init__(self, endings: Endings, line: RateLine) -> None:
        self._endings, self._line = endings, line
        self._degree = n = len(endings.factorials.mantissa) - 1
        self._halving = self._triangle(HALF, n)
        self.coefficients = self._bernstein()
        # Four restrictions at 4m + 13 on m patients, the merging of the arms, and raising the degree.
        self._roundings = endings.roundings + 14 * n + 100 + len(endings.items)

    def _triangle(self, p: Number, n: int) -> Array:
        """De Casteljau's matrix: it takes coefficients on [0, 1] to those on [0, p]."""
        return np.tril(self._endings.binomials(p, range(n + 1)))

    def _bernstein(self) -> Array:
        wins = [ending for ending in self._endings.items if ending.end.succeeds]
        degrees = [max((ending.sizes[arm] for ending in wins), default=0) for arm in (0, 1)]
        cuts = [
            (self._triangle(high, n), self._triangle(1 - Fraction(low, high), n)) if (low, high) != (0, 1) else None
            for (low, high), n in zip(self._line, degrees)
        ]
        total = np.zeros(1)
        for ending in sorted(wins, key=lambda ending: sum(ending.sizes)):
            table, (n1, n2) = ending.table(), ending.sizes
            for n, cut in zip(ending.sizes, cuts):
                if cut:
                    table = cut[1][n::-1, n::-1] @ (cut[0][: n + 1, : n + 1] @ table)
                table = table.T
            choose, s = self._endings.choose, np.add.outer(np.arange(n1 + 1), np.arange(n2 + 1))
            split = choose(n1)[:, None] * choose(n2) / choose(n1 + n2)[s]
            total = _raised(total, n1 + n2) + np.bincount(s.ravel(), (table * split.plain()).ravel())
        total = _raised(total, self._degree)
        return np.maximum(total, np.finfo(float).tiny) if wins else total  # an underflow must not pass for a true 0

    def _bounds(self, value: float, cuts: int) -> tuple[Fraction, Fraction]:
        return float_bounds(value, self._roundings + cuts * (4 * self._degree + 13), self._endings.floor_error)

    def _highest(self) -> tuple[Fraction, Fraction, Fraction]:
        """Bounds on the maximum, and a t at which the lower one holds."""
        whole, order, deepest = self.coefficients, itertools.count(), 0
        best, place = max((whole[0], Fraction(0)), (whole[-1], Fraction(1)))
        pending = [(-whole.max(), next(order), 0, Fraction(0), whole)]
        while -pending[0][0] > best * (1 + GAP) + FLOOR:
            _, _, depth, start, piece = heapq.heappop(pending)
            left, right = self._halving @ piece, (self._halving @ piece[::-1])[::-1]
            middle, deepest = start + HALF ** (depth + 1), max(deepest, depth + 1)
            best, place = max((best, place), (left[-1], middle))
            for begins, half in ((start, left), (middle, right)):
                heapq.heappush(pending, (-half.max(), next(order), depth + 1, begins, half))
        return self._bounds(best, deepest)[0], self._bounds(-pending[0][0], deepest)[1], place

    def _nearby(self, t: Fraction) -> Iterator[Fraction]:
        """Places that come ever closer to t, at each of which the second arm's rate is a short decimal."""
        low, high = self._line[1]
        for places in range(1, 16):
            rate = round(low + t * (high - low), places)
            yield min(Fraction(1), max(Fraction(0), (rate - low) / (high - low)))

    def peak(self) -> LargestChance:
        low, high, place = self._highest()
        for t in self._nearby(place):
            value = float(self._endings.binomials(t, [self._degree])[0] @ self.coefficients)
            if self._bounds(value, 1)[0] >= high * (1 - NEARLY):
                place = t
                break
        return LargestChance(low, high, along(self._line, place))


def along(line: RateLine, t: Fraction) -> tuple[Number, Number]:
    first, second = (plain(start + t * (stop - start)) for start, stop in line)
    return first, second


def never_negative(values: Sequence[fmpq]) -> bool:
    """Whether the polynomial of degree n with these values at 0, 1/n, …, 1 is proved not to be negative on [0, 1]."""
    if min(values) < 0:
        return False
    n = len(values) - 1
    powers = fmpq_mat([[fmpq(k, n) ** j for j in range(n + 1)] for k in range(n + 1)])
    polynomial = fmpq_poly(powers.solve(fmpq_mat(n + 1, 1, values)).entries())
    # Factor by factor, a root at an end comes out exactly, and not as a ball that reaches inside.
    changes = [factor.complex_roots() for factor, times in polynomial.factor()[1] if times % 2]
    roots = cast("list[list[tuple[acb, int]]]", changes)  # the stub leaves out the multiplicities
    return all(root.imag != 0 or root.real <= 0 or root.real >= 1 for root, _ in itertools.chain(*roots))


def _raised(coefficients: Array, degree: int) -> Array:
    """The same polynomial in the Bernstein basis of a higher degree."""
    for n in range(len(coefficients), degree + 1):
        k = np.arange(1, n + 1) / n
        coefficients = np.append(0, coefficients * k) + np.append(coefficients * k[::-1], 0)
    return coefficients


def peak(endings: Endings, lines: Sequence[RateLine]) -> LargestChance:
    """The largest chance of success on any of the lines. The endings must be in floats."""
    peaks = [_Polynomial(endings, line).peak() for line in lines]
    top = max(peaks, key=lambda found: found.high)
    return top._replace(low=max(found.low for found in peaks))
