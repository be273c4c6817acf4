"""What every question must be able to say about itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn, dataclass_transform

from exactbeta.core.arms.two_arms import FourShapes
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, capitalised, phrase
from exactbeta.errors import InputError, UsageError
from exactbeta.model.expressions.slots import HeldRate, joined
from exactbeta.model.marginals import Basis, Marginal, basis_of, shapes_of
from exactbeta.model.names import Names
from exactbeta.notation import printers
from exactbeta.notation.tree import Expr, call, rewrite
from exactbeta.reading.values.inputs import Symbolic


class Bounds(NamedTuple):
    """The ends of a range. None is no bound."""

    low: Number | None
    high: Number | None


UNIT = Bounds(0, 1)
POSITIVE = Bounds(0, None)

A_FORECAST = ("The answer allows for chance in the outcomes, and for uncertainty about the rate.",)
"""The meaning that the questions about future outcomes share."""


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
@dataclass(frozen=True, eq=False, repr=False)
class Question(ABC):
    """A frozen record of what is asked. A subclass adds fields as a dataclass does, and equals only itself."""

    rates: tuple[Marginal, ...]
    """In the order in which the user wrote them."""

    def __init_subclass__(cls) -> None:
        if cls.__annotations__:
            dataclass(frozen=True, eq=False, repr=False)(cls)

    @property
    def rate(self) -> Marginal:
        return self.rates[0]

    @property
    def basis(self) -> Basis:
        return basis_of(self.rates)

    @abstractmethod
    def value(self) -> Real:
        """The answer, where the shapes are numbers."""

    @abstractmethod
    def label(self, names: Names) -> Expr:
        """The question in notation, such as P(X > Y)."""

    @abstractmethod
    def subject(self, names: Names) -> Phrase:
        """What the number is: a noun phrase, without its article."""

    def opening(self, names: Names) -> Phrase:
        """The sentence that gives the number, up to its verb."""
        return phrase("The {}", self.subject(names))

    def caveat(self, names: Names) -> Phrase:
        """What must be said beside the number even where it is displayed alone; usually nothing."""
        return ()

    @abstractmethod
    def meaning(self, names: Names) -> Phrase:
        """How to read the number. It may stand before or after the answer, so it does not open with "It"."""

    def bounds(self) -> Bounds:
        """The range in which the answer must lie. Most answers are probabilities or rates."""
        return UNIT

    def two_arm_order(self) -> tuple[int, int] | None:
        """If this is P(X > Y) for two independent Beta rates: the positions of that X and that Y."""
        return None

    def formula(self) -> Symbolic:
        """The answer as a SymPy expression, where a shape is a symbol."""
        from exactbeta.core.exact import symbolic

        if not (shapes := two_arm_shapes(self)):
            raise InputError(
                "shapes in symbols work for P(X > Y), updates, moments and densities; give the symbols values for this"
            )
        return symbolic.greater(*shapes)


def two_arm_shapes(question: Question) -> FourShapes | None:
    """a, b, c and d, if the question is P(X > Y) for two independent Beta rates."""
    if not (order := question.two_arm_order()):
        return None
    return (*shapes_of(question.rates[order[0]]), *shapes_of(question.rates[order[1]]))


class Situated(Question):
    """A question whose subject may need a qualifier, which would be in the way between it and a verb."""

    @abstractmethod
    def noun(self, names: Names) -> Phrase: ...

    @abstractmethod
    def setting(self, names: Names) -> Phrase:
        """The qualifier, such as "for page A"; or nothing."""

    def subject(self, names: Names) -> Phrase:
        setting = self.setting(names)
        return phrase("{} ({})", self.noun(names), setting) if setting else self.noun(names)

    def opening(self, names: Names) -> Phrase:
        if not (setting := self.setting(names)):
            return super().opening(names)
        return phrase("{}{}, the {}", capitalised(str(setting[0])), setting[1:], self.noun(names))


class Proposition(ABC):
    """Something that may or may not be true of the rates. `P` gives its probability."""

    @abstractmethod
    def held(self) -> Expr:
        """The condition, as a tree whose leaves hold the rates."""

    def __bool__(self) -> NoReturn:
        raise UsageError(
            "an event is not True or False; ask for P(event), and join conditions with &, "
            "as in (X > 0.2) & (X < 0.6) or (X > Y) & (X > Z)"
        )

    def _with(self, word: str, other: object) -> Condition:
        if not isinstance(other, Proposition):
            raise UsageError("put brackets round each condition: (X > 0.2) & (X < 0.6)")
        return Condition(joined(word, self.held(), other.held()))

    def __and__(self, other: object) -> Proposition:
        both = self.both(other) if isinstance(self, Event) and isinstance(other, Event) else None
        return self._with("and", other) if both is None else both

    def __or__(self, other: object) -> Condition:
        return self._with("or", other)

    def __invert__(self) -> Condition:
        return Condition(call("not", self.held()), self if isinstance(self, Event) else None)


@dataclass(frozen=True, eq=False, repr=False)
class Condition(Proposition):
    """An event with no method of its own. Its probability is the mean of its indicator."""

    tree: Expr
    opposite: Event | None = None
    """Where that does have a method of its own."""

    def held(self) -> Expr:
        return self.tree

    def __repr__(self) -> str:
        return "an event; P(...) gives its probability"


class Event(Question, Proposition):
    """An event with a method of its own, and so a question in itself."""

    @abstractmethod
    def condition(self, names: Names) -> Expr:
        """The event in notation, such as X > Y."""

    def joined(self, other: Event) -> Event | None:
        """The event that both hold, if it is of this kind."""
        return None

    def readings(self) -> list[Event]:
        """This event in each form that may join with another."""
        return [self]

    def label(self, names: Names) -> Expr:
        return call("P", self.condition(names))

    def subject(self, names: Names) -> Phrase:
        return names.phrase("{posterior} probability that {}", names.glossed(self.condition(names)))

    def both(self, other: Event) -> Event | None:
        """The event that both hold, if that has a method of its own."""
        found = (first.joined(second) for first in self.readings() for second in other.readings())
        return next((event for event in found if event is not None), None)

    def held(self) -> Expr:
        names = Names(self.rates)
        leaves: dict[Expr, Expr] = {symbol: HeldRate(rate) for symbol, rate in zip(names.symbols, self.rates)}
        return rewrite(self.condition(names), leaves.get)

    def __repr__(self) -> str:
        condition = printers.as_text(self.condition(Names(self.rates)))
        return printers.legible(f"the event {condition}; P(...) gives its probability")


class Heading(NamedTuple):
    """How a question about every arm is headed."""

    column: str
    title: Phrase
    """Without its article."""
    asks: Phrase


class ArmQuestion(Question):
    """A question about one of several arms."""

    arm: int
    highest: bool

    @property
    def rate(self) -> Marginal:
        return self.rates[self.arm]

    @abstractmethod
    def for_every_arm(self) -> list[Real]:
        """The value with each arm in turn as the subject."""

    @abstractmethod
    def heading(self, names: Names) -> Heading: ...

    def value(self) -> Real:
        return self.for_every_arm()[self.arm]


def inequality(above: bool, strict: bool) -> str:
    if above:
        return ">" if strict else "≥"
    return "<" if strict else "≤"
