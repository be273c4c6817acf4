"""What a design has in common with the tables that come from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from exactbeta.designs import wording
from exactbeta.document.blocks import Block, Document
from exactbeta.document.display import Displayable
from exactbeta.model.names import Names

if TYPE_CHECKING:
    from exactbeta.designs.summing import Sums


class Planned(Displayable):
    """A design, or a table from one. It displays the whole rule, and `explain`, `plot` and `verify` take it."""

    def __init__(self, sums: Sums) -> None:
        self.sums, self.protocol = sums, sums.protocol

    def blocks(self) -> list[Block]:
        """What follows the rule."""
        return []

    def document(self) -> Document:
        return Document((), (*wording.rule(self.protocol, Names(self.protocol.rates)), *self.blocks()))
