"""Blocks as parts of the page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from exactbeta.document.blocks import Block, Document, Paragraph, Phrase, Task, say
from exactbeta.document.html import Html, escape
from exactbeta.document.typeset import NARROW
from exactbeta.notation import printers
from exactbeta.notation.boxes import Style, lay_out
from exactbeta.notation.breaking import links, pieces
from exactbeta.notation.tree import Chain, Expr

_BEFORE_A_STOP = re.compile(r"<math>(?:(?!</math>).)*</math>[.,:;?]")  # a browser would break the line between them

TONES = {True: "right", False: "wrong", None: "unsure"}
"""The style of each verdict."""


class _PageHtml(Html):
    """A document's HTML, with the classes that the page's style sheets use."""

    def phrase(self, parts: Phrase) -> str:
        return _BEFORE_A_STOP.sub(r'<span class="whole">\g<0></span>', super().phrase(parts))

    def blocks(self, blocks: Sequence[Block]) -> str:
        plain = super().blocks
        return "\n".join(self._task(block) if isinstance(block, Task) else plain([block]) for block in blocks)

    def _task(self, task: Task) -> str:
        words = super().blocks([Paragraph(task.parts, task.label)])
        return f'<div class="task">{words}<span class="marks">{escape(task.marks)}</span></div>'

    def _cell(self, tag: str, cell: Phrase, flush_right: bool, pad: float) -> str:
        """A cell in which 2/3 ≈ 0.6667 is two formulas, so that a narrow screen can put them on two lines."""
        html = super()._cell(tag, cell, flush_right, pad)
        for part in cell:
            if isinstance(part, Chain):
                whole = self.mathematics([lay_out(part, Style.INLINE)])
                html = html.replace(whole, self.mathematics(links(part, Style.INLINE)))
        return html

    def section(self, heading: str, inside: str) -> str:
        return f'<section class="step"><h3>{escape(heading)}</h3>\n{inside}\n</section>'


def blocks(content: Sequence[Block]) -> str:
    """Blocks as HTML. A table may have to scroll, so the keyboard must be able to reach it."""
    return _PageHtml().blocks(content).replace('<div class="table">', '<div class="table" tabindex="0">')


def sentences(texts: Iterable[str]) -> str:
    """Each text as a paragraph."""
    return blocks([say("{}", text) for text in texts])


def phrase(parts: Phrase) -> str:
    return _PageHtml().phrase(parts)


def headline(parts: Phrase) -> str:
    """A result set large, with its fractions stacked."""
    writer = _PageHtml()
    written = (writer.text(part) if isinstance(part, str) else formula(part) for part in parts)
    return f'<p class="headline">{"".join(written)}</p>'


def formula(node: Expr) -> str:
    """A formula, in pieces that fit a phone's screen."""
    items = links(node, Style.DISPLAY) if isinstance(node, Chain) else [lay_out(node, Style.DISPLAY)]
    cut = (piece for item in items for piece in pieces(item, NARROW, printers.typeset_width))
    return "".join(f'<math displaystyle="true">{printers.mathml(piece)}</math>' for piece in cut)


def judged(correct: bool | None, html: str) -> str:
    """A verdict's HTML, in the colour of that verdict."""
    return f'<div class="judged {TONES[correct]}">{html}</div>'


def titled(document: Document) -> str:
    """A document under its title. The title's place is kept even if it is empty."""
    return f'<p class="title">{phrase(document.title)}</p>{blocks(document.blocks)}'


def options(labels: Iterable[tuple[str, str]], chosen: str = "") -> str:
    """The entries of a menu, from each value and its label."""
    return "".join(
        f'<option value="{escape(value)}"{" selected" if value == chosen else ""}>{escape(label)}</option>'
        for value, label in labels
    )


def menu(control_id: str, name: str, label: str, choices: Iterable[tuple[str, str]]) -> str:
    """A labelled menu, whose first entry leaves the choice to exactbeta."""
    select = f'<select id="{control_id}" name="{name}">{options([("", "Automatic"), *choices])}</select>'
    return f'<div><label for="{control_id}">{escape(label)}</label>{select}</div>'
