"""Mistakes that answer a different question from the one that was asked."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactbeta.core.arms import one_arm
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.numbers.conversions import HALF, plain
from exactbeta.core.numbers.real import Real, total
from exactbeta.mistakes.catalogue import ARMS_BY_HAND, mistake
from exactbeta.mistakes.in_counts import prior_of
from exactbeta.model import questions as q
from exactbeta.model.cases import independent, mean
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.parts import Point
from exactbeta.model.questions import two_arm_shapes
from exactbeta.model.questions.ranking import oriented

_PAIRED = 12  # arms: each pairwise probability is cheap, so this mistake reaches further


@mistake(
    "the comparison was reversed, as happens when 1 − F stands for F",
    "Condition again: another rate lies below x with probability F(x), and above it with probability 1 − F(x).",
    warning="Do not reverse the ordering, as happens when the CDF is replaced by its complement.",
)
def reversed_comparison(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Compare) or two_arm_shapes(question):
        yield 1 - question.value()
    elif isinstance(question, q.Best):
        yield replace(question, highest=not question.highest).value()


@mistake("this is the probability of the opposite event", "Check which tail is wanted, and subtract from 1.")
def wrong_tail(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Within | q.Band | q.Successes):
        yield 1 - question.value()


@mistake(
    "a posterior mean was given for the probability of being best",
    "A mean describes one rate alone; to rank the rates, average over all of them together.",
)
def mean_for_best(question: q.AnyQuestion) -> Iterator[Real]:
    if q.ranks(question):
        yield mean(question.rate)


@mistake(
    "the probability of being best was given in place of {chance}",
    "Use the mean of the rate, which for Beta(a, b) is a/(a + b): that is {chance}.",
    warning="Do not give the probability of being best in place of {chance}.",
)
def best_for_mean(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Mean) and 1 < len(question.rates) <= ARMS_BY_HAND:
        yield q.Best(question.rates, question.arm, question.highest).value()


@mistake(
    "one rate was replaced by its mean, inside the other's CDF",
    "Average F(x) over the whole density, rather than evaluating it at one point.",
)
def mean_in_cdf(question: q.AnyQuestion) -> Iterator[Real]:
    if shapes := two_arm_shapes(question):
        a, b, c, d = shapes
        yield one_arm.cdf(c, d, one_arm.mean(a, b))


@mistake(
    "the two orderings were assumed to be equally likely",
    "They are for identical distributions, but not for these; work the probability out.",
    warning="Do not take the two orderings to be equally likely because the rates have mirrored shapes.",
)
def assumed_half(question: q.AnyQuestion) -> Iterator[Real]:
    if two_arm_shapes(question):
        yield Real.of(HALF)


@mistake(
    "the pairwise probabilities were multiplied",
    "The comparisons share one rate, so they are not independent: multiply the CDFs inside a single integral.",
    warning=(
        "Do not multiply the pairwise probabilities. "
        "The comparisons all involve the same rate, so they are not independent."
    ),
)
def pairwise_product(question: q.AnyQuestion) -> Iterator[Real]:
    many = 2 < len(question.rates) <= _PAIRED and independent(question.rates)
    if isinstance(question, q.ArmQuestion) and q.ranks(question) and many:
        arms = oriented([rate.variables[0] for rate in question.rates], question.highest)
        own = arms.pop(question.arm)
        yield math.prod((greater(*own, *other) for other in arms), start=Real.of(1))


@mistake(
    "the mode was given for the mean",
    "The mean is a/(a + b); (a − 1)/(a + b − 2) is where the density peaks.",
    warning="Do not give the mode, where the density peaks, in place of the mean.",
)
def mode_for_mean(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Mean) and isinstance(question.rate, BetaMarginal):
        a, b = question.rate.shapes
        if min(a, b) >= 1 and a + b > 2:
            yield Real.of(Fraction(a - 1, a + b - 2))


@mistake(
    "the sample proportion was given for the mean",
    "Add the prior's shapes to the counts before dividing.",
    needs_prior=True,
)
def proportion_for_mean(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Mean) and isinstance(rate := question.rate, BetaMarginal) and not rate.is_prior:
        (a, b), (alpha, beta) = rate.shapes, prior_of(rate)
        if a >= alpha and b >= beta and a + b > alpha + beta:
            yield Real.of(Fraction(a - alpha, a + b - alpha - beta))


@mistake(
    "the means were averaged equally",
    "Weight each mean by the probability of allocation to its {arm}.",
    warning="Do not take a plain average of the means: the choices are not equally likely.",
)
def unweighted_average(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Policy):
        yield total(map(mean, question.rates)) / len(question.rates)


@mistake(
    "the probabilities of being best, which count a tie for every tied {arm}, were used to allocate",
    "Share each tie out by the tie rule, so that the allocation adds up to 1.",
    warning="Do not allocate by the probabilities of being best: with these ties they add up to more than 1.",
)
def ties_not_shared(question: q.AnyQuestion) -> Iterator[Real]:
    rule = question.allocation if isinstance(question, q.Policy) else question
    if isinstance(rule, q.Allocation) and q.is_thompson(rule) and not independent(rule.rates):
        best = q.Best(rule.rates, 0, rule.highest).for_every_arm()
        weighted = (value * mean(rate) for value, rate in zip(best, rule.rates))
        yield best[rule.arm] if rule is question else total(weighted)


@mistake(
    "a tie was shared out",
    "Every {arm} that ties for the best rate counts as best in full.",
    warning="Do not share a tie out: each tied {arm} counts as best in full.",
)
def ties_shared(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Best) and not question.strict and not independent(question.rates):
        yield q.Allocation(question.rates, question.arm, question.highest, "thompson", "uniform").value()


@mistake(
    "the mean was used as though it were the known rate, as in squaring it for two {successes}",
    "Future {units} share one unknown rate: average the binomial probability over its distribution.",
    warning="Do not use a binomial at the mean: future outcomes share one unknown rate, so they are not independent.",
)
def mean_as_known_rate(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Successes) and question.low <= question.high:
        m = mean(question.rate)
        if m.is_rational and m.constant.height_bits() < 1000:
            yield question.in_case([Point(plain(m.constant))])


@mistake(
    '"at least" was confused with "more than", or "at most" with "fewer than"',
    "Check whether the count at the boundary belongs to the event.",
)
def boundary_count(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Successes):
        n, low, high = question.patients, question.low, question.high
        for step in (-1, 1):
            if low > 0 and high == n:
                yield replace(question, low=low + step).value()
            elif low == 0 and high < n:
                yield replace(question, high=high + step).value()


@mistake("the margin or the ratio was ignored", "Put it inside the CDF, and adjust the limits of the integral.")
def margin_ignored(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Compare) and not question.direct:
        yield replace(question, ratio=1, margin=0).value()
