"""A joint distribution as weighted cases, in each of which any two rates are either tied or independent."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real, total
from exactbeta.errors import LimitError
from exactbeta.model.marginals import CERTAIN, BetaMarginal, Marginal, Mixing
from exactbeta.model.parts import Part, Point

Case: TypeAlias = tuple[Real, tuple[Part, ...]]

_ZERO, _ONE = Real.of(0), Real.of(1)


def mixings_of(rates: Sequence[Marginal]) -> list[Mixing]:
    """Each uncertain choice of a component, once."""
    return list(dict.fromkeys(rate.mixing for rate in rates if rate.mixing is not CERTAIN))


def count_cases(rates: Sequence[Marginal]) -> int:
    mixings = {rate.mixing for rate in rates}
    return math.prod(sum(weight != _ZERO for weight in mixing.weights) for mixing in mixings)


def cases(rates: Sequence[Marginal]) -> list[Case]:
    """Each possible case's weight, and its part for every rate."""
    mixings = mixings_of(rates)
    if not mixings:
        return [(_ONE, tuple([rate.parts[0] for rate in rates]))]
    choices = [[i for i, weight in enumerate(mixing.weights) if weight != _ZERO] for mixing in mixings]
    if count_cases(rates) > limits.CASES:
        raise LimitError(f"these mixtures combine into more than {limits.CASES:,} cases; compare fewer of them")
    found = []
    for picks in itertools.product(*choices):
        pick = dict(zip(mixings, picks))
        weight = math.prod((mixing.weights[i] for mixing, i in pick.items()), start=_ONE)
        found.append((weight, tuple(rate.parts[pick.get(rate.mixing, 0)] for rate in rates)))
    return found


def blended(weights: Sequence[Real], values: Sequence[Real]) -> Real:
    """Σ weight × value, for weights that total 1. What is the same in every case stays exactly that."""
    if all(value == values[0] for value in values[1:]):
        return values[0]
    return total(value * weight for weight, value in zip(weights, values))


def averaged(rates: Sequence[Marginal], in_case: Callable[[tuple[Part, ...]], Real]) -> Real:
    """The law of total probability."""
    weighted = cases(rates)
    return blended([weight for weight, _ in weighted], [in_case(parts) for _, parts in weighted])


def point_masses(rate: Marginal) -> dict[Number, Real]:
    """The probability of each value that has one."""
    masses: dict[Number, Real] = {}
    for weight, (part,) in cases([rate]):
        if isinstance(part, Point):
            masses[part.p] = masses[part.p] + weight if part.p in masses else weight
    return masses


def moment(rate: Marginal, k: int) -> Real:
    return averaged([rate], lambda parts: Real.of(parts[0].moment(k)))


def mean(rate: Marginal) -> Real:
    return moment(rate, 1)


def independent(rates: Sequence[Marginal]) -> bool:
    """Whether these are plain, distinct Beta variables."""
    return len({rate.variable for rate in rates if isinstance(rate, BetaMarginal)}) == len(rates)
