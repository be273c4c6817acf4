"""Values that no equation ties to the question: whether the page accounts for them."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from exactbeta import limits
from exactbeta.checker import vocabulary
from exactbeta.checker.judgement.final_answer import is_numeral
from exactbeta.checker.judgement.threads import Record, Thread
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.identities import Approximation
from exactbeta.checker.meanings.landmarks import Landmarks, Outline, landmarks
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.statements.statement import Member
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Add, Call, Frac, Num, Pow, Sym, call, walk

_FLOAT = 1e-9  # relative; the landmarks of a polynomial lose a few digits to cancellation
PRECISE = 20  # a value that is known to less than one part in this many would match by chance
_RECENT = 30  # values that a sentence may be working from
_TAILS = Fraction(1, 2), Fraction(1, 10), Fraction(1, 20), Fraction(1, 40)  # of the intervals that people quote
_SIMULATED = 0.02  # how far a simulation or a normal approximation may be from a probability
_PRIOR_SIZE = 10  # the largest shape of a prior that is not stated


def is_near(value: float, error: float, others: Iterable[float]) -> bool:
    return any(abs(abs(value) - abs(other)) <= error + _FLOAT * abs(other) for other in others)


class Accounts:
    def __init__(self, scope: Meanings, record: Record) -> None:
        self.scope, self.threads = scope, [thread for thread in record.threads if thread.outline]

    @cached_property
    def marks(self) -> Landmarks:
        return landmarks(self.scope.setting, self.scope.priors)

    @cached_property
    def _quantiles(self) -> list[float]:
        arms = [shapes for shapes in self.scope.setting.shapes[:4] if shapes]
        ends = (call("qbeta", p, *shapes) for shapes in arms for tail in _TAILS for p in {tail, 1 - tail})
        return [x for end in ends for x in identities.outline(self.scope, end)]

    def is_headline(self, thread: Thread) -> bool:
        return len(thread.outline) == 1 and is_near(thread.value, thread.error, self.marks.headlines)

    def is_landmark(self, thread: Thread) -> bool:
        if len(thread.outline) == 1:
            return self.is_headline(thread) or is_near(thread.value, thread.error, self.marks.numbers)
        rounded = any(isinstance(part, Num) and "." in part.digits for part in walk(thread.last.tree))
        tolerance = 1e-2 if rounded else _FLOAT
        return any(
            all(math.isclose(u, v, rel_tol=tolerance) for u, v in zip(thread.outline, curve))
            for curve in self.marks.functions
        )

    def is_bare(self, thread: Thread) -> bool:
        """Whether it gives a fraction or a decimal that no equation checks."""
        if thread.anchored or thread.is_supposed or thread.is_bookkeeping or thread.statement.code:
            return False
        if len(thread.outline) != 1 or (thread.value.is_integer() and not thread.error):
            return False
        if thread.may_be_pair:
            return False
        match thread.members:
            case [Member(readings=[Reading(Call() | Pow(Num("10")))])] if thread.statement.sentence:
                return False  # B(5, 3) and 10⁻³ say where they come from
            case [Member(readings=[Reading(Num(digits))])] if digits.endswith(".000"):
                return False  # it may be thousands
        if thread.checked:
            return all(is_numeral(member.tree) for member in thread.members)
        return not any(isinstance(part, Sym) for part in walk(thread.last.tree))

    def is_accounted_for(self, thread: Thread, closing: bool) -> bool:
        """Whether the value is a landmark, is checked elsewhere, or is one step from values above it.

        After the answer there are no more steps to take, so the values of the routes do not count.
        """
        place = self.threads.index(thread)
        if self.is_headline(thread):
            return True
        if isinstance(thread.last.tree, Add) and not thread.statement.sentence and thread.name is None:
            return _is_among(thread, (part for t in self.threads[place + 1 :] for part in t.parts))  # it leads on
        if (not closing and self.is_landmark(thread)) or self.is_data(thread) or self._is_quoted(thread):
            return True
        nearby = self.threads[max(0, place - 2 * _RECENT) : place + 2 * _RECENT]
        checked = [t for t in nearby if t is not thread and not self.is_bare(t)]
        if _is_among(thread, (part for t in checked for part in (t.parts[:1] if closing else t.parts))):
            return True
        values = [(t.value, t.error) for t in self.threads[:place][-_RECENT:] if len(t.outline) == 1 and t.value]
        if _is_among(thread, [*values, *((1 - x, error) for x, error in values)]):
            return True
        if closing:
            values = [pair for pair in values if is_near(*pair, self.marks.headlines)]
        return (not closing or thread.error < abs(thread.value) / PRECISE**2) and _is_among(thread, _steps(values))

    def _is_quoted(self, thread: Thread) -> bool:
        """Whether it is the end of an interval or a simulation's estimate, as its sentence says."""
        topics = vocabulary.topics((*thread.statement.lead, *thread.statement.sentence))
        if "simulation" in topics and is_near(thread.value, thread.error + _SIMULATED, self.marks.headlines[:2]):
            return True
        return bool({"interval", "median"} & set(topics)) and is_near(thread.value, thread.error, self._quantiles)

    def is_data(self, thread: Thread) -> bool:
        """Whether it may be a count of outcomes, as in "7/10 conversions"."""
        match thread.members[0].tree:
            case Frac(Num(top), Num(bottom)) if thread.statement.sentence and len(top + bottom) < limits.NUMBER_DIGITS:
                s, f = float(top), float(bottom) - float(top)
                arms = filter(None, self.scope.setting.shapes)
                return any(0 < a - s <= _PRIOR_SIZE and 0 < b - f <= _PRIOR_SIZE for a, b in arms) and f >= 0
        return False

    def curves_above(self, thread: Thread, known: Sequence[Outline] = ()) -> Iterator[Outline]:
        """The functions on the lines above, and their sums and products with each other and with some known curves."""
        above = [t.outline for t in self.threads[: self.threads.index(thread)][-_RECENT:] if len(t.outline) == 2]
        yield from above
        for u, v in (*itertools.permutations(above, 2), *itertools.product(above, known)):
            yield from (tuple(map(operation, u, v)) for operation in (operator.add, operator.sub, operator.mul))

    def is_unexplained_polynomial(self, thread: Thread) -> bool:
        """Whether it is a sum of powers that is no multiple of a known curve, nor one step from those above it."""
        if len(thread.outline) != 2 or thread.anchored or thread.checked or thread.is_bookkeeping or thread.is_supposed:
            return False
        tree = thread.last.tree
        if not isinstance(tree, Add) or not any(isinstance(part, Pow) for part in walk(tree)):
            return False
        u, v = thread.outline
        curves = itertools.chain(self.marks.functions, self.curves_above(thread, self.marks.functions))
        return not self.is_landmark(thread) and not any(math.isclose(u * z, v * y, rel_tol=_FLOAT) for y, z in curves)


def _is_among(thread: Thread, values: Iterable[Approximation]) -> bool:
    """A value that is much rougher than this one could not have given it."""
    fine = ((x, error if error <= PRECISE * thread.error else 0) for x, error in values)
    return any(is_near(thread.value, thread.error + error, [x]) for x, error in fine)


def _steps(values: list[Approximation]) -> Iterator[Approximation]:
    """Each sum, difference, product or quotient of two values, and each sum of a run, with its error."""
    for (u, du), (v, dv) in itertools.product(values, repeat=2):
        relative = du / abs(u) + dv / abs(v)
        yield from ((u + v, du + dv), (u - v, du + dv), (u * v, abs(u * v) * relative), (u / v, abs(u / v) * relative))
    for start in range(len(values)):
        yield sum(x for x, _ in values[start:]), sum(slack for _, slack in values[start:])
