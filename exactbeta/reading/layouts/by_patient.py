"""Tables with a column of outcomes, where a row is one patient or stands for several."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactbeta import limits
from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import cited, filled
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.count_rows import read_count_rows
from exactbeta.reading.layouts.frequency import find_frequency
from exactbeta.reading.layouts.labels import statistic_label, total_label
from exactbeta.reading.layouts.options import OR_ITS_OWN_PRIOR, ROW_FOR_EACH, option
from exactbeta.reading.layouts.outcomes import BOTH_OPTIONS, Meaning, meanings
from exactbeta.reading.layouts.table import DataTable, Row
from exactbeta.reading.layouts.tally import Tally, listing
from exactbeta.reading.layouts.totals import CountRow, ask_if_total, without_totals

# Rows kept of each arm and outcome, and of all together, to study the other columns: ample to see a cross-table.
_KEPT, _STUDIED = 500, 5_000
# Spellings and values of the outcome on one arm; past that, the wrong column has been taken.
_VALUES = 40
# A user who names the outcome's column by one of these has copied it from the first patient.
_NEVER_HEADINGS = {"yes", "no", "true", "false", "0", "1"}


@dataclass
class _Group:
    """The rows that have one arm and one outcome."""

    arm: str
    outcome: str
    first: list[Row]
    patients: int = 0
    last: int = 0


def count_patients(table: DataTable, outcome: int) -> Tally:
    groups = _groups(table, outcome)
    _refuse_header_that_may_be_data(table, outcome, groups)
    if table.columns.trials is None:
        groups = _only_data(table, groups)
        studied = [row for group in sorted(groups, key=lambda group: group.arm) for row in group.first][:_STUDIED]
        _refuse_counts_as_outcomes(table, outcome, groups)
        frequency = find_frequency(table, [cells for _, cells in sorted(studied)]) if studied else None
        if frequency is None:
            return _tally(table, outcome, groups, Tally(sum(group.patients for group in groups), "one per patient"))
        table.columns, table.left_out = replace(table.columns, trials=frequency), {}
    lines = without_totals(table, read_count_rows(table))
    groups = [_Group(x.cells[table.columns.arm], x.cells[outcome], [(x.number, x.cells)], x.counts[0]) for x in lines]
    layout = f"each for the number of patients in {table.columns.name(table.columns.counts[0])}"
    return _tally(table, outcome, groups, Tally(len(lines), layout))


def _groups(table: DataTable, outcome: int) -> list[_Group]:
    groups: dict[tuple[str, str], _Group] = {}
    arm = table.columns.arm
    for row in table.rows():
        key = row[1][arm], row[1][outcome]
        group = groups.get(key)
        if group is None:
            if len(groups) == _VALUES * limits.ARMS:
                raise InputError(
                    f"by row {row[0]} there are too many arms or outcomes; check {option('arm')} and "
                    f"{option('outcome')}"
                )
            group = groups[key] = _Group(*key, [])
        group.patients += 1
        group.last = row[0]
        if group.patients <= _KEPT:
            group.first.append(row)
    return list(groups.values())


def _reads_as_outcome(table: DataTable, outcome: int, groups: Sequence[_Group]) -> bool:
    """Whether the outcome's heading could be one of its values, as "success" is beside "failure"."""
    heading = words.plain(table.columns.header[outcome])
    values = {words.plain(group.outcome) for group in groups if not table.is_header(group.first[0][1])}
    if heading in values or heading in map(words.plain, table.options.success + table.options.failure):
        return True
    values -= words.MISSING
    if heading in words.YES | words.NO:
        return values <= {"success", "failure", "fail"} or (len(heading) == 1 and values <= {"y", "n", "s", "f"})
    repeated = any(table.is_header(group.first[0][1]) for group in groups)
    return repeated and len(values) == 1 and not values <= words.YES | words.NO


def _is_vouched_for(table: DataTable, outcome: int) -> bool:
    """Whether the user named both columns, so that their headings are not a patient's values."""
    named = table.options.arm and table.options.outcome
    return bool(named) and words.plain(table.columns.header[outcome]) not in _NEVER_HEADINGS


def _refuse_header_that_may_be_data(table: DataTable, outcome: int, groups: Sequence[_Group]) -> None:
    columns = table.columns
    if table.certain or _is_vouched_for(table, outcome) or not groups:
        return
    recurs = words.plain(columns.header[columns.arm]) in {words.plain(group.arm) for group in groups}
    if (recurs or table.suspect) and _reads_as_outcome(table, outcome, groups):
        raise InputError(
            f"{cited(table.header_row, columns.header)}, could be the header or a "
            f"patient; name the columns by their headings with {option('arm')} and {option('outcome')}, and add a "
            "header if there is none"
        )


def _known_arms(table: DataTable) -> set[str]:
    """The names that are arms even if none of their rows has an outcome."""
    return set(map(words.plain, table.options.replayed or ()))


def _only_data(table: DataTable, groups: Sequence[_Group]) -> list[_Group]:
    """The groups without repeated headers, totals, and remarks under the table."""
    assert table.columns.outcome is not None
    as_outcome = _reads_as_outcome(table, table.columns.outcome, groups)
    rows_of = Counter[str]()
    for group in groups:
        rows_of[words.plain(group.arm)] += group.patients
    observed = [group for group in groups if group.outcome.strip()]
    arms = {words.plain(group.arm) for group in observed} | _known_arms(table)
    end = max((group.last for group in observed), default=0)
    kept = []
    for group in groups:
        rows, arm, reason = group.first, words.plain(group.arm), None
        if table.is_header(rows[0][1]) and as_outcome:
            _refuse_repeated_header(table, table.columns.outcome, group)
        elif table.is_header(rows[0][1]):
            reason = "as repeats of the header"
        elif arm not in arms - {""} and all(n > end and table.is_remark(cells) for n, cells in rows):
            reason = "under the table"
        elif (not arm or rows_of[arm] == 1) and _is_total(table, group, groups, arms):
            reason = "as totals"
        elif rows_of[arm] == 1 and statistic_label(arm) is not None and table.options.totals is not False:
            if not table.options.totals:
                raise ask_if_total(CountRow(*rows[0], ()), "may be a summary of other rows")
            reason = "as summaries"
        if reason is None or group.patients > len(rows):
            kept.append(group)
            continue
        for row in rows:
            table.leave_out(row, reason)
    return kept


def _refuse_repeated_header(table: DataTable, outcome: int, group: _Group) -> None:
    """Refuse a row whose arm and outcome read like their headings, unless its other cells show a patient."""
    header = table.columns.header
    if not table.columns.others and table.certain:
        if _is_vouched_for(table, outcome):
            return
        raise InputError(
            f"row {group.first[0][0]} repeats the header; remove it, or, if it is a patient, name the columns with "
            f"{option('arm')} and {option('outcome')}"
        )
    for number, cells in group.first:
        if table.certain and filled(cells) == filled(header):
            raise InputError(f"row {number} repeats the header; remove it")


def _is_total(table: DataTable, group: _Group, groups: Sequence[_Group], arms: set[str]) -> bool:
    """Whether a row is labelled a total, and its outcome is empty or a true count: in all, or on an arm."""
    labels = [[total_label(cell, arms) for cell in cells] for _, cells in group.first]
    arm = total_label(group.arm, arms)
    if group.arm.strip() and (arm is None or (not arm and words.plain(group.outcome) in words.YES | words.NO)):
        return False
    if table.options.totals is False or not all(True in row or False in row for row in labels):
        return False
    sums = Counter[tuple[str | None, str | None]]()
    for other in groups:
        if other.arm.strip() and total_label(other.arm, arms) is None:
            for name in (other.arm, None):
                sums.update({(name, words.plain(other.outcome)): other.patients, (name, None): other.patients})
    if table.options.totals or words.plain(group.outcome) in {"", "0", *map(str, sums.values())}:
        return True
    raise InputError(
        f"row {group.first[0][0]} is labelled as a total but is not the total of other rows; give totals=True "
        "(--totals) to leave it out, or totals=False (--no-totals) to count it"
    )


def _refuse_counts_as_outcomes(table: DataTable, outcome: int, groups: Sequence[_Group]) -> None:
    values = {words.plain(group.outcome) for group in groups} - words.MISSING
    named = table.options.success or table.options.failure
    if not named and all(map(str.isdecimal, values)) and not values <= {"0", "1"}:
        group = next(group for group in groups if words.plain(group.outcome) in values - {"0", "1"})
        remedy = ROW_FOR_EACH
        if table.options.replayed is None:
            remedy = f"name it with {option('successes')} and the number of patients with {option('trials')}"
        raise InputError(
            f"row {group.first[0][0]} has the outcome {quoted(group.outcome)}; if {table.columns.name(outcome)} holds "
            f"counts, {remedy}; if not, correct it, or say which values count with {BOTH_OPTIONS}"
        )


def _tally(table: DataTable, outcome: int, groups: Sequence[_Group], tally: Tally) -> Tally:
    patients, typed = Counter[str](), {}
    for group in groups:
        patients[words.plain(group.outcome)] += group.patients
        typed[words.plain(group.outcome)] = quoted(group.outcome.strip())
    meaning = meanings(patients, table.options)
    for group in groups:
        number, side = group.first[0][0], meaning[words.plain(group.outcome)]
        tally.arm(group.arm, number).counts[side] += group.patients
        if side in ("successes", "failures"):
            tally.patients[group.arm, group.outcome] = tally.arm(group.arm, number).name, int(side == "successes")
        if side == "unknown":
            raise InputError(
                f"row {number} has the outcome {quoted(group.outcome)}; correct it, or say which values count with "
                f"{BOTH_OPTIONS}"
            )
    for arm in tally.arms.values():
        if not arm.counts["successes"] + arm.counts["failures"] and words.plain(arm.name) not in _known_arms(table):
            remedy = "remove its rows"
            if table.options.replayed is not None:
                remedy += OR_ITS_OWN_PRIOR
            raise InputError(f"row {arm.row} starts arm {quoted(arm.name)}, which has no outcomes; {remedy}")
    sides: dict[Meaning, str] = {"successes": "a success", "failures": "a failure"}
    if not table.options.higher_is_better:
        sides = {"successes": "an event", "failures": "no event"}
    said = [
        f"{' or '.join(values)} is {phrase}"
        for side, phrase in sides.items()
        if (values := [typed[value] for value in sorted(meaning) if meaning[value] == side])
    ]
    if said:
        tally.reading = f"In {table.columns.name(outcome)}, {listing(said, 2)}."
    return tally
