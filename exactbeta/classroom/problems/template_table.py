"""A [[problem]] table, checked as far as it can be before it has values."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from string import ascii_lowercase

from exactbeta import limits
from exactbeta.classroom.problems import default_wording
from exactbeta.classroom.problems.givens import Givens, Query, is_counts
from exactbeta.classroom.problems.part_options import OPTION_KEYS, Options
from exactbeta.classroom.problems.template import PartTemplate, Template
from exactbeta.classroom.problems.varying import Values, read_grid
from exactbeta.classroom.stored_tables import Keys, at, nearest
from exactbeta.classroom.teacher_text import wording
from exactbeta.classroom.teacher_text.wording import NAME, check_slots
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.explainer.two_arms.methods import METHODS
from exactbeta.model.words import Words
from exactbeta.reading.values import inputs

_PART_KEYS = {
    "text": '"Find the posterior."',
    "ask": '"P(new > old)"',
    "marks": "4",
    "arm": '"new"',
    "end": '"low"',
    "method": '"integral"',
    "opening": '"The expected cost is 10 times the mean."',
    "solution": '"The prior matters little here."',
    "if_yes": '"So the brewery should switch."',
    "if_no": '"So the brewery should test more."',
}
_SOLUTION_KEYS = "opening", "solution", "if_yes", "if_no"
PROBLEM_KEYS = (
    _PART_KEYS
    | OPTION_KEYS
    | {
        "part": '[{ ask = "P(new > old)" }]',
        "rates": '{ new = "4 of 6", old = "Beta(2, 3)" }',
        "prior": '"Beta(2, 2)"',
        "words": '{ arm = "yeast", unit = "batch", units = "batches" }',
        "higher_is_better": "false",
        "tie": '{ probability = "1/4", rate = "Beta(2, 2)" }',
        "vary": '{ n = "5..8", m = [5, 6] }',
        "derive": '{ f = "{n} - {s}" }',
        "require": '["{s} < {n}"]',
        "denominator": "1000",
        "plant": '"dropped_coefficients"',
        "topic": '"thompson"',
        "difficulty": '"easy"',
    }
)
_TIE_KEYS = {"probability": '"1/4"', "rate": '"Beta(2, 2)"'}


def read_template(keys: Keys, options: Options, topic: str, given: Values) -> Template:
    """`options` are those of the whole file, and `given` has values that come from elsewhere."""
    if "difficulty" in keys:
        raise InputError("difficulty goes with topic, for a generated problem; remove it here")
    if len(keys.table("vary")) + len(keys.table("derive")) > limits.NAMES:
        raise LimitError(f"vary and derive are limited to {limits.NAMES} names in one problem; make two problems")
    text, grid, derive = keys.text("text", required=True), read_grid(keys.table("vary")), keys.named("derive")
    names = [*given, *grid.names]
    for name, formula in derive.items():
        with at(f"derive.{quoted(name)[1:-1]}"):
            if name in names or not re.fullmatch(NAME, name):
                raise InputError("it needs a name of its own, made of letters, digits and _")
            check_slots(formula, names)
            _check_braces(formula, names)
        names.append(name)
    filled_in = {key: value for key, value in keys.values.items() if key not in ("vary", "derive", "part")}
    _check_slots(filled_in, names, keys.table("rates"))
    parts = _parts(keys, names, options.updated(keys))
    givens = read_givens(keys, " ".join([text, *(part.text for part in parts)]))
    if shared := [name for name in names if name in givens.rates]:
        raise InputError(f"{shared[0]} names both a rate and a value; rename one of them")
    for name, rate in givens.rates.items():
        if re.fullmatch(r"\S+( (out )?of |/)\S+", rate) and is_counts(rate):
            with at(f"rates.{name}"):
                _check_braces(rate, names)
    denominator = keys.values.get("denominator")
    if denominator is not None and (type(denominator) is not int or denominator < 2):
        raise keys.fault("denominator", "a whole number above 1")
    require, plant = keys.texts("require"), keys.text("plant")
    return Template(topic, text, givens, parts, given, grid, derive, require, denominator, plant)


def _check_braces(text: str, names: Collection[str]) -> None:
    """Refuse a value's name that lacks its braces, in text that holds only numbers."""
    if bare := [name for name in re.findall(rf"(?<![\w{{]){NAME}", text) if name in names]:
        raise InputError(f"a value's name goes in braces; write {{{bare[0]}}} for {bare[0]}")


def _check_slots(value: object, names: Collection[str], rates: Collection[str]) -> None:
    if isinstance(value, str):
        check_slots(value, names, rates)
    elif isinstance(value, list):
        for item in value:
            _check_slots(item, names, rates)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _SOLUTION_KEYS and isinstance(item, str):
                item = wording.without_expressions(item, names, rates, lambda _: "")
            with at(quoted(key)[1:-1]):
                _check_slots(item, names, rates)


def read_givens(keys: Keys, text: str = "") -> Givens:
    """Nouns that are not given are neutral, unless `text` speaks of arms or patients."""
    rates, words = keys.named("rates"), keys.named("words")
    Words.of(words)
    for name in rates:
        if not re.fullmatch(NAME, name):
            raise InputError(f"rates: {quoted(name)} cannot be written in ask; use letters, digits and _")
    usual = {key: word for key, word in default_wording.words_of(text).items() if key.removesuffix("s") not in words}
    tie = keys.named("tie")
    if "tie" in keys:
        with at("tie"):
            for key in _TIE_KEYS:
                Keys(tie, _TIE_KEYS).text(key, required=True)
            if len(rates) < 2 or any(map(is_counts, rates.values())):
                raise InputError('it needs two or more rates that are distributions, such as "Beta(3, 2)"')
    return Givens(rates, _priors(keys, rates), usual | words, keys.flag("higher_is_better", True), tie)


def _priors(keys: Keys, rates: Mapping[str, str]) -> dict[str, str]:
    counted = [name for name, text in rates.items() if is_counts(text)]
    if not isinstance(keys.values.get("prior"), dict):
        prior = keys.text("prior") or "uniform"
        if prior != "uniform" and not counted:
            raise InputError('prior is for rates that are counts, such as "4 of 6", and there is none; remove it')
        return dict.fromkeys(counted, prior)
    priors = keys.named("prior")
    for name in priors:
        if name not in counted:
            raise InputError(f"prior: {quoted(name)} is not a rate with counts; {nearest(name, counted, 'only such')}")
    return priors


def _parts(keys: Keys, names: Collection[str], options: Options) -> tuple[PartTemplate, ...]:
    tables = keys.tables("part")
    if not tables:
        if "ask" not in keys:
            raise InputError('nothing is asked; add ask = "P(new > old)", or a [[problem.part]] for each part')
        return (_part(keys, "", options),)
    if own_keys := [key for key in _PART_KEYS if key != "text" and key in keys]:
        raise InputError(
            f"{own_keys[0]} belongs to a part, since this problem has parts; move it to a [[problem.part]]"
        )
    if len(tables) > limits.PARTS:
        raise LimitError(f"a problem is limited to {limits.PARTS} parts; make two")
    parts = []
    for letter, table in zip(ascii_lowercase, tables):
        with at(place := f"part ({letter})"):
            if isinstance(table, dict) and (
                stray := sorted(table.keys() & PROBLEM_KEYS.keys() - {*_PART_KEYS, *OPTION_KEYS})
            ):
                raise InputError(f"{stray[0]} belongs to the problem; move it above the first [[problem.part]]")
            part = Keys(table, _PART_KEYS | OPTION_KEYS)
            _check_slots(table, names, keys.table("rates"))
            parts.append(_part(part, place, options.updated(part)))
    return tuple(parts)


def read_ask(keys: Keys) -> Query | None:
    if "ask" not in keys:
        return None
    arm = keys.values.get("arm")
    return Query(keys.text("ask"), str(arm) if isinstance(arm, int) else keys.text("arm"), keys.text("end"))


def read_marks(keys: Keys) -> int | Decimal:
    marks = keys.values.get("marks", 1)
    if isinstance(marks, bool) or not isinstance(marks, int | Decimal) or not Decimal(marks).is_finite():
        raise keys.fault("marks", "a number")
    if not 0 < marks <= limits.MARKS or marks != round(marks, 2):
        raise keys.fault("marks", f"above 0 and at most {limits.MARKS}, with at most two decimal places")
    return int(marks) if marks == int(marks) else marks


def _part(keys: Keys, place: str, options: Options) -> PartTemplate:
    if "ask" not in keys and not ("text" in keys and "solution" in keys):
        raise InputError('nothing is asked; add ask = "P(new > old)", or give text and solution for an answer in words')
    if "opening" in keys and "ask" not in keys:
        raise InputError("opening comes before the working, and a part with no ask has none; put it in solution")
    if method := keys.text("method"):
        inputs.choice(method, "method", tuple(METHODS))
    text = keys.text("text") if place else ""
    remarks, ask, marks = {key: keys.text(key) for key in _SOLUTION_KEYS}, read_ask(keys), read_marks(keys)
    return PartTemplate(place, text, ask, marks, method, remarks, options, keys.flag("exact", False))
