"""The CDF of a difference L of two variables, by the midpoint rule on its characteristic function.

With τ_k = (k + 1/2) h, the square wave Σ 2 sin(τ_k w) / (π (k + 1/2)) is the sign of w while |w| < 2π/h. Hence

    P(L < l) = 1/2 - Σ Im(φ(τ_k) exp(-i τ_k l)) / (π (k + 1/2)),

to within the chance that L is a whole period from l. If |φ(t)| ≤ M (τ/t)^m beyond the last node τ, the terms left out
total at most M/(π m). The error is absolute. The values of φ serve every l, so each step of a search is one polynomial.

An l in the bulk is little more than half the range from either end, so there a shorter period and fewer nodes serve.
"""

from __future__ import annotations

import math
from functools import partial

from flint import acb, acb_poly, arb

from exactbeta.core.differences.contrast_cdf.spectra import Spectrum
from exactbeta.core.numbers.conversions import LOG2, SPARE_BITS, ball, guard_bits, precision, slowdown, within
from exactbeta.core.numbers.real import Cached
from exactbeta.progress import Progress

_MOST_NODES = 4000  # a sum of n terms on the unit circle needs n/2 spare bits, so its cost grows as n²
_GROWTH = 1.15  # of the node count from one try to the next: at most this much work is wasted
_MARGIN = 1.01  # of the period over the range, so that a point near an end of the range is still covered
_BULK = 4  # nats of each arm that lie beyond its bulk: nearly three standard deviations


class Inversion(Cached):
    """P(first - second < l) to within about 2^-bits. Nothing costly is done until it is used."""

    def __init__(self, first: Spectrum, second: Spectrum, bits: int) -> None:
        self.first, self.second, self.bits = first, second, bits
        self.centre = first.centre - second.centre
        nats = (bits + 3) * LOG2  # four tails, two series and the cut each take a share
        edges = [arm.edge(side, nats) for arm in (first, second) for side in (-1, 1)]
        self.low, self.high = edges[0][0] - edges[3][0], edges[1][0] - edges[2][0]
        self.log_tails = [log_tail for _, log_tail in edges]
        self.step = 2 * math.pi / (_MARGIN * (self.high - self.low))
        self.cost = math.inf  # in nominal microseconds
        self.nodes = math.ceil(nats / 2)  # what a normal shape needs
        if max(self.log_tails) > 1 - nats:  # an edge was not found
            return
        while self._log_cut() > -nats:
            self.nodes = math.ceil(self.nodes * _GROWTH)
            if self.nodes > _MOST_NODES:
                return
        costs, extras = zip(*(arm.prepare(self.nodes * self.step, nats) for arm in (first, second)))
        self.working = bits + max(extras)
        self.cost = self.nodes * (sum(costs) * slowdown(self.working) + 2 * slowdown(self.nodes // 2))

    def _log_cut(self) -> float:
        tau = (self.nodes - 0.5) * self.step * (1 - 1e-15)  # rounded down
        (level, m), (other, n) = self.first.decay(tau), self.second.decay(tau)
        return level + other - math.log(math.pi * (m + n)) if m + n > 0 else math.inf

    def _bulk_nodes(self) -> int:
        """The nodes, up to the same last one, whose period reaches from all of the bulk to both ends of the range."""
        low, high = (self.first.edge(side, _BULK)[0] - self.second.edge(-side, _BULK)[0] for side in (-1, 1))
        return math.ceil(self.nodes * min(1, max(high - self.low, self.high - low) / (self.high - self.low)))

    def _series(self, nodes: int, h: float) -> tuple[acb_poly, arb]:
        """The terms as exact coefficients, and all the errors together."""
        terms = []
        with precision(self.working), Progress("characteristic function", nodes) as progress:
            step, pi = arb(h), arb.pi()
            error = sum(arb(each).exp() for each in self.log_tails) + arb(self._log_cut()).exp()
            taus = [step * (k + 0.5) for k in range(nodes)]
            for k, (first, second) in enumerate(zip(self.first.values(taus), self.second.values(taus))):
                term = first * second.conjugate() / (pi * (k + 0.5))
                terms.append(term.mid())
                error += term.rad()
                progress.advance()
            return acb_poly(terms), error

    def below(self, point: arb) -> arb:
        with precision(self.bits + SPARE_BITS + self.nodes // 2 + guard_bits(self.step)):
            point -= ball(self.centre)
            if point < self.low or point > self.high:
                return int(point > self.high) + within(sum(arb(each).exp() for each in self.log_tails))
            for nodes in (self.once("bulk", self._bulk_nodes), self.nodes):
                h = self.step * ((self.nodes - 0.5) / (nodes - 0.5))
                if (self.high - point).max(point - self.low) * h < 2 * arb.pi():
                    series, error = self.once(nodes, partial(self._series, nodes, h))
                    half = acb(0, -point.mid() * h / 2).exp()
                    moved = point.rad() * h * nodes  # no term changes faster than h
                    return 0.5 - (series(half * half) * half).imag + within(error + moved)
            return arb(0.5, 0.5)
