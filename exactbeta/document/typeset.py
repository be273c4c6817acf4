"""Measures that the typeset formats share, in widths of a digit."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby

from exactbeta.document.blocks import Block, Equations, Paragraph, Phrase, Space, Task
from exactbeta.document.cells import Ruler
from exactbeta.notation.boxes import Item, Style, Written, lay_out
from exactbeta.notation.breaking import Line, align, fill, pieces, whole_pieces
from exactbeta.notation.printers import typeset_width
from exactbeta.notation.tree import Add, Chain, Expr, Num, Over

WIDTH = 80  # an A4 line at 11 points holds 84 digits
_DENSE_WIDTH = 95  # and at 10 points, with narrower margins, 96
_ABREAST = 6  # equations in a row; more are hard to tell apart
_GAP = 4  # between equations side by side
_KEPT = 36  # lines, roughly, that are sure to fit a page
NARROW = 30  # a phone holds about 34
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
    """Mathematics within a printed sentence, in parts: a fraction or a product stays whole unless it is very long."""
    whole = fill(whole_pieces(lay_out(node, Style.INLINE), NARROW, typeset_width), NARROW, typeset_width)
    long = 2 * NARROW
    return [x for piece in whole for x in pieces(piece, NARROW if typeset_width(piece) > long else long, typeset_width)]


def tied(parts: Phrase, text: Callable[[str], str], mathematics: Callable[[Expr], str]) -> str:
    """A phrase in LaTeX or Typst, with ~ where a line must not break: in "page A", "part (b)" or "4 successes"."""
    written, ties = "", _TIE
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        if is_text:
            written += "~".join(map(text, re.split(ties, "".join(map(str, run)))))
        else:
            nodes = [part for part in run if not isinstance(part, str)]
            written += "".join(map(mathematics, nodes))
            ties = _TIE + "|^ (?=[a-z]{4})" if isinstance(nodes[-1], Num) else _TIE
    return written


def ends_working(block: Block | None) -> bool:
    """Whether the block is the answer or a remark just before it, and so stays with the last line of working."""
    return isinstance(block, Paragraph) and block.lead in ("Note.", "Pitfall.", "Answer.")


def on_one_page(blocks: Sequence[Block]) -> bool:
    """Whether the blocks are a problem to be answered, and short enough never to be split."""
    height = sum(block.lines if isinstance(block, Space) else 3 for block in blocks)
    return any(isinstance(block, Space | Task) for block in blocks[-1:]) and height < _KEPT


def displayed(block: Equations, dense: bool, width: float | None = None) -> list[list[Line]]:
    """The rows of a display. To spare paper, short equations stand side by side, in rows as even as can be."""
    width = width or (_DENSE_WIDTH if dense else WIDTH)
    lines = align([_slashed(chain, width) for chain in block.chains], Style.DISPLAY, width, typeset_width)
    across = 1
    if dense and len(lines) == len(block.chains):
        counts = (math.ceil(len(lines) / rows) for rows in range(1, len(lines) + 1))
        across = next((count for count in counts if count <= _ABREAST and _width(lines, count) <= width), 1)
        if (len(lines), across) == (3, 2):  # the third would hang below the first, as if it went on from it
            across = 1
    return [lines[start : start + across] for start in range(0, len(lines), across)]


def _slashed(chain: Chain, width: float) -> Chain:
    """The chain with slashes for the fractions inside brackets that span lines, since those brackets cannot grow."""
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
