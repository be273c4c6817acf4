"""The error of a sum over nodes h apart, for a function g that is analytic, and dies away, in a strip |Im t| ≤ y.

Suppose that ∫ |g(t ± iy)| dt ≤ G. At a frequency τ, moving the line of integration shows that the Fourier transform of
g is at most G e^(-τy). A `Decay` records that exponent. Both errors follow from it, and so does the step to take.

The bounds are floats. An exponent is below 10^6 and its terms do not cancel, so `_ROUNDING` covers it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from flint import arb

from exactbeta.core.numbers.conversions import log_sigmoid, within

_ROUNDING = 1e-6
_FLOAT_NATS = 700  # within which an exponential is a normal float
DEEPEST = 5000  # nats by which one arm may trail another; long before this, other routes are cheaper
_NEWTON_STEPS = 8  # each search converges from one side, and need only come near


class Decay(NamedTuple):
    nats: float
    """τy - log G."""
    turn: float
    """τy."""


def decay(a: float, b: float, tau: float) -> Decay:
    """The decay of the density f at the frequency τ, on the best strip.

    Take y = α + β with both angles below π/2. Projecting 1 + e^(z+iy) on the direction β gives
    |1 + e^(z+iy)| ≥ cos β + e^z cos α, that is

        |f(z + iy)| ≤ G f(z + δ),  where G = cos(α)^-a cos(β)^-b and e^δ = cos α / cos β.

    Integrating along the line gives the same for the CDF. As δ does not depend on the shapes, it holds too for any
    product of densities and CDFs, shifted or not, if a and b are the sums of their shapes; G is then relative to the
    product's own integral. The best angles have tan α = τ/a and tan β = τ/b.
    """
    u, v = tau / a, tau / b
    turn = tau * (math.atan(u) + math.atan(v))
    return Decay(turn - (a * math.log1p(u * u) + b * math.log1p(v * v)) / 2, turn)


def log_sum_error(found: Decay) -> float:
    """The log of a bound on the error of h Σ g(kh) against ∫ g, given the decay at τ = 2π/h.

    By Poisson's formula the error is the sum of the transform at ±τ, ±2τ, ..., at most 2G / (e^(τy) - 1).
    """
    return math.log(-2 / math.expm1(-found.turn)) - found.nats + _ROUNDING


def log_running_error(found: Decay) -> float:
    """The log of a bound on the error of h Σ g(kh) σ(n - k) against ∫ g up to nh, given the decay at τ = π/h.

    With the σ of `sinc`, that sum is the integral of g's sinc interpolant. By residues, the interpolant is out at x by

        sin(τx)/(2πi) ∮ g(t) / ((t - x) sin τt) dt

    round the strip, on whose two edges |sin τt| ≥ sinh τy. By parts, sin(τx)/(t - x) integrates over any half line to
    at most (1 + π)/(τy). So the error is at most (1 + π) G / (π τy sinh τy).
    """
    factor = 2 * (1 + math.pi) / (math.pi * found.turn * -math.expm1(-2 * found.turn))
    return math.log(factor) - found.nats + _ROUNDING


def radius(log_error: float) -> arb:
    """The ball about 0 for an error with this logarithm, which may be past a float's range."""
    if abs(log_error) < _FLOAT_NATS:
        return arb(0, math.exp(log_error))
    return within(arb(log_error).exp())


# The rest only steers: a poor value costs time or width, and the enclosure still holds.


def frequency(a: float, b: float, nats: float) -> float:
    """A τ at which the decay is a little over `nats`. The decay is convex in τ, with slope y."""
    tau = math.sqrt(2 * nats / (1 / a + 1 / b))
    for _ in range(_NEWTON_STEPS):
        found = decay(a, b, tau)
        tau *= 1 + (nats - found.nats) / found.turn
        if abs(nats - found.nats) < nats / 8:
            break
    return tau


def edge(a: float, b: float, side: int, nats: float) -> float:
    """A logit below (side = -1) or above (+1) which the mass is a little under exp(-nats)."""
    floor = -a * math.log1p(b / a) - b * math.log1p(a / b) - nats
    z = math.log(a / b) + side * math.sqrt(2 * nats * (1 / a + 1 / b))
    for _ in range(_NEWTON_STEPS):
        up = log_sigmoid(z)
        miss = a * up + b * (up - z) - floor
        z -= miss / (a * math.exp(up - z) - b * math.exp(up))
        if abs(miss) < nats / 8:
            break
    return z


def nats_behind(a: float, b: float, c: float, d: float, shift: float = 0) -> float:
    """About -log of the smaller tail of logit X - logit Y at `shift`.

    The densities' product peaks where X has the rate x and Y the rate y, with (a+b) x + (c+d) y = a + c. The tail is
    about as far below 1 as they are there below their own peaks. For a shift of 0 that is the pooled rate.
    """
    z = math.log((a + c) / (b + d)) - shift * (a + b) / (a + b + c + d)
    for _ in range(_NEWTON_STEPS if shift else 0):
        x, y = math.exp(log_sigmoid(z + shift)), math.exp(log_sigmoid(z))
        miss, slope = (a + b) * x + (c + d) * y - a - c, (a + b) * x * (1 - x) + (c + d) * y * (1 - y)
        z -= miss / max(slope, abs(miss), 1e-300)  # a step of at most 1
    fall = max(0, _fall(a, b, z + shift) + _fall(c, d, z))
    return fall + math.log(2 + math.sqrt(4 * math.pi * fall))


def _fall(a: float, b: float, z: float) -> float:
    """How far log f is below its peak."""
    up = log_sigmoid(z)
    return -a * (up + math.log1p(b / a)) - b * (up - z + math.log1p(a / b))
