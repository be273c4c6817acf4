"""What every question must be able to say about itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, capitalised, phrase
from exactbeta.errors import InputError, UsageError
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import Names
from exactbeta.notation import printers
from exactbeta.notation.tree import Expr, call
from exactbeta.reading.values.inputs import Symbolic


class Bounds(NamedTuple):
    """The ends of a range. None is no bound."""

    low: Number | None
    high: Number | None


UNIT = Bounds(0, 1)
POSITIVE = Bounds(0, None)

A_FORECAST = ("The answer allows for chance in the outcomes, and for uncertainty about the rate.",)
"""The meaning that the questions about future outcomes share."""


@dataclass(frozen=True, eq=False, repr=False)
class Question(ABC):
    rates: tuple[Marginal, ...]
    """In the order in which the user wrote them."""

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

    @abstractmethod
    def bounds(self) -> Bounds:
        """The range in which the answer must lie."""

    def formula(self) -> Symbolic:
        """The answer as a SymPy expression, where a shape is a symbol."""
        raise InputError(
            "shapes in symbols work for P(X > Y), updates, means and variances; give the symbols values for this"
        )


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


class Event(Question):
    """Something that may or may not be true of the rates. `P` gives its probability."""

    @abstractmethod
    def condition(self, names: Names) -> Expr:
        """The event in notation, such as X > Y."""

    @abstractmethod
    def joined(self, other: Event) -> Event | None:
        """The event that both hold, if it is of this kind."""

    def readings(self) -> list[Event]:
        """This event in each form that may join with another."""
        return [self]

    def label(self, names: Names) -> Expr:
        return call("P", self.condition(names))

    def in_symbols(self, names: Names) -> Phrase:
        """A subject that gives the condition as it is written."""
        return names.phrase("{posterior} probability that {}", names.glossed(self.condition(names)))

    def bounds(self) -> Bounds:
        return UNIT

    def __bool__(self) -> NoReturn:
        raise UsageError(
            "an event is not True or False; ask for P(event), and join conditions with &, "
            "as in (X > 0.2) & (X < 0.6) or (X > Y) & (X > Z)"
        )

    def __and__(self, other: object) -> Event:
        for first in self.readings():
            for second in other.readings() if isinstance(other, Event) else ():
                if (joined := first.joined(second)) is not None:
                    return joined
        raise UsageError(
            "a joint event has only bounds on one quantity, or one rate against several; write such as "
            "(X > 0.2) & (X < 0.6) or (X > Y) & (X > Z), and for any other simulate the rates yourself"
        ).or_in_text("write such as P(0.2 < X < 0.6) or P(X > Y and X > Z)")

    def _unsupported(self, *_: object) -> NoReturn:
        raise UsageError("events can only be joined with &; for the opposite of an event, use 1 - P(event)")

    __or__ = __ror__ = __xor__ = __invert__ = __add__ = __mul__ = _unsupported

    def __repr__(self) -> str:
        condition = printers.as_text(self.condition(Names(self.rates)))
        return printers.legible(f"the event {condition}; P(...) gives its probability")


class Heading(NamedTuple):
    """How a question about every arm is headed."""

    column: str
    title: Phrase
    """Without its article."""
    asks: Phrase


@dataclass(frozen=True, eq=False, repr=False)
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
