"""The sheets of an .xlsx file, as the text that their cells hold.

openpyxl's own loader makes an object for every cell of every range that a file mentions, so a tiny file can fill the
memory. Here its parser is asked only for the cells that the file holds, and all the work is counted.
"""

from __future__ import annotations

import bisect
import datetime
import io
import re
import warnings
import zipfile
from decimal import Decimal
from functools import cache
from xml.etree.ElementTree import Element

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.worksheet.worksheet import Worksheet

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted

_Rows = dict[int, dict[int, str]]
"""The cells that hold anything, by row and then by column, both counted from 1."""

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # what a number format prints or skips, and does not compute
_FORMAT_LENGTH = 255  # the most that a spreadsheet allows
_CHARACTERS_A_CELL = 50  # of text that costs as much as one more cell


def read_sheets(data: bytes, name: str, sheet: str | None, padded: bool) -> dict[str, list[list[str]]]:
    """The visible sheets that hold anything, or just `sheet`. `padded` keeps the zeros that a number's format adds.

    A formula gives the value saved with it, or its own text if it was never calculated.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_packing(data, name)
            sheets = _Workbook(data, padded).sheets(sheet)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its ZIP and XML readers raise
        raise InputError(f"{quoted(name, 200)} is not a text file or a sound .xlsx workbook; save it as CSV") from None
    if not sheets:
        raise InputError(f"{quoted(sheet or name, 200)} is empty; it needs a header row and data")
    return sheets


def _check_packing(data: bytes, name: str) -> None:
    """Refuse what could swell without bound. The format forbids other kinds of compression, and a DOCTYPE."""
    most = min(limits.WORKBOOK_BYTES, limits.WORKBOOK_PACKING * max(len(data), 10_000))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > most:
            raise LimitError(f"{quoted(name, 200)} unpacks to over {most:,} bytes; save it as CSV")
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(part) as member:
                if b"<!ENTITY" in member.read(part.file_size).replace(b"\0", b""):
                    raise zipfile.BadZipFile


class _SavedValues(WorkSheetParser):
    def parse_cell(self, element: Element) -> dict[str, object]:
        cell: dict[str, object] = dict(super().parse_cell(element))
        formula = element.find(FORMULA_TAG)
        if formula is not None and not element.findtext(VALUE_TAG) and element.get("t", "n") == "n":
            cell["value"] = f"={formula.text or ''}"
        return cell


class _Workbook:
    def __init__(self, data: bytes, padded: bool) -> None:
        self._reader = ExcelReader(io.BytesIO(data), data_only=True, keep_links=False)
        self._reader.read_manifest()
        self._reader.read_strings()
        self._reader.read_workbook()
        apply_stylesheet(self._reader.archive, self._reader.wb)
        page = Worksheet(self._reader.wb)
        self._format = cache(lambda style: ReadOnlyCell(page, 1, 1, None, style_id=style).number_format or "")
        self._padded = padded
        self._cells_left = limits.SHEET_CELLS

    def sheets(self, wanted: str | None) -> dict[str, list[list[str]]]:
        pages = {link.target: page for page, link in self._reader.parser.find_sheets() if "chartsheet" not in link.Type}
        if wanted is None:
            chosen = {path: page.name for path, page in pages.items() if page.state == "visible"}
        else:
            key = wanted.strip().casefold()
            chosen = {path: page.name for path, page in pages.items() if page.name.strip().casefold() == key}
            if not chosen:
                titles = quoted(", ".join(page.name for page in pages.values()), 400)
                raise InputError(f"there is no sheet {quoted(wanted)}; the sheets are {titles}")
        return {title: rows for path, title in chosen.items() if (rows := self._rows(path, title))}

    def _spend(self, cells: int, title: str) -> None:
        self._cells_left -= cells
        if self._cells_left < 0:
            raise LimitError(
                f"with sheet {quoted(title)}, the workbook spans over {limits.SHEET_CELLS:,} cells; save it as CSV"
            )

    def _rows(self, path: str, title: str) -> list[list[str]]:
        book = self._reader.wb
        rows: _Rows = {}
        with self._reader.archive.open(path) as source:
            styles = book._date_formats, book._timedelta_formats  # type: ignore[attr-defined]
            parser = _SavedValues(source, self._reader.shared_strings, True, book.epoch, *styles)
            for _, cells in parser.parse():
                for cell in cells:
                    if text := _text(cell["value"], self._format(cell["style_id"] or 0), self._padded):
                        self._spend(len(text) // _CHARACTERS_A_CELL, title)
                        rows.setdefault(cell["row"], {})[cell["column"]] = text
        if not rows:
            return []
        height, width = max(rows), max(map(max, rows.values()))
        if width > limits.SHEET_COLUMNS:
            raise LimitError(
                f"sheet {quoted(title)} has over {limits.SHEET_COLUMNS:,} columns; delete some, or save it as CSV"
            )
        self._spend(height * max(width, height // 50_000), title)  # a long run of empty rows costs more than its cells
        numbers = sorted(rows)
        for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
            within = numbers[bisect.bisect_left(numbers, merged.min_row) : bisect.bisect(numbers, merged.max_row)]
            columns = range(merged.min_col, min(merged.max_col, width) + 1)
            self._spend(len(within) * max(len(columns), 1), title)
            _merge(rows, merged.min_row, within, columns)
        empty: list[str] = []
        return [[rows[n].get(j, "") for j in range(1, width + 1)] if n in rows else empty for n in range(1, height + 1)]


def _merge(rows: _Rows, top: int, within: list[int], columns: range) -> None:
    """Spread a merged label over its rows. A merged number is left once, or it would count twice."""
    value = rows.get(top, {}).get(columns.start, "")
    is_label = any(map(str.isalpha, value[:100]))
    for number in within:
        for column in columns:
            rows[number].pop(column, None)
        if is_label or number == top:
            rows[number][columns.start] = value


def _text(value: object, number_format: str, padded: bool) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if number_format != "General":
            return _formatted(value, number_format[:_FORMAT_LENGTH], padded)
        case float():
            return f"{value:.15g}"  # the digits that a spreadsheet keeps
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _formatted(value: float, number_format: str, padded: bool) -> str:
    """A number with every digit that it holds, even where its format shows fewer.

    >>> _formatted(0.7, "0.000", True), _formatted(0.757, "0%", True), _formatted(75.7, '0.0"%"', True)
    ('0.700', '75.7%', '75.7%')
    """
    computed = _LITERAL.sub("", number_format).partition(";")[0]
    if "%" in computed:
        value *= 100
    text = str(value) if isinstance(value, int) else f"{value:.15g}"
    if padded and (zeros := re.search(r"\.(0+)(?![0#]*[eE])", computed)) and re.fullmatch(r"-?[\d.]+", text):
        text = f"{Decimal(text):.{max(len(zeros[1]), len(text.partition('.')[2]))}f}"
    return f"{text}%" if "%" in re.sub(r"[_*].", "", number_format) else text
