"""What each value in a column of outcomes means."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from exactbeta.errors import InputError, quoted
from exactbeta.reading.layouts.options import Options
from exactbeta.reading.layouts.words import MISSING, NO, YES, plain

Meaning = Literal["successes", "failures", "missing", "unknown"]

BOTH_OPTIONS = "success= and failure= (--success, --failure)"


def meanings(patients: Mapping[str, int], options: Options) -> dict[str, Meaning]:
    """The meaning of each value. `patients` says how many have each, as `plain` writes it."""
    yes, no = set(map(plain, options.success)), set(map(plain, options.failure))
    if yes & no:
        raise InputError(f"{quoted(min(yes & no))} cannot be both a success and a failure")
    missing = MISSING - yes - no
    if any(value.startswith("+") for value in {*patients, *yes, *no}):
        missing.discard("-")
    values = patients.keys() - missing
    good, bad = _sides(values, yes, no)
    found: dict[str, Meaning] = dict.fromkeys(patients, "unknown")
    found.update(dict.fromkeys(patients.keys() & missing, "missing"))
    found.update(dict.fromkeys(values & good, "successes"))
    found.update(dict.fromkeys(values & bad, "failures"))
    if values and (values <= good or values <= bad) and not (yes and no):
        _refuse_one_sided(patients, values, missing)
    return found


def _sides(values: set[str], yes: set[str], no: set[str]) -> tuple[set[str], set[str]]:
    if yes <= YES and no <= NO:
        good, bad = YES, NO
    elif yes <= NO and no <= YES:
        good, bad = NO, YES
    else:
        good, bad = yes, no
    if yes and no and values <= yes | no:
        return yes, no
    if bool(yes) == bool(no):
        return good, bad
    others = values - (good if yes else bad)
    if len(others) != 1:
        return good, bad
    if others == values and not others <= YES | NO:
        raise InputError(
            f"the outcome {quoted(min(yes | no))} never occurs, only {quoted(min(others))}; check its spelling, "
            f"or name both with {BOTH_OPTIONS}"
        )
    return (good, others) if yes else (others, bad)


def _refuse_one_sided(patients: Mapping[str, int], values: set[str], missing: set[str]) -> None:
    """Refuse a mark that usually means "missing" if no patient is on one side, as it may stand for that side."""
    doubtful: list[str] = [value for value in ("-", ".") if value in patients and value in missing]
    if "" in missing and patients.get("", 0) >= sum(patients[value] for value in values):
        doubtful.append("")
    if doubtful:
        raise InputError(
            f"{quoted(doubtful[0]) if doubtful[0] else 'an empty cell'} may be the outcome opposite to "
            f"{quoted(min(values))}, or a missing one; name both outcomes with {BOTH_OPTIONS}, "
            "and it is missing unless named"
        )
    if values & {"s", "t", "f"} and len({value[:1] for value in values}) > 1:
        listing = " and ".join(map(quoted, sorted(values)))
        raise InputError(f"{listing} may be opposite outcomes; name both sides with {BOTH_OPTIONS}")
