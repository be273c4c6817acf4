"""How a design behaves at given true rates."""

from __future__ import annotations

from functools import cached_property

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths.forward import Stop
from exactbeta.designs.planned import Planned
from exactbeta.designs.summing import AtRates, Sums
from exactbeta.document.blocks import Block, Table, phrase, table
from exactbeta.model.names import Names
from exactbeta.model.questions.planning import Characteristic, Measure
from exactbeta.model.results.groups import find_arm
from exactbeta.model.results.result import Result, result

_DIGITS = 9  # in the table: as many as are promised


class Allocated(dict[str, Result]):
    def __missing__(self, name: object) -> Result:
        return self[find_arm(name, self)]


class Operating(Planned):
    """A design's numbers at given true rates: fractions for a small design, and otherwise only the certain digits."""

    def __init__(self, sums: Sums, truth: tuple[Number, ...], exact: bool | None) -> None:
        super().__init__(sums)
        self.truth, self._at = truth, AtRates(sums, truth, exact)

    def _result(self, measure: Measure, value: Real, arm: int = 0) -> Result:
        return result(value, Characteristic(self.protocol.rates, self.protocol, measure, value, self.truth, arm))

    @cached_property
    def success(self) -> Result:
        """The chance of success, at a look or at the end: the power, or at a null rate the type I error."""
        return self._result(Measure.SUCCESS, self._at.success())

    @cached_property
    def futility(self) -> Result:
        """The chance of stopping for futility before the end."""
        return self._result(Measure.FUTILITY, self._at.chance(Stop.FUTILITY))

    @cached_property
    def efficacy(self) -> Result:
        """The chance of stopping for efficacy before the end."""
        return self._result(Measure.EFFICACY, self._at.chance(Stop.EFFICACY))

    @cached_property
    def patients(self) -> Result:
        """The expected number of patients."""
        return self._result(Measure.PATIENTS, self._at.patients)

    @cached_property
    def successes(self) -> Result:
        """The expected number of patients with a success."""
        return self._result(Measure.SUCCESSES, self._at.successes())

    @cached_property
    def allocated(self) -> Allocated:
        """The expected number of patients on each arm."""
        arms, values = self.protocol.arms, self._at.allocated
        return Allocated({arms[j]: self._result(Measure.ALLOCATED, values[j], j) for j in self.protocol.order})

    @property
    def results(self) -> list[Result]:
        """The numbers that the rule does not fix in advance."""
        protocol, found = self.protocol, [self.success]
        if protocol.futility is not None:
            found.append(self.futility)
        if protocol.efficacy is not None:
            found.append(self.efficacy)
        if len(protocol.plan.analyses) > 1:
            found.append(self.patients)
        return [*found, self.successes, *(self.allocated.values() if protocol.plan.rule else ())]

    def table(self, names: Names) -> Table:
        asked = [characteristic(answer) for answer in self.results]
        rows = [(one.noun(names), answer.shown(_DIGITS, 7)) for one, answer in zip(asked, self.results)]
        return table((phrase("If {}", asked[0].at_truth(names)), "Value"), rows)

    def blocks(self) -> list[Block]:
        return [self.table(Names(self.protocol.rates))]

    def as_dict(self) -> dict[str, object]:
        """Every number, ready for JSON."""
        return {
            "rates": dict(zip(self.protocol.arms, map(str, self.truth))),
            "success": self.success.as_dict(),
            "futility": self.futility.as_dict(),
            "efficacy": self.efficacy.as_dict(),
            "patients": self.patients.as_dict(),
            "successes": self.successes.as_dict(),
            "allocated": {arm: answer.as_dict() for arm, answer in self.allocated.items()},
        }


def characteristic(answer: Result) -> Characteristic:
    question = answer.asked
    assert isinstance(question, Characteristic)
    return question
