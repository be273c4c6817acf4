"""Typst source, which needs no package."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exactbeta.document import figures, tables
from exactbeta.document.blocks import (
    Blank,
    Block,
    Document,
    Equations,
    Paragraph,
    Phrase,
    Section,
    Space,
    Table,
    Task,
    words,
)
from exactbeta.document.cells import CellLine
from exactbeta.document.typeset import DIGIT, TABLES, displayed, ends_working, on_one_page, printed_pieces, tied
from exactbeta.notation import printers
from exactbeta.notation.tree import Expr

_PREAMBLE = """#set page(paper: "a4", margin: 24mm, numbering: "1")
#set text(font: ("New Computer Modern", "Libertinus Serif"), size: 11pt, lang: "en", hyphenate: false)
#set smartquote(enabled: false)
#show heading: set block(above: 1.3em, below: 0.8em)
#show heading.where(level: 1): set text(size: 14pt)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 2): set block(above: 1.6em)
#show heading.where(level: 3): set text(size: 10.5pt, style: "italic")
#show math.equation.where(block: true): set block(breakable: true)
#show math.equation.where(block: true): set par(leading: 0.8em)
"""
_DENSE = """#set page(margin: (x: 18mm, top: 13mm, bottom: 17mm))
#set text(size: 9.5pt)
#set par(spacing: 0.7em, leading: 0.5em)
#set table(inset: (x: 5pt, y: 3pt))
#show math.equation.where(block: true): set block(above: 0.55em, below: 0.6em)
#show math.equation.where(block: true): set par(leading: 0.6em)
#show heading.where(level: 2): set text(size: 11pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.7em)
"""
_FOOTER = '#set page(footer: context text(size: 9pt)[%s #h(1fr) #counter(page).display("1 of 1", both: true)])\n'
_CONTINUED = 'quad "" '  # the empty operand keeps a leading sign binary
_UNBROKEN = 5  # rows of a display that move to the next page together


def _string(text: str) -> str:
    return '"' + printers.harmless(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def escape(text: str) -> str:
    """Words as they are where that is safe, and otherwise as a string, which is never read as markup."""
    safe = re.fullmatch(r"(?!\s*\d+\.)([A-Za-z0-9 ,:;()'?!]|\.(?!\.)|(?<=[a-z])-(?=[a-z]))*", text)
    return text if safe else f"#{_string(text)};"


def _text(text: str) -> str:
    """Escaped text, with ≈ as mathematics, since the text font's is smaller than the one beside it."""
    return "$approx$".join(map(escape, text.split("≈")))


def _inline(node: Expr) -> str:
    """Mathematics in boxes, so that a line breaks only between them. An empty operand keeps a leading sign binary."""
    first, *rest = printed_pieces(node)
    operands = ['"" ' if printers.text(piece).startswith(" ") else "" for piece in rest]
    later = (f"#sym.zws;#box(${operand}{printers.typst(piece)}$);" for operand, piece in zip(operands, rest))
    return f"#box(${printers.typst(first)}$);" + "".join(later)


def _phrase(parts: Phrase) -> str:
    return tied(parts, _text, _inline)


def _equations(block: Equations, dense: bool, sticky: bool) -> str:
    typst = printers.typst
    rows = [
        " & wide ".join(f"{typst(x.left)} & {_CONTINUED if x.continued else ''}{typst(x.right)}" for x in row)
        for row in displayed(block, dense)
    ]
    display = "$ " + " \\\n  ".join(rows) + " $"
    if not (dense and (sticky or len(rows) > 1) and 0 < len(rows) <= _UNBROKEN):
        return display
    return f"#block(breakable: false, sticky: {str(sticky).lower()}, width: 100%)[{display}]"


def _line(line: CellLine) -> str:
    return "".join(_text(part) if isinstance(part, str) else f"#box(${printers.typst(part)}$);" for part in line)


def _cell(cell: tables.FittedCell) -> str:
    pad = f"#box(width: {DIGIT * cell.pad:.2f}em)" if cell.pad else ""
    return "[" + "#linebreak();".join(map(_line, cell.lines)) + pad + "]"


def _table(fitted: tables.FittedTable) -> str:
    sides = ", ".join("right" if flush_right else "left" for flush_right in fitted.flush_right)
    header, *rows = (", ".join(map(_cell, row)) for row in (fitted.header, *fitted.rows))
    rule = "table.hline(stroke: 0.5pt)"
    lines = [
        f"columns: {len(fitted.header)}, stroke: none, align: ({sides},)",
        f"table.header({rule}, {header}, {rule})",
    ]
    return "#align(center, text(size: 9.5pt, table(\n  " + ",\n  ".join([*lines, *rows, rule]) + ",\n)))"


def _task(task: Task, shaded: bool, sticky: bool) -> str:
    """A task with its marks. The word joiner keeps them flush right when they fall to a line of their own."""
    line = f"{_phrase(task.parts)} #box(width: 1fr)#sym.wj;#box[#h(0.6em){escape(task.marks)}]"
    if task.label:
        line = f"#grid(columns: (2em, 1fr), strong[{escape(task.label)}], [{line}])"
    shade = ", fill: luma(238), outset: 3pt, above: 0.95em, below: 0.95em" if shaded else ""
    return f"#block(width: 100%, sticky: {str(sticky).lower()}{shade})[{line}]"


def _blocks(blocks: Sequence[Block], depth: int, dense: bool) -> Iterator[str]:
    for block, following in zip(blocks, [*blocks[1:], None]):
        match block:
            case Section(heading, inside):
                body = "\n\n".join([f"{'=' * depth} {escape(heading)}", *_blocks(inside, depth + 1, dense)])
                yield (
                    f"#block(breakable: false, width: 100%, above: 1.9em)[\n{body}\n]" if on_one_page(inside) else body
                )
            case Paragraph(parts, lead):
                opens = isinstance(following, Task) and block is blocks[0]
                line = (f"#strong[{escape(lead)}] " if lead else "") + _phrase(parts)
                leads = isinstance(following, Equations | Table) or (dense and ends_working(following))
                yield f"#block(sticky: true)[{line}]" if leads or opens else line
            case Equations():
                yield _equations(block, dense, sticky=ends_working(following))
            case Table():
                *first, last = map(_table, tables.fit(block, TABLES))
                yield from first
                yield f"#block(sticky: true, width: 100%)[{last}]" if dense and ends_working(following) else last
            case Task():
                yield _task(block, dense, sticky=isinstance(following, Paragraph | Equations | Table | Space))
            case figures.Figure():
                yield figures.typst(block, _text)
            case Space(lines):
                yield f"#block(height: {1.3 * lines:.1f}em)"
            case Blank(label):
                yield f"#v(0.8em)\n{escape(label)} #box(width: 55%, line(length: 100%, stroke: 0.4pt))"


def fragment(document: Document) -> str:
    title = [f"= {_phrase(document.title)}"] if document.title else []
    return "\n\n".join([*title, *_blocks(document.blocks, 2, document.dense)])


def page(document: Document) -> str:
    title = _string(words(document.title) or "exactbeta")
    layout = _PREAMBLE + _DENSE if document.dense else _PREAMBLE
    layout += _FOOTER % escape(document.footer) if document.footer else ""
    return f"#set document(title: {title}, date: none)\n{layout}\n{fragment(document)}\n"
