"""Which steps each question takes, between its opening and its answer."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import assert_never

from exactbeta.core.numbers.real import Real, exact_if_affordable
from exactbeta.document.blocks import say, show
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import Fact, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.differences import contrasts, margins
from exactbeta.explainer.equations import Length, equation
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
    # The other questions quote earlier parts in their own ways, or are not steps towards anything.
    quotable = q.Expectation | q.Variance | q.Deviation | q.Mode | q.Within | q.Successes | q.Band | q.Loss | q.Compare
    if isinstance(question, quotable) and question.basis is Basis.NUMBERS and not q.two_arm_order(question):
        return earlier_parts.unless_found(question, names, values, steps, length)
    return steps


def _afresh(
    question: q.AnyQuestion, names: Names, values: Mapping[int, Real], method: str | None, length: Length
) -> Iterator[Step]:
    value, simple = next(iter(values.values())), independent(names.rates)
    match question:
        case q.Policy():
            return _policy(question, names, length)
        case q.Allocation():
            return _allocation(question, names, values, method, length)
        case q.Expectation() | q.Variance() | q.Deviation() | q.Density() | q.Quantile():
            return _summary(question, names, value, length)
        case q.Assignments():
            return paths.steps(question, names, length)
        case q.Characteristic():
            from exactbeta.explainer.over_time import designs

            return designs.steps(question, names, length)
        case q.Calculation() | q.Average() | q.Search():
            from exactbeta.explainer.calculator import formulas

            return formulas.steps(question, names, value, length, working)
        case q.Band():
            return _band(question, names, length)
        case q.Mode() | q.DensestEnd() | q.InSymbol():
            return _shape(question, names, value, length)
        case q.Weight() | q.TwoPriors() | q.OddsGained() | q.SeparateRates():
            return _evidence(question, names, length)
        case q.Mean() if isinstance(question.rate, BetaMarginal):
            means = moments.means(question, names, list(values))
            return itertools.chain(means, summaries.weighted_average(question, names))
        case q.Mean():
            # Where every part is a known rate, the cases say why the mean is the chance of success.
            why = [moments.predictive(names, list(values))] if question.predictive and question.rate.variables else []
            return itertools.chain(why, tied_arms.steps(question, names, values, length))
        case q.Best() | q.Loss() | q.Compare() | q.Within() | q.Successes():
            if simple:
                return _of_independent_rates(question, names, values, method, length)
            return tied_arms.steps(question, names, values, length)
        case _:
            assert_never(question)


def _of_independent_rates(
    question: q.Best | q.Loss | q.Compare | q.Within | q.Successes,
    names: Names,
    values: Mapping[int, Real],
    method: str | None,
    length: Length,
) -> Iterator[Step]:
    value = next(iter(values.values()))
    if order := q.two_arm_order(question):
        return _two_arms(question, Pair(names, *order, value, length), method, values)
    match question:
        case q.Best():
            steps = best.steps(names, values, question.highest, length)
            return earlier_parts.unless_found(question, names, values, steps, length)
        case q.Loss():
            return decisions.loss(question, names, values, length)
        case q.Compare():
            return margins.steps(question, names, value, length)
        case q.Within():
            return thresholds.within(question, names, length)
        case q.Successes():
            return moments.future(question, names, value, length)
        case _:
            assert_never(question)


def _summary(question: q.AnySummary, names: Names, value: Real, length: Length) -> Iterator[Step]:
    of, simple = question.of, independent(names.rates)
    match question:
        case q.Deviation():
            variance = question.variance()
            size = variance.value() if question.basis is Basis.NUMBERS else value
            yield from working(variance, names, {0: size}, None, length)
            yield summaries.root(question, names, length)
        case q.Expectation() | q.Variance():
            yield from _moments(question, names, value, length)
        case q.Quantile():
            yield from quantile_steps([(question, value)], names, length)
        case q.Density() if isinstance(of, q.Contrast):
            yield from contrasts.density(question, of, names, value, length)
        case q.Density():
            yield from (
                moments.pdf(question, names, length) if simple else tied_arms.steps(question, names, {0: value}, length)
            )
        case _:
            assert_never(question)


def _moments(question: q.Expectation | q.Variance, names: Names, value: Real, length: Length) -> Iterator[Step]:
    match question.of:
        case q.Contrast():
            return contrasts.moments(question, question.of, names, length)
        case q.FutureCount(n):
            return future_counts.moments(question, n, names, length)
        case q.TheRate():
            assert isinstance(question, q.Variance)  # the mean of a rate is a Mean
            if independent(names.rates):
                return moments.variance(question, names, length)
            return tied_arms.variance(names, value, length)
        case _:
            assert_never(question.of)


def quantile_steps(found: Sequence[tuple[q.Quantile, Real]], names: Names, length: Length) -> Iterator[Step]:
    """The working for one quantile, or for both ends of an interval."""
    of = found[0][0].of
    if isinstance(of, q.Contrast):
        yield from contrasts.tail_integral(of, names)
    if not isinstance(of, q.Contrast) and of.is_discrete(names.rates):
        yield future_counts.at_jumps(found, names)
    else:
        yield from quantiles.steps(names, found)


def _band(band: q.Band, names: Names, length: Length) -> Iterator[Step]:
    yield from contrasts.through_tails(band, names)
    for tail in contrasts.tails(band):
        if isinstance(tail, q.Band):
            yield from contrasts.tail(tail, names, length)
        else:
            yield from working(tail, names, {0: exact_if_affordable([tail.value()], None)[0]}, None, length)
    yield from contrasts.from_tails(band, names, length)


def _shape(question: q.AnyShape, names: Names, value: Real, length: Length) -> Iterator[Step]:
    match question:
        case q.Mode():
            return summaries.mode(question, names, value, length)
        case q.DensestEnd():
            return summaries.densest(question, names)
        case q.InSymbol():
            return summaries.in_symbol(question, names)
        case _:
            assert_never(question)


def _evidence(question: q.AnyEvidence, names: Names, length: Length) -> Iterator[Step]:
    match question:
        case q.Weight():
            pass  # the opening has Bayes' table
        case q.TwoPriors():
            yield from evidence.two_priors(question, names, length)
        case q.SeparateRates():
            yield from evidence.separate_rates(question, names, length)
        case q.OddsGained():
            event = question.after()
            arm = event.arm if isinstance(event, q.Best) else 0
            yield from working(event, names, {arm: exact_if_affordable([event.value()], None)[0]}, None, length)
            yield evidence.odds_gained(question, names, length)
        case _:
            assert_never(question)


def _policy(question: q.Policy, names: Names, length: Length) -> Iterator[Step]:
    if question.allocation is not None:
        yield from _allocation(question.allocation, names, dict(enumerate(question.shares)), None, length)
    yield from decisions.policy(question, names, length, question.allocation is not None)


def _allocation(
    question: q.Allocation, names: Names, values: Mapping[int, Real], method: str | None, length: Length
) -> Iterator[Step]:
    steps = _by_rule(question, names, values, method, length)
    if method is not None or question.basis is Basis.SYMBOLS or question.rule == "greedy":
        return steps
    return earlier_parts.unless_found(question, names, values, steps, length)


def _by_rule(
    question: q.Allocation, names: Names, values: Mapping[int, Real], method: str | None, length: Length
) -> Iterator[Step]:
    if question.rule != "thompson":
        yield from decisions.fixed_rule(question, names, values, length)
    elif independent(names.rates):
        yield decisions.thompson_goal(question, names)
        for one in _of_independent_rates(question.as_best(), names, values, method, length):
            yield one.in_lecture() if one.kind == "best" else one
        yield decisions.thompson(question, names, values, length)
    else:
        yield from tied_arms.steps(question, names, values, length)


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
        lines = [
            equation(names.of("q", j), pair.label if j == question.arm else 1 - own, *pair.length.links(value))
            if question.basis is Basis.NUMBERS
            else chain(names.of("q", j), pair.label if j == question.arm else 1 - own)
            for j, value in values.items()
        ]
        words = say("{}. So", _BEATING)
        title = "Name the probabilities of being best" if len(values) > 1 else "Name the probability of being best"
        named = earlier_parts.defined(question, names, values)
        # In a booklet, one value is followed by its conclusion, and needs no letter.
        booklet = [named, show(*lines)] if len(values) > 1 or question.basis is Basis.SYMBOLS else []
        yield step("best", title, in_lecture(named, words, show(*lines), booklet=booklet))
