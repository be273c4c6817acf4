"""A trial patient by patient: the patients as text, and the trial as it stood after some of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from exactbeta.document.blocks import Block, Table, say
from exactbeta.errors import InputError, quoted
from exactbeta.model.rates.rate import Rate
from exactbeta.model.trials.trial import Trial
from exactbeta.web.messages import blaming

_OUTCOMES = {"s": 1, "success": 1, "1": 1, "f": 0, "failure": 0, "0": 0}
_ROWS = 20  # of the table: the latest patients, as many as a screen holds


def written(patients: Iterable[tuple[str, int]]) -> str:
    return "\n".join(f"{arm} {'S' if outcome else 'F'}" for arm, outcome in patients)


def _patients(text: str, trial: Trial) -> Iterator[tuple[str, int]]:
    """One a line. Commas part them too, unless an arm's name has one."""
    cuts = r"\n" if any(re.search("[,;]", name) for name in trial) else r"[\n,;]"
    for number, entry in enumerate(filter(str.strip, re.split(cuts, text)), 1):
        *name, outcome = entry.split()
        if not name or outcome.lower() not in _OUTCOMES:
            example = f"{next(iter(trial))} S"
            raise InputError(f"patient {number} is {quoted(entry.strip())}; write an arm, then S or F, as in {example}")
        yield " ".join(name), _OUTCOMES[outcome.lower()]


class Replay:
    """`done` counts the patients who have been seen; what is asked for is held to those that there are."""

    def __init__(self, trial: Trial, text: str, asked: str) -> None:
        with blaming("patients"):
            self._patients = list(_patients(text, trial))
            if not self._patients:
                raise InputError("list the patients, one a line, each as an arm and then S or F")
            whole = trial.replay(self._patients)
        self.total, self._start = len(whole), trial
        self.done = min(int(asked[:9]), self.total) if asked.isdecimal() else 0
        known = whole[self.done].posteriors if self.done < self.total else whole.posteriors
        self.trial = Trial({arm: x for arm, x in known.items() if isinstance(x, Rate)}, trial.higher_is_better)

    def heading(self) -> list[Block]:
        if not self.done:
            return [say("Patient 1 is next.")]
        arm, outcome = self._patients[self.done - 1]
        result = "success" if outcome else "failure"
        return [
            say("Patient {} had a {} on {}. Patient {} is next.", f"{self.done:,}", result, arm, f"{self.done + 1:,}")
        ]

    def table(self) -> list[Block]:
        if not self.done:
            return []
        rows, *legend = self._start.replay(self._patients[: self.done]).document().blocks
        assert isinstance(rows, Table)
        cut = [say("Only the last {} patients are shown.", str(_ROWS))] * (self.done > _ROWS)
        return [replace(rows, rows=rows.rows[-_ROWS:]), *cut, *legend]
