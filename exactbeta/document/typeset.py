"""Measures that the typeset formats share, in widths of a digit."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from exactbeta.document.blocks import Block, Equations, Inline, Paragraph, Phrase, Space, Task
from exactbeta.document.cells import Ruler
from exactbeta.notation.boxes import Item, Style, Written, lay_out, row
from exactbeta.notation.breaking import Line, align, pieces, whole_pieces
from exactbeta.notation.printers import typeset_width
from exactbeta.notation.tree import Add, Chain, Expr, Num, Over

WIDTH = 80  # an A4 line at 11 points holds 84 digits
DENSE_WIDTH = 95  # and at 10 points, with narrower margins, 96
_ABREAST = 6  # equations in a row; more are hard to tell apart
_GAP = 4  # between equations side by side
_KEPT = 36  # lines, roughly, that are sure to fit a page
NARROW = 30  # a telephone holds about 34
_TIE = r"(?<=[a-z]) (?=[A-Z]\b(?!')|\([a-z]\))|(?<=Problem) (?=\d)|(?<=probability) (?=\d)"
DIGIT = 0.5  # in ems, in Computer Modern and its heirs

# The widths of Computer Modern's characters, rounded up, where they are not about that of a digit.
_WIDTHS = {
    **dict.fromkeys("ijl.,:;'!|[]", 0.56),
    **dict.fromkeys(" frst()-I", 0.8),
    **dict.fromkeys("bdhknpquvxy", 1.12),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZw&#+<=>@_", 1.56),
    **dict.fromkeys("mMW%", 2.06),
}


def inline_pieces(node: Expr) -> list[Item]:
    """Mathematics within a sentence, in parts between which a line may break."""
    return pieces(lay_out(node, Style.INLINE), NARROW, typeset_width)


def printed_pieces(node: Expr) -> list[Item]:
    """As `inline_pieces`, for paper: a fraction or a product stays whole unless it would fill most of a line."""
    whole: list[Item] = []
    for piece in whole_pieces(lay_out(node, Style.INLINE), NARROW, typeset_width):
        if whole and typeset_width(whole[-1]) + typeset_width(piece) <= NARROW:
            piece = row(whole.pop(), piece)
        whole.append(piece)
    long = 2 * NARROW
    return [x for piece in whole for x in pieces(piece, NARROW if typeset_width(piece) > long else long, typeset_width)]


def tied(parts: Phrase) -> list[Inline | None]:
    """The parts, with None for each space where a line must not break: in "page A", "part (b)" or "4 successes"."""
    found: list[Inline | None] = []
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        if not is_text:
            found += run
            continue
        after_number = bool(found) and isinstance(found[-1], Num)
        text = "".join(map(str, run))
        pieces = re.split(_TIE + "|^ (?=[a-z]{4})" * after_number, text)
        found += [x for piece in pieces for x in (None, piece)][1:]
    return found


def closes(block: Block | None) -> bool:
    """Whether it is the answer or a remark just before it, and so stays with the last line of working."""
    return isinstance(block, Paragraph) and block.lead in ("Note.", "Pitfall.", "Answer.")


def on_one_page(blocks: Sequence[Block]) -> bool:
    """Whether they are a problem to be answered, and short enough never to be split."""
    height = sum(block.lines if isinstance(block, Space) else 3 for block in blocks)
    return any(isinstance(block, Space | Task) for block in blocks[-1:]) and height < _KEPT


def displayed(block: Equations, width: float, dense: bool) -> list[list[Line]]:
    """The rows of a display. To spare paper, short equations stand side by side, in rows as even as can be."""
    lines = align([_slashed(chain, width) for chain in block.chains], Style.DISPLAY, width, typeset_width)
    across = 1
    if dense and len(lines) == len(block.chains):
        counts = (math.ceil(len(lines) / rows) for rows in range(1, len(lines) + 1))
        across = next((count for count in counts if count <= _ABREAST and _width(lines, count) <= width), 1)
        if (len(lines), across) == (3, 2):  # the third would hang below the first, as if it went on from it
            across = 1
    return [lines[start : start + across] for start in range(0, len(lines), across)]


def _slashed(chain: Chain, width: float) -> Chain:
    """Brackets that open and close on different lines cannot grow, so within them fractions take a slash."""
    room = width - min(typeset_width(lay_out(chain.members[0], Style.DISPLAY)), 0.4 * width) - _GAP

    def member(node: Expr) -> Expr:
        broken = isinstance(node, Over) and isinstance(node.body, Add)
        if not broken or typeset_width(lay_out(node, Style.DISPLAY)) <= room:
            return node
        return Written(lay_out(node, Style.PLAIN), lay_out(node, Style.INLINE))

    return Chain(tuple(map(member, chain.members)), chain.signs)


def _width(lines: list[Line], across: int) -> float:
    columns = [lines[i::across] for i in range(across)]
    lefts = sum(max(typeset_width(line.left) for line in column) for column in columns)
    rights = sum(max(typeset_width(line.right) for line in column) for column in columns)
    return lefts + rights + _GAP * (across - 1)


def text_width(text: str) -> float:
    """A generous estimate of the printed width."""
    return sum(_WIDTHS.get(char, 1) if char.isascii() else _other_width(char) for char in text)


def _other_width(char: str) -> float:
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1.6


# Tables are set smaller than the text, so their line holds more digits.
TABLES = Ruler(WIDTH * 1.1, 2.4, Style.INLINE, text_width, typeset_width, paper=True)
