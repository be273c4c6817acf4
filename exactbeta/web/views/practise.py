"""The Practise view: one problem, a box for each answer, hints one at a time, and the solution."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactbeta import limits
from exactbeta.checker.checking import check
from exactbeta.checker.verdict import Verdict
from exactbeta.classroom.marking.cells.judging import judge_in_form, read
from exactbeta.classroom.marking.cells.scheme import StoredPart, read_scheme
from exactbeta.classroom.problems import answers
from exactbeta.classroom.problems.claims import Claim, Comparison, Integers
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.sheets.class_file import class_json
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document.blocks import Block, Phrase, phrase, say
from exactbeta.errors import InputError
from exactbeta.explainer import explain
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.results.formula import Formula
from exactbeta.model.results.groups import Interval
from exactbeta.web.messages import Reply, Request, blaming
from exactbeta.web.views import markup

_SEED = 271_828  # not one that a teacher would type, so that practice does not hand out a class's solutions


class _Box(NamedTuple):
    """A box for an answer. A part that asks for several numbers has a labelled box for each."""

    label: Phrase
    asked: Wanted | None
    placeholder: str


def _sheet_and_problem(request: Request) -> tuple[Worksheet, Problem]:
    """The problem on show, and its sheet. A topic that is a number is that problem of the teacher's file."""
    topic = request.text("topic")
    with blaming("topic"):
        variant = request.whole("problem", "the problem's number", 1, limits.VARIANTS)
        if not topic.isdecimal():
            sheet = Worksheet.generate(1, _SEED, variant, topic, request.text("difficulty"))
            return sheet, sheet.problems[0]
        sheet = Worksheet.from_text(request.text("questions"), _SEED, variant)
        return sheet, sheet.problems[request.whole("topic", "the problem", 1, len(sheet.problems)) - 1]


def _boxes(part: Part) -> list[_Box]:
    asked = part.asked
    if asked is None:
        return [_Box((), None, "in words")]
    for kinds, placeholder in ((Claim, "yes or no"), (BetaMarginal, "Beta(a, b)"), (Interval, "(lower, upper)")):
        if isinstance(asked, kinds):
            return [_Box((), asked, placeholder)]
    if isinstance(asked, Formula):
        return [_Box((), asked, "a formula")]
    numbers = answers.numbers(asked)
    placeholder = part.options.form or "a fraction or a decimal"
    return [_Box(label if len(numbers) > 1 else (), value, placeholder) for label, value in numbers]


def _hint_blocks(part: Part) -> Iterator[Sequence[Block]]:
    asked = part.asked
    if isinstance(asked, Integers):
        yield [say("Write down both shapes of each distribution, after any update.")]
        yield [say("The answer is yes only if every one of those shapes is an integer.")]
    elif isinstance(asked, Comparison):
        yield [say("Find the number that the question is about. Then compare it with the other value.")]
        for side in (side for side in asked.sides if side.question is not None):
            yield from (step.blocks for step in explain(side, detail="hint"))
    elif asked is not None:
        yield from (step.blocks for step in explain(asked, part.method, "hint"))


def _hints(part: Part, given: set[str]) -> list[str]:
    """A part's hints. Those that an earlier part gave are left out, unless there are no others."""
    try:
        hints = list(dict.fromkeys(map(markup.blocks, _hint_blocks(part))))
    except InputError:  # a distribution that was given has nothing to derive
        return []
    fresh = [hint for hint in hints if hint not in given]
    given.update(hints)
    return fresh or hints


def _box_html(number: int, box: _Box, part: Part) -> str:
    label = f'<label for="box-{number}">{markup.phrase(box.label)}</label>'
    if not box.label:
        label = f'<label for="box-{number}" class="unseen">Your answer {part.bracketed}</label>'
    return (
        f'<form class="field reply">{label}<textarea id="box-{number}" rows="1" placeholder="{box.placeholder}" '
        f'autocomplete="off" autocapitalize="off" spellcheck="false"></textarea><button>Check</button>'
        f'<div id="mark-{number}" aria-live="polite"></div></form>'
    )


def _hints_html(hints: Sequence[str]) -> str:
    hidden = (f'<div class="hint-given" hidden><span>Hint {n}</span>{hint}</div>' for n, hint in enumerate(hints, 1))
    return f'<div aria-live="polite">{"".join(hidden)}</div><button class="quiet give-hint">Give a hint</button>'


def on_problem(request: Request) -> Reply:
    problem, numbers = _sheet_and_problem(request)[1], itertools.count()
    written = [markup.blocks(problem.story)]
    given: set[str] = set()
    for part in problem.parts:
        written += ['<div class="part">', markup.blocks(part.document().blocks)]
        written += [_box_html(next(numbers), box, part) for box in _boxes(part)]
        if hints := _hints(part, given):
            written.append(_hints_html(hints))
        written.append("</div>")
    return {"html": {"problem": "".join(written)}}


def _as_the_marker_has_it(sheet: Worksheet, part: Part) -> StoredPart:
    (parts,) = read_scheme(class_json([sheet])).variants.values()
    return next(stored for stored in parts if stored.label == part.label)


def _verdict(asked: Wanted, text: str, part: StoredPart) -> Verdict:
    """The marker's judgement of one box, in the checker's fuller words where the two agree."""
    reading = read(part, text)
    if reading.doubt:
        raise InputError(f"{reading.doubt}; give that one alone")
    correct = judge_in_form(asked, reading.text, part.options).correct
    if isinstance(asked, Claim):
        if correct is None:
            raise InputError("start with a plain yes or no")
        return Verdict(correct, phrase("{}: {}.", "Yes" if asked.holds else "No", asked.reason()))
    verdict, key = check(asked, reading.text), phrase("The answer is {}.", answers.stated(asked))
    if correct and not verdict.correct:
        return Verdict(True, key)
    if verdict.correct and not correct and part.options.form:
        fault = phrase("The digits are right, but the question asks for the answer {}.", part.options.form)
        return Verdict(None, fault) if correct is None else Verdict(False, key, remarks=(fault,))
    return verdict


def _advice(verdict: Verdict) -> Iterator[Block]:
    """All that can be said of a wrong answer without giving the right one."""
    yield say("", lead="Not correct.")
    if len(verdict.lines) > 1 and verdict.line is not None:
        yield say("Line {} does not hold.", str(verdict.line))
    yield from replace(verdict, report=()).document().blocks[1:]


def on_attempt(request: Request) -> Reply:
    """The verdict on one box. What would give the answer away stays folded until it is asked for."""
    sheet, problem = _sheet_and_problem(request)
    boxes = [(part, box) for part in problem.parts for box in _boxes(part)]
    number = request.whole("box", "the box", 0, len(boxes) - 1)
    (part, box), text = boxes[number], request.text("answer")
    if box.asked is None:
        note = markup.sentences(["Words and sketches are not judged here. Compare yours with the solution."])
        return {"html": {f"mark-{number}": markup.judged(None, note)}}
    stored = _as_the_marker_has_it(sheet, part)
    with blaming(f"box-{number}"):
        verdict = _verdict(box.asked, text, stored)
    correct, shown = verdict.correct, markup.blocks(verdict.document().blocks)
    if correct is False:
        why = markup.blocks([say("{}", verdict.summary), *verdict.report])
        shown = f"{markup.blocks(list(_advice(verdict)))}<details><summary>Show the answer</summary>{why}</details>"
    elif correct and stored.needs_a_person:
        reason = "a person marks this part" if part.options.review else stored.needs_a_person
        rest = say("But {}, and only this much was judged. Compare the rest with the solution.", reason)
        correct, shown = None, markup.blocks([say("{}", verdict.summary, lead="Right so far."), rest])
    return {"html": {f"mark-{number}": markup.judged(correct, shown)}}


def on_solution(request: Request) -> Reply:
    steps = _sheet_and_problem(request)[1].solution
    return {"html": {"solution": f"<h2>Solution</h2>{markup.blocks(steps.document().blocks)}"}}
