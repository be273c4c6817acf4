"""Each student's marks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import partial

from exactbeta.classroom import resembling
from exactbeta.classroom.marking import fit_to_key, follow_through, wrong_variant
from exactbeta.classroom.marking.cells.judging import Judgement, is_no_answer, judge_in_form, read
from exactbeta.classroom.marking.cells.scheme import Scheme, StoredPart, read_scheme
from exactbeta.classroom.marking.follow_through import Alternative
from exactbeta.classroom.marking.processes import mapped
from exactbeta.classroom.marking.report import Mark, Marks, Script, Status
from exactbeta.classroom.marking.students_values import GUESSES, Earlier
from exactbeta.classroom.marking.submissions import Submission, read_submissions
from exactbeta.classroom.marking.table import read_answers
from exactbeta.classroom.problems.answers import stated
from exactbeta.classroom.problems.claims import Claim
from exactbeta.document.blocks import listed, words
from exactbeta.model.results.result import Result
from exactbeta.progress import Progress

_WORTH_SHARING = 20_000  # characters of answers, which take about a second
_A_CELL = 15  # characters of working that take as long as one plain answer


def mark_class(
    class_json: bytes,
    answers: bytes,
    name: str = "the table of answers",
    columns: Mapping[str, str] | None = None,
    processes: int = 1,
) -> Marks:
    """`answers` is a CSV or xlsx file, with a row for each student; `name` is what errors call it.

    `columns` has the heading of any part, of "variant" or of "id". A large class is shared among the `processes`.
    """
    scheme = read_scheme(class_json)
    found, rows = read_answers(answers, name, scheme, columns or {})
    submissions = read_submissions(found, scheme, rows)
    fit_to_key.check_codes(submissions, scheme)
    work = sum(_A_CELL + len(cell) for submission in submissions for cell in submission.answers.values())
    scripts = []
    with Progress("marking", len(submissions)) as progress:
        for script in mapped(partial(_script, scheme), submissions, min(processes, 1 + work // _WORTH_SHARING)):
            scripts.append(script)
            progress.advance()
    return Marks(scheme, found, tuple(scripts), fit_to_key.misfits(found, scheme, scripts))


def _script(scheme: Scheme, submission: Submission) -> Script:
    variant, doubt, judged = submission.variant, submission.doubt, {}
    if not doubt and variant is not None:
        parts = scheme.variants[variant]
        judged = _marks(parts, submission.answers, submission.is_shared)
        doubt = wrong_variant.for_another_variant(scheme, variant, submission.answers, judged)
    if doubt:
        marks = dict.fromkeys(scheme.marks, _for_a_person(doubt))
    else:
        moved = wrong_variant.in_another_column(parts, submission, judged)
        marks = {part.label: _whole_part(part, judged[part.label], moved) for part in parts}
    # A typed mark is final. So is one that the teacher left standing, if a spreadsheet has since spoilt its answer.
    entered = submission.entered
    standing = {x: given for x, given in entered.automatic.items() if marks[x].marks is None and not doubt}
    for label, given in {**standing, **entered.typed}.items():
        found = marks[label]
        stands = found.status is Status.WRONG and given < scheme.marks[label]  # part marks leave the diagnosis true
        marks[label] = Mark(Status.TYPED, given, f"Marked by your teacher. {found.feedback if stands else ''}".strip())
    return Script(submission, marks, judged, doubt)


def _whole_part(part: StoredPart, mark: Mark, moved: str) -> Mark:
    """The mark of a part, given that of its value. `moved` is why the row's answers may be in the wrong columns."""
    if moved and not (mark.marks and part.floats):
        return _for_a_person(moved)
    if part.needs_a_person and mark.status not in (Status.BLANK, Status.REVIEW):
        return _for_a_person(f"{part.needs_a_person}. The value alone: {mark.feedback}")
    return mark


def _marks(parts: Sequence[StoredPart], cells: Mapping[str, str], is_shared: bool) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    answered: list[Earlier] = []
    for part in parts:
        if part.label not in cells:
            answered.append(Earlier(part, "", _for_a_person("the table has no column for it")))
        elif is_no_answer(part, cells[part.label]):
            marks[part.label] = Mark(Status.BLANK, Decimal(0), "No answer.")
            continue
        else:
            earlier = [x for x in answered if x.part.givens is part.givens]
            answered.append(_marked(part, cells[part.label], earlier, is_shared))
        marks[part.label] = answered[-1].mark
    return marks


def _for_a_person(reason: str) -> Mark:
    return Mark(Status.REVIEW, None, f"Needs a person: {reason.rstrip('.')}.")


def _marked(part: StoredPart, cell: str, earlier: Sequence[Earlier], is_shared: bool) -> Earlier:
    reading = read(part, cell)
    text, asides = reading.text, reading.asides
    if isinstance(part.asked, str) or reading.doubt:
        return Earlier(part, text, _for_a_person(reading.doubt or str(part.asked)))
    judged = judge_in_form(part.asked, text, part.options)
    if judged.correct:
        return Earlier(part, text, Mark(Status.RIGHT, part.marks, judged.message), part.asked, asides)
    doubt = ""
    for other in follow_through.alternatives(part, earlier):
        number = other.asked if isinstance(other.asked, Result) and not other.asked.symbolic else None
        if number is not None and resembling.rules_out(text, abs(float(number))):
            continue
        given = judge_in_form(other.asked, text, part.options)
        if given.correct:
            mark = _unearned(part, text, other.sources, is_shared) or _follows(part, other)
            return Earlier(part, text, mark, other.asked, asides, other.slip)
        if given.correct is None:
            doubt = f"it may follow from the answer to {_labels(other.sources)}, but {given.message}"
    if judged.correct is False and (source := follow_through.repeated(earlier, judged.mistakes)):
        how = f"Right apart from the same slip as in {source.part.label}"
        return Earlier(part, text, _unearned(part, text, [source], is_shared) or _earned(part, how), None, asides)
    return Earlier(part, text, _unfollowed(part, earlier, judged, doubt), None, asides)


def _unearned(part: StoredPart, text: str, sources: Sequence[Earlier], is_shared: bool) -> Mark | None:
    """A person decides on an answer that follows from earlier ones, unless it took work on the student's own sheet."""
    final = resembling.ranges(text[-resembling.END :])[-1:] if isinstance(part.asked, Result) else []
    if all(x.is_right for x in sources):
        return None
    if is_shared:
        why = "the same answers were sent for another variant"
    elif unlikely := [x for x in sources if not x.is_believable]:
        why = f"no known or small slip in this student's numbers explains {_labels(unlikely)}"
    elif isinstance(part.asked, Claim) and not any(x.truths for x in sources):
        why = "the student gave no number for this yes or no"
    elif any(resembling.holds_all(final, [guess]) for guess in GUESSES):
        why = "that leaves an answer that takes no work"
    else:
        return None
    return _for_a_person(f"it follows from the answer to {_labels(sources)}, but {why}. The key has {part.answer}")


def _unfollowed(part: StoredPart, earlier: Sequence[Earlier], judged: Judgement, doubt: str) -> Mark:
    """The mark of an answer that is not the true one, nor one that the student's own values lead to."""
    if judged.correct is None:
        return _for_a_person(judged.message)
    if not doubt and (sources := follow_through.unsettled(part, earlier)):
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
