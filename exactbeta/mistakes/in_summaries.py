"""Mistakes in summarising a rate, a count, or the gap between two rates."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exactbeta.core.numbers.conversions import HALF
from exactbeta.core.numbers.powers import power
from exactbeta.core.numbers.real import Real
from exactbeta.mistakes.catalogue import mistake
from exactbeta.model import questions as q
from exactbeta.model.cases import mean


def _spread(question: q.Variance | q.Deviation, variance: Real) -> Real:
    """What the question would give, were this the variance."""
    return variance if isinstance(question, q.Variance) else power(variance, Real.of(HALF))


@mistake(
    "the mean was given for the mode",
    "The mode is where the density is highest. If both shapes are above 1, the mode of Beta(a, b) is (a − 1)/(a + b − "
    "2).",
    warning="Do not give the mean in place of the mode.",
)
def mean_for_mode(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Mode):
        yield mean(question.rate)


@mistake(
    "the mean was given for the median",
    "The median is where the CDF reaches 1/2.",
    warning="Do not give the mean in place of the median.",
)
def mean_for_median(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Quantile) and question.p == HALF:
        yield question.of.moment(question.rates, 1)


@mistake(
    "the variance was given for the standard deviation",
    "Take the square root.",
    warning="Do not give the variance in place of the standard deviation.",
)
def variance_for_sd(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Deviation):
        yield question.variance().value()


@mistake("the standard deviation was given for the variance", "Do not take the square root.")
def sd_for_variance(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Variance):
        yield q.Deviation(question.rates, of=question.of).value()


@mistake(
    "an interval with equal tails was given for the highest-density interval",
    "Find the shortest interval that has the required probability. Its two tails need not be equal.",
    warning="Do not give the interval with equal tails.",
)
def equal_tails_for_hdi(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.DensestEnd):
        tail = Fraction(1 - question.level, 2)
        yield q.RATE.quantile(question.rates, 1 - tail if question.upper else tail)


@mistake(
    "each rate was replaced by its mean",
    "The mean of a ratio is not the ratio of the means. For independent rates, E[X/Y] = E[X] E[1/Y].",
    warning="Do not replace each rate by its mean. The mean of a ratio is not the ratio of the means.",
)
def ratio_of_means(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Expectation) and isinstance(of := question.of, q.Contrast) and of.scale != "difference":
        x, y = map(mean, question.rates)
        yield (x / y if of.scale == "ratio" else x * (1 - y) / ((1 - x) * y)) * of.slope + of.shift


def _variances(question: q.Variance | q.Deviation) -> list[Real]:
    """The variances of the two terms, if the question is about a difference."""
    if not isinstance(of := question.of, q.Contrast) or of.scale != "difference":
        return []
    return [q.Variance((rate,)).value() * of.slope**2 for rate in question.rates]


@mistake(
    "the variances were subtracted",
    "For independent rates the variances add, even in a difference.",
    warning="Do not subtract the variances.",
)
def variances_subtracted(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Variance | q.Deviation) and (terms := _variances(question)):
        yield _spread(question, terms[0] - terms[1])


@mistake(
    "the standard deviations were added",
    "Add the variances, and then take the square root.",
    warning="Do not add the standard deviations.",
)
def sds_added(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Deviation) and (terms := _variances(question)):
        yield _spread(question, terms[0]) + _spread(question, terms[1])


@mistake(
    "the rate was treated as known, and the binomial variance was used",
    "The rate is unknown, so use Var(S) = n E[θ(1 − θ)] + n² Var(θ).",
    warning="Do not put the mean into the binomial variance. Doing so ignores the uncertainty about the rate.",
)
def binomial_variance(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Variance | q.Deviation) and isinstance(question.of, q.FutureCount):
        m = mean(question.rate)
        yield _spread(question, m * (1 - m) * question.of.patients)
