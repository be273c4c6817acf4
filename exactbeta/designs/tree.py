"""Every path of a very small trial, one by one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from flint import arb

from exactbeta import limits
from exactbeta.core.numbers import enclosed
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths.arithmetic import BALLS, BITS, Fractions, NoFraction
from exactbeta.core.paths.forward import Stop
from exactbeta.core.paths.plans import AllocationChances, Plan, State
from exactbeta.designs.decisions import Decisions
from exactbeta.model.questions.paths import Visit


@dataclass(frozen=True)
class Branch:
    """One path of a trial, and how it ends. `shares` has the chance of each assignment."""

    visits: tuple[Visit, ...]
    shares: tuple[Real, ...]
    end: Stop

    @property
    def state(self) -> State:
        return state_of(self.visits)


def state_of(visits: tuple[Visit, ...]) -> State:
    return tuple((visits.count(Visit(arm, 1)), visits.count(Visit(arm, 0))) for arm in (0, 1))


def most_branches(plan: Plan) -> int:
    return int((4 if plan.rule else 2) ** plan.patients)


def branches(decisions: Decisions) -> list[Branch]:
    plan = decisions.protocol.plan
    if plan.rule is None:
        return list(_from(decisions, None, (), ()))
    try:
        return list(_from(decisions, AllocationChances(plan, Fractions(limits.EXACT_BY_DEFAULT)), (), ()))
    except NoFraction:
        with precision(BITS):
            return list(_from(decisions, AllocationChances(plan, BALLS), (), ()))


def _from(
    decisions: Decisions, rule: AllocationChances | None, visits: tuple[Visit, ...], shares: tuple[Real, ...]
) -> Iterator[Branch]:
    plan, ((s1, f1), (s2, f2)) = decisions.protocol.plan, state_of(visits)
    n1, n2 = s1 + f1, s2 + f2
    if len(visits) in plan.analyses:
        for end, states in zip(Stop.at(plan, len(visits)), decisions.verdicts(n1, n2)):
            if states[s1, s2]:
                yield Branch(visits, shares, end)
                return
    if rule is None:
        chances = [Real.of(int(now > before)) for now, before in zip(plan.sizes_after(len(visits) + 1)[0], (n1, n2))]
    else:
        values = [table[s1, s2] for table in rule.at_sizes(n1, n2)]
        chances = [enclosed.of_ball(x) if isinstance(x, arb) else Real.of(x) for x in values]
    for arm in decisions.protocol.order:
        for outcome in (1, 0) if chances[arm] != Real.of(0) else ():
            yield from _from(decisions, rule, (*visits, Visit(arm, outcome)), (*shares, chances[arm]))
