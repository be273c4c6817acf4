"""The operators that turn rates into events."""

from __future__ import annotations

from abc import abstractmethod
from fractions import Fraction
from typing import NoReturn

from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.errors import UsageError
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.rates import operands
from exactbeta.model.rates.gap import Gap
from exactbeta.model.rates.size import Size
from exactbeta.model.rates.uncertain import Uncertain

Terms = tuple[tuple[Marginal, Number], ...]

_FORMS = "compare a rate with a number or with one other rate: X > 0.5, X > Y, X - Y > 0.1 or X / Y > 1.5"


class Linear(Uncertain):
    """A constant plus multiples of rates."""

    @abstractmethod
    def _terms(self) -> tuple[Terms, Number]: ...

    def _plus(self, other: object, sign: int) -> Combination:
        terms, constant = self._terms()
        more, shift = other._terms() if isinstance(other, Linear) else ((), operands.constant(other, _FORMS))
        if any(rate.same_as(new) for rate, _ in terms for new, _ in more):
            raise operands.same_rate_twice()
        return Combination(terms + tuple([(rate, sign * k) for rate, k in more]), constant + sign * shift)

    def __add__(self, other: object) -> Combination:
        return self._plus(other, 1)

    __radd__ = __add__

    def __sub__(self, other: object) -> Combination:
        return self._plus(other, -1)

    def __rsub__(self, other: object) -> Combination:
        return (-self)._plus(other, 1)

    def __neg__(self) -> Combination:
        return self * -1

    def __mul__(self, other: object) -> Combination:
        terms, constant = self._terms()
        factor = operands.constant(other, _FORMS)
        return Combination(tuple((rate, k * factor) for rate, k in terms if factor), constant * factor)

    __rmul__ = __mul__

    def __truediv__(self, other: object) -> Combination | Gap:
        if isinstance(other, Linear):
            return self._over(other)
        if not (divisor := operands.constant(other, _FORMS)):
            raise UsageError("a rate cannot be divided by 0")
        return self * Fraction(1, divisor)

    def _over(self, other: Linear) -> Gap:
        """kX/Y, or (kX + lY)/Y, which is the same with a shift."""
        (terms, constant), (below, shift) = self._terms(), other._terms()
        if constant or shift or len(below) != 1:
            raise UsageError(_FORMS)
        ((y, divisor),) = below
        same = sum(k for rate, k in terms if rate.same_as(y))
        match [(rate, k) for rate, k in terms if not rate.same_as(y)]:
            case [(x, k)]:
                return Gap((x, y), q.Contrast("ratio", plain(Fraction(k, divisor)), plain(Fraction(same, divisor))))
            case []:
                raise operands.same_rate_twice()
        raise UsageError(_FORMS)

    def __abs__(self) -> Size:
        return Size(self)

    def _unsupported(self, *_: object) -> NoReturn:
        raise UsageError(_FORMS)

    def _unbracketed(self, other: object) -> NoReturn:
        raise UsageError("put brackets round each condition: (X > 0.2) & (X < 0.6)")

    __rtruediv__ = __pow__ = _unsupported
    __and__ = __rand__ = _unbracketed

    def _compare(self, other: object, above: bool, strict: bool) -> q.Event:
        difference = self._plus(other, -1)
        terms, constant = difference.terms, difference.constant
        if not 1 <= len(terms) <= 2 or (len(terms) == 2 and terms[0][1] * terms[1][1] > 0):
            raise UsageError(_FORMS)
        rate, lead = terms[0]
        above ^= lead < 0
        bound = plain(Fraction(-constant, lead)) if constant else 0
        if len(terms) == 1:
            return q.Within((rate,), bound, None, strict) if above else q.Within((rate,), None, bound, True, strict)
        rival, k = terms[1]
        return q.Compare((rate, rival), above, strict, 1 if k == -lead else plain(Fraction(-k, lead)), bound)


class Combination(Linear):
    _internal = "constant terms"

    def __init__(self, terms: Terms, constant: Number) -> None:
        self.terms, self.constant = terms, constant

    def _terms(self) -> tuple[Terms, Number]:
        return self.terms, self.constant

    def __repr__(self) -> str:
        try:
            return repr(Gap(*self.quantity()))
        except UsageError:
            return "a combination of rates; compare it to make an event, as in X > 1.5 * Y + 0.1"

    def quantity(self) -> tuple[tuple[Marginal, ...], q.Contrast]:
        if len(self.terms) != 2 or self.terms[0][1] != -self.terms[1][1]:
            raise UsageError("summaries are for a rate, or for X - Y, X / Y or odds_ratio(X, Y) times and plus numbers")
        (x, slope), (y, _) = self.terms if self.terms[0][1] > 0 else self.terms[::-1]
        return (x, y), q.Contrast("difference", slope, self.constant)
