"""Exact numbers and Arb balls, and the conversions between them."""

from __future__ import annotations

import math
import threading
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpz

Number: TypeAlias = int | Fraction
"""An exact input. A whole number is always an `int`."""

Shapes: TypeAlias = tuple[Number, Number]

HALF = Fraction(1, 2)
LOG2 = math.log(2)

# Extra working bits for a short calculation, so that its own roundings are a millionth of the error aimed at.
SPARE_BITS = 20

_FLINT = threading.RLock()


def plain(x: Number | fmpq) -> Number:
    """The fraction as a `Number`: an `int` if it is whole."""
    if x.denominator == 1:
        return int(x.numerator)
    return x if type(x) is Fraction else Fraction(int(x.numerator), int(x.denominator))


def whole(*numbers: Number) -> bool:
    return all(x.denominator == 1 for x in numbers)


def rational(x: Number | fmpz | fmpq) -> fmpq:
    if isinstance(x, fmpq):
        return x
    return fmpq(x.numerator, x.denominator)


def sign(x: Number | fmpq) -> int:
    return 1 if x > 0 else -1 if x < 0 else 0


def absolute(x: Number) -> Number:
    return x if x >= 0 else -x


def height_bits(*numbers: Number) -> int:
    """The bits in the longest numerator or denominator."""
    return max(max(abs(x.numerator), x.denominator).bit_length() for x in numbers)


def log(x: Number) -> float:
    """The logarithm as a float, also where `x` itself would underflow."""
    return math.log(x.numerator) - math.log(x.denominator) if x else -math.inf


def log_sigmoid(u: float) -> float:
    """The log of the rate whose logit is u."""
    return min(u, 0) - math.log1p(math.exp(-abs(u)))


def bits_below_one(x: Number) -> int:
    """What is lost when a number this small is found as a difference of numbers near 1."""
    return math.ceil(-log(x) / LOG2)


def ball(x: Number) -> arb:
    return arb(x) if isinstance(x, int) else arb(x.numerator) / x.denominator


def within(radius: arb | int) -> arb:
    """The ball of all numbers no larger than `radius` in size."""
    return arb(0, 1) * radius


def sigmoid(u: arb) -> arb:
    """The rate whose logit is u, which may be infinite."""
    if u.is_exact() and not u.is_finite():
        return arb(int(u > 0))
    return 1 / (1 + (-u).exp())


def log_beta(a: Number, b: Number) -> arb:
    return _log_beta(a, b, ctx.prec)


@lru_cache(4)  # each step of a search asks for the same few
def _log_beta(a: Number, b: Number, _bits: int) -> arb:
    return ball(a).lgamma() + ball(b).lgamma() - ball(a + b).lgamma()


def float_log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def float_digamma(x: float) -> float:
    with precision(53):
        return float(arb(x).digamma())


def decimal_bits(digits: int) -> int:
    """The bits at which rounding to that many digits is first tried: ten to spare, so one try in 1,000 fails."""
    return math.ceil(digits * math.log2(10)) + 10


def guard_bits(size: float) -> int:
    """The bits that cancel when logarithms of Gamma values at about `size` are combined, and 16 for the logarithm."""
    return 16 + int(size + 1).bit_length()


def slowdown(bits: int) -> float:
    """The cost of ball arithmetic at this precision over its cost at a low one, fitted to timings."""
    return float(1 + (bits / 400) ** 1.6)


class precision:
    """Work at `bits` bits, with power series cut at `terms` terms.

    python-flint keeps both settings for the whole process, so threads take turns and the settings are restored.
    """

    def __init__(self, bits: int, terms: int = 10) -> None:
        self._wanted = bits, terms

    def __enter__(self) -> None:
        _FLINT.acquire()
        self._saved = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = self._wanted

    def __exit__(self, *_: object) -> None:
        ctx.prec, ctx.cap = self._saved
        _FLINT.release()
