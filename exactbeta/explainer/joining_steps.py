"""Steps are put together from sentences and equations; here neighbours become paragraphs and displays."""

from __future__ import annotations

from collections.abc import Iterable

from exactbeta.document.blocks import Block, Equations, Paragraph, words
from exactbeta.explainer.already_explained import Reminder

_PARAGRAPH = 420  # characters: about five lines, beyond which a paragraph with mathematics in it is hard going


def flowing(blocks: Iterable[Block]) -> tuple[Block, ...]:
    kept: list[Block] = []
    for block in blocks:
        if kept and isinstance(kept[-1], Equations) and isinstance(block, Equations):
            kept[-1] = Equations((*kept[-1].chains, *block.chains))
        elif kept and (paragraph := joined(kept[-1], block)):
            kept[-1] = paragraph
        else:
            kept.append(block)
    return tuple(kept)


def joined(first: Block, second: Block) -> Paragraph | None:
    """The two as one paragraph, if they are prose and that is not too long."""
    if not (isinstance(first, Paragraph) and isinstance(second, Paragraph)) or first.lead or second.lead:
        return None
    if isinstance(first, Reminder) and isinstance(second, Reminder):
        same_place = first.place == second.place
        if same_place and not second.opening:
            return Reminder.of(first.opening, first.place, (*first.values, *second.values))
    if len(words(first.parts)) + len(words(second.parts)) > _PARAGRAPH:
        return None
    if isinstance(second, Reminder):
        return Reminder.of((*first.parts, " ", *second.opening), second.place, second.values)
    return Paragraph((*first.parts, " ", *second.parts))
