"""The patients of a path: as a user lists them, or drawn at random."""

from __future__ import annotations

import itertools
import os
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.errors import InputError, LimitError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.questions.paths import Visit, after
from exactbeta.model.results.groups import find_arm
from exactbeta.model.trials.arms import true_rates
from exactbeta.model.trials.path import Path
from exactbeta.progress import Progress
from exactbeta.reading.values import inputs

_MOST_ROWS = 10 * limits.PATH_PATIENTS  # of an iterable, which may be endless; some rows may have no outcome
_FORMS = 'give the patients in order, as in [("A", 1), ("B", 0)], or a file or DataFrame with a row for each'


def _check(rates: Sequence[Marginal], rule: object) -> str:
    if basis_of(rates) is not Basis.NUMBERS:
        raise InputError("a path needs arms whose shapes are numbers, not symbols or draws")
    return inputs.choice(rule, "allocation", tuple(q.RULES))


def _visit(number: int, given: object, arms: Mapping[str, int]) -> Visit:
    if isinstance(given, str | Mapping | Set) or not isinstance(given, Collection) or len(given) != 2:
        raise UsageError(f"patient {number} is {quoted(given)}; {_FORMS}")
    arm, outcome = given
    if hasattr(outcome, "__len__") or str(outcome) not in ("0", "1", "0.0", "1.0", "False", "True"):
        raise InputError(f"patient {number} has the outcome {quoted(outcome)}; write 1 for a success, or 0")
    return Visit(arms[find_arm(arm, arms)], int(outcome))


def _listed(
    patients: object, arms: tuple[str, ...], highest: bool, options: Mapping[str, object]
) -> tuple[Sequence[object], Sequence[str]]:
    """The patients, and what was read."""
    if isinstance(patients, Iterable) and not isinstance(patients, str) and not hasattr(patients, "columns"):
        patients = patients if isinstance(patients, Mapping) else list(itertools.islice(patients, _MOST_ROWS))
    if isinstance(patients, list) and not (patients and isinstance(patients[0], Mapping)):
        if options:
            raise UsageError(f"{next(iter(options))}= is not an option for a list of patients; leave it out")
        return patients, ()
    from exactbeta.reading.layouts.options import Options
    from exactbeta.reading.sequence import InOrder, read_sequence

    if not isinstance(patients, Iterable | os.PathLike | InOrder) and not hasattr(patients, "columns"):
        raise UsageError(_FORMS)
    if isinstance(patients, list) and len(patients) == _MOST_ROWS:
        return patients, ()  # too many, which is refused next
    read = patients if isinstance(patients, InOrder) else read_sequence(patients, Options.of(options, highest, arms))
    return read.patients, read.notes


def replayed(rates: tuple[Marginal, ...], highest: bool, given: object, rule: object, /, **options: object) -> Path:
    rule = _check(rates, rule)
    arms = {str(rate.name): j for j, rate in enumerate(rates)}
    patients, notes = _listed(given, tuple(arms), highest, options)
    if len(patients) > limits.PATH_PATIENTS:
        raise LimitError(f"a path is limited to {limits.PATH_PATIENTS:,} patients; give the first of them")
    if not patients:
        raise InputError(f"there are no patients; {_FORMS}")
    visits = tuple(_visit(number, given, arms) for number, given in enumerate(patients, 1))
    return Path(q.Assignments(rates, visits, rule, highest), notes)


def simulated(
    rates: tuple[Marginal, ...], highest: bool, truth: object, patients: object, rule: object, seed: object
) -> Path:
    """One simulated path. Thompson sampling draws a rate for each arm, and takes the arm with the best draw."""
    import numpy as np

    from exactbeta.model import draws

    rule, chances = _check(rates, rule), true_rates(truth, [str(rate.name) for rate in rates])
    count = inputs.integer(patients, "patients", 1, limits.PATH_PATIENTS)
    random = np.random.default_rng(inputs.seed(seed))
    visits, seen, current = [], [], rates
    with Progress("patients", count) as progress:
        for _ in range(count):
            if rule == "thompson":
                drawn = draws.simulated(current, 1, random)
                scores = drawn.keys[:, 0] * (1 if highest else -1)
                seen.append(tuple(map(float, drawn.values[:, 0])))
            else:
                shares = q.Allocation(current, 0, highest, rule, "uniform").for_every_arm()
                scores = np.array(list(map(rounding.to_float, shares)))
            arm = int(random.choice(np.flatnonzero(scores == scores.max())))
            visits.append(Visit(arm, int(random.random() < chances[arm])))
            current = after(current, visits[-1])
            progress.advance()
    truths = ", ".join(f"{float(p):g} on {rate.name}" for rate, p in zip(rates, chances))
    return Path(
        q.Assignments(rates, tuple(visits), rule, highest, tuple(seen)), [f"Simulated, with true rates of {truths}."]
    )
