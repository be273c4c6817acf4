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
            marked = [part.marks for part in item.problem.parts if part.asked is not None or kind == "essay"]
            add(question, "defaultgrade", Decimal(sum(marked)))
            if kind == "numerical":
                _answers(question, item.entries[0][0])
    return to_xml(quiz)


def _wording(item: QuizItem) -> tuple[str, str]:
    html, problem = MathJax(), item.problem
    if all(part.asked is None for part in problem.parts):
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
    """A blank's weight must be whole, so all are scaled until they are. Only their proportions count."""
    html, parts = MathJax(), item.problem.parts
    shares = [Fraction(part.marks) / max(1, len(entries)) for part, entries in zip(parts, item.entries)]
    scale = math.lcm(*(share.denominator for share in shares))
    for part, entries, share in zip(parts, item.entries, shares):
        yield html.blocks(part.document().blocks)
        for entry in entries:
            options = "~".join(_option(entry, *response) for response in _responses(entry))
            yield f"<p>{html.phrase(entry.instruction.parts)} {{{share * scale}:NUMERICAL:{options}}}</p>"
        if isinstance(part.answer, bool):
            yield f"<p>{{{share * scale}:MULTICHOICE:{'=Yes~No' if part.answer else 'Yes~=No'}}}</p>"
        elif part.asked is None:
            yield html.blocks([say("This part is not marked here. Compare your answer with the solution afterwards.")])


def _option(entry: Entry, fraction: int, value: Decimal | None, feedback: str) -> str:
    """Moodle decodes the feedback's entities once as it imports, so they are written twice over."""
    inert = re.sub(r"[{}~#\\]", lambda sign: f"&#{ord(sign[0])};", escape(escape(feedback)))
    matched = "*" if value is None else f"{value:f}:{entry.tolerance:f}"
    return f"{'=' if fraction else '%0%'}{matched}#{inert}"
