"""Fitting a table to a line. Words wrap; if that is not enough, the table is split; no number is ever broken."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from exactbeta.document import cells
from exactbeta.document.blocks import Phrase, Table, words
from exactbeta.document.cells import CellLine, Ruler
from exactbeta.notation.boxes import Style

_MOST_PARTS = 3  # past this, a reader finds one row's values sooner in a record of its own
_PROSE = 12  # words are not squeezed into a narrower column: it would hold one to a line


@dataclass(frozen=True)
class FittedCell:
    lines: list[CellLine]
    pad: float = 0
    """Space to its right, which brings its decimal point under the others."""


@dataclass(frozen=True)
class FittedTable:
    """A table whose lines are already broken."""

    header: tuple[FittedCell, ...]
    rows: list[tuple[FittedCell, ...]]
    widths: list[float]
    flush_right: list[bool]


@dataclass(frozen=True)
class _Column:
    runs: list[list[CellLine]]
    """The runs of the heading, and then of each cell."""
    pads: list[float]
    flush_right: bool
    least: float
    body: float
    """The width at which only the heading wraps."""
    natural: float


def pads(table: Table, column: int, ruler: Ruler) -> list[float]:
    """For each row, the space that lines its last decimal point up. A cell without one ends where the points stand."""
    if column not in table.decimals:
        return [0] * len(table.rows)
    tails = [_tail(row[column], ruler) for row in table.rows]
    longest = max(tails, default=0)
    return [longest - tail for tail in tails]


def _tail(cell: Phrase, ruler: Ruler) -> float:
    """The width from the point onwards."""
    found = re.search(r"\.\d[^.]*$", words(cell))
    if not found:
        return 0
    typeset_power = ruler.style is not Style.PLAIN and not isinstance(cell[-1], str) and "e" in found[0]
    return ruler.text(found[0]) + (3.5 if typeset_power else 0)  # "× 10" and its exponent are that much wider than "e"


def _column(table: Table, index: int, ruler: Ruler) -> _Column:
    phrases = [row[index] for row in table.rows]
    heading, *runs = (cells.runs(cell, ruler) for cell in (table.header[index], *phrases))
    spaces, flush_right = pads(table, index, ruler), index in table.decimals
    naturals = [sum(map(ruler.measure, cell)) + pad for cell, pad in zip(runs, spaces)]
    least = cells.narrowest(heading, ruler)
    for phrase, cell, natural in zip(phrases, runs, naturals):
        if flush_right or cells.stays_whole(phrase, ruler):
            least = max(least, natural)
        else:
            least = max(least, cells.narrowest(cell, ruler), min(natural, _PROSE))
    body = max([least, *naturals])
    return _Column(
        [heading, *runs], [0, *spaces], flush_right, least, body, max(body, sum(map(ruler.measure, heading)))
    )


def _room(columns: Sequence[_Column], ruler: Ruler) -> float:
    return ruler.width - ruler.gap * (len(columns) - 1)


def _fits(columns: Sequence[_Column], ruler: Ruler) -> bool:
    return sum(column.least for column in columns) <= _room(columns, ruler)


def _widths(columns: Sequence[_Column], room: float) -> list[float]:
    """Headings wrap before cells do. Then the spare room is shared, the column that wants least being served first."""
    if sum(column.natural for column in columns) <= room:
        return [column.natural for column in columns]
    widths = [column.least for column in columns]
    for served, i in enumerate(sorted(range(len(columns)), key=lambda i: columns[i].body - columns[i].least)):
        widths[i] = min(columns[i].body, widths[i] + (room - sum(widths)) // (len(columns) - served))
    return widths


def _fitted(columns: Sequence[_Column], ruler: Ruler) -> FittedTable:
    filled = [
        [FittedCell(cells.wrapped(runs, width, ruler), pad) for runs, pad in zip(column.runs, column.pads)]
        for column, width in zip(columns, _widths(columns, _room(columns, ruler)))
    ]
    used = [max(ruler.measure(line) + cell.pad for cell in column for line in cell.lines) for column in filled]
    header, *rows = zip(*filled)
    return FittedTable(header, rows, used, [column.flush_right for column in columns])


def _record(header: Sequence[Phrase], row: Sequence[Phrase], ruler: Ruler) -> FittedTable:
    """One row, with each value after its heading."""
    entries = [(*label, ": ", *value) if label else value for label, value in zip(header, row)]
    title, *rest = (FittedCell(cells.wrapped(cells.runs(entry, ruler), ruler.width, ruler)) for entry in entries)
    width = max(ruler.measure(line) for cell in (title, *rest) for line in cell.lines)
    return FittedTable(
        (title,), [(cell,) for cell, value in zip(rest, row[1:]) if value], [min(width, ruler.width)], [False]
    )


def fit(table: Table, ruler: Ruler) -> list[FittedTable]:
    """One table if it fits; or a few, which each repeat the first column; or else a record for each row."""
    key, *others = (_column(table, index, ruler) for index in range(len(table.header)))
    for cuts in range(_MOST_PARTS):
        splits = [
            [[key, *others[start:stop]] for start, stop in pairwise((0, *places, len(others)))]
            for places in combinations(range(1, len(others)), cuts)
        ]
        if fitting := [parts for parts in splits if all(_fits(part, ruler) for part in parts)]:
            evenest = min(fitting, key=lambda parts: max(sum(column.body for column in part) for part in parts))
            return [_fitted(part, ruler) for part in evenest]
    return [_record(table.header, row, ruler) for row in table.rows]
