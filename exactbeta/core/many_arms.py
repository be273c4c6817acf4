"""Independent arms: q_j = ∫ f_j Π_{l≠j} F_l, the probability that arm j is highest, and expected losses."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from flint import arb, fmpq, fmpq_poly, fmpz, fmpz_poly

from exactbeta.core import polynomials
from exactbeta.core.numbers import SPARE_BITS, Number, Shapes, precision, whole, within
from exactbeta.core.one_arm import mean
from exactbeta.core.panels import integrate as panels
from exactbeta.core.panels.curve import Curve
from exactbeta.core.real import Cached, ExactForm, Integral, Real, Routed, Rule, total
from exactbeta.core.trapezoid import field as trapezoid
from exactbeta.core.trapezoid.bounds import nats_behind
from exactbeta.core.two_arms import greater

_FEW = 5  # targets that cost hardly more on panels than one does
_CROWD = 30  # arms past which a second try is likely enough to be worth avoiding
_SHORTFALL = 8  # bits by which the trapezoid rule may miss its aim, of the ten that rounding has to spare
_SMALLER = 40  # bits by which a loss may lie below the chance of one: the gap between two arms of 10^10, and 500 arms
_SHORT_RUN = 24  # terms that a plain loop sums faster than splitting does


def best(arms: Sequence[Shapes]) -> list[Real]:
    """Every q_j. The leading arm takes what the others leave, which keeps a q near 1 accurate too."""
    if len(arms) == 2:
        first = greater(*arms[0], *arms[1])
        return [first, 1 - first]
    together = Field(tuple(sorted(arms, key=lambda arm: (_mean_logit(*arm), arm))))
    copies = Counter(arms)
    leader = together.arms[-1]
    values = {arm: Real.of(Highest(together, together.arms.index(arm))) for arm in copies if arm != leader}
    values[leader] = (1 - total(value * copies[arm] for arm, value in values.items())) / copies[leader]
    return [values[arm] for arm in arms]


def _mean_logit(a: Number, b: Number) -> float:
    """About ψ(a) - ψ(b), as ψ(x) ≈ log(x + 1/2) - 1/x. It only picks the leader."""
    return math.log((a + 0.5) / (b + 0.5)) - 1 / float(a) + 1 / float(b)


def expected_losses(arms: Sequence[Shapes]) -> list[Real]:
    """E[max θ - θ_j] for every j. They differ by differences of means, so only the least is computed."""
    means = [mean(*arm) for arm in arms]
    j = max(range(len(arms)), key=lambda i: (means[i], arms[i]))
    rivals = tuple(sorted(arm for i, arm in enumerate(arms) if i != j))
    least = Real.of(Loss(arms[j], rivals)) if len(rivals) > 2 else _loss(arms[j], rivals)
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
class Loss(Routed):
    """A rival adds at most its chance of beating the arm, so those far behind are bounded and not integrated."""

    arm: Shapes
    rivals: tuple[Shapes, ...] = field(hash=False)

    @cached_property
    def _whole(self) -> Real:
        return _loss(self.arm, self.rivals)

    def integrate(self, bits: int) -> tuple[Rule, arb]:
        ranked = sorted((nats_behind(*map(float, self.arm + rival)), rival) for rival in self.rivals)
        reach = max(ranked[0][0] + (bits + _SMALLER) * math.log(2), ranked[1][0])
        if far := [rival for behind, rival in ranked if behind > reach]:
            rule, found = _enclosed(_loss(self.arm, [rival for behind, rival in ranked if behind <= reach]), bits)
            rest = total(greater(*rival, *self.arm) for rival in far).ball(SPARE_BITS)
            with precision(bits + SPARE_BITS):
                if rest * arb(2) ** bits < found.abs_upper():
                    return rule, found + within(rest)
        return _enclosed(self._whole, bits)

    def exact_form(self) -> ExactForm | None:
        return self._form

    @cached_property
    def _form(self) -> ExactForm | None:
        return self._whole.exact_form()

    def solve(self) -> Real:
        return self._whole.solve()


def _enclosed(value: Real, bits: int) -> tuple[Rule, arb]:
    found = value.ball(bits)
    return "panels" if any(atom.rule(bits) == "panels" for atom in value.terms) else "trapezoid", found


@dataclass(frozen=True)
class Field(Cached):
    """Three or more arms, the leader last. Their probabilities are computed together."""

    arms: tuple[Shapes, ...]

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.arms)

    @cached_property
    def _targets(self) -> list[int]:
        return sorted({self.arms.index(arm) for arm in self.arms if arm != self.arms[-1]})

    def enclosure(self, j: int, bits: int, or_more: bool = False) -> tuple[Rule, arb]:
        """The way taken, and the target's ball."""
        known: dict[int, tuple[Rule, dict[int, arb]]] = vars(self).setdefault("_enclosures", {})
        if or_more:
            bits = max([bits, *(each for each, (_, balls) in known.copy().items() if j in balls)])
        if (found := known.get(bits)) is None or j not in found[1]:
            # On panels each target has its own, so the first to be asked for goes alone; a second suggests the rest.
            alone = vars(self).setdefault("_first", j) == j and len(self._targets) > _FEW
            found = known[bits] = self._integrate(bits, [j] if alone else self._targets)
        return found[0], found[1][j]

    def _integrate(self, bits: int, needed: Sequence[int]) -> tuple[Rule, dict[int, arb]]:
        # If any one of many arms is in doubt they are all done again, and on panels the worst loses about 17 bits.
        spare = SPARE_BITS if len(self._targets) > _CROWD else 0
        panels.check_size(len(self.arms), bits + spare)
        if rule := trapezoid.cheapest(self.arms, bits + spare // 4, panels.cost(self.arms, bits + spare)):
            found = rule.integrate(self._targets)
            if all(each.rel_accuracy_bits() > bits - _SHORTFALL for each in found.values()):
                return "trapezoid", found
        return "panels", panels.integrate([Curve(*arm) for arm in self.arms], needed, bits + spare)

    @cached_property
    def _fractional(self) -> list[int]:
        return [j for j, arm in enumerate(self.arms) if not whole(*arm)]

    @cached_property
    def _form(self) -> ExactForm | None:
        """Each target's share of the cost."""
        if len(self._fractional) > 1:
            return None
        degree = float(sum(a + b for a, b in self.arms if whole(a, b)))
        if self._fractional:
            return ExactForm(polynomials.cost(degree, 2), True)
        # Fitted to timings: an overhead, a loop over the terms, and a product of degree² bits.
        return ExactForm(5e-5 + 6e-7 * degree + 7e-10 * degree**2.1, True)

    def exact_form(self) -> ExactForm | None:
        return self._form

    @cached_property
    def _solver(self) -> Callable[[int], fmpq]:
        return _ByMoments(self.arms, *self._fractional) if self._fractional else _ByOdds(self.arms)

    def fraction(self, j: int) -> fmpq:
        return self._solver(j)


@dataclass(frozen=True)
class Highest(Integral):
    field: Field
    arm: int

    def enclose(self, bits: int) -> arb:
        return self.field.enclosure(self.arm, bits, or_more=True)[1]

    def rule(self, bits: int) -> Rule:
        return self.field.enclosure(self.arm, bits)[0]

    def exact_form(self) -> ExactForm | None:
        return self.field.exact_form()

    def solve(self) -> Real:
        return Real(self.field.fraction(self.arm))


def tail_polynomial(a: int, b: int) -> fmpz_poly:
    """Σ_{k<b} C(n, a+k) t^k with n = a+b-1. At t = x/(1-x), the CDF is t^a (1-x)^n times this."""
    coefficient = fmpz.bin_uiui(a + b - 1, a)
    coefficients = []
    for k in range(b):
        coefficients.append(coefficient)
        coefficient = coefficient * (b - 1 - k) // (a + 1 + k)
    return fmpz_poly(coefficients)


def _product(factors: Sequence[fmpz_poly]) -> fmpz_poly:
    half = len(factors) // 2
    return _product(factors[:half]) * _product(factors[half:]) if half else factors[0]


class _ByOdds:
    """Integer shapes: the integrand is Σ_k c_k x^(A+k-1) (1-x)^(N-A-k), a sum of Beta integrals."""

    def __init__(self, arms: Sequence[Shapes]) -> None:
        self.arms = [(int(a), int(b)) for a, b in arms]
        self.tails = [tail_polynomial(a, b) for a, b in self.arms]

    def __call__(self, j: int) -> fmpq:
        a, b = self.arms[j]
        weights = _product(self.tails[:j] + self.tails[j + 1 :]).coeffs()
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


class _ByMoments:
    """One arm has fractional shapes: given its rate, each q is a polynomial, averaged through the moments."""

    def __init__(self, arms: Sequence[Shapes], odd: int) -> None:
        self.arms, self.odd = arms, odd
        self.cdfs = {j: polynomials.cdf(*arm) for j, arm in enumerate(arms) if j != odd}

    def __call__(self, j: int) -> fmpq:
        given = math.prod((cdf for i, cdf in self.cdfs.items() if i != j), start=fmpq_poly([1]))
        if j != self.odd:
            area = (given * self.cdfs[j].derivative()).integral()
            given = area(1) - area
        return polynomials.expectation(given, *self.arms[self.odd])
