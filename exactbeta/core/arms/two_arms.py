"""g(a,b,c,d) = P(X > Y) for independent X ~ Beta(a,b) and Y ~ Beta(c,d), and the choice of route to it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from flint import arb, fmpq

from exactbeta.core.exact import series
from exactbeta.core.integrate.trapezoid import pair
from exactbeta.core.numbers.conversions import HALF, LOG2, Number, height_bits, rational, whole
from exactbeta.core.numbers.gamma import Gammas, gammas
from exactbeta.core.numbers.real import Atom, ExactForm, Integral, IntegrationRule, Real, total
from exactbeta.core.numbers.sums import binomial, hypergeometric, integer_sum, reducing_cost, splitting_cost

FourShapes = tuple[Number, Number, Number, Number]

_CHEAP_START = 1e-3  # nominal seconds; a dearer fraction is too long to carry through every patient
# Up to this precision, the panels are quicker than this many moves of the series.
_PANEL_BITS, _MOST_MOVES = 256, 50_000


class Route(Enum):
    """The ways to g, in order of preference. The explainer asks the same question of the shapes."""

    INTEGERS = "all four shapes are integers"
    ONE_INTEGER = "a shape is an integer"
    SAME_PRIOR = "the shapes differ by integers"
    SERIES = "any positive shapes"


def same_prior(a: Number, b: Number, c: Number, d: Number) -> FourShapes | None:
    """Shapes with the same g in which a-c and b-d are integers, using g(a,b,c,d) = g(a,c,b,d)."""
    if whole(a - c, b - d):
        return a, b, c, d
    return (a, c, b, d) if whole(a - b, c - d) else None


def route(a: Number, b: Number, c: Number, d: Number) -> Route:
    integers = (a.denominator, b.denominator, c.denominator, d.denominator).count(1)
    if integers:
        return Route.INTEGERS if integers == 4 else Route.ONE_INTEGER
    return Route.SAME_PRIOR if same_prior(a, b, c, d) else Route.SERIES


def greater(a: Number, b: Number, c: Number, d: Number) -> Real:
    """P(X > Y). It is unchanged by exchanging a with d or b with c; exchanging the pairs gives 1 - g."""
    a, d = (a, d) if a <= d else (d, a)
    b, c = (b, c) if b <= c else (c, b)
    if (a, d) == (b, c):
        return Real.of(HALF)
    if (a * d, a) > (b * c, b):
        return Real(fmpq(1), {Below(a, b, c, d): fmpq(-1)})
    return Real.of(Below(b, a, d, c))


@dataclass(frozen=True)
class Below(Atom):
    """P(X < Y) where X has the larger mean, so that a far tail is computed directly."""

    a: Number
    b: Number
    c: Number
    d: Number

    method = "series"

    def enclose(self, bits: int) -> arb:
        if rule := self._trapezoid(bits):
            return rule.below()
        if self._needs_panels(bits):
            from exactbeta.core.integrate.panels.curve import ArmCurve
            from exactbeta.core.integrate.panels.integrate import integrate

            return integrate([ArmCurve(self.c, self.d), ArmCurve(self.a, self.b)], [0], bits)[0]
        return series.below((self.a, self.b, self.c, self.d), bits)

    def _trapezoid(self, bits: int) -> pair.TwoArmRule | None:
        cost = series.cost((self.a, self.b, self.c, self.d), bits)
        if cost < 2 * bits:  # less than any grid would, in microseconds
            return None
        return pair.cheapest((self.a, self.b), (self.c, self.d), 1, bits, cost)

    def _needs_panels(self, bits: int) -> bool:
        return bits <= _PANEL_BITS and series.last_moves((self.a, self.b, self.c, self.d), bits) > _MOST_MOVES

    def rule(self, bits: int) -> IntegrationRule:
        return "trapezoid" if self._trapezoid(bits) else "panels" if self._needs_panels(bits) else "series"

    def method_at(self, bits: int) -> str:
        return self.method if self.rule(bits) == "series" else Integral.method

    @cached_property
    def _plan(self) -> tuple[bool, _Fisher | _Finite | _Walk] | None:
        """A way to the exact value, and whether it gives the complement."""
        a, b, c, d = self.a, self.b, self.c, self.d
        way = route(a, b, c, d)
        if way is Route.INTEGERS:
            flip = a < b
            return flip, _Fisher(*map(int, (b, a, d, c) if flip else (a, b, c, d)))
        plans: list[tuple[bool, _Fisher | _Finite | _Walk]] = []
        if way is Route.ONE_INTEGER:
            orders = [
                (False, (a, b, c, d)),
                (False, (a, c, b, d)),
                (True, (b, a, d, c)),
                (True, (b, d, a, c)),
            ]
            plans = [(flip, _Finite(*shapes)) for flip, shapes in orders if whole(shapes[1])]
        if shapes := same_prior(a, b, c, d):
            plans.append((True, _Walk(*shapes)))
        return min(plans, key=lambda plan: plan[1].form().cost, default=None)

    def exact_form(self) -> ExactForm | None:
        return self._plan[1].form() if self._plan else None

    def solve(self) -> Real:
        assert self._plan
        flip, way = self._plan
        return 1 - way.solve() if flip else way.solve()


class _Fisher:
    """P(X < Y) = Σ_k C(a+b-1, a+k) C(c+d-1, d+k) / C(s-2, a+c-1), a hypergeometric tail (Altham)."""

    def __init__(self, a: int, b: int, c: int, d: int) -> None:
        if min(a + b, c + d) < min(a + c, b + d):  # the same value over a shorter denominator
            b, c = c, b
        self.shapes = a, b, c, d

    def form(self) -> ExactForm:
        a, b, c, d = self.shapes
        s = a + b + c + d
        if s < 1000:  # so short that only the fixed overhead counts
            return ExactForm(1e-4, True)
        bits = (math.lgamma(s - 1) - math.lgamma(a + c) - math.lgamma(b + d)) / LOG2
        ratios = min(b, c) * ((a + b) * (c + d)).bit_length()
        # Lopsided binomials take the slower route in `binomial`, which adds about half.
        return ExactForm(
            splitting_cost(ratios) + reducing_cost(max(bits, 0)) * (1.5 if 16 * min(a + c, b + d) < s else 1),
            True,
        )

    def solve(self) -> Real:
        a, b, c, d = self.shapes
        first = binomial(a + b - 1, a) * binomial(c + d - 1, d)
        tables = binomial(a + b + c + d - 2, a + c - 1)
        tail = integer_sum(first, (1 - b, 1 - c), (a + 1, d + 1), min(b, c), tables.bit_length())
        return Real(fmpq(tail, tables))


def _sum_form(prefactor: Gammas, count: int, shapes: FourShapes) -> ExactForm:
    form = prefactor.exact_form()
    bits = 2 * count * height_bits(sum(shapes), *shapes)
    return ExactForm(form.cost + splitting_cost(bits) + 2 * reducing_cost(bits), form.rational)


class _Finite:
    """For an integer b, P(X < Y) = (s-1) h/(ad) × Σ_{k<b} (1-b)_k (1-c)_k / ((a+1)_k (d+1)_k)."""

    def __init__(self, a: Number, b: Number, c: Number, d: Number) -> None:
        self.shapes = a, b, c, d
        self.first = gammas((a + b, c + d, a + c, b + d), (a + 1, b, c, d + 1, a + b + c + d - 1))

    def form(self) -> ExactForm:
        return _sum_form(self.first, int(self.shapes[1]), self.shapes)

    def solve(self) -> Real:
        a, b, c, d = self.shapes
        return self.first.solve() * hypergeometric((1 - b, 1 - c), (a + 1, d + 1), int(b))


def walk(a: Number, b: Number, c: Number, d: Number) -> list[tuple[FourShapes, int, int]]:
    """The legs from two identical arms to (a,b,c,d): shapes at the start, which shape rises, and by how much."""
    low, high = min(a, c), min(b, d)
    legs: list[tuple[FourShapes, int, int]] = [
        ((low, high, low, high), 0 if a > c else 2, abs(int(a - c))),
        ((a, high, c, high), 1 if b > d else 3, abs(int(b - d))),
    ]
    return [leg for leg in legs if leg[2]]


def along(shapes: FourShapes, raised: Sequence[int]) -> list[fmpq] | None:
    """g before each of a series of steps that raise one shape, given by its position; if g is a short fraction."""
    start = [value.closed(_CHEAP_START) for value in (greater(*shapes), Real.of(series.step_size(*shapes)))]
    constants = [value.constant for value in start if value and value.is_rational]
    if len(constants) < 2:
        return None
    (g, h), x, found = constants, list(map(rational, shapes)), []
    for i in raised:
        found.append(g)
        step = h / x[i]
        g = g + step if i in (0, 3) else g - step
        h = step * ((x[i] + x[i ^ 1]) * (x[i] + x[i ^ 2]) / (x[0] + x[1] + x[2] + x[3]))
        x[i] += 1
    return found


class _Walk:
    """P(X > Y) as 1/2 plus steps: raising a or d adds h/a or h/d, and raising b or c subtracts h/b or h/c."""

    def __init__(self, a: Number, b: Number, c: Number, d: Number) -> None:
        self.legs = walk(a, b, c, d)

    def form(self) -> ExactForm:
        forms = [_sum_form(series.step_size(*start), count, start) for start, _, count in self.legs]
        return ExactForm(sum(form.cost for form in forms), all(form.rational for form in forms))

    def solve(self) -> Real:
        parts = [Real.of(HALF)]
        for start, i, count in self.legs:
            x, partner, rival = start[i], start[i ^ 1], start[i ^ 2]
            steps = hypergeometric((x + partner, x + rival), (sum(start), x + 1), count)
            parts.append(series.step_size(*start).solve() * steps / (x if i in (0, 3) else -x))
        return total(parts)
