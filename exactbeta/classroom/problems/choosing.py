"""A problem's vetted sets of values, in the order in which variants get them."""

from __future__ import annotations

import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum, auto

from exactbeta import limits
from exactbeta.classroom.problems.rare_values import steered
from exactbeta.classroom.problems.template import Draft, Template
from exactbeta.classroom.problems.varying import Values
from exactbeta.classroom.problems.vetting import Candidate, Fault, Standard, unavoidable
from exactbeta.classroom.teacher_text.wording import slots
from exactbeta.errors import InputError, LimitError, quoted

# A search is given up after this many failures in a row: of vetting, which is dear, and of values that are
# impossible. What one set in fifty passes is then all but certain to be found. With a `require`, the first long
# run of impossible values does not end the search, but makes it steer each later draw towards the conditions.
_PATIENCE = 400
_PATIENCE_WITH_IMPOSSIBLE = 3000
_SAMPLE = 20  # sets that must all have a coincidence for it to be taken as unavoidable
_LEAD = 2  # how much oftener one pattern of yes and no may come than another; with 1, a student could infer theirs


class _Stage(IntEnum):
    """Where a draft failed. The fault to report is the one that got furthest: others may be mere impossible counts."""

    VALUES = auto()
    RATES = auto()
    UNMET = auto()
    CONDITIONS = auto()
    ANSWERS = auto()


def _varies(template: Template, fault: str) -> bool:
    """Whether the key that the fault opens with holds a value that varies."""
    givens, key = template.givens, fault.partition(":")[0]
    texts = {f"rates.{name}": [text] for name, text in givens.rates.items()}
    return bool(slots(*(texts | {"prior": [*givens.priors.values()], "tie": [*givens.tie.values()]}).get(key, [])))


class Pool:
    """Found on demand, in an order that does not depend on how many are asked for."""

    def __init__(self, template: Template, *seed: object) -> None:
        self.template, self._seed = template, seed
        self.standard = Standard.CLEAR
        """The lowest that any set found so far was held to."""
        self._found: list[Values] = []
        self._tried: list[tuple[Values, Candidate | None]] = []
        self._untried = template.grid.shuffled(*seed)
        self._steering_from: int | None = None
        self._possible_values: set[frozenset[tuple[str, str]]] = set()
        self._wasted = 0.0  # processor seconds spent on impossible values
        self._different = 0
        self._excused: set[Fault] = set()
        self._taken: set[int] = set()
        self._signatures: set[object] = set()
        self._patterns: Counter[tuple[bool, ...]] = Counter()
        self._faults: dict[tuple[_Stage, int], str] = {}
        self._search = self._all()
        self._lock = threading.Lock()

    def first(self, count: int) -> list[Values]:
        """That many sets of values, or all that there are."""
        with self._lock:
            try:
                self._found += itertools.islice(self._search, max(0, count - len(self._found)))
            except BaseException:  # such as Ctrl-C, which ends a generator for good
                Pool.__init__(self, self.template, *self._seed)
                raise
            if not self._found:
                raise InputError(self._fault())
            return self._found[:count]

    @property
    def tried_all(self) -> bool:
        """Whether every set of values has been tried."""
        return len(self._tried) == self.template.grid.size

    def _fault(self) -> str:
        """Why the values that got furthest were impossible, and the remedy."""
        stage, _ = furthest = max(self._faults)
        if stage is not _Stage.UNMET:
            return self._faults[furthest]
        unmet = self._faults[furthest] + (" with the other conditions" if len(self.template.require) > 1 else "")
        if self.tried_all:
            return f"require: no values meet {unmet}; loosen it, or widen vary"
        return (
            f"require: a search of the values in vary found none that meet {unmet}; loosen it, "
            "narrow vary to where it holds, or work one value out from the others with derive"
        )

    def different(self, count: int) -> list[Values]:
        """The sets of values that `first` gives, as far as no answer repeats."""
        return self.first(count)[: self._different]

    def _all(self) -> Iterator[Values]:
        """The best first. Standards fall only if none passes, or if the search gave up with values left to try."""
        if not (sample := [candidate for _, _, candidate in itertools.islice(self._possible(), _SAMPLE)]):
            return
        self._excused = unavoidable(sample)
        for standard in sorted(Standard, reverse=True):
            for balanced, distinct in ((True, True), (False, True), (True, False), (False, False)):
                for values in self._pass(standard, balanced, distinct):
                    self.standard = standard
                    yield values
            if self._taken and self.tried_all:
                return

    def _pass(self, standard: Standard, balanced: bool, distinct: bool) -> Iterator[Values]:
        failures = 0
        for i, values, candidate in self._possible():
            if i in self._taken:
                failures = 0
                continue
            fresh = not distinct or candidate.signature not in self._signatures
            if fresh and not (balanced and self._ahead(candidate.pattern)) and candidate.meets(standard, self._excused):
                self._taken.add(i)
                self._signatures.add(candidate.signature)
                self._different += len(self._taken) == len(self._signatures)
                self._patterns[candidate.pattern] += 1
                failures = 0
                yield values
            elif (failures := failures + 1) >= _PATIENCE:
                return

    def _ahead(self, pattern: tuple[bool, ...]) -> bool:
        others = [count for other, count in self._patterns.items() if other != pattern]
        return bool(pattern) and self._patterns[pattern] >= min(others, default=0) + _LEAD

    def _possible(self) -> Iterator[tuple[int, Values, Candidate]]:
        impossible = 0
        for i in itertools.count():
            if i == len(self._tried):
                if (values := next(self._untried, None)) is None:
                    return
                self._tried.append(self._try(values))
            values, candidate = self._tried[i]
            if candidate:
                impossible = 0
                yield i, values, candidate
            elif (impossible := impossible + 1) >= _PATIENCE_WITH_IMPOSSIBLE:
                if not self.template.require or self._steering_from not in (None, i):
                    return
                self._steering_from, impossible = i, 0

    def _try(self, values: Values) -> tuple[Values, Candidate | None]:
        started = time.process_time()
        if self._steering_from is not None:
            proposed = steered(self.template, values, *self._seed, len(self._tried))
            if frozenset(proposed.items()) not in self._possible_values:
                values = proposed
        if (key := frozenset(values.items())) not in self._possible_values and (candidate := self._candidate(values)):
            self._possible_values.add(key)
            return values, candidate
        self._wasted += time.process_time() - started
        if self._wasted > limits.SEARCH_SECONDS * (1 + len(self._possible_values)):
            raise LimitError(self._fault())
        return {}, None

    def _candidate(self, values: Values) -> Candidate | None:
        draft, stage = None, _Stage.VALUES
        try:
            draft = Draft(self.template, values)
            stage = _Stage.RATES
            draft.givens.named  # noqa: B018
            stage = _Stage.CONDITIONS
            if unmet := draft.unmet():
                stage = _Stage.UNMET
                raise InputError(quoted(unmet))
            stage = _Stage.ANSWERS
            return Candidate(draft)
        except InputError as error:
            sound = draft.givens.sound_rates() if draft and stage is _Stage.RATES and not self._taken else 0
            varied = stage is _Stage.RATES and _varies(self.template, str(error))
            remark = " (no values from vary were found that do better)" if varied else ""
            self._faults.setdefault((stage, sound), f"{error}{remark}")
            return None
