"""The page's files. Its example is worked beforehand, so that there is something to read while Python starts."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict
from importlib import resources
from importlib.util import find_spec
from string import Template

from exactbeta import limits
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document import html
from exactbeta.version import __version__
from exactbeta.web.messages import Request
from exactbeta.web.views import compare, markup, opened_file, sheets
from exactbeta.web.views.form import LETTERS, Form
from exactbeta.web.views.question_menu import GROUPS

_CLASS = 30  # students, as a first guess at the number of sheets
_EXAMPLE = json.loads(json.dumps(asdict(Form())))


def rehearsals() -> list[dict[str, object]]:
    """Requests that between them import what the page commonly needs. The first is the example's answer."""
    given = {"form": _EXAMPLE, "working": "B(5,4) = \\frac{1}{280} \\approx 0.00357\nP(X > Y) = 23/70"}
    given |= {"topic": TOPICS[0], "difficulty": DIFFICULTIES[0], "problem": "1"}
    return [{"action": action, **given} for action in ("answer", "table", "steps", "plot", "check", "problem")]


def files(questions: str | None = None, runtime: Mapping[str, object] | None = None) -> dict[str, bytes]:
    """By name. `questions` is a teacher's file. `runtime` describes a static site's Python; else there is a server."""
    folder = resources.files("exactbeta.web") / "static"
    found = {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.startswith(".")}
    settings = {
        "form": _EXAMPLE,
        "link": Form().link(),
        "letters": list(LETTERS),
        "fileBytes": limits.PAGE_FILE_BYTES,
        "variants": limits.VARIANTS,
        "questions": questions or "",
    }
    filled = Template(found["index.html"].decode()).substitute(
        _example() | _menus(questions),
        asks=_asks(),
        formats=markup.options(sheets.FORMATS.items(), "pdf" if runtime or find_spec("typst") else "html"),
        reading=opened_file.fields(),
        style=html.STYLE,
        version=__version__,
        settings=_data(settings),
        runtime=_data(runtime),
    )
    return found | {"index.html": filled.encode()}


def _menus(questions: str | None) -> dict[str, str]:
    """A teacher's problems come first. Drawing their first sheet finds any fault in the file before a student does."""
    topics = [(topic, topic.replace("-", " ").capitalize()) for topic in TOPICS]
    sources = [("topics", "Drawn from the topics"), ("file", "From a file of mine")]
    menu, variants = markup.options(topics), _CLASS
    if questions is not None:
        sheet = Worksheet.from_text(questions, seed=1)
        own = markup.options((str(n), f"Problem {n}") for n in range(1, len(sheet.problems) + 1))
        menu = f'<optgroup label="{html.escape(sheet.title)}">{own}</optgroup><optgroup label="More">{menu}</optgroup>'
        sources.insert(0, ("own", sheet.title))
        variants = 1 if sheet.seed is None else _CLASS
    ticks = (f'<label class="tick"><input type="checkbox" value="{key}" checked>{name}</label>' for key, name in topics)
    return {
        "topics": menu,
        "ticks": "".join(ticks),
        "difficulties": markup.options(((level, level.capitalize()) for level in DIFFICULTIES), "medium"),
        "sources": markup.options(sources),
        "variants": str(variants),
    }


def _example() -> dict[str, str]:
    request, slots = Request({"form": _EXAMPLE}), {"q": html.escape(Form().link()["q"])}
    for action in (compare.on_answer, compare.on_table, compare.on_steps, compare.on_plot):
        pieces = action(request)["html"]
        assert isinstance(pieces, dict)
        slots |= pieces
    return slots


def _asks() -> str:
    written = []
    for title, group in GROUPS.items():
        written.append(f'<optgroup label="{title}">')
        for key, ask in group.items():
            fields = html.escape(json.dumps({name: field._asdict() for name, field in ask.fields.items()}))
            written.append(
                f'<option value="{key}" data-arms="{ask.fewest_arms}" data-fields="{fields}">{ask.label}</option>'
            )
        written.append("</optgroup>")
    return "".join(written)


def _data(value: object) -> str:
    """JSON for a script element, which only a < could end."""
    return json.dumps(value).replace("<", "\\u003c")
