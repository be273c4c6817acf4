"""Mistakes in getting from counts to posteriors. They can spoil any quantity."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from exactbeta.core.numbers import HALF, Number, Shapes, plain
from exactbeta.core.real import Real
from exactbeta.errors import InputError
from exactbeta.mistakes.catalogue import mistake
from exactbeta.model import answers
from exactbeta.model.posterior import Variable
from exactbeta.model.questions import Allocation, Policy, Question
from exactbeta.model.rates import rate_of


def prior_of(variable: Variable) -> Shapes:
    """The prior, or where none is on record, the one that the shapes suggest: Jeffreys' or the uniform."""
    if variable.history:
        return variable.history.prior
    return (HALF, HALF) if variable.a % 1 == variable.b % 1 == HALF else (1, 1)


def _misread(question: Question, shapes: Callable[[Number, Number, Number, Number], Shapes]) -> Iterator[Real]:
    """The question's value, had each posterior been built from (α, β, successes, failures) another way."""
    changed = {}
    for rate in question.rates:
        (v,) = rate.variables
        alpha, beta = prior_of(v)
        a, b = shapes(alpha, beta, v.a - alpha, v.b - beta)
        if min(a, b) <= 0 or v.a < alpha or v.b < beta:
            return
        changed[v] = Variable(plain(a), plain(b))
    if len(changed) > 6:
        return
    rates = tuple(rate_of((changed[r.variables[0]],), (1,), r.source, r.name) for r in question.rates)
    new = replace(question, rates=rates)
    if isinstance(new, Policy) and isinstance(new.allocation, Allocation):
        new = replace(new, shares=tuple(answers.for_every_arm(replace(new.allocation, rates=rates))))
    try:
        yield answers.value(new)
    except InputError:  # such as a density that is then infinite
        return


@mistake(
    "the prior was left out, so that the counts alone, or the sample proportion, stood for the posterior",
    "Add the prior's shapes to the successes and the failures.",
)
def prior_left_out(question: Question) -> Iterator[Real]:
    return _misread(question, lambda alpha, beta, s, f: (s, f))


@mistake("the prior was added twice", "The posterior's shapes already include it; use them as they are.")
def prior_added_twice(question: Question) -> Iterator[Real]:
    return _misread(question, lambda alpha, beta, s, f: (2 * alpha + s, 2 * beta + f))


@mistake(
    "the number of patients was used as the number of failures",
    "Update the second shape with the failures only.",
)
def trials_as_failures(question: Question) -> Iterator[Real]:
    return _misread(question, lambda alpha, beta, s, f: (alpha + s, beta + s + f))


@mistake(
    "successes and failures were exchanged",
    "Add the successes to the first shape and the failures to the second.",
)
def counts_exchanged(question: Question) -> Iterator[Real]:
    return _misread(question, lambda alpha, beta, s, f: (alpha + f, beta + s))
