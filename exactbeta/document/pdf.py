"""PDF through Typst, with no TeX and no network."""

from __future__ import annotations

import contextlib
import io
import sys
import threading
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from exactbeta.errors import InputError, MissingExtraError, quoted

if TYPE_CHECKING:
    from typst import Compiler

_COMPILER = threading.Lock()


@cache
def _compiler(system_fonts: bool) -> Compiler:
    try:
        import typst
    except ImportError:
        raise MissingExtraError("PDF output", "pdf", "typst") from None
    return typst.Compiler(ignore_system_fonts=not system_fonts)


@lru_cache(maxsize=4096)
def _can_print(character: str, system_fonts: bool) -> bool:
    """Whether a font has the character. A plain PDF would print an empty box, but PDF/A raises an error."""
    probe = f'#"x\\u{{{ord(character):x}}}"'.encode()
    try:
        _compiler(system_fonts).compile(probe, format="pdf", pdf_standards=["a-2b"])
    except RuntimeError:
        return False
    return True


def compile_pdf(source: str) -> bytes:
    """Typst source as PDF. Its own fonts give the same bytes everywhere; the system's serve only for what they lack."""
    with _COMPILER:
        lacking = [char for char in sorted(set(source)) if not char.isascii() and not _can_print(char, False)]
        if missing := "".join(char for char in lacking if not _can_print(char, True)):
            if sys.platform == "emscripten":  # a browser's Python cannot use the computer's fonts
                raise InputError(f"this page's PDF fonts lack {quoted(missing)}; choose HTML, and print that")
            raise InputError(f"no installed font has {quoted(missing)}; install one that does, or save as HTML")
        content = _compiler(bool(lacking)).compile(source.encode(), format="pdf")
    assert isinstance(content, bytes)  # only images come as a list of pages
    return content


def first_page(content: bytes) -> str:
    """The text on a PDF's first page, or nothing if it cannot be read here."""
    if content.startswith(b"%PDF"):
        with contextlib.suppress(Exception):  # the extra may be missing, and a damaged file raises anything
            from pypdf import PdfReader

            return PdfReader(io.BytesIO(content)).pages[0].extract_text()
    return ""
