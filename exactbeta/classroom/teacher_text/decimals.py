"""A teacher's decimals. Exact working may write 0.25 as 1/4: it then says so, and what is asked stays as typed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from exactbeta.document.blocks import Block, Document, Equations, Paragraph, Phrase, Table
from exactbeta.document.formats import render
from exactbeta.notation.tree import Expr, Frac, Num, chain, expr, rewrite, walk

_DECIMAL = r"(?<![\w.])\d{1,9}\.\d{1,9}(?![\w%]|\.\d)"
_FRACTION = r"(\d{1,9}) */ *([1-9]\d{0,8})"


@dataclass(frozen=True)
class Spelling:
    pairs: tuple[tuple[Expr, Expr], ...] = ()
    """Each fraction that stands for a typed decimal, with that decimal."""

    @staticmethod
    def of(*texts: str) -> Spelling:
        """A number that is typed both ways needs no word."""
        text = "; ".join(texts)
        fractions = {Fraction(int(top), int(bottom)) for top, bottom in re.findall(_FRACTION, text)}
        decimals = {Fraction(digits): digits for digits in re.findall(_DECIMAL, text)}
        pairs = ((expr(x), Num(digits)) for x, digits in decimals.items() if x not in fractions and x.denominator > 1)
        return Spelling(tuple(pairs))

    def as_typed(self, inputs: Phrase) -> Phrase:
        """A phrase with its numbers as the teacher typed them. All must be given, and none worked out."""
        return tuple(part if isinstance(part, str) else rewrite(part, dict(self.pairs).get) for part in inputs)

    def printed_in(self, question: Iterable[Block]) -> Spelling:
        """Only the decimals that the student sees. The others were typed for the calculator alone."""
        if not self.pairs:
            return self
        seen = set(map(Num, re.findall(_DECIMAL, render(Document((), tuple(question)), "text"))))
        return Spelling(tuple(pair for pair in self.pairs if pair[1] in seen))

    def conversions(self, working: Iterable[Block]) -> list[Phrase]:
        """An equation such as 0.25 = 1/4, for each of the fractions that the working uses."""
        used = {
            node for block in working for top in _mathematics(block) for node in walk(top) if isinstance(node, Frac)
        }
        return [(chain(decimal, fraction),) for fraction, decimal in self.pairs if fraction in used]


def _mathematics(block: Block) -> list[Expr]:
    if isinstance(block, Equations):
        return [member for line in block.chains for member in line.members[:-1]]
    if isinstance(block, Table):
        return [part for row in block.rows for cell in row for part in cell if not isinstance(part, str)]
    return [part for part in block.parts if not isinstance(part, str)] if isinstance(block, Paragraph) else []
