"""The mean of a piece, as a sum of Beta values.

For X ~ Beta(a, b), x^p (1 − x)^q times the density is B(a + p, b + q)/B(a, b) times the density of Beta(a + p, b + q).
So the mean of a term on a region is a ratio of Beta values, times the chance of the region under the moved shapes.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce

from exactbeta import limits
from exactbeta.core.arms import log_moments, many_arms, one_arm, regions
from exactbeta.core.arms.regions import Line
from exactbeta.core.numbers import gamma, rounding
from exactbeta.core.numbers.conversions import Number, Shapes, plain, whole
from exactbeta.core.numbers.functions import applied, multiplied_out, polygamma
from exactbeta.core.numbers.powers import power
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.numbers.sums import rising
from exactbeta.errors import InputError, LimitError
from exactbeta.model.expressions.pieces import Factor, Piece, Region, Terms
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Unknown
from exactbeta.notation.kernels import ONE, ZERO

_SHORT = 200  # factors of a ratio of Beta values that is simply multiplied out


class Infinite(InputError):
    """A mean whose integral diverges, as the variable at this place nears `end`."""

    def __init__(self, variable: int = 0, end: int = 0) -> None:
        super().__init__("the mean is infinite")
        self.variable, self.end = variable, end


def mean_of(piece: Piece, shapes: Sequence[Shapes]) -> Real:
    terms = convergent(piece, shapes)
    return total(mean_of_term(factors, piece.region, shapes) * weight for factors, weight in terms.items())


def mean_of_term(factors: Sequence[Factor], region: Region, shapes: Sequence[Shapes]) -> Real:
    linked = linked_groups(region)
    alone = [v for v in range(len(shapes)) if not any(v in group for group in linked)]
    parts = [mean_of_factor(factors[v], shapes[v], *region.ranges[v]) for v in alone]
    for group in linked:
        parts += [beta_ratio(factors[v], shapes[v]) for v in group]
        parts.append(Linked.of(group, factors, region, shapes).chance())
    return reduce(multiplied_out, parts, ONE)


def convergent(piece: Piece, shapes: Sequence[Shapes]) -> Terms:
    """The same function, as terms that each have a mean. Poles that cancel are taken out; any other is an error."""
    terms = piece.terms
    for v, pair in enumerate(shapes):
        for end in (0, 1):
            if piece.region.ranges[v][end] == Real.of(end) and any(f[v].order(end) + pair[end] <= 0 for f in terms):
                terms = _without_poles(terms, v, end, pair[end], any(side[v] for side in piece.region.sides))
    return terms


def _without_poles(terms: Terms, v: int, end: int, shape: Number, is_linked: bool) -> Terms:
    """At the end 0, x^p (1 − x)^q = x^p (1 − x)^(q + 1) + x^(p + 1) (1 − x)^q gives the worst terms one q."""
    terms = dict(terms)
    for _ in range(limits.DEGREE):
        if not terms or (lowest := min(f[v].order(end) for f in terms)) + shape > 0:
            return terms
        worst = [f for f in terms if f[v].order(end) == lowest]
        lagging = [
            (f, u, side)
            for f in worst
            for u in range(len(f))
            for side in ([1 - end] if u == v else [1])
            if any(g[u][side] > f[u][side] and whole(g[u][side] - f[u][side]) for g in worst)
        ]
        if not lagging:
            # What multiplies the pole is now a sum of distinct powers and logs, which cannot cancel, unless
            # they differ in a power or a log that tends to a constant or to 0 at this end.
            is_plain = len({(f[v][1 - end], f[v][3 - end]) for f in worst}) == 1
            if is_plain and not is_linked and any(rounding.sign(terms[f]) for f in worst):
                raise Infinite(v, end)
            break
        factors, u, side = lagging[0]
        weight = terms.pop(factors)
        for raised in (side, 1 - side):
            new = factors[u]._replace(q=factors[u].q + 1) if raised else factors[u]._replace(p=factors[u].p + 1)
            key = (*factors[:u], new, *factors[u + 1 :])
            if (both := terms.pop(key, ZERO) + weight) != ZERO:
                terms[key] = both
    raise Unknown(
        f"this mean may be infinite, as a rate is too likely to be near {end}, and it cannot be worked out here; "
        "ask for a median, or a probability"
    )


def moved(factor: Factor, shapes: Shapes) -> Shapes:
    a, b = plain(shapes[0] + factor.p), plain(shapes[1] + factor.q)
    if max(a, b) > 2 * limits.MAX_SHAPE or 0 < min(a, b) < limits.MIN_SHAPE:
        raise LimitError("a power here takes a shape outside 1e-9 to 2e10; look for a mistyped exponent")
    return a, b


def beta_ratio(factor: Factor, shapes: Shapes) -> Real:
    """B(a + p, b + q)/B(a, b)."""
    (a, b), (p, q, _, _) = shapes, factor
    if not p and not q:
        return ONE
    if whole(p, q) and p >= 0 and q >= 0 and p + q <= _SHORT:
        return Real(rising(a, int(p)) * rising(b, int(q)) / rising(a + b, int(p + q)))
    c, d = moved(factor, shapes)
    return gamma.gammas((c, d, a + b), (c + d, a, b)).simplest()


def mean_of_factor(factor: Factor, shapes: Shapes, low: Real = ZERO, high: Real = ONE) -> Real:
    """E[factor; low < X < high]."""
    if factor.i + factor.j > limits.LOG_POWER:
        raise LimitError(f"logs can be raised to a power of at most {limits.LOG_POWER} here; use a lower power")
    a, b = moved(factor, shapes)
    if (low, high) == (ZERO, ONE) and min(a, b) > 0:
        return beta_ratio(factor, shapes) * _log_moment(a, b, factor.i, factor.j)
    if min(a, b) > 0 and not factor.i and not factor.j:
        return beta_ratio(factor, shapes) * (regions.cdf(a, b, high) - regions.cdf(a, b, low))
    if whole(b) and b > 0 and not factor.j:
        powers = kernels.powers_of_x(a, int(b) - 1)
        area = total((_antiderivative(e, factor.i, high) - _antiderivative(e, factor.i, low)) * k for e, k in powers)
        return area / gamma.beta(*shapes).simplest()
    if whole(a) and a > 0 and not factor.i:
        return mean_of_factor(factor.mirrored(), shapes[::-1], 1 - high, 1 - low)
    return log_moments.between(a, b, factor.i, factor.j, low, high) / gamma.beta(*shapes).simplest()


def _antiderivative(e: Number, i: int, x: Real) -> Real:
    """Of x^(e − 1) (ln x)^i, by parts."""
    if x == ZERO:
        return ZERO
    log = applied("ln", x)
    if e == 0:
        return power(log, Real.of(i + 1)) / (i + 1)
    rest = _antiderivative(e, i - 1, x) * i if i else ZERO
    return (power(x, Real.of(e)) * power(log, Real.of(i)) - rest) / e


def _log_moment(a: Number, b: Number, i: int, j: int) -> Real:
    """E[(ln X)^i (ln(1 − X))^j], from the cumulants, which are the derivatives of ln B(a, b)."""
    if not i and not j:
        return ONE

    @cache
    def cumulant(r: int, s: int) -> Real:
        own = ZERO if r and s else polygamma(r + s - 1, a if r else b)
        return own - polygamma(r + s - 1, a + b)

    @cache
    def moment(i: int, j: int) -> Real:
        if not i and not j:
            return ONE
        m, n = (i - 1, j) if i else (0, j - 1)
        return total(
            multiplied_out(cumulant(i - r, j - s), moment(r, s)) * (math.comb(m, r) * math.comb(n, s))
            for r in range(m + 1)
            for s in range(n + 1)
        )

    return moment(i, j)


def linked_groups(region: Region) -> list[list[int]]:
    """The sets of variables that the region's sides tie together."""
    groups: list[set[int]] = []
    for side in region.sides:
        group = {v for v, k in enumerate(side[:-1]) if k}
        groups = [x for x in groups if not x & group] + [group.union(*(x for x in groups if x & group))]
    return [sorted(group) for group in groups]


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
