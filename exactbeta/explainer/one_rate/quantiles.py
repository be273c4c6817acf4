"""Quantiles, and the interval between two of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import HALF, Number, whole
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import listed, say, show
from exactbeta.explainer.already_explained import Piece
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.differences import contrasts
from exactbeta.explainer.equations import F, near, x_
from exactbeta.explainer.one_rate import future_counts
from exactbeta.explainer.one_rate.thresholds import power_cdf
from exactbeta.model import questions as q
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.names import Names, number
from exactbeta.notation.numerals import polynomial
from exactbeta.notation.tree import PI, Expr, Sym, call, chain, power

_SHAPES = 10  # their total, up to which a CDF is written out as a polynomial
_p = Sym("p")


def steps(names: Names, found: Sequence[tuple[q.Quantile, Real]]) -> Iterator[Step]:
    """The working for one quantile, or for the two ends of an interval with equal tails."""
    of, labels = found[0][0].of, [one.label(names) for one, _ in found]
    if isinstance(of, q.Contrast):
        yield from contrasts.tail_integral(of, names)
    elif of.is_discrete(names.rates):
        yield future_counts.at_jumps(found, names)
        return
    levels = [number(one.p) for one, _ in found]
    cdf = F(names, 0) if isinstance(of, q.TheRate) else call("P", chain(of.symbol(names), "≤", Sym("t")))
    goals = listed([chain(cdf, level) for level in levels])
    opening = say("To find {}, invert the CDF: solve {}.", labels[0], goals)
    if len(found) > 1:
        words = "The interval leaves probability {} in each tail. So its ends, {}, solve {}."
        opening = say(words, levels[0], listed(labels), goals)
    ends = [(label, one.p, value) for label, (one, value) in zip(labels, found)]
    solving = inverted(names, ends) if isinstance(of, q.TheRate) else _by_computer(ends)
    yield step("quantile", "Invert the CDF", opening, *solving, hint="Set the CDF equal to the probability, and solve.")


def inverted(names: Names, ends: Sequence[tuple[Expr, Number, Real]]) -> Iterator[Piece]:
    """How F(x) = p is solved for one rate. Each end is the name of x, then p, then the value of x."""
    if not isinstance(rate := names.rates[0], BetaMarginal):
        yield say("The CDF of a mixture is the weighted sum of the CDFs of its components.")
        yield from _by_computer(ends)
        return
    a, b = rate.shapes
    if a == b and all(p == HALF for _, p, _ in ends):
        yield say("The two shapes are equal, so the density is symmetric about {}. Therefore", HALF)
        yield show(*(chain(label, HALF) for label, _, _ in ends))
    elif 1 in (a, b):
        yield power_cdf(names, a, b)
        yield say("So {} when {}:", chain(F(names, 0), _p), chain(x_, _root(a, b, _p, 1 - _p)))
        yield show(*(chain(label, _root(a, b, number(p), number(1 - p)), *near(x)) for label, p, x in ends))
    elif a == b == HALF:
        cdf, solved = 2 / PI * call("arcsin", call("√", x_)), call("sin", PI * _p / 2) ** 2
        yield say("Here {}. So {} when {}:", chain(F(names, 0), cdf), chain(F(names, 0), _p), chain(x_, solved))
        yield show(*(chain(label, *near(x)) for label, _, x in ends))
    else:
        if whole(a, b) and a + b <= _SHAPES:
            yield say("The shapes are integers, so the density integrates to a polynomial:")
            yield show(chain(F(names, 0), polynomial(polynomials.cdf(a, b), x_)))
        yield from _by_computer(ends)


def _root(a: Number, b: Number, below: Expr, above: Expr) -> Expr:
    """The point with these probabilities below and above it, where a or b is 1."""
    return power(below, 1 / Fraction(a)) if b == 1 else 1 - power(above, 1 / Fraction(b))


def _by_computer(ends: Sequence[tuple[Expr, Number, Real]]) -> Iterator[Piece]:
    yield say("A computer finds the solution numerically:")
    yield show(*(chain(label, *near(x)) for label, _, x in ends))
