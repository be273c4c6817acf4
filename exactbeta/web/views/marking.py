"""Marking a class from its sheets and a spreadsheet of answers, with the functions that `exactbeta mark` calls."""

from __future__ import annotations

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from exactbeta import limits
from exactbeta.classroom.marking import mark_class
from exactbeta.classroom.marking.cells.scheme import Scheme, read_scheme
from exactbeta.classroom.marking.feedback import pages
from exactbeta.classroom.marking.gradebook import fill_gradebook, gradebook_headings
from exactbeta.classroom.marking.headings import ID, VARIANT, letter
from exactbeta.classroom.marking.marks_file import blank_rows, marks_rows
from exactbeta.classroom.marking.report import Marks
from exactbeta.classroom.sheets import class_file
from exactbeta.document import spreadsheet
from exactbeta.document.blocks import Block, table
from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import read_grids
from exactbeta.reading.layouts.header import possible_headers
from exactbeta.reading.values import inputs
from exactbeta.web.messages import Reply, Request, Upload, blaming, download, file_name, zipped
from exactbeta.web.views import markup

_HEADING_LENGTH = 40  # characters that are shown in a menu
_GRADEBOOK_IDS = "The gradebook’s column of IDs"

# The marker's messages name the command's option and its folder. Here those are a control and a download.
_ON_THE_PAGE = {
    r',? as in --column "gradebook=.*?"': f" under “{_GRADEBOOK_IDS}”",
    r",? as in --column (\"|&quot;).*?\1": " under “Change the columns”",
    r"add --column (\"|&quot;).*?\1": "choose its column under “Change the columns”",
    r"--column (\"|&quot;).*?\1|--column": "“Change the columns”",
    r"\b(give|check) the folder\b": r"\1 the download",
}


def _in_page_words(message: str) -> str:
    for pattern, replacement in _ON_THE_PAGE.items():
        message = re.sub(pattern, replacement, message)
    return message


def _class_json(file: Upload) -> bytes:
    """class.json itself, or the one in the download that it came with."""
    if file.name.lower().endswith(".json"):
        return file.content
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            (name,) = (name for name in archive.namelist() if name.rpartition("/")[2] == class_file.NAME)
            with archive.open(name) as member:
                return member.read(limits.CLASS_BYTES + 1)
    except (ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{quoted(file.name)} is not the download of one set of sheets; choose that zip file, or the "
            f"{class_file.NAME} in it"
        ) from None


def _sheets(request: Request) -> tuple[bytes, Scheme]:
    """The chosen sheets' class.json, as it is stored and as it is read."""
    with blaming("scheme"):
        if "scheme" not in request:
            raise InputError("choose the sheets first")
        stored = _class_json(request.upload("scheme"))
        return stored, read_scheme(stored)


def _column_labels(scheme: Scheme) -> dict[str, str]:
    """What a teacher may choose the column of, each with its label."""
    return {ID: "Student’s ID", VARIANT: "Code or variant"} | {label: f"Part {label}" for label in scheme.marks}


@lru_cache(maxsize=1)  # the marks are shown, and then downloaded
def _marked(stored: bytes, answers: Upload, columns: tuple[tuple[str, str], ...]) -> Marks:
    return mark_class(stored, answers.content, answers.name, dict(columns))


def _marks(request: Request) -> Marks:
    (stored, scheme), chosen = _sheets(request), request.part("columns")
    columns = tuple((what, chosen.text(what)) for what in _column_labels(scheme) if chosen.text(what))
    with blaming("answers", _in_page_words):
        if "answers" not in request:
            raise InputError("choose the answers first")
        return _marked(stored, request.upload("answers"), columns)


def _column_menu(what: str, label: str, headings: Sequence[str]) -> str:
    columns = [(f"column {letter(i)}", f"{letter(i)}: {x[:_HEADING_LENGTH]}") for i, x in enumerate(headings)]
    return markup.menu(f"column-{what}", what, label, columns)


def on_columns(request: Request) -> Reply:
    """A menu of the table's columns for each part. It is there even if the table cannot be marked as it is."""
    try:
        scheme, answers = _sheets(request)[1], request.upload("answers")
        headings = possible_headers(read_grids(answers.content, answers.name)[0])[0].rows[0]
        with contextlib.suppress(InputError):
            headings = _marks(request).columns.headings
    except InputError:  # `on_mark` says what is wrong
        return {"html": {"columns": ""}}
    menus = (_column_menu(what, label, headings) for what, label in _column_labels(scheme).items())
    return {"html": {"columns": "".join(menus)}}


def _totals(marks: Marks) -> Block:
    rows = [
        (
            str(script.submission.row),
            script.submission.student,
            "" if script.total is None else str(class_file.plain(script.total)),
            " ".join(script.review),
        )
        for script in marks.scripts
    ]
    return table(("Row", "Student", f"Total, out of {marks.scheme.total}", "Not marked yet"), rows, [2])


def on_mark(request: Request) -> Reply:
    if "answers" not in request:
        _sheets(request)  # a file that is not the sheets is refused as soon as it is chosen
        return {"html": {}}
    marks = _marks(request)
    totals = f"<h3>Each student’s total</h3>{markup.blocks([_totals(marks)])}"
    return {"html": {"marks": _in_page_words(markup.titled(marks.document())) + totals}}


def on_blank(request: Request) -> Reply:
    scheme = _sheets(request)[1]
    return download(file_name(scheme.title, "answers.xlsx"), spreadsheet.to_xlsx(blank_rows(scheme)))


def on_marks(request: Request) -> Reply:
    marks = _marks(request)
    name = file_name(marks.scheme.title, f"marks.{inputs.choice(request.text('format'), 'format', ('csv', 'xlsx'))}")
    return download(name, spreadsheet.writer_for(Path(name))(marks_rows(marks)))


def on_feedback(request: Request) -> Reply:
    marks = _marks(request)
    return download(file_name(marks.scheme.title, "feedback.zip"), zipped(pages(marks)))


def on_gradebook_menu(request: Request) -> Reply:
    """A menu of the gradebook's columns, from which to choose the one that identifies a student."""
    with blaming("gradebook"):
        export = request.upload("gradebook")
        headings = gradebook_headings(export.content, export.name)
    return {"html": {"gradebook-menu": _column_menu("gradebook", _GRADEBOOK_IDS, headings)}}


def on_gradebook(request: Request) -> Reply:
    marks, ids = _marks(request), request.part("columns").text("gradebook")
    with blaming("gradebook", _in_page_words):
        export = request.upload("gradebook")
        book = fill_gradebook(export.content, export.name, marks, ids or None)
    content = spreadsheet.to_csv(book.rows, separator=book.separator)
    notes = markup.sentences(book.notes)
    return download(file_name(marks.scheme.title, "import.csv"), content) | {"html": {"marks-saved": notes}}
