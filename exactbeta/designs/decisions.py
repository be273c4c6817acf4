"""What a trial decides in each state. Floats settle the clear cases, and exact values all the others."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from exactbeta import limits
from exactbeta.core.numbers import enclosed, rounding
from exactbeta.core.numbers.conversions import Number, precision
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths import backward
from exactbeta.core.paths.arithmetic import BALLS, BITS, FLOATS, Arithmetic, Array, Flags, Fractions, NoFraction
from exactbeta.core.paths.plans import TOO_CLOSE, ArmSizes, State
from exactbeta.core.paths.posteriors import Posteriors
from exactbeta.core.paths.regions import Edge, ProbabilityBounds, Region
from exactbeta.errors import UndecidedError
from exactbeta.model import questions as q
from exactbeta.model.questions.planning import Aim, Protocol
from exactbeta.progress import Progress

Signs = NDArray[np.int_]

_EARLY = 0.3  # of the trial, within which a state can lead to so many others that one pass should serve all ties
_TIE_BUDGET = 30 * limits.EXACT_BY_DEFAULT  # nominal seconds for one tie, which nothing but fractions can settle


def region_of(event: Aim) -> Region:
    """The true rates at which the event holds."""
    match event:
        case q.Compare(_, above, strict, ratio, margin):
            edge = Edge(ratio, margin, strict != above)
            return Region(edge, None) if above else Region(None, edge)
        case q.Within():
            return _between(event, lambda t, inclusive: Edge(0, t, inclusive))
        case q.Band():
            base = event.on_base()
            return _between(base, lambda t, inclusive: _edge(base.of.scale, t, inclusive), base.outside)
        case _:
            assert_never(event)


def _between(event: q.Within | q.Band, edge: Callable[[Number, bool], Edge], outside: bool = False) -> Region:
    low = None if event.low is None else edge(event.low, not event.strict_low)
    return Region(low, None if event.high is None else edge(event.high, event.strict_high), outside)


def _edge(scale: str, t: Number, inclusive: bool) -> Edge:
    if scale == "difference":
        return Edge(1, t, inclusive)
    return Edge(t, 0, inclusive, odds=scale == "odds ratio" and t != 1) if t > 0 else Edge(0, t, inclusive)


def _signs(bounds: tuple[Array, Array], level: Number, sizes: ArmSizes, exactly: Callable[[State], Real]) -> Signs:
    """For each state, whether its probability is above the level (1), below it (-1), or equal to it."""
    signs = np.where(bounds[0] > float(level), 1, np.where(bounds[1] < float(level), -1, 0))
    for s1, s2 in np.argwhere(signs == 0).tolist():
        state = (s1, sizes[0] - s1), (s2, sizes[1] - s2)
        try:
            signs[s1, s2] = rounding.sign(exactly(state) - level)
        except UndecidedError:
            counts = " and ".join(f"{s} of {s + f}" for s, f in state if s + f)
            raise UndecidedError(
                f"after {counts} the probability cannot be told from {level}, nor proved equal to it; "
                "move that threshold a little"
            ) from None
    return np.asarray(signs)


class Decisions:
    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self._plan, self.region = protocol, protocol.plan, region_of(protocol.event)
        self._wins: dict[ArmSizes, Flags] = {}

    @cached_property
    def _floats(self) -> ProbabilityBounds:
        return ProbabilityBounds(self._plan, self.region)

    def posterior(self, state: State) -> Real:
        return self.protocol.in_state(state).value()

    def _bounds(self, n1: int, n2: int) -> tuple[Array, Array]:
        with precision(BITS):
            low, high = self._floats.at_sizes(n1, n2)
        return low - TOO_CLOSE, high + TOO_CLOSE

    def wins(self, n1: int, n2: int) -> Flags:
        """The states that succeed at the end."""
        if (n1, n2) not in self._wins:
            self._wins[n1, n2] = _signs(self._bounds(n1, n2), self.protocol.threshold, (n1, n2), self.posterior) > 0
        return self._wins[n1, n2]

    def verdicts(self, n1: int, n2: int) -> tuple[Flags, Flags]:
        """At a look or at the end: the states that stop without success, and those that stop with it."""
        if n1 + n2 == self._plan.patients:
            return ~self.wins(n1, n2), self.wins(n1, n2)
        if self.protocol.monitor == "posterior":
            return self._stops(self._bounds(n1, n2), (n1, n2), self.posterior)
        bits = np.unpackbits(self._predictive_stops[n1, n2], count=2 * (n1 + 1) * (n2 + 1))
        futile, effective = bits.view(bool).reshape(2, n1 + 1, n2 + 1)
        return futile, effective

    def _stops(
        self, bounds: tuple[Array, Array], sizes: ArmSizes, exactly: Callable[[State], Real]
    ) -> tuple[Flags, Flags]:
        low, high, never = self.protocol.futility, self.protocol.efficacy, np.zeros(bounds[0].shape, bool)
        futile = never if low is None or low == 0 else _signs(bounds, low, sizes, exactly) < 0
        return futile, never if high is None or high == 1 else _signs(bounds, high, sizes, exactly) > 0

    @cached_property
    def _predictive_stops(self) -> dict[ArmSizes, NDArray[np.uint8]]:
        """The verdicts of predictive monitoring, packed as bits since a look after every patient keeps every state."""
        plan, found = self._plan, {}
        first, looks = plan.analyses[0], set(plan.analyses)
        with precision(BITS), Progress("predictions", sum(map(plan.states, range(first, plan.patients)))) as progress:
            walk = backward.Backward(plan, self.wins, FLOATS)
            for t, layer in walk.layers(first):
                for sizes, table in layer.items() if t in looks else ():
                    bounds = table - walk.error, table + walk.error
                    found[sizes] = np.packbits(self._stops(bounds, sizes, self.predictive))
                progress.advance(plan.states(t))
        return found

    @cached_property
    def in_fractions(self) -> tuple[Posteriors, Posteriors]:
        return self._plan.posteriors(Fractions(math.inf))

    def futures(self, state: State) -> tuple[list[Real], list[Real], Flags]:
        """With fixed sizes: the chance of each count of further successes on each arm, and the pairs that succeed."""
        u, v = ([Real(p) for p in backward.futures(arm, *counts)] for arm, counts in zip(self.in_fractions, state))
        (s1, _), (s2, _) = state
        return u, v, self.wins(*self._plan.stages[-1])[s1 : s1 + len(u), s2 : s2 + len(v)]

    def predictive(self, state: State) -> Real:
        """The chance of success at the end, if no look stops the trial. With fixed sizes it is a fraction."""
        if self._plan.rule is None:
            return Real(backward.by_futures(self.in_fractions, self.wins(*self._plan.stages[-1]), state))
        try:
            if (n := sum(map(sum, state))) < _EARLY * self._plan.patients:
                (s1, f1), (s2, _) = state
                return Real.of(self._early_fractions[s1 + f1, n - s1 - f1][s1, s2])
            return Real.of(self._walked_back(Fractions(_TIE_BUDGET), state).item())
        except NoFraction:
            with precision(BITS):
                return enclosed.of_ball(self._walked_back(BALLS, state).item())

    @cached_property
    def _early_fractions(self) -> dict[ArmSizes, Array]:
        plan, walk = self._plan, backward.Backward(self._plan, self.wins, Fractions(_TIE_BUDGET))
        layers = (layer for t, layer in walk.layers(plan.analyses[0]) if t < _EARLY * plan.patients)
        return {sizes: table for layer in layers for sizes, table in layer.items()}

    def _walked_back(self, arithmetic: Arithmetic, state: State) -> Array:
        n1, n2 = map(sum, state)
        for _, layer in backward.Backward(self._plan, self.wins, arithmetic, state).layers(n1 + n2):
            table = layer.get((n1, n2))
        assert table is not None
        return table
