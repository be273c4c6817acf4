"""Where a program with a wrong answer goes astray: the command in which one small edit makes the answer right."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactbeta.checker.markup.lines import Line
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.programs.consoles import Console
from exactbeta.core.numbers.rounding import to_float
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError

_LONGEST = 2_000  # characters of a program that is worth editing; each edit reads it all again
_EDITS = 200  # about a second's worth
_SAME = 1e-10  # relative; an edit that comes this near has not done so by chance
_NUMBER = re.compile(r"(?<![\w.])\d{0,9}\.?\d{1,9}(?![\w.])")
_PAIR = re.compile(rf"({_NUMBER.pattern}), ?({_NUMBER.pattern})")
_LETTER = re.compile(r"(?<![\w.])[a-dmn](?![\w.(]| ?=| ?<-)")


class _Edit(NamedTuple):
    line: Line
    span: tuple[int, int]
    new: str


def mending(lines: Sequence[Line], setting: Setting) -> tuple[int, Phrase] | None:
    """The line to edit, and the edit. A program's steps hold whatever it computes, so nothing else shows its slip."""
    scope = Meanings(setting, {})
    if sum(len(x.typed) for x in lines) > _LONGEST or not _console(lines).statements or _reaches_answer(lines, scope):
        return None
    commands = [replace(x, typed=x.typed.partition("#")[0]) for x in lines]
    commands = [x for x in commands if re.search(r"=|<-|\w\(", x.typed)]
    edits = [*_of_numbers(commands, setting), *_of_tails(commands), *_of_names(commands)]
    for line, (start, end), new in edits[:_EDITS]:
        edited = replace(line, typed=line.typed[:start] + new + line.typed[end:])
        if _reaches_answer([edited if x.number == line.number else x for x in lines], scope):
            old = line.typed[start:end]
            return line.number, phrase("with {} in place of {}, the answer would be right.", new, old)
    return None


def _of_numbers(commands: Sequence[Line], setting: Setting) -> Iterator[_Edit]:
    """Two arguments exchanged; a whole number out by one; or one of the question's numbers miscopied."""
    numbers = [(line, match) for line in commands for match in _NUMBER.finditer(line.typed)]
    values = [float(match[0]) for _, match in numbers]
    sound = _rightly_copied(values, [line.number for line, _ in numbers], setting)
    constants = list(map(float, setting.constants[:6]))
    for i, (line, match) in enumerate(numbers):
        if i in sound:
            continue
        if pair := _PAIR.match(line.typed, match.start()):
            yield _Edit(line, pair.span(), f"{pair[2]}, {pair[1]}")
        near = [values[i] - 1, values[i] + 1] if values[i] >= 1 or not values[i] else []
        alike = [x for x in constants if x != values[i] and x.is_integer() == values[i].is_integer()]
        yield from (_Edit(line, match.span(), f"{x:.12g}") for x in dict.fromkeys(near + alike) if x >= 0)


def _rightly_copied(values: list[float], lines: list[int], setting: Setting) -> set[int]:
    """The places where each arm's shapes are first written. An edit there could only cancel a slip elsewhere."""
    together = [u == v or lines.count(u) == lines.count(v) == 1 for u, v in itertools.pairwise(lines)]
    pairs = [pair if close else None for pair, close in zip(itertools.pairwise(values), together)]
    arms = [(float(a), float(b)) for a, b in filter(None, setting.shapes)]
    return {pairs.index(arm) + k for arm in arms if arm in pairs for k in (0, 1)}


def _of_tails(commands: Sequence[Line]) -> Iterator[_Edit]:
    """The other tail, where the command says which it wants."""
    for line in commands:
        for match in re.finditer(r"\b(?:FALSE|sf)\b", line.typed):
            yield _Edit(line, match.span(), "cdf" if match[0] == "sf" else "TRUE")


def _of_names(commands: Sequence[Line]) -> Iterator[_Edit]:
    """A missing + 1 or − 1. This could also cancel a slip in the name's own value, so it is tried last."""
    for line in commands:
        for match, sign in itertools.product(_LETTER.finditer(line.typed), "+-"):
            yield _Edit(line, match.span(), f"({match[0]} {sign} 1)")


def _console(lines: Sequence[Line]) -> Console:
    console, i = Console(lines), 0
    while i < len(lines):
        i += console.take(i) or 1
    return console


def _reaches_answer(lines: Sequence[Line], scope: Meanings) -> bool:
    """One scope serves every edit, so that they share one limit on the work."""
    for name in list(scope.definitions):
        scope.forget(name)
    answers, values = list(map(to_float, scope.setting.roots)), []
    try:
        for statement in _console(lines).statements:
            first, *rest = statement.members
            if rest and rest[0].sign == "=":
                scope.define(first.tree, rest[0].tree)
            values = list(identities.outline(scope, first.tree)) if first.readings else []
    except InputError:
        return False
    return len(values) == 1 and any(abs(values[0] - x) <= _SAME * abs(x) for x in answers)
