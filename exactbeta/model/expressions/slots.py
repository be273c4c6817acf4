"""The leaves of an expression. While it is built they hold their objects; a question then numbers them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeGuard

from exactbeta.core.numbers.real import Real
from exactbeta.model.marginals import Marginal
from exactbeta.notation.tree import Blank, Call, Chain, Expr, walk


@dataclass(frozen=True, slots=True, eq=False)
class HeldRate(Blank):
    """A rate; or with `patients`, its number of successes among that many."""

    rate: Marginal
    patients: int | None = None

    def __eq__(self, other: object) -> bool:
        """Two rates with equal shapes are still two rates."""
        return isinstance(other, HeldRate) and other.rate is self.rate and other.patients == self.patients

    def __hash__(self) -> int:
        return id(self.rate)


@dataclass(frozen=True, slots=True)
class RateSlot(Blank):
    """As `HeldRate`, for the rate at this place among a question's."""

    place: int
    patients: int | None = None


@dataclass(frozen=True, slots=True)
class AnswerSlot(Blank):
    """The answer to the question at this place among those that a question is made from."""

    place: int


@dataclass(frozen=True, slots=True)
class Constant(Blank):
    """A value that answers no question, and may have no short way to be written."""

    value: Real


def is_condition(node: Expr) -> bool:
    return isinstance(node, Chain) or (isinstance(node, Call) and node.name == "not")


def is_indicator(node: Expr) -> TypeGuard[Call]:
    """Whether this is I(condition), which is 1 where the condition holds and 0 elsewhere."""
    return isinstance(node, Call) and node.name == "I" and len(node.args) == 1


def as_number(node: Expr) -> Expr:
    """A condition counts as 1 where it holds, and 0 elsewhere."""
    return Call("I", (node,)) if is_condition(node) else node


def has_rates(node: Expr) -> bool:
    return any(isinstance(x, HeldRate) for x in walk(node))


def joined(word: str, *conditions: Expr) -> Expr:
    """The conditions with "and" or "or" between them."""
    flat = [x for c in conditions for x in (c.members if isinstance(c, Chain) and word in c.signs else [c])]
    return Chain(tuple(flat), (word,) * (len(flat) - 1)) if flat[1:] else flat[0]


def rate_slots(node: Expr) -> list[RateSlot]:
    return list(dict.fromkeys(x for x in walk(node) if isinstance(x, RateSlot)))


def is_future(node: Expr) -> TypeGuard[Call]:
    """Whether this is future(rate, n). A count is written so where n is in symbols, and so cannot go in a slot."""
    return isinstance(node, Call) and node.name == "future"
