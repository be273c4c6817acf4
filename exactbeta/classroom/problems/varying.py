"""The values that `vary` allows, in an order that the seed fixes.

Order comes from SHA-256 rather than `random`, so a seed means the same on every platform and Python.
"""

from __future__ import annotations

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from exactbeta import limits
from exactbeta.classroom.stored_tables import at, scalar
from exactbeta.classroom.teacher_text.wording import NAME
from exactbeta.errors import InputError, LimitError, quoted

Values: TypeAlias = dict[str, str]

_NUMBER = r"-?\d{1,15}(?:\.\d{1,9})?"
_RANGE = re.compile(rf"({_NUMBER}) *(?:\.\.\.?|…) *({_NUMBER})(?: +by +({_NUMBER}))?")
_FORMS = 'write a range such as "5..8" or "0.1..0.5 by 0.1", or a list such as [5, 6]'
_RANK_BITS = 128


def rank(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256("/".join(map(str, parts)).encode()).digest()[: _RANK_BITS // 8])


@dataclass(frozen=True)
class Combinations:
    """Every combination of one choice from each axis. A choice may give several names their values together."""

    axes: Sequence[Sequence[Values]]

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes))

    @property
    def names(self) -> list[str]:
        return [name for axis in self.axes for name in axis[0]]

    def shuffled(self, *seed: object) -> Iterator[Values]:
        """Fisher and Yates's shuffle, made only as far as it is read."""
        moved: dict[int, int] = {}
        for left in range(self.size, 0, -1):
            more = range(1, left.bit_length() // _RANK_BITS + 1) if left > 2**_RANK_BITS else ()
            place = (rank(*seed, left) + sum(rank(*seed, left, k) << k * _RANK_BITS for k in more)) % left
            index, moved[place] = moved.get(place, place), moved.get(left - 1, left - 1)
            values: Values = {}
            for axis in self.axes:
                index, choice = divmod(index, len(axis))
                values |= axis[choice]
            yield values


def read_grid(vary: Mapping[str, object]) -> Combinations:
    """
    >>> read_grid({"n": "5..8", "m": [5, 6], "p": "0.1..0.5 by 0.2"}).size
    24
    """
    axes = []
    for name, given in vary.items():
        with at(f"vary.{quoted(name)[1:-1]}"):
            axes.append(_axis(name, given))
    grid = Combinations(axes)
    for name, count in Counter(grid.names).items():
        if not re.fullmatch(NAME, name):
            raise InputError(f"vary: {quoted(name)} cannot be the name of a value; use letters, digits and _")
        if count > 1:
            raise InputError(f"vary: {name} is given values twice; give one of them another name")
    return grid


def check_size(varies: Iterable[object]) -> None:
    """Refuse a file whose tables of `vary` have too many values in their ranges, before any is listed."""
    given = [value for vary in varies if isinstance(vary, dict) for value in vary.values()]
    items = (item for value in given for item in (value if isinstance(value, list) else [value]))
    ranges = (match for item in items if isinstance(item, str) and (match := _RANGE.fullmatch(item.strip())))
    if sum(min(_count(*_ends(match)), limits.CHOICES) for match in ranges) > limits.CHOICES_IN_FILE:
        raise LimitError(
            f"the ranges of one file are limited to {limits.CHOICES_IN_FILE:,} values in all; "
            'give the long ones a step, as in "100..9000 by 100"'
        )


def _ends(match: re.Match[str]) -> tuple[Decimal, Decimal, Decimal]:
    """A range's two ends and its step."""
    return Decimal(match[1]), Decimal(match[2]), Decimal(match[3] or 1)


def _count(low: Decimal, high: Decimal, stride: Decimal) -> int:
    return int((high - low) / stride) + 1 if low <= high and stride > 0 else 0


def _axis(name: str, given: object) -> list[Values]:
    items = given if isinstance(given, list) else [given]
    if not items:
        raise InputError(f"the list is empty; {_FORMS}")
    if not (tables := [item for item in items if isinstance(item, dict)]):
        if isinstance(given, str) and re.fullmatch(r"[\d.]+ *(-|–|:|to|,) *\d[\d., ]*", given.strip()):
            raise InputError(f"{quoted(given)} is not a range; {_FORMS}")
        return [{name: value} for value in dict.fromkeys(x for item in items for x in _choices(scalar(item)))]
    if len(tables) < len(items) or not all(table and table.keys() == tables[0].keys() for table in tables):
        raise InputError("every table of the list needs the same names, as in [{ s = 3, n = 5 }, { s = 4, n = 7 }]")
    return [{key: scalar(value) for key, value in table.items()} for table in tables]


def _choices(text: str) -> list[str]:
    if not (match := _RANGE.fullmatch(text.strip())):
        if re.search(r"\{\w+\}", text):
            raise InputError(
                "one value cannot depend on another here; give its widest range, since impossible counts are "
                'skipped, or use require = ["{s} < {n}"] or derive = { f = "{n} - {s}" }'
            )
        if re.search(r"\d *\.\.|\.\. *\d|^\w\.\.\w$", text):
            raise InputError(f"{quoted(text)} is not a range of numbers; {_FORMS}")
        return [text]
    low, high, stride = _ends(match)
    if not match[3] and "." in match[1] + match[2]:
        raise InputError(f'a range of decimals needs its step, as in "{low}..{high} by 0.1"')
    if not (count := _count(low, high, stride)):
        raise InputError(f"{quoted(text)} holds no value; put the smaller end first, and make the step positive")
    if count > limits.CHOICES:
        raise LimitError(
            f'a range is limited to {limits.CHOICES:,} values; give it a step, as in "{low}..{high} by 100"'
        )
    return [f"{(low + k * stride).normalize():f}" for k in range(count)]
