"""One path through a trial: who went where, and how each fared."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, final

from exactbeta.core.arms import two_arms
from exactbeta.core.numbers.products import product
from exactbeta.core.numbers.real import Real, exact_if_affordable
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.model.cases import independent
from exactbeta.model.marginals import Marginal, shapes_of
from exactbeta.model.names import Names
from exactbeta.model.questions.allocation import RULES, Allocation
from exactbeta.model.questions.base import Situated
from exactbeta.model.updating import updated
from exactbeta.notation.tree import Expr, Sym
from exactbeta.progress import Progress

_EXACT_STEPS = 200  # patients whose allocations are all solved at once; on a longer path each waits until it is shown


class Visit(NamedTuple):
    """One patient: the position of the arm, and 1 for a success or 0 for a failure."""

    arm: int
    outcome: int


def after(rates: tuple[Marginal, ...], visit: Visit) -> tuple[Marginal, ...]:
    return tuple(updated(rates, visit.arm, visit.outcome, 1 - visit.outcome))


@final
class Assignments(Situated):
    """The product of each assignment's probability given the history before it. `rates` are those at the start.

    That is not the probability of the assignments given all the outcomes: a later outcome says something about
    which arm was chosen before it.
    """

    visits: tuple[Visit, ...]
    rule: str
    highest: bool
    draws: tuple[tuple[float, ...], ...] = ()
    """In a simulation of Thompson sampling: for each patient, the rate that was drawn for each arm."""

    @cached_property
    def posteriors(self) -> list[tuple[Marginal, ...]]:
        """The arms' distributions before each patient, and after the last."""
        found = [self.rates]
        for visit in self.visits:
            found.append(after(found[-1], visit))
        return found

    def allocation(self, t: int) -> Allocation:
        """The allocation question of the patient with index t, as asked of the arm that was given."""
        return Allocation(self.posteriors[t], self.visits[t].arm, self.highest, self.rule, "uniform")

    @cached_property
    def shares(self) -> list[list[Real]]:
        """For each patient, the chance of each arm."""
        found = []
        with Progress("allocations", len(self.visits)) as progress:
            for shares in self._stepped() or self._one_by_one():
                found.append(shares)
                progress.advance()
        return found

    def _stepped(self) -> Iterator[list[Real]] | None:
        if self.rule != "thompson" or len(self.rates) != 2 or not independent(self.rates):
            return None
        raised = [2 * arm + 1 - outcome for arm, outcome in self.visits]
        if (chances := two_arms.along((*shapes_of(self.rates[0]), *shapes_of(self.rates[1])), raised)) is None:
            return None
        return ([Real(g), Real(1 - g)] if self.highest else [Real(1 - g), Real(g)] for g in chances)

    def _one_by_one(self) -> Iterator[list[Real]]:
        for t in range(len(self.visits)):
            yield exact_if_affordable(
                self.allocation(t).for_every_arm(), None if len(self.visits) <= _EXACT_STEPS else False
            )

    def factors(self) -> list[Real]:
        return [shares[visit.arm] for shares, visit in zip(self.shares, self.visits)]

    def value(self) -> Real:
        return product(self.factors())

    def label(self, names: Names) -> Expr:
        return Sym("P", "path")

    def noun(self, names: Names) -> Phrase:
        return ("product of each assignment's probability given the history before it",)

    def setting(self, names: Names) -> Phrase:
        return phrase("under {}", RULES[self.rule])

    def meaning(self, names: Names) -> Phrase:
        return (
            "This product is not the probability of the whole path. The whole path also has a factor for each "
            "outcome, and those factors depend on the true rates.",
        )
