"""The check of a result against random draws."""

from __future__ import annotations

import math
from collections.abc import Sequence

from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.marginals import shapes_of
from exactbeta.model.results.result import Result
from exactbeta.verification.outcome import UNSEEN, Outcome
from exactbeta.verification.simulation import estimates

_DRAWS = 100_000  # three digits, in milliseconds
_LIGHT = 10  # shapes from which a ratio has the eighth moment that the error of its variance needs
_STEADY = 100  # draws beyond a quantile, from which their count is about normal


def _room(answer: Result) -> float:
    """The distance to the nearer bound."""
    return min((abs(float(answer) - end) for end in answer.asked.bounds() if end is not None), default=math.inf)


def _blind_spot(answer: Result, error: float, draws: int) -> float:
    """How far off the estimate may be through rare draws that were missed altogether."""
    question = answer.asked
    if isinstance(question, q.Quantile):
        steady = min(question.p, 1 - question.p) * draws > _STEADY and error < 0.02 * _room(answer)
        size = abs(float(answer))
        if isinstance(of := question.of, q.Contrast):
            size += abs(float(of.shift))
            steady &= error > 1e-9 * size  # otherwise the draws have rounded to one float
        return 1e-12 * size if steady and not question.of.is_discrete(question.rates) else math.inf
    low, high = question.bounds()
    if low is None or high is None:  # a ratio's average is steady only if its tails are light
        light = independent(question.rates) and all(min(shapes_of(rate)) >= _LIGHT for rate in question.rates)
        return error if light else math.inf
    share = UNSEEN / draws
    if isinstance(question, q.Variance | q.Deviation):  # a draw can lie twice the largest sd from the mean
        share = 4 * share if isinstance(question, q.Variance) else 2 * math.sqrt(share)
    return float(high - low) * share


def _share_below(results: Sequence[Result], of: q.Contrast) -> Outcome:
    """A check of quantiles that are too extreme, or too unsteady, to estimate: the count of draws below each is
    binomial.
    """
    import numpy as np

    from exactbeta.model.draws import simulated
    from exactbeta.model.results.averaging import sides

    drawn, judged = simulated(results[0].asked.rates, _DRAWS, np.random.default_rng(0)), []
    for answer in results:
        assert isinstance(answer.asked, q.Quantile)
        p = float(answer.asked.p)
        if (room := _DRAWS * min(p, 1 - p)) > _STEADY:
            count = int((sides(of, drawn, answer.value) < 0).sum())
            judged.append((abs(count - _DRAWS * p) < 5 * math.sqrt(room), count, round(_DRAWS * p)))
    if not judged:
        return None, f"{_DRAWS:,} draws are too few to judge this value"
    passed, count, expected = min(judged)
    return passed, f"{count:,} of {_DRAWS:,} draws lie below it, where about {expected:,} should"


def simulation(results: Sequence[Result]) -> Outcome:
    question, outcome = results[0].asked, _by_estimates(results)
    if outcome[0] is None and isinstance(question, q.Quantile) and isinstance(question.of, q.Contrast):
        return _share_below(results, question.of)
    return outcome


def _by_estimates(results: Sequence[Result]) -> Outcome:
    from exactbeta.model.results.averaging import NoAverage

    draws = _DRAWS if len(results[0].asked.rates) <= 10 else _DRAWS // 5
    try:
        simulated = estimates([r.asked for r in results], draws, seed=0)
    except NoAverage as reason:
        return None, str(reason).partition(";")[0]
    judged = []
    for answer, found in zip(results, simulated):
        error, gap = found.standard_error, abs(found.estimate - float(answer))
        allowed = 5 * error + _blind_spot(answer, error, draws)
        if allowed < _room(answer) or gap > allowed + error:
            judged.append((gap <= allowed, found))
    if not judged:
        return None, f"{draws:,} draws are too few to judge this value"
    passed, found = min(judged, key=lambda pair: pair[0])
    several = f"; {len(judged)} of {len(results)} values were large enough to judge"
    return passed, repr(found) + (several if len(results) > 1 else "")
