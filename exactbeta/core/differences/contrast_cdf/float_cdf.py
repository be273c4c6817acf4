"""The CDF of a difference or a ratio in floats, so that a search needs the panels only for its last steps.

Nothing here is proved, and no result rests on it.
"""

from __future__ import annotations

import math

from exactbeta.core.differences.contrast_cdf import Scale
from exactbeta.core.integrate.trapezoid.bounds import edge
from exactbeta.core.integrate.trapezoid.grids import FloatShapes
from exactbeta.core.numbers.conversions import float_log_beta, log_sigmoid
from exactbeta.core.search import initial_guesses

_NATS = 30  # of the narrower arm that are left out at each end: about what floats resolve

# The tanh-sinh rule on (0, 1), which copes with the kink where the other arm's range begins. It gives about 11 digits.
_STEP = 1 / 16
_NODES = [
    (1 / (1 + math.exp(-2 * math.sinh(t))), _STEP * math.cosh(t) / (2 * math.cosh(math.sinh(t)) ** 2))
    for t in (k * _STEP for k in range(-50, 51))
]


def below(scale: Scale, x: FloatShapes, y: FloatShapes, v: float) -> float:
    """The mass below v. The narrower arm's density is integrated, across which the other's CDF changes slowly."""
    (a, b), (c, d) = x, y
    if scale == "difference":  # X + (1 - Y) < v
        narrow, wide = sorted([x, (d, c)], key=lambda arm: arm[0] * arm[1] / sum(arm) ** 2 / (sum(arm) + 1))
        return _average(narrow, wide, v, -1)
    if d / (c * (c + d)) < b / (a * (a + b)):
        return _average(y, x, 0, v)
    return _average(x, (d, c), 1, -1 / v)


def _average(arm: FloatShapes, other: FloatShapes, start: float, slope: float) -> float:
    """E F(start + slope × θ), for the arm's rate θ and the other's CDF F."""
    a, b = arm
    low, high = edge(a, b, -1, _NATS), edge(a, b, 1, _NATS)
    if start + slope < 0:
        high = min(high, math.log(start / (-slope - start)))
    log_beta = float_log_beta(a, b)
    total = 0.0
    for share, weight in _NODES if low < high else ():
        z = low + (high - low) * share
        up = log_sigmoid(z)
        if (rate := start + slope * math.exp(up)) > 0:
            chance = initial_guesses.cdf(*other, math.log(rate / (1 - rate))) if rate < 1 else 1
            total += weight * math.exp(a * up + b * (up - z) - log_beta) * chance
    return total * (high - low)
