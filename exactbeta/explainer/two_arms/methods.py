"""The choice among the methods for P(X > Y)."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.core.numbers.conversions import HALF
from exactbeta.document.blocks import say, show
from exactbeta.errors import InputError
from exactbeta.explainer.already_explained import WHERE, Fact, Noted, Piece, Quoted
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.shared_steps import totals
from exactbeta.explainer.two_arms import finite_sum, fisher, polynomial_integrals, recurrence, series
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.notation.tree import chain

# Each has `obstacle(pair)`, which says what it needs and lacks, and `steps(pair)`.
METHODS = {
    "sum": finite_sum,
    "integral": polynomial_integrals,
    "recurrence": recurrence,
    "fisher": fisher,
    "series": series,
}


def steps(pair: Pair, method: str | None) -> Iterator[Step]:
    """The working, or a reference to it if an earlier part found this ordering or its reverse.

    A part that asks for a method gets that method, unless the earlier one asked for it too.
    """
    if basis_of(pair.names.rates) is Basis.SYMBOLS:
        yield from _working(pair, method)
        return
    reverse, (*working, last) = pair.reversed(), _working(pair, method)
    found, opposite, length = _found(pair, method), _found(reverse, method), pair.length
    recalled = Quoted(length.equation(pair.label, pair.value))
    by_complement: list[Piece] = [
        say("We found {} in {}. A tie has probability 0, so subtract from 1:", reverse.label, WHERE),
        *totals.subtraction(pair.label, pair.value, length).blocks,
    ]
    yield from (one.unless(opposite).unless(found) for one in working)
    yield last.unless(opposite, by_complement).unless(found, [recalled])
    yield step("found", "", Noted(found), Noted(_found(pair, None)))


def _found(pair: Pair, method: str | None) -> Fact:
    rates = [pair.names.rates[j].name for j in (pair.first, pair.second)]
    return Fact(("ordering", *rates, pair.shapes, method))


def _by_symmetry(pair: Pair) -> Step:
    reverse = pair.reversed().label
    return step(
        "symmetry",
        "Argue by symmetry",
        say(
            "{} and {} are independent and have the same distribution. So each rate is equally likely to be the "
            "larger. A tie has probability 0, so the two probabilities add up to 1:",
            pair.X,
            pair.Y,
        ),
        show(chain(pair.label, reverse, HALF)),
        hint="The rates have the same distribution. What changes if you exchange them?",
    )


def _working(pair: Pair, method: str | None) -> Iterator[Step]:
    if method is None and pair.shapes[:2] == pair.shapes[2:]:
        return iter([_by_symmetry(pair)])
    if basis_of(pair.names.rates) is Basis.SYMBOLS:
        from exactbeta.explainer.two_arms import theorem

        applies = "recurrence" if theorem.summed_side(pair.shapes) is None else "sum"
        if method not in (None, applies):
            raise InputError(f'method "{method}" needs shapes that are numbers; the method that applies is "{applies}"')
        return theorem.steps(pair)
    usable = [name for name, module in METHODS.items() if not module.obstacle(pair)]
    if method is not None and method not in usable:
        shapes = ", ".join(f"{letter} = {x}" for letter, x in zip("abcd", pair.shapes))
        raise InputError(
            f'method "{method}" needs {METHODS[method].obstacle(pair)}, but here {shapes}; '
            f"the methods that apply are {', '.join(usable)}"
        )
    if method is None and "sum" in usable:
        return finite_sum.steps(pair, shortest=True)
    chosen: Iterator[Step] = METHODS[method or usable[0]].steps(pair)
    return chosen
