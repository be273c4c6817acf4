"""A teacher's file of problems: TOML, or one QUESTION a line."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from exactbeta import limits
from exactbeta.classroom.problems import default_wording
from exactbeta.classroom.problems.choosing import Pool
from exactbeta.classroom.problems.part_options import OPTION_KEYS, Options
from exactbeta.classroom.problems.problem import Problem
from exactbeta.classroom.problems.template import Draft, Template
from exactbeta.classroom.problems.template_table import PROBLEM_KEYS, read_template
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS, Generated
from exactbeta.classroom.problems.varying import check_size
from exactbeta.classroom.problems.vetting import Standard
from exactbeta.classroom.stored_tables import Keys, at
from exactbeta.classroom.teacher_text import wording
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.model.question_text import read_question
from exactbeta.reading.values import inputs

_KEYS = {"problem": '[{ text = "...", ask = "..." }]', "title": '"Week 4"', "instructions": '"Answer every part."'}
_HEADING = re.compile(r"^\s*\[\[?\s*problem\s*\]", re.MULTILINE)
_LOOKS_LIKE_TOML = re.compile(r"""^\s*(\[\[?\s*\w[\w.]*\s*\]|\w+\s*=\s*["'\[{])""", re.MULTILINE)
_SHORTFALLS = {
    Standard.UNGUESSABLE: "a known mistake comes within rounding of an answer",
    Standard.TELLING: "a probability is near 0 or 1, or a denominator is larger than was asked",
    Standard.POSSIBLE: "an answer is 0 or 1/2, or a known mistake leads to the right answer",
}


@lru_cache(maxsize=2 * limits.PROBLEMS)
def _pool(template: Template, seed: int, position: int) -> Pool:
    return Pool(template, seed, position)


def _notes_on_values(pool: Pool, number: int, variants: int) -> Iterator[str]:
    for name in pool.template.hidden():
        yield f"The text of problem {number} never shows {{{name}}}, though its answer depends on it."
    count = len(pool.first(variants))
    sets = "1 set of values that is" if count == 1 else f"{count} sets of values that are"
    if count < variants and not pool.tried_all:
        yield (
            f"A search of problem {number} found only {sets} fit to set, so variants repeat; "
            "loosen its require, or leave out of its vary the values that cannot be used."
        )
    elif count < variants:
        why = " (others are impossible, or fail require or vetting)" if count < pool.template.grid.size else ""
        yield f"Problem {number} has only {sets} fit to set{why}, so variants repeat; widen its vary."
    if pool.standard in _SHORTFALLS:
        yield f"Too few values of problem {number} pass vetting, so in some variants {_SHORTFALLS[pool.standard]}."


@dataclass(frozen=True)
class ProblemFile:
    places: tuple[Template | Generated | Problem, ...]
    title: str = ""
    instructions: str = ""
    by_lines: bool = False
    """Whether it had one QUESTION a line, so that nothing varies."""

    def problems(self, seed: int, variant: int) -> Iterator[Problem]:
        for position, place in enumerate(self.places):
            with at(f"problem {position + 1}"):
                if isinstance(place, Template):
                    found = _pool(place, seed, position).first(variant)
                    place = Draft(place, found[(variant - 1) % len(found)]).problem()
                elif isinstance(place, Generated):
                    place = place.problem(self.places, position, seed, variant)
            yield place

    def notes(self, seed: int, variants: int) -> Iterator[str]:
        """What a teacher should know before printing that many variants."""
        for position, place in enumerate(self.places):
            if isinstance(place, Template):
                yield from self._notes_on_text(place, position + 1)
            if isinstance(place, Template) and place.grid.size > 1:
                yield from _notes_on_values(_pool(place, seed, position), position + 1, variants)
        varies = (isinstance(x, Generated) or (isinstance(x, Template) and x.grid.size > 1) for x in self.places)
        if variants > 1 and not any(varies):
            yield "Nothing varies, so the variants are all alike; add vary to a problem."

    def _notes_on_text(self, template: Template, number: int) -> Iterator[str]:
        if template.omits_prior(self.instructions):
            yield f"The text of problem {number} never mentions the prior, though its answer depends on it."
        for name, typed in template.doubtful_slots().items():
            shown = quoted(typed, 60).replace("\\\\", "\\")
            yield (
                f"Problem {number} prints the value of {name} for {{{name}}} in {shown}. To print the letter, write "
                f"{{ {name} }}, with spaces. To keep the value and end this note, write {{{{{name}}}}}."
            )
        if dollars := next(filter(None, map(wording.between_dollars, template.texts)), None):
            shown = quoted(dollars).replace("\\\\", "\\")
            yield f"Problem {number} does not typeset {shown}; put mathematics between \\( and \\)."


@lru_cache(maxsize=8)  # so that a file's variants share their vetting
def read_problems(text: str) -> ProblemFile:
    if len(text) > limits.PROBLEM_FILE_BYTES:
        raise LimitError(f"a file of problems is limited to {limits.PROBLEM_FILE_BYTES // 1000} kB; make two")
    return _from_toml(text) if _LOOKS_LIKE_TOML.search(text) else _from_lines(text)


def _from_lines(text: str) -> ProblemFile:
    problems: list[Problem] = []
    for number, line in enumerate(text.splitlines(), 1):
        if (question := line.strip().strip('"')) and not question.startswith("#"):
            with at(f"line {number}"):
                problems += default_wording.problems_of(read_question(question), question)
            _check_count(len(problems))
    return ProblemFile(tuple(problems), by_lines=True)


def _check_count(count: int) -> None:
    if count > limits.PROBLEMS:
        raise LimitError(f"a worksheet is limited to {limits.PROBLEMS} problems; make two")


def _from_toml(text: str) -> ProblemFile:
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(_syntax_fault(text, str(error))) from None
    if "part" in table:
        raise InputError("a part is headed [[problem.part]], under its problem; change [[part]] to that")
    if stray := sorted(table.keys() & PROBLEM_KEYS.keys() - OPTION_KEYS.keys()):
        raise InputError(f"{stray[0]} belongs to a problem; put a line [[problem]] above it")
    keys = Keys(table, _KEYS | OPTION_KEYS)
    if not (tables := keys.tables("problem")):
        raise InputError("the file has no problem; start each with a line [[problem]]")
    _check_count(len(tables))
    check_size(table.get("vary") for table in tables if isinstance(table, dict))
    places, for_all = [], Options().updated(keys)
    for number, problem in enumerate(tables, 1):
        with at(f"problem {number}"):
            if isinstance(problem, dict) and (stray := sorted(problem.keys() & {"title", "instructions"})):
                raise InputError(f"{stray[0]} belongs to the whole file; move it above the first [[problem]]")
            places.append(_place(problem, for_all))
    return ProblemFile(tuple(places), keys.text("title"), keys.text("instructions"))


def _place(table: object, options: Options) -> Template | Generated:
    keys = Keys(table, PROBLEM_KEYS)
    if "topic" not in keys:
        return read_template(keys, options, "own", {})
    if others := sorted(keys.values.keys() - {"topic", "difficulty", *OPTION_KEYS}):
        raise InputError(f"topic draws a whole problem, so {others[0]} cannot go with it; remove one of them")
    difficulty = inputs.choice(keys.text("difficulty").lower() or "medium", "difficulty", DIFFICULTIES)
    topic = inputs.choice("-".join(keys.text("topic").lower().split()), "topic", TOPICS)
    return Generated(topic, difficulty, options.updated(keys))


def _syntax_fault(text: str, message: str) -> str:
    """The library's message, with the problem, the key and the likely remedy."""
    lines = text.split("\n")
    found = re.search(r" \(at line (\d+), column \d+\)", message)
    number = int(found[1]) if found else len(lines)
    if opened := _unclosed(lines[:number], at_fault=bool(found)):
        number, remedy = opened, "end this text with the same three quotes that start it"
    else:
        remedy = _remedy(lines[number - 1], message)
    above, line = "\n".join(lines[:number]), lines[number - 1]
    problem, key = len(_HEADING.findall(above)), re.match(r"\s*(\w+)\s*=", line)
    place = ([f"problem {problem}"] if problem else []) + [f"line {number}"] + ([key[1]] if key else [])
    cause = message.partition(" (at ")[0]
    return f"{', '.join(place)}: this is not TOML ({cause[:1].lower()}{cause[1:200]}); {remedy}"


def _unclosed(lines: list[str], at_fault: bool) -> int | None:
    """The line whose three quotes were never closed. Their text then runs to the end, or to the next three quotes."""
    opened = None
    for number, line in enumerate(lines[:-1] if at_fault else lines, 1):
        for _ in re.findall("\"\"\"|'''", line):
            opened = None if opened else number
    reopens = re.match("\\s*\\w+\\s*=\\s*(\"\"\"|''')", lines[-1])
    return opened if reopens or not at_fault else None


def _remedy(line: str, cause: str) -> str:
    if line.lstrip().startswith("[") and line.count("[") != line.count("]"):
        return "a heading has two brackets on each side, as in [[problem]] or [[problem.part]]"
    is_closed = line.count("{") <= line.count("}")
    if ("Unclosed array" in cause or "Unclosed inline" in cause) and is_closed and not re.search(r"= *\d+\.\.", line):
        return "put a comma between one item and the next, and close each bracket"
    if re.search(r"=\s*[“”‘’„]", line):
        return "use straight quotes, not a word processor's curly ones"
    if "Unescaped" in cause or "hex value" in cause:
        return r"put text that has a backslash in single quotes, as in 'Find \(P(X > Y)\).'"
    if re.search(r"=\s*'[^']*'\w", line):
        return "put text that has an apostrophe between three quotes, as in '''the student's answer'''"
    if "overwrite" in cause or "twice" in cause or "Duplicate" in cause:
        return "give each key once, and start each problem with [[problem]] and each part with [[problem.part]]"
    if not is_closed:
        return "close the braces on the same line"
    if (
        "Illegal character" in cause
        or "Unterminated" in cause
        or "invalid character" in cause
        or "Expected \"'" in cause
    ):
        return "close the quotes, or put text of several lines between three quotes"
    return 'write each line as key = value, with text and ranges in quotes, as in n = "5..8"'
