"""`simulate`: a Monte Carlo estimate of any result."""

from __future__ import annotations

import math
from collections.abc import Sequence

from exactbeta import limits
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.model.results.estimate import Estimate
from exactbeta.model.results.groups import Answer, Interval, PerArm, Weights
from exactbeta.model.subjects import answer_of
from exactbeta.progress import Progress
from exactbeta.reading.values import inputs

_BATCH = 2_000_000  # numbers in memory at once


def simulate(subject: object, draws: int = 100_000, seed: int | None = None) -> Answer:
    """Estimate a result from random draws. A per-arm mapping gives a mapping, and an interval a pair.

    >>> from exactbeta import Beta, simulate
    >>> found = simulate(Beta(3, 2) > Beta(2, 3), seed=1)
    >>> abs(found.estimate - 53/70) < 4 * found.standard_error
    True
    """
    count = inputs.integer(draws, "draws", 2, limits.DRAWS)
    seed = inputs.seed(seed)
    answer = answer_of(subject, "simulate", exact=False)
    found = estimates([result.asked for result in answer.results], count, seed)
    if isinstance(answer, PerArm):
        return PerArm(zip(answer, found))
    if isinstance(answer, Weights):
        return Weights(found)
    return Interval(found[0], found[1], answer.level) if isinstance(answer, Interval) else found[0]


def estimates(questions: Sequence[q.AnyQuestion], count: int, seed: int | None) -> list[Estimate]:
    """Questions about the same rates, from the same draws."""
    import numpy as np

    from exactbeta.model.draws import simulated
    from exactbeta.model.results import averaging

    first = questions[0]
    if isinstance(first, q.Calculation | q.Search):
        raise averaging.NoAverage("this is worked out from other answers, and is no average of draws; use verify")
    if basis_of(first.rates) is not Basis.NUMBERS or (isinstance(first, q.Average) and first.symbols):
        raise InputError("only rates whose shapes are numbers can be simulated")
    if isinstance(first, q.Characteristic):
        from exactbeta.verification import of_designs

        return of_designs.estimates([first], count, seed)
    random = np.random.default_rng(seed)
    if isinstance(first, q.Quantile):
        if count > 10 * _BATCH:
            raise InputError(f"a quantile needs all its draws in memory; ask for at most {10 * _BATCH:,}")
        drawn = simulated(first.rates, count, random)
        return [averaging.quantile(one, drawn, random) for one in questions if isinstance(one, q.Quantile)]

    width = sum(len(rate.parts) for rate in first.rates)
    batches = math.ceil(count * width / _BATCH)
    done, mean, squares = 0, np.zeros(len(questions)), np.zeros(len(questions))
    with Progress("simulation", batches) as progress:
        for i in range(batches):
            size = (count - done) // (batches - i)
            drawn = simulated(first.rates, size, random)
            if isinstance(first, q.AnyArmQuestion) and len(questions) > 1:
                seen = averaging.for_every_arm(first, drawn)
            elif isinstance(first, q.Average):
                from exactbeta.verification.of_formulas import observed

                seen = np.array([observed(first, drawn, random)])
            else:
                seen = np.array([averaging.observations(one, drawn, random) for one in questions], float)
            shift = seen.mean(axis=1) - mean
            squares += seen.var(axis=1) * size + shift**2 * (done * size / (done + size))
            done += size
            mean += shift * (size / done)
            progress.advance()
    errors = np.sqrt(squares / (count - 1) / count)
    least = averaging.least_error(first, count)
    return [Estimate.of(one, float(m), max(float(e), least), count) for one, m, e in zip(questions, mean, errors)]
