"""How the condition of a search by `smallest` is written for a reader: P(θ < 0.1) ≥ 0.95, with θ ~ Beta(1, 4 + n)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from exactbeta.document.blocks import Phrase, listed, phrase
from exactbeta.errors import InputError
from exactbeta.model.distribution_text import MAKERS
from exactbeta.model.expressions.slots import RateSlot
from exactbeta.model.marginals import CERTAIN, Marginal, law_of
from exactbeta.model.names import distribution, number, written
from exactbeta.model.rate_text import RateReader, calls
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.rate import Rate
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
    children,
    expr,
    rewrite,
    walk,
)


def with_slots(
    reader: RateReader, condition: Expr, n: Sym, found: int, rates: Sequence[Marginal]
) -> tuple[Expr, tuple[Expr, ...], tuple[Phrase, ...]]:
    """A search's condition with a slot for each rate; each Beta's law, as in θ ~ Beta(1, 4 + n); and each mixture's.

    `rates` are the condition's at n = `found`. If one cannot be written so, the condition stays as it was typed.
    """
    apart = {rate.parts if rate.mixing is CERTAIN else rate.mixing for rate in rates}
    if not rates or len(apart) < len(rates) or any(isinstance(x, Over) for x in walk(condition)):
        return condition, (), ()
    at_found, unseen = reader.supposing(n, expr(found)), dict(enumerate(map(law_of, rates)))
    laws: list[Expr] = []
    mixtures: list[Phrase] = []
    named: dict[Expr, int] = {}

    def symbol(node: Expr) -> Expr | None:
        if isinstance(node, Sym) and node != n and not isinstance(at_found.lookup(node), Rate):
            return rewrite(reader.definitions[node], symbol) if node in reader.definitions else None
        if node == n or not (isinstance(node, Sym) or calls(node, *MAKERS)):
            return None
        if (j := named.get(node)) is None:
            own = law_of(at_found.rate(node))
            if (j := next((j for j, law in unseen.items() if law == own), None)) is None:
                raise InputError("the condition has no such rate")
            del unseen[j]
            if isinstance(rates[j], Beta):
                laws.append(chain(RateSlot(j), "~", call("Beta", *_shapes(reader, node, n))))
            else:
                mixtures.append(phrase("{} has {}", RateSlot(j), _mixture(reader, node, n)))
            if isinstance(node, Sym):
                named[node] = j
        return RateSlot(j)

    with suppress(InputError):
        changed = rewrite(condition, symbol)
        # A Bayes factor depends on the prior too, which the law of the posterior would hide.
        if not any(calls(x, "BF") for x in walk(changed)):
            return changed, tuple(laws), tuple(mixtures)
    return condition, (), ()


def _mixture(reader: RateReader, node: Expr, n: Sym) -> Phrase:
    """A mixture's weights have no short formula in n, so it is given by its start and its counts."""
    match node:
        case _ if n not in reader.letters(node):
            return phrase("the distribution {}", distribution(reader.rate(node)))
        case Sym() if node in reader.definitions:
            return _mixture(reader, reader.definitions[node], n)
        case Call("update" | "posterior", (prior, *data)) if data:
            counts = [phrase("{} of {}", *(_total(reader, x, n) for x in children(one))) for one in data]
            return phrase("{}, updated with {}", _mixture(reader, prior, n), listed(counts))
    raise InputError("this mixture's components depend on the variable")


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
