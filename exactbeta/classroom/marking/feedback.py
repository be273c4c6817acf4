"""A page for each student: their answers, marks and feedback, and nothing that is meant for the teacher."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from exactbeta.classroom.marking.cells.scheme import Scheme, StoredPart
from exactbeta.classroom.marking.report import Marks, Script, Status
from exactbeta.classroom.sheets.class_file import plain
from exactbeta.document.blocks import Block, Document, Section, say
from exactbeta.document.files import Makers
from exactbeta.document.formats import to_bytes

_NAME_LENGTH = 60  # characters, so that a file's name fits in 255 bytes


def pages(marks: Marks) -> Makers:
    """Each student's page, by the name of its file. An empty attempt that could not be marked gets none."""
    found: dict[str, Document] = {}
    for script in marks.scripts:
        submission = script.submission
        if submission.is_empty and script.total is None:
            continue
        ids = sorted((submission.cells[i] for i in submission.ids), key=lambda text: "@" not in text)
        who = " ".join(dict.fromkeys([*(text.strip() for text in ids[:1]), submission.student]))
        stem = re.sub(r"[^\w@.+-]+", "-", who).lower()[:_NAME_LENGTH].strip(".-") or "row"
        while stem in found or stem == "row":
            stem += f"-{submission.row}"
        found[stem] = Document((f"{marks.scheme.title}: feedback",), tuple(_blocks(script, marks.scheme)))
    return {f"{stem}.html": partial(to_bytes, page, "html") for stem, page in found.items()}


def _blocks(script: Script, scheme: Scheme) -> Iterator[Block]:
    submission = script.submission
    if submission.student:
        yield say("{}", submission.student, lead="Student:")
    waiting = f" so far. Not marked yet: {', '.join(script.review)}" if script.review else ""
    yield say("{}", f"{plain(script.total or 0)} out of {scheme.total}{waiting}.", lead="Total:")
    if submission.entered.comment:
        yield say("{}", submission.entered.comment, lead="From your teacher:")
    # With a doubt about the row, the student may not have had this variant.
    known = submission.variant is not None and not script.doubt
    parts = {part.label: part for part in scheme.variants[submission.variant or 0]} if known else {}
    for label, mark in script.parts.items():
        earned = "not marked yet" if mark.marks is None else f"{plain(mark.marks)} out of {plain(scheme.marks[label])}"
        yield Section(f"Part {label}: {earned}", tuple(_part(script, label, parts.get(label))))


def _part(script: Script, label: str, part: StoredPart | None) -> Iterator[Block]:
    mark = script.parts[label]
    if part and part.text:
        yield say("{}", part.text, lead="Question:")
    if mark.status is not Status.BLANK:
        lines = script.submission.answers.get(label, "").strip().removeprefix("'").splitlines()
        yield from (say("{}", line, lead="" if k else "Your answer:") for k, line in enumerate(lines) if line.strip())
    yield say("{}", mark.for_the_student)
    is_short = part and part.ask and mark.status is Status.TYPED and mark.marks != part.marks
    if part and is_short and "The answer is" not in mark.feedback:
        yield say("The answer is {}.", part.answer)
