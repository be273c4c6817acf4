"""P(X > Y) by the binomial-tail sum."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.core.numbers.conversions import whole
from exactbeta.document.blocks import Phrase, listed, phrase, plural, say, show
from exactbeta.explainer.already_explained import WHERE, Noted, if_known, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, equation, j_, n_, x_
from exactbeta.explainer.shared_steps import beta_binomial
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.names import written
from exactbeta.notation.tree import Expr, Sym, Term, call, chain, expr, integral, summation

FINITE_SUM = "the finite sum"
"""The topic of a reader who has seen the general formula."""

_LISTED = 6  # values of the index that are quicker to read as a list than as a range


def obstacle(pair: Pair) -> str:
    a, b, c, d = pair.shapes
    return "" if whole(c, d) or whole(a, b) else "both shapes of one rate to be integers"


def binomial_term(n: Term, j: Expr = j_, x: Expr = x_) -> Expr:
    return call("C", n, j) * x**j * (1 - x) ** (expr(n) - j)


def theorem(a: Expr, b: Expr, c: Expr, n: Expr = n_, j: Sym = j_) -> Expr:
    return summation(j, c, n, call("C", n, j) * (B(a + j, b + n - j) / B(a, b)))


def steps(pair: Pair) -> Iterator[Step]:
    if whole(*pair.shapes[2:]):
        yield from _forwards(pair)
        return
    reverse = pair.reversed()
    yield step(
        "reverse",
        "Reverse the comparison",
        say(
            "The finite sum needs integer shapes for the rate that is to be smaller. {} does not have them, but {} "
            "does. Ties have probability 0, so find the reverse ordering and subtract:",
            pair.Y,
            pair.X,
        ),
        show(chain(pair.label, 1 - reverse.label)),
        hint="Only one of the rates has two integer shapes. Find the probability that the other one exceeds it.",
    )
    yield from _forwards(reverse)
    links = pair.length.worked(lambda parts: 1 - parts[0], [reverse.value])
    line = show(equation(pair.label, *links, *pair.length.links(pair.value)))
    yield step("complement", "Subtract from 1", in_booklet(say("Subtract from 1:")), line, hint="Subtract from 1.")


def _forwards(pair: Pair) -> Iterator[Step]:
    a, b, c, d = pair.shapes
    n = c + d - 1
    indices = range(c, n + 1)
    yield pair.conditioning().unless(FINITE_SUM)
    yield _formula(pair)
    yield _set_up(pair, indices)
    yield from beta_binomial.sum_steps(a, b, n, indices, pair.label, pair.value, pair.length)
    if (c, d) == (1, 1):
        yield _against_uniform(pair)


def _formula(pair: Pair) -> Step:
    *_, c, d = pair.shapes
    a_, b_, c_, d_ = pair.letters
    shapes, n = phrase("{} and {}", chain(c_, c), chain(d_, d)), chain(n_, c_ + d_ - 1, c + d - 1)
    first = (
        say("The shapes {} of {} are positive integers, so its CDF is a binomial tail, with {}:", shapes, pair.Y, n),
        show(chain(pair.F, summation(j_, c_, n_, binomial_term(n_)))),
        say(
            "If {} has shapes {} and {}, its density is {}. Multiplied by that, each term integrates to a Beta "
            "function, which gives the finite sum:",
            pair.X,
            a_,
            b_,
            x_ ** (a_ - 1) * (1 - x_) ** (b_ - 1) / B(a_, b_),
        ),
        show(chain(pair.label, theorem(a_, b_, c_))),
        Noted(FINITE_SUM),
    )
    again = say("The shapes of {} are integers, so the finite sum in {} applies.", pair.Y, WHERE)
    return step(
        "binomial tail",
        "Write the CDF as a finite sum",
        if_known(FINITE_SUM, (again,), first),
        hint="With integer shapes, a CDF is a binomial tail. Write it so, and integrate it term by term.",
    )


def index_range(indices: range) -> Phrase:
    if indices[0] == indices[-1]:
        return phrase("{} takes only the value {}", j_, indices[0])
    if indices[-1] - indices[0] < _LISTED:
        return phrase("{} takes the values {}", j_, listed(list(indices)))
    return phrase("{} runs from {} to {}", j_, indices[0], indices[-1])


def _set_up(pair: Pair, indices: range) -> Step:
    a, b, c, d = pair.shapes
    span = index_range(indices)
    shapes = phrase("{} and {}", *(chain(letter, x) for letter, x in zip(pair.letters, written(a, b))))
    briefly = say("It has {}, and {}:", chain(n_, expr(c) + d - 1, indices[-1]), span)
    return step(
        "index range",
        "Set up the terms" if d > 1 else "Set up the term",
        in_lecture(
            say("The shapes of {} are {}, and {}, which gives {}:", pair.X, shapes, span, plural(d, "term")),
            show(chain(Sym("t", "j"), beta_binomial.general_term(a, b, indices[-1]))),
            booklet=[
                once("setting up", say("The shapes of {} are {}, and {}:", pair.X, shapes, span), again=[briefly]),
                beta_binomial.written_out(a, b, indices[-1], indices, pair.label),
            ],
        ),
        hint="For the CDF of Beta(c, d), the index runs from c to c + d − 1, so there are d terms.",
    )


def _against_uniform(pair: Pair) -> Step:
    a, b = written(*pair.shapes[:2])
    words = say(
        "{} is uniform, so it lies below {} with probability {}, and the answer must be the mean of {}:",
        pair.Y,
        x_,
        x_,
        pair.X,
    )
    line = equation(
        pair.label, integral(x_, x_ * pair.f), call("E", pair.X), a / (a + b), *pair.length.links(pair.value)
    )
    return step("check", "Check it another way", in_lecture(words, show(line)))
