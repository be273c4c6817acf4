"""The defining integrals by Gauss-Legendre quadrature in mpmath. It shares no formula and no code with the core.

The variable is z = logit x, which removes end-point singularities. Each density lays out its own mesh from its
mode, so no peak is missed, and CDFs are running integrals of the densities.
"""

from __future__ import annotations

import bisect
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

import mpmath

from exactbeta.core.numbers.conversions import Number
from exactbeta.progress import Progress

mp = mpmath.mp.clone()  # a context of our own, so that the caller's precision is never touched
mp.prec = 120

Mpf: TypeAlias = Any
"""A number in that context. mpmath has no types."""

_NODES = 12  # on panels a standard deviation wide, these give 11 digits
_PANELS = 600  # about a second of work


class TooHard(Exception):
    """An integral is beyond this quadrature. The text says why the check is not made."""


class LongMesh(TooHard):
    def __init__(self) -> None:
        super().__init__("the shapes are too extreme for a mesh of reasonable size")


def real(x: Number) -> Mpf:
    return mp.mpf(x.numerator) / x.denominator


def log_beta(a: Number, b: Number) -> Mpf:
    """Γ(x) comes from functions that take their precision as an argument, and so are safe in threads."""
    a_, b_, both = (mp.make_mpf(mpmath.libmp.mpf_loggamma(real(x)._mpf_, mp.prec)) for x in (a, b, a + b))
    return a_ + b_ - both


def logistic(z: Mpf) -> Mpf:
    return 1 / (1 + mp.exp(-z))


def _past(z: Mpf, end: Number) -> Mpf:
    """The rate whose logit is z, less `end`; measured from whichever of 0 and 1 is nearer to that."""
    return logistic(z) - real(end) if 2 * end < 1 else real(1 - end) - logistic(-z)


def _rule() -> tuple[list[Mpf], list[Mpf], list[list[Mpf]]]:
    """Nodes and weights on (-1, 1), and for each node the weights that integrate from -1 up to it."""
    nodes, weights = (list(column) for column in mp.gauss_quadrature(_NODES, "legendre"))
    tables = [[mp.legendre(k, x) for k in range(_NODES + 1)] for x in nodes]
    partial = [
        [
            w * (x + 1 + mp.fdot((p[k + 1] - p[k - 1], r[k]) for k in range(1, _NODES))) / 2
            for w, r in zip(weights, tables)
        ]
        for x, p in zip(nodes, tables)
    ]
    return nodes, weights, [list(map(float, row)) for row in partial]


RULE = _rule()  # once, on import: mpmath raises its precision while it works, which threads must not share


@dataclass(frozen=True)
class Arm:
    """Beta(a, b), on its range from `low` to `high`; or on all of it, with its odds multiplied by `odds`."""

    a: Number
    b: Number
    low: Number = 0
    high: Number = 1
    odds: Number = 1

    def bends(self) -> list[Number]:
        """The odds e^z at which a cut range bends the density. Past a cut it falls like exp(-|z|)."""
        found: list[Number] = [Fraction(self.low, self.high)] if self.low else []
        if self.high < 1:
            found.append(Fraction(1 - self.low, 1 - self.high))
        return [1, *found] if found else []

    def mesh(self, depth: float, step: float) -> list[Mpf]:
        """Points out from the mode, until the log density has dropped by `depth`."""
        a, b = float(self.a), float(self.b)

        def softplus(u: float) -> float:
            return max(u, 0) + math.log1p(math.exp(-abs(u)))

        mode = math.log(a / b)
        top = -a * softplus(-mode) - b * softplus(mode)
        points = [mode]
        for side in (-1, 1):
            u = mode
            while top + a * softplus(-u) + b * softplus(u) < depth + (25 if min(a, b) < 1e-3 else 0):
                y, rest = math.exp(-softplus(-u)), math.exp(-softplus(u))
                bend = (a + b) * y * rest
                # Going inwards, the bend grows like exp(-|u|), so stay well short of where it matters.
                free = max(1.15, (abs(u) - math.log(a + b + 1)) / 3)
                u += side * step * min(free, 3 / (abs(a * rest - b * y) + 1e-300), 1.05 / math.sqrt(bend + 1e-300))
                points.append(u)
                if len(points) > 4 * _PANELS:
                    raise LongMesh
        if (self.low, self.high) == (0, 1):
            return sorted(u + float(mp.log(real(self.odds))) for u in points)
        gaps = [(_past(u, self.low), _past(-u, 1 - self.high)) for u in sorted(points)]
        return [float(mp.log(left / right)) for left, right in gaps if left > 0 and right > 0]

    def rate_logs(self) -> Callable[[Mpf, Mpf], tuple[Mpf, Mpf, Mpf]]:
        """The logs of the rate y, of 1 - y and of dy/dz, given log σ(z) and log σ(-z)."""
        low, rest, width, t = map(real, (self.low, 1 - self.high, self.high - self.low, self.odds))
        log_width, log_t, whole = mp.log(width), mp.log(t), (self.low, self.high, self.odds) == (0, 1, 1)

        def shifted(up: Mpf, down: Mpf) -> tuple[Mpf, Mpf, Mpf]:
            total = mp.log(mp.exp(up) + t * mp.exp(down))
            return up - total, down + log_t - total, up + down + log_t - 2 * total

        def cut(up: Mpf, down: Mpf) -> tuple[Mpf, Mpf, Mpf]:
            return mp.log(low + width * mp.exp(up)), mp.log(rest + width * mp.exp(down)), up + down + log_width

        return (lambda up, down: (up, down, up + down)) if whole else cut if t == 1 else shifted

    def log_density(self) -> Callable[[Mpf, Mpf], Mpf]:
        """The log density of z, given the same."""
        a, b, constant, logs = real(self.a), real(self.b), log_beta(self.a, self.b), self.rate_logs()
        if (self.low, self.high, self.odds) == (0, 1, 1):
            return lambda up, down: a * up + b * down - constant
        powers = a - 1, b - 1, 1
        return lambda up, down: mp.fdot(powers, logs(up, down)) - constant


def sigmoid_logs(z: Mpf) -> tuple[Mpf, Mpf]:
    """log σ(z) and log σ(-z)."""
    near = -mp.log(1 + mp.exp(-abs(z))) if abs(z) < 60 else -mp.exp(-abs(z))
    return (near, near - z) if z > 0 else (near + z, near)


class QuadratureGrid:
    """Nodes, with each arm's density there, and its mass to the left and to the right within its range."""

    def __init__(self, arms: Sequence[Arm], depth: float, fineness: float, guides: Sequence[Arm] = ()) -> None:
        """`guides` only add to the mesh, where the integrand has a peak of its own."""
        nodes, self._unit_weights, self._partial = RULE
        step = 1 / (fineness * max(len(arms) - 1, 1) ** 0.25)
        meshes = [arm.mesh(depth, step) for arm in (*arms, *guides)]
        meshes += [Arm(1, 1, odds=odds).mesh(min(depth, 45) + 25, step) for arm in arms for odds in arm.bends()]
        edges = [min(mesh[0] for mesh in meshes if mesh)]
        while ahead := [m[min(i + (i > 0), len(m) - 1)] for m in meshes if (i := bisect.bisect(m, edges[-1])) < len(m)]:
            edges.append(min(ahead))
            if len(edges) > _PANELS * fineness:
                raise LongMesh
        self._halves = [(mp.mpf(right) - left) / 2 for left, right in pairwise(edges)]
        points = [left + half * (1 + x) for left, half in zip(edges, self._halves) for x in nodes]
        self.weights = [half * w for half in self._halves for w in self._unit_weights]
        self.logs = list(map(sigmoid_logs, points))
        self.densities = []
        with Progress("quadrature", len(arms)) as progress:
            for arm, mesh in zip(arms, meshes):
                log_density = arm.log_density()
                whole = (arm.low, arm.high) == (0, 1)
                first, last = (
                    (bisect.bisect(edges, end) for end in (mesh[0], mesh[-1]))
                    if whole and not guides
                    else (1, len(edges))
                )
                span = range((first - 1) * _NODES, last * _NODES)
                self.densities.append(
                    [mp.exp(log_density(*x)) if i in span else mp.zero for i, x in enumerate(self.logs)]
                )
                progress.advance()

    def integral(self, *factors: Sequence[Mpf]) -> Mpf:
        products = self.weights
        for factor in factors[1:]:
            products = list(map(operator.mul, products, factor))
        return mp.fdot(products, factors[0])

    def running(self, arm: int, from_right: bool = False) -> list[Mpf]:
        order = slice(None, None, -1 if from_right else 1)
        values, masses, total = self.densities[arm][order], [], mp.zero
        for i, half in enumerate(self._halves[order]):
            panel = values[i * _NODES : (i + 1) * _NODES]
            if not any(panel):
                masses += [total] * _NODES
                continue
            scale = max(panel)  # relative to this, floats hold a panel's values well enough, and are quicker
            heights, unit = [float(value / scale) for value in panel], half * scale
            masses += [total + unit * sum(map(operator.mul, row, heights)) for row in self._partial]
            total += half * mp.fdot(self._unit_weights, panel)
        return masses[order]
