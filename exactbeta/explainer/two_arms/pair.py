"""The two independent rates of P(X > Y), as every derivation in this folder needs them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import WHERE, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import F, Length, a_, b_, c_, d_, f, x_
from exactbeta.model.names import Names
from exactbeta.notation.tree import Expr, Sym, call, chain, integral
from exactbeta.reading.values.inputs import Symbolic


@dataclass(frozen=True)
class Pair:
    """`first` and `second` are the positions of X and Y in `names`, and `value` is P(X > Y).

    `letters` stand for the four shapes in formulas. `f` is the density of X, and `F` is the CDF of Y.
    """

    names: Names
    first: int
    second: int
    value: Real
    length: Length
    letters: tuple[Sym, ...] = (a_, b_, c_, d_)

    @property
    def shapes(self) -> tuple[Symbolic, Symbolic, Symbolic, Symbolic]:
        return (*self.names.shapes(self.first), *self.names.shapes(self.second))

    @property
    def X(self) -> Sym:
        return self.names.symbols[self.first]

    @property
    def Y(self) -> Sym:
        return self.names.symbols[self.second]

    @property
    def f(self) -> Expr:
        return f(self.names, self.first)

    @property
    def F(self) -> Expr:
        return F(self.names, self.second)

    @property
    def label(self) -> Expr:
        return call("P", chain(self.X, ">", self.Y))

    def reversed(self) -> Pair:
        letters = self.letters[2:] + self.letters[:2]
        return replace(self, first=self.second, second=self.first, value=1 - self.value, letters=letters)

    def conditioning(self) -> Step:
        first = say(
            "Suppose that {}. Then {} means {}. By independence, this event has probability {}, the CDF of {}. "
            "Average over the density of {}:",
            chain(self.X, x_),
            chain(self.X, ">", self.Y),
            chain(self.Y, "<", x_),
            self.F,
            self.Y,
            self.X,
        )
        return step(
            "condition",
            "Condition on one rate",
            once("conditioning", first, again=[say("Condition on {}, as in {}:", self.X, WHERE)]),
            show(chain(self.label, integral(x_, self.f * self.F))),
            hint="Suppose that one rate equals x. What is the probability that the other rate is below x?",
        )
