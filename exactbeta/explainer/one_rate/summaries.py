"""The shape of one rate: its mean as a weighted average, mode, standard deviation, HDI and formulas."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import phrase, say, show
from exactbeta.explainer.already_explained import WHERE, Fact, Piece, aside, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import F, Length, a_, b_, equation, error_bound, f, x_
from exactbeta.model import questions as q
from exactbeta.model.cases import cases
from exactbeta.model.marginals import Basis, BetaMarginal, Marginal, shapes_of
from exactbeta.model.names import Names, number, written
from exactbeta.model.parts import Variable
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, Expr, Sym, call, chain, expr, integral


def weighted_average(question: q.Mean, names: Names) -> Iterator[Step]:
    """The mean as a weighted average, for one rate with its prior and data on record."""
    past = question.rate.history
    if len(names.rates) > 1 or not past or question.basis is not Basis.NUMBERS or not past.successes + past.failures:
        return
    (a, b), s, n = shapes_of(past.prior), past.successes, past.successes + past.failures
    a_, size, everything = written(a, a + b, a + b + n)
    words = say(
        "This is a weighted average of the prior mean and the observed proportion. Their weights are in "
        "proportion to the sum of the prior's shapes, {}, and the number of outcomes, {}:",
        size,
        n,
    )
    average = size / everything * (a_ / size) + expr(n) / everything * (expr(s) / n)
    line = chain(question.label(names), average, Fraction(a + s, a + b + n))
    again = say("As a weighted average of the prior mean and the observed proportion,")
    briefly = once(Fact(line), once("weighted average", words, again=[again]), show(line))
    yield step(
        "weighted average",
        "Weigh the prior against the data",
        # A forecast in a booklet has no need of this; a part that asks for the mean may ask for it in this form.
        in_lecture(words, show(line), booklet=[] if question.predictive else [aside(briefly)]),
        hint="Write the mean as a weighted average of the prior mean and the observed proportion.",
    )


def _mode_of_mixture(rate: Marginal) -> str:
    shapes = [part.shapes for _, (part,) in cases([rate]) if isinstance(part, Variable)]
    if not shapes:
        return "The mode is the rate that has the most weight:"
    for end, shape in enumerate(("first", "second")):
        if any(pair[end] < 1 for pair in shapes):
            return (
                f"One component has its {shape} shape below 1. However small its weight, the mixture's density "
                f"then rises without bound towards {end}:"
            )
    return (
        "The mixture's density is highest at an end, or at a point where its slope is 0. "
        "Comparing the density at those points gives"
    )


def mode(question: q.Mode, names: Names, value: Real, length: Length) -> Iterator[Step]:
    label, rate = question.label(names), question.rate
    if not isinstance(rate, BetaMarginal):
        how = _mode_of_mixture(rate)
        yield step("mode", "Find the peak", say(how), show(chain(label, *length.links(value))), hint="Find the peak.")
        return
    a, b = written(*rate.shapes)
    if min(rate.shapes) <= 1:
        way = "falls" if value == Real.of(0) else "rises"
        words = say(
            "With shapes {} and {}, the density {} all the way from 0 to 1, so it is highest at an end:", a, b, way
        )
        yield step("mode", "Find the peak", words, show(chain(label, value.constant)), hint="Does the density turn?")
        return
    slope = (a_ - 1) / x_ - (b_ - 1) / (1 - x_)
    yield step(
        "differentiate",
        "Differentiate",
        say(
            "The density peaks where its logarithm does. For {}, that is a constant plus {}, whose derivative is {}.",
            call("Beta", a_, b_),
            (a_ - 1) * call("ln", x_) + (b_ - 1) * call("ln", 1 - x_),
            slope,
        ),
        hint="Differentiate the logarithm of the density.",
    ).unless("mode")
    peak = (a_ - 1) / (a_ + b_ - 2)
    first = say(
        "Both shapes exceed 1, so the derivative falls from positive to negative. It is 0 where {}, that is, at {}:",
        chain((a_ - 1) * (1 - x_), (b_ - 1) * x_),
        chain(x_, peak),
    )
    yield step(
        "mode",
        "Set the derivative to 0",
        once("mode", first, again=[say("Both shapes exceed 1, so, as in {}, the peak is at {}:", WHERE, peak)]),
        show(chain(label, (a - 1) / (a + b - 2), value.constant)),
        hint="Set the derivative to 0, and solve for x.",
    )


def root(question: q.Deviation, names: Names, length: Length) -> Step:
    variance = question.variance()
    links = [call("√", variance.label(names))]
    if question.basis is Basis.NUMBERS:
        worked = length.worked(lambda parts: call("√", parts[0]), [variance.value()])
        return _root(equation(question.label(names), *links, *worked, *length.links(question.value())))
    return _root(chain(question.label(names), *links))


def _root(line: Chain) -> Step:
    words = in_booklet(say("Take the square root:"))
    return step("root", "Take the square root", words, show(line), hint="Take the square root of the variance.")


def densest(question: q.DensestEnd, names: Names) -> Iterator[Step]:
    low, high = question.ends()
    ends, level = (Sym("x", "L"), Sym("x", "U")), number(question.level)
    if low == Real.of(0) or high == Real.of(1):
        inner, p = (1, level) if low == Real.of(0) else (0, 1 - level)
        words: Piece = say(
            "The interval holds the rates at which the density is above some level. Here the density stays above "
            "that level all the way to {}, so that is one end. The other end solves {}.",
            1 - inner,
            chain(F(names, 0, ends[inner]), p),
        )
    else:
        both = phrase(
            "{} and {}",
            chain(f(names, 0, ends[0]), f(names, 0, ends[1])),
            chain(F(names, 0, ends[1]) - F(names, 0, ends[0]), level),
        )
        first = say(
            "If the density were higher at one end, moving the interval that way would let it shrink. So the shortest "
            "interval has {}. Solve these two equations together.",
            both,
        )
        words = once("densest", first, again=[say("As in {}, solve {}.", WHERE, both)])
    yield step(
        "conditions",
        "Say what fixes the ends",
        say("Write {} and {} for the lower and upper ends.", *ends),
        words,
        hint="What must hold at the ends of the shortest interval?",
    )
    near = [Fraction(rounding.significant(end, 8)) if _is_readable(end) else None for end in (low, high)]
    lines = [line for x in near if x is not None for line in _at(names, x)]
    yield step(
        "solve",
        "Solve, and check",
        say("At the solution, rounded to eight digits,") if lines else None,
        show(*lines) if lines else None,
        None if high.is_rational and low.is_rational else error_bound(low if high.is_rational else high),
        hint="Solve numerically, and check the density and the CDF at each end.",
    )


def _is_readable(end: Real) -> bool:
    return 1e-12 < rounding.to_float(end) < 1 - 1e-6


def _at(names: Names, x: Number) -> list[Chain]:
    rates = tuple(names.rates)
    values = (f, q.Density(rates, x)), (F, q.Within(rates, None, x))
    return [chain(name(names, 0, number(x)), "≈", numerals.rounded(asked.value(), 5)) for name, asked in values]


def in_symbol(question: q.InSymbol, names: Names) -> Iterator[Step]:
    (x,), t = written(question.x), Sym("t" if question.x.name != "t" else "u")
    if not isinstance(question.rate, BetaMarginal):
        what = "CDF" if question.cumulative else "density"
        yield step("mix", "Mix", say("A mixture's {} is the weighted sum of its components'.", what))
        return
    a, b = written(*question.rate.shapes)

    def density(at: Expr) -> Expr:
        return at ** (a - 1) * (1 - at) ** (b - 1) / call("B", a, b)

    if not question.cumulative:
        line = chain(question.label(names), density(x))
        yield step("density", "Write down the density", say("Between 0 and 1,"), show(line), hint="Write the density.")
        return
    expands = any(isinstance(shape, int) for shape in question.rate.shapes)
    yield step(
        "integrate",
        "Integrate the density",
        say("The CDF is the area under the density up to {}:", x),
        show(chain(question.label(names), integral(t, density(t), 0, x))),
        say("An integer shape lets one factor be multiplied out, and each power then integrated.") if expands else None,
        hint="Integrate the density from 0.",
    )
