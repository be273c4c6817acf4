"""P(X > Y) as a hypergeometric tail, and its link to Fisher's exact test."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.core.numbers.conversions import whole
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import plural, say, show, table
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Links, a_, b_, c_, d_, k_
from exactbeta.explainer.shared_steps import totals
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.notation.tree import Sym, call, chain, expr, summation


def obstacle(pair: Pair) -> str:
    return "" if whole(*pair.shapes) else "all four shapes to be integers"


def _binomial(n: int, k: int) -> Real:
    return Real.of(gammas((n + 1,), (k + 1, n - k + 1)))


def steps(pair: Pair) -> Iterator[Step]:
    a, b, c, d = pair.shapes
    first, second, lowest = a + b - 1, c + d - 1, a + c - 1
    indices = range(min(a, d))
    length = pair.length.for_sum(len(indices))
    beats = chain(pair.X, ">", pair.Y), lowest, c
    general = call("C", a_ + b_ - 1, a_ - 1 - k_) * call("C", c_ + d_ - 1, c_ + k_)
    yield step(
        "order statistics",
        "Turn the comparison into counting",
        say("A Beta rate with integer shapes is distributed as one of several uniform draws, put in increasing order."),
        say("So take {} to be number {} in a set of {}.", pair.X, a, plural(first, "draw")),
        say("Take {} to be number {} in a second set of {}.", pair.Y, c, plural(second, "draw")),
        say("Now put all {} draws in order. Every order is equally likely.", first + second),
        say("Then {} exactly when the lowest {} include at least {} from the second set.", *beats),
        say("Let {} be the probability that the lowest {} include exactly {}:", Sym("t", "k"), lowest, c + k_),
        show(
            chain(Sym("t", "k"), general / call("C", a_ + b_ + c_ + d_ - 2, a_ + c_ - 1)),
            chain(pair.label, summation(k_, 0, indices[-1], Sym("t", "k"))),
        ),
        hint="A Beta rate with integer shapes is an order statistic of uniform draws. Pool the draws, and count.",
    )

    def counts(k: int) -> list[tuple[int, int]]:
        return [(first, a - 1 - k), (second, c + k), (first + second, lowest)]

    def value(k: int) -> Real:
        (n, i), (m, j), _ = counts(k)
        ups = n + 1, m + 1, lowest + 1, first + second - lowest + 1
        return Real.of(gammas(ups, (i + 1, n - i + 1, j + 1, m - j + 1, first + second + 1)))

    def term(k: int) -> Links:
        x, y, z = (call("C", *pair) for pair in counts(k))
        u, v, w = (length.exact(_binomial(*pair)) for pair in counts(k))
        return [x * y / z, u * v / w] if u and v and w else [x * y / z]

    terms = totals.Terms(indices, value, length)
    yield totals.each_term(indices, terms.each(term), "Each term is a hypergeometric probability.")
    if len(indices) > 1:
        yield totals.addition(pair.label, indices, terms.added(pair.value, length), pair.value, length, k_)
    yield step(
        "fisher",
        "Compare with Fisher's exact test",
        say(
            "The same sum is a one-sided p-value of Fisher's exact test on the table below. The alternative is that "
            "the first row has the lower rate."
        ),
        table(
            ("", pair.names.words.successes.capitalize(), pair.names.words.failures.capitalize()),
            [(pair.X, expr(a - 1), expr(b)), (pair.Y, expr(c), expr(d - 1))],
        ),
        say(
            "The numbers agree, but their meanings differ. A p-value is a probability about data. Our answer is a "
            "probability about the rates."
        ),
    )
