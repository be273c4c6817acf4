"""The density of a contrast, in floats: the slope of its CDF, which stays finite and keeps its area at any shapes."""

from __future__ import annotations

import math

import numpy as np

from exactbeta.core.differences.contrast_cdf import Scale, float_cdf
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


def _tabulated(part: Part, scale: Scale) -> float_cdf.ArmCdf:
    if isinstance(part, Point):
        raise InputError("a difference or ratio with point masses has no density to plot; plot the rates")
    return float_cdf.tabulated(scale, part.shapes, _NODES)


def _from_formulas(rates: tuple[Marginal, ...], scale: Scale) -> tuple[Floats, Floats]:
    weighted = cases(rates)
    if any(x is y for _, (x, y) in weighted):
        raise InputError("a difference or ratio of tied rates has no density to plot; plot the rates")
    pairs = [(rounding.to_float(weight), _tabulated(x, scale), _tabulated(y, scale)) for weight, (x, y) in weighted]

    def cdf(t: Floats) -> Floats:
        return np.asarray(sum(weight * float_cdf.below(u, v, t) for weight, u, v in pairs))

    ends = [u.points[i] - v.points[-1 - i] for _, u, v in pairs for i in (0, -1)]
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
