"""Events that put one quantity between bounds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self, final

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase
from exactbeta.model.cases import averaged
from exactbeta.model.expressions.slots import HeldRate
from exactbeta.model.names import FUTURE, Names, number
from exactbeta.model.parts import Part
from exactbeta.model.questions.base import A_FORECAST, Event, Situated, inequality
from exactbeta.notation.tree import Expr, chain, substituted


class Range(Event):
    """One of the two bounds may be missing."""

    low: Number | None = None
    high: Number | None = None
    strict_low: bool = True
    strict_high: bool = True

    def chance(self, below: Callable[[Number, bool], Real]) -> Real:
        """The range's probability, from `below(x, strict)`, the chance that the quantity is below x, or at most x if
        not strict.
        """
        low, high = self.low, self.high
        if low is not None and high is not None and (low, self.strict_low or self.strict_high) > (high, False):
            return Real.of(0)
        top = Real.of(1) if high is None else below(high, self.strict_high)
        return top if low is None else top - below(low, not self.strict_low)

    def around(self, quantity: Expr) -> Expr:
        if self.high is None:
            assert self.low is not None
            return chain(quantity, inequality(True, self.strict_low), number(self.low))
        upper = quantity, inequality(False, self.strict_high), number(self.high)
        return (
            chain(*upper) if self.low is None else chain(number(self.low), inequality(False, self.strict_low), *upper)
        )

    def narrowed(self, other: Range) -> Self:
        """This range within another."""
        lows = [(e.low, e.strict_low) for e in (self, other) if e.low is not None]
        highs = [(e.high, not e.strict_high) for e in (self, other) if e.high is not None]
        (low, strict), (high, weak) = max(lows, default=(None, True)), min(highs, default=(None, False))
        return replace(self, low=low, high=high, strict_low=strict, strict_high=not weak)


@final
class Within(Range):
    """The rate lies in a range."""

    @property
    def has_room(self) -> bool:
        """Whether it has some length between 0 and 1, so that a Beta rate can lie in it."""
        return max(self.low or 0, 0) < (1 if self.high is None else min(self.high, 1))

    def in_case(self, parts: Sequence[Part]) -> Real:
        return self.chance(parts[0].below)

    def value(self) -> Real:
        return averaged(self.rates, self.in_case)

    def condition(self, names: Names) -> Expr:
        return self.around(names.symbols[0])

    def meaning(self, names: Names) -> Phrase:
        return names.phrase(
            "The answer is a degree of belief about the rate, {}. Do not read it as a p-value.", names.given()
        )

    def joined(self, other: Event) -> Event | None:
        return self.narrowed(other) if isinstance(other, Within) and self.rate.same_as(other.rate) else None


@final
class Successes(Situated, Event):
    """The event of `low` to `high` successes, inclusive, among future patients."""

    patients: int
    low: int
    high: int

    def in_case(self, parts: Sequence[Part]) -> Real:
        (part,), n = parts, self.patients
        if self.low >= self.high:
            return part.exactly(n, self.low) if self.low == self.high else Real.of(0)
        return part.at_least(n, self.low) - part.at_least(n, self.high + 1)

    def value(self) -> Real:
        return averaged(self.rates, self.in_case)

    def condition(self, names: Names) -> Expr:
        if self.low == self.high:
            return chain(FUTURE, self.low)
        if self.high == self.patients:
            return chain(FUTURE, "≥", self.low)
        return chain(FUTURE, "≤", self.high) if self.low == 0 else chain(self.low, "≤", FUTURE, "≤", self.high)

    def held(self) -> Expr:
        return substituted(self.condition(Names(self.rates)), FUTURE, HeldRate(self.rate, self.patients))

    def _span(self) -> tuple[str, int]:
        """The counts in words, and the last number that those mention."""
        if self.low == self.high:
            return f"exactly {self.low}", self.low
        if self.high == self.patients:
            return f"at least {self.low}", self.low
        if self.low == 0:
            return (f"at most {self.high}", self.high) if self.high >= 0 else ("fewer than 0", 0)
        return f"at least {self.low} and at most {self.high}", self.high

    def noun(self, names: Names) -> Phrase:
        (span, last), words = self._span(), names.words
        what = names.phrase(
            "predictive probability of {} {} among {} future {}",
            span,
            words.counted(last, "{success}", "{successes}"),
            str(self.patients),
            words.for_units(self.patients),
        )
        return names.placed(what, 0) if names.is_arm(0) else what

    def setting(self, names: Names) -> Phrase:
        return names.setting(0) if names.is_arm(0) else ()

    def meaning(self, names: Names) -> Phrase:
        return A_FORECAST

    def joined(self, other: Event) -> Event | None:
        if not isinstance(other, Successes) or not self.rate.same_as(other.rate) or self.patients != other.patients:
            return None
        return replace(self, low=max(self.low, other.low), high=min(self.high, other.high))
