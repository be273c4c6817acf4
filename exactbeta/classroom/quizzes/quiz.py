"""Worksheets as quiz questions, whose answers are decimals with a tolerance, or yes or no."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from exactbeta.classroom.problems import answers
from exactbeta.classroom.problems.demands import shows_answer
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.sheets.worksheet import Worksheet
from exactbeta.classroom.stored_tables import at
from exactbeta.core.numbers import rounding
from exactbeta.document.blocks import Block, Paragraph, Phrase, say
from exactbeta.errors import InputError
from exactbeta.explainer.booklet import Booklet
from exactbeta.mistakes import slips
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import expr

_PLACES = 3  # as a student would give a probability
_MOST_PLACES = 4  # Canvas rounds an entry to four, and Moodle shows a key below 0.0001 as 2.0E-5
_SPARE_PLACES = 6  # kept beyond those asked for, so that the tolerance is centred on the true value
_SMALLEST = -99  # the least power of ten on a calculator
_IMPLAUSIBLE = 10**9  # nobody enters a value this large, even by mistake


@dataclass(frozen=True)
class Entry:
    """A number to type."""

    instruction: Paragraph
    answer: Decimal
    """The value to enter, scaled as the instruction says, to more places than it asks for."""
    places: int
    wrong: tuple[tuple[Decimal, str], ...]
    """The value of each known mistake, with its feedback."""

    @property
    def tolerance(self) -> Decimal:
        return Decimal(5).scaleb(-self.places - 1)

    @property
    def key(self) -> Decimal:
        """The answer as a student should enter it. One that lies halfway keeps its 5, so both roundings pass."""
        if self.answer == int(self.answer):
            return Decimal(int(self.answer))
        rounded = round(self.answer, self.places)
        return round(self.answer, self.places + 1) if abs(rounded - self.answer) == self.tolerance else rounded


@dataclass(frozen=True)
class QuizItem:
    name: str
    problem: Problem
    entries: tuple[tuple[Entry, ...], ...]
    """Of each part. One that is answered by yes or no, or is not marked, has none."""
    marked: tuple[bool, ...]
    """Whether the quiz can mark each part."""


def groups(sheets: Sequence[Worksheet]) -> list[list[QuizItem]]:
    """For each position on the sheet, its variants, of which a quiz draws one."""
    found = []
    for number, variants in enumerate(zip(*(sheet.problems for sheet in sheets)), 1):
        marked = tuple(map(_can_be_marked, zip(*(problem.parts for problem in variants))))
        names = (f"Problem {number}, variant {sheet.variant}" for sheet in sheets)
        found.append([_item(name, problem, marked) for name, problem in zip(names, variants)])
    return found


def _can_be_marked(variants: Sequence[Part]) -> bool:
    """Whether a part's answer is numbers, or a yes or no, that its own text does not give away."""
    first = variants[0]
    if first.asked is None or first.options.review or answers.is_formula(first.asked):
        return False
    shown = (part.asked is not None and shows_answer(part.question, part.asked) for part in variants)
    return first.options.review is False or not all(shown)


def solutions(part: Part) -> Iterator[tuple[Block, ...]]:
    """The part's full solution, which stands alone; then ever shorter ones."""
    *working, answer = part.steps(Booklet())
    blocks = [block for step in working for block in step.blocks]
    yield *blocks, *answer.blocks
    yield *(block for block in blocks if not isinstance(block, Paragraph) or block.lead == "…"), *answer.blocks
    yield answer.blocks
    if part.asked is not None:
        yield (say("{}", answers.stated(part.asked)),)


def _item(name: str, problem: Problem, marked: tuple[bool, ...]) -> QuizItem:
    with at(name.lower()):
        # Each box says how to enter its number, so the sheet's own sentence on that is left out.
        parts = (
            replace(x, options=replace(x.options, exact=False, places=None)) if can else x
            for x, can in zip(problem.parts, marked)
        )
        return QuizItem(
            name,
            replace(problem, parts=tuple(parts)),
            tuple(_entries(x) if can else () for x, can in zip(problem.parts, marked)),
            marked,
        )


def _entries(part: Part) -> tuple[Entry, ...]:
    numbers = [] if part.asked is None else answers.numbers(part.asked)
    return tuple(_entry(part.spelling.as_typed(what), value, part.options.places) for what, value in numbers)


def _scale_and_places(size: Decimal) -> tuple[int, int]:
    """The power of ten to multiply by, in thousands, and the places that then hold two significant digits."""
    if not size:
        return 0, _PLACES
    if size.adjusted() < _SMALLEST:
        raise InputError("the answer is too small to be typed as a decimal; leave it out")
    scale, places = 0, 1 - size.adjusted()
    while places > _MOST_PLACES:
        scale, places = scale + 3, places - 3
    return scale, max(places, _PLACES)


def _instruction(what: Phrase, answer: Decimal, scale: int, places: int) -> Paragraph:
    digits = "0.6789" if abs(answer - Decimal("0.12")) < Decimal("0.1") else "0.1234"  # never a hint of the answer
    form = f"as a decimal rounded to {places} places, written like {digits[: 2 + places]}"
    if scale:
        factor = expr(1000) if scale == 3 else expr(10) ** scale
        return say("Multiply {} by {}, and enter the product {}.", what, factor, form)
    return say("Enter {} {}.", what, form)


def _entry(what: Phrase, value: Result, asked_for: int | None) -> Entry:
    scale, places = _scale_and_places(value.decimal(2))
    if asked_for is not None and 0 < asked_for <= _MOST_PLACES:
        scale, places = 0, asked_for
    unit = 10.0**-places
    answer = rounding.fixed(value.value * 10**scale, places + _SPARE_PLACES)
    if value.question is None and answer == int(answer):
        return Entry(say("Enter {}.", what), answer, places, ())
    values = [
        (mistake, rounding.fixed(slip * 10**scale, places + _SPARE_PLACES))
        for mistake, slip in (slips(value.question) if value.question is not None else ())
    ]
    marked = [(m, x) for m, x in values if abs(float(x) - float(answer)) > unit and abs(x) < _IMPLAUSIBLE]
    # The first match wins, so mistakes that a rounded answer cannot tell apart share their feedback.
    wrong = {
        x: " ".join(dict.fromkeys(m.message for m, y in marked if abs(float(x) - float(y)) <= 1.01 * unit))
        for _, x in marked
    }
    return Entry(_instruction(what, answer, scale, places), answer, places, tuple(wrong.items()))
