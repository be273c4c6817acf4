"""What users give as a trial's arms, priors, mixtures, shares and true rates, checked and put in order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real, total
from exactbeta.errors import InputError, LimitError, UsageError, quoted
from exactbeta.model.cases import cases
from exactbeta.model.marginals import CERTAIN, Basis, Mixing, basis_of
from exactbeta.model.rate_text import read_prior
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.usual_forms import same_rate_twice
from exactbeta.model.results.estimate import Estimate
from exactbeta.model.results.groups import find_arm
from exactbeta.model.results.result import Result
from exactbeta.reading.values import inputs
from exactbeta.reading.values.counts import read_counts


@dataclass(frozen=True)
class SameAs:
    """An arm whose rate is the very same variable as another arm's, so that the two always tie.

    >>> from exactbeta import Beta, SameAs, Trial
    >>> tied = Trial({"A": Beta(2, 2), "B": SameAs("A")})
    >>> sum(tied.best().values()), tied.allocation()["A"]
    (2, 1/2)
    """

    arm: str


def by_name(arms: object, holding: str) -> dict[str, object]:
    if hasattr(arms, "items"):
        pairs = [(str(name), value) for name, value in arms.items()]
    elif isinstance(arms, Iterable) and not isinstance(arms, str):
        pairs = [(str(i), value) for i, value in enumerate(arms, 1)]
    else:
        raise UsageError(f"give a dict from arm name to {holding}, or a list, not {quoted(arms)}")
    named = dict(pairs)
    if len(named) < len(pairs) or not all(name.strip() for name in named):
        raise InputError("every arm needs a name of its own")
    if len(named) < 2:
        raise InputError(f"a trial needs at least two arms, but this has {len(named)}; for one rate, use Beta")
    if len(named) > limits.ARMS:
        raise LimitError(f"a trial is limited to {limits.ARMS} arms, but this has {len(named):,}")
    return named


def by_arm(given: Mapping[object, object], arms: Sequence[str], what: str) -> list[object]:
    """A value for every arm, in their order."""
    named = {find_arm(name, dict.fromkeys(arms)): value for name, value in given.items()}
    if missing := [arm for arm in arms if arm not in named]:
        raise InputError(f"arm {quoted(missing[0])} is missing from {what}; add it")
    return [named[arm] for arm in arms]


def true_rates(given: object, arms: Sequence[str]) -> tuple[Number, ...]:
    """The true rates, in the order of the arms. One number stands for every arm."""
    if hasattr(given, "items"):
        rates = by_arm(dict(given.items()), arms, "the true rates")
        return tuple(inputs.probability(rate, f"the true rate of {quoted(arm)}") for arm, rate in zip(arms, rates))
    if isinstance(given, Iterable) and not isinstance(given, str):
        raise UsageError(f"give the true rates by name, as in {dict.fromkeys(sorted(arms)[:2], 0.3)}")
    return (inputs.probability(given, "the true rate"),) * len(arms)


def resolved(arms: Mapping[str, object]) -> dict[str, Rate]:
    """Each arm's rate, with `SameAs` followed to the arm that it names."""
    own = [arm for arm in arms.values() if isinstance(arm, Beta | Mixture)]
    held = [x for arm in own for x in {*arm.variables, arm.mixing} - {CERTAIN}]
    if len(set(held)) < len(held):
        raise same_rate_twice()
    found: dict[str, Rate] = {}
    for name, arm in arms.items():
        for _ in arms:
            if not isinstance(arm, SameAs):
                break
            arm = arms[find_arm(arm.arm, arms)]
        else:
            raise InputError(f"SameAs goes round in a circle from arm {quoted(name)}; give one of them a Beta")
        if not isinstance(arm, Beta | Mixture):
            raise UsageError(
                f"arm {quoted(name)} must be a Beta, a Mixture or SameAs, not {quoted(arm)}; "
                "for counts use Trial.from_counts"
            )
        found[name] = arm
    return found


def from_counts(counts: Mapping[str, object], prior: object) -> dict[str, Rate]:
    priors = dict.fromkeys(counts, prior)
    if isinstance(prior, Mapping):
        priors = {find_arm(name, counts): value for name, value in prior.items()}
    arms: dict[str, Rate] = {}
    for name, value in counts.items():
        try:
            if name not in priors:
                raise InputError("the mapping of priors has none for it; add one")
            successes, failures = read_counts(value)
            arms[name] = read_prior(priors[name]).update(successes=successes, failures=failures)
        except InputError as error:
            raise InputError(f"arm {quoted(name)}: {error}") from None
    return arms


def mixed(weights: Sequence[Number], trials: Sequence[Sequence[Rate]]) -> list[Rate]:
    """The arms of a mixture of trials, each of which lists its arms in the same order."""
    if any(basis_of(rates) is not Basis.NUMBERS for rates in trials):
        raise InputError("the trials of a mixture must have Beta arms whose shapes are numbers")
    if sum(weights) != 1:
        raise InputError(f"the weights must add up to 1, but they add up to {quoted(sum(weights))}")
    if 1 in weights:
        return list(trials[weights.index(1)])
    weighted = [(w * share, parts) for share, rates in zip(weights, trials) if share for w, parts in cases(rates)]
    mixing = Mixing(tuple(weight for weight, _ in weighted))
    return [Mixture.of(parts, mixing) for parts in zip(*(parts for _, parts in weighted))]


def shares(given: Mapping[str, object], arms: Iterable[str]) -> tuple[Real, ...]:
    """Allocation probabilities in the order of the arms; an arm that is not named gets none."""
    values = [_share(name, given.get(name, 0)) for name in arms]
    excess = total(values) - 1
    rounded = any(isinstance(share, float | Estimate) for share in given.values())
    if rounded and excess.is_rational and abs(rounding.to_float(excess)) < 1e-14:
        return tuple(value / (excess + 1) for value in values)  # floats that add up as well as floats can
    if excess != Real.of(0):
        raise InputError(
            f"allocation probabilities must add up to 1, but these add up to {rounding.to_float(excess + 1):.15g}; "
            "under ties, use trial.allocation() and not trial.best()"
        )
    return tuple(values)


def _share(name: str, share: object) -> Real:
    if isinstance(share, Result) and share >= 0:
        return share.value
    return Real.of(inputs.probability(share, f"the share of {quoted(name)}"))
