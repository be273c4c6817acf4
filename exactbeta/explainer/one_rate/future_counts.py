"""The distribution of a count of future successes, its moments, and quantiles of anything discrete."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactbeta.core.numbers.conversions import plain
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import Fact, Piece, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, j_, near, variance_in_means
from exactbeta.explainer.shared_steps import beta_binomial
from exactbeta.explainer.shared_steps.update import definition
from exactbeta.model import questions as q
from exactbeta.model.cases import moment
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.names import FUTURE, Names, number
from exactbeta.model.rates.future import Future
from exactbeta.notation.tree import Sym, call, chain, expr


def _count(names: Names, n: int) -> list[Piece]:
    noun = q.FutureCount(n).noun(names)
    return [definition(names), once(Fact((FUTURE, noun)), say("Let {} be {}.", FUTURE, noun))]


def distribution(future: Future, names: Names) -> Step:
    n, rate = future.patients, future.rate
    general = beta_binomial.general_term(*rate.shapes, n) if isinstance(rate, BetaMarginal) else None
    return step(
        "beta-binomial",
        "Average the binomial probability",
        *_count(names, n),
        names.say(
            "If the rate were known, {} would be binomial. To find {}, average the binomial probability over the "
            "{distribution}{}",
            FUTURE,
            chain(Sym("t", "j"), call("P", chain(FUTURE, j_))),
            ":" if general else ", one component at a time.",
        ),
        show(chain(Sym("t", "j"), general)) if general else None,
        hint="Given the rate, the count is binomial. Average each probability over the rate.",
    )


def moments(question: q.Expectation | q.Variance, names: Names, length: Length) -> Iterator[Step]:
    assert isinstance(question.of, q.FutureCount)
    n, theta, label = question.of.patients, names.symbols[0], question.label(names)
    mean, square = (moment(question.rate, k) for k in (1, 2))
    if isinstance(question, q.Expectation):
        yield step(
            "mean",
            "Average the binomial mean",
            *_count(names, n),
            names.say(
                "Given {}, the count {} is binomial with mean {}. Average this mean over the {distribution}:",
                theta,
                FUTURE,
                n * theta,
            ),
            show(length.equation(label, n * call("E", theta), lambda put: n * put(mean), question.value())),
            hint="Given the rate, the mean count is n times the rate.",
        )
        return
    chance, spread = call("E", theta * (1 - theta)), call("Var", theta)
    within, between, binomial = mean - square, square - mean * mean, n * theta * (1 - theta)
    yield step(
        "variance",
        "Add the two sources of variation",
        *_count(names, n),
        say("Given {}, the count {} is binomial with mean {} and variance {}.", theta, FUTURE, n * theta, binomial),
        say("By the law of total variance, add the mean of {} to the variance of {}:", binomial, n * theta),
        show(
            length.equation(
                chance, call("E", theta) - call("E", theta**2), lambda put: put(mean) - put(square), within
            ),
            length.equation(spread, variance_in_means(theta), between),
            length.equation(
                label,
                n * chance + expr(n) ** 2 * spread,
                lambda put: n * put(within) + n**2 * put(between),
                question.value(),
            ),
        ),
        hint="Add the mean of the binomial variance to the variance of the binomial mean.",
    )


def at_jumps(found: Sequence[tuple[q.Quantile, Real]], names: Names) -> Step:
    """Quantiles of a count, or of a rate with point masses."""
    of = found[0][0].of
    return step(
        "quantile",
        "Invert the CDF",
        *(_count(names, of.patients) if isinstance(of, q.FutureCount) else ()),
        once(
            "jumps",
            say(
                "The CDF has jumps. So a quantile is the smallest value where the CDF reaches or passes the given "
                "probability."
            ),
        ),
        *(piece for question, value in found for piece in _at_a_jump(question, names, value)),
        hint="Add up the probabilities from the left until the total reaches p.",
    )


def _at_a_jump(question: q.Quantile, names: Names, value: Real) -> list[Piece]:
    level, of = number(question.p), question.of
    if not value.is_rational:
        return [say("The CDF reaches {} between jumps. A computer finds that point numerically.", level)]
    x, lines = plain(value.constant), []
    for sign in "<≤":
        event: q.Event = q.Within(question.rates, None, x, True, sign == "<")
        if isinstance(of, q.FutureCount):
            event = q.Successes(question.rates, of.patients, 0, int(x) - (sign == "<"))
        label, chance = call("P", chain(of.symbol(names), sign, number(x))), event.value()
        exact = Length().exact(chance)
        lines.append(chain(label, exact, *near(chance, 4)) if exact else chain(label, *near(chance)))
    return [say("The CDF first reaches or passes {} at {}:", level, number(x)), show(*lines)]
