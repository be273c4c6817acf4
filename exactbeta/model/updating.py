"""Bayes' rule: outcomes on one rate change its parts, and the weights of every rate that is mixed with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from exactbeta.core.numbers.real import Real, total
from exactbeta.errors import InputError
from exactbeta.model.cases import averaged
from exactbeta.model.marginals import CERTAIN, History, Marginal, Mixing
from exactbeta.reading.values.inputs import Shape, is_symbolic

M = TypeVar("M", bound=Marginal)

_ZERO = Real.of(0)


def likelihood(rate: Marginal, s: int, f: int) -> Real:
    """The chance that the rate's distribution gives to one sequence of s successes and f failures."""
    return averaged([rate], lambda parts: parts[0].likelihood(s, f))


def normalised(sizes: Sequence[Real]) -> tuple[Real, ...]:
    """Weights in proportion to the sizes. The heaviest takes what the rest leave, so that they total exactly 1."""
    heaviest = max(range(len(sizes)), key=lambda i: sizes[i].ball(30).mid())
    # Huge Gamma values often cancel in these ratios, and leave a short fraction.
    relative = [Real.of(1) if size == sizes[heaviest] else size / sizes[heaviest] for size in sizes]
    inverse = Real.of(1) / total(relative)
    weights = [size * inverse for size in relative]
    weights[heaviest] = 1 - total(weights[:heaviest] + weights[heaviest + 1 :])
    return tuple(weights)


def _reweighted(past: History) -> Mixing:
    """Each case's weight is multiplied by the chance that it gave to the outcomes."""
    s, f = past.successes, past.failures
    if is_symbolic(s + f):
        raise InputError("a mixture is updated with numbers, not symbols")
    weighted = zip(past.prior.mixing.weights, past.prior.parts)
    sizes = [weight * part.likelihood(int(s), int(f)) for weight, part in weighted]
    if all(size == _ZERO for size in sizes):
        raise InputError(
            "every component of this mixture rules these outcomes out, so there is no posterior; "
            "check the counts, or add a component that allows them"
        )
    return Mixing(normalised(sizes))


def updated(rates: Sequence[M], j: int, successes: Shape, failures: Shape) -> list[M]:
    """The rates after outcomes on the j-th."""
    own = rates[j]
    before = own.history or History(own, 0, 0)
    past = History(before.prior, before.successes + successes, before.failures + failures)
    new = {part: part.updated(successes, failures) for part in own.parts}
    mixing = CERTAIN if own.mixing is CERTAIN else _reweighted(past)

    def after(rate: M) -> M:
        if not (rate.is_twin(own) or rate.mixing is own.mixing is not CERTAIN):
            return rate
        parts = tuple(new[part] if part == seen else part for part, seen in zip(rate.parts, own.parts))
        # Another arm of the mixture has learnt from outcomes that are not its own, so no counts describe it.
        return rate.with_parts(parts, mixing).learnt(past if rate.is_twin(own) else None)

    return [after(rate) for rate in rates]
