"""A file or a DataFrame into each arm's counts, with every row and column accounted for."""

from __future__ import annotations

import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from exactbeta import limits
from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.frames import read_frame
from exactbeta.reading.files.grid import HEAD_ROWS, CellGrid, read_grids
from exactbeta.reading.files.text import read_bytes
from exactbeta.reading.layouts.by_arm import count_arms
from exactbeta.reading.layouts.by_patient import count_patients
from exactbeta.reading.layouts.columns import ColumnsNotFound, check_direction, find_columns
from exactbeta.reading.layouts.header import find_table
from exactbeta.reading.layouts.options import Options, option
from exactbeta.reading.layouts.table import DataTable
from exactbeta.reading.layouts.tally import account, listing


@dataclass(frozen=True)
class Counted:
    """Each arm's "successes" and "failures", and its patients with no outcome; then what was read, in words."""

    counts: dict[str, dict[str, int]]
    missing: dict[str, int]
    notes: tuple[str, ...]
    table: DataTable = field(repr=False, compare=False)
    patients: dict[tuple[str, str], tuple[str, int]] = field(repr=False, compare=False)
    """`Tally.patients`. With the table, it gives the patients in order."""


def count_file(path: str | os.PathLike[str], options: Options) -> Counted:
    return count_bytes(read_bytes(path, limits.TABLE_BYTES), os.fspath(path), options)


def count_bytes(data: bytes, name: str, options: Options) -> Counted:
    grids = read_grids(data, name, options.sheet)
    if grids[0].sheet is None or len(grids) == 1:
        return _count(_first_table(grids, options))
    table = _only_table(grids, options)
    others = [quoted(grid.sheet) for grid in grids if grid is not table.grid]
    return _count(table, f"Sheets left out: {listing(others, len(others))}.")


def count_rows(rows: object, options: Options) -> Counted:
    if options.sheet is not None:
        raise InputError("sheet= is for an .xlsx file; leave it out")
    header, grid = read_frame(rows)
    sample = list(itertools.islice(grid.rows(), HEAD_ROWS))
    return _count(DataTable(grid, find_columns(header, sample, options), options, 0, sample))


def _first_table(readings: Sequence[CellGrid], options: Options) -> DataTable:
    errors: list[InputError] = []
    for grid in readings:
        try:
            return find_table(grid, options)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _only_table(sheets: Sequence[CellGrid], options: Options) -> DataTable:
    found: list[DataTable | None] = []
    for grid in sheets:
        try:
            found.append(find_table(grid, options))
        except ColumnsNotFound:
            continue
        except InputError:  # it has the columns, and a fault that will be named once it is chosen
            found.append(None)
    if len(found) != 1 or found[0] is None:
        titles = quoted(", ".join(str(grid.sheet) for grid in sheets), 400)
        raise InputError(f"cannot tell which sheet to read; choose with {option('sheet')}; the sheets are {titles}")
    return found[0]


def _count(table: DataTable, *notes: str) -> Counted:
    check_direction(table.columns, table.options)
    outcome = table.columns.outcome
    tally = count_arms(table) if outcome is None else count_patients(table, outcome)
    if not tally.arms:
        raise InputError("the table has a header but no rows; add the data")
    arms = tally.arms.values()
    counts = {arm.name: {side: arm.counts[side] for side in ("successes", "failures")} for arm in arms}
    missing = {arm.name: arm.counts["missing"] for arm in arms}
    return Counted(counts, missing, (*account(table, tally), *notes), table, tally.patients)
