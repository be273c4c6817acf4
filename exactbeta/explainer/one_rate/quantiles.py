"""Quantiles, and the interval between two of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, phrase, say, show
from exactbeta.explainer.already_explained import Piece, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import F, near, neighbours
from exactbeta.model import questions as q
from exactbeta.model.names import Names, number
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, chain, expr

# Outside these, neighbours that differ in the fourth digit are too long to read, or are 1.
_SMALLEST, _LARGEST = 1e-12, 0.9998


def steps(names: Names, found: Sequence[tuple[q.Quantile, Real]]) -> Iterator[Step]:
    """The working for one quantile, or for the two ends of an interval with equal tails."""
    wanted: list[Phrase] = [phrase("{}", number(one.p)) for one, _ in found]
    opening = say("By definition, {} is the point at which the CDF reaches {}.", found[0][0].label(names), wanted[0])
    if len(found) > 1:
        opening = say(
            "The interval leaves {} in each tail, so its ends are the points {} at which the CDF reaches {}.",
            wanted[0],
            listed([one.label(names) for one, _ in found]),
            listed(wanted),
        )
    yield step(
        "quantile",
        "Invert the CDF",
        opening,
        *_exact(names, [(one, x) for one, x in found if x.is_rational]),
        *_numerical(names, [(one, x) for one, x in found if not x.is_rational]),
        hint="Solve F(x) = p. The CDF rises, so bracket the root and narrow it.",
    )


def _exact(names: Names, found: Sequence[tuple[q.Quantile, Real]]) -> Iterator[Piece]:
    if found:
        yield say("Here a fraction can be seen to fit:" if len(found) == 1 else "Here fractions can be seen to fit:")
        yield show(*(chain(F(names, 0, expr(x.constant)), number(one.p)) for one, x in found))


def _numerical(names: Names, found: Sequence[tuple[q.Quantile, Real]]) -> Iterator[Piece]:
    if not found:
        return
    yield once(
        "inverting", say("The CDF rises steadily, so it reaches each value once, and that point can be bracketed.")
    )
    if brackets := [line for one, x in found for line in _bracket(names, one, x)]:
        yield say("From tables or a computer,")
        yield show(*brackets)
    yield say("Newton's method then gives")
    yield show(*(chain(one.label(names), *near(x)) for one, x in found))


def _bracket(names: Names, question: q.Quantile, value: Real) -> list[Chain]:
    estimate = rounding.to_float(value)
    if not _SMALLEST < estimate < _LARGEST:
        return []

    def line(x: Number) -> Chain:
        return chain(F(names, 0, numerals.rounded(Real.of(x), 4)), *near(q.Within(question.rates, None, x).value(), 7))

    return list(map(line, neighbours(estimate)))
