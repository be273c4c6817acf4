"""One problem: its wording, its parts, their answers and its worked solution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from string import ascii_lowercase

from exactbeta.classroom.problems.answers import from_formula, same_quantity
from exactbeta.classroom.problems.claims import Claim, Comparison
from exactbeta.classroom.problems.givens import Givens, Query, Wanted
from exactbeta.classroom.problems.part_options import Options
from exactbeta.classroom.teacher_text.decimals import Spelling
from exactbeta.core.numbers import rounding
from exactbeta.document.blocks import (
    Block,
    Document,
    Equations,
    Paragraph,
    Space,
    Table,
    Task,
    listed,
    phrase,
    say,
    show,
)
from exactbeta.document.display import Displayable
from exactbeta.document.figures import Figure
from exactbeta.document.formats import render
from exactbeta.explainer import Derivation, Step
from exactbeta.explainer.booklet import Booklet
from exactbeta.explainer.derivation import step
from exactbeta.mistakes import Mistake
from exactbeta.model import questions as q
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.names import Names, distribution
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, Expr, free_symbols

_LINES_A_MARK = 3  # of handwriting
_MOST_LINES = 24  # half a page


def counted_marks(marks: Decimal) -> str:
    return f"{marks.normalize():f} mark{'' if marks == 1 else 's'}"


@dataclass(frozen=True, repr=False, eq=False)
class Part(Displayable):
    """`label` is such as "1a", or "1" if it is the only part. `question` is its text."""

    blocks: tuple[Block, ...]
    asked: Wanted | None
    """None for a part that is answered in words."""
    marks: int | Decimal = 1
    ask: Query | None = None
    """The text that `asked` was read from, if there was one."""
    method: str | None = None
    remark: tuple[Block, ...] = ()
    """The teacher's own words in the solution."""
    opening: tuple[Block, ...] = ()
    """What the solution starts with."""
    spelling: Spelling = field(default_factory=Spelling)
    number: int = 1
    letter: str = ""
    options: Options = field(default_factory=Options)
    is_proof: bool = False
    """Whether the text asks for more than the value, as "Show that" and "Derive" do."""

    @property
    def label(self) -> str:
        return f"{self.number}{self.letter}"

    @property
    def bracketed(self) -> str:
        return f"({self.letter})" if self.letter else ""

    @property
    def where(self) -> str:
        """The part as a solution refers to it, such as "1(a)"."""
        return f"{self.number}{self.bracketed}"

    @property
    def question(self) -> str:
        return render(Document((), self.task), "text")

    @property
    def task(self) -> tuple[Block, ...]:
        """The text, followed by the form that the answer must have."""
        if not self.options.form:
            return self.blocks
        *before, last = self.blocks
        form = f"Give your answer {self.options.form}."
        if isinstance(last, Paragraph):
            return (*before, replace(last, parts=(*last.parts, f" {form}")))
        return (*self.blocks, Paragraph((form,)))

    @property
    def answer(self) -> Answer | Rate | bool | str:
        """A result, one for every arm, an interval, a distribution, True for yes, or the teacher's words."""
        if self.asked is None:
            said = tuple(block for block in self.remark if not isinstance(block, Figure))
            return render(Document((), said), "text") or "a sketch"
        return self.asked.holds if isinstance(self.asked, Claim) else self.asked

    def document(self) -> Document:
        """The marks end the first paragraph, or stand alone if the text opens with a display."""
        first, *rest = self.task
        if not isinstance(first, Paragraph):
            first, rest = Paragraph(()), list(self.task)
        task = Task(self.bracketed, first.parts, f"[{counted_marks(Decimal(self.marks))}]")
        return Document((), (task, *rest))

    def steps(self, booklet: Booklet, earlier: Sequence[Part] = ()) -> list[Step]:
        """The last is the answer alone. `earlier` has the parts whose solutions the reader has seen."""
        if self.asked is None:
            return [step("answer", "Answer", *_led(self.remark, "Answer."))]
        if self.options.working == "none" and self.remark:
            return [step("answer", "Answer", *_led((*self.opening, *self.remark), "Solution."))]
        if self.options.working == "full":
            working, answer = self._worked(self.asked, booklet, earlier)
            lines = [x for done in working if done.kind != "reading" for x in done.blocks]
            used = self.spelling.conversions([*lines, *answer] if isinstance(self.asked, Rate) else lines)
            converted = [say("In fractions, {}.", listed(new))] if (new := booklet.unsaid(used, self.where)) else []
            steps = [step("fractions", "Fractions", *converted), *working, step("remark", "Remark", *self.remark)]
        else:  # our sentences are left out, so they have a booklet of their own, and no later part refers to them
            working, answer = self._worked(self.asked, Booklet(), ())
            blocks = [block for done in working if self.options.working == "brief" for block in done.blocks]
            steps = [step("working", "Working", *_numbers_only(blocks), *self.remark)]
        steps.insert(0, step("opening", "To begin", *self.opening))
        return [*(done for done in steps if done.blocks), step("answer", "Answer", *self._ending(answer))]

    def _ending(self, answer: Sequence[Block]) -> list[Block]:
        """The answer, and then the same in the form that the question asks for."""
        if self.options.places is None or not isinstance(self.asked, Answer):
            return _led(answer, "Answer.")
        values = [numerals.decimal(rounding.fixed(x.value, self.options.places)) for x in self.asked.results]
        return [*_led(answer, "Answer."), say("Rounded {}, this gives {}.", self.options.form, listed(values))]

    def _worked(self, asked: Wanted, booklet: Booklet, earlier: Sequence[Part]) -> tuple[list[Step], Sequence[Block]]:
        if isinstance(asked, Claim):
            sides = asked.sides if isinstance(asked, Comparison) else ()
            working = [done for side in sides for done in _found(side, booklet, self, earlier)]
            return working, [say("{}: {}.", "Yes" if asked.holds else "No", self.spelling.as_typed(asked.reason()))]
        if isinstance(asked, Rate) and not (asked.history or (isinstance(asked, Prior) and asked.fit)):
            return [], [say("It is {}, as given.", distribution(asked))]
        *working, last = booklet.solve(
            asked, self.where, self.method, in_passing=not self.options.pitfalls, as_proof=self.is_proof
        )
        if isinstance(asked, BetaMarginal) and not working:
            return [replace(last, kind="update")], [say("The posterior is {}.", distribution(asked))]
        # The answer is the last sentence, with any display that it leads into.
        start = max((i for i, x in enumerate(last.blocks) if isinstance(x, Paragraph) and not x.lead), default=-1)
        return [*working, replace(last, kind="reading", blocks=last.blocks[:start])], last.blocks[start:]


def _is_number(asked: Wanted | None) -> bool:
    return isinstance(asked, Result) and not asked.symbolic


def _found(side: Result, booklet: Booklet, asking: Part, earlier: Sequence[Part]) -> Sequence[Step]:
    if side.question is None:
        return []
    label = side.asked.label(Names(side.asked.rates))
    for part in earlier:
        if isinstance(found := part.asked, Result) and same_quantity(side, found):
            return [_recalled(label, side, part, asking, booklet)]
    for part in earlier:
        if isinstance(found := part.asked, Result) and (line := from_formula(side, found)):
            inner = found.asked.label(Names(found.asked.rates))
            put = say("Substitute this value:")
            return [_recalled(inner, found, part, asking, booklet), step("substitute", "Substitute", put, show(line))]
    return booklet.solve(side, asking.where, in_passing=True)


def _recalled(label: Expr, value: Result, source: Part, asking: Part, booklet: Booklet) -> Step:
    is_unwieldy = isinstance(value.asked, q.Calculation) and not value.value.is_rational
    shown = value.shown(6, 0) if is_unwieldy else value.shown()
    sign = "" if shown[0] == "≈ " else "= "
    said = phrase("From part {}, {} {}{}.", source.bracketed, asking.spelling.as_typed((label,)), sign, shown)
    is_new = booklet.unsaid([(asking.where, *said)], asking.where)  # both sides of a comparison may need it
    return step("recall", "Recall", Paragraph(said) if is_new else None)


def _numbers_only(blocks: Sequence[Block]) -> Iterator[Block]:
    """The distributions, the tables, and the equations that end on numbers."""
    said = [x for block in blocks if isinstance(block, Paragraph) for x in block.parts if isinstance(x, Chain)]
    if rates := [x for x in said if "~" in x.signs and not free_symbols(x.members[-1])]:
        yield show(*dict.fromkeys(rates))
    for block in blocks:
        if isinstance(block, Table):
            yield block
        elif isinstance(block, Equations) and (kept := [x for x in block.chains if not free_symbols(x.members[-1])]):
            yield show(*kept)


def _led(blocks: Sequence[Block], lead: str) -> list[Block]:
    first, *rest = blocks
    if isinstance(first, Paragraph) and not first.lead:
        return [Paragraph(first.parts, lead), *rest]
    return [Paragraph((), lead), first, *rest]


@dataclass(frozen=True, repr=False, eq=False)
class Problem(Displayable):
    """`question` is its whole text, `answer` its main answer, and `solution` a derivation of every part."""

    topic: str
    story: tuple[Block, ...]
    parts: tuple[Part, ...]
    givens: Givens | None = None
    working: str | None = None
    """In a problem of finding the error: the working that holds it."""
    mistake: Mistake | None = None

    def numbered(self, number: int) -> Problem:
        letters = ascii_lowercase if len(self.parts) > 1 else [""]
        return replace(self, parts=tuple(replace(p, number=number, letter=x) for p, x in zip(self.parts, letters)))

    @property
    def main(self) -> Part:
        """The part with the most marks, and the last of those; one that asks for a number, if there is any."""
        return max(reversed(self.parts), key=lambda part: (_is_number(part.asked), part.marks))

    @property
    def answer(self) -> Answer | Rate | bool | str:
        return self.main.answer

    @property
    def marks(self) -> Decimal:
        return sum((Decimal(part.marks) for part in self.parts), Decimal(0))

    @property
    def question(self) -> str:
        return self.render()

    @cached_property
    def solution(self) -> Derivation:
        booklet, steps = Booklet(), []
        for k, part in enumerate(self.parts):
            steps += [step("part", part.bracketed, *part.document().blocks)] if part.letter else []
            steps += part.steps(booklet, self.parts[:k])
        return Derivation(phrase("Solution"), tuple(replace(done, headed=False) for done in steps))

    def document(self) -> Document:
        return Document((), tuple(self.blocks()))

    def blocks(self, booklet: Booklet | None = None, space: bool = False) -> Iterator[Block]:
        """The problem, with each part followed by its solution from the booklet, or by room to work."""
        yield from self.story
        for k, part in enumerate(self.parts):
            yield from part.document().blocks
            if booklet is not None:
                booklet.read((*self.story, *part.blocks), part.where)
                yield from (block for done in part.steps(booklet, self.parts[:k]) for block in done.blocks)
            elif space:
                yield Space(min(int(_LINES_A_MARK * part.marks) + 1, _MOST_LINES))
