"""The CDF of a contrast in floats, for a plot and for the start of a search. No result rests on it.

Each contrast is U - V on some scale: the rates, their logarithms or their logits. Its CDF is an average of U's over V.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbeta.core.differences.contrast_cdf import Scale
from exactbeta.core.numbers.conversions import Shapes


class ArmCdf(NamedTuple):
    """Points of one arm on the contrast's scale, and the CDF at each."""

    points: NDArray[np.float64]
    cdf: NDArray[np.float64]


def tabulated(scale: Scale, shapes: Shapes, nodes: int) -> ArmCdf:
    """The arm on nodes that crowd round its peak. The error is about 10/nodes²."""
    a, b = map(float, shapes)
    unit = min(1, math.sqrt(1 / a + 1 / b))
    left, right = (math.asinh(8 + 20 / (shape * unit)) for shape in (a, b))
    z = math.log(a / b) + unit * np.sinh(np.linspace(-left, right, nodes))
    up, down = -np.logaddexp(0, -z), -np.logaddexp(0, z)
    heights = np.exp((logs := a * up + b * down) - logs.max())
    masses = np.concatenate([[0], np.cumsum((heights[1:] + heights[:-1]) * np.diff(z))])
    return ArmCdf({"difference": np.exp(up), "ratio": up, "odds ratio": z}[scale], masses / masses[-1])


def below(u: ArmCdf, v: ArmCdf, t: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """P(U - V ≤ t), averaged over the narrower of the two."""
    widths = [np.ptp(np.interp([0.1, 0.9], arm.cdf, arm.points)) for arm in (u, v)]
    if widths[0] < widths[1]:
        return 1 - below(v, u, -t)
    middles = (v.points[1:] + v.points[:-1]) / 2
    return np.asarray((np.interp(np.add.outer(t, middles), *u) * np.diff(v.cdf)).sum(axis=-1))
