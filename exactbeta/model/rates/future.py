"""The number of successes among future patients."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from exactbeta.document.blocks import Block, Document, say, table
from exactbeta.document.display import Displayable
from exactbeta.model import questions as q
from exactbeta.model.expressions.slots import HeldRate
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import FUTURE, Names
from exactbeta.model.rates.uncertain import Uncertain, comparison
from exactbeta.model.results import columns
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import Expr, Sym, call, chain

_ROWS = 31  # of a table that is shown whole; a longer one gives this many counts from its bulk


class Future(Uncertain, Displayable):
    """The number of successes among future patients. It displays its distribution, and a comparison makes an event."""

    _internal = "counts"

    def __init__(self, rate: Marginal, patients: int) -> None:
        self.rate, self.patients = rate, patients

    __eq__, __ne__ = comparison("="), comparison("≠")  # type: ignore[assignment]

    def held(self) -> Expr:
        return HeldRate(self.rate, self.patients)

    def counts(self) -> range:
        """Every count; or if they are many, evenly spaced ones across all but a thousandth of the probability."""
        if self.patients < _ROWS:
            return range(self.patients + 1)
        low, high = map(int, self.interval(Fraction(999, 1000)))
        return range(low, high + 1, -(-(high - low + 1) // _ROWS))

    def _chances(self, counts: range) -> tuple[list[Result], list[Result]]:
        exact = None if self.patients < _ROWS else False
        exactly = [ask(q.Successes((self.rate,), self.patients, k, k), exact) for k in counts]
        return exactly, [ask(q.Successes((self.rate,), self.patients, 0, k), exact) for k in counts]

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """The probability of each count in the table, and the moments, ready for JSON. Decimals have `digits` digits.

        >>> from exactbeta import Beta
        >>> Beta(1, 1).future(3).as_dict()["probabilities"]["2"]["exact"]
        '1/4'
        """
        counts = self.counts()
        chances = {str(k): chance.as_dict(digits) for k, chance in zip(counts, self._chances(counts)[0])}
        return {"probabilities": chances, "mean": self.mean().as_dict(digits), "sd": self.std().as_dict(digits)}

    def document(self) -> Document:
        names, k = Names([self.rate]), Sym("k")
        noun = say("{} is {}.", FUTURE, q.FutureCount(self.patients).noun(names))
        if basis_of([self.rate]) is Basis.SYMBOLS:
            return Document((), (noun,))
        counts = self.counts()
        header = k, call("P", chain(FUTURE, k)), call("P", chain(FUTURE, "≤", k))
        exactly, at_most = self._chances(counts)
        places = max(columns.PLACES, 2 - Decimal(max(map(float, exactly))).adjusted())
        rows = zip((f"{k:,}" for k in counts), columns.values(exactly, places), columns.values(at_most))
        blocks: list[Block] = [table(header, list(rows), decimals=(0, 1, 2)), noun]
        if len(counts) <= self.patients:
            spacing = f", in steps of {counts.step:,}" if counts.step > 1 else ""
            blocks.append(say("The table shows the bulk of the distribution{}.", spacing))
        digits = max(4, len(str(self.patients)))
        for lead, moment in (("Mean:", self.mean()), ("SD:", self.std())):
            blocks.append(say("{}", moment.shown(digits, max(6, digits) if moment.value.is_rational else 0), lead=lead))
        return Document((), tuple(blocks))
