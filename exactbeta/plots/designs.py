"""What to draw for a design."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.core.paths.forward import Stop
from exactbeta.designs.boundaries import Boundaries
from exactbeta.designs.decisions import Decisions
from exactbeta.designs.operating import Operating
from exactbeta.designs.planned import Planned
from exactbeta.designs.scenarios import typical_rates
from exactbeta.designs.summing import AtRates, Sums
from exactbeta.document.blocks import words
from exactbeta.document.figures import NEUTRAL
from exactbeta.model import questions as q
from exactbeta.model.names import Names, number
from exactbeta.model.questions.planning import Measure
from exactbeta.notation import printers
from exactbeta.plots.curves import floats
from exactbeta.plots.scene import DOTS, Bars, Curve, Graph, Mark, Panel, Vertical

_STEPS = 100  # of a curve over all rates, at the least
_FLAT = 1e-3  # a change in a probability that the eye cannot see
_NARROW = 0.25  # of all rates; where a curve changes within less, the axis shows only that part


def _rates(patients: int) -> list[Number]:
    """Rates from 0 to 1, at most half a standard error apart, since no curve of so many patients turns faster."""
    found: list[Number] = []
    for k in range(_STEPS):
        p = min(k, _STEPS - 1 - k) / _STEPS
        parts = math.ceil(2 / _STEPS / max(math.sqrt(p * (1 - p) / patients), 1 / patients))
        found += [plain(Fraction(k * parts + j, _STEPS * parts)) for j in range(parts)]
    return [*found, 1]


def _span(curves: Sequence[Curve], marked: Sequence[float]) -> tuple[float, float]:
    """The rates at which anything happens, which are few if the outcome is rare or nearly certain."""
    x, y = curves[0].x, np.array([curve.y for curve in curves])
    left, right = (x[(abs(y - y[:, [end]]) > _FLAT).any(axis=0)] for end in (0, -1))
    if len(right) and 0 < (high := 1.2 * max([right[-1], *marked])) < _NARROW:
        return 0, high
    if len(left) and 0 < (width := 1.2 * (1 - min([left[0], *marked]))) < _NARROW:
        return 1 - width, 1
    return 0, 1


def _largest_arm(sums: Sums) -> int:
    return sums.plan.patients if sums.plan.rule else max(sums.plan.stages[-1])


def _curves(sums: Sums, truth: tuple[Number, ...], names: Names, marked: bool) -> list[Panel]:
    """The power and the expected sizes, as the first rate varies and the second stays at its truth."""
    protocol, rates = sums.protocol, _rates(_largest_arm(sums))
    x, points = np.array(rates, float), [AtRates(sums, (p, *truth[1:]), False) for p in rates]
    marks = [Curve(x, floats([at.success() for at in points]), 0, "success")]
    for series, (end, level) in enumerate(((Stop.FUTILITY, protocol.futility), (Stop.EFFICACY, protocol.efficacy)), 1):
        if level is not None:
            marks.append(Curve(x, floats([at.chance(end) for at in points]), series, f"early stop for {end.value}"))
    symbols = [printers.as_text(symbol) for symbol in names.symbols]
    label, rule = f"true {symbols[0]}", [Vertical(float(truth[0]))] if marked else []
    held = f", if {symbols[1]} = {printers.as_text(number(truth[1]))}" if len(truth) > 1 else ""
    span = _span(marks, [line.x for line in rule])
    found: list[Panel] = [Graph(f"Power curve{held}", label, "probability", (*marks, *rule), span, 1)]
    if sums.plan.rule or len(sums.plan.analyses) > 1:
        arms = protocol.arms if len(truth) > 1 else [""]
        sizes = [Curve(x, floats([at.allocated[j] for at in points]), j, arm) for j, arm in enumerate(arms)]
        units = names.words.units
        found.append(Graph(f"Expected {units}{held}", label, units, (*sizes, *rule), span, sums.plan.patients))
    return found


def _null_curve(sums: Sums, names: Names, marks: Sequence[Mark] = ()) -> list[Panel]:
    """The chance of success along the boundary of the event, for two arms."""
    curves = []
    for series, edge in enumerate(sums.decisions.region.edges):
        if truths := [(edge.at(y), y) for y in _rates(_largest_arm(sums)) if 0 <= edge.at(y) <= 1]:
            chances = [AtRates(sums, truth, False).success() for truth in truths]
            curves.append(Curve(np.array([y for _, y in truths], float), floats(chances), series))
    title, label = "Type I error, on the boundary", f"true {printers.as_text(names.symbols[1])}"
    return [Graph(title, label, "probability", (*curves, *marks), (0, 1))] if curves else []


def _boundaries(found: Boundaries, names: Names) -> Graph:
    marks = []
    for k, verdict in enumerate(("fails", "succeeds")):
        if points := [(n, pair[k]) for n, pair in found.items() if pair[k] is not None]:
            x, y = np.array(points, float).T
            side = "above" if found.rising == bool(k) else "below"
            marks.append(Curve(x, y, 1 - k, f"{verdict} at or {side}", len(x) <= DOTS))
    span = 0, 1.03 * max(found)
    return Graph("Stopping boundaries", names.words.units, names.words.successes, tuple(marks), span, None, True)


def _futures(question: q.Characteristic, names: Names, title: str) -> Graph:
    first, second, wins = Decisions(question.protocol).futures(question.state)
    u, v = floats(first), floats(second)
    x, on = np.arange(float(len(u))), f" on {words(names.arm(0))}" if len(names.rates) > 1 else ""
    marks = Bars(x, u, NEUTRAL), Bars(x, u * (wins @ v))
    return Graph(title, f"further {names.words.successes}{on}", "probability", marks, whole_numbers=True)


def of_number(question: q.Characteristic, names: Names, shown: str) -> list[Panel]:
    if question.measure is Measure.FINAL_SUCCESS:
        return [_futures(question, names, f"The dark part is {shown}")]
    sums = Sums(question.protocol)
    truth, edges = question.truth, sums.decisions.region.edges
    if question.measure is Measure.TYPE_ONE and len(truth) > 1 and truth[0] in (edge.at(truth[1]) for edge in edges):
        return _null_curve(sums, names, [Vertical(float(question.truth[1]))])
    return _curves(sums, question.truth, names, True)


def of_design(subject: Planned) -> list[Panel]:
    sums, protocol = subject.sums, subject.protocol
    names = Names(protocol.rates)
    if isinstance(subject, Boundaries):
        return [_boundaries(subject, names)]
    if isinstance(subject, Operating):
        return _curves(sums, subject.truth, names, True)
    found = _curves(sums, typical_rates(protocol)[0], names, False)
    if len(protocol.rates) > 1:
        return found + _null_curve(sums, names)
    one_sided = len(sums.decisions.region.edges) == 1
    return [*found, _boundaries(Boundaries(sums), names)] if one_sided else found
