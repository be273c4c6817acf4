"""The coordinates of plotted curves, in floats and in logarithms, so that narrow and far-tailed ones survive."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import arb

from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, Shapes, float_log_beta, precision
from exactbeta.core.numbers.real import Real
from exactbeta.model.cases import cases
from exactbeta.model.marginals import BetaMarginal, DrawnMarginal, Floats, Marginal, shapes_of
from exactbeta.model.parts import Part, Point, Variable

_EDGE = 1e-12  # how near to 0 and 1 a curve is drawn
_PEAKS = 50  # components of a mixture that get points of their own


def floats(values: Sequence[Real]) -> Floats:
    return np.array([rounding.to_float(value) for value in values])


def _bulk(a: Number, b: Number) -> tuple[float, float]:
    mean = a / (a + b)
    spread = math.sqrt(mean * (1 - mean) / (a + b + 1))
    return max(0, mean - 5 * spread), min(1, mean + 5 * spread)


def grid(rates: Sequence[Marginal]) -> Floats:
    """Points across all the rates, and as many again across each, so that no narrow peak is stepped over."""
    spans = [_bulk(*v.shapes) for rate in rates for v in rate.variables[:_PEAKS]]
    spans += [(rate.draws.min(), rate.draws.max()) for rate in rates if isinstance(rate, DrawnMarginal)]
    if any(rate.has_formula and len(rate.variables) < len(rate.parts) for rate in rates):
        spans.append((0, 1))
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    if high - low > 0.6 or high == low:
        low, high = 0, 1
    points = [
        np.linspace(low, high, 500),
        *(np.linspace(*span, max(20, 400 // len(spans))) for span in spans),
    ]
    edge = _EDGE * (high - low)
    return np.unique(np.concatenate(points).clip(edge, 1 - max(edge, 2e-16)))


def _log_density(shapes: Shapes, x: Floats) -> Floats:
    a, b = map(float, shapes)
    return (a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - float_log_beta(a, b)


def density(rate: Marginal, x: Floats) -> Floats:
    if isinstance(rate, DrawnMarginal):
        heights, edges = np.histogram(rate.draws, min(60, math.isqrt(len(rate.draws))), density=True)
        return np.concatenate([[0], heights, [0]])[np.searchsorted(edges, x)]
    weighted = [(rounding.to_float(w), v) for w, v in zip(rate.mixing.weights, rate.parts) if isinstance(v, Variable)]
    return sum((w * np.exp(_log_density(v.shapes, x)) for w, v in weighted), np.zeros_like(x))


def ceiling(rate: Marginal, x: Floats, y: Floats) -> float:
    """The top of the axis for a rate's curve. A density that is unbounded at an end runs off it."""
    position = (x - x[0]) / (x[-1] - x[0])
    a, b = (min((v.shapes[i] for v in rate.variables), default=1) for i in (0, 1))
    return 1.08 * float(y[((position > 0.01) | (a >= 1)) & ((position < 0.99) | (b >= 1))].max(initial=0)) or 1


def _log_cdf(shapes: Shapes, y: Floats) -> Floats:
    a, b = shapes
    inside = np.clip(y, 1e-300, 1 - 2e-16)
    logs = [float(tail.cdf(a, b, arb(math.log(t) - math.log1p(-t)), 12).log()) for t in inside]
    return np.where(y <= 0, -np.inf, np.where(y >= 1, 0, logs))


def integrand(rates: Sequence[Marginal], own: int, above: bool, ratio: Number, margin: Number) -> tuple[Floats, Floats]:
    """x, and the log of one rate's density times the chance of its beating all the others there."""

    def logs(x: Floats) -> Floats:
        y = (x - float(max(-1e300, min(margin, 1e300)))) / float(max(1e-300, min(ratio, 1e300)))
        others = [shapes_of(rate) for j, rate in enumerate(rates) if j != own]
        with precision(64):
            chances = [_log_cdf(shapes, y) if above else _log_cdf(shapes[::-1], 1 - y) for shapes in others]
        return _log_density(shapes_of(rates[own]), x) + sum(chances)

    x = grid(rates)
    x = x[np.linspace(0, len(x) - 1, min(len(x), 1200 // len(rates))).astype(int)]
    values = logs(x)
    for _ in range(3):  # close in on a peak that few of the points fall on
        seen = np.flatnonzero(values > values.max() - 9)
        if not 0 < len(seen) < len(x) / 8 or min(shapes_of(rates[own])) < 1:
            break
        x = np.linspace(x[max(seen[0] - 1, 0)], x[min(seen[-1] + 1, len(x) - 1)], 150)
        values = logs(x)
    return x, values


def scaled(logs: Floats) -> tuple[Floats, str]:
    """Heights from their logarithms, and a note of the unit if they are too small to plot as they are."""
    exponent = math.floor(logs.max() / math.log(10)) if -math.inf < logs.max() < -12 else 0
    return np.exp(logs - exponent * math.log(10)), f", in units of 1e{exponent}" if exponent else ""


def counts(rate: Marginal, n: int) -> tuple[Floats, Floats]:
    """Counts of successes among n future patients, and the log of each one's probability."""
    if isinstance(rate, BetaMarginal):
        return terms(*rate.shapes, n, 0, n)
    j = np.unique(np.linspace(0, n, min(n + 1, 400)).round())
    if isinstance(rate, DrawnMarginal):  # an even sample of the draws stands for them all
        parts: list[tuple[float, Part]] = [
            (1 / 200, Point(Fraction(p))) for p in np.quantile(rate.draws, (np.arange(200) + 0.5) / 200)
        ]
    else:
        parts = [(rounding.to_float(weight), part) for weight, (part,) in cases([rate])]
    ways = _log_ways(n, j)
    return j, np.logaddexp.reduce([math.log(w) + ways + _log_sequence(part, n, j) for w, part in parts if w])


def _lgamma(x: Floats) -> Floats:
    return np.array(list(map(math.lgamma, x)))


def _log_ways(n: int, j: Floats) -> Floats:
    return math.lgamma(n + 1) - _lgamma(j + 1) - _lgamma(n - j + 1)


def _log_sequence(part: Part, n: int, j: Floats) -> Floats:
    """The log of the chance of one sequence with j successes."""
    if isinstance(part, Point):
        return j * math.log(max(part.p, 1e-300)) + (n - j) * math.log(max(1 - part.p, 1e-300))
    a, b = float(part.a), float(part.b)
    return _lgamma(a + j) + _lgamma(b + (n - j)) - math.lgamma(a + b + n) - float_log_beta(a, b)


def terms(a: Number, b: Number, n: int, low: int, high: int) -> tuple[Floats, Floats]:
    """The indices that matter, or an even sample of them, and the log of C(n,j) B(a+j, b+n-j)/B(a,b) at each."""
    if high - low > 60:
        mean = a / (a + b)
        spread = math.sqrt(n * mean * (1 - mean) * (a + b + n) / (a + b + 1))
        low = max(low, min(int(n * mean - 5 * spread), high - int(spread) - 20))
        high = min(high, max(int(n * mean + 5 * spread), low + int(spread) + 20))
    j = np.unique(np.linspace(low, high, min(high - low + 1, 400)).round())
    return j, _log_ways(n, j) + _log_sequence(Variable(a, b), n, j)
