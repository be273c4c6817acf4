"""How the condition of a search by `smallest` is written for a reader: P(θ < 0.1) ≥ 0.95, with θ ~ Beta(1, 4 + n)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from exactbeta.errors import InputError
from exactbeta.model.cases import independent
from exactbeta.model.distribution_text import MAKERS
from exactbeta.model.expressions.slots import RateSlot
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names, number, written
from exactbeta.model.rate_text import RateReader, calls
from exactbeta.model.rates.beta import Beta
from exactbeta.notation.tree import (
    Add,
    Call,
    Chain,
    Expr,
    Neg,
    Over,
    Sym,
    add,
    call,
    chain,
    expr,
    rewrite,
    walk,
)


def with_slots(
    reader: RateReader, condition: Expr, n: Sym, found: int, rates: Sequence[Marginal]
) -> tuple[Expr, tuple[Expr, ...]]:
    """A search's condition with a slot for each rate, and the distribution of each, as in θ ~ Beta(1, 4 + n).

    `rates` are the condition's at n = `found`. If one cannot be written so, the condition stays as it was typed.
    """
    if not rates or not independent(rates) or any(isinstance(x, Over) for x in walk(condition)):
        return condition, ()
    names, at_found = Names(rates), reader.supposing(n, expr(found))
    laws: dict[int, Expr] = {}
    named: dict[Expr, int] = {}

    def symbol(node: Expr) -> Expr | None:
        if isinstance(node, Sym) and node != n and not isinstance(at_found.lookup(node), Beta):
            return rewrite(reader.definitions[node], symbol) if node in reader.definitions else None
        if node == n or not (isinstance(node, Sym) or calls(node, *MAKERS)):
            return None
        if (j := named.get(node)) is None:
            shapes = _shapes(reader, node, n)
            own = tuple(map(at_found.number, shapes))
            if (j := next((j for j in range(len(rates)) if j not in laws and names.shapes(j) == own), None)) is None:
                raise InputError("the condition has no such rate")
            laws[j] = chain(RateSlot(j), "~", call("Beta", *shapes))
            if isinstance(node, Sym):
                named[node] = j
        return RateSlot(j)

    with suppress(InputError):
        changed = rewrite(condition, symbol)
        # A Bayes factor depends on the prior too, which the law of the posterior would hide.
        if not any(calls(x, "BF") for x in walk(changed)):
            return changed, tuple(laws.values())
    return condition, ()


def _shapes(reader: RateReader, node: Expr, n: Sym) -> Sequence[Expr]:
    match node:
        case _ if n not in reader.letters(node) and isinstance(rate := reader.rate(node), Beta):
            return written(*rate.shapes)
        case Sym() if node in reader.definitions:
            return _shapes(reader, reader.definitions[node], n)
        case Call("Beta", shapes) if not any(isinstance(x, Chain) for x in shapes):
            return [_total(reader, x, n) for x in shapes]
        case Call("update" | "posterior", (prior, *data)):
            a, b = _shapes(reader, prior, n)
            for successes, trials in (counts.members for counts in data if isinstance(counts, Chain)):
                a, b = a + successes, b + trials - successes
            return _total(reader, a, n), _total(reader, b, n)
    raise InputError("this rate has no shapes in terms of the variable")


def _terms(reader: RateReader, node: Expr) -> Iterator[Expr]:
    """The terms of a sum, with each name replaced by its definition."""
    match node:
        case Add(terms):
            yield from (x for term in terms for x in _terms(reader, term))
        case Neg(of):
            yield from map(_negated, _terms(reader, of))
        case Sym() if node in reader.definitions:
            yield from _terms(reader, reader.definitions[node])
        case _:
            yield node


def _negated(term: Expr) -> Expr:
    return term.of if isinstance(term, Neg) else Neg(term)


def _total(reader: RateReader, node: Expr, n: Sym) -> Expr:
    """A sum with its numbers added up, and without terms that cancel."""
    fixed: list[Expr] = []
    moving: list[Expr] = []
    for term in _terms(reader, node):
        if n not in reader.letters(term):
            fixed.append(term)
        elif _negated(term) in moving:
            moving.remove(_negated(term))
        else:
            moving.append(term)
    size = reader.number(add(fixed))
    return add([number(size), *moving] if size > 0 else [*moving, *([Neg(number(-size))] if size else [])])
