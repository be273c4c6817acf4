"""One arm on the scale in which a contrast is a difference: its rate, the log of it, or its logit.

Each knows its characteristic function φ(τ) = E exp(iτ × variable), how fast that falls, and where its mass lies.
"""

from __future__ import annotations

import bisect
import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import lgamma

from flint import acb, arb, arb_poly

from exactbeta.core.arms.one_arm import mean
from exactbeta.core.integrate.panels.curve import ROUNDING, ArmCurve, CurvePoint
from exactbeta.core.integrate.trapezoid import bounds
from exactbeta.core.numbers.conversions import Number, ball, guard_bits, within

# A series for φ is given up past this many terms, or if a term passes a float's range: the panels are then cheaper.
_MOST_TERMS, _LARGEST = 5000, 1e300
_LEAST_FLOAT_NATS = 690  # the smallest term that a float can show
_RUNS = 5  # of nodes that share one cut of that series, as a smaller τ needs fewer terms


class Spectrum(ABC):
    def __init__(self, a: Number, b: Number) -> None:
        self.shapes, self.curve = (a, b), ArmCurve(a, b)
        self.a, self.b = float(a), float(b)
        self.centre: Number = 0  # what is taken from the variable

    def edge(self, side: int, nats: float) -> tuple[float, float]:
        """A value of the variable, and a bound near -nats on the log of the mass beyond it."""
        point = CurvePoint(self.curve, bounds.edge(self.a, self.b, side, nats))
        value = self.variable(point)
        return value + side * ROUNDING * (1 + abs(value)), point.log_tail(side)

    @abstractmethod
    def variable(self, point: CurvePoint) -> float: ...

    @abstractmethod
    def decay(self, tau: float) -> tuple[float, float]:
        """(level, m) such that |φ(t)| ≤ exp(level) (τ/t)^m for all t ≥ τ."""

    def prepare(self, top: float, nats: float) -> tuple[float, int]:
        """For values up to τ = top: the nominal microseconds of each at low precision, and the extra bits it needs."""
        return 12, guard_bits(self.a + self.b + top)

    @abstractmethod
    def values(self, taus: Sequence[arb]) -> Iterator[acb]:
        """φ at each of these rising τ, at the precision in force."""


def _gamma_decay(a: float, tau: float) -> tuple[float, float]:
    """|Γ(a+iτ)/Γ(a)|^-2 = Π (1 + τ²/(a+n)²): half the integral below its log, and the slope of that in log τ."""
    slope = tau * math.atan(tau / a)
    return slope - a * math.log1p((tau / a) ** 2) / 2, slope


class LogitSpectrum(Spectrum):
    """The logit of a rate: φ = Γ(a+iτ) Γ(b-iτ) / (Γ(a) Γ(b))."""

    def variable(self, point: CurvePoint) -> float:
        return point.z

    def decay(self, tau: float) -> tuple[float, float]:
        (first, m), (second, n) = _gamma_decay(self.a, tau), _gamma_decay(self.b, tau)
        return ROUNDING * tau - first - second, m + n - ROUNDING * tau

    def values(self, taus: Sequence[arb]) -> Iterator[acb]:
        a, b = map(ball, self.shapes)
        constant = a.lgamma() + b.lgamma()
        return ((acb(a, tau).lgamma() + acb(b, -tau).lgamma() - constant).exp() for tau in taus)


class LogSpectrum(Spectrum):
    """The log of a rate: φ = Γ(a+iτ) Γ(a+b) / (Γ(a) Γ(a+b+iτ))."""

    def variable(self, point: CurvePoint) -> float:
        return point.log_y

    def decay(self, tau: float) -> tuple[float, float]:
        """Only the first ⌊b⌋ factors of the product are counted; the rest can only lower |φ|."""
        (first, m), (last, n) = _gamma_decay(self.a, tau), _gamma_decay(self.a + math.floor(self.shapes[1]), tau)
        return ROUNDING * tau - first + last, max(0, m - n - ROUNDING * tau)

    def values(self, taus: Sequence[arb]) -> Iterator[acb]:
        a, size = ball(self.shapes[0]), ball(sum(self.shapes))
        constant = size.lgamma() - a.lgamma()
        return ((acb(a, tau).lgamma() - acb(size, tau).lgamma() + constant).exp() for tau in taus)


class RateSpectrum(Spectrum):
    """The rate less its mean μ. φ = Σ c_k (iτ)^k, where k! c_k is a central moment:

        (k+1) (a+b+k) c_(k+1) = (1-2μ) k c_k + μ(1-μ) c_(k-1).

    Cut before an even k, the series is out by at most c_k τ^k, as that of exp(iw) is by w^k/k!.
    """

    def __init__(self, a: Number, b: Number) -> None:
        super().__init__(a, b)
        self.centre = mean(a, b)

    def variable(self, point: CurvePoint) -> float:
        return math.exp(point.log_y) - self.a / (self.a + self.b)

    def decay(self, tau: float) -> tuple[float, float]:
        """Integrating by parts k < min(a, b) times gives |φ| ≤ ∫|f^(k)| / τ^k.

        By Rodrigues' formula f^(k) is a weight times a Jacobi polynomial, whose norm bounds that by Cauchy-Schwarz.
        """
        a, b, s = self.a, self.b, self.a + self.b

        def squared_gain(k: int) -> float:
            return (k + 1) * (s - 2 - k) * (s - 2 * k - 1) * (s - 2 * k - 2) / ((a - k - 1) * (b - k - 1))

        # Stopping a half short of the smaller shape keeps a - k and b - k accurate as floats.
        most = min(max(0, math.floor(min(a, b) - 0.5)), sys.maxsize)  # a browser's ranges have 32 bits
        k = bisect.bisect(range(most), tau * tau, key=squared_gain)
        if k == 0:
            return 0, 0
        ups = lgamma(k + 1), lgamma(a - k), lgamma(b - k), 2 * lgamma(s)
        downs = lgamma(s - 2 * k), lgamma(s - 1 - k), math.log(s - 1), lgamma(a), lgamma(b), 2 * k * math.log(tau)
        return (sum(ups) - sum(downs)) / 2 + ROUNDING * sum(map(abs, ups + downs)), k

    def prepare(self, top: float, nats: float) -> tuple[float, int]:
        s = self.a + self.b
        skew, variance = abs(self.b - self.a) / s * top, self.a * self.b / s / s * top * top
        small, sizes, k = math.exp(-nats), [1.0, 0.0], 1  # the size of each term at the top
        while k % 2 or sizes[k] > small:
            sizes.append((skew * k * sizes[k] + variance * sizes[k - 1]) / ((k + 1) * (s + k)))
            k += 1
            if k > _MOST_TERMS or sizes[k] > _LARGEST or nats > _LEAST_FLOAT_NATS:
                return math.inf, 0
        self._top, self._nats, self._sizes = top, nats, sizes
        return 3 + k / 12, guard_bits(max(sizes) * k)

    def _cut(self, reach: float) -> int:
        """The even k before which the series may be cut, up to that part of the top."""
        last, fall = len(self._sizes) - 1, math.log(reach)
        return next((k for k in range(2, last, 2) if math.log(self._sizes[k]) + k * fall < -self._nats), last)

    def values(self, taus: Sequence[arb]) -> Iterator[acb]:
        size, one = sum(self.shapes).as_integer_ratio()
        mu, top = ball(self.centre), arb(self._top)
        skew, variance = (1 - 2 * mu) * top * one, mu * (1 - mu) * top * top * one
        terms = [arb(1), arb(0)]
        for k in range(1, len(self._sizes) - 1):
            terms.append((skew * k * terms[k] + variance * terms[k - 1]) / ((size + k * one) * (k + 1)))
        run = math.ceil(len(taus) / _RUNS)
        for start in range(0, len(taus), run):
            ts = [tau / top for tau in taus[start : start + run]]
            cut = self._cut(float(ts[-1]))
            even, odd = arb_poly(terms[:cut:2]), arb_poly(terms[1:cut:2])
            rest = within(terms[cut] * ts[-1] ** cut)
            for t in ts:
                square = -t * t
                yield acb(even(square) + rest, t * odd(square) + rest)
