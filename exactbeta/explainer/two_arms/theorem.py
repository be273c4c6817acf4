"""P(X > Y) where shapes are symbols: the general theorem with its proof, or a formula for given integers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from exactbeta.core.exact import symbolic
from exactbeta.document.blocks import Paragraph, listed, phrase, say, show
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, f, full_kernel, x_
from exactbeta.explainer.shared_steps.beta_values import gamma_rule, in_gammas
from exactbeta.explainer.two_arms import recurrence
from exactbeta.explainer.two_arms.finite_sum import binomial_term, theorem
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.names import written
from exactbeta.notation.numerals import formula
from exactbeta.notation.tree import (
    Chain,
    Expr,
    Over,
    Sym,
    add,
    call,
    chain,
    expr,
    free_symbols,
    integral,
    mul,
    product,
    summation,
)
from exactbeta.reading.values.inputs import Symbolic, is_symbolic


def summed_side(shapes: Sequence[Symbolic]) -> int | None:
    """Which rate's shapes (at 2 for the second, 0 for the first) the finite sum runs over."""
    given = [i for i in (2, 0) if all(isinstance(x, int) for x in shapes[i : i + 2])]
    return next(iter(given or [i for i in (2, 0) if symbolic.may_be_integers(*shapes[i : i + 2])]), None)


def assumed(shapes: Sequence[Symbolic], integers: Sequence[Symbolic] = ()) -> Paragraph | None:
    """What the derivation needs of the symbols, and SymPy has not been told."""
    parts = []
    if loose := [x for x in dict.fromkeys(shapes) if is_symbolic(x) and not x.is_positive]:
        parts.append(phrase("{} {} positive", listed(written(*loose)), "is" if len(loose) == 1 else "are"))
    if loose := [x for x in dict.fromkeys(integers) if is_symbolic(x) and not x.is_integer]:
        parts.append(phrase("{} {}", listed(written(*loose)), "is an integer" if len(loose) == 1 else "are integers"))
    return say("Assume that {}.", listed(parts, "and that")) if parts else None


def steps(pair: Pair) -> Iterator[Step]:
    side = summed_side(pair.shapes)
    if side is None:
        yield from _by_recurrence(pair)
        return
    if side == 0:
        reverse = pair.reversed()
        words = say("The finite sum must use the integer shapes of {}. So work with the opposite event:", pair.X)
        yield step("reverse", "Use the opposite event", words, show(chain(pair.label, 1 - reverse.label)))
        pair = reverse
    a, b, c, d = pair.shapes
    taken = {symbol.name for x in written(a, b, c, d) for symbol in free_symbols(x)}
    n, j = (next(Sym(name) for name in choices if name not in taken) for choices in ("nmNM", "jkil"))
    if isinstance(c + d, int):
        yield pair.conditioning()
        yield from _given_integers(pair, j)
        return
    y, t = (next(Sym(name) for name in choices if name not in taken) for choices in ("yzvw", "tuvw"))
    yield _densities(pair, y, t)
    yield pair.conditioning()
    yield _double_integral(pair, y)
    yield from _proof(pair, n, j)


def _kernel(x: Expr, a: Expr, b: Expr) -> Expr:
    return full_kernel(a - 1, b - 1, x)


def _densities(pair: Pair, y: Sym, t: Sym) -> Step:
    a, b, c, d = written(*pair.shapes)
    return step(
        "densities",
        "Write down the densities",
        say("Between 0 and 1, the densities are"),
        show(
            chain(pair.f, _kernel(x_, a, b) / B(a, b)), chain(f(pair.names, pair.second, y), _kernel(y, c, d) / B(c, d))
        ),
        say("The Beta function is the constant that makes each density integrate to 1:"),
        show(chain(B(a, b), integral(t, _kernel(t, a, b)))),
        say(
            "By independence, the joint density is the product of the two densities. A tie therefore has probability "
            "0, and {}.",
            chain(pair.label + pair.reversed().label, 1),
        ),
        hint="Write down the two densities. By independence, the joint density is their product.",
    )


def _double_integral(pair: Pair, y: Sym) -> Step:
    a, b, c, d = written(*pair.shapes)
    single = 1 / B(a, b) * integral(x_, _kernel(x_, a, b) * pair.F)
    double = 1 / (B(a, b) * B(c, d)) * integral(x_, integral(y, _kernel(x_, a, b) * _kernel(y, c, d), 0, x_))
    return step(
        "double integral",
        "Write a double integral",
        say(
            "The CDF is itself an integral. So the probability is the integral of the joint density over {}. This "
            "formula holds for all positive shapes:",
            chain(0, "<", y, "<", x_, "<", 1),
        ),
        show(chain(pair.label, single, double)),
    )


def _proof(pair: Pair, n: Sym, j: Sym) -> Iterator[Step]:
    a, b, c, d = written(*pair.shapes)
    tail = summation(j, c, n, binomial_term(n, j))
    left = call("C", n - 1, j - 1) * x_ ** (j - 1) * (1 - x_) ** (n - j)
    right = call("C", n - 1, j) * x_**j * (1 - x_) ** (n - 1 - j)
    survivor = n * call("C", n - 1, c - 1) * x_ ** (c - 1) * (1 - x_) ** (n - c)
    yield step(
        "binomial tail",
        "The CDF is a binomial tail",
        say("The shapes {} and {} are positive integers. We will prove that", c, d),
        show(chain(n, c + d - 1), chain(pair.F, tail)),
        say("Differentiate one term of the sum. The product rule gives a difference of two parts:"),
        show(chain(Over("d", x_, binomial_term(n, j)), n * (left - right))),
        say(
            "The second part of term {} cancels the first part of term {}. For {}, the second part is 0. So only the "
            "first part of the first term remains:",
            j,
            j + 1,
            chain(j, n),
        ),
        show(chain(Over("d", x_, tail), survivor)),
        say("Here {}. The shapes are integers, so write the constant with factorials:", chain(n - c, d - 1)),
        show(chain(n * call("C", n - 1, c - 1), call("!", n) / (call("!", c - 1) * call("!", d - 1)), 1 / B(c, d))),
        say(
            "So the derivative is {}, which is the density of {}. The sum and the CDF have the same derivative, and "
            "both are 0 at {}. So the sum equals the CDF.",
            _kernel(x_, c, d) / B(c, d),
            pair.Y,
            chain(x_, 0),
        ),
        hint="Differentiate the binomial tail. Most terms cancel, and the Beta density remains.",
    )
    one = integral(x_, x_ ** (a + j - 1) * (1 - x_) ** (b + n - j - 1))
    yield step(
        "integrate",
        "Integrate term by term",
        say("Multiply each term by the density of {}. Apart from constants, each integral is a Beta function:", pair.X),
        show(chain(one, B(a + j, b + n - j))),
        say("Now multiply by the binomial coefficients, and divide by the density's constant {}:", B(a, b)),
        show(chain(pair.label, theorem(a, b, c, n, j))),
        say("The sum needs only {} and {} to be integers.", c, d),
        say("If {} and {} are also integers, evaluate the terms with factorials.", a, b),
        say("Otherwise use {}.", chain(B(a, b), in_gammas(a, b))),
        hint="Each term integrates to a Beta function.",
    )


def _given_integers(pair: Pair, j_: Sym) -> Iterator[Step]:
    a, b, c, d = pair.shapes
    n = c + d - 1
    a, b = symbolic.shape(a), symbolic.shape(b)

    def rising(x: Symbolic, count: int) -> list[Expr]:
        return [formula(x + i) for i in range(count)]

    def term(j: int) -> Chain:
        ratio = mul(rising(a, j) + rising(b, n - j)) / mul(rising(a + b, n))
        beta = B(formula(a + j), formula(b + n - j)) / B(formula(a), formula(b))
        return chain(Sym("t", str(j)), call("C", n, j) * beta, product(math.comb(n, j), ratio))

    yield step(
        "binomial tail",
        "Write the CDF as a finite sum",
        say(
            "The shapes of {} are integers, so its CDF is a binomial tail. Each term integrates to a Beta function:",
            pair.Y,
        ),
        show(
            chain(pair.F, summation(j_, c, n, binomial_term(n, j_))),
            chain(pair.label, theorem(formula(a), formula(b), expr(c), expr(n), j_)),
        ),
        hint="With integer shapes, the CDF is a binomial tail. Integrate each term.",
    )
    yield step(
        "terms",
        "Work out each term",
        say("Write each Beta function with Gamma values, and cancel using {}:", gamma_rule(x_)),
        *pair.length.each(range(c, n + 1), term),
        say("The terms have the same denominator. Add the numerators, and factorise.") if d > 1 else None,
        show(chain(pair.label, add(Sym("t", str(j)) for j in range(c, n + 1)))) if d <= pair.length.terms else None,
        hint="Cancel the Gamma values, add over the common denominator, and factor.",
    )


def _by_recurrence(pair: Pair) -> Iterator[Step]:
    count, i = min((x, i) for i, x in enumerate(pair.shapes) if isinstance(x, int))
    shapes, k = written(*pair.shapes), Sym("k")
    moved = [k if position == i else x for position, x in enumerate(shapes)]
    a, b, c, d = (expr(1) if position == i else x for position, x in enumerate(shapes))
    start = recurrence.at_one(a, b, c, d, i)
    change = summation(k, 1, count - 1, recurrence.step_size(*moved) / k)
    yield step(
        "steps",
        "Raise the integer shape from 1",
        say(
            "Neither rate has two integer shapes, so the binomial tail does not apply. One shape is an integer, so "
            "start with that shape equal to 1. The probability then needs only one ratio of Beta functions. Each time "
            "the shape rises by 1, the probability changes by another such ratio:"
        ),
        show(chain(pair.label, start if count == 1 else recurrence.changed(start, change, i))),
        hint="Set the integer shape to 1, then raise that shape in steps of 1.",
    )
