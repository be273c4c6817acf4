"""One interval of the line: a bound on what it adds to each integral, and the Taylor polynomial that covers it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from math import exp, inf

from exactbeta.core.integrate.panels.curve import ArmCurve, CurvePoint
from exactbeta.core.numbers.conversions import LOG2

# Extra bits asked of each panel, since the errors of about eight add up.
PANEL_BITS = 3

# Radii of Cauchy's disc to try, in panel radii. The remainder in `taylor` needs 2 or more; past 14 little is saved.
_DISCS = (14.0, 8.0, 5.0, 3.6, 2.7, 2.0)

# The next four only steer: other values cost time or width, and the enclosure still holds.
# A CDF that rises by more than this many nats a term is cheaper with its exponential taken out.
_STEEP = 0.6
# Tilting needs slope² > 2 × nats × curvature, which is the normal tail's own rule; this leaves room.
_FAR_BELOW = 4.5
# A CDF near 1 hardly bends the product, so its curvature counts by this power of the mass above.
_FADING = 0.2
# The target's own density is bounded apart, so in the product its curvature counts only in part.
_OWN_WEIGHT = 0.25

# Even a panel that hardly matters keeps three digits, so that the CDFs carried across it stay useful.
_FEWEST_NATS = 8
# Relative rounding error of a float sum over `limits.ARMS` terms: 500 × 2^-53, rounded up.
_SUM_ERROR = 1e-13
# The float centre of a cell is within two roundings of the true one.
_CENTRE_ERROR = 4e-16


def max_degree(bits: int) -> int:
    """The most terms for one panel. Past about a term a bit, two short panels are cheaper than one long one."""
    return bits * 7 // 8 + 12


def degree(
    weighted: Sequence[tuple[CurvePoint, float]], radius: float, slope: float, nats: float
) -> tuple[float, float]:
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


class LogitCell:
    """An interval of z, with a bound on what it adds to each target's integral."""

    def __init__(self, curves: Sequence[ArmCurve], targets: Sequence[int], left: float, right: float) -> None:
        self.left, self.right = left, right
        self.radius = (right - left) / 2
        z = right if left == -inf else left if right == inf else left + self.radius
        self.points = [CurvePoint(curve, z) for curve in curves]
        self.live: list[int] = []
        self.upper: dict[int, float] = {}
        self.estimate: dict[int, float] = {}
        if self.radius < inf:
            self._bound(targets)
        elif right == inf:
            tops = [curve.log_top for curve in curves]
            every = sum(tops)
            self.upper = {j: _without(every, tops[j]) + self.points[j].log_end(1) for j in targets}
        else:
            tails = [point.log_tail(-1) for point in self.points]
            every = sum(tails)
            self.upper = {j: _without(every, tails[j]) + self.points[j].log_end(-1) for j in targets}

    def _bound(self, targets: Sequence[int]) -> None:
        """Bound each integral: each log f and log F lies below a line, so the integrand lies below one exponential."""
        radius = self.radius
        lines = []
        self.log_masses = []
        for point in self.points:
            log_speed, rise = point.drift(radius)
            rise += abs(point.slope) * exp(log_speed) * _CENTRE_ERROR * abs(point.z)
            slope = point.slope * exp(point.log_speed)
            log_mass = point.log_f + point.log_error + rise + log_speed + math.log(2 * radius)
            tail = point.log_tail(-1)
            level, tilt = (tail + rise, slope) if tail < 0 and tail + rise < 0 else (0.0, 0.0)
            if (ramp := point.curve.log_ramp(self.right)) < level:
                level, tilt = ramp, 0.0
            lines.append((log_mass, slope, level, tilt))
            self.log_masses.append(log_mass + abs(slope) * radius)
        levels, tilts = sum(line[2] for line in lines), sum(line[3] for line in lines)
        self.log_cdfs = [point.log_cdf_estimate() for point in self.points]
        every = sum(self.log_cdfs)
        for j in targets:
            log_mass, slope, level, tilt = lines[j]
            growth = (abs(slope + tilts - tilt) + _SUM_ERROR * (abs(slope) + tilts)) * radius
            self.upper[j] = log_mass + _without(levels, level) + growth
            point = self.points[j]
            width = 1 / max(1 / (2 * radius), math.sqrt(point.spread + abs(slope)))
            self.estimate[j] = point.log_f + point.log_speed + every - self.log_cdfs[j] + math.log(width)

    def fit(self, bits: int, estimates: Mapping[int, float]) -> bool:
        """Decide how each CDF is handled here, and whether one Taylor polynomial covers the cell."""
        radius, points, most = self.radius, self.points, max_degree(bits)
        nats = (bits + PANEL_BITS) * LOG2
        self.flat = {i for i, mass in enumerate(self.log_masses) if mass < self.log_cdfs[i] - nats}
        self.tilts: dict[int, float] = {}
        weighted, rising, falling, fewest = [], 0.0, 0.0, 0.0
        for i, point in enumerate(points):
            if i in self.flat or self.live == [i]:
                continue
            slope = point.z_slope
            steepness = min(slope, point.slope * exp(point.log_speed))
            if steepness * radius > _STEEP * most:
                self.tilts[i] = slope * radius
            elif steepness > max(2 * most, 1 / radius) and steepness**2 > _FAR_BELOW * nats * point.curvature(radius):
                # So many standard deviations below the mode, tilting works on any panel, given enough terms.
                self.tilts[i], fewest = slope * radius, nats
            elif slope > 0:
                rising += slope
            else:
                falling = max(falling, -slope)
            weighted.append((point, exp(_FADING * point.log_tail(1))))
        tilt = sum(self.tilts.values())
        slopes = {j: points[j].z_slope + (tilt - self.tilts.get(j, 0)) / radius for j in self.live}
        steepest = max(abs(slope) for slope in slopes.values())
        weighted.append((points[max(self.live, key=lambda j: points[j].spread)], _OWN_WEIGHT))
        if len(self.live) == 1:
            rising += max(0, *slopes.values())
        slope = max(rising, falling, steepest)
        # A panel that holds a small part of every integral and every CDF needs fewer digits of its own.
        spare = [estimates[j] - self.upper[j] for j in self.live]
        spare += [cdf - mass for cdf, mass in zip(self.log_cdfs, self.log_masses)]
        nats -= min(max(0, min(spare)), nats - _FEWEST_NATS)
        terms, self.disc = degree(weighted, radius, slope, nats + min(rising, steepest) * radius)
        if terms > most:
            return False
        self.terms = math.ceil(max(terms, fewest)) + 1
        return True


def _without(total: float, part: float) -> float:
    """An upper bound on total - part, for a float sum of negative terms."""
    return total - part - _SUM_ERROR * total
