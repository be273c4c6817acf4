"""The answer key, as CSV that a spreadsheet leaves alone."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase

from exactbeta.classroom.problems.answers import stated
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.sheets.class_file import plain
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document.spreadsheet import Cell, to_csv
from exactbeta.model.results.result import Result
from exactbeta.notation import printers

_COLUMNS = "variant", "problem", "topic", "decimal", "exact", "statement", "planted mistake"


def answer_key(sheets: Sequence[Worksheet]) -> bytes:
    """A row for each problem: its main answer, then each part's. No cell is a bare fraction, to be taken for a date."""
    most = max(len(problem.parts) for sheet in sheets for problem in sheet.problems)
    headings = [f"{what} ({letter})" for letter in ascii_lowercase[:most] for what in ("answer", "marks")]
    rows: list[Sequence[Cell]] = [[*_COLUMNS, *headings]]
    for sheet in sheets:
        for number, problem in enumerate(sheet.problems, 1):
            parts = [cell for part in problem.parts for cell in (_answer(part), plain(part.marks))]
            slip = problem.mistake.slip if problem.mistake else ""
            rows.append([sheet.variant, number, problem.topic, *_main(problem), slip, *parts])
            rows[-1] = [*rows[-1], *[""] * (len(rows[0]) - len(rows[-1]))]
    return to_csv(rows)


def _answer(part: Part) -> str:
    return (
        f"in words: {' '.join(str(part.answer).split())}"
        if part.asked is None
        else stated(part.asked, max(6, 2 + (part.options.places or 0)))
    )


def _main(problem: Problem) -> tuple[Cell, str, str]:
    if not isinstance(answer := problem.answer, Result) or answer.symbolic:
        return "", "", f"The answer is {_answer(problem.main).removesuffix('.')}."
    exact = answer.written(digits=1000)
    return answer.decimal(6), f"exactly {printers.as_text(exact)}" if exact else "", answer.statement
