"""Results that are averages over draws."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Self

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase
from exactbeta.model.questions import AnyQuestion
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals


class Estimate(Result):
    """An average over draws. It is as good as its Monte Carlo `standard_error`."""

    budget = -1
    sampled = True
    standard_error: float
    draws: int

    @classmethod
    def of(cls, question: AnyQuestion, average: Fraction | float, standard_error: float, draws: int) -> Self:
        made = object.__new__(cls)
        made.question, made.value = question, Real.of(Fraction(average))
        made.standard_error, made.draws = standard_error, draws
        return made

    @property
    def estimate(self) -> float:
        """The average, as a float."""
        return float(self)

    @property
    def method(self) -> str:
        """How the value is reached."""
        return "Monte Carlo"

    def written(self, budget: float = 0, digits: float = 0) -> None:
        return None

    def shown(self, digits: int = 4, longest: int = 0) -> Phrase:
        if not self.standard_error:
            return "≈ ", numerals.rounded(self.value, min(digits, 4))
        places = 1 - math.floor(math.log10(self.standard_error))
        error = rounding.fixed(Real.of(Fraction(self.standard_error)), places)
        return "≈ ", numerals.decimal(rounding.fixed(self.value, places)), " ± ", numerals.decimal(error)

    def remark(self) -> str:
        return f"{'estimate and standard error' if self.standard_error else 'estimate'} from {self.draws:,} draws"
