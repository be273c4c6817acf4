"""Cutting the line into cells: those too small to matter are bounded, and the rest become Taylor panels."""

from __future__ import annotations

import math
from array import array
from collections import deque
from collections.abc import Sequence
from math import inf

from flint import arb

from exactbeta import limits
from exactbeta.core.integrate.panels import taylor
from exactbeta.core.integrate.panels.cell import LogitCell
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.numbers.conversions import LOG2, within
from exactbeta.errors import LimitError
from exactbeta.progress import Progress

# Points held at once, about 10 MB. Cells are judged in batches, so that each gains from its neighbours' estimates.
_BATCH = 20_000
# Cells that a target typically needs at its own peak. This only scales the progress bar.
_TYPICAL_CELLS = 60


class PackedCell:
    """What the sweep needs of a fitted cell. It is packed, since hundreds of arms may have thousands of panels."""

    __slots__ = ("bits", "disc", "flat", "left", "live", "right", "terms", "tilts", "upper")

    def __init__(self, cell: LogitCell, bits: int) -> None:
        self.left, self.right, self.terms, self.disc = cell.left, cell.right, cell.terms, cell.disc
        self.bits = taylor.working_bits(bits, cell.terms, cell.points)
        self.live = array("H", cell.live)
        self.upper = array("d", [cell.upper[j] for j in cell.live])
        # For each arm: its tilt, or 0; and its log mass if its CDF is flat here, or infinity.
        self.tilts = array("d", [cell.tilts.get(i, 0) for i in range(len(cell.points))])
        self.flat = array("d", [mass if i in cell.flat else inf for i, mass in enumerate(cell.log_masses)])


class PanelPlan:
    """The panels from left to right, and a bound on what they leave out of each target's integral."""

    def __init__(self, curves: Sequence[ArmCurve], targets: Sequence[int], bits: int) -> None:
        self._curves, self._targets, self._bits = curves, targets, bits
        self._estimates = dict.fromkeys(targets, -inf)
        self._largest = dict.fromkeys(targets, -inf)  # of the bounds on cells left out
        self._cells = 0
        self._start, self._unit = 0.0, 1.0
        if all(curve.whole for curve in curves):  # begin at the leader's peak, in steps of 1.5 standard deviations
            lead = max(curves, key=lambda curve: curve.mode - curve.offset)
            self._start, self._unit = lead.mode - lead.offset, min(1.0, 1.5 * math.sqrt(1 / lead.a + 1 / lead.b))
        self.panels: list[PackedCell] = []
        for panel in sorted(self._cut(), key=lambda panel: panel.left):
            # An early panel may have become negligible as the estimates grew.
            if any(self._matters(j, upper) for j, upper in zip(panel.live, panel.upper)):
                self.panels.append(panel)
            else:
                for j, upper in zip(panel.live, panel.upper):
                    self._leave_out(j, upper)

    def left_out(self, j: int) -> arb:
        return within(arb(self._largest[j]).exp() * self._cells)

    def _matters(self, j: int, upper: float) -> bool:
        return upper > self._estimates[j] - (self._bits + 6) * LOG2  # six bits, as dozens of cells are left out

    def _leave_out(self, j: int, upper: float) -> None:
        self._largest[j] = max(self._largest[j], upper)

    def _cut(self) -> list[PackedCell]:
        panels: list[PackedCell] = []
        spans = deque([(-inf, self._start), (self._start, inf)])
        with Progress("planning", _TYPICAL_CELLS * len(self._targets)) as progress:
            while spans:
                if self._cells + len(spans) > limits.CELLS:
                    raise LimitError("these shapes are too far apart to integrate; use fewer arms, or fewer digits")
                count = min(len(spans), _BATCH // len(self._curves))
                cells = [LogitCell(self._curves, self._targets, *spans.popleft()) for _ in range(count)]
                for cell in cells:
                    for j, estimate in cell.estimate.items():
                        self._estimates[j] = max(self._estimates[j], estimate)
                for cell in cells:
                    if not self._settles(cell):
                        middle = self._middle(cell)
                        spans += [(cell.left, middle), (middle, cell.right)]
                    elif cell.live:
                        panels.append(PackedCell(cell, self._bits))
                progress.advance(count)
        return panels

    def _settles(self, cell: LogitCell) -> bool:
        """Whether the cell needs no cutting. If so, it is left out of the integrals to which it does not matter."""
        cell.live = [j for j in self._targets if self._matters(j, cell.upper[j])]
        if cell.live and not (cell.radius < inf and cell.fit(self._bits, self._estimates)):
            return False
        self._cells += 1
        for j in cell.upper.keys() - cell.live:
            self._leave_out(j, cell.upper[j])
        return True

    def _middle(self, cell: LogitCell) -> float:
        if cell.left == -inf:
            return cell.right - max(self._unit, self._start - cell.right)
        if cell.right == inf:
            return cell.left + max(self._unit, cell.left - self._start)
        return cell.left + cell.radius
