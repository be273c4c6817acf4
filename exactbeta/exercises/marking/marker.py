"""Each student's marks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from exactbeta.document.blocks import listed, words
from exactbeta.exercises.answers import stated
from exactbeta.exercises.marking import following
from exactbeta.exercises.marking.following import Alternative
from exactbeta.exercises.marking.judging import Judgement, is_no_answer, judge, judge_reading, read
from exactbeta.exercises.marking.own import Earlier
from exactbeta.exercises.marking.report import Mark, Marks, Script, Status
from exactbeta.exercises.marking.scheme import StoredPart, read_scheme
from exactbeta.exercises.marking.table import Answers, Submission, read_answers
from exactbeta.exercises.marking.variants import Variants
from exactbeta.progress import Progress


def mark_class(class_json: bytes, answers: bytes, name: str = "the table of answers") -> Marks:
    """`answers` is a CSV or xlsx file, with a row for each student; `name` is what errors call it."""
    scheme = read_scheme(class_json)
    table = read_answers(answers, name, scheme)
    scripts, variants = [], Variants(scheme)
    with Progress("marking", len(table.submissions)) as progress:
        for submission in table.submissions:
            scripts.append(_script(submission, table, variants))
            progress.advance()
    return Marks(scheme.title, scheme.marks, table, tuple(scripts))


def _script(submission: Submission, table: Answers, variants: Variants) -> Script:
    doubt = submission.doubt
    if not doubt and submission.variant is not None:
        cells = {label: submission.cells[i] for label, i in table.columns.parts.items()}
        marks = _marks(variants.scheme.variants[submission.variant], cells)
        if not (doubt := variants.doubt(submission.variant, cells, marks)):
            return Script(submission, marks)
    return Script(replace(submission, doubt=doubt), dict.fromkeys(variants.scheme.marks, _for_a_person(doubt)))


def _marks(parts: Sequence[StoredPart], cells: Mapping[str, str]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    answered: list[Earlier] = []
    for part in parts:
        if part.label not in cells:
            answered.append(Earlier(part, "", _for_a_person("the table has no column for it")))
        elif is_no_answer(part, cells[part.label]):
            marks[part.label] = Mark(Status.BLANK, Decimal(0), "No answer.")
            continue
        else:
            answered.append(_marked(part, cells[part.label], [x for x in answered if x.part.givens is part.givens]))
        marks[part.label] = answered[-1].mark
    return marks


def _for_a_person(reason: str) -> Mark:
    return Mark(Status.REVIEW, None, f"Needs a person: {reason.rstrip('.')}.")


def _marked(part: StoredPart, cell: str, earlier: Sequence[Earlier]) -> Earlier:
    reading = read(part, cell)
    judged = judge_reading(part, reading)
    text, asides = reading.text, reading.asides
    if isinstance(part.asked, str) or reading.doubt:
        return Earlier(part, text, _for_a_person(judged.message))
    if judged.correct:
        return Earlier(part, text, Mark(Status.RIGHT, part.marks, judged.message), part.asked, asides)
    doubt = ""
    for other in following.alternatives(part, earlier):
        given = judge(other.asked, text)
        if given.correct:
            return Earlier(part, text, _follows(part, other), other.asked, asides, other.slip)
        if given.correct is None:
            doubt = f"it may follow from the answer to {_labels(other.sources)}, but {given.message}"
    return Earlier(part, text, _unfollowed(part, earlier, judged, doubt), None, asides)


def _unfollowed(part: StoredPart, earlier: Sequence[Earlier], judged: Judgement, doubt: str) -> Mark:
    """The mark of an answer that is not the true one, nor one that the student's own values lead to."""
    if judged.correct is None:
        return _for_a_person(judged.message)
    if source := following.repeated(earlier, judged.mistakes):
        return _earned(part, f"Right apart from the same slip as in {source.part.label}")
    if not doubt and (sources := following.unsettled(part, earlier)):
        why = (
            "a person must read first" if any(x.mark.marks is None for x in sources) else "shows no one value to follow"
        )
        key = judged.message.removeprefix("Not correct. ")
        doubt = f"it is not the key's answer, but it may follow from {_labels(sources)}, which {why}. {key}"
    return _for_a_person(doubt) if doubt else Mark(Status.WRONG, Decimal(0), judged.message, judged.mistakes)


def _labels(sources: Sequence[Earlier]) -> str:
    return words(listed([x.part.label for x in sources]))


def _follows(part: StoredPart, other: Alternative) -> Mark:
    labels = _labels(other.sources)
    if other.slip and any(x.is_posterior for x in other.sources):
        made = words(listed([f"{stated(rate)} for {name}" for name, rate in other.alike.items()]))
        return _earned(part, f"Right given your answer to {labels} and the same {other.slip} of the shapes ({made})")
    if all(x.is_right for x in other.sources):
        return _earned(part, f"Right given your rounded answer to {labels}", "that rounding")
    return _earned(part, f"Right given your answer to {labels}")


def _earned(part: StoredPart, how: str, cause: str = "that slip") -> Mark:
    assert not isinstance(part.asked, str)
    message = f"{how}, so it earns its marks by follow-through. Without {cause}, the answer is {stated(part.asked)}."
    return Mark(Status.FOLLOWS, part.marks, message)
