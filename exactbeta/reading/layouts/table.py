"""The rows under a header, and the account of those that are left out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from exactbeta.errors import InputError
from exactbeta.reading.files.grid import SEPARATORS, CellGrid, Cells, filled
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.columns import ColumnRoles
from exactbeta.reading.layouts.options import Options

Row = tuple[int, Cells]


def is_comment(cells: Cells) -> bool:
    """Whether the row is such as "# checked", or a rule such as "---|---". "#3,A,yes" is data."""
    present = filled(cells)
    if cells and cells[0].startswith("#"):
        return len(present) == 1 or re.match(r"#+\s+\S", cells[0]) is not None
    return bool(present) and all(re.fullmatch(r"[-=:+]{3,}", cell) for cell in present)


@dataclass
class DataTable:
    """A grid with its header found. If `certain`, the header cannot be a row of data; if `suspect`, it may well be."""

    grid: CellGrid
    columns: ColumnRoles
    options: Options
    header_row: int
    sample: Sequence[Cells]
    certain: bool = True
    suspect: bool = False
    left_out: dict[str, dict[int, str]] = field(default_factory=dict)

    def leave_out(self, row: Row, reason: str) -> None:
        self.left_out.setdefault(reason, {})[row[0]] = ", ".join(filled(row[1]))

    def rows(self) -> Iterator[Row]:
        """The rows that may be data, each as wide as the header."""
        width, arm = len(self.columns.header), self.columns.arm
        result = self.columns.counts[0] if self.columns.outcome is None else self.columns.outcome
        for row in enumerate(self.grid.rows(), 1):
            number, cells = row
            if number <= self.header_row:
                if number < self.header_row and filled(cells):
                    self.leave_out(row, "above the header")
                continue
            if number == self.header_row + 1 and self._is_units(cells):
                self.leave_out(row, "as units")
                continue
            if "\n" in (text := "".join(cells)):
                self._refuse_swallowed_rows(row)
            if len(cells) == width and cells[arm].strip() and text[0] != "#" and cells[result][:2] not in ("--", ":-"):
                yield row
            elif is_comment(cells) or (text.startswith("#") and len(cells) > width):
                self.leave_out(row, "as comments or rules")
            elif text.strip():
                yield number, self._squared(row)

    def _is_units(self, cells: Cells) -> bool:
        """Whether the row holds units, such as ", (n), (n)": no arm, no result, and no number."""
        columns = self.columns
        if not self.header_row or len(cells) != len(columns.header) or any(map(words.is_number, cells)):
            return False
        used = [cells[i].strip() for i in (columns.arm, columns.outcome) if i is not None]
        used += [cells[i].strip() for i in columns.counts if not words.counts_patients(cells[i])]
        unit = all(re.fullmatch(r"-?|[(\[].*[)\]]", cell) for cell in used)
        return unit and bool(filled(cells)) and not any(cells[columns.arm] in filled(row) for row in self.sample[1:])

    def _squared(self, row: Row) -> Cells:
        number, cells = row
        width = len(self.columns.header)
        if self.grid.separator == " " and len(cells) != width and not cells[0].startswith("```"):
            raise InputError(
                f"row {number} has {len(cells)} cells between spaces, and the header has {width}; put quotes round "
                "a name that holds a space, and write NA for an empty cell"
            )
        if filled(cells[width:]):
            raise InputError(
                f"row {number} has more cells than the header; put quotes round any that holds a separator"
            )
        return [*cells, *[""] * width][:width]

    def _refuse_swallowed_rows(self, row: Row) -> None:
        """Refuse two stray quotes, such as ditto marks, which make one cell of all the rows between them."""
        if self.grid.separator is None:
            return
        arm = self.columns.arm
        for line in self.grid.separator.join(row[1]).splitlines()[1:]:
            cells = line.split(self.grid.separator)
            if len(cells) == len(self.columns.header) and any(
                cells[arm] in seen[arm : arm + 1] for seen in self.sample
            ):
                raise InputError(f"a quote in row {row[0]} takes in the rows below it; remove that quote")

    def is_header(self, cells: Cells) -> bool:
        """Whether the row is the header again, as where two files were joined."""
        header, used = self.columns.header, (self.columns.arm, self.columns.outcome, *self.columns.counts)
        return all(words.key(cells[i]) == words.key(header[i]) for i in used if i is not None)

    def is_remark(self, cells: Cells) -> bool:
        """Whether the row is one cell of text, but no arm without results, nor a row with another separator."""
        present = filled(cells)
        if len(present) != 1:
            return False
        arm = self.columns.arm
        named = re.fullmatch(r"(?!notes?$|source$)\w[^\s:]*( [^\s:]+)?", cells[arm].strip(), re.IGNORECASE)
        if named or (cells[arm].strip() and any(cells[arm] in row[arm : arm + 1] for row in self.sample)):
            return False
        pieces = (present[0].split(separator) for separator in SEPARATORS if separator != " ")
        known = words.YES | words.NO | {words.plain(cell) for row in self.sample for cell in row}
        return not any(
            len(row) == len(cells) and any(words.is_number(cell) or words.plain(cell) in known for cell in row)
            for row in pieces
        )
