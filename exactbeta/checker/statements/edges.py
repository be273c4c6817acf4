"""Where two formulas are parted only by a mark that someone might use as a sign, as in 2 : 5 or 0'375."""

from __future__ import annotations

from exactbeta.checker.statements.tokens import ARROW, Kind, Token

Piece = Token | list[Token]
"""A formula, or one of the tokens between formulas."""


def marked(pieces: list[Piece]) -> list[Piece]:
    """The same pieces, with the tokens on each side of such a mark `exposed`."""
    before: list[Token] = []
    between: list[Token] = []
    for piece in pieces:
        if isinstance(piece, Token):
            between.append(piece)
            continue
        if before and (not any(_parts(mark, piece[0]) for mark in between) or _leans_back(piece[0], between)):
            before[-1].exposed = piece[0].exposed = True
        if between and between[-1].kind is Kind.WORD and piece[0].kind is Kind.GROUP and not piece[0].spaces:
            piece[0].exposed = True  # the word may be a function
        for first, sign, other, second in zip(piece, piece[1:], piece[2:], piece[3:]):
            if sign.kind is other.kind is Kind.RELATION:
                first.exposed = second.exposed = True
        before, between = piece, []
    return pieces


def _parts(mark: Token, following: Token) -> bool:
    if mark.kind is Kind.GROUP:
        return bool(mark.inside)
    if mark.kind is not Kind.STOP:
        return mark.kind is not Kind.WORD or mark.text[0].isalnum()
    if mark.text in ".:":
        return not mark.spaces and bool(following.spaces)
    return mark.text in (",", ";", "|", "?", "!", ARROW) and not mark.exposed


def _leans_back(first: Token, between: list[Token]) -> bool:
    """Whether a formula starts with a sign that may apply to the one before it."""
    return first.kind is Kind.INFIX and not any(mark.kind is Kind.WORD for mark in between)
