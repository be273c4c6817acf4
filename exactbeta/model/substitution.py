"""A result worked out again, with other values for some of the answers or rates that it rests on."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from exactbeta.core.numbers.real import Real, exact_if_affordable
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.expressions.slots import Constant, HeldRate
from exactbeta.model.marginals import Basis, Marginal
from exactbeta.model.parts import Point
from exactbeta.model.questions.composite import HeldAnswer, identity
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result, result
from exactbeta.notation.tree import Blank, Expr, call, rewrite


def with_rates(answer: Result, instead: Mapping[str, Marginal]) -> Result:
    """The same question, where the rate of each of these names has another distribution."""

    def other(rate: Marginal) -> Marginal:
        if rate.name is None or rate.name not in instead:
            return rate
        new = instead[rate.name].as_arm(rate.name, rate.source, rate.words)
        new.in_trial = rate.in_trial
        return new

    return ask(replace(answer.asked, rates=tuple(map(other, answer.asked.rates))))


def with_answers(answer: Result, instead: Sequence[tuple[Result, Real]]) -> Result | None:
    """The result's value, if each earlier result had the value beside it. None if it rests on none of them.

    An earlier result is found wherever it is part of the formula, and within the summaries that are made from others:
    a standard deviation, the variance of a function, a conditional probability or mean, and the opposite of an event.
    """
    values = {_key(earlier.held()): Constant(value) for earlier, value in instead}

    def put(node: Expr) -> Expr | None:
        if (key := _key(node)) in values:
            return values[key]
        if not isinstance(node, HeldAnswer):
            return None
        match question := node.question:
            case q.Deviation():
                variance = question.variance()
                inside = call("√", HeldAnswer(variance, variance.value()))
            case q.Written():
                inside = question.held(question.tree)
            case _:
                return node
        if (changed := rewrite(inside, put)) == inside:
            return node
        return (
            HeldAnswer(average := q.Average.of(changed), average.value())
            if isinstance(question, q.Average)
            else changed
        )

    if answer.asked.basis is not Basis.NUMBERS:
        raise InputError("only a result that is a number can be worked out again from other values")
    whole = answer.held()
    if (changed := rewrite(whole, put)) == whole:
        return None
    again = q.Calculation.of(changed)
    return ask(again) if again.is_claim else result(exact_if_affordable([again.value()], None)[0])


@dataclass(frozen=True, slots=True)
class _Known(Blank):
    """A leaf that is equal to another if it asks the same of rates with the same names and distributions."""

    key: Hashable


def _key(tree: Expr) -> Expr:
    def law(rate: Marginal) -> Hashable:
        return rate.name, rate.mixing.weights, tuple(x if isinstance(x, Point) else x.shapes for x in rate.parts)

    def leaf(node: Expr) -> Expr | None:
        if isinstance(node, HeldRate):
            return _Known((law(node.rate), node.patients))
        if isinstance(node, HeldAnswer):
            return _Known((identity(node.question), *map(law, node.question.rates)))
        return None

    return rewrite(tree, leaf)
