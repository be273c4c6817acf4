"""Python's format specifications, with every digit correctly rounded."""

from __future__ import annotations

import re

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError, quoted
from exactbeta.reading.values import inputs

# A fill of digits, a sign or a separator would turn 53/70 into another number, so those ask for the decimal.
_PADDING = re.compile(r"(?:[^\d.]?[<>^])?(?:[1-9]\d{0,5})?")
_SPEC = re.compile(r"(?:.?[<>=^])?[-+ ]?z?#?\d{0,6}[,_]?(?:\.(\d{1,9}))?([eEfFgG%])?", re.DOTALL)


def formatted(value: Real, spec: str) -> str | None:
    """The value under `spec`, or None if that only pads its usual display."""
    if _PADDING.fullmatch(spec):
        return None
    if not (match := _SPEC.fullmatch(spec)):
        raise InputError(f"cannot format a result with {quoted(spec)}; use .4f, .1%, .3e or .6g")
    if not (match[1] or match[2]):
        return formatted(value, f"{spec}.{len(rounding.certain(value, 15).as_tuple().digits) if value.terms else 15}g")
    precision = inputs.integer(int(match[1] or 6), "the precision", 0, limits.DIGITS)
    kind = (match[2] or "g").lower()
    if kind in "f%":
        number = rounding.fixed(value, precision + 2 * (kind == "%"))
    else:
        number = rounding.significant(value, precision + 1 if kind == "e" else max(precision, 1))
    if len(number.as_tuple().digits) <= 15 and (not number or abs(number.adjusted()) < 300) and precision < 300:
        return format(float(number), spec)  # a float holds these digits, and writes exponents as users expect
    if not match[2]:
        spec += "g"  # without it, a Decimal writes a capital E
    try:
        return format(number, spec if match[1] else f"{spec[:-1]}.6{spec[-1]}")
    except ValueError:
        raise InputError(f"cannot format so many digits with {quoted(spec)}; leave out # and _") from None
