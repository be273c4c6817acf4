"""Where a grid's table starts.

Structure alone settles where the data begin, and the header lies above that. Only where several rows stand there
(a title, headings, units) do the names of the columns tell them apart.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from exactbeta.errors import InputError
from exactbeta.reading.files.grid import HEAD_ROWS, CellGrid, Cells, cited, filled
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.columns import ColumnRoles, ColumnsNotFound, find_columns, is_corner
from exactbeta.reading.layouts.options import Options
from exactbeta.reading.layouts.table import DataTable, Row, is_comment

_HEADER_ROWS = 3  # a tag, the question, and an identifier


@dataclass(frozen=True)
class Header:
    """One row of headings, or several that stand together."""

    rows: list[Cells]
    end: int
    """The number of the last of them."""
    below: list[Cells]
    """The first rows of data."""


def _outline(grid: CellGrid) -> tuple[list[Row], int]:
    """The first rows that hold anything, and how many cells the table's rows usually fill."""
    head = list(itertools.islice(((n, cells) for n, cells in enumerate(grid.rows(), 1) if filled(cells)), HEAD_ROWS))
    if not head:
        raise InputError("the table is empty; it needs a header row and data")
    widths = Counter(len(filled(cells)) for _, cells in head if not is_comment(cells)) or Counter([1])
    return head, max(widths, key=lambda width: (widths[width] * (width - 1), width))


def possible_headers(grid: CellGrid) -> list[Header]:
    """For a table whose cells may hold anything: the rows that could be its header, the likeliest first.

    No row below the first that is as wide as the table can be one, so a row of data is never taken for lack of better.
    """
    head, width = _outline(grid)
    last = next((i for i, (_, cells) in enumerate(head) if _spans(cells, width)), 0)
    if last and _spans(head[last - 1][1], width // 2 + 1) and _is_data(head, last, width):
        last -= 1
    headers = []
    for i in sorted(range(last + 1), key=lambda i: _rank(head, i, width, last + 1)):
        rows = head[i : i + _height([cells for _, cells in head[i : i + _HEADER_ROWS]])]
        headers.append(Header([cells for _, cells in rows], rows[-1][0], [x for _, x in head[i + len(rows) :]]))
    return headers


def _height(rows: Sequence[Cells]) -> int:
    """How many of these rows are headings. A survey adds rows with no number, that repeat some headings or are JSON."""
    height = 1
    for k, cells in enumerate(rows[1:], 2):
        if any(map(words.is_number, cells)):
            break
        repeated = sum(bool(words.key(x)) and words.key(x) == words.key(y) for x, y in zip(rows[0], cells))
        if (repeated > 1 and k == height + 1) or all(cell.startswith('{"') for cell in filled(cells)):
            height = k
    return height


def find_table(grid: CellGrid, options: Options) -> DataTable:
    head, width = _outline(grid)
    data = next((i for i in range(len(head)) if _is_data(head, i, width)), len(head))
    # Headings may be numbers, or words that recur below, so the first row that is as wide as the table is tried too.
    headless = data < len(head) and not any(_spans(cells, width) for _, cells in head[:data])
    errors = []
    for i in sorted(range(data + 1 if headless else data), key=lambda i: _rank(head, i, width, data)):
        number, header = head[i]
        below = _below(head, i)
        short = _has_row_names(header, below)
        try:
            columns = find_columns(["", *header] if short else header, below, options)
        except ColumnsNotFound as error:
            errors.append(_no_header(head[i], error) if i == data else error)
            continue
        _refuse_data_above(head[:i], number, columns, below)
        if short:
            _refuse_unheaded_cell(grid, columns, below)
        crowded = i > 0 and head[i - 1][0] == number - 1 and _spans(head[i - 1][1], max(width - 1, 2))
        suspect = crowded or any(map(words.is_number, header))
        certain = is_corner(columns.header[0]) or _words_over_numbers(columns, below)
        _refuse_data_named_by_position(head[i], columns, below, options)
        return DataTable(grid, columns, options, number, below, certain=certain, suspect=suspect)
    raise errors[0]


def _below(head: Sequence[Row], i: int) -> list[Cells]:
    return [cells for _, cells in head[i + 1 :] if len(filled(cells)) > 1 and not is_comment(cells)]


def _spans(cells: Cells, width: int) -> bool:
    return len(filled(cells)) >= width and not is_comment(cells)


def _is_data(head: Sequence[Row], i: int, width: int) -> bool:
    """Whether most of the row's cells are like those under them: a number over numbers, or a value that recurs."""
    row = head[i][1]
    if is_comment(row) or 2 * len(filled(row)) <= width:
        return False
    below = [cells for _, cells in head[i + 1 :] if cells != row]
    alike = 0
    for j, cell in enumerate(row):
        if not cell.strip():
            continue
        column = filled([cells[j] for cells in below if j < len(cells)])
        numbers = words.is_number(cell) and 2 * sum(map(words.is_number, column)) > len(column)
        alike += numbers or cell.strip() in column
    return 2 * alike > max(width, len(filled(row)))


def _rank(head: Sequence[Row], i: int, width: int, data: int) -> tuple[bool, int, bool, int]:
    """A row's rank as a header. First come those that are as wide as the table, and rest on the row below."""
    number, cells = head[i]
    corner = not cells[0].strip() or (i == data - 1 and _has_row_names(cells, _below(head, i)))
    apart = i + 1 == len(head) or head[i + 1][0] > number + 1
    return is_comment(cells), max((width - 1 if corner else width) - len(filled(cells)), 0), apart, i


def _no_header(row: Row, error: ColumnsNotFound) -> ColumnsNotFound:
    return ColumnsNotFound(
        f"row {row[0]} looks like data, so the header may be missing; if so, add one; if not, {error}"
    )


def _has_row_names(header: Cells, below: Sequence[Cells]) -> bool:
    """Whether the rows begin with names, each different, that have no heading, as from R's write.table."""
    named = [cells for cells in below if len(cells) == len(header) + 1]
    if not any(cells[-1].strip() for cells in named):
        return False
    return all(len(cells) != len(header) or cells == header for cells in below) and (
        len({cells[0] for cells in named}) == len(named)
    )


def _refuse_unheaded_cell(grid: CellGrid, columns: ColumnRoles, below: Sequence[Cells]) -> None:
    """Refuse an unheaded cell of words: it may be the arm, before a number; or, between spaces, half its name."""
    first = next(cells for cells in below if len(cells) == len(columns.header))
    if columns.arm and not words.is_number(first[0]) and (grid.separator == " " or words.is_number(first[columns.arm])):
        raise InputError(
            "every row has more cells than the header; add the missing heading, or put quotes round any cell that "
            "holds a separator"
        )


def _refuse_data_above(above: Sequence[Row], header: int, columns: ColumnRoles, below: Sequence[Cells]) -> None:
    results = columns.counts if columns.outcome is None else [columns.outcome]
    last = max(columns.arm, *results)
    arms, outcomes = ({words.plain(row[i]) for row in below if len(row) > last} for i in (columns.arm, results[0]))
    for number, cells in above:
        if len(cells) <= last or is_comment(cells) or not cells[columns.arm].strip():
            continue
        if columns.outcome is None:
            data = all(words.is_number(cells[i]) for i in results)
        else:
            data = words.plain(cells[columns.arm]) in arms and words.plain(cells[columns.outcome]) in outcomes - {""}
        if data:
            raise InputError(
                f"{cited(number, cells, 40)}, looks like data, but no header stands above it; "
                f"put the header first, or remove the row if row {header} is the header"
            )


def _refuse_data_named_by_position(row: Row, columns: ColumnRoles, below: Sequence[Cells], options: Options) -> None:
    """Refuse a header that looks like data: a name such as "column 2" fits any row, and so proves nothing."""
    for role in words.HEADINGS:
        name, i = getattr(options, role), getattr(columns, role)
        heading = "" if name is None else words.plain(columns.header[i])
        if not heading or words.key(name) == words.key(heading):
            continue
        if words.is_number(heading) or any(words.plain(cells[i]) == heading for cells in below if i < len(cells)):
            raise InputError(
                f"{cited(*row)}, looks like data; add a header, or, if this is the header, name the columns by their "
                "headings"
            )


def _words_over_numbers(columns: ColumnRoles, below: Sequence[Cells]) -> bool:
    for i, heading in enumerate(columns.header):
        column = [row[i] for row in below if i < len(row) and row != columns.header]
        present = [cell for cell in column if words.plain(cell) not in words.MISSING]
        wordy = not words.is_number(heading) and words.plain(heading) not in words.MISSING
        if wordy and present and all(map(words.is_number, present)):
            return True
    return False
