"""Densities and CDFs of integer shapes as exact polynomials in x."""

from __future__ import annotations

import math

from flint import fmpq, fmpq_poly, fmpz

from exactbeta.core.numbers.conversions import Number, rational

X = fmpq_poly([0, 1])


def density(a: Number, b: Number, y: fmpq_poly = X) -> fmpq_poly:
    """y^(a-1) (1-y)^(b-1) / B(a,b)."""
    a, b = int(a), int(b)
    return y ** (a - 1) * (1 - y) ** (b - 1) * (fmpz.bin_uiui(a + b - 1, a) * a)


def cdf(a: Number, b: Number, ratio: Number = 1, margin: Number = 0) -> fmpq_poly:
    """F((x - margin)/ratio), where that argument lies between 0 and 1."""
    antiderivative = density(a, b, (X - rational(margin)) / rational(ratio)).integral() / rational(ratio)
    return antiderivative - antiderivative(rational(margin))


def expectation(polynomial: fmpq_poly, a: Number, b: Number) -> fmpq:
    """E[p(θ)] for θ ~ Beta(a, b), by Horner's rule on the moments E[θ^k] = (a)_k / (a+b)_k."""
    one = math.lcm(a.denominator, b.denominator)
    up, down = int(a * one), int((a + b) * one)
    above, below = fmpz(0), fmpz(1)
    for k, coefficient in reversed(list(enumerate(polynomial.numer().coeffs()))):
        below *= down + k * one
        above = coefficient * below + above * (up + k * one)
    return fmpq(above, below * polynomial.denom())


def cost(degree: float | Number, bits: int) -> float:
    """Nominal seconds for a few operations on polynomials whose linear factors have `bits`-bit coefficients.

    The constants are fitted to timings; degree² × bits is the size of such a polynomial.
    """
    return float(1e-4 + 1e-9 * (float(degree) ** 2 * (3 + bits)) ** 1.05)
