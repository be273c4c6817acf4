"""Objects that show themselves."""

from __future__ import annotations

import os
from abc import abstractmethod
from typing import Protocol

from exactbeta.completion import Completed
from exactbeta.document import formats
from exactbeta.document.blocks import Document


class _Printer(Protocol):
    def text(self, text: str) -> None: ...


class Displayable(Completed):
    """Something that shows itself in the REPL and in Jupyter, and renders in every format."""

    _internal = "document"

    @abstractmethod
    def document(self) -> Document: ...

    def render(self, format: str = "text") -> str:
        """This as "text", "markdown", "latex", "html" or "typst": a fragment to put into a page of your own.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).summary().render("html").startswith("<")
        True
        """
        return formats.render(self.document(), format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a whole document, in the format of the suffix: .txt, .md, .tex, .html, .typ or .pdf.

        >>> Beta(5, 3).summary().save("summary.pdf")  # doctest: +SKIP
        """
        formats.save(self.document(), path)

    def __repr__(self) -> str:
        return formats.for_terminal(self.document())

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _repr_pretty_(self, printer: _Printer, cycle: bool) -> None:
        printer.text(repr(self))
