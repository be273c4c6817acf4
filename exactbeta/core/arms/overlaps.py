"""The event X > ratio × Y + margin as an integral, on panels, over the x at which the outcome depends on Y."""

from __future__ import annotations

from fractions import Fraction

from flint import arb

from exactbeta.core.arms import one_arm
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.numbers.conversions import SPARE_BITS, Number, Shapes, plain, precision


def overlap(ratio: Number, margin: Number) -> tuple[Number, Number]:
    """The interval of X in which the outcome depends on Y. Below it the event fails, and above it the event holds."""
    return plain(max(0, margin)), plain(min(1, ratio + margin))


def opposite(ratio: Number, margin: Number) -> tuple[Number, Number]:
    """The ratio and margin by which Y exceeds X when the event fails."""
    return plain(Fraction(1, ratio)), plain(Fraction(-margin, ratio))


def by_panels(x: Shapes, y: Shapes, ratio: Number, margin: Number, bits: int) -> arb:
    """∫ f_X(x) F_Y((x - margin)/ratio) dx over an overlap that is not empty, plus the mass of X above it."""
    low, high = overlap(ratio, margin)
    curves = ArmCurve(*x, low, high), ArmCurve(*y, *overlap(*opposite(ratio, margin)))
    with precision(bits + SPARE_BITS):
        return integrate(curves, targets=[0], bits=bits)[0] + (1 - one_arm.cdf(*x, high)).ball(bits)
