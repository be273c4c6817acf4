"""Plain text: wrapped and aligned for a terminal."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from exactbeta.document import tables
from exactbeta.document.blocks import Blank, Block, Document, Equations, Paragraph, Phrase, Section, Space, Table, Task
from exactbeta.document.cells import CellLine, Ruler
from exactbeta.document.figures import Figure
from exactbeta.notation import printers
from exactbeta.notation.boxes import Item, Style
from exactbeta.notation.breaking import align

_GUTTER = "  "
_GLUE = "\0"  # a space inside short mathematics, where a line must not break


def fragment(document: Document) -> str:
    return Terminal(80).write(document)


def page(document: Document) -> str:
    return fragment(document) + "\n"


def screen_width(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def wrap(line: str, width: int) -> list[str]:
    lines, current, used = [], "", 0
    for word in line.split(" "):
        size = screen_width(word)
        if current and used + 1 + size > width:
            lines.append(current)
            current, used = "", 0
        while size > width:
            cut = width if word.isascii() else max(1, width // 2)
            lines.append(word[:cut])
            word = word[cut:]
            size = screen_width(word)
        current, used = (f"{current} {word}", used + 1 + size) if current else (word, size)
    return [part.replace(_GLUE, " ") for part in (*lines, current)]


class Terminal:
    def __init__(self, width: int, spell_out: bool = False) -> None:
        self.width = max(width, 30)
        self.spelled = printers.legible if spell_out else str

    def write(self, document: Document) -> str:
        lines = []
        if document.title:
            lines = wrap(self._phrase(document.title), self.width)
            lines += [self.spelled("─") * max(map(screen_width, lines)), ""]
        lines += self._blocks(document.blocks, self.width)
        return "\n".join(line.rstrip() for line in lines).rstrip("\n")

    def _phrase(self, parts: Phrase) -> str:
        pieces = []
        for part in parts:
            piece = self.spelled(printers.harmless(part) if isinstance(part, str) else printers.as_text(part))
            pieces.append(
                piece if isinstance(part, str) or len(piece) > self.width * 0.6 else piece.replace(" ", _GLUE)
            )
        return "".join(pieces)

    def _mathematics(self, item: Item) -> str:
        return self.spelled(printers.text(item))

    def _blocks(self, blocks: Sequence[Block], width: int) -> Iterator[str]:
        for block, following in zip(blocks, [*blocks[1:], None]):
            match block:
                case Section(heading, inside):
                    yield from wrap(self._phrase((heading,)), width)
                    if inside and not isinstance(inside[0], Paragraph):
                        yield ""
                    yield from (f"   {line}" for line in self._blocks(inside, width - 3))
                    continue
                case Paragraph(parts, lead):
                    yield from wrap(self._phrase((f"{lead} ", *parts) if lead else parts), width)
                    if lead.endswith(":") and isinstance(following, Paragraph) and following.lead.endswith(":"):
                        continue  # the entries of a legend
                case Equations():
                    yield from (f"   {line}" for line in self._equations(block, width - 3))
                case Table():
                    yield from self._table(block, width)
                case Task(label, parts, marks):
                    indent = len(label) + 1 if label else 0
                    first, *rest = wrap(f"{self._phrase(parts)} {marks.replace(' ', _GLUE)}", width - indent)
                    yield from (label.ljust(indent) + first, *(" " * indent + line for line in rest))
                case Figure():
                    yield from wrap(self._phrase((f"[Figure, not shown in plain text. {block.description}.]",)), width)
                case Space(lines):
                    yield from [""] * lines
                case Blank(label):
                    yield f"{label} ".ljust(min(width, 50), "_")
            yield ""

    def _equations(self, block: Equations, width: int) -> list[str]:
        lines = align(block.chains, Style.PLAIN, width, lambda item: len(self._mathematics(item)))
        lefts = [self._mathematics(line.left) for line in lines]
        margin = max(map(len, lefts))
        return [
            left.rjust(margin) + ("  " if line.continued else "") + self._mathematics(line.right)
            for left, line in zip(lefts, lines)
        ]

    def _table(self, block: Table, width: int) -> Iterator[str]:
        ruler = Ruler(
            width,
            len(_GUTTER),
            Style.PLAIN,
            lambda words: screen_width(self.spelled(words)),
            lambda item: screen_width(self._mathematics(item)),
        )
        for number, fitted in enumerate(tables.fit(block, ruler)):
            if number:
                yield ""
            yield from self._row(fitted.header, fitted)
            yield _GUTTER.join(self.spelled("─") * int(size) for size in fitted.widths)
            for row in fitted.rows:
                yield from self._row(row, fitted)

    def _row(self, row: Sequence[tables.FittedCell], fitted: tables.FittedTable) -> Iterator[str]:
        for lines in zip_longest(*(cell.lines for cell in row), fillvalue=()):
            placed = []
            for line, cell, size, flush_right in zip(lines, row, fitted.widths, fitted.flush_right):
                written = self._line(line) + " " * int(cell.pad)
                space = " " * (int(size) - screen_width(written))
                placed.append(space + written if flush_right else written + space)
            yield _GUTTER.join(placed)

    def _line(self, line: CellLine) -> str:
        return "".join(self.spelled(part) if isinstance(part, str) else self._mathematics(part) for part in line)
