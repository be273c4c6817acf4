"""The rows of a table of answers: whose each is, which variant it answers, and whether it can be marked."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from exactbeta.classroom.marking.cells import mangling
from exactbeta.classroom.marking.cells.judging import is_blank
from exactbeta.classroom.marking.cells.scheme import Scheme
from exactbeta.classroom.marking.headings import Columns
from exactbeta.classroom.marking.rereading import SHIFTED, Entered, OwnColumns
from exactbeta.classroom.sheets.codes import CODE
from exactbeta.classroom.stored_tables import at
from exactbeta.errors import quoted
from exactbeta.reading.files.grid import filled
from exactbeta.reading.layouts.table import Row

_Id: TypeAlias = tuple[int, str]
"""A column, and an address or a number in it."""

_NOBODY = ("", "-", "anonymous", "n/a")
_SHARED = 3  # students with one address, which is then none of theirs; two may be one student and a typing slip
_VARIANT = re.compile(
    r"(?:(?:variant|var|v|sheet|version|number|no)[ .:#_-]*|#)?0*(\d{1,6})(?:[.,]0+)?\.?(?:,? seed \d+\.?)?"
)


@dataclass(frozen=True)
class Submission:
    row: int
    """As a spreadsheet numbers it."""
    cells: tuple[str, ...]
    answers: dict[str, str]
    """By the label of each part that has a column."""
    beside: tuple[str, ...]
    """The other cells that an answer could have slipped into."""
    student: str
    ids: dict[int, str]
    """The student's own addresses and numbers, by column, as `identity` gives them."""
    variant: int | None
    letters: str
    """Those of the sheet's code, if the student gave it."""
    doubt: str
    """Why the whole row needs a person, if it does."""
    shifted: str
    """The sign that its cells are not all in their columns, if there is one."""
    is_shared: bool
    """Whether a row for another variant has the very same answers."""
    entered: Entered

    @property
    def is_empty(self) -> bool:
        return all(map(is_blank, self.answers.values()))


def identity(cell: str) -> str:
    """An address or a number as it is compared: a spreadsheet turns 007 into 7, or 7.0."""
    text = cell.strip().removeprefix("'").casefold()
    if number := re.fullmatch(r"0*(\d+)(?:\.0+)?", text):
        return number[1]
    return "" if text in _NOBODY else text


def read_submissions(
    columns: Columns, scheme: Scheme, rows: Sequence[Row], own: OwnColumns | None
) -> tuple[Submission, ...]:
    """`own` has the columns that `mark` added, if this is its own output."""
    return _Rows(columns, scheme, rows, own).submissions()


class _Rows:
    """Remembers who has been seen."""

    def __init__(self, columns: Columns, scheme: Scheme, rows: Sequence[Row], own: OwnColumns | None) -> None:
        self.columns, self.scheme, self.own = columns, scheme, own
        self._rows = {row: (*cells, *[""] * (len(columns.headings) - len(cells))) for row, cells in rows}
        taken = {*columns.parts.values(), columns.variant, *columns.grading, *(own.added if own else ())}
        self._spare = [i for i in range(len(columns.headings)) if i not in taken]
        self._ids: dict[_Id, int] = {}
        self._names: dict[str, int] = {}
        self._unidentified: dict[str, int] = {}

    def submissions(self) -> tuple[Submission, ...]:
        """An empty attempt is read last, so that it never stands in the way of one with answers."""
        read = {row: self._read(row) for row in sorted(self._rows, key=self._is_empty)}
        return tuple(read[row] for row in self._rows)

    def _answers(self, row: int) -> dict[str, str]:
        return {label: self._rows[row][i] for label, i in self.columns.parts.items()}

    def _is_empty(self, row: int) -> bool:
        return all(map(is_blank, self._answers(row).values()))

    def _given_ids(self, row: int) -> list[_Id]:
        return [(i, text) for i in self.columns.ids if (text := identity(self._rows[row][i]))]

    @cached_property
    def _shared(self) -> set[_Id]:
        """The ids that stand beside those of several students, such as a tutor's address."""
        beside: dict[tuple[_Id, int], set[str]] = {}
        for row in self._rows:
            for one, (i, other) in itertools.permutations(self._given_ids(row), 2):
                beside.setdefault((one, i), set()).add(other)
        return {one for (one, _), others in beside.items() if len(others) >= _SHARED}

    def _content(self, row: int) -> tuple[str, ...]:
        return tuple("".join(cell.split()).casefold() for cell in self._answers(row).values())

    @cached_property
    def _variants_sent_for(self) -> dict[tuple[str, ...], set[int]]:
        """For each row of answers, the variants that it was sent for."""
        sent: dict[tuple[str, ...], set[int]] = {}
        for row, cells in self._rows.items():
            if (variant := self._variant(cells)[0]) is not None:
                sent.setdefault(self._content(row), set()).add(variant)
        return sent

    def _read(self, row: int) -> Submission:
        cells = self._rows[row][: len(self.columns.headings)]
        ids = [one for one in self._given_ids(row) if one not in self._shared]
        name = " ".join(" ".join(cells[i] for i in self.columns.names if cells[i].lower() not in _NOBODY).split())
        first, where = self._first_row(row, ids, name.casefold())
        same = f"row {first}, which has the same {' and '.join(map(self.columns.shown, where))}"
        variant, letters, doubt = self._variant(cells)
        with at(f"row {row}"):
            entered = self.own.entered(cells, self.scheme.marks) if self.own else Entered()
        if shifted := entered.shifted or self._shift(row):
            doubt = f"{shifted}. Put each answer in its column, and empty the cell under {SHIFTED!r}"
        elif first != row and self._is_empty(row) and not self._is_empty(first):
            doubt = f"this attempt is empty; the answers are in {same}"
        elif first != row:
            doubt = f"this is a second submission; the first is in {same}"
        student = name or next((cells[i].strip() for i, _ in ids), "")
        is_shared = len(self._variants_sent_for.get(self._content(row), ())) > 1
        answers, beside = self._answers(row), tuple(filled([cells[i] for i in self._spare]))
        return Submission(
            row, cells, answers, beside, student, dict(ids), variant, letters, doubt, shifted, is_shared, entered
        )

    def _shift(self, row: int) -> str:
        cells, cause = self._rows[row], "as when an answer with a comma is not in quotes"
        if self.own:  # a teacher may write beside the table
            return ""
        if beyond := filled(cells[len(self.columns.headings) :]):
            return f"the row has more cells than the header, {cause}: {' | '.join(beyond)}"
        cut = (label for label, i in self.columns.parts.items() if mangling.is_cut(cells, i))
        return next((f"the answer to {label} runs on into the next cell, {cause}" for label in cut), "")

    def _first_row(self, row: int, ids: Sequence[_Id], name: str) -> tuple[int, Sequence[int]]:
        """This student's first row, and the columns that show it.

        Two students may share a name, so it counts only where a row has no id.
        """
        earlier: list[tuple[int, Sequence[int]]] = [(self._ids.setdefault(one, row), [one[0]]) for one in ids]
        if name:
            earlier.append(((self._unidentified if ids else self._names).get(name, row), self.columns.names))
            self._names.setdefault(name, row)
            if not ids:
                self._unidentified.setdefault(name, row)
        return min((found for found in earlier if found[0] != row), key=lambda found: found[0], default=(row, ()))

    def _variant(self, cells: Sequence[str]) -> tuple[int | None, str, str]:
        """The variant, the letters of its code, and why the variant is not known."""
        text = "" if self.columns.variant is None else cells[self.columns.variant].strip()
        if not text:
            only = len(self.scheme.variants) == 1
            return (next(iter(self.scheme.variants)), "", "") if only else (None, "", "no variant is given")
        if len(codes := CODE.findall(text[:80])) == 1:
            letters, number = codes[0][0].upper(), int(codes[0][1])
            if letters != self.scheme.letters:
                return None, letters, f"the code {quoted(text)} is not from this set of sheets"
        else:
            match = _VARIANT.fullmatch(text[:80].lower())
            letters, number = "", int(match[1]) if match else 0
        if number in self.scheme.variants:
            return number, letters, ""
        return None, letters, f"there is no variant {quoted(text)}"
