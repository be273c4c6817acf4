"""Mistakes that answer a different question from the one that was asked."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactbeta.core import one_arm
from exactbeta.core.numbers import HALF
from exactbeta.core.real import Real, total
from exactbeta.core.two_arms import greater
from exactbeta.mistakes.catalogue import mistake
from exactbeta.mistakes.in_counts import prior_of
from exactbeta.model import answers
from exactbeta.model import questions as q
from exactbeta.model.answers import two_arm_shapes
from exactbeta.model.posterior import independent


def _ranks(question: q.Question) -> bool:
    """Whether the question is which rate is higher."""
    thompson = q.is_thompson(question)
    return thompson or isinstance(question, q.Best) or two_arm_shapes(question) is not None


@mistake(
    "the comparison was reversed, as happens when 1 − F stands for F",
    "Condition again: a rate equal to x beats the other when the other is below x, which has probability F(x).",
    warning="Integrating 1 − F in place of F gives the probability of the reverse ordering.",
)
def reversed_comparison(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Compare) or two_arm_shapes(question):
        yield 1 - answers.value(question)
    elif isinstance(question, q.Best):
        yield answers.value(replace(question, highest=not question.highest))


@mistake("this is the probability of the opposite event", "Check which tail is wanted, and subtract from 1.")
def wrong_tail(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Within | q.Successes):
        yield 1 - answers.value(question)


@mistake(
    "a posterior mean was given for the probability of being best",
    "The mean describes one arm alone; to rank the arms, integrate one density against the other CDFs.",
)
def mean_for_best(question: q.Question) -> Iterator[Real]:
    if _ranks(question):
        yield Real.of(answers.mean(question.rate))


@mistake(
    "the probability of being best was given for a chance of success",
    "A patient's chance of success on an arm is its posterior mean, a/(a + b).",
    warning="An arm can be almost surely the best and still fail most of its patients.",
)
def best_for_mean(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Mean) and 1 < len(question.rates) <= 6:
        yield answers.value(q.Best(question.rates, question.arm, question.highest))


@mistake(
    "one rate was replaced by its mean, inside the other's CDF",
    "Average F(x) over the whole density, rather than evaluating it at one point.",
)
def mean_in_cdf(question: q.Question) -> Iterator[Real]:
    if shapes := two_arm_shapes(question):
        a, b, c, d = shapes
        yield one_arm.cdf(c, d, one_arm.mean(a, b))


@mistake(
    "the two orderings were assumed to be equally likely",
    "That needs identical distributions, and mirrored shapes are not identical; work out the sum.",
    warning=(
        "The two rates have mirrored shapes, but that does not make the answer 1/2. "
        "Only identical distributions guarantee that."
    ),
)
def assumed_half(question: q.Question) -> Iterator[Real]:
    if two_arm_shapes(question):
        yield Real.of(HALF)


@mistake(
    "the pairwise probabilities were multiplied",
    "The comparisons share one rate, so they are not independent: multiply the CDFs inside a single integral.",
    warning=(
        "Do not multiply the pairwise probabilities. "
        "Every comparison involves the same rate, so they are not independent."
    ),
)
def pairwise_product(question: q.Question) -> Iterator[Real]:
    many = 2 < len(question.rates) <= 12 and independent(question.rates)
    if isinstance(question, q.ArmQuestion) and _ranks(question) and many:
        arms = answers.oriented([rate.variables[0] for rate in question.rates], question.highest)
        own = arms.pop(question.arm)
        yield math.prod((greater(*own, *other) for other in arms), start=Real.of(1))


@mistake(
    "the mode was given for the mean",
    "The mean is a/(a + b); (a − 1)/(a + b − 2) is where the density peaks.",
    warning="The mean is neither the peak of the density nor the sample proportion.",
)
def mode_for_mean(question: q.Question) -> Iterator[Real]:
    a, b = question.rate.shapes
    if isinstance(question, q.Mean) and min(a, b) >= 1 and a + b > 2:
        yield Real.of(Fraction(a - 1, a + b - 2))


@mistake("the sample proportion was given for the mean", "Add the prior's shapes to the counts before dividing.")
def proportion_for_mean(question: q.Question) -> Iterator[Real]:
    (a, b), (alpha, beta) = question.rate.shapes, prior_of(question.rate.variables[0])
    if isinstance(question, q.Mean) and a >= alpha and b >= beta and a + b > alpha + beta:
        yield Real.of(Fraction(a - alpha, a + b - alpha - beta))


@mistake(
    "the arms' means were averaged equally",
    "Weight each mean by the probability of allocation to its arm.",
    warning="A plain average of the means is right only under equal allocation.",
)
def unweighted_average(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Policy):
        yield total(map(answers.mean, question.rates)) / len(question.rates)


@mistake(
    "the probabilities of being best, which count a tie for every tied arm, were used to allocate",
    "Share each tie among the tied arms by the tie rule, so that the allocation adds up to 1.",
    warning=(
        "Under ties the probabilities of being best add up to more than 1, so they cannot serve as "
        "allocation probabilities."
    ),
)
def ties_not_shared(question: q.Question) -> Iterator[Real]:
    rule = question.allocation if isinstance(question, q.Policy) else question
    if q.is_thompson(rule) and not independent(rule.rates):
        best = answers.for_every_arm(q.Best(rule.rates, 0, rule.highest))
        weighted = (value * answers.mean(rate) for value, rate in zip(best, rule.rates))
        yield best[rule.arm] if rule is question else total(weighted)


@mistake("a tie was shared between the arms", "An arm that ties for the best rate counts as best in full.")
def ties_shared(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Best) and not independent(question.rates):
        yield answers.value(q.Allocation(question.rates, question.arm, question.highest, "thompson", "uniform"))


@mistake(
    "the mean was used as though it were the known rate, as in squaring it for two successes",
    "Future patients share one unknown rate: average the binomial probability over its posterior.",
    warning=(
        "Future patients share one unknown rate, so their outcomes are not independent. "
        "A binomial at the mean has too little spread."
    ),
)
def mean_as_known_rate(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Successes) and question.low <= question.high:
        n, m = question.patients, answers.mean(question.rate)
        ends = question.low, question.high + 1
        tails = [one_arm.cdf(k, n - k + 1, m) if 0 < k <= n else Real.of(int(k <= 0)) for k in ends]
        yield tails[0] - tails[1]


@mistake(
    '"at least" was confused with "more than", or "at most" with "fewer than"',
    "Check whether the count at the boundary belongs to the event.",
)
def boundary_count(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Successes):
        n, low, high = question.patients, question.low, question.high
        for step in (-1, 1):
            if low > 0 and high == n:
                yield answers.value(replace(question, low=low + step))
            elif low == 0 and high < n:
                yield answers.value(replace(question, high=high + step))


@mistake("the margin or the ratio was ignored", "Put it inside the CDF, and adjust the limits of the integral.")
def margin_ignored(question: q.Question) -> Iterator[Real]:
    if isinstance(question, q.Compare) and not question.plain:
        yield answers.value(replace(question, ratio=1, margin=0))
