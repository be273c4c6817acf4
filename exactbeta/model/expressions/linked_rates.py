"""The chance of a region that ties several rates together, under the shapes that a term has moved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactbeta import limits
from exactbeta.core.arms import many_arms, one_arm, regions
from exactbeta.core.arms.regions import Line
from exactbeta.core.numbers.conversions import Number, Shapes, plain, whole
from exactbeta.core.numbers.real import Real
from exactbeta.model.expressions.pieces import Factor, Region, moved
from exactbeta.notation.evaluate import Unknown
from exactbeta.notation.kernels import ZERO


@dataclass(frozen=True)
class Linked:
    """Rates that a region ties together, with their moved shapes. One whose shapes are not whole comes first."""

    variables: list[int]
    shapes: list[Shapes]
    ranges: list[tuple[Number, Number]]
    sides: list[Line]

    @staticmethod
    def of(group: list[int], factors: Sequence[Factor], region: Region, shapes: Sequence[Shapes]) -> Linked:
        new = {v: moved(factors[v], shapes[v]) for v in group}
        ends = [end for v in group for end in region.ranges[v]]
        if any(factors[v].i or factors[v].j or min(new[v]) <= 0 for v in group) or any(x.terms for x in ends):
            raise Unknown(
                "a condition that compares two rates cannot be combined with a log, a pole or a bound that is not a "
                "fraction; use powers of the rates, and round the bound"
            )
        order = sorted(group, key=lambda v: whole(*new[v]))
        return Linked(
            order,
            [new[v] for v in order],
            [(plain(region.ranges[v][0].constant), plain(region.ranges[v][1].constant)) for v in order],
            [(*(side[v] for v in order), side[-1]) for side in region.sides if any(side[v] for v in group)],
        )

    @property
    def is_polynomial(self) -> bool:
        return all(whole(*pair) for pair in self.shapes[1:])

    @property
    def is_cut(self) -> bool:
        return any(ends != (0, 1) for ends in self.ranges)

    def all_sides(self) -> list[Line]:
        """The sides, with the ends of the ranges among them."""
        sides = list(self.sides)
        for v, (low, high) in enumerate(self.ranges):
            unit = [int(u == v) for u in range(len(self.ranges))]
            sides += [(*unit, -low), (*(-k for k in unit), high)]
        return sides

    def chance(self) -> Real:
        if len(self.shapes) == 2 and len(self.sides) == 1 and not self.is_cut:
            return self._beyond(self.sides[0])
        if len(self.shapes) == 2 and len(self.sides) == 2 and not self.is_cut:
            first, second = self.sides
            if first[0] * second[1] == first[1] * second[0]:
                return self._strip(first, second)
        orders = [(x.index(1), x.index(-1)) for x in self.sides if not x[-1] and sorted(filter(None, x)) == [-1, 1]]
        if len(orders) == len(self.sides) and not self.is_cut:
            for end in (0, 1):  # one rate is the highest, or the lowest
                if len(ends := {pair[end] for pair in orders}) == 1:
                    return many_arms.best([pair[::-1] if end else pair for pair in self.shapes])[ends.pop()]
        small = sum(a + b for a, b in self.shapes) <= limits.REGION_TERMS[0]
        if len(orders) == len(self.sides) == 1 and not (self.is_polynomial and small):
            return self._ordered(*orders[0])
        if self.is_polynomial:
            return regions.by_polynomials(self.shapes, self.all_sides())
        raise Unknown("this condition needs whole shapes for all its rates but one; ask for one comparison at a time")

    def _beyond(self, side: Line) -> Real:
        """P(j X + k Y + constant > 0). Where a sign is wrong for that, 1 − X or 1 − Y stands in."""
        from exactbeta.core.differences import margins

        (x, y), (j, k, constant) = self.shapes, side
        if j < 0 < k:
            x, y, j, k = y, x, k, j
        if j < 0:
            x, j, constant = x[::-1], -j, constant + j
        if k > 0:
            y, k, constant = y[::-1], -k, constant + k
        return margins.exceeds(x, y, plain(Fraction(-k, j)), plain(Fraction(-constant, j)))

    def _strip(self, first: Line, second: Line) -> Real:
        """The chance of two parallel sides."""
        slack = [Fraction(side[2], max(side[0], -side[0])) for side in (first, second)]
        if first[0] * second[0] > 0:
            return self._beyond(first if slack[0] < slack[1] else second)
        return self._beyond(first) + self._beyond(second) - 1 if sum(slack) > 0 else ZERO

    def _ordered(self, upper: int, lower: int) -> Real:
        """P(X > Y), with each in its range: ∫ f_X(x) (F_Y(min(x, top)) − F_Y(bottom)) dx."""
        x, y, (bottom, top) = self.shapes[upper], self.shapes[lower], self.ranges[lower]
        low, high = max(self.ranges[upper][0], bottom), self.ranges[upper][1]
        if low >= high:
            return ZERO
        turn = min(max(top, low), high)
        below, at_turn, above = (one_arm.cdf(*x, t) for t in (low, turn, high))
        rising_part = regions.ahead_below(x, y, turn) - regions.ahead_below(x, y, low)
        return rising_part + (above - at_turn) * one_arm.cdf(*y, top) - (above - below) * one_arm.cdf(*y, bottom)
