"""Expectations over the endings of a trial, with their error bounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import arb

from exactbeta.core.numbers import enclosed
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths.arithmetic import FLOATS
from exactbeta.core.paths.forward import Endings

# Each of fewer than 2^30 states moves a probability by at most the floor, and an expectation by 2^11 times as much.
_FLOORS = Fraction(1, 2**280)


def float_bounds(value: float, roundings: float, floor_error: float) -> tuple[Fraction, Fraction]:
    """Bounds on a float's true value. k roundings are a relative error below 1.01 k 2⁻⁵³ while that is under 1%."""
    exact = Fraction(value)
    error = exact * Fraction(math.ceil(1.01 * roundings), 2**53) + _FLOORS + Fraction(floor_error) if value else 0
    return max(exact - error, Fraction(0)), exact + error


class Expectations:
    """The chance of each ending, at one pair of true rates, and the expectations that follow."""

    def __init__(self, endings: Endings, rates: Sequence[Number]) -> None:
        self._endings, self._chances = endings, endings.chances(rates)
        self._possible = ~(self._chances == 0)

    def expected(self, values: Sequence[int]) -> Real:
        """The mean of a quantity with these values at the endings. It is measured from its nearer extreme."""
        x = np.array(values)[self._possible]
        low, high = int(x.min()), int(x.max())
        if low == high:
            return Real.of(low)
        chances = self._chances[self._possible]
        if self._endings.arithmetic is not FLOATS:
            over, under = chances @ (x - low).astype(object), chances @ (high - x).astype(object)
            if not isinstance(over, arb):
                return Real.of(low + over)
            return low + enclosed.of_ball(over) if over < under else high - enclosed.of_ball(under)
        over, under = math.fsum(chances * (x - low)), math.fsum(chances * (high - x))
        # Each arm's binomial probability has 3n + 12 roundings, and the sum along that arm n + 1.
        roundings = self._endings.roundings + 4 * len(self._endings.factorials.mantissa) + 30
        distance = enclosed.between(
            *float_bounds(min(over, under), roundings, self._endings.floor_error * (high - low))
        )
        return low + distance if over < under else high - distance
