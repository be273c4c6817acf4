"""A row whose answers are those of another variant than the one that it gives."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from exactbeta.exercises.marking.judging import judge_part
from exactbeta.exercises.marking.report import Mark, Status
from exactbeta.exercises.marking.scheme import Scheme, StoredPart

_NUMBER = re.compile(r"(\d{0,15}\.\d{1,20}|\b0,\d{1,20}|\d{1,15})(?: ?/ ?([1-9]\d{0,14})|( ?%))?", re.ASCII)
_END = 200  # characters of a cell, in which its final answer is sought
_TRIED = 3  # variants that are judged in earnest
_ENOUGH = 2  # parts: among many variants, one wrong answer is often another's right one


class Variants:
    """Floats pick out the likely variants from the stored values. Only `check` then says that an answer is right."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme

    @cached_property
    def _having(self) -> dict[str, dict[tuple[float, ...], list[int]]]:
        """For each part, the variants that have each answer. A yes or no says too little."""
        having: dict[str, dict[tuple[float, ...], list[int]]] = {label: {} for label in self.scheme.marks}
        for variant, parts in self.scheme.variants.items():
            for part in parts:
                if part.values and all(re.fullmatch(r"-?\d+(\.\d+)?", x) for x in part.values):
                    having[part.label].setdefault(tuple(abs(float(x)) for x in part.values), []).append(variant)
        return having

    def _resembled(self, cells: Mapping[str, str]) -> Counter[int]:
        """How many of the cells seem to hold each variant's answer."""
        count: Counter[int] = Counter()
        for label, cell in cells.items():
            ranges = _ranges(cell)
            for values, variants in self._having[label].items():
                if all(any(low <= value <= high for low, high in ranges) for value in values):
                    count.update(variants)
        return count

    def doubt(self, variant: int, cells: Mapping[str, str], marks: Mapping[str, Mark]) -> str:
        """Why the row may be another variant's, if it may."""
        answered = {x: cell for x, cell in cells.items() if marks[x].status is not Status.BLANK}
        missed = {x: cell for x, cell in answered.items() if marks[x].status is not Status.RIGHT and self._having[x]}
        if len(missed) < _ENOUGH:
            return ""
        least = max(_ENOUGH, len(missed) // 2 + 1)
        likely = [other for other, count in self._resembled(missed).items() if count >= least and other != variant]
        overall = self._resembled(answered) if len(likely) > 1 else Counter()
        for other in sorted(likely, key=lambda other: (-overall[other], other))[:_TRIED]:
            parts = [part for part in self.scheme.variants[other] if part.label in answered and part.ask]
            if right := _fits(parts, answered, marks):
                share = f"all {right} of its" if right == len(parts) else f"{right} of its {len(parts)}"
                return f"the row says variant {variant}, but {share} answers are right for variant {other}"
        return ""


def _fits(parts: Sequence[StoredPart], cells: Mapping[str, str], marks: Mapping[str, Mark]) -> int:
    """How many answers are right for these parts, if none is lost and more is gained than one slip would explain."""

    def is_right(part: StoredPart) -> bool:
        return bool(judge_part(part, cells[part.label]).correct)

    kept = [part for part in parts if marks[part.label].status is Status.RIGHT]
    if not all(map(is_right, kept)):
        return 0
    gained = [part for part in parts if part not in kept and is_right(part)]
    unexplained = sum(marks[part.label].status is Status.WRONG for part in gained)
    right = len(kept) + len(gained)
    return right if len(gained) >= _ENOUGH and (right == len(parts) or unexplained >= _ENOUGH) else 0


def _ranges(cell: str) -> list[tuple[float, float]]:
    """What each number near the end of the cell may stand for, whatever its sign."""
    ranges = []
    for digits, bottom, percent in _NUMBER.findall(cell[-_END:]):
        whole, _, places = digits.replace(",", ".").partition(".")
        scale = int(bottom or (100 if percent else 1))
        value = float(f"{whole}.{places}0") / scale
        error = (10.0 ** -len(places) / 2 / scale if places or percent else 0) + value * 1e-10
        ranges.append((value - error, value + error))
    return ranges
