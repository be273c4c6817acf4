"""Any question as an average over joint draws: the user's own draws, or simulated ones."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from exactbeta.core import rounding
from exactbeta.core.numbers import Number, log
from exactbeta.core.real import Real
from exactbeta.errors import InputError, quoted
from exactbeta.model import answers
from exactbeta.model import questions as q
from exactbeta.model.estimate import Estimate
from exactbeta.model.posterior import Marginal, Variable


@dataclass(frozen=True)
class Draws:
    """A row for each rate. Order is judged on `keys`, which `key` computes for a threshold."""

    values: Any
    keys: Any
    key: Callable[[Number], float]
    value: Callable[[float], float] = float


def _logit(x: Number) -> float:
    return -math.inf if x <= 0 else math.inf if x >= 1 else log(x) - log(1 - x)


def _logistic(z: Any) -> Any:
    return np.exp(-np.logaddexp(0, -z))


def simulated(rates: Sequence[Marginal], count: int, random: np.random.Generator) -> Draws:
    """Draws as logits, since at small shapes the rates themselves underflow to 0 or 1 and tie."""

    def log_gamma(shape: Number) -> Any:
        if shape >= 1:
            return np.log(random.standard_gamma(float(shape), count))
        return np.log(random.standard_gamma(float(shape) + 1, count)) - random.exponential(1 / float(shape), count)

    logits: dict[Variable, Any] = {}
    picks: dict[int, Any] = {}
    rows = []
    for rate in rates:
        for v in rate.variables:
            if v not in logits:
                logits[v] = log_gamma(v.a) - log_gamma(v.b)
        if len(rate.variables) == 1:
            rows.append(logits[rate.variables[0]])
            continue
        if id(rate.source) not in picks:
            picks[id(rate.source)] = random.choice(len(rate.weights), count, p=list(map(float, rate.weights)))
        rows.append(np.array([logits[v] for v in rate.variables])[picks[id(rate.source)], np.arange(count)])
    keys = np.array(rows)
    return Draws(_logistic(keys), keys, _logit, _logistic)


def _beyond(x: Any, y: Any, above: bool, strict: bool) -> Any:
    return (x > y if strict else x >= y) if above else (x < y if strict else x <= y)


def _compare(event: q.Compare, draws: Draws) -> Any:
    (x, y), (u, v) = draws.values, draws.keys
    ratio, margin = event.ratio, event.margin
    if event.plain:
        x, y = u, v
    elif draws.key is _logit and not -ratio < margin < 1:  # settled, though rounded draws might tie
        x, y = np.zeros_like(x), 1 if margin > 0 else -1
    elif draws.key is _logit and margin == 0:  # compare logarithms, which survive near 0
        x, y = -np.logaddexp(0, -u), log(ratio) - np.logaddexp(0, -v)
    elif draws.key is _logit and ratio + margin == 1:  # and near 1
        x, y = np.logaddexp(0, u), np.logaddexp(0, v) - log(ratio)
    else:
        y = float(min(ratio, 10**300)) * y + float(max(-(10**300), min(margin, 10**300)))
    return _beyond(x, y, event.above, event.strict)


def observations(question: q.Question, draws: Draws, random: np.random.Generator) -> Any:
    """For each draw, a number whose average estimates the question's value."""
    x = draws.values[0]
    match question:
        case q.Compare():
            return _compare(question, draws)
        case q.Within(_, low, high, strict_low, strict_high):
            inside = np.ones(len(x), bool)
            for bound, above, strict in ((low, True, strict_low), (high, False, strict_high)):
                if bound is not None:
                    inside &= _beyond(draws.keys[0], draws.key(max(-1, min(bound, 2))), above, strict)
            return inside
        case q.Successes(_, patients, low, high):
            successes = random.binomial(patients, x)
            return (low <= successes) & (successes <= high)
        case q.Mean(_, arm):
            return draws.values[arm]
        case q.Variance():
            return (x - x.mean()) ** 2 * (len(x) / max(len(x) - 1, 1))
        case q.Policy(_, _, _, allocation) if q.is_thompson(allocation):
            return _wins(allocation, draws).T @ draws.values.mean(axis=1) + (
                _wins(allocation, draws).mean(axis=1) @ (draws.values - draws.values.mean(axis=1)[:, None])
            )  # the second part averages 0, and carries the error of the means
        case q.Policy(_, shares):
            return np.array([rounding.to_float(share) for share in shares]) @ draws.values
        case q.ArmQuestion():
            return for_every_arm(question, draws)[question.arm]
    raise InputError("a density cannot be estimated as an average of draws; ask for the probability of a range")


def for_every_arm(question: q.ArmQuestion, draws: Draws) -> Any:
    values = draws.values
    if isinstance(question, q.Mean):
        return values
    if isinstance(question, q.Loss):
        return values.max(axis=0) - values if question.highest else values - values.min(axis=0)
    if isinstance(question, q.Allocation) and question.rule != "thompson":
        known = [answers.mean(r) if r.draws is None else r.draws.mean() for r in question.rates]
        shares = np.array(answers.fixed_shares(question, known), float)
        return np.broadcast_to(shares[:, None], values.shape)
    return _wins(question, draws)


def _wins(question: q.ArmQuestion, draws: Draws) -> Any:
    keys = draws.keys
    top = keys == (keys.max(axis=0) if question.highest else keys.min(axis=0))
    if isinstance(question, q.Allocation):
        return top / top.sum(axis=0) if question.ties == "uniform" else top & (top.cumsum(axis=0) == 1)
    return top & (top.sum(axis=0) == 1) if isinstance(question, q.Best) and question.strict else top


def quantile(draws: Draws, p: Number) -> tuple[float, float]:
    """The sample quantile, and half the distance between those one binomial standard error either side."""
    step = math.sqrt(p * (1 - p) / draws.keys.shape[1])
    points = np.clip([float(p) - step, float(p), float(p) + step], 0, 1)
    low, middle, high = map(draws.value, np.quantile(draws.keys[0], points))
    return float(middle), float(high - low) / 2


def from_draws(question: q.Question) -> Estimate:
    rates = question.rates
    if any(rate.source is not rates[0].source for rate in rates):
        raise InputError("draws are paired only within one trial; put these arms in one Trial.from_draws")
    values = np.array([rate.draws for rate in rates])
    draws = Draws(values, values, float)
    if isinstance(question, q.Quantile):
        middle, error = quantile(draws, question.p)
        return Estimate(Real.of(Fraction(middle)), error)
    seen = observations(question, draws, np.random.default_rng(0))
    average = Fraction(int(seen.sum()), len(seen)) if seen.dtype == bool else Fraction(seen.mean())
    error = float(seen.std(ddof=1)) / math.sqrt(len(seen)) if (seen != seen[0]).any() else 0.0
    if seen.dtype == bool and not error:  # all or none of the draws is no proof of certainty
        error = 1 / len(seen)
    return Estimate(Real.of(average), error)


def read_draws(name: str, values: Any) -> Any:
    try:
        draws = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"the draws of arm {quoted(name)} must be a list of numbers") from None
    if draws.ndim != 1 or len(draws) < 2:
        raise InputError(f"the draws of arm {quoted(name)} must be a flat list of two or more numbers")
    if len(bad := np.flatnonzero(~((draws >= 0) & (draws <= 1)))):
        raise InputError(f"draw {bad[0] + 1} of arm {quoted(name)} is {draws[bad[0]]}; a rate lies between 0 and 1")
    return draws
