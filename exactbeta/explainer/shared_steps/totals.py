"""Adding up the terms of a sum: as fractions where they are short, and otherwise as decimals."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from flint import fmpz

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Block, say, show
from exactbeta.explainer.already_explained import Piece, in_booklet
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, Links, decimal, equation, j_, near, worked
from exactbeta.notation.tree import Expr, Sym, add, summation


def common_denominator(terms: Sequence[Real]) -> Expr:
    below = math.lcm(*(int(term.constant.q) for term in terms))
    above = add(term.constant * fmpz(below) for term in terms)
    return above / below if below > 1 else above


class Terms:
    """The terms of a sum that `length` shows. They are fractions if all are short and `exact` allows it."""

    def __init__(self, indices: range, value: Callable[[int], Real], length: Length, exact: bool = True) -> None:
        self.indices, self.length = indices, length.for_sum(len(indices))
        self._values = {j: value(j) for j in length.shown(indices)}
        self._in_fractions = exact and all(map(self.length.exact, self._values.values()))

    def each(self, working: Callable[[int], Links], letter: str = "t") -> Iterator[Block]:
        """A line for each term: its name, its working and its value."""
        write = self.length.links if self._in_fractions or len(self.indices) == 1 else near
        return self.length.each(
            self.indices, lambda j: equation(Sym(letter, str(j)), *working(j), *write(self._values[j]))
        )

    def added(self, total: Real, length: Length) -> Links | None:
        """The working from the value of every term to their total; or None if some of the terms are not shown."""
        terms = self._values.values()
        if len(terms) < len(self.indices):
            return None
        if len(terms) == 1:
            return length.links(total)
        if not self._in_fractions:
            return [*worked(lambda put: add(map(put, terms)), decimal), *near(total)]
        solved = [t.solve() for t in terms]
        unlike = len({t.constant.q for t in solved}) > 1
        together: Links = [common_denominator(solved)] if unlike and length.exact(total) else []
        return [add(t.constant for t in solved), *together, *length.links(total)]


def each_term(indices: range, pieces: Iterable[Piece], hint: str) -> Step:
    return step("terms", "Work out each term" if len(indices) > 1 else "Work out the term", *pieces, hint=hint)


def subtraction(label: Expr, value: Real, length: Length) -> Step:
    """The step from the probability of the opposite event to `value`."""
    line = length.equation(label, lambda put: 1 - put(1 - value), value)
    return step(
        "complement", "Subtract from 1", in_booklet(say("Subtract from 1:")), show(line), hint="Subtract from 1."
    )


def addition(label: Expr, indices: range, links: Links | None, value: Real, length: Length, index: Sym = j_) -> Step:
    """The total of terms t_j. `links` is what `Terms.added` gave."""
    if links is None:
        words = say("The sum of all {} terms is", f"{len(indices):,}")
        links = [summation(index, indices[0], indices[-1], Sym("t", index.name)), *length.links(value)]
    else:
        together = len(links) > 2 and not any(isinstance(link, str) for link in links)
        words = say("Use a common denominator:" if together else "The sum is")
    line = show(equation(label, *links))
    return step("total", "Add the terms", words, line, hint="Add the terms, and round only at the end.")
