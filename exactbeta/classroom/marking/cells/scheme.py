"""class.json, read back. Keys that this release does not know are passed over."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from exactbeta import limits
from exactbeta.classroom.problems.demands import beyond_the_value
from exactbeta.classroom.problems.givens import Givens, Query, Wanted
from exactbeta.classroom.problems.part_options import OPTION_KEYS, Options
from exactbeta.classroom.problems.template_table import read_ask, read_givens, read_marks
from exactbeta.classroom.sheets import class_file
from exactbeta.classroom.stored_tables import Keys, at
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.reading.files.text import decode

_REMEDY = "use the one that worksheet wrote with the sheets"


@dataclass(frozen=True, eq=False)
class StoredPart:
    label: str
    marks: Decimal
    givens: Givens
    """The same object for every part of a problem."""
    ask: Query | None
    answer: str
    values: tuple[str, ...]
    text: str
    options: Options

    @cached_property
    def floats(self) -> tuple[float, ...]:
        """The sizes of the answer's values. A yes or no has none."""
        is_numeric = all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in self.values)
        return tuple(abs(float(value)) for value in self.values) if is_numeric else ()

    @cached_property
    def needs_a_person(self) -> str:
        """Why a right value alone would not answer this part, if it would not."""
        if self.options.review is not None:
            return "the problem file says so" if self.options.review and self.ask else ""
        return "" if isinstance(self.asked, str) else beyond_the_value(self.text, self.asked)

    @cached_property
    def asked(self) -> Wanted | str:
        """The part's answer; or why only a person can mark it."""
        if self.ask is None:
            return f"it is answered in words, or has no question to check it by. The key has: {self.answer}"
        try:
            asked = self.givens.answer(self.ask)
            if tuple(class_file.values_of(asked)) == self.values:
                return asked
        except InputError:
            pass
        return f"the question in {class_file.NAME} does not give the answer stored with it, which is: {self.answer}"


@dataclass(frozen=True)
class Scheme:
    title: str
    variants: Mapping[int, tuple[StoredPart, ...]]
    letters: str = ""
    """Those that start each sheet's code. Sheets from 1.1.0 have none."""

    @cached_property
    def marks(self) -> dict[str, Decimal]:
        """The marks of each part, by its label. They are the same in every variant."""
        return {part.label: part.marks for part in next(iter(self.variants.values()))}

    @property
    def total(self) -> int | float:
        return class_file.plain(sum(self.marks.values()))

    @cached_property
    def having(self) -> dict[str, dict[tuple[float, ...], list[int]]]:
        """For each part, the variants that have each answer. A yes or no says too little."""
        having: dict[str, dict[tuple[float, ...], list[int]]] = {label: {} for label in self.marks}
        for variant, parts in self.variants.items():
            for part in parts:
                if part.floats:
                    having[part.label].setdefault(part.floats, []).append(variant)
        return having


def read_scheme(data: bytes) -> Scheme:
    if len(data) > limits.CLASS_BYTES:
        raise LimitError(f"{class_file.NAME} is over {limits.CLASS_BYTES:,} bytes; {_REMEDY}")
    try:
        stored = json.loads(decode(data, class_file.NAME), parse_float=Decimal)
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != class_file.FORMAT:
        raise InputError(f"{class_file.NAME} is damaged, or is not exactbeta's; {_REMEDY}")
    if stored.get("version") not in range(1, class_file.VERSION + 1):
        version = quoted(stored.get("version"))
        raise InputError(f"{class_file.NAME} has version {version}, which this release cannot read; upgrade exactbeta")
    try:
        keys = _keys(stored)
        scheme = Scheme(str(stored.get("title", "")), dict(map(_variant, keys.tables("variants"))), keys.text("code"))
        layouts = {tuple((part.label, part.marks) for part in parts) for parts in scheme.variants.values()}
        if len(layouts) != 1 or not 0 < len(scheme.marks) == len(*layouts):
            raise InputError("its variants do not have one list of parts")
    except InputError as error:
        cause = str(error).partition(";")[0]
        raise InputError(f"{class_file.NAME} is damaged ({cause}); {_REMEDY}") from None
    return scheme


def _keys(table: object) -> Keys:
    """A reader of one table of class.json. No error about this file shows an example, since nobody writes it."""
    if not isinstance(table, dict):
        raise InputError(f"{quoted(table)} stands where an object belongs")
    return Keys(table, dict.fromkeys([*table, "label", "answer", "marks", *OPTION_KEYS], ""))


def _variant(table: object) -> tuple[int, tuple[StoredPart, ...]]:
    keys = _keys(table)
    if type(number := keys.values.get("variant")) is not int:
        raise InputError("a variant has no number")
    parts = []
    with at(f"variant {number}"):
        for problem in map(_keys, keys.tables("problems")):
            givens = read_givens(problem)
            parts += [_part(part, givens) for part in map(_keys, problem.tables("parts"))]
    return number, tuple(parts)


def _part(keys: Keys, givens: Givens) -> StoredPart:
    if not re.fullmatch(r"[1-9][0-9]{0,3}[a-z]?", label := keys.text("label", required=True)):
        raise InputError(f"{quoted(label)} is not the label of a part")
    marks = Decimal(read_marks(keys))
    text = str(keys.values.get("text", ""))
    return StoredPart(
        label, marks, givens, read_ask(keys), keys.text("answer"), keys.texts("values"), text, Options().updated(keys)
    )
