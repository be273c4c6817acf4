"""The rows of a table of counts, with their numbers read."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from functools import cache

from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import Cells
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.labels import statistic_label, total_label
from exactbeta.reading.layouts.options import option
from exactbeta.reading.layouts.table import DataTable, Row
from exactbeta.reading.layouts.totals import CountRow, Counts
from exactbeta.reading.values import inputs
from exactbeta.reading.values.counts import DOTTED, read_count


def read_count_rows(table: DataTable) -> list[CountRow]:
    """Each row's successes and failures; or, beside an outcome, its one frequency."""
    rows: list[Row] = [(number, tuple(map(sys.intern, cells))) for number, cells in table.rows()]
    while rows and table.is_remark(rows[-1][1]) and not any(words.is_number(cell) for cell in rows[-1][1]):
        table.leave_out(rows.pop(), "under the table")
    read, places = _reader(table, rows), table.columns.counts
    lines: list[CountRow] = []
    for number, cells in rows:
        try:
            lines.append(CountRow(number, cells, read(*[cells[i] for i in places])))
        except InputError as error:
            if not (reason := _not_data(table, cells)):
                raise InputError(f"row {number}: {error}") from None
            table.leave_out((number, cells), reason)
    return lines


def _not_data(table: DataTable, cells: Cells) -> str | None:
    counts = [cells[i].strip() for i in table.columns.counts]
    if table.is_header(cells):
        return "as repeats of the header"
    if any(map(total_label, cells)) and all(not cell or cell.startswith("=") for cell in counts):
        return "as totals"
    fractional = any(re.fullmatch(r"[-+−]?\d*([.,]\d*[1-9]\d*|[.,]?\d*%)", x) and not _is_grouped(x) for x in counts)
    if fractional and statistic_label(cells[table.columns.arm]) is not None and table.options.totals is not False:
        return "as summaries"
    return None


def _is_grouped(cell: str) -> bool:
    return DOTTED.fullmatch(cell.replace(",", ".")) is not None


def _reader(table: DataTable, rows: Sequence[Row]) -> Callable[..., Counts]:
    columns = table.columns
    dotted = table.grid.separator == ";" and _has_dotted_thousands(table, rows)

    def count(i: int, cell: str) -> int:
        if not cell.strip():
            raise InputError(f"{columns.name(i)} is empty; write 0 if there were none, or remove the row")
        if cell.startswith("=") and table.grid.sheet is not None:
            raise InputError(f"{columns.name(i)} is a formula with no saved value; open the workbook and save it")
        return read_count(cell.replace(".", "") if dotted and DOTTED.fullmatch(cell.strip()) else cell, columns.name(i))

    @cache
    def read(*cells: str) -> Counts:
        found: dict[int | None, int] = {i: count(i, cell) for i, cell in zip(columns.counts, cells)}
        if columns.outcome is not None:
            return (found[columns.trials],)
        try:
            return inputs.whole_outcomes(*map(found.get, (columns.successes, columns.failures, columns.trials)))
        except InputError as error:
            spare = f", or leave out one of the three columns with {option('ignore')}" if len(found) == 3 else ""
            raise InputError(f"{error}{spare}") from None

    return read


def _has_dotted_thousands(table: DataTable, rows: Sequence[Row]) -> bool:
    """Whether 1.204 is 1204. Semicolons go with a decimal comma, so it is, unless the other counts deny it."""
    columns = [{cells[i].strip() for _, cells in rows} for i in table.columns.counts]
    numbers = [set(filter(words.is_number, column)) for column in columns]
    every = set[str]().union(*numbers)
    if every and all(re.fullmatch(r"\d{1,3},000", cell) for cell in every):
        raise InputError(f"the count {quoted(max(every))} could be thousands or a decimal; write it without the comma")
    if any("." in cell and not re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,0+)?", cell) for cell in every):
        return False
    fractional = any(DOTTED.fullmatch(cell) and not cell.endswith("000") for cell in every)
    mixed = any(any(map(str.isdecimal, column)) and any(map(DOTTED.fullmatch, column)) for column in numbers)
    return fractional or mixed
