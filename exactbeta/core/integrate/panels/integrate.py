"""∫ f_j Π_{l≠j} F_l dz for several j in one sweep, at a cost linear in the number of arms."""

from __future__ import annotations

import math
from collections.abc import Sequence

from flint import arb, arb_poly

from exactbeta import limits
from exactbeta.core.integrate.panels import tail, taylor
from exactbeta.core.integrate.panels.cell import PANEL_BITS
from exactbeta.core.integrate.panels.curve import ArmCurve, CurvePoint
from exactbeta.core.integrate.panels.plan import PackedCell, PanelPlan
from exactbeta.core.numbers.conversions import LOG2, Shapes, ball, decimal_bits, precision, within
from exactbeta.errors import LimitError
from exactbeta.progress import Progress

_OWN_BITS = 14  # asked of each density beyond the integral, since hundreds of arms on hundreds of panels add up


def integrate(curves: Sequence[ArmCurve], targets: Sequence[int], bits: int) -> dict[int, arb]:
    """An enclosure of each target's integral, aiming at a relative radius of 2^-bits."""
    check_size(len(curves), bits)
    plan = PanelPlan(curves, targets, bits)
    working = max(panel.bits for panel in plan.panels)
    with precision(working), Progress("integral", len(plan.panels) * len(curves)) as progress:
        sweep = _Sweep([taylor.BallCurve(curve) for curve in curves], bits, progress)
        totals = {j: plan.left_out(j) for j in targets}
        for panel in plan.panels:
            with precision(working, panel.terms):
                for j, part in sweep.cross(panel).items():
                    totals[j] += part
    return totals


def cost(arms: Sequence[Shapes], bits: int) -> float:
    """Nominal microseconds, fitted to timings. Every arm is expanded on panels as narrow as its rivals need."""
    variances = [1 / float(a) + 1 / float(b) for a, b in arms]
    crowding = len(arms) * (1 + math.log(max(variances) / min(variances))) / 100
    return float(1900 * len(arms) * (1 + crowding) * (bits / 60) ** 1.85)


def check_size(arms: int, bits: int) -> None:
    tail.check_bits(bits)
    digits = math.isqrt(limits.ARMS_BY_SQUARED_DIGITS // arms)
    if digits < limits.INTEGRAL_DIGITS and bits > decimal_bits(digits) * 5 // 4:  # a first retry asks a quarter more
        raise LimitError(f"integration over {arms} arms is limited to {digits} digits; ask for fewer")


class _Sweep:
    """A pass over the panels from left to right, which carries each CDF from one to the next."""

    def __init__(self, arms: Sequence[taylor.BallCurve], bits: int, progress: Progress) -> None:
        self.arms, self.bits, self.progress = arms, bits, progress
        self.carried: dict[int, tuple[float, arb]] = {}

    def _start(self, i: int, cell: PackedCell) -> arb:
        """F_i at the cell's left edge."""
        edge, value = self.carried.get(i, (None, arb(0)))
        if edge == cell.left:
            return value
        curve, u = self.arms[i].curve, arb(cell.left)
        u += ball(curve.odds).log()
        if not curve.whole:
            odds = u.exp()
            low, high = curve.low, curve.high
            u = ((ball(low) + ball(high) * odds) / (ball(1 - low) + ball(1 - high) * odds)).log()
        return tail.cdf(*curve.shapes, u, self.bits + PANEL_BITS)

    def cross(self, cell: PackedCell) -> dict[int, arb]:
        left, right = arb(cell.left), arb(cell.right)
        points = [CurvePoint(arm.curve, cell.left + (cell.right - cell.left) / 2) for arm in self.arms]
        live = list(cell.live)
        panel = taylor.Panel((left + right) / 2, (right - left) / 2, cell.terms, cell.disc)
        densities: dict[int, arb_poly] = {}
        cdfs: dict[int, arb_poly] = {}
        constant = arb(1)
        for i, (arm, point) in enumerate(zip(self.arms, points)):
            self.progress.advance()
            if live == [i]:
                continue
            start = self._start(i, cell)
            if cell.flat[i] < math.inf:
                end = start + within(arb(cell.flat[i]).exp())
                if i in live:
                    cdfs[i] = arb_poly([end])
                else:
                    constant *= end
            elif cell.tilts[i]:
                tilt = arb(cell.tilts[i])
                cdfs[i], end = taylor.tilted_cumulative(*panel.density(arm, point, -tilt), tilt, start)
            else:
                series, remainder = panel.density(arm, point, nats=(self.bits + _OWN_BITS) * LOG2)
                densities[i] = series + remainder
                cdfs[i], end = taylor.cumulative(densities[i], start)
            self.carried[i] = cell.right, end

        # Products of the CDFs before and after each target give every "all but j" product in linear time.
        before = arb_poly([constant])
        for i, cdf in cdfs.items():
            if i not in live:
                before = panel.times(before, cdf)
        after = [arb_poly([1])]
        for j in live[:0:-1]:
            after.append(panel.times(after[-1], cdfs[j]))
        parts = {}
        tilts = sum(map(arb, filter(None, cell.tilts)), arb(0))
        for j in live:
            if not tilts.is_zero() or j not in densities:
                series, remainder = panel.density(self.arms[j], points[j], tilts - cell.tilts[j])
                densities[j] = series + remainder
            parts[j] = taylor.integral(densities[j] * panel.times(before, after.pop()))
            if after:
                before = panel.times(before, cdfs[j])
        return parts
