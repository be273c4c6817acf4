"""A class's files, written into a folder all together or not at all."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path

from exactbeta.classroom import leftovers
from exactbeta.classroom.quizzes import quiz
from exactbeta.classroom.quizzes.canvas import canvas
from exactbeta.classroom.quizzes.moodle import moodle
from exactbeta.classroom.sheets import class_file
from exactbeta.classroom.sheets.answer_key import answer_key
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document import formats
from exactbeta.document.blocks import Document
from exactbeta.document.files import Makers, named, replace_set, same_file, writing
from exactbeta.document.pdf import compile_pdf
from exactbeta.errors import InputError

_QUIZZES = {"moodle": ("quiz.xml", moodle), "canvas": ("quiz.zip", canvas)}


def files(sheets: Sequence[Worksheet], format: str, space: bool = False) -> Makers:
    """Each file's name, and how to make it. The key comes last."""
    makers: dict[str, Callable[[], bytes]] = {}
    if format in _QUIZZES:
        name, make = _QUIZZES[format]
        makers[name] = lambda: make(sheets[0].title, quiz.groups(sheets))
    else:
        page = partial(_page, sheets, space)
        threaded = format == "pdf" and sys.platform != "emscripten"  # a browser's Python has no threads
        write = _pdfs(page, 2 * len(sheets)) if threaded else lambda i: formats.to_bytes(page(i), format)
        for i, sheet in enumerate(sheets):
            ending = f"{sheet.variant:0{max(2, len(str(len(sheets))))}}{formats.ALL_SUFFIXES[format]}"
            makers[f"sheet-{ending}"] = partial(write, 2 * i)
            makers[f"solutions-{ending}"] = partial(write, 2 * i + 1)
    return {**makers, class_file.NAME: lambda: class_file.class_json(sheets), leftovers.KEY: lambda: answer_key(sheets)}


def _page(sheets: Sequence[Worksheet], space: bool, i: int) -> Document:
    """Each sheet comes before its solutions."""
    return sheets[i // 2].document(i % 2 == 1, space)


def _pdfs(page: Callable[[int], Document], count: int) -> Callable[[int], bytes]:
    """Typst works without Python's lock, so the next sheet is worked out meanwhile: like beside like, two pages on."""
    source = lru_cache(maxsize=4)(lambda i: formats.render(page(i), "typst", whole=True))

    def compiled(i: int) -> bytes:
        with ThreadPoolExecutor(1) as typst:
            pending = typst.submit(compile_pdf, source(i))
            if i + 2 < count:
                source(i + 2)
            return pending.result()

    return compiled


def write_all(folder: Path, makers: Makers, force: bool, source: Path | None = None) -> leftovers.Leftovers:
    """Write the files, and remove those of an earlier run. `source` is a file that was read, and must survive."""
    with writing(folder):
        left = leftovers.find(folder, makers)
        displaced = [folder / name for name in (*makers, *left.stale) if os.path.lexists(folder / name)]
        for path in displaced:
            if source and same_file(source, path):
                raise InputError(
                    f"{named(path)} holds the questions, and would be lost; rename it, or choose another folder"
                )
        if displaced and not force:
            raise InputError(
                f"{named(folder)} already holds {displaced[0].name}; "
                "choose another folder, or add --force to replace its files"
            )
        leftovers.check_class_file(folder)
    replace_set(folder, makers, left.stale)
    return left
