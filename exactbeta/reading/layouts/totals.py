"""Rows that are sums or averages of others. One that is labelled so is left out; for any other, the user is asked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from operator import add, sub
from typing import NamedTuple

from exactbeta.errors import InputError
from exactbeta.reading.files.grid import Cells, cited
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.columns import ColumnRoles
from exactbeta.reading.layouts.labels import statistic_label, total_label
from exactbeta.reading.layouts.table import DataTable

Counts = tuple[int, ...]
_Sum = tuple[Counts, int]  # and the number of rows in it that have any patients

# Among more arms than this, one that equals the sum of its neighbours is to be expected by chance.
_FEW_ARMS = 12


class CountRow(NamedTuple):
    number: int
    cells: Cells
    counts: Counts


def without_totals(table: DataTable, lines: list[CountRow]) -> list[CountRow]:
    lines = _without_statistics(table, lines)
    found = _labelled(table, lines)
    while True:
        for line in found:
            table.leave_out((line.number, line.cells), "as totals")
        numbers = {line.number for line in found}
        lines = [line for line in lines if line.number not in numbers]
        if table.options.totals is False or not (found := _unlabelled(table.columns, lines)):
            return lines
        if not table.options.totals:
            raise ask_if_total(found[0], "equals the sum of other rows")


def ask_if_total(line: CountRow, reason: str) -> InputError:
    return InputError(
        f"{cited(line.number, line.cells)}, {reason}; give totals=True (--totals) to "
        "leave out such rows, or totals=False (--no-totals) to count them"
    )


def _keys(columns: ColumnRoles) -> list[int]:
    return [i for i in (columns.arm, columns.outcome) if i is not None]


def _sums(keyed: Iterable[tuple[tuple[str, ...], CountRow]]) -> dict[tuple[str, ...], _Sum]:
    groups = defaultdict(list)
    for key, line in keyed:
        groups[key].append(line.counts)
    return {key: (tuple(map(sum, zip(*group))), sum(map(any, group))) for key, group in groups.items()}


def _marks(table: DataTable, lines: Sequence[CountRow]) -> dict[tuple[int, str], bool]:
    """Each column's labels that suggest a total, and whether they say so outright."""
    keys = _keys(table.columns)
    values = {i: {line.cells[i] for line in lines} for i in (*keys, *table.columns.others)}
    wordy = {i: [cell for cell in cells if not cell.isdecimal()] for i, cells in values.items()}
    names = {cell.strip().casefold() for cells in values.values() for cell in cells}
    marks = {}
    for i, cells in wordy.items():
        found = {(i, cell): says for cell in cells if (says := total_label(cell, names)) is not None}
        if len(found) < len(values[i]):
            marks.update(found)
        marks.update({(i, cell): False for cell in cells if i in keys and not cell.strip()})
    return {mark: says for mark, says in marks.items() if says or table.options.totals is not False}


def _labelled(table: DataTable, lines: Sequence[CountRow]) -> list[CountRow]:
    marks = _marks(table, lines)
    if not marks:
        return []
    labels = {line.number: [mark for mark in enumerate(line.cells) if mark in marks] for line in lines}
    covered = _covered(table.columns, lines, labels)
    marked = [line for line in lines if labels[line.number]]
    proved = {mark for mark, says in marks.items() if says}
    copies = defaultdict(list)
    for line in marked:
        matches = [rows for counts, rows in covered[line.number] if counts == line.counts]
        if any(rows > 1 for rows in matches):
            proved.update(labels[line.number])
        for mark in labels[line.number]:
            copies[mark].append(bool(matches))
    # With a single site, "All" repeats that site's rows on every arm.
    proved.update(mark for mark, same in copies.items() if mark[0] in table.columns.others and same[1:] and all(same))
    found = []
    for line in marked:
        sums, claimed = covered[line.number], proved.intersection(labels[line.number])
        worded = any(cell.strip() for _, cell in labels[line.number])
        # People who saw two variants count once in a total, so a total can fall somewhat short of the sum.
        near = any(rows > 1 and 3 * sum(counts) <= 4 * sum(line.counts) <= 5 * sum(counts) for counts, rows in sums)
        # Segments may overlap or be incomplete, and "All users" includes them still. "ALL" is a leukaemia.
        whole = sums and any(i in table.columns.others and cell.strip() != "ALL" for i, cell in labels[line.number])
        if claimed and any(counts == line.counts for counts, _ in sums):
            found.append(line)
        elif worded and (claimed or near or whole) and table.options.totals is not False:
            if table.options.totals is None:
                raise ask_if_total(line, "is labelled as a total but is not the total of other rows")
            found.append(line)
    return found


def _without_statistics(table: DataTable, lines: list[CountRow]) -> list[CountRow]:
    """The rows without an "Average" that is one, and follows its parts. It may also be a level, as Low is."""
    columns = table.columns
    levels = {i: list(dict.fromkeys(line.cells[i] for line in lines)) for i in (columns.arm, *columns.others)}
    said = {(i, x): says for i, cells in levels.items() for x in cells if (says := statistic_label(x)) is not None}
    if not said or table.options.totals is False:
        return lines
    marks = {*said, *_marks(table, lines)}
    labels = {line.number: [mark for mark in enumerate(line.cells) if mark in marks] for line in lines}
    covered = _covered(columns, lines, labels)
    found: set[int] = set()
    for (i, cell), average in said.items():
        own = [line for line in lines if line.cells[i] == cell]
        means = all(any(_is_mean(line.counts, total) for total in covered[line.number]) for line in own)
        if len(levels[i]) == 1 or not (means or i == columns.arm):
            continue
        last = all((i, later) in marks for later in levels[i][levels[i].index(cell) :])
        if not (table.options.totals or (average and means and last)):
            raise ask_if_total(own[0], "may be a summary of other rows")
        for line in own:
            table.leave_out((line.number, line.cells), "as summaries")
            found.add(line.number)
    return [line for line in lines if line.number not in found]


def _is_mean(counts: Counts, total: _Sum) -> bool:
    """Whether the counts are the mean of the rows in the total, with successes and patients rounded up or down."""
    sums, rows = total
    return rows > 1 and all(abs(rows * x - y) < rows for x, y in zip(accumulate(counts), accumulate(sums)))


def _covered(
    columns: ColumnRoles, lines: Sequence[CountRow], labels: dict[int, list[tuple[int, str]]]
) -> dict[int, list[_Sum]]:
    """For each labelled row, the sums it could stand for: of all rows, a block beside it, or rows that share a cell."""
    block, width = 0, len(columns.header)
    parts: list[CountRow] = []  # with the number of its block as one more cell
    above = {}
    for before, line in zip([None, *lines], lines):
        if labels[line.number]:
            above[line.number] = block
            continue
        block += before is None or bool(labels[before.number])
        parts.append(line._replace(cells=[*line.cells, str(block)]))
    sums = cache(lambda places: _sums((tuple(part.cells[i] for i in places), part) for part in parts))
    covered = {}
    for line in lines:
        if line.number not in above:
            continue
        fixed = [(i, line.cells[i]) for i in _keys(columns) if (i, line.cells[i]) not in labels[line.number]]
        shared = [(i, line.cells[i]) for i in columns.others if (line.cells[i],) in sums((i,))]
        blocks = [(width, str(above[line.number] + step)) for step in (0, 1)]
        scopes = [[*fixed, *scope] for scope in ([], shared, *([cell] for cell in shared + blocks))]
        found = (sums(tuple(i for i, _ in scope)).get(tuple(cell for _, cell in scope)) for scope in scopes)
        covered[line.number] = [total for total in found if total]
    return covered


def _unlabelled(columns: ColumnRoles, lines: Sequence[CountRow]) -> list[CountRow]:
    for i in (columns.arm, *columns.others):
        if found := _margin(columns, lines, i):
            return found
    return _ends_of_arms(columns, lines) or _sums_of_neighbours(columns, lines)


def _margin(columns: ColumnRoles, lines: Sequence[CountRow], i: int) -> list[CountRow]:
    """The rows with one value in column i, if for each arm and outcome they add up to the same as the other rows."""
    keys = [j for j in _keys(columns) if j != i]
    places = [tuple([line.cells[j] for j in keys]) for line in lines]
    sizes: dict[tuple[str, ...], int] = defaultdict(int)
    shares: dict[tuple[str, tuple[str, ...]], int] = defaultdict(int)
    for line, place in zip(lines, places):
        sizes[place] += sum(line.counts)
        shares[line.cells[i], place] += sum(line.counts)
    levels = Counter(level for level, _ in shares)
    halves = Counter(level for (level, place), share in shares.items() if 2 * share == sizes[place] and share)
    empty = Counter(level for level, place in shares if not sizes[place])
    for level, found in halves.items():
        if len(levels) < 3 or found + empty[level] < levels[level]:
            continue
        if words.is_number(level) and levels[level] < len(sizes):  # a measurement, which singles out any row
            continue
        own = _sums((place, line) for place, line in zip(places, lines) if line.cells[i] == level)
        rest = _sums((place, line) for place, line in zip(places, lines) if line.cells[i] != level and place in own)
        fewer = 0 < sum(rows for _, rows in own.values()) < sum(rows for _, rows in rest.values())
        if i != columns.arm:  # here a part with no patients is a part all the same
            sides = Counter(line.cells[i] == level for place, line in zip(places, lines) if place in own)
            fewer = sides[True] < sides[False]
        if fewer and all(place in rest and rest[place][0] == counts for place, (counts, _) in own.items()):
            return [line for line in lines if line.cells[i] == level]
    return []


def _ends_of_arms(columns: ColumnRoles, lines: Sequence[CountRow]) -> list[CountRow]:
    """The last (or first) row of each arm, if it is always the sum of that arm's other rows."""
    groups, keys = defaultdict(list), _keys(columns)
    for line in lines:
        groups[line.cells[keys[0]], line.cells[keys[-1]]].append(line)
    long = [group for group in groups.values() if sum(any(line.counts) for line in group) > 2]
    sums = [tuple(map(sum, zip(*(line.counts for line in group)))) for group in long]
    for end in (-1, 0):
        ends = [group[end] for group in long]
        if len(ends) > 1 and all(tuple(2 * n for n in line.counts) == total for line, total in zip(ends, sums)):
            return ends
    return []


def _sums_of_neighbours(columns: ColumnRoles, lines: Sequence[CountRow]) -> list[CountRow]:
    """The arms whose every row is the sum of two or more rows of other arms, just above it or just below."""
    arms, series = defaultdict(list), defaultdict(list)
    for line in lines:
        if any(line.counts):
            arms[line.cells[columns.arm]].append(line)
            series["" if columns.outcome is None else line.cells[columns.outcome]].append(line)
    if len(arms) < 3:
        return []
    sums = {number for run in series.values() for way in (run, run[::-1]) for number in _after_their_parts(way)}
    found = [line for arm in arms.values() if all(line.number in sums for line in arm) for line in arm]
    half = 2 * sum(sum(line.counts) for line in found) >= sum(sum(line.counts) for line in lines)
    return found if half or len(arms) <= _FEW_ARMS else []


def _after_their_parts(lines: Sequence[CountRow]) -> Iterable[int]:
    running: Counts = (0,) * len(lines[0].counts)
    starts = {running: 0}
    for position, line in enumerate(lines):
        if starts.get(tuple(map(sub, running, line.counts)), position) <= position - 2:
            yield line.number
        running = tuple(map(add, running, line.counts))
        starts[running] = position + 1
