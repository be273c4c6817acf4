"""The three kinds of number that a table can hold: fractions, balls and floats."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, rational
from exactbeta.core.numbers.real import Real

Array: TypeAlias = NDArray[Any]
"""An array of floats, or of `fmpq` or `arb` objects, for which NumPy has no type."""

Flags: TypeAlias = NDArray[np.bool_]
Index: TypeAlias = int | slice | NDArray[np.intp] | tuple[int | slice | NDArray[np.intp] | None, ...]

Scalar: TypeAlias = Any
"""An `fmpq` or an `arb`, as its arithmetic has it."""

BITS = 128
"""The precision at which all this runs: a million operations on balls still leave 100 bits."""

FLOOR = 2.0**-330
"""A positive float is raised to this, so a product of three never underflows and only a true 0 is 0."""

_MODERATE = 300  # bits either side of 1 within which three factors need no separate exponent
_VANISHING = -(2**26)  # an exponent that no other factor can make up for, and far inside 32 bits
_RUN = 500  # mantissas, each at least 1/2, that can be multiplied without underflow


class NoFraction(Exception):
    """A value is irrational, or the fractions have outgrown their budget."""


@dataclass(frozen=True, slots=True)
class WideArray:
    """mantissa × 2^exponent, for factors beyond the range of a float. Exact numbers have the exponent 0."""

    mantissa: Array
    exponent: NDArray[np.int32] | int = 0

    def __getitem__(self, index: Index) -> WideArray:
        return WideArray(
            self.mantissa[index], self.exponent if isinstance(self.exponent, int) else self.exponent[index]
        )

    def __mul__(self, other: WideArray) -> WideArray:
        return WideArray(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: WideArray) -> WideArray:
        return WideArray(self.mantissa / other.mantissa, self.exponent - other.exponent)

    def plain(self) -> Array:
        return self.mantissa if isinstance(self.exponent, int) else np.ldexp(self.mantissa, self.exponent)

    def positive(self) -> Array:
        """The numbers as one array, with positive floats raised to the floor."""
        if self.mantissa.dtype == object:
            return self.mantissa
        return np.where(self.mantissa > 0, np.maximum(self.plain(), FLOOR), 0.0)

    def narrowed(self) -> WideArray:
        """The same numbers without exponents, if those are moderate; that doubles the speed."""
        return WideArray(self.plain()) if np.abs(self.exponent).max() <= _MODERATE else self


class Arithmetic:
    """Arithmetic in balls. Fractions and floats override what differs for them."""

    dtype: np.dtype[Any] = np.dtype(object)

    def scalar(self, x: Real | Number) -> Scalar:
        return rounding.enclose(x, 100) if isinstance(x, Real) else arb(rational(x))

    def wide(self, scalars: Iterable[Scalar]) -> WideArray:
        return WideArray(np.array(list(scalars), object))

    def table(self, values: Iterable[Real | Number]) -> Array:
        return self.wide(map(self.scalar, values)).positive()

    def products(self, factors: Iterable[Number]) -> WideArray:
        """The running products 1, x₀, x₀x₁, and so on."""
        return self.wide(itertools.accumulate(map(self.scalar, factors), operator.mul, initial=self.scalar(1)))

    def powers(self, xs: Sequence[Number], most: int) -> WideArray:
        """A row for each power from 0 to `most`, and a column for each x. In floats, x^k has 3k roundings."""
        return WideArray(np.cumprod([self.table([1] * len(xs)), *[self.table(xs)] * most], axis=0))

    def in_proportion(self, sizes: Sequence[WideArray]) -> Array:
        """A column for each size, so that every row totals 1."""
        columns = np.stack([size.mantissa for size in sizes], axis=1)
        return np.asarray(columns / columns.sum(axis=1, keepdims=True))

    def raised(self, table: Array, power: Number) -> Array:
        exponent = self.scalar(power)
        return np.asarray(np.frompyfunc(lambda x: x if x == 0 else x**exponent, 1, 1)(table))

    def clipped(self, table: Array, least: Number) -> Array:
        low, high = self.table([least, 1 - least])
        return np.asarray(np.frompyfunc(lambda x: low.max(x).min(high), 1, 1)(table))

    def finish(self, table: Array) -> None:
        """Finish a new table of states: floats are raised to the floor, and fractions are charged to their budget."""


class Fractions(Arithmetic):
    """Arithmetic in fractions, which raises `NoFraction` once it has spent `budget` nominal seconds."""

    def __init__(self, budget: float) -> None:
        self._left = budget

    def spend(self, count: float, bits: float) -> None:
        """Charge for `count` states of that many bits. A state takes about ten operations, each with a gcd."""
        self._left -= count * (8e-6 + 2e-5 * (bits / 1000) ** 1.5)
        if self._left < 0:
            raise NoFraction

    def scalar(self, x: Real | Number) -> Scalar:
        solved = Real.of(x).closed(limits.EXACT_FOR_DISPLAY)
        if solved is None or not solved.is_rational:
            raise NoFraction
        return solved.constant

    def raised(self, table: Array, power: Number) -> Array:
        if not isinstance(power, int):
            raise NoFraction
        return table**power

    def clipped(self, table: Array, least: Number) -> Array:
        return np.asarray(np.minimum(np.maximum(table, self.table([least])), self.table([1 - least])))

    def finish(self, table: Array) -> None:
        self.spend(table.size, sum(fmpq(x).height_bits() for x in table.flat) / table.size)


class FloatArithmetic(Arithmetic):
    """Arithmetic in floats. Each scalar is computed as a ball, and so counts as two roundings."""

    dtype = np.dtype(float)

    def wide(self, scalars: Iterable[Scalar]) -> WideArray:
        mantissas, exponents = [], []
        for x in scalars:
            whole, shift = x.mid().man_exp()
            mantissa, exponent = math.frexp(int(whole))
            mantissas.append(mantissa)
            exponents.append(max(exponent + int(shift), _VANISHING))
        return WideArray(np.array(mantissas), np.array(exponents, np.int32))

    def powers(self, xs: Sequence[Number], most: int) -> WideArray:
        base = self.wide(map(self.scalar, xs))
        mantissa, exponent = np.ones((most + 1, len(xs))), np.zeros((most + 1, len(xs)), np.int32)
        for k in range(0, most, _RUN):
            count = min(_RUN, most - k)
            run, shift = np.frexp(np.cumprod(np.tile(base.mantissa, (count, 1)), axis=0) * mantissa[k])
            mantissa[k + 1 : k + 1 + count] = run
            exponent[k + 1 : k + 1 + count] = exponent[k] + shift + np.outer(np.arange(1, count + 1), base.exponent)
        return WideArray(mantissa, exponent)

    def in_proportion(self, sizes: Sequence[WideArray]) -> Array:
        columns = np.stack([size.mantissa for size in sizes], axis=1)
        exponents = np.where(columns > 0, np.stack([size.exponent for size in sizes], axis=1), _VANISHING)
        scaled = WideArray(columns, (exponents - exponents.max(axis=1, keepdims=True)).astype(np.int32))
        return (scaled / WideArray(scaled.plain().sum(axis=1, keepdims=True))).positive()

    def raised(self, table: Array, power: Number) -> Array:
        return np.where(table > 0, np.maximum(table ** float(power), FLOOR), 0.0)

    def clipped(self, table: Array, least: Number) -> Array:
        return table.clip(*self.table([least, 1 - least]))

    def finish(self, table: Array) -> None:
        table[(table < FLOOR) & (table > 0)] = FLOOR


BALLS, FLOATS = Arithmetic(), FloatArithmetic()
