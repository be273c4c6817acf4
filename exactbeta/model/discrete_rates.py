"""Independent discrete rates, compared through their CDFs. Case by case, their sizes would multiply."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Callable, Sequence

from flint import fmpq, fmpq_poly

from exactbeta.core.numbers.conversions import Number, rational
from exactbeta.core.numbers.real import Real
from exactbeta.model.cases import point_masses
from exactbeta.model.marginals import Marginal
from exactbeta.model.parts import Point

_ZERO, _ONE = fmpq(0), fmpq(1)

Tie = Callable[[int, int], fmpq_poly]
"""For arms i and j, what a tie with j counts for to i, as a polynomial in a tie-breaking draw that is uniform."""


class DiscreteRate:
    """Points in rising order with their masses; `before[k]` is the mass of the first k."""

    def __init__(self, masses: dict[Number, fmpq]) -> None:
        self.masses, self.points = masses, sorted(masses)
        self.before = list(itertools.accumulate((masses[p] for p in self.points), initial=_ZERO))

    def below(self, x: Number) -> fmpq:
        return self.before[bisect.bisect_left(self.points, x)]

    def at(self, x: Number) -> fmpq:
        return self.masses.get(x, _ZERO)

    def mirrored(self) -> DiscreteRate:
        return DiscreteRate({1 - p: mass for p, mass in self.masses.items()})

    def mean(self) -> fmpq:
        return sum((rational(p) * mass for p, mass in self.masses.items()), _ZERO)


def grids(rates: Sequence[Marginal]) -> list[DiscreteRate]:
    """The rates' grids, if all are discrete and independent, with fractions for weights; otherwise none."""
    if any(rate.variables or not rate.has_formula for rate in rates):
        return []
    mixings = {rate.mixing for rate in rates}
    if len(mixings) < len(rates) or not all(weight.is_rational for mixing in mixings for weight in mixing.weights):
        return []
    return [DiscreteRate({p: mass.constant for p, mass in point_masses(rate).items()}) for rate in rates]


def chance(x: DiscreteRate, y: DiscreteRate, holds: Callable[[Point, Point], Real]) -> Real:
    """The probability of an event that, once it holds for some x, holds for every larger one."""

    def given(other: Point) -> fmpq:
        return 1 - x.before[bisect.bisect_left(x.points, True, key=lambda p: holds(Point(p), other).constant == 1)]

    return Real(sum((mass * given(Point(p)) for p, mass in y.masses.items()), _ZERO))


def highest(arms: Sequence[DiscreteRate], tie: Tie) -> list[Real]:
    """For each arm, Σ P(it is x) × Π P(another is below x, or is x and loses the tie)."""
    totals = [fmpq_poly() for _ in arms]
    for x in {p for arm in arms for p in arm.points}:
        chances = [(arm.below(x), arm.at(x)) for arm in arms]
        for i, (_, mass) in enumerate(chances):
            beaten = (below + at * tie(i, j) for j, (below, at) in enumerate(chances) if j != i)
            totals[i] += math.prod(beaten, start=fmpq_poly([mass])) if mass else 0
    return [Real(polynomial.integral()(1)) for polynomial in totals]


def losses(arms: Sequence[DiscreteRate]) -> list[Real]:
    """The mean of the highest rate, less each arm's own."""
    points = sorted({p for arm in arms for p in arm.points})
    at_most = [math.prod((arm.below(x) + arm.at(x) for arm in arms), start=_ONE) for x in points]
    top = DiscreteRate({x: up - down for x, down, up in zip(points, [_ZERO, *at_most], at_most)}).mean()
    return [Real(top - arm.mean()) for arm in arms]
