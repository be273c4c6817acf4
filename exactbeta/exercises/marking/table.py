"""A table of answers: its header, and a submission for each row under it."""

from __future__ import annotations

import contextlib
import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn, TypeAlias

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.exercises.marking.headings import Columns, find_columns
from exactbeta.exercises.marking.judging import is_blank
from exactbeta.exercises.marking.scheme import Scheme
from exactbeta.reading.grid import Grid, filled, read_grids

_Id: TypeAlias = tuple[int, str]
"""A column, and an address or a number in it."""

_ABOVE_HEADER = 20  # rows of titles; Moodle's feedback puts a few there
_NOBODY = ("", "-", "anonymous", "n/a")
_SHARED = 3  # students with one address, which is then none of theirs; two may be one student and a typing slip
_RESPONSE = re.compile(r"Response \d+")
_CLOZE = re.compile(r"part 1: .*; part 2:", re.DOTALL)
_MOODLE_MARKS = "Moodle marks that quiz itself, so download the marks from its Results page, under Grades"
_VARIANT = re.compile(
    r"(?:(?:variant|var|v|sheet|version|number|no)[ .:#_-]*|#)?0*(\d{1,6})(?:[.,]0+)?\.?(?:,? seed \d+\.?)?"
)


@dataclass(frozen=True)
class Submission:
    row: int
    """As a spreadsheet numbers it."""
    cells: tuple[str, ...]
    student: str
    variant: int | None
    doubt: str
    """Why the whole row needs a person, if it does."""


@dataclass(frozen=True)
class Answers:
    header: tuple[str, ...]
    columns: Columns
    submissions: tuple[Submission, ...]


@contextlib.contextmanager
def _cells_up_to(size: int) -> Iterator[None]:
    """Otherwise one cell of over 128 kB would stop the reading of them all."""
    usual = csv.field_size_limit(max(size, csv.field_size_limit()))
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def read_answers(data: bytes, name: str, scheme: Scheme) -> Answers:
    if len(data) > limits.ANSWERS_BYTES:
        raise LimitError(f"{quoted(name, 200)} is over {limits.ANSWERS_BYTES:,} bytes; mark it in halves")
    with _cells_up_to(len(data)):
        grid, top, columns = _layout(read_grids(data, name), name, scheme)
        (_, header), *rows = itertools.islice(enumerate(grid.rows(), 1), top, None)
    _refuse_cloze(name, header, [cells for _, cells in rows], columns.parts.values())
    if columns.variant is None and len(scheme.variants) > 1:
        own = f". If it is from the quiz that worksheet wrote, {_MOODLE_MARKS}" * any(map(_RESPONSE.fullmatch, header))
        raise InputError(f"{quoted(name, 200)} has no column for the variant; add one headed variant{own}")
    rows = [(number, cells) for number, cells in rows if filled(cells) and list(cells) != list(header)]
    if not rows:
        raise InputError(f"{quoted(name, 200)} has no answers under its header; export it again once there are some")
    return Answers(tuple(header), columns, _Rows(header, columns, scheme, rows).submissions())


def _refuse_cloze(name: str, header: Sequence[str], rows: Sequence[Sequence[str]], among: Iterable[int]) -> None:
    responses = [i for i in among if _RESPONSE.fullmatch(header[i])]
    if any(_CLOZE.match(cells[i]) for cells in rows for i in responses if i < len(cells)):
        raise InputError(
            f"{quoted(name, 200)} is from a Moodle quiz with several parts to a question, as worksheet writes; "
            f"{_MOODLE_MARKS}"
        )


def _layout(grids: Sequence[Grid], name: str, scheme: Scheme) -> tuple[Grid, int, Columns]:
    """The first reading, and the first row of it, that names the most. A row of answers may hold a 1 or a 2 too."""
    found: list[tuple[Grid, int, Columns]] = []
    faults, labels = [], list(scheme.marks)
    heads: list[list[Sequence[str]]] = []
    for grid in grids:
        head: list[Sequence[str]] = []
        try:
            head.extend(itertools.islice(grid.rows(), _ABOVE_HEADER))
        except InputError as error:  # as another separator may cause
            faults.append(error)
        heads.append(head)
        for top, (cells, below) in enumerate(itertools.zip_longest(head, head[1:], fillvalue=())):
            columns = find_columns(cells, below, labels)
            if columns.parts:
                found.append((grid, top, columns))
                if columns.variant is not None or len(columns.parts) == len(labels):
                    break
        if any(columns.variant is not None for _, _, columns in found) and grid.sheet is None:
            break
    if not found:
        _refuse_headings(name, heads, labels, faults)
    full = [grid.sheet for grid, _, columns in found if grid.sheet is not None and columns.variant is not None]
    if len(full) > 1:
        raise InputError(f"the sheets {quoted(full[0])} and {quoted(full[1])} both hold answers; save one as CSV")
    return max(found, key=lambda layout: (layout[2].variant is not None, len(layout[2].parts)))


def _refuse_headings(
    name: str, heads: Sequence[Sequence[Sequence[str]]], labels: Sequence[str], faults: Sequence[InputError]
) -> NoReturn:
    """`heads` are the first rows of each reading of the file, in which no part was named."""
    expected, responses = ", ".join(labels[:3]) + ", ..." * (len(labels) > 3), 0
    for head in heads:
        for top, cells in enumerate(head):
            _refuse_cloze(name, cells, head[top + 1 :], range(len(cells)))
            responses = max(responses, sum(bool(_RESPONSE.fullmatch(cell)) for cell in cells))
    if responses and responses != len(labels):
        raise InputError(
            f"{quoted(name, 200)} has {responses} Response columns, but the number of parts is {len(labels)}; "
            f"rename them {expected}, and the variant's column variant"
        )
    raise next(iter(faults), InputError(f"no heading of {quoted(name, 200)} names a part; head them {expected}"))


class _Rows:
    """Remembers who has been seen."""

    def __init__(
        self, header: Sequence[str], columns: Columns, scheme: Scheme, rows: Sequence[tuple[int, Sequence[str]]]
    ) -> None:
        self.header, self.columns, self.scheme = header, columns, scheme
        self._rows = {row: (*cells, *[""] * (len(header) - len(cells))) for row, cells in rows}
        self._ids: dict[_Id, int] = {}
        self._names: dict[str, int] = {}
        self._unidentified: dict[str, int] = {}

    def submissions(self) -> tuple[Submission, ...]:
        """An empty attempt is read last, so that it never stands in the way of one with answers."""
        read = {row: self._read(row) for row in sorted(self._rows, key=self._is_empty)}
        return tuple(read[row] for row in self._rows)

    def _is_empty(self, row: int) -> bool:
        return all(is_blank(self._rows[row][i]) for i in self.columns.parts.values())

    def _given_ids(self, row: int) -> list[_Id]:
        return [(i, text) for i in self.columns.ids if (text := self._rows[row][i].strip().casefold()) not in _NOBODY]

    @cached_property
    def _shared(self) -> set[_Id]:
        """Such as a tutor's address under any heading: it stands beside the ids of several students."""
        beside: dict[tuple[_Id, int], set[str]] = {}
        for row in self._rows:
            for one, (i, other) in itertools.permutations(self._given_ids(row), 2):
                beside.setdefault((one, i), set()).add(other)
        return {one for (one, _), others in beside.items() if len(others) >= _SHARED}

    def _read(self, row: int) -> Submission:
        cells, beyond = self._rows[row][: len(self.header)], self._rows[row][len(self.header) :]
        ids = [one for one in self._given_ids(row) if one not in self._shared]
        name = " ".join(" ".join(cells[i] for i in self.columns.names if cells[i].lower() not in _NOBODY).split())
        first, where = self._first_row(row, ids, name.casefold())
        same = f"row {first}, which has the same {' and '.join(quoted(self.header[i]) for i in where)}"
        variant, doubt = self._variant(cells)
        if filled(beyond):
            doubt = "the row has more cells than the header, as when an answer with a comma is not in quotes"
        elif first != row and self._is_empty(row) and not self._is_empty(first):
            doubt = f"this attempt is empty; the answers are in {same}"
        elif first != row:
            doubt = f"this is a second submission; the first is in {same}"
        return Submission(row, cells, name or next((cells[i].strip() for i, _ in ids), ""), variant, doubt)

    def _first_row(self, row: int, ids: Sequence[_Id], name: str) -> tuple[int, Sequence[int]]:
        """With the columns that show it. Two students may share a name, so it counts only where a row has no id."""
        earlier: list[tuple[int, Sequence[int]]] = [(self._ids.setdefault(one, row), [one[0]]) for one in ids]
        if name:
            earlier.append(((self._unidentified if ids else self._names).get(name, row), self.columns.names))
            self._names.setdefault(name, row)
            if not ids:
                self._unidentified.setdefault(name, row)
        return min((found for found in earlier if found[0] != row), key=lambda found: found[0], default=(row, ()))

    def _variant(self, cells: Sequence[str]) -> tuple[int | None, str]:
        text = "" if self.columns.variant is None else cells[self.columns.variant].strip()
        if not text:
            only = len(self.scheme.variants) == 1
            return (next(iter(self.scheme.variants)), "") if only else (None, "no variant is given")
        match = _VARIANT.fullmatch(text[:80].lower())
        if match and int(match[1]) in self.scheme.variants:
            return int(match[1]), ""
        return None, f"there is no variant {quoted(text)}"
