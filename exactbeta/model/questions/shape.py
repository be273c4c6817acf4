"""The shape of one rate's distribution: its peak, its densest interval, and its formula."""

from __future__ import annotations

from fractions import Fraction
from typing import final

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase
from exactbeta.errors import InputError
from exactbeta.model.cases import cases, point_masses
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import Names, number, written
from exactbeta.model.parts import Point, Variable
from exactbeta.model.questions.base import POSITIVE, UNIT, Bounds, Question
from exactbeta.model.questions.ranges import Within
from exactbeta.model.questions.summaries import Density
from exactbeta.notation.tree import Expr, Sym, call
from exactbeta.reading.values.inputs import Symbolic

Betas = tuple[tuple[Real, Number, Number], ...]


def _betas(rate: Marginal, wanted: str) -> Betas:
    """The weight and the shapes of each distinct component."""
    weights: dict[tuple[Number, Number], Real] = {}
    for weight, (part,) in cases([rate]):
        if isinstance(part, Point):
            raise InputError(f"{wanted} needs a density, and a point mass has none; use the median or equal tails")
        weights[part.shapes] = weight + weights.get(part.shapes, 0)
    return tuple((weight, a, b) for (a, b), weight in weights.items())


def peak(a: Number, b: Number) -> Number:
    if a == b == 1:
        raise InputError("the density is flat, so every rate is a mode; use the mean or the median")
    if max(a, b) < 1:
        raise InputError(
            "the density is U-shaped and rises without bound at both 0 and 1, so it has no one mode; use the mean"
        )
    return Fraction(a - 1, a + b - 2) if min(a, b) > 1 else int(a > b)


def _likeliest_point(rate: Marginal) -> Number:
    masses = point_masses(rate)
    top, *others = sorted(masses, key=lambda p: masses[p].ball(60).mid(), reverse=True)
    tied = [top]
    for p in others:  # the sorting cannot part masses that agree to 60 bits
        if (side := rounding.sign(masses[p] - masses[tied[0]])) >= 0:
            tied = [p] if side else [*tied, p]
    if len(tied) > 1:
        which = f"{len(tied):,} rates" if len(tied) > 2 else "the rates {} and {}".format(*sorted(tied))
        raise InputError(f"{which} are equally probable, and no other is more so; see the weights")
    return tied[0]


@final
class Mode(Question):
    def value(self) -> Real:
        if not self.rate.variables:
            return Real.of(_likeliest_point(self.rate))
        if len(parts := _betas(self.rate, "the mode of a mixture with Beta components")) == 1:
            return Real.of(peak(*parts[0][1:]))
        from exactbeta.core.search.mixture_modes import mode

        return mode(parts)

    def label(self, names: Names) -> Expr:
        return call("mode", names.symbols[0])

    def subject(self, names: Names) -> Phrase:
        return names.phrase("{posterior} mode of {}", names.rate(0))

    def meaning(self, names: Names) -> Phrase:
        what = "the rate at which the density is highest" if self.rate.variables else "the most probable rate"
        return names.phrase("The mode is {}. For {chance}, use the mean.", what)


@final
class DensestEnd(Question):
    """One end of the highest-density interval that holds the probability `level`."""

    level: Number
    upper: bool

    def ends(self) -> tuple[Real, Real]:
        if len(parts := _betas(self.rate, "a highest-density interval")) == 1:
            from exactbeta.core.search.hdi import hdi

            return hdi(*parts[0][1:], self.level)
        from exactbeta.core.search.mixture_modes import hdi_of_mixture

        return hdi_of_mixture(parts, self.level)

    def value(self) -> Real:
        return self.ends()[self.upper]

    def label(self, names: Names) -> Expr:
        return Sym("x", "U" if self.upper else "L")

    def subject(self, names: Names) -> Phrase:
        end = "upper" if self.upper else "lower"
        return names.phrase(
            "{} end of the {}% highest-density interval of {}", end, number(100 * self.level), names.rate(0)
        )

    def meaning(self, names: Names) -> Phrase:
        return ("No shorter interval holds as much probability.",)


@final
class InSymbol(Question):
    """The density, or if `cumulative` the CDF, as a function of a symbol. An instance gives it a `sample` value."""

    x: Symbolic
    cumulative: bool
    sample: Number | None = None

    @property
    def basis(self) -> Basis:
        return Basis.SYMBOLS if self.sample is None else basis_of(self.rates)

    def at_sample(self) -> Density | Within:
        assert self.sample is not None
        return Within(self.rates, None, self.sample) if self.cumulative else Density(self.rates, self.sample)

    def value(self) -> Real:
        return self.at_sample().value()

    def formula(self) -> Symbolic:
        from exactbeta.core.exact import symbolic_curves

        weighted = cases(self.rates)
        betas = [(w.constant, v) for w, (v,) in weighted if w.is_rational and isinstance(v, Variable)]
        if len(betas) < len(weighted):
            raise InputError("a formula needs Beta components with exact weights; give x a value")
        return symbolic_curves.curve([(w, *v.shapes) for w, v in betas], self.x, self.cumulative)

    def label(self, names: Names) -> Expr:
        return call("F" if self.cumulative else "f", *written(self.x), sub=names.tags[0])

    def subject(self, names: Names) -> Phrase:
        what = "CDF" if self.cumulative else "density"
        return names.phrase("{posterior} {} of {} at {} between 0 and 1", what, names.rate(0), *written(self.x))

    def meaning(self, names: Names) -> Phrase:
        return ("The CDF is 0 below 0, and 1 above 1." if self.cumulative else "The density is 0 below 0 and above 1.",)

    def bounds(self) -> Bounds:
        return UNIT if self.cumulative else POSITIVE
