"""The Sheets view: a class's sheets, solutions and key as one download."""

from __future__ import annotations

from collections.abc import Callable

from exactbeta import limits
from exactbeta.classroom import folder
from exactbeta.classroom.problems import demands
from exactbeta.classroom.problems.problem_file import read_problems
from exactbeta.classroom.sheets import codes
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document.blocks import say
from exactbeta.errors import InputError
from exactbeta.progress import Progress
from exactbeta.reading.files.text import decode
from exactbeta.reading.values import inputs
from exactbeta.web.messages import FieldError, Reply, Request, blaming, download, file_name, zipped
from exactbeta.web.views import markup

_EXAMPLE_SEED = 0
_QUIZ_SERVICES = {"moodle": "Moodle", "canvas": "Canvas"}

FORMATS = {
    "pdf": "PDF",
    "html": "HTML",
    "latex": "LaTeX",
    "typst": "Typst",
    "markdown": "Markdown",
    "text": "Text",
    "moodle": "A quiz for Moodle",
    "canvas": "A quiz for Canvas",
}


def _questions(request: Request) -> str | None:
    """The text of the teacher's problems, if they are the source."""
    if request.text("source") == "own":
        return request.text("questions")
    if request.text("source") != "file":
        return None
    with blaming("problems"):
        if "file" not in request:
            raise InputError("choose a TOML file of problems, or a file with one QUESTION a line")
        file = request.upload("file")
        return decode(file.content, file.name)


def _maker(request: Request, seed: int) -> tuple[Callable[[int], Worksheet], int, int]:
    """A function that makes each variant; the seed, which is `seed` if none was typed; and how many variants."""
    with blaming("variants"):
        variants = request.whole("variants", "the number of sheets", 1, limits.VARIANTS)
    if request.text("seed").strip():
        with blaming("seed"):
            seed = request.whole("seed", "the seed", 0, 2**64)
    questions, topics = _questions(request), request.texts("topics")

    def drawn(variant: int) -> Worksheet:
        if questions is not None:
            with blaming("problems" if request.text("source") == "file" else "source"):
                sheet = Worksheet.from_text(questions, seed, variant)
            if read_problems(questions).by_lines and variants > 1:
                raise FieldError("variants", "a file of QUESTIONs makes one sheet; ask for 1, or use TOML to vary it")
            return sheet
        if not topics:
            raise FieldError("every-topic", "choose at least one topic")
        with blaming("length"):
            count = request.whole("length", "the number of problems", 1, limits.PROBLEMS)
            return Worksheet.generate(count, seed, variant, topics, request.text("level"))

    def make(variant: int) -> Worksheet:
        sheet = drawn(variant)
        sheet.title = request.text("heading").strip() or sheet.title
        return sheet

    return make, seed, variants


def on_preview(request: Request) -> Reply:
    sheet = _maker(request, _EXAMPLE_SEED)[0](1)
    shown = markup.titled(sheet.document())
    if sheet.seed is not None and not request.text("seed").strip():
        shown = (
            markup.blocks([say("This is an example. The download draws its own problems, from a secret seed.")]) + shown
        )
    return {"html": {"preview": shown}}


def on_sheets(request: Request) -> Reply:
    make, seed, variants = _maker(request, codes.secret_seed())
    format, sheets = inputs.choice(request.text("format"), "format", tuple(FORMATS)), []
    with Progress("choosing", variants) as progress:
        for variant in range(1, variants + 1):
            sheets.append(make(variant))
            progress.advance()
    files = folder.files(sheets, format, bool(request.text("space")))
    with blaming("format"):
        content = zipped(files)
    name = file_name(sheets[0].title, f"{sheets[0].code.partition('-')[0]}.zip")
    if format in _QUIZ_SERVICES:
        service = _QUIZ_SERVICES[format]
        notes = [f"Import {next(iter(files))}, from {name}, into {service}. {service} marks the quiz itself."]
    else:
        notes = [f"The download, {name}, has {len(files)} files. Keep it: answers are marked from it."]
        notes += demands.notes(sheets[0].problems)
    if sheets[0].seed is not None:
        notes.append(f"The seed is {seed}. Keep it from the students: it makes these sheets and solutions again.")
    if (questions := _questions(request)) is not None:
        notes += read_problems(questions).notes(seed, variants)
    made = markup.blocks([say("{}", note) for note in notes])
    return download(name, content) | {"html": {"made": made}, "markable": format not in _QUIZ_SERVICES}
