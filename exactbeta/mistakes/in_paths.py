"""Mistakes in the probability of a path."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.core.numbers.products import product
from exactbeta.core.numbers.real import Real
from exactbeta.mistakes.catalogue import mistake
from exactbeta.model import questions as q
from exactbeta.model.cases import mean


@mistake(
    "the probabilities of the outcomes were included in the product",
    "The product has one factor for each assignment, and none for the outcomes.",
    "Do not include the probabilities of the outcomes in the product. An outcome only updates the posteriors.",
)
def outcomes_multiplied(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Assignments):
        means = [mean(rates[arm]) for rates, (arm, _) in zip(question.posteriors, question.visits)]
        outcomes = [m if outcome else 1 - m for m, (_, outcome) in zip(means, question.visits)]
        yield product([*question.factors(), *outcomes])


@mistake(
    "the allocation probabilities of the first {unit} were used for every {unit}",
    "Update after each outcome, and find the next allocation from the new posteriors.",
)
def never_updated(question: q.AnyQuestion) -> Iterator[Real]:
    if isinstance(question, q.Assignments):
        yield product([question.shares[0][arm] for arm, _ in question.visits])
