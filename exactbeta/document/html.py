"""Self-contained HTML with native MathML: no script, no font and no network."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactbeta.document import cells, figures, tables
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
from exactbeta.document.typeset import DIGIT, NARROW, TABLES, inline_pieces
from exactbeta.notation import printers
from exactbeta.notation.boxes import Item, Style
from exactbeta.notation.breaking import links, pieces
from exactbeta.notation.tree import Chain

WIDE = 62  # digits in the page's column
_TABLES = replace(TABLES, paper=False)  # a wide table scrolls
_POWER_OF_TEN = re.compile(r"\d[\d.]*e-\d+")  # a browser would break 2.1e-15 at its hyphen
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[,.:;?)]+")  # or start a line with the comma after a formula
_MATH_SIZE = 1.05  # in ems, as in the style sheet

STYLE = """<style>
.exactbeta { line-height: 1.55; overflow-wrap: anywhere; }
.exactbeta math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.05em; }
.exactbeta h1 { font-size: 1.4em; line-height: 1.3; }
.exactbeta details { margin: 1em 0; }
.exactbeta summary { font-weight: bold; cursor: pointer; }
.exactbeta .equation, .exactbeta .equation > div { display: flex; flex-wrap: wrap; align-items: baseline; }
.exactbeta .equation { margin: 0.7em 0 0.7em min(2em, 3vw); gap: 0.5em 0; }
.exactbeta .equation > div { flex: 1 1 13em; min-width: 0; gap: 0.5em 0; }
.exactbeta .table { overflow-x: auto; }
.exactbeta table { border-collapse: collapse; margin: 0.7em 0; overflow-wrap: normal; font-size: 0.92em; }
.exactbeta th, .exactbeta td { padding: 0.25em 0.6em; text-align: left; border-bottom: 1px solid #8885; }
.exactbeta figure { max-width: 25em; margin: 1em auto; text-align: center; break-inside: avoid; }
.exactbeta .blank { display: inline-block; width: 60%; border-bottom: 1px solid; }
.exactbeta .tied { white-space: nowrap; }
.exactbeta .wide { display: contents; }
.exactbeta .narrow { display: none; }
@media (max-width: 44em) {
  .exactbeta .wide { display: none; }
  .exactbeta .narrow { display: contents; }
  .exactbeta table { font-size: 0.72em; }
  .exactbeta th, .exactbeta td { padding: 0.25em 0.2em; }
}
</style>"""


def escape(text: str) -> str:
    return html.escape(printers.harmless(text))


def _lead(text: str) -> str:
    return f"<strong>{escape(text)}</strong> " if text else ""


class Html:
    """A writer of blocks as HTML. A subclass may write the mathematics, and the sections, another way."""

    def phrase(self, parts: Phrase) -> str:
        written = (self.text(x) if isinstance(x, str) else self.mathematics(inline_pieces(x)) for x in parts)
        return _PUNCTUATED.sub(r'<span class="tied">\g<0></span>', "".join(written))

    def text(self, words: str) -> str:
        return escape(words).replace("≈ ", "≈\u00a0")

    def mathematics(self, parts: Sequence[Item]) -> str:
        return "".join(f"<math>{printers.mathml(part)}</math>" for part in parts)

    def equations(self, block: Equations) -> str:
        return "\n".join(map(self._equation, block.chains))

    def _equation(self, equation: Chain) -> str:
        """An equation in pieces, which the browser wraps. Where a phone needs shorter ones, it has both sets."""

        def cut(link: Item, width: int) -> str:
            parts = pieces(link, width, printers.typeset_width)
            return "".join(f'<math displaystyle="true">{printers.mathml(part)}</math>' for part in parts)

        written = []
        for link in links(equation, Style.DISPLAY):
            wide, narrow = cut(link, WIDE), cut(link, NARROW)
            both = f'<span class="wide">{wide}</span><span class="narrow">{narrow}</span>'
            written.append(wide if wide == narrow else both)
        return f'<div class="equation">{written[0]}<div>{"".join(written[1:])}</div></div>'

    def figure(self, block: figures.Figure) -> str:
        return figures.html(block, escape)

    def section(self, heading: str, inside: str) -> str:
        return f'<details open="open"><summary>{escape(heading)}</summary>\n{inside}\n</details>'

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n".join(self._blocks(blocks))

    def _blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case Section(heading, inside):
                    yield self.section(heading, self.blocks(inside))
                case Paragraph(parts, lead):
                    yield f"<p>{_lead(lead)}{self.phrase(parts)}</p>"
                case Equations():
                    yield self.equations(block)
                case Table():
                    yield self._table(block)
                case Task(label, parts, marks):
                    yield f'<p>{_lead(label)}{self.phrase(parts)} <span class="tied">{escape(marks)}</span></p>'
                case figures.Figure():
                    yield self.figure(block)
                case Space(count):
                    yield f'<div style="height: {1.5 * count}em"></div>'
                case Blank(label):
                    yield f'<p>{escape(label)} <span class="blank"></span></p>'

    def _table(self, block: Table) -> str:
        pads = zip(*(tables.pads(block, column, _TABLES) for column in range(len(block.header))))
        header = (self._cell("th", cell, i in block.decimals, 0) for i, cell in enumerate(block.header))
        lines = ["".join(header)]
        for row, spaces in zip(block.rows, pads):
            lines.append("".join(self._cell("td", cell, i in block.decimals, spaces[i]) for i, cell in enumerate(row)))
        return '<div class="table"><table>\n' + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table></div>"

    def _cell(self, tag: str, cell: Phrase, flush_right: bool, pad: float) -> str:
        """One cell of a table. Styles are inline, since a quiz has no style sheet."""
        styles = ["text-align: right"] if flush_right else []
        if tag == "td" and (flush_right or cells.stays_whole(cell, _TABLES)):
            styles.append("white-space: nowrap")
            content = self._line(cells.unbroken(cell, Style.INLINE))
        else:
            content = "".join(map(self._line, cells.runs(cell, _TABLES)))
            content = _POWER_OF_TEN.sub(r'<span style="white-space: nowrap">\g<0></span>', content)
        if pad:
            content = f'<span style="padding-right: {_MATH_SIZE * DIGIT * pad:.2f}em">{content}</span>'
        style = f' style="{"; ".join(styles)}"' if styles else ""
        return f"<{tag}{style}>{content}</{tag}>"

    def _line(self, line: cells.CellLine) -> str:
        return "".join(self.text(part) if isinstance(part, str) else self.mathematics([part]) for part in line)


def fragment(document: Document) -> str:
    writer = Html()
    title = f"<h1>{writer.phrase(document.title)}</h1>\n" if document.title else ""
    return f'<div class="exactbeta">\n{STYLE}\n{title}{writer.blocks(document.blocks)}\n</div>'


def _footer(text: str) -> str:
    """The footer, for a browser that prints margins. Each character is a CSS escape, so none can end the string."""
    escaped = "".join(f"\\{ord(char):06x}" for char in printers.harmless(text))
    return f'\n<style>@page {{ @bottom-left {{ content: "{escaped}"; font-size: 9pt; }} }}</style>' if text else ""


def page(document: Document) -> str:
    foot = _footer(document.footer)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta name="color-scheme" content="light dark"/>
<title>{escape(words(document.title) or "exactbeta")}</title>
<style>body {{ font-family: Georgia, serif; max-width: 48em; margin: 1.5em auto; padding: 0 0.8em; }}</style>{foot}
</head>
<body>
{fragment(document)}
</body>
</html>
"""
