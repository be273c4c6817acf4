"""The mean of a function of rates as a sum of terms, with each factor of a term written in Beta values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

from exactbeta.core.arms import regions
from exactbeta.core.numbers.conversions import Number, Shapes, plain, whole
from exactbeta.core.numbers.real import Real
from exactbeta.explainer.equations import (
    B,
    Length,
    applied,
    kernel,
    x_,
)
from exactbeta.explainer.shared_steps.beta_values import FACTORS, cancelled_ratio
from exactbeta.model import questions as q
from exactbeta.model.expressions import beta_sums
from exactbeta.model.expressions.linked_rates import Linked
from exactbeta.model.expressions.pieces import Factor, Region, moved
from exactbeta.model.expressions.slots import joined
from exactbeta.model.names import Names, beta_of, number
from exactbeta.model.parts import Part
from exactbeta.notation import numerals
from exactbeta.notation.tree import ONE, Chain, Expr, Mul, Neg, Sym, add, call, chain, integral, power, product

_DEGREE = 14  # of a polynomial that is multiplied out for the reader
_CELLS = 3  # of a region whose integrals are written out


@dataclass(frozen=True)
class FactorMean:
    """The mean of one variable's factor on its range, or of several that a condition ties together."""

    label: Expr
    forms: tuple[Expr, ...]
    """In Beta values, and then perhaps with those cancelled."""
    value: Real
    rule: str


@dataclass(frozen=True)
class MeanTerm:
    weight: Real
    means: list[FactorMean]


def terms_of(question: q.Average, names: Names, parts: Sequence[Part], length: Length) -> list[MeanTerm]:
    variables, pieces = question.pieces(parts)
    symbols, shapes = [names.symbols[list(parts).index(v)] for v in variables], [v.shapes for v in variables]
    terms, tags = [], dict(zip(names.symbols, names.tags))
    for piece in pieces:
        groups = beta_sums.linked_groups(piece.region)
        alone = [v for v in range(len(variables)) if not any(v in group for group in groups)]
        for factors, weight in beta_sums.convergent(piece, shapes).items():
            means = [
                _of_one(symbols[v], tags[symbols[v]], factors[v], shapes[v], piece.region.ranges[v], length)
                for v in alone
            ]
            means += [_of_linked(group, symbols, factors, piece.region, shapes) for group in groups]
            terms.append(MeanTerm(weight, [mean for mean in means if mean is not None]))
    return terms


def _factor(x: Expr, factor: Factor) -> Expr:
    return product(kernel(factor.p, factor.q, x), power(call("ln", x), factor.i), power(call("ln", 1 - x), factor.j))


def _labelled(body: Expr, conditions: Sequence[Expr]) -> Expr:
    if not conditions:
        return call("E", body)
    condition = joined("and", *conditions)
    return call("P", condition) if body == ONE else call("E", body * call("I", condition))


def _range(x: Expr, low: Expr | None, high: Expr | None) -> list[Expr]:
    if low is not None and high is not None:
        return [Chain((low, x, high), ("<", "<"))]
    return [chain(x, ">", low)] if low is not None else [chain(x, "<", high)] if high is not None else []


def _ratio(factor: Factor, shapes: Shapes) -> Expr:
    return B(*moved(factor, shapes)) / B(*shapes) if factor.p or factor.q else ONE


def _of_one(
    x: Sym, tag: str, factor: Factor, shapes: Shapes, ends: tuple[Real, Real], length: Length
) -> FactorMean | None:
    low, high = (None if end == Real.of(k) else _end(end, length) for k, end in enumerate(ends))
    conditions, (a, b) = _range(x, low, high), moved(factor, shapes)
    if factor == Factor() and not conditions:
        return None
    label, value = _labelled(_factor(x, factor), conditions), beta_sums.mean_of_factor(factor, shapes, *ends)
    if conditions and factor != Factor():
        label = integral(x_, _factor(x_, factor) * call("f", x_, sub=tag), low or 0, high or 1)
    p, k, logs = factor.p, factor.q, factor.i + factor.j
    if not conditions and not logs:
        cancels = whole(p, k) and min(p, k) >= 0 and p + k <= FACTORS
        cancelled = [cancelled_ratio(*shapes, int(p + k), int(p))] if cancels else []
        return FactorMean(label, (_ratio(factor, shapes), *cancelled), value, "powers")
    if not conditions and min(a, b) > 0:
        return FactorMean(
            label, tuple(product(_ratio(factor, shapes), x) for x in _digammas(factor, a, b)), value, "log"
        )
    if any(length.exact(end) is None for end in ends):
        return FactorMean(label, (), value, "range")
    if logs or min(a, b) <= 0:
        body = _factor(x_, factor._replace(p=a - 1, q=b - 1))
        return FactorMean(label, (integral(x_, body, low or 0, high or 1) / B(*shapes),), value, "range")
    top = ONE if high is None else applied("I", high, a, b)
    mass = top if low is None else top - applied("I", low, a, b)
    return FactorMean(label, (product(_ratio(factor, shapes), mass),), value, "range")


def _end(end: Real, length: Length) -> Expr:
    """An end of a range. One with no short exact form has all the digits that could matter."""
    if end.is_rational and length.exact(end):
        return number(plain(end.constant))
    return length.exact(end) or numerals.rounded(end, 15)


def _digammas(factor: Factor, a: Number, b: Number) -> list[Expr]:
    """The mean of one or two logs under Beta(a, b). That of more is too long to be worth writing."""
    firsts = [applied("ψ", x) - applied("ψ", a + b) for x in [a] * factor.i + [b] * factor.j]
    if len(firsts) != 2:
        return firsts if len(firsts) == 1 else []
    shared = applied("ψ′", a + b)
    if factor.i == 1:
        return [Mul(tuple(firsts)) - shared]
    return [firsts[0] ** 2 + applied("ψ′", a if factor.i else b) - shared]


def _line(line: regions.Line, symbols: Sequence[Expr]) -> Expr:
    terms = [(k, x) for k, x in zip(line, [*symbols, *[ONE] * len(line)]) if k]
    terms.sort(key=lambda term: term[0] < 0)
    return add(product(number(k), x) if k > 0 else Neg(product(number(-k), x)) for k, x in terms)


def _inequality(side: regions.Line, symbols: Sequence[Expr]) -> Expr:
    above, below = (tuple(max(sign * k, 0) for k in side) for sign in (1, -1))
    return chain(_line(above, symbols), ">", _line(below, symbols))


def _of_linked(
    group: list[int], symbols: Sequence[Sym], factors: Sequence[Factor], region: Region, shapes: Sequence[Shapes]
) -> FactorMean:
    linked = Linked.of(group, factors, region, shapes)
    own = [symbols[v] for v in linked.variables]
    conditions = [_inequality(side, own) for side in linked.sides]
    for x, (low, high) in zip(own, linked.ranges):
        conditions += _range(x, number(low) if low else None, number(high) if high < 1 else None)
    label = _labelled(product(*(_factor(symbols[v], factors[v]) for v in group)), conditions)
    ratios = [beta_sums.beta_ratio(factors[v], shapes[v]) for v in group]
    value = reduce(mul, ratios, linked.chance())
    cells = regions.cells(linked.all_sides(), len(own)) if len(own) <= _CELLS else []
    if linked.is_polynomial and 0 < len(cells) <= _CELLS:
        letters = list(map(Sym, "xyt"))[: len(own)]
        areas = []
        for cell in cells:
            inner: Expr = ONE
            for x, (a, b), ends in reversed(list(zip(letters, linked.shapes, cell))):
                inner = integral(x, product(kernel(a - 1, b - 1, x), inner), *(_line(end, letters) for end in ends))
            areas.append(inner)
        forms: list[Expr] = [product(1 / product(*(B(*shapes[v]) for v in group)), add(areas))]
        if all(whole(*pair) for pair in linked.shapes) and sum(map(sum, linked.shapes)) <= _DEGREE:
            scale = reduce(mul, ratios)
            outer = [(regions.outer_integrand(linked.shapes, cell) * scale.constant, cell[0]) for cell in cells]
            forms.append(add(integral(x_, numerals.polynomial(p, x_), low[-1], high[-1]) for p, (low, high) in outer))
        return FactorMean(label, tuple(forms), value, "region")
    if len(conditions) == 1 and any(factors[v] != Factor() for v in group):
        chance = call("P", _inequality(linked.sides[0], [beta_of(*pair) for pair in linked.shapes]))
        return FactorMean(label, (product(*(_ratio(factors[v], shapes[v]) for v in group), chance),), value, "powers")
    return FactorMean(label, (), value, "region")
