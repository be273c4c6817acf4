"""What the quiz files share: HTML with TeX, XML, and names."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from exactbeta.classroom.quizzes.quiz import QuizItem
from exactbeta.document.blocks import Equations
from exactbeta.document.figures import Figure, image
from exactbeta.document.html import Html, escape
from exactbeta.document.latex import aligned
from exactbeta.notation import boxes, printers

Groups = Sequence[Sequence[QuizItem]]

TITLE_LENGTH = 255  # of a category in Moodle, and of a quiz in Canvas


class MathJax(Html):
    """Both systems typeset TeX between \\( \\) or \\[ \\]."""

    def text(self, words: str) -> str:
        """Nor may the words open a blank of Moodle's, as { does, or of Canvas's, as [ does."""
        return re.sub(r"[\\${[]", r"\g<0><span></span>", escape(words))

    def mathematics(self, parts: Sequence[boxes.Item]) -> str:
        return rf"\({escape(''.join(map(printers.latex, parts)))}\)"

    def equations(self, block: Equations) -> str:
        body = escape(aligned(block, 70, "\\\\"))
        return rf"<p>\[\begin{{aligned}}{body}\end{{aligned}}\]</p>"

    def figure(self, block: Figure) -> str:
        return f"<p>{self.text(block.caption)}<br/>{image(block, escape)}</p>"


def add(parent: Element, path: str, text: str | Decimal | None = None, **attributes: str) -> Element:
    """A chain of new elements. The last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib.update(attributes)
    parent.text = format(text, "f") if isinstance(text, Decimal) else text
    return parent


def to_xml(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def fingerprint(title: str, groups: Groups) -> str:
    """Moodle merges categories of one name, and Canvas overwrites a quiz of one identifier, so each has its own."""
    html = MathJax()
    content = (
        title,
        [
            (item.name, html.blocks(item.problem.document().blocks), [e.answer for part in item.entries for e in part])
            for items in groups
            for item in items
        ],
    )
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def shortened(title: str, length: int) -> str:
    title = printers.harmless(title).strip()
    return title if len(title) <= length else title[: length - 1] + "…"
