"""q_j = ∫ f_j Π_{l≠j} F_l dz for several j on one grid, at a cost linear in the number of arms.

The sum over all nodes, with the true CDFs, is within the relative error of q_j in `NodeGrid.whole`. It is enclosed
in three parts. On a window of nodes it is added up, with each CDF as a ball. Below the window the CDFs are at most what
they are at its first node. Above the last node that is used, they are at most 1.

A CDF's error is absolute. Since the events of beating each rival are positively correlated, an error ε in F_l moves q_j
by at most ε / P(j beats l) of itself. So the depth is set by the most unequal pair, and not by the smallest q_j.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, combinations
from operator import mul

from flint import arb

from exactbeta.core.integrate.trapezoid import bounds, sinc
from exactbeta.core.integrate.trapezoid.grids import ArmOnGrid, EvenGrid, FloatShapes, NodeGrid, Nodes, node_cost
from exactbeta.core.integrate.trapezoid.stretched import StretchedGrid
from exactbeta.core.numbers.conversions import LOG2, Shapes, guard_bits, precision, within
from exactbeta.progress import Progress

_SUSPECTS = 30  # pairs of arms, furthest apart on a normal approximation, that are looked at more closely
_MOST_BYTES = 2e8  # of the balls that are held at once


class BestArmRule:
    """A grid, and the nodes of it that each arm is given. Nothing costly is done until `integrate`."""

    def __init__(self, arms: Sequence[Shapes], grid: NodeGrid, nats: float) -> None:
        self.arms, self.grid, self.nats = arms, grid, nats
        self.floats = [(float(a), float(b)) for a, b in arms]
        spans = [grid.span(arm, nats) for arm in self.floats]
        self.window = range(max(span.start for span in spans), max(span.stop for span in spans))
        self.spans = [range(span.start, max(span.stop, self.window.start + 1)) for span in spans]
        self.first = min(span.start for span in spans)
        # The logs of the densities cancel, and an even grid's roundings add up from node to node.
        size = max(a + b for a, b in self.floats) * (1 + max(-grid.logit(self.first), grid.logit(self.window.stop)))
        self.bits = math.ceil(nats / LOG2) + guard_bits(size * math.sqrt(self.window.stop - self.first))
        # The masses and the values of CDFs. No range is measured by `len`, which a 32-bit machine may refuse.
        self._own = sum(span.stop - span.start for span in self.spans)
        self._shared = (self.window.stop - self.window.start) * len(arms)
        self._batches = math.ceil((self._own + 2 * self._shared) * (80 + self.bits / 8) / _MOST_BYTES)

    @property
    def cost(self) -> float:
        """Nominal microseconds, fitted to timings."""
        own, shared, batches = self._own, self._shared, self._batches
        if batches > 1 and 2 * batches**2 > len(self.arms):  # the batches' own products would not fit
            return math.inf
        return (own + shared / 4 + (self.window.stop - self.first) / 2) * node_cost(self.bits) * min(batches, 2)

    def integrate(self, targets: Sequence[int]) -> dict[int, arb]:
        """Each target's q. Arms that outgrow memory go in batches: a first pass keeps each one's product of CDFs."""
        count, found = min(self._batches, len(self.arms)), {}
        batches = [range(k, len(self.arms), count) for k in range(count)]
        with precision(self.bits), Progress("integral", min(count, 2) * len(self.arms)) as progress:
            nodes = self.grid.nodes(self.first, self.window.stop)

            def built(batch: range) -> Iterator[_Arm]:
                for j in batch:
                    yield _Arm(self, j, nodes)
                    progress.advance()

            products = [reduce(_times, (arm.cdf for arm in built(batch))) for batch in batches if count > 1]
            exactness, wanted = 1 + bounds.radius(bounds.log_sum_error(self.grid.whole)), set(targets)
            for k, batch in enumerate(batches):
                outside: list[arb] = reduce(_times, products[:k] + products[k + 1 :], [])
                for j, total in _totals(dict(zip(batch, built(batch), strict=True)), outside, wanted):
                    found[j] = total / exactness
        return found


def _totals(arms: dict[int, _Arm], before: list[arb], wanted: set[int]) -> Iterator[tuple[int, arb]]:
    """Each wanted arm's sum. Products of the CDFs before and after it give every "all but j" product in linear time."""
    after = list(accumulate([arm.cdf for arm in arms.values()][:0:-1], _times))
    for j, arm in arms.items():
        rest = after.pop() if after else []
        if j in wanted:
            yield j, arm.total(_times(before, rest))
        if rest:
            before = _times(before, arm.cdf)


def _times(first: list[arb], second: list[arb]) -> list[arb]:
    """The product of two lists, node by node; an empty list is a product of no CDFs."""
    return list(map(mul, first, second)) if first and second else first or second


class _Arm:
    """One arm's masses, and its CDF across the window."""

    def __init__(self, rule: BestArmRule, j: int, nodes: Nodes) -> None:
        span, window, grid = rule.spans[j], rule.window, rule.grid
        self.rule, self.floats, self.density = rule, rule.floats[j], ArmOnGrid(rule.arms[j], grid)
        own = nodes.part(span.start - rule.first, span.stop - rule.first)
        masses, early = self.density.masses(own), window.start - span.start
        below = self.density.beyond(own, -1)
        self.above = self.density.beyond(own, 1)
        self.early, self.masses = sum(masses[:early], below), masses[early:]
        self.nodes, self.stop = nodes, span.stop
        error = bounds.radius(bounds.log_running_error(grid.each[j])) + (below + self.above) * sinc.LARGEST
        self.cdf = [value + error for value in sinc.running(masses, early, len(masses), rule.bits)]
        self.cdf += [1 + self.above] * (window.stop - span.stop)

    def total(self, rivals: list[arb]) -> arb:
        """The sum over all nodes of the mass times the rivals' CDFs, which are given across the window."""
        found = sum(map(mul, self.masses, rivals), within(self.early * rivals[0]))
        above, rule = self.above, self.rule
        if self.stop < rule.window.stop and above.rad() > 4 * found.rad():  # a small q needs more of its upper tail
            reach = bounds.edge(*self.floats, 1, max(rule.nats, -float(found.rad().log())))
            stop = max(self.stop, math.ceil(rule.grid.position(reach))) + 1
            more = self.nodes.part(self.stop - rule.first, stop - rule.first)
            found += sum(map(mul, self.density.masses(more), rivals[len(self.masses) :]))
            above = self.density.beyond(more, 1)
        return found + above


def _most_behind(arms: Sequence[FloatShapes]) -> float:
    """About the largest -log P(j beats l)."""
    normals = [(math.log(a / b), 1 / a + 1 / b, (a, b)) for a, b in arms]
    pairs = combinations(normals, 2)
    suspects = heapq.nlargest(_SUSPECTS, pairs, key=lambda two: (two[0][0] - two[1][0]) ** 2 / (two[0][1] + two[1][1]))
    # An arm with a shape near 0 has only about that much of its mass away from one end.
    return max(bounds.nats_behind(*x[2], *y[2]) for x, y in suspects) - math.log(min(1, *map(min, arms)))


def cheapest(arms: Sequence[Shapes], bits: int, budget: float) -> BestArmRule | None:
    """A rule that aims at relative radii of 2^-bits, if one costs under `budget` nominal microseconds."""
    floats = [(float(a), float(b)) for a, b in arms]
    behind = _most_behind(floats)
    if behind > bounds.DEEPEST:
        return None
    whole = (bits + 2) * LOG2
    each = whole + behind + math.log(len(arms))
    rules = [BestArmRule(arms, EvenGrid.fitted(floats, whole, each), each)]
    # Stretching takes about 700 µs to plan, and needs three nodes an arm for each nat.
    if rules[0].cost > 700 + 3 * each * len(arms) * node_cost(rules[0].bits) and (
        grid := StretchedGrid.fitted(floats, whole, each)
    ):
        rules.append(BestArmRule(arms, grid, each))
    best = min(rules, key=lambda rule: rule.cost)
    return best if best.cost < budget else None
