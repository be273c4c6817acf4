"""Whether the chance of success is higher somewhere inside the null than on the event's boundary.

The chance is a polynomial in the two true rates, and on any box of rates its Bernstein coefficients bound it and the
signs of its two slopes. Off the boundary, it can be largest only where each slope is 0, or leads out of the square of
rates. So a box is dropped once it is too low or has a slope of one sign, and every other box is halved.
"""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exactbeta.core.numbers.conversions import HALF, Number, plain
from exactbeta.core.paths.arithmetic import FLOOR, Array
from exactbeta.core.paths.expectations import float_bounds
from exactbeta.core.paths.forward import Endings
from exactbeta.core.paths.regions import Region
from exactbeta.core.paths.worst import GAP, NEARLY, LargestChance
from exactbeta.errors import LimitError
from exactbeta.progress import Progress

Span = tuple[Fraction, Fraction]

_MULTIPLICATIONS = 4 * 10**11  # in all the halvings: about half a minute, and more than the largest designs need
_FEWEST_CUTS = 6  # before a box that is nearly low enough is left, since dropping it keeps a fraction exact
_OVERHEAD = 10**7  # what one halving of the smallest box costs, in multiplications
_COEFFICIENTS = 6 * 10**7  # that wait in memory: half a gigabyte


@dataclass(frozen=True)
class _Box:
    spans: tuple[Span, Span]
    coefficients: Array
    roundings: float
    cuts: int = 0

    def narrowed(self, arm: int, span: Span, coefficients: Array, roundings: float = 0) -> _Box:
        """The part in which this arm's rate has that span. `coefficients` has this arm's along its first axis."""
        spans = (self.spans[0], span) if arm else (span, self.spans[1])
        return _Box(spans, coefficients.swapaxes(0, arm), self.roundings + roundings, self.cuts + 1)


def _meets_null(region: Region, x: Span, y: Span) -> bool:
    """Whether some rates in these spans may be outside the event, or on its boundary. It is exact for a point."""
    low, high = region.low, region.high
    if region.outside:
        return (low is None or x[1] >= low.at(y[0])) and (high is None or x[0] <= high.at(y[1]))
    return (low is not None and x[0] <= low.at(y[1])) or (high is not None and x[1] >= high.at(y[0]))


def _raised(endings: Endings, table: Array, degree: int) -> Array:
    """Each column, as Bernstein coefficients of this higher degree. That adds at most `degree` + 30 roundings."""
    if (n := len(table) - 1) == degree:
        return table
    more = np.arange(degree + 1)[:, None] - np.arange(n + 1)
    ways = endings.choose(n) * endings.choose(degree - n)[more.clip(0, degree - n)] / endings.choose(degree)[:, None]
    return np.asarray(np.where((more >= 0) & (more <= degree - n), ways.plain(), 0) @ table)


def _whole_square(endings: Endings) -> _Box:
    wins = sorted((ending for ending in endings.items if ending.end.succeeds), key=lambda ending: ending.sizes)
    degrees = [max(ending.sizes[arm] for ending in wins) for arm in (0, 1)]
    by_first_size = defaultdict(list)
    for ending in wins:
        by_first_size[ending.sizes[0]].append(ending)
    total = np.zeros((1, degrees[1] + 1))
    for n1, alike in by_first_size.items():
        part = np.zeros((1, n1 + 1))
        for ending in alike:
            part = _raised(endings, part, ending.sizes[1]) + ending.table().T
        total = _raised(endings, total, n1) + _raised(endings, part, degrees[1]).T
    raisings = len(by_first_size) + max(map(len, by_first_size.values())) + 1
    whole = Fraction(0), Fraction(1)
    return _Box((whole, whole), total, endings.roundings + raisings * (max(degrees) + 31))


class _Search:
    def __init__(self, endings: Endings, region: Region, boundary: Fraction) -> None:
        self._endings, self._region, self._boundary = endings, region, boundary
        self._square = _whole_square(endings)
        self._halving = [np.tril(endings.binomials(HALF, range(size))) for size in self._square.coefficients.shape]
        self._low, self._high = Fraction(0), Fraction(0)
        self._place: tuple[Number, Number] = 0, 0

    def _bounds(self, value: float, roundings: float) -> tuple[Fraction, Fraction]:
        return float_bounds(max(value, FLOOR), roundings, self._endings.floor_error)  # an underflow is no true 0

    def _slope(self, box: _Box, arm: int) -> int:
        """The sign of the slope in this arm's rate throughout the box, or 0 if that is not shown."""
        table = box.coefficients.swapaxes(0, arm)
        if len(table) == 1:
            return 0
        # Each coefficient is out by at most its relative error, and the absolute error of the smallest.
        absolute = float(self._bounds(0, 0)[1])
        doubt = (table[1:] + table[:-1]) * (box.roundings + 4) * 2.0**-52 + 4 * absolute
        rises = np.diff(table, axis=0)
        if (rises > doubt).all():
            return 1
        return -1 if (rises < -doubt).all() else 0

    def _note_corners(self, box: _Box) -> None:
        for i, j in itertools.product((0, -1), repeat=2):
            x, y = box.spans[0][i], box.spans[1][j]
            low = self._bounds(box.coefficients[i, j], box.roundings)[0]
            if low > self._low and _meets_null(self._region, (x, x), (y, y)):
                self._low, self._place = low, (plain(x), plain(y))

    def _parts(self, box: _Box) -> list[_Box]:
        """The parts of the box in which the largest chance can still be."""
        for arm in (0, 1):
            if slope := self._slope(box, arm):
                end = -1 if slope > 0 else 0
                rate, face = box.spans[arm][end], box.coefficients.swapaxes(0, arm)[[end]]
                return [box.narrowed(arm, (rate, rate), face)] if rate in (0, 1) else []
        if not (free := [arm for arm in (0, 1) if box.coefficients.shape[arm] > 1]):
            raise _too_flat()
        arm = max(free, key=lambda arm: np.ptp(box.coefficients, axis=arm).max())
        table, (start, stop) = np.ascontiguousarray(box.coefficients.swapaxes(0, arm)), box.spans[arm]
        halving, middle, roundings = self._halving[arm], (start + stop) / 2, 4 * len(table) + 13
        return [
            box.narrowed(arm, (start, middle), halving @ table, roundings),
            box.narrowed(arm, (middle, stop), (halving @ table[::-1].copy())[::-1], roundings),
        ]

    def peak(self, progress: Progress) -> LargestChance | None:
        order, work, held = itertools.count(), 0, 0
        pending: list[tuple[float, int, _Box]] = []
        parts = [self._square]
        while True:
            for part in parts:
                if _meets_null(self._region, *part.spans):
                    self._note_corners(part)
                    if self._bounds(top := part.coefficients.max(), part.roundings)[1] > self._boundary:
                        heapq.heappush(pending, (-top, next(order), part))
                        held += part.coefficients.size
            if not pending:
                break
            top, _, box = heapq.heappop(pending)
            held -= box.coefficients.size
            high = min(self._bounds(-top, box.roundings)[1], Fraction(1))
            droppable = any(self._slope(box, arm) for arm in (0, 1))
            worth_cutting = box.cuts < _FEWEST_CUTS and box.coefficients.size > 1
            reached = max(self._low, self._boundary) * (1 + Fraction(GAP)) + 4 * self._bounds(0, 0)[1]
            if high <= reached and not (droppable or worth_cutting):
                self._high, parts = max(self._high, high), []
                continue
            cost = _OVERHEAD + 2 * box.coefficients.size * max(box.coefficients.shape)
            work += cost
            if work > _MULTIPLICATIONS or held > _COEFFICIENTS:
                raise _too_flat()
            parts = self._parts(box)
            progress.advance(cost)
        if self._high <= self._boundary:
            return None
        return LargestChance(self._low, self._high, next(self._short_places(self._place), self._place))

    def _short_places(self, place: tuple[Number, Number]) -> Iterator[tuple[Number, Number]]:
        """Short decimals near this place that are in the null, and have nearly the largest chance."""
        table = self._square.coefficients
        for places in range(1, 16):
            x, y = (round(Fraction(rate), places) for rate in place)
            u, v = (self._endings.binomials(p, [size - 1])[0] for p, size in zip((x, y), table.shape))
            low = self._bounds(u @ table @ v, self._square.roundings + 4 * sum(table.shape) + 26)[0]
            if low >= self._high * (1 - NEARLY) and _meets_null(self._region, (x, x), (y, y)):
                yield plain(x), plain(y)


def _too_flat() -> LimitError:
    return LimitError(
        "the largest chance of success of this design would take too long to prove; "
        "use at(rates) for the null rates that matter to you"
    ).or_in_text("use --at for the null rates that matter to you")


def peak(endings: Endings, region: Region, boundary: Fraction) -> LargestChance | None:
    """The largest chance off the boundary, or None if it is proved to be no more than the largest on it.

    `boundary` is a lower bound on the largest chance on the boundary. The endings must be in floats.
    """
    if not any(ending.end.succeeds for ending in endings.items):
        return None
    with Progress("null rates", _MULTIPLICATIONS / 2) as progress:
        return _Search(endings, region, boundary).peak(progress)
