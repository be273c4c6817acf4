"""A trial patient by patient: the patients as text, and the trial as it stood after some of them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from exactbeta.document.blocks import Block, Table, say
from exactbeta.errors import InputError, quoted
from exactbeta.model.rates.rate import Rate
from exactbeta.model.trials.trial import Trial
from exactbeta.web.messages import blaming

_OUTCOMES = {"s": 1, "success": 1, "1": 1, "f": 0, "failure": 0, "0": 0}
_ROWS = 20  # of the table: the latest patients


def written(patients: Iterable[tuple[str, int]]) -> str:
    return "\n".join(f"{arm} {'S' if outcome else 'F'}" for arm, outcome in patients)


def _patients(text: str, trial: Trial) -> Iterator[tuple[str, int]]:
    """Each patient's arm and outcome. A name may be in another letter case, if only one arm then has it."""
    names = "|".join(map(re.escape, sorted(trial, key=len, reverse=True)))
    patient = re.compile(rf"[\s,;]*({names})[ \t,;:]+({'|'.join(_OUTCOMES)})(?![^\s,;])", re.IGNORECASE)
    text, start = re.sub(r"[^\S\n]+", " ", text).rstrip("\n ,;"), 0
    for number in itertools.count(1):
        if start == len(text):
            return
        found = patient.match(text, start)
        alike = [name for name in trial if found and name.lower() == found[1].lower()]
        if not found or (found[1] not in alike and len(alike) != 1):
            entry = text[start:].lstrip("\n ,;").partition("\n")[0]
            raise InputError(
                f"cannot read patient {number}, at {quoted(entry)}; write the name of an arm, then S or F, as in "
                f"{next(iter(trial))} S"
            )
        yield found[1] if found[1] in alike else alike[0], _OUTCOMES[found[2].lower()]
        start = found.end()


class Replay:
    """A trial after `done` of its `total` patients."""

    def __init__(self, trial: Trial, text: str, wanted: str) -> None:
        with blaming("patients"):
            self._patients = list(_patients(text, trial))
            if not self._patients:
                raise InputError("list the patients, one a line, each as an arm and then S or F")
            whole = trial.replay(self._patients)
        self.total, self._start = len(whole), trial
        self.done = min(int(wanted[:9]), self.total) if wanted.isdecimal() else 0
        known = whole[self.done].posteriors if self.done < self.total else whole.posteriors
        self.trial = Trial({arm: x for arm, x in known.items() if isinstance(x, Rate)}, trial.higher_is_better)

    def heading(self) -> list[Block]:
        if not self.done:
            return [say("Patient 1 is next.")]
        arm, outcome = self._patients[self.done - 1]
        after = f"Patient {self.done + 1:,} is next."
        if self.done == self.total:
            after = "That was the last patient. The allocation is for one more."
        return [say("Patient {} had a {} on {}. {}", f"{self.done:,}", "success" if outcome else "failure", arm, after)]

    def table(self) -> list[Block]:
        if not self.done:
            return []
        rows, *legend = self._start.replay(self._patients[: self.done]).document().blocks
        assert isinstance(rows, Table)
        cut = [say("Only the last {} patients are shown.", str(_ROWS))] if self.done > _ROWS else []
        return [replace(rows, rows=rows.rows[-_ROWS:]), *cut, *legend]
