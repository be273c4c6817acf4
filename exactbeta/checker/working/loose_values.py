"""Values that no equation ties to the question, such as the 9/35 of "the first term is 9/35".

Each must be accounted for, or its line is unread. The comparisons are in floats, since they convict nothing.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from exactbeta import limits
from exactbeta.checker import vocabulary
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.expected_values import ExpectedValues, Outline, expected_values
from exactbeta.checker.meanings.identities import Approximation
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.policy import Status
from exactbeta.checker.quoting import brief
from exactbeta.checker.working.coincidences import coincidence
from exactbeta.checker.working.equation_chains import EquationChain, Kind, Record
from exactbeta.checker.working.intended_links import is_rough_form
from exactbeta.document.blocks import phrase
from exactbeta.notation.tree import PI, Add, Call, Frac, Num, Pow, Sym, call, is_numeral, walk

PRECISE = 20  # a value that is known to less than one part in this many would match by chance
_FLOAT = 1e-9  # relative; the terms of a polynomial lose a few digits to cancellation
_RECENT = 30  # values that a sentence may be working from
_TAILS = Fraction(1, 2), Fraction(1, 10), Fraction(1, 20), Fraction(1, 40)  # of the intervals that people quote
_SIMULATED = 0.02  # how far a simulation or a normal approximation may be from a probability
_PRIOR_SIZE = 10  # the largest shape of a prior that is not stated


def is_near(value: float, error: float, others: Iterable[float]) -> bool:
    """Whether a value is the size of one of the others. A term may be quoted without its sign."""
    return any(abs(abs(value) - abs(other)) <= error + _FLOAT * abs(other) for other in others)


class Accounts:
    """Says where each value in some working may come from."""

    def __init__(self, scope: Meanings, record: Record) -> None:
        self.scope, self.record = scope, record
        self.chains = [chain for chain in record.chains if chain.outline]

    @cached_property
    def expected(self) -> ExpectedValues:
        return expected_values(self.scope.setting, self.scope.priors)

    @cached_property
    def steps(self) -> list[float]:
        """The terms and the factors that the known methods put together in their last step."""
        expected = self.expected
        terms = [term for route in expected.routes for term in route.terms]
        return [*terms, *expected.factors, *expected.ingredients]

    @cached_property
    def values(self) -> list[float]:
        return [*self.expected.headlines, *self.expected.numbers, *self.steps]

    def report(self, answer: Sequence[EquationChain]) -> None:
        """Give a status to every chain that has no link to vouch for it, other than those of the final answer."""
        for chain in self.record.chains:
            first = chain.members[0]
            reused = getattr(chain.name, "name", "") in ("f", "F", "P")  # for an integrand, its integral, or a step
            if chain.doubt and not (reused and chain.outline and self.is_expected(chain)):
                is_named = bool(chain.topic) or getattr(chain.name, "name", "") == "F"
                if is_named and self.scope.setting.arms == 1:  # "the mean" can then mean only one thing
                    self.record.report(chain.line, "wrong", chain.doubt, Kind.MISNAMED)
                else:
                    self.record.doubt(chain.line, chain.doubt)
            elif formula := coincidence(chain, self.scope):
                reason = phrase("{} gives the answer for these shapes, but not for others.", brief(formula))
                self.record.doubt(chain.line, reason)
            elif chain.anchored and (chain.name or not chain.checked):
                self.record.report(first, "holds")
            elif chain in answer or not self._is_loose(chain):
                continue
            elif chain.slip:
                self.record.follows(first, chain.slip)
            elif (status := self._status(chain)) == "unread":
                reason = phrase("nothing shows where {} comes from. Write what it equals.", brief(first.tree))
                self.record.doubt(chain.line, reason)
            elif status:
                self.record.report(first, status)

    def _is_loose(self, chain: EquationChain) -> bool:
        """Whether it gives a value, and no equation shows how that was found."""
        if chain.anchored or chain.is_supposed or chain.is_bookkeeping or not chain.outline or chain.statement.code:
            return False
        if chain.checked:
            return all(is_numeral(member.tree) for member in chain.members)
        return not self.is_aside(chain)

    def is_aside(self, chain: EquationChain) -> bool:
        """Whether it only mentions something, and so cannot be false: a count, E[X], a/(a + b), x³ or 1 − X."""
        tree = chain.last.tree
        if not chain.is_number and self.scope.setting.kind == "Quantile":
            return True  # an inverse of the CDF is none of the expected functions
        if chain.name or chain.checked or chain.members[0].sign in ("=", "≈", "∝"):
            return False
        if chain.is_number:
            is_result = "".join(chain.statement.lead[-1:]) in vocabulary.LINKS and chain.value > self._largest_count
            return (chain.is_count and not is_result) or isinstance(tree, Call) or bool(self.scope.symbols(tree) - {PI})
        powers = [part for part in walk(tree) if isinstance(part, Pow)]
        return not powers or (len(powers) == 1 and not isinstance(tree, Add) and chain.members[0].sign == "")

    def is_given(self, chain: EquationChain) -> bool:
        """Whether it only mentions a number of the question, such as a threshold or the 95% of an interval."""
        return not (chain.checked or chain.name) and (chain.is_count or is_near(chain.value, 0, self.expected.given))

    def is_headline(self, chain: EquationChain) -> bool:
        """Whether a conclusion might mention its value: a number of the question, a mean, the opposite's chance."""
        if not chain.is_number:
            return False
        topics = vocabulary.topics((*chain.statement.lead, *chain.statement.sentence))
        if "simulation" in topics and is_near(chain.value, chain.error + _SIMULATED, self.expected.headlines[:2]):
            return True
        quantiles = self._quantiles if {"interval", "median"} & set(topics) else []
        return is_near(chain.value, chain.error, [*self.expected.headlines, *quantiles]) or self._is_data(chain)

    def is_expected(self, chain: EquationChain) -> bool:
        """Whether a known method passes through its value, or through a multiple of its function."""
        if chain.is_number:
            return self.is_headline(chain) or is_near(chain.value, chain.error, self.expected.numbers)
        rounded = any(isinstance(part, Num) and "." in part.digits for part in walk(chain.last.tree))
        named = chain.name is not None or (chain.checked and chain.last.sign != "∝")
        return _is_among_curves(chain.outline, self.expected.functions, 1e-2 if rounded else _FLOAT, not named)

    def is_made_from_above(self, chain: EquationChain) -> bool:
        """Whether it is a value above, or one step from two of them."""
        above = [x for x in self.chains[: self.chains.index(chain)][-_RECENT:] if x.is_number == chain.is_number]
        if chain.is_number:
            return _is_among(chain, _steps([(x.value, x.error) for x in above if x.value]))
        curves = [x.outline for x in above]
        pairs = (*itertools.permutations(curves, 2), *itertools.product(curves, self.expected.functions))
        made = (tuple(map(step, u, v)) for u, v in pairs for step in (operator.add, operator.sub, operator.mul))
        return _is_among_curves(chain.outline, itertools.chain(curves, made), _FLOAT, True)

    def is_used(self, chain: EquationChain) -> bool:
        """Whether an equation elsewhere has its value, or its name."""
        place = self.chains.index(chain)
        nearby = self.chains[max(0, place - 2 * _RECENT) : place + 2 * _RECENT]
        worked = [x for x in nearby if x is not chain and not x.slip and (x.checked or x.anchored)]
        worked = [x for x in worked if not self._is_loose(x)]
        if not chain.is_number:
            used = (part for x in worked for member in x.members for part in walk(member.tree))
            return any(_is_same_name(part, chain.name) for part in used)
        parts = (part for x in worked for part in x.parts if chain.is_count or not part[0].is_integer())
        return _is_among(chain, parts)

    def _status(self, chain: EquationChain) -> Status | None:
        """A loose value holds if something confirms it. If it is only plausible, it is passed over like words."""
        is_equation = chain.name is not None or chain.members[0].sign == "=" or not chain.statement.sentence
        if self._is_confirmed(chain):
            return "holds" if is_equation else None
        tree = chain.last.tree
        is_rough = chain.is_number and any(is_rough_form(tree, chain.value, x) for x in self.expected.headlines[:2])
        is_made = (is_numeral(tree) or not chain.error) and self.is_made_from_above(chain)
        is_expected = (is_numeral(tree) or bool(chain.statement.sentence or chain.name)) and self.is_expected(chain)
        is_part = chain.is_number and _is_among(
            chain, (part for x in self.chains if x is not chain for part in x.parts)
        )
        if (
            (chain.is_count and (chain.name or is_part or chain.value <= self._largest_count))
            or is_expected
            or (chain.name is None and (is_rough or is_made))
        ):
            return "words" if is_equation else None
        return "unread"

    def _is_confirmed(self, chain: EquationChain) -> bool:
        if not chain.is_number:
            return self.is_expected(chain) or self.is_used(chain)
        if isinstance(chain.name, Sym) and chain.is_count and chain.name in self.scope.conventions[0]:
            return any(letters.get(chain.name) == chain.value for letters in self.scope.conventions)
        values = [(x.value, x.error) for x in self.chains if x.is_number]
        routes = (route.terms for route in self.expected.routes if is_near(chain.value, chain.error, route.terms))
        whole = (x for x in routes if len(x) > 1 and all(any(is_near(*pair, [term]) for pair in values) for term in x))
        return self.is_used(chain) or any(whole)

    @cached_property
    def _largest_count(self) -> float:
        """A bound on every count of patients, and every shape, in this problem."""
        return float(2 * sum(self.scope.setting.constants) + self.scope.setting.ahead)

    @cached_property
    def _quantiles(self) -> list[float]:
        arms = [shapes for shapes in self.scope.setting.shapes[:4] if shapes]
        ends = (call("qbeta", p, *shapes) for shapes in arms for tail in _TAILS for p in {tail, 1 - tail})
        return [x for end in ends for x in identities.outline(self.scope, end)]

    def _is_data(self, chain: EquationChain) -> bool:
        """Whether it may be a count of outcomes, as in "7/10 conversions"."""
        match chain.members[0].tree:
            case Frac(Num(top), Num(bottom)) if chain.statement.sentence and len(top + bottom) < limits.NUMBER_DIGITS:
                s, f = float(top), float(bottom) - float(top)
                arms = filter(None, self.scope.setting.shapes)
                return any(0 < a - s <= _PRIOR_SIZE and 0 < b - f <= _PRIOR_SIZE for a, b in arms) and f >= 0
        return False


def _is_same_name(part: object, name: object) -> bool:
    return (
        isinstance(part, Sym | Call) and isinstance(name, Sym | Call) and (part.name, part.sub) == (name.name, name.sub)
    )


def _is_among_curves(outline: Outline, curves: Iterable[Outline], tolerance: float, any_multiple: bool) -> bool:
    u, v = outline
    if any_multiple:
        return any(math.isclose(u * z, v * y, rel_tol=tolerance) for y, z in curves if y or z)
    return any(math.isclose(u, y, rel_tol=tolerance) and math.isclose(v, z, rel_tol=tolerance) for y, z in curves)


def _is_among(chain: EquationChain, values: Iterable[Approximation]) -> bool:
    """Whether the chain has one of these values. One that is much rougher could not have given it."""
    own = chain.error if chain.error * PRECISE <= abs(chain.value) else 0
    return any(is_near(chain.value, own + (error if error <= PRECISE * own else 0), [x]) for x, error in values)


def _steps(values: list[Approximation]) -> Iterator[Approximation]:
    """Each value and its complement; each sum, difference, product or quotient of two; and each sum of a run."""
    yield from (x for u, du in values for x in ((u, du), (1 - u, du)))
    for (u, du), (v, dv) in itertools.product(values, repeat=2):
        relative = du / abs(u) + dv / abs(v)
        yield from ((u + v, du + dv), (u - v, du + dv), (u * v, abs(u * v) * relative), (u / v, abs(u / v) * relative))
    for start in range(len(values)):
        yield sum(x for x, _ in values[start:]), sum(slack for _, slack in values[start:])
