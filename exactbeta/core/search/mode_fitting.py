"""The Beta distribution with a given mode m and one given quantile.

Its shapes are a = 1 + m k and b = 1 + (1 − m) k. As k grows from 0, the CDF at x goes from x, which is the uniform
distribution's, to 0 if x is below the mode and to 1 if it is above. It need not do so steadily, so a k is sought only
where those two ends lie on opposite sides of p. Halving then keeps a k on each side, by proved signs.
"""

from __future__ import annotations

from fractions import Fraction

from exactbeta import limits
from exactbeta.core.arms import one_arm
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, Shapes, plain
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError, LimitError, UndecidedError

_HALVINGS = 200


def from_mode(mode: Number, p: Number, x: Number, digits: int) -> Shapes:
    """The shapes, correctly rounded to that many significant digits, for which F(x) = p."""
    if x == mode or p == x or (p < x) != (x < mode):
        raise InputError(
            "this mode and quantile may fit no Beta, or two; give a quantile below the mode whose probability "
            "is less than its rate, as in Q(0.05) = 0.7, or one above the mode whose probability is greater"
        )

    def shapes(k: Number) -> Shapes:
        return plain(1 + mode * k), plain(1 + (1 - mode) * k)

    def rounded(k: Number) -> Shapes:
        a, b = (plain(Fraction(rounding.significant(Real.of(shape), digits))) for shape in shapes(k))
        return a, b

    def past(k: Number) -> int:
        """1 if that k is too large, −1 if it is too small, and 0 if it fits."""
        return rounding.sign(one_arm.cdf(*shapes(k), x) - p) * (1 if x > mode else -1)

    low, high = Fraction(0), Fraction(1)
    while (side := past(high)) < 0:
        low, high = high, 2 * high
        if high > limits.MAX_SHAPE:
            raise LimitError("no Beta with shapes up to 2e10 has this mode and quantile; put them further apart")
    middle = high
    for _ in range(_HALVINGS):
        if side == 0 or rounded(low) == rounded(high):
            return rounded(middle)
        side = past(middle := (low + high) / 2)
        low, high = (middle, high) if side < 0 else (low, middle)
    raise UndecidedError("a shape lies halfway between two roundings; ask for one digit more")
