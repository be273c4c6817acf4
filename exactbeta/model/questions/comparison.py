"""One rate against another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.model import discrete_rates
from exactbeta.model.cases import averaged, independent
from exactbeta.model.names import Names, affine
from exactbeta.model.parts import Part
from exactbeta.model.questions.base import Event, inequality
from exactbeta.model.questions.contrast import Band, Contrast, exceeds
from exactbeta.model.questions.ranking import Best, meaning_of_ranking
from exactbeta.notation.tree import Expr, chain

_VERBS = {">": "exceeds", "≥": "is at least", "<": "is below", "≤": "is at most"}


@final
class Compare(Event):
    """rates[0] > ratio × rates[1] + margin, or < if not `above`."""

    above: bool
    strict: bool
    ratio: Number = 1
    margin: Number = 0

    @property
    def direct(self) -> bool:
        """Whether there is neither a ratio nor a margin."""
        return self.ratio == 1 and self.margin == 0

    def _exceeds(self, x: Part, y: Part) -> Real:
        """The chance of this event if it is `above`, and otherwise of its opposite."""
        return exceeds(x, y, self.ratio, self.margin, self.strict == self.above)

    def in_case(self, parts: Sequence[Part]) -> Real:
        above = self._exceeds(parts[0], parts[1])
        return above if self.above else 1 - above

    def value(self) -> Real:
        if not (pair := discrete_rates.grids(self.rates)):
            return averaged(self.rates, self.in_case)
        above = discrete_rates.chance(pair[0], pair[1], self._exceeds)
        return above if self.above else 1 - above

    def two_arm_order(self) -> tuple[int, int] | None:
        if not self.direct or not independent(self.rates):
            return None
        return (0, 1) if self.above else (1, 0)

    def condition(self, names: Names) -> Expr:
        x, y = names.symbols
        return chain(x, inequality(self.above, self.strict), affine(y, self.ratio, self.margin))

    def subject(self, names: Names) -> Phrase:
        if not self.direct or not names.alike:
            return super().subject(names)
        second = names.arm(1)
        if names.is_arm(1):
            second = phrase("that of {}", second) if names.words.own else names.rate(1)
        verb = _VERBS[inequality(self.above, self.strict)]
        return names.phrase("{posterior} probability that {} {} {}", names.rate(0), verb, second)

    def meaning(self, names: Names) -> Phrase:
        return meaning_of_ranking(names)

    def bands(self) -> list[Band]:
        """The event as a bound on X - Y, on X/Y, or on both."""
        bounds = [(Contrast("difference"), self.margin)] if self.ratio == 1 else []
        bounds += [(Contrast("ratio"), self.ratio)] if self.margin == 0 else []
        return [Band.one_sided(self.rates, of, bound, self.above, self.strict) for of, bound in bounds]

    def readings(self) -> list[Event]:
        """X > Y says both that X is the highest and that Y is the lowest."""
        rankings = [Best(self.rates, arm, self.above == (arm == 0), self.strict) for arm in (0, 1) if self.direct]
        return [*rankings, *(reading for band in self.bands() for reading in band.readings())]
