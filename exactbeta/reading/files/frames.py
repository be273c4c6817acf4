"""DataFrames and dicts as a header and a grid of cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any

from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import CellGrid

_Values = tuple[list[object], Callable[[], Iterable[Iterable[object]]]]


def read_frame(table: Any) -> tuple[list[str], CellGrid]:
    """The header and cells of a pandas or Polars DataFrame, of dicts with a key for each column, or of columns."""
    if hasattr(table, "to_frame"):
        table = table.to_frame()
    if hasattr(table, "itertuples"):
        names, rows = _pandas(table)
    elif hasattr(table, "iter_rows"):
        names, rows = table.columns, table.iter_rows
    elif isinstance(table, Mapping):
        lengths = {len(c) if isinstance(c, Sized) and not isinstance(c, str) else 0 for c in table.values()}
        if len(lengths) != 1 or 0 in lengths:
            raise InputError("a dict of columns needs lists of one length; for counts by arm use Trial.from_counts")
        names, rows = list(table), lambda: zip(*table.values())
    else:
        names, rows = _records(list(table) if isinstance(table, Iterable) and not isinstance(table, str) else [table])
    return [_cell(name) for name in names], CellGrid(lambda: (list(map(_cell, row)) for row in rows()))


def _pandas(frame: Any) -> _Values:
    """A frame's headings and rows. The index is a column too, unless it only numbers the rows or repeats a column."""
    index = frame.index
    levels = [index.get_level_values(i) for i in range(index.nlevels)]
    kept = [x for x in levels if x.name not in list(frame.columns) and (x.name is not None or x.dtype.kind != "i")]
    columns = [*kept, *(column for _, column in frame.items())]
    headings = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    return [*(level.name for level in kept), *headings], lambda: zip(*columns)


def _records(records: list[Any]) -> _Values:
    if not records:
        raise InputError("there are no rows; add the data")
    names: dict[object, object] = {}
    for record in records:
        if not isinstance(record, Mapping):
            raise InputError(f"each row must be a dict from column name to value, not {quoted(record)}")
        names.update(record)
    return list(names), lambda: (map(record.get, names) for record in records)


def _cell(value: object) -> str:
    text = str(value)
    if isinstance(value, str):
        return text
    return "" if text in ("None", "nan", "<NA>", "NaT") else text.removesuffix(".0")
