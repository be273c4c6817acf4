"""The Practise view: one problem, a box for each answer, hints one at a time, and the solution."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from exactbeta import limits
from exactbeta.checker.checking import check
from exactbeta.checker.verdict import Verdict
from exactbeta.classroom.marking.cells.judging import judge
from exactbeta.classroom.problems import answers
from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.problems.problem_file import read_problems
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document.blocks import Phrase, phrase, say
from exactbeta.errors import InputError
from exactbeta.explainer import explain
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.results.groups import Interval
from exactbeta.web.messages import Reply, Request, blaming
from exactbeta.web.views import markup

_SEED = 271_828  # not one that a teacher would type, so that practice does not hand out a class's solutions


class _Box(NamedTuple):
    label: Phrase
    asked: Wanted
    example: str = "a fraction or a decimal"


def _problem(request: Request) -> Problem:
    """A topic that is a number is that problem of the teacher's file."""
    topic = request.text("topic")
    with blaming("topic"):
        variant = request.whole("problem", "the problem's number", 1, limits.VARIANTS)
        if not topic.isdecimal():
            return Worksheet.generate(1, _SEED, variant, topic, request.text("difficulty")).problems[0]
        questions = request.text("questions")
        position = request.whole("topic", "the problem", 1, len(read_problems(questions).places))
        return Worksheet.from_text(questions, _SEED, variant).problems[position - 1]


def _boxes(part: Part) -> list[_Box]:
    asked = part.asked
    if asked is None:
        return []
    for kinds, example in ((Claim, "yes or no"), (BetaMarginal, "Beta(a, b)"), (Interval, "(lower, upper)")):
        if isinstance(asked, kinds):
            return [_Box((), asked, example)]
    numbers = answers.numbers(asked)
    return [_Box(label if len(numbers) > 1 else (), value) for label, value in numbers]


def _hints(part: Part, given: set[str]) -> list[str]:
    """Those that an earlier part gave are left out, unless there are no others."""
    if part.asked is None or isinstance(part.asked, Claim):
        return []
    try:
        hints = [markup.blocks(step.blocks) for step in explain(part.asked, part.method, "hint")]
    except InputError:  # a distribution that was given has nothing to derive
        return []
    fresh = [hint for hint in hints if hint not in given]
    given.update(hints)
    return fresh or hints


def _reply(number: int, box: _Box, part: Part) -> str:
    label = f'<label for="box-{number}">{markup.phrase(box.label)}</label>'
    if not box.label:
        label = f'<label for="box-{number}" class="unseen">Your answer {part.bracketed}</label>'
    return (
        f'<form class="field reply">{label}<input id="box-{number}" placeholder="{box.example}" autocomplete="off" '
        f'autocapitalize="off" spellcheck="false"><button>Check</button>'
        f'<div id="mark-{number}" aria-live="polite"></div></form>'
    )


def on_problem(request: Request) -> Reply:
    problem, numbers = _problem(request), itertools.count()
    written = [markup.blocks(problem.story)]
    given: set[str] = set()
    for part in problem.parts:
        written += ['<div class="part">', markup.blocks(part.document().blocks)]
        written += [_reply(next(numbers), box, part) for box in _boxes(part)]
        if hints := _hints(part, given):
            clues = (f'<div class="clue" hidden><span>Hint {n}</span>{hint}</div>' for n, hint in enumerate(hints, 1))
            written += ['<div aria-live="polite">', *clues, '</div><button class="quiet hinting">Give a hint</button>']
        written.append("</div>")
    return {"html": {"problem": "".join(written)}}


def _yes_or_no(claim: Claim, text: str) -> Verdict:
    if (correct := judge(claim, text).correct) is None:
        raise InputError("answer yes or no")
    return Verdict(correct, phrase("{}: {}.", "Yes" if claim.holds else "No", claim.reason()))


def on_attempt(request: Request) -> Reply:
    """The reason for a wrong answer gives the right one, so it stays folded until it is asked for."""
    boxes = [box for part in _problem(request).parts for box in _boxes(part)]
    number = request.whole("box", "the box", 0, len(boxes) - 1)
    asked, text = boxes[number].asked, request.text("answer")
    with blaming(f"box-{number}"):
        verdict = _yes_or_no(asked, text) if isinstance(asked, Claim) else check(asked, text)
    shown = markup.blocks(verdict.document().blocks)
    if verdict.correct is False:
        advice = [say("{}", mistake.message) for mistake in verdict.advice]
        shown = markup.blocks([say("", lead="Not correct."), *advice]) + (
            f"<details><summary>Show why, with the answer</summary>{shown}</details>"
        )
    return {"html": {f"mark-{number}": markup.judged(verdict.correct, shown)}}


def on_solution(request: Request) -> Reply:
    steps = _problem(request).solution
    return {"html": {"solution": f"<h2>Solution</h2>{markup.blocks(steps.document().blocks)}"}}
