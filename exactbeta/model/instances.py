"""A result in symbols is checked through instances of it: the symbols are given sample values."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.core.numbers.real import Real
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.parts import Part, Variable
from exactbeta.model.results.answering import ask
from exactbeta.model.results.formula import Formula
from exactbeta.model.results.result import Result, result
from exactbeta.notation.numerals import symbol
from exactbeta.notation.tree import Sym
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Shape, Symbolic

# Small and unequal, so that a wrong formula does not agree with the right one by symmetry.
_SAMPLES = (7, 3, 5, 4, 11, 6, 13, 8), (4, 9, 2, 7, 5, 10, 3, 12)


def of(answer: Result) -> list[tuple[Result, dict[Sym, Number]]]:
    """The result itself if it is a number; and otherwise two instances, each with its values."""
    if not isinstance(answer, Formula):
        return [(answer, {})]
    question = answer.asked
    shapes: list[Symbolic] = [
        x for rate in question.rates for v in rate.variables for x in v.shapes if inputs.is_symbolic(x)
    ]
    symbols = sorted({s for x in shapes for s in x.free_symbols}, key=str)
    found: list[tuple[Result, dict[Sym, Number]]] = []
    for sample in _SAMPLES:
        values: dict[Symbolic, Number] = {s: sample[i % len(sample)] for i, s in enumerate(symbols)}
        # A symbol that is subtracted, as in trials - successes, must be the smaller.
        values |= {s: 1 + i % 2 for i, s in enumerate(symbols) if any(x.diff(s).is_negative for x in shapes)}
        if isinstance(question, q.InSymbol):
            values[question.x] = Fraction(sample[1], 10)
            question = replace(question, sample=values[question.x])
        rates = _substituted(question.rates, values)
        named: dict[Sym, Number] = {symbol(s.name): k for s, k in values.items()}
        found.append((_instance(answer, replace(question, rates=rates), values), named))
    return found


def _substituted(rates: tuple[Marginal, ...], values: dict[Symbolic, Number]) -> tuple[Marginal, ...]:
    new: dict[Part, Part] = {v: Variable(*(_shape(x, values) for x in v.shapes)) for r in rates for v in r.variables}
    changed = tuple(rate.with_parts(tuple(new.get(part, part) for part in rate.parts), rate.mixing) for rate in rates)
    for rate in changed:
        rate.history = None  # its counts are still symbols
    return changed


def _shape(x: Symbolic, values: dict[Symbolic, Number]) -> Shape:
    return inputs.shape(x.subs(values), "a shape, at sample values of its symbols,") if inputs.is_symbolic(x) else x


def _instance(answer: Formula, question: q.AnyQuestion, values: dict[Symbolic, Number]) -> Result:
    """The formula's own value where that is a fraction, so that verifying it tests the formula."""
    shapes = [x for rate in question.rates for v in rate.variables for x in v.shapes]
    if isinstance(question, q.InSymbol) and not (whole(*shapes) and max(shapes) <= limits.SYMBOLIC_TERMS):
        return ask(question)
    value = answer.exact.subs(values).doit()
    return result(Real.of(Fraction(value)), question) if value.is_Rational else ask(question)
