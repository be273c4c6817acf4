"""`bayes_factor`."""

from __future__ import annotations

from collections.abc import Sequence

from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal, law_of
from exactbeta.model.questions.evidence import history_of
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result
from exactbeta.reading.values import inputs


def no_hypotheses() -> UsageError:
    return UsageError(
        "bayes_factor takes two hypotheses and the counts, or one event about the rates; "
        "write such as bayes_factor(1/2, Prior(1, 1), successes=5, trials=20), or bayes_factor(posterior > 1/2)"
    ).or_in_text(
        "write such as bayes_factor(1/2, Beta(1,1), 5 of 20) or bayes_factor(update(Beta(2,3), 7 of 10) > 1/2)"
    )


def bayes_factor(
    first: object,
    second: object = None,
    *,
    successes: object = None,
    failures: object = None,
    trials: object = None,
    exact: bool | None = None,
) -> Result:
    """The chance of the counts under the first hypothesis, over that under the second. Each is a number or a prior.

    Given one event instead, it is the event's posterior odds over its prior odds.

    >>> from exactbeta import Prior, bayes_factor
    >>> bayes_factor(1/2, Prior(1, 1), successes=2, trials=2)
    3/4
    >>> bayes_factor(Prior(1, 1).update(successes=2, trials=2) > 1/2)
    7
    """
    if isinstance(first, q.Hypothesis) and all(x is None for x in (second, successes, failures, trials)):
        for rate in first.rates:
            history_of(rate)
        return ask(q.OddsGained(first.rates, first), exact)
    if isinstance(first, q.Proposition) or second is None:
        raise no_hypotheses()
    s, f = inputs.whole_outcomes(successes, failures, trials)
    return ask(q.TwoPriors((_hypothesis(first), _hypothesis(second)), s, f), exact)


def _hypothesis(given: object) -> Rate:
    if isinstance(given, Rate) and not given.has_formula:
        raise InputError(f"a hypothesis is a number, a Beta or a Mixture, not {quoted(given)}")
    return given if isinstance(given, Rate) else Mixture([(1, given)])


def separate_rates(rates: Sequence[Marginal], shared: Marginal | None, exact: bool | None) -> Result:
    priors = [history_of(rate).prior for rate in rates]
    if any(rate.is_twin(other) for j, rate in enumerate(rates) for other in rates[:j]):
        raise InputError("tied arms already share a rate; give each arm its own counts")
    if shared is None and any(law_of(prior) != law_of(priors[0]) for prior in priors):
        raise InputError(
            "the arms' priors differ, so a shared rate has no obvious prior; give it as shared=Prior(a, b)"
        ).or_in_text("give every arm the same prior")
    return ask(q.SeparateRates(tuple(rates), priors[0] if shared is None else shared), exact)
