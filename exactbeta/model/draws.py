"""Joint draws of some rates: the user's own, or simulated ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, log
from exactbeta.errors import InputError
from exactbeta.model.cases import mixings_of
from exactbeta.model.marginals import CERTAIN, DrawnMarginal, Floats, Marginal, Mixing
from exactbeta.model.parts import Part, Point


@dataclass(frozen=True)
class JointDraws:
    """A row for each rate. Order is judged on `keys`, which are the values or, if simulated, their logits."""

    values: Floats
    keys: Floats
    is_simulated: bool

    @property
    def count(self) -> int:
        return int(self.values.shape[1])

    def key(self, x: Number) -> float:
        return _logit(x) if self.is_simulated else float(max(-1, min(x, 2)))

    def value(self, keys: Floats) -> Floats:
        return _logistic(keys) if self.is_simulated else keys


def _logit(x: Number) -> float:
    if not 0 < x < 1:
        return -math.inf if x <= 0 else math.inf
    return log(x) - log(1 - x)


def _logistic(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -z))


def given(rates: Sequence[Marginal]) -> JointDraws:
    rows = [rate.draws for rate in rates if isinstance(rate, DrawnMarginal) and rate.source is rates[0].source]
    if len(rows) < len(rates):
        raise InputError("draws are paired only within one trial; put these arms in one Trial.from_draws")
    values = np.array(rows)
    return JointDraws(values, values, is_simulated=False)


def simulated(rates: Sequence[Marginal], count: int, random: np.random.Generator) -> JointDraws:
    """Draws as logits, since at small shapes the rates themselves underflow to 0 or 1 and tie."""

    def log_gamma(shape: Number) -> Floats:
        if shape >= 1:
            return np.log(random.standard_gamma(float(shape), count))
        return np.log(random.standard_gamma(float(shape) + 1, count)) - random.exponential(1 / float(shape), count)

    def draw(part: Part) -> Floats:
        return np.full(count, _logit(part.p)) if isinstance(part, Point) else log_gamma(part.a) - log_gamma(part.b)

    logits = {part: draw(part) for part in dict.fromkeys(part for rate in rates for part in rate.parts)}
    picks: dict[Mixing, NDArray[np.int64]] = {}
    for mixing in mixings_of(rates):
        picks[mixing] = random.choice(len(mixing.weights), count, p=list(map(rounding.to_float, mixing.weights)))

    def row(rate: Marginal) -> Floats:
        if rate.mixing is CERTAIN:
            return logits[rate.parts[0]]
        return np.array([logits[part] for part in rate.parts])[picks[rate.mixing], np.arange(count)]

    keys = np.array([row(rate) for rate in rates])
    return JointDraws(_logistic(keys), keys, is_simulated=True)
