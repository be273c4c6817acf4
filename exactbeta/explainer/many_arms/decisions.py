"""Allocation rules, the success of a patient allocated by one, and expected loss."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from exactbeta.core.arms import two_arms
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, say, show
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import WHERE, Fact, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import BETA, Length, Link, Links, a_, b_, beta_mean, equation, x_
from exactbeta.explainer.many_arms import best
from exactbeta.explainer.many_arms.ranking_within_case import Contests
from exactbeta.explainer.one_rate.moments import mean_letter, mean_values
from exactbeta.explainer.shared_steps import numerical
from exactbeta.explainer.two_arms import polynomial_integrals
from exactbeta.model import questions as q
from exactbeta.model.cases import mean
from exactbeta.model.marginals import Basis, shapes_of
from exactbeta.model.names import Names
from exactbeta.notation.tree import Chain, Expr, add, call, chain, integral


def thompson(question: q.Allocation, names: Names, values: Mapping[int, Real], length: Length) -> Step:
    symbolic = question.basis is Basis.SYMBOLS
    ends = {j: [] if symbolic else length.links(value) for j, value in values.items()}
    lines = [chain(names.of("r", j), names.of("q", j), *ends[j]) for j in values]
    direct_lines = lines
    if order := question.two_arm_order():
        # With two rates, a booklet has no need of the letter q.
        beats = call("P", chain(names.symbols[order[0]], ">", names.symbols[order[1]]))
        direct_lines = [chain(names.of("r", j), beats if j == question.arm else 1 - beats, *ends[j]) for j in values]
    named = earlier_parts.defined(question, names, values)
    # In a booklet, one value is followed by its conclusion, and needs no letter.
    booklet = [named, show(*direct_lines)] if len(values) > 1 or symbolic else []
    return step(
        "thompson",
        "Allocate by Thompson sampling",
        in_lecture(named, say("{}:", _thompson_rule(question, names)), show(*lines), booklet=booklet),
        hint=names.words.text("Thompson sampling chooses each {arm} with its probability of being best."),
    )


def _thompson_rule(question: q.Allocation, names: Names) -> Phrase:
    return names.phrase(
        "Thompson sampling draws one value of each rate, and chooses the {arm} with the {} draw. So the probability "
        "of choosing each {arm} is its probability of being best",
        "highest" if question.highest else "lowest",
    )


def thompson_goal(question: q.Allocation, names: Names) -> Step:
    """A lecture comes to the rule last. A booklet opens with it, to say why the working follows."""
    again = names.say("As in {}, the probability of choosing each {arm} is its probability of being best.", WHERE)
    rule = once("thompson", say("{}.", _thompson_rule(question, names)), again=[again])
    return step("goal", "", in_booklet(once(Fact("thompson"), rule)))


def fixed_rule(question: q.Allocation, names: Names, values: Mapping[int, Real], length: Length) -> Iterator[Step]:
    shares = show(*(chain(names.of("r", j), value.constant) for j, value in values.items()))
    named = earlier_parts.defined(question, names, values)
    if question.rule == "equal":
        words = names.say("Equal allocation ignores the data. Every {arm} has the same probability:")
        hint = names.words.text("Every {arm} has the same probability.")
        yield step("equal", "Share equally", named, words, shares, hint=hint)
        return
    yield _means(names, length)
    leaders = [names.arm(j) for j in question.leaders([mean(rate) for rate in question.rates])]
    extreme = "largest" if question.highest else "smallest"
    tie = (
        " The rule breaks the tie at random."
        if question.ties == "uniform"
        else " The rule takes the first in this list."
    )
    yield step(
        "greedy",
        "Compare the means",
        say(
            "The greedy rule looks for the {} mean. This mean belongs to {}.{}",
            extreme,
            listed(leaders),
            tie if len(leaders) > 1 else "",
        ),
        in_lecture(named),
        hint="The greedy rule looks only at the means.",
    )


def _means(names: Names, length: Length) -> Step:
    pieces = mean_values(names, range(len(names.rates)), length)
    return step("mean", "Find the means", pieces, hint="Find the mean of each rate.")


def policy(question: q.Policy, names: Names, length: Length, shares_known: bool) -> Iterator[Step]:
    arms, label, ending = range(len(names.rates)), question.label(names), length.links(question.value())
    means = [mean(rate) for rate in names.rates]
    event = "that the next {unit} {does}" if names.words.does else "of {outcome} for the next {unit}"
    named = say("Write {} for the probability {}.", label, names.phrase(event))
    if (rule := question.allocation) is not None and rule.rule == "greedy":
        words = names.say("This probability is the mean of the chosen {arm}'s rate:")
        line = equation(label, names.of("m", rule.leaders(means)[0]), *ending)
        yield step("weighted average", "Use the chosen mean", named, words, show(line), hint="Use the chosen mean.")
        return
    if not shares_known:
        shares = show(*(length.equation(names.of("r", j), question.shares[j]) for j in arms))
        yield step("allocation", "Note the allocation", say("The allocation probabilities are"), shares)
    yield _means(names, length)
    products = [r * m for r, m in zip(question.shares, means)]
    first = names.say(
        "If we knew the chosen {arm}, this probability would be the mean of that {arm}'s rate. So multiply each mean "
        "by the probability of choosing that {arm}, and add:"
    )
    links: list[Link] = [lambda put: add(put(r) * put(m) for r, m in zip(question.shares, means))]
    if all(x.is_rational and length.exact(x) for x in products):
        links.append(lambda put: add(map(put, products)))
    yield step(
        "weighted average",
        "Weight the means by the allocation",
        named,
        once(
            "policy", first, again=[say("Multiply each mean by its allocation probability, and add, as in {}:", WHERE)]
        ),
        show(length.equation(label, add(names.of("r", j) * names.of("m", j) for j in arms), *links, *ending)),
        hint=names.words.text("Weight each mean by the probability that its {arm} is chosen."),
    )


def loss(question: q.Loss, names: Names, values: Mapping[int, Real], length: Length) -> Iterator[Step]:
    highest = question.highest
    extreme = call("E", call("max" if highest else "min", *names.symbols))

    def shortfall(best_rate: Expr, own: Expr) -> Expr:
        return best_rate - own if highest else own - best_rate

    yield step(
        "loss",
        "Define the loss",
        earlier_parts.defined(question, names, values),
        mean_letter(names, range(len(names.rates))),
        say(
            "The loss is the gap between the best rate and the chosen rate. So the expected loss is a difference of "
            "two means:"
        ),
        show(*(chain(names.of("L", j), shortfall(extreme, names.of("m", j))) for j in list(values)[:8])),
        hint="The expected loss is the gap between the expected best rate and the mean of the chosen rate.",
    )
    yield _means(names, length)
    j, value = next(iter(values.items()))
    means = [mean(rate) for rate in names.rates]
    expected = means[j] + value if highest else means[j] - value
    yield from _expected_best(names, extreme, expected, highest, length)

    def line(j: int) -> Chain:
        return length.equation(names.of("L", j), lambda put: shortfall(put(expected), put(means[j])), values[j])

    yield step("difference", "Subtract", in_booklet(say("Subtract:")), show(*map(line, values)))


def _expected_best(names: Names, label: Expr, value: Real, highest: bool, length: Length) -> Iterator[Step]:
    title, arms = "Find the expected best rate", list(range(len(names.rates)))
    if len(arms) == 2:
        x, y = (shapes_of(rate) for rate in names.rates)
        pairs = [((own[0] + 1, own[1]), other) for own, other in ((x, y), (y, x))]
        contests = [(*own, *other) if highest else (*other, *own) for own, other in pairs]
        parts = [(mean(rate), two_arms.greater(*four)) for rate, four in zip(names.rates, contests)]
        named, raised = Contests(contests), (x_, BETA, beta_mean(), call("Beta", a_ + 1, b_))
        formula = add(names.of("m", j) * named.written(four) for j, four in enumerate(contests))
        yield from named.steps(length)
        yield step(
            "expected best",
            title,
            say("Split the expectation into two parts, according to which rate is best."),
            say("Use the fact that {} times the {} density is {} times the {} density.", *raised),
            say("So each part is a mean times a probability found above:"),
            show(length.equation(label, formula, lambda put: add(put(m) * put(p) for m, p in parts), value)),
            hint="Consider each rate being best in turn. Each part is a mean times a probability.",
        )
        return
    chance = best.beaten(names, arms, highest)
    links: Links = [integral(x_, 1 - chance if highest else chance)]
    if best.by_hand(names):
        polynomial = best.beaten_polynomial(names, arms, highest)
        links += polynomial_integrals.integrated(1 - polynomial if highest else polynomial)
    yield step(
        "expected best",
        title,
        *([say("The CDFs are polynomials:"), best.cdfs(names, arms)] if best.by_hand(names) else []),
        say(
            "To find the mean of the best rate, integrate the probability that the best rate exceeds {}. By "
            "independence,",
            x_,
        ),
        show(length.equation(label, *links, value)),
        *([] if value.is_rational else [numerical.method(value), numerical.error_bound(value)]),
        hint="Integrate the chance that the best rate exceeds x.",
    )
