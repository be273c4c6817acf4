"""From the last patient to the first: the predictive probability that a trial which runs to its end succeeds."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from flint import fmpq

from exactbeta.core.paths.arithmetic import Arithmetic, Array, Flags
from exactbeta.core.paths.forward import Layer
from exactbeta.core.paths.plans import AllocationChances, Plan, State
from exactbeta.core.paths.posteriors import Posteriors

Wins: TypeAlias = Callable[[int, int], Flags]
"""For the arms' sizes at the end of the trial, the states that succeed."""

START: State = (0, 0), (0, 0)


def futures(arm: Posteriors, s: int, f: int) -> list[fmpq]:
    """The predictive probability of each number of successes among the arm's remaining patients."""
    m, so_far = arm.most - s - f, arm.marginal(s, f)
    return [math.comb(m, k) * arm.marginal(s + k, f + m - k) / so_far for k in range(m + 1)]


def by_futures(arms: tuple[Posteriors, Posteriors], wins: Flags, state: State) -> fmpq:
    """The predictive probability for fixed sizes, exactly. A row's wins lie in runs, so it needs few partial sums."""
    u, v = (futures(arm, *counts) for arm, counts in zip(arms, state))
    (s1, _), (s2, _) = state
    sums = np.cumsum([fmpq(0), *v])
    edges = np.diff(wins[s1 : s1 + len(u), s2 : s2 + len(v)].astype(np.int8), prepend=0, append=0)
    return sum((u[i] * sums[j] * -int(edges[i, j]) for i, j in np.argwhere(edges)), fmpq(0))


class Backward:
    """The predictive probability in every state that can follow `start`. In floats it is out by at most `error`."""

    def __init__(self, plan: Plan, wins: Wins, arithmetic: Arithmetic, start: State = START) -> None:
        self._plan, self._wins, self._arithmetic, self._start = plan, wins, arithmetic, start
        self._shares = AllocationChances(plan, arithmetic) if plan.rule else None
        self._arms = self._shares.arms if self._shares else plan.posteriors(arithmetic)
        self.error = 0.0

    def _window(self, n1: int, n2: int) -> tuple[slice, slice]:
        (s1, f1), (s2, f2) = self._start
        return slice(s1, n1 - f1 + 1), slice(s2, n2 - f2 + 1)

    def _sizes_after(self, t: int) -> list[tuple[int, int]]:
        m1, m2 = map(sum, self._start)
        return [(n1, n2) for n1, n2 in self._plan.sizes_after(t) if n1 >= m1 and n2 >= m2]

    def layers(self, until: int) -> Iterator[tuple[int, Layer]]:
        values, end = self._arithmetic.table([0, 1]), self._plan.patients
        layer = {
            sizes: values[self._wins(*sizes)[self._window(*sizes)].astype(int)] for sizes in self._sizes_after(end)
        }
        for t in reversed(range(until, end)):
            layer = {sizes: self._before(layer, *sizes) for sizes in self._sizes_after(t)}
            for table in layer.values():
                self._arithmetic.finish(table)
            self.error += (sum(arm.roundings for arm in self._arms) + 4) * 2.0**-52
            if self._shares:
                self.error += self._shares.roundings(t) * 2.0**-52 + 2 * self._shares.floor_error
            yield t, layer

    def _before(self, later: Layer, n1: int, n2: int) -> Array:
        window = self._window(n1, n2)
        if self._shares is None:
            return self._if_on(int((n1, n2 + 1) in later), later, n1, n2)
        first, second = (share[window] for share in self._shares.at_sizes(n1, n2))
        return np.asarray(first * self._if_on(0, later, n1, n2) + second * self._if_on(1, later, n1, n2))

    def _if_on(self, arm: int, later: Layer, n1: int, n2: int) -> Array:
        """The probability if the next patient goes to that arm."""
        rows = self._window(n1, n2)[arm]
        success, failure = (chance[rows, None] for chance in self._arms[arm].means((n1, n2)[arm]))
        after = later[n1 + 1 - arm, n2 + arm].swapaxes(0, arm)
        return np.asarray(success * after[1:] + failure * after[:-1]).swapaxes(0, arm)
