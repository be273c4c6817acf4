"""What the calculator's questions share: a tree whose leaves are rates, and answers to other questions."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple, Self

from exactbeta import limits
from exactbeta.core.numbers.conversions import plain
from exactbeta.core.numbers.real import Real
from exactbeta.errors import LimitError
from exactbeta.model.expressions.slots import AnswerSlot, Constant, HeldRate, RateSlot
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import FUTURE, Names, number
from exactbeta.model.questions.base import Question
from exactbeta.notation import numerals, printers
from exactbeta.notation.tree import PI, Blank, Call, Expr, Sym, call, children, free_symbols, rewrite, substituted

_DIGITS = 20  # of a given value in a label


@dataclass(frozen=True, slots=True, eq=False)
class HeldAnswer(Blank):
    """The answer to a question, as a leaf of an expression that is being built. One in symbols has no value."""

    question: Question
    value: Real | None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HeldAnswer) and other.question is self.question

    def __hash__(self) -> int:
        return id(self.question)


class Source(NamedTuple):
    """A question that another is made from, with the place of each of its rates among that other's."""

    question: Question
    places: tuple[int, ...]


class Composite(Question):
    tree: Expr
    """Its `RateSlot`s refer to `rates`, and its `AnswerSlot`s to `sources`."""
    sources: tuple[Source, ...]
    written: Expr
    """How the question is written, with the same kinds of leaf. For plain arithmetic, that is the tree."""

    @classmethod
    def of(cls, tree: Expr, written: Expr | None = None) -> Self:
        """From trees whose leaves are held. A rate or a question that appears twice gets one place."""
        rates: list[Marginal] = []
        found: dict[Hashable, int] = {}
        sources: list[Source] = []
        values: list[Real | None] = []

        def place(rate: Marginal) -> int:
            for i, known in enumerate(rates):
                if known is rate or (known.same_as(rate) and known.is_twin(rate)):
                    return i
            rates.append(rate)
            return len(rates) - 1

        def numbered(node: Expr) -> Expr | None:
            if type(node) is HeldRate:
                return RateSlot(place(node.rate), node.patients)
            if type(node) is not HeldAnswer:
                return None
            source = Source(node.question, tuple(map(place, node.question.rates)))
            count = len(found)
            if (at := found.setdefault((identity(node.question), source.places), count)) == count:
                sources.append(source)
                values.append(node.value and _handy(node.question, node.value))
            return AnswerSlot(at)

        check_size(tree)
        label = rewrite(tree if written is None else written, numbered)
        if isinstance(written, Call) and isinstance(label, Call) and written.args[0] is tree:
            body = label.args[0]
        else:
            body = label if written is None else rewrite(tree, numbered)
        made = cls(tuple(rates), body, tuple(sources), label)
        if all(values):
            vars(made)["answers"] = values
        return made

    @cached_property
    def basis(self) -> Basis:
        own = basis_of(self.rates)
        if own is Basis.NUMBERS and (self.symbols or any(x.question.basis is Basis.SYMBOLS for x in self.sources)):
            return Basis.SYMBOLS
        return own

    @cached_property
    def symbols(self) -> set[Sym]:
        """The letters in the tree that have no value."""
        return free_symbols(self.tree) - {PI}

    def held(self, node: Expr) -> Expr:
        """A tree of this question's, with its leaves held again, so that it can be part of another."""

        def leaf(part: Expr) -> Expr | None:
            if isinstance(part, RateSlot):
                return HeldRate(self.rates[part.place], part.patients)
            if not isinstance(part, AnswerSlot):
                return None
            one = self._seated(self.sources[part.place], self.rates)
            return HeldAnswer(one, self.answers[part.place] if one.basis is Basis.NUMBERS else None)

        return rewrite(node, leaf)

    @staticmethod
    def _seated(source: Source, rates: Sequence[Marginal]) -> Question:
        own = tuple(rates[i] for i in source.places)
        unchanged = all(x is y for x, y in zip(own, source.question.rates))
        return source.question if unchanged else replace(source.question, rates=own)

    @cached_property
    def answers(self) -> list[Real]:
        """The value of each source. One in symbols has none, and 0 holds its place."""
        seated = [self._seated(source, self.rates) for source in self.sources]
        return [_handy(one, one.value()) if one.basis is Basis.NUMBERS else Real.of(0) for one in seated]

    @cached_property
    def leaves(self) -> list[Question]:
        """The sources, with their rates named so that each has the same symbol in all of them."""
        rates = list(self.rates)
        for i, symbol in enumerate(Names(rates).symbols if len(rates) > 1 else ()):
            rates[i] = copy.copy(rates[i])
            rates[i].among_others = True
            if rates[i].name is None or Names([rates[i]]).symbols != [symbol]:
                rates[i].name = printers.as_text(symbol)
        return [self._seated(source, rates) for source in self.sources]

    @cached_property
    def labels(self) -> list[Expr]:
        """How each leaf is written in a formula. Where two would look alike, they are v₁, v₂ and so on."""
        own = [full_label(leaf) for leaf in self.leaves]
        return [Sym("v", str(i)) if own.count(label) > 1 else label for i, label in enumerate(own, 1)]

    def shown(self, node: Expr, names: Names, answers: Sequence[Expr] | None = None) -> Expr:
        """A tree of this question's in the rates' symbols, with the labels of its leaves or else with `answers`."""

        def leaf(part: Expr) -> Expr | None:
            if isinstance(part, RateSlot):
                symbol = names.symbols[part.place]
                return symbol if part.patients is None else call("future", symbol, part.patients)
            if isinstance(part, Constant):
                return _written_constant(part.value)
            return (answers or self.labels)[part.place] if isinstance(part, AnswerSlot) else None

        return rewrite(node, leaf)

    def label(self, names: Names) -> Expr:
        return self.shown(self.written, names)


def check_size(tree: Expr) -> None:
    level, count = [tree], 0
    for _ in range(2 * limits.NESTING):
        if not (level := [child for node in level for child in children(node)]):
            return
        if (count := count + len(level)) > limits.FORMULA_NODES:
            break
    raise LimitError("this expression is too long, once its names and sums are written out; ask it in steps")


def _handy(question: Question, value: Real) -> Real:
    """An answer as arithmetic wants it: a fraction if that is short, and otherwise not yet worked out."""
    if value.is_rational:
        return question.value() if value.constant.height_bits() > limits.VALUE_BITS // 16 else value
    form = value.exact_form()
    return value.solve() if form and form.rational and form.cost <= limits.EXACT_FOR_DISPLAY / 10 else value


def _written_constant(value: Real) -> Expr:
    solved = value.closed(limits.EXACT_FOR_DISPLAY)
    if solved is None or numerals.size(solved) > _DIGITS:
        return numerals.rounded(value, _DIGITS)
    return number(plain(solved.constant)) if solved.is_rational else numerals.closed_form(solved)


def identity(question: Question) -> Hashable:
    """Equal for questions that ask the same thing of their rates."""

    def key(x: object) -> Hashable:
        if isinstance(x, Source):
            return identity(x.question), x.places
        if isinstance(x, Question):
            return identity(x)
        if isinstance(x, tuple):
            return tuple(map(key, x))
        return x if isinstance(x, Hashable) else id(x)

    return type(question), *(key(getattr(question, f.name)) for f in fields(question) if f.name != "rates")


def full_label(question: Question) -> Expr:
    """A question's label, which outside its own sentence must say which future count it means."""
    names = Names(question.rates)
    label = question.label(names)
    patients = getattr(getattr(question, "of", question), "patients", None)
    if isinstance(patients, int) and isinstance(label, Call):
        return substituted(label, FUTURE, call("future", names.symbols[0], patients))
    return label
