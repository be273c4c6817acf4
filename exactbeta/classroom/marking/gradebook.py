"""A gradebook's own export, with one more column that holds the totals."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from exactbeta.classroom.marking.headings import Columns, find_columns, letter
from exactbeta.classroom.marking.report import Marks, Script
from exactbeta.classroom.marking.submissions import identity
from exactbeta.classroom.sheets.class_file import plain
from exactbeta.document.spreadsheet import Cell, unused
from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import CellGrid, Cells, filled, read_grids
from exactbeta.reading.layouts.header import possible_headers

_POINTS_POSSIBLE = "points possible"  # the row in which Canvas gives each column's highest mark


@dataclass(frozen=True)
class Gradebook:
    rows: list[list[Cell]]
    separator: str
    notes: list[str]
    """For the teacher: how students were matched, and who has no total."""


def fill_gradebook(data: bytes, name: str, marks: Marks, heading: str | None = None) -> Gradebook:
    """`heading` names the gradebook's column of ids, where more than one could be it."""
    grid, top, columns = _table(data, name)
    if heading is not None:
        named = [
            j
            for j, x in enumerate(columns.headings)
            if heading.lower() in (x.strip().lower(), f"column {letter(j)}".lower())
        ]
        if len(named) != 1:
            raise InputError(f"{quoted(name, 200)} needs one column headed {quoted(heading)}; check the spelling")
        columns = replace(columns, ids=tuple(named))
    if not columns.ids:
        raise InputError(
            f"{quoted(name, 200)} has no column that is headed as email addresses or IDs; give the gradebook's own "
            'export, or name the column, as in --column "gradebook=HEADING"'
        )
    table = list(grid.rows())
    width = max(map(len, table))
    rows = [[*cells, *[""] * (width - len(cells))] for cells in table]
    students = {n: rows[n] for n in range(top + 1, len(rows)) if any(identity(rows[n][j]) for j in columns.ids)}
    pairs = _matching_columns(marks, columns, students, name)
    found: dict[int | None, list[Script]] = {}
    for script in marks.scripts:
        ids = script.submission.ids
        fitting = {n for (i, _), rows_of in pairs.items() for n in rows_of.get(ids.get(i, ""), ())}
        found.setdefault(fitting.pop() if len(fitting) == 1 else None, []).append(script)
    added: dict[int, Cell] = {top: unused(marks.scheme.title, {heading.strip().lower() for heading in rows[top]})}
    for n in range(top + 1, len(rows)):
        if rows[n][0].strip().lower() == _POINTS_POSSIBLE:
            added[n] = marks.scheme.total
    without: dict[str, list[str]] = {}
    for n, cells in students.items():
        if isinstance(total := _total(found.get(n, [])), str):
            without.setdefault(total, []).append(_who(cells, columns))
        else:
            added[n] = plain(total)
    if strangers := [f"row {x.submission.row} {quoted(x.submission.student)}" for x in found.get(None, [])]:
        without["In the marks, but not matched with one student of the gradebook"] = strangers
    by = ", and ".join(f"{marks.columns.shown(i)} with {columns.shown(j)}" for i, j in pairs)
    notes = [f"The gradebook has totals for {len(added.keys() & students)} of {len(students)} students. Matched {by}."]
    notes += [f"{reason}: {', '.join(names)}." for reason, names in without.items()]
    written: list[list[Cell]] = [[*cells, added.get(n, "")] if filled(cells) else [] for n, cells in enumerate(rows)]
    return Gradebook(written, grid.separator or ",", notes)


def gradebook_headings(data: bytes, name: str) -> tuple[str, ...]:
    return _table(data, name)[2].headings


def _table(data: bytes, name: str) -> tuple[CellGrid, int, Columns]:
    """The gradebook as it is read, the row of its header from 0, and its columns. A reading with ids is preferred."""
    readings = []
    for grid in sorted(read_grids(data, name, trim=False), key=lambda grid: grid.separator == " "):
        for header in possible_headers(grid):
            columns = find_columns(header.rows[:1], header.below, (), {})
            readings.append((grid, header.end - len(header.rows), columns))
            if columns.ids:
                return readings[-1]
    return readings[0]


def _matching_columns(
    marks: Marks, columns: Columns, students: dict[int, list[str]], name: str
) -> dict[tuple[int, int], dict[str, list[int]]]:
    """Each column of the marks and of the gradebook that hold the same ids, with the gradebook's rows for each id."""
    rows_of: dict[int, dict[str, list[int]]] = {j: {} for j in columns.ids}
    for j, (n, cells) in itertools.product(columns.ids, students.items()):
        if key := identity(cells[j]):
            rows_of[j].setdefault(key, []).append(n)
    pairs = {}
    for i in marks.columns.ids:
        given = {script.submission.ids[i] for script in marks.scripts if i in script.submission.ids}
        for j in columns.ids:
            shared = len(given & rows_of[j].keys())
            if shared and 2 * shared >= min(len(given), len(rows_of[j])):  # a few may agree by chance
                pairs[i, j] = rows_of[j]
        for j, k in itertools.combinations([j for first, j in pairs if first == i], 2):
            if any(rows_of[j][key] != rows_of[k][key] for key in given & rows_of[j].keys() & rows_of[k].keys()):
                raise InputError(
                    f"{marks.columns.shown(i)} fits both {columns.shown(j)} and {columns.shown(k)} in the "
                    "gradebook, and they give different students; "
                    f"name the right one, as in {columns.option('gradebook', k)}"
                )
    if not pairs:
        raise InputError(
            f"the marks and {quoted(name, 200)} do not hold the same email addresses or IDs; add such a column to the "
            'marks, or name it, as in --column "id=HEADING"'
        )
    return pairs


def _total(scripts: Sequence[Script]) -> Decimal | str:
    """One student's total, or why there is none."""
    attempts = [x for x in scripts if not x.submission.is_empty or x.submission.entered.typed] or scripts[:1]
    if not attempts:
        return "No total, as no answers were found"
    if len(attempts) > 1:
        return "No total, as the marks have two rows for them; delete one"
    total = attempts[0].total
    return "No total, as a part still needs a person" if attempts[0].review or total is None else total


def _who(cells: Cells, columns: Columns) -> str:
    name = " ".join(filled([cells[j] for j in columns.names]))
    return quoted(name or filled([cells[j] for j in columns.ids])[0])
