"""The density and the CDF as SymPy expressions in a symbol."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy
from flint import fmpq

from exactbeta import limits
from exactbeta.core.exact.symbolic import rational, shape


def _reciprocal_beta(a: Any, b: Any) -> Any:
    """1/B(a, b), worked out where that leaves a short number."""
    if a == 1 or b == 1:
        return a * b
    short = a.is_Rational and b.is_Rational and a + b <= limits.SYMBOLIC_TERMS and max(a.q, b.q) <= 2
    return sympy.gamma(a + b) / (sympy.gamma(a) * sympy.gamma(b)) if short else 1 / sympy.beta(a, b, evaluate=False)


def _density(a: Any, b: Any, x: Any) -> Any:
    return sympy.Mul(_reciprocal_beta(a, b), x ** (a - 1), (1 - x) ** (b - 1))


def _cdf(a: Any, b: Any, x: Any) -> Any:
    """The CDF: power by power where b is an integer, by reflection where a is, and otherwise as an integral."""
    if b.is_Integer and b <= limits.SYMBOLIC_TERMS:
        constant = sympy.Mul(*(a + k for k in range(b))) / sympy.factorial(b - 1)
        return sympy.Add(*(constant / (a + k) * sympy.binomial(b - 1, k) * (-1) ** k * x ** (a + k) for k in range(b)))
    if a.is_Integer and a <= limits.SYMBOLIC_TERMS:
        return 1 - _cdf(b, a, 1 - x)
    taken = {symbol.name for symbol in sympy.Tuple(a, b, x).free_symbols}
    t = sympy.Symbol(next(name for name in "tuyz" if name not in taken))
    return _reciprocal_beta(a, b) * sympy.Integral(t ** (a - 1) * (1 - t) ** (b - 1), (t, 0, x))


def curve(parts: Sequence[tuple[fmpq, Any, Any]], x: Any, cumulative: bool) -> Any:
    """The density or the CDF of a mixture of (weight, a, b), at an x between 0 and 1."""
    of_one = _cdf if cumulative else _density
    return sympy.Add(*(rational(weight) * of_one(shape(a), shape(b), x) for weight, a, b in parts))


def area(a: Any, b: Any, low: Any, high: Any) -> Any:
    """The chance that a Beta(a, b) rate lies between two numbers, or two symbols that are between 0 and 1."""

    def below(x: Any) -> Any:
        return sympy.Integer(int(bool(x >= 1))) if x.is_number and not 0 < x < 1 else _cdf(shape(a), shape(b), x)

    return sympy.S.Zero if (high - low).is_negative else below(high) - below(low)
