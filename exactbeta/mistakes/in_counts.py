"""Mistakes in getting from counts to posteriors. They can spoil any quantity."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from exactbeta.core.numbers.conversions import HALF, Number, Shapes, plain
from exactbeta.core.numbers.real import Real
from exactbeta.mistakes.catalogue import ARMS_BY_HAND, Mistake
from exactbeta.model.marginals import CERTAIN, BetaMarginal
from exactbeta.model.names import beta_of
from exactbeta.model.parts import Variable
from exactbeta.model.questions import AnyQuestion, Policy, SeparateRates, TwoPriors
from exactbeta.notation import printers

WRONG_UPDATES: dict[str, Callable[[Number, Number, Number, Number], Shapes]] = {
    "prior_left_out": lambda alpha, beta, s, f: (s, f),
    "prior_added_twice": lambda alpha, beta, s, f: (2 * alpha + s, 2 * beta + f),
    "trials_as_failures": lambda alpha, beta, s, f: (alpha + s, beta + s + f),
    "counts_exchanged": lambda alpha, beta, s, f: (alpha + f, beta + s),
}
"""The posterior shapes that each mistake makes from the prior's shapes, the successes and the failures."""


def prior_of(rate: BetaMarginal) -> Shapes:
    """The prior, or where none is on record, the one that the shapes suggest: Jeffreys' or the uniform."""
    if rate.history and isinstance(rate.history.prior, BetaMarginal):
        return rate.history.prior.shapes
    a, b = rate.shapes
    return (HALF, HALF) if a % 1 == b % 1 == HALF else (1, 1)


def assumption(question: AnyQuestion) -> str:
    """A sentence on the priors that `prior_of` had to suppose, if there are any."""
    rates = [rate for rate in question.rates if isinstance(rate, BetaMarginal) and not rate.history]
    priors = [printers.as_text(beta_of(*shapes)) for shapes in dict.fromkeys(map(prior_of, rates))]
    if len(priors) > 1:
        return "This assumes a Beta(1/2, 1/2) prior where both shapes end in a half, and Beta(1, 1) elsewhere."
    if priors and len(rates) < len(question.rates):
        return f"This assumes a {priors[0]} prior where none was given."
    return f"This assumes a {priors[0]} prior, as none was given." if priors else ""


def _misread(question: AnyQuestion, name: str) -> Iterator[Real]:
    """The question's value, had each posterior been built with the mistake of this name."""
    changed = {}
    for rate in question.rates:
        if not isinstance(rate, BetaMarginal) or rate.is_prior or isinstance(question, TwoPriors | SeparateRates):
            return
        (a, b), (alpha, beta) = rate.shapes, prior_of(rate)
        wrong = WRONG_UPDATES[name](alpha, beta, a - alpha, b - beta)
        if min(wrong) <= 0 or a < alpha or b < beta:
            return
        changed[rate.variable] = Variable(*map(plain, wrong))
    if len(changed) > ARMS_BY_HAND:
        return
    rates = tuple(rate.with_parts((changed[rate.variables[0]],), CERTAIN) for rate in question.rates)
    new = replace(question, rates=rates)
    if isinstance(new, Policy) and new.allocation is not None:
        new = replace(new, shares=tuple(replace(new.allocation, rates=rates).for_every_arm()))
    yield new.value()


def _wrong_update(name: str, slip: str, advice: str) -> Mistake:
    return Mistake(name, slip, advice, lambda question: _misread(question, name), needs_prior=True)


prior_left_out = _wrong_update(
    "prior_left_out",
    "the prior was left out, and only the counts were used",
    "Add the prior's shapes to the {successes} and the {failures}.",
)
prior_added_twice = _wrong_update(
    "prior_added_twice",
    "the prior was added twice",
    "The posterior's shapes already include the prior, so do not add the prior again.",
)
trials_as_failures = _wrong_update(
    "trials_as_failures",
    "the number of {units} was used as the number of {failures}",
    "Update the second shape with the {failures} only.",
)
counts_exchanged = _wrong_update(
    "counts_exchanged",
    "{successes} and {failures} were exchanged",
    "Add the {successes} to the first shape and the {failures} to the second shape.",
)
