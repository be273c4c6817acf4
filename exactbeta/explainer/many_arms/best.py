"""The probability that one of three or more independent arms is best."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping

from flint import fmpq_poly, fmpz, fmpz_poly

from exactbeta.core.arms import one_arm
from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import Number, Shapes, whole
from exactbeta.core.numbers.gamma import beta
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Block, phrase, say, show
from exactbeta.document.blocks import words as words_of
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import WHERE, Piece, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, F, Length, a_, b_, density, f, full_kernel, k_, near, x_
from exactbeta.explainer.shared_steps import numerical
from exactbeta.explainer.two_arms import polynomial_integrals
from exactbeta.model import questions as q
from exactbeta.model.marginals import shapes_of
from exactbeta.model.names import Names
from exactbeta.notation.numerals import polynomial
from exactbeta.notation.tree import Expr, Sym, add, chain, expr, integral, mul, product

_BY_HAND = 20  # the degree of the integrand


def beaten(names: Names, arms: list[int], highest: bool) -> Expr:
    """The chance that these arms all do worse than x."""
    return mul(F(names, i) if highest else 1 - F(names, i) for i in arms)


def by_hand(names: Names) -> bool:
    shapes = [x for rate in names.rates for x in shapes_of(rate)]
    return whole(*shapes) and sum(shapes) - len(names.rates) <= _BY_HAND


def cdfs(names: Names, arms: Iterable[int]) -> Block:
    return show(*(polynomial_integrals.cdf_line(names, j) for j in arms))


def beaten_polynomial(names: Names, arms: list[int], highest: bool) -> fmpq_poly:
    return math.prod(polynomial_integrals.beaten(map(names.shapes, arms), highest), start=fmpq_poly([1]))


def _reason(names: Names, j: int, highest: bool) -> Block:
    rate, (best, side) = names.symbols[j], ("highest", "below") if highest else ("lowest", "above")
    event = phrase("Then {} is the {} rate if every other rate is {} {}.", rate, best, side, x_)
    factors = "the CDFs of the other rates" if highest else "the probabilities of these events"
    words = "Suppose that {}. {} The rates are independent, so multiply {}. Then average over the density of {}:"
    return say(words, chain(rate, x_), event, factors, rate)


def steps(names: Names, values: Mapping[int, Real], highest: bool, length: Length) -> Iterator[Step]:
    arms = list(values)[: 3 if len(values) > min(length.terms, 8) and length.terms < math.inf else None]
    others = {j: [i for i in range(len(names.rates)) if i != j] for j in arms}
    again = say("Condition on {}, as in {}:", names.symbols[arms[0]] if len(arms) == 1 else "each rate in turn", WHERE)
    yield step(
        "condition",
        "Condition on one rate",
        earlier_parts.defined(q.Best(tuple(names.rates), 0, highest), names, values),
        once(("conditioning on one of many", highest), _reason(names, arms[0], highest), again=[again]),
        show(*(chain(names.of("q", j), integral(x_, f(names, j) * beaten(names, others[j], highest))) for j in arms)),
        say("The other probabilities are found in the same way.", lead="…") if len(arms) < len(values) else None,
        hint="Set one rate to x. Multiply the probabilities that each other rate is worse than x.",
    )
    integers = all(whole(*shapes_of(rate)) for rate in names.rates)
    exact = all(value.is_rational for value in values.values())
    if by_hand(names):
        general = full_kernel(a_ - 1, b_ - 1) / B(a_, b_)
        words = say("The shapes are integers, so each density {} is a polynomial. Integrate to get each CDF:", general)
        yield step(
            "expand",
            "Write out the CDFs",
            words,
            cdfs(names, sorted({i for rivals in others.values() for i in rivals})),
            hint="With integer shapes, each CDF is a polynomial.",
        )
    elif integers and exact:
        yield _binomial_tails()
    elif len({names.shapes(j) for j in range(len(names.rates))}) == 1:
        words = names.say("The rates have the same distribution, so they are equally likely to be best.")
        yield step("method", "Choose the method", words)
    elif exact:
        words = say(
            "Only one rate has a CDF that is not a polynomial. A computer finds each integral exactly from that "
            "rate's moments."
        )
        yield step("method", "Choose the method", words)
    else:
        how = numerical.method(*(values[j] for j in arms))
        yield step("method", "Choose the method", how, hint="Evaluate the integral numerically.")
    for j in arms:
        if by_hand(names):
            blocks = _expanded(names, j, others[j], highest, values[j], len(arms) > 1)
            if j == arms[-1] and len(arms) == len(names.rates):
                blocks = iter([in_lecture(*blocks, booklet=_remainder(names, j, values, length))])
        elif integers and exact:
            blocks = _beta_sum(names, j, others[j], highest, values[j], length)
        else:
            blocks = _numerically(names, j, others[j], highest, values[j], length)
        title = f"Integrate for {words_of(names.arm(j))}" if len(arms) > 1 or names.is_arm(j) else "Integrate"
        yield step("integrate", title, *blocks)


def _remainder(names: Names, j: int, values: Mapping[int, Real], length: Length) -> Iterator[Piece]:
    others = [value for i, value in values.items() if i != j]
    yield say(
        "A tie has probability 0, so the probabilities of being best add up to 1. Find the last probability by "
        "subtraction:"
    )
    yield show(length.equation(names.of("q", j), lambda put: add([1, *(-put(x) for x in others)]), values[j]))


def _expanded(names: Names, j: int, others: list[int], highest: bool, value: Real, several: bool) -> Iterator[Piece]:
    own = polynomials.density(*names.shapes(j))
    rivals = beaten_polynomial(names, others, highest)
    whose = phrase(" of {}", names.of("q", j)) if several else ()
    yield say("The two factors of the integrand{} are", whose)
    yield show(
        polynomial_integrals.density_line(names, j), chain(beaten(names, others, highest), polynomial(rivals, x_))
    )
    yield say("Multiply the two factors, and integrate each power:")
    yield show(chain(names.of("q", j), *polynomial_integrals.integrated(own * rivals), value.solve().constant))


def _binomial_tails() -> Step:
    n = Sym("N")
    return step(
        "expand",
        "Multiply the binomial tails",
        say(
            "The shapes are integers, so each factor is a binomial tail. The product of the tails is a sum of "
            "multiples of {}. Each term of this sum integrates to a Beta function.",
            x_**k_ * (1 - x_) ** (n - k_),
        ),
        hint="Each CDF is a binomial tail. Multiply the tails, and integrate each term to a Beta function.",
    )


def _beta_sum(names: Names, j: int, others: list[int], highest: bool, value: Real, length: Length) -> Iterator[Piece]:
    """The first terms. Where the lowest rate is best, successes and failures change places."""

    def oriented(i: int) -> tuple[int, int]:
        a, b = names.shapes(i)
        return (int(a), int(b)) if highest else (int(b), int(a))

    rivals, (a, b) = [oriented(i) for i in others], oriented(j)
    tails = (fmpz_poly([fmpz.bin_uiui(c + d - 1, c + k) for k in range(min(d, 3))]) for c, d in rivals)
    weights = math.prod(tails, start=fmpz_poly([1])).coeffs()[:3]
    first, spare = sum(c for c, _ in rivals), sum(d - 1 for _, d in rivals)
    lines = []
    for k, weight in enumerate(weights):
        shapes: Shapes = a + first + k, b + spare - k
        size = Real.of(beta(*shapes)) * weight * Real.of(beta(a, b).raised(-1))
        ratio = B(*shapes) / B(a, b) if highest else B(*shapes[::-1]) / B(b, a)
        term = [product(expr(weight), ratio)] if weight.bit_length() < 3 * length.digits else []
        lines.append(chain(Sym("t", str(k + 1)), *term, *near(size)))
    yield (
        say("The sum has {} terms. The first three are", f"{spare + 1:,}")
        if spare > 2
        else say("The terms are" if spare else "The only term is")
    )
    yield show(*lines)
    yield say("The sum of all the terms is" if spare else "So")
    yield show(length.equation(names.of("q", j), value))


def _numerically(
    names: Names, j: int, others: list[int], highest: bool, value: Real, length: Length
) -> Iterator[Piece]:
    shapes = names.shapes(j)

    def chance(x: Number) -> Real:
        factors = (one_arm.cdf(*names.shapes(i), x) for i in others)
        return math.prod((p if highest else 1 - p for p in factors), start=Real.of(1))

    yield in_lecture(show(chain(f(names, j), density(*shapes))))
    if len(others) < 10:
        factor = beaten(names, others, highest) if len(others) < 3 else "P(all others are worse)"
        yield from numerical.integrand(shapes, f(names, j), factor, chance)
    yield show(chain(names.of("q", j), *length.integrated(value)))
    if not value.is_rational:
        yield numerical.error_bound(value)
