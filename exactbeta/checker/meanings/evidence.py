"""The values on the way to a Bayes factor or a mixture's weight, as floats."""

from __future__ import annotations

import math
from typing import NamedTuple

from exactbeta.checker.meanings.setting import Setting
from exactbeta.core.numbers.rounding import to_float
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal

_BY_HAND = 60  # outcomes or components; past this, nobody writes the likelihoods out


class Evidence(NamedTuple):
    factors: list[float]
    """What the answer is a product or a quotient of."""
    others: list[float]


def evidence(setting: Setting) -> Evidence:
    question = setting.question
    if isinstance(question, q.OddsGained):
        chances = [to_float(event.value()) for event in (question.before(), question.after())]
        odds = [p / (1 - p) for p in chances if p < 1]
        return Evidence(odds, [*chances, *(1 - p for p in chances)])
    found = Evidence([], [])
    for prior, s, f in _experiments(question):
        if s + f <= _BY_HAND >= len(prior.parts):
            _add_likelihoods(found, prior, s, f)
    return found


def _experiments(question: q.AnyQuestion) -> list[tuple[Marginal, int, int]]:
    """Each prior whose likelihood matters, with its successes and failures."""
    if isinstance(question, q.TwoPriors):
        return [(rate, question.successes, question.failures) for rate in question.rates]
    if isinstance(question, q.SeparateRates):
        return question.counts()[:_BY_HAND]
    pasts = [rate.history for rate in question.rates[:2] if rate.history and len(rate.parts) > 1]
    return [(past.prior, int(past.successes), int(past.failures)) for past in pasts]


def _add_likelihoods(found: Evidence, prior: Marginal, s: int, f: int) -> None:
    """Add the likelihoods, with and without the binomial coefficient, which cancels."""
    weights = [to_float(weight) for weight in prior.mixing.weights]
    chances = [to_float(part.likelihood(s, f)) for part in prior.parts]
    products = [weight * chance for weight, chance in zip(weights, chances)]
    for ways in {1, math.comb(s + f, s)}:
        found.factors.append(ways * sum(products))
        found.others.extend([ways, *weights, *(ways * x for x in (*chances, *products))])
