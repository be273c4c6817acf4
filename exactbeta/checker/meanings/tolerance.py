"""When two written values count as equal: exactly, or to the precision of their decimals."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import absolute
from exactbeta.core.numbers.real import Real, total
from exactbeta.errors import UndecidedError
from exactbeta.notation.evaluate import Scope, literal, sign, ten_to
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Neg, Num, Over, Pow, Sym, expr, rewrite, walk

_ZERO = Real.of(0)
_ROUGHLY = Fraction(1, 2000)  # what ≈ allows between two exact expressions
_AGREEMENT = 150  # bits
_MARGIN = Fraction(11, 10)  # errors are carried to first order, and a tenth more
_FLOAT_NOISE = Fraction(1, 10**12)  # what a few thousand roundings of a double can add up to
_SPREADSHEET_DIGITS = 15  # a spreadsheet keeps this many, and the last is often off by one
_TRIALS = 12  # rounded numbers in one function or integral; each costs an evaluation
_OF_SHAPES = ("B", "Beta", "Γ", "C", "!", "g", "h")


def is_decimal(node: Expr) -> bool:
    return isinstance(node, Num) and ("." in node.digits or node.percent or node.exponent != 0)


def significant_digits(node: Num) -> int:
    return len(node.digits.replace(".", "").lstrip("0"))


def places(node: Num) -> int:
    return len(node.digits.partition(".")[2]) - node.exponent + (2 if node.percent else 0)


def unit(node: Num) -> Real:
    return ten_to(-places(node))


def magnitude(value: Real) -> Real:
    return value * sign(value)


def is_machine_float(node: Num) -> bool:
    """Whether it has the 16 or 17 digits that a console prints, of which the last few are noise."""
    return is_decimal(node) and significant_digits(node) in (16, 17)


def slack(node: Expr, scope: Scope, alone: bool = True) -> Real:
    """How far the value may be from what was meant, given that its decimals may have been rounded.

    Within a longer expression, a decimal is exact if it is one of the question's numbers, if it was seen to be
    exact, or if it has a single place, as 0.5 has.
    """
    match node:
        case Num() if is_decimal(node):
            return _of_decimal(node, scope, alone)
        case Sym():
            return scope.error(node) or _ZERO
        case Neg(of):
            return slack(of, scope, alone)
        case Add(terms):
            return total(slack(term, scope, False) for term in terms)
        case Mul() | Frac() | Pow():
            parts = [(part, k, slack(part, scope, False)) for part, k in _factors(node, scope)]
            relative = total(
                error * absolute(k) / magnitude(scope.real(part))
                for part, k, error in parts
                if error != _ZERO and scope.real(part) != _ZERO
            )
            return magnitude(scope.real(node)) * relative * _MARGIN if relative != _ZERO else _ZERO
        case Call() | Over() if getattr(node, "name", "") not in _OF_SHAPES:
            return scope.error(node) or _by_trial(node, scope)
    return _ZERO


def _of_decimal(node: Num, scope: Scope, alone: bool) -> Real:
    if is_machine_float(node):
        return literal(node) * _FLOAT_NOISE
    if significant_digits(node) == _SPREADSHEET_DIGITS:
        return unit(node) * 3 / 2
    known = None if alone else scope.error(node)
    if known is not None:
        return known
    if not alone and places(node) < 2 and significant_digits(node) < 2:
        return _ZERO
    return unit(node) / (1 if node.cut_short else 2)


def _by_trial(node: Expr, scope: Scope) -> Real:
    """The effect of moving each rounded number inside a function or an integral."""
    fixed = {id(x) for part in walk(node) if getattr(part, "name", "") in _OF_SHAPES for x in walk(part)}
    fixed |= {id(x) for part in walk(node) if isinstance(part, Pow) for x in walk(part.exponent)}
    leaves = [part for part in walk(node) if isinstance(part, Num | Sym) and id(part) not in fixed]
    errors = [(leaf, error) for leaf in leaves if (error := slack(leaf, scope, False)) != _ZERO and error.is_rational]
    changes = []
    for leaf, error in errors[:_TRIALS]:
        moved = rewrite(node, lambda part: leaf + error.constant if part is leaf else None)  # noqa: B023
        changes.append(magnitude(scope.real(moved) - scope.real(node)))
    return total(changes) * _MARGIN


def _factors(node: Mul | Frac | Pow, scope: Scope) -> Iterator[tuple[Expr, Fraction | int]]:
    if isinstance(node, Pow):
        exponent = scope.real(node.exponent)
        yield node.base, scope.number(node.exponent) if exponent.is_rational else 1
    else:
        yield from ((part, 1) for part in (node.factors if isinstance(node, Mul) else (node.top, node.bottom)))


def equal(u: Real, v: Real) -> bool:
    """Exactly for fractions. Irrational values are equal if they have one form, or share 45 digits."""
    difference = u - v
    if difference.is_rational:
        return not difference.constant
    if not difference.ball(60).contains(0):
        return False
    if u.is_rational or v.is_rational or difference.is_limited():  # then one must not mistake 1 - 1e-500 for 1
        return sign(difference) == 0
    try:
        return bool(rounding.enclose(u, _AGREEMENT).overlaps(rounding.enclose(v, _AGREEMENT)))
    except UndecidedError:
        return sign(difference) == 0


def close(u: Real, v: Real, allowed: Real) -> bool:
    if allowed == _ZERO:
        return equal(u, v)
    return sign(u - v - allowed) <= 0 <= sign(u - v + allowed)


def holds(left: Expr, relation: str, right: Expr, scope: Scope) -> bool:
    u, v = scope.real(left), scope.real(right)
    if relation in "<>≤≥":
        side = 0 if equal(u, v) else sign(u - v)
        return side in {"<": (-1,), ">": (1,), "≤": (-1, 0), "≥": (0, 1)}[relation]
    if u == v:
        return True
    allowed = slack(_as_finely_as(right, left, scope), scope) + slack(right, scope)
    if isinstance(left, Num) and isinstance(right, Num) and is_decimal(left) and is_decimal(right):
        coarse, fine = sorted((left, right), key=places)  # one is the other, rounded
        allowed = slack(coarse, scope) + (slack(fine, scope) if is_machine_float(fine) else 0)
    if relation == "≈" and allowed == _ZERO:
        allowed = magnitude(u) * _ROUGHLY
    return close(u, v, allowed)


def _as_finely_as(result: Expr, node: Expr, scope: Scope) -> Expr:
    """Nobody gets four digits from a number rounded to two, so beside such a result 0.25 is exact."""
    if not isinstance(result, Num) or not is_decimal(result) or isinstance(node, Num):
        return node

    def exact(part: Expr) -> Expr | None:
        short = isinstance(part, Num) and significant_digits(part) < significant_digits(result) - 1
        if isinstance(part, Num) and short and abs(part.exponent) < 100 and scope.error(part) is None:
            return expr(literal(part).constant)
        return None

    return rewrite(node, exact)


def truncates(node: Num, value: Real) -> bool:
    """Whether the decimal is the value with its later digits cut off."""
    excess = value - literal(node)
    return sign(excess) >= 0 > sign(excess - unit(node))
