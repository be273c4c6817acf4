"""Reference values from mpmath at 80 digits, and whether a ball holds them."""

from fractions import Fraction

import mpmath

from exactbeta.core.numbers.conversions import precision

mp = mpmath.mp.clone()
mp.dps = 80


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mp.mpf(x)


def cdf(a, b, x):
    return mp.betainc(real(a), real(b), 0, real(x), regularized=True)


def ends(ball):
    with precision(400):
        return mp.mpf(ball.lower()), mp.mpf(ball.upper())


def holds(ball, value):
    low, high = ends(ball)
    return ball.is_finite() and low <= real(value) <= high
