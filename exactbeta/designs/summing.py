"""A design's numbers at true rates: which arithmetic gives them, and what each is the expectation of."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import cached_property

from exactbeta import limits
from exactbeta.core.numbers import enclosed
from exactbeta.core.numbers.conversions import Number, height_bits, precision
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.paths import forward
from exactbeta.core.paths.arithmetic import BALLS, BITS, FLOATS, Fractions, NoFraction
from exactbeta.core.paths.expectations import Expectations
from exactbeta.core.paths.forward import Ending, Endings, Stop
from exactbeta.designs.decisions import Decisions
from exactbeta.errors import LimitError
from exactbeta.model.questions.planning import Protocol

_SMALL = 11_000  # states: those of 20 adaptive patients, whose fractions take a fraction of a second
_BALL_STATES = 5_000_000  # those of 100 adaptive patients, which take half a minute in balls
_ENOUGH_BITS = 31  # nine digits
_ON_REQUEST = 100 * limits.EXACT_BY_DEFAULT  # nominal seconds; the cost is known only as the fractions grow


class Sums:
    """The passes over a design, each made at most once."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self.plan, self.decisions = protocol, protocol.plan, Decisions(protocol)
        self.work = forward.work(self.plan)
        levels = protocol.threshold, protocol.monitor, protocol.futility, protocol.efficacy
        self.definition = self.plan, self.decisions.region, levels
        """All that the design's numbers depend on."""
        self._fractions: Endings | None = None
        self._tried = 0.0

    def __reduce__(self) -> tuple[object, ...]:
        return Sums, (self.protocol,)

    @cached_property
    def floats(self) -> Endings:
        with precision(BITS):
            return forward.endings(self.plan, self.decisions.verdicts, FLOATS)

    @cached_property
    def balls(self) -> Endings:
        with precision(BITS):
            return forward.endings(self.plan, self.decisions.verdicts, BALLS)

    def fractions(self, budget: float, rates: tuple[Number, Number]) -> Endings | None:
        """The endings in fractions, if both the pass and its sum at these rates are affordable."""
        plan = self.plan
        with contextlib.suppress(NoFraction):
            # Thompson's fractions gain about as many bits with each patient as there have been patients.
            grows = plan.rule and plan.rule.name == "thompson" and not plan.rule.is_coin(plan.patients - 1)
            Fractions(budget).spend(self.work, plan.patients**2 / 2 if grows else plan.patients)
            Fractions(budget).spend(plan.states(plan.patients), plan.patients * height_bits(*rates))
            if self._fractions is None and budget > self._tried:
                self._tried = budget
                self._fractions = forward.endings(plan, self.decisions.verdicts, Fractions(budget))
            return self._fractions
        return None

    def first_choice(self, rates: tuple[Number, Number], exact: bool | None) -> Endings:
        if exact:
            if (found := self.fractions(_ON_REQUEST, rates)) is None:
                raise LimitError(
                    "this design has no fractions that can be computed: either it is too large, or a fractional power "
                    "or shape makes its allocation irrational; leave out exact=True"
                )
            return found
        if exact is False or self.work > _SMALL:
            return self.floats
        return self.fractions(limits.EXACT_BY_DEFAULT, rates) or self.balls


class AtRates:
    """A design's chances and expected sizes at one pair of true rates, as plain values."""

    def __init__(self, sums: Sums, truth: tuple[Number, ...], exact: bool | None) -> None:
        self._sums, self._rates = sums, (truth[0], sum(truth[1:]))
        self._endings = sums.first_choice(self._rates, exact)
        self._totals = self._totals_of(self._endings)
        self._refinable = exact is None and self._endings.arithmetic is FLOATS and sums.work <= _BALL_STATES

    def _totals_of(self, endings: Endings) -> Expectations:
        with precision(BITS):
            return Expectations(endings, self._rates)

    def _expected(self, name: object, quantity: Callable[[Ending], int]) -> Real:
        """A quantity's mean over the endings. Balls take over where floats leave too few digits, as below 1e-70."""
        with precision(BITS):
            value = self._totals.expected([quantity(ending) for ending in self._endings.items])
        if value.is_rational or not self._refinable or value.ball(BITS).rel_accuracy_bits() >= _ENOUGH_BITS:
            return enclosed.defined_by((self._sums.definition, self._rates, name), value)
        self._endings, self._refinable = self._sums.balls, False
        self._totals = self._totals_of(self._endings)
        return self._expected(name, quantity)

    def chance(self, *ends: Stop) -> Real:
        return self._expected(ends, lambda ending: int(ending.end in ends))

    def success(self) -> Real:
        return self.chance(Stop.EFFICACY, Stop.SUCCESS)

    def chance_at(self, t: int, end: Stop) -> Real:
        return self._expected((t, end), lambda ending: int(ending.end is end and sum(ending.sizes) == t))

    @cached_property
    def patients(self) -> Real:
        return self._expected("patients", lambda ending: sum(ending.sizes))

    @cached_property
    def allocated(self) -> tuple[Real, Real]:
        plan, (p1, p2) = self._sums.plan, self._rates
        alike = plan.priors[0] == plan.priors[1] and p1 == p2 and len(plan.analyses) == 1
        if plan.rule and (alike or plan.rule.is_coin(plan.patients - 1)):
            return self.patients / 2, self.patients / 2
        first = self._expected("first arm", lambda ending: ending.sizes[0])
        return first, self._expected("second arm", lambda ending: ending.sizes[1])

    def successes(self) -> Real:
        """The expected successes. An outcome is independent of how the arm was chosen (Wald's identity)."""
        if self._rates[0] == self._rates[1]:
            return self.patients * self._rates[0]
        return total(n * p for n, p in zip(self.allocated, self._rates))
