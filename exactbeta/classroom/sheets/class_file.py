"""class.json: every variant's questions, answers and marks, as plain data that any later release can mark from.

A problem is stored as a teacher would write it, with its values filled in. Each part also holds the `values` of its
answer, so that a release which read its `ask` otherwise would know, and not mark by another key.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from decimal import Decimal

from exactbeta.classroom.problems import answers
from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.document.blocks import Document
from exactbeta.document.formats import render
from exactbeta.reading.values.inputs import Symbolic
from exactbeta.version import __version__

NAME = "class.json"
FORMAT = "exactbeta class"
VERSION = 2
"""Version 1 had no `exact`, `places` or `review`, and is read in the same way."""

_DIGITS = 12  # more than a student gives, and part of the format


def values_of(asked: Wanted) -> list[str]:
    if isinstance(asked, Claim):
        return [answers.stated(asked)]
    if formulas := answers.formulas(asked):
        return list(map(_at_fixed_values, formulas))
    return [f"{value.decimal(_DIGITS).normalize():f}" for _, value in answers.numbers(asked)]


def _at_fixed_values(formula: Symbolic) -> str:
    """A formula's value where its symbols, in order of name, are 101, 52, 36 and so on. No rewriting changes that."""
    symbols = sorted(formula.free_symbols, key=str)
    values = {symbol: 97 // k + 4 for k, symbol in enumerate(symbols, 1)}
    return f"formula {formula.subs(values).evalf(_DIGITS)}"


def plain(marks: int | Decimal) -> int | float:
    return int(marks) if marks == int(marks) else float(marks)


def class_json(sheets: Sequence[Worksheet]) -> bytes:
    first = sheets[0]
    head = {"format": FORMAT, "version": VERSION, "made_with": f"exactbeta {__version__}", "title": first.title}
    head |= {"seed": first.seed, "code": first.code.partition("-")[0]}
    variants = [{"variant": sheet.variant, "problems": list(map(_problem, sheet.problems))} for sheet in sheets]
    return (json.dumps(head | {"variants": variants}, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _problem(problem: Problem) -> dict[str, object]:
    stored: dict[str, object] = {"topic": problem.topic, "text": _one_line(render(Document((), problem.story), "text"))}
    if givens := problem.givens:
        tables = {"rates": givens.rates, "prior": givens.priors, "tie": givens.tie, "words": givens.words}
        stored |= {key: table for key, table in tables.items() if table}
        stored["higher_is_better"] = givens.higher_is_better
    return stored | {"parts": list(map(_part, problem.parts))}


def _part(part: Part) -> dict[str, object]:
    stored: dict[str, object] = {"label": part.label, "text": _one_line(part.question), "marks": plain(part.marks)}
    if ask := part.ask:
        stored |= {key: text for key, text in (("ask", ask.text), ("arm", ask.arm), ("end", ask.end)) if text}
    stored |= part.options.as_dict()
    if part.asked is None:
        return stored | {"answer": _one_line(str(part.answer))}
    return stored | {"answer": answers.stated(part.asked), "values": values_of(part.asked)}
