"""The patients of a table, in the order of its rows."""

from __future__ import annotations

import os
from dataclasses import dataclass

from exactbeta import limits
from exactbeta.errors import InputError, LimitError
from exactbeta.reading.counting import Counted, count_file, count_rows
from exactbeta.reading.layouts.options import ROW_FOR_EACH, Options


@dataclass(frozen=True)
class InOrder:
    """Each patient's arm, and 1 for a success or 0 for a failure; then what was read, in words."""

    patients: list[tuple[str, int]]
    notes: tuple[str, ...]


def read_sequence(source: object, options: Options) -> InOrder:
    """The patients of a file, a DataFrame or dicts, in order."""
    return in_order(
        count_file(source, options) if isinstance(source, str | os.PathLike) else count_rows(source, options)
    )


def in_order(counted: Counted) -> InOrder:
    table, columns = counted.table, counted.table.columns
    if columns.outcome is None or columns.trials is not None:
        raise InputError(f"this table holds counts, which do not say who came first; {ROW_FOR_EACH}")
    if (count := sum(sum(arm.values()) for arm in counted.counts.values())) > limits.PATH_PATIENTS:
        raise LimitError(f"a path is limited to {limits.PATH_PATIENTS:,} patients, but this table has {count:,}")
    keys = ((cells[columns.arm], cells[columns.outcome]) for _, cells in table.rows())
    patients = [counted.patients[key] for key in keys if key in counted.patients]
    return InOrder(patients, (*counted.notes, "The patients are taken in the order of the rows."))
