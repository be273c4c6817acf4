"""P(X > ratio × Y + margin) for independent Beta rates."""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb

from exactbeta.core.arms import one_arm, overlaps
from exactbeta.core.arms.overlaps import overlap
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.differences.contrast_cdf import Scale, routes
from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import Number, Shapes, height_bits, rational, whole
from exactbeta.core.numbers.real import ExactForm, IntegrationRule, Real, Routed

__all__ = ["Exceeds", "exceeds", "overlap"]


def exceeds(x: Shapes, y: Shapes, ratio: Number, margin: Number) -> Real:
    if ratio == 1 and margin == 0:
        return greater(*x, *y)
    low, high = overlap(ratio, margin)
    if low >= high:
        return Real.of(int(margin < 0))
    event = Exceeds(x, y, ratio, margin)
    if (one_arm.mean(*x), x, ratio, margin) > (ratio * one_arm.mean(*y) + margin, y, 1, 0):
        return 1 - Real.of(event.reverse())
    return Real.of(event)


@dataclass(frozen=True)
class Exceeds(Routed):
    """∫ f_X(x) F_Y((x - margin)/ratio) dx over the overlap, plus the mass of X above it."""

    x: Shapes
    y: Shapes
    ratio: Number
    margin: Number

    def reverse(self) -> Exceeds:
        return Exceeds(self.y, self.x, *overlaps.opposite(self.ratio, self.margin))

    def integrate(self, bits: int) -> tuple[IntegrationRule, arb]:
        form = self.exact_form()
        if form and form.cost * 1e6 < routes.panels_cost(bits) / 3:  # a series may cost about this much
            return "polynomials", self.solved().ball(bits)
        if (found := self._by_series(bits)) is not None:
            return "series", found
        return "panels", self.by_panels(bits)

    def by_panels(self, bits: int) -> arb:
        return overlaps.by_panels(self.x, self.y, self.ratio, self.margin, bits)

    def _by_series(self, bits: int) -> arb | None:
        """The probability as a tail of a difference or a ratio, whose series are for values below equal arms."""
        if (self.ratio == 1) == (self.margin == 0):
            return None
        upper = self.ratio + self.margin < 1
        event = self if upper else self.reverse()
        scale: Scale = "difference" if self.ratio == 1 else "ratio"
        return routes.at_fraction(scale, event.x, event.y, event.ratio + event.margin, upper, bits)

    def _polynomial(self) -> bool:
        """Whether F_Y is a polynomial that X can be averaged against exactly."""
        return whole(*self.y) and (whole(*self.x) or overlap(self.ratio, self.margin) == (0, 1))

    def exact_form(self) -> ExactForm | None:
        event = next((event for event in (self, self.reverse()) if event._polynomial()), None)
        if event is None:
            return None
        degree = sum(event.y) + (0 if overlap(event.ratio, event.margin) == (0, 1) else sum(event.x))
        return ExactForm(polynomials.cost(degree, height_bits(self.ratio) + height_bits(self.margin)), True)

    def solve(self) -> Real:
        if not self._polynomial():
            return 1 - self.reverse().solve()
        low, high = overlap(self.ratio, self.margin)
        cdf = polynomials.cdf(*self.y, self.ratio, self.margin)
        if (low, high) == (0, 1):
            return Real(polynomials.expectation(cdf, *self.x))
        area = (polynomials.density(*self.x) * cdf).integral()
        return 1 - one_arm.cdf(*self.x, high).solve() + (area(rational(high)) - area(rational(low)))
