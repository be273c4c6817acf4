"""A problem as a teacher writes it, with {name} for each value that varies; and what it becomes for given values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from exactbeta.classroom.problems import answers, default_wording, planted_mistakes
from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.demands import beyond_the_value
from exactbeta.classroom.problems.givens import Givens, Query, Wanted
from exactbeta.classroom.problems.part_options import Options
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.problems.sketches import Sketch, plotted
from exactbeta.classroom.problems.varying import Combinations, Values
from exactbeta.classroom.stored_tables import at
from exactbeta.classroom.teacher_text import wording
from exactbeta.classroom.teacher_text.decimals import Spelling
from exactbeta.classroom.teacher_text.wording import filled, filled_prose
from exactbeta.document.blocks import Block, Document, Paragraph, Phrase, words
from exactbeta.document.formats import render
from exactbeta.errors import InputError, quoted
from exactbeta.model.names import Names
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer, PerArm
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals, printers
from exactbeta.notation.tree import expr

_OF_A_PRIOR = re.compile(r"prior|beta|\bbe\(|uniform|\bflat\b|jeffreys|equally likely|belie[fv]", re.IGNORECASE)
_ROUNDED = re.compile(r"\s*round\s*\((.*?)(?:,\s*(\d\d?))?\s*\)\s*")
_SHORT = 4  # digits of a fraction that a sentence can hold


@dataclass(frozen=True)
class PartTemplate:
    place: str
    """For an error, as in "part (b)". Empty where the problem carries `ask` itself."""
    text: str
    ask: Query | None
    marks: int | Decimal
    method: str
    remarks: Mapping[str, str]
    """The teacher's words for the solution, under opening, solution, if_yes and if_no."""
    options: Options
    must_be_exact: bool
    """Whether the part itself says so. Otherwise `exact` holds only where the answer has an exact form."""


@dataclass(frozen=True, eq=False)
class Template:
    topic: str
    text: str
    givens: Givens
    parts: tuple[PartTemplate, ...]
    given: Values
    """Values that vetting holds fixed, such as the nouns of a built-in story."""
    grid: Combinations
    derive: Mapping[str, str]
    require: tuple[str, ...]
    denominator: int | None
    plant: str

    @property
    def texts(self) -> list[str]:
        """What the student reads."""
        return [self.text, *(part.text for part in self.parts)]

    def doubtful_slots(self) -> dict[str, str]:
        """The names that get their values in braces which may have been meant as LaTeX's, each with such a formula."""
        remarks = [text for part in self.parts for text in part.remarks.values()]
        names = {*self.grid.names, *self.derive}
        return dict(found for text in (*self.texts, *remarks) for found in wording.doubtful(text, names))

    def omits_prior(self, instructions: str) -> bool:
        said = " ".join([instructions, *self.texts])
        return bool(self.givens.priors) and not _OF_A_PRIOR.search(said) and not self._shows_prior(said)

    def _shows_prior(self, said: str) -> bool:
        """Whether the text has a number or a value of a prior that was written out."""
        figures = r"\{\w+\}|\d+[./]\d+"
        return not set(re.findall(figures, said)).isdisjoint(re.findall(figures, " ".join(self.givens.priors.values())))

    def hidden(self) -> list[str]:
        """The names whose varied values decide the rates, though no text shows them or anything tied to them."""
        shown = wording.slots(*self.texts)
        tied = [set(axis[0]) for axis in self.grid.axes] + [{x, *wording.slots(y)} for x, y in self.derive.items()]
        for _ in tied:
            shown = shown.union(*(names for names in tied if names & shown))
        used = wording.slots(*self.givens.texts)
        return [name for axis in self.grid.axes if len(axis) > 1 for name in axis[0] if name in used - shown]


class Draft:
    """A template with its values. Each stage is worked out only if it is needed, since most drafts are rejected."""

    def __init__(self, template: Template, values: Values) -> None:
        self.template, self.values = template, template.given | values
        for name, formula in template.derive.items():
            with at(f"derive.{name}"):
                self.values[name] = self._derived(filled(formula, self.values))

    def _derived(self, formula: str) -> str:
        """The value of a formula in `derive`, as text. If that is rounded, the rounded number is the value."""
        rounded = _ROUNDED.fullmatch(formula)
        value = self._givens_so_far().quantity(rounded[1] if rounded else formula)
        if isinstance(value, Claim | Rate) and not rounded:
            return answers.stated(value)
        if not isinstance(value, Result) or value.symbolic:
            raise InputError(f"{quoted(formula)} is not one number; put each value's name in braces, as in {{n}} - 1")
        if rounded:
            return f"{value:.{int(rounded[2] or 0)}f}"
        if not value.value.is_rational or value.asked.rates:
            return _in_a_sentence(value, None)
        decimal = numerals.terminating(value.value.constant) if "." in formula else None
        return printers.as_text(decimal or expr(value.value.constant)).replace("−", "-")

    def _givens_so_far(self) -> Givens:
        """The rates that need no value which has yet to be derived."""
        given = self.template.givens

        def each(texts: Mapping[str, str]) -> dict[str, str]:
            return {key: filled(x, self.values) for key, x in texts.items() if wording.slots(x) <= self.values.keys()}

        priors = each(given.priors)
        rates = {name: text for name, text in each(given.rates).items() if name in priors or name not in given.priors}
        given = replace(given, values=tuple(self.values))
        return replace(given, rates=rates, priors=priors, tie=each(given.tie), words=each(given.words or {}))

    @cached_property
    def givens(self) -> Givens:
        return self._givens_so_far()

    def claim(self, condition: str) -> Claim:
        """One condition of `require`, with these values."""
        with at("require"):
            if not isinstance(claim := self._value(condition), Claim):
                raise InputError(f'{quoted(condition)} does not compare numbers; write it as in "{{s}} < {{n}}"')
            return claim

    def unmet(self) -> str | None:
        """The first condition of `require` that fails."""
        return next((condition for condition in self.template.require if not self.claim(condition).holds), None)

    @cached_property
    def asks(self) -> list[Query | None]:
        return [
            part.ask and Query(filled(part.ask.text, self.values), filled(part.ask.arm, self.values), part.ask.end)
            for part in self.template.parts
        ]

    @cached_property
    def answers(self) -> list[Wanted | None]:
        self.givens.named  # noqa: B018  (so that a fault of the rates is not blamed on a part)
        found = []
        for part, ask in zip(self.template.parts, self.asks):
            with at(part.place):
                found.append(None if ask is None else self._answer(ask))
        return found

    def _answer(self, ask: Query) -> Wanted | None:
        sketch = self._sketch(ask)
        return self.givens.answer(ask) if sketch is None else sketch.answer

    def _sketch(self, ask: Query | None) -> Sketch | None:
        if ask is None or (inside := plotted(ask.text)) is None:
            return None
        with at("ask"):
            return Sketch.read(inside, self.givens)

    @property
    def plant(self) -> str:
        return filled(self.template.plant, self.values)

    def problem(self) -> Problem:
        with at("text"):
            story = self._blocks(self.template.text)
        parts = []
        glossed: set[Phrase] = set()
        for part, ask, asked in zip(self.template.parts, self.asks, self.answers):
            with at(part.place):
                parts.append(self._part(part, ask, asked, glossed))
        question = [*story, *(block for made in parts for block in made.blocks)]
        parts = [replace(made, spelling=made.spelling.printed_in(question)) for made in parts]
        if not self.template.parts[0].place:
            asking = max((i for i, block in enumerate(story) if isinstance(block, Paragraph)), default=0)
            story, parts = story[:asking], [replace(parts[0], blocks=story[asking:])]
        problem = Problem(self.template.topic, story, tuple(parts), self.givens)
        with at("plant"):
            return planted_mistakes.planted(problem, self.plant) if self.plant else problem

    def _remark(self, part: PartTemplate, key: str) -> tuple[Block, ...]:
        """The teacher's words under this key, with the value of each {expression}."""
        found: dict[str, str] = {}

        def slot(expression: str) -> str:
            with at(f"{{{quoted(expression, 60)[1:-1]}}}"):
                found[name := f"_{len(found)}"] = _in_a_sentence(self._value(expression), part.options.places)
            return f"{{{name}}}"

        with at(key):
            text = wording.without_expressions(part.remarks[key], self.values, self.givens.rates, slot)
            return self._blocks(text, found)

    def _value(self, expression: str) -> Wanted:
        return self.givens.quantity(filled(expression, self.values))

    def _blocks(self, text: str, more: Mapping[str, str] | None = None) -> tuple[Block, ...]:
        named = self.givens.named
        symbols = dict(zip(named, Names(list(named.values())).symbols)) if named else {}
        symbols = {name: symbol for name, symbol in symbols.items() if not wording.letter_of(name)}
        return wording.blocks(filled_prose(text, {**self.values, **(more or {})}), symbols)

    def _part(self, part: PartTemplate, ask: Query | None, asked: Wanted | None, glossed: set[Phrase]) -> Part:
        if (part.remarks["if_yes"] or part.remarks["if_no"]) and not isinstance(asked, Claim):
            raise InputError("if_yes and if_no are for a part whose answer is yes or no; use solution here")
        if part.method and not (isinstance(asked, Result | PerArm) and asked.asked.two_arm_order()):
            raise InputError("method is only for P(X > Y) with two independent rates; remove it here")
        spelling = Spelling.of(*self.givens.texts, ask.text if ask else "")
        with at("text"):
            blocks = self._blocks(part.text)
        sketch = self._sketch(ask)
        if not part.text and sketch is not None:
            blocks = (sketch.task(),)
        elif not part.text and asked is not None:
            blocks = (Paragraph(spelling.as_typed(default_wording.task(asked, glossed).parts)),)
        opening, remark = self._remark(part, "opening"), self._remark(part, "solution")
        if isinstance(asked, Claim):
            remark += self._remark(part, "if_yes" if asked.holds else "if_no")
        options = part.options.fitted(asked)
        if asked is not None:
            self._check_symbols(asked, blocks if part.place else self._blocks(self.template.text))
        if sketch is not None:
            with at("ask"):
                *said, picture = sketch.solution()
            said = [] if options.working == "none" and remark else said
            remark = (*opening, *said, *remark, picture) if asked is None else (*remark, picture)
            ask, options = None if asked is None else Query(sketch.text), replace(options, review=True)
        if part.must_be_exact and isinstance(asked, Answer) and not (options.exact or asked.results[0].symbolic):
            raise InputError("exact is true, but this answer has no short exact form; write places = 3 instead")
        made = Part(blocks, asked, part.marks, ask, part.method or None, remark, opening, spelling, options=options)
        if isinstance(asked, Rate):
            text = filled_prose(part.text if part.place else self.template.text, self.values)
            return replace(made, is_proof=bool(beyond_the_value(" ".join(text.split()), asked)))
        return made

    def _check_symbols(self, asked: Wanted, task: tuple[Block, ...]) -> None:
        """Refuse a formula in a letter that the student is not told of. A mistyped value or rate would give one."""
        for letter in sorted({str(x) for formula in answers.formulas(asked) for x in formula.free_symbols}):
            is_value = letter in self.values
            said = render(Document((), task if is_value else (*self._blocks(self.template.text), *task)), "text")
            if not re.search(rf"(?<![^\W\d]){re.escape(printers.as_text(numerals.symbol(letter)))}(?![^\W\d])", said):
                remedy = f"write {{{letter}}} for its value" if is_value else "use the same letter in both"
                raise InputError(f"ask: the answer is a formula in {letter}, which the text never mentions; {remedy}")


def _in_a_sentence(value: Wanted, places: int | None) -> str:
    """One number, and never an equation: a short fraction, or else a rounded decimal."""
    if not isinstance(value, Result):
        return answers.stated(value)
    is_whole = not value.symbolic and value.value.is_rational and value.value.constant.q == 1
    if places is not None and not (value.symbolic or is_whole):
        return f"{value:.{places}f}"
    return words((value.shown() if value.symbolic else value.brief(4, _SHORT))[-1:]).replace("−", "-")
