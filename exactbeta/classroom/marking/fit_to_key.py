"""Whether a table was read rightly, judged by the key: a class does not get nearly everything wrong."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from exactbeta.classroom.marking.cells.scheme import Scheme
from exactbeta.classroom.marking.headings import VARIANT, Columns
from exactbeta.classroom.marking.report import Script, Status
from exactbeta.classroom.marking.submissions import Submission
from exactbeta.classroom.marking.wrong_variant import is_right
from exactbeta.document.blocks import capitalised
from exactbeta.errors import InputError

_STUDENTS = 3  # fewer may simply all be wrong
_WRONG = 6  # answers, likewise
_OF_A_SET = 1 / 3  # of the answers must fit; by chance, about a seventh of those to other sheets do
_OF_A_PART = 1 / 10
_MARK = re.compile(r"\d{1,3}([.,](0+|50*|[27]50*))?")


def _too_few(scripts: Sequence[Script], labels: Collection[str], share: float) -> str:
    """How many of the answers fit, as in "2 of 19", if that is evidence of too small a share.

    An answer fits if it is right, or wrong in a way that the student's own numbers explain.
    """
    judged = [(script.submission.row, mark) for script in scripts for x, mark in script.judged.items() if x in labels]
    wrong = [row for row, mark in judged if mark.status is Status.WRONG and not mark.mistakes]
    fitting = sum(bool(mark.marks or mark.mistakes) for _, mark in judged)
    is_evidence, count = len(set(wrong)) >= _STUDENTS and len(wrong) >= _WRONG, fitting + len(wrong)
    return f"{fitting} of {count}" if is_evidence and fitting < share * count else ""


def check_codes(submissions: Sequence[Submission], scheme: Scheme) -> None:
    given = Counter(submission.letters for submission in submissions if submission.letters)
    if given and 2 * given[scheme.letters] < given.total() and len(submissions) < 2 * given.total():
        own = f"start with {scheme.letters}" if scheme.letters else "have no code"
        other = next(letters for letters, _ in given.most_common() if letters != scheme.letters)
        raise InputError(
            f"these answers do not fit these sheets: their codes start with {other}, and the sheets {own}; give the "
            "folder of the sheets that the students had"
        )


def misfits(columns: Columns, scheme: Scheme, scripts: Sequence[Script]) -> list[str]:
    """Warnings for the teacher. A misfit is an error, unless the teacher has vouched for the columns by naming them."""
    if columns.ours:
        _check_same_sheets(scripts)
        return []
    warnings = []
    for cause, remedy, is_excused in _misfits(columns, scheme, [script for script in scripts if script.judged]):
        if not is_excused:
            raise InputError(f"{cause}; {remedy}")
        warnings.append(f"{capitalised(cause)}.")
    return warnings


def _check_same_sheets(scripts: Sequence[Script]) -> None:
    earned = [x.judged.get(label) for x in scripts for label, mark in x.submission.entered.automatic.items() if mark]
    lost = sum(mark is None or mark.marks == 0 for mark in earned)
    if lost >= _STUDENTS and 2 * lost > len(earned):
        raise InputError(
            f"this file of marks does not fit these sheets: {lost} of the {len(earned)} answers that earned marks "
            "would lose them; give the folder that it was marked with"
        )


def _misfits(columns: Columns, scheme: Scheme, scripts: Sequence[Script]) -> Iterator[tuple[str, str, bool]]:
    """Each cause, its remedy, and whether the marking may go on."""
    named = columns.named.keys()
    parts = [part for part in next(iter(scheme.variants.values())) if part.label in columns.parts]
    labels = [x.label for x in parts if x.floats and not x.needs_a_person]  # a yes or no fits half the time
    if _holds_grades(scripts, scheme):
        yield "the table holds grades, not answers", "export the students' responses instead", bool(named)
    for label in labels:
        if (i := _better_column(label, columns, scheme, scripts)) is not None:
            read = columns.parts[label]
            cause = f"the answers to {label} seem to be under {columns.shown(i)}, and not under {columns.shown(read)}"
            yield cause, f"name the column of each part, as in {columns.option(label, i)}", label in named
    if columns.strays and (missing := [label for label in scheme.marks if label not in columns.parts]):
        yield (
            f"these answers do not fit these sheets, it seems: the table has {columns.shown(columns.strays[0])}, which "
            f"is no part of them, and has no column for part {missing[0]}",
            f'check the folder, or name the column of each part, as in --column "{missing[0]}=HEADING"',
            not named.isdisjoint(scheme.marks),
        )
    # One row that was sent for many variants is wrong for most of them, whatever the sheets are.
    own = [script for script in scripts if not script.submission.is_shared]
    if tally := _too_few(scripts, labels, _OF_A_SET):
        what, i = next(iter(columns.parts.items())) if columns.variant is None else (VARIANT, columns.variant)
        yield (
            f"these answers do not fit these sheets, it seems: {tally} are right or show a known slip",
            f"give the folder of the sheets that the students had. If this is it, add {columns.option(what, i)}",
            what in named or not _too_few(own, labels, _OF_A_SET),
        )
        return
    for label in labels:
        if tally := _too_few(own, [label], _OF_A_PART):
            i = columns.parts[label]
            yield (
                f"the column {columns.shown(i)} does not seem to fit part {label}: {tally} answers are right or show "
                "a known slip",
                f"name the right column. If this is it, add {columns.option(label, i)}",
                label in named,
            )


def _holds_grades(scripts: Sequence[Script], scheme: Scheme) -> bool:
    cells = [
        (x, cell.strip()) for script in scripts for x, cell in script.submission.answers.items() if cell.strip("- ")
    ]
    return (
        len(cells) >= _STUDENTS
        and all(_MARK.fullmatch(cell) and Decimal(cell.replace(",", ".")) <= scheme.marks[x] for x, cell in cells)
        and 2 * sum(bool(mark.marks) for script in scripts for mark in script.judged.values()) < len(cells)
    )


def _better_column(label: str, columns: Columns, scheme: Scheme, scripts: Sequence[Script]) -> int | None:
    """A column in which most students have the part's right answer, though they do not in the one that was read."""
    k = list(scheme.marks).index(label)
    missed = [script for script in scripts if not script.judged[label].marks]
    enough = max(2, len(scripts) // 2 + 1)
    read_as = {i: other for other, i in columns.parts.items()}
    for i in range(len(columns.headings)) if len(missed) >= enough else ():
        if i not in (columns.parts[label], columns.variant, *columns.grading):
            unused = [x.submission for x in missed if i not in read_as or not x.judged[read_as[i]].marks]
            if sum(is_right(scheme.variants[x.variant][k], x.cells[i]) for x in unused if x.variant) >= enough:
                return i
    return None
