"""Which steps each question takes, between its opening and its answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import assert_never

from exactbeta.core.numbers.real import Real, exact_if_affordable
from exactbeta.document.blocks import say, show
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import Fact, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.differences import contrasts, margins
from exactbeta.explainer.equations import Length
from exactbeta.explainer.many_arms import best, decisions
from exactbeta.explainer.mixtures import evidence, tied_arms
from exactbeta.explainer.one_rate import future_counts, moments, quantiles, summaries, thresholds
from exactbeta.explainer.over_time import paths
from exactbeta.explainer.two_arms import methods
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.marginals import Basis, BetaMarginal
from exactbeta.model.names import Names
from exactbeta.notation.tree import chain

_BEATING = "There are only two rates, and a tie has probability 0"


def working(
    question: q.AnyQuestion, names: Names, values: Mapping[int, Real], method: str | None, length: Length
) -> Iterator[Step]:
    """`values` has the answer for each arm that was asked about, or under 0 if the question is not about an arm."""
    steps = _afresh(question, names, values, method, length)
    if method is None and question.basis is Basis.NUMBERS and _is_quotable(question):
        return earlier_parts.unless_found(question, names, values, steps, length)
    return steps


def _is_quotable(question: q.AnyQuestion) -> bool:
    """The other questions quote earlier parts in their own ways, or are not steps towards anything."""
    if isinstance(question, q.Allocation):
        return question.rule != "greedy"
    if question.two_arm_order():
        return False
    quotable = q.Expectation | q.Variance | q.Deviation | q.Mode | q.Within | q.Successes | q.Band | q.Loss | q.Compare
    return isinstance(question, quotable) or (isinstance(question, q.Best) and independent(question.rates))


def _afresh(  # noqa: C901  (a flat table, with a row for each derivation)
    question: q.AnyQuestion, names: Names, values: Mapping[int, Real], method: str | None, length: Length
) -> Iterator[Step]:
    value, simple = next(iter(values.values())), independent(names.rates)
    match question:
        # Questions with working of their own, whatever the rates are.
        case q.Policy():
            if question.allocation is not None:
                yield from working(question.allocation, names, dict(enumerate(question.shares)), None, length)
            yield from decisions.policy(question, names, length, question.allocation is not None)
        case q.Allocation() if question.rule != "thompson":
            yield from decisions.fixed_rule(question, names, values, length)
        case q.Assignments():
            yield from paths.steps(question, names, length)
        case q.Characteristic():
            from exactbeta.explainer.over_time import designs

            yield from designs.steps(question, names, length)
        case q.Calculation() | q.Average() | q.Search():
            from exactbeta.explainer.calculator import formulas

            yield from formulas.steps(question, names, value, length, working)
        case q.Band():
            yield from contrasts.band(question, names, length, lambda tail: _on_the_way(tail, names, length))
        case q.Mode():
            yield from summaries.mode(question, names, value, length)
        case q.DensestEnd():
            yield from summaries.densest(question, names)
        case q.InSymbol():
            yield from summaries.in_symbol(question, names)
        case q.Quantile():
            yield from quantiles.steps(names, [(question, value)])
        case q.Deviation():
            variance = question.variance()
            size = variance.value() if question.basis is Basis.NUMBERS else value
            yield from working(variance, names, {0: size}, None, length)
            yield summaries.root(question, names, length)
        case q.Expectation(of=q.Contrast() as of) | q.Variance(of=q.Contrast() as of):
            yield from contrasts.moments(question, of, names, length)
        case q.Density(of=q.Contrast() as of):
            yield from contrasts.density(question, of, names, value, length)
        case q.Expectation() | q.Variance(of=q.FutureCount()):  # the mean of a rate is a Mean
            yield from future_counts.moments(question, names, length)
        case q.Weight():
            pass  # the opening has Bayes' table
        case q.TwoPriors():
            yield from evidence.two_priors(question, names, length)
        case q.SeparateRates():
            yield from evidence.separate_rates(question, names, length)
        case q.OddsGained():
            yield from _on_the_way(question.after(), names, length)
            yield evidence.odds_gained(question, names, length)
        case q.Mean() if isinstance(question.rate, BetaMarginal):
            yield from moments.means(question, names, list(values))
            yield from summaries.weighted_average(question, names)

        # Mixtures and tied arms, case by case.
        case q.Mean():
            # Where every part is a known rate, the cases say why the mean is the chance of success.
            if question.predictive and question.rate.variables:
                yield moments.predictive(names, list(values))
            yield from tied_arms.steps(question, names, values, length)
        case q.Variance() if not simple:
            yield from tied_arms.variance(names, value, length)
        case q.Allocation() | q.Best() | q.Loss() | q.Compare() | q.Within() | q.Successes() | q.Density() if (
            not simple
        ):
            yield from tied_arms.steps(question, names, values, length)

        # Independent Beta rates.
        case q.Allocation():
            yield decisions.thompson_goal(question, names)
            for one in working(question.as_best(), names, values, method, length):
                yield one.in_lecture() if one.kind == "best" else one
            yield decisions.thompson(question, names, values, length)
        case q.Best() | q.Compare() if order := question.two_arm_order():
            yield from _two_arms(question, Pair(names, *order, value, length), method, values)
        case q.Best():
            yield from best.steps(names, values, question.highest, length)
        case q.Compare():
            yield from margins.steps(question, names, value, length)
        case q.Loss():
            yield from decisions.loss(question, names, values, length)
        case q.Within():
            yield from thresholds.within(question, names, length)
        case q.Successes():
            yield from moments.future(question, names, value, length)
        case q.Variance():
            yield from moments.variance(question, names, length)
        case q.Density():
            yield from moments.pdf(question, names, length)
        case _:
            assert_never(question)


def _on_the_way(event: q.AnyQuestion, names: Names, length: Length) -> Iterator[Step]:
    """The working for a probability that another question needs."""
    (value,) = exact_if_affordable([event.value()], None)
    return working(event, names, {earlier_parts.arm_of(event): value}, None, length)


def _two_arms(question: q.AnyQuestion, pair: Pair, method: str | None, values: Mapping[int, Real]) -> Iterator[Step]:
    if isinstance(question, q.Best) and not question.strict:
        goal = say("{}. So find {}.", _BEATING, pair.label)
        yield step("goal", "", in_booklet(once(Fact(("goal", pair.label)), goal)))
    if isinstance(question, q.Compare) and not question.above and question.strict:
        turned = say("The event {} is the same as {}.", chain(pair.Y, "<", pair.X), chain(pair.X, ">", pair.Y))
        yield step("goal", "", in_booklet(turned))
    elif isinstance(question, q.Compare) and not question.strict:
        same = say("A tie has probability 0, so {}.", chain(question.label(pair.names), pair.label))
        yield step("goal", "", in_booklet(same))
    yield from methods.steps(pair, method)
    if isinstance(question, q.Best) and not question.strict:
        names, own = pair.names, pair.names.of("q", question.arm)
        ends = {j: value if question.basis is Basis.NUMBERS else None for j, value in values.items()}
        lines = [
            pair.length.equation(names.of("q", j), pair.label if j == question.arm else 1 - own, ends[j]) for j in ends
        ]
        words = say("{}. So", _BEATING)
        title = "Name the probabilities of being best" if len(values) > 1 else "Name the probability of being best"
        named = earlier_parts.defined(question, names, values)
        # In a booklet, one value is followed by its conclusion, and needs no letter.
        booklet = [named, show(*lines)] if len(values) > 1 or question.basis is Basis.SYMBOLS else []
        yield step("best", title, in_lecture(named, words, show(*lines), booklet=booklet))
