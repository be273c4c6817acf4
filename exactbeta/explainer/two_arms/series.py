"""P(X > Y) for any shapes, as a series with a bound on what remains."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exactbeta.core.exact import series
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import a_, applied, b_, c_, d_, near
from exactbeta.explainer.shared_steps import numerical
from exactbeta.explainer.two_arms import recurrence
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.names import number
from exactbeta.notation import numerals
from exactbeta.notation.tree import Sym, add, chain

_SHOWN = 6  # terms: three steps of each shape, enough to see them shrink


def obstacle(pair: Pair) -> str:
    return ""


def steps(pair: Pair) -> Iterator[Step]:
    a, b, c, d = shapes = pair.shapes
    forwards = a * d >= b * c
    moving = (0, 3) if forwards else (2, 1)
    wanted = pair.reversed() if forwards else pair
    letters = [recurrence.LETTERS[i] for i in moving]
    yield recurrence.rules(pair, moving)

    terms, lines = [Sym("u", str(k + 1)) for k in range(_SHOWN)], []
    for k, term in enumerate(terms):
        i = moving[k % 2]
        size = Real.of(series.step_size(*shapes)) / shapes[i]
        lines.append(chain(term, applied("h", *shapes) / number(shapes[i]), *near(size)))
        shapes = recurrence.raised(shapes, i)
    yield step(
        "series",
        "Sum the steps",
        say("Raise {} and {} in turn, without end.", *letters),
        say("The two rates move towards opposite ends of (0, 1), so {} tends to {}.", Sym("g"), int(forwards)),
        say("Therefore the sizes of the steps add up to {}.", wanted.label),
        say("Because {}, the steps for each shape get smaller:", chain(a_ * d_, "≥" if forwards else "<", b_ * c_)),
        show(*lines),
        hint="Raise two of the shapes in turn, without end. The steps form a series of positive terms.",
    )

    a, b, c, d = shapes if forwards else (*shapes[2:], *shapes[:2])
    bound = Real.of(series.step_size(a, b, c, d)) * Fraction(*series.tail_bound(a, b, c, d)) / (a * d)
    at_most = numerals.decimal(rounding.significant(bound * Fraction(106, 100), 2))  # rounding takes off at most 5%
    yield step(
        "error bound",
        "Bound the rest",
        say("Every term is positive, and a geometric series bounds the remaining terms. After the terms above,"),
        show(chain(0, "<", wanted.label - add(terms), "<", at_most)),
        say("A computer adds more terms, until the bound is too small to change the digits:"),
        show(chain(wanted.label, *near(wanted.value, wanted.length.figures))),
        numerical.error_bound(wanted.value),
        say("A tie has probability 0, so {}.", chain(pair.label, 1 - wanted.label)) if forwards else None,
        hint="Stop when a geometric series shows that the remaining terms cannot change the digits you want.",
    )
