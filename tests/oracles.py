"""Slow, plain routes that share nothing with the package."""

from fractions import Fraction
from itertools import zip_longest
from math import comb, factorial, prod


def beta(r, s):
    return Fraction(factorial(r - 1) * factorial(s - 1), factorial(r + s - 1))


def rising(x, n):
    return prod((x + k for k in range(n)), start=Fraction(1))


def finite_sum(a, b, c, d):
    """The binomial-tail sum, with factorials if a and b are integers and rising factorials if not."""
    n = c + d - 1
    if isinstance(a, int) and isinstance(b, int):
        return sum(comb(n, j) * beta(a + j, b + n - j) for j in range(c, n + 1)) / beta(a, b)
    return sum(comb(n, j) * rising(a, j) * rising(b, n - j) for j in range(c, n + 1)) / rising(a + b, n)


def times(*polynomials):
    product = [Fraction(1)]
    for p in polynomials:
        terms = [Fraction(0)] * (len(product) + len(p) - 1)
        for i, u in enumerate(product):
            for j, v in enumerate(p):
                terms[i + j] += u * v
        product = terms
    return product


def at(p, x):
    return sum(k * Fraction(x) ** i for i, k in enumerate(p))


def antiderivative(p):
    return [Fraction(0), *(k / (i + 1) for i, k in enumerate(p))]


def density(a, b):
    return times([1 / beta(a, b)], *[[0, 1]] * (a - 1), *[[1, -1]] * (b - 1))


def cdf(a, b):
    return antiderivative(density(a, b))


def best(arms, j):
    return at(antiderivative(times(density(*arms[j]), *(cdf(*arm) for i, arm in enumerate(arms) if i != j))), 1)


def loss(arms, j):
    expected_max = 1 - at(antiderivative(times(*(cdf(*arm) for arm in arms))), 1)
    return expected_max - Fraction(arms[j][0], sum(arms[j]))


def exceeds(x, y, ratio, margin):
    low, high = min(1, max(0, margin)), max(0, min(1, ratio + margin))
    shifted = [Fraction(0)]
    for k in reversed(cdf(*y)):
        line = [Fraction(-margin) / ratio, Fraction(1) / ratio]
        shifted = [u + v for u, v in zip_longest(times(shifted, line), [k], fillvalue=0)]
    area = antiderivative(times(density(*x), shifted))
    return at(area, high) - at(area, low) + 1 - at(cdf(*x), high)
