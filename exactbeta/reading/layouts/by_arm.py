"""Tables whose rows hold two or three of the successes, the failures and the trials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from exactbeta.errors import InputError
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.columns import is_corner, is_plural
from exactbeta.reading.layouts.count_rows import read_count_rows
from exactbeta.reading.layouts.options import ROW_FOR_EACH, option
from exactbeta.reading.layouts.table import DataTable
from exactbeta.reading.layouts.tally import Tally, listing
from exactbeta.reading.layouts.totals import CountRow, without_totals

_MEASURES = {"outcome", "result", "endpoint", "metric", "metricname", "goal", "measure"}


def count_arms(table: DataTable) -> Tally:
    columns = table.columns
    if table.options.replayed is not None:
        raise InputError(
            f"this table holds counts, which do not say who came first; {ROW_FOR_EACH}, or, if each row is one "
            f"already, choose {option('outcome')}"
        )
    if table.options.success or table.options.failure:
        raise InputError(f"outcome values are for a row per patient; name that column with {option('outcome')}")
    try:
        lines = read_count_rows(table)
    except InputError as error:
        if not _may_be_patients(table):
            raise
        raise InputError(f"{error}; or, if each row is one patient, choose {option('outcome')}") from None
    _refuse_outcomes_as_counts(table, lines)
    lines = without_totals(table, lines)
    _refuse_rows_that_do_not_add(table, lines)
    _refuse_further_outcomes(table, lines)
    by_cell = defaultdict(list)
    for line in lines:
        by_cell[line.cells[columns.arm]].append(line)
    tally = Tally(len(lines), "one per arm")
    for cell, own in by_cell.items():
        successes, failures = map(sum, zip(*(line.counts for line in own)))
        tally.arm(cell, own[0].number).counts.update(successes=successes, failures=failures)
    if len(tally.arms) < len(lines):
        tally.layout = "added up by arm"
    nouns = ("successes", "failures") if table.options.higher_is_better else ("events", "patients with no event")
    places = zip((*nouns, "trials"), (columns.successes, columns.failures, columns.trials))
    said = [(noun, columns.name(i)) for noun, i in places if i is not None]
    phrases = [f"The {said[0][0]} are in {said[0][1]}", *(f"the {noun} in {name}" for noun, name in said[1:])]
    tally.reading = listing(phrases, 3) + "."
    return tally


def _may_be_patients(table: DataTable) -> bool:
    i = table.columns.successes
    return i is not None and {words.plain(row[i]) for row in table.sample if i < len(row)} <= {"0", "1", ""}


def _by_arm(table: DataTable, lines: Sequence[CountRow], i: int) -> list[set[str]]:
    values = defaultdict(set)
    for line in lines:
        values[line.cells[table.columns.arm]].add(line.cells[i])
    return [set(map(words.plain, cells)) for cells in values.values()]


def _refuse_outcomes_as_counts(table: DataTable, lines: Sequence[CountRow]) -> None:
    """Refuse rows such as 1, 38 under "success" and "n": one success in 38, or 38 patients who succeeded?"""
    columns = table.columns
    if table.options.successes or columns.successes is None or columns.trials is None or columns.failures is not None:
        return
    if is_plural(columns.header[columns.successes]) or all(sum(line.counts) == 1 for line in lines):
        return
    arms = _by_arm(table, lines, columns.successes)
    values = set[str]().union(*arms)
    coded = values in ({"0", "1"}, {"1"}, {"1", "2"}) or (len(values) > 1 and all(arm == values for arm in arms))
    if coded and len(arms) < len(lines):
        first, second = columns.name(columns.successes), columns.name(columns.trials)
        raise InputError(
            f"{second} may count the patients with each value of {first}; if so, name them with {option('outcome')} "
            f"and {option('trials')}; if {first} is a count, name it with {option('successes')}; if each row is one "
            f"patient, name {second} with {option('ignore')}"
        )


def _refuse_further_outcomes(table: DataTable, lines: Sequence[CountRow]) -> None:
    """Refuse a column of counts beside "yes" and "no" that is not their total, as its patients would be lost."""
    columns = table.columns
    if table.options.successes or columns.successes is None or columns.trials is not None:
        return
    if words.plain(columns.header[columns.successes]) not in ("yes", "true", "1"):
        return
    for i in columns.others:
        if i in columns.ignored or is_corner(columns.header[i]) or words.describes_patient(columns.header[i]):
            continue
        cells = [words.plain(line.cells[i]) for line in lines]
        if all(map(str.isdecimal, cells)) and cells != [str(sum(line.counts)) for line in lines]:
            raise InputError(
                f"{columns.name(i)} may count patients with a third outcome; add them to one of the other two, or "
                f"leave them out with {option('ignore')}"
            )


def _refuse_rows_that_do_not_add(table: DataTable, lines: Sequence[CountRow]) -> None:
    """Refuse rows for different endpoints, which count patients again, or with a frequency, which stand for more."""
    columns = table.columns
    for i in columns.others:
        heading = words.key(columns.header[i])
        if i in columns.ignored:
            continue
        varying = _by_arm(table, lines, i) if heading in _MEASURES | words.HEADINGS["outcome"] else []
        if any(len(values) > 1 and (heading in _MEASURES or values <= words.YES | words.NO) for values in varying):
            raise InputError(
                f"an arm's rows differ in {columns.name(i)}, so they may count the same patients; keep the rows of "
                f"one, or name it with {option('outcome')} if it holds the outcomes, or with {option('ignore')} to "
                "add the rows up"
            )
        if heading in words.FREQUENCY:
            cells = tuple(words.plain(line.cells[i]) for line in lines)
            harmless = zip(*(map(str, (1, *line.counts, sum(line.counts))) for line in lines))
            if lines and cells not in harmless and all(map(str.isdecimal, cells)):
                raise InputError(
                    f"{columns.name(i)} may say how often each row occurs; if so, multiply the counts by it, and if "
                    f"not, name it with {option('ignore')}"
                )
