"""The value of each question, from the core, weighted over the cases of its joint posterior."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactbeta.core import one_arm, two_arms
from exactbeta.core.numbers import Number, Shapes
from exactbeta.core.real import Real, total
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.posterior import Marginal, Variable, cases


def value(question: q.Question) -> Real:
    if isinstance(question, q.Best | q.Allocation | q.Loss):
        return for_every_arm(question)[question.arm]
    if isinstance(question, q.Policy):
        return total(share * mean(rate) for share, rate in zip(question.shares, question.rates))
    if isinstance(question, q.Mean):
        return Real.of(mean(question.rate))
    weighted = cases(question.rates)
    if isinstance(question, q.Variance):
        second = sum(weight * one_arm.second_moment(*v.shapes) for weight, (v,) in weighted)
        return Real.of(second - mean(question.rate) ** 2)
    if isinstance(question, q.Quantile):
        from exactbeta.core.quantile import quantile

        return quantile(tuple((weight, *v.shapes) for weight, (v,) in weighted), question.p)
    if len(weighted) == 1:
        return in_case(question, weighted[0][1])
    return total(in_case(question, variables) * weight for weight, variables in weighted)


def mean(rate: Marginal) -> Fraction:
    return sum((w * one_arm.mean(*v.shapes) for w, v in zip(rate.weights, rate.variables)), Fraction(0))


def in_case(question: q.Question, variables: Sequence[Variable]) -> Real:
    a, b = variables[0].shapes
    match question:
        case q.Compare():
            return _compare(question, *variables)
        case q.Within(_, low, high):
            low, high = 0 if low is None else low, 1 if high is None else high
            return one_arm.cdf(a, b, high) - one_arm.cdf(a, b, low) if low < high else Real.of(0)
        case q.Successes(_, patients, low, high):
            if low >= high:
                return one_arm.exactly(a, b, patients, low) * (low == high)
            return one_arm.at_least(a, b, patients, low) - one_arm.at_least(a, b, patients, high + 1)
        case q.Density(_, x):
            return one_arm.pdf(a, b, x)
    raise TypeError(question)


def _compare(event: q.Compare, x: Variable, y: Variable) -> Real:
    if x is y:  # the event is (1 - ratio) θ > margin
        slope = 1 - event.ratio
        if not slope and not event.margin:
            return Real.of(int(not event.strict))
        below = one_arm.cdf(x.a, x.b, Fraction(event.margin, slope)) if slope else Real.of(int(event.margin > 0))
        above = below if slope < 0 else 1 - below
    elif event.plain:
        above = two_arms.greater(x.a, x.b, y.a, y.b)
    else:
        from exactbeta.core.margins import exceeds

        above = exceeds(x.shapes, y.shapes, event.ratio, event.margin)
    return above if event.above else 1 - above


def oriented(variables: Sequence[Variable], highest: bool) -> list[Shapes]:
    """The lowest θ is the highest 1 - θ, which has the shapes exchanged."""
    return [(v.a, v.b) if highest else (v.b, v.a) for v in variables]


def for_every_arm(question: q.ArmQuestion) -> list[Real]:
    """The question's value with each arm in turn as its subject."""
    rates = question.rates
    if isinstance(question, q.Mean):
        return [Real.of(mean(rate)) for rate in rates]
    if isinstance(question, q.Allocation) and question.rule != "thompson":
        means = [mean(rate) for rate in rates]
        return [Real.of(share) for share in fixed_shares(question, means)]
    columns = [[x * weight for x in arms_in_case(question, variables)] for weight, variables in cases(rates)]
    return columns[0] if len(columns) == 1 else [total(parts) for parts in zip(*columns)]


def fixed_shares(question: q.Allocation, means: Sequence[Any]) -> list[Number]:
    """The greedy and equal rules, which involve no draw."""
    top = max(means) if question.highest else min(means)
    chosen = [j for j, m in enumerate(means) if m == top or question.rule == "equal"]
    if question.rule == "greedy" and question.ties == "first":
        chosen = chosen[:1]
    return [Fraction(j in chosen, len(chosen)) for j in range(len(means))]


def arms_in_case(question: q.ArmQuestion, variables: Sequence[Variable]) -> list[Real]:
    from exactbeta.core import many_arms

    distinct = list(dict.fromkeys(variables))
    compute = many_arms.expected_losses if isinstance(question, q.Loss) else many_arms.best
    of = dict(zip(distinct, compute(oriented(distinct, question.highest))))
    return [of[v] * tie_share(question, variables, j) for j, v in enumerate(variables)]


def tie_share(question: q.ArmQuestion, variables: Sequence[Variable], j: int) -> Number:
    """How much of its variable's value goes to arm j."""
    tied = variables.count(variables[j])
    if isinstance(question, q.Allocation):
        return Fraction(1, tied) if question.ties == "uniform" else int(variables.index(variables[j]) == j)
    return int(tied == 1) if isinstance(question, q.Best) and question.strict else 1


def formula(question: q.Question) -> Any:
    """The value as a SymPy expression, where a shape is a symbol."""
    from exactbeta.core import symbolic

    (_, variables), *others = cases(question.rates)
    if not others:
        if isinstance(question, q.Mean):
            return symbolic.mean(*question.rate.shapes)
        if isinstance(question, q.Variance):
            return symbolic.variance(*question.rate.shapes)
        if pair := two_arm_order(question):
            return symbolic.greater(*variables[pair[0]].shapes, *variables[pair[1]].shapes)
    raise InputError(
        "shapes in symbols work for P(X > Y), updates, means and variances; give the symbols values for this"
    )


def two_arm_order(question: q.Question) -> tuple[int, int] | None:
    """If the question is P(X > Y) for two independent Beta rates: the positions of that X and that Y."""
    rates = question.rates
    if len(rates) != 2 or any(len(r.variables) != 1 for r in rates) or rates[0].variables == rates[1].variables:
        return None
    if isinstance(question, q.Compare) and question.plain:
        return (0, 1) if question.above else (1, 0)
    if isinstance(question, q.Best) or q.is_thompson(question):
        return (0, 1) if question.highest == (question.arm == 0) else (1, 0)
    return None


def two_arm_shapes(question: q.Question) -> two_arms.Four | None:
    """a, b, c and d, if the question is P(X > Y) for two independent Beta rates."""
    if not (order := two_arm_order(question)):
        return None
    return (*question.rates[order[0]].shapes, *question.rates[order[1]].shapes)
