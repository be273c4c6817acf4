"""Cutting the line into cells: those too small to matter are bounded, and the rest become Taylor panels."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from math import exp, inf

from exactbeta.core.panels.curve import Curve, Point

LOG2 = math.log(2)
_DISCS = (14.0, 8.0, 5.0, 3.6, 2.7, 2.0)


def max_degree(bits: int) -> int:
    return bits * 7 // 8 + 12


def degree(weighted: Sequence[tuple[Point, float]], radius: float, slope: float, nats: float) -> tuple[float, float]:
    """The terms that leave an error of exp(-nats), by Cauchy's estimate, and the disc (in radii) that shows it."""
    best = inf, _DISCS[-1]
    for disc in _DISCS:
        reach = radius * disc
        bends = [point.curvature(reach) for point, _ in weighted]
        bend = max(max(bends), sum(bend * weight for bend, (_, weight) in zip(bends, weighted) if weight))
        terms = (nats + slope * reach + bend * reach * reach / 2) / math.log(disc)
        if terms > best[0]:
            break
        best = terms, disc
    return best


class Cell:
    """An interval of z, with a bound on what it adds to each target's integral."""

    def __init__(self, curves: Sequence[Curve], targets: Sequence[int], left: float, right: float) -> None:
        self.left, self.right = left, right
        self.radius = (right - left) / 2
        z = right if left == -inf else left if right == inf else left + self.radius
        self.points = [Point(curve, z) for curve in curves]
        self.live: list[int] = []
        self.upper: dict[int, float] = {}
        self.estimate: dict[int, float] = {}
        if self.radius < inf:
            self._bound(targets)
        elif right == inf:
            self.upper = {j: self.points[j].log_end(1) for j in targets}
        else:
            tails = [point.log_tail(-1) for point in self.points]
            every = sum(tails)
            self.upper = {j: _without(every, tails[j]) + self.points[j].log_end(-1) for j in targets}

    def _bound(self, targets: Sequence[int]) -> None:
        """Each log f and log F lies below a line, so the integrand lies below one exponential."""
        radius = self.radius
        lines = []
        self.log_masses = []
        for point in self.points:
            log_speed, rise = point.drift(radius)
            # The float centre is not quite the true one.
            rise += abs(point.slope) * exp(log_speed) * 4e-16 * abs(point.z)
            slope = point.slope * exp(point.log_speed)
            log_mass = point.log_f + point.slack + rise + log_speed + math.log(2 * radius)
            tail = point.log_tail(-1)
            level, tilt = (tail + rise, slope) if tail < 0 and tail + rise < 0 else (0.0, 0.0)
            lines.append((log_mass, slope, level, tilt))
            self.log_masses.append(log_mass + abs(slope) * radius)
        levels, tilts = sum(line[2] for line in lines), sum(line[3] for line in lines)
        self.log_cdfs = [point.log_cdf_estimate() for point in self.points]
        every = sum(self.log_cdfs)
        for j in targets:
            log_mass, slope, level, tilt = lines[j]
            growth = (abs(slope + tilts - tilt) + 1e-13 * (abs(slope) + tilts)) * radius
            self.upper[j] = log_mass + _without(levels, level) + growth
            point = self.points[j]
            width = min(2 * radius, 1 / math.sqrt(point.spread + abs(slope) + 1e-30))
            self.estimate[j] = point.log_f + point.log_speed + every - self.log_cdfs[j] + math.log(width)

    def fit(self, bits: int, estimates: Mapping[int, float]) -> bool:
        """Decide how each CDF is handled here, and whether one Taylor polynomial covers the cell."""
        radius, points, most = self.radius, self.points, max_degree(bits)
        nats = (bits + 3) * LOG2
        self.flat = {i for i, mass in enumerate(self.log_masses) if mass < self.log_cdfs[i] - nats}
        self.tilts: dict[int, float] = {}
        weighted, rising, falling, fewest = [], 0.0, 0.0, 0.0
        for i, point in enumerate(points):
            if i in self.flat or self.live == [i]:
                continue
            slope = point.z_slope
            steepness = min(slope, point.slope * exp(point.log_speed))
            if steepness * radius > 0.6 * most:
                self.tilts[i] = slope * radius
            elif steepness > max(2 * most, 1 / radius) and steepness**2 > 4.5 * nats * point.curvature(radius):
                # So many standard deviations below the mode, tilting works on any panel, given enough terms.
                self.tilts[i], fewest = slope * radius, nats
            elif slope > 0:
                rising += slope
            else:
                falling = max(falling, -slope)
            weighted.append((point, exp(0.2 * point.log_tail(1))))  # a CDF near 1 hardly bends the product
        tilt = sum(self.tilts.values())
        slopes = {j: points[j].z_slope + (tilt - self.tilts.get(j, 0)) / radius for j in self.live}
        steepest = max(abs(slope) for slope in slopes.values())
        weighted.append((points[max(self.live, key=lambda j: points[j].spread)], 0.25))
        if len(self.live) == 1:
            rising += max(0, *slopes.values())
        slope = max(rising, falling, steepest)
        # A panel that holds a small part of every integral and every CDF needs fewer digits of its own.
        spare = [estimates[j] - self.upper[j] for j in self.live]
        spare += [cdf - mass for cdf, mass in zip(self.log_cdfs, self.log_masses)]
        nats -= min(max(0, min(spare)), nats - 8)
        terms, self.disc = degree(weighted, radius, slope, nats + min(rising, steepest) * radius)
        if terms > most:
            return False
        self.terms = math.ceil(max(terms, fewest)) + 1
        return True


def _without(total: float, part: float) -> float:
    """An upper bound on total - part, for a float sum of negative terms."""
    return total - part - 1e-13 * total


def plan(curves: Sequence[Curve], targets: Sequence[int], bits: int) -> list[Cell]:
    """Cells that cover the line, left to right. Those with `live` targets are fitted panels."""
    start, unit = 0.0, 1.0
    if all(curve.whole for curve in curves):
        lead = max(curves, key=lambda curve: curve.mode)
        start, unit = lead.mode, min(1.0, 1.5 * math.sqrt(1 / lead.a + 1 / lead.b))
    estimates = dict.fromkeys(targets, -inf)
    finished: list[Cell] = []
    spans = [(-inf, start), (start, inf)]
    while spans:
        cells = [Cell(curves, targets, left, right) for left, right in spans]
        for cell in cells:
            for j, estimate in cell.estimate.items():
                estimates[j] = max(estimates[j], estimate)
        spans = []
        for cell in cells:
            left, right = cell.left, cell.right
            cell.live = [j for j in targets if cell.upper[j] > estimates[j] - (bits + 2) * LOG2]
            if not cell.live or (cell.radius < inf and cell.fit(bits, estimates)):
                finished.append(cell)
                continue
            if left == -inf:
                middle = right - max(unit, start - right)
            elif right == inf:
                middle = left + max(unit, left - start)
            else:
                middle = left + cell.radius
            spans += [(left, middle), (middle, right)]
    for cell in finished:  # an early panel may have become negligible as the estimates grew
        if all(cell.upper[j] <= estimates[j] - (bits + 2) * LOG2 for j in cell.live):
            cell.live = []
    return sorted(finished, key=lambda cell: cell.left)
