"""Powers and roots of real numbers, exact where they can be."""

from __future__ import annotations

import math

from flint import fmpq, fmpz

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, plain
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Power, Real
from exactbeta.errors import InputError

_MULTIPLIED_OUT = 4  # past this exponent, the closed form of a power is too long to be worth having
_FACTORED = 200  # bits: a longer number is not searched for square factors, since its root is never displayed
_ROOTED = 20_000  # bits: a longer number is not tested for being a perfect power

_ZERO, _ONE = Real.of(0), Real.of(1)


def power(base: Real, exponent: Real) -> Real:
    if exponent == _ZERO or base == _ONE:
        return _ONE
    if exponent.is_rational and exponent.constant.q == 1:
        return _whole_power(base, int(exponent.constant.p))
    if (side := rounding.sign(base)) < 0:
        raise InputError("a negative value has no real power unless the exponent is a whole number")
    if side == 0:
        return _ZERO if rounding.sign(exponent) > 0 else _ONE / base
    if not (base.is_rational and exponent.is_rational) or base.constant.height_bits() > _ROOTED:
        return Real.of(Power(base, exponent))
    if exponent == Real.of(HALF) and base.constant.height_bits() <= _FACTORED:
        return _square_root(base.constant)
    return gammas(powers=[(plain(base.constant), plain(exponent.constant))]).simplest()


def _whole_power(base: Real, n: int) -> Real:
    if n < 0:
        return _ONE / _whole_power(base, -n)
    if base.is_rational and (n <= _MULTIPLIED_OUT or n * base.constant.height_bits() <= 100 * limits.VALUE_BITS):
        return Real(base.constant**n)
    if n <= _MULTIPLIED_OUT or base == _ZERO:
        return math.prod([base] * min(n, _MULTIPLIED_OUT), start=_ONE)
    side = rounding.sign(base)
    return Real.of(Power(base * side, Real.of(n))) * (side if n % 2 else 1)


def _square_root(x: fmpq) -> Real:
    """A square root as a textbook writes it: √(3/200) is √6/20."""
    outside, inside = fmpz(1), fmpz(1)
    for factor, count in (x.p * x.q).factor_smooth(20):
        outside *= factor ** (count // 2)
        inside *= factor ** (count % 2)
    return gammas(powers=[(int(inside), HALF)]).solve() * fmpq(outside, x.q)
