"""The lines of a table's cell. A line may end at a space or before an operator, and never inside a number."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from exactbeta.document.blocks import Phrase
from exactbeta.notation import printers
from exactbeta.notation.boxes import Item, Style, lay_out, row
from exactbeta.notation.breaking import pieces, whole_pieces

Part: TypeAlias = str | Item
CellLine: TypeAlias = tuple[Part, ...]

SHORT = 28  # a word or a cell of mathematics up to this width stays whole; the narrowest terminal has 30 columns

# In text, each is a number, such as 1,200, 53/70, 2.1e-15 or 75%, or else one character.
_UNBREAKABLE = re.compile(r"[-−]?\d(?:[\d.,/]|e[-+−]?\d)*%?|.[\u0300-\u036f]*")


@dataclass(frozen=True)
class Ruler:
    """How one format measures, in widths of a digit."""

    width: float
    """The width of the whole line."""
    gap: float
    """The space between columns."""
    style: Style
    text: Callable[[str], float]
    mathematics: Callable[[Item], float]
    paper: bool = False
    """What runs past the edge of paper is lost, so there a number longer than the whole line has to be cut."""

    def measure(self, line: Sequence[Part]) -> float:
        return sum(self.text(part) if isinstance(part, str) else self.mathematics(part) for part in line)


def unbroken(cell: Phrase, style: Style) -> CellLine:
    return tuple(printers.harmless(part) if isinstance(part, str) else lay_out(part, style) for part in cell)


def stays_whole(cell: Phrase, ruler: Ruler) -> bool:
    """Whether a cell is short mathematics, such as 4 of 6 or 53/70 ≈ 0.7571, which reads badly on two lines."""
    return not all(isinstance(part, str) for part in cell) and ruler.measure(unbroken(cell, ruler.style)) <= SHORT


def runs(cell: Phrase, ruler: Ruler) -> list[CellLine]:
    """The cell, cut wherever a line may end. A run that follows a space starts with it."""
    found: list[list[Part]] = [[]]
    for part in unbroken(cell, ruler.style):
        first, *rest = _cut_text(part, ruler) if isinstance(part, str) else _cut_mathematics(part, ruler)
        found[-1].append(first)
        found += [[piece] for piece in rest]
    return [tuple(run) for run in found]


def _cut_text(text: str, ruler: Ruler) -> Iterator[Part]:
    for word in re.split(r"(?<![≈=])(?= )", text):  # a sign stays with its value
        piece = ""
        for part in _unbreakable_parts(word, ruler) if ruler.text(word) > SHORT else [word]:
            if piece.strip() and ruler.text(piece + part) > SHORT:
                yield piece
                piece = ""
            piece += part
        yield piece


def _unbreakable_parts(word: str, ruler: Ruler) -> Iterator[str]:
    for part in _UNBREAKABLE.findall(word):
        yield from part if ruler.paper and ruler.text(part) > ruler.width else [part]


def _cut_mathematics(item: Item, ruler: Ruler) -> Iterator[Part]:
    for piece in whole_pieces(item, SHORT, ruler.mathematics):
        if ruler.paper and ruler.mathematics(piece) > ruler.width:
            yield from pieces(piece, ruler.width - SHORT / 2, ruler.mathematics)
        else:
            yield piece


def wrapped(cell: Sequence[CellLine], width: float, ruler: Ruler) -> list[CellLine]:
    """The runs, filled into lines. One that is wider than `width` has a line to itself."""
    lines: list[list[Part]] = [[]]
    used = 0.0
    for run in cell:
        size = ruler.measure(run)
        if used and used + size > width + 1e-9:  # the same widths, added in another order, may differ by a rounding
            lines.append([])
            run = _trimmed(run)
            used, size = 0.0, ruler.measure(run)
        lines[-1] += run
        used += size
    return [_joined(line) for line in lines]


def narrowest(cell: Sequence[CellLine], ruler: Ruler) -> float:
    return max(ruler.measure(_trimmed(run)) for run in cell)


def _trimmed(run: CellLine) -> CellLine:
    first, *rest = run or ("",)
    return (first.lstrip(), *rest) if isinstance(first, str) else run


def _joined(parts: Sequence[Part]) -> CellLine:
    """Neighbours of one kind as one part, so that an operator is spaced as it was."""
    joined: list[Part] = []
    for is_text, group in groupby((part for part in parts if part != ""), lambda part: isinstance(part, str)):
        alike = list(group)
        if is_text:
            joined.append("".join(map(str, alike)))
        else:
            joined.append(row(*(part for part in alike if not isinstance(part, str))))
    return tuple(joined)
