"""Adding up the terms of a sum: as fractions where they are short, and otherwise as decimals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import Piece, in_booklet
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, Links, common_denominator, decimal, equation, j_, near
from exactbeta.notation.tree import Expr, Sym, add, summation


def added(terms: Sequence[Real], value: Real, length: Length, in_fractions: bool) -> Links:
    """The working from the value of every term to their total."""
    if len(terms) == 1:
        return length.links(value)
    if not in_fractions:
        signs, decimals = zip(*map(decimal, terms))
        return ["≈" if "≈" in signs else "=", add(decimals), *near(value)]
    solved = [t.solve() for t in terms]
    unlike = len({t.constant.q for t in solved}) > 1
    together: Links = [common_denominator(solved)] if unlike and length.exact(value) else []
    return [add(t.constant for t in solved), *together, *length.links(value)]


def each_term(indices: range, pieces: Iterable[Piece], hint: str) -> Step:
    return step("terms", "Work out each term" if len(indices) > 1 else "Work out the term", *pieces, hint=hint)


def subtraction(label: Expr, value: Real, length: Length) -> Step:
    """The step from the probability of the opposite event to `value`."""
    line = equation(label, *length.worked(lambda p: 1 - p[0], [1 - value]), *length.links(value))
    return step(
        "complement", "Subtract from 1", in_booklet(say("Subtract from 1:")), show(line), hint="Subtract from 1."
    )


def addition(label: Expr, indices: range, links: Links | None, value: Real, length: Length, index: Sym = j_) -> Step:
    """The total of terms t_j. `links` is what `added` gave, or None if some of the terms were not shown."""
    if links is None:
        words = say("The sum of all {} terms is", f"{len(indices):,}")
        links = [summation(index, indices[0], indices[-1], Sym("t", index.name)), *length.links(value)]
    else:
        together = len(links) > 2 and not any(isinstance(link, str) for link in links)
        words = say("Use a common denominator:" if together else "The sum is")
    line = show(equation(label, *links))
    return step("total", "Add the terms", words, line, hint="Add the terms, and round only at the end.")
