"""P(X > Y) step by step from a known value, raising one shape at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from exactbeta.core.arms import two_arms
from exactbeta.core.arms.two_arms import FourShapes, Route
from exactbeta.core.exact import series
from exactbeta.core.numbers.conversions import HALF, Number, whole
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase, say, show
from exactbeta.explainer.already_explained import in_booklet
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import BETA, B, Length, a_, applied, b_, c_, d_, x_
from exactbeta.explainer.shared_steps.beta_values import gamma_rule
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.names import number
from exactbeta.notation.tree import PI, Chain, Expr, Sym, call, chain

Written: TypeAlias = Number | Expr
"""A shape as a number or as a letter."""

LETTERS = a_, b_, c_, d_
_SIGNS = 1, -1, -1, 1  # how P(X > Y) moves as each shape rises


def obstacle(pair: Pair) -> str:
    if two_arms.route(*pair.shapes) is Route.SERIES:
        return "a known value to start from: an integer shape, or shapes that differ by integers"
    return ""


def raised(shapes: FourShapes, i: int, by: int = 1) -> FourShapes:
    a, b, c, d = (x + (by if k == i else 0) for k, x in enumerate(shapes))
    return a, b, c, d


def step_size(a: Written, b: Written, c: Written, d: Written) -> Expr:
    return B(a + c, b + d) / (B(a, b) * B(c, d))


def changed(start: Expr, change: Expr, i: int) -> Expr:
    """g after shape i has risen."""
    return start + change if _SIGNS[i] > 0 else start - change


def rules(pair: Pair, shown: tuple[int, ...]) -> Step:
    g, h = call("g", *LETTERS), call("h", *LETTERS)
    moves = []
    for i in shown:
        after = call("g", *(x + 1 if k == i else x for k, x in enumerate(LETTERS)))
        moves.append(chain(after, changed(g, h / LETTERS[i], i)))
    return step(
        "recurrences",
        "Change one shape at a time",
        say(
            "{} Raising one shape by 1 changes {} by a known step, which integration by parts gives:",
            _defined(pair),
            Sym("g"),
        ),
        show(chain(h, step_size(*LETTERS)), *moves),
        hint="Let h = B(a + c, b + d)/(B(a, b) B(c, d)). "
        "Raising a by 1 adds h/a, and raising d adds h/d. Raising b subtracts h/b, and raising c subtracts h/c.",
    )


def _defined(pair: Pair) -> Phrase:
    laws = chain(pair.X, "~", BETA), chain(pair.Y, "~", call("Beta", c_, d_))
    return phrase("Write {} for {} when {} and {}.", call("g", *LETTERS), pair.label, *laws)


def _move(shapes: FourShapes, i: int, length: Length) -> Chain:
    after, change = raised(shapes, i), Real.of(series.step_size(*shapes)) / shapes[i]
    return length.equation(
        applied("g", *after),
        changed(applied("g", *shapes), applied("h", *shapes) / number(shapes[i]), i),
        lambda put: changed(put(two_arms.greater(*shapes)), put(change), i),
        *length.links(two_arms.greater(*after), tidy=True),
    )


def _from_identical_arms(pair: Pair, shapes: FourShapes) -> Step:
    a, b, c, d = shapes
    start = applied("g", min(a, c), min(b, d), min(a, c), min(b, d))
    exchange = say(
        "Exchanging the two middle shapes leaves {} unchanged, so {}.",
        Sym("g"),
        chain(applied("g", *pair.shapes), applied("g", *shapes)),
    )
    return step(
        "start",
        "Start from identical distributions",
        exchange if shapes != pair.shapes else None,
        say("If two independent rates have the same distribution, each is equally likely to be the larger:"),
        show(chain(start, HALF)),
        hint="The shapes differ by whole numbers. Start from two identical distributions, where the answer is known.",
    )


def at_one(a: Written, b: Written, c: Written, d: Written, i: int) -> Expr:
    """g where shape i is 1."""
    ratio = [B(c, b + d) / B(c, d), B(a + c, d) / B(c, d), B(a, b + d) / B(a, b), B(a + c, b) / B(a, b)][i]
    return ratio if _SIGNS[i] > 0 else 1 - ratio


def _from_a_shape_of_one(start: FourShapes, i: int, length: Length) -> Step:
    return step(
        "start",
        "Start from a shape of 1",
        say(
            "Start with {}. A rate with a shape of 1 has a simple CDF, so the integral is a single ratio of Beta "
            "functions:",
            chain(LETTERS[i], 1),
        ),
        show(chain(applied("g", *start), at_one(*start, i), *length.links(two_arms.greater(*start), tidy=True))),
        hint="One shape is an integer. First find the probability when that shape is 1.",
    )


def steps(pair: Pair) -> Iterator[Step]:
    length = pair.length
    if shapes := two_arms.same_prior(*pair.shapes):
        legs = two_arms.walk(*shapes)
        start = _from_identical_arms(pair, shapes)
    else:
        count, i = min((int(x) - 1, i) for i, x in enumerate(pair.shapes) if whole(x))
        first = raised(pair.shapes, i, -count)
        legs = [(first, i, count)] if count else []
        start = _from_a_shape_of_one(first, i, length)
    yield (
        rules(pair, tuple(i for _, i, _ in legs))
        if legs
        else step("recurrences", "Name the probability", say("{}", _defined(pair)))
    )
    yield start
    if legs:
        yield _first_step_size(legs[0][0], length)
    for origin, i, count in legs:
        yield _leg(origin, i, count, length.for_sum(count))


def _leg(origin: FourShapes, i: int, count: int, length: Length) -> Step:
    return step(
        "steps",
        f"Raise {LETTERS[i].name}",
        say("Raise {} from {} to {}, in steps of 1:", LETTERS[i], number(origin[i]), number(origin[i] + count)),
        *length.each(range(count), lambda k: _move(raised(origin, i, k), i, length), "step"),
        hint="Raise one shape at a time until you reach the shapes in the question.",
    )


def _first_step_size(shapes: FourShapes, length: Length) -> Step:
    pi = say(
        "Since {}, each Beta function in the denominator is a fraction times {}. This explains the factor {}.",
        chain(call("Γ", HALF), call("√", PI)),
        PI,
        1 / PI**2,
    )
    return step(
        "step size",
        "Find the first step",
        in_booklet(say("The first step uses")),
        show(length.equation(applied("h", *shapes), step_size(*shapes), Real.of(series.step_size(*shapes)))),
        pi if all(x % 1 == HALF for x in shapes) else None,
        say("Raising a shape by 1 multiplies {} by a fraction, because {}.", Sym("h"), gamma_rule(x_)),
    )
