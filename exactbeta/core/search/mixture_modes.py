"""The mode and the highest-density interval of a mixture of Betas, each proved to be the only one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, ball, bits_below_one, decimal_bits, precision, sigmoid
from exactbeta.core.numbers.real import Integral, Real
from exactbeta.core.numbers.searched_values import SMALL_SHAPES, Root
from exactbeta.core.search import newton
from exactbeta.core.search.hdi import HdiEnd, HdiEnds, check_clear_of_one, hdi
from exactbeta.core.search.mixture_extrema import Extremum, density, turns
from exactbeta.core.search.quantile import MAX_LOGIT, Parts, WeightedBetas, mixture
from exactbeta.errors import InputError, LimitError, UndecidedError

_TIE = 200  # bits to which two peaks must agree to be taken as equal
_CROSSINGS = 2_000  # slopes times components: a level may cross every slope, at a CDF for each component
_LOWEST = -1000  # the log of a density too low to matter, as a mass has at most 400 digits


def _unbounded(parts: WeightedBetas) -> tuple[bool, bool]:
    return any(a < 1 for _, a, _ in parts), any(b < 1 for _, _, b in parts)


def mode(parts: Parts) -> Real:
    """The rate at which the density is highest, or the one end at which it is infinite."""
    mixed = mixture(parts)
    at_zero, at_one = _unbounded(mixed)
    if at_zero and at_one:
        raise InputError("this density is infinite at both 0 and 1, so it has no single mode; use its mean or median")
    if at_zero or at_one:
        return Real.of(int(at_one))
    own = {Fraction(a - 1, a + b - 2) for _, a, b in mixed if a + b > 2}
    if len(own) == 1:  # every part peaks there, or is level
        return Real.of(own.pop())
    rises, found = turns(mixed)
    peaks: list[Extremum | float] = [turn for turn in found if turn.is_peak]
    if not rises:
        peaks.append(-math.inf)
    if rises == (len(found) % 2 == 0):
        peaks.append(math.inf)
    top = peaks[0] if len(peaks) == 1 else _highest(mixed, peaks)
    return Real.of(PeakRate(top) if isinstance(top, Extremum) else int(top > 0))


def _highest(parts: WeightedBetas, peaks: list[Extremum | float]) -> Extremum | float:
    with precision(newton.squeezing_bits(_TIE)):
        terms = density(parts, _TIE)
        logits = [peak.logit(_TIE) if isinstance(peak, Extremum) else arb(peak) for peak in peaks]
        heights = [sum((term.size(u) for term in terms), arb(0)) for u in logits]
        best = max(range(len(peaks)), key=lambda i: heights[i].mid())
        rivals = [float(sigmoid(u)) for u, height in zip(logits, heights) if not height < heights[best]]
    if len(rivals) > 1:
        places = " and ".join(f"{x:.4g}" for x in sorted(rivals))
        raise InputError(
            f"this density's peaks at {places} cannot be told apart in height, so it has no single mode; "
            "use its mean or median"
        )
    return peaks[best]


@dataclass(frozen=True)
class PeakRate(Root):
    turn: Extremum

    method = "the secant method"

    def enclose(self, bits: int) -> arb:
        with precision(newton.squeezing_bits(bits)):
            return sigmoid(self.turn.logit(bits))

    def recognised(self) -> Real | None:
        x = self.simple_fraction() if all(a + b < SMALL_SHAPES for _, a, b in self.turn.parts) else None
        return Real.of(x) if x is not None and self.turn.is_at(x) else None


def hdi_of_mixture(parts: Parts, mass: Number) -> tuple[Real, Real]:
    """The rates at which the density is above the level that leaves `mass` over it, if they are one interval."""
    mixed = mixture(parts)
    if len({(a, b) for _, a, b in mixed}) == 1:
        return hdi(*mixed[0][1:], mass)
    if all(_unbounded(mixed)):
        raise InputError(
            "this density is infinite at both 0 and 1, so its highest-density region is in pieces; "
            "use the equal-tailed interval"
        )
    check_clear_of_one(*(shape for _, a, b in mixed for shape in (a, b)))
    region = _Region(mixed, mass)
    logits = region.logits(decimal_bits(15))
    if len(logits) > 2:
        raise InputError(
            f"the highest-density region of this mixture is {len(logits) // 2} separate intervals; "
            "use the equal-tailed interval"
        )
    return region.end(0), region.end(1)


class LevelCrossing(HdiEnd):
    method = "the secant method"
    most_bits = Integral.most_bits


@dataclass(frozen=True)
class _Region(HdiEnds):
    parts: WeightedBetas
    mass: Number

    kind = LevelCrossing

    def solve(self, bits: int) -> list[arb]:
        """The logits of the ends: each lies between those of a level that holds too much and one too little."""
        # Near a peak the mass goes as the root of the drop in level, so a small mass costs twice its bits.
        work = bits + bits_below_one(self.mass**2 * (1 - self.mass))
        with precision(newton.squeezing_bits(2 * work)):
            return _Profile(self.parts, 2 * work).region(self.mass, work)


class _Profile:
    """The log density along the logit, which is monotone between its marks: the turns and the two ends."""

    def __init__(self, parts: WeightedBetas, bits: int) -> None:
        self.parts, self.bits = parts, bits
        self.terms = density(parts, newton.squeezing_bits(bits))
        found = turns(parts)[1]
        if (len(found) + 1) * len(parts) > _CROSSINGS:
            raise LimitError(
                "this mixture has too many peaks or components for its highest-density region to be found; "
                "use the equal-tailed interval"
            )
        self.marks = [arb.neg_inf(), *(turn.logit(bits) for turn in found), arb.pos_inf()]
        self.heights = [self._density(u) for u in self.marks]
        self.latest: dict[int, arb] = {}  # where each stretch was last crossed

    def _density(self, u: arb) -> arb:
        return sum((term.size(u) for term in self.terms), arb(0))

    def _above(self, level: arb) -> list[bool]:
        if any(height.overlaps(level.exp()) for height in self.heights):
            raise self._undecided()
        return [height > level.exp() for height in self.heights]

    @staticmethod
    def _undecided() -> UndecidedError:
        return UndecidedError("the density is too nearly level where this region ends; use the equal-tailed interval")

    def _crossing(self, i: int, level: arb, sign: int) -> arb:
        left, right = self.marks[i].lower().max(arb(-MAX_LOGIT)), self.marks[i + 1].upper().min(arb(MAX_LOGIT))
        start = self.latest.get(i, arb.nan())
        found = newton.squeeze(lambda u: sign * (self._density(u).log() - level), left, right, start, self.bits)
        if found.low == -MAX_LOGIT or found.high == MAX_LOGIT:
            raise self._undecided()
        self.latest[i] = found.low.union(found.high)
        return self.latest[i]

    def _ends(self, level: arb) -> list[arb]:
        above = self._above(level)
        ends = [self.marks[0]] if above[0] else []
        for i in range(len(above) - 1):
            if above[i] != above[i + 1]:
                ends.append(self._crossing(i, level, -1 if above[i] else 1))
        return [*ends, self.marks[-1]] if above[-1] else ends

    def _cdf(self, u: arb) -> arb:
        if not u.is_finite():
            return sigmoid(u)
        parts = (rounding.enclose(weight, self.bits) * tail.cdf(a, b, u, self.bits) for weight, a, b in self.parts)
        return sum(parts, arb(0))

    def region(self, mass: Number, bits: int) -> list[arb]:
        def shortfall(level: arb) -> arb:
            cdfs = list(map(self._cdf, self._ends(level)))
            return ball(mass) - sum(cdfs[1::2]) + sum(cdfs[::2])

        # An infinite density is followed only half as far as a crossing is sought.
        heights = [*self.heights[1:-1], self._density(arb(-MAX_LOGIT / 2)), self._density(arb(MAX_LOGIT / 2))]
        top = max(height.upper() for height in heights).log().upper()
        start = top.min(arb(1)) - 0.987  # anything but a round level, which may be the height of an end
        found = newton.squeeze(shortfall, arb(_LOWEST), top, start, bits)
        if found.low == _LOWEST or found.high == top or self._above(found.low) != self._above(found.high):
            raise self._undecided()
        pairs = zip(self._ends(found.low), self._ends(found.high))
        return [outer.union(inner) if outer.is_finite() else outer for outer, inner in pairs]
