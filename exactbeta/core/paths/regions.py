"""The set of rates in which an event holds, and float bounds on its posterior probability in every state."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.core.paths.arithmetic import FLOATS, Array
from exactbeta.core.paths.order import OrderChances
from exactbeta.core.paths.plans import Plan
from exactbeta.core.paths.posteriors import Cdf, Posteriors
from exactbeta.core.paths.worst import RateLine

_CELLS_PER_PATIENT = 8  # so the bounds are about a tenth as far apart as two neighbouring states
_FEWEST_CELLS, _MOST_CELLS = 32, 2048  # each costs two exact CDFs, and a column in every table
_GRAIN = 2**40  # the denominator of the cells' ends, which resolves the narrowest posterior
_REACH = 8  # standard deviations past the extreme means that the cells cover; one cell takes each remainder


@dataclass(frozen=True)
class Edge:
    """The curve x = ratio × y + margin; or if `odds`, the one on which the odds of x are `ratio` times those of y.

    `inclusive` says whether a point on the curve counts as above it.
    """

    ratio: Number
    margin: Number
    inclusive: bool
    odds: bool = False

    def at(self, y: Number) -> Number:
        if self.odds:
            return plain(Fraction(self.ratio * y, 1 - y + self.ratio * y))
        return self.ratio * y + self.margin

    def line(self) -> RateLine | None:
        """The part of a straight, rising edge along which both are rates."""
        low, high = max(0, self.margin), min(1, self.at(1))
        if low > high or not self.ratio:
            return None
        start, stop = (plain(Fraction(x - self.margin, self.ratio)) for x in (low, high))
        return (low, high), (start, stop)


@dataclass(frozen=True)
class Region:
    """The rates above the edge `low` and not above `high`; or if `outside`, all the others."""

    low: Edge | None
    high: Edge | None
    outside: bool = False

    @property
    def edges(self) -> list[Edge]:
        return [edge for edge in (self.low, self.high) if edge]


def _cells(arm: Posteriors) -> list[Number]:
    """The ends of cells from 0 to 1, which are narrow wherever a posterior of this arm may lie."""
    n, ends = arm.most, {0, _GRAIN}
    for a, b in arm.prior.betas:
        spread = _REACH / (2 * math.sqrt(a + b))  # in arcsin √θ, the standard deviation is about the same everywhere
        low, high = (math.asin(math.sqrt(x / (a + b + n))) for x in (a, a + n))
        count = min(_MOST_CELLS, max(_FEWEST_CELLS, _CELLS_PER_PATIENT * n)) // min(len(arm.prior.betas), 4)
        angles = np.linspace(max(0, low - spread), min(math.pi / 2, high + spread), count)
        ends.update(np.rint(np.sin(angles) ** 2 * _GRAIN).astype(np.int64).tolist())
    just_below = [p - Fraction(1, _GRAIN) for p in arm.prior.points if p * _GRAIN > 1]
    return sorted({*(plain(Fraction(k, _GRAIN)) for k in ends), *arm.prior.points, *just_below})


class _Above:
    """Bounds on the probability of lying above one edge."""

    def __init__(self, x: Posteriors, y: Posteriors, edge: Edge, patients: int) -> None:
        self._edge = edge
        self._order = OrderChances(x, y, patients) if (edge.ratio, edge.margin) == (1, 0) else None
        if self._order is None:
            ys = _cells(y) if edge.ratio else [0]
            self._x, self._y = Cdf(x, [edge.at(end) for end in ys], edge.inclusive), Cdf(y, ys, False)

    def at_sizes(self, n1: int, n2: int) -> tuple[Array, Array]:
        if self._order:
            above, _ = self._order.at_sizes(n1, n2, np.array([self._edge.inclusive, 0.0]))
            return above, above
        beyond = 1 - self._x.row(n1)
        if not self._edge.ratio:
            above = np.broadcast_to(beyond, (n1 + 1, n2 + 1))
            return above, above
        # The edge rises, so within a cell the chance lies between its values at the two ends.
        masses = np.diff(self._y.row(n2), prepend=0).T
        return beyond @ masses, np.concatenate([beyond[:, :1], beyond[:, :-1]], axis=1) @ masses


class ProbabilityBounds:
    """Bounds on a region's probability, right to well within `TOO_CLOSE`. They decide nearly every comparison."""

    def __init__(self, plan: Plan, region: Region) -> None:
        x, y = plan.posteriors(FLOATS)
        self._low, self._high = (edge and _Above(x, y, edge, plan.patients) for edge in (region.low, region.high))
        self._outside = region.outside

    def at_sizes(self, n1: int, n2: int) -> tuple[Array, Array]:
        least, most = self._low.at_sizes(n1, n2) if self._low else (np.ones((n1 + 1, n2 + 1)),) * 2
        if self._high:
            under, over = self._high.at_sizes(n1, n2)
            least, most = np.maximum(least - over, 0), np.maximum(most - under, 0)
        return (1 - most, 1 - least) if self._outside else (least, most)
