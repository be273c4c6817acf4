"""A result worked out again, with other values for some of the answers that it rests on."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real, exact_if_affordable
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.expressions.slots import Constant, HeldRate
from exactbeta.model.marginals import Marginal, law_of
from exactbeta.model.questions.composite import HeldAnswer, identity
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result, result
from exactbeta.notation.tree import Blank, Expr, add, call, expr, rewrite, walk


@dataclass(frozen=True)
class Reworked:
    answer: Result
    used: frozenset[int]
    """The places of the earlier results that were found in it."""
    is_whole: bool
    """Whether those results were enough, so that the rates themselves were not needed."""


def with_answers(answer: Result, instead: Sequence[tuple[Result, Real]]) -> Reworked | None:
    """The answer, if each earlier result had the value beside it. None if the answer rests on none of them.

    An earlier result is sought in the answer's formula. A quantity that is not found is then replaced by its own
    formula, if it has one, and the search goes on in that. Where two results fit, the first is taken.

    >>> from exactbeta import calc
    >>> from fractions import Fraction
    >>> with_answers(calc("2 sd(Beta(3, 2))"), [(calc("variance(Beta(3, 2))"), Real.of(Fraction(1, 16)))]).answer
    1/2
    """
    keys, used = [_key(earlier.held()) for earlier, _ in instead], set[int]()

    def put(node: Expr) -> Expr | None:
        key = _key(node)
        found = [(i, Constant(own)) for i, (_, own) in enumerate(instead) if keys[i] == key]
        for i, tree in found or (_related(node, instead) if isinstance(node, HeldAnswer) else ()):
            used.add(i)
            return tree
        if not isinstance(node, HeldAnswer):
            return None
        if (inside := _formula(node.question)) is None or (changed := rewrite(inside, put)) == inside:
            return node
        return _held(q.Average.of(changed)) if isinstance(node.question, q.Average) else changed

    changed = rewrite(answer.held(), put)
    if not used:
        return None
    again, is_whole = q.Calculation.of(changed), not any(isinstance(node, HeldAnswer) for node in walk(changed))
    value = ask(again) if again.is_claim else result(exact_if_affordable([again.value()], None)[0], answer.question)
    return Reworked(value, frozenset(used), is_whole)


def _held(question: q.Question) -> HeldAnswer:
    return HeldAnswer(question, question.value())


def _formula(question: q.Question) -> Expr | None:
    """A quantity in terms of the simpler ones from which a person would work it out."""
    match question:
        case q.Written():
            return question.held(question.tree)
        case q.Deviation():
            return call("√", _held(question.variance()))
        case q.Policy(rates, shares, highest, q.Allocation() as rule):
            chances = (HeldAnswer(replace(rule, arm=j), share) for j, share in enumerate(shares))
            return add(chance * _held(q.Mean(rates, j, highest)) for j, chance in enumerate(chances))
        case q.Expectation(rates, of=q.Contrast("difference", slope, shift)):
            first, second = (_held(q.Mean((rate,), 0, True)) for rate in rates)
            return expr(slope) * (first - second) + shift
        case q.Variance(rates, of=q.Contrast("difference", slope)) if independent(rates):
            return expr(slope * slope) * add(_held(q.Variance((rate,))) for rate in rates)
    return None


def _related(node: HeldAnswer, instead: Sequence[tuple[Result, Real]]) -> Iterator[tuple[int, Expr]]:
    """The quantity in terms of an earlier one that was asked another way: as itself, its opposite or its root.

    Questions of one kind about the same rates are taken as one quantity if they have the same value, as P(X > Y) and
    the chance that X is best do.
    """
    kind, value = _kind(node.question), rounding.to_float(node.value or node.question.value())
    alike = [(i, float(x), Constant(own)) for i, (x, own) in enumerate(instead) if kind and _kind(x.asked) == kind]
    yield from ((i, own) for i, x, own in alike if math.isclose(x, value))
    if isinstance(node.question, q.Event | q.Allocation | q.Best):
        yield from ((i, 1 - own) for i, x, own in alike if math.isclose(1 - x, value))
    for i, (earlier, own) in enumerate(instead):
        if isinstance(earlier.asked, q.Deviation) and _key(HeldAnswer(earlier.asked.variance(), None)) == _key(node):
            yield i, Constant(own) ** 2


def _kind(question: q.Question) -> Hashable:
    if isinstance(question, q.Mean):
        return "mean", _distribution(question.rate)
    kind = "ranking" if q.ranks(question) else "event" if isinstance(question, q.Event) else None
    return kind and (kind, frozenset(map(_distribution, question.rates)))


def _distribution(rate: Marginal) -> Hashable:
    return rate.name, law_of(rate)


@dataclass(frozen=True, slots=True)
class _Known(Blank):
    """A leaf that is equal to another if it asks the same of rates with the same names and distributions."""

    key: Hashable


def _key(tree: Expr) -> Expr:
    def leaf(node: Expr) -> Expr | None:
        if isinstance(node, HeldRate):
            return _Known((_distribution(node.rate), node.patients))
        if isinstance(node, HeldAnswer):
            return _Known((identity(node.question), *map(_distribution, node.question.rates)))
        return None

    return rewrite(tree, leaf)
