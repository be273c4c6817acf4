"""Correct rounding and comparison: one loop raises the precision until the answer is certain."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar

from flint import arb, fmpq, fmpz

from exactbeta import limits
from exactbeta.core.numbers import conversions
from exactbeta.core.numbers.conversions import decimal_bits, precision
from exactbeta.core.numbers.real import Real
from exactbeta.errors import LimitError, UndecidedError

T = TypeVar("T")

_START = 60  # bits for 15 digits, with ten to spare
_TEN = fmpz(10)
_MOST_KNOWN = 40  # digits of a limited value, whose ball has at most 128 bits


def first_bits(digits: int) -> int:
    """The precision at which a value is enclosed, to round it to that many digits."""
    return max(_START, decimal_bits(digits))


def _decide(value: Real, bits: int, exactly: Callable[[fmpq], T], nearly: Callable[[arb], T | None], doubt: str) -> T:
    """What `exactly` says of a fraction, or `nearly` of ever tighter balls until it is sure; else raise `doubt`."""
    if value.is_rational:
        return exactly(value.constant)
    if bits > min(atom.bit_limit() for atom in value.terms):
        raise LimitError(
            f"this value needs integration, which gives at most {limits.INTEGRAL_DIGITS:,} digits; ask for fewer"
        )
    if (quick := value.near(bits)) is not None:
        with precision(bits + 80):
            if quick.is_finite() and (answer := nearly(quick)) is not None:
                return answer
    extra = 0
    while extra <= bits or extra <= min(atom.reach for atom in value.terms):
        enclosure = value.ball(bits + extra)
        with precision(bits + extra + 80):
            if enclosure.is_finite() and (answer := nearly(enclosure)) is not None:
                return answer
        if extra and (solved := value.closed(limits.EXACT_BY_DEFAULT)) and solved.is_rational:
            return exactly(solved.constant)
        extra = 2 * extra or max(32, bits // 4)
    raise UndecidedError(_known_range(value) if value.is_limited() else doubt)


def _known_range(value: Real) -> str:
    with precision(_START):
        radius = float(value.ball(_START).rad())
    return (
        f"this is too fine to settle: a design's number is known only to within {radius * 1.1:.1e} here; "
        "ask for fewer digits, or use exact=True on a small design"
    )


def sign(value: Real) -> int:
    return _decide(
        value,
        _START,
        conversions.sign,
        lambda x: 1 if x > 0 else -1 if x < 0 else None,
        "these values agree to more than 150 digits but cannot be proved equal; compare their decimals",
    )


def enclose(value: Real, bits: int) -> arb:
    """A ball around the value whose relative radius is at most 2^-bits."""

    def exactly(x: fmpq) -> arb:
        with precision(bits + 8):
            return arb(x)

    return _decide(
        value,
        max(bits + 4, _START),
        exactly,
        lambda x: x if x.rel_accuracy_bits() >= bits else None,
        "this value cannot be told from 0; compare the decimals of its parts",
    )


def roughly(value: Real) -> arb:
    """A ball that shows the value's size beside 1, at the least cost."""
    quick = value.near(_START)
    return value.ball(_START) if quick is None else quick


def to_float(value: Real) -> float:
    if value.is_rational:
        return int(value.constant.p) / int(value.constant.q)
    return float(closest(value, 56))


def closest(value: Real, bits: int) -> arb:
    """A ball as from `enclose`; or, where fewer bits are known, the ball that holds them."""
    try:
        return enclose(value, bits)
    except UndecidedError:
        if not value.is_limited() or not (known := value.ball(bits)).is_finite():
            raise
        return arb(0, known.abs_upper()) if known.contains(0) else known


def _nearest(numerator: fmpz, denominator: fmpz, shift: int) -> fmpz:
    """The integer nearest to numerator/denominator × 10^shift; a tie goes to the even one."""
    if shift >= 0:
        numerator *= _TEN**shift
    else:
        denominator *= _TEN**-shift
    below, rest = divmod(numerator, denominator)
    return below + 1 if 2 * rest + below % 2 > denominator else below


def _nearest_to_ball(x: arb, shift: int) -> fmpz | None:
    return (x * arb(10) ** shift + 0.5).floor().unique_fmpz()


def _exponent(x: arb) -> int:
    """floor(log10 |x|), or one less where the ball leaves it in doubt."""
    with precision(100):
        return int((x.abs_lower().log() / arb.const_log10()).lower().floor().fmpz())


def significant(value: Real, digits: int) -> Decimal:
    """The value correctly rounded to `digits` significant digits."""
    ceiling = _TEN**digits

    def rounded(x: arb, nearest: Callable[[int], fmpz | None]) -> Decimal | None:
        shift = digits - 1 - _exponent(x)
        while (n := nearest(shift)) is not None and abs(n) >= ceiling:
            shift -= 1
        return None if n is None else Decimal(f"{n}e{-shift}")

    def exactly(x: fmpq) -> Decimal:
        with precision(100):
            answer = rounded(arb(x), lambda shift: _nearest(x.p, x.q, shift)) if x else None
        return answer or Decimal(0)

    return _decide(
        value,
        first_bits(digits),
        exactly,
        lambda x: None if x.contains(0) else rounded(x, lambda shift: _nearest_to_ball(x, shift)),
        f"this value is too close to 0, or to halfway between two {digits}-digit decimals, to be rounded "
        "with certainty; ask for one digit more",
    )


def certain(value: Real, digits: int) -> Decimal:
    """The value to `digits` digits; or, where fewer are known, all of those, or 0 to the places that are known."""
    try:
        return significant(value, digits)
    except UndecidedError:
        if not value.is_limited():
            raise
        for fewer in reversed(range(1, min(digits, _MOST_KNOWN))):
            with contextlib.suppress(UndecidedError):
                return significant(value, fewer)
        if not (known := value.ball(_START)).is_finite() or (places := -2 - _exponent(known.abs_upper())) < 1:
            raise
        return Decimal(f"0e{-places}")


def fixed(value: Real, places: int) -> Decimal:
    """The value correctly rounded to `places` decimal places."""
    n = _decide(
        value,
        first_bits(places),
        lambda x: _nearest(x.p, x.q, places),
        lambda x: _nearest_to_ball(x, places),
        f"this value is too close to halfway between two {places}-place decimals to be rounded with "
        "certainty; ask for one place more",
    )
    return Decimal(f"{n}e{-places}")
