"""A class's marks: as JSON, and as a summary for the teacher."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from exactbeta.classroom.marking import rereading
from exactbeta.classroom.marking.cells.scheme import Scheme
from exactbeta.classroom.marking.headings import Columns, letter
from exactbeta.classroom.marking.submissions import Submission
from exactbeta.classroom.sheets.class_file import plain
from exactbeta.document.blocks import Block, Document, listed, plural, say, table
from exactbeta.document.display import Displayable
from exactbeta.document.spreadsheet import unused
from exactbeta.mistakes import Mistake

_LISTED = 10  # mistakes, or rows for a person, in a summary that should fit a screen
_HEADING = 56  # characters of one that are shown
_HARDEST = 3  # parts to name


class Status(StrEnum):
    RIGHT = "right"
    FOLLOWS = "follow-through"
    WRONG = "wrong"
    BLANK = "blank"
    REVIEW = "review"
    TYPED = "typed"


@dataclass(frozen=True)
class Mark:
    status: Status
    marks: Decimal | None
    """None where a person is needed."""
    feedback: str
    """Where a person is needed, it is the reason, and is meant for the teacher."""
    mistakes: tuple[Mistake, ...] = ()

    @property
    def for_the_student(self) -> str:
        return "Your teacher will mark this part." if self.marks is None else self.feedback


@dataclass(frozen=True)
class Script:
    """One student's submission, marked."""

    submission: Submission
    parts: Mapping[str, Mark]
    judged: Mapping[str, Mark]
    """What the key made of each cell, before any doubt about the row and any typed mark. Empty if it was not used."""
    doubt: str
    """Why the whole row needs a person, if it does."""

    @property
    def total(self) -> Decimal | None:
        """The total of the parts that were marked, if any was."""
        given = [mark.marks for mark in self.parts.values() if mark.marks is not None]
        return sum(given, Decimal(0)) if given else None

    @property
    def review(self) -> list[str]:
        return [label for label, mark in self.parts.items() if mark.status is Status.REVIEW]

    @property
    def feedback(self) -> str:
        return "\n".join(f"{label}: {mark.for_the_student}" for label, mark in self.parts.items())

    @property
    def notes(self) -> str:
        """For the teacher: why each part needs a person."""
        reasons: dict[str, list[str]] = {}
        for label in self.review:
            reasons.setdefault(self.parts[label].feedback, []).append(label)
        return "\n".join(f"{' '.join(labels)}: {reason}" for reason, labels in reasons.items())


def _number(marks: Decimal | None) -> int | float | None:
    return None if marks is None else plain(marks)


@dataclass(frozen=True, repr=False)
class Marks(Displayable):
    """A class's marks. They display as the teacher's summary."""

    scheme: Scheme
    columns: Columns
    scripts: tuple[Script, ...]
    warnings: Sequence[str]

    @property
    def _left_out(self) -> list[int]:
        """The columns that hold something, and were not read."""
        read, rows = {self.columns.variant, *self.columns.ids, *self.columns.names}, self.scripts
        return [i for i in self.columns.others if i not in read and any(x.submission.cells[i].strip() for x in rows)]

    def kept(self) -> dict[str, int]:
        """The table's other columns, by heading. One whose heading is taken gets a number after it."""
        taken = {*self.scheme.marks, *map(rereading.answer_heading, self.scheme.marks), *rereading.AFTER_THE_PARTS}
        kept = {}
        for i in self.columns.others:
            heading = self.columns.headings[i]
            if rereading.ANSWER.fullmatch(heading.strip().lower()):
                taken.add(heading.strip().lower())
            kept[name := unused(heading, taken)] = i
            taken.add(name.strip().lower())
        return kept

    def _tally(self, label: str) -> Counter[Status]:
        return Counter(script.parts[label].status for script in self.scripts)

    def _earned(self, label: str) -> float | None:
        """The share of the part's marks that its marked answers earned."""
        given = [marks for script in self.scripts if (marks := script.parts[label].marks) is not None]
        return float(sum(given) / (len(given) * self.scheme.marks[label])) if given else None

    def _mistakes(self) -> list[tuple[str, tuple[Mistake, ...], int]]:
        """A part, the mistakes that all lead to one wrong answer, and how many gave it; the commonest first."""
        made = [(label, mark.mistakes) for x in self.scripts for label, mark in x.parts.items() if mark.mistakes]
        keys = [(label, *(mistake.name for mistake in mistakes)) for label, mistakes in made]
        worded = dict(zip(keys, made))
        return [(*worded[key], count) for key, count in Counter(keys).most_common()]

    def as_dict(self) -> dict[str, object]:
        """Everything, ready for JSON."""
        kept, columns = self.kept(), self.columns.parts
        headings, variant = self.columns.headings, self.columns.variant
        parts = {
            label: {
                "marks": plain(marks),
                "column": headings[columns[label]] if label in columns else None,
                **{status.value: self._tally(label)[status] for status in Status},
            }
            for label, marks in self.scheme.marks.items()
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
        return {
            "title": self.scheme.title,
            "marks": self.scheme.total,
            "variant_column": None if variant is None else headings[variant],
            "left_out": [headings[i] for i in self._left_out],
            "warnings": list(self.warnings),
            "parts": parts,
            "mistakes": mistakes,
            "students": students,
        }

    def document(self) -> Document:
        rows, statuses = [], [x for x in Status if x is not Status.TYPED or self.columns.ours]
        for label, marks in self.scheme.marks.items():
            tally, earned = self._tally(label), self._earned(label)
            counts = [str(tally[status]) for status in statuses]
            rows.append([label, str(plain(marks)), *counts, "" if earned is None else f"{earned:.0%}"])
        header = "Part", "Marks", *(status.value.capitalize() for status in statuses), "Earned"
        results = table(header, rows, range(1, len(header)))
        blocks = *self._reading(), self._opening(), results, *self._lessons(), *self._for_a_person()
        return Document((f"{self.scheme.title}: marks",), blocks)

    def _reading(self) -> Iterator[Block]:
        """Which column was read as what, and which were left out."""
        columns, left_out = self.columns, self._left_out
        read = [("Student", i) for i in sorted((*columns.ids, *columns.names))]
        read += [] if columns.variant is None else [("Variant", columns.variant)]
        read += columns.parts.items()
        rows = [(what, letter(i), _bare(columns.headings[i], _HEADING)) for what, i in read]
        yield table(("Read as", "Column", "Heading"), rows)
        if others := [columns.shown(i) for i in left_out if i not in columns.strays]:
            yield say("{}.", ", ".join(others), lead="Left out.")
        if strays := [columns.shown(i) for i in columns.strays]:
            yield say("{}.", ", ".join(strays), lead="Left out, as the sheets have no such part.")
        yield from (say("{}", warning, lead="Warning.") for warning in self.warnings)

    def _opening(self) -> Block:
        totals = [script.total for script in self.scripts if not script.review and script.total is not None]
        text = f"{plural(len(self.scripts), 'submission')}."
        if totals:
            of = "The mean" if len(totals) == len(self.scripts) else f"Of the {len(totals):,} marked in full, the mean"
            mean = sum(totals, Decimal(0)) / len(totals)
            text += f" {of} is {mean:.1f} out of {self.scheme.total}."
        return say("{}", text)

    def _lessons(self) -> Iterator[Block]:
        shares = {label: share for label in self.scheme.marks if (share := self._earned(label)) is not None}
        harder = sorted((label for label in shares if shares[label] < max(shares.values())), key=shares.__getitem__)
        if harder:
            hardest = [f"{label} ({shares[label]:.0%})" for label in harder[:_HARDEST]]
            yield say("{}.", listed(hardest), lead="Hardest.")
        if mistakes := self._mistakes()[:_LISTED]:
            rows = [(label, str(count), "; or ".join(m.slip for m in fit)) for label, fit, count in mistakes]
            yield table(("Part", "Students", "Likely mistake"), rows, [1])

    def _for_a_person(self) -> Iterator[Block]:
        missing = [label for label in self.scheme.marks if label not in self.columns.parts]
        if waiting := [label for label in missing if self._tally(label)[Status.REVIEW]]:
            remedy = f'Name its column, as in --column "{waiting[0]}=HEADING", or type the marks yourself.'
            yield say("No heading names {}. {}", listed(waiting, "or"), remedy, lead="Not marked.")
        rows: list[Sequence[str]] = []
        for script in self.scripts:
            if labels := [label for label in script.review if label not in missing]:
                what = _bare(script.doubt.partition(". ")[0], 200) or " ".join(labels)
                rows.append((str(script.submission.row), _bare(script.submission.student, 40), what))
        if rows:
            yield table(("Row", "Student", "Needs a person"), rows[:_LISTED])
        if len(rows) > _LISTED:
            yield say("The review column has {} more.", str(len(rows) - _LISTED))


def _bare(text: str, width: int) -> str:
    """Someone's text on one short line."""
    return textwrap.shorten(text[: 2 * width], width, placeholder="...") if " " in text[:width] else text[:width]


def _fields(mark: Mark) -> dict[str, object]:
    mistakes = [mistake.name for mistake in mark.mistakes]
    return {"marks": _number(mark.marks), "status": mark.status.value, "feedback": mark.feedback, "mistakes": mistakes}
