"""Integrals of x^(a−1) (1 − x)^(b−1) (ln x)^i (ln(1 − x))^j over part of the range, where a or b may be 0 or less."""

from __future__ import annotations

import math
from dataclasses import dataclass

from flint import arb, arb_poly

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number, ball, precision
from exactbeta.core.numbers.real import Integral, Real
from exactbeta.errors import LimitError

_ZERO, _MIDDLE = Real.of(0), Real.of(HALF)


def between(a: Number, b: Number, i: int, j: int, low: Real, high: Real) -> Real:
    """The caller has seen to it that the integral converges. Above 1/2, x and 1 − x change places."""
    if max(a, -a) + max(b, -b) > limits.DEGREE:
        raise LimitError(f"a log or a pole on part of the range needs shapes that total at most {limits.DEGREE:,}")
    area = _ZERO
    for factor, start, end in (((a, b, i, j), low, high), ((b, a, j, i), 1 - high, 1 - low)):
        if rounding.sign(start - HALF) < 0:
            area += Real.of(Antiderivative(*factor, end if rounding.sign(end - HALF) < 0 else _MIDDLE))
            area -= _ZERO if start == _ZERO else Real.of(Antiderivative(*factor, start))
    return area


@dataclass(frozen=True)
class Antiderivative(Integral):
    """At a t of at most 1/2, from the power series of h(x) = (1 − x)^(b−1) (ln(1 − x))^j, term by term.

    On the circle |x| = 3/4, |h| is at most M = r^(b−1) (ln 4)^j, where r is 7/4 if b > 1 and otherwise 1/4.
    So the coefficient of x^k is at most M (4/3)^k. Where a + k ≥ 1, the integral beside it is at most
    t^(a+k) (i − ln t)^i. So the bounds on the terms that are left out fall by 4t/3 ≤ 2/3 each.
    """

    a: Number
    b: Number
    i: int
    j: int
    t: Real

    method = "series"

    def enclose(self, bits: int) -> arb:
        a, b, i, j = self.a, self.b, self.i, self.j
        spread = 3 * math.ceil(max(b, -b)) + 2 * j  # bits, by which the largest term can exceed the sum
        count = 2 * (bits + spread) + math.ceil(max(-a, 0)) + 10
        with precision(bits + spread + 60):
            t, coefficients = self.t.ball(bits + spread + 40), [arb(1)]
            for k in range(1, count):
                coefficients.append(coefficients[-1] * ball(k - b) / k)
            series, log_rest = arb_poly(coefficients), arb_poly([arb(0), *(arb(-1) / k for k in range(1, count))])
            for _ in range(j):
                series = arb_poly((series * log_rest).coeffs()[:count])
            area, log, power = arb(0), t.log(), t ** ball(a + j)
            for k, coefficient in enumerate(series.coeffs()[j:], j):
                if a + k == 0:
                    term = log ** (i + 1) / (i + 1)
                else:  # by parts
                    term = arb(0)
                    for m in range(i + 1):
                        term = (power * log**m - m * term) / ball(a + k)
                area, power = area + coefficient * term, power * t
            largest = (arb(7 if b > 1 else 1) / 4) ** ball(b - 1) * arb(4).log() ** j
            rest = 3 * largest * t ** ball(a) * (i - log) ** i * (4 * t / 3) ** count
            return area + arb(0, rest.abs_upper())
