"""Rates, future counts and functions of them: their arithmetic, their comparisons and their summaries."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from exactbeta import limits
from exactbeta.completion import Completed
from exactbeta.document.blocks import words
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.expressions.slots import HeldRate
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import Names, written
from exactbeta.model.rates import usual_forms
from exactbeta.model.rates.usual_forms import Form
from exactbeta.model.results import composing
from exactbeta.model.results.answering import ask
from exactbeta.model.results.composing import Given, P
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result
from exactbeta.notation import printers
from exactbeta.notation.tree import Chain, Expr, Num, call
from exactbeta.reading.values import inputs

KINDS = "equal", "hdi"


def held(operand: object, name: str = "a number beside a rate") -> Expr:
    """A rate, a function of rates, a result, a number or a symbol, as part of a tree."""
    if type(operand) is int and 0 <= operand <= limits.MAX_SHAPE:
        return Num(str(operand))
    if isinstance(operand, q.Proposition):
        raise UsageError("an event is not a number; put brackets round each condition, or use P(event)")
    if isinstance(operand, Uncertain) or (isinstance(operand, Result) and not isinstance(operand, Fraction)):
        return operand.held()
    return written(operand if inputs.is_symbolic(operand) else inputs.number(operand, name))[0]


def _arithmetic(operation: Callable[[Expr, Expr], Expr]) -> tuple[Callable[[Uncertain, object], Function], ...]:
    """An operator and its reflection."""
    return (
        lambda self, other: Function(operation(self.held(), held(other))),
        lambda self, other: Function(operation(held(other), self.held())),
    )


def comparison(sign: str) -> Callable[[Uncertain, object], q.Proposition]:
    above, strict = sign == ">" or sign == "≥", sign in "<>"

    def compare(self: Uncertain, other: object) -> q.Proposition:
        if isinstance(self, Marginal) and isinstance(other, Marginal) and not self.same_as(other):  # the usual case
            return q.Compare((self, other), above, strict)
        return usual_forms.event(Chain((self.held(), held(other, "a number in an event")), (sign,)))

    return compare


class Uncertain(Completed):
    """Something with a distribution. Arithmetic gives another, and a comparison gives an event."""

    _internal = "form held quantity"

    __array_ufunc__ = None  # so that a NumPy number on the left defers to our operators

    @abstractmethod
    def held(self) -> Expr:
        """This quantity, as a tree whose leaves hold its rates."""

    def form(self) -> Form | None:
        """The rates and what function of them this is, if that function has summaries of its own."""
        return usual_forms.quantity(self.held())

    def quantity(self, wanted: str = "a plot") -> Form:
        if (form := self.form()) is None:
            raise UsageError(
                f"{wanted} is only for a rate, or for X - Y, X / Y or odds_ratio(X, Y) times and plus numbers; "
                "for any other function, ask for a mean, an interval or a probability"
            )
        return form

    __add__, __radd__ = _arithmetic(Expr.__add__)
    __sub__, __rsub__ = _arithmetic(Expr.__sub__)
    __mul__, __rmul__ = _arithmetic(Expr.__mul__)
    __truediv__, __rtruediv__ = _arithmetic(Expr.__truediv__)
    __pow__, __rpow__ = _arithmetic(Expr.__pow__)
    __gt__, __ge__, __lt__, __le__ = comparison(">"), comparison("≥"), comparison("<"), comparison("≤")

    def __neg__(self) -> Function:
        return Function(-self.held())

    def __abs__(self) -> Function:
        return Function(call("abs", self.held()))

    def _unbracketed(self, other: object) -> NoReturn:
        raise UsageError("put brackets round each condition: (X > 0.2) & (X < 0.6)")

    __and__ = __rand__ = __or__ = __ror__ = _unbracketed

    def _with_own_moments(self, given: Given) -> Form | None:
        form = self.form() if given is None else None
        return form if form and (form[1] == q.RATE or basis_of(form[0]) is not Basis.SYMBOLS) else None

    def mean(self, given: Given = None) -> Result:
        """The mean; or with `given`, the mean if that event holds.

        >>> from exactbeta import Beta
        >>> X, Y = Beta(3, 2), Beta(2, 3)
        >>> X.mean(), (X - Y).mean(), (X / (1 - X)).mean(), X.future(10).mean(), X.mean(given=X > 1/2)
        (3/5, 1/5, 3, 6, 39/55)
        """
        if (form := self._with_own_moments(given)) is None:
            return composing.mean(self.held(), given)
        rates, of = form
        return ask(q.Mean(rates, 0, True) if of == q.RATE else q.Expectation(rates, of=of))

    def variance(self, given: Given = None) -> Result:
        """The variance; or with `given`, the variance if that event holds.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).variance()
        5/192
        """
        form = self._with_own_moments(given)
        return ask(q.Variance(form[0], of=form[1])) if form else composing.variance(self.held(), given)

    def std(self, given: Given = None) -> Result:
        """The standard deviation; or with `given`, that if the event holds.

        >>> from exactbeta import Beta
        >>> Beta(9, 6).std()
        √6/20 ≈ 0.122474487139159
        """
        form = self._with_own_moments(given)
        return ask(q.Deviation(form[0], of=form[1])) if form else composing.deviation(self.held(), given)

    def pdf(self, x: object, exact: bool | None = None) -> Result:
        """The density at x. For a rate, x may be a SymPy symbol.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).pdf(1/2)
        105/64
        """
        rates, of = self.quantity("a density")
        if of == q.RATE and inputs.is_symbolic(x):
            return ask(q.InSymbol(rates, inputs.symbol(x, "x"), False))
        return ask(q.Density(rates, inputs.number(x, "x"), of=of), exact)

    def cdf(self, x: object, exact: bool | None = None) -> Result:
        """The probability of a value of at most x. For a rate, x may be a SymPy symbol.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).cdf(1/2)
        29/128
        """
        if isinstance(self, Marginal) and inputs.is_symbolic(x):
            return ask(q.InSymbol((self,), inputs.symbol(x, "x"), True))
        return P(self <= (x if isinstance(x, Result) else inputs.number(x, "x")), exact)

    def quantile(self, p: object) -> Result:
        """The least x at which the CDF reaches p.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).quantile(29/128)
        1/2
        """
        form, level = self.form(), inputs.probability(p, "p")
        return ask(q.Quantile(form[0], level, of=form[1])) if form else composing.quantile(self.held(), level)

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
        form = self.form()
        if not form or form[1] != q.RATE:
            raise InputError("a highest-density interval is only for one rate; use the interval with equal tails")
        if mass in (0, 1):
            raise InputError("a highest-density interval needs a level strictly between 0 and 1, such as 0.95")
        lower = q.DensestEnd(form[0], mass, False)
        return Interval(ask(lower), ask(replace(lower, upper=True)), mass)

    def sample(self, draws: object, seed: int | None = None) -> list[float]:
        """Random draws, as floats. The same seed gives the same draws.

        >>> from exactbeta import Beta
        >>> draws = Beta(5, 3).sample(4, seed=1)
        >>> len(draws), draws == Beta(5, 3).sample(4, seed=1)
        (4, True)
        """
        import numpy as np

        from exactbeta.model.draws import simulated
        from exactbeta.model.results.averaging import values_of

        (rates, of), count = self.quantity("a sample"), inputs.integer(draws, "draws", 1, limits.SAMPLE)
        if basis_of(rates) is not Basis.NUMBERS:
            raise InputError("only rates whose shapes are numbers can be sampled; give the shapes values")
        random = np.random.default_rng(inputs.seed(seed))
        drawn = simulated(rates, count, random)
        return [float(x) for x in values_of(of, drawn, random)]


class Function(Uncertain):
    """A function of rates, such as X - Y or X/(1 - X)."""

    def __init__(self, tree: Expr) -> None:
        self._tree = tree

    def held(self) -> Expr:
        return self._tree

    __eq__, __ne__ = comparison("="), comparison("≠")  # type: ignore[assignment]

    def __repr__(self) -> str:
        if form := self.form():
            noun = words(form[1].noun(Names(form[0])))
        else:
            whole = q.Calculation.of(self._tree)
            noun = f"the quantity {printers.as_text(whole.label(Names(whole.rates)))}"
        return printers.legible(f"{noun}; ask for its mean() or interval(), or compare it with a number")


def odds_ratio(x: object, y: object) -> Function:
    """The odds of X, which are X/(1 - X), over those of Y.

    >>> from exactbeta import Beta, P, odds_ratio
    >>> P(odds_ratio(Beta(3, 2), Beta(2, 3)) > 2)
    ≈ 0.576749479143398
    """
    if not isinstance(x, Marginal) or not isinstance(y, Marginal):
        raise UsageError(f"odds_ratio needs two rates, such as Beta(3, 2), not {quoted(x)} and {quoted(y)}")
    if x.same_as(y):
        raise usual_forms.same_rate_twice()
    return Function(call("OR", HeldRate(x), HeldRate(y)))
