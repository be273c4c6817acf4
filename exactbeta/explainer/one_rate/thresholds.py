"""The CDF of one rate: thresholds and ranges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import Fact, Piece, in_booklet, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, F, Length, equation, f, j_, kernel, near, quotient, x_
from exactbeta.explainer.shared_steps import numerical, totals
from exactbeta.explainer.two_arms.finite_sum import binomial_term
from exactbeta.model import questions as q
from exactbeta.model.marginals import shapes_of
from exactbeta.model.names import Names, number
from exactbeta.notation.tree import Expr, Sym, call, chain, power, product, summation

_SERIES_TERMS = 4  # enough to show the pattern


@dataclass(frozen=True)
class _Tail:
    """F(x), or if `upper` 1 - F(x): whichever is the quicker to find."""

    names: Names
    a: Number
    b: Number
    x: Number
    upper_wanted: bool

    @property
    def cdf(self) -> Expr:
        return F(self.names, 0, number(self.x))

    @property
    def upper(self) -> bool:
        a, b, x = self.a, self.b, self.x
        if not 0 < x < 1:
            return False
        if 1 in (a, b):
            return self.upper_wanted
        return a < b if whole(a, b) else x * (b + 1) > (1 - x) * (a + 1)

    @property
    def label(self) -> Expr:
        return 1 - self.cdf if self.upper else self.cdf

    @property
    def value(self) -> Real:
        below = one_arm.cdf(self.a, self.b, self.x)
        return 1 - below if self.upper else below

    def pieces(self, letter: str, length: Length) -> Iterator[Piece]:
        if not 0 < self.x < 1:
            yield say("A rate lies between 0 and 1, so")
            yield show(chain(self.label, self.value.constant))
        elif 1 in (self.a, self.b):
            yield power_cdf(self.names, self.a, self.b)
            worked = power(number(1 - self.x), number(self.b)) if self.b != 1 else power(number(self.x), number(self.a))
            worked = worked if self.upper == (self.b != 1) else 1 - worked
            yield show(length.equation(self.label, worked, self.value))
        elif whole(self.a, self.b):
            yield from _binomial_tail(self, letter, length)
        else:
            yield from _series(self, letter, length)


def power_cdf(names: Names, a: Number, b: Number) -> Piece:
    """The CDF of a rate with a shape of 1."""
    pdf = chain(f(names, 0), product(number(a * b), kernel(a - 1, b - 1)))
    cdf = chain(F(names, 0), kernel(a, 0) if b == 1 else 1 - kernel(0, b))
    words = say("The density is {}. Integrating from 0 to {} gives {}.", pdf, x_, cdf)
    return once(Fact(cdf), words, again=[say("Recall that {}.", cdf)])


def within(question: q.Within, names: Names, length: Length) -> Iterator[Step]:
    label = question.label(names)
    (a, b), low, high = shapes_of(question.rate), question.low, question.high
    if low is not None and high is not None and low >= high:
        words = say("The range contains at most one point, so its probability is 0.")
        yield step("impossible", "Look at the range", words)
        return
    tails = [_Tail(names, a, b, x, high is None) for x in (high, low) if x is not None]
    if length.digits <= Length().digits and any(tail.x.denominator % 5 == 0 for tail in tails):
        length = replace(length, digits=0)  # a bound that is written as a decimal is worked in decimals
    chance = 1 - tails[0].cdf if high is None else tails[0].cdf
    if len(tails) > 1:
        chance -= tails[1].cdf
    yield step(
        "cdf",
        "Use the CDF",
        once(
            "cdf",
            say(
                "The CDF {} is the probability that {} is below {}. A single point has probability 0, so < and ≤ give "
                "the same answer. Therefore",
                F(names, 0),
                names.symbols[0],
                x_,
            ),
            again=[say("Write the probability with the CDF:")],
        ),
        show(chain(label, chance)),
        hint="Write the probability in terms of the CDF.",
    )
    hint = "Integrate the density. If both shapes are integers, the CDF is also a sum of binomial probabilities."
    if len(tails) == 1:
        (tail,) = tails
        title = "Evaluate the upper tail" if tail.upper else "Evaluate the CDF"
        yield step("cdf value", title, *tail.pieces("t", length), hint=hint)
        if tail.upper != (high is None):
            yield totals.subtraction(label, 1 - tail.value, length)
        return
    for tail, letter, end in zip(tails, "tu", ("upper", "lower")):
        title = f"Evaluate the CDF at the {end} bound"
        other = totals.subtraction(tail.cdf, 1 - tail.value, length).pieces if tail.upper else ()
        yield step("cdf value", title, *tail.pieces(letter, length), *other, hint=hint)
    top, bottom = (one_arm.cdf(a, b, tail.x) for tail in tails)
    line = length.equation(label, lambda put: put(top) - put(bottom), top - bottom)
    yield step("difference", "Subtract", in_booklet(say("Subtract:")), show(line))


def _binomial_tail(tail: _Tail, letter: str, length: Length) -> Iterator[Piece]:
    a, x = int(tail.a), tail.x
    n = a + int(tail.b) - 1
    indices = range(a) if tail.upper else range(a, n + 1)
    terms = totals.Terms(
        indices, lambda j: Real.of(gammas((n + 1,), (j + 1, n - j + 1), [(x, j), (1 - x, n - j)])), length
    )
    count = Sym("N")
    law = chain(count, "~", call("Binomial", n, number(x)))
    yield say(
        "The shapes are integers, so {} equals the binomial tail {}, where {}.",
        tail.cdf,
        call("P", chain(count, "≥", a)),
        law,
    )
    if tail.upper:
        yield say("The opposite event, {}, has fewer terms:", chain(count, "<", a))
    yield show(chain(tail.label, summation(j_, indices[0], indices[-1], binomial_term(n, j_, number(x)))))
    yield say("The terms are")
    yield from terms.each(
        lambda j: [product(call("C", n, j), power(number(x), j), power(number(1 - x), n - j))], letter
    )
    links = terms.added(tail.value, terms.length)
    yield say("Add the terms:") if links else say("The sum of all {} terms is", f"{len(indices):,}")
    yield show(equation(tail.label, *(links or terms.length.links(tail.value))))


def _series(tail: _Tail, letter: str, length: Length) -> Iterator[Piece]:
    p, r, y = (tail.b, tail.a, 1 - tail.x) if tail.upper else (tail.a, tail.b, tail.x)
    terms = [Sym(letter, str(k)) for k in range(_SERIES_TERMS)]
    size = Real.of(gammas((p + r,), (p + 1, r), [(y, p), (1 - y, r)]))
    lines = [chain(terms[0], kernel(p, r, number(y)) / product(number(p), B(p, r)), *near(size))]
    for k in range(1, _SERIES_TERMS):
        size *= Fraction((p + r + k - 1) * y, p + k)
        lines.append(chain(terms[k], terms[k - 1] * number(y) * quotient(p + r + k - 1, p + k), *near(size)))
    first = say(
        "A shape is not an integer, so the CDF is not a binomial tail. Repeated integration by parts gives {} as a "
        "series. The first terms are:",
        tail.label,
    )
    yield once("cdf as a series", first, again=[say("Use the same series for {}:", tail.label)])
    yield show(*lines)
    yield say("The ratio of each term to the previous term tends to {}, so the series converges. Its sum is", number(y))
    yield show(chain(tail.label, *near(tail.value, length.figures)))
    yield numerical.error_bound(tail.value)
