"""The CDF of a difference L of two variables, by the midpoint rule on its characteristic function.

With τ_k = (k + 1/2) h, the square wave Σ 2 sin(τ_k w) / (π (k + 1/2)) is the sign of w while |w| < 2π/h. Hence

    P(L < l) = 1/2 - Σ Im(φ(τ_k) exp(-i τ_k l)) / (π (k + 1/2)),

to within the chance that L is a whole period from l. If |φ(t)| ≤ M (τ/t)^m beyond the last node τ, the terms left out
total at most M/(π m). The error is absolute. The values of φ serve every l, so each step of a search is one polynomial.
"""

from __future__ import annotations

import math
from functools import cached_property

from flint import acb, acb_poly, arb

from exactbeta.core.differences.contrast_cdf.spectra import Spectrum
from exactbeta.core.numbers.conversions import LOG2, SPARE_BITS, ball, guard_bits, precision, slowdown, within
from exactbeta.progress import Progress

_MOST_NODES = 4000  # a sum of n terms on the unit circle needs n/2 spare bits, so its cost grows as n²
_GROWTH = 1.15  # of the node count from one try to the next: at most this much work is wasted
_MARGIN = 1.01  # of the period over the range, so that a point near an end of the range is still covered


class Inversion:
    """P(first - second < l) to within about 2^-bits. Nothing costly is done until it is used."""

    def __init__(self, first: Spectrum, second: Spectrum, bits: int) -> None:
        self.first, self.second, self.bits = first, second, bits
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

    @cached_property
    def _series(self) -> tuple[acb_poly, arb]:
        """The terms as exact coefficients, and all the errors together."""
        terms = []
        with precision(self.working), Progress("characteristic function", self.nodes) as progress:
            step, pi = arb(self.step), arb.pi()
            error = sum(arb(each).exp() for each in self.log_tails) + arb(self._log_cut()).exp()
            taus = [step * (k + 0.5) for k in range(self.nodes)]
            for k, (first, second) in enumerate(zip(self.first.values(taus), self.second.values(taus))):
                term = first * second.conjugate() / (pi * (k + 0.5))
                terms.append(term.mid())
                error += term.rad()
                progress.advance()
            return acb_poly(terms), error

    def below(self, point: arb) -> arb:
        series, error = self._series
        with precision(self.bits + SPARE_BITS + self.nodes // 2 + guard_bits(self.step)):
            point -= ball(self.first.centre - self.second.centre)
            if point < self.low:
                return within(error)
            if point > self.high:
                return 1 + within(error)
            if not point.rad() < (_MARGIN - 1) / 4 * (self.high - self.low):
                return arb(0.5, 0.5)
            half = acb(0, -point.mid() * self.step / 2).exp()
            moved = point.rad() * self.step * self.nodes  # no term changes faster than h
            return 0.5 - (series(half * half) * half).imag + within(error + moved)
