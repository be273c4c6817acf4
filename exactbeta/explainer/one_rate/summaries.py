"""The shape of one rate: its mean as a weighted average, mode, standard deviation, HDI and formulas."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import WHERE, Fact, aside, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import BETA, F, Length, Link, a_, b_, density, f, near, quotient, x_
from exactbeta.explainer.one_rate import quantiles
from exactbeta.model import questions as q
from exactbeta.model.cases import cases
from exactbeta.model.marginals import Basis, BetaMarginal, Marginal, shapes_of
from exactbeta.model.names import Names, number, written
from exactbeta.model.parts import Variable
from exactbeta.notation.tree import Sym, call, chain, integral


def weighted_average(question: q.Mean, names: Names) -> Iterator[Step]:
    """The mean as a weighted average, for one rate with its prior and data on record."""
    past = question.rate.history
    if len(names.rates) > 1 or not past or question.basis is not Basis.NUMBERS or not past.successes + past.failures:
        return
    (a, b), s, n = shapes_of(past.prior), past.successes, past.successes + past.failures
    words = say(
        "The posterior mean is a weighted average of the prior mean and the observed proportion. The prior has weight "
        "{}, the sum of its shapes. The data have weight {}, the number of outcomes. Divide each weight by the total:",
        number(a + b),
        n,
    )
    average = quotient(a + b, a + b + n) * quotient(a, a + b) + quotient(n, a + b + n) * quotient(s, n)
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
        return "The mode is the value with the highest probability:"
    for end, shape in enumerate(("first", "second")):
        if any(pair[end] < 1 for pair in shapes):
            return (
                f"One component has its {shape} shape below 1. So the mixture's density rises without bound towards "
                f"{end}:"
            )
    return (
        "The mixture's density is highest at 0, at 1, or where its slope is 0. Compare the density at all of these "
        "points:"
    )


def mode(question: q.Mode, names: Names, value: Real, length: Length) -> Iterator[Step]:
    label, rate = question.label(names), question.rate
    if not isinstance(rate, BetaMarginal):
        how = _mode_of_mixture(rate)
        yield step("mode", "Find the peak", say(how), show(length.equation(label, value)), hint="Find the peak.")
        return
    a, b = written(*rate.shapes)
    if min(rate.shapes) <= 1:
        way = "falls" if value == Real.of(0) else "rises"
        words = say(
            "With shapes {} and {}, the density {} all the way from 0 to 1. So the mode is at an end:", a, b, way
        )
        yield step(
            "mode",
            "Find the peak",
            words,
            show(chain(label, value.constant)),
            hint="Does the density rise and then fall?",
        )
        return
    slope = (a_ - 1) / x_ - (b_ - 1) / (1 - x_)
    yield step(
        "differentiate",
        "Differentiate",
        say(
            "The mode is where the logarithm of the density is largest. For {}, the logarithm is {} plus a constant. "
            "Its derivative is {}.",
            BETA,
            (a_ - 1) * call("ln", x_) + (b_ - 1) * call("ln", 1 - x_),
            slope,
        ),
        hint="Differentiate the logarithm of the density.",
    ).unless("mode")
    peak = (a_ - 1) / (a_ + b_ - 2)
    first = say("The derivative is 0 at {}. Both shapes are above 1, so this point is the maximum:", chain(x_, peak))
    yield step(
        "mode",
        "Set the derivative to 0",
        once("mode", first, again=[say("Both shapes are above 1, so the mode is {}, as in {}:", peak, WHERE)]),
        show(chain(label, (a - 1) / (a + b - 2), value.constant)),
        hint="Set the derivative to 0, and solve for x.",
    )


def root(question: q.Deviation, names: Names, length: Length) -> Step:
    variance = question.variance()
    links: list[Link] = [call("√", variance.label(names))]
    if question.basis is Basis.NUMBERS:
        links += [lambda put: call("√", put(variance.value())), question.value()]
    words, line = in_booklet(say("Take the square root:")), show(length.equation(question.label(names), *links))
    return step("root", "Take the square root", words, line, hint="Take the square root of the variance.")


def densest(question: q.DensestEnd, names: Names) -> Iterator[Step]:
    (low, high), level = question.ends(), question.level
    lower, upper = Sym("x", "L"), Sym("x", "U")
    if low == Real.of(0) or high == Real.of(1):
        end, other = (0, (upper, level, high)) if low == Real.of(0) else (1, (lower, 1 - level, low))
        words = say(
            "The interval contains the rates where the density is above some level. Here the density stays above "
            "that level all the way to {}. So one end is {}, and the other end solves {}.",
            end,
            end,
            chain(F(names, 0, other[0]), number(other[1])),
        )
        solving = list(quantiles.inverted(names, [other]))
    else:
        words = say(
            "The interval must have the right probability, so {}. The shortest such interval has the same density at "
            "both ends, so {}.",
            chain(F(names, 0, upper) - F(names, 0, lower), number(level)),
            chain(f(names, 0, lower), f(names, 0, upper)),
        )
        solving = [
            say("Solve these two equations numerically, with a computer:"),
            show(chain(lower, *near(low)), chain(upper, *near(high))),
        ]
    named = say("Write {} and {} for the lower and upper ends.", lower, upper)
    yield step(
        "conditions",
        "Write the equations for the ends",
        named,
        words,
        hint="What is true at the ends of the shortest interval?",
    )
    yield step("solve", "Solve for the ends", *solving, hint="Solve for the ends.")


def in_symbol(question: q.InSymbol, names: Names) -> Iterator[Step]:
    (x,), t = written(question.x), Sym("t" if question.x.name != "t" else "u")
    if not isinstance(question.rate, BetaMarginal):
        what = "CDF" if question.cumulative else "density"
        yield step("mix", "Combine the components", say("Multiply each component's {} by its weight, and add.", what))
        return
    a, b = question.rate.shapes
    if not question.cumulative:
        line = chain(question.label(names), density(a, b, x))
        yield step(
            "density",
            "Write down the density",
            say("Between 0 and 1, the density is"),
            show(line),
            hint="Write the density.",
        )
        return
    expands = any(isinstance(shape, int) for shape in question.rate.shapes)
    yield step(
        "integrate",
        "Integrate the density",
        say("The CDF is the area under the density up to {}:", x),
        show(chain(question.label(names), integral(t, density(a, b, t), 0, x))),
        say("One shape is an integer, so the integrand can be written as a sum of powers. Integrate each power.")
        if expands
        else None,
        hint="Integrate the density from 0.",
    )
