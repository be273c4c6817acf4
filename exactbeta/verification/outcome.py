"""What the checks share: their outcome, and values in mpmath."""

from __future__ import annotations

from typing import TypeAlias

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.verification.quadrature import Mpf, mp

Outcome: TypeAlias = tuple[bool | None, str]
"""Whether the check passed, or None if it could not be made; and what it found."""

UNSEEN = 12  # so many draws or trials could have differed, with none of them turning up by chance

_TOLERANCE = 1e-9  # the quadrature is good to a part in 10^11


def as_mpf(value: Real) -> Mpf:
    mantissa, exponent = rounding.enclose(value, 56).mid().man_exp()
    return mp.ldexp(mp.mpf(int(mantissa)), int(exponent))


def digits(x: Mpf) -> str:
    return str(mp.nstr(x, 10))


def near(found: Mpf, expected: Mpf) -> bool:
    return bool(abs(found - expected) <= _TOLERANCE * abs(expected))
