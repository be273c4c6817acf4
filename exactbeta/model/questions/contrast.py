"""The size of the gap between two rates: their difference, ratio or odds ratio."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias, final

from exactbeta.core.arms import two_arms
from exactbeta.core.numbers.conversions import Number, Shapes, plain
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError
from exactbeta.model import discrete_rates
from exactbeta.model.cases import averaged, cases, mean, moment, point_masses
from exactbeta.model.names import Names, affine, number
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.model.questions.base import Bounds, Event
from exactbeta.model.questions.quantities import FutureCount, Quantity, Rates, TheRate
from exactbeta.model.questions.ranges import Range
from exactbeta.notation.tree import Expr, Neg, call, chain, product

if TYPE_CHECKING:
    from exactbeta.core.differences.contrasts import Scale


def exceeds(x: Part, y: Part, ratio: Number, margin: Number, strict: bool) -> Real:
    """P(x > ratio × y + margin) for a positive ratio, or with ≥ if not `strict`."""
    if isinstance(y, Point):
        return 1 - x.below(ratio * y.p + margin, not strict)
    if isinstance(x, Point):
        return y.below(Fraction(x.p - margin, ratio))
    if x is y:
        return _exceeds_itself(x, 1 - ratio, margin, strict)
    if ratio == 1 and margin == 0:
        return two_arms.greater(x.a, x.b, y.a, y.b)
    from exactbeta.core.differences import margins

    return margins.exceeds(x.shapes, y.shapes, ratio, margin)


def _exceeds_itself(x: Variable, slope: Number, margin: Number, strict: bool) -> Real:
    """P(slope × θ > margin)."""
    if not slope:
        return Real.of(int(margin < 0 if strict else margin <= 0))
    below = x.below(Fraction(margin, slope))
    return below if slope < 0 else 1 - below


@final
@dataclass(frozen=True)
class Contrast(Quantity):
    """slope × Z + shift, where the base Z is X - Y, X/Y or the odds ratio."""

    scale: Scale
    slope: Number = 1
    shift: Number = 0

    @property
    def base(self) -> Contrast:
        return Contrast(self.scale)

    def on_base(self, t: Number) -> Number:
        return plain(Fraction(t - self.shift, self.slope))

    def symbol(self, names: Names) -> Expr:
        x, y = names.symbols
        z = {"difference": x - y, "ratio": x / y, "odds ratio": call("OR", x, y)}[self.scale]
        return self.applied_to(z)

    def applied_to(self, z: Expr) -> Expr:
        """slope × z + shift, as one would write it."""
        if self.slope > 0:
            return affine(z, self.slope, self.shift)
        size = product(number(-self.slope), z)
        return number(self.shift) - size if self.shift else Neg(size)

    def kind(self) -> str:
        """What an analyst calls it."""
        if self.scale == "ratio" and self.slope == -self.shift and abs(self.slope) == 1:
            return "lift" if self.slope > 0 else "efficacy"
        return self.scale if self == self.base else "quantity"

    def noun(self, names: Names) -> Phrase:
        return phrase("the {} {}", self.kind(), names.glossed(self.symbol(names)))

    def support(self) -> Bounds:
        ends = (-1, 1) if self.scale == "difference" else (0, None)
        low, high = (None if end is None else self.slope * end + self.shift for end in ends)
        return Bounds(low, high) if self.slope > 0 else Bounds(high, low)

    def is_discrete(self, rates: Rates) -> bool:
        if not rates[0].has_formula:
            return False
        if rates[0].mixing is not rates[1].mixing and all(map(point_masses, rates)):
            return True
        return any(x == y or (isinstance(x, Point) and isinstance(y, Point)) for _, (x, y) in cases(rates))

    def _shapes(self, x: Part, y: Part, wanted: str) -> tuple[Shapes, Shapes]:
        if isinstance(x, Point) or isinstance(y, Point) or x is y:
            raise InputError(
                f"{wanted} of this {self.scale} is not available with point masses or tied rates; "
                "ask for a probability such as P(X - Y > 0.1)"
            )
        return x.shapes, y.shapes

    def _when_tied(self) -> int:
        return int(self.scale != "difference")

    def base_moment(self, x: Part, y: Part, k: int) -> Fraction:
        from exactbeta.core.differences import contrasts

        if isinstance(x, Variable) and x is y:
            return Fraction(self._when_tied())
        if self.scale != "difference":
            return contrasts.moment(self.scale, *self._shapes(x, y, "a moment"), k)
        return x.moment(1) - y.moment(1) if k == 1 else x.moment(2) - 2 * x.moment(1) * y.moment(1) + y.moment(2)

    def moment(self, rates: Rates, k: int) -> Real:
        def base(k: int) -> Real:
            if self.scale == "difference" and discrete_rates.grids(rates):
                x, y = (mean(rate) for rate in rates)
                return x - y if k == 1 else moment(rates[0], 2) - 2 * x * y + moment(rates[1], 2)
            return averaged(rates, lambda parts: Real.of(self.base_moment(parts[0], parts[1], k)))

        if k == 1:
            return base(1) * self.slope + self.shift
        return base(2) * self.slope**2 + base(1) * (2 * self.slope * self.shift) + self.shift**2

    def _base_above(self, x: Part, y: Part, t: Number, strict: bool) -> Real:
        from exactbeta.core.differences import contrasts

        if isinstance(x, Variable) and x is y:
            return Real.of(int(self._when_tied() > t if strict else self._when_tied() >= t))
        if self.scale == "odds ratio" or (isinstance(x, Variable) and isinstance(y, Variable)):
            return contrasts.above(self.scale, *self._shapes(x, y, "a probability"), t)
        if self.scale == "difference":
            return exceeds(x, y, 1, t, strict)
        if y == Point(0):
            raise InputError("the rate in the denominator may be exactly 0, so the ratio is undefined; use X - Y")
        return exceeds(x, y, t, 0, strict) if t > 0 else 1 - x.below(t, not strict)

    def below(self, parts: Sequence[Part], t: Number, strict: bool) -> Real:
        if self.slope < 0:
            return self._base_above(parts[0], parts[1], self.on_base(t), strict)
        return 1 - self._base_above(parts[0], parts[1], self.on_base(t), not strict)

    def below_on_grids(self, pair: Sequence[discrete_rates.DiscreteRate], t: Number, strict: bool) -> Real:
        rising = self.slope > 0
        above = discrete_rates.chance(
            pair[0], pair[1], lambda x, y: self._base_above(x, y, self.on_base(t), strict != rising)
        )
        return 1 - above if rising else above

    def density(self, rates: Rates, x: Number) -> Real:
        from exactbeta.core.differences import contrasts

        def in_case(parts: Sequence[Part]) -> Real:
            return contrasts.density(self.scale, *self._shapes(parts[0], parts[1], "the density"), self.on_base(x))

        return averaged(rates, in_case) / max(self.slope, -self.slope)

    def quantile(self, rates: Rates, p: Number) -> Real:
        from exactbeta.core.differences import contrasts

        weighted = tuple((weight, *self._shapes(x, y, "a quantile")) for weight, (x, y) in cases(rates))
        if p not in (0, 1):
            return contrasts.quantile(self.scale, weighted, p if self.slope > 0 else 1 - p) * self.slope + self.shift
        if (end := self.support()[int(p)]) is None:
            raise InputError(f"this {self.kind()} has no bound on that side; ask for a probability between 0 and 1")
        return Real.of(end)


AnyQuantity: TypeAlias = TheRate | FutureCount | Contrast


@final
class Band(Range):
    """A contrast lies in a range; or if `outside`, it does not."""

    _: KW_ONLY
    of: Contrast
    outside: bool = False

    @staticmethod
    def one_sided(rates: Rates, of: Contrast, bound: Number, above: bool, strict: bool) -> Band:
        low, high = (bound, None) if above else (None, bound)
        return Band(tuple(rates), low, high, strict, strict, of=of)

    def chance(self, below: Callable[[Number, bool], Real]) -> Real:
        inside = super().chance(below)
        return 1 - inside if self.outside else inside

    def in_case(self, parts: Sequence[Part]) -> Real:
        return self.chance(lambda t, strict: self.of.below(parts, t, strict))

    def value(self) -> Real:
        if not (pair := discrete_rates.grids(self.rates)):
            return averaged(self.rates, self.in_case)
        return self.chance(lambda t, strict: self.of.below_on_grids(pair, t, strict))

    def condition(self, names: Names) -> Expr:
        if not self.outside:
            return self.around(self.of.symbol(names))
        assert self.high is not None  # only abs(…) > t makes such an event
        return chain(call("abs", self.of.symbol(names)), "≥" if self.strict_high else ">", number(self.high))

    def meaning(self, names: Names) -> Phrase:
        return names.phrase("The answer is a degree of belief about the gap between the rates, {}.", names.given())

    def rescaled(self, of: Contrast, slope: Number, shift: Number) -> Band:
        """The same event, for the contrast `of`, which is slope × this one + shift."""
        low, high = (None if t is None else plain(slope * t + shift) for t in (self.low, self.high))
        if slope > 0:
            return replace(self, of=of, low=low, high=high)
        return replace(self, of=of, low=high, high=low, strict_low=self.strict_high, strict_high=self.strict_low)

    def on_base(self) -> Band:
        return self.rescaled(self.of.base, Fraction(1, self.of.slope), self.of.on_base(0))

    def readings(self) -> list[Event]:
        if self.outside:
            return []
        base = self.on_base()
        exchanged = replace(base.rescaled(base.of, -1, 0), rates=self.rates[::-1])
        return [self, base, exchanged] if self.of.scale == "difference" else [self, base]

    def joined(self, other: Event) -> Event | None:
        if (
            isinstance(other, Band)
            and self.of == other.of
            and all(x.same_as(y) for x, y in zip(self.rates, other.rates))
        ):
            return self.narrowed(other)
        return None
