"""∫ f_j Π_{l≠j} F_l dz for several j in one sweep, at a cost linear in the number of arms."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, arb_poly

from exactbeta.core.numbers import ball, precision, within
from exactbeta.core.panels import tail, taylor
from exactbeta.core.panels.curve import Curve
from exactbeta.core.panels.plan import Cell, plan
from exactbeta.progress import Progress


def integrate(curves: Sequence[Curve], targets: Sequence[int], bits: int) -> dict[int, arb]:
    """An enclosure of each target's integral, aiming at a relative radius of 2^-bits."""
    tail.check_bits(bits)
    cells = plan(curves, targets, bits)
    panels = [cell for cell in cells if cell.live]
    working = max(taylor.working_bits(bits, cell.terms, cell.points) for cell in panels)
    with precision(working), Progress("integral", len(panels)) as progress:
        sweep = _Sweep([taylor.Density(curve) for curve in curves], bits)
        totals = {j: _left_out(cells, j) for j in targets}
        for cell in panels:
            with precision(working, cell.terms):
                for j, part in sweep.cross(cell).items():
                    totals[j] += part
            progress.advance()
    return totals


def _left_out(cells: Sequence[Cell], j: int) -> arb:
    bounds = [cell.upper[j] for cell in cells if j not in cell.live]
    return within((arb(max(bounds)) + 0.01).exp() * len(bounds))


class _Sweep:
    """Carries each CDF from one panel to the next."""

    def __init__(self, arms: Sequence[taylor.Density], bits: int) -> None:
        self.arms, self.bits = arms, bits
        self.carried: dict[int, tuple[float, arb]] = {}

    def _start(self, i: int, cell: Cell) -> arb:
        """F_i at the cell's left edge."""
        edge, value = self.carried.get(i, (None, arb(0)))
        if edge == cell.left:
            return value
        curve, u = self.arms[i].curve, arb(cell.left)
        if not curve.whole:
            odds = u.exp()
            low, high = curve.low, curve.high
            u = ((ball(low) + ball(high) * odds) / (ball(1 - low) + ball(1 - high) * odds)).log()
        return tail.cdf(*curve.shapes, u, self.bits + 3)

    def cross(self, cell: Cell) -> dict[int, arb]:
        left, right = arb(cell.left), arb(cell.right)
        panel = taylor.Panel((left + right) / 2, (right - left) / 2, cell.terms, cell.disc)
        densities: dict[int, arb_poly] = {}
        cdfs: dict[int, arb_poly] = {}
        constant = arb(1)
        for i, (arm, point) in enumerate(zip(self.arms, cell.points)):
            if cell.live == [i]:
                continue
            start = self._start(i, cell)
            if i in cell.flat:
                end = start + within(arb(cell.log_masses[i]).exp())
                if i in cell.live:
                    cdfs[i] = arb_poly([end])
                else:
                    constant *= end
            elif i in cell.tilts:
                tilt = arb(cell.tilts[i])
                cdfs[i], end = taylor.tilted_cumulative(*panel.density(arm, point, -tilt), tilt, start)
            else:
                series, remainder = panel.density(arm, point)
                densities[i] = series + remainder
                cdfs[i], end = taylor.cumulative(densities[i], start)
            self.carried[i] = cell.right, end

        # Products of the CDFs before and after each target give every "all but j" product in linear time.
        before = arb_poly([constant])
        for i, cdf in cdfs.items():
            if i not in cell.live:
                before = panel.times(before, cdf)
        after = [arb_poly([1])]
        for j in cell.live[:0:-1]:
            after.append(panel.times(after[-1], cdfs[j]))
        parts = {}
        tilts = sum(map(arb, cell.tilts.values()), arb(0))
        for j in cell.live:
            if cell.tilts or j not in densities:
                series, remainder = panel.density(self.arms[j], cell.points[j], tilts - cell.tilts.get(j, 0))
                densities[j] = series + remainder
            parts[j] = taylor.integral(densities[j] * panel.times(before, after.pop()))
            if after:
                before = panel.times(before, cdfs[j])
        return parts
