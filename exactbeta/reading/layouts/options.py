"""What the user says about a table."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields

from exactbeta.errors import InputError, quoted

ROW_FOR_EACH = "give a row for each patient"
"""The remedy for a table of counts that is to be replayed."""

OR_ITS_OWN_PRIOR = ", or, if it is an arm of the trial, give it a prior of its own"
"""A further remedy for an arm with no outcomes, in a table that is to be replayed."""

MULTI_VALUED = "success", "failure", "ignore"
"""The options that take more than one value."""

_FLAGS = {"ignore": "ignore-column", "success": "success", "failure": "failure", "sheet": "sheet"}


@dataclass(frozen=True)
class Options:
    """How to read a table. The first five name columns by their headings; `success` and `failure` are outcomes.

    `ignore` names columns that are not to be used. `totals` says whether rows that may be totals are, or None to ask.
    `replayed` has the arms that are known to be in a trial that is replayed, and is None if the counts will do.
    """

    arm: str | None = None
    outcome: str | None = None
    successes: str | None = None
    failures: str | None = None
    trials: str | None = None
    success: tuple[str, ...] = ()
    failure: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    totals: bool | None = None
    sheet: str | None = None
    higher_is_better: bool = True
    replayed: tuple[str, ...] | None = None

    @classmethod
    def of(
        cls, keywords: Mapping[str, object], higher_is_better: bool = True, replayed: tuple[str, ...] | None = None
    ) -> Options:
        """The options in a user's unchecked keyword arguments."""
        known = [field.name for field in fields(cls) if field.name not in ("higher_is_better", "replayed")]
        if unknown := keywords.keys() - known:
            raise InputError(f"there is no option {quoted(min(unknown))}; a table takes {'=, '.join(known)}=")
        given = {name: value for name, value in keywords.items() if value is not None}
        totals = given.pop("totals", None)
        if not isinstance(totals, bool | None):
            raise InputError(f"totals must be True or False, not {quoted(totals)}")
        text = {name: _several(value) if name in MULTI_VALUED else str(value) for name, value in given.items()}
        return cls(**text, totals=totals, higher_is_better=higher_is_better, replayed=replayed)  # type: ignore[arg-type]


def option(name: str) -> str:
    """An option as a message names it, for Python and for the command line."""
    return f"{name}= (--{_FLAGS.get(name, f'{name}-column')})"


def _several(value: object) -> tuple[str, ...]:
    if isinstance(value, Collection) and not isinstance(value, str):
        return tuple(map(str, value))
    return (str(value),)
