"""A panel laid out as a figure for a document, with no library: its axes, its marks and its legend."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Literal, assert_never

from exactbeta.document.figures import NEUTRAL, TEXT, Element, Figure, Label, Line, Points, Shape
from exactbeta.model.marginals import Floats
from exactbeta.plots.scene import LEGEND, Area, ArmChart, Bars, Curve, Graph, Mark, Panel, Stems, Vertical

# In pixels at the size of a phone's screen, where the text is then as large as small print.
_WIDTH, _HEIGHT, _LINE = 330, 170, 16
_LEFT, _RIGHT, _BELOW = 44, 16, 38  # margins, with room for the axes' numbers and labels
_START = _LINE + 6  # of the axes, from the top
_FLOOR = _START + _HEIGHT
_CHARACTER = 0.52 * TEXT  # a generous mean width
_SPARSE = 30  # points that have room for a large dot each
_CURVE = 1.8  # the width of a curve


def figure(panel: Panel) -> Figure:
    match panel:
        case Graph():
            caption, (elements, height) = panel.title, _graph(panel)
            about = f"{panel.title}: {panel.y_label} against {panel.x_label}"
        case ArmChart():
            caption, (elements, height) = "Arm by arm", _arm_chart(panel)
            about = "; ".join(
                f"{column.label}: " + ", ".join(map(" ".join, zip(panel.arms, column.texts)))
                for column in panel.columns
            )
        case _:
            assert_never(panel)
    return Figure(caption, about, _WIDTH, height, tuple(elements))


def _text(
    x: float, y: float, words: str, anchor: Literal["start", "middle", "end"] = "start", room: float = _WIDTH
) -> Label:
    most = int(room / _CHARACTER)
    return Label(x, y, words if len(words) <= most else words[: most - 1] + "…", anchor)


def _box(left: float, top: float, right: float, bottom: float) -> Points:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def ticks(low: float, high: float, most: int, whole: bool = False) -> list[Decimal]:
    """At most `most` ticks, at multiples of 1, 2 or 5 times a power of ten. An end that is all but reached counts."""
    power = math.floor(math.log10((high - low) / most))
    steps = (Decimal(m).scaleb(power).normalize() for m in (1, 2, 5, 10, 20))
    step = next(step for step in steps if (high - low) / float(step) < most)
    step = max(step, Decimal(1)) if whole else step
    first, last = math.ceil(low / float(step) - 1e-6), math.floor(high / float(step) + 1e-6)
    return [k * step for k in range(first, last + 1)]


def _label(tick: Decimal) -> str:
    plain, short = f"{tick:f}" if tick else "0", f"{tick.normalize():e}".replace("+", "")
    return (short if len(plain) > max(5, len(short)) else plain).replace("-", "−")


@dataclass(frozen=True)
class _Frame:
    """The ranges of the data that the axes span."""

    low: float
    high: float
    top: float

    def x(self, value: float) -> float:
        return _LEFT + (_WIDTH - _LEFT - _RIGHT) * min(1, max(0, (value - self.low) / (self.high - self.low)))

    def y(self, value: float) -> float:
        return _FLOOR - _HEIGHT * min(value / self.top, 1)

    def points(self, x: Floats, y: Floats) -> Points:
        placed = ((self.x(s), self.y(t)) for s, t in zip(x.tolist(), y.tolist()) if not math.isnan(t))
        return tuple(dict.fromkeys((round(s, 1), round(t, 1)) for s, t in placed))


def _frame(graph: Graph) -> _Frame:
    drawn = [mark for mark in graph.marks if not isinstance(mark, Vertical) and len(mark.x)]
    room = 0.6 if any(isinstance(mark, Bars) for mark in drawn) else 0
    low, high = graph.x_range or (min(m.x.min() for m in drawn) - room, max(m.x.max() for m in drawn) + room)
    if high <= low:
        low, high = low - 0.5, high + 0.5
    top = graph.top or 1.08 * max((float(mark.y.max()) for mark in drawn), default=0)
    return _Frame(float(low), float(high), top if 0 < top < math.inf else 1)


def _dots(frame: _Frame, x: Floats, y: Floats, series: int) -> Iterator[Shape]:
    radius, angles = 3 if len(x) < _SPARSE else 1.2, [k * math.pi / 6 for k in range(12)]
    for s, t in frame.points(x, y):
        yield Shape(tuple((s + radius * math.cos(a), t + radius * math.sin(a)) for a in angles), series, 1)


def _below_the_top(points: Points) -> Iterator[Points]:
    """The stretches of a curve that are in the picture."""
    for is_cut, run in groupby(pairwise(points), lambda pair: pair[0][1] == pair[1][1] == _START):
        if not is_cut:
            pairs = list(run)
            yield (pairs[0][0], *(end for _, end in pairs))


def _mark(frame: _Frame, mark: Mark, crowded: bool) -> Iterator[Element]:
    match mark:
        case Curve(x, y, series):
            yield from (Line(run, series, 0.8 if crowded else _CURVE) for run in _below_the_top(frame.points(x, y)))
            yield from _dots(frame, x, y, series) if mark.dots else ()
        case Area(x, y, series):
            if points := frame.points(x, y):
                yield Shape(((points[0][0], _FLOOR), *points, (points[-1][0], _FLOOR)), series, 0.3)
        case Bars(x, y, series):
            boxes = (_box(frame.x(s - 0.4), frame.y(t), frame.x(s + 0.4), _FLOOR) for s, t in zip(x, y))
            yield from (Shape(box, series, 0.5 if series == NEUTRAL else 0.85) for box in boxes)
        case Stems(x, y, series):
            yield from (Line(((s, _FLOOR), (s, t)), series, 1) for s, t in frame.points(x, y))
            yield from _dots(frame, x, y, series)
        case Vertical(x):
            yield Line(((frame.x(x), _START), (frame.x(x), _FLOOR)))
        case _:
            assert_never(mark)


def _axes(frame: _Frame, graph: Graph) -> Iterator[Element]:
    yield Line(((_LEFT, _START), (_LEFT, _FLOOR), (_WIDTH - _RIGHT, _FLOOR)))
    across = ticks(frame.low, frame.high, 7, graph.whole_numbers)
    if max(map(len, map(_label, across)), default=0) > 5:
        across = ticks(frame.low, frame.high, 3, graph.whole_numbers)
    for tick in across:
        x, half = frame.x(float(tick)), _CHARACTER * len(_label(tick)) / 2
        yield Line(((x, _FLOOR), (x, _FLOOR + 4)))
        yield _text(min(x, _WIDTH - half), _FLOOR + _LINE + 1, _label(tick), "middle")
    for tick in ticks(0, frame.top, 5):
        y = frame.y(float(tick))
        yield Line(((_LEFT - 4, y), (_LEFT, y)))
        yield _text(_LEFT - 7, y + 4, _label(tick), "end")
    yield _text((_LEFT + _WIDTH - _RIGHT) / 2, _FLOOR + _BELOW - 4, graph.x_label, "middle")
    yield _text(_LEFT - 20, _START - 8, graph.y_label)


def _graph(graph: Graph) -> tuple[list[Element], float]:
    """The graph's elements and its height."""
    crowded, frame = len(graph.labelled) > LEGEND, _frame(graph)
    parts = [*(element for mark in graph.marks for element in _mark(frame, mark, crowded)), *_axes(frame, graph)]
    keys = [] if crowded else graph.labelled
    places = _flowed([mark.label for mark in keys], _LEFT, _FLOOR + _BELOW + _LINE)
    for mark, (x, y) in zip(keys, places):
        parts.append(Line(((x, y - 4), (x + 20, y - 4)), mark.series, _CURVE))
        parts.append(_text(x + 25, y, mark.label, room=_WIDTH - x - 25))
    return parts, places[-1][1] + 6 if places else _FLOOR + _BELOW


def _flowed(labels: Sequence[str], left: float, y: float) -> list[tuple[float, float]]:
    """Where each key of a legend starts, in as few lines as will hold them."""
    places, x = [], left
    for label in labels:
        width = 25 + _CHARACTER * len(label)
        if x > left and x + width > _WIDTH:
            x, y = left, y + _LINE
        places.append((x, y))
        x += width + 8
    return places


def _arm_chart(chart: ArmChart) -> tuple[list[Element], float]:
    """The chart's elements and its height. The second column's bars are pale, which prints as well as hatching."""
    left = min(110, 12 + _CHARACTER * max(map(len, chart.arms)))
    room = _WIDTH - left - 10 - _CHARACTER * max(len(text) for column in chart.columns for text in column.texts)
    longest = chart.longest or 1
    parts, y = list[Element](), 8.0
    for j, arm in enumerate(chart.arms):
        parts.append(_text(left - 6, y + _LINE * len(chart.columns) / 2 + 3, arm, "end", left - 6))
        for i, column in enumerate(chart.columns):
            length = room * max(0, column.values[j]) / longest
            parts.append(Shape(_box(left, y, left + length, y + _LINE - 3), j, 0.35 if i else 0.9))
            parts.append(_text(left + length + 4, y + _LINE - 5, column.texts[j]))
            y += _LINE
        y += 10
    parts.append(Line(((left, 2), (left, y - 7))))
    places = _flowed([column.label for column in chart.columns], left, y + _LINE)
    for i, (column, (x, y)) in enumerate(zip(chart.columns, places)):
        parts.append(Shape(_box(x, y - 9, x + 20, y), None, 0.25 if i else 0.75))
        parts.append(_text(x + 25, y, column.label, room=_WIDTH - x - 25))
    return parts, y + 6
