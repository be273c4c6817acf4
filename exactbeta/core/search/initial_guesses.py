"""Floats that give a search its first point. Nothing here is proved, and no result rests on it."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from functools import cache
from statistics import NormalDist

from flint import arb

from exactbeta.core.numbers.conversions import HALF, Number, float_digamma, float_log_beta, log, precision

_STEPS = 16  # of the secant method; a search that they do not settle is in a far tail
_SETTLED = 1e-9  # a miss from which one more step reaches all that floats can tell
_NODES = 32  # of Gauss's rule, which give about a float's digits for a mass of up to 99.9%


def probit(p: Number) -> float:
    if p > HALF:
        return -probit(1 - p)
    return NormalDist().inv_cdf(float(p)) if float(p) else -math.sqrt(-2 * log(p))


def secant(
    miss: Callable[[float], float], u: float, slope: float, longest: float, size: float
) -> tuple[float, float] | None:
    """A root of `miss` and the slope there, by steps of at most `longest` from u; or None if floats do not settle.

    `miss` is the log of a mass over its target. It is a difference of terms as large as `size`, if that matters.
    """
    settled = max(_SETTLED, size * 1e-15)  # about the rounding of those terms
    with contextlib.suppress(ArithmeticError, ValueError):  # a mass that floats cannot tell from 0 or 1
        value = miss(u)
        for _ in range(_STEPS):
            move = max(-longest, min(-value / slope, longest))
            if abs(value) < settled:
                return u + move, slope
            u, before, value = u + move, value, miss(u + move)
            if abs(value - before) > 10 * settled:
                slope = (value - before) / move
    return None


@cache
def _gauss_rule() -> list[tuple[float, ...]]:
    with precision(53):
        return [tuple(map(float, arb.legendre_p_root(_NODES, k, weight=True))) for k in range(_NODES)]


def mass_between(a: float, b: float, low: float, high: float) -> float:
    """The mass of Beta(a, b) between two logits, by Gauss's rule. It takes a tenth as long as two of FLINT's tails."""
    centre, radius, log_beta = (low + high) / 2, (high - low) / 2, float_log_beta(a, b)
    nodes = ((centre + radius * t, weight) for t, weight in _gauss_rule())
    return radius * sum(w * math.exp(a * z - (a + b) * math.log1p(math.exp(z)) - log_beta) for z, w in nodes)


def logit_moments(a: float, b: float) -> tuple[float, float]:
    """The mean of the logit of Beta(a, b), and its variance to about two digits."""
    return float_digamma(a) - float_digamma(b), 1 / (a + 0.5) + 1 / a**2 + 1 / (b + 0.5) + 1 / b**2


def logit_quantile(a: float, b: float, p: float) -> float:
    """A quantile's logit, by the Cornish-Fisher expansion where its terms are small; otherwise the mode."""
    z = NormalDist().inv_cdf(p) if p else -math.inf
    if z * z + 1 > 4 * min(a, b):
        return math.log(a / b)
    mean, variance = logit_moments(a, b)
    return mean + z * math.sqrt(variance) + (z * z - 1) * (1 / b**2 - 1 / a**2) / (6 * variance)
