"""A file's bytes as a grid of cells. Nothing here knows what the cells mean."""

from __future__ import annotations

import csv
import io
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.reading.files.text import decode

Cells = Sequence[str]

# In order of preference where two fit equally: the later ones are likelier to occur inside a cell.
SEPARATORS = "\t;|, "
# Rows from which the separator and the header are found: far more than any export puts above its table.
HEAD_ROWS = 200


@dataclass(frozen=True)
class CellGrid:
    """Rows of cells. `rows()` starts from the top each time, and has the empty rows, so row n is a spreadsheet's."""

    rows: Callable[[], Iterable[Cells]]
    separator: str | None = None
    sheet: str | None = None


def read_grids(
    data: bytes, name: str, sheet: str | None = None, padded: bool = False, trim: bool = True
) -> list[CellGrid]:
    """A workbook's sheets that hold anything, or just `sheet`; or a text's readings, the most regular first.

    `padded` keeps the zeros that a workbook's number formats add. `trim` drops the spaces after a separator.

    >>> list(read_grids(b"arm;dose\\nA;0,5\\n", "a.csv")[0].rows())
    [['arm', 'dose'], ['A', '0,5']]
    """
    if len(data) > limits.TABLE_BYTES:
        raise LimitError(f"{quoted(name, 200)} is over {limits.TABLE_BYTES:,} bytes; sum it to a row per arm first")
    if data.startswith(b"PK\3\4"):
        from exactbeta.reading.files.workbook import read_sheets

        return [CellGrid(rows.__iter__, sheet=title) for title, rows in read_sheets(data, name, sheet, padded).items()]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{quoted(name, 200)} is an .xls file or has a password; save it as plain .xlsx or CSV")
    if sheet is not None:
        raise InputError(f"{quoted(name, 200)} is not an .xlsx workbook, so it has no sheets; leave out the sheet")
    text = decode(data, name)
    if not text or text.isspace():
        raise InputError(f"{quoted(name, 200)} is empty; it needs a header row and data")
    content = text.encode(errors="replace")  # a quarter of the memory that StringIO takes
    scores = {separator: _regularity(content, separator) for separator in SEPARATORS}
    spaces = scores.pop(" ")
    fitting = sorted(filter(scores.get, scores), key=lambda separator: -scores[separator])
    # Spaces also cut titles, and the rows of "A, 4, 6", so they come first only with a clear lead.
    if spaces > max(scores.values()):
        fitting.insert(0 if spaces > 2 * max(scores.values()) else len(fitting), " ")
    return [CellGrid(partial(_rows, content, separator, trim), separator) for separator in fitting or [","]]


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def cited(number: int, cells: Cells, most: int = 60) -> str:
    """A row as a message names it: by its number, and the start of its cells."""
    return f"row {number}, {quoted(', '.join(filled(cells)), most)}"


def _split(content: bytes, separator: str, strict: bool, trim: bool = True) -> Iterator[Cells]:
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=trim, strict=strict)


def _rows(content: bytes, separator: str, trim: bool) -> Iterator[Cells]:
    number = 0
    try:
        for cells in _split(content, separator, strict=True, trim=trim):
            number += 1
            yield cells
    except csv.Error as error:
        raise InputError(f"cannot read row {number + 1} ({error}); check its quotes") from None


def _regularity(content: bytes, separator: str) -> int:
    """How many rows this separator cuts to one width, counting a header that is one cell short, as R's is."""
    try:
        widths = [
            len(cells) for cells in itertools.islice(_split(content, separator, False), HEAD_ROWS) if filled(cells)
        ]
    except csv.Error:
        return 0
    counted = Counter(width for width in widths if width > 1)
    return max((n + 1 if width > 2 and width - 1 in counted else n for width, n in counted.items()), default=0)
