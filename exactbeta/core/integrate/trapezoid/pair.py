"""P(logit X - logit Y < u) for two bell-shaped arms: with u = 0 it is P(X < Y), and otherwise a tail of the odds ratio.

Let m_j and n_k be the masses of logit X - u and of logit Y on one even grid, and p the density of their difference.

1. Σ_k m_(k+i) n_k is h times the trapezoid rule for p(ih) = ∫ f_X f_Y, with the relative error ρ of a product.
2. Σ_i h p(ih) σ(-i) is the running integral of p up to 0. A line off the real axis can be shared between the two
   densities in p, so its decay is the sum of theirs. That allows a step √2 times longer than either arm alone would.
3. So Σ m_j n_k σ(k - j) is the answer, but for the running error and for ρ max|σ| Σ h p(ih). Both are absolute.
4. Σ h p(ih) is the trapezoid rule for ∫ p = 1, and is within a relative ρ of Σ m_j Σ n_k. Dividing by that product
   therefore normalises the masses, with no Gamma function.
"""

from __future__ import annotations

import math
from functools import lru_cache
from operator import mul

from flint import arb, arb_poly

from exactbeta.core.integrate.trapezoid import bounds, sinc
from exactbeta.core.integrate.trapezoid.bounds import Decay
from exactbeta.core.integrate.trapezoid.grids import even_logs, node_cost
from exactbeta.core.numbers.conversions import LOG2, Number, Shapes, ball, log, precision, within


class TwoArmRule:
    """P(odds ratio < t), aiming at a radius of exp(-nats). Nothing costly is done until `below`."""

    def __init__(self, x: Shapes, y: Shapes, t: Number, nats: float) -> None:
        self.x, self.y, self.t = x, y, t
        a, b, c, d = self.floats = float(x[0]), float(x[1]), float(y[0]), float(y[1])
        # One arm with these shapes has the variance of the difference, and decays no faster.
        joint = bounds.frequency(1 / (1 / a + 1 / c), 1 / (1 / b + 1 / d), nats)
        self.step = h = math.pi / max(bounds.frequency(a + c, b + d, nats) / 2, joint)
        self.centre = math.log(c / d)
        x_span, y_span = self.spans = _span(a, b, self.centre + log(t), h, nats), _span(c, d, self.centre, h, nats)
        self.count = max(x_span.stop, y_span.stop) - min(x_span.start, y_span.start)
        # The logs of the densities cancel, and the roundings of the nodes add up.
        size = (a + b + c + d + 1) * (2 + abs(self.centre) + self.count * h) * self.count
        self.bits = math.ceil((nats + math.log(size)) / LOG2) + 2

    @property
    def cost(self) -> float:
        """Nominal microseconds, fitted to timings. At a high precision most of them go on the weights."""
        return 30 + self.count * node_cost(self.bits) * (1 + self.bits / 500)

    def errors(self) -> tuple[arb, arb, arb]:
        """Balls about 0 for ρ, for the running error, and for that of Σ h p(ih)."""
        (a, b, c, d), tau = self.floats, math.pi / self.step
        first, second = bounds.decay(a, b, tau), bounds.decay(c, d, tau)
        nats, turn = first.nats + second.nats, first.turn + second.turn
        return (
            bounds.radius(bounds.log_sum_error(bounds.decay(a + c, b + d, 2 * tau))),
            bounds.radius(bounds.log_running_error(Decay(nats, turn))),
            bounds.radius(bounds.log_sum_error(Decay(nats + turn, 2 * turn))),  # the same strip at twice the τ
        )

    def below(self) -> arb:
        x, y = self.spans
        with precision(self.bits):
            centre, step = arb(self.centre), arb(self.step)
            first, stop = min(x.start, y.start), max(x.stop, y.stop)
            own = rival = even_logs(centre, step, first, stop)
            if self.t != 1:
                own = even_logs(centre + ball(self.t).log(), step, first, stop)
            m = _heights(self.x, step, own[x.start - first : x.stop - first])
            n = _heights(self.y, step, rival[y.start - first : y.stop - first])
            backwards, forwards = arb_poly(m[::-1]), arb_poly(n)
            weights = sinc.weights(y.start - x.stop + 1, y.stop - x.start, self.bits)
            found = sum(map(mul, (backwards * forwards).coeffs(), weights), arb(0))
            m_total, n_total, m_rest, n_rest = backwards(1), forwards(1), _rest(m), _rest(n)
            left_out = m_rest * (n_total + n_rest) + n_rest * m_total
            relative, running, whole = self.errors()
            share = (found + left_out * sinc.LARGEST) / (m_total * n_total + left_out)
            return (share * (1 + relative) + relative * sinc.LARGEST) * (1 + whole) + running


def cheapest(x: Shapes, y: Shapes, t: Number, bits: int, budget: float) -> TwoArmRule | None:
    """A rule that aims at 2^-bits of the smaller tail, if one costs under `budget` nominal microseconds."""
    behind = bounds.nats_behind(float(x[0]), float(x[1]), float(y[0]), float(y[1]), log(t))
    if behind > bounds.DEEPEST:
        return None
    rule = TwoArmRule(x, y, t, (bits + 1) * LOG2 + behind)
    return rule if rule.cost < budget else None


def _span(a: float, b: float, centre: float, step: float, nats: float) -> range:
    nats -= math.log1p(min(nats, a, b))  # a bell's tail is thinner than the density at its edge
    low, high = bounds.edge(a, b, -1, nats), bounds.edge(a, b, 1, nats)
    return range(math.floor((low - centre) / step), math.ceil((high - centre) / step) + 1)


def _heights(shapes: Shapes, step: arb, logs: list[arb]) -> list[arb]:
    """The masses at a run of nodes, but for a common factor."""
    a, b = shapes
    exponents = _ramp(len(logs)) * (ball(a) * step) - arb_poly(logs) * ball(a + b)
    return list(map(arb.exp, exponents.coeffs()))


@lru_cache(16)  # the count hardly depends on the shapes
def _ramp(count: int) -> arb_poly:
    return arb_poly(list(range(count)))


def _rest(masses: list[arb]) -> arb:
    """A ball about 0 that holds the masses at all other nodes.

    Their logs are concave, so beyond each end they fall at least as fast as they do at it.
    """
    first, second, last_but_one, last = masses[0], masses[1], masses[-2], masses[-1]
    if not (first < second and last < last_but_one):
        return arb(0, math.inf)
    return within(first * first / (second - first) + last * last / (last_but_one - last))
