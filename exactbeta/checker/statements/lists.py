"""Two lists that are equated item by item, as in "a, b = 3, 2" or "B(5,4) and B(6,3) are 1/280 and 1/168"."""

from __future__ import annotations

from exactbeta.checker.statements.edges import Piece
from exactbeta.checker.statements.tokens import Kind, Token

_LONGEST = 12  # items of a list


def paired(pieces: list[Piece]) -> list[Piece]:
    """The same pieces, with each such pair of lists written as separate equations."""
    done: list[Piece] = []
    i = 0
    while i < len(pieces):
        left, sign, right, width = _equation(pieces[i : i + 3])
        heads = _items(done[: -2 * _LONGEST : -1]) if sign else []
        values = _items(pieces[i + width : i + width + 2 * _LONGEST]) if heads else []
        if not sign or not values or len(values) != len(heads):
            done.append(pieces[i])
            i += 1
            continue
        del done[-2 * len(heads) :]
        for head, value in zip([*heads[::-1], left], [right, *values]):
            done += [[*head, sign, *value], sign.like(Kind.STOP, ",")]
        i += width + 2 * len(values)
    return done


def _equation(pieces: list[Piece]) -> tuple[list[Token], Token | None, list[Token], int]:
    """The two sides that the pieces start with, the sign between them, and how many pieces that takes."""
    match pieces:
        case [list(left), Token(text="are") as word, list(right)] if not (_signs(left) or _signs(right)):
            return left, word.like(Kind.RELATION, "="), right, 3
        case [list(run), *_] if len(signs := _signs(run)) == 1 and 0 < signs[0] < len(run) - 1:
            (k,) = signs
            return run[:k], run[k] if run[k].text == "=" else None, run[k + 1 :], 1
    return [], None, [], 1


def _signs(run: list[Token]) -> list[int]:
    return [k for k, token in enumerate(run) if token.kind is Kind.RELATION]


def _items(pieces: list[Piece]) -> list[list[Token]]:
    """The formulas without a relation that follow, each after a comma or an "and"."""
    items = []
    for mark, item in zip(pieces[::2], pieces[1::2]):
        if not isinstance(mark, Token) or mark.text not in (",", "and") or isinstance(item, Token) or _signs(item):
            break
        items.append(item)
    return items
