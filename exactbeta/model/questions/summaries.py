"""Moments, quantiles and densities, of a rate or of any other quantity."""

from __future__ import annotations

from dataclasses import field
from fractions import Fraction
from typing import final

from exactbeta.core.numbers.conversions import HALF, Number
from exactbeta.core.numbers.powers import power
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.names import Names, number
from exactbeta.model.questions.base import A_FORECAST, POSITIVE, Bounds, Question
from exactbeta.model.questions.contrast import AnyQuantity, Contrast
from exactbeta.model.questions.quantities import RATE, FutureCount
from exactbeta.notation.tree import Expr, call
from exactbeta.reading.values.inputs import Symbolic


class Summary(Question):
    of: AnyQuantity = field(default=RATE, kw_only=True)

    def called(self, what: str, names: Names) -> Phrase:
        return phrase("{}{} of {}", self.of.stage(names), what, self.of.noun(names))

    def bounds(self) -> Bounds:
        return self.of.support()


class Moment(Summary):
    """A mean, a variance or a standard deviation."""

    function = noun = ""
    """Its name in a formula, and in a sentence."""

    def label(self, names: Names) -> Expr:
        return call(self.function, self.of.symbol(names))

    def subject(self, names: Names) -> Phrase:
        return self.called(self.noun, names)

    def meaning(self, names: Names) -> Phrase:
        if isinstance(self.of, FutureCount):
            return A_FORECAST
        what = "the gap between the rates" if isinstance(self.of, Contrast) else "the rate"
        return names.phrase(
            "The answer measures uncertainty about {}. It does not measure how much {units} vary.", what
        )

    def half_range(self) -> Number | None:
        low, high = self.of.support()
        return None if low is None or high is None else Fraction(high - low, 2)


@final
class Expectation(Moment):
    """The mean of a count or of a contrast. That of a rate is `Mean`, which can be asked of every arm."""

    function, noun = "E", "mean"

    def value(self) -> Real:
        return self.of.moment(self.rates, 1)

    def meaning(self, names: Names) -> Phrase:
        if isinstance(self.of, Contrast):
            return ("The mean is an average over the possible values of both rates.",)
        return ("The mean is an average of the possible counts, so it need not be a whole number.",)


@final
class Variance(Moment):
    function, noun = "Var", "variance"

    def value(self) -> Real:
        square, mean = self.of.moment(self.rates, 2), self.of.moment(self.rates, 1)
        return square - mean * mean

    def formula(self) -> Symbolic:
        from exactbeta.core.exact import symbolic

        if self.of == RATE and isinstance(self.rate, BetaMarginal):
            return symbolic.variance(*self.rate.shapes)
        return super().formula()

    def bounds(self) -> Bounds:
        half = self.half_range()
        return Bounds(0, None if half is None else half**2)


@final
class Deviation(Moment):
    function, noun = "sd", "standard deviation"

    def variance(self) -> Variance:
        return Variance(self.rates, of=self.of)

    def value(self) -> Real:
        return power(self.variance().value(), Real.of(HALF))

    def formula(self) -> Symbolic:
        import sympy

        return sympy.sqrt(self.variance().formula())

    def bounds(self) -> Bounds:
        return Bounds(0, self.half_range())


@final
class Density(Summary):
    x: Number

    def value(self) -> Real:
        return self.of.density(self.rates, self.x)

    def label(self, names: Names) -> Expr:
        if self.of == RATE:
            return call("f", number(self.x), sub=names.tags[0])
        return call("pdf", self.of.symbol(names), number(self.x))

    def subject(self, names: Names) -> Phrase:
        return phrase("{} at {}", self.called("density", names), number(self.x))

    def meaning(self, names: Names) -> Phrase:
        return ("A density is not a probability, and can exceed 1. A probability is an area under the density.",)

    def bounds(self) -> Bounds:
        return POSITIVE


@final
class Quantile(Summary):
    p: Number

    def value(self) -> Real:
        return self.of.quantile(self.rates, self.p)

    def label(self, names: Names) -> Expr:
        if self.p == HALF:
            return call("median", self.of.symbol(names))
        if self.of == RATE and not self.rate.among_others:
            return call("Q", number(self.p))
        return call("quantile", self.of.symbol(names), number(self.p))

    def subject(self, names: Names) -> Phrase:
        if self.p == HALF:
            return self.called("median", names)
        return phrase("{} quantile of {}", number(self.p), self.of.noun(names))

    def meaning(self, names: Names) -> Phrase:
        if isinstance(self.of, FutureCount):
            return A_FORECAST
        what = "rates" if isinstance(self.of, Contrast) else "rate"
        return names.phrase(
            "The answer describes belief about the {}, {}. It does not describe repeated experiments.",
            what,
            names.given(),
        )
