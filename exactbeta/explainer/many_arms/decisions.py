"""Allocation rules, the success of a patient allocated by one, and expected loss."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from exactbeta.core.arms import one_arm, two_arms
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, say, show
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import WHERE, Fact, in_booklet, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, Links, equation, error_bound, x_
from exactbeta.explainer.many_arms import best
from exactbeta.explainer.many_arms.ranking_within_case import Contests
from exactbeta.explainer.one_rate.moments import mean_letter, mean_values
from exactbeta.explainer.shared_steps import numerical
from exactbeta.explainer.two_arms import polynomial_integrals
from exactbeta.model import questions as q
from exactbeta.model.cases import mean
from exactbeta.model.marginals import Basis, shapes_of
from exactbeta.model.names import Names
from exactbeta.model.questions import RULES
from exactbeta.notation.tree import Expr, add, call, chain, integral


def thompson(question: q.Allocation, names: Names, values: Mapping[int, Real], length: Length) -> Step:
    symbolic = question.basis is Basis.SYMBOLS
    ends = {j: [] if symbolic else length.links(value) for j, value in values.items()}
    lines = [chain(names.of("r", j), names.of("q", j), *ends[j]) for j in values]
    direct_lines = lines
    if order := q.two_arm_order(question):
        # With two rates, a booklet has no need of the letter q.
        beats = call("P", chain(names.symbols[order[0]], ">", names.symbols[order[1]]))
        direct_lines = [chain(names.of("r", j), beats if j == question.arm else 1 - beats, *ends[j]) for j in values]
    named = earlier_parts.defined(question, names, values)
    # In a booklet, one value is followed by its conclusion, and needs no letter.
    booklet = [named, say("Then"), show(*direct_lines)] if len(values) > 1 or symbolic else []
    return step(
        "thompson",
        "Allocate by Thompson sampling",
        in_lecture(named, say("{}:", _thompson_rule(question, names)), show(*lines), booklet=booklet),
        hint=names.words.text("Thompson sampling picks each {arm} with its probability of being best."),
    )


def _thompson_rule(question: q.Allocation, names: Names) -> Phrase:
    return names.phrase(
        "Thompson sampling draws one value of each rate, and picks the {arm} with the {} draw. Ties have "
        "probability 0, so each {arm} is picked with its probability of being best",
        "highest" if question.highest else "lowest",
    )


def thompson_goal(question: q.Allocation, names: Names) -> Step:
    """A lecture comes to the rule last. A booklet opens with it, to say why the working follows."""
    again = names.say("As in {}, each {arm} is picked with its probability of being best.", WHERE)
    rule = once("thompson", say("{}.", _thompson_rule(question, names)), again=[again])
    return step("goal", "", in_booklet(once(Fact("thompson"), rule)))


def fixed_rule(question: q.Allocation, names: Names, values: Mapping[int, Real], length: Length) -> Iterator[Step]:
    shares = show(*(chain(names.of("r", j), value.constant) for j, value in values.items()))
    named = earlier_parts.defined(question, names, values)
    if question.rule == "equal":
        words = names.say("The rule ignores the data, and gives every {arm} the same share:")
        hint = names.words.text("Every {arm} gets the same share.")
        yield step("equal", "Share equally", named, words, shares, hint=hint)
        return
    yield _means(names, length)
    leaders = [names.arm(j) for j in question.leaders([mean(rate) for rate in question.rates])]
    tie = " The tie is shared equally." if question.ties == "uniform" else " The tie goes to the first of them."
    yield step(
        "greedy",
        "Pick the best mean",
        named,
        say(
            "The rule picks the {} mean, which belongs to {}.{}",
            "largest" if question.highest else "smallest",
            listed(leaders),
            tie if len(leaders) > 1 else "",
        ),
        shares,
        hint="The greedy rule looks only at the means.",
    )


def _means(names: Names, length: Length) -> Step:
    pieces = mean_values(names, range(len(names.rates)), length)
    return step("mean", "Find the means", pieces, hint="Find the mean of each rate.")


def policy(question: q.Policy, names: Names, length: Length, shares_known: bool) -> Iterator[Step]:
    arms = range(len(names.rates))
    if not shares_known:
        source = f"from {RULES[question.allocation.rule]}" if question.allocation is not None else "given"
        shares = show(*(chain(names.of("r", j), *length.links(question.shares[j])) for j in arms))
        yield step("allocation", "Note the allocation", say("The allocation probabilities are {}:", source), shares)
    if not shares_known or question.allocation is None or question.allocation.rule != "greedy":
        yield _means(names, length)
    means = [mean(rate) for rate in names.rates]
    parts = [x for pair in zip(question.shares, means) for x in pair]
    products = [r * m for r, m in zip(question.shares, means)]
    event = "that the next {unit} {does}" if names.words.does else "of {outcome} for the next {unit}"
    first = names.say(
        "Once the {arm} is chosen, that probability is the mean of its rate. The choice comes before the outcome is "
        "seen, so weight each mean by the chance of that choice:"
    )
    yield step(
        "weighted average",
        "Weight the means by the allocation",
        say("Write {} for the probability {}.", question.label(names), names.phrase(event)),
        once("policy", first, again=[say("Weight the means by the allocation, as in {}:", WHERE)]),
        show(
            equation(
                question.label(names),
                add(names.of("r", j) * names.of("m", j) for j in arms),
                *length.worked(lambda p: add(r * m for r, m in zip(p[::2], p[1::2])), parts),
                *(length.worked(add, products) if all(x.is_rational and length.exact(x) for x in products) else ()),
                *length.links(question.value()),
            )
        ),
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
        say("The loss is the gap between the chosen rate and the best, which is 0 if they are the same. On average,"),
        show(*(chain(names.of("L", j), shortfall(extreme, names.of("m", j))) for j in list(values)[:8])),
        hint="The expected loss is the gap between the expected best rate and the mean of the chosen one.",
    )
    yield _means(names, length)
    j, value = next(iter(values.items()))
    means = [mean(rate) for rate in names.rates]
    expected = means[j] + value if highest else means[j] - value
    yield from _expected_best(names, extreme, expected, highest, length)
    lines = [
        equation(
            names.of("L", j),
            *length.worked(lambda p: shortfall(*p), [expected, means[j]]),
            *length.links(value),
        )
        for j, value in values.items()
    ]
    yield step("difference", "Subtract", in_booklet(say("Subtract:")), show(*lines))


def _expected_best(names: Names, label: Expr, value: Real, highest: bool, length: Length) -> Iterator[Step]:
    title, arms = "Find the expected best rate", list(range(len(names.rates)))
    if len(arms) == 2:
        x, y = (shapes_of(rate) for rate in names.rates)
        pairs = [((own[0] + 1, own[1]), other) for own, other in ((x, y), (y, x))]
        contests = [(*own, *other) if highest else (*other, *own) for own, other in pairs]
        parts = [
            v for own, four in zip((x, y), contests) for v in (Real.of(one_arm.mean(*own)), two_arms.greater(*four))
        ]
        named = Contests(contests)
        yield from named.steps(length)
        yield step(
            "expected best",
            title,
            say(
                "Split the expectation by which rate is the best. Multiplying that rate's density by {} raises its "
                "first shape by 1 and brings out its mean, which leaves the comparisons above:",
                x_,
            ),
            show(
                equation(
                    label,
                    add(names.of("m", j) * named.written(four) for j, four in enumerate(contests)),
                    *length.worked(lambda p: p[0] * p[1] + p[2] * p[3], parts),
                    *length.links(value),
                )
            ),
            hint="Split the expected best rate by which rate is the best; each part is a mean times a probability.",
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
            "The mean of a rate is the integral of the chance that it exceeds {}. For the best rate, by independence,",
            x_,
        ),
        show(chain(label, *links, *length.links(value))),
        *([] if value.is_rational else [numerical.method(value), error_bound(value)]),
        hint="Integrate the chance that the best rate exceeds x.",
    )
