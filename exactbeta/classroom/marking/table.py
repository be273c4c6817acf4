"""A table of answers: where it is in its file, and what its columns hold."""

from __future__ import annotations

import contextlib
import csv
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from exactbeta import limits
from exactbeta.classroom.marking import rereading
from exactbeta.classroom.marking.cells.scheme import Scheme
from exactbeta.classroom.marking.headings import ID, VARIANT, Columns, column_named, find_columns
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.reading.files.grid import CellGrid, Cells, filled, read_grids
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.header import Header, possible_headers
from exactbeta.reading.layouts.table import Row

_RESPONSE = re.compile(r"Response \d+")
_CLOZE = re.compile(r"part 1: .*; part 2:", re.DOTALL)
_MOODLE_MARKS = "Moodle marks that quiz itself, so download the marks from its Results page, under Grades"


@dataclass(frozen=True)
class _Layout:
    grid: CellGrid
    header: Header
    columns: Columns

    @property
    def merit(self) -> tuple[bool, int]:
        return self.columns.variant is not None, len(self.columns.parts)


@contextlib.contextmanager
def _cells_up_to(size: int) -> Iterator[None]:
    """Raise the CSV reader's limit on a cell. Otherwise one cell of over 128 kB would stop all the reading."""
    usual = csv.field_size_limit(max(size, csv.field_size_limit()))
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def read_answers(data: bytes, name: str, scheme: Scheme, named: Mapping[str, str]) -> tuple[Columns, list[Row]]:
    """The columns and the rows. `named` has the teacher's heading for any part, for the variant or for the id."""
    file = quoted(name, 200)
    if len(data) > limits.ANSWERS_BYTES:
        raise LimitError(f"{file} is over {limits.ANSWERS_BYTES:,} bytes; split it into two files")
    if unknown := [what for what in named if what not in (*scheme.marks, VARIANT, ID)]:
        raise InputError(f"the sheets have no part {quoted(unknown[0])}; name one of {_some(scheme)}, or variant or id")
    with _cells_up_to(len(data)):
        layout = _layout(read_grids(data, name, padded=True), file, scheme, named)
        below = itertools.islice(enumerate(layout.grid.rows(), 1), layout.header.end, None)
        rows = [(number, cells) for number, cells in below if filled(cells) and cells not in layout.header.rows]
    columns = layout.columns
    _refuse_cloze(file, columns.headings, [cells for _, cells in rows])
    for role, (i, j, *_) in columns.rivals.items():
        raise InputError(
            f"the columns {columns.shown(i)} and {columns.shown(j)} could each hold "
            f"{'the' if role == VARIANT else 'part'} {role}; name one, as in {columns.option(role, i)}"
        )
    if columns.variant is None and len(scheme.variants) > 1:
        remedy = 'add one headed variant, or name it, as in --column "variant=Sheet"'
        if any(map(_RESPONSE.fullmatch, columns.headings)):
            remedy += f". If it is from the quiz that worksheet wrote, {_MOODLE_MARKS}"
        raise InputError(f"{file} has no column for the variant; {remedy}")
    if not rows:
        raise InputError(f"{file} has no answers under its header; export it again once there are some")
    return columns, rows


def _some(scheme: Scheme) -> str:
    labels = list(scheme.marks)
    return ", ".join(labels if len(labels) <= 3 else [*labels[:3], "..."])


def _layout(grids: Sequence[CellGrid], file: str, scheme: Scheme, named: Mapping[str, str]) -> _Layout:
    """The way to read the file, and the row for its header, that name the most columns."""
    tried: list[_Layout] = []
    faults = []
    for grid in grids:
        try:
            headers = possible_headers(grid)
        except InputError as error:  # as another separator may cause
            faults.append(error)
            continue
        for header in headers:
            try:
                tried.append(_Layout(grid, header, _columns(header, list(scheme.marks), named)))
            except InputError as error:
                faults.append(error)
    found = [layout for layout in tried if layout.columns.parts]
    if not found:
        raise faults[0] if faults and (named or not tried) else _no_parts(tried, file, scheme)
    best = max(found, key=lambda layout: layout.merit)
    for other in found:
        if other.grid.sheet != best.grid.sheet and (other.merit == best.merit or other.merit[0]):
            both = f"{quoted(best.grid.sheet)} and {quoted(other.grid.sheet)}"
            raise InputError(f"the sheets {both} both hold answers; save one as CSV")
    return best


def _columns(header: Header, labels: Sequence[str], named: Mapping[str, str]) -> Columns:
    top = header.rows[0]
    known = {what: _one_column(name, header) for what, name in named.items()}
    if len(set(known.values())) < len(known):
        raise InputError("--column names one column twice; give each part its own")
    if not (own := rereading.own_columns(top, labels)):
        return find_columns(header.rows, header.below, labels, known)
    answers, ours = own
    theirs = [["" if i in ours.values() else cell for i, cell in enumerate(row)] for row in (top, *header.below)]
    about_students = {what: i for what, i in known.items() if what not in labels}
    columns = find_columns(theirs[:1], theirs[1:], (), about_students)
    return replace(columns, headings=tuple(top), parts=answers, strays=(), ours=ours)


def _one_column(name: str, header: Header) -> int:
    found = column_named(name, header.rows)
    if not found:
        headings = quoted(", ".join(filled(header.rows[0])), 300)
        raise InputError(f"no column is headed {quoted(name)}; the headings are {headings}")
    if len(found) > 1:
        raise InputError(
            f'{len(found)} headings fit {quoted(name)}; give more of it, or its letter, as in "1a=column D"'
        )
    heading = header.rows[0][found[0]] if found[0] < len(header.rows[0]) else ""
    if heading != name and re.search(r"\d[.,/]\d", heading) and all(map(words.is_number, heading.split("/"))):
        raise InputError(f"the first row holds an answer, {quoted(heading)}; add a row of headings above it")
    return found[0]


def _no_parts(tried: Sequence[_Layout], file: str, scheme: Scheme) -> InputError:
    if not tried:
        return InputError(f"{file} is empty; it needs a header row and answers")
    likeliest = max(tried, key=lambda layout: (layout.grid.separator != " ", len(layout.columns.headings)))
    columns, labels = likeliest.columns, list(scheme.marks)
    _refuse_cloze(file, columns.headings, likeliest.header.below)
    remedy = f'head them {_some(scheme)}, or name the column of each part, as in --column "{labels[0]}=HEADING"'
    if responses := sum(bool(_RESPONSE.fullmatch(heading)) for heading in columns.headings):
        return InputError(
            f"{file} has {responses} Response columns, but the number of parts is {len(labels)}; name any that is no "
            f'answer, as in --column "variant=Response 1", or {remedy}'
        )
    if columns.grading and not any(heading.endswith("]") or " - " in heading for heading in columns.headings):
        return InputError(f"{file} holds grades, not answers; export the students' responses instead")
    if columns.strays:
        stray = columns.shown(columns.strays[0])
        return InputError(
            f"{file} has a column {stray}, but the sheets have no such part; check the folder, or {remedy}"
        )
    return InputError(f"no heading of {file} names a part; {remedy}")


def _refuse_cloze(file: str, headings: Cells, rows: Sequence[Cells]) -> None:
    responses = [i for i, heading in enumerate(headings) if _RESPONSE.fullmatch(heading)]
    if any(_CLOZE.match(cells[i]) for cells in rows for i in responses if i < len(cells)):
        raise InputError(
            f"{file} is from a Moodle quiz with several parts to a question, as worksheet writes; {_MOODLE_MARKS}"
        )
