"""What `check` returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from exactbeta.checker.policy import Status
from exactbeta.document.blocks import Document, Paragraph, Phrase, say, words
from exactbeta.document.display import Displayable
from exactbeta.mistakes import Mistake
from exactbeta.notation.tree import Expr

_SPECIAL_CASES = {"proportion_for_mean": "prior_left_out"}


@dataclass(frozen=True)
class LineVerdict:
    """One line of working, counted from 1, with its status and the reason for that status."""

    line: int
    status: Status
    reason: Phrase = field(default=(), repr=False)

    @property
    def message(self) -> str:
        return words(self.reason)


@dataclass(frozen=True)
class Side:
    """One side of a relation as it was read, with the sign before it. `tree` is None if it could not be read."""

    line: int
    sign: str
    tree: Expr | None
    text: str
    label: str = ""
    """The words before it, if they say what it is, as in "mean of"."""


@dataclass(frozen=True, repr=False)
class Verdict(Displayable):
    """The verdict on an answer and its working. `correct` is True, False, or None for undecided."""

    correct: bool | None
    summary: Phrase
    """What is said of the final answer."""
    mistakes: tuple[Mistake, ...] = ()
    remarks: tuple[Phrase, ...] = ()
    answer: bool | None = None
    """Whether the final answer is right."""
    line: int | None = None
    """The first line with an equation that was evaluated and is false."""
    suspect: int | None = None
    """A guess at the line where a wrong answer starts, if no false equation shows it."""
    lines: tuple[LineVerdict, ...] = ()
    arithmetic: bool | None = None
    """Whether each step follows from the one before."""
    method: str | None = None
    """The method that the working was recognised to follow."""
    report: tuple[Paragraph, ...] = ()
    """What is said of the lines."""
    read: tuple[Side, ...] = field(default=(), compare=False)
    """The working's mathematics, as it was read."""

    def __bool__(self) -> bool:
        return self.correct is True

    @property
    def advice(self) -> tuple[Mistake, ...]:
        """The mistakes, without one that only says more loosely what another says."""
        looser = {_SPECIAL_CASES.get(mistake.name) for mistake in self.mistakes}
        return tuple(mistake for mistake in self.mistakes if mistake.name not in looser)

    def document(self) -> Document:
        lead = {True: "Correct.", False: "Not correct.", None: "Undecided."}[self.correct]
        blocks = [say("{}", self.summary, lead=lead), *self.report, *(say("{}", x) for x in self.remarks)]
        if len(self.advice) > 1:
            blocks.append(say("More than one known mistake leads to this value."))
        return Document((), (*blocks, *(say("{}", mistake.message) for mistake in self.advice)))

    def as_dict(self) -> dict[str, object]:
        """The verdict, ready for JSON."""
        report = (f"{paragraph.lead} {words(paragraph.parts)}".strip() for paragraph in self.report)
        return {
            "correct": self.correct,
            "line": self.line,
            "suspect": self.suspect,
            "answer": self.answer,
            "arithmetic": self.arithmetic,
            "method": self.method,
            "message": " ".join([words(self.summary), *report, *map(words, self.remarks)]),
            "lines": [{"line": x.line, "status": x.status, "message": x.message} for x in self.lines],
            "mistakes": [{"name": mistake.name, "message": mistake.message} for mistake in self.mistakes],
        }
