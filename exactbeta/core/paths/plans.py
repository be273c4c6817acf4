"""Where each patient goes: by fixed sizes, or by a rule that looks at the outcomes so far."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from exactbeta.core.numbers.conversions import HALF, Number, sign
from exactbeta.core.paths.arithmetic import FLOATS, Arithmetic, Array, Fractions, Scalar
from exactbeta.core.paths.order import OrderChances
from exactbeta.core.paths.posteriors import ArmPrior, Posteriors

ArmSizes: TypeAlias = tuple[int, int]
"""The patients on each arm."""

State: TypeAlias = tuple[tuple[int, int], ...]
"""Each arm's successes and failures."""

TOO_CLOSE = 1e-8
"""A float this near a value that it is compared with decides nothing. Its error is below a tenth of that."""

_POW = 8  # roundings allowed to NumPy's power function, whose slowest variant promises four units in the last place
_EXPONENT = 240  # those that a rounded exponent adds: the logarithm of any share above the floor is smaller


@dataclass(frozen=True)
class AllocationRule:
    """How patients are allocated: `name` is thompson, greedy or equal. The first `burn_in` go by a fair coin."""

    name: str
    burn_in: int = 0
    power: Number = 1
    clip: Number = 0
    highest: bool = True

    def is_coin(self, patients: int) -> bool:
        """Whether a fair coin allocates the patient who follows that many."""
        return self.name == "equal" or patients < self.burn_in or self.power == 0 or self.clip == HALF


@dataclass(frozen=True)
class Plan:
    """A trial to run. `analyses` has its patients at each look and the end; with no `rule`, `stages` has each arm's."""

    priors: tuple[ArmPrior, ArmPrior]
    analyses: tuple[int, ...]
    rule: AllocationRule | None
    stages: tuple[ArmSizes, ...] = ()

    @property
    def patients(self) -> int:
        return self.analyses[-1]

    @cached_property
    def _route(self) -> list[ArmSizes]:
        """The fixed sizes after each patient. Order between two analyses makes no difference, so arm 1 goes first."""
        route = [(0, 0)]
        for n1, n2 in self.stages:
            m1, m2 = route[-1]
            route += [(n, m2) for n in range(m1 + 1, n1 + 1)] + [(n1, n) for n in range(m2 + 1, n2 + 1)]
        return route

    def sizes_after(self, t: int) -> list[ArmSizes]:
        """The ways in which t patients can be split between the arms."""
        return [(n, t - n) for n in range(t + 1)] if self.rule else [self._route[t]]

    def states(self, t: int) -> int:
        return sum((n1 + 1) * (n2 + 1) for n1, n2 in self.sizes_after(t))

    def posteriors(self, arithmetic: Arithmetic) -> tuple[Posteriors, Posteriors]:
        n1, n2 = (self.patients, self.patients) if self.rule else self.stages[-1]
        return Posteriors(arithmetic, self.priors[0], n1), Posteriors(arithmetic, self.priors[1], n2)


class AllocationChances:
    """The chances that a rule sends the next patient to each of two arms."""

    def __init__(self, plan: Plan, arithmetic: Arithmetic) -> None:
        assert plan.rule
        self._plan, self._rule, self._arithmetic = plan, plan.rule, arithmetic
        self.arms = plan.posteriors(arithmetic)
        self._halves = arithmetic.table([HALF, HALF])
        self._exact_mean = cache(self._mean)
        self.floor_error = 0.0
        """The most by which a floor has moved any share so far, beyond the floor itself."""

    @cached_property
    def _order(self) -> OrderChances:
        return OrderChances(*self.arms, self._plan.patients)

    def roundings(self, t: int) -> float:
        rule = self._rule
        if rule.is_coin(t) or rule.name == "greedy":
            return 2
        count = self._order.roundings(t)
        if rule.power == 1:
            return count
        of_exponent = 0 if float(rule.power) == rule.power else _EXPONENT
        return 2 * (float(rule.power) * count + _POW + of_exponent) + 2

    def at_sizes(self, n1: int, n2: int) -> tuple[Array, Array]:
        rule = self._rule
        if rule.is_coin(n1 + n2):
            coin = np.broadcast_to(self._halves[:1], (n1 + 1, n2 + 1))
            return coin, coin
        first, second = self._greedy(n1, n2) if rule.name == "greedy" else self._thompson(n1, n2)
        if rule.clip:
            first, second = (self._arithmetic.clipped(share, rule.clip) for share in (first, second))
        return (first, second) if rule.highest else (second, first)

    def _thompson(self, n1: int, n2: int) -> tuple[Array, Array]:
        above, below = self._order.at_sizes(n1, n2, self._halves)
        if (power := self._rule.power) == 1:
            return above, below
        if power < 1 and self._arithmetic is FLOATS:
            doubtful = self._order.floor * 2.0**100  # above this, the floors are lost in one rounding
            if any(((q > 0) & (q < doubtful)).any() for q in (above, below)):
                self.floor_error = 4 * doubtful ** float(power)
        above, below = (self._arithmetic.raised(q, power) for q in (above, below))
        return above / (above + below), below / (above + below)

    @cached_property
    def _floats(self) -> tuple[Posteriors, Posteriors]:
        return self._plan.posteriors(FLOATS)

    @cached_property
    def _fractions(self) -> tuple[Posteriors, Posteriors]:
        return self._plan.posteriors(Fractions(np.inf))

    def _mean(self, arm: int, s: int, f: int) -> Scalar:
        own = self._fractions[arm]
        return own.marginal(s + 1, f) / own.marginal(s, f)

    def _greedy(self, n1: int, n2: int) -> tuple[Array, Array]:
        lead = np.subtract.outer(self._floats[0].means(n1)[0], self._floats[1].means(n2)[0])
        signs = np.sign(lead).astype(int)
        for s1, s2 in np.argwhere(abs(lead) < TOO_CLOSE).tolist():
            gap = self._exact_mean(0, s1, n1 - s1) - self._exact_mean(1, s2, n2 - s2)
            signs[s1, s2] = sign(gap)
        return self._by_sign[signs], self._by_sign[-signs]

    @cached_property
    def _by_sign(self) -> Array:
        return self._arithmetic.table([HALF, 1, 0])
