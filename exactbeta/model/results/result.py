"""A number that remembers its question, and how it displays."""

from __future__ import annotations

import math
import numbers
import operator
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.long_arithmetic import limit_nesting
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase, plural, words
from exactbeta.errors import InputError, UsageError
from exactbeta.model.expressions.slots import Constant
from exactbeta.model.names import Names
from exactbeta.model.questions import AnyQuestion, Calculation, Written
from exactbeta.model.questions.composite import HeldAnswer
from exactbeta.model.results.formatting import formatted
from exactbeta.model.results.numeric import ROUNDED, Numeric, Operator, Outcome
from exactbeta.notation import numerals, printers
from exactbeta.notation.boxes import Style, lay_out
from exactbeta.notation.tree import Expr, chain
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Symbolic

_SHORT = 30  # digits in a numerator or denominator that is still worth reading
_IN_A_SENTENCE = 4  # digits of a decimal
_WHOLE = 11  # digits of a whole number that needs no rounded form beside it: enough for any count


class Result(Numeric):
    """A number that knows its question, its exact form, and any number of its digits.

    >>> from exactbeta import Beta, P
    >>> r = P(Beta(3, 2) > Beta(2, 3))
    >>> r, 1 - r, f"{r:.1%}", r.decimal(25)
    (53/70, 17/70, '75.7%', Decimal('0.7571428571428571428571429'))
    >>> r.statement
    'The posterior probability that X exceeds Y is 53/70 ≈ 0.7571.'
    """

    _internal = "asked brief budget equated equation held of question remark results sampled sentence shown written"

    sampled = False
    _arithmetic: Expr | None = None
    """How this result was made from others, if it was."""
    _operations = 0
    budget: float = limits.EXACT_BY_DEFAULT
    """The most that may be spent on the exact form; negative if decimals were asked for."""

    def __new__(cls, value: Fraction) -> Outcome:
        """The `statistics` module hands its outcome to the class of its data. That is no longer a result."""
        return Fraction(value) if issubclass(cls, Fraction) and Fraction(value).denominator % ROUNDED else float(value)

    @cached_property
    def question(self) -> AnyQuestion | None:
        """What this answers. After arithmetic, the question is put together only if it is wanted."""
        return None if self._arithmetic is None else Calculation.of(self._arithmetic)

    def held(self) -> Expr:
        """This result as part of a formula."""
        if self._arithmetic:
            return self._arithmetic
        if self.sampled:
            raise InputError("an estimate from draws cannot be part of a formula; ask for each value by itself")
        if isinstance(question := self.question, Calculation) and not question.kind:
            return question.held(question.tree)
        if question is None:
            return Constant(self.value)
        return HeldAnswer(question, None if self.symbolic else self.value)

    @property
    def results(self) -> tuple[Result, ...]:
        """This result alone, so that it can be treated as a group of results is."""
        return (self,)

    @property
    def asked(self) -> AnyQuestion:
        if self.question is None:
            raise UsageError("this value has no question on record; pass a result such as P(X > Y)")
        return self.question

    @cached_property
    def exact(self) -> Symbolic:
        """The SymPy expression, or None if there is none."""
        from exactbeta.core.exact.symbolic import expression

        solved = self.value.closed(self.budget)
        return solved and expression(solved)

    def decimal(self, digits: int | None = None) -> Decimal:
        """The value to `digits` significant digits, correctly rounded. By default 15, or as many as are certain.

        >>> from exactbeta import Beta
        >>> Beta(2, 1).mean().decimal(5)
        Decimal('0.66667')
        """
        if digits is None:
            return rounding.certain(self.value, 15)
        return rounding.significant(self.value, inputs.integer(digits, "digits", 1, limits.DIGITS))

    @property
    def statement(self) -> str:
        """A sentence that says what the number is."""
        return words(self.sentence())

    @property
    def method(self) -> str:
        """How the value, and its first 15 digits, are reached."""
        return self._method(15)

    def _method(self, digits: int) -> str:
        if self.value.is_rational:
            return "exact fraction"
        bits = rounding.first_bits(digits)
        how = " and ".join(sorted({atom.method_at(bits) for atom in self.value.terms})) + " with a proved error bound"
        form = self.value.exact_form()
        if form and form.cost <= self.budget:
            return f"exact form; decimals by {how}"
        return f"{how}; {reason}" if (reason := self._why_not_exact()) else how

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """The statement, every digit of the exact value, the decimal and the method: all text, ready for JSON.

        >>> from exactbeta import Beta
        >>> Beta(2, 1).mean().as_dict(digits=3)
        {'statement': '...', 'exact': '2/3', 'decimal': '0.667', 'method': 'exact fraction'}
        """
        exact = self.written(self.budget, math.inf)
        return {
            "statement": self.statement,
            "exact": printers.as_text(exact) if exact else None,
            "decimal": str(self._certain(digits)).lower(),
            "method": self._method(digits),
        }

    def _certain(self, digits: int) -> Decimal:
        return rounding.certain(self.value, inputs.integer(digits, "digits", 1, limits.DIGITS))

    def _solved(self, budget: float = limits.EXACT_FOR_DISPLAY) -> Real | None:
        return self.value.closed(min(budget, self.budget)) if self.value.terms else self.value

    def written(self, budget: float = limits.EXACT_FOR_DISPLAY, digits: float = _SHORT) -> Expr | None:
        """The exact value as notation, if it is this cheap and this short."""
        solved = self._solved(budget)
        return numerals.closed_form(solved) if solved and numerals.size(solved) <= digits else None

    def _ending(self, digits: int) -> Expr | None:
        """The decimal, if it ends within that many significant digits."""
        solved = self._solved()
        if not solved or not solved.is_rational or solved.constant.height_bits() > 4 * (digits + limits.NUMBER_DIGITS):
            return None
        ends = Real.of(Fraction(rounding.significant(solved, digits))) == solved
        return numerals.terminating(solved.constant) if ends else None

    def shown(self, digits: int = 4, longest: int = _SHORT) -> Phrase:
        """53/70 ≈ 0.7571, or as much of that as applies. A decimal that is exact has no ≈."""
        exact = self.written(digits=longest)
        if exact and digits <= _IN_A_SENTENCE and numerals.has_long_root(self._solved() or self.value):
            exact = None
        if exact and exact == self._ending(_WHOLE):  # a whole number
            return (chain(exact),)
        if ending := self._ending(digits):
            return (chain(exact, ending) if exact else ending,)
        near = numerals.rounded(self.value, digits)
        return (chain(exact, "≈", near),) if exact else ("≈ ", near)

    def brief(self, digits: int, longest: int) -> Phrase:
        """A short fraction, or else a decimal."""
        exact = self.written(digits=longest) if self.value.is_rational else None
        return (exact,) if exact else self.shown(digits, 0)

    def equated(self, digits: int = 4, longest: int = _SHORT) -> str:
        """The value as `shown` gives it, with the sign that joins it to a label."""
        text = words(self.shown(digits, longest))
        return text if text.startswith("≈") else f"= {text}"

    def sentence(self, digits: int = 4, longest: int = 12) -> Phrase:
        question = self.question
        what = "The value" if question is None else question.opening(Names(question.rates))
        if self.symbolic and isinstance(question, Written) and (caveat := question.caveat(Names(question.rates))):
            return phrase("{} is {}, {}.", what, self.shown(), caveat)
        return phrase("{} is {}.", what, self.shown(digits, longest))

    def equation(self, digits: int = 15, every_digit: bool = False) -> str:
        """One line, as in P(X > Y) = 53/70 ≈ 0.757143."""
        label = printers.as_text(self.asked.label(Names(self.asked.rates)))
        if every_digit and (exact := self.written(self.budget, math.inf)):
            whole, near = f"= {printers.as_text(exact)}", self.equated(digits, 0)
            return f"{label} {whole}" if near == whole else f"{label} {whole} {near}"
        remark = "" if self.written() or self._ending(digits) else self.remark()
        return f"{label} {self.equated(digits)}" + (f" ({remark})" if remark else "")

    def _why_not_exact(self) -> str:
        form = self.value.exact_form()
        if form is None or self.budget < 0 or form.cost <= self.budget:
            return ""
        remedy = " by default; exact=True insists" if form.cost <= limits.EXACT_ON_REQUEST else ""
        return f"the exact {'fraction' if form.rational else 'form'} is too large to compute{remedy}"

    def _display(self) -> tuple[Phrase, Phrase]:
        """The value, and any remark on it."""
        exact = self.written()
        if exact and self.value.is_rational and len(printers.as_text(exact)) <= _SHORT:
            return (exact,), ()
        remark = "" if exact or self._ending(15) else self.remark()
        return self.shown(15), (remark,) if remark else ()

    def _displayed(self, at_a_glance: bool = False) -> Phrase:
        """To be read at a glance, a fraction with a long denominator needs its decimal."""
        parts, remark = self._display()
        if at_a_glance and isinstance(self, Fraction) and self.denominator >= 1000 and parts == (self.written(),):
            parts = self.shown(6)
        if not self._arithmetic and self.question is not None:
            remark = self.question.caveat(Names(self.question.rates)) or remark
        return phrase("{} ({})", parts, remark) if remark else parts

    def remark(self) -> str:
        """Why only a decimal is on show, where there is more."""
        if self.value.is_rational:
            top, bottom = map(numerals.digit_count, (self.value.constant.p, self.value.constant.q))
            return f"exactly a fraction of {plural(top, 'digit')} over {bottom:,}"
        form = self.value.exact_form()
        if form is None and self.value.is_limited() and not (known := self.decimal()):
            return f"0 to {-known.adjusted()} decimal places; no more is certain"
        return "the exact form is long" if form and form.cost <= self.budget else self._why_not_exact()

    def __repr__(self) -> str:
        return printers.legible(words(self._displayed(at_a_glance=True)))

    def __str__(self) -> str:
        return printers.legible(words(self._displayed()))

    def _repr_latex_(self) -> str:
        """The display in Jupyter. Its words are all ours: an arm's name enters only as a symbol."""
        spelled = [
            printers.latex(lay_out(part, Style.DISPLAY)) if isinstance(part, Expr) else rf"\text{{{part}}}"
            for part in self._displayed(at_a_glance=True)
        ]
        return r"$\displaystyle " + "".join(spelled).replace(r"\text{≈ }", r"\approx ") + "$"

    def __format__(self, spec: str) -> str:
        text = formatted(self.value, spec)
        return format(str(self), spec) if text is None else text

    def _sympy_(self) -> Symbolic:
        import sympy

        if self.exact is not None:
            return self.exact
        known = self._certain(30)
        return sympy.Float(known, len(known.as_tuple().digits))

    def derived(self, value: Real, operation: Operator | None, *operands: Numeric | Real) -> Outcome:
        """The outcome of arithmetic. On estimates it is a float, since their errors are not independent."""
        results = [x for x in operands if isinstance(x, Result)]
        if any(x.sampled for x in results):
            return rounding.to_float(value)
        budget = min((x.budget for x in results if x.value.terms), default=limits.EXACT_BY_DEFAULT)
        made, operations = result(limit_nesting(value), None, budget), 1 + sum(x._operations for x in results)
        if operation is None or operations > limits.NESTING:
            made._operations = limits.NESTING
            return made
        trees = [x.held() if isinstance(x, Result) else Constant(x) for x in operands if isinstance(x, Result | Real)]
        if not all(isinstance(tree, Constant) for tree in trees):
            del made.question
            is_from_nothing = trees[0] == Constant(Real.of(0)) and operation in (operator.add, operator.sub)
            lone = trees[1] if operation is operator.add else -trees[1]
            made._arithmetic, made._operations = lone if is_from_nothing else operation(*trees), operations
        return made

    def __hash__(self) -> int:  # type: ignore[override]
        solved = self.value.closed(limits.EXACT_BY_DEFAULT)
        return hash(result(solved)) if solved and solved.is_rational else hash(self.decimal())

    def __reduce__(self) -> tuple[object, ...]:
        return object.__new__, (type(self),), vars(self)


class _Coprime(NamedTuple):
    """Fraction trusts any registered Rational to be in lowest terms, and so skips a slow gcd."""

    numerator: int
    denominator: int


numbers.Rational.register(_Coprime)


class Exact(Result, Fraction):  # type: ignore[misc]
    """A rational result."""

    __hash__ = Fraction.__hash__
    __round__ = Fraction.__round__  # type: ignore[assignment]
    as_integer_ratio = Fraction.as_integer_ratio

    def __reduce__(self) -> tuple[object, ...]:
        return result, (self.value, self.question)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def result(value: Real, question: AnyQuestion | None = None, budget: float = limits.EXACT_BY_DEFAULT) -> Result:
    made: Result
    if value.is_rational:
        made = Fraction.__new__(Exact, _Coprime(int(value.constant.p), int(value.constant.q)))  # type: ignore[call-overload]
    else:
        made = object.__new__(Result)
        made.budget = budget
    made.value, made.question = value, question
    return made


def budget_for(exact: bool | None) -> float:
    if exact is not None and not isinstance(exact, bool):
        raise InputError("exact must be True, False or None")
    if exact is None:
        return limits.EXACT_BY_DEFAULT
    return limits.EXACT_ON_REQUEST if exact else -1
