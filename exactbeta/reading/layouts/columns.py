"""Which columns of a table hold the arm, the outcome or the counts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from exactbeta.errors import InputError, quoted
from exactbeta.reading.files.grid import Cells
from exactbeta.reading.layouts import words
from exactbeta.reading.layouts.options import Options, option

ARMS_IN_COLUMNS = "give their counts, as in --arm A=4/6 --arm B=2/6 or Trial.from_counts"


class ColumnsNotFound(InputError):
    """The row does not name the columns that are needed, so it may be a title."""


@dataclass(frozen=True)
class ColumnRoles:
    """The position in a row of each column in use. With an outcome, `trials` is how many patients a row stands for."""

    header: Cells
    arm: int
    outcome: int | None = None
    successes: int | None = None
    failures: int | None = None
    trials: int | None = None
    ignored: frozenset[int] = frozenset()

    @property
    def counts(self) -> list[int]:
        return [i for i in (self.successes, self.failures, self.trials) if i is not None]

    @property
    def others(self) -> list[int]:
        return [i for i in range(len(self.header)) if i not in (self.arm, self.outcome, *self.counts)]

    def name(self, i: int) -> str:
        return quoted(self.header[i].strip() or f"column {i + 1}")


def is_corner(heading: str) -> bool:
    """Whether the heading is what R, pandas, readr and pivot tables put over the names of the rows."""
    return heading.strip() in ("", "Unnamed: 0", "...1", "Row Labels")


class _Finder:
    def __init__(self, header: Cells, sample: Sequence[Cells], options: Options) -> None:
        self.header, self.sample, self.options = header, sample, options
        self.listing = "the columns are " + quoted(", ".join(name.strip() for name in header if name.strip()), 400)
        self.ignored = frozenset(i for name in options.ignore for i in self.called(name))
        names = {role: getattr(options, role) for role in words.HEADINGS}
        self.named = {role: self.called(name) for role, name in names.items() if name is not None}
        taken = [i for found in self.named.values() for i in found] + list(self.ignored)
        if twice := [i for i in taken if taken.count(i) > 1]:
            raise InputError(f"the column {quoted(header[twice[0]])} is named for two purposes; give it one")
        self.free = [i for i in range(len(header)) if i not in taken]

    def called(self, name: str) -> list[int]:
        found = [i for i, heading in enumerate(self.header) if heading.strip() == name.strip()]
        found = found or [i for i, heading in enumerate(self.header) if words.key(heading) == words.key(name) != ""]
        found = found or [i for i in range(len(self.header)) if words.key(name) == f"column{i + 1}"]
        if not found:
            raise ColumnsNotFound(f"there is no column {quoted(name)}; {self.listing}")
        return found

    def all(self, role: str) -> list[int]:
        return self.named.get(role) or [i for i in self.free if words.key(self.header[i]) in words.HEADINGS[role]]

    def one(self, role: str) -> int | None:
        found = self.all(role)
        if len(found) > 1:
            names = [self.header[i].strip() for i in found]
            if len(set(names)) < len(names):
                names = [f"column {i + 1}" for i in found]
            rivals = " and ".join(map(quoted, names[:5]))
            raise InputError(f"{rivals} could each be the {role} column; choose with {option(role)}")
        return found[0] if found else None

    def values(self, i: int) -> list[str]:
        return [row[i] for row in self.sample if i < len(row) and words.plain(row[i]) not in words.MISSING]

    def holds_text(self, i: int) -> bool:
        return not any(map(words.is_number, self.values(i))) and bool(self.values(i))

    def results(self) -> dict[str, int | None]:
        if "outcome" in self.named:
            if self.named.keys() & {"successes", "failures"}:
                raise InputError(f"give {option('outcome')} for a row per patient, or columns of counts, but not both")
            return {"outcome": self.one("outcome"), "trials": self.one("trials") if "trials" in self.named else None}
        outcomes = set(self.all("outcome"))
        successes = [i for i in self.all("successes") if i not in outcomes or not self.holds_text(i)]
        counts = {"successes": successes or self.named.get("successes"), "failures": self.all("failures")}
        counts["trials"] = self.all("trials")
        if sum(map(bool, counts.values())) > 1:
            rejected = set(self.all("successes")) - set(successes)
            self.free = [i for i in self.free if i not in rejected]
            return {role: self.one(role) for role in counts}
        if not self.named.keys() & {"successes", "failures"}:
            if self.all("outcome"):
                trials = self.one("trials") if "trials" in self.named else None
                return {"outcome": self.one("outcome"), "trials": trials}
            yes, no = ([i for i in self.free if words.plain(self.header[i]) in side] for side in (words.YES, words.NO))
            if len(yes) == len(no) == 1 and not self.holds_text(yes[0]) and self.is_pair(yes[0], no[0]):
                return {"successes": yes[0], "failures": no[0]}
        remedy = f"choose {option('outcome')} for a row per patient"
        if self.options.replayed is None:
            remedy += f", or {option('successes')} and {option('trials')} for a row per arm"
        raise ColumnsNotFound(f"cannot tell which columns hold the results; {remedy}; {self.listing}")

    def is_pair(self, yes: int, no: int) -> bool:
        """Whether two columns are the outcomes of a cross-table, with no other value of the outcome beside them."""
        pair = words.plain(self.header[yes]), words.plain(self.header[no])
        numbered = sum(map(words.is_number, self.header))
        return pair in (("yes", "no"), ("true", "false")) or (pair == ("1", "0") and numbered == 2 and yes == no + 1)

    def corner(self, used: Sequence[int | None]) -> int | None:
        """The column of row names, if nothing else can be the arms: for numbers, only if there is no other column."""
        first = next((i for i in self.free if self.values(i)), None)
        if first is None or not is_corner(self.header[first]):
            return None
        others = [i for i in self.free if i != first and i not in used and self.values(i)]
        rivals = [i for i in others if self.holds_text(i) or not self.holds_text(first)]
        return None if rivals else first

    def refuse_arms_in_columns(self) -> None:
        counting = words.HEADINGS["successes"] | words.HEADINGS["failures"] | words.HEADINGS["trials"]
        down = {words.key(row[0]) for row in self.sample if row}
        across = [part for heading in self.header for part in set(words.parts(heading)) & counting]
        if len(down & counting) > 1 or (len(set(across)) < len(across) and not self.all("arm")):
            raise ColumnsNotFound(f"the arms seem to be in columns, a layout that is not read; {ARMS_IN_COLUMNS}")


def find_columns(header: Cells, sample: Sequence[Cells], options: Options) -> ColumnRoles:
    """The columns that the header and the options name. `sample` is the first rows under the header."""
    finder = _Finder(header, sample, options)
    arm = finder.one("arm")
    no_arm = ColumnsNotFound(
        f"cannot tell which column names the arm; choose with {option('arm')}, or, if each arm has a column, "
        f"{ARMS_IN_COLUMNS}; {finder.listing}"
    )
    try:
        results = finder.results()
    except ColumnsNotFound:
        finder.refuse_arms_in_columns()
        if arm is None and finder.corner([]) is None:
            raise no_arm from None
        raise
    if arm is None and results.get("outcome") is None:
        arm = finder.corner(list(results.values()))
    if arm is None:
        raise no_arm
    return ColumnRoles(header, arm, ignored=finder.ignored, **results)


def check_direction(columns: ColumnRoles, options: Options) -> None:
    """Refuse to take a column of deaths for successes, with the highest rate best, unless the user names it."""
    only_failures = columns.successes is None and options.failures is None
    if not options.higher_is_better and only_failures and columns.failures is not None:
        raise InputError(
            f"if fewer {columns.name(columns.failures)} are better, leave out higher_is_better=False "
            f"(--lower-is-better); if more are, name the column with {option('failures')}"
        )
    if not options.higher_is_better or options.success or options.failure:
        return
    for role, i in (("outcome", columns.outcome), ("successes", columns.successes)):
        if i is not None and getattr(options, role) is None and words.key(columns.header[i]) in words.ADVERSE:
            raise InputError(
                f"{columns.name(i)} may be a bad outcome; if so, give higher_is_better=False "
                f"(--lower-is-better), and if not, name the column with {option(role)}"
            )


def is_plural(heading: str) -> bool:
    return re.search(r"(es|ns|ts|rs|hs|ks)$", words.key(heading)) is not None
