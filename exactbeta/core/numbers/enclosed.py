"""A value that is known to lie in one ball, and cannot be refined."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exactbeta.core.numbers.conversions import ball, precision
from exactbeta.core.numbers.real import Atom, Real

_BITS = 200  # for the ends, which come from balls of 128 bits or from floats

Binary: TypeAlias = tuple[int, int]
"""A mantissa and an exponent of 2. As a fraction, a far tail could have a billion digits."""


@dataclass(frozen=True)
class Enclosed(Atom):
    """A value known only by its bounds. Two in one ball may differ, so they are equal only if `definition` is too."""

    low: Binary
    high: Binary
    definition: object = field(default_factory=object, hash=False, repr=False)

    method = "a sum over every path"
    reach = 0

    def is_limited(self) -> bool:
        return True

    def enclose(self, bits: int) -> arb:
        with precision(max(bits, _BITS)):
            low, high = (arb(mantissa) * arb(2) ** exponent for mantissa, exponent in (self.low, self.high))
            return low.union(high)


def _binary(end: arb) -> Binary:
    mantissa, exponent = end.man_exp()
    return int(mantissa), int(exponent)


def of_ball(x: arb) -> Real:
    if x.is_exact() and (whole := x.unique_fmpz()) is not None:
        return Real.of(whole)
    with precision(_BITS):
        return Real.of(Enclosed(_binary(x.lower()), _binary(x.upper())))


def between(low: Fraction, high: Fraction) -> Real:
    with precision(_BITS):
        return Real.of(low) if low == high else of_ball(ball(low).union(ball(high)))


def defined_by(definition: object, value: Real) -> Real:
    """The value, which now equals any other that is computed alike from a definition that fixes it."""
    if value.is_rational:
        return value
    ((atom, weight),) = value.terms.items()
    assert isinstance(atom, Enclosed)
    return Real(value.constant, {replace(atom, definition=(definition, value.constant, weight)): weight})
