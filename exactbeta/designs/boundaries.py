"""The counts at which a trial of one arm stops."""

from __future__ import annotations

import numpy as np

from exactbeta.designs.planned import Planned
from exactbeta.designs.summing import Sums
from exactbeta.document.blocks import Block, Table, table
from exactbeta.errors import InputError
from exactbeta.model.names import Names


class Boundaries(Planned, dict[int, tuple[int | None, int | None]]):
    """For each look and the end, the largest count that stops without success and the smallest that succeeds.

    Where the event is that the rate is low, `rising` is false and the two are the smallest and the largest.
    """

    def __init__(self, sums: Sums) -> None:
        super().__init__(sums)
        region = sums.decisions.region
        if len(self.protocol.rates) > 1:
            raise InputError("boundaries are for one arm; with two, a decision depends on more than one count")
        if len(region.edges) > 1:
            raise InputError("an event with two bounds has no single boundary; give it one, as in X > 0.2")
        self.rising = region.low is not None
        for n in self.protocol.plan.analyses:
            # More successes can only raise the chance of a high rate, so each verdict holds on a run of counts.
            fails, wins = (np.flatnonzero(states).tolist() for states in sums.decisions.verdicts(n, 0))
            inner, outer = (max, min) if self.rising else (min, max)
            self[n] = inner(fails, default=None), outer(wins, default=None)

    def table(self, names: Names) -> Table:
        nouns = names.words
        signs = "≤≥" if self.rising else "≥≤"
        header = [f"After this many {nouns.units}", *(f"{x} if {nouns.successes} are" for x in ("Fails", "Succeeds"))]
        rows = [
            (f"{n:,}", *("never" if count is None else f"{sign} {count:,}" for sign, count in zip(signs, counts)))
            for n, counts in self.items()
        ]
        return table(header, rows)

    def blocks(self) -> list[Block]:
        return [self.table(Names(self.protocol.rates))]

    def as_dict(self) -> list[dict[str, int | None]]:
        """A row for each analysis, ready for JSON."""
        fails, wins = ("at_most", "at_least") if self.rising else ("at_least", "at_most")
        return [{"patients": n, f"fails_{fails}": low, f"succeeds_{wins}": high} for n, (low, high) in self.items()]
