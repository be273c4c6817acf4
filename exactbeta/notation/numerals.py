"""Values written as notation: decimals, typed numbers, closed forms, polynomials and SymPy formulas."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from flint import fmpq, fmpq_poly, fmpz

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number, plain, rational
from exactbeta.core.numbers.functions import Applied
from exactbeta.core.numbers.gamma import Gammas
from exactbeta.core.numbers.real import Atom, Inverse, Product, Real
from exactbeta.errors import UndecidedError
from exactbeta.notation.tree import ONE, PI, Add, Call, Expr, Neg, Num, Over, Sym, add, call, expr, power, product


def digit_count(n: fmpz) -> int:
    """The decimal digits of an integer, without writing them out."""
    if n.bit_length() < 1000:
        return len(str(abs(n)))
    logarithm = math.log10(abs(int(n)))
    if abs(logarithm - round(logarithm)) > 1e-6:
        return int(logarithm) + 1
    return round(logarithm) + (abs(n) >= fmpz(10) ** round(logarithm))


def size(value: Real) -> int:
    """Roughly the digits in the longest number of a solved value."""
    bits = [x.height_bits() for x in (value.constant, *value.terms.values())]
    bits += [rational(base).height_bits() for x in value.terms if isinstance(x, Gammas) for base, _ in x.powers]
    return max([max(bits) * 3 // 10 + 1, *(size(part) for atom in value.terms for part in atom.inner())])


def has_long_root(value: Real) -> bool:
    """Whether a solved value has a root such as √21131, which tells a reader less than its decimal does."""
    bases = (rational(base) for x in value.terms if isinstance(x, Gammas) for base, _ in x.powers)
    return any(x.height_bits() > 10 for x in bases) or any(has_long_root(x) for y in value.terms for x in y.inner())


def decimal(number: Decimal) -> Expr:
    if number.is_signed():
        return Neg(decimal(number.copy_abs()))
    _, digits, exponent = number.as_tuple()
    if number.adjusted() >= -5 and int(exponent) <= 0:
        return Num(format(number, "f"))
    text = "".join(map(str, digits))
    return Num(f"{text[0]}.{text[1:]}".rstrip("."), number.adjusted())


def rounded(value: Real, digits: int) -> Expr:
    """A decimal. A value that would only round to 1 is written as, say, 1 − 3.2 × 10⁻⁹."""
    try:
        number = rounding.significant(value, digits)
    except UndecidedError:
        number = rounding.certain(value, digits + 1) or Decimal(0)
    if number != 1 or value == Real.of(1):
        return decimal(number)
    try:
        distance = rounding.certain(1 - value, min(digits, 15))
    except UndecidedError:
        return decimal(number)
    return add([ONE, _negated(decimal(distance))]) if distance else decimal(number)


def _negated(node: Expr) -> Expr:
    return node.of if isinstance(node, Neg) else Neg(node)


def terminating(x: Number | fmpq) -> Expr | None:
    """The exact decimal, if there is one."""
    places = int(x.denominator).bit_length()
    if 10**places % int(x.denominator):
        return None
    digits = str(fmpz(x.numerator) * (10**places // int(x.denominator)))
    kept = digits.rstrip("0")
    return expr(x) if x.denominator == 1 else decimal(Decimal(f"{kept}e{len(digits) - len(kept) - places}"))


def typed(*numbers: Number) -> list[Expr]:
    """Inputs as people write them, all in one style: 1/2 and 1/3, but 2.3 and 461.5."""
    if any(x.denominator % 5 == 0 or (x.denominator > 1 and abs(x.numerator) > 200) for x in numbers):
        return [terminating(x) or expr(x) for x in numbers]
    return [expr(x) for x in numbers]


def signed_term(coefficient: fmpq, above: Sequence[Expr], below: Sequence[Expr] = ()) -> Expr:
    top, bottom = product(abs(coefficient.p), *above), product(coefficient.q, *below)
    term = top if bottom == ONE else top / bottom
    return Neg(term) if coefficient < 0 else term


def closed_form(value: Real) -> Expr:
    """A solved value, such as 1/2 + 4/π²."""
    terms = [signed_term(weight, *_factors(atom)) for atom, weight in value.terms.items()]
    if value.constant < 0 and terms and not isinstance(terms[0], Neg):
        return add([*terms, value.constant])
    return add([value.constant, *terms] if value.constant else terms)


def _factors(atom: Atom) -> tuple[list[Expr], list[Expr]]:
    if isinstance(atom, Product):
        match list(atom.right.terms):
            case [Inverse(of) as inverse] if atom.right == Real.of(inverse):
                return [closed_form(atom.left)], [closed_form(of)]
        return [closed_form(atom.left), closed_form(atom.right)], []
    if isinstance(atom, Inverse):
        return [], [closed_form(atom.of)]
    if isinstance(atom, Applied):
        return [call(atom.name, typed(plain(atom.of.constant))[0] if atom.of.is_rational else closed_form(atom.of))], []
    assert isinstance(atom, Gammas)
    above = [_root(expr(base), exponent) for base, exponent in atom.powers]
    below: list[Expr] = []
    for x, k in sorted(atom.gammas, key=lambda factor: factor[0] != HALF):
        factor = _root(PI, plain(abs(int(k)) * HALF)) if x == HALF else power(call("Γ", x), abs(int(k)))
        (above if k > 0 else below).append(factor)
    return above, below


def _root(base: Expr, exponent: Number) -> Expr:
    return call("√", base) if exponent == HALF else power(base, exponent)


def polynomial(p: fmpq_poly, variable: Expr) -> Expr:
    """A polynomial as notation, in rising powers."""
    return add(signed_term(c, [power(variable, k)]) for k, c in enumerate(p.coeffs()) if c)


def formula(e: Any) -> Expr:
    """A SymPy expression, in SymPy's order."""
    if e.is_Rational:
        return expr(fmpq(e.p, e.q))
    if e.is_Symbol:
        return symbol(e.name)
    if e.is_Add:
        return add(map(formula, e.as_ordered_terms()))
    if e.could_extract_minus_sign():
        return Neg(formula(-e))
    top, bottom = e.as_numer_denom()
    if e.is_Mul and (binomials := [x for x in e.args if type(x).__name__ == "binomial"]):
        return product(formula(binomials[0]), formula(e / binomials[0]))  # in a numerator it would be set small
    if bottom != 1:
        return formula(top) / formula(bottom)
    if e.is_Mul:
        return product(*sorted(map(formula, e.as_ordered_factors()), key=_factor_order))
    if e.is_Pow:
        return call("√", formula(e.base)) if 2 * e.exp == 1 else power(formula(e.base), formula(e.exp))
    name = type(e).__name__
    if operator := {"Sum": "Σ", "Integral": "∫"}.get(name):
        ((variable, *ends),) = e.limits
        return Over(operator, symbol(variable.name), formula(e.function), tuple(map(formula, ends)))
    if name == "Pi":
        return PI
    return Call(
        {"gamma": "Γ", "beta": "B", "binomial": "C", "log": "ln", "factorial": "!"}.get(name, name),
        tuple(map(formula, e.args)),
    )


def _factor_order(factor: Expr) -> int:
    """Numbers come first, then factors by their number of terms, and then sums and integrals."""
    if isinstance(factor, Num | Over):
        return 0 if isinstance(factor, Num) else 10**9
    return len(factor.terms) if isinstance(factor, Add) else 1


_GREEK_NAMES = "alpha beta gamma delta theta kappa lambda mu nu rho sigma tau phi"
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδθκλμνρστφ"))


def symbol(name: str) -> Sym:
    """A symbol from a name such as "a", "alpha" or "a_1"."""
    base, _, sub = name.partition("_")
    if not sub and (stem := base.rstrip("0123456789")):
        base, sub = stem, base[len(stem) :]
    return Sym(GREEK.get(base, base), sub)
