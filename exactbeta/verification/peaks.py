"""Integrals far in a tail, where a mesh laid out from the modes would be too long.

The integrand is taken in logarithms, each CDF by its continued fraction, and the panels are cut round its own peak.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Context, Decimal, localcontext
from functools import cache
from itertools import pairwise

from exactbeta.core.numbers.conversions import Number
from exactbeta.verification.quadrature import RULE, LongMesh, Mpf, log_beta, mp, real

_SCAN = [math.sinh(k) for k in range(-31, 32)]  # as far as a shape of 1e-9 can put any mass
_NEGLIGIBLE = 30  # nats
_TERMS = 20_000  # of a continued fraction: at the mean of the largest shapes it needs a few thousand
_SPLITS = 400


def _fraction(a: Number, b: Number, x: Mpf) -> Mpf:
    """1 + d₁/(1 + d₂/(1 + …)), by Lentz's method. Decimals are ten times as quick as mpmath."""
    if x < 1e-50:
        return mp.one
    with localcontext(Context(prec=40)):
        p, q, y = Decimal(a.numerator) / a.denominator, Decimal(b.numerator) / b.denominator, Decimal(mp.nstr(x, 36))
        value, upper, lower = Decimal(1), Decimal(1), Decimal(0)
        enough = Decimal("1e-13") * min(Decimal(1), p, q)  # the other tail may be as small as a shape
        for m in range(_TERMS):
            before = value
            for d in (-(p + m) * (p + q + m) / (p + 2 * m), (m + 1) * (q - m - 1) / (p + 2 * m + 2)):
                step = d * y / (p + 2 * m + 1)
                upper, lower = 1 + step / upper, 1 / (1 + step * lower)
                value *= upper * lower
            if abs(value - before) <= enough * abs(value):
                return mp.mpf(str(value))
    raise LongMesh


def log_cdf(a: Number, b: Number) -> Callable[[Mpf, Mpf], Mpf]:
    """The log of a CDF, as a function of log x and log(1 - x)."""
    p, q, constant = real(a), real(b), log_beta(a, b)

    def at(up: Mpf, down: Mpf) -> Mpf:
        log_height = p * up + q * down - constant
        if (x := mp.exp(up)) * (p + q + 2) < p + 1:
            return log_height - mp.log(p * _fraction(a, b, x))
        if log_height < -2 * _NEGLIGIBLE:
            return mp.zero
        return mp.log(1 - mp.exp(log_height) / (q * _fraction(b, a, mp.exp(down))))

    return at


def _summit(height: Callable[[float], Mpf]) -> tuple[float, float]:
    """The peak of a function that has one, and a distance within which it falls by less than 1."""
    i = max(range(1, len(_SCAN) - 1), key=lambda i: height(_SCAN[i]))
    left, middle, right = _SCAN[i - 1 : i + 2]
    while height(middle) - min(height(left), height(right)) > 1:
        if right - left < 1e-13 * abs(middle):
            raise LongMesh
        points = [left, (left + middle) / 2, middle, (middle + right) / 2, right]
        i = max(range(1, 4), key=lambda i: height(points[i]))
        left, middle, right = points[i - 1 : i + 2]
    return middle, min(middle - left, right - middle)


def integral(log_integrand: Callable[[Mpf], Mpf]) -> Mpf:
    """The integral over the whole line.

    A panel is halved until the halves confirm it, and its ends are not far apart in height.
    """
    height = cache(lambda z: log_integrand(mp.mpf(z)))
    middle, width = _summit(height)
    top, (nodes, weights, _) = height(middle), RULE

    @cache
    def gauss(left: float, right: float) -> Mpf:
        half = (mp.mpf(right) - left) / 2
        return half * mp.fdot(weights, [mp.exp(log_integrand(left + half * (1 + x)) - top) for x in nodes])

    doubling = [middle + side * width * 4**k for side in (-1, 1) for k in range(1, 12)]
    pending, total, splits = list(pairwise(sorted({middle, *doubling, *_SCAN}))), mp.zero, 0
    while pending:
        left, right = pending.pop()
        low, high = sorted((height(left), height(right)))
        if (room := high - top + math.log((right - left) / width) + _NEGLIGIBLE) < 0:
            continue
        halves = (left, (left + right) / 2), ((left + right) / 2, right)
        if high - low < 12 or room < 3:
            found = gauss(*halves[0]) + gauss(*halves[1])
            if abs(found - gauss(left, right)) < 1e-11 * max(width, total):
                total += found
                continue
        pending += halves
        if (splits := splits + 1) > _SPLITS:
            raise LongMesh
    return total * mp.exp(top)
