"""The tables that `mark` writes: an empty one for the answers, and the marks. `rereading` reads the marks back."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from exactbeta.classroom.marking import rereading
from exactbeta.classroom.marking.cells.scheme import Scheme
from exactbeta.classroom.marking.headings import ID, VARIANT, Columns
from exactbeta.classroom.marking.report import Marks, Script, Status
from exactbeta.classroom.sheets.class_file import plain
from exactbeta.document.spreadsheet import Cell, Sum, ToFill


def blank_rows(scheme: Scheme) -> list[list[Cell]]:
    header: list[Cell] = ["name", "email", "student number", VARIANT, *scheme.marks]
    empty: list[Cell] = [""] * len(header)
    return [header, *(empty for _ in scheme.variants)]


def marks_rows(marks: Marks) -> list[list[Cell]]:
    """The header, then a row for each student. `document.spreadsheet` makes a file of them."""
    kept, columns = marks.kept(), marks.columns
    header = [_telling(heading, i, columns) for heading, i in kept.items()]
    for label in marks.scheme.marks:
        header += [rereading.answer_heading(label), label] if label in columns.parts else [label]
    summed = tuple(header.index(label) for label in marks.scheme.marks)
    any_shifted = any(script.submission.shifted for script in marks.scripts)
    header += [heading for heading in rereading.AFTER_THE_PARTS if heading != rereading.SHIFTED or any_shifted]
    rows: list[list[Cell]] = [[*header]]
    for script in marks.scripts:
        submission, total = script.submission, script.total
        automatic = {
            x: m.marks for x, m in script.parts.items() if m.marks is not None and m.status is not Status.TYPED
        }
        record = rereading.record(automatic | {rereading.TOTAL: total or Decimal(0)})
        after: list[Cell] = [
            Sum(summed, None if total is None else plain(total)),
            " ".join(script.review),
            script.notes,
        ]
        after += [submission.entered.comment, script.feedback, record, submission.shifted]
        rows.append([*(submission.cells[i] for i in kept.values()), *_parts(script), *after][: len(header)])
    return rows


def _telling(heading: str, i: int, columns: Columns) -> str:
    """A heading that will say what its column holds when the file is read back."""
    if i == columns.variant and (VARIANT in columns.named or heading.startswith("Response ")):
        return heading if heading.lower().strip("()").endswith(VARIANT) else f"{heading} ({VARIANT})"
    return f"{heading.removesuffix(' (student id)')} (student id)" if i == columns.named.get(ID) else heading


def _parts(script: Script) -> Iterator[Cell]:
    for label, mark in script.parts.items():
        if label in script.submission.answers:
            yield script.submission.answers[label]
        yield ToFill() if mark.marks is None else plain(mark.marks)
