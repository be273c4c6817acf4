"""Differences, ratios and odds ratios: their moments, tails, quantiles and densities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from exactbeta.core.numbers.gamma import beta
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import in_booklet
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import BETA, B, F, Length, beta_mean, beta_variance, f, less_squared_mean, x_
from exactbeta.explainer.shared_steps import numerical
from exactbeta.model import questions as q
from exactbeta.model.cases import independent, mean
from exactbeta.model.names import Names, number, written
from exactbeta.model.parts import Variable
from exactbeta.notation.tree import ONE, Chain, Expr, Sym, call, chain, integral, mul, power, product


def _factors(of: q.Contrast, names: Names) -> list[tuple[Expr, int, int]]:
    """A ratio is a product of two independent terms, each θ^p (1 - θ)^r."""
    x, y = names.symbols
    return [(x, 1, 0), (1 / y, -1, 0)] if of.scale == "ratio" else [(x / (1 - x), 1, -1), ((1 - y) / y, -1, 1)]


def _product_moment(of: q.Contrast, names: Names, k: int) -> Iterator[Chain]:
    """The mean of the kth power of each factor, and then of their product."""
    values = []
    for j, (term, p, r) in enumerate(_factors(of, names)):
        a, b = names.shapes(j)
        values.append((Real.of(beta(a + k * p, b + k * r)) / beta(a, b)).solve().constant)
        first, second = written(a, b)
        cancelled = {(1, 0): [beta_mean(first, second)], (-1, 0): [(first + second - 1) / (first - 1)]}
        links = B(a + k * p, b + k * r) / B(a, b), *cancelled.get((k * p, k * r), [])
        yield chain(call("E", power(term, k)), *links, values[-1])
    yield chain(call("E", power(of.base.symbol(names), k)), mul(values), values[0] * values[1])


def _of_difference(question: q.Expectation | q.Variance, names: Names, length: Length) -> Step:
    base, rates = replace(question, of=q.Contrast("difference")), question.rates
    if isinstance(question, q.Expectation):
        values, shapes = [mean(rate) for rate in rates], [written(*names.shapes(j)) for j in (0, 1)]
        lines = [
            chain(call("E", x), beta_mean(a, b), m.constant) for x, (a, b), m in zip(names.symbols, shapes, values)
        ]
        why = "The mean of a difference is the difference of the means"
        rule = say("The mean of {} is {}.", BETA, beta_mean())
    else:
        values = [q.Variance((rate,)).value() for rate in rates]
        lines = [
            chain(call("Var", x), beta_variance(*written(*names.shapes(j))), values[j].constant)
            for j, x in enumerate(names.symbols)
        ]
        why = "The rates are independent, so their variances add, even in a difference"
        rule = say("The variance of {} is {}.", BETA, beta_variance())
    (u, v), is_mean = values, isinstance(question, q.Expectation)
    total = length.equation(
        base.label(names), lambda put: put(u) - put(v) if is_mean else put(u) + put(v), base.value()
    )
    title = "Subtract the means" if is_mean else "Add the variances"
    return step("moments", title, rule, say(f"{why}:"), show(*lines, total), hint=f"{why}.")


def _of_ratio(question: q.Expectation | q.Variance, of: q.Contrast, names: Names, length: Length) -> Iterator[Step]:
    (first, _, _), (second, _, _) = _factors(of, names)
    yield step(
        "moments",
        "Split into independent factors",
        say(
            "The {} is the product of {} and {}. These two factors are independent, so multiply their means. To find "
            "each mean, integrate the factor times the density. The result is a ratio of Beta functions:",
            of.scale,
            first,
            second,
        ),
        show(*_product_moment(of, names, 1)),
        hint="Write the quantity as a product of two independent factors. Find the mean of each factor.",
    )
    if isinstance(question, q.Variance):
        base = replace(question, of=of.base)
        square, average = (of.base.moment(question.rates, k) for k in (2, 1))
        line = length.equation(base.label(names), less_squared_mean(square, average), base.value())
        yield step(
            "variance",
            "Subtract the square of the mean",
            say("Find the mean of the square in the same way. Then subtract the square of the mean:"),
            show(*_product_moment(of, names, 2), line),
            hint="Find the mean of the square, and subtract the square of the mean.",
        )


def moments(question: q.Expectation | q.Variance, of: q.Contrast, names: Names, length: Length) -> Iterator[Step]:
    base = replace(question, of=of.base)
    if not independent(question.rates):
        words = say("Find the moments in each case. Then take their weighted averages over the cases:")
        line = length.equation(base.label(names), base.value())
        yield step("cases", "Combine", words, show(line), hint="Average the moments over the cases.")
    elif of.scale == "difference":
        yield _of_difference(question, names, length)
    else:
        yield from _of_ratio(question, of, names, length)
    if of != of.base:
        is_mean = isinstance(question, q.Expectation)
        moved = replace(of, slope=of.slope if is_mean else of.slope**2, shift=of.shift if is_mean else 0)
        why = "Adding a constant does not change the variance. A constant factor is squared:"
        if is_mean:
            why = "The quantity is a linear function, so apply the same function to the mean:"
        line = length.equation(question.label(names), lambda put: moved.applied_to(put(base.value())), question.value())
        yield step(
            "rescale", "Rescale", say(why), show(line), hint="Use E[kZ + c] = k E[Z] + c, or Var(kZ + c) = k² Var(Z)."
        )


def _tails(base: q.Band) -> Iterator[q.Compare | q.Band]:
    """The events of exceeding each bound; as comparisons, where they are such."""
    for t, strict in ((base.low, base.strict_low), (base.high, not base.strict_high)):
        if t is None:
            continue
        strict |= independent(base.rates)  # equality then has probability 0
        if base.of.scale == "difference":
            yield q.Compare(base.rates, True, strict, 1, t)
        elif base.of.scale == "ratio" and t > 0:
            yield q.Compare(base.rates, True, strict, t, 0)
        else:
            yield q.Band.one_sided(base.rates, base.of, t, True, strict)


def band(event: q.Band, names: Names, length: Length, compare: Callable[[q.Compare], Iterator[Step]]) -> Iterator[Step]:
    """A range of a contrast, from the chance of exceeding each bound. `compare` gives the working for a comparison."""
    base, label = event.on_base(), event.label(names)
    if event.low is not None and event.high is not None and event.low >= event.high:
        yield step("impossible", "Look at the range", say("At most one value lies between these bounds."))
        return

    def combined(parts: list[Expr]) -> Expr:
        if base.low is None or base.high is None:
            return 1 - parts[0] if base.low is None else parts[0]
        return 1 - parts[0] + parts[1] if event.outside else parts[0] - parts[1]

    tails = list(_tails(base))
    if (formula := combined([tail.label(names) for tail in tails])) != label:
        words = say("Rewrite the probability using only events of the form “above a bound”:")
        hint = "Rewrite the probability using events of the form “above a bound”."
        yield step("tails", "Restate the event", words, show(chain(label, formula)), hint=hint)
    for tail in tails:
        yield from _tail(tail, names, length) if isinstance(tail, q.Band) else compare(tail)
    if len(tails) > 1 or base.low is None:
        line = length.equation(label, lambda put: combined([put(tail.value()) for tail in tails]), event.value())
        words = say("Substitute the values found above:")
        yield step("difference", "Subtract", in_booklet(words), show(line), hint="Subtract.")


def _tail(event: q.Band, names: Names, length: Length) -> Iterator[Step]:
    """The chance that an odds ratio exceeds a bound, or that a ratio exceeds one that is not positive."""
    assert event.low is not None
    t, value, (X, Y), label = event.low, event.value(), names.symbols, event.label(names)
    if t <= 0 or not independent(event.rates):
        why = f"The {event.of.scale} is never negative." if t <= 0 else "Take the weighted average over the cases."
        yield step("range", "Evaluate", say(why), show(length.equation(label, value)))
        return
    bound = x_ / (x_ + product(number(t), 1 - x_))
    yield step(
        "condition",
        "Condition on one rate",
        say("Suppose that {}. Then the odds ratio exceeds {} when {}.", chain(X, x_), number(t), chain(Y, "<", bound)),
        say("Averaging over the density of {} gives {}.", X, integral(x_, f(names, 0) * F(names, 1, bound))),
        hint="Set the first rate to x, and solve the inequality for the second rate.",
    )
    other = Variable(*names.shapes(1))
    yield step(
        "integrate",
        "Evaluate the integral",
        *numerical.integrand(
            names.shapes(0), f(names, 0), F(names, 1, bound), lambda x: other.below(Fraction(x, x + t * (1 - x)))
        ),
        say("The integral is") if value.is_rational else numerical.method(value),
        show(chain(label, *length.integrated(value))),
        None if value.is_rational else numerical.error_bound(value),
        hint="Evaluate the integral numerically.",
    )


def _other_rate(of: q.Contrast, t: Expr) -> Expr:
    """The Y at which the base equals t, when X is x."""
    return {"difference": x_ - t, "ratio": x_ / t, "odds ratio": x_ / (x_ + t * (1 - x_))}[of.scale]


def tail_integral(of: q.Contrast, names: Names) -> Iterator[Step]:
    """The chance of exceeding any bound, from which a quantile is found."""
    if independent(names.rates):
        t = Sym("t")
        above = call("P", chain(of.base.symbol(names), ">", t))
        chance = integral(x_, f(names, 0) * F(names, 1, _other_rate(of, t)))
        words = say("Conditioning on {} gives {}.", names.symbols[0], chain(above, chance))
        yield step("condition", "Write the tail as an integral", words, hint="Condition on the first rate.")


def density(question: q.Density, of: q.Contrast, names: Names, value: Real, length: Length) -> Iterator[Step]:
    t = Sym("t")
    jacobians = {"difference": ONE, "ratio": x_ / t**2, "odds ratio": x_ * (1 - x_) / (x_ + t * (1 - x_)) ** 2}
    formula = integral(x_, product(f(names, 0), f(names, 1, _other_rate(of, t)), jacobians[of.scale]))
    lead = "For independent rates, the density of {} at {} is {}. Each rate's density is 0 outside (0, 1). Put {}{}:"
    scaled = f", and divide the result by {abs(of.slope)}" if abs(of.slope) != 1 else ""
    yield step(
        "density",
        "Integrate over one rate",
        say(lead, of.base.symbol(names), t, formula, chain(t, number(of.on_base(question.x))), scaled),
        show(length.equation(question.label(names), value)),
        hint="Set the first rate to x. Which value must the second rate have? Integrate over x.",
    )
