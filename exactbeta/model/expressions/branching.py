"""Cutting a function of rates into its pieces.

The evaluator runs once for each piece. Wherever the function branches (at a comparison, abs, max or min, or on the
value of a future count) it follows one branch, narrows the region to match, and leaves the others for later runs.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache, reduce

from flint import fmpz

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, plain, whole
from exactbeta.core.numbers.functions import applied
from exactbeta.core.numbers.real import Real
from exactbeta.errors import LimitError
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.model.expressions.pieces import Factor, Piece, Region, Terms, only_in_polynomials
from exactbeta.model.expressions.signs import UNSOLVED, cut_by_sign
from exactbeta.model.expressions.slots import RateSlot, as_number, rate_slots
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Undefined, Unknown
from exactbeta.notation.kernels import ONE, ZERO, Kernel, Value
from exactbeta.notation.tree import ZERO as WRITTEN_ZERO
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Neg, Pow, call, walk
from exactbeta.progress import Progress

_FUNCTIONS = (
    "this function of the rates has no exact mean here; use sums, products and powers of X, 1 - X, log(X) and "
    "log(1 - X), with abs, max and min, or ask for its median"
)
_NO_LOG = "it takes the log of a value that can be 0 or less"
_BLANKS = [Variable(1, 1) for _ in range(8)]
"""What stands for a question's first variables, whatever their shapes."""


def _variables_of(tree: Expr, parts: Sequence[Part]) -> list[Variable]:
    """The Beta variables that the tree depends on, in the order of the rates."""
    used = [parts[place] for place in sorted({slot.place for slot in rate_slots(tree)})]
    return list(dict.fromkeys(part for part in used if isinstance(part, Variable)))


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
                raise Undefined(_NO_LOG)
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
            raise Unknown(UNSOLVED)
        for (p, q, extra), weight in kernels.terms_at(value, depth).items():
            factor = Factor(plain(p), plain(q), extra.count("ln x"), extra.count("ln(1 − x)"))
            if factor.i + factor.j < len(extra):
                raise Unknown(_FUNCTIONS)
            yield from (((*outer, factor), k) for outer, k in self._flat(weight, depth - 1))

    def order(self, left: Expr, right: Expr) -> int:
        if _is_fixed(left) and not _is_fixed(right):
            return -self.order(right, left)
        wrapped = any(isinstance(x, Pow | Frac) or getattr(x, "name", "") in ("ln", "exp", "√") for x in walk(left))
        try:
            if wrapped and _is_fixed(right) and not _is_fixed(left):
                return self._order_undone(left, right)
            return super().order(left, right)
        except Unknown as error:
            raise Unknown(UNSOLVED) if str(error) == _FUNCTIONS else error from None

    def _order_undone(self, left: Expr, right: Expr) -> int:
        """A function of the rates against a number. Its last step is first undone on both sides, if it can be."""
        match left:
            case Call("ln", (inside,)):
                if self.order(inside, WRITTEN_ZERO) <= 0:
                    raise Undefined(_NO_LOG)
                return self.order(inside, call("exp", right))
            case Call("exp", (inside,)):
                return self.order(inside, call("ln", right)) if self.sign(self.real(right)) > 0 else 1
            case Call("√", (inside,)):
                if self.order(inside, WRITTEN_ZERO) < 0:
                    raise Undefined("it takes the root of a value that can be negative")
                return self.order(inside, right * right) if self.sign(self.real(right)) >= 0 else 1
            case Pow(base, k) if _is_fixed(k) and self.order(base, WRITTEN_ZERO) > 0:
                if rising := self.sign(self.real(k)):
                    return rising * self.order(base, right ** (1 / k)) if self.sign(self.real(right)) > 0 else 1
            case Neg(inside):
                return -self.order(inside, Neg(right))
            case Frac(top, bottom) if _is_fixed(bottom):
                return self.order(Mul((1 / bottom, top)), right)
            case Frac(top, bottom) if side := self.order(bottom, WRITTEN_ZERO):
                return side * self.order(top, Mul((right, bottom)))
            case Add(parts) | Mul(parts) if len(moving := [x for x in parts if not _is_fixed(x)]) == 1:
                rest = type(left)(tuple(filter(_is_fixed, parts)))
                if isinstance(left, Add):
                    return self.order(moving[0], Add((right, Neg(rest))))
                if rising := self.sign(self.real(rest)):
                    return rising * self.order(moving[0], right / rest)
        return super().order(left, right)

    def side(self, value: Value) -> int:
        if isinstance(value, Real):
            return self.sign(value)
        options = cut_by_sign(self.region, self.terms(value))
        side, self.region = options[self._fork(len(options))]
        return side


def _is_fixed(node: Expr) -> bool:
    return all(slot.patients is not None for slot in rate_slots(node))
