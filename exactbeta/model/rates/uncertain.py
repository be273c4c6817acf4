"""The summaries that rates, future counts and contrasts share."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace
from fractions import Fraction

from exactbeta.completion import Completed
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.results.answering import ask
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result
from exactbeta.reading.values import inputs

KINDS = "equal", "hdi"


class Uncertain(Completed):
    """Something with a distribution. A comparison turns it into an event."""

    _internal = "quantity"

    __array_ufunc__ = None  # so that a NumPy number on the left defers to our operators

    @abstractmethod
    def quantity(self) -> tuple[tuple[Marginal, ...], q.AnyQuantity]:
        """The rates, and what function of them this is."""

    @abstractmethod
    def _compare(self, other: object, above: bool, strict: bool) -> q.Event: ...

    def __gt__(self, other: object) -> q.Event:
        return self._compare(other, True, True)

    def __ge__(self, other: object) -> q.Event:
        return self._compare(other, True, False)

    def __lt__(self, other: object) -> q.Event:
        return self._compare(other, False, True)

    def __le__(self, other: object) -> q.Event:
        return self._compare(other, False, False)

    def mean(self) -> Result:
        """The mean.

        >>> from exactbeta import Beta
        >>> X, Y = Beta(3, 2), Beta(2, 3)
        >>> X.mean(), (X - Y).mean(), (X / Y).mean(), X.future(10).mean()
        (3/5, 1/5, 12/5, 6)
        """
        rates, of = self.quantity()
        return ask(q.Mean(rates, 0, True) if of == q.RATE else q.Expectation(rates, of=of))

    def variance(self) -> Result:
        """The variance.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).variance()
        5/192
        """
        rates, of = self.quantity()
        return ask(q.Variance(rates, of=of))

    def std(self) -> Result:
        """The standard deviation.

        >>> from exactbeta import Beta
        >>> Beta(9, 6).std()
        √6/20 ≈ 0.122474487139159
        """
        rates, of = self.quantity()
        return ask(q.Deviation(rates, of=of))

    def pdf(self, x: object, exact: bool | None = None) -> Result:
        """The density at x. For a rate, x may be a SymPy symbol.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).pdf(1/2)
        105/64
        """
        rates, of = self.quantity()
        if of == q.RATE and inputs.is_symbolic(x):
            return ask(q.InSymbol(rates, inputs.symbol(x, "x"), False))
        return ask(q.Density(rates, inputs.number(x, "x"), of=of), exact)

    def cdf(self, x: object, exact: bool | None = None) -> Result:
        """The probability of a value of at most x. For a rate, x may be a SymPy symbol.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).cdf(1/2)
        29/128
        """
        rates, of = self.quantity()
        if of == q.RATE and inputs.is_symbolic(x):
            return ask(q.InSymbol(rates, inputs.symbol(x, "x"), True))
        event = self <= inputs.number(x, "x")
        assert isinstance(event, q.AnyEvent)
        return ask(event, exact)

    def quantile(self, p: object) -> Result:
        """The least x at which the CDF reaches p.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).quantile(29/128)
        1/2
        """
        rates, of = self.quantity()
        return ask(q.Quantile(rates, inputs.probability(p, "p"), of=of))

    def median(self) -> Result:
        """The quantile at 1/2.

        >>> from exactbeta import Beta
        >>> Beta(9, 6).median()
        ≈ 0.604556744392119
        """
        return self.quantile(Fraction(1, 2))

    def interval(self, level: object = 0.95, kind: str = "equal") -> Interval:
        """The interval with equal tails; or for a rate, with `kind="hdi"`, that of highest density.

        >>> from exactbeta import Beta
        >>> [f"{end:.4f}" for kind in ("equal", "hdi") for end in Beta(5, 3).interval(0.95, kind)]
        ['0.2904', '0.9010', '0.3154', '0.9195']
        """
        mass = inputs.probability(level, "level")
        if inputs.choice(kind, "kind", KINDS) == "equal":
            tail = Fraction(1 - mass, 2)
            return Interval(self.quantile(tail), self.quantile(1 - tail), mass)
        rates, of = self.quantity()
        if of != q.RATE:
            raise InputError("a highest-density interval is only for one rate; use the interval with equal tails")
        if mass in (0, 1):
            raise InputError("a highest-density interval needs a level strictly between 0 and 1, such as 0.95")
        lower = q.DensestEnd(rates, mass, False)
        return Interval(ask(lower), ask(replace(lower, upper=True)), mass)
