"""The CDF of one rate: thresholds and ranges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import plural, say, show
from exactbeta.explainer.already_explained import WHERE, Piece, in_booklet, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, F, Length, Links, equation, error_bound, j_, kernel, near, x_
from exactbeta.explainer.shared_steps import totals
from exactbeta.explainer.two_arms.finite_sum import binomial_term
from exactbeta.model import questions as q
from exactbeta.model.marginals import shapes_of
from exactbeta.model.names import Names, number
from exactbeta.notation.tree import Chain, Expr, Sym, call, chain, power, product, summation

_SERIES_TERMS = 4  # enough to show the pattern


@dataclass(frozen=True)
class _Tail:
    """F(x), or if `upper` 1 - F(x): whichever is the quicker to find."""

    a: Number
    b: Number
    x: Number
    cdf: Expr

    @property
    def upper(self) -> bool:
        a, b, x = self.a, self.b, self.x
        if not 0 < x < 1:
            return False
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
        elif whole(self.a, self.b):
            yield from _binomial_tail(self, letter, length)
        else:
            yield from _series(self, letter, length)

    def other(self, label: Expr, length: Length) -> Chain:
        """The other tail, by subtraction."""
        return equation(label, *length.worked(lambda p: 1 - p[0], [self.value]), *length.links(1 - self.value))


def within(question: q.Within, names: Names, length: Length) -> Iterator[Step]:
    label = question.label(names)
    (a, b), low, high = shapes_of(question.rate), question.low, question.high
    if low is not None and high is not None and low >= high:
        words = say("The range holds one point at most, so its probability is 0.")
        yield step("impossible", "Look at the range", words)
        return
    tails = [_Tail(a, b, x, F(names, 0, number(x))) for x in (high, low) if x is not None]
    if length.digits <= Length().digits and any(tail.x.denominator % 5 == 0 for tail in tails):
        length = replace(length, digits=0)  # a bound that is written as a decimal is worked in decimals
    chance = 1 - tails[0].cdf if high is None else tails[0].cdf
    if len(tails) > 1:
        chance -= tails[1].cdf
    bounds = "the bounds are" if len(tails) > 1 else "the bound is"
    yield step(
        "cdf",
        "Use the CDF",
        once(
            "cdf",
            say(
                "The CDF {} is the probability that {} lies below {}. A single point has probability 0, so it does "
                "not matter whether {} included:",
                F(names, 0),
                names.symbols[0],
                x_,
                bounds,
            ),
            again=[say("In terms of the CDF,")],
        ),
        show(chain(label, chance)),
        hint="Write the probability in terms of the CDF.",
    )
    hint = "With integer shapes the CDF is a binomial tail; otherwise it is a series."
    if len(tails) == 1:
        (tail,) = tails
        title = "Evaluate the upper tail" if tail.upper else "Evaluate the CDF"
        yield step("cdf value", title, *tail.pieces("t", length), hint=hint)
        if tail.upper != (high is None):
            yield step("difference", "Subtract from 1", in_booklet(say("So")), show(tail.other(label, length)))
        return
    for tail, letter, end in zip(tails, "tu", ("upper", "lower")):
        title = f"Evaluate the CDF at the {end} bound"
        yield step("cdf value", title, *cdf_blocks(a, b, tail.x, tail.cdf, letter, length), hint=hint)
    top, bottom = (one_arm.cdf(a, b, tail.x) for tail in tails)
    line = equation(label, *length.worked(lambda p: p[0] - p[1], [top, bottom]), *length.links(top - bottom))
    yield step("difference", "Subtract", in_booklet(say("Subtract:")), show(line))


def cdf_blocks(a: Number, b: Number, x: Number, label: Expr, letter: str, length: Length) -> Iterator[Piece]:
    """The working that ends with F(x)."""
    tail = _Tail(a, b, x, label)
    yield from tail.pieces(letter, length)
    if tail.upper:
        yield show(tail.other(label, length))


def _binomial_tail(tail: _Tail, letter: str, length: Length) -> Iterator[Piece]:
    a, x = int(tail.a), tail.x
    n = a + int(tail.b) - 1
    if n == 1:
        yield say("The distribution is uniform, so")
        yield show(chain(tail.cdf, number(x)))
        return
    indices = range(a) if tail.upper else range(a, n + 1)
    length = length.for_sum(len(indices))
    values = {
        j: Real.of(gammas((n + 1,), (j + 1, n - j + 1), [(x, j), (1 - x, n - j)]))
        for run in length.runs(indices)
        for j in run
    }
    in_fractions = all(map(length.exact, values.values()))

    def term(j: int) -> Expr:
        return product(call("C", n, j), power(number(x), j), power(number(1 - x), n - j))

    def line(j: int) -> Chain:
        last = length.links(values[j]) if in_fractions else near(values[j])
        return chain(Sym(letter, str(j)), term(j), *last)

    reason = say(
        "The shapes are integers, so {} is a binomial tail: the chance that a count from {}, each with chance {}, "
        "is at least {}.",
        tail.cdf,
        plural(n, "independent attempt"),
        number(x),
        a,
    )
    yield once("cdf as a tail", reason, again=[say("The CDF is a binomial tail, as in {}.", WHERE)])
    if tail.upper:
        yield say("The other tail has fewer terms:")
    if len(indices) == 1:
        yield show(equation(tail.label, term(indices[0]), *length.links(tail.value)))
        return
    yield show(chain(tail.label, summation(j_, indices[0], indices[-1], binomial_term(n, j_, number(x)))))
    yield say("The terms are")
    yield from length.each(indices, line)
    if len(values) == len(indices):
        yield say("and their sum is")
        links: Links = totals.added(list(values.values()), tail.value, length, in_fractions)
    else:
        yield say("Added without rounding, all {} terms give", f"{len(indices):,}")
        links = length.links(tail.value)
    yield show(equation(tail.label, *links))


def _series(tail: _Tail, letter: str, length: Length) -> Iterator[Piece]:
    p, r, y = (tail.b, tail.a, 1 - tail.x) if tail.upper else (tail.a, tail.b, tail.x)
    terms = [Sym(letter, str(k)) for k in range(_SERIES_TERMS)]
    size = Real.of(gammas((p + r,), (p + 1, r), [(y, p), (1 - y, r)]))
    lines = [chain(terms[0], kernel(p, r, number(y)) / product(number(p), B(p, r)), *near(size))]
    for k in range(1, _SERIES_TERMS):
        size *= Fraction((p + r + k - 1) * y, p + k)
        lines.append(chain(terms[k], terms[k - 1] * number(y) * (number(p + r + k - 1) / number(p + k)), *near(size)))
    first = say(
        "The shapes are not both integers, so the binomial tail does not apply. Integrating by parts again and again "
        "gives {} as a series of positive terms, each a multiple of the one before:",
        tail.label,
    )
    yield once("cdf as a series", first, again=[say("As in {}, {} is a series:", WHERE, tail.label)])
    yield show(*lines)
    yield say(
        "The multipliers stay below 1 and tend to {}, so a geometric series bounds what is left. In all,",
        number(y),
    )
    yield show(chain(tail.label, *near(tail.value, length.figures)))
    yield error_bound(tail.value)
