"""Mistakes with mixtures and Bayes factors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from exactbeta.core.numbers.real import Real
from exactbeta.mistakes.catalogue import mistake
from exactbeta.model import questions as q
from exactbeta.model.marginals import MixedMarginal, Mixing
from exactbeta.model.updating import normalised


@mistake(
    "the Bayes factor was inverted",
    "Divide the likelihood of the first hypothesis by the likelihood of the second hypothesis.",
    warning="Do not invert the Bayes factor. The first hypothesis goes in the numerator.",
)
def inverted_factor(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.TwoPriors | q.OddsGained | q.SeparateRates) and (value := question.value()) != Real.of(0):
        yield Real.of(1) / value


@mistake(
    "the posterior odds were given for the Bayes factor",
    "Divide the posterior odds by the prior odds.",
    warning="Do not stop at the posterior odds.",
)
def odds_for_factor(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.OddsGained):
        chance = question.after().value()
        yield chance / (1 - chance)


@mistake(
    "the prior probabilities were used in place of the posterior probabilities",
    "Multiply each prior probability by its likelihood. Then divide each product by the total.",
    warning="Do not use the prior probabilities in place of the posterior probabilities.",
)
def weights_not_updated(question: q.AnyQuestion) -> Iterator[Real]:
    rate = question.rate
    if len(question.rates) == 1 and isinstance(rate, MixedMarginal) and rate.history:
        yield replace(question, rates=(rate.with_parts(rate.parts, Mixing(rate.history.prior.mixing.weights)),)).value()


@mistake(
    "the prior probabilities were left out",
    "Multiply each likelihood by its prior probability before you divide by the total.",
)
def prior_weights_left_out(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Weight) and (past := question.rate.history):
        chances = [part.likelihood(int(past.successes), int(past.failures)) for part in past.prior.parts]
        yield normalised(chances)[question.index]
