"""Panels as SVG, with no library. Text takes the page's font and colour, and `--series-N` may replace a colour."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import assert_never

from exactbeta.document.html import escape
from exactbeta.model.marginals import Floats
from exactbeta.plots.scene import (
    COLOURS,
    GREY,
    LEGEND,
    NEUTRAL,
    Area,
    ArmChart,
    Bars,
    Curve,
    Graph,
    Mark,
    Panel,
    Stems,
    Vertical,
)

# In pixels at the size of a telephone's screen, where the text is then as large as small print.
_WIDTH, _HEIGHT, _TEXT, _LINE = 330, 170, 12.5, 16
_LEFT, _RIGHT, _BELOW = 44, 16, 38  # margins, with room for the axes' numbers and labels
_CHARACTER = 0.52 * _TEXT  # a generous mean width
_SPARSE = 30  # points that have room for a large dot each
_DASHES = "none", "7 3", "7 3 1.5 3", "1.5 3"


def svg(panel: Panel) -> str:
    """One panel as an SVG element. The title is left to the caption, where it can wrap."""
    match panel:
        case Graph():
            parts, height = _graph(panel)
            about = f"{panel.title}: {panel.y_label} against {panel.x_label}"
        case ArmChart():
            parts, height = _arm_chart(panel)
            about = "; ".join(
                f"{column.label}: " + ", ".join(map(" ".join, zip(panel.arms, column.texts)))
                for column in panel.columns
            )
        case _:
            assert_never(panel)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height:.0f}" role="img" '
        f'aria-label="{escape(about)}" font-size="{_TEXT}" fill="currentColor">{"".join(parts)}</svg>'
    )


def _colour(series: int) -> str:
    if series == NEUTRAL:
        return GREY
    return f"var(--series-{series % len(COLOURS)}, {COLOURS[series % len(COLOURS)]})"


def _text(x: float, y: float, words: str, anchor: str = "start", room: float = _WIDTH) -> str:
    most = int(room / _CHARACTER)
    short = words if len(words) <= most else words[: most - 1] + "…"
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(short)}</text>'


def _line(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="0.7"/>'


def _stroke(path: str, series: int, width: float = 1.8) -> str:
    return (
        f'<path d="{path}" fill="none" style="stroke: {_colour(series)}" stroke-width="{width}" '
        f'stroke-dasharray="{_DASHES[series % len(_DASHES)]}" stroke-linejoin="round"/>'
    )


def _fill(path: str, series: int, opacity: float) -> str:
    return f'<path d="{path}" style="fill: {_colour(series)}" fill-opacity="{opacity}"/>'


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
    """The data's ranges, and how far down the picture the axes begin."""

    low: float
    high: float
    top: float
    start: float

    @property
    def floor(self) -> float:
        return self.start + _HEIGHT

    def x(self, value: float) -> float:
        return _LEFT + (_WIDTH - _LEFT - _RIGHT) * min(1, max(0, (value - self.low) / (self.high - self.low)))

    def y(self, value: float) -> float:
        """A value's height in the picture. What is too high stops just past the top, where it is cut off."""
        return self.floor - _HEIGHT * min(value / self.top, 1.05)

    def path(self, x: Floats, y: Floats) -> str:
        points = (f"{self.x(s):.1f},{self.y(t):.1f}" for s, t in zip(x.tolist(), y.tolist()) if not math.isnan(t))
        return " ".join(dict.fromkeys(points))


def _frame(graph: Graph, start: float) -> _Frame:
    drawn = [mark for mark in graph.marks if not isinstance(mark, Vertical) and len(mark.x)]
    room = 0.6 if any(isinstance(mark, Bars) for mark in drawn) else 0
    low, high = graph.x_range or (min(m.x.min() for m in drawn) - room, max(m.x.max() for m in drawn) + room)
    if high <= low:
        low, high = low - 0.5, high + 0.5
    top = graph.top or 1.08 * max((float(mark.y.max()) for mark in drawn), default=0)
    return _Frame(float(low), float(high), top if 0 < top < math.inf else 1, start)


def _dots(frame: _Frame, x: Floats, y: Floats, series: int) -> str:
    r = 3 if len(x) < _SPARSE else 1.2
    return _fill(
        "".join(f"M{frame.x(s):.1f},{frame.y(t) - r:.1f}a{r},{r} 0 1 0 0.01,0Z" for s, t in zip(x, y)), series, 1
    )


def _mark(frame: _Frame, mark: Mark, crowded: bool) -> str:
    match mark:
        case Curve(x, y, series):
            points = frame.path(x, y)
            dots = _dots(frame, x, y, series) if mark.dots else ""
            return points and _stroke(f"M{points}", series, 0.8 if crowded else 1.8) + dots
        case Area(x, y, series):
            points = frame.path(x, y)
            return points and _fill(f"M{frame.x(x[0]):.1f},{frame.floor} {points} V{frame.floor}Z", series, 0.3)
        case Bars(x, y, series):
            bars = (
                f"M{frame.x(s - 0.4):.1f},{frame.floor}V{frame.y(t):.1f}H{frame.x(s + 0.4):.1f}V{frame.floor}Z"
                for s, t in zip(x, y)
            )
            return _fill("".join(bars), series, 0.5 if series == NEUTRAL else 0.85)
        case Stems(x, y, series):
            stems = "".join(f"M{frame.x(s):.1f},{frame.floor}V{frame.y(t):.1f}" for s, t in zip(x, y))
            return _stroke(stems, series, 1) + _dots(frame, x, y, series)
        case Vertical(x):
            return _line(f"M{frame.x(x):.1f},{frame.start}V{frame.floor}")
        case _:
            assert_never(mark)


def _axes(frame: _Frame, graph: Graph) -> Iterator[str]:
    yield _line(f"M{_LEFT},{frame.start}V{frame.floor}H{_WIDTH - _RIGHT}")
    across = ticks(frame.low, frame.high, 7, graph.whole_numbers)
    if max(map(len, map(_label, across)), default=0) > 5:
        across = ticks(frame.low, frame.high, 3, graph.whole_numbers)
    for tick in across:
        x, half = frame.x(float(tick)), _CHARACTER * len(_label(tick)) / 2
        yield _line(f"M{x:.1f},{frame.floor}v4")
        yield _text(min(x, _WIDTH - half), frame.floor + _LINE + 1, _label(tick), "middle")
    for tick in ticks(0, frame.top, 5):
        y = frame.y(float(tick))
        yield _line(f"M{_LEFT},{y:.1f}h-4") + _text(_LEFT - 7, y + 4, _label(tick), "end")
    yield '<g font-style="italic">'
    yield _text((_LEFT + _WIDTH - _RIGHT) / 2, frame.floor + _BELOW - 4, graph.x_label, "middle")
    yield _text(_LEFT - 20, frame.start - 8, graph.y_label)
    yield "</g>"


def _graph(graph: Graph) -> tuple[list[str], float]:
    labelled = graph.labelled
    crowded = len(labelled) > LEGEND
    frame = _frame(graph, _LINE + 6)
    window = f"0 {frame.start} {_WIDTH} {_HEIGHT + 1}"
    parts = [f'<svg y="{frame.start}" width="{_WIDTH}" height="{_HEIGHT + 1}" viewBox="{window}">']
    parts += [*(_mark(frame, mark, crowded) for mark in graph.marks), "</svg>", *_axes(frame, graph)]
    keys = [] if crowded else labelled
    places = _flowed([mark.label for mark in keys], _LEFT, frame.floor + _BELOW + _LINE)
    for mark, (x, y) in zip(keys, places):
        parts += [_stroke(f"M{x:.0f},{y - 4}h20", mark.series), _text(x + 25, y, mark.label, room=_WIDTH - x - 25)]
    return parts, places[-1][1] + 6 if places else frame.floor + _BELOW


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


def _arm_chart(chart: ArmChart) -> tuple[list[str], float]:
    """The chart's parts and its height. The second column's bars are pale, which prints as well as hatching."""
    left = min(110, 12 + _CHARACTER * max(map(len, chart.arms)))
    room = _WIDTH - left - 10 - _CHARACTER * max(len(text) for column in chart.columns for text in column.texts)
    longest = chart.longest or 1
    parts, y = [], 8.0
    for j, arm in enumerate(chart.arms):
        parts.append(_text(left - 6, y + _LINE * len(chart.columns) / 2 + 3, arm, "end", left - 6))
        for i, column in enumerate(chart.columns):
            length = room * max(0, column.values[j]) / longest
            parts.append(_fill(f"M{left:.1f},{y}h{length:.1f}v{_LINE - 3}H{left:.1f}Z", j, 0.35 if i else 0.9))
            parts.append(_text(left + length + 4, y + _LINE - 5, column.texts[j]))
            y += _LINE
        y += 10
    parts.append(_line(f"M{left:.1f},2V{y - 7}"))
    places = _flowed([column.label for column in chart.columns], left, y + _LINE)
    for i, (column, (x, y)) in enumerate(zip(chart.columns, places)):
        parts.append(f'<path d="M{x:.0f},{y}h20v-9h-20Z" fill-opacity="{0.25 if i else 0.75}"/>')
        parts.append(_text(x + 25, y, column.label, room=_WIDTH - x - 25))
    return parts, y + 6
