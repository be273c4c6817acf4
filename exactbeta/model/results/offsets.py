"""Simulated contrasts as the logs of their distances from -1, 0 or 1, to which floats would round at small shapes."""

from __future__ import annotations

import numpy as np

from exactbeta.core.differences.contrasts import Scale
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.rounding import enclose, sign
from exactbeta.model.marginals import Floats

_TIED = 1e-13  # logarithms that are this close differ only by rounding, as a gap between two point masses may


def _offset(scale: Scale, point: Real) -> tuple[int, int, float]:
    """The point as anchor + sign × exp(size), from the nearest anchor."""
    anchors = (0, 1, -1) if scale == "difference" else (0, 1)
    anchor = min(anchors, key=lambda anchor: (point - anchor).ball(60).abs_upper())
    if point == Real.of(anchor):
        return anchor, 0, -np.inf
    with precision(60):
        return anchor, sign(point - anchor), float(abs(enclose(point - anchor, 53)).log())


def _log_rate(logit: Floats) -> Floats:
    return -np.logaddexp(0, -logit)


def _offsets(scale: Scale, u: Floats, v: Floats, anchor: int) -> tuple[Floats | int, Floats]:
    """For the logits of X and Y: the sign of the contrast less the anchor, and the log of that distance."""
    if scale == "difference" and anchor:
        return -anchor, np.logaddexp(_log_rate(-anchor * u), _log_rate(anchor * v))
    if scale != "difference" and not anchor:
        return 1, _log_rate(u) - _log_rate(v) if scale == "ratio" else u - v
    lead = np.where(u == v, 0, u - v)
    size = np.log(-np.expm1(-abs(lead)))
    if scale == "odds ratio":
        return np.sign(lead), size + np.maximum(lead, 0)
    size += _log_rate(np.maximum(u, v)) + _log_rate(-np.minimum(u, v))
    return np.sign(lead), size - _log_rate(v) if scale == "ratio" else size


def sides(scale: Scale, logits: Floats, point: Real) -> Floats:
    """In each draw, the sign of the contrast less the point."""
    anchor, side, log_size = _offset(scale, point)
    with np.errstate(all="ignore"):
        signs, sizes = _offsets(scale, logits[0], logits[1], anchor)
        signs = np.where(sizes > -np.inf, signs, 0)
        further = np.where(abs(sizes - log_size) > _TIED, np.sign(sizes - log_size), 0)
    return np.where(signs == side, side * further, np.sign(signs - side))


def values(scale: Scale, logits: Floats) -> Floats:
    """The contrast in each draw, which may overflow to infinity."""
    with np.errstate(all="ignore"):
        signs, sizes = _offsets(scale, logits[0], logits[1], 0)
        return np.asarray(signs * np.exp(sizes))
