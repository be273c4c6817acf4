"""Recognising the expressions in rates that have a method of their own, such as X > Y + 0.1 or X/Y - 1.

Those reach far larger shapes than the general evaluator, and have the derivations that a textbook gives.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias, TypeGuard

from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.errors import UsageError
from exactbeta.model import questions as q
from exactbeta.model.expressions.slots import Constant, HeldRate
from exactbeta.model.marginals import Marginal
from exactbeta.notation.tree import Add, Blank, Call, Chain, Expr, Frac, Mul, Neg, Num, free_symbols, walk
from exactbeta.reading.values import inputs

Form: TypeAlias = tuple[tuple[Marginal, ...], q.AnyQuantity]
"""Some rates, and a function of them that has its own summaries."""

_TURNED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "=", "≠": "≠"}


class _Sum(NamedTuple):
    """A constant plus multiples of terms. A term is a rate, a count, a ratio, an odds ratio or an absolute value."""

    terms: dict[Expr, Number]
    constant: Number = 0

    def times(self, k: Number) -> _Sum:
        return _Sum({term: plain(k * own) for term, own in self.terms.items() if k}, plain(k * self.constant))

    def plus(self, other: _Sum) -> _Sum:
        terms = dict(self.terms)
        for term, k in other.terms.items():
            if _is_rate(term):
                for known in filter(_is_rate, terms):
                    if known.rate.same_as(term.rate) and (terms[known] == -k or not known.rate.is_twin(term.rate)):
                        raise same_rate_twice()
            terms[term] = plain(terms.get(term, 0) + k)
        return _Sum({term: k for term, k in terms.items() if k}, plain(self.constant + other.constant))


def same_rate_twice() -> UsageError:
    return UsageError(
        "the same rate appears twice; for two independent draws make two objects, as in Beta(2, 2) > Beta(2, 2), "
        'and for one rate shared by two arms write Trial({"A": X, "B": SameAs("A")})'
    ).or_in_text("for two independent draws use two rates, each with a name of its own")


def _is_rate(node: Expr) -> TypeGuard[HeldRate]:
    return isinstance(node, HeldRate) and node.patients is None


def _rates(*nodes: Expr) -> tuple[Marginal, ...]:
    return tuple(node.rate for node in nodes if isinstance(node, HeldRate))


def _sum_of(node: Expr) -> _Sum | None:
    match node:
        case HeldRate():
            return _Sum({node: 1})
        case Num(digits, 0, False) if digits.isdigit() and len(digits) < 20:
            return _Sum({}, int(digits))
        case Frac(Num() as top, Num() as bottom) if (below := _sum_of(bottom)) and below.constant:
            return (above := _sum_of(top)) and _quotient(above, below)
        case _ if all(isinstance(x, Constant) for x in walk(node) if isinstance(x, Blank)):
            return _number(node)
        case Neg(of):
            return (inner := _sum_of(of)) and inner.times(-1)
        case Add(parts) | Mul(parts) if len(sums := list(filter(None, map(_sum_of, parts)))) == len(parts):
            if isinstance(node, Add):
                return reduce(_Sum.plus, sums)
            *fixed, last = sorted(sums, key=lambda x: len(x.terms))
            return None if any(x.terms for x in fixed) else last.times(math.prod(x.constant for x in fixed))
        case Frac(top, bottom) if (above := _sum_of(top)) and (below := _sum_of(bottom)):
            return _quotient(above, below)
        case Call("OR", (x, y)) if _is_rate(x) and _is_rate(y):
            if x.rate.same_as(y.rate):
                raise same_rate_twice()
            return _Sum({node: 1})
        case Call("abs", (_,)):
            return _Sum({node: 1})
    return None


def _number(node: Expr) -> _Sum | None:
    from exactbeta.model.expressions.evaluator import Evaluator

    if free_symbols(node) or not (value := Evaluator().real(node)).is_rational:
        return None
    return _Sum({}, inputs.number(plain(value.constant), "a number in an event"))


def _quotient(above: _Sum, below: _Sum) -> _Sum | None:
    """A sum over a number; or kX/Y, or (kX + lY)/Y, which is the same with a shift."""
    if not below.terms:
        if not below.constant:
            raise UsageError("a rate cannot be divided by 0")
        return above.times(Fraction(1, below.constant))
    if above.constant or below.constant or len(below.terms) > 1 or not all(map(_is_rate, above.terms | below.terms)):
        return None
    ((y, divisor),) = below.terms.items()
    others = [x for x in above.terms if not Marginal.same_as(*_rates(x, y))]
    if above.terms and not others:
        raise same_rate_twice()
    if len(others) != 1:
        return None
    shift = sum(k for x, k in above.terms.items() if x not in others)
    return _Sum({Frac(others[0], y): above.terms[others[0]]}, shift).times(Fraction(1, divisor))


def quantity(node: Expr) -> Form | None:
    """The function as a rate, a future count or a contrast, if it is one."""
    return (found := _sum_of(node)) and _quantity(found)


def _quantity(of: _Sum) -> Form | None:
    match list(of.terms.items()):
        case [(HeldRate(rate, patients), 1)] if not of.constant:
            return (rate,), q.RATE if patients is None else q.FutureCount(patients)
        case [(Frac(x, y), k)]:
            return _rates(x, y), q.Contrast("ratio", k, of.constant)
        case [(Call("OR", pair), k)]:
            return _rates(*pair), q.Contrast("odds ratio", k, of.constant)
        case [(x, j), (y, k)] if j == -k and _is_rate(x) and _is_rate(y):
            return _rates(x, y) if j > 0 else _rates(y, x), q.Contrast("difference", max(j, k), of.constant)
    return None


def event(node: Expr) -> q.AnyEvent | q.Condition:
    """The event that a condition on rates states."""
    if isinstance(node, Call):
        opposite = event(node.args[0])
        return q.Condition(node, opposite if isinstance(opposite, q.Event) else None)
    joint: q.Event | None = None
    for comparison in _comparisons(node):
        one = comparison and _compared(*comparison)
        if one is None or (joint := one if joint is None else joint.both(one)) is None:
            return q.Condition(node)
    assert isinstance(joint, q.AnyEvent)
    return joint


def _comparisons(node: Expr) -> Iterator[tuple[Expr, str, Expr] | None]:
    """Those that must all hold. None stands for any other kind of condition."""
    if not isinstance(node, Chain) or "or" in node.signs:
        yield None
    elif "and" in node.signs:
        yield from (one for member in node.members for one in _comparisons(member))
    else:
        for (left, right), sign in zip(pairwise(node.members), node.signs):
            spread = ("min", "max") if sign in ">≥" else ("max", "min") if sign in "<≤" else ("", "")
            sides = [
                x.args if isinstance(x, Call) and x.name == name else [x] for x, name in zip((left, right), spread)
            ]
            yield from ((x, sign, y) for x, y in product(*sides))


def _compared(first: Expr, sign: str, second: Expr) -> q.Event | None:
    if not (left := _sum_of(first)) or not (right := _sum_of(second)) or sign == "≠":
        return None
    if not left.terms:
        left, sign, right = right, _TURNED[sign], left
    form = _quantity(left)
    if form and isinstance(of := form[1], q.Contrast) and of.scale != "difference" and not right.terms and sign != "=":
        return q.Band.one_sided(form[0], of, right.constant, sign in ">≥", sign in "<>")
    return _above_or_below_zero(left.plus(right.times(-1)), sign)


def _above_or_below_zero(gap: _Sum, sign: str) -> q.Event | None:
    if not gap.terms:
        return None
    (term, lead), *others = gap.terms.items()
    above, strict = (sign in ">≥") == (lead > 0), sign in "<>"
    bound = plain(Fraction(-gap.constant, lead))
    match term, others:
        case HeldRate(rate, int(n)), []:
            if sign == "=":
                k = inputs.count(bound, "the number of successes")
                return q.Successes((rate,), n, k, k)
            if above:
                return q.Successes((rate,), n, max(math.floor(bound) + 1 if strict else math.ceil(bound), 0), n)
            return q.Successes((rate,), n, 0, min(math.ceil(bound) - 1 if strict else math.floor(bound), n))
        case _ if sign == "=":
            return None
        case HeldRate(rate), []:
            return q.Within((rate,), bound, None, strict) if above else q.Within((rate,), None, bound, True, strict)
        case HeldRate(rate, None), [(HeldRate(rival, None), k)] if k * lead < 0 and not rate.same_as(rival):
            return q.Compare((rate, rival), above, strict, plain(Fraction(-k, lead)), bound)
        case Call("abs", (of,)), [] if inside := _sum_of(of):
            return _sized(inside, bound, above, strict)
    return None


def _sized(of: _Sum, t: Number, above: bool, strict: bool) -> q.Event | None:
    """The event that |of| is above t, or below it."""
    open_ends, form = strict != above, _quantity(of)
    if form and isinstance(form[1], q.Contrast):
        return q.Band(form[0], -t, t, open_ends, open_ends, of=form[1], outside=above)
    low = _above_or_below_zero(of.plus(_Sum({}, t)), ">" if open_ends else "≥")
    high = _above_or_below_zero(of.plus(_Sum({}, -t)), "<" if open_ends else "≤")
    return None if above or low is None or high is None else low.both(high)
