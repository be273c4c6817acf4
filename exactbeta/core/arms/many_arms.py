"""Independent arms: q_j = ∫ f_j Π_{l≠j} F_l, the probability that arm j is highest, and expected losses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from flint import arb, fmpq

from exactbeta.core.arms.one_arm import mean
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.exact import polynomials
from exactbeta.core.exact.best_arm_fraction import ByMoments, ByOdds
from exactbeta.core.integrate.panels import integrate as panels
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.trapezoid import field as trapezoid
from exactbeta.core.integrate.trapezoid.bounds import edge, nats_behind
from exactbeta.core.numbers.conversions import LOG2, SPARE_BITS, Shapes, float_digamma, precision, whole, within
from exactbeta.core.numbers.real import Cached, ExactForm, Integral, IntegrationRule, Real, Routed, total

_FEW = 5  # targets that cost hardly more on panels than one does
_MANY = 12  # arms past which it is worth looking for some that are too far behind to matter
_CROWD = 30  # arms past which a second try is likely enough to be worth avoiding
_SHORTFALL = 8  # bits by which the trapezoid rule may miss its aim, of the ten that rounding has to spare
_SMALLER = 40  # bits by which a loss may lie below the chance of one: the gap between two arms of 10^10, and 500 arms


def best(arms: Sequence[Shapes]) -> list[Real]:
    """Every q_j. The leading arm takes what the others leave, which keeps a q near 1 accurate too."""
    if len(arms) == 2:
        first = greater(*arms[0], *arms[1])
        return [first, 1 - first]
    mean_logits = {(a, b): float_digamma(float(a)) - float_digamma(float(b)) for a, b in arms}
    together = Contest(tuple(sorted(arms, key=lambda arm: (mean_logits[arm], arm))))
    copies = Counter(arms)
    leader = together.arms[-1]
    values = {arm: Real.of(ChanceHighest(together, together.arms.index(arm))) for arm in copies if arm != leader}
    values[leader] = (1 - total(value * copies[arm] for arm, value in values.items())) / copies[leader]
    return [values[arm] for arm in arms]


def _without_stragglers(arms: Sequence[Shapes], bits: int) -> dict[Shapes, tuple[IntegrationRule, arb]]:
    """Every q to within about 2^-bits, if some arms are so far behind one other that they need not be integrated.

    Leaving them out changes which arm is highest only if one of them beats that other.
    """
    nats = bits * LOG2
    floor, front = max((edge(float(a), float(b), -1, nats), (a, b)) for a, b in arms)
    behind = {(a, b) for a, b in arms if edge(float(a), float(b), 1, nats) < floor}
    if not behind:
        return {}
    kept = [arm for arm in arms if arm not in behind]
    values = dict(zip(kept, best(kept) if len(kept) > 1 else [Real.of(1)]))
    found = {arm: _enclosed(values.get(arm, Real.of(0)), bits) for arm in arms}
    doubt = total(greater(*arm, *front) for arm in arms if arm in behind).ball(SPARE_BITS)
    with precision(bits):
        return {arm: (rule, value + within(doubt)) for arm, (rule, value) in found.items()}


def expected_losses(arms: Sequence[Shapes]) -> list[Real]:
    """E[max θ - θ_j] for every j. They differ by differences of means, so only the least is computed."""
    means = [mean(*arm) for arm in arms]
    j = max(range(len(arms)), key=lambda i: (means[i], arms[i]))
    rivals = tuple(sorted(arm for i, arm in enumerate(arms) if i != j))
    least = Real.of(ExpectedLoss(arms[j], rivals)) if len(rivals) > 2 else _loss(arms[j], rivals)
    return [least + (means[j] - m) for m in means]


def _loss(arm: Shapes, rivals: Sequence[Shapes]) -> Real:
    """Σ E[θ_i; i is highest] - E[θ; i is highest] over the rivals, whose terms are all as small as the loss is.

    A factor θ_i is the chance of beating one more arm, a uniform one; a factor θ raises the arm's own a by one.
    """
    a, b = arm
    if len(rivals) == 1:
        ((c, d),) = rivals
        gains = [greater(c + 1, d, a, b) * mean(c, d)]
    else:
        gains = best([*rivals, arm, (1, 1)])[:-2]
    return total(gains) - total(best([*rivals, (a + 1, b)])[:-1]) * mean(a, b)


@dataclass(frozen=True)
class ExpectedLoss(Routed):
    """An arm's expected loss. A rival adds at most its chance of winning, so those far behind are only bounded."""

    arm: Shapes
    rivals: tuple[Shapes, ...] = field(hash=False)

    @cached_property
    def _whole(self) -> Real:
        return _loss(self.arm, self.rivals)

    def integrate(self, bits: int) -> tuple[IntegrationRule, arb]:
        ranked = sorted((nats_behind(*map(float, self.arm + rival)), rival) for rival in self.rivals)
        reach = max(ranked[0][0] + (bits + _SMALLER) * LOG2, ranked[1][0])
        if far := [rival for behind, rival in ranked if behind > reach]:
            rule, found = _enclosed(_loss(self.arm, [rival for behind, rival in ranked if behind <= reach]), bits)
            rest = total(greater(*rival, *self.arm) for rival in far).ball(SPARE_BITS)
            with precision(bits + SPARE_BITS):
                if rest * arb(2) ** bits < found.abs_upper():
                    return rule, found + within(rest)
        return _enclosed(self._whole, bits)

    def near(self, bits: int) -> arb | None:
        return self.once(("near", bits), lambda: self._whole.near(bits)) if len(self.rivals) > _MANY else None

    def exact_form(self) -> ExactForm | None:
        return self.once("form", self._whole.exact_form)

    def solve(self) -> Real:
        return self._whole.solve()


def _enclosed(value: Real, bits: int) -> tuple[IntegrationRule, arb]:
    """The slowest rule that any of the value's terms takes, and the value's ball."""
    found, rules = value.ball(bits), {atom.rule(bits) for atom in value.terms}
    return "panels" if "panels" in rules else "trapezoid" if "trapezoid" in rules else "series", found


@dataclass(frozen=True)
class Contest(Cached):
    """Three or more arms, the leader last. Their probabilities are computed together."""

    arms: tuple[Shapes, ...]

    def __hash__(self) -> int:
        return self.once("hash", lambda: hash(self.arms))

    @cached_property
    def _targets(self) -> list[int]:
        return sorted({self.arms.index(arm) for arm in self.arms if arm != self.arms[-1]})

    def enclosure(self, j: int, bits: int, or_more: bool = False) -> tuple[IntegrationRule, arb]:
        """The rule that was taken, and the ball of q_j; with `or_more`, a more precise ball if one is known."""
        known: dict[int, tuple[IntegrationRule, dict[int, arb]]] = self.once("enclosures", dict)
        if or_more:
            bits = max([bits, *(each for each, (_, balls) in known.copy().items() if j in balls)])
        if (found := known.get(bits)) is None or j not in found[1]:
            # On panels each target has its own, so the first to be asked for goes alone; a second suggests the rest.
            alone = self.once("first", lambda: j) == j and len(self._targets) > _FEW
            found = known[bits] = self._integrate(bits, [j] if alone else self._targets)
        return found[0], found[1][j]

    def near(self, j: int, bits: int) -> tuple[IntegrationRule, arb] | None:
        if len(self.arms) <= _MANY:
            return None
        return self.once(("near", bits), lambda: _without_stragglers(self.arms, bits + SPARE_BITS)).get(self.arms[j])

    def _integrate(self, bits: int, needed: Sequence[int]) -> tuple[IntegrationRule, dict[int, arb]]:
        # If any one of many arms is in doubt they are all done again, and on panels the worst loses about 17 bits.
        spare = SPARE_BITS if len(self._targets) > _CROWD else 0
        panels.check_size(len(self.arms), bits + spare)
        if rule := trapezoid.cheapest(self.arms, bits + spare // 4, panels.cost(self.arms, bits + spare)):
            found = rule.integrate(self._targets)
            if all(each.rel_accuracy_bits() > bits - _SHORTFALL for each in found.values()):
                return "trapezoid", found
        return "panels", panels.integrate([ArmCurve(*arm) for arm in self.arms], needed, bits + spare)

    @cached_property
    def _fractional(self) -> list[int]:
        return [j for j, arm in enumerate(self.arms) if not whole(*arm)]

    @cached_property
    def form(self) -> ExactForm | None:
        """The exact form of one arm's chance, with that arm's share of the cost."""
        if len(self._fractional) > 1:
            return None
        degree = float(sum(a + b for a, b in self.arms if whole(a, b)))
        if self._fractional:
            return ExactForm(polynomials.cost(degree, 2), True)
        # Fitted to timings: an overhead, a loop over the terms, and a product of degree² bits.
        return ExactForm(5e-5 + 6e-7 * degree + 7e-10 * degree**2.1, True)

    def fraction(self, j: int) -> fmpq:
        solver = self.once(
            "solver", lambda: ByMoments(self.arms, *self._fractional) if self._fractional else ByOdds(self.arms)
        )
        return solver(j)


@dataclass(frozen=True)
class ChanceHighest(Integral):
    contest: Contest
    arm: int

    def enclose(self, bits: int) -> arb:
        return self.contest.enclosure(self.arm, bits, or_more=True)[1]

    def near(self, bits: int) -> arb | None:
        found = self.contest.near(self.arm, bits)
        return found[1] if found else None

    def rule(self, bits: int) -> IntegrationRule:
        found = self.contest.near(self.arm, bits)
        return (found if found and found[1].rel_accuracy_bits() >= bits else self.contest.enclosure(self.arm, bits))[0]

    def exact_form(self) -> ExactForm | None:
        return self.contest.form

    def solve(self) -> Real:
        return Real(self.contest.fraction(self.arm))
