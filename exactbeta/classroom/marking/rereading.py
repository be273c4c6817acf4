"""The columns that `mark` adds to a table of answers, and what a teacher has typed in them.

This is a stored format. A part's mark stands under its label, beside "LABEL answer". The column "automatic marks" lists
the marks that were not a person's, as in "1a=1 1b=0 total=1". Any other mark was typed.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import Cells

TOTAL, COMMENT, AUTOMATIC, SHIFTED = "total", "comment", "automatic marks", "cells out of place"
AFTER_THE_PARTS = TOTAL, "review", "notes", COMMENT, "feedback", AUTOMATIC, SHIFTED

ANSWER = re.compile(r"(\d+[a-z]?) answer")

_NUMBER = r"\d{1,6}(?:[.,]\d{1,20})?|[.,]\d{1,20}"
_HUNDREDTH = Decimal("0.01")


def answer_heading(label: str) -> str:
    return f"{label} answer"


def record(marks: Mapping[str, Decimal]) -> str:
    """The cell under "automatic marks"."""
    return " ".join(f"{label}={mark.normalize():f}" for label, mark in marks.items())


@dataclass(frozen=True)
class Entered:
    """What one row of a file of marks holds besides its answers."""

    typed: Mapping[str, Decimal] = field(default_factory=dict)
    automatic: Mapping[str, Decimal] = field(default_factory=dict)
    """The marks that an earlier run gave, and that were left as they were."""
    comment: str = ""
    shifted: str = ""


def entered(text: Mapping[str, str], out_of: Mapping[str, Decimal]) -> Entered:
    """`text` has a row's cells in the columns that `mark` added, by heading."""
    recorded = {x: _number(mark) for x, mark in re.findall(rf"(\w+)=({_NUMBER})", text.get(AUTOMATIC, ""))}
    marks = {label: _mark(text[label], label, most) for label, most in out_of.items() if text[label]}
    added = sum(marks.values(), Decimal(0))
    if re.fullmatch(_NUMBER, total := text[TOTAL]) and _number(total) not in (added, recorded.get(TOTAL)):
        raise InputError(f"the total is {total}, but the marks add up to {added}; change the mark of a part instead")
    automatic = {label: mark for label, mark in marks.items() if recorded.get(label) == mark}
    typed = {label: mark for label, mark in marks.items() if label not in automatic}
    return Entered(typed, automatic, text.get(COMMENT, ""), text.get(SHIFTED, ""))


def own_columns(header: Cells, labels: Sequence[str]) -> tuple[dict[str, int], dict[str, int]] | None:
    """The columns of answers by label, and those that `mark` added by heading. None unless it is a file of marks."""
    places = {heading.strip().lower(): i for i, heading in enumerate(header)}
    theirs = [found[1] for x in places if (found := ANSWER.fullmatch(x))]
    if TOTAL not in places or not any(label in places for label in theirs):
        return None
    if odd := [x for x in theirs if x not in labels] + [x for x in labels if x not in places]:
        raise InputError(
            f"this file of marks and these sheets do not both have a part {odd[0]}; give the folder that it was marked "
            "with, and keep the column of every part"
        )
    answers = {label: places[answer_heading(label)] for label in labels if label in theirs}
    return answers, {x: places[x] for x in (*labels, *AFTER_THE_PARTS) if x in places}


def _number(text: str) -> Decimal:
    number = Decimal(text.replace(",", "."))
    return number.quantize(_HUNDREDTH) if len(text) > 12 else number  # that many digits are a float's


def _mark(text: str, label: str, most: Decimal) -> Decimal:
    if not re.fullmatch(_NUMBER, text) or _number(text) > most:
        raise InputError(f"the mark for {label} is {quoted(text)}; type a number from 0 to {most}, or leave it empty")
    return _number(text)
