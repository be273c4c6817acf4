"""What a summary can be of: a rate, a count of future successes, or a contrast of two rates."""

from __future__ import annotations

import bisect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real, total
from exactbeta.document.blocks import Phrase
from exactbeta.errors import InputError
from exactbeta.model.cases import averaged, cases, moment
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import FUTURE, Names
from exactbeta.model.parts import Point, Variable
from exactbeta.model.questions.base import UNIT, Bounds
from exactbeta.notation.tree import Expr

Rates = Sequence[Marginal]


class Quantity(ABC):
    """A function of some rates, which each method is given."""

    @abstractmethod
    def symbol(self, names: Names) -> Expr: ...

    @abstractmethod
    def noun(self, names: Names) -> Phrase:
        """The quantity in words, as in "the mean of …"."""

    @abstractmethod
    def support(self) -> Bounds: ...

    @abstractmethod
    def moment(self, rates: Rates, k: int) -> Real:
        """The mean, or for k = 2 the mean square."""

    @abstractmethod
    def quantile(self, rates: Rates, p: Number) -> Real:
        """The least value at which the CDF reaches p."""

    @abstractmethod
    def density(self, rates: Rates, x: Number) -> Real: ...

    def is_discrete(self, rates: Rates) -> bool:
        """Whether some single value has a positive probability."""
        return any(len(rate.variables) < len(rate.parts) for rate in rates if rate.has_formula)

    def stage(self, names: Names) -> str:
        """The word before "mean" or "variance", with its space."""
        return f"{names.stage} ".lstrip()


@final
@dataclass(frozen=True)
class TheRate(Quantity):
    def symbol(self, names: Names) -> Expr:
        return names.symbols[0]

    def noun(self, names: Names) -> Phrase:
        return names.rate(0)

    def support(self) -> Bounds:
        return UNIT

    def moment(self, rates: Rates, k: int) -> Real:
        return moment(rates[0], k)

    def density(self, rates: Rates, x: Number) -> Real:
        return averaged(rates, lambda parts: parts[0].density(x))

    def quantile(self, rates: Rates, p: Number) -> Real:
        """The quantile at p.

        Either p falls in the jump at a point mass, or the Beta parts make up what the earlier points leave.
        """
        from exactbeta.core.search.quantile import quantile

        weighted = cases(rates)
        betas = [(weight, v) for weight, (v,) in weighted if isinstance(v, Variable)]
        points = sorted(((x.p, weight) for weight, (x,) in weighted if isinstance(x, Point)), key=lambda pair: pair[0])
        if not points:
            return quantile(tuple((weight, v.a, v.b) for weight, v in betas), p)
        if p in (0, 1):
            return Real.of(p if betas else points[-int(p)][0])

        def reached(count: int, x: Number) -> Real:
            """The weight of the first `count` points, and the Beta parts' mass below x."""
            return total([*(w for _, w in points[:count]), *(w * v.below(x) for w, v in betas)])

        i = bisect.bisect_left(range(len(points)), 0, key=lambda i: rounding.sign(reached(i + 1, points[i][0]) - p))
        if i < len(points) and rounding.sign(reached(i, points[i][0]) - p) <= 0:
            return Real.of(points[i][0])
        smooth = total(weight for weight, _ in betas)
        return quantile(tuple((w / smooth, v.a, v.b) for w, v in betas), (p - reached(i, 0)) / smooth)


RATE = TheRate()


@final
@dataclass(frozen=True)
class FutureCount(Quantity):
    patients: int

    def symbol(self, names: Names) -> Expr:
        return FUTURE

    def noun(self, names: Names) -> Phrase:
        units = names.words.for_units(self.patients)
        count = names.phrase("the number of {successes} among {} future {}", f"{self.patients:,}", units)
        return names.phrase("{} on {}", count, names.arm(0)) if names.is_arm(0) else count

    def stage(self, names: Names) -> str:
        return "predictive "

    def support(self) -> Bounds:
        return Bounds(0, self.patients)

    def is_discrete(self, rates: Rates) -> bool:
        return True

    def moment(self, rates: Rates, k: int) -> Real:
        """A moment of the count. Given θ it is binomial, with mean nθ and mean square nθ + n(n - 1)θ²."""
        n, mean = self.patients, moment(rates[0], 1)
        return mean * n if k == 1 else mean * n + moment(rates[0], 2) * (n * (n - 1))

    def density(self, rates: Rates, x: Number) -> Real:
        raise InputError("a count has no density; ask for one value, as in P(X.future(10) == 7)").or_in_text(
            "ask for one value, as in P(future(X, 10) = 7)"
        )

    def at_most(self, rates: Rates, k: int) -> Real:
        return 1 - averaged(rates, lambda parts: parts[0].at_least(self.patients, k + 1))

    def quantile(self, rates: Rates, p: Number) -> Real:
        counts = range(self.patients)
        return Real.of(bisect.bisect_left(counts, 0, key=lambda k: rounding.sign(self.at_most(rates, k) - p)))
