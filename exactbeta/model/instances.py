"""A result in symbols is checked through instances of it: the symbols are given sample values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from exactbeta import limits
from exactbeta.core.numbers.conversions import Number, plain, whole
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.model.expressions.slots import RateSlot, is_future
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import number
from exactbeta.model.parts import Part, Variable
from exactbeta.model.results.answering import ask
from exactbeta.model.results.formula import Formula
from exactbeta.model.results.result import Result, result
from exactbeta.notation.numerals import symbol
from exactbeta.notation.tree import Expr, Sym, rewrite
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Shape, Symbolic

# Small and unequal, so that a wrong formula does not agree with the right one by symmetry.
_SAMPLES = (7, 3, 5, 4, 11, 6, 13, 8), (4, 9, 2, 7, 5, 10, 3, 12)
# In those two, a symbol that is subtracted is 1 or 2. In this one it has other values, unlike any of these.
_LARGER = 19, 16, 23, 14, 17, 22, 15, 26
# A mean may need larger shapes, and a formula such as √(p (1 − p)) smaller values.
_SCALES = (1, 0), (1, 10), (Fraction(1, 17), 0), (1, 100)

Q = TypeVar("Q", bound=q.Question)


def of(answer: Result) -> list[tuple[Result, dict[Sym, Number]]]:
    """The result itself if it is a number; and otherwise two or three instances, each with its values."""
    if not isinstance(answer, Formula):
        return [(answer, {})]
    found = [_sampled(answer, sample) for sample in _SAMPLES]
    if found[0][1].items() & found[1][1].items():  # these two cannot tell some symbol from a number
        with suppress(InputError):
            found.append(_sampled(answer, _LARGER))
    return found


def equals(formula: Symbolic, written: Expr) -> bool | None:
    """Whether a tree is the same formula: True by algebra, False by algebra or a value, or else None."""
    import sympy

    from exactbeta.model.expressions.in_symbols import expression, tidy

    gap = expression(written, {symbol(x.name): x for x in formula.free_symbols}) - formula
    if gap.count_ops() > 4 * limits.SYMBOLIC_TERMS:
        return None
    if (gap := tidy(gap)) == 0 or sympy.powsimp(gap) == 0:
        return True
    if not gap.atoms(sympy.Function) and all(x.exp.is_Integer for x in gap.atoms(sympy.Pow)):
        return False  # a ratio of polynomials is 0 only if it factors to 0
    symbols = sorted(gap.free_symbols, key=str)
    values = (gap.subs({x: sample[i % len(sample)] for i, x in enumerate(symbols)}) for sample in _SAMPLES)
    return False if any(x.is_Rational and x != 0 for x in values) else None


def _within(question: q.Question) -> Iterator[q.Question]:
    """The question, and those that it is made from."""
    yield question
    for source in question.sources if isinstance(question, q.Written) else ():
        yield from _within(source.question)


def _sampled(answer: Formula, sample: tuple[int, ...]) -> tuple[Result, dict[Sym, Number]]:
    from exactbeta.model.expressions.in_symbols import expression

    question, parts = answer.asked, list(_within(answer.asked))
    shapes: list[Symbolic] = [
        x for rate in question.rates for v in rate.variables for x in v.shapes if inputs.is_symbolic(x)
    ]
    letters = {expression(x, {}) for part in parts if isinstance(part, q.Written) for x in part.symbols}
    symbols = sorted({s for x in shapes for s in x.free_symbols}, key=str)
    symbols += sorted(letters - set(symbols), key=str)
    averages = [part for part in parts if isinstance(part, q.Average)]
    ends = [expression(x, {}) for part in averages for x in part.ends or () if isinstance(x, Sym)]
    shapes += [
        k for part in averages if not part.ends for _, own in part.powers() for pair in own.values() for k in pair
    ]
    # A symbol that is subtracted, as in trials - successes, must be the smaller.
    fixed: dict[Symbolic, Number] = {
        s: 3 + i if sample is _LARGER else 1 + i % 2
        for i, s in enumerate(symbols)
        if any(x.diff(s).is_negative for x in shapes)
    }
    fixed |= {part.x: Fraction(sample[1] % 10, 10) for part in parts if isinstance(part, q.InSymbol)}
    fixed |= {x: Fraction(sample[1] % 10 + i, 10 + len(ends)) for i, x in enumerate(ends)}
    failure = None
    for size, shift in _SCALES:
        values = {s: plain((sample[i % len(sample)] + shift) * size) for i, s in enumerate(symbols)} | fixed
        named = {symbol(s.name): k for s, k in values.items()}
        try:
            instance = replace(_at(question, named), rates=_substituted(question.rates, values))
            return _instance(answer, instance, values), named
        except InputError as error:
            failure = failure or error
    assert failure
    raise failure


def _at(question: Q, values: dict[Sym, Number]) -> Q:
    """The question with numbers for the symbols in its trees. Those in its shapes are left as they are."""

    def put(node: Expr) -> Expr:
        return rewrite(node, leaf)

    def leaf(node: Expr) -> Expr | None:
        if is_future(node) and isinstance(rate := node.args[0], RateSlot):
            return RateSlot(rate.place, inputs.count(Evaluator().number(put(node.args[1])), "patients"))
        return number(values[node]) if isinstance(node, Sym) and node in values else None

    if isinstance(question, q.InSymbol):
        return replace(question, sample=values[symbol(question.x.name)])
    if not isinstance(question, q.Written):
        return question
    sources = tuple(x._replace(question=_at(x.question, values)) for x in question.sources)
    return replace(question, tree=put(question.tree), written=put(question.written), sources=sources)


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
    if isinstance(question, q.Written):
        question.value()  # which refuses values at which the formula does not hold
    value = answer.exact.subs(values).doit()
    return result(Real.of(Fraction(value)), question) if value.is_Rational else ask(question)
