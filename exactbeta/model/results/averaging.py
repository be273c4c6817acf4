"""Each question as an average over joint draws: the user's own (`from_draws`), or those of `simulate` and `verify`.

Start with `observations`. Simulated draws are compared as logits, since a rate near 0 or 1 underflows as a float.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias, assert_never

import numpy as np
from numpy.typing import NDArray

from exactbeta.core.differences.contrasts import Scale
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, log
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.cases import cases
from exactbeta.model.draws import JointDraws, given, simulated
from exactbeta.model.marginals import Floats
from exactbeta.model.parts import Point
from exactbeta.model.results import offsets
from exactbeta.model.results.estimate import Estimate

Flags: TypeAlias = NDArray[np.bool_]

_HUGE = 10**300  # a larger number has no float
_LARGEST = 1e65  # of the values that are estimated, so that a sum of their fourth powers is still a float
_FUTURES = 200_000  # simulated counts: their own error is then about 0.001
_RESAMPLES = 1000  # of the means, for the error of the greedy rule; enough for its two printed digits


class NoAverage(InputError):
    """A quantity that draws cannot estimate."""


def _float(x: Number) -> float:
    return float(max(-_HUGE, min(x, _HUGE)))


def _beyond(x: Floats, y: Floats | float, above: bool, strict: bool) -> Flags:
    if above:
        return x > y if strict else x >= y
    return x < y if strict else x <= y


def _compare(event: q.Compare, draws: JointDraws) -> Flags:
    """Whether X is beyond ratio·Y + margin in each draw, on a scale where rounding cannot make the two sides tie."""
    (x, y), (u, v) = draws.values, draws.keys
    ratio, margin = event.ratio, event.margin
    if event.direct:
        x, y = u, v
    elif draws.is_simulated and not -ratio < margin < 1 and np.isfinite(draws.keys).all():
        x, y = np.zeros_like(x), 1 if margin > 0 else -1  # the margin alone decides
    elif draws.is_simulated and margin == 0:  # compare logarithms, which survive near 0
        x, y = -np.logaddexp(0, -u), log(ratio) - np.logaddexp(0, -v)
    elif draws.is_simulated and ratio + margin == 1:  # and near 1
        x, y = np.logaddexp(0, u), np.logaddexp(0, v) - log(ratio)
    else:
        y = _float(ratio) * y + _float(margin)
    return _beyond(x, y, event.above, event.strict)


def _in_range(event: q.Within | q.Band, count: int, excess: Callable[[Number], Floats]) -> Flags:
    """`excess` has the sign of each draw less a bound."""
    inside = np.ones(count, bool)
    for bound, above, strict in ((event.low, True, event.strict_low), (event.high, False, event.strict_high)):
        if bound is not None:
            inside &= _beyond(excess(bound), 0, above, strict)
    return inside


def _signs(keys: Floats, key: float) -> Floats:
    return np.asarray(1.0 * (keys > key) - (keys < key))


def _future(patients: int, draws: JointDraws, random: np.random.Generator) -> Floats:
    """A column of simulated counts for each draw. A user's draws may be few, so each is given many."""
    repeats = 1 if draws.is_simulated else math.ceil(_FUTURES / draws.count)
    return np.asarray(random.binomial(patients, draws.values[0], (repeats, draws.count)), float)


def values_of(quantity: q.AnyQuantity, draws: JointDraws, random: np.random.Generator) -> Floats:
    """The quantity in each draw; or for a future count, several times in each."""
    match quantity:
        case q.TheRate():
            return np.asarray(draws.values[0])
        case q.FutureCount(patients):
            return _future(patients, draws, random).ravel()
        case q.Contrast(scale, slope, shift):
            with np.errstate(over="ignore"):
                return np.asarray(_base(scale, draws) * _float(slope) + _float(shift))
        case _:
            assert_never(quantity)


def _base(scale: Scale, draws: JointDraws) -> Floats:
    if draws.is_simulated:
        return offsets.values(scale, draws.keys)
    x, y = draws.values
    if scale == "difference":
        return np.asarray(x - y)
    if not y.all() or (scale == "odds ratio" and draws.values.max() == 1):
        raise NoAverage(f"some draws are exactly 0 or 1, where the {scale} is undefined; use X - Y")
    return np.asarray(x / y if scale == "ratio" else x / y * ((1 - y) / (1 - x)))


def sides(quantity: q.Contrast, draws: JointDraws, point: Real) -> Floats:
    """In each simulated draw, the sign of the contrast less the point."""
    signs = offsets.sides(quantity.scale, draws.keys, (point - quantity.shift) / quantity.slope)
    return signs if quantity.slope > 0 else -signs


def _band(event: q.Band, draws: JointDraws, random: np.random.Generator) -> Flags:
    if draws.is_simulated:
        inside = _in_range(event, draws.count, lambda bound: sides(event.of, draws, Real.of(bound)))
    else:
        values = values_of(event.of, draws, random)
        inside = _in_range(event, draws.count, lambda bound: _signs(values, _float(bound)))
    return ~inside if event.outside else inside


def _check_tails(question: q.Expectation | q.Variance | q.Deviation, of: q.Contrast) -> None:
    """An average has a standard error only if its terms have a variance. Rare huge ratios can leave them none."""
    least = 2 if isinstance(question, q.Expectation) else 4
    for _, (x, y) in cases(question.rates):
        if isinstance(x, Point) or isinstance(y, Point) or x is y:
            continue
        if y.a <= least or (of.scale == "odds ratio" and x.b <= least):
            raise NoAverage(
                f"this {of.scale} has so heavy a tail that an average of draws has no standard error; "
                "ask for the value itself, or simulate a median"
            )


def _summary(question: q.AnySummary, draws: JointDraws, random: np.random.Generator) -> Floats:
    if isinstance(question, q.Density | q.Quantile):
        raise NoAverage("a density cannot be estimated as an average of draws; ask for the probability of a range")
    if draws.is_simulated and isinstance(question.of, q.Contrast) and question.of.scale != "difference":
        _check_tails(question, question.of)
    if isinstance(question.of, q.FutureCount) and not draws.is_simulated:  # given the rate, its moments are known
        x = question.of.patients * draws.values[0]
        scatter = x * (1 - draws.values[0])
    else:
        x, scatter = values_of(question.of, draws, random), 0
    if not abs(x).max() < _LARGEST:
        raise NoAverage("some draws of this quantity are above 1e65 in size, too large to average; ask for a median")
    if isinstance(question, q.Expectation):
        return np.asarray(x)
    squares: Floats = (x - x.mean()) ** 2 * (len(x) / max(len(x) - 1, 1)) + scatter
    if isinstance(question, q.Variance) or not (sd := math.sqrt(squares.mean())):
        return squares
    return (sd + squares / sd) / 2  # the tangent to the square root, so that the error comes out right too


def _policy(question: q.Policy, draws: JointDraws) -> Floats:
    if question.allocation is None or question.allocation.rule != "thompson":
        return np.asarray(np.array([rounding.to_float(share) for share in question.shares]) @ draws.values)
    shares, means = for_every_arm(question.allocation, draws), draws.values.mean(axis=1)
    # The second part averages 0, and carries the error of the means.
    return np.asarray(shares.T @ means + shares.mean(axis=1) @ (draws.values - means[:, None]))


def _assignments(question: q.Assignments, count: int, random: np.random.Generator) -> Floats:
    """Each patient has fresh draws, from the posteriors of that moment."""
    made = np.ones(count)
    for asked in map(question.allocation, range(len(question.visits))):
        made *= for_every_arm(asked, simulated(asked.rates, count, random))[asked.arm]
    return made


def observations(question: q.AnyQuestion, draws: JointDraws, random: np.random.Generator) -> Floats | Flags:
    """For each draw, a number whose average estimates the question's value."""
    match question:
        case q.Compare():
            return _compare(question, draws)
        case q.Within():
            return _in_range(question, draws.count, lambda bound: _signs(draws.keys[0], draws.key(bound)))
        case q.Band():
            return _band(question, draws, random)
        case q.Successes(_, patients, low, high):
            successes = _future(patients, draws, random)
            return np.asarray(((low <= successes) & (successes <= high)).mean(axis=0))
        case q.Best() | q.Allocation() | q.Loss() | q.Mean():
            return np.asarray(for_every_arm(question, draws)[question.arm])
        case q.Policy():
            return _policy(question, draws)
        case q.Expectation() | q.Variance() | q.Deviation() | q.Density() | q.Quantile():
            return _summary(question, draws, random)
        case q.Mode() | q.DensestEnd() | q.InSymbol():
            raise NoAverage("this rests on the density, which is no average of draws; ask for a median or equal tails")
        case q.Weight() | q.TwoPriors() | q.OddsGained() | q.SeparateRates():
            raise NoAverage("this rests on the prior, and is no average of draws from the posterior; use verify")
        case q.Assignments():
            return _assignments(question, draws.count, random)
        case q.Characteristic():
            raise NoAverage("a design's number is an average over whole trials; use simulate")
        case q.Calculation() | q.Average() | q.Search():
            raise NoAverage("this is worked out from other answers, and is no average of draws; use verify")
        case _:
            assert_never(question)


def _tops(keys: Floats, highest: bool) -> Flags:
    return np.asarray(keys == (keys.max(axis=0) if highest else keys.min(axis=0)))


def _shares(question: q.Allocation, keys: Floats) -> Floats | Flags:
    top = _tops(keys, question.highest)
    return np.asarray(top / top.sum(axis=0) if question.ties == "uniform" else top & (top.cumsum(axis=0) == 1))


def for_every_arm(question: q.AnyArmQuestion, draws: JointDraws) -> Floats | Flags:
    """A row of observations for each arm."""
    values = draws.values
    match question:
        case q.Mean():
            return values
        case q.Loss():
            return np.asarray(values.max(axis=0) - values if question.highest else values - values.min(axis=0))
        case q.Best():
            top = _tops(draws.keys, question.highest)
            return top & (top.sum(axis=0) == 1) if question.strict else top
        case q.Allocation(rule="thompson"):
            return _shares(question, draws.keys)
        case q.Allocation():
            if draws.is_simulated:  # simulated from known rates, whose rule involves no draw
                shares = list(map(rounding.to_float, question.for_every_arm()))
            else:
                shares = list(map(float, question.fixed_shares([Real.of(Fraction(math.fsum(row))) for row in values])))
            return np.broadcast_to(np.array(shares)[:, None], values.shape)
        case _:
            assert_never(question)


def quantile(question: q.Quantile, draws: JointDraws, random: np.random.Generator) -> Estimate:
    """The sample quantile. Its error is half the distance between those one binomial standard error either side."""
    p = float(question.p)
    step = max(math.sqrt(p * (1 - p) / draws.count), 1 / draws.count)
    points = np.clip([p - step, p, p + step], 0, 1)
    if question.of.is_discrete(question.rates):
        low, middle, high = np.quantile(values_of(question.of, draws, random), points, method="inverted_cdf")
    elif question.of == q.RATE:
        low, middle, high = draws.value(np.quantile(draws.keys[0], points))
    else:
        with np.errstate(invalid="ignore"):
            low, middle, high = np.quantile(values_of(question.of, draws, random), points)
    if not -_LARGEST < low <= high < _LARGEST:
        raise NoAverage("this quantile is too large to estimate from draws; ask for its value instead")
    return Estimate.of(question, float(middle), float(high - low) / 2, draws.count)


def least_error(question: q.AnyQuestion, count: int) -> float:
    """The least standard error to claim. That every draw agreed is no proof of certainty: the next one might not."""
    if isinstance(question, q.Allocation) and question.rule != "thompson":
        return 0
    return 1 / count if isinstance(question, q.Event | q.Allocation | q.Assignments) else 0


def _greedy_error(question: q.Allocation, draws: JointDraws, random: np.random.Generator) -> float:
    """The rule rests on estimated means: this is the spread of its share when they vary by their own errors."""
    means = random.multivariate_normal(
        draws.values.mean(axis=1), np.cov(draws.values) / draws.count, _RESAMPLES, check_valid="ignore"
    )
    return max(float(_shares(question, means.T.round(12))[question.arm].std()), 1 / draws.count)


def from_draws(question: q.AnyQuestion) -> Estimate:
    draws, random = given(question.rates), np.random.default_rng(0)
    if isinstance(question, q.Quantile):
        return quantile(question, draws, random)
    seen = observations(question, draws, random)
    average = Fraction(int(seen.sum()), len(seen)) if seen.dtype == bool else Fraction(seen.mean())
    error = float(seen.std(ddof=1)) / math.sqrt(len(seen)) if (seen != seen[0]).any() else 0.0
    if isinstance(question, q.Allocation) and question.rule == "greedy":
        error = _greedy_error(question, draws, random)
    elif isinstance(question, q.Loss) and not error:  # one more draw could lose by as much as the draws vary
        error = float(np.ptp(draws.values)) / draws.count
    return Estimate.of(question, average, error or least_error(question, draws.count), draws.count)
