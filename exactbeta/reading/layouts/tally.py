"""Each arm's counts as they build up, and the sentences that say what was read."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from exactbeta import limits
from exactbeta.document.blocks import plural
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.reading.layouts.columns import is_corner
from exactbeta.reading.layouts.options import option
from exactbeta.reading.layouts.table import DataTable

# Rows or columns that a note names before it counts the rest; enough for a page, not for a gene panel.
_ROWS, _COLUMNS = 5, 30


@dataclass
class ArmCounts:
    name: str
    row: int
    counts: Counter[str] = field(default_factory=Counter)


@dataclass
class Tally:
    """The arms' counts so far. `layout` says what one row is, and `reading` how its columns were used."""

    rows: int
    layout: str
    reading: str = ""
    arms: dict[str, ArmCounts] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    patients: dict[tuple[str, str], tuple[str, int]] = field(default_factory=dict)
    """For each arm's cell and outcome's cell that counted: the arm's name, and 1 for a success or 0."""

    def arm(self, cell: str, row: int) -> ArmCounts:
        name = unicodedata.normalize("NFC", " ".join(cell.split())).strip("\ufeff\u200b ")
        if not name or name in ("NA", "#N/A"):
            reason = f" ({name} means missing)" if name else ""
            raise InputError(f"row {row} has no arm{reason}; name one in every row, or remove the row")
        if name.casefold() not in self.arms:
            if len(self.arms) == limits.ARMS:
                raise LimitError(f"row {row} brings more than {limits.ARMS} arms; check {option('arm')}")
            self.arms[name.casefold()] = ArmCounts(name, row)
        arm = self.arms[name.casefold()]
        if name != arm.name:
            self.spellings[name] = arm.name
        return arm


def listing(items: Sequence[str], most: int) -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def account(table: DataTable, tally: Tally) -> list[str]:
    columns = table.columns
    rows = plural(tally.rows, "row")
    sheet = "" if table.grid.sheet is None else f" of sheet {quoted(table.grid.sheet)}"
    notes = [f"Read {rows}{sheet}, {tally.layout}.", f"The arms are in {columns.name(columns.arm)}.", tally.reading]
    unused = []
    for i in columns.others:
        if i == 0 and is_corner(columns.header[0]) and any(row[0].strip() for row in table.sample):
            unused.append("the row names")
        elif columns.header[i].strip() or any(row[i].strip() for row in table.sample if i < len(row)):
            unused.append(columns.name(i))
    if unused:
        notes.append(f"Columns left out: {listing(unused, _COLUMNS)}.")
    for reason, texts in table.left_out.items():
        found = [f"{number} ({quoted(text)})" for number, text in sorted(texts.items())]
        notes.append(f"Rows left out {reason}: {listing(found, _ROWS)}.")
    notes += [f"{quoted(name)} was read as arm {quoted(arm)}." for name, arm in tally.spellings.items()]
    if missing := [f"{n:,} on arm {arm.name}" for arm in tally.arms.values() if (n := arm.counts["missing"])]:
        notes.append(f"Patients with a missing outcome were left out: {', '.join(missing)}.")
    return notes
