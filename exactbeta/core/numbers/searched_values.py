"""What the values that are found by a search have in common."""

from __future__ import annotations

import math
from fractions import Fraction

from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.core.numbers.real import Atom, ExactForm, Real

FLOAT_BITS = 60  # bits that show a float
SMALL_SHAPES = 200  # a + b up to which trying a fraction in the exact equation is instant

_SIMPLE = 10**6  # the largest denominator tried: two such fractions differ by far more than a float's error


class Root(Atom):
    """The solution of an equation. It has an exact form only where one is recognised."""

    method = "Newton's method"
    reach = 256  # every try is a whole search, so fewer are made than for a series

    def recognised(self) -> Real | None:
        """The exact value, if it is proved at little cost."""
        return None

    def simple_fraction(self) -> Number | None:
        """The fraction with a small denominator that the value appears to be, for an exact test to confirm."""
        near = float(self.ball(FLOAT_BITS))
        if not near or not math.isfinite(near):
            return None
        guess = Fraction(near).limit_denominator(_SIMPLE)
        return plain(guess) if math.isclose(guess, near, rel_tol=1e-15) else None

    def exact_form(self) -> ExactForm | None:
        closed = self.once("recognised", self.recognised)
        return ExactForm(0, closed.is_rational) if closed else None

    def solve(self) -> Real:
        closed = self.once("recognised", self.recognised)
        assert closed
        return closed
