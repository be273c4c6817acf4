"""Results that are not numbers: a formula in symbols, and a truth value."""

from __future__ import annotations

from contextlib import suppress
from typing import NoReturn, Self, cast

from exactbeta.core.numbers.real import exact_if_affordable
from exactbeta.document.blocks import Phrase, phrase, words
from exactbeta.errors import InputError, UsageError
from exactbeta.model.names import Names
from exactbeta.model.questions import AnyQuestion, Calculation
from exactbeta.model.questions.composite import HeldAnswer
from exactbeta.model.results.result import Result, result
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, Expr, walk
from exactbeta.reading.values.inputs import Symbolic


class Formula(Result):
    symbolic = True
    method = "symbolic"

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

    def written(self, budget: float = 0, digits: float = 0) -> Expr:
        return numerals.formula(self._expression)

    def shown(self, digits: int = 4, longest: int = 0) -> Phrase:
        return (self.written(),)

    def _display(self) -> tuple[Phrase, Phrase]:
        return self.shown(), ()

    def equation(self, digits: int = 15, every_digit: bool = False) -> str:
        label = self.asked.label(Names(self.asked.rates))
        return words(phrase("{} = {}", label, self._displayed()) if label != self.written() else self._displayed())

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """The statement and the formula, ready for JSON. There is no decimal.

        >>> from exactbeta import calc
        >>> calc("mean(Beta(a, 2))").as_dict()["exact"]
        'a/(a + 2)'
        """
        return {"statement": self.statement, "exact": words(self.shown()), "decimal": None, "method": self.method}

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __eq__(self, other: object) -> bool:
        return bool(self.exact == getattr(other, "exact", other))

    def __bool__(self) -> bool:
        return bool(self.exact != 0)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.exact)


class Truth(Result):
    """Whether a comparison of answers holds. As a number it is 1 or 0.

    >>> from exactbeta import calc
    >>> calc("P(Beta(3,2) > Beta(2,3)) > 0.9")
    False
    """

    _internal = "claim comparisons"

    method = "proved comparison"

    @classmethod
    def of(cls, question: Calculation) -> Self:
        made = object.__new__(cls)
        made.question, made.value = question, question.value()
        return made

    @property
    def claim(self) -> Calculation:
        assert isinstance(self.question, Calculation)
        return self.question

    def comparisons(self) -> list[tuple[tuple[Result, ...], tuple[str, ...]]]:
        """The sides and the signs of each comparison in the claim. A side that is only a number has no question."""
        found = []
        for node in walk(self.claim.tree):
            if isinstance(node, Chain) and node.signs[0] not in ("and", "or"):
                with suppress(InputError):  # a later comparison may have no meaning where an earlier one fails
                    found.append((tuple(self._side(self.claim.held(x)) for x in node.members), node.signs))
        return found

    @staticmethod
    def _side(tree: Expr) -> Result:
        whole = Calculation.of(tree)
        (value,) = exact_if_affordable([whole.value()], None)
        if isinstance(tree, HeldAnswer):
            return result(value, cast(AnyQuestion, tree.question))
        return result(value, whole if whole.sources else None)

    def shown(self, digits: int = 4, longest: int = 0) -> Phrase:
        return ("true" if self else "false",)

    def equation(self, digits: int = 15, every_digit: bool = False) -> str:
        return repr(self)

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """The statement, and whether it `holds`, ready for JSON.

        >>> from exactbeta import calc
        >>> calc("mean(Beta(3,2)) > 1/2").as_dict()["holds"]
        True
        """
        return {**super().as_dict(digits), "holds": bool(self)}

    def _display(self) -> tuple[Phrase, Phrase]:
        return (str(bool(self)),), ()
