"""P(X > Y) and P(X < Y) in every state, each as its own sum of positive terms."""

from __future__ import annotations

import itertools
from functools import cache

import numpy as np

from exactbeta.core.arms.two_arms import greater
from exactbeta.core.exact.series import step_size
from exactbeta.core.numbers.conversions import sign
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths.arithmetic import FLOATS, FLOOR, Array, Scalar
from exactbeta.core.paths.posteriors import Likelihood, Posteriors, Tail

DEEP_FLOOR = 2.0**-690
"""The floor for two plain Betas. Times `FLOOR` it is still a float, and no trial with weak priors comes near it."""


class _Corners:
    """g(a, b + m, c + n, d) after m failures on X and n successes on Y: the least P(X > Y) at those sizes."""

    def __init__(self, x: Posteriors, i: int, y: Posteriors, j: int, patients: int, floor: float) -> None:
        self._shapes, self._arithmetic = (*x.prior.betas[i], *y.prior.betas[j]), x.arithmetic
        self._most, self._patients, self._floor = y.most, patients, floor
        self.row = cache(self._row)

    def _row(self, m: int) -> Array:
        """g for every n. Raising c takes h/c off g, where h = B(a+c, b+d)/(B(a, b) B(c, d))."""
        (a, b, c, d), scalar = self._shapes, self._arithmetic.scalar
        b, last = b + m, min(self._most, self._patients - m)
        h = scalar(Real.of(step_size(a, b, c, d)))
        own, both, pair, whole = map(scalar, (c, a + c, c + d, a + b + c + d))
        steps: list[Scalar] = []
        for n in range(last):
            steps.append(h / (own + n))
            h = steps[-1] * (both + n) * (pair + n) / (whole + n)
        least = scalar(greater(a, b, c + last, d))
        row = self._arithmetic.wide(itertools.accumulate(reversed(steps), initial=least)).plain()[::-1]
        return np.maximum(row, self._floor) if self._arithmetic is FLOATS else row


class _TwoBetas:
    """Turning one of X's failures into a success adds h (1/A + 1/B) to P(X > Y), with h as before that patient.

    h is a function of s₁, times one of s₂, times one of s₁ + s₂.
    """

    def __init__(self, x: Posteriors, i: int, y: Posteriors, j: int, patients: int, floor: float) -> None:
        (a, b), (c, d), arithmetic = x.prior.betas[i], y.prior.betas[j], x.arithmetic
        pooled = Likelihood(arithmetic, (a + c, b + d), patients)
        h = step_size(a, b, c, d)
        start, one = arithmetic.wide([arithmetic.scalar(Real.of(h))]), arithmetic.wide([arithmetic.scalar(1)])
        self._pooled = cache(lambda n: (pooled.row(n) * start).narrowed())
        self._x_steps = cache(lambda n: x.steps(i, n).narrowed()[:, None])
        self._y_steps = cache(lambda n: y.steps(j, n).narrowed())
        self._x = cache(lambda n: (one / x.likelihoods[i].row(n)).narrowed())
        self._y = cache(lambda n: (one / y.likelihoods[j].row(n)).narrowed())
        self._corners = _Corners(x, i, y, j, patients, floor), _Corners(y, j, x, i, patients, floor)
        self._dtype = arithmetic.dtype

    def at_sizes(self, n1: int, n2: int) -> tuple[Array, Array]:
        above, below = np.empty((2, n1 + 1, n2 + 1), self._dtype)
        above[0, n2], below[n1, 0] = self._corners[0].row(n1)[n2], self._corners[1].row(n2)[n1]
        if n2:
            pooled, steps, own = self._pooled(n1 + n2 - 1), self._y_steps(n2 - 1), self._x(n1)
            above[0, :n2] = (pooled[:n2] * steps * own[:1]).plain()
            below[n1, 1:] = (pooled[n1:] * steps * own[n1:]).plain()
            _accumulate(above[0, ::-1])
            _accumulate(below[n1])
        if n1:
            pooled = self._pooled(n1 + n2 - 1)[np.add.outer(np.arange(n1), np.arange(n2 + 1))]
            above[1:] = below[:-1] = (pooled * self._x_steps(n1 - 1) * self._y(n2)).plain()
            _accumulate(above)
            _accumulate(below[::-1])
        return above, below


def _accumulate(table: Array) -> None:
    np.add.accumulate(table, axis=0, out=table)


class OrderChances:
    """P(X > Y) and P(X < Y) for two independent arms, with at most `patients` between them."""

    def __init__(self, x: Posteriors, y: Posteriors, patients: int) -> None:
        self._x, self._y, self._patients = x, y, patients
        self.plain = all(len(arm.prior.weights) == len(arm.prior.betas) == 1 for arm in (x, y))
        self.floor = DEEP_FLOOR if self.plain else FLOOR
        pairs = itertools.product(range(len(x.prior.betas)), range(len(y.prior.betas)))
        self._pairs = {(i, j): _TwoBetas(x, i, y, j, patients, self.floor) for i, j in pairs}
        self._x_tails, self._y_tails = _against_points(x, y), _against_points(y, x)
        signs = [[sign(p - q) for q in y.prior.points] for p in x.prior.points]
        self._signs = np.array(signs, int).reshape(len(x.prior.points), len(y.prior.points))

    def roundings(self, n: int) -> int:
        """The most roundings in a probability after n patients: a term has under 40, and then come the sums."""
        x, y = self._x, self._y
        if self.plain:
            return n + 40
        sums = 5 * self._patients if self._x_tails or self._y_tails else n
        return sums + 40 + 2 * (x.roundings + y.roundings) + len(self._pairs)

    def at_sizes(self, n1: int, n2: int, tie: Array) -> tuple[Array, Array]:
        """P(X > Y) and P(X < Y). The chance of a tie is shared between them in the two proportions given."""
        if self.plain:
            return self._pairs[0, 0].at_sizes(n1, n2)
        u, v = self._x.weights(n1), self._y.weights(n2)
        u_points, v_points = u[:, len(self._x.prior.betas) :], v[:, len(self._y.prior.betas) :]
        found = np.zeros((2, n1 + 1, n2 + 1), self._x.arithmetic.dtype)
        for (i, j), pair in self._pairs.items():
            found += np.outer(u[:, i], v[:, j]) * np.array(pair.at_sizes(n1, n2))
        for k, side in enumerate((1, -1)):
            for i, tails in enumerate(self._x_tails):
                found[k] += u[:, i, None] * tails[k].row(n1) @ v_points.T
            for j, tails in enumerate(self._y_tails):
                found[k] += u_points @ (v[:, j, None] * tails[1 - k].row(n2)).T
            if self._signs.size:
                found[k] += (
                    u_points @ np.where(self._signs == 0, tie[k], np.where(self._signs == side, 1, 0)) @ v_points.T
                )
        if self._x.arithmetic is FLOATS:
            FLOATS.finish(found)
        return found[0], found[1]


def _against_points(arm: Posteriors, other: Posteriors) -> list[list[Tail]]:
    """For each of the arm's Betas, its chances of lying above and below the other arm's point masses."""
    betas = range(len(arm.prior.betas) if other.prior.points else 0)
    return [[Tail(arm, i, other.prior.points, above) for above in (True, False)] for i in betas]
