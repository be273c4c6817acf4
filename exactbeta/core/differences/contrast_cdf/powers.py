"""The CDF of a difference or a ratio as v^e Σ c_n v^n, from the binomial series of each density.

The series ends if the right shapes are integers. Its terms cancel, by as many bits as the shapes are large, so it is
for small shapes. The error is absolute.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from math import lgamma

from flint import arb, arb_poly

from exactbeta.core.numbers.conversions import (
    LOG2,
    Number,
    Shapes,
    ball,
    float_log_beta,
    guard_bits,
    log_beta,
    precision,
    sigmoid,
    slowdown,
    whole,
    within,
)

_MOST_TERMS = 1 << 14  # which bounds the memory
_LOG_ERROR = 0.1  # added to a float's logarithm, whose terms are below 10^13


class PowerSeries(ABC):
    exponent: Number
    length: float
    """The number of terms in the whole series, or infinity."""
    log_largest: float
    """A bound on log |c_n| for every n."""

    def __init__(self, x: Shapes, y: Shapes, bits: int) -> None:
        self.x, self.y, self.bits = x, y, bits
        self._built: dict[int, arb_poly] = {}

    @abstractmethod
    def coefficients(self, count: int) -> arb_poly: ...

    def log_rest(self, count: int) -> float:
        """The terms from the count-th on total at most exp(this) v^(e+count) / (1-v)."""
        return self.log_largest

    def terms(self, log_v: float, log_gap: float) -> int | None:
        """The number of terms needed at v, given log v and log(1-v), rounded up so that nearby points share it."""
        count = 32
        while count < self.length:
            if self.log_rest(count) + (float(self.exponent) + count) * log_v - log_gap < -self.bits * LOG2:
                return count
            count = count * 3 // 2
            if count > _MOST_TERMS:
                return None
        return int(self.length)

    def _working(self, count: int) -> int:
        return self.bits + max(0, math.ceil(self.log_largest / LOG2)) + guard_bits(count + float(sum(self.x + self.y)))

    @abstractmethod
    def cost(self, count: int) -> float:
        """Nominal microseconds, fitted to timings."""

    def below(self, u: arb, count: int) -> arb:
        """The CDF at logit v = u."""
        with precision(self._working(count)):
            if count not in self._built:
                self._built[count] = self.coefficients(count)
            v = sigmoid(u)
            total = self._built[count](v)
            if count < self.length:
                total += within(arb(self.log_rest(count)).exp() * v**count * (1 + u.exp()))
            return total * v ** ball(self.exponent)


class DifferenceSeries(PowerSeries):
    """P(X + (1-Y) < v). The product of x^(a+i-1) and y^(d+j-1) has mass B(a+i, d+j) v^(a+d+n)/(a+d+n), with n = i+j.

    No binomial coefficient of (1-x)^(b-1) passes 2^b, and (n+1)/(a+d+n) ≤ 2, which bounds every c_n.
    """

    def __init__(self, x: Shapes, y: Shapes, bits: int) -> None:
        super().__init__(x, y, bits)
        self.exponent = x[0] + y[1]
        self.length = int(x[1] + y[0] - 1) if whole(x[1], y[0]) else math.inf
        a, b, c, d = map(float, x + y)
        self.log_largest = (
            float_log_beta(a, d) - float_log_beta(a, b) - float_log_beta(c, d) + (b + c + 1) * LOG2 + _LOG_ERROR
        )

    def cost(self, count: int) -> float:
        return count * (3 + math.sqrt(count) / 8) * slowdown(self._working(count))

    def coefficients(self, count: int) -> arb_poly:
        (a, b), (c, d) = self.x, self.y
        product = (_weighted_binomials(a, b, count) * _weighted_binomials(d, c, count)).coeffs()[:count]
        size = ball(a + d)
        scale = (log_beta(a, d) - log_beta(a, b) - log_beta(c, d)).exp()
        for n, coefficient in enumerate(product):
            scale /= size + n
            product[n] = coefficient * scale
        return arb_poly(product)


def _weighted_binomials(a: Number, b: Number, count: int) -> arb_poly:
    """Σ (1-b)_i (a)_i / i! t^i."""
    one = math.lcm(a.denominator, b.denominator)
    up, down = int(a * one), int((1 - b) * one)
    terms = [arb(1)]
    for i in range(min(count, int(b) if whole(b) else count) - 1):
        terms.append(terms[-1] * ((up + i * one) * (down + i * one)) / ((i + 1) * one * one))
    return arb_poly(terms)


class RatioSeries(PowerSeries):
    """P(X < vY) = E F_X(vY), so c_n = (1-b)_n E[Y^(a+n)] / (n! (a+n) B(a,b)).

    What is left is at most the next term over 1 - v: by Lagrange's remainder for n ≤ b-1, and then as terms fall.
    """

    def __init__(self, x: Shapes, y: Shapes, bits: int) -> None:
        super().__init__(x, y, bits)
        self.exponent = x[0]
        self.length = int(x[1]) if whole(x[1]) else math.inf
        a, b, c, d = self._floats = tuple(map(float, x + y))
        self._log_scale = _LOG_ERROR - float_log_beta(a, b) - float_log_beta(c, d)
        self.log_largest = self._log_moment(0) + float(x[1]) * LOG2

    def _log_moment(self, n: int) -> float:
        """log |c_n| without its binomial coefficient."""
        a, _, c, d = self._floats
        return float_log_beta(a + c + n, d) - math.log(a + n) + self._log_scale

    def log_rest(self, count: int) -> float:
        b = float(self.x[1])
        if count < b:
            return self._log_moment(count) + b * LOG2
        return self._log_moment(count) + lgamma(b) + lgamma(count + 1 - b) - lgamma(count + 1) - math.log(math.pi)

    def cost(self, count: int) -> float:
        return 2 * count * slowdown(self._working(count))

    def coefficients(self, count: int) -> arb_poly:
        (a, b), (c, d) = self.x, self.y
        one = math.lcm(*(shape.denominator for shape in (a, b, c, d)))
        first, down, up, size = (int(each * one) for each in (a, 1 - b, a + c, a + c + d))
        terms = [(log_beta(a + c, d) - log_beta(c, d) - log_beta(a, b)).exp() / ball(a)]
        for n in range(0, (count - 1) * one, one):
            above, below = (down + n) * (up + n) * (first + n), (n + one) * (size + n) * (first + n + one)
            terms.append(terms[-1] * above / below)
        return arb_poly(terms)
