"""A class's marks: as a spreadsheet, as JSON, and as a summary for the teacher."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from exactbeta.document.blocks import Block, Document, listed, plural, say, table
from exactbeta.document.display import Displayable
from exactbeta.document.spreadsheet import Cell
from exactbeta.errors import quoted
from exactbeta.exercises.class_file import plain
from exactbeta.exercises.marking.table import Answers, Submission
from exactbeta.mistakes import Mistake

_LISTED = 10  # mistakes, or rows for a person, in a summary that should fit a screen
_HARDEST = 3  # parts to name


class Status(StrEnum):
    RIGHT = "right"
    FOLLOWS = "follow-through"
    WRONG = "wrong"
    BLANK = "blank"
    REVIEW = "review"


@dataclass(frozen=True)
class Mark:
    status: Status
    marks: Decimal | None
    """None where a person is needed."""
    feedback: str
    mistakes: tuple[Mistake, ...] = ()


@dataclass(frozen=True)
class Script:
    """One student's submission, marked."""

    submission: Submission
    parts: Mapping[str, Mark]

    @property
    def total(self) -> Decimal | None:
        """Of the parts that were marked, if any was."""
        given = [mark.marks for mark in self.parts.values() if mark.marks is not None]
        return sum(given, Decimal(0)) if given else None

    @property
    def review(self) -> list[str]:
        return [label for label, mark in self.parts.items() if mark.status is Status.REVIEW]

    @property
    def feedback(self) -> str:
        if self.submission.doubt:
            return next(iter(self.parts.values())).feedback
        return "\n".join(f"{label}: {mark.feedback}" for label, mark in self.parts.items())


def _number(marks: Decimal | None) -> int | float | None:
    return None if marks is None else plain(marks)


@dataclass(frozen=True, repr=False)
class Marks(Displayable):
    """It displays as the teacher's summary."""

    title: str
    out_of: Mapping[str, Decimal]
    answers: Answers
    scripts: tuple[Script, ...]

    def _kept(self) -> dict[str, int]:
        """The other columns. One whose heading is taken gets a number after it."""
        taken = {*self.out_of, "total", "review", "feedback"}
        kept = {}
        for i, heading in enumerate(self.answers.header):
            if i not in self.answers.columns.parts.values():
                name, copies = heading, 1
                while name.strip().lower() in taken:
                    name = f"{heading} ({(copies := copies + 1)})"
                taken.add(name.strip().lower())
                kept[name] = i
        return kept

    def rows(self) -> list[list[Cell]]:
        """The header, then a row for each student. `document.spreadsheet` makes a file of them."""
        kept = self._kept()
        rows: list[list[Cell]] = [[*kept, *self.out_of, "total", "review", "feedback"]]
        for script in self.scripts:
            marks = [_number(x) for x in (*(mark.marks for mark in script.parts.values()), script.total)]
            others = [script.submission.cells[i] for i in kept.values()]
            rows.append([*others, *marks, " ".join(script.review), script.feedback])
        return rows

    def _tally(self, label: str) -> Counter[Status]:
        return Counter(script.parts[label].status for script in self.scripts)

    def _earned(self, label: str) -> float | None:
        """The share of marked answers that earned the part's marks."""
        tally = self._tally(label)
        marked = tally.total() - tally[Status.REVIEW]
        return (tally[Status.RIGHT] + tally[Status.FOLLOWS]) / marked if marked else None

    def _mistakes(self) -> list[tuple[str, tuple[Mistake, ...], int]]:
        """A part, the mistakes that all lead to one wrong answer, and how many gave it; the commonest first."""
        made = [(label, mark.mistakes) for x in self.scripts for label, mark in x.parts.items() if mark.mistakes]
        keys = [(label, *(mistake.name for mistake in mistakes)) for label, mistakes in made]
        worded = dict(zip(keys, made))
        return [(*worded[key], count) for key, count in Counter(keys).most_common()]

    def as_dict(self) -> dict[str, object]:
        """Everything, ready for JSON."""
        kept, columns = self._kept(), self.answers.columns.parts
        parts = {
            label: {
                "marks": plain(marks),
                "column": self.answers.header[columns[label]] if label in columns else None,
                **{status.value: self._tally(label)[status] for status in Status},
            }
            for label, marks in self.out_of.items()
        }
        students = [
            {
                "row": script.submission.row,
                "columns": {name: script.submission.cells[i] for name, i in kept.items()},
                "variant": script.submission.variant,
                "parts": {label: _fields(mark) for label, mark in script.parts.items()},
                "total": _number(script.total),
                "review": script.review,
            }
            for script in self.scripts
        ]
        mistakes = [{"part": x, "names": [m.name for m in fit], "students": n} for x, fit, n in self._mistakes()]
        out_of = plain(sum(self.out_of.values(), Decimal(0)))
        return {"title": self.title, "marks": out_of, "parts": parts, "mistakes": mistakes, "students": students}

    def document(self) -> Document:
        rows = []
        for label, marks in self.out_of.items():
            tally, earned = self._tally(label), self._earned(label)
            counts = [str(tally[status]) for status in Status]
            rows.append([label, str(plain(marks)), *counts, "" if earned is None else f"{earned:.0%}"])
        header = "Part", "Marks", "Right", "Follow-through", "Wrong", "Blank", "Review", "Earned"
        blocks = self._opening(), table(header, rows, range(1, len(header))), *self._lessons(), *self._for_a_person()
        return Document((f"{self.title}: marks",), blocks)

    def _opening(self) -> Block:
        totals = [script.total for script in self.scripts if not script.review and script.total is not None]
        text = f"{plural(len(self.scripts), 'submission')}."
        if totals:
            of = "The mean" if len(totals) == len(self.scripts) else f"Of the {len(totals):,} marked in full, the mean"
            mean = sum(totals, Decimal(0)) / len(totals)
            text += f" {of} is {mean:.1f} out of {plain(sum(self.out_of.values(), Decimal(0)))}."
        return say("{}", text)

    def _lessons(self) -> Iterator[Block]:
        shares = {label: share for label in self.out_of if (share := self._earned(label)) is not None}
        harder = sorted((label for label in shares if shares[label] < max(shares.values())), key=shares.__getitem__)
        if harder:
            hardest = [f"{label} ({shares[label]:.0%})" for label in harder[:_HARDEST]]
            yield say("{}.", listed(hardest), lead="Hardest.")
        if mistakes := self._mistakes()[:_LISTED]:
            rows = [(label, str(count), "; or ".join(m.slip for m in fit)) for label, fit, count in mistakes]
            yield table(("Part", "Students", "Likely mistake"), rows, [1])

    def _for_a_person(self) -> Iterator[Block]:
        if missing := [label for label in self.out_of if label not in self.answers.columns.parts]:
            yield say(
                "No heading names {}; head its column so, and mark again.", listed(missing, "or"), lead="Not marked."
            )
        rows: list[Sequence[str]] = []
        for script in self.scripts:
            if labels := [label for label in script.review if label not in missing]:
                what = script.submission.doubt or " ".join(labels)
                rows.append((str(script.submission.row), quoted(script.submission.student)[1:].rstrip("'\""), what))
        if rows:
            yield table(("Row", "Student", "Needs a person"), rows[:_LISTED])
        if len(rows) > _LISTED:
            yield say("The review column has {} more.", str(len(rows) - _LISTED))


def _fields(mark: Mark) -> dict[str, object]:
    mistakes = [mistake.name for mistake in mark.mistakes]
    return {"marks": _number(mark.marks), "status": mark.status.value, "feedback": mark.feedback, "mistakes": mistakes}
