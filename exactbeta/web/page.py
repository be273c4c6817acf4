"""The page's files. Its example is worked beforehand, so that there is something to read while Python starts."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from importlib import resources
from importlib.util import find_spec
from string import Template

from exactbeta import limits
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document import html
from exactbeta.version import __version__
from exactbeta.web.messages import Request
from exactbeta.web.views import compare, markup, sheets
from exactbeta.web.views.form import LETTERS, Form
from exactbeta.web.views.question_menu import EXAMPLES, GROUPS, MENU, NUMBERS, fields_shown

_USUAL_CLASS_SIZE = 30  # students, as a first guess at the number of sheets
_EXAMPLE_FORM = json.loads(json.dumps(asdict(Form())))


def warm_up_requests() -> list[dict[str, object]]:
    """Requests that between them import what the page commonly needs. The first is the example's answer."""
    given = {"form": _EXAMPLE_FORM, "working": "B(5,4) = \\frac{1}{280} \\approx 0.00357\nP(X > Y) = 23/70"}
    given |= {"topic": TOPICS[0], "difficulty": DIFFICULTIES[0], "problem": "1"}
    return [{"action": action, **given} for action in ("answer", "table", "steps", "plot", "check", "problem")]


def files(questions: str | None = None, runtime: Mapping[str, object] | None = None) -> dict[str, bytes]:
    """The page's files, by name. `questions` is a teacher's file, and `runtime` describes a static site's Python."""
    folder = resources.files("exactbeta.web") / "static"
    found = {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.startswith(".")}
    guard = found.pop("guard.js").decode().replace("\r\n", "\n")
    settings = {
        "form": _EXAMPLE_FORM,
        "fields": {key: fields_shown(key) for key in MENU},
        "letters": list(LETTERS),
        "fileBytes": limits.PAGE_FILE_BYTES,
        "variants": limits.VARIANTS,
        "questions": questions or "",
    }
    filled = Template(found["index.html"].decode()).substitute(
        _worked_example() | _problem_menus(questions) | _question_controls(),
        formats=markup.options(sheets.FORMATS.items(), "pdf" if runtime or find_spec("typst") else "html"),
        guard=guard,
        guard_hash=base64.b64encode(hashlib.sha256(guard.encode()).digest()).decode(),
        licences=' · <a href="licences.html">Licences</a>' if runtime else "",
        style=html.STYLE,
        version=__version__,
        settings=_script_json(settings),
        runtime=_script_json(runtime),
    )
    return found | {"index.html": filled.encode()}


def _problem_menus(questions: str | None) -> dict[str, str]:
    """The menus of problems. A teacher's come first, and drawing them finds any fault before a student does."""
    topics = [(topic, topic.replace("-", " ").capitalize()) for topic in TOPICS]
    sources = [("topics", "Drawn from the topics"), ("file", "From a file of mine")]
    menu, variants = markup.options(topics), _USUAL_CLASS_SIZE
    if questions is not None:
        sheet = Worksheet.from_text(questions, seed=1)
        own = markup.options((str(n), f"Problem {n}") for n in range(1, len(sheet.problems) + 1))
        menu = f'<optgroup label="{html.escape(sheet.title)}">{own}</optgroup><optgroup label="More">{menu}</optgroup>'
        sources.insert(0, ("own", sheet.title))
        variants = 1 if sheet.seed is None else _USUAL_CLASS_SIZE
    ticks = (
        f'<label class="tick"><input type="checkbox" name="topics" data-list value="{key}" checked>{name}</label>'
        for key, name in topics
    )
    return {
        "topics": menu,
        "ticks": "".join(ticks),
        "difficulties": markup.options(((level, level.capitalize()) for level in DIFFICULTIES), "medium"),
        "sources": markup.options(sources),
        "variants": str(variants),
    }


@cache
def _worked_example() -> dict[str, str]:
    """The worked example, by the id of each place on the page."""
    request = Request({"form": _EXAMPLE_FORM})
    slots: dict[str, str] = {}
    for action in (compare.on_answer, compare.on_table, compare.on_steps, compare.on_plot):
        pieces = action(request)["html"]
        assert isinstance(pieces, dict)
        slots |= pieces
    return slots


def _question_controls() -> dict[str, str]:
    """The menu of questions, the boxes for their numbers, and the examples of typed questions."""
    menu = []
    for title, group in GROUPS.items():
        entries = markup.options((key, question.label) for key, question in group.items())
        menu.append(f'<optgroup label="{title}">{entries}</optgroup>')
    numbers = (
        f'<div class="field" data-field="{key}" hidden><label for="{key}">{label}</label>'
        f'<input id="{key}" name="{key}"></div>'
        for key, label in NUMBERS.items()
    )
    examples = (f'<button type="button" class="quiet">{html.escape(text)}</button>' for text in EXAMPLES)
    return {"menu": "".join(menu), "numbers": "".join(numbers), "examples": "".join(examples)}


def _script_json(value: object) -> str:
    """JSON for a script element, which only a < could end."""
    return json.dumps(value).replace("<", "\\u003c")
