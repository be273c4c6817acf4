"""Every question that can be asked, as data. The explainer, the checker and the plots all dispatch on these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NoReturn, TypeGuard

from exactbeta.core.numbers import Number
from exactbeta.core.real import Real
from exactbeta.errors import UsageError
from exactbeta.model.posterior import Marginal


@dataclass(frozen=True, eq=False, repr=False)
class Question:
    rates: tuple[Marginal, ...]
    """In the order in which the user wrote them."""

    @property
    def rate(self) -> Marginal:
        return self.rates[0]


class Event(Question):
    """Something that may or may not be true of the rates. `P` gives its probability."""

    def __bool__(self) -> NoReturn:
        raise UsageError(
            "an event is not True or False; ask for P(event), and join conditions with &, "
            "as in (X > 0.2) & (X < 0.6) or (X > Y) & (X > Z)"
        )

    def __and__(self, other: object) -> Event:
        if (joined := _join(self, other)) is not None:
            return joined
        raise UsageError(
            "& joins only bounds on one rate, as in (X > 0.2) & (X < 0.6), or one rate against several, "
            "as in (X > Y) & (X > Z); for any other joint event, simulate the rates yourself"
        )

    def _unsupported(self, *_: object) -> NoReturn:
        raise UsageError("events can only be joined with &; for the opposite of an event, use 1 - P(event)")

    __or__ = __ror__ = __xor__ = __invert__ = __add__ = __mul__ = _unsupported

    def __repr__(self) -> str:
        from exactbeta.model.wording import describe_event

        return describe_event(self)


@dataclass(frozen=True, eq=False, repr=False)
class Compare(Event):
    """rates[0] > ratio × rates[1] + margin, or < if not `above`."""

    above: bool
    strict: bool
    ratio: Number = 1
    margin: Number = 0

    @property
    def plain(self) -> bool:
        return self.ratio == 1 and self.margin == 0


@dataclass(frozen=True, eq=False, repr=False)
class Within(Event):
    """The rate lies between two bounds, of which one may be missing."""

    low: Number | None = None
    high: Number | None = None
    strict_low: bool = True
    strict_high: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class Successes(Event):
    """From `low` to `high` successes, inclusive, among future patients."""

    patients: int
    low: int
    high: int


@dataclass(frozen=True, eq=False, repr=False)
class ArmQuestion(Question):
    """A question about one of several arms."""

    arm: int
    highest: bool

    @property
    def rate(self) -> Marginal:
        return self.rates[self.arm]


@dataclass(frozen=True, eq=False, repr=False)
class Best(ArmQuestion, Event):
    strict: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Allocation(ArmQuestion):
    rule: str
    ties: str


class Loss(ArmQuestion):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Mean(ArmQuestion):
    predictive: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Policy(Question):
    """The chance of a success for a patient who goes to each arm with the given probability."""

    shares: tuple[Real, ...]
    highest: bool
    allocation: Allocation | None


class Variance(Question):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Density(Question):
    x: Number


@dataclass(frozen=True, eq=False, repr=False)
class Quantile(Question):
    p: Number


def is_thompson(question: Question | None) -> TypeGuard[Allocation]:
    return isinstance(question, Allocation) and question.rule == "thompson"


def _join(first: Event, second: object) -> Event | None:
    if isinstance(first, Within) and isinstance(second, Within) and first.rate.same_as(second.rate):
        lows = [(e.low, e.strict_low) for e in (first, second) if e.low is not None]
        highs = [(e.high, not e.strict_high) for e in (first, second) if e.high is not None]
        (low, strict), (high, weak) = max(lows, default=(None, True)), min(highs, default=(None, False))
        return Within(first.rates, low, high, strict, not weak)
    if isinstance(first, Successes) and isinstance(second, Successes):
        if not first.rate.same_as(second.rate) or first.patients != second.patients:
            return None
        return replace(first, low=max(first.low, second.low), high=min(first.high, second.high))
    for one in _as_best(first):
        for other in _as_best(second):
            if one.rate.same_as(other.rate) and (one.highest, one.strict) == (other.highest, other.strict):
                new = [rate for rate in other.rates if not any(map(rate.same_as, one.rates))]
                return replace(one, rates=(*one.rates, *new))
    return None


def _as_best(event: object) -> list[Best]:
    """X > Y says both that X is the highest and that Y is the lowest."""
    if isinstance(event, Compare) and event.plain:
        return [Best(event.rates, arm, event.above == (arm == 0), event.strict) for arm in (0, 1)]
    return [event] if isinstance(event, Best) else []
