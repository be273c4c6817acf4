"""Marking a class from its sheets and a spreadsheet of answers."""

from __future__ import annotations

import io
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path

from exactbeta import limits
from exactbeta.classroom.marking import mark_class
from exactbeta.classroom.marking.cells.scheme import read_scheme
from exactbeta.classroom.marking.marks_file import marks_rows
from exactbeta.classroom.marking.report import Marks
from exactbeta.classroom.sheets import class_file
from exactbeta.document import spreadsheet
from exactbeta.errors import InputError, quoted
from exactbeta.reading.values import inputs
from exactbeta.web.messages import FieldError, Reply, Request, Upload, blaming, download
from exactbeta.web.views import markup


def _class_json(file: Upload) -> bytes:
    """The file itself, or the one in the download that it came with."""
    if not zipfile.is_zipfile(io.BytesIO(file.content)):
        return file.content
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            (name,) = (name for name in archive.namelist() if name.rpartition("/")[2] == class_file.NAME)
            with archive.open(name) as member:
                return member.read(limits.CLASS_BYTES + 1)
    except (ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{quoted(file.name)} does not hold one readable {class_file.NAME}; choose that file, or sheets.zip"
        ) from None


@lru_cache(maxsize=1)  # the marks are shown, and then downloaded
def _marked(scheme: bytes, answers: Upload) -> Marks:
    return mark_class(scheme, answers.content, answers.name)


def _marks(request: Request) -> Marks | None:
    """None until the answers have been chosen."""
    if "scheme" not in request:
        raise FieldError("scheme", "choose the sheets too, since the answers are marked from them")
    with blaming("scheme"):
        read_scheme(scheme := _class_json(request.upload("scheme")))
    if "answers" not in request:
        return None
    with blaming("answers"):
        return _marked(scheme, request.upload("answers"))


def on_mark(request: Request) -> Reply:
    marks = _marks(request)
    return {"html": {"marks": "" if marks is None else markup.titled(marks.document())}}


def on_marks(request: Request) -> Reply:
    name = f"marks.{inputs.choice(request.text('format'), 'format', ('csv', 'xlsx'))}"
    if (marks := _marks(request)) is None:
        raise InputError("choose the answers first")
    return download(name, spreadsheet.writer_for(Path(name))(marks_rows(marks)))
