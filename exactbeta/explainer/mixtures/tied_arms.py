"""Questions about tied arms, mixtures and draws."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from exactbeta.core.arms.two_arms import FourShapes
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Paragraph, Phrase, listed, phrase, say, show, table
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import Fact, Piece, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, Working, less_squared_mean, variance_in_means
from exactbeta.explainer.many_arms.ranking_within_case import Contests
from exactbeta.explainer.mixtures import within_cases
from exactbeta.explainer.shared_steps.update import symbols
from exactbeta.model import questions as q
from exactbeta.model.cases import cases, count_cases, mean
from exactbeta.model.marginals import DrawnMarginal
from exactbeta.model.names import Names, written_parts
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.model.results.estimate import Estimate
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import result
from exactbeta.notation.tree import Expr, add, call, chain, expr, product

ByCases: TypeAlias = q.AnyArmQuestion | q.Compare | q.Within | q.Successes | q.Density
"""The questions whose answer is the weighted average of their answers in the cases."""


_CASES = 25  # that are written out one by one
_WORKED = 4  # cases whose formulas fit into one equation
_AVERAGE = "So multiply each value by its probability, and add:"


def _as_written(names: Names) -> dict[Part, Expr]:
    return written_parts([part for rate in names.rates for part in rate.parts])


def structure(names: Names, variables: Sequence[Part]) -> Phrase:
    """Which arms are tied, and their distributions, such as θ_A = θ_B ~ Beta(2, 2)."""
    groups, shown = [], _as_written(names)
    for part in dict.fromkeys(variables):
        first, *tied = (symbol for symbol, v in zip(names.symbols, variables) if v == part)
        groups.append(chain(first, *tied, "~" if isinstance(part, Variable) else "=", shown[part]))
    several = sum(isinstance(part, Variable) for part in set(variables)) > 1
    return phrase("{} (independent)", listed(groups)) if several else listed(groups)


def assumptions(names: Names) -> Step:
    rates = names.rates
    if isinstance(rates[0], DrawnMarginal):
        count = f"{len(rates[0].draws):,}"
        words = names.say(
            "The joint {distribution} is given by {} draws of all the rates. The draws are assumed to be independent.",
            count,
        )
        return step("assumptions", "What is assumed", words)
    if (size := count_cases(rates)) > _CASES:
        many = names.say("The {distribution} is a mixture of {} cases.", f"{size:,}")
        return step("assumptions", "What is assumed", symbols(names), once(Fact(many), many))
    weighted = cases(rates)
    if len(weighted) == 1:
        pieces: list[Piece] = [names.say("Under the {distribution}, {}.", structure(names, weighted[0][1]))]
    else:
        rows = [(str(i), result(w).shown(4, 12), structure(names, v)) for i, (w, v) in enumerate(weighted, 1)]
        pieces = [
            names.say("The {distribution} is a mixture of these cases."),
            table(("Case", "Probability", "Rates"), rows),
        ]
    return step("assumptions", "What is assumed", symbols(names), once(Fact(earlier_parts.joint(names)), *pieces))


def _rule(question: q.Question, names: Names) -> Paragraph:
    if isinstance(question, q.Allocation):
        rule = "at random" if question.ties == "uniform" else "that is listed first"
        return names.say(
            "Tied {arms} have the same draw. If this draw is the best, the rule chooses a tied {arm} {}.", rule
        )
    if isinstance(question, q.Best) and not question.strict:
        return names.say("Here “best” means at least as good as all others, so tied rates can all be best.")
    if isinstance(question, q.Best) or (isinstance(question, q.Compare) and question.direct):
        kind = "a strict inequality between them is false" if question.strict else "both ≤ and ≥ hold between them"
        return say("Tied rates are equal, so {}.", kind)
    return say("Treat tied rates as one variable.")


def _in_case(question: ByCases, parts: Sequence[Part]) -> Real:
    if isinstance(question, q.Mean):
        return Real.of(parts[question.arm].moment(1))
    if isinstance(question, q.Best | q.Allocation | q.Loss):
        return question.in_case(parts)[question.arm]
    return parts[0].density(question.x) if isinstance(question, q.Density) else question.in_case(parts)


def _contest(question: ByCases, variables: Sequence[Part]) -> tuple[Number, FourShapes] | None:
    """Where two distinct rates compete: the share that goes to this question, and the shapes, larger rate first."""
    distinct = [part for part in dict.fromkeys(variables) if isinstance(part, Variable)]
    if len(distinct) != 2 or len(set(variables)) != 2:
        return None
    share: Number
    if isinstance(question, q.Compare) and question.direct:
        share, own, larger = 1, variables[0], question.above
    elif isinstance(question, q.Best | q.Allocation):
        share, own, larger = question.tie_share(variables, question.arm), variables[question.arm], question.highest
    else:
        return None
    first, second = distinct if (distinct[0] is own) == larger else distinct[::-1]
    return (share, (*first.shapes, *second.shapes)) if share else None


def _ties(question: ByCases, names: Names, arms: Sequence[int], any_ties: bool) -> Step:
    named = earlier_parts.defined(question, names, arms)
    if not any_ties:
        return step("notation", "Name the quantity", named)
    weak = None
    if isinstance(question, q.Best) and not question.strict:
        one = replace(question, arm=arms[0])
        weak = show(chain(one.label(names), call("P", one.condition(names))))
    hint = "Tied rates are one variable. Decide how a tie affects the answer."
    return step("ties", "Deal with the ties", named, _rule(question, names), weak, hint=hint)


def steps(question: ByCases, names: Names, values: Mapping[int, Real], length: Length) -> Iterator[Step]:
    many = count_cases(question.rates) > _CASES
    weighted = [] if many else cases(question.rates)
    parts_of_all = [part for rate in question.rates for part in set(rate.parts)]
    joints = [parts_of_all] if many else [parts for _, parts in weighted]
    yield _ties(question, names, list(values), any(len(set(parts)) < len(parts) for parts in joints))
    each = {j: earlier_parts.about(question, j) for j in values}
    if many:
        totals = show(*(length.equation(one.label(names), values[j]) for j, one in each.items()))
        yield step("cases", "Combine the cases", say(_combining(None)), totals, hint="Weight each case's answer.")
        return
    found = {j: [_contest(one, parts) for _, parts in weighted] for j, one in each.items()}
    contests = Contests([contest[1] for row in found.values() for contest in row if contest])
    yield from contests.steps(length)
    weights, shown = [weight for weight, _ in weighted], _as_written(names)
    exact_weights = [x for x in map(length.exact, weights) if x]

    def mixed(shares: Iterable[Expr], answers: Sequence[Expr]) -> Expr:
        return add(w * answer for w, answer in zip(shares, answers)) if len(answers) > 1 else answers[0]

    def averaged(answers: Sequence[Real]) -> Working:
        return lambda put: mixed(map(put, weights), [*map(put, answers)])

    def unworked(one: ByCases, variables: Sequence[Part]) -> Expr | None:
        part = variables[earlier_parts.arm_of(one)]
        if len(weighted) > _WORKED:
            return None
        return within_cases.formula(one, part, shown[part]) or within_cases.beside_a_point(one, variables)

    of_values = isinstance(question, q.Mean) and all(isinstance(part, Point) for part in shown)
    only_case = weighted[0][1] if len(weighted) == 1 else None
    how = say(_AVERAGE if of_values and not only_case else _combining(only_case))
    lines = []
    for j, one in each.items():
        answers = [_in_case(one, variables) for _, variables in weighted]
        inside = [
            product(x[0], contests.written(x[1])) if x else unworked(one, variables)
            for x, (_, variables) in zip(found[j], weighted)
        ]
        known = [formula for x, answer in zip(inside, answers) if (formula := x or length.exact(answer))]
        in_full = any(inside) and len(known) == len(exact_weights) == len(weights)
        if in_full and len(each) == 1 < len(weighted) <= _WORKED and any(found[j]):
            by_case = [phrase("{} in case {}", x, i) for i, x in enumerate(known, 1)]
            how = say("The probability is {}. Take the weighted average over the cases:", listed(by_case))
        in_letters = mixed(exact_weights, known) if in_full else None
        in_numbers = None if in_full and of_values else averaged(answers)  # points are their own means
        lines.append(length.equation(one.label(names), in_letters, in_numbers, values[j]))
    yield step(
        "cases",
        "Combine the cases" if len(weighted) > 1 else "Find the answer",
        within_cases.rule(question, joints, list(values), names),
        how,
        show(*lines),
        hint="Answer the question in each case, and take the weighted average." if len(weighted) > 1 else "",
    )


def _combining(only_case: Sequence[Part] | None) -> str:
    if only_case is None:
        return "Find the answer in each case. Then take the weighted average over the cases:"
    if len(set(only_case)) == 1:
        return "All the rates are equal, so"
    if len(set(only_case)) < len(only_case):
        return "This gives"
    return "Every rate is known, so" if all(isinstance(part, Point) for part in only_case) else "So"


def variance(names: Names, value: Real, length: Length) -> Iterator[Step]:
    theta, m = names.symbols[0], mean(names.rates[0])
    line = length.equation(call("Var", theta), variance_in_means(theta), less_squared_mean(value + m * m, m), value)
    yield step(
        "variance",
        "Combine the moments",
        say(
            "Find the mean and the mean of the square as weighted averages over the cases. Do not average the "
            "variances. Then"
        ),
        show(line),
        hint="Average the first two moments over the cases, then subtract the square of the mean.",
    )


def from_draws(answer: Answer) -> Step:
    question, results = answer.asked, answer.results
    assert isinstance(results[0], Estimate)
    count = results[0].draws
    how = "The estimate is the proportion of draws in which the event holds."
    if not isinstance(question, q.Event):
        how = "Estimate the quantity from the draws."
    blocks = [say("{} Keep the rates of each draw together, because the rates may be dependent.", how)]
    if isinstance(question, q.Event) and len(results) == 1 and 0 < results[0] < 1:
        hits = results[0].value.constant * count
        p = expr(hits) / count
        error = call("√", p * (1 - p) / (count - 1))
        blocks.append(
            say(
                "The event holds in {} of the {} draws. So the estimate is {}, with standard error {}.",
                hits,
                count,
                p,
                error,
            )
        )
    return step("draws", "Average over the draws", *blocks, hint="Estimate the quantity from the draws.")
