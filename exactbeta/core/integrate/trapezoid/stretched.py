"""Nodes z = centre + width × sinh t, for arms of unequal size: close together near the narrow arms, and sparse far off.

The line Im t = η is a hyperbola z = centre + d + iy, with d = width × sinh t cos η and
y² = (width sin η)² + (d tan η)². There, with x the rate at the logit centre + d,

    log |f(z)| = log f(centre + d) + (a + b) γ,  where γ = -log(1 - 4x(1-x) sin²(y/2)) / 2.

A density makes up for that growth by being higher nearer the centre. For λ < 1, as log f lies below its tangent,

    log |f(z)| - log f(centre + λd) ≤ (a + b) γ + (1 - λ) d × (the slope of log f at centre + λd).

Let K bound the right side for all d. Also |dz| ≤ d(λd) / (λ cos η). So along the hyperbola both |f dz| and |F| are at
most G = e^K / (λ cos η) times their values at the real point centre + λd. That point is the same for every arm, so the
product of the G's bounds the growth of a whole integrand relative to its own integral.

The singularities of f lie at logit 0 with |y| ≥ π. A hyperbola that reached them would have an infinite γ.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import arb

from exactbeta.core.integrate.trapezoid.bounds import Decay
from exactbeta.core.integrate.trapezoid.grids import FloatShapes, NodeGrid, Nodes
from exactbeta.core.numbers.conversions import log_sigmoid

_ROUNDING = 1e-12  # relative error allowed in a rate whose logit is below 1,000
_NEAR_POLE = 0.999  # nearer to 1, the argument of γ's logarithm has cancelled; up to here γ keeps nine digits

# The rest only steers: other values cost time, and the enclosure still holds.
_ANGLES = (0.7, 0.5, 0.36, 0.25, 0.17, 0.11, 0.07, 0.04)  # a normal density grows without bound past π/4
_CELL_RATIO = 1.15  # K is bounded on cells of d that grow by this factor, which overstates γ by its square
_CELL_WIDTH = 0.2  # and by at most this on the way to logit 0
_FAR = 30  # a logit past which γ no longer counts


class Strip(NamedTuple):
    angle: float
    """η."""
    shrink: float
    """λ."""
    growths: list[float]
    """log G for each arm."""


def _bend(nearest: float, y: float) -> float:
    """A bound on γ, at logits at least `nearest` in size and heights up to y."""
    share = (math.sin(min(y, math.pi) / 2) / math.cosh(min(nearest, 2 * _FAR) / 2)) ** 2
    return -math.log1p(-share) / 2 * (1 + 1e-9) if share < _NEAR_POLE else math.inf


def _cell_end(near: float, centre: float, reach: float) -> float:
    if near >= reach:
        return math.inf
    if centre + near < 0:  # the rate still rises exponentially
        return min(near * _CELL_RATIO, near + _CELL_WIDTH)
    return near * _CELL_RATIO


def _cell_lines(centre: float, width: float, angle: float, shrink: float, near: float, far: float) -> list[FloatShapes]:
    """Pairs (u, v) such that K is at most the largest au + bv, for 0 ≤ near ≤ d ≤ far.

    The slope is largest at the near end, and d is at one end or the other. A cell with no far end must begin where the
    slope is negative.
    """
    bend = _bend(max(centre + near, -centre - far, 0), math.hypot(width * math.sin(angle), far * math.tan(angle)))
    z = centre + shrink * near
    up = log_sigmoid(z)
    rate, rest = math.exp(up) * (1 - _ROUNDING), math.exp(up - z) * (1 + _ROUNDING)
    return [(bend + (1 - shrink) * d * rest, bend - (1 - shrink) * d * rate) for d in (near, far) if d < math.inf]


def _lines(centre: float, width: float, angle: float, shrink: float, reach: float) -> Iterator[FloatShapes]:
    """The pairs of `_cell_lines` for all d ≥ 0."""
    near, far = 0.0, width / 4
    while near < math.inf:
        yield from _cell_lines(centre, width, angle, shrink, near, far)
        near, far = far, _cell_end(far, centre, reach)


def strip(arms: Sequence[FloatShapes], centre: float, width: float, angle: float) -> Strip:
    # The curvature of log f rises on the way to logit 0, so a centre far from it needs more shrinking.
    shrink = max(0.5, 1 - max(1.2, 0.8 * abs(centre)) * math.tan(angle) ** 2)
    reach = _FAR + abs(centre) + max(abs(math.log(a / b) - centre) for a, b in arms) / shrink  # past every mode
    lines = list(_lines(centre, width, angle, shrink, reach))
    lines += [(v, u) for u, v in _lines(-centre, width, angle, shrink, reach)]
    stretch = -math.log(shrink * math.cos(angle))
    return Strip(angle, shrink, [max([a * u + b * v for u, v in lines]) + stretch for a, b in arms])


class StretchedGrid(NodeGrid):
    def __init__(self, centre: float, width: float, step: float, whole: Strip, each: Strip) -> None:
        self.centre, self.width, self.step = centre, width, step
        self.unevenness = math.exp(step) * (1 + _ROUNDING)
        turn = 2 * math.pi / step * whole.angle
        self.whole = Decay(turn - sum(whole.growths), turn)
        turn = math.pi / step * each.angle
        self.each = [Decay(turn - growth, turn) for growth in each.growths]

    @staticmethod
    def fitted(arms: Sequence[FloatShapes], whole_nats: float, each_nats: float) -> StretchedGrid | None:
        sharpness = [1 / (1 / a + 1 / b) for a, b in arms]
        centre = sum(weight * math.log(a / b) for weight, (a, b) in zip(sharpness, arms)) / sum(sharpness)
        # A few standard deviations of the narrow arms, and well short of the singularities.
        width = min(2, max(math.sqrt(len(arms) / sum(sharpness)), 3 / math.sqrt(max(sharpness))))

        def whole_step(found: Strip) -> float:
            return 2 * math.pi * found.angle / (whole_nats + sum(found.growths))

        def each_step(found: Strip) -> float:
            return math.pi * found.angle / (each_nats + max(found.growths))

        strips: list[Strip] = []
        step = 0.0
        for angle in _ANGLES:
            if 2 * math.pi * angle / whole_nats < step:
                break
            strips.append(strip(arms, centre, width, angle))
            whole, each = max(strips, key=whole_step), max(strips, key=each_step)
            step = min(whole_step(whole), each_step(each))
            if step == each_step(each) > math.pi * angle / each_nats * _ANGLES[1] / _ANGLES[0]:
                break  # the CDFs set the step, and no narrower strip can help them
        return StretchedGrid(centre, width, step, whole, each) if step else None

    def position(self, z: float) -> float:
        return math.asinh((z - self.centre) / self.width) / self.step

    def logit(self, k: int) -> float:
        return self.centre + self.width * math.sinh(k * self.step)

    def nodes(self, first: int, stop: int) -> Nodes:
        centre, width, step = arb(self.centre), arb(self.width), arb(self.step)
        pairs = [(step * k).sinh_cosh() for k in range(first, stop)]
        z = [centre + width * sinh for sinh, _ in pairs]
        return Nodes(z, [each.exp().log1p() for each in z], [(width * step * cosh).log() for _, cosh in pairs])
