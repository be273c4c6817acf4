"""What to show of an integral that is evaluated numerically."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, Shapes, plain
from exactbeta.core.numbers.real import IntegrationRule, Real
from exactbeta.document.blocks import Block, say, table
from exactbeta.explainer.already_explained import WHERE, Piece, once
from exactbeta.explainer.equations import x_
from exactbeta.model.names import number
from exactbeta.notation import numerals
from exactbeta.notation.tree import Expr

_RULES: dict[IntegrationRule, str] = {
    "trapezoid": "On the scale of the log odds the integrand is smooth and dies away at both ends, so the trapezoid "
    "rule converges very quickly, and its error is bounded.",
    "panels": "The range is cut into panels; on each, the integrand is replaced by its Taylor polynomial, which "
    "integrates exactly, and the remainder is bounded.",
    "series": "It is written as a series, and the terms that are left out are bounded.",
    "polynomials": "The integrand is a polynomial, which is integrated one power at a time, and the result is rounded.",
}


def method(*values: Real) -> Piece:
    """How the 15 digits of these values are really found."""
    taken = {atom.rule(rounding.first_bits(15)) for value in values for atom in value.terms}
    rules = tuple(rule for rule in _RULES if rule in taken)
    words = ["No short exact form is at hand, so the integral is evaluated numerically."]
    if len(rules) > 1:
        words.append("It is taken in parts, and each part in one of these ways.")
    return once(
        ("numerical method", rules),
        say(" ".join([*words, *(_RULES[rule] for rule in rules)])),
        again=[say("The integral is evaluated numerically, as in {}.", WHERE)],
    )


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
) -> Iterator[Block]:
    """A few values of density × chance."""
    rows = []
    for x in _landmarks(shapes, low, high):
        values = one_arm.pdf(*shapes, x), chance(x)
        rows.append(
            [numerals.terminating(x) or number(x), *(numerals.rounded(v, 4) for v in (*values, values[0] * values[1]))]
        )
    if rows:
        yield say("Some values of the integrand, rounded:")
        yield table((x_, density, factor, "Product"), rows)
