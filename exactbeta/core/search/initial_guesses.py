"""Floats that give a search its first point. Nothing here is proved, and no result rests on it."""

from __future__ import annotations

import math
from statistics import NormalDist

from exactbeta.core.numbers.conversions import HALF, Number, float_digamma, float_log_beta, log, log_sigmoid

_TERMS = 500  # enough for a tail of 5% at any size; nearer the centre a rough value will do


def probit(p: Number) -> float:
    if p > HALF:
        return -probit(1 - p)
    return NormalDist().inv_cdf(float(p)) if float(p) else -math.sqrt(-2 * log(p))


def cdf(a: float, b: float, u: float) -> float:
    """I_x(a, b) at logit x = u, by its continued fraction's even part. FLINT's takes up to 50 times as long."""
    if u > math.log((a + 1) / (b + 1)):
        return 1 - _left_tail(b, a, -u)
    return _left_tail(a, b, u)


def _left_tail(a: float, b: float, u: float) -> float:
    log_x, log_y = log_sigmoid(u), log_sigmoid(-u)
    x, y = math.exp(log_x), math.exp(log_y)
    excess = a * y - b * x + 1
    value = upper = a * excess / (a + 1)
    lower = 0.0
    for n in range(1, _TERMS):
        share = n * (b - n) * x / (a + 2 * n - 1)
        above = share * (a + n - 1) * (a + b + n - 1) * x / (a + 2 * n - 1)
        below = n + share + (a + n) * (excess + n * (1 + y)) / (a + 2 * n + 1)
        upper, lower = below + above / upper, 1 / (below + above * lower)
        value *= upper * lower
        if abs(upper * lower - 1) < 1e-14:
            break
    return math.exp(a * log_x + b * log_y - float_log_beta(a, b)) / value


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
