"""The mean, variance, density and future successes of one rate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.gamma import beta
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import phrase, plural, say, show
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import (
    WHERE,
    Fact,
    Noted,
    Piece,
    aside,
    if_all_known,
    if_known,
    in_booklet,
    in_lecture,
    once,
)
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import (
    BETA,
    B,
    Length,
    Link,
    a_,
    b_,
    beta_mean,
    beta_variance,
    density,
    f,
    j_,
    kernel,
    less_squared_mean,
    quotient,
    variance_in_means,
    x_,
)
from exactbeta.explainer.shared_steps import beta_binomial
from exactbeta.explainer.shared_steps.beta_values import beta_value
from exactbeta.explainer.shared_steps.update import definition
from exactbeta.explainer.two_arms.finite_sum import binomial_term
from exactbeta.model import questions as q
from exactbeta.model.cases import mean, moment
from exactbeta.model.marginals import Basis, BetaMarginal, basis_of, shapes_of
from exactbeta.model.names import FUTURE, Names, number, written
from exactbeta.notation.tree import Chain, Expr, Sym, call, chain, integral, mul, summation

_IN_TURN = 4  # successes in a row, whose chances fit on a line


def _mean_equation(names: Names, j: int, length: Length) -> Chain:
    rate, label = names.rates[j], names.of("m", j) if len(names.rates) > 1 else call("E", names.symbols[0])
    formula = beta_mean(*written(*rate.shapes)) if isinstance(rate, BetaMarginal) else None
    return length.equation(label, formula, None if basis_of([rate]) is Basis.SYMBOLS else mean(rate))


def mean_letter(names: Names, arms: Sequence[int]) -> Piece:
    meaning = names.phrase("{posterior} mean of {}", names.rate(arms[0]))
    return earlier_parts.letter(names, names.of("m", arms[0]), meaning, len(arms) > 1) if len(names.rates) > 1 else None


def mean_values(names: Names, arms: Sequence[int], length: Length) -> Piece:
    """The means, by the formula, or from an earlier part."""
    lines = [_mean_equation(names, j, length) for j in arms]
    facts = [Fact(("mean", names.rates[j].name, line.members[1:])) for j, line in zip(arms, lines)]
    rule = say("The mean of {} is {}:", BETA, beta_mean())
    result = chain(B(a_ + 1, b_) / B(a_, b_), beta_mean())
    why = say("To find the mean of {}, integrate {} times the density. The result is {}:", BETA, x_, result)
    how: Piece = in_lecture(once("mean", why, again=[rule]), booklet=[rule])
    if not all(isinstance(names.rates[j], BetaMarginal) for j in arms):
        how = say("The mean of a mixture is the weighted average of the means of its components:")
    named = mean_letter(names, arms)
    values = [Chain((line.members[0], line.members[-1]), line.signs[-1:]) for line in lines]
    new = [if_known(fact, (), [show(line)]) for fact, line in zip(facts, lines)]
    booklet = [named, *earlier_parts.reminders(facts, values), if_all_known(facts, (), [how]), *new, *map(Noted, facts)]
    return in_lecture(named, how, show(*lines), booklet=booklet)


def means(question: q.Mean, names: Names, arms: list[int]) -> Iterator[Step]:
    if question.predictive:
        yield predictive(names, arms)
    yield step(
        "mean",
        "Find the mean" if len(arms) == 1 else "Find the means",
        mean_values(names, arms, Length()),
        hint="The mean of Beta(a, b) is a/(a + b).",
    )


def predictive(names: Names, arms: list[int]) -> Step:
    first = names.say(
        "If the rate were {}, then {chance} would be {}. The rate is unknown, so average {} over the {distribution}. "
        "This average is the {posterior} mean",
        x_,
        x_,
        x_,
    )
    j = arms[0]
    average = show(chain(call("E", names.symbols[j]), integral(x_, x_ * f(names, j))))
    again = names.say("As in {}, {chance} is the {posterior} mean.", WHERE)
    return step(
        "predictive",
        "Average over the unknown rate",
        once(
            "predictive", in_lecture(say("{}:", first.parts), average, booklet=[say("{}.", first.parts)]), again=[again]
        ),
        hint=names.words.text("If the rate were known, what would {chance} be? Average your answer over the rate."),
    )


def variance(question: q.Variance, names: Names, length: Length) -> Iterator[Step]:
    theta, (a, b) = names.symbols[0], written(*names.shapes(0))
    m = square = value = None
    last: Link = beta_variance(a, b)
    if question.basis is Basis.NUMBERS:
        m, square, value = mean(question.rate), moment(question.rate, 2), question.value()
        if length.exact(value):
            last = less_squared_mean(square, m)
    how = say(
        "Integrate {} times the density, and then {} times the density. Each integral is a ratio of Beta functions:",
        x_,
        x_**2,
    )
    yield step(
        "moments",
        "Find the first two moments",
        how,
        show(
            length.equation(call("E", theta), B(a + 1, b) / B(a, b), beta_mean(a, b), m),
            length.equation(call("E", theta**2), B(a + 2, b) / B(a, b), a * (a + 1) / ((a + b) * (a + b + 1)), square),
        ),
        hint="Find the mean of the rate and the mean of its square.",
    ).in_lecture()
    rule = say("The variance of {} is {}:", BETA, beta_variance())
    briefly: list[Piece] = [rule, show(length.equation(call("Var", theta), beta_variance(a, b), value))]
    yield step(
        "variance",
        "Subtract the square of the mean",
        in_lecture(show(length.equation(call("Var", theta), variance_in_means(theta), last, value)), booklet=briefly),
        hint="Subtract the square of the mean.",
    )


def pdf(question: q.Density, names: Names, length: Length) -> Iterator[Step]:
    (a, b), x = shapes_of(question.rate), question.x
    yield step(
        "density",
        "Write down the density",
        say("Between 0 and 1, the density is"),
        show(chain(f(names, 0), density(a, b)), beta_value(a, b, length)),
        hint="The density is x^(a − 1) (1 − x)^(b − 1) divided by B(a, b).",
    )
    if not 0 <= x <= 1:
        yield step(
            "substitute",
            "Substitute",
            say("The point {} is not between 0 and 1, so the density there is 0.", number(x)),
        )
        return
    top = kernel(a - 1, b - 1, number(x))
    ending = length.links(question.value(), tidy=True)
    line = length.equation(f(names, 0, number(x)), lambda put: top / put(Real.of(beta(a, b))), *ending)
    yield step(
        "substitute",
        "Substitute",
        in_booklet(say("Substitute {}:", chain(x_, number(x)))),
        show(line),
        hint="Substitute the value of x.",
    )


def future(question: q.Successes, names: Names, value: Real, length: Length) -> Iterator[Step]:
    (a, b), n, label = shapes_of(question.rate), question.patients, question.label(names)
    indices, t = range(question.low, min(question.high, n) + 1), Sym("t", "j")
    units = phrase("{} future {}", f"{n:,}", names.words.for_units(n))
    if not indices:
        yield step(
            "impossible",
            "Count the cases",
            names.say("With {}, no number of {successes} satisfies the condition.", units),
        )
        return
    how = (
        "If the rate were {}, then {} would be binomial. Average the binomial probability over the {posterior} "
        "density {}. This gives the probability{} of exactly {} {successes}:"
    )
    average = integral(x_, binomial_term(n) * f(names, 0)), beta_binomial.general_term(a, b, n)
    which = say("Put {}:", chain(j_, indices[0]))
    if len(indices) > 1:
        which = say("Add these probabilities for {} from {} to {}:", j_, indices[0], indices[-1])
    # A booklet writes a short sum out, and so has no use for a letter for its terms.
    first = in_lecture(
        names.say(how, x_, FUTURE, f(names, 0), phrase(" {}", t), j_),
        show(chain(t, *average)),
        say("The sum for this event has {}:", plural(len(indices), "term")),
        booklet=[names.say(how, x_, FUTURE, f(names, 0), (), j_), show(chain(*average)), which],
    )
    terms = summation(j_, indices[0], indices[-1], t) if len(indices) > 1 else Sym("t", str(indices[0]))
    yield step(
        "beta-binomial",
        "Average the binomial probability",
        definition(names),
        names.say("Let {} be the number of {successes} among {}.", FUTURE, units),
        once(
            "beta-binomial",
            first,
            again=[names.say("Average the binomial probability over the {distribution}, as in {}:", WHERE)],
        ),
        in_lecture(show(chain(label, terms)), booklet=[beta_binomial.written_out(a, b, n, indices, label)]),
        hint="Given the rate, the count is binomial. Average the binomial probability over the rate.",
    )
    yield from beta_binomial.sum_steps(a, b, n, indices, label, value, length)
    if 1 < indices[0] == n <= _IN_TURN:
        yield _in_turn(a, b, n, label, value, names, length)


def _in_turn(a: Number, b: Number, n: int, label: Expr, value: Real, names: Names, length: Length) -> Step:
    words = names.say(
        "As a check, take the {units} one at a time. Update after each {success}, and multiply the means:"
    )
    line = length.equation(label, mul(quotient(a + k, a + b + k) for k in range(n)), value)
    return step("check", "Check by another method", aside(words, show(line)))
