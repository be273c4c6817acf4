"""Results in symbols."""

from __future__ import annotations

from typing import NoReturn, Self

from exactbeta.document.blocks import Phrase
from exactbeta.errors import UsageError
from exactbeta.model.questions import AnyQuestion
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals
from exactbeta.notation.tree import Expr
from exactbeta.reading.values.inputs import Symbolic


class Formula(Result):
    symbolic = True

    _expression: Symbolic

    @classmethod
    def of(cls, question: AnyQuestion) -> Self:
        from exactbeta.core.exact.symbolic import with_gammas

        made = object.__new__(cls)
        made.question, made._expression = question, question.formula()
        made.exact = with_gammas(made._expression)
        return made

    @property
    def value(self) -> NoReturn:  # type: ignore[override]
        raise UsageError("this result is a formula in symbols; put numbers in with r.exact.subs(...)")

    @property
    def method(self) -> str:
        return "symbolic"

    def written(self, budget: float = 0, digits: float = 0) -> Expr:
        return numerals.formula(self._expression)

    def shown(self, digits: int = 4, longest: int = 0) -> Phrase:
        return (self.written(),)

    def _display(self) -> tuple[Phrase, Phrase]:
        return self.shown(), ()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __eq__(self, other: object) -> bool:
        return bool(self.exact == getattr(other, "exact", other))

    def __bool__(self) -> bool:
        return bool(self.exact != 0)

    def __hash__(self) -> int:
        return hash(self.exact)
