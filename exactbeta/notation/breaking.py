"""Breaking equations across lines, so that nothing runs off the page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exactbeta.notation.boxes import EMPTY, SLASH, SPACE, Box, Item, Style, Token, bracketed, lay_out, operator, row
from exactbeta.notation.tree import Chain

Measure = Callable[[Item], float]

_INDENT = 3


@dataclass(frozen=True)
class Line:
    """One printed line: `left` ends, and `right` begins, at the point of alignment."""

    left: Item
    right: Item
    continued: bool = False


def pieces(item: Item, width: float, measure: Measure, cut_digits: bool = True) -> list[Item]:
    """The item in parts no wider than `width`, cut at the outermost places that achieve it."""
    if measure(item) <= width or (isinstance(item, Token) and not cut_digits):
        return [item]
    if isinstance(item, Token):
        step = max(int(width), 1)
        return [Token(item.kind, item.text[i : i + step]) for i in range(0, len(item.text), step)]
    parts = item.parts
    if item.kind == "fraction":
        top, bottom = (part if isinstance(part, Token) else bracketed(part) for part in parts)
        parts = top, SLASH, bottom
    elif item.kind == "scripts" and isinstance(parts[0], Box):
        *first, last = pieces(parts[0], width - 6, measure, cut_digits)
        return [*first, Box("scripts", (last, *parts[1:]))]
    elif item.kind not in ("row", "brackets"):
        return [item]
    cut: list[Item] = []
    waiting: list[Item] = []  # an operator or an opening bracket goes with what follows it
    for part in parts:
        if isinstance(part, Token) and (part.kind in ("times", "operator") or part.text in "([/"):
            waiting.append(part)
        elif cut and _is_product(waiting) and measure(cut[-1]) + measure(part) <= width:
            cut[-1], waiting = row(cut[-1], *waiting, part), []
        elif cut and isinstance(part, Token) and (part.kind in ("comma", "space") or part.text in ")]!"):
            cut[-1] = row(cut[-1], part)
        else:
            if _is_product(waiting):
                waiting = [operator("·")]  # a product that may be broken shows its sign
            first_piece, *others = pieces(part, max(width - measure(row(*waiting)) - 1, 12), measure, cut_digits)
            cut += [row(*waiting, first_piece), *others]
            waiting = []
    return cut


def _is_product(waiting: Sequence[Item]) -> bool:
    return len(waiting) == 1 and isinstance(waiting[0], Token) and waiting[0].kind == "times"


def whole_pieces(item: Item, width: float, measure: Measure) -> list[Item]:
    """The pieces of a formula, cut only after a comma or before an operator, so that a number or a fraction stays
    whole.
    """
    joined, *rest = pieces(item, width, measure, cut_digits=False)
    found = []
    for piece in rest:
        opening = _end_token(piece, 0)
        if _end_token(joined, -1).kind == "comma" or (opening.kind == "operator" and opening.text != "×"):
            found.append(joined)
            joined = piece
        else:
            joined = row(joined, piece)
    return [*found, joined]


def _end_token(item: Item, end: int) -> Token:
    """The first token, for 0, or the last, for -1."""
    while isinstance(item, Box):
        item = item.parts[end] if item.parts else SPACE
    return item


def fill(parts: Sequence[Item], width: float, measure: Measure, indent: float = 0) -> list[Item]:
    """The parts, joined into lines no wider than `width`. Each line after the first starts with the indent."""
    lines: list[list[Item]] = [[]]
    used = 0.0
    for part in parts:
        size = measure(part)
        if lines[-1] and used + size > width:
            lines.append([])
            used = indent
        lines[-1].append(part)
        used += size
    return [row(*line) for line in lines]


def links(equation: Chain, style: Style) -> list[Item]:
    """The first member, then each later one with its sign."""
    first, *rest = (lay_out(member, style) for member in equation.members)
    return [first, *(row(operator(sign), member) for sign, member in zip(equation.signs, rest))]


def align(equations: Sequence[Chain], style: Style, width: float, measure: Measure) -> list[Line]:
    """Lines aligned at each equation's first sign. A link shares a line only if it is short or all of them fit."""
    laid = [links(equation, style) for equation in equations]
    margin = max(measure(head) for head, *_ in laid)
    margin = margin if margin <= 0.4 * width else 0
    room = width - margin
    lines: list[Line] = []
    for head, *rest in laid:
        left, used = head, room
        sizes = [measure(link) for link in rest]
        if measure(head) > margin:
            left = EMPTY
            rest, sizes = [head, *rest], [measure(head), *sizes]
        together = sum(sizes) <= room
        for i, (link, size) in enumerate(zip(rest, sizes)):
            if i and used + size <= room and (together or size <= 0.25 * width):
                lines[-1] = Line(lines[-1].left, row(lines[-1].right, link), lines[-1].continued)
                used += size
                continue
            filled = [link] if size <= room else fill(pieces(link, room - _INDENT, measure), room, measure, _INDENT)
            lines += [Line(EMPTY if k else left, part, k > 0) for k, part in enumerate(filled)]
            left, used = EMPTY, size
        if not rest:
            lines.append(Line(left, EMPTY))
    return lines
