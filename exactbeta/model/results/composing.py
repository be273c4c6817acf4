"""Summaries of an expression in rates. Each is an `Average`, or a `Calculation` of averages or of a quantile.

Every tree here has held leaves. A condition is a ratio, a variance is a difference of means, and the quantile of a
function that only rises or only falls is that function of a quantile.
"""

from __future__ import annotations

from itertools import combinations, permutations

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.expressions.slots import HeldRate, RateSlot, is_condition, rate_slots
from exactbeta.model.marginals import Basis, Marginal, basis_of, shapes_of
from exactbeta.model.names import number
from exactbeta.model.names import written as in_notation
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import Add, Call, Chain, Expr, Frac, Mul, Neg, Pow, Sym, call, expr, substituted, walk
from exactbeta.reading.values.inputs import is_symbolic

Given = q.Proposition | None

_X = Sym("the quantity")


def P(event: q.Proposition, exact: bool | None = None, *, given: Given = None) -> Result:
    """The posterior probability of an event; or with `given`, its probability if that other event holds.

    Join events with & (and) and | (or), and write ~ for the opposite. By default the result is exact wherever that
    takes about two seconds or less. `exact=True` insists, and `exact=False` goes straight to decimals, which are
    correct to as many digits as you ask for.

    >>> from exactbeta import Beta, P
    >>> X, Y = Beta(3, 2), Beta(2, 3)
    >>> P(X > Y), P(~(X > Y)), P(X > 3/4, given=X > 1/2)
    (53/70, 17/70, 67/176)
    >>> P(Beta(1.5, 0.5) > Beta(0.5, 1.5))
    1/2 + 4/π² ≈ 0.905284734569351
    >>> P(Beta(2.3, 4.6) > Beta(1.9, 3.1))
    ≈ 0.435637067998149
    """
    if given is None and isinstance(event, q.AnyEvent):
        if not isinstance(event, q.Within | q.Successes) or event.basis is not Basis.SYMBOLS:
            return ask(event, exact)
        event = q.Condition(event.held())
    _check_event(event, "P needs")
    if given is not None:
        below = _chance_of_condition(given)
        return _ratio(P(event & given, False), below, _summary("P", event.held(), given), exact)
    assert isinstance(event, q.Condition)
    if event.opposite is not None:
        return _calculated(1 - P(event.opposite, False).held(), call("P", event.held()), exact)
    return _average(event.held(), call("P", event.held()), exact)


def _check_event(event: object, needs: str) -> None:
    if not isinstance(event, q.Proposition):
        hint = "; X == Y only compares shapes, so for a tie use P(X >= Y) - P(X > Y)" if isinstance(event, bool) else ""
        raise UsageError(f"{needs} an event such as X > Y, but it got {quoted(event)}{hint}")


def _chance_of_condition(given: q.Proposition) -> Result:
    _check_event(given, "given= needs")
    chance = P(given, False)
    if isinstance(given, q.Within) and independent(given.rates) and given.has_room:
        return chance
    if not chance.symbolic and not rounding.sign(chance.value):
        raise InputError("the condition has probability 0, so nothing can be given it; use a condition that can hold")
    return chance


def _summary(kind: str, of: Expr, given: Given) -> Expr:
    return call(kind, of if given is None else Chain((of, given.held()), ("|",)))


def _calculated(tree: Expr, written: Expr, exact: bool | None = None) -> Result:
    return ask(q.Calculation.of(tree, written), exact)


def _ratio(above: Result, below: Result, written: Expr, exact: bool | None = None) -> Result:
    return _calculated(Frac(above.held(), below.held()), written, exact)


def _average(body: Expr, written: Expr, exact: bool | None = None) -> Result:
    if not all(x.rate.has_formula for x in walk(body) if isinstance(x, HeldRate)):
        raise InputError("this needs a formula for each distribution, and only draws are known; use Beta rates")
    question = q.Average.of(body, written)
    slots = rate_slots(question.tree)
    for x, y in combinations(slots, 2):
        if x.place == y.place and None not in (x.patients, y.patients):
            raise InputError(
                "one rate has two future counts here, and it is not clear whether they share patients; "
                "use one count, or first update the rate with the earlier outcomes"
            )
        if x.place != y.place and question.rates[x.place].same_as(question.rates[y.place]):
            raise InputError("one rate appears here both before and after an update; use one of the two")
    return ask(question, exact)


def mean(body: Expr, given: Given = None) -> Result:
    if given is not None:
        below = _chance_of_condition(given)
        return _ratio(mean(Mul((body, call("I", given.held())))), below, _summary("E", body, given))
    if isinstance(body, HeldRate) and body.patients is None:
        return ask(q.Mean((body.rate,), 0, True))
    if isinstance(body, Call) and body.name in ("max", "min") and (rates := _distinct_rates(body.args)):
        # The largest rate is the first, plus what is lost by choosing the first. That has a method for many arms.
        first, loss = (ask(kind(rates, 0, body.name == "max"), False).held() for kind in (q.Mean, q.Loss))
        return _calculated(first + loss if body.name == "max" else first - loss, call("E", body))
    return _average(body, call("P" if is_condition(body) else "E", body))


def mode_in_symbols(rate: Marginal) -> Result:
    shapes = shapes_of(rate)
    if any(not is_symbolic(x) and x < 1 for x in shapes):
        raise InputError("the density is unbounded where a shape is below 1, so it has no mode; ask for the mean")
    a, b = in_notation(*shapes)
    return _calculated((a - 1) / Add((a, b, Neg(expr(2)))), call("mode", HeldRate(rate)))


def _distinct_rates(nodes: tuple[Expr, ...]) -> tuple[Marginal, ...]:
    """The rates, if these are three or more and nothing else; or two that the general method cannot take."""
    rates = tuple(x.rate for x in nodes if isinstance(x, HeldRate) and x.patients is None)
    distinct = len(rates) == len(nodes) > 1 and not any(x.same_as(y) for x, y in combinations(rates, 2))
    return rates if distinct and (len(rates) > 2 or basis_of(rates) is Basis.DRAWS) else ()


def variance(body: Expr, given: Given = None) -> Result:
    from exactbeta.model.expressions.beta_sums import Infinite

    first = mean(body, given)
    try:
        second = mean(Pow(body, expr(2)), given)
    except Infinite as error:
        raise InputError("the variance is infinite" + str(error)[str(error).index(",") :]) from None
    return _calculated(second.held() - first.held() ** 2, _summary("Var", body, given))


def deviation(body: Expr, given: Given = None) -> Result:
    return _calculated(call("√", variance(body, given).held()), _summary("sd", body, given))


def quantile(body: Expr, p: Number) -> Result:
    from exactbeta.model.expressions.monotone import Monotone

    whole = q.Calculation.of(body)
    if whole.basis is not Basis.NUMBERS:
        raise InputError("a quantile of a function needs rates whose shapes are numbers; give the shapes values")
    for slots, of, form in _quantities(rate_slots(whole.tree)):
        function = substituted(whole.tree, form, _X)
        if rate_slots(function):
            continue
        rates, (low, high) = tuple(whole.rates[x.place] for x in slots), of.support()
        if not (direction := Monotone(_X, low or 0, high, whole.answers).direction(function)):
            continue
        if direction < 0 and of.is_discrete(rates):
            raise InputError(
                "a falling function of a count or of a discrete rate has no simple rule for its quantiles; "
                "ask for those of the count or the rate itself"
            )
        inner = ask(q.Quantile(rates, p if direction > 0 else 1 - p, of=of))
        written = call("median", body) if p == HALF else call("quantile", body, number(p))
        return _calculated(substituted(whole.held(function), _X, inner.held()), written)
    raise InputError(
        "a quantile needs a function that only rises or only falls with one rate, or with X - Y, X/Y or "
        "odds_ratio(X, Y); for any other function, ask for its mean and sd, or for a probability"
    )


def _quantities(slots: list[RateSlot]) -> list[tuple[tuple[RateSlot, ...], q.AnyQuantity, Expr]]:
    """The quantities of these rates that have quantiles of their own, each as it is written."""
    if len(slots) == 1:
        return [((slots[0],), q.RATE if slots[0].patients is None else q.FutureCount(slots[0].patients), slots[0])]
    if len(slots) > 2 or any(slot.patients is not None for slot in slots):
        return []
    found: list[tuple[tuple[RateSlot, ...], q.AnyQuantity, Expr]] = []
    for x, y in permutations(slots):
        found += [
            ((x, y), q.Contrast("difference"), Add((x, Neg(y)))),
            ((x, y), q.Contrast("ratio"), Frac(x, y)),
            ((x, y), q.Contrast("odds ratio"), Call("OR", (x, y))),
        ]
    return found
