"""What to draw for each subject. Curves are in floats; every number printed on them comes from a result."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import assert_never

import numpy as np

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.designs.planned import Planned
from exactbeta.document.blocks import phrase, words
from exactbeta.document.figures import NEUTRAL
from exactbeta.errors import InputError, UsageError
from exactbeta.model import questions as q
from exactbeta.model.cases import independent, point_masses
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import Names, number
from exactbeta.model.parts import Point
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.model.results.answering import for_display
from exactbeta.model.results.groups import Interval, PerArm
from exactbeta.model.results.result import Result
from exactbeta.model.results.several import Answers
from exactbeta.model.subjects import answer_of
from exactbeta.model.trials.trial import Trial
from exactbeta.notation import printers
from exactbeta.plots import curves, designs, distributions, paths
from exactbeta.plots.distributions import densities
from exactbeta.plots.scene import Area, ArmChart, Column, Curve, Graph, Mark, Panel, Stems, Vertical


def panels(subject: object) -> list[Panel]:
    if isinstance(subject, SummaryTable):
        return panels(subject.rates[-1])
    if isinstance(subject, Rate):
        names = _names([subject])
        return [distributions.update(subject) if subject.history else densities(names)]
    if isinstance(subject, Planned):
        return designs.of_design(subject)
    if isinstance(subject, Uncertain):
        rates, of = subject.quantity()
        return [distributions.of_quantity(of, _names(rates))]
    if isinstance(subject, Answers):
        return panels(subject[0])
    if type(subject) in (list, tuple, dict):
        return [_several(subject)]
    answer = answer_of(subject, "plot", exact=False if isinstance(subject, Trial) else None)
    question, names = answer.asked, _names(answer.asked.rates)
    if isinstance(answer, PerArm):
        return [densities(names), _arms(answer.asked, names)]
    if isinstance(answer, Interval) and not isinstance(question, q.Calculation):
        kind = "HDI" if answer.densest else "interval"
        title = words(phrase("{}% {}: {} to {}", number(100 * answer.level), kind, *answer.ends("≈ ")))
        return [_shaded(names, title, [(float(answer.low), float(answer.high))], answer.of)]
    return _of_result(question, answer.results[0], names)


def _several(subject: object) -> Graph:
    """The graph of a list of rates, or of a dict from label to rate."""
    assert isinstance(subject, list | tuple | dict)
    given = list(subject.values() if isinstance(subject, dict) else subject)
    if not given or not all(isinstance(rate, Rate) for rate in given) or len(given) > limits.ARMS:
        raise UsageError(f"to overlay rates, give a list of 1 to {limits.ARMS} of them, as in plot([X, Y])")
    graph = densities(_names(given))
    return distributions.overlaid(given, list(map(str, subject)), graph.title) if isinstance(subject, dict) else graph


def _names(rates: Sequence[Marginal]) -> Names:
    if not rates:
        raise InputError("this answer has no one distribution to plot; plot a rate, such as Beta(5, 3)")
    if basis_of(rates) is Basis.SYMBOLS:
        raise InputError("shapes in symbols cannot be plotted; give the symbols values")
    return Names(rates)


def _of_result(question: q.AnyQuestion, answer: Result, names: Names) -> list[Panel]:
    shown = "" if answer.symbolic else _value(answer)
    title = f"{printers.as_text(question.label(names))} {'' if shown.startswith('≈') else '= '}{shown}"
    match question:
        case q.Compare() | q.Best():
            return [densities(names), *_contest(question, answer, names)]
        case q.Within() | q.Band():
            return [_range(question, title, names)]
        case q.Successes(_, n, low, high):
            return [densities(names), distributions.future(names, n, range(low, high + 1), f"The dark part is {shown}")]
        case q.Expectation() | q.Variance() | q.Deviation() | q.Density() | q.Quantile():
            return [_summary(question, title, answer, names)]
        case q.Mode() | q.DensestEnd() | q.Mean(rates=(_,)):
            return [_marked(names, title, float(answer))]
        case q.Assignments():
            return [*paths.of_path(question, names), densities(Names(question.posteriors[-1]))]
        case q.Characteristic():
            return designs.of_number(question, names, shown)
        case q.Calculation() | q.Average() | q.Search():
            return [_marked(names, title)]
        case q.InSymbol():
            return [densities(names)]
        case q.Weight():
            return [distributions.update(question.rate) if question.rate.history else densities(names)]
        case q.TwoPriors() | q.OddsGained() | q.SeparateRates():
            return [_marked(names, f"The Bayes factor is {shown}")]
        case q.Allocation() | q.Loss() | q.Mean():
            return [densities(names), _arms(question, names)]
        case q.Policy():
            return [densities(names), _arms(question.allocation or q.Best(question.rates, 0, question.highest), names)]
        case _:
            assert_never(question)


def _value(result: Result) -> str:
    return words(result.shown(4, 6 if result.value.is_rational else 0))


def _marked(names: Names, title: str, point: Number | float | None = None, of: q.AnyQuantity = q.RATE) -> Graph:
    """A distribution, with a line at the point if that is in the picture."""
    graph = distributions.of_quantity(of, names)
    low, high = graph.x_range or (-math.inf, math.inf)
    line = [Vertical(float(point))] if point is not None and low - 1e-9 <= point <= high + 1e-9 else []
    return replace(graph, title=title, marks=(*graph.marks, *line))


def _shaded(
    names: Names,
    title: str,
    spans: Sequence[tuple[Number | float, Number | float]],
    of: q.AnyQuantity,
    counted: Callable[[Number], bool] | None = None,
) -> Graph:
    """A distribution with these spans shaded. A point mass at an end is inside, unless `counted` decides each point."""
    if isinstance(of, q.FutureCount):
        ((low, high),) = spans
        return distributions.future(names, of.patients, range(int(max(low, 0)), int(high) + 1), title)
    graph, areas = distributions.of_quantity(of, names), []
    for curve in (mark for mark in graph.marks if isinstance(mark, Curve)):
        for low, high in spans:
            start, stop = (float(min(curve.x[-1], max(curve.x[0], end))) for end in (low, max(low, high)))
            x = curve.x.clip(start, stop)
            areas.append(Area(x, np.interp(x, curve.x, curve.y)))
    marks: list[Mark] = [mark for mark in graph.marks if not isinstance(mark, Stems)]
    for stems in (mark for mark in graph.marks if isinstance(mark, Stems)):
        ((low, high),) = spans
        inside = np.array([counted(p) if counted else low <= float(p) <= high for p in point_masses(names.rates[0])])
        marks.append(Stems(stems.x[~inside], stems.y[~inside], NEUTRAL))
        marks.append(replace(stems, x=stems.x[inside], y=stems.y[inside]))
    return replace(graph, title=title, marks=(*marks, *areas))


def _range(event: q.Within | q.Band, title: str, names: Names) -> Graph:
    low, high = -math.inf if event.low is None else event.low, math.inf if event.high is None else event.high
    if isinstance(event, q.Within):
        return _shaded(names, title, [(low, high)], q.RATE, lambda p: event.in_case([Point(p)]).constant == 1)
    if q.RATE.is_discrete(event.rates) or event.of.is_discrete(event.rates):
        return _marked(names, title)
    return _shaded(names, title, [(-math.inf, low), (high, math.inf)] if event.outside else [(low, high)], event.of)


def _summary(question: q.AnySummary, title: str, answer: Result, names: Names) -> Graph:
    of = question.of
    if isinstance(of, q.Contrast) and (q.RATE.is_discrete(question.rates) or of.is_discrete(question.rates)):
        return _marked(names, title)
    if isinstance(question, q.Quantile):
        return _shaded(names, title, [(-math.inf, float(answer))], of)
    if isinstance(question, q.Density):
        return _marked(names, title, question.x, of)
    return _marked(names, title, float(answer) if isinstance(question, q.Expectation) else None, of)


def _contest(event: q.Compare | q.Best, answer: Result, names: Names) -> list[Panel]:
    """The integrand whose area is the answer, and the terms of the finite sum if that applies."""
    if not independent(names.rates):
        return []
    ratio, margin = (event.ratio, event.margin) if isinstance(event, q.Compare) else (1, 0)
    own, above = (0, event.above) if isinstance(event, q.Compare) else (event.arm, event.highest)
    if order := event.two_arm_order():
        own, above = order[0], True
    x, logs = curves.integrand(names.rates, own, above, ratio, margin)
    y, unit = curves.scaled(logs)
    top = curves.ceiling(names.rates[own], x, y)
    label = ("f · F" if order else "integrand") + unit
    marks = Area(x, y, own), Curve(x, y, own)
    found: list[Panel] = [Graph(f"The area is {_value(answer)}", "rate, x", label, marks, (x[0], x[-1]), top)]
    if (shapes := q.two_arm_shapes(event)) and whole(*shapes[2:]):
        a, b, c, d = shapes
        terms = range(int(c), int(c + d))
        j, logs = curves.terms(a, b, terms[-1], terms[0], terms[-1])
        found.append(distributions.terms(j, logs, terms, "Terms of the finite sum", "j"))
    return found


def _arms(question: q.AnyArmQuestion, names: Names) -> ArmChart:
    """Each arm's value beside a patient's chance on it. A loss is on another scale, and stands alone."""
    rates, highest = question.rates, question.highest
    first = q.Best(rates, 0, highest) if isinstance(question, q.Mean) else question
    columns = [_column(first, first.heading(names).column)]
    if not isinstance(question, q.Loss):
        columns.append(_column(q.Mean(rates, 0, highest, True), names.words.text("Chance of {outcome}")))
    return ArmChart(tuple(distributions.name_of(names, j) for j in range(len(rates))), tuple(columns))


def _column(question: q.AnyArmQuestion, label: str) -> Column:
    results = for_display(question)
    return Column(label, tuple(map(float, results)), tuple(words(result.shown(3, 0)) for result in results))
