"""The graph of a distribution: of some rates, an update, a contrast or a future count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

import numpy as np

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.document.blocks import words
from exactbeta.document.figures import NEUTRAL
from exactbeta.model import questions as q
from exactbeta.model.cases import point_masses
from exactbeta.model.marginals import BetaMarginal, Floats, Marginal
from exactbeta.model.names import Names, beta_of
from exactbeta.model.parts import Variable
from exactbeta.notation import printers
from exactbeta.plots import curves, gap_curves
from exactbeta.plots.scene import Area, Bars, Curve, Graph, Mark, Stems

_BARS = 80  # more terms than this are drawn as an area
_NEEDLE = 0.08  # a posterior on less of the axis than this has no visible shape, so the prior is cropped
_LEGEND_WIDTH = 30  # characters of Beta(a, b) that fit in a legend


def name_of(names: Names, j: int) -> str:
    return str(names.rates[j].name) if names.is_arm(j) else printers.as_text(names.symbols[j])


def _points(rate: Marginal) -> dict[Number, float]:
    return {p: rounding.to_float(mass) for p, mass in point_masses(rate).items()} if rate.has_formula else {}


def overlaid(rates: Sequence[Marginal], labels: Sequence[str], title: str, focus: Sequence[Marginal] = ()) -> Graph:
    """The rates' distributions on one axis, which spans the rates in `focus`, or else all of them."""
    x, marks, tops = curves.grid(focus or rates), list[Mark](), []
    for j, (rate, label) in enumerate(zip(rates, labels)):
        beta = printers.as_text(beta_of(*rate.shapes)) if isinstance(rate, BetaMarginal) else ""
        label += f": {beta}" if 0 < len(beta) < _LEGEND_WIDTH else ""
        if smooth := bool(rate.variables) or not rate.has_formula:
            marks.append(Curve(x, y := curves.density(rate, x), j, label))
            tops.append(curves.ceiling(rate, x, y))
        if masses := _points(rate):
            places, heights = np.array(list(masses.items()), float).T
            marks.append(Stems(places, heights, j, "" if smooth else label))
            tops.append(1.08 * max(masses.values()))
    kinds = {"density": Curve, "probability": Stems}
    y_label = ", or ".join(name for name, kind in kinds.items() if any(isinstance(mark, kind) for mark in marks))
    return Graph(title, "rate, x", y_label, tuple(marks), (x[0], x[-1]), max(tops))


def densities(names: Names) -> Graph:
    rates = names.rates
    what = "distribution" if any(map(_points, rates)) else "density"
    what = what if len(rates) == 1 else what.replace("y", "ie") + "s"
    title = words(names.phrase("{posterior} {}", what)).capitalize()
    stages = [" (prior)" if rate.is_prior and not names.stage else "" for rate in rates]
    return overlaid(rates, [name_of(names, j) + stage for j, stage in enumerate(stages)], title)


def update(rate: Marginal) -> Graph:
    """The prior, the posterior, and the likelihood scaled to area 1, which is the density of Beta(s + 1, f + 1)."""
    assert rate.history
    prior, s, f = rate.history.prior, rate.history.successes, rate.history.failures
    scaled = BetaMarginal(Variable(s + 1, f + 1))
    if not rate.variables:  # beside probabilities, a curve of area 1 would be out of scale
        graph = overlaid([rate, prior], ["Posterior", "Prior"], f"After {s:,} of {s + f:,}")
        return replace(graph, marks=graph.marks[::-1])
    needle = np.ptp(curves.grid([rate])) < _NEEDLE * np.ptp(curves.grid([rate, prior, scaled]))
    focus = [rate, scaled] if needle else []
    graph = overlaid([rate, prior, scaled], ["Posterior", "Prior", ""], f"After {s:,} of {s + f:,}", focus)
    *marks, last = graph.marks
    assert isinstance(last, Curve)
    ordered = sorted([*marks, Curve(last.x, last.y, 2, "Likelihood, scaled")], key=_turn)
    return replace(graph, marks=tuple(ordered))


def _turn(mark: Mark) -> int:
    """A mark's place in the order prior, likelihood, posterior. The posterior has the first colour, as everywhere."""
    return ((mark.series if isinstance(mark, Curve | Stems) else 0) - 1) % 3


def terms(j: Floats, logs: Floats, wanted: range, title: str, label: str) -> Graph:
    sizes, unit = curves.scaled(logs)
    inside = (wanted.start <= j) & (j < wanted.stop)
    marks: list[Mark] = [Bars(j[~inside], sizes[~inside], NEUTRAL), Bars(j[inside], sizes[inside])]
    if len(j) > _BARS:
        marks = [Area(j, sizes, NEUTRAL), Area(j[inside], sizes[inside])]
    return Graph(title, label, "probability" + unit, tuple(marks), whole_numbers=True)


def future(names: Names, n: int, wanted: range, title: str) -> Graph:
    j, logs = curves.counts(names.rates[0], n)
    return terms(j, logs, wanted, title, f"{names.words.successes} among {n:,}")


def of_quantity(of: q.AnyQuantity, names: Names) -> Graph:
    match of:
        case q.TheRate():
            return densities(names)
        case q.FutureCount(n):
            return future(names, n, range(n + 1), "Predictive distribution")
        case q.Contrast():
            x, y = gap_curves.density(tuple(names.rates), of)
            title = words(names.phrase("{posterior} density of the {}", of.kind())).capitalize()
            label = printers.as_text(of.symbol(names))
            return Graph(title, label, "density", (Curve(x, y),), (x[0], x[-1]), 1.08 * y[2:-2].max(initial=0) or None)
        case _:
            assert_never(of)
