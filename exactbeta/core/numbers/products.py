"""A product of many values, kept flat."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb

from exactbeta.core.numbers.conversions import SPARE_BITS, precision
from exactbeta.core.numbers.real import Atom, ExactForm, Real
from exactbeta.core.numbers.searched_values import FLOAT_BITS
from exactbeta.core.numbers.sums import reducing_cost

_OPEN = 4  # irrational factors whose product is still worth writing out
_NEARLY = 1e-3  # a product this near 1 may be shown by its distance from 1
_SHORT = 20_000  # bits in all the fractions together, below which multiplying them takes no time


def product(factors: Sequence[Real]) -> Real:
    if any(factor.is_rational and not factor.constant for factor in factors):
        return Real.of(0)
    whole = LongProduct(tuple(factors))
    value = whole.multiplied() if whole.irrational() <= _OPEN and whole.bits() <= _SHORT else Real.of(whole)
    if whole.irrational() > 1 and all(
        abs((1 - factor).ball(FLOAT_BITS)) < _NEARLY / len(factors) for factor in factors
    ):
        return 1 - Real.of(Shortfall(value, whole.factors))
    return value


@dataclass(frozen=True, eq=False)
class Shortfall(Atom):
    """1 less a product of factors that are all near 1, from their own shortfalls, so that nothing cancels."""

    of: Real
    factors: tuple[Real, ...]

    def enclose(self, bits: int) -> arb:
        found = arb(0)
        with precision(bits + SPARE_BITS + len(self.factors).bit_length()):
            for factor in self.factors:
                found += (1 - factor).ball(bits) * (1 - found)
        return found

    def exact_form(self) -> ExactForm | None:
        return self.of.exact_form()

    def solve(self) -> Real:
        return 1 - self.of.solve()


@dataclass(frozen=True, eq=False)
class LongProduct(Atom):
    factors: tuple[Real, ...]

    def inner(self) -> list[Real]:
        return list(self.factors)

    def irrational(self) -> int:
        return sum(not factor.is_rational for factor in self.factors)

    def bits(self) -> int:
        return sum(factor.constant.height_bits() for factor in self.factors)

    def enclose(self, bits: int) -> arb:
        bits += len(self.factors).bit_length()
        with precision(bits + SPARE_BITS):
            return math.prod((factor.ball(bits) for factor in self.factors), start=arb(1))

    def exact_form(self) -> ExactForm | None:
        return None if self.irrational() else ExactForm(2 * reducing_cost(self.bits()), True)

    def multiplied(self) -> Real:
        """The product, taken in pairs, so that the two sides of each multiplication are about as long."""
        level = list(self.factors) or [Real.of(1)]
        while len(level) > 1:
            level = [x * y for x, y in zip(level[::2], level[1::2])] + level[len(level) & ~1 :]
        return level[0]

    def solve(self) -> Real:
        return self.multiplied()
