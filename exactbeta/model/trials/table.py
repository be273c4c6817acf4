"""A trial as tables: what was read, which arm is best, and by how much each differs from a control."""

from __future__ import annotations

from collections.abc import Sequence

from exactbeta.core.numbers import rounding
from exactbeta.document.blocks import Block, Document, Paragraph, Phrase, Table, phrase, say, table
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.marginals import Basis, DrawnMarginal, History, Marginal, basis_of
from exactbeta.model.names import Names, distribution, written
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results import columns
from exactbeta.model.results.answering import for_display
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result
from exactbeta.model.trials.control import LEVEL, against

_INTERVAL = "95% interval"

Columns = list[tuple[str, list[Phrase]]]


def _counts(past: History | None) -> Phrase:
    return phrase("{} of {}", *written(past.successes, past.successes + past.failures)) if past else ()


def _posterior(rate: Marginal, rates: Sequence[Marginal]) -> Phrase:
    if isinstance(rate, DrawnMarginal) or (twin := next(x for x in rates if x.is_twin(rate))) is rate:
        return distribution(rate)
    return (f"same as {twin.name}",)


def _table(names: Names, arms: Sequence[Marginal], words: Columns, numbers: Columns) -> Table:
    first = names.words.arm.capitalize(), [(str(rate.name),) for rate in arms]
    header, cells = zip(first, *words, *numbers)
    return table(header, list(zip(*cells)), decimals=range(1 + len(words), len(header)))


def _lacking(what: str, error: InputError) -> Paragraph:
    return say("{}.", str(error).partition(";")[0], lead=f"No {what}:")


def _may_tie(rates: tuple[Rate, ...], highest: bool) -> bool:
    if basis_of(rates) is Basis.DRAWS:
        return sum(map(float, for_display(q.Best(rates, 0, highest)))) > 1 + 1e-12
    parts = [part for rate in rates for part in set(rate.parts)]
    return not independent(rates) and len(set(parts)) < len(parts)


def _decisions(rates: tuple[Rate, ...], highest: bool, places: int) -> tuple[list[Block], list[Block]]:
    """The table that sets the confusable quantities side by side; and its legend, with the verdict last."""
    names, best = Names(rates), q.Best(rates, 0, highest)
    questions: list[q.AnyArmQuestion] = [best, q.Loss(rates, 0, highest), q.Mean(rates, 0, highest, True)]
    questions += [q.Allocation(rates, 0, highest, "thompson", "uniform")] if _may_tie(rates, highest) else []
    try:
        answers = [(question, for_display(question)) for question in questions]
    except InputError as error:
        return [], [_lacking("ranking", error)]
    numbers = [
        (one.heading(names).column, columns.values(results, columns.PLACES if q.ranks(one) else places))
        for one, results in answers
    ]
    legend: list[Block] = [
        say("{}", one.heading(names).asks, lead=f"{one.heading(names).column}:") for one in questions
    ]
    leader = max(answers[0][1], key=lambda chance: rounding.roughly(chance.value).mid())
    return [_table(names, rates, [], numbers)], [*legend, say("{}", leader.sentence())]


def _sizes(rows: Sequence[dict[str, tuple[Result, Interval]]], places: int) -> Columns:
    numbers: Columns = []
    for key in rows[0]:
        centres, intervals = [row[key][0] for row in rows], [row[key][1] for row in rows]
        if key == "difference":
            cells, spans = columns.values(centres, places), columns.spans(intervals, places)
        else:
            finer = columns.places_for(intervals, 3)
            cells, spans = [columns.percentage(x, finer) for x in centres], columns.spans(intervals, finer, True)
        numbers += [(key.capitalize(), cells), (_INTERVAL, spans)]
    return numbers


def _contrasts(rates: tuple[Rate, ...], control: Rate, highest: bool, places: int) -> tuple[list[Block], list[Block]]:
    names, full, rows, rest, reasons = Names(rates), [], [], [], []
    for rate in (rate for rate in rates if rate is not control):
        try:
            rows.append(against(rate, control, highest))
            full.append(rate)
        except InputError as error:
            rest.append(rate)
            reasons.append(error)
    base = phrase("that of the control, {}", str(control.name))
    legend: list[Block] = [names.say("This {arm}'s rate less {} (the mean).", base, lead="Difference:")]
    tables: list[Block] = []
    if full:
        numbers = _sizes(rows, places)
        tables.append(_table(names, full, [], numbers[:4]))
        legend.append(say("That difference as a share of the control's rate (the median).", lead="Lift:"))
        if not highest:
            tables.append(_table(names, full, [], numbers[4:]))
            legend.append(say("The share of the control's rate that is avoided (the median).", lead="Efficacy:"))
    if rest:
        try:
            means = columns.values([(rate - control).mean() for rate in rest], places)
        except InputError as error:
            return tables, [*(legend if full else []), _lacking("comparison with the control", error)]
        tables.append(_table(names, rest, [], [("Difference", means)]))
        legend.append(_lacking("interval or lift", reasons[0]))
    return tables, legend


def document(rates: tuple[Rate, ...], highest: bool, notes: Sequence[str], control: Rate | None) -> Document:
    names, pasts = Names(rates), [rate.history for rate in rates]
    priors = [distribution(past.prior) if past else () for past in pasts]
    words: Columns = [("Counts", [_counts(past) for past in pasts])] if any(pasts) else []
    legend: list[Block] = [say("{}", " ".join(notes), lead="Data:")] if notes else []
    if len(set(priors)) > 1:
        words.append(("Prior", priors))
    elif priors[0]:
        legend.insert(0, names.say("{} on every {arm}.", priors[0], lead="Prior:"))
    words.append(((names.stage or "distribution").capitalize(), [_posterior(rate, rates) for rate in rates]))
    mean = q.Mean(rates, 0, highest)
    legend.append(say("{}", mean.heading(names).asks, lead="Mean:"))
    if basis_of(rates) is Basis.SYMBOLS:
        return Document((), (_table(names, rates, words, [("Mean", columns.values(for_display(mean)))]), *legend))

    intervals = [rate.interval(LEVEL) for rate in rates]
    places = columns.places_for(intervals)
    numbers = [("Mean", columns.values(for_display(mean), places)), (_INTERVAL, columns.spans(intervals, places))]
    legend.append(say("A credible interval with equal tails.", lead=f"{_INTERVAL}:"))
    gaps, gaps_legend = ([], []) if control is None else _contrasts(rates, control, highest, places)
    ranks, ranks_legend = _decisions(rates, highest, places)
    return Document((), (_table(names, rates, words, numbers), *gaps, *ranks, *legend, *gaps_legend, *ranks_legend))
