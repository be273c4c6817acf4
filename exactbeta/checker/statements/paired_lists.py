"""Two lists that are equated item by item, as in "a, b = 3, 2"."""

from __future__ import annotations

from exactbeta.checker.statements.tokens import Kind, Piece, Token

_LONGEST = 12  # items of a list


def paired(pieces: list[Piece]) -> list[Piece]:
    """The same formulas and marks, with each such pair of lists written as separate equations.

    The formula with the sign is "b = 3". Its other names lie before it and its other values after it, and each of
    those takes two pieces, counting its comma.
    """
    done: list[Piece] = []
    i = 0
    while i < len(pieces):
        run, i = pieces[i], i + 1
        signs = [k for k, token in enumerate(run) if token.kind is Kind.RELATION] if isinstance(run, list) else []
        heads = _items(done[: -2 * _LONGEST : -1]) if len(signs) == 1 else []
        values = _items(pieces[i : i + 2 * _LONGEST]) if heads else []
        if isinstance(run, Token) or not values or len(values) != len(heads) or run[signs[0]].text != "=":
            done.append(run)
            continue
        (k,), done = signs, done[: -2 * len(heads)]
        for head, value in zip([*heads[::-1], run[:k]], [run[k + 1 :], *values]):
            done += [[*head, run[k], *value], run[k].like(Kind.STOP, ",")]
        i += 2 * len(values)
    return done


def _items(pieces: list[Piece]) -> list[list[Token]]:
    """The formulas without a relation that follow, each after a comma."""
    items = []
    for mark, item in zip(pieces[::2], pieces[1::2]):
        if getattr(mark, "text", "") != "," or isinstance(item, Token) or any(x.kind is Kind.RELATION for x in item):
            break
        items.append(item)
    return items
