"""Exact finite sums and products by binary splitting, and what they cost."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias, TypeVar

from flint import arb, fmpq, fmpz, fmpz_poly

from exactbeta.core.numbers.conversions import Number, precision
from exactbeta.progress import Progress

# (P, Q, T) for a run of terms: they total T/Q times the first, and the next is P/Q times the first.
# The entries are integers, or balls once they outgrow the precision that is needed.
_Entry: TypeAlias = fmpz | arb
_Run: TypeAlias = tuple[_Entry, _Entry, _Entry]

# Where a run starts: an index, or a polynomial's variable that stands for any index.
_Index = TypeVar("_Index", int, fmpz_poly)

_BLOCK = 16  # terms that a plain loop sums faster than splitting does
_STRIPPED = (128, 2048)  # run lengths at which dividing out the common factor repays the division
_REPORTED = 12  # runs of 2^12 terms and more take long enough to move the progress bar
_SPARE = 64  # bits that absorb the roundings of a sum in balls, of which there are a few for each of log n levels


def splitting_cost(bits: float) -> float:
    """Nominal seconds for a sum whose term ratios hold `bits` bits in all; fitted to timings."""
    return float(0.6 * (bits / 12e6) ** 1.2)


def reducing_cost(bits: float) -> float:
    """Nominal seconds to bring a fraction of `bits` bits to lowest terms; fitted to timings."""
    return float(0.18 * (bits / 1.76e6) ** 1.3)


def rising(x: Number, n: int) -> fmpq:
    """x (x+1) … (x+n-1)."""

    def product(factors: range) -> fmpz:
        if len(factors) <= 2 * _BLOCK:
            return fmpz(math.prod(factors))
        return product(factors[: len(factors) // 2]) * product(factors[len(factors) // 2 :])

    p, q = x.numerator, x.denominator
    return fmpq(fmpz(p).rising(n) if q == 1 else product(range(p, p + n * q, q)), fmpz(q) ** n)


def binomial(n: int, k: int) -> fmpz:
    """C(n, k). GMP's own takes quadratic time where k is large but far below n: above 5,000 and below n/16."""
    k = min(k, n - k)
    if 5000 < k <= n // 16 or (k >= 0 and n >= 2**32):  # a C long has 32 bits in a browser, and on Windows
        return fmpz(n - k + 1).rising(k) // fmpz.fac_ui(fmpz(k))
    return fmpz.bin_uiui(n, k)


class _Factor:
    """k ↦ scale × Π (x + k), without the denominators of the shifts x."""

    def __init__(self, shifts: Sequence[Number], scale: int) -> None:
        self._lines, self._scale = [(x.numerator, x.denominator) for x in shifts], scale

    def __call__(self, k: _Index) -> _Index:
        product = k * 0 + self._scale
        for p, q in self._lines:
            product *= k * q + p
        return product


def _run(up: _Factor, down: _Factor, start: _Index, count: int) -> tuple[_Index, _Index, _Index]:
    t = start * 0
    p = q = t + 1
    for i in range(count):
        below = down(start + i)
        p, q, t = p * up(start + i), q * below, (t + p) * below
    return p, q, t


def _common_factor(count: int) -> fmpz:
    """count!/lcm(1 … count), which divides (x)_k (y)_(count-k) for all integers x, y and k."""
    return fmpz.fac_ui(fmpz(count)) // math.lcm(*range(1, count + 1))


@cache
def _new_factor(count: int, pairs: int) -> fmpz:
    """The part of a run's common factor that its shorter runs have not already lost."""
    lost = math.prod(_new_factor(short, pairs) ** (count // short) for short in _STRIPPED if short < count)
    factor = _common_factor(count) ** pairs
    return factor // factor.gcd(lost)


class _Splitter:
    """Σ_k z^k Π (u)_k / Π (v)_k, with as many u as v."""

    def __init__(self, ups: Sequence[Number], downs: Sequence[Number], z: Number, bits: float) -> None:
        self._up = _Factor(ups, z.numerator * math.prod(v.denominator for v in downs))
        self._down = _Factor(downs, z.denominator * math.prod(u.denominator for u in ups))
        self._pairs = min(sum(x.denominator == 1 for x in side) for side in (ups, downs))
        self._bits = bits
        self._block: tuple[fmpz_poly, fmpz_poly, fmpz_poly] | None = None

    def sum(self, count: int) -> tuple[_Entry, _Entry]:
        if count > 8 * _BLOCK:  # polynomials move the innermost loop into FLINT
            self._block = _run(self._up, self._down, fmpz_poly([0, 1]), _BLOCK)
        self._count = count
        with Progress("exact sum", count * max(1, count.bit_length() - _REPORTED)) as self._progress:
            _, q, t = self._split(0, count)
        return t, q

    def _split(self, start: int, count: int) -> _Run:
        if count == _BLOCK and self._block:
            k = fmpz(start)
            return self._block[0](k), self._block[1](k), self._block[2](k)
        if count <= _BLOCK:
            above, below, total = _run(self._up, self._down, start, count)
            return fmpz(above), fmpz(below), fmpz(total)
        half = 1 << (count - 1).bit_length() - 1
        p, q, t = self._split(start, half)
        p2, q2, t2 = self._split(start + half, count - half)
        if isinstance(q, fmpz) and 2 * q.bit_length() > self._bits:
            p, q, t = arb(p), arb(q), arb(t)
        p, q, t = p * p2 if start + count < self._count else fmpz(0), q * q2, t * q2 + p * t2
        if count in _STRIPPED and isinstance(p, fmpz) and isinstance(q, fmpz) and isinstance(t, fmpz):
            factor = _new_factor(count, self._pairs)
            p, q, t = p // factor, q // factor, t // factor
        if count >= 1 << _REPORTED:
            self._progress.advance(count)
        return p, q, t


def hypergeometric(ups: Sequence[Number], downs: Sequence[Number], count: int, z: Number = 1) -> fmpq:
    """The first `count` terms of Σ_k z^k Π (u)_k / Π (v)_k."""
    t, q = _Splitter(ups, downs, z, math.inf).sum(count)
    assert isinstance(t, fmpz) and isinstance(q, fmpz)
    return fmpq(t, q)


def integer_sum(first: fmpz, ups: Sequence[int], downs: Sequence[int], count: int, bits: int) -> fmpz:
    """`first` times a `hypergeometric` sum, known to be an integer below 2^bits, so no step need be more precise."""
    with precision(bits + _SPARE):
        t, q = _Splitter(ups, downs, 1, bits + _SPARE).sum(count)
        if isinstance(t, fmpz) and isinstance(q, fmpz):
            return first * t // q
        answer = (arb(t) * first / q).unique_fmpz()
    assert answer is not None
    return fmpz(answer)
