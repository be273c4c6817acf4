"""A design run many times with random outcomes, by code that shares nothing with the sum over paths."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from exactbeta.core.arms import two_arms
from exactbeta.core.exact import series
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths.arithmetic import Flags
from exactbeta.core.paths.plans import AllocationRule, State
from exactbeta.designs.decisions import Decisions
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.draws import simulated
from exactbeta.model.marginals import Floats, shapes_of
from exactbeta.model.questions.planning import Protocol

Counts = NDArray[np.int64]
"""Indexed by trial, by arm, and by 0 for successes or 1 for failures."""

_DOUBT = 1e-9  # a float this near a threshold, or near 0 before tempering, is replaced by the exact value
_TINY = 1e-200  # a step smaller than this could underflow, and then never grow again


@dataclass(frozen=True)
class Runs:
    counts: Counts
    succeeded: Flags
    early: Flags


class _Lead:
    """P(first rate > second) in each trial, for two Beta priors: a patient adds or removes one term."""

    def __init__(self, shapes: two_arms.FourShapes, trials: int) -> None:
        self.shapes = np.tile(np.array(shapes, float), (trials, 1))
        self.chance = np.full(trials, rounding.to_float(two_arms.greater(*shapes)))
        self.step = np.full(trials, rounding.to_float(Real.of(series.step_size(*shapes))))

    def advance(self, rows: NDArray[np.intp], raised: Counts) -> None:
        x, partner, rival = (self.shapes[rows, raised ^ k] for k in range(3))
        self.chance[rows] += np.where(raised % 3 == 0, 1, -1) * self.step[rows] / x
        self.step[rows] *= (x + partner) * (x + rival) / (x * self.shapes[rows].sum(axis=1))
        self.shapes[rows, raised] += 1
        self.chance[rows[self.step[rows] < _TINY]] = np.nan


def _each_state(counts: Counts, exactly: Callable[[State], float]) -> Floats:
    distinct, positions = np.unique(counts.reshape(-1, 4), axis=0, return_inverse=True)
    values = [exactly(((s1, f1), (s2, f2))) for s1, f1, s2, f2 in distinct.tolist()]
    return np.array(values, float)[positions.ravel()]


class Simulator:
    def __init__(self, protocol: Protocol, seed: int | None) -> None:
        self._protocol, self._plan, self._random = protocol, protocol.plan, np.random.default_rng(seed)
        self.two_betas = len(protocol.rates) == 2 and independent(protocol.rates)
        self.direct = self.two_betas and isinstance(protocol.event, q.Compare) and protocol.event.direct
        self._side, self._share = cache(self._exact_side), cache(self._exact_share)
        self._predictions = Decisions(protocol)

    def _exact_side(self, level: Number, state: State) -> float:
        return rounding.sign(self._protocol.in_state(state).value() - level)

    def _exact_share(self, state: State) -> float:
        rule = self._plan.rule
        assert rule
        asked = q.Allocation(self._protocol.in_state(state).rates, 0, rule.highest, rule.name, "uniform")
        first, second = (rounding.to_float(share) ** float(rule.power) for share in asked.for_every_arm())
        return float(first / (first + second))

    def _sides(self, counts: Counts, level: Number, ahead: Floats | None) -> Floats:
        """The sign of the event's probability less the level."""
        gap = np.full(len(counts), np.nan)
        if self.direct and ahead is not None:
            gap = (ahead if self._protocol.event.two_arm_order() == (0, 1) else 1 - ahead) - float(level)
        doubtful = ~(abs(gap) > _DOUBT)
        gap[doubtful] = _each_state(counts[doubtful], lambda state: self._side(level, state))
        return np.asarray(np.sign(gap))

    def _to_first(self, rule: AllocationRule, counts: Counts, lead: _Lead | None, rows: NDArray[np.intp]) -> Floats:
        share = np.full(len(rows), np.nan)
        if lead and rule.name == "greedy":
            a, b, c, d = lead.shapes[rows].T
            gap = (a / (a + b) - c / (c + d)) * (1 if rule.highest else -1)
            share = np.where(abs(gap) > _DOUBT, gap > 0, np.nan)
        elif lead:
            best = (lead.chance[rows] if rule.highest else 1 - lead.chance[rows]).clip(0, 1)
            first, second = best ** float(rule.power), (1 - best) ** float(rule.power)
            share = np.where(
                (np.minimum(best, 1 - best) > _DOUBT) | (rule.power >= 1), first / (first + second), np.nan
            )
        doubtful = np.isnan(share)
        share[doubtful] = _each_state(counts[doubtful], self._share)
        return share.clip(float(rule.clip), float(1 - rule.clip))

    def _arms(self, t: int, counts: Counts, lead: _Lead | None, rows: NDArray[np.intp]) -> Counts:
        """Where the patient who follows t others goes, in each trial."""
        rule = self._plan.rule
        if rule is None:
            first = next(n1 for n1, n2 in self._plan.stages if n1 + n2 > t)
            return np.asarray(counts[:, 0].sum(axis=1) >= first, np.int64)
        coin = rule.name == "equal" or t < rule.burn_in
        share = 0.5 if coin else self._to_first(rule, counts, lead, rows)
        return np.asarray(self._random.random(len(rows)) >= share, np.int64)

    def _stops(self, counts: Counts, ahead: Floats | None) -> tuple[Flags, Flags]:
        protocol = self._protocol
        if protocol.monitor == "predictive":
            verdicts = cache(self._predictions.verdicts)

            def verdict(state: State) -> float:
                futile, effective = (x[state[0][0], state[1][0]] for x in verdicts(*map(sum, state)))
                return int(effective) - int(futile)

            found = _each_state(counts, verdict)
            return found < 0, found > 0
        never = np.zeros(len(counts), bool)
        futile = never if protocol.futility is None else self._sides(counts, protocol.futility, ahead) < 0
        return futile, never if protocol.efficacy is None else self._sides(counts, protocol.efficacy, ahead) > 0

    def run(self, truth: tuple[Number, ...], trials: int) -> Runs:
        plan, rates = self._plan, self._protocol.rates
        lead = _Lead((*shapes_of(rates[0]), *shapes_of(rates[1])), trials) if self.two_betas else None
        runs = Runs(np.zeros((trials, 2, 2), np.int64), np.zeros(trials, bool), np.zeros(trials, bool))
        rows, chances = np.arange(trials), np.array(truth, float)
        for t in range(1, plan.patients + 1):
            arms = self._arms(t - 1, runs.counts[rows], lead, rows)
            failed = (self._random.random(len(rows)) >= chances[arms]).astype(np.int64)
            runs.counts[rows, arms, failed] += 1
            if lead:
                lead.advance(rows, 2 * arms + failed)
            ahead = lead.chance[rows] if lead else None
            if t == plan.patients:
                runs.succeeded[rows] = self._sides(runs.counts[rows], self._protocol.threshold, ahead) > 0
            elif t in plan.analyses:
                futile, effective = self._stops(runs.counts[rows], ahead)
                runs.succeeded[rows], runs.early[rows] = effective, futile | effective
                rows = rows[~(futile | effective)]
        return runs

    def finish(self, state: State, trials: int) -> Runs:
        """Simulated trials from a state to the end, at rates that are drawn from the posteriors."""
        drawn = simulated(self._protocol.in_state(state).rates, trials, self._random).values
        counts = np.tile(np.array(state, np.int64), (trials, 1, 1))
        for arm, rates in enumerate(drawn):
            left = self._plan.stages[-1][arm] - sum(state[arm])
            more = self._random.binomial(left, rates)
            counts[:, arm] += np.stack([more, left - more], axis=1)
        return Runs(counts, self._sides(counts, self._protocol.threshold, None) > 0, np.zeros(trials, bool))
