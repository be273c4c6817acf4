"""The CDF where v or 1 - v is tiny, from its leading powers. Shapes near 0 put quantiles there, such as at 10^-1600.

Each function encloses the CDF past `EXTREME_LOGIT`, at the precision in force. The further out, the more tightly.
"""

from __future__ import annotations

from fractions import Fraction

from flint import arb

from exactbeta.core.differences.contrast_cdf import Scale
from exactbeta.core.integrate.panels import tail
from exactbeta.core.numbers.conversions import Number, Shapes, ball, log_beta, sigmoid, within

EXTREME_LOGIT = 60
"""From this logit on, the square root of v or of 1 - v is small beside the reciprocal of any shape."""

_STEEP = Fraction(99, 100)  # a power from which a corner's mass is only bounded; its formula has a pole at 1


def _binomial_factors(x: Shapes, y: Shapes, reach: arb) -> arb:
    """A ball that holds any product of (1 - w)^(shape - 1), one for each shape at most, for 0 ≤ w ≤ reach ≤ 1/2."""
    return within(2 * reach * ball(sum(x + y) + 4)).exp()


def near_zero(scale: Scale, x: Shapes, y: Shapes, u: arb) -> arb:
    """The mass below v. There the density of X is x^(a-1) / B(a,b) but for a binomial factor, and 1 - Y is alike."""
    (a, b), (c, d) = x, y
    log_v = u - u.exp().log1p()
    if scale == "odds ratio":
        return _by_residues(x, y, log_v)
    power, area = (a, log_beta(a + c, d)) if scale == "ratio" else (a + d, log_beta(a, d))
    first = (ball(power) * log_v + area - log_beta(a, b) - log_beta(c, d)).exp() / ball(power)
    return first * _binomial_factors(x, y, log_v.exp())


def _by_residues(x: Shapes, y: Shapes, log_t: arb) -> arb:
    """P(odds ratio < t) is the Mellin integral of Γ(a-s) Γ(d-s) h(s), where

        h(s) = t^s Γ(b+s) Γ(c+s) / (s Γ(a) Γ(b) Γ(c) Γ(d)).

    Its line moves right to Re s = σ, past the first pole and any other that is close behind. No Gamma value on that
    line is larger than at σ, and |Γ(b+s)/s| ≤ Γ(b+σ) (b+σ)/|s|², which bounds the integral that is left.
    """
    (a, b), (c, d) = x, y
    a, d = min(a, d), max(a, d)
    constant = sum(ball(shape).lgamma() for shape in (a, b, c, d))

    def h(s: Number) -> arb:
        return (ball(s) * log_t + ball(b + s).lgamma() + ball(c + s).lgamma() - constant).exp() / ball(s)

    both = d - a < Fraction(3, 4)
    line = a + (Fraction(7, 8) if both else Fraction(5, 8))
    rest = within(ball(a - line).gamma() * ball(d - line).gamma() * h(line) * ball(b + line) / 2)
    if a == d:
        slope = log_t + ball(b + a).digamma() + ball(c + a).digamma() - 1 / ball(a)
        return rest - h(a) * (slope + 2 * arb.const_euler())
    return rest + ball(d - a).gamma() * h(a) + (ball(a - d).gamma() * h(d) if both else 0)


def near_one(scale: Scale, x: Shapes, y: Shapes, u: arb) -> arb:
    """The mass between v = 1 - ε and 1. It lies in the corners where both rates are within δ = √ε of 0, or of 1.

    Anywhere else, and at either corner for a scale that does not shrink it, the two logits are within 3δ of each other.
    """
    (a, b), (c, d) = x, y
    gap = sigmoid(-u)
    reach = gap.sqrt()
    peak = tail.density(c, d, (ball(c) / ball(d)).log())
    mass = within(3 * reach * peak)
    if scale == "difference":
        return mass + _corner(x, y, gap, reach) + _corner((d, c), (b, a), gap, reach)
    if scale == "ratio":  # Y - X < εY, and Y is above 1 - δ
        return mass + _corner((d, c), (b, a), gap * (1 + within(reach)), reach)
    return mass


def _corner(x: Shapes, y: Shapes, gap: arb, reach: arb) -> arb:
    """P(X < δ, X < Y < X + ε). For a + c < 1, ∫ x^(a-1) (x + w)^(c-1) dx over all x > 0 is B(a, 1-a-c) w^(a+c-1)."""
    (a, b), (c, d) = x, y
    constant = (-log_beta(a, b) - log_beta(c, d)).exp() * _binomial_factors(x, y, 2 * reach)
    if (power := a + c) > _STEEP:
        return within(constant * reach ** ball(a) * (2 * reach) ** ball(c) / ball(a * c))
    beyond = gap * reach ** ball(power - 1) / ball(1 - power)
    return constant * (log_beta(a, 1 - power).exp() * gap ** ball(power) / ball(power) + within(beyond))
