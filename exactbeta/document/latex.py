"""LaTeX. A fragment needs amsmath and the T1 font encoding, amssymb for rare signs in names, and tikz for a figure."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from exactbeta.document import figures, latex_characters, tables
from exactbeta.document.blocks import Blank, Block, Document, Equations, Paragraph, Phrase, Section, Space, Table, Task
from exactbeta.document.cells import CellLine
from exactbeta.document.typeset import DIGIT, TABLES, displayed, ends_working, on_one_page, printed_pieces, tied
from exactbeta.notation import printers
from exactbeta.notation.tree import Expr

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=24mm]{geometry}
\usepackage{amsmath,amssymb,iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\tracinglostchars=3 \fi
\allowdisplaybreaks
\widowpenalty=10000 \clubpenalty=10000 \relpenalty=10000 \binoppenalty=10000
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\raggedright
"""

_DENSE_MARGINS = "hmargin=20mm,top=15mm,bottom=19mm"
_DENSE = r"\setlength{\parskip}{0.3em}\abovedisplayskip=4pt\belowdisplayskip=4pt" + "\n"
_FOOTER = r"\makeatletter\def\@oddfoot{\small %s\hfill\thepage}\makeatother" + "\n"
# The first fill leaves the line unstretched if the marks fall to the next.
_MARKS = r"\nobreak\hfill\allowbreak\hspace*{\fill}\mbox{\quad %s}"

_TABLES = replace(TABLES, text=latex_characters.width)
_RUN = 28  # lines of a table that fit half a page; longtable would need a second pass of LaTeX to align its columns

_ESCAPES = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}


def escape(words: str) -> str:
    escaped = "".join(_ESCAPES.get(char, char) for char in unicodedata.normalize("NFC", printers.harmless(words)))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped)  # doubled, these form ligatures


def aligned(block: Equations, width: float | None, newline: str, dense: bool = False, strut: str = "") -> str:
    """The body of an aligned environment, as wide as `width` or the page. `strut` keeps rows of fractions apart."""
    indent, rows, latex = r"\quad{}", displayed(block, dense, width), printers.latex
    return f" {newline}\n".join(
        " & ".join(f"{latex(x.left)} &{indent if x.continued else ''}{latex(x.right)}" for x in row).strip()
        + (strut if len(rows) > 1 and any(printers.tall(x.left) or printers.tall(x.right) for x in row) else "")
        for row in rows
    )


def _inline(node: Expr) -> str:
    return "$" + r"\allowbreak ".join(map(printers.latex, printed_pieces(node))) + "$"


def _phrase(parts: Phrase) -> str:
    return tied(parts, escape, _inline)


def _line(line: CellLine) -> str:
    return "".join(escape(part) if isinstance(part, str) else f"${printers.latex(part)}$" for part in line)


def _row(row: Sequence[tables.FittedCell]) -> Iterator[str]:
    pads = [rf"\hspace*{{{DIGIT * cell.pad:.2f}em}}" if cell.pad else "" for cell in row]
    *lines, last = (
        " & ".join(_line(line) + pad for line, pad in zip(across, pads))
        for across in zip_longest(*(cell.lines for cell in row), fillvalue=())
    )
    yield from (rf"{line} \tabularnewline[-2pt]" for line in lines)
    yield rf"{last} \tabularnewline"


def _table(fitted: tables.FittedTable) -> Iterator[str]:
    runs: list[list[str]] = [[]]
    for row in fitted.rows:
        if len(runs[-1]) >= _RUN:
            runs.append([])
        runs[-1] += _row(row)
    layout = "".join("r" if flush_right else "l" for flush_right in fitted.flush_right)
    for run in runs:
        yield rf"\begin{{center}}\small\renewcommand{{\arraystretch}}{{1.25}}\begin{{tabular}}{{{layout}}}"
        yield from (r"\hline", *_row(fitted.header), r"\hline", *run, r"\hline", r"\end{tabular}\end{center}")


def _blocks(blocks: Sequence[Block], depth: int, dense: bool, together: bool = False) -> Iterator[str]:
    for before, block in zip([None, *blocks], blocks):
        opens = before is blocks[0] and isinstance(block, Task)
        joined = together or opens or isinstance(before, Task) or (dense and ends_working(block))
        if before and joined and not isinstance(block, Equations | Section):
            yield "\n\\nopagebreak"
        match block:
            case Section(heading, inside):
                yield f"\n\\{'sub' * min(depth, 2)}section*{{{escape(heading)}}}"
                if on_one_page(inside):
                    yield from (r"\begin{samepage}", *_blocks(inside, depth + 1, dense, True), "\n\\end{samepage}")
                else:
                    yield from _blocks(inside, depth + 1, dense)
            case Paragraph(parts, lead):
                yield "\n" + (rf"\textbf{{{escape(lead)}}} " if lead else "") + _phrase(parts)
            case Equations():
                body = aligned(block, None, r"\\", dense)
                yield f"\\begin{{align*}}\n{body}\n\\end{{align*}}"
            case Table():
                yield "\n" + "\n".join(line for fitted in tables.fit(block, _TABLES) for line in _table(fitted))
            case Task(label, parts, marks):
                hang = rf"\hangindent=2em\makebox[2em][l]{{\textbf{{{escape(label)}}}}}" if label else ""
                gap = "\\smallskip\n" if dense and label else ""
                yield f"\n{gap}{hang}{_phrase(parts)}" + _MARKS % escape(marks)
            case figures.Figure():
                yield "\n" + "\n".join(figures.tikz(block, escape))
            case Space(lines):
                yield f"\n\\vspace*{{{lines}\\baselineskip}}"
            case Blank(label):
                yield f"\n\\bigskip {escape(label)} \\rule{{0.55\\linewidth}}{{0.4pt}}"


def fragment(document: Document) -> str:
    title = [rf"\section*{{\boldmath {_phrase(document.title)}}}"] if document.title else []
    return latex_characters.spelled("\n".join([*title, *_blocks(document.blocks, 1, document.dense)]).strip())


def page(document: Document) -> str:
    body = fragment(document)
    if document.footer:
        body = latex_characters.spelled(_FOOTER % escape(document.footer)) + body
    preamble = _PREAMBLE + ("\\usepackage{tikz}\n" if r"\begin{tikzpicture}" in body else "")
    if document.dense:
        preamble, body = preamble.replace("11pt", "10pt").replace("margin=24mm", _DENSE_MARGINS), _DENSE + body
    return f"{preamble}{latex_characters.declarations(body)}\\begin{{document}}\n{body}\n\\end{{document}}\n"
