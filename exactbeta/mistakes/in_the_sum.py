"""Mistakes in carrying out the finite sum Σ_j C(n,j) B(a+j, b+n-j)/B(a,b), j = c … n, n = c+d-1.

The sum is P(X > Y), for X ~ Beta(a, b) and Y ~ Beta(c, d). Each function yields the values that its mistake gives.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import wraps

from exactbeta.core.arms import one_arm
from exactbeta.core.arms.two_arms import greater
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number, whole
from exactbeta.core.numbers.gamma import beta
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.sums import hypergeometric
from exactbeta.mistakes.catalogue import Values, mistake
from exactbeta.model.questions import AnyQuestion, two_arm_shapes

_TERMS_BY_HAND = 5000  # nobody makes a slip in each term of a longer sum
_DIVIDE = "Divide every term by B(a, b), where a and b are the shapes of the density that you integrate."


def _in_the_sum(values: Callable[[Number, Number, int, int], Iterable[Real]]) -> Values:
    """Makes a mistake in the sum into one on a question. Where only a and b are integers, the sum is reversed."""

    @wraps(values)
    def of_question(question: AnyQuestion) -> Iterable[Real]:
        if shapes := two_arm_shapes(question):
            a, b, c, d = shapes
            if whole(c, d):
                return values(a, b, int(c), int(d))
            if whole(a, b):
                return [1 - value for value in values(c, d, int(a), int(b))]
        return ()

    return of_question


@mistake("the binomial coefficients were dropped", "Multiply each term by its binomial coefficient.")
@_in_the_sum
def dropped_coefficients(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    if d <= _TERMS_BY_HAND:
        last = one_arm.exactly(a, b, c + d - 1, c + d - 1)
        yield last * hypergeometric((b,), (2 - a - c - d,), d, -1)


@mistake("the density's constant was left out of the sum", _DIVIDE)
@_in_the_sum
def not_normalised(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    yield greater(a, b, c, d) * beta(a, b)


@mistake("the terms were divided by the Beta function of the wrong rate", _DIVIDE)
@_in_the_sum
def wrong_denominator(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    yield greater(a, b, c, d) * (Real.of(beta(a, b)) / beta(c, d))


@mistake("the sum started one term late", "For the CDF of Beta(c, d), start the sum at j = c.")
@_in_the_sum
def first_term_missing(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    yield one_arm.at_least(a, b, c + d - 1, c + 1)


@mistake("the sum stopped one term early", "Add the last term, whose binomial coefficient is 1.")
@_in_the_sum
def last_term_missing(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    yield greater(a, b, c, d) - one_arm.exactly(a, b, c + d - 1, c + d - 1) if d > 1 else Real.of(0)


@mistake(
    "n in the binomial coefficients C(n, j) was too large by 1",
    "For the CDF of Beta(c, d), use n = c + d − 1.",
)
@_in_the_sum
def n_too_large(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    yield greater(a, b, c, d + 1)


@mistake("Γ(n) was taken as n!", "Evaluate the Beta functions again with Γ(n) = (n − 1)!.")
@_in_the_sum
def gamma_as_factorial(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    yield greater(a + 1, b + 1, c, d) * Fraction(a + b + c + d, a + b + 1)


@mistake("the terms were rounded before they were added", "Keep the terms as fractions, and round only the total.")
@_in_the_sum
def rounded_early(a: Number, b: Number, c: int, d: int) -> Iterator[Real]:
    if 1 < d <= 12 and c < 100:
        terms = [one_arm.exactly(a, b, c + d - 1, j).solve() for j in range(c, c + d)]
        for places in (2, 3, 4):
            yield Real.of(sum(Fraction(rounding.fixed(term, places)) for term in terms))


@mistake(
    "the fractional shapes were rounded to integers",
    "Do not round the shapes. The finite sum needs integer shapes for only one rate. Use Gamma values in place of "
    "factorials.",
    warning="Do not round the shapes to integers. Rounding changes the distributions.",
)
def shapes_rounded(question: AnyQuestion) -> Iterator[Real]:
    if (shapes := two_arm_shapes(question)) and not whole(*shapes):
        roundings: list[Callable[[Number], int]] = [
            lambda x: math.floor(x + HALF),
            math.floor,
            math.ceil,
            round,
        ]
        for rounded in roundings:
            a, b, c, d = (max(1, rounded(x)) for x in shapes)
            yield greater(a, b, c, d)
            if not whole(*shapes[:2]) and not whole(*shapes[2:]):
                yield greater(*shapes[:2], c, d)
