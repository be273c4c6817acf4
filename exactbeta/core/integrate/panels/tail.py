"""The Beta CDF at a given logit, with full relative accuracy: by its series, or by panels if that is long."""

from __future__ import annotations

import math

from flint import arb

from exactbeta import limits
from exactbeta.core.integrate.panels import taylor
from exactbeta.core.integrate.panels.cell import PANEL_BITS, degree, max_degree
from exactbeta.core.integrate.panels.curve import ArmCurve, CurvePoint
from exactbeta.core.numbers.conversions import (
    LOG2,
    Number,
    ball,
    decimal_bits,
    guard_bits,
    log_beta,
    precision,
    sigmoid,
    within,
)
from exactbeta.errors import LimitError
from exactbeta.progress import Progress


def check_bits(bits: int) -> None:
    if bits > limits.INTEGRAL_DIGITS * 7:  # twice the bits of that many digits, which a retry may ask for
        raise LimitError(
            f"this value needs integration, which is limited to {limits.INTEGRAL_DIGITS:,} digits; ask for fewer"
        )


def logit_bits(a: Number, b: Number, u: float, bits: int) -> int:
    """The working precision for Beta(a, b) at logit u."""
    return bits + guard_bits(float(a + b + 1) * (abs(u) + 1))


def density(a: Number, b: Number, u: arb) -> arb:
    """x^a (1-x)^b / B(a,b) at logit x = u: the density of the logit."""
    near, far = (a, -u) if u < 0 else (b, u)
    return (-ball(near) * far - ball(a + b) * (-far).exp().log1p() - log_beta(a, b)).exp()


def cdf(a: Number, b: Number, u: arb, bits: int) -> arb:
    """I_x(a, b) at logit x = u. The ball u needs `logit_bits` of accuracy."""
    if float(u) <= math.log((a + 1) / (b + 1)):
        return _left_tail(a, b, u, bits)
    if b < 1:  # the mass piles up at 1, so the part below x may be as small as b
        bits += math.ceil(-math.log2(b))
    with precision(logit_bits(a, b, float(u), bits)):
        return 1 - _left_tail(b, a, -u, bits)


def check_cdf(a: Number, b: Number, u: float, bits: int) -> None:
    """Refuse at once what `cdf` would refuse near u."""
    point = CurvePoint(ArmCurve(a, b), u) if u <= math.log((a + 1) / (b + 1)) else CurvePoint(ArmCurve(b, a), -u)
    if not _series_is_short(point, bits):
        check_bits(bits)


def between(a: Number, b: Number, low: arb, high: arb, bits: int) -> arb:
    """The mass between two logits, to within 2^-bits: by one panel if that covers it, and otherwise from the tails."""
    # With a smaller shape, one of the two series is short.
    if bits < min(a, b) and bits <= decimal_bits(limits.INTEGRAL_DIGITS):
        found = _on_one_panel(taylor.BallCurve(ArmCurve(a, b)), (low + high) / 2, (high - low) / 2, bits)
        if found is not None:
            return found
    return 1 - cdf(a, b, low, bits) - cdf(b, a, -high, bits)


def _on_one_panel(arm: taylor.BallCurve, centre: arb, radius: arb, bits: int) -> arb | None:
    """The mass within `radius` of a logit, or None if one Taylor polynomial does not cover that."""
    point = CurvePoint(arm.curve, float(centre))
    terms, disc = degree([(point, 1)], float(radius), abs(point.slope), (bits + PANEL_BITS) * LOG2)
    if terms > max_degree(bits):
        return None
    count = math.ceil(terms) + 1
    with precision(taylor.working_bits(bits, count, [point]), count):
        series, remainder = taylor.Panel(centre, radius, count, disc).density(arm, point)
        return taylor.integral(series + remainder)


def _most_terms(bits: int) -> int:
    """The terms of the series that cost what a walk does, fitted to timings."""
    return 1000 + bits * bits // 6


def _series_is_short(point: CurvePoint, bits: int) -> bool:
    return _log_term(point, _most_terms(bits)) < -(bits + 10) * LOG2  # ten bits for the terms after it


def _left_tail(a: Number, b: Number, u: arb, bits: int) -> arb:
    point = CurvePoint(ArmCurve(a, b), float(u))
    if point.z > 0:  # the terms fall as powers of x, so the series of the other tail may be far shorter
        other = CurvePoint(ArmCurve(b, a), -point.z)
        more = bits + math.ceil(-point.log_cdf_estimate() / LOG2)  # what is lost in taking that from 1
        if (terms := _length(other, more)) < _most_terms(bits) and _log_term(point, terms) > -bits * LOG2:
            with precision(logit_bits(a, b, point.z, more)):
                moved = within(u.rad()) * density(a, b, u)  # a radius would count in full against so small a difference
                return 1 - _series(other, -u.mid(), more) + moved
    with precision(logit_bits(a, b, point.z, bits)):
        return _series(point, u, bits) if _series_is_short(point, bits) else _walk(point.curve, u, bits)


def _log_term(point: CurvePoint, k: int) -> float:
    a, b, lgamma = point.curve.a, point.curve.b, math.lgamma
    return lgamma(a + b + k) - lgamma(a + b) - lgamma(a + 1 + k) + lgamma(a + 1) + k * point.log_y


def _length(point: CurvePoint, bits: int) -> int:
    """The terms that the series needs, to within a factor of two."""
    length = 16
    while _log_term(point, length) > -bits * LOG2:
        length *= 2
    return length


def _series(point: CurvePoint, u: arb, bits: int) -> arb:
    """The density over a, times Σ_k x^k (a+b)_k / (a+1)_k. The ratios move steadily to x, which bounds the rest."""
    (a, b), x, length = point.curve.shapes, sigmoid(u), _length(point, bits)
    one = math.lcm(a.denominator, b.denominator)
    up, down = int((a + b) * one), int((a + 1) * one)
    term, total = arb(1), arb(0)
    count = min(length // 4, 1024)  # terms between tests for stopping
    with Progress("series", length) as progress:
        while True:
            for _ in range(count):
                total += term
                term = term * x * up / down
                up += one
                down += one
            fall = 1 - x.max(x * up / down)  # past the mode, the terms rise at first
            rest = term / fall
            if fall > 0 and rest * arb(2) ** bits < total:
                return density(a, b, u) / ball(a) * (total + within(rest))
            progress.advance(count)


def _walk(curve: ArmCurve, u: arb, bits: int) -> arb:
    """The mass below u, by panels leftwards from u until the tangent shows that the rest is negligible."""
    check_bits(bits)
    a, b = curve.shapes
    arm = taylor.BallCurve(curve)
    edge = u.mid()
    total = within(u.rad()) * density(a, b, u)
    radius = 1.0
    with Progress("integral", 8 + math.sqrt(bits)) as progress:  # about the panels in a normal tail
        while True:
            if (mass := _on_one_panel(arm, edge - radius, arb(radius), bits)) is None:
                radius /= 2
                continue
            total, edge = total + mass, edge - 2 * radius
            slope = arm.a - (arm.a + arm.b) * sigmoid(edge)
            rest = density(a, b, edge) / slope
            if slope > 0 and rest * arb(2) ** bits < total:
                return total + within(rest)
            radius *= 2
            progress.advance()
