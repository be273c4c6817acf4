"""A function of rates, cut into pieces on each of which it is a sum of powers and logs of x and 1 − x.

The evaluator runs once for each piece. Wherever the function branches (at a comparison, abs, max or min, or on the
value of a future count) it follows one branch, narrows the region to match, and leaves the others for later runs.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cmp_to_key, lru_cache, reduce
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from flint import fmpq_poly, fmpz

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, Shapes, plain, rational, whole
from exactbeta.core.numbers.functions import applied
from exactbeta.core.numbers.real import Real, total
from exactbeta.errors import LimitError
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.model.expressions.slots import RateSlot, as_number, rate_slots
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Undefined, Unknown
from exactbeta.notation.kernels import ONE, ZERO, Kernel, Value
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Neg, Num, Pow, call, children, walk
from exactbeta.progress import Progress

if TYPE_CHECKING:
    from exactbeta.core.arms.regions import Line

_FUNCTIONS = (
    "this function of the rates has no exact mean here; use sums, products and powers of X, 1 - X, log(X) and "
    "log(1 - X), with abs, max and min, or ask for its median"
)
_CONDITIONS = (
    "this condition cannot be solved for the rates; compare a function of one rate with a number, "
    "or use a sum such as 2X - Y > 0.1"
)
_BLANKS = [Variable(1, 1) for _ in range(8)]
"""What stands for a question's first variables, whatever their shapes."""


class Factor(NamedTuple):
    """x^p (1 − x)^q (ln x)^i (ln(1 − x))^j, for one rate x."""

    p: Number = 0
    q: Number = 0
    i: int = 0
    j: int = 0

    def order(self, end: int) -> Number:
        """The power with which it vanishes at 0 or at 1. Near 0, ln(1 − x) is about −x."""
        return self.q + self.i if end else self.p + self.j

    def mirrored(self) -> Factor:
        return Factor(self.q, self.p, self.j, self.i)


def moved(factor: Factor, shapes: Shapes) -> Shapes:
    a, b = plain(shapes[0] + factor.p), plain(shapes[1] + factor.q)
    if max(a, b) > 2 * limits.MAX_SHAPE or 0 < min(a, b) < limits.MIN_SHAPE:
        raise LimitError("a power here takes a shape outside 1e-9 to 2e10; look for a mistyped exponent")
    return a, b


Terms: TypeAlias = dict[tuple[Factor, ...], Real]
"""The coefficient of each product of factors, with a factor for each variable."""


@dataclass(frozen=True)
class Region:
    """A range for each variable, and the sides that tie several together."""

    ranges: tuple[tuple[Real, Real], ...]
    sides: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Piece:
    region: Region
    terms: Terms


def _variables_of(tree: Expr, parts: Sequence[Part]) -> list[Variable]:
    """The Beta variables that the tree depends on, in the order of the rates."""
    used = [parts[place] for place in sorted({slot.place for slot in rate_slots(tree)})]
    return list(dict.fromkeys(part for part in used if isinstance(part, Variable)))


def only_in_polynomials(tree: Expr, parts: Sequence[Part]) -> set[RateSlot]:
    """The future counts that the tree is a polynomial in. Their binomial moments serve in place of their values."""

    def elsewhere(node: Expr) -> list[RateSlot]:
        match node:
            case Neg() | Add() | Mul() | RateSlot():
                return [slot for child in children(node) for slot in elsewhere(child)]
            case Frac(top, bottom):
                return elsewhere(top) + rate_slots(bottom)
            case Pow(base, Num(digits, 0, False)) if digits.isdigit():
                return elsewhere(base)
        return rate_slots(node)

    counts = {x for x in rate_slots(tree) if x.patients is not None and isinstance(parts[x.place], Variable)}
    return counts - set(elsewhere(tree))


def pieces_of(tree: Expr, parts: Sequence[Part], answers: Sequence[Real]) -> tuple[list[Variable], list[Piece]]:
    """The variables, and the pieces. These do not overlap, and any on which the function is 0 are left out."""
    blanks = iter(_BLANKS)
    alike: dict[Part, Part] = {part: part if isinstance(part, Point) else next(blanks, part) for part in parts}
    variables, pieces = _pieces(tree, tuple(alike[part] for part in parts), tuple(answers))
    own = {blank: part for part, blank in alike.items() if isinstance(part, Variable)}
    return [own[v] for v in variables], pieces


@lru_cache(maxsize=32)  # they do not depend on the shapes: a mixture's cases, a search and a class's sheets share them
def _pieces(tree: Expr, parts: Sequence[Part], answers: Sequence[Real]) -> tuple[list[Variable], list[Piece]]:
    tree, averaged = as_number(tree), only_in_polynomials(tree, parts)
    counts = [slot.patients + 1 for slot in rate_slots(tree) if slot.patients is not None and slot not in averaged]
    if math.prod(counts) > limits.PIECES or max(counts, default=0) > limits.DEGREE + 1:
        raise LimitError(
            f"this needs a term for every future count, and the limit is {limits.DEGREE:,} patients or "
            f"{limits.PIECES:,} terms; use fewer patients, or ask about future(X, n) alone"
        )
    variables, found = _variables_of(tree, parts), []
    pending: list[list[int]] = [[]]
    with Progress("pieces", math.prod(counts)) as progress:
        for _ in range(2 * limits.PIECES):
            run = _Run(parts, variables, answers, averaged, pending.pop())
            if terms := run.terms(run.weighted(tree)):
                found.append(Piece(run.region, terms))
            pending += reversed(run.untaken)
            progress.advance()
            if not pending:
                return variables, found
    raise LimitError("this function has too many branches; use fewer of abs, max and min")


class _Run(Evaluator):
    """One run of the evaluator. `script` lists the branch to take at each fork; past its end, the first is taken."""

    def __init__(
        self,
        parts: Sequence[Part],
        variables: list[Variable],
        answers: Sequence[Real],
        averaged: set[RateSlot],
        script: list[int],
    ) -> None:
        super().__init__(answers)
        self._parts, self._variables, self._script, self._depth = parts, variables, script, len(variables)
        self._averaged = averaged
        self._taken: list[int] = []
        self._counts: dict[RateSlot, int] = {}
        self.untaken: list[list[int]] = []
        self.region = Region(((ZERO, ONE),) * len(variables))

    def _fork(self, count: int) -> int:
        if len(self._taken) < len(self._script):
            self._taken.append(self._script[len(self._taken)])
        else:
            self.untaken += [[*self._taken, other] for other in range(1, count)]
            self._taken.append(0)
        return self._taken[-1]

    def weighted(self, tree: Expr) -> Value:
        """The function, times the chance of the future counts that this run has supposed."""
        for slot in rate_slots(tree):
            if slot.patients is not None and slot not in self._averaged:
                part, n = self._parts[slot.place], slot.patients
                certain = isinstance(part, Point) and part.p in (0, 1)
                self._counts[slot] = n * (part == Point(1)) if certain else self._fork(n + 1)
        value = self._given_rates(self.value(tree))
        for slot, k in self._counts.items() if value != ZERO else ():
            part, n = self._parts[slot.place], slot.patients or 0
            if isinstance(part, Point):
                value = kernels.times(value, part.exactly(n, k))
            elif n:
                chance = Kernel(self._variables.index(part) + 1, {(k, n - k, ()): Real.of(math.comb(n, k))})
                value = kernels.times(value, chance)
        return value

    def _given_rates(self, value: Value) -> Value:
        """A power S^m of a count becomes its mean given the rate: Σ Stirling(m, j) n (n − 1) … (n − j + 1) x^j."""
        if isinstance(value, Real) or not self._averaged:
            return value
        terms: list[Value] = []
        for (p, q, extra), weight in value.terms.items():
            logs = tuple(x for x in extra if not isinstance(x, RateSlot))
            term: Value = Kernel(value.depth, {(p, q, logs): self._given_rates(weight)})
            for slot in self._averaged.intersection(extra):
                m, n = extra.count(slot), slot.patients or 0
                moment = [((j, 0, ()), Real.of(fmpz.stirling_s2(m, j) * math.perm(n, j))) for j in range(1, m + 1)]
                term = self.times(term, kernels.collect(value.depth, moment))
            terms.append(term)
        return reduce(self.plus, terms)

    def value(self, node: Expr) -> Value:
        match node:
            case RateSlot(place) if node in self._averaged and isinstance(part := self._parts[place], Variable):
                return Kernel(self._variables.index(part) + 1, {(0, 0, (node,)): ONE})
            case RateSlot(_, int()):
                return Real.of(self._counts[node])
            case RateSlot(place):
                part = self._parts[place]
                return Real.of(part.p) if isinstance(part, Point) else kernels.variable(self._variables.index(part) + 1)
            case Add():  # 1 − x is kept whole
                value = super().value(node)
                if isinstance(value, Kernel) and len(value.terms) == 2 and value.line():
                    return Kernel(value.depth, dict([one])) if (one := kernels.monomial(value)) else value
                return value
        return super().value(node)

    def real(self, node: Expr) -> Real:
        if isinstance(value := self.value(node), Kernel):
            raise Unknown(_FUNCTIONS)
        return value

    def power(self, base: Value, exponent: Number) -> Value:
        if isinstance(base, Kernel) and (exponent < 0 or not whole(exponent)):
            single = kernels.monomial(base)
            if not single or single[0][2]:
                raise Unknown(_FUNCTIONS)
        return super().power(base, exponent)

    def area(self, a: Number, b: Number, factors: tuple[Hashable, ...], low: Number, high: Number) -> Real:
        if any(isinstance(factor, str) for factor in factors):
            raise Unknown(_FUNCTIONS)
        return super().area(a, b, factors, low, high)

    def function(self, node: Call) -> Value:
        if node.name == "ln" and len(node.args) == 1:
            return self._log(self.value(node.args[0]))
        return super().function(node)

    def _log(self, value: Value) -> Value:
        if isinstance(value, Real):
            if self.sign(value) <= 0:
                raise Undefined("it takes the log of a value that can be 0 or less")
            return applied("ln", value)
        single = kernels.monomial(value)
        if not single or single[0][2] or value.depth > len(self._variables):
            raise Unknown(_FUNCTIONS)
        (p, q, _), weight = single
        logs = [((0, 0, (name,)), Real.of(k)) for name, k in (("ln x", p), ("ln(1 − x)", q))]
        return kernels.add(kernels.collect(value.depth, logs), self._log(weight))

    def terms(self, value: Value) -> Terms:
        found: Terms = {}
        for factors, weight in self._flat(value, len(self._variables)):
            found[factors] = found[factors] + weight if factors in found else weight
        return {factors: weight for factors, weight in found.items() if weight != ZERO}

    def _flat(self, value: Value, depth: int) -> Iterator[tuple[tuple[Factor, ...], Real]]:
        if isinstance(value, Real):
            yield (Factor(),) * depth, value
            return
        if value.depth > depth:
            raise Unknown(_CONDITIONS)
        for (p, q, extra), weight in kernels.terms_at(value, depth).items():
            factor = Factor(plain(p), plain(q), extra.count("ln x"), extra.count("ln(1 − x)"))
            if factor.i + factor.j < len(extra):
                raise Unknown(_FUNCTIONS)
            yield from (((*outer, factor), k) for outer, k in self._flat(weight, depth - 1))

    def order(self, left: Expr, right: Expr) -> int:
        """A rising function of the rates is first undone on the side that is a number."""
        if _is_fixed(left) and not _is_fixed(right):
            return -self.order(right, left)
        wrapped = any(isinstance(x, Pow) or (isinstance(x, Call) and x.name in ("ln", "exp", "√")) for x in walk(left))
        if not wrapped or not _is_fixed(right) or _is_fixed(left):
            return super().order(left, right)
        match left:
            case Call("ln", (inside,)):
                self.value(left)  # which refuses the log of what can be negative
                return self.order(inside, call("exp", right))
            case Call("exp", (inside,)):
                return self.order(inside, call("ln", right)) if self.sign(self.real(right)) > 0 else 1
            case Call("√", (inside,)):
                self.value(left)
                return self.order(inside, right * right) if self.sign(self.real(right)) >= 0 else 1
            case Pow(base, k) if _is_fixed(k) and self._is_positive(base):
                if rising := self.sign(self.real(k)):
                    return rising * self.order(base, right ** (1 / k)) if self.sign(self.real(right)) > 0 else 1
            case Neg(inside):
                return -self.order(inside, Neg(right))
            case Frac(top, bottom) if _is_fixed(bottom):
                return self.order(Mul((1 / bottom, top)), right)
            case Add(parts) | Mul(parts) if len(moving := [x for x in parts if not _is_fixed(x)]) == 1:
                rest = type(left)(tuple(filter(_is_fixed, parts)))
                if isinstance(left, Add):
                    return self.order(moving[0], Add((right, Neg(rest))))
                if rising := self.sign(self.real(rest)):
                    return rising * self.order(moving[0], right / rest)
        return super().order(left, right)

    def _is_positive(self, node: Expr) -> bool:
        """Whether it depends on the rates, and is plainly positive, as 1 − x and x/(1 − x) are."""
        terms = self.terms(value) if isinstance(value := self.value(node), Kernel) else {}
        return len(terms) == 1 and all(self.sign(k) > 0 and not any(x.i or x.j for x in f) for f, k in terms.items())

    def side(self, value: Value) -> int:
        if isinstance(value, Real):
            return self.sign(value)
        terms = self.terms(value)
        if len(terms) == 1:
            ((factors, weight),) = terms.items()
            return self.sign(weight) * (-1 if sum(f.i + f.j for f in factors) % 2 else 1)
        polynomial = _polynomial(terms)
        moving = [v for v in range(len(self._variables)) if any(powers[v] for powers in polynomial)]
        if not moving:
            return self.sign(total(polynomial.values()))
        if len(moving) == 1:
            options = self._ranges(moving[0], {powers[moving[0]]: k for powers, k in polynomial.items()})
        else:
            options = self._half_spaces(polynomial)
        side, self.region = options[self._fork(len(options))]
        return side

    def _ranges(self, v: int, coefficients: dict[int, Real]) -> list[tuple[int, Region]]:
        """Each stretch of one variable's range between the polynomial's changes of sign, with its sign there."""
        degree, (low, high) = max(coefficients), self.region.ranges[v]
        roots = sorted(self._crossings(coefficients), key=cmp_to_key(self._compared))
        above = [x for x in roots if self.sign(x - low) > 0]
        side = self.sign(coefficients[degree]) * (-1 if len(above) % 2 else 1)
        options = []
        for ends in pairwise([low, *(x for x in above if self.sign(x - high) < 0), high]):
            ranges = (*self.region.ranges[:v], ends, *self.region.ranges[v + 1 :])
            options.append((side, replace(self.region, ranges=ranges)))
            side = -side
        return options

    def _compared(self, x: Real, y: Real) -> int:
        return self.sign(x - y)

    def _crossings(self, coefficients: dict[int, Real]) -> list[Real]:
        """The real roots of odd order."""
        listed = [coefficients.get(k, ZERO) for k in range(max(coefficients) + 1)]
        factors = [listed]
        if len(listed) > 2 and all(k.is_rational for k in listed):
            found = fmpq_poly([k.constant for k in listed]).factor()[1]
            factors = [[Real(k) for k in factor.coeffs()] for factor, order in found if order % 2]
        roots = []
        for factor in factors:
            if len(factor) > 3 or not self.sign(factor[-1]):
                raise Unknown(_CONDITIONS)
            if len(factor) == 2:
                roots.append(-factor[0] / factor[1])
            elif self.sign(gap := factor[1] * factor[1] - 4 * factor[0] * factor[2]) > 0:
                roots += [(applied("√", gap) * side - factor[1]) / (2 * factor[2]) for side in (-1, 1)]
        return roots

    def _half_spaces(self, polynomial: dict[tuple[int, ...], Real]) -> list[tuple[int, Region]]:
        if any(sum(powers) > 1 or not k.is_rational for powers, k in polynomial.items()):
            raise Unknown(_CONDITIONS)
        count = len(self._variables)
        units = [tuple(int(u == v) for u in range(count)) for v in range(count + 1)]
        line = [plain(polynomial.get(unit, ZERO).constant) for unit in units]
        if line[-1] + sum(k for k in line[:-1] if k < 0) >= 0 or line[-1] + sum(k for k in line[:-1] if k > 0) <= 0:
            return [(1 if sum(line) + line[-1] > 0 else -1, self.region)]  # it has one sign, as at the centre
        size = next(max(k, -k) for k in line if k)
        sides = {side: tuple(plain(Fraction(k * side, size)) for k in line) for side in (1, -1)}
        known = [(side, self.region) for side, one in sides.items() if one in self.region.sides]
        return known or [(side, replace(self.region, sides=(*self.region.sides, one))) for side, one in sides.items()]


def _is_fixed(node: Expr) -> bool:
    return all(slot.patients is not None for slot in rate_slots(node))


def _polynomial(terms: Terms) -> dict[tuple[int, ...], Real]:
    """A polynomial with the sign of the terms' sum: the sum, over its lowest powers of each x and 1 − x."""
    lowest = [(min(f.p for f in column), min(f.q for f in column)) for column in zip(*terms)]
    found: dict[tuple[int, ...], Real] = {}
    for factors, weight in terms.items():
        powers = [(f.p - p, f.q - q) for f, (p, q) in zip(factors, lowest)]
        if any(f.i or f.j for f in factors) or not all(whole(p, q) and p + q <= limits.SOLVED for p, q in powers):
            raise Unknown(_CONDITIONS)
        for choice in product(*(kernels.powers_of_x(p, int(q)) for p, q in powers)):
            key = tuple(int(k) for k, _ in choice)
            found[key] = found.get(key, ZERO) + weight * rational(math.prod(c for _, c in choice))
    return {key: weight for key, weight in found.items() if weight != ZERO}
