"""P(X > Y) by the binomial-tail sum."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.document.blocks import Phrase, listed, phrase, plural, say, show
from exactbeta.explainer.already_explained import WHERE, Noted, if_known, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, beta_mean, full_kernel, j_, n_, x_
from exactbeta.explainer.shared_steps import beta_binomial, totals
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.names import written
from exactbeta.notation.tree import Expr, Sym, Term, call, chain, expr, integral, summation

FINITE_SUM = "the finite sum"
"""The topic of a reader who has seen the general formula."""

_LONG = 6  # terms, from which it is worth looking for a shorter sum
_LISTED = 6  # values of the index that are quicker to read as a list than as a range


def obstacle(pair: Pair) -> str:
    a, b, c, d = pair.shapes
    return "" if whole(c, d) or whole(a, b) else "both shapes of one rate to be integers"


def binomial_term(n: Term, j: Expr = j_, x: Expr = x_) -> Expr:
    return call("C", n, j) * x**j * (1 - x) ** (expr(n) - j)


def theorem(a: Expr, b: Expr, c: Expr, n: Expr = n_, j: Sym = j_) -> Expr:
    return summation(j, c, n, call("C", n, j) * (B(a + j, b + n - j) / B(a, b)))


def _much_shorter(terms: Number, usual: Number) -> bool:
    return usual >= _LONG and 2 * terms <= usual


def steps(pair: Pair, shortest: bool = False) -> Iterator[Step]:
    """`shortest` allows a long sum to give way to a much shorter one for the opposite event."""
    a, b, c, d = pair.shapes
    if not whole(c, d):
        why = say(
            "To find {} by the finite sum, both shapes of {} must be integers. Here only {} has two integer shapes.",
            pair.label,
            pair.Y,
            pair.X,
        )
    elif shortest and whole(a, b) and b <= c and _much_shorter(b, d):
        why = say(
            "The finite sum for {} has {}, but the sum for the opposite event has only {}.",
            pair.label,
            plural(d, "term"),
            f"{b:,}",
        )
    else:
        yield from _forwards(pair, shortest and _much_shorter(c, d))
        return
    yield step(
        "reverse",
        "Use the opposite event",
        why,
        say("A tie has probability 0, so"),
        show(chain(pair.label, 1 - pair.reversed().label)),
        hint="The finite sum is easier for the opposite event. Find the probability of that event first.",
    )
    yield from _forwards(pair.reversed())
    yield totals.subtraction(pair.label, pair.value, pair.length)


def _forwards(pair: Pair, by_lower_tail: bool = False) -> Iterator[Step]:
    a, b, c, d = pair.shapes
    n = c + d - 1
    found, indices = (pair.reversed(), range(c)) if by_lower_tail else (pair, range(c, n + 1))
    yield pair.conditioning().unless(FINITE_SUM)
    yield _formula(pair)
    if by_lower_tail:
        words = "This sum has {}. It is quicker to add the terms with {}, which give {}."
        yield step(
            "reverse",
            "Use the shorter sum",
            say(words, plural(d, "term"), chain(j_, "<", c), chain(found.label, 1 - pair.label)),
        )
    yield _set_up(pair, indices, found.label)
    yield from beta_binomial.sum_steps(a, b, n, indices, found.label, found.value, pair.length)
    if by_lower_tail:
        yield totals.subtraction(pair.label, pair.value, pair.length)
    if (c, d) == (1, 1):
        yield _against_uniform(pair)


def _formula(pair: Pair) -> Step:
    *_, c, d = pair.shapes
    a_, b_, c_, d_ = pair.letters
    shapes, n = phrase("{} and {}", chain(c_, c), chain(d_, d)), chain(n_, c_ + d_ - 1, c + d - 1)
    density = full_kernel(a_ - 1, b_ - 1) / B(a_, b_)
    first = (
        say("The shapes of {} are the integers {}. So its CDF is a binomial tail, with {}:", pair.Y, shapes, n),
        show(chain(pair.F, summation(j_, c_, n_, binomial_term(n_)))),
        say("With shapes {} and {}, the density of {} is {}.", a_, b_, pair.X, density),
        say("Multiply each term by this density, and integrate. Each integral is a Beta function."),
        say("This gives the finite sum:"),
        show(chain(pair.label, theorem(a_, b_, c_))),
        Noted(FINITE_SUM),
    )
    again = say("The shapes of {} are integers, so use the finite sum in {}.", pair.Y, WHERE)
    return step(
        "binomial tail",
        "Write the CDF as a finite sum",
        if_known(FINITE_SUM, (again,), first),
        hint="With integer shapes, the CDF is a binomial tail: a sum of binomial probabilities. Integrate each term.",
    )


def index_range(indices: range) -> Phrase:
    if indices[0] == indices[-1]:
        return phrase("{} takes only the value {}", j_, indices[0])
    if indices[-1] - indices[0] < _LISTED:
        return phrase("{} takes the values {}", j_, listed(list(indices)))
    return phrase("{} runs from {} to {}", j_, indices[0], indices[-1])


def _set_up(pair: Pair, indices: range, label: Expr) -> Step:
    a, b, c, d = pair.shapes
    n, span = c + d - 1, index_range(indices)
    shapes = phrase("{} and {}", *(chain(letter, x) for letter, x in zip(pair.letters, written(a, b))))
    briefly = say("Here {}, and {}:", chain(n_, expr(c) + d - 1, n), span)
    return step(
        "index range",
        "Set up the terms" if len(indices) > 1 else "Set up the term",
        in_lecture(
            say(
                "The shapes of {} are {}. The index {}, so the sum has {}:",
                pair.X,
                shapes,
                span,
                plural(len(indices), "term"),
            ),
            show(chain(Sym("t", "j"), beta_binomial.general_term(a, b, n))),
            booklet=[
                once(
                    "setting up", say("The shapes of {} are {}. The index {}:", pair.X, shapes, span), again=[briefly]
                ),
                beta_binomial.written_out(a, b, n, indices, label),
            ],
        ),
        hint="For the CDF of Beta(c, d), the index runs from c to c + d − 1.",
    )


def _against_uniform(pair: Pair) -> Step:
    a, b = written(*pair.shapes[:2])
    words = say("{} is uniform, so {}. The answer must therefore be the mean of {}:", pair.Y, chain(pair.F, x_), pair.X)
    line = pair.length.equation(pair.label, integral(x_, x_ * pair.f), call("E", pair.X), beta_mean(a, b), pair.value)
    return step("check", "Check by another method", in_lecture(words, show(line)))
