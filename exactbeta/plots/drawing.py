"""Panels as a matplotlib figure."""

from __future__ import annotations

import io
import warnings
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, assert_never

from exactbeta.document.figures import COLOURS, GREY, NEUTRAL
from exactbeta.document.files import write
from exactbeta.errors import InputError, MissingExtraError, quoted
from exactbeta.notation import printers
from exactbeta.plots.panels import panels
from exactbeta.plots.scene import LEGEND, Area, ArmChart, Bars, Curve, Graph, Mark, Stems, Vertical

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DASHES = "-", "--", "-.", ":"
_NAMED = 25  # arms whose names fit beside the axis


def plot(subject: object) -> Figure:
    """A matplotlib Figure of a rate, a list of rates, a difference or ratio, future successes, a trial, or any answer.

    >>> from exactbeta import Beta, plot
    >>> figure = plot(Beta(3, 2) > Beta(2, 3))
    >>> [axes.get_title() for axes in figure.axes]
    ['Posterior densities', 'The area is 53/70 ≈ 0.7571', 'Terms of the finite sum']
    """
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtraError("plotting", "plot", "matplotlib") from None
    scene = panels(subject)
    figure = Figure(figsize=(4.1 * len(scene) + 1.2, 3.7), layout="constrained")
    # This lets Jupyter show a figure that pyplot does not manage.
    figure._repr_png_ = partial(image, figure, "png")  # type: ignore[attr-defined]
    for axes, panel in zip(figure.subplots(1, len(scene), squeeze=False)[0], scene):
        axes.spines[["top", "right"]].set_visible(False)
        if isinstance(panel, Graph):
            _graph(axes, panel)
        else:
            _arm_chart(axes, panel)
    return figure


def image(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, dpi=120)
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"cannot tell the format of {quoted(str(path))}; end it in .png, .pdf or .svg")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        try:
            content = image(figure, path.suffix.lower()[1:])
        except UserWarning as warning:
            raise InputError(f"the plot's font cannot show an arm's name ({warning}); rename the arm") from None
    write(path, content)


def _literal(text: str) -> str:
    """The text with its dollars escaped, since matplotlib would read them as mathematics."""
    return printers.harmless(text).replace("$", r"\$")


def _colour(series: int) -> str:
    return GREY if series == NEUTRAL else COLOURS[series % len(COLOURS)]


def _mark(axes: Axes, mark: Mark, crowded: bool) -> None:
    match mark:
        case Curve(x, y, series):
            dashes = _DASHES[series % len(_DASHES)]
            dot = "o" if mark.dots else ""
            axes.plot(x, y, color=_colour(series), linestyle=dashes, linewidth=0.8 if crowded else 2, marker=dot)
        case Area(x, y, series):
            axes.fill_between(x, y, color=_colour(series), alpha=0.35, linewidth=0)
        case Bars(x, y, series):
            axes.bar(x, y, color=_colour(series), alpha=0.6 if series == NEUTRAL else 1)
        case Stems(x, y, series):
            axes.vlines(x, 0, y, color=_colour(series), linewidth=1, linestyle=_DASHES[series % len(_DASHES)])
            axes.plot(
                x, y, "osD^"[series % 4], color=_colour(series), markersize=5 if len(x) < 30 else 2, clip_on=False
            )
        case Vertical(x):
            axes.axvline(x, color="black", linewidth=1)
        case _:
            assert_never(mark)


def _graph(axes: Axes, graph: Graph) -> None:
    labelled = graph.labelled
    lines = []
    for mark in graph.marks:
        _mark(axes, mark, len(labelled) > LEGEND)
        if isinstance(mark, Curve | Stems) and mark.label:
            lines.append(axes.lines[-1])
    axes.set(title=_literal(graph.title), xlabel=_literal(graph.x_label), ylabel=graph.y_label, ylim=(0, graph.top))
    if graph.x_range:
        axes.set_xlim(round(graph.x_range[0], 15), graph.x_range[1])
    low, high = axes.get_xlim()
    axes.ticklabel_format(axis="x", useOffset=False)
    long_labels = high > 9999 or high - low < 0.01
    axes.locator_params(axis="x", nbins=4 if long_labels else 6, integer=graph.whole_numbers, min_n_ticks=1)
    if 0 < len(lines) <= LEGEND:
        axes.set_ylim(0, axes.get_ylim()[1] * (1 + 0.11 * len(lines)))
        axes.legend(lines, [_literal(mark.label) for mark in labelled], frameon=False, fontsize=9, loc="best")


def _arm_chart(axes: Axes, chart: ArmChart) -> None:
    from matplotlib.patches import Patch

    count, keys = len(chart.arms), []
    for i, column in enumerate(chart.columns):
        positions = [j + 0.4 * i - 0.2 * (len(chart.columns) - 1) for j in range(count)]
        colours, hatch = list(map(_colour, range(count))), "///" if i else ""
        bars = axes.barh(positions, column.values, 0.38, color=colours, hatch=hatch, edgecolor="white", linewidth=0)
        keys.append(Patch(facecolor="#555555", edgecolor="white", hatch=hatch, label=_literal(column.label)))
        if count <= LEGEND:
            axes.bar_label(bars, column.texts, padding=2, fontsize=8)
    if count <= _NAMED:
        axes.set_yticks(range(count), list(map(_literal, chart.arms)))
    axes.set(xlim=(0, 1.25 * chart.longest or 1), ylim=(count - 0.5, -0.5))
    axes.legend(handles=keys, frameon=False, fontsize=9, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
