"""The Sheets view: a class's sheets, solutions and key as one download."""

from __future__ import annotations

from exactbeta import limits
from exactbeta.classroom import folder
from exactbeta.classroom.problems import demands
from exactbeta.classroom.problems.problem_file import read_problems
from exactbeta.classroom.sheets import codes
from exactbeta.classroom.sheets.worksheet import Worksheet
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


class _Order:
    """The sheets that a request asks for."""

    def __init__(self, request: Request, seed_if_empty: int) -> None:
        self._request, self.seed = request, seed_if_empty
        with blaming("variants"):
            self.variants = request.whole("variants", "the number of sheets", 1, limits.VARIANTS)
        if request.text("seed").strip():
            with blaming("seed"):
                self.seed = request.whole("seed", "the seed", 0, 2**64)
        self.problem_file = _problem_file(request)

    def sheet(self, variant: int) -> Worksheet:
        text = self.problem_file
        sheet = self._from_topics(variant) if text is None else self._from_file(text, variant)
        sheet.title = self._request.text("heading").strip() or sheet.title
        return sheet

    def _from_topics(self, variant: int) -> Worksheet:
        if not (topics := self._request.texts("topics")):
            raise FieldError("every-topic", "choose at least one topic")
        with blaming("length"):
            count = self._request.whole("length", "the number of problems", 1, limits.PROBLEMS)
            return Worksheet.generate(count, self.seed, variant, topics, self._request.text("level"))

    def _from_file(self, text: str, variant: int) -> Worksheet:
        with blaming("problems" if self._request.text("source") == "file" else "source"):
            sheet = Worksheet.from_text(text, self.seed, variant)
        if read_problems(text).by_lines and self.variants > 1:
            raise FieldError("variants", "a file of QUESTIONs makes one sheet; ask for 1, or use TOML to vary it")
        return sheet


def _problem_file(request: Request) -> str | None:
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


def on_preview(request: Request) -> Reply:
    sheet, note = _Order(request, _EXAMPLE_SEED).sheet(1), ""
    if sheet.seed is not None and not request.text("seed").strip():
        note = markup.sentences(["This is an example. The download draws its own problems, from a secret seed."])
    return {"html": {"preview": note + markup.titled(sheet.document())}}


def on_sheets(request: Request) -> Reply:
    order = _Order(request, codes.secret_seed())
    format, sheets = inputs.choice(request.text("format"), "format", tuple(FORMATS)), []
    with Progress("choosing", order.variants) as progress:
        for variant in range(1, order.variants + 1):
            sheets.append(order.sheet(variant))
            progress.advance()
    files = folder.files(sheets, format, bool(request.text("space")))
    with blaming("format"):
        content = zipped(files)
    name = file_name(sheets[0].title, f"{sheets[0].code.partition('-')[0]}.zip")
    if service := _QUIZ_SERVICES.get(format):
        notes = [f"Import {next(iter(files))}, from {name}, into {service}. {service} marks the quiz itself."]
    else:
        notes = [f"The download, {name}, has {len(files)} files. Keep it: answers are marked from it."]
        notes += demands.notes(sheets[0].problems)
    if sheets[0].seed is not None:
        notes.append(f"The seed is {order.seed}. Keep it from the students: it makes these sheets and solutions again.")
    if order.problem_file is not None:
        notes += read_problems(order.problem_file).notes(order.seed, order.variants)
    return download(name, content) | {"html": {"made": markup.sentences(notes)}, "markable": not service}
