"""Estimates of a design's numbers from simulated trials, and the check against them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import assert_never

import numpy as np

from exactbeta.designs.operating import Operating, characteristic
from exactbeta.designs.planned import Planned
from exactbeta.designs.scenarios import typical_rates
from exactbeta.document.blocks import words
from exactbeta.model import questions as q
from exactbeta.model.marginals import Floats
from exactbeta.model.names import Names
from exactbeta.model.questions.planning import Measure, Protocol
from exactbeta.model.results.estimate import Estimate
from exactbeta.model.results.result import Result
from exactbeta.progress import Progress
from exactbeta.verification.outcome import UNSEEN, Outcome
from exactbeta.verification.report import Check, Report
from exactbeta.verification.trials import Runs, Simulator

_BATCH = 20_000  # trials in memory at once; also enough for a check, to within about 0.02
_FEWEST = 600  # trials of a check, which then tells only a gross error
_SECONDS = 5  # nominal, for the exact values that a check needs
_SERIES, _INTEGRAL = 2e-4, 5e-3  # nominal seconds for one of them


def _seen(question: q.Characteristic, runs: Runs) -> Floats:
    match question.measure:
        case Measure.SUCCESS | Measure.TYPE_ONE | Measure.FINAL_SUCCESS:
            return runs.succeeded.astype(float)
        case Measure.FUTILITY | Measure.EFFICACY:
            return np.asarray(runs.early & (runs.succeeded == (question.measure is Measure.EFFICACY)), float)
        case Measure.PATIENTS:
            return np.asarray(runs.counts.sum(axis=(1, 2)), float)
        case Measure.SUCCESSES:
            return np.asarray(runs.counts[:, :, 0].sum(axis=1), float)
        case Measure.ALLOCATED:
            return np.asarray(runs.counts[:, question.arm].sum(axis=1), float)
        case _:
            assert_never(question.measure)


def estimates(questions: Sequence[q.Characteristic], count: int, seed: int | None) -> list[Estimate]:
    """Numbers of one design at one truth, from the same trials."""
    first = questions[0]
    simulator, sums = Simulator(first.protocol, seed), np.zeros((2, len(questions)))
    with Progress("simulated trials", count) as progress:
        for done in range(0, count, _BATCH):
            size = min(_BATCH, count - done)
            runs = simulator.finish(first.state, size) if first.state else simulator.run(first.truth, size)
            seen = np.array([_seen(question, runs) for question in questions])
            sums += seen.sum(axis=1), (seen**2).sum(axis=1)  # of whole numbers, so nothing cancels inexactly
            progress.advance(size)
    means = sums[0] / count
    errors = np.sqrt((sums[1] / count - means**2).clip(0) / (count - 1))
    return [Estimate.of(x, float(m), max(float(e), 1 / count), count) for x, m, e in zip(questions, means, errors)]


def _affordable(protocol: Protocol) -> int:
    """Trials for a check. Those that reach the same state share its exact values."""
    plan, simulator = protocol.plan, Simulator(protocol, 0)
    cases = math.prod(len(rate.parts) for rate in protocol.rates)
    simple = len(protocol.rates) == 1 or (isinstance(protocol.event, q.Compare) and protocol.event.direct)
    steps = [] if simulator.direct else [(t, _SERIES if simple else _INTEGRAL) for t in plan.analyses]
    if plan.rule and not simulator.two_betas:
        steps += [(t, _SERIES) for t in range(plan.patients) if not plan.rule.is_coin(t)]
    sizes, trials = [(plan.states(t), cost * cases) for t, cost in steps], _BATCH
    while trials >= 2 * _FEWEST and sum(min(trials, states) * cost for states, cost in sizes) > _SECONDS:
        trials //= 2
    return trials


def simulation(results: Sequence[Result]) -> Outcome:
    questions = [characteristic(answer) for answer in results]
    protocol, trials = questions[0].protocol, _affordable(questions[0].protocol)
    shared = protocol.predicts and not questions[0].state
    note = "; the looks used the design's own predictive probabilities" if shared else ""
    found = estimates(questions, trials, seed=0)
    for answer, question, estimate in zip(results, questions, found):
        span = protocol.plan.patients if question.is_count else 1
        if abs(estimate.estimate - float(answer)) > 5 * estimate.standard_error + UNSEEN * span / trials:
            noun = words(question.noun(Names(question.rates)))
            return False, f"{trials:,} trials give {words(estimate.shown())} for the {noun}"
    first = f"{trials:,} trials give {words(found[0].shown())}, beside {words(results[0].shown(4, 4))}"
    every = "both" if len(found) == 2 else f"all {len(found)}"
    return True, first + (f", and {every} numbers agree" if len(found) > 1 else "") + note


def _bounds(results: Sequence[Result]) -> Check:
    """A check of the bounds in floats, since a value with few digits may not be told from a bound that it is near."""
    inside = all(0 <= float(answer) <= (answer.asked.bounds().high or 0) for answer in results)
    return Check("bounds", inside, "every number is in its range" if inside else "a number is out of its range")


def of_number(answer: Result) -> list[Check]:
    integral = Check("quadrature", None, "this value is a sum over paths, and no integral")
    return [_bounds([answer]), integral, Check("simulation", *simulation([answer]))]


def of_design(subject: Planned) -> Report:
    """The checks of a design, at the truth that the subject has, or else at a null one and at one in the event."""
    protocol = subject.protocol
    tables = (
        [subject]
        if isinstance(subject, Operating)
        else [Operating(subject.sums, x, None) for x in typical_rates(protocol)]
    )
    checks = [_bounds([answer for table in tables for answer in table.results])]
    for name, table in zip(("simulation", "second simulation"), tables):
        passed, detail = simulation(table.results)
        truth = words(characteristic(table.success).at_truth(Names(protocol.rates)))
        checks.append(Check(name, passed, f"if {truth}, {detail}"))
    return Report(tuple(checks))
