"""One arm's prior, and its posterior after every number of successes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers.conversions import Number, Shapes
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths.arithmetic import Arithmetic, Array, Index, Scalar, WideArray


@dataclass(frozen=True)
class ArmPrior:
    """A mixture of Beta distributions and point masses. `weights` has those of the Betas first."""

    weights: tuple[Number, ...]
    betas: tuple[Shapes, ...]
    points: tuple[Number, ...] = ()


class Likelihood:
    """The chance that one component gives to a sequence of s successes and f failures.

    It is (a)_s (b)_f / (a+b)_(s+f) for a Beta, and p^s (1-p)^f for a point mass. In floats it has 8 roundings.
    """

    def __init__(self, arithmetic: Arithmetic, part: Shapes | Number, most: int) -> None:
        if isinstance(part, tuple):
            factors = [[x + k for k in range(most)] for x in (*part, sum(part))]
        else:
            factors = [[x] * most for x in (part, 1 - part, 1)]
        self._successes, self._failures, self._patients = map(arithmetic.products, factors)

    def at(self, s: Index, f: Index, n: Index) -> WideArray:
        return self._successes[s] * self._failures[f] / self._patients[n]

    def row(self, n: int) -> WideArray:
        """The chance of a sequence of n patients, for s from 0 to n."""
        return self.at(slice(n + 1), slice(n, None, -1), slice(n, n + 1))


class Posteriors:
    """One arm's posteriors, as tables with a row for each number of successes among n patients, up to `most`."""

    def __init__(self, arithmetic: Arithmetic, prior: ArmPrior, most: int) -> None:
        self.arithmetic, self.prior, self.most = arithmetic, prior, most
        parts: list[Shapes | Number] = [*prior.betas, *prior.points]
        self.likelihoods = [Likelihood(arithmetic, part, most) for part in parts]
        self._prior = arithmetic.wide(map(arithmetic.scalar, prior.weights))
        self._shapes = [[arithmetic.table(x + k for k in range(most + 1)) for x in beta] for beta in prior.betas]
        self.weights, self.means = cache(self._weights), cache(self._means)

    @property
    def roundings(self) -> int:
        """The most roundings in a weight or a mean."""
        return 40 + 2 * len(self.prior.weights)

    def shapes(self, i: int, n: int) -> tuple[Array, Array]:
        """The posterior shapes of the i-th Beta."""
        a, b = self._shapes[i]
        return a[: n + 1], b[n::-1]

    def _weights(self, n: int) -> Array:
        """The posterior weights, with a column for each component."""
        sizes = [likelihood.row(n) * self._prior[i : i + 1] for i, likelihood in enumerate(self.likelihoods)]
        return self.arithmetic.in_proportion(sizes)

    def _means(self, n: int) -> tuple[Array, Array]:
        """The next patient's chances of success and of failure."""
        count, weights = len(self.prior.betas), self.weights(n)
        success = weights[:, count:] @ self.arithmetic.table(self.prior.points)
        failure = weights[:, count:] @ self.arithmetic.table(1 - p for p in self.prior.points)
        for i in range(count):
            a, b = self.shapes(i, n)
            share = weights[:, i] / (a + b)
            success, failure = success + share * a, failure + share * b
        return success, failure

    def marginal(self, s: int, f: int) -> Scalar:
        """The prior's chance of one sequence of s successes and f failures; not in floats, where it can underflow."""
        chances = [part.at(slice(s, s + 1), slice(f, f + 1), slice(s + f, s + f + 1)) for part in self.likelihoods]
        return np.concatenate([chance.mantissa for chance in chances]) @ self._prior.mantissa

    def steps(self, i: int, n: int) -> WideArray:
        """(1/A + 1/B) B(a, b)/B(A, B) for the i-th Beta, whose shapes have gone from a and b to A and B."""
        a, b = self.shapes(i, n)
        return WideArray((a + b) / (a * b)) / self.likelihoods[i].row(n)


class Tail:
    """P(θ < x), or P(θ > x) if `above`, for one Beta component and several x.

    With h = x^A (1-x)^B / B(A, B), raising A takes h/A off the CDF and raising B adds h/B. So each tail is its least
    value, at the end of the trial, plus positive steps. In floats it has at most 5 × `most` + 40 roundings.
    """

    def __init__(self, arm: Posteriors, i: int, xs: Sequence[Number], above: bool) -> None:
        (a, b), most, arithmetic = arm.prior.betas[i], arm.most, arm.arithmetic
        self._arm, self._i, self._above = arm, i, above
        self._up, self._down = arithmetic.powers(xs, most), arithmetic.powers([1 - x for x in xs], most)
        heights = [gammas((a + b,), (a, b), [(x, a), (1 - x, b)]) if 0 < x < 1 else 0 for x in xs]
        self._h = arithmetic.wide(arithmetic.scalar(Real.of(h)) for h in heights)[None, :]
        n = np.arange(most)
        if above:
            least = [one_arm.cdf(b + most, a, 1 - x) for x in xs]
            own = arm.likelihoods[i].at(0 * n, n, n) * WideArray(arm.shapes(i, most)[1][:0:-1])
        else:
            least = [one_arm.cdf(a + most, b, x) for x in xs]
            own = arm.likelihoods[i].at(n, 0 * n, n) * WideArray(arm.shapes(i, most)[0][:-1])
        steps = ((self._down if above else self._up)[:most] * self._h / own[:, None]).plain()
        self._ends = np.cumsum([arithmetic.table(least), *steps[::-1]], axis=0)[::-1]

    def row(self, n: int) -> Array:
        """The tails after n patients: a row for each number of successes, and a column for each x."""
        if n == 0:
            return self._ends[:1]
        steps = (self._up[:n] * self._down[n - 1 :: -1] * self._h * self._arm.steps(self._i, n - 1)[:, None]).plain()
        order = 1 if self._above else -1
        return np.cumsum(np.concatenate([self._ends[n : n + 1], steps[::order]]), axis=0)[::order]


class Cdf:
    """P(θ ≤ x), or P(θ < x) if `strict`, under the whole posterior."""

    def __init__(self, arm: Posteriors, xs: Sequence[Number], strict: bool) -> None:
        inside = [min(1, max(0, x)) for x in xs]
        self._arm, self._tails = arm, [Tail(arm, i, inside, False) for i in range(len(arm.prior.betas))]
        masses = [[p < x if strict else p <= x for x in xs] for p in arm.prior.points]
        self._masses = np.array(masses, bool).reshape(len(masses), len(xs))

    def row(self, n: int) -> Array:
        weights = self._arm.weights(n)
        found: Array = weights[:, len(self._tails) :] @ self._masses
        for i, tail in enumerate(self._tails):
            found += weights[:, i, None] * tail.row(n)
        return found
