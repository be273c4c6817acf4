"""Whether a column beside the arm and the outcome says how many patients each row stands for.

In a table of frequencies each combination of stratum, arm and outcome has one row, and a stratum's arm mostly has a
row for each outcome. Among patients, combinations repeat long before that happens. But counts may also be typed in
batches, so repeats alone do not clear a column: its heading, its values or the other columns must.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from statistics import multimode

from exactbeta.errors import InputError
from exactbeta.reading.files.grid import Cells
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.columns import ColumnRoles, is_corner
from exactbeta.reading.layouts.options import ROW_FOR_EACH, option
from exactbeta.reading.layouts.table import DataTable
from exactbeta.reading.values.counts import DOTTED, read_count

# Two patients who are otherwise alike differ in outcome at most half the time, so 12 such pairs are no accident.
_PAIRS = 12
# Tables stacked without a label have equally many rows for each arm and outcome; patients rarely do.
_STACKED = 30
# With no more rows than this for any arm and outcome, and no other column, repeats prove nothing.
_FEW = 3
# A run such as 1, 2, 3, 4 could be counts; one this long is a numbering.
_NUMBERING = 10
# Counts in batches are typed by hand, so there are at most a page of them, with few columns beside them.
_PAGE, _WIDE = 60, 4
# Over this many rows, counts of both outcomes seldom stay this large and within this ratio, as heights do.
_MANY, _LARGE, _NARROW = 16, 10, 3


def find_frequency(table: DataTable, rows: Sequence[Cells]) -> int | None:
    """The column that is surely a frequency, if any. `rows` has the first rows of each arm and outcome, in order."""
    columns = table.columns
    others = [i for i in columns.others if i not in columns.ignored]
    headed = [i for i in others if words.counts_patients(columns.header[i]) and _holds_counts(table, i)]
    whole = [i for i in others if i not in headed and _may_count(columns, i, rows)]
    unheaded = [i for i in whole if not words.describes_patient(columns.header[i])]
    # A count keeps the heading of what was counted, as in pandas, so in a cross-table even "age" may be one.
    counted = [i for i in whole if i not in unheaded and (not headed or words.identifies_patient(columns.header[i]))]
    shares = [i for i in others if words.is_share(columns.header[i]) and _holds_shares(columns, i, rows)]
    if not (numeric := headed + unheaded + counted + shares):
        return None
    strata = _strata(columns, rows, numeric)
    if strata is not None and {*numeric, *columns.ignored} - set(strata):
        unheaded = [i for i in unheaded + counted if i not in strata]
    elif strata is not None or not _is_stacked(columns, rows):
        unheaded = [i for i in unheaded if _may_count_batches(columns, i, rows)]
    doubtful = [i for i in headed + unheaded if i not in shares]
    if shares and not doubtful:
        raise InputError(
            f"{columns.name(shares[0])} holds shares, which do not say how many patients there were; add a column of "
            f"counts, or, if each row is one patient, name it with {option('ignore')}"
        )
    if not doubtful:
        return None
    if strata is not None and doubtful == headed[:1] and _is_plainly_frequency(table, headed[0], rows):
        return headed[0]
    raise _unclear(table, doubtful)


def _unclear(table: DataTable, doubtful: Sequence[int]) -> InputError:
    names = " or ".join(table.columns.name(i) for i in doubtful[:5])
    remedy = f"name it with {option('trials')}, and if each row is one patient,"
    if table.options.replayed is not None:
        remedy = f"{ROW_FOR_EACH}, and if each row is one already, name the column"
    return InputError(
        f"{names} may count the patients that each row stands for; if so, {remedy} with {option('ignore')}"
    )


def _is_whole(cell: str) -> bool:
    try:
        read_count(cell, "a count")
    except InputError:
        return DOTTED.fullmatch(cell.strip()) is not None
    return True


def _is_numbering(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.strip().isdecimal() and len(cell) < 20]
    return len(numbers) == len(cells) and all(b == a + 1 for a, b in pairwise(numbers))


def _holds_counts(table: DataTable, i: int) -> bool:
    """Whether a column headed as a count would change the result, as any number but 1 in any row would."""
    first = [row[i] for row in table.sample[:_NUMBERING] if i < len(row)]
    if (len(first) == _NUMBERING or words.key(table.columns.header[i]) == "obs") and _is_numbering(first):
        return False
    return any(words.is_number(_bare(cells[i])) and words.plain(cells[i]) != "1" for _, cells in table.rows())


def _bare(cell: str) -> str:
    """The count in "7 (70%)" or "<5"."""
    return re.sub(r"^\s*<|\s*\(.*\)\s*$", "", cell)


def _numbers(rows: Sequence[Cells], i: int) -> list[float]:
    found = (re.fullmatch(r"(\d*[.,]?\d+)\s*%?", row[i].strip()) for row in rows)
    return [float(match[1].replace(",", ".")) for match in found if match]


def _holds_shares(columns: ColumnRoles, i: int, rows: Sequence[Cells]) -> bool:
    """Whether a column totals 1 or 100, give or take its rounding: over the whole table, or on each arm."""
    arms = [[row for row in rows if row[columns.arm] == arm] for arm in {row[columns.arm] for row in rows}]
    sums = [sum(_numbers(own, i)) for own in arms]
    return any(all(abs(x / whole - 1) < 0.025 for x in xs) for xs in (sums, [sum(sums)]) for whole in (1, 100))


def _may_count(columns: ColumnRoles, i: int, rows: Sequence[Cells]) -> bool:
    """Whether a column's values could be counts, whatever its heading."""
    if i == 0 and is_corner(columns.header[0]):
        return False
    cells = [_bare(row[i]) for row in rows]
    if words.identifies_patient(columns.header[i]):  # the rows may have been sorted since they were numbered
        cells.sort(key=lambda cell: (len(cell), cell))
    if _is_numbering(cells) and (i == 0 or len(cells) >= _NUMBERING):
        return False
    values = {cell for cell in set(cells) if words.plain(cell) not in words.MISSING}
    numbers = set(filter(words.is_number, values))
    flags = {words.plain(cell) for cell in numbers} <= {"0", "1"}
    whole = all(map(_is_whole, numbers)) or words.key(columns.header[i]) in words.WEIGHT
    return 2 * len(numbers) > len(values) and whole and not flags


def _may_count_batches(columns: ColumnRoles, i: int, rows: Sequence[Cells]) -> bool:
    """In rows that are no cross-table: whether nothing shows the column to be something else, or a row a patient."""
    heading, numbers = columns.header[i], _numbers(rows, i)
    if words.is_about(heading, words.MEASURED | words.SHARED) or words.identifies_patient(heading):
        return False
    if len(numbers) >= _MANY and (min(numbers) >= max(_LARGE, max(numbers) / _NARROW) or 0 in multimode(numbers)):
        return False
    beside = [columns.header[j] for j in columns.others if j != i and not is_corner(columns.header[j])]
    if len(rows) < _MANY:  # a plain "id" may number the batches
        beside = [name for name in beside if words.key(name) != "id"]
    if any(words.identifies_patient(name) or words.is_about(name, words.MEASURED) for name in beside):
        return False
    return not beside or (len(rows) <= _PAGE and len(beside) < _WIDE)


def _strata(columns: ColumnRoles, rows: Sequence[Cells], numeric: Sequence[int]) -> list[int] | None:
    """Columns that, with the arm and the outcome, give every row a combination of its own, as a cross-table's do."""
    assert columns.outcome is not None
    outcomes = [row[columns.outcome] for row in rows]

    def shape(groups: Sequence[Hashable]) -> tuple[int, int]:
        """The number of combinations, and of groups that have several outcomes."""
        combinations = set(zip(groups, outcomes))
        sizes = Counter(group for group, _ in combinations)
        return len(combinations), sum(size > 1 for size in sizes.values())

    def split(groups: Sequence[Hashable], i: int) -> list[int]:
        numbers: dict[Hashable, int] = {}
        return [numbers.setdefault((group, row[i]), len(numbers)) for group, row in zip(groups, rows)]

    def evenness(i: int) -> float:
        combinations, paired = shape(split(arms, i))
        return paired / combinations

    arms = groups = split([0] * len(rows), columns.arm)
    strata: list[int] = []
    reached, _ = shape(arms)
    # A cross-table may leave out its empty cells; but if something tells all rows apart, they are likelier patients.
    labels = [i for i in columns.others if i not in numeric and not is_corner(columns.header[i])]
    identified = any(len({row[i] for row in rows}) == len(rows) for i in labels)
    enough = min(_PAIRS, len(rows) / len(set(outcomes)) / (2 if identified else 4))
    for i in sorted(columns.others, key=lambda i: (i in numeric, -evenness(i))):
        finer = split(groups, i)
        combinations, paired = shape(finer)
        if combinations > reached and paired >= enough:
            groups, reached = finer, combinations
            strata.append(i)
    return strata if reached == len(rows) else None


def _is_stacked(columns: ColumnRoles, rows: Sequence[Cells]) -> bool:
    assert columns.outcome is not None
    sizes = Counter((row[columns.arm], row[columns.outcome]) for row in rows)
    crossed = len(sizes) > len({arm for arm, _ in sizes})
    bare = sum(not is_corner(columns.header[i]) for i in columns.others) <= 1
    longest = max(sizes.values())
    return crossed and (min(sizes.values()) == longest <= _STACKED or (bare and longest <= _FEW))


def _is_plainly_frequency(table: DataTable, i: int, rows: Sequence[Cells]) -> bool:
    """Whether a column is not instead each arm's size, a numbering 1, 2, 3, 4, or the n of which "y" is a count."""
    columns = table.columns
    assert columns.outcome is not None
    outcome = table.options.outcome or words.key(columns.header[columns.outcome]) in ("outcome", "result")
    numbers = all(words.is_number(row[columns.outcome]) for row in rows)
    if numbers and not outcome and words.key(columns.header[i]) not in words.FREQUENCY:
        return False
    varies = len({(row[columns.arm], row[i]) for row in rows}) > len({row[columns.arm] for row in rows})
    return varies and not _is_numbering([row[i] for row in rows])
