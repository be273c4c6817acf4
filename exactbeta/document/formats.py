"""The table of formats."""

from __future__ import annotations

import os
import shutil
from importlib import import_module
from pathlib import Path

from exactbeta.document import text
from exactbeta.document.blocks import Document
from exactbeta.document.files import write
from exactbeta.errors import InputError, UsageError, quoted

# Each is a module of this package with `fragment(document)` and `page(document)`.
SUFFIXES = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html", "typst": ".typ"}
ALL_SUFFIXES = SUFFIXES | {"pdf": ".pdf"}


def render(document: Document, format: str, whole: bool = False) -> str:
    if format not in list(SUFFIXES):
        remedy = "save it to a .pdf file" if format == "pdf" else f"choose from {', '.join(SUFFIXES)}"
        raise InputError(f"cannot render as {quoted(format)}; {remedy}")
    module = import_module(f"exactbeta.document.{format}")
    return str(module.page(document) if whole else module.fragment(document))


def for_terminal(document: Document) -> str:
    return text.Terminal(min(shutil.get_terminal_size().columns, 100), spell_out=True).write(document)


def to_bytes(document: Document, format: str) -> bytes:
    if format == "pdf":
        from exactbeta.document.pdf import compile_pdf

        return compile_pdf(render(document, "typst", whole=True))
    return render(document, format, whole=True).encode()


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    for format, known in ALL_SUFFIXES.items():
        if suffix == known:
            return format
    raise InputError(f"cannot tell the format of {quoted(str(path))}; end it in {', '.join(ALL_SUFFIXES.values())}")


def save(document: Document, path: str | os.PathLike[str], format: str | None = None) -> None:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"save needs the path of a file, not {quoted(path)}")
    write(Path(path), to_bytes(document, format or format_of(path)))
