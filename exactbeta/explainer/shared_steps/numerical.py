"""What to show of an integral that is evaluated numerically."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, Shapes, plain
from exactbeta.core.numbers.real import IntegrationRule, Real
from exactbeta.document.blocks import listed, say, table
from exactbeta.explainer.already_explained import Piece, in_lecture, once
from exactbeta.explainer.equations import x_
from exactbeta.model.names import number
from exactbeta.notation import numerals
from exactbeta.notation.tree import Expr, Num

_RULES: dict[IntegrationRule, str] = {
    "trapezoid": "the trapezoid rule, on the scale of the log odds",
    "panels": "Taylor polynomials, on short pieces of the range",
    "series": "a series",
    "polynomials": "the integral of each power in a polynomial",
}


def method(*values: Real) -> Piece:
    """That a computer finds these values; and in a lecture, how it really finds them."""
    taken = {atom.rule(rounding.first_bits(15)) for value in values for atom in value.terms}
    rules = [words for rule, words in _RULES.items() if rule in taken]
    how = [once(("numerical method", *rules), say("The method uses {}.", listed(rules)))] if rules else []
    words = say("Integrate numerically, with a computer.")
    return in_lecture(words, *how, booklet=[words])


def error_bound(value: Real) -> Piece:
    """Fifteen correctly rounded digits are out by at most half a unit in the last place."""
    bound = Num("10") ** (rounding.significant(value, 15).adjusted() - 14)
    how = "The calculation keeps a bound on every error that it makes. The total error is below {}."
    return in_lecture(once("error bound", say(how, bound), again=[say("The error is below {}.", bound)]))


def _landmarks(shapes: Shapes, low: Number, high: Number) -> list[Number]:
    """Round numbers across the bulk of the density."""
    mean = one_arm.mean(*shapes)
    spread = math.sqrt(one_arm.second_moment(*shapes) - mean**2)
    unit = Fraction(10) ** math.floor(math.log10(spread))
    gap = round(Fraction(spread) / unit) * unit
    points = [plain(round(mean / unit) * unit + k * gap) for k in (-2, -1, 0, 1, 2)]
    return [x for x in dict.fromkeys(points) if low < x < high]


def integrand(
    shapes: Shapes,
    density: Expr,
    factor: Expr | str,
    chance: Callable[[Number], Real],
    low: Number = 0,
    high: Number = 1,
) -> Iterator[Piece]:
    """A few values of density × chance, for a lecture."""
    rows = []
    for x in _landmarks(shapes, low, high):
        values = one_arm.pdf(*shapes, x), chance(x)
        rows.append(
            [numerals.terminating(x) or number(x), *(numerals.rounded(v, 4) for v in (*values, values[0] * values[1]))]
        )
    if rows:
        yield in_lecture(
            say("Here are some rounded values of the integrand:"), table((x_, density, factor, "Product"), rows)
        )
