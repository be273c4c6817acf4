"""Moodle XML. A problem with one number to enter is a numerical question, and any other is a Cloze question."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from xml.etree.ElementTree import Element

from exactbeta.classroom.quizzes.quiz import Entry, QuizItem
from exactbeta.classroom.quizzes.xml_and_html import TITLE_LENGTH, Groups, MathJax, add, fingerprint, shortened, to_xml
from exactbeta.document.blocks import say
from exactbeta.document.html import escape

# Moodle drops <…> from a category's name and splits it at a slash, so these get look-alikes.
_IN_CATEGORY = str.maketrans("<>/", "＜＞∕")
_RIGHT, _WRONG = "That is right.", "Compare your working with the solution."


def moodle(title: str, groups: Groups) -> bytes:
    quiz, html = Element("quiz"), MathJax()
    tag = f" ({fingerprint(title, groups)[:8]})"
    folder = (shortened(title, TITLE_LENGTH - len(tag)) + tag).translate(_IN_CATEGORY).strip()
    for number, items in enumerate(groups, 1):
        add(add(quiz, "question", type="category"), "category/text", f"$course$/top/{folder}/Problem {number}")
        for item in items:
            kind, text = _wording(item)
            question = add(quiz, "question", type=kind)
            add(question, "name/text", item.name)
            add(add(question, "questiontext", format="html"), "text", text)
            solution = html.blocks(item.problem.solution.document().blocks)
            add(add(question, "generalfeedback", format="html"), "text", solution)
            marked = [part.marks for part, can in zip(item.problem.parts, item.marked) if can or kind == "essay"]
            add(question, "defaultgrade", Decimal(sum(marked)))
            if kind == "numerical":
                _answers(question, item.entries[0][0])
    return to_xml(quiz)


def _wording(item: QuizItem) -> tuple[str, str]:
    html, problem = MathJax(), item.problem
    if not any(item.marked):
        return "essay", html.blocks(problem.document().blocks)
    if list(map(len, item.entries)) == [1]:
        return "numerical", html.blocks([*problem.document().blocks, item.entries[0][0].instruction])
    return "cloze", "\n".join([html.blocks(problem.story), *_cloze(item)]).strip()


def _responses(entry: Entry) -> list[tuple[int, Decimal | None, str]]:
    """The percentage, the value and the feedback. None matches any value."""
    return [(100, entry.key, _RIGHT), *((0, value, feedback) for value, feedback in entry.wrong), (0, None, _WRONG)]


def _answers(question: Element, entry: Entry) -> None:
    for fraction, value, feedback in _responses(entry):
        answer = add(question, "answer", fraction=str(fraction), format="moodle_auto_format")
        add(answer, "text", "*" if value is None else value)
        add(add(answer, "feedback", format="html"), "text", f"<p>{escape(feedback)}</p>")
        add(answer, "tolerance", "0" if value is None else entry.tolerance)


def _cloze(item: QuizItem) -> Iterator[str]:
    html, parts = MathJax(), item.problem.parts
    for part, entries, weights in zip(parts, item.entries, _weights(item)):
        yield html.blocks(part.document().blocks)
        for entry, weight in zip(entries, weights):
            options = "~".join(_option(entry, *response) for response in _responses(entry))
            yield f"<p>{html.phrase(entry.instruction.parts)} {{{weight}:NUMERICAL:{options}}}</p>"
        if not weights:
            yield html.blocks([say("This part is not marked here. Compare your answer with the solution afterwards.")])
        elif not entries:
            yield f"<p>{{{weights[0]}:MULTICHOICE:{'=Yes~No' if part.answer else 'Yes~=No'}}}</p>"


def _weights(item: QuizItem) -> list[list[int]]:
    """The weight of each box of each part. Moodle adds them up, and shows the sum as the marks.

    A weight must be whole and at least 1. So they are the marks if possible, and otherwise a multiple of them.
    """
    boxes = [max(1, len(entries)) if can else 0 for entries, can in zip(item.entries, item.marked)]
    marks = [Fraction(part.marks) if count else Fraction(0) for part, count in zip(item.problem.parts, boxes)]
    scale = math.lcm(*(x.denominator for x in marks))
    scale *= max(math.ceil(count / (x * scale)) for x, count in zip(marks, boxes) if count)
    return [[(int(x * scale) + count - 1 - k) // count for k in range(count)] for x, count in zip(marks, boxes)]


def _option(entry: Entry, fraction: int, value: Decimal | None, feedback: str) -> str:
    """Moodle decodes the feedback's entities once as it imports, so they are written twice over."""
    inert = re.sub(r"[{}~#\\]", lambda sign: f"&#{ord(sign[0])};", escape(escape(feedback)))
    matched = "*" if value is None else f"{value:f}:{entry.tolerance:f}"
    return f"{'=' if fraction else '%0%'}{matched}#{inert}"
