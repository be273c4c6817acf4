"""Rows as a file that a spreadsheet opens as it was written, with no text run as a formula."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TypeAlias

from exactbeta.errors import InputError, quoted


@dataclass(frozen=True)
class Sum:
    """The sum of some cells of its row, counted from 0: a formula in a workbook, and its value in CSV."""

    columns: tuple[int, ...]
    value: int | float | None


@dataclass(frozen=True)
class ToFill:
    """An empty cell for a number that the reader is to type. A workbook colours it."""


Cell: TypeAlias = str | int | float | Decimal | Sum | ToFill | None
Rows: TypeAlias = Iterable[Sequence[Cell]]

_ARGUMENTS = 255  # the most that a function takes
_NARROWEST_TEXT, _WIDEST = 14, 30  # of a column, in characters
_NEGATIVE = re.compile(r"-(\d+([.,]\d+)?)?")  # or a lone dash, for nothing
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def unused(heading: str, taken: Collection[str]) -> str:
    """The heading, with a number after it if it is `taken` in lower case."""
    name, copies = heading, 1
    while name.strip().lower() in taken:
        name = f"{heading} ({(copies := copies + 1)})"
    return name


def _inert(cell: Cell) -> Cell:
    """The cell as it is written to CSV: text that a spreadsheet would run gets the apostrophe that marks it as text."""
    if isinstance(cell, Sum | ToFill):
        return cell.value if isinstance(cell, Sum) else None
    if not isinstance(cell, str) or _NEGATIVE.fullmatch(cell):
        return cell
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r")) else cell


def to_csv(rows: Rows, separator: str = ",") -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(map(_inert, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig", errors="replace")  # the mark tells Excel the encoding


def to_xlsx(rows: Rows) -> bytes:
    """The rows as a workbook. Text is formatted as text, so that 3/11 stays a fraction when someone types it there."""
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    book, buffer, sums = Workbook(), io.BytesIO(), []
    page, yellow = book.worksheets[0], PatternFill("solid", fgColor="FFF2A8")
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = page.cell(i, j)
            if isinstance(value, str):
                cell.value, cell.number_format = _NOT_IN_XML.sub("\ufffd", value) or None, "@"
                cell.data_type = "s" if value else "n"
            elif isinstance(value, Sum):
                cell.value = _formula([f"{get_column_letter(k + 1)}{i}" for k in value.columns])
                sums.append(value.value or 0)
            elif isinstance(value, ToFill):
                cell.fill = yellow
            else:
                cell.value = value
    for j, (heading, *below) in enumerate(page.iter_cols(), 1):
        heading.font, column = Font(bold=True), page.column_dimensions[get_column_letter(j)]
        longest = max(
            len(cell.value) if cell.data_type == "s" and isinstance(cell.value, str) else 0
            for cell in (heading, *below)
        )
        is_text = all(cell.number_format == "@" for cell in below)
        column.width = min(max(longest + 2, _NARROWEST_TEXT if is_text else 6), _WIDEST)
        if is_text:
            column.number_format = "@"
    page.freeze_panes = "A2"
    book.save(buffer)
    return _with_values(buffer, sums) if sums else buffer.getvalue()


def _formula(cells: Sequence[str]) -> str:
    return "=" + "+".join(f"SUM({','.join(cells[k : k + _ARGUMENTS])})" for k in range(0, len(cells), _ARGUMENTS))


def _with_values(workbook: io.BytesIO, values: Sequence[float]) -> bytes:
    """The workbook with each formula's value, which openpyxl leaves out, and which previews and programs read."""
    pending, buffer = iter(values), io.BytesIO()
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            valued = re.sub(
                rb"</f><v(?: ?/|></v)>", lambda _: f"</f><v>{next(pending)}</v>".encode(), source.read(name)
            )
            target.writestr(name, valued)
    return buffer.getvalue()


def writer_for(path: Path, separator: str = ",") -> Callable[[Rows], bytes]:
    writers: dict[str, Callable[[Rows], bytes]] = {".csv": partial(to_csv, separator=separator), ".xlsx": to_xlsx}
    if path.suffix.lower() not in writers:
        raise InputError(f"cannot tell the format of {quoted(str(path))}; end it in {' or '.join(writers)}")
    return writers[path.suffix.lower()]
