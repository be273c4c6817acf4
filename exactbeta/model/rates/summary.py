"""A rate's summaries as a table, with the prior beside the posterior."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from exactbeta.core.numbers.conversions import Number
from exactbeta.document.blocks import Block, Document, Phrase, phrase, say, table
from exactbeta.document.display import Displayable
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.marginals import BetaMarginal, Marginal
from exactbeta.model.names import Names, distribution, number, written
from exactbeta.model.parts import Point
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.model.results import columns
from exactbeta.model.results.answering import ask
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result, result


def record(rate: Marginal) -> dict[str, object]:
    """A distribution as plain values: its shapes, or its components."""
    if isinstance(rate, BetaMarginal):
        return dict(zip("ab", map(str, rate.shapes)))
    if not rate.has_formula:
        return {}
    components = []
    for weight, part in zip(rate.mixing.weights, rate.parts):
        fields = {"point": str(part.p)} if isinstance(part, Point) else dict(zip("ab", map(str, part.shapes)))
        components.append({"weight": result(weight).as_dict(), **fields})
    return {"components": components}


class SummaryTable(Displayable, dict[str, dict[str, Result | Interval]]):
    """A rate's summaries.

    Under "prior" and "posterior", a dict of "mean", "mode", "sd" and "interval", less any that does not exist.
    """

    _internal = "rates"

    def __init__(self, rates: Sequence[Uncertain], level: Number, kind: str) -> None:
        self.rates = [rate.quantity()[0][0] for rate in rates]
        self.level, self.kind = level, kind
        self._lacking: list[Block] = []
        stages = ["prior", "posterior"] if len(rates) > 1 else [Names(self.rates).stage]
        super().__init__({stage: self._column(stage, rate) for stage, rate in zip(stages, rates)})

    def _column(self, stage: str, rate: Uncertain) -> dict[str, Result | Interval]:
        makers: dict[str, Callable[[], Result | Interval]] = {
            "mean": rate.mean,
            "mode": lambda: ask(q.Mode(rate.quantity()[0])),
            "sd": rate.std,
            "interval": lambda: rate.interval(self.level, self.kind),
        }
        found = {}
        for key, make in makers.items():
            try:
                found[key] = make()
            except InputError as error:
                what = "HDI" if key == "interval" and self.kind == "hdi" else key
                self._lacking.append(say("{}.", str(error).partition(";")[0], lead=f"No single {stage} {what}:"))
        return found

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """The table, ready for JSON. Decimals have `digits` digits.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).summary().as_dict()["posterior"]["mean"]["exact"]
        '5/8'
        """
        return {stage: {key: x.as_dict(digits) for key, x in column.items()} for stage, column in self.items()}

    def document(self) -> Document:
        interval = phrase("{}% {}", number(100 * self.level), "HDI" if self.kind == "hdi" else "interval")
        titles: dict[str, Phrase] = {"mean": ("Mean",), "mode": ("Mode",), "sd": ("SD",), "interval": interval}
        rows = [[("Distribution",), *map(distribution, self.rates)]]
        rows += [[title, *(_cell(column.get(key)) for column in self.values())] for key, title in titles.items()]
        data = []
        if past := self.rates[-1].history:
            data = [say("{} of {}.", *written(past.successes, past.successes + past.failures), lead="Data:")]
        return Document((), (table(["", *map(str.capitalize, self)], rows), *data, *self._lacking))


def _cell(value: Result | Interval | None) -> Phrase:
    if isinstance(value, Interval):
        return columns.spans([value], columns.places_for([value]))[0]
    return ("none",) if value is None else value.shown(4, 5 if not value.symbolic else 0)
