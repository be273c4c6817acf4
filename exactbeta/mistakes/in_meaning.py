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
    "the comparison was reversed, perhaps by using 1 − F in place of F",
    "A rate is below x with probability F(x), and above x with probability 1 − F(x).",
    warning="Do not give the probability of the opposite event.",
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
    "A mean describes only one rate. The probability of being best depends on all the rates.",
)
def mean_for_best(question: q.AnyQuestion) -> Iterator[Real]:
    if q.ranks(question):
        yield mean(question.rate)


@mistake(
    "the probability of being best was given in place of {chance}",
    "To find {chance}, use the mean of the rate. The mean of Beta(a, b) is a/(a + b).",
    warning="Do not give the probability of being best in place of {chance}.",
)
def best_for_mean(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Mean) and 1 < len(question.rates) <= ARMS_BY_HAND:
        yield q.Best(question.rates, question.arm, question.highest).value()


@mistake(
    "the mean of one rate was put into the CDF of the other rate",
    "Do not evaluate F(x) at one point. Multiply F(x) by the density, and integrate.",
)
def mean_in_cdf(question: q.AnyQuestion) -> Iterator[Real]:
    if shapes := two_arm_shapes(question):
        a, b, c, d = shapes
        yield one_arm.cdf(c, d, one_arm.mean(a, b))


@mistake(
    "each rate was assumed to be equally likely to be the larger",
    "The two distributions are different, so calculate the probability.",
    warning="Do not treat mirrored shapes as equal shapes. One rate is more likely to be the larger.",
)
def assumed_half(question: q.AnyQuestion) -> Iterator[Real]:
    if two_arm_shapes(question):
        yield Real.of(HALF)


@mistake(
    "the pairwise probabilities were multiplied",
    "The comparisons share one rate, so they are not independent. Multiply the CDFs inside a single integral.",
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
    "The mean is a/(a + b). The formula (a − 1)/(a + b − 2) gives the mode.",
    warning="Do not give the mode in place of the mean.",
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
    "the means were given equal weights",
    "Multiply each mean by the probability that its {arm} is chosen, and add.",
    warning="Do not give the means equal weights. The choices are not equally likely.",
)
def unweighted_average(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Policy):
        yield total(map(mean, question.rates)) / len(question.rates)


@mistake(
    "a tie was counted in full for every tied {arm}",
    "Only one {arm} is chosen in a tie. Apply the rule for ties, so that the allocation probabilities add up to 1.",
    warning="Do not count a tie in full for every tied {arm}. Only one {arm} can be chosen.",
)
def ties_not_shared(question: q.AnyQuestion) -> Iterator[Real]:
    rule = question.allocation if isinstance(question, q.Policy) else question
    if isinstance(rule, q.Allocation) and q.is_thompson(rule) and not independent(rule.rates):
        best = q.Best(rule.rates, 0, rule.highest).for_every_arm()
        weighted = (value * mean(rate) for value, rate in zip(best, rule.rates))
        yield best[rule.arm] if rule is question else total(weighted)


@mistake(
    "the probability of a tie was divided among the tied {arms}",
    "Every {arm} that ties for the best rate counts as best. Give each tied {arm} the whole probability of the tie.",
    warning="Do not divide the probability of a tie. Each tied {arm} counts as best.",
)
def ties_shared(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Best) and not question.strict and not independent(question.rates):
        yield q.Allocation(question.rates, question.arm, question.highest, "thompson", "uniform").value()


@mistake(
    "the rate was treated as known and equal to its mean",
    "Future {units} share one unknown rate. Average the binomial probability over the distribution of the rate.",
    warning="Do not put the mean into the binomial formula. Future outcomes are dependent, through the unknown rate.",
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


@mistake(
    "the margin or the ratio was ignored",
    "Include the margin or the ratio inside the CDF, and adjust the limits of the integral.",
)
def margin_ignored(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Compare) and not question.direct:
        yield replace(question, ratio=1, margin=0).value()
