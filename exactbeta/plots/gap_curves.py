"""The density of a difference or a ratio, in floats.

Each contrast is U - V on some scale: the rates, their logarithms or their logits. Its CDF is an average of U's over
V, and the curve is that CDF's slope, which stays finite and keeps its area whatever the shapes. The core's `float_cdf`
has many more digits, but would take a second for one curve.
"""

from __future__ import annotations

import math

import numpy as np

from exactbeta.core.differences.contrasts import Scale
from exactbeta.core.numbers import rounding
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.cases import cases
from exactbeta.model.draws import given
from exactbeta.model.marginals import Floats, Marginal
from exactbeta.model.parts import Part, Point
from exactbeta.model.results.averaging import values_of

_NODES = 1200  # of each rate's own grid
_POINTS = 400  # of the curve
_TAILS = 0.0005, 0.9995  # the part of a difference that is drawn
_RATIO_TOP = 0.98  # a ratio's upper tail is so long that more of it would flatten the rest
_MEDIANS = 15  # and where it is longer still, the axis stops at this many times the median
_LARGEST_LOG = 200


def _nodes(part: Part, scale: Scale) -> tuple[Floats, Floats]:
    """Points on the contrast's scale, and the CDF at each."""
    if isinstance(part, Point):
        raise InputError("a difference or ratio with point masses has no density to plot; plot the rates")
    a, b = float(part.a), float(part.b)
    unit = min(1, math.sqrt(1 / a + 1 / b))
    left, right = (math.asinh(8 + 20 / (shape * unit)) for shape in (a, b))
    z = math.log(a / b) + unit * np.sinh(np.linspace(-left, right, _NODES))
    up, down = -np.logaddexp(0, -z), -np.logaddexp(0, z)
    heights = np.exp((logs := a * up + b * down) - logs.max())
    masses = np.concatenate([[0], np.cumsum((heights[1:] + heights[:-1]) * np.diff(z))])
    return {"difference": np.exp(up), "ratio": up, "odds ratio": z}[scale], masses / masses[-1]


def _cdf(u: tuple[Floats, Floats], v: tuple[Floats, Floats], t: Floats) -> Floats:
    """P(U - V ≤ t), averaged over the narrower of the two."""
    widths = [np.ptp(np.interp([0.1, 0.9], cdf, x)) for x, cdf in (u, v)]
    if widths[0] < widths[1]:
        return 1 - _cdf(v, u, -t)
    middles = (v[0][1:] + v[0][:-1]) / 2
    return np.asarray(np.interp(t[:, None] + middles, *u) @ np.diff(v[1]))


def _from_formulas(rates: tuple[Marginal, ...], scale: Scale) -> tuple[Floats, Floats]:
    weighted = cases(rates)
    if any(x is y for _, (x, y) in weighted):
        raise InputError("a difference or ratio of tied rates has no density to plot; plot the rates")
    pairs = [(rounding.to_float(weight), _nodes(x, scale), _nodes(y, scale)) for weight, (x, y) in weighted]

    def cdf(t: Floats) -> Floats:
        return np.asarray(sum(weight * _cdf(u, v, t) for weight, u, v in pairs))

    ends = [u[0][i] - v[0][-1 - i] for _, u, v in pairs for i in (0, -1)]
    low, high = max(min(ends), -_LARGEST_LOG), min(max(ends), _LARGEST_LOG)
    wanted = _TAILS if scale == "difference" else (_TAILS[0], _RATIO_TOP)
    for _ in range(4):  # close in on the bulk
        t = np.linspace(low, max(high, low + 1e-9), 60)
        first, last = np.searchsorted(cdf(t), wanted)
        low, high = t[max(min(first, len(t) - 1) - 1, 0)], t[min(max(last, 1), len(t) - 1)]
    if scale == "difference":
        edges = np.linspace(low, high, _POINTS + 1)
        return edges, np.diff(cdf(edges))
    median = float(np.interp(0.5, cdf(t := np.linspace(low, high, 60)), t))
    edges = np.linspace(math.exp(low), min(math.exp(high), _MEDIANS * math.exp(median)), _POINTS + 1)
    return edges, np.diff(cdf(np.log(edges)))


def density(rates: tuple[Marginal, ...], of: q.Contrast) -> tuple[Floats, Floats]:
    """x in rising order, and the density there."""
    if rates[0].has_formula:
        edges, masses = _from_formulas(rates, of.scale)
    else:
        values = values_of(of.base, given(rates), np.random.default_rng(0))
        low, high = np.quantile(values, _TAILS if of.scale == "difference" else (0, _RATIO_TOP))
        counts, edges = np.histogram(values, min(60, math.isqrt(len(values)) + 1), (low, high))
        masses = counts / len(values)
    x = float(of.slope) * (edges[1:] + edges[:-1]) / 2 + float(of.shift)
    y = masses / (abs(float(of.slope)) * (edges[-1] - edges[0]) / len(masses))
    return (x, y) if of.slope > 0 else (x[::-1], y[::-1])
