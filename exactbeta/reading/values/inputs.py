"""Users' numbers, read exactly or refused by name."""

from __future__ import annotations

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, height_bits, plain
from exactbeta.errors import InputError, LimitError, quoted

Symbolic: TypeAlias = Any
"""A SymPy expression. SymPy has no types."""

Shape: TypeAlias = Number | Symbolic
"""A shape or a count: a number, or an expression in symbols."""

ForeignNumber: TypeAlias = Any
"""A user's number from NumPy, SymPy or mpmath, which is read through its attributes so that none is imported."""

_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,15})?"
_TEXT = re.compile(rf"\s*({_DECIMAL})\s*(?:/\s*({_DECIMAL})\s*)?")
_LARGEST_SEED = 2**128  # as large as the seeds that NumPy makes for itself
_BITS = math.ceil(limits.NUMBER_DIGITS * math.log2(10))


def is_symbolic(value: object) -> bool:
    return bool(getattr(value, "free_symbols", None))


def number(value: object, name: str) -> Number:
    read = value if type(value) is int else _read(value, name)
    if height_bits(read) > _BITS:
        raise _too_long(value, name)
    return read


def _too_long(value: object, name: str) -> LimitError:
    return LimitError(f"{name} is {quoted(value)}, which needs more than {limits.NUMBER_DIGITS} digits; round it")


def _read(value: ForeignNumber, name: str) -> Number:
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
        raise InputError(f"{name} must be a number, but it is {value}")
    if isinstance(value, numbers.Rational):
        if type(value) is Fraction:
            return plain(value)
        if max(int(value.numerator).bit_length(), int(value.denominator).bit_length()) > _BITS:
            raise _too_long(value, name)
        return plain(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, str):
        match = _TEXT.fullmatch(value.replace("−", "-")) if len(value) < 3 * limits.NUMBER_DIGITS else None
        if not match or (match[2] and not Decimal(match[2])):
            raise InputError(f"{name} must be a number such as 3, 1.5 or 3/2, but it is {quoted(value)}")
        return plain(_exact(Decimal(match[1]), name) / _exact(Decimal(match[2] or 1), name))
    if isinstance(value, Decimal):
        return plain(_exact(value, name))
    if hasattr(value, "_mpf_") and not hasattr(value, "exact") and getattr(value, "is_Float", True):
        return _read(float(value) if value._mpf_[3] <= 53 and float(value) else Decimal(str(value)), name)
    if isinstance(value, float) or getattr(getattr(value, "dtype", None), "kind", "") == "f":
        return as_typed(value, name)
    if getattr(value, "is_irrational", False) or hasattr(value, "exact"):
        raise InputError(f"{name} must be rational, but it is {quoted(value)}; round it to a decimal yourself")
    raise InputError(f"{name} must be a finite number, but it is {quoted(value)}")


def _exact(value: Decimal, name: str) -> Fraction:
    if not value.is_finite():
        raise InputError(f"{name} must be a finite number, but it is {str(value).lower()}")
    if value and max(abs(value.adjusted()), len(value.as_tuple().digits)) > limits.NUMBER_DIGITS:
        raise _too_long(value, name)
    return Fraction(value) if value else Fraction(0)


def as_typed(value: ForeignNumber, name: str) -> Number:
    """The shortest way to have typed this float: as a decimal, or as a quotient such as 1/3."""
    if getattr(value, "ndim", 0):
        raise InputError(f"{name} must be one number, but it is an array")
    written = Decimal(str(value))
    decimal, digits = _exact(written, name), len(written.as_tuple().digits)
    if digits >= (13 if isinstance(value, float) else 7):
        quotient = decimal.limit_denominator(10 ** (digits // 3))
        if abs(quotient.numerator) * quotient.denominator < 10 ** (digits - 3) and value == float(quotient):
            return plain(quotient)
    return plain(decimal)


def shape(value: ForeignNumber, name: str) -> Shape:
    """A positive number inside the limits, or a SymPy expression in symbols."""
    if type(value) is int and 0 < value <= limits.MAX_SHAPE:
        return value
    if is_symbolic(value):
        return _symbolic(value, name, value.is_positive)
    read = number(value, name)
    if read <= 0:
        raise InputError(f"{name} must be positive, but it is {quoted(value)}")
    if not limits.MIN_SHAPE <= read <= limits.MAX_SHAPE:
        raise LimitError(f"{name} must lie between 1e-9 and 2e10, but it is {quoted(value)}")
    return read


def _symbolic(value: Symbolic, name: str, possible: bool | None) -> Symbolic:
    import sympy

    if possible is False or not isinstance(value, sympy.Expr):
        raise InputError(f"{name} cannot be {quoted(value)}; give a positive number or symbol")
    for symbol in value.free_symbols:
        if not re.fullmatch(r"([A-Za-z]+|[α-ω])(_?\d+|_[A-Za-z][A-Za-z0-9]*)?", getattr(symbol, "name", "")):
            raise InputError(f"name the symbol {quoted(symbol)} in {name} with letters and digits, as in a_1")
    return value.xreplace({x: sympy.Rational(number(x, name)) for x in value.atoms(sympy.Float)})


def symbol(value: ForeignNumber, name: str) -> Symbolic:
    if not getattr(value, "is_Symbol", False):
        raise InputError(f"{name} must be a number or one symbol, but it is {quoted(value)}")
    return _symbolic(value, name, True)


def _count_or_symbol(value: ForeignNumber, name: str) -> Shape:
    return _symbolic(value, name, value.is_nonnegative) if is_symbolic(value) else count(value, name)


def count(value: object, name: str) -> int:
    read = number(value, name)
    if read < 0 or not isinstance(read, int):
        raise InputError(f"{name} must be a whole number, 0 or more, but it is {quoted(value)}")
    if read > limits.MAX_SHAPE:
        raise LimitError(f"{name} must be at most 2e10, but it is {quoted(value)}")
    return read


def probability(value: object, name: str) -> Number:
    read = number(value, name)
    if not 0 <= read <= 1:
        raise InputError(f"{name} must lie between 0 and 1, but it is {quoted(value)}")
    return read


def integer(value: ForeignNumber, name: str, low: int, high: int) -> int:
    whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or not low <= int(value) <= high:
        most = f"2^{high.bit_length() - 1}" if high > limits.MAX_SHAPE and high.bit_count() == 1 else f"{high:,}"
        raise InputError(f"{name} must be a whole number from {low:,} to {most}, but it is {quoted(value)}")
    return int(value)


def seed(value: object) -> int | None:
    return None if value is None else integer(value, "seed", 0, _LARGEST_SEED)


def choice(value: object, name: str, options: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, but it is {quoted(value)}")
    return value


def whole_outcomes(successes: object, failures: object, trials: object) -> tuple[int, int]:
    """Successes and failures from any two of the three counts, none of which may be a symbol."""
    s, f = outcomes(successes, failures, trials)
    return count(s, "successes"), count(f, "failures")


def outcomes(successes: object, failures: object, trials: object) -> tuple[Shape, Shape]:
    """Successes and failures from any two of the three counts."""
    given = {"successes": successes, "failures": failures, "trials": trials}
    s, f, n = (None if x is None else _count_or_symbol(x, name) for name, x in given.items())
    if n is None:
        if s is None and f is None:
            raise InputError("give successes= and failures=, or successes= and trials=")
        return s or 0, f or 0
    name, part = ("failures", f) if s is None else ("successes", s)
    if part is None:
        raise InputError("trials= needs successes= or failures= beside it")
    if not is_symbolic(n - part) and n - part < 0:
        raise InputError(f"{name} ({part}) cannot exceed trials ({n}); check the counts")
    if s is not None and f is not None and s + f != n:
        raise InputError(f"successes ({s}) and failures ({f}) do not add up to trials ({n}); check the counts")
    return (n - part, part) if s is None else (part, n - part)
