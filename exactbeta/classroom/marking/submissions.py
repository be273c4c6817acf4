"""The rows of a table of answers: whose each is, which variant it answers, and whether it can be marked."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from exactbeta.classroom.marking import rereading
from exactbeta.classroom.marking.cells import mangling
from exactbeta.classroom.marking.cells.judging import is_blank
from exactbeta.classroom.marking.cells.scheme import Scheme
from exactbeta.classroom.marking.headings import Columns
from exactbeta.classroom.sheets.codes import CODE
from exactbeta.classroom.stored_tables import at
from exactbeta.errors import quoted
from exactbeta.reading.files.grid import Cells, filled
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
    cells: Cells
    answers: dict[str, str]
    """By the label of each part that has a column."""
    beside: Cells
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
    entered: rereading.Entered
    is_shared: bool = False
    """Whether a row for another variant has the very same answers."""

    @property
    def is_empty(self) -> bool:
        return all(map(is_blank, self.answers.values()))


def identity(cell: str) -> str:
    """An address or a number as it is compared: a spreadsheet turns 007 into 7, or 7.0."""
    text = cell.strip().removeprefix("'").casefold()
    if number := re.fullmatch(r"0*(\d+)(?:\.0+)?", text):
        return number[1]
    return "" if text in _NOBODY else text


def read_submissions(columns: Columns, scheme: Scheme, rows: Sequence[Row]) -> list[Submission]:
    padded = {row: (*cells, *[""] * (len(columns.headings) - len(cells))) for row, cells in rows}
    shared = _shared_ids(columns, padded.values())
    found = [_read(row, cells, columns, scheme, shared) for row, cells in padded.items()]
    repeats, sent_for = dict(_repeats(found, columns)), dict[tuple[str, ...], set[int | None]]()
    for one in found:
        sent_for.setdefault(_content(one), set()).add(one.variant)
    return [
        replace(x, doubt=repeats.get(x.row, x.doubt), is_shared=len(sent_for[_content(x)] - {None}) > 1) for x in found
    ]


def _content(submission: Submission) -> tuple[str, ...]:
    return tuple("".join(cell.split()).casefold() for cell in submission.answers.values())


def _ids(columns: Columns, cells: Cells) -> list[_Id]:
    return [(i, text) for i in columns.ids if (text := identity(cells[i]))]


def _name(columns: Columns, cells: Cells) -> str:
    return " ".join(" ".join(cells[i] for i in columns.names if cells[i].lower() not in _NOBODY).split())


def _shared_ids(columns: Columns, rows: Iterable[Cells]) -> set[_Id]:
    """The ids that stand beside those of several students, such as a tutor's address."""
    beside: dict[tuple[_Id, int], set[str]] = {}
    for cells in rows:
        for one, (i, other) in itertools.permutations(_ids(columns, cells), 2):
            beside.setdefault((one, i), set()).add(other)
    return {one for (one, _), others in beside.items() if len(others) >= _SHARED}


def _read(row: int, cells: Cells, columns: Columns, scheme: Scheme, shared: Collection[_Id]) -> Submission:
    """A row by itself, before it is compared with the others."""
    ids = dict(one for one in _ids(columns, cells) if one not in shared)
    student = _name(columns, cells) or next((cells[i].strip() for i in ids), "")
    variant, letters, doubt = _variant("" if columns.variant is None else cells[columns.variant].strip(), scheme)
    ours = {heading: cells[i].strip() for heading, i in columns.ours.items()}
    with at(f"row {row}"):
        entered = rereading.entered(ours, scheme.marks) if ours else rereading.Entered()
    if shifted := entered.shifted if ours else _shift(columns, cells):  # a teacher may write beside a table of marks
        doubt = f"{shifted}. Put each answer in its column, and empty the cell under {rereading.SHIFTED!r}"
    answers = {label: cells[i] for label, i in columns.parts.items()}
    beside = filled([cells[i] for i in columns.others if i != columns.variant and i not in columns.grading])
    return Submission(row, cells, answers, beside, student, ids, variant, letters, doubt, shifted, entered)


def _shift(columns: Columns, cells: Cells) -> str:
    cause = "as when an answer with a comma is not in quotes"
    if beyond := filled(cells[len(columns.headings) :]):
        return f"the row has more cells than the header, {cause}: {' | '.join(beyond)}"
    cut = (label for label, i in columns.parts.items() if mangling.is_cut(cells, i))
    return next((f"the answer to {label} runs on into the next cell, {cause}" for label in cut), "")


def _repeats(submissions: Sequence[Submission], columns: Columns) -> Iterator[tuple[int, str]]:
    """Each row that is not its student's first, with the doubt about it.

    An empty attempt is read last, so that it never stands in the way of one with answers. Two students may share a
    name, so it counts only where one of the rows has no id.
    """
    by_id: dict[_Id, Submission] = {}
    by_name: dict[str, Submission] = {}
    unidentified: dict[str, Submission] = {}
    for one in sorted(submissions, key=lambda one: one.is_empty):
        seen: list[tuple[Submission, Sequence[int]]] = [
            (by_id.setdefault(key, one), key[:1]) for key in one.ids.items()
        ]
        if name := _name(columns, one.cells).casefold():
            seen.append(((unidentified if one.ids else by_name).get(name, one), columns.names))
            by_name.setdefault(name, one)
            if not one.ids:
                unidentified.setdefault(name, one)
        if (earlier := [pair for pair in seen if pair[0] is not one]) and not one.shifted:
            first, where = min(earlier, key=lambda pair: pair[0].row)
            doubt = "this is a second submission; the first is"
            if one.is_empty and not first.is_empty:
                doubt = "this attempt is empty; the answers are"
            yield one.row, f"{doubt} in row {first.row}, which has the same {' and '.join(map(columns.shown, where))}"


def _variant(text: str, scheme: Scheme) -> tuple[int | None, str, str]:
    """The variant, the letters of its code, and why the variant is not known."""
    if not text:
        return (next(iter(scheme.variants)), "", "") if len(scheme.variants) == 1 else (None, "", "no variant is given")
    if len(codes := CODE.findall(text[:80])) == 1:
        letters, number = codes[0][0].upper(), int(codes[0][1])
        if letters != scheme.letters:
            return None, letters, f"the code {quoted(text)} is not from this set of sheets"
    else:
        match = _VARIANT.fullmatch(text[:80].lower())
        letters, number = "", int(match[1]) if match else 0
    if number in scheme.variants:
        return number, letters, ""
    return None, letters, f"there is no variant {quoted(text)}"
