"""Ratios and odds ratios as users hold them."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from exactbeta.core.numbers.conversions import plain
from exactbeta.document.blocks import words
from exactbeta.errors import UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names
from exactbeta.model.rates.operands import constant, same_rate_twice
from exactbeta.model.rates.size import Size
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.notation.printers import legible


class Gap(Uncertain):
    """A contrast of two rates. Numbers can be added to it, multiply it, and be compared with it."""

    _internal = "contrast rates"

    def __init__(self, rates: tuple[Marginal, ...], contrast: q.Contrast) -> None:
        self.rates, self.contrast = rates, contrast

    def quantity(self) -> tuple[tuple[Marginal, ...], q.Contrast]:
        return self.rates, self.contrast

    def __add__(self, other: object) -> Gap:
        return Gap(self.rates, replace(self.contrast, shift=plain(self.contrast.shift + constant(other))))

    def __mul__(self, other: object) -> Gap:
        if not (k := constant(other)):
            raise UsageError("multiplying by 0 leaves nothing uncertain; use another number")
        slope, shift = plain(k * self.contrast.slope), plain(k * self.contrast.shift)
        return Gap(self.rates, replace(self.contrast, slope=slope, shift=shift))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Gap:
        return self * -1

    def __sub__(self, other: object) -> Gap:
        return self + -constant(other)

    def __rsub__(self, other: object) -> Gap:
        return -self + other

    def __truediv__(self, other: object) -> Gap:
        if not (divisor := constant(other)):
            raise UsageError("a ratio cannot be divided by 0")
        return self * Fraction(1, divisor)

    def __rtruediv__(self, other: object) -> NoReturn:
        raise UsageError("to invert a ratio, exchange its rates, as in Y / X")

    def __abs__(self) -> Size:
        return Size(self)

    def _compare(self, other: object, above: bool, strict: bool) -> q.Event:
        return q.Band.one_sided(self.rates, self.contrast, constant(other), above, strict)

    def __repr__(self) -> str:
        noun = words(self.contrast.noun(Names(self.rates)))
        return legible(f"{noun}; ask for its mean() or interval(), or compare it with a number")


def odds_ratio(x: object, y: object) -> Gap:
    """The odds of X, which are X/(1 - X), over those of Y.

    >>> from exactbeta import Beta, P, odds_ratio
    >>> P(odds_ratio(Beta(3, 2), Beta(2, 3)) > 2)
    ≈ 0.576749479143398
    """
    if not isinstance(x, Marginal) or not isinstance(y, Marginal):
        raise UsageError(f"odds_ratio needs two rates, such as Beta(3, 2), not {quoted(x)} and {quoted(y)}")
    if x.same_as(y):
        raise same_rate_twice()
    return Gap((x, y), q.Contrast("odds ratio"))
