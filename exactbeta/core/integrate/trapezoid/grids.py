"""Nodes along the logit, and the mass that each arm has at them."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate, repeat
from operator import mul
from typing import NamedTuple, TypeAlias

from flint import arb, arb_poly

from exactbeta.core.integrate.trapezoid import bounds
from exactbeta.core.integrate.trapezoid.bounds import Decay
from exactbeta.core.numbers.conversions import Shapes, ball, log_beta, slowdown, within

FloatShapes: TypeAlias = tuple[float, float]
"""An arm's shapes."""


class Nodes(NamedTuple):
    """A run of nodes. It is held by columns, as arithmetic on a polynomial's coefficients is done in one call."""

    z: list[arb]
    logs: list[arb]
    """log(1 + e^z)."""
    log_weights: list[arb]
    """log(h dz/dt)."""

    def part(self, start: int, stop: int) -> Nodes:
        return Nodes(self.z[start:stop], self.logs[start:stop], self.log_weights[start:stop])


class NodeGrid(ABC):
    """The nodes z(kh) for every integer k, where z(t) rises from -∞ to ∞."""

    step: float

    whole: Decay
    """The decay at 2π/h of any arm's density times the other arms' CDFs, relative to its integral."""

    each: list[Decay]
    """The decay at π/h of each density."""

    unevenness: float
    """A bound on the ratio of dz/dt at two points within a step of each other."""

    @abstractmethod
    def position(self, z: float) -> float:
        """The k, not always whole, at which the grid passes z."""

    @abstractmethod
    def logit(self, k: int) -> float: ...

    @abstractmethod
    def nodes(self, first: int, stop: int) -> Nodes: ...

    def span(self, arm: FloatShapes, nats: float) -> range:
        """The nodes that hold all but about exp(-nats) of the arm at each end."""
        low, high = (self.position(bounds.edge(*arm, side, nats)) for side in (-1, 1))
        return range(math.floor(low), math.ceil(high) + 1)


class EvenGrid(NodeGrid):
    """Evenly spaced nodes: z = centre + t."""

    unevenness = 1

    def __init__(self, arms: Sequence[FloatShapes], step: float) -> None:
        a, b = map(sum, zip(*arms))
        self.step, self.centre = step, math.log(a / b)
        self.whole = bounds.decay(a, b, 2 * math.pi / step)
        self.each = [bounds.decay(*arm, math.pi / step) for arm in arms]

    @staticmethod
    def fitted(arms: Sequence[FloatShapes], whole_nats: float, each_nats: float) -> EvenGrid:
        a, b = map(sum, zip(*arms))
        each = max(bounds.frequency(*arm, each_nats) for arm in arms)
        return EvenGrid(arms, math.pi / max(bounds.frequency(a, b, whole_nats) / 2, each))

    def position(self, z: float) -> float:
        return (z - self.centre) / self.step

    def logit(self, k: int) -> float:
        return self.centre + k * self.step

    def nodes(self, first: int, stop: int) -> Nodes:
        centre, step = arb(self.centre), arb(self.step)
        z = list(accumulate(repeat(step, stop - first - 1), initial=centre + step * first))
        return Nodes(z, even_logs(centre, step, first, stop), [step.log()] * len(z))


def even_logs(centre: arb, step: arb, first: int, stop: int) -> list[arb]:
    """log(1 + e^z) at z = centre + k × step, for first ≤ k < stop."""
    odds = accumulate(repeat(step.exp(), stop - first - 1), mul, initial=(centre + step * first).exp())
    return list(map(arb.log1p, odds))


def node_cost(bits: int) -> float:
    """Nominal microseconds for one arm's mass at a node, and its share of a long product. Fitted to timings."""
    return 1.5 * slowdown(bits * 3 // 2)


class ArmOnGrid:
    """One arm on a grid, with its constants as balls at the precision in force."""

    def __init__(self, shapes: Shapes, grid: NodeGrid) -> None:
        self.grid = grid
        self.a, self.size, self.log_beta = ball(shapes[0]), ball(sum(shapes)), log_beta(*shapes)

    def masses(self, nodes: Nodes) -> list[arb]:
        logs = arb_poly(nodes.z) * self.a - arb_poly(nodes.logs) * self.size
        logs += arb_poly(nodes.log_weights) - arb_poly([self.log_beta] * len(nodes.z))
        return list(map(arb.exp, logs.coeffs()))

    def beyond(self, nodes: Nodes, side: int) -> arb:
        """A ball about 0 for the mass below (side = -1) or above (+1) these nodes, as an integral or as a sum.

        The log of f lies below its tangent, so the mass is at most f over that slope. As f falls, each further node has
        at most the mass of the step that leads to it, times the grid's unevenness.
        """
        end = 0 if side < 0 else -1
        z, log = nodes.z[end], nodes.logs[end]
        fall = (self.size * (z - log).exp() - self.a) * side
        if not fall > 0:
            return arb(0, math.inf)
        return within((self.a * z - self.size * log - self.log_beta).exp() / fall * self.grid.unevenness)
