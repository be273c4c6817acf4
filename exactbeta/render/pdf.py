"""PDF through Typst, with no TeX and no network."""

from __future__ import annotations

import re
import threading
from functools import cache
from typing import Any

from exactbeta.errors import InputError, MissingExtraError

_COMPILER = threading.Lock()


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    return typst.Compiler(ignore_system_fonts=not system_fonts)


def compile_pdf(source: str) -> bytes:
    """Typst's own fonts give the same bytes everywhere; the system's are used only for what those lack.

    A plain PDF would print a missing character as an empty box. PDF/A makes that an error.
    """
    try:
        import typst
    except ImportError:
        raise MissingExtraError("PDF output", "pdf", "typst") from None
    for system_fonts in (False, True):
        try:
            with _COMPILER:
                return bytes(
                    _compiler(system_fonts).compile(source.encode(), format="pdf", pdf_standards=["a-2b"])
                )
        except typst.TypstError as error:
            problem = error.message
    if missing := re.search(r'the text `?(".*?")`? could not be displayed', problem):
        raise InputError(f"no installed font has {missing[1]}; install one that does, or save as HTML")
    raise InputError(f"cannot make the PDF ({problem}); save as HTML instead")
