"""From the first patient to the last: the weight of every state in which a trial can end.

A state's probability is its weight, which does not depend on the true rates, times a binomial probability for each
arm. So one pass serves every pair of rates.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.paths.arithmetic import Arithmetic, Array, Flags, WideArray
from exactbeta.core.paths.plans import AllocationChances, ArmSizes, Plan
from exactbeta.progress import Progress

Verdicts: TypeAlias = Callable[[int, int], tuple[Flags, Flags]]
"""For the arms' sizes at an analysis: the states that stop without success, and those that stop with it."""

Layer: TypeAlias = dict[ArmSizes, Array]  # a number for every state with one total of patients


class Stop(Enum):
    FUTILITY = "futility"
    EFFICACY = "efficacy"
    FAILURE = "failure"
    SUCCESS = "success"

    @staticmethod
    def at(plan: Plan, t: int) -> tuple[Stop, Stop]:
        """The two ways to stop after t patients: without success, and with it."""
        return (Stop.FAILURE, Stop.SUCCESS) if t == plan.patients else (Stop.FUTILITY, Stop.EFFICACY)

    @property
    def succeeds(self) -> bool:
        return self in (Stop.EFFICACY, Stop.SUCCESS)


@dataclass(frozen=True, slots=True)
class Ending:
    """The states of given sizes that are reached and end in one way, row by row. Rows begin at `starts`."""

    sizes: ArmSizes
    end: Stop
    rows: NDArray[np.intp]
    starts: NDArray[np.intp]
    columns: NDArray[np.int16]
    weights: Array

    def table(self) -> Array:
        table = np.zeros((self.sizes[0] + 1, self.sizes[1] + 1), self.weights.dtype)
        table[np.repeat(self.rows, np.diff(self.starts, append=len(self.weights))), self.columns] = self.weights
        return table


@dataclass
class Endings:
    """Every way for a trial to end. In floats a weight has at most `roundings`, and a chance `floor_error` more."""

    arithmetic: Arithmetic
    factorials: WideArray
    items: list[Ending] = field(default_factory=list)
    roundings: float = 0
    floor_error: float = 0

    def binomials(self, p: Number, ns: Sequence[int]) -> Array:
        """C(n, s) p^s (1-p)^(n-s), with a row for each n; past s = n the entries mean nothing. 3n + 12 roundings."""
        most = max(ns)
        n, s = np.array(ns)[:, None], np.arange(most + 1)
        scaled = self.arithmetic.powers([p, 1 - p], most) / self.factorials[: most + 1, None]
        return (scaled[:, 0] * scaled[:, 1][np.maximum(n - s, 0)] * self.factorials[n]).positive()

    def choose(self, n: int) -> WideArray:
        """C(n, s), with 8 roundings."""
        return self.factorials[n : n + 1] / (self.factorials[: n + 1] * self.factorials[n::-1])

    def chances(self, rates: Sequence[Number]) -> Array:
        """The probability of each ending."""
        rows = []
        for arm, p in enumerate(rates):
            ns = sorted({ending.sizes[arm] for ending in self.items})
            rows.append(dict(zip(ns, self.binomials(p, ns))))
        found = np.empty(len(self.items), self.arithmetic.dtype)
        for k, ending in enumerate(self.items):
            u, v = rows[0][ending.sizes[0]], rows[1][ending.sizes[1]]
            found[k] = np.add.reduceat(ending.weights * v.take(ending.columns), ending.starts) @ u[ending.rows]
        return found

    def record(self, sizes: ArmSizes, end: Stop, states: Flags, weights: Array) -> None:
        reached = states & ~(weights == 0)  # a ball that may be 0 is neither equal nor unequal to it
        counts = reached.sum(axis=1)
        if len(rows := np.flatnonzero(counts)):
            starts, columns = (np.cumsum(counts) - counts)[rows], np.nonzero(reached)[1].astype(np.int16)
            self.items.append(Ending(sizes, end, rows, starts, columns, weights[reached]))


def first_layer(plan: Plan) -> int:
    """The patients from which a pass starts. With fixed sizes, every state at the first analysis has the weight 1."""
    return 0 if plan.rule else plan.analyses[0]


def work(plan: Plan) -> int:
    """The states that a pass visits."""
    return sum(map(plan.states, range(first_layer(plan), plan.patients + 1)))


def endings(plan: Plan, verdicts: Verdicts, arithmetic: Arithmetic) -> Endings:
    found = Endings(arithmetic, arithmetic.products(range(1, plan.patients + 1)))
    choose = cache(lambda n: found.choose(n).plain())
    layers = _adaptive(plan, found) if plan.rule else _fixed(plan, found)
    with Progress("every path", work(plan)) as progress:
        for t, layer in enumerate(layers, first_layer(plan)):
            for sizes, table in layer.items() if t in plan.analyses else ():
                weights = table / np.outer(*map(choose, sizes)) if plan.rule else table
                if plan.rule:
                    arithmetic.finish(weights)
                for end, states in zip(Stop.at(plan, t), verdicts(*sizes)):
                    found.record(sizes, end, states, weights)
                    table[states] = 0
            progress.advance(sum(table.size for table in layer.values()))
    return found


def _adaptive(plan: Plan, found: Endings) -> Iterator[Layer]:
    """The layers under a rule: an entry sums, over the paths to its state, the product of their allocation chances."""
    arithmetic, shares = found.arithmetic, AllocationChances(plan, found.arithmetic)
    layer = {(0, 0): arithmetic.table([1])[None]}
    for t in range(plan.patients):
        yield layer
        shapes = [(n1 + 1, n2 + 1) for n1, n2 in plan.sizes_after(t + 1)]
        stops = list(itertools.accumulate((rows * columns for rows, columns in shapes), initial=0))
        whole = np.zeros(stops[-1], arithmetic.dtype)
        tables = [whole[start:stop].reshape(shape) for start, stop, shape in zip(stops, stops[1:], shapes)]
        for (n1, n2), table in layer.items():
            first, second = shares.at_sizes(n1, n2)
            first, second = table * first, table * second
            tables[n1 + 1][1:] = first
            tables[n1 + 1][:-1] += first
            tables[n1][:, 1:] += second
            tables[n1][:, :-1] += second
        arithmetic.finish(whole)
        layer = dict(zip(plan.sizes_after(t + 1), tables))
        found.roundings += shares.roundings(t) + 4
    found.roundings += 18  # of the division by two binomial coefficients
    found.floor_error = 2 * plan.patients * shares.floor_error
    yield layer


def _fixed(plan: Plan, found: Endings) -> Iterator[Layer]:
    """The layers for fixed sizes: an entry is the chance of no stop yet, as the last patient is any one of the n."""
    arithmetic = found.arithmetic
    whole = arithmetic.table(range(plan.patients + 1))[:, None]
    (sizes,) = plan.sizes_after(first_layer(plan))
    table = np.tile(whole[1], (sizes[0] + 1, sizes[1] + 1))
    for t in range(first_layer(plan), plan.patients):
        yield {sizes: table}
        (following,) = plan.sizes_after(t + 1)
        arm = int(following[1] > sizes[1])
        n, old = following[arm], table.swapaxes(0, arm)
        table = np.zeros((following[0] + 1, following[1] + 1), arithmetic.dtype)
        new, fractions = table.swapaxes(0, arm), whole[1 : n + 1] / whole[n]
        new[1:] = old * fractions
        new[:-1] += old * fractions[::-1]
        arithmetic.finish(table)
        sizes = following
        found.roundings += 3
    yield {sizes: table}
