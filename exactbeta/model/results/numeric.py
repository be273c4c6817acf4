"""A `Real` as a Python number: arithmetic, comparison, rounding and conversion."""

from __future__ import annotations

import math
import numbers
import operator
from abc import abstractmethod
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self, TypeAlias

from exactbeta.completion import Completed
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.powers import power
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.reading.values.inputs import ForeignNumber, Symbolic, as_typed

Outcome: TypeAlias = Any
"""Of arithmetic: a result; or a float, a complex number or a SymPy expression, if the other operand is one."""

Operator: TypeAlias = Callable[[ForeignNumber, ForeignNumber], ForeignNumber]

ROUNDED = 2**127 - 1  # a prime: in a denominator, it shows that a rounded value has gone into a fraction
_WRITTEN_OUT = 10**5  # a Decimal with a larger exponent is not expanded into a fraction


def _kind(x: ForeignNumber) -> str:
    """NumPy's letter for the kind of one of its numbers; nothing for an array or any other object."""
    return "" if getattr(x, "ndim", 0) else getattr(getattr(x, "dtype", None), "kind", "")


def _is_float(x: ForeignNumber) -> bool:
    return isinstance(x, float) or _kind(x) == "f"


def _is_finite(x: ForeignNumber) -> bool:
    return x.is_finite() if isinstance(x, Decimal) else not _is_float(x) or math.isfinite(x)


def _operand(x: ForeignNumber) -> Real | None:
    """Another number's value. A float means what was typed, so 0.95 is 19/20."""
    if isinstance(x, Numeric):
        return x.value
    if _is_float(x):
        return Real.of(as_typed(x, "a float"))
    if _kind(x) == "b":
        return Real.of(int(x))
    if isinstance(x, Decimal) and abs(exponent := int(x.as_tuple().exponent)) > _WRITTEN_OUT:
        return Real.of(gammas(powers=[(10, exponent)])) * int(Decimal((*x.as_tuple()[:2], 0)))
    if isinstance(x, Decimal):
        return Real.of(Fraction(x))
    if isinstance(x, numbers.Rational):
        return Real.of(x if isinstance(x, int | Fraction) else Fraction(int(x.numerator), int(x.denominator)))
    return None


def _floor(x: Real) -> int:
    nearest = int(rounding.fixed(x, 0))
    return nearest - (rounding.sign(x - nearest) < 0)


def _arithmetic(plainly: Operator, exactly: Operator | None = None) -> tuple[Operator, Operator]:
    """An operator and its reflection. With a float the outcome is a float, rounded once."""

    def forward(self: Numeric, other: ForeignNumber, order: int = 1) -> Outcome:
        if hasattr(other, "free_symbols") or any(isinstance(x, Numeric) and x.symbolic for x in (self, other)):
            return plainly(*(self._sympy_(), other._sympy_() if isinstance(other, Numeric) else other)[::order])
        if isinstance(other, complex) or _kind(other) == "c":
            return plainly(*(float(self), other)[::order])
        if not _is_finite(other):
            return plainly(*(float(self), float(other))[::order])
        if (value := _operand(other)) is None:
            return NotImplemented
        outcome = (exactly or plainly)(*(self.value, value)[::order])
        # A float as an exponent is exact, and the power of a tiny value may be too small for a float.
        if _is_float(other) and exactly is not power:
            return rounding.to_float(outcome)
        operands = self, other if isinstance(other, Numeric) else value
        return self.derived(outcome, plainly if exactly in (None, power) else None, *operands[::order])

    return forward, lambda self, other: forward(self, other, -1)


def _comparison(apply: Callable[[ForeignNumber, ForeignNumber], bool]) -> Callable[[Numeric, object], bool]:
    def compare(self: Numeric, other: ForeignNumber) -> ForeignNumber:
        if not _is_finite(other):
            return apply(0.0, float(other))
        if (value := _operand(other)) is None:
            return NotImplemented
        if self.value.is_rational and value.is_rational:
            return apply(self.value.constant, value.constant)
        return apply(rounding.sign(self.value - value), 0)

    return compare


class Numeric(Completed, numbers.Real):
    _internal = "as_integer_ratio conjugate derived imag real round symbolic value"

    # Above that of NumPy's numbers and below that of its arrays. A number on the left then defers to our operators,
    # and is read as typed; NumPy would first widen a float32 0.95 to 0.949999988.
    __array_priority__ = -1

    symbolic = False
    value: Real

    @abstractmethod
    def derived(self, value: Real, operation: Operator | None, *operands: Numeric | Real) -> Outcome:
        """The outcome of arithmetic. The `operation` is given if a formula can write it."""

    @abstractmethod
    def _sympy_(self) -> Symbolic: ...

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __pow__, __rpow__ = _arithmetic(operator.pow, power)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv, lambda x, y: Real.of(_floor(x / y)))
    __mod__, __rmod__ = _arithmetic(operator.mod, lambda x, y: x - y * _floor(x / y))
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)

    def __divmod__(self, other: object) -> tuple[Outcome, Outcome]:
        return self // other, self % other

    def __neg__(self) -> Outcome:
        return 0 - self

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Outcome:
        return -self if self < 0 else self

    def sqrt(self) -> Outcome:
        """The square root, with every digit certain. `math.sqrt` would first round to a float.

        >>> from exactbeta import Beta
        >>> Beta(4, 5).mean().sqrt()
        2/3
        """
        return self ** Fraction(1, 2)

    # NumPy's functions call the methods of the same names.

    def log(self) -> float:
        """The natural logarithm as a float, right even where the value is too near 0 or 1 for a float.

        >>> from exactbeta import Beta
        >>> Beta(1, 1).mean().log()
        -0.693147...
        """
        return self._logarithm(None)

    def log10(self) -> float:
        """The logarithm to base 10, as a float.

        >>> from exactbeta import Beta
        >>> Beta(1, 99).mean().log10()
        -2.0
        """
        return self._logarithm(10)

    def log2(self) -> float:
        """The logarithm to base 2, as a float.

        >>> from exactbeta import Beta
        >>> Beta(1, 7).mean().log2()
        -3.0
        """
        return self._logarithm(2)

    def _logarithm(self, base: int | None) -> float:
        import mpmath

        if self < 0:
            raise InputError("a negative value has no real logarithm")
        with mpmath.workdps(30):
            natural = mpmath.log1p(self - 1) if 0.5 < self < 2 else mpmath.log(self)
            return float(natural / mpmath.log(base) if base else natural)

    def exp(self) -> float:
        """e to the power of this value, as a float.

        >>> from exactbeta import Beta
        >>> Beta(1, 1).mean().exp()
        1.648721...
        """
        import mpmath

        with mpmath.workdps(30):
            return float(mpmath.exp(self))

    def round(self, decimals: int = 0, out: None = None) -> float:
        return float(round(self, decimals))

    def __float__(self) -> float:
        return rounding.to_float(self.value)

    def __round__(self, places: int | None = None) -> int | float:  # type: ignore[override]
        number = rounding.fixed(self.value, places or 0)
        return int(number) if places is None else float(number)

    def __floor__(self) -> int:
        return _floor(self.value)

    def __ceil__(self) -> int:
        return -_floor(-self.value)

    def __int__(self) -> int:
        return math.ceil(self) if self < 0 else math.floor(self)

    __trunc__ = __int__

    def as_integer_ratio(self) -> tuple[int, int]:
        """A fraction that rounds to `float(self)`, which is how the `statistics` module reads a number."""
        return (Fraction(float(self)) * (1 + Fraction(1, ROUNDED))).as_integer_ratio()

    def _mpmath_(self, bits: int, mode: str) -> ForeignNumber:
        import mpmath

        mantissa, exponent = rounding.closest(self.value, bits + 16).mid().man_exp()
        return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent), bits, mode))
