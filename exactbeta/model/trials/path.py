"""A trial patient by patient."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

from exactbeta.document.blocks import Block, Document, Phrase, capitalised, listed, phrase, say, table, words
from exactbeta.document.display import Displayable
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names, distribution
from exactbeta.model.results.answering import ask
from exactbeta.model.results.groups import PerArm
from exactbeta.model.results.result import Result, result

_DRAWN = "A rate was drawn from each {arm}'s distribution, and the {unit} went to the {arm} with the {} draw."


def _by_name(rates: Sequence[Marginal]) -> dict[str, Marginal]:
    return {str(rate.name): rate for rate in rates}


def brief(answer: Result, longest: int = 3) -> Phrase:
    """A result that is short enough for a cell of a table."""
    return answer.brief(4, longest)


@dataclass(frozen=True, repr=False)
class Turn(Displayable):
    """One patient: what was known and expected before, and what then happened."""

    _internal = "index path row"

    path: q.Assignments
    index: int

    @property
    def arm(self) -> str:
        """The name of the arm that this patient went to."""
        return str(self.path.rates[self.path.visits[self.index].arm].name)

    @property
    def outcome(self) -> int:
        """This patient's outcome: 1 for a success, 0 for a failure."""
        return self.path.visits[self.index].outcome

    @property
    def draws(self) -> dict[str, float]:
        """In a simulation of Thompson sampling, the rate that was drawn for each arm. Otherwise it is empty."""
        return dict(zip(self.posteriors, self.path.draws[self.index])) if self.path.draws else {}

    @property
    def posteriors(self) -> dict[str, Marginal]:
        """Each arm's distribution before this patient."""
        return _by_name(self.path.posteriors[self.index])

    @property
    def allocation(self) -> PerArm:
        """The chance that the rule sends this patient to each arm."""
        path, rates = self.path, self.path.posteriors[self.index]
        asked = [q.Allocation(rates, j, path.highest, path.rule, "uniform") for j in range(len(rates))]
        return PerArm(zip(self.posteriors, map(result, path.shares[self.index], asked)))

    @property
    def predictive(self) -> Result:
        """This patient's chance of success, before the arm is drawn."""
        rule = self.path.allocation(self.index)
        return ask(q.Policy(rule.rates, tuple(self.path.shares[self.index]), rule.highest, rule), exact=False)

    def row(self, names: Names) -> list[Phrase]:
        outcome = names.words.success if self.outcome else names.words.failure
        numbers = map(brief, [*self.allocation.values(), self.predictive])
        draws = [(f"{x:.4g}",) for x in self.draws.values()]
        laws = map(distribution, self.posteriors.values())
        return [(str(self.index + 1),), *laws, *numbers, *draws, (self.arm,), (outcome,)]

    def document(self) -> Document:
        names = Names(self.path.rates)
        return Document((), (table(_header(names, self.path), [self.row(names)]),))

    def as_dict(self) -> dict[str, object]:
        """This patient's row, ready for JSON.

        >>> from exactbeta import Prior, Trial
        >>> path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1), ("B", 0)])
        >>> path[1].as_dict()["allocation"]["A"]["exact"]
        '2/3'
        """
        return {
            "posteriors": {name: words(distribution(rate)) for name, rate in self.posteriors.items()},
            "allocation": self.allocation.as_dict(),
            "predictive": self.predictive.as_dict(),
            "arm": self.arm,
            "outcome": self.outcome,
            **({"draws": self.draws} if self.draws else {}),
        }


def _header(names: Names, path: q.Assignments) -> list[str]:
    arms, first = [str(rate.name) for rate in names.rates], capitalised(names.words.unit)
    draws = [f"Draw {arm}" for arm in arms if path.draws]
    return [first, *arms, *(f"To {arm}" for arm in arms), "Predictive", *draws, capitalised(names.words.arm), "Outcome"]


class Path(Displayable, Sequence[Turn]):
    """A trial patient by patient. It displays as a table, and an index gives one patient."""

    _internal = "asked"

    def __init__(self, asked: q.Assignments, notes: Sequence[str] = ()) -> None:
        self.asked, self.notes = asked, tuple(notes)

    def __len__(self) -> int:
        return len(self.asked.visits)

    @overload
    def __getitem__(self, index: int) -> Turn: ...
    @overload
    def __getitem__(self, index: slice) -> list[Turn]: ...
    def __getitem__(self, index: int | slice) -> Turn | list[Turn]:
        if isinstance(index, slice):
            return [Turn(self.asked, t) for t in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"this path has {len(self)} rows, indexed from 0")
        return Turn(self.asked, range(len(self))[index])

    @cached_property
    def probability(self) -> Result:
        """The product of each assignment's probability, given the assignments and outcomes before it."""
        return ask(self.asked)

    @property
    def posteriors(self) -> dict[str, Marginal]:
        """Each arm's distribution after the last patient."""
        return _by_name(self.asked.posteriors[-1])

    def document(self) -> Document:
        names, asked = Names(self.asked.rates), self.asked
        ends = [phrase("{} on {}", distribution(rate), names.arm(j)) for j, rate in enumerate(asked.posteriors[-1])]
        legend: list[Block] = [say("{}", " ".join(self.notes), lead="Data:")] if self.notes else []
        legend += [
            names.say(
                "Each row has what was known before that {unit}: each {arm}'s distribution, the chance of going to "
                "each {arm} under {}{}, and the predictive probability of {outcome}.",
                q.RULES[asked.rule],
                "" if asked.highest else " (the lowest rate is best)",
            ),
            *([names.say(_DRAWN, "highest" if asked.highest else "lowest")] if asked.draws else []),
            say("{}.", listed(ends), lead="At the end:"),
            say("{}", self.probability.sentence()),
        ]
        return Document((), (table(_header(names, asked), [turn.row(names) for turn in self]), *legend))

    def as_dict(self) -> dict[str, object]:
        """Every row, ready for JSON.

        >>> from exactbeta import Prior, Trial
        >>> path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1), ("B", 0)])
        >>> path.as_dict()["probability"]["exact"]
        '1/6'
        """
        return {
            "allocation": self.asked.rule,
            "higher_is_better": self.asked.highest,
            "patients": [turn.as_dict() for turn in self],
            "probability": self.probability.as_dict(),
            "notes": list(self.notes),
        }
