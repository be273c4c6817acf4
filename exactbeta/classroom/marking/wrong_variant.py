"""A row whose answers are right, but for another variant than it gives, or for the parts beside theirs."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

from exactbeta.classroom import resembling
from exactbeta.classroom.marking.cells.judging import is_correct
from exactbeta.classroom.marking.cells.scheme import Scheme, StoredPart
from exactbeta.classroom.marking.report import Mark, Status
from exactbeta.classroom.marking.submissions import Submission

_NEAR = 2  # parts: how far an answer may have slipped along its row
_TRIED = 3  # variants that are judged in earnest
_ENOUGH = 2  # parts: among many variants, one wrong answer is often another's right one


def _resembled(scheme: Scheme, cells: Mapping[str, str]) -> Counter[int]:
    """How many of the cells seem to hold each variant's answer."""
    count: Counter[int] = Counter()
    for label, cell in cells.items():
        ranges = resembling.ranges(cell[-resembling.END :])
        for values, variants in scheme.having[label].items():
            if resembling.holds_all(ranges, values):
                count.update(variants)
    return count


def for_another_variant(scheme: Scheme, variant: int, cells: Mapping[str, str], marks: Mapping[str, Mark]) -> str:
    """Why the row may be another variant's, if it may. Floats pick out the likely ones, and `check` then judges."""
    answered = {x: cell for x, cell in cells.items() if marks[x].status is not Status.BLANK}
    missed = {x: cell for x, cell in answered.items() if marks[x].status is not Status.RIGHT and scheme.having[x]}
    if len(missed) < _ENOUGH:
        return ""
    least = max(_ENOUGH, len(missed) // 2 + 1)
    likely = [other for other, count in _resembled(scheme, missed).items() if count >= least and other != variant]
    overall = _resembled(scheme, answered) if len(likely) > 1 else Counter()
    for other in sorted(likely, key=lambda other: (-overall[other], other))[:_TRIED]:
        parts = [part for part in scheme.variants[other] if part.label in answered and part.ask]
        if right := _fits(parts, answered, marks):
            share = f"all {right} of its" if right == len(parts) else f"{right} of its {len(parts)}"
            return f"the row says variant {variant}, but {share} answers are right for variant {other}"
    return ""


def _fits(parts: Sequence[StoredPart], cells: Mapping[str, str], marks: Mapping[str, Mark]) -> int:
    """How many answers are right for these parts, if none is lost and more is gained than one slip would explain."""
    kept = [part for part in parts if marks[part.label].status is Status.RIGHT]
    if not all(is_correct(part, cells[part.label]) for part in kept):
        return 0
    gained = [part for part in parts if part not in kept and is_correct(part, cells[part.label])]
    unexplained = sum(marks[part.label].status is Status.WRONG for part in gained)
    right = len(kept) + len(gained)
    return right if len(gained) >= _ENOUGH and (right == len(parts) or unexplained >= _ENOUGH) else 0


def is_right(part: StoredPart, cell: str) -> bool:
    """Whether the cell has the part's numbers, and is right."""
    found = resembling.ranges(cell[-resembling.END :])
    return resembling.holds_all(found, part.floats) and is_correct(part, cell)


def in_another_column(parts: Sequence[StoredPart], submission: Submission, marks: Mapping[str, Mark]) -> str:
    """Why the row's answers may be in the wrong columns: a part's right answer is not under it, but beside it."""
    cells = submission.answers
    missed = [(k, part) for k, part in enumerate(parts) if part.label in cells and not marks[part.label].marks]
    for (j, given), (k, meant) in itertools.permutations(missed, 2):
        if abs(j - k) <= _NEAR and not set(meant.floats) <= set(given.floats) and is_right(meant, cells[given.label]):
            return (
                f"the answers may be in the wrong columns, since the one under {given.label} is right for {meant.label}"
            )
    for (_, meant), cell in itertools.product(missed, submission.beside):
        if any(x % 1 for x in meant.floats) and is_right(meant, cell):  # whole numbers stand in many columns
            return f"the answers may be in the wrong columns, since another column has the answer to {meant.label}"
    return ""
