"""Exact finite sums and products by binary splitting, and what they cost."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz, fmpz_poly

from exactbeta.core.numbers import Number, precision
from exactbeta.progress import Progress

# (P, Q, T) for a run of terms: they total T/Q times the first, and the next is P/Q times the first.
# The entries are integers, balls, or polynomials in the index at which the run starts.
_Run: TypeAlias = tuple[Any, Any, Any]

_BLOCK = 16
_STRIPPED = (128, 2048)


def splitting_cost(bits: float) -> float:
    """Nominal seconds for a sum whose term ratios hold `bits` bits in all."""
    return float(0.6 * (bits / 12e6) ** 1.2)


def reducing_cost(bits: float) -> float:
    """Nominal seconds to bring a fraction of `bits` bits to lowest terms."""
    return float(0.18 * (bits / 1.76e6) ** 1.3)


def rising(x: Number, n: int) -> fmpq:
    """x (x+1) … (x+n-1)."""

    def product(factors: range) -> fmpz:
        if len(factors) <= 32:
            return fmpz(math.prod(factors))
        return product(factors[: len(factors) // 2]) * product(factors[len(factors) // 2 :])

    p, q = x.numerator, x.denominator
    return fmpq(fmpz(p).rising(n) if q == 1 else product(range(p, p + n * q, q)), fmpz(q) ** n)


def binomial(n: int, k: int) -> fmpz:
    """C(n, k). GMP's own takes quadratic time where k is large but far below n."""
    k = min(k, n - k)
    return fmpz(n - k + 1).rising(k) // fmpz.fac_ui(fmpz(k)) if 5000 < k <= n // 16 else fmpz.bin_uiui(n, k)


def _run(up: Callable[[Any], Any], down: Callable[[Any], Any], start: Any, count: int) -> _Run:
    p, q, t = 1, 1, 0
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
        self._up = self._factor(ups, z.numerator * math.prod(v.denominator for v in downs))
        self._down = self._factor(downs, z.denominator * math.prod(u.denominator for u in ups))
        self._pairs = min(sum(x.denominator == 1 for x in side) for side in (ups, downs))
        self._bits = bits
        self._block: _Run | None = None

    @staticmethod
    def _factor(shifts: Sequence[Number], scale: int) -> Callable[[Any], Any]:
        lines = [(x.numerator, x.denominator) for x in shifts]
        return lambda k: math.prod([p + q * k for p, q in lines], start=scale)

    def sum(self, count: int) -> tuple[Any, Any]:
        if count <= _BLOCK:
            _, q, t = _run(self._up, self._down, 0, count)
            return t, q
        if count > 8 * _BLOCK:  # polynomials move the innermost loop into FLINT
            self._block = _run(self._up, self._down, fmpz_poly([0, 1]), _BLOCK)
        self._count = count
        with Progress("exact sum", count * max(1, count.bit_length() - 12)) as self._progress:
            _, q, t = self._split(0, count)
        return t, q

    def _split(self, start: int, count: int) -> _Run:
        if count == _BLOCK and self._block:
            k = fmpz(start)
            return self._block[0](k), self._block[1](k), self._block[2](k)
        if count <= _BLOCK:
            p, q, t = _run(self._up, self._down, start, count)
            return fmpz(p), fmpz(q), fmpz(t)
        half = 1 << (count - 1).bit_length() - 1
        p, q, t = self._split(start, half)
        p2, q2, t2 = self._split(start + half, count - half)
        if isinstance(q, fmpz) and 2 * q.bit_length() > self._bits:
            p, q, t = arb(p), arb(q), arb(t)
        p, q, t = p * p2 if start + count < self._count else 0, q * q2, t * q2 + p * t2
        if count in _STRIPPED and isinstance(q, fmpz):
            factor = _new_factor(count, self._pairs)
            p, q, t = p // factor, q // factor, t // factor
        if count >= 4096:
            self._progress.advance(count)
        return p, q, t


def hypergeometric(ups: Sequence[Number], downs: Sequence[Number], count: int, z: Number = 1) -> fmpq:
    """The first `count` terms of Σ_k z^k Π (u)_k / Π (v)_k."""
    return fmpq(*_Splitter(ups, downs, z, math.inf).sum(count))


def integer_sum(first: fmpz, ups: Sequence[int], downs: Sequence[int], count: int, bits: int) -> fmpz:
    """`first` times that sum, known to be an integer below 2^bits: no step need be more precise than that."""
    with precision(bits + 64):
        t, q = _Splitter(ups, downs, 1, bits + 64).sum(count)
        if not isinstance(q, arb):
            return fmpz(first * t // q)
        answer = (t * first / q).unique_fmpz()
    assert answer is not None
    return fmpz(answer)
