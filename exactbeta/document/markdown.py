"""Markdown with dollar-delimited mathematics, for GitHub and Jupyter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exactbeta.document import figures, html
from exactbeta.document.blocks import Blank, Block, Document, Equations, Paragraph, Phrase, Section, Space, Table, Task
from exactbeta.document.latex import aligned
from exactbeta.document.typeset import printed_pieces
from exactbeta.notation import printers
from exactbeta.notation.boxes import Item
from exactbeta.notation.tree import Expr

# Jupyter pairs dollar signs and doubled backslashes, and fills in @@0@@, before it reads Markdown, so they are written
# as codes. GitHub decodes first, and there the tag keeps a dollar sign from opening mathematics.
_ESCAPES = {
    **{char: f"\\{char}" for char in "`*_[]|#~"},
    **{"&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "&#92;", "@": "&#64;", "$": "<span>&#36;</span>"},
}
# \cr takes no length, and GitHub would eat the doubled backslash that does.
_STRUT = r" \vphantom{\Bigg/}"


def escape(words: str) -> str:
    return "".join(_ESCAPES.get(char, char) for char in printers.harmless(words))


def _guarded(latex: str) -> str:
    """The LaTeX with nothing that Markdown would change, since GitHub reads Markdown before mathematics."""
    latex = latex.replace(r"\,", r"\thinspace ").replace("<", r"\lt").replace(">", r"\gt")
    return re.sub(r"(?<=[^\w\s])_", " _ ", latex).replace("](", "] (")


def _is_bare(node: Expr) -> bool:
    """Whether the mathematics needs no typesetting."""
    plain = printers.as_text(node)
    return plain.replace(".", "").isdigit() or "%" in plain  # Markdown would unescape \%


def _inline(node: Expr, typeset: bool) -> str:
    if _is_bare(node):
        plain = printers.as_text(node)
        number = re.fullmatch(r"(−?[\d.]+)(%?)", plain) if typeset else None
        return f"${number[1].replace('−', '-')}${number[2]}" if number else escape(plain)
    return "$" + _guarded("".join(map(_unbroken, printed_pieces(node)))).strip() + "$"


def _unbroken(piece: Item) -> str:
    """The piece as one LaTeX group, since MathJax otherwise breaks a line at any operator, even within brackets."""
    latex = printers.latex(piece)
    if " " not in latex.strip():
        return latex
    return ("{{}" if latex.startswith(" ") else "{") + latex.rstrip() + "}"


def _phrase(parts: Phrase, typeset: bool = False) -> str:
    return "".join(escape(part) if isinstance(part, str) else _inline(part, typeset) for part in parts)


def _table(table: Table) -> str:
    """A Markdown table. Its numbers are all in one font: they are typeset if anything beside them is."""
    typeset = any(
        not isinstance(part, str) and not _is_bare(part) for row in table.rows for cell in row for part in cell
    )
    first, *rest = (f"| {' | '.join(_phrase(cell, typeset) for cell in row)} |" for row in (table.header, *table.rows))
    rules = "".join(" ---: |" if column in table.decimals else " :--- |" for column in range(len(table.header)))
    return "\n".join([first, f"|{rules}", *rest])


def _blocks(blocks: Sequence[Block], depth: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section(heading, inside):
                yield f"{'#' * depth} {escape(heading)}"
                yield from _blocks(inside, depth + 1)
            case Paragraph(parts, lead):
                line = (f"**{escape(lead)}** " if lead else "") + _phrase(parts).lstrip()
                yield re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", line)  # not the start of a list
            case Equations():
                body = _guarded(aligned(block, None, r"\cr", strut=_STRUT))
                yield f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"
            case Table():
                yield _table(block)
            case Task(label, parts, marks):
                yield from _blocks([Paragraph((*parts, f" {marks}"), label)], depth)
            case figures.Figure():
                yield escape(block.caption)
                yield figures.image(block, html.escape)
            case Space(lines):
                yield "<br>" * lines
            case Blank(label):
                yield escape(f"{label} {'_' * 40}")


def fragment(document: Document) -> str:
    title = [f"## {_phrase(document.title)}"] if document.title else []
    return "\n\n".join([*title, *_blocks(document.blocks, 3)])


def page(document: Document) -> str:
    return fragment(document) + "\n"
