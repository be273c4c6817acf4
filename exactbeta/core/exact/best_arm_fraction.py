"""The chance that an arm is highest, as a fraction, where the other arms' CDFs are polynomials."""

from __future__ import annotations

import math
from collections.abc import Sequence

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import Shapes

_Products = dict[tuple[int, ...], fmpz_poly]

_SHORT_RUN = 24  # terms that a plain loop sums faster than splitting does


def _tail_polynomial(a: int, b: int) -> fmpz_poly:
    """Σ_{k<b} C(n, a+k) t^k with n = a+b-1. At t = x/(1-x), the CDF is t^a (1-x)^n times this."""
    coefficient = fmpz.bin_uiui(a + b - 1, a)
    coefficients = []
    for k in range(b):
        coefficients.append(coefficient)
        coefficient = coefficient * (b - 1 - k) // (a + 1 + k)
    return fmpz_poly(coefficients)


class ByOdds:
    """q_j for integer shapes: its integrand is Σ_k c_k x^(A+k-1) (1-x)^(N-A-k), a sum of Beta integrals."""

    def __init__(self, arms: Sequence[Shapes]) -> None:
        self.arms = [(int(a), int(b)) for a, b in arms]
        self.tails = [_tail_polynomial(a, b) for a, b in self.arms]
        self._kept: _Products = {}

    def _rivals(self, j: int) -> fmpz_poly:
        """The product of the other arms' tails. They are mostly the last arm's rivals too, so its parts are reused."""
        earlier, made = self._kept, _Products()

        def product(arms: tuple[int, ...]) -> fmpz_poly:
            if (half := len(arms) // 2) == 0:
                return self.tails[arms[0]]
            made[arms] = earlier[arms] if arms in earlier else product(arms[:half]) * product(arms[half:])
            return made[arms]

        rivals = (*range(j), *range(j + 1, len(self.arms)))
        whole = product(rivals)
        made.pop(rivals, None)
        self._kept = made
        return whole

    def __call__(self, j: int) -> fmpq:
        a, b = self.arms[j]
        weights = self._rivals(j).coeffs()
        first = sum(a for a, _ in self.arms)
        second = sum(a + b - 1 for a, b in self.arms) + 1 - first
        _, q, t = _weighted_run(weights, first, second - 1, 0, len(weights))
        # B(first, second) / B(a, b)
        above, below = fmpz.bin_uiui(a + b - 1, a) * a, fmpz.bin_uiui(first + second - 1, first) * first
        return fmpq(t * above, q * below)


def _weighted_run(weights: list[fmpz], up: int, down: int, start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
    """Binary splitting of Σ weights[k] r_k, where r_(k+1)/r_k = (up+k)/(down-k); returns (P, Q, T)."""
    if stop - start <= _SHORT_RUN:
        above, common, t = 1, 1, fmpz(0)
        for k in range(start, stop):
            below = (down - k) or 1  # the ratio after the last term is never used
            t = (t + weights[k] * above) * below
            above *= up + k
            common *= below
        return fmpz(above), fmpz(common), t
    middle = (start + stop) // 2
    p, q, t = _weighted_run(weights, up, down, start, middle)
    p2, q2, t2 = _weighted_run(weights, up, down, middle, stop)
    return p * p2, q * q2, t * q2 + t2 * p


class ByMoments:
    """q_j where one arm has fractional shapes: given its rate q_j is a polynomial, averaged through the moments."""

    def __init__(self, arms: Sequence[Shapes], odd: int) -> None:
        self.arms, self.odd = arms, odd
        self.cdfs = {j: polynomials.cdf(*arm) for j, arm in enumerate(arms) if j != odd}

    def __call__(self, j: int) -> fmpq:
        given = math.prod((cdf for i, cdf in self.cdfs.items() if i != j), start=fmpq_poly([1]))
        if j != self.odd:
            area = (given * self.cdfs[j].derivative()).integral()
            given = area(1) - area
        return polynomials.expectation(given, *self.arms[self.odd])
