"""What the checker needs to know of a question. The meanings reach the model only through this file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from fractions import Fraction
from functools import cached_property

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, Shapes, plain, whole
from exactbeta.core.numbers.real import Real
from exactbeta.mistakes.in_counts import prior_of
from exactbeta.model import questions as q
from exactbeta.model.expressions.slots import rate_slots
from exactbeta.model.marginals import Basis, BetaMarginal, Marginal, MixedMarginal
from exactbeta.model.names import Names
from exactbeta.model.parts import Point, Variable
from exactbeta.model.question_text import QuestionReader
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result
from exactbeta.notation.evaluate import Scope, Unknown, literal, shown
from exactbeta.notation.tree import Call, Expr, Num, Sym, walk

_STAGES = 12  # patients of a path; nobody works a longer one by hand
_FEW_ARMS = 6  # past this, the other arms' chances cost too much to be found on the off chance


class Setting:
    """A question, and its answer. `others` are the rest of an answer that is several numbers.

    `given` holds sample values for the symbols of a result in symbols; `level` is an interval's.
    """

    def __init__(
        self, truth: Result, *others: Result, given: Mapping[Sym, Number] | None = None, level: Number | None = None
    ) -> None:
        self.truth, self.question, self.given, self.level = truth, truth.asked, given or {}, level
        if isinstance(search := self.question, q.Search):  # working on a search is about the rates that it ends on
            self.question = replace(search, rates=search.tries[-1][1].rates)
        self.roots = [each.value for each in (truth, *others)]
        self.arms = len(self.question.rates)

    @cached_property
    def answer(self) -> Real:
        return self.truth.value if self.question is self.truth.asked else self.value(self.question)

    def with_rates(self, rates: Sequence[Marginal]) -> Setting:
        """The same question, asked of other rates."""
        changed = Setting(self.truth, given=self.given)
        changed.question = replace(self.question, rates=tuple(rates))
        return changed

    def with_shapes(self, arm: int, shapes: Shapes) -> Setting:
        """The same question, had one arm another Beta distribution. A mixture is left as it is."""
        rates = list(self.question.rates)
        if self.shapes[arm]:
            rates[arm] = rates[arm].with_parts((Variable(*shapes),), rates[arm].mixing)
        return self.with_rates(rates)

    def stages(self) -> list[Setting]:
        """The question with its rates as they were at other times: after each patient of a path, or the priors."""
        question = self.question
        if isinstance(question, q.Assignments):
            return [self.with_rates(rates) for rates in question.posteriors[1:_STAGES]]
        if isinstance(question, q.Search):
            return [self.with_rates(tried.rates) for _, tried in question.tries[:-1]]
        if question.basis is not Basis.NUMBERS or self.arms > _FEW_ARMS or not any(x.history for x in question.rates):
            return []
        return [self.with_rates([x.history.prior.afresh() if x.history else x for x in question.rates])]

    @cached_property
    def names(self) -> Names:
        return Names(self.question.rates)

    @cached_property
    def label(self) -> Expr:
        return self.question.label(self.names)

    @cached_property
    def shapes(self) -> list[Shapes | None]:
        """Each rate's shapes. None for a mixture or draws."""
        return [rate.shapes if isinstance(rate, BetaMarginal) else None for rate in self.question.rates]

    @cached_property
    def priors(self) -> list[Shapes]:
        return [prior_of(rate) for rate in self.question.rates if isinstance(rate, BetaMarginal)]

    def components(self, arm: int) -> list[tuple[Real, Shapes]]:
        """The weight and shapes of each Beta distribution in a rate."""
        rate = self.question.rates[arm]
        weighted = zip(rate.mixing.weights, rate.parts) if rate.variables else ()
        return [(weight, part.shapes) for weight, part in weighted if isinstance(part, Variable)]

    def posteriors(self, arm: int) -> list[Shapes]:
        """The posteriors that working may state.

        None is listed for a Bayes factor whose working also pools the arms.
        """
        question, own = self.question, [shapes for _, shapes in self.components(arm)]
        if isinstance(question, q.TwoPriors):
            return [(a + question.successes, b + question.failures) for a, b in own]
        return [] if isinstance(question, q.SeparateRates) else own

    def masses(self, arm: int) -> list[tuple[Real, Number]]:
        """The weight and place of each point mass in a rate."""
        rate = self.question.rates[arm]
        weighted = zip(rate.mixing.weights, rate.parts) if isinstance(rate, MixedMarginal) else ()
        return [(weight, part.p) for weight, part in weighted if isinstance(part, Point)]

    def has_density(self, arm: int) -> bool:
        rate = self.question.rates[arm]
        return bool(rate.variables) and len(rate.variables) == len(rate.parts)

    def is_named(self, arm: int) -> bool:
        return self.question.rates[arm].name is not None

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The rates that a, b and then c, d describe."""
        question = self.question
        rule = question.allocation if isinstance(question, q.Policy) else None
        pair = (rule or question).two_arm_order()
        if pair or not isinstance(question, q.ArmQuestion):
            return pair or tuple(range(self.arms))
        return question.arm, *(j for j in range(self.arms) if j != question.arm)

    @property
    def is_ranking(self) -> bool:
        """Whether the question is P(X > Y) for two independent Beta rates."""
        return self.question.two_arm_order() is not None

    @property
    def is_bayes_factor(self) -> bool:
        return isinstance(self.question, q.TwoPriors | q.OddsGained | q.SeparateRates)

    @property
    def kind(self) -> str:
        return type(self.question).__name__

    @property
    def is_composed(self) -> bool:
        return isinstance(self.question, q.AnyComposed)

    @cached_property
    def futures(self) -> set[tuple[int, int]]:
        """The arm and the patients of each future count that the question is about."""
        return set(_futures(self.question))

    @property
    def patients(self) -> int | None:
        return min(self.futures)[1] if len(self.futures) == 1 else None

    @property
    def ahead(self) -> int:
        """How many future patients the question is about."""
        return self.patients or 0

    @property
    def is_path(self) -> bool:
        return isinstance(self.question, q.Assignments)

    @property
    def counts(self) -> range:
        question = self.question
        return range(question.low, question.high + 1) if isinstance(question, q.Successes) else range(0)

    @cached_property
    def points(self) -> list[Number]:
        """The thresholds, margins and other numbers that the question gives."""
        values = [getattr(self.question, field.name) for field in fields(self.question)]
        if isinstance(self.question, q.Band):
            base = self.question.on_base()
            values += [side * x for x in (base.low, base.high) if x is not None for side in (1, -1)]
        return [x for x in values if isinstance(x, Fraction)]

    @cached_property
    def constants(self) -> list[Number]:
        shapes = [x for arm in range(self.arms) for _, pair in self.components(arm) for x in pair]
        return [*shapes, *self.points]

    @cached_property
    def _typed(self) -> set[Number]:
        """The points, and the numbers in a search's condition or in the formula that was asked for."""
        if not self.is_composed:
            return set(self.points)
        tree = self.question.slotted_condition if isinstance(self.question, q.Search) else self.label
        return {*self.points, *(plain(literal(x).constant) for x in walk(tree) if isinstance(x, Num))}

    def gives(self, decimal: Num) -> bool:
        """Whether it is one of the question's own numbers, the complement of one, or a shape moved by whole steps."""
        if len(decimal.digits) + abs(decimal.exponent) > limits.NUMBER_DIGITS:
            return False
        value = plain(literal(decimal).constant)
        if value in self.constants or {value, 1 - value} & self._typed:
            return True
        shapes = [x for x in self.constants if x not in self.points][: 2 * _FEW_ARMS]
        sums = [*shapes, *(x + y for x in shapes for y in shapes)]
        return not (decimal.percent or whole(value)) and value > 1 and any(whole(value - x) for x in sums)

    def value(self, question: q.AnyQuestion) -> Real:
        return question.value() if question.basis is Basis.NUMBERS else ask(question).value

    def arm_question(self, letter: str, arm: int) -> q.AnyQuestion:
        """The chance of being best (q), the mean (m), the allocation (r) or the loss (L)."""
        question = self.question
        rates, highest = question.rates, getattr(question, "highest", True)
        if letter == "r" and isinstance(question, q.Allocation):
            return replace(question, arm=arm)
        if letter == "r":
            return q.Allocation(rates, arm, highest, "thompson", "uniform")
        return (
            q.Loss(rates, arm, highest) if letter == "L" else (q.Best if letter == "q" else q.Mean)(rates, arm, highest)
        )

    def of_arm(self, letter: str, arm: int) -> Real:
        if letter == "r" and isinstance(self.question, q.Policy):
            return self.question.shares[arm]
        return self.value(self.arm_question(letter, arm))

    def asked(self, node: Call, arms: Mapping[Sym, int], counts: set[Sym], scope: Scope) -> Result:
        """What QUESTION text makes of a call, in which `arms` name rates and `counts` name future successes."""
        named: dict[Sym, Uncertain] = {
            name: rate for name, arm in arms.items() if isinstance(rate := self.question.rates[arm], Rate)
        }
        if self.patients is not None and isinstance(counted := self.question.rates[min(self.futures)[0]], Rate):
            named |= dict.fromkeys(counts, counted.future(self.patients))
        reader = QuestionReader(named)
        reader.outer = scope
        answer = reader.answer(node, exact=False if self.question.basis is Basis.NUMBERS else None)
        if not isinstance(answer, Result):
            raise Unknown(f"{shown(node)} is several values, not one")
        return answer


def _futures(question: q.Question) -> Iterator[tuple[int, int]]:
    count = question.of if isinstance(question, q.Summary) else question
    if isinstance(count, q.Successes | q.FutureCount):
        yield 0, count.patients
    elif isinstance(question, q.Search):
        yield from _futures(question.tries[-1][1])
    elif isinstance(question, q.Written):
        yield from ((slot.place, slot.patients) for slot in rate_slots(question.tree) if slot.patients is not None)
        yield from ((places[arm], n) for leaf, places in question.sources for arm, n in _futures(leaf))


def mentions(node: Expr, name: str) -> bool:
    return any(isinstance(part, Call) and part.name == name for part in walk(node))
