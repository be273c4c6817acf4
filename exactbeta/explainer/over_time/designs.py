"""A design's numbers: from its tree of paths if that is small, and otherwise from its states."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.paths.forward import Stop
from exactbeta.designs import tree, wording
from exactbeta.designs.boundaries import Boundaries
from exactbeta.designs.decisions import region_of
from exactbeta.designs.operating import Operating, characteristic
from exactbeta.designs.planned import Planned
from exactbeta.designs.summing import AtRates, Sums
from exactbeta.document.blocks import Block, Phrase, phrase, say, show, table
from exactbeta.explainer.derivation import Derivation, Step, assemble, step
from exactbeta.explainer.equations import Length, k_, worked
from exactbeta.explainer.over_time import futures
from exactbeta.explainer.over_time.futures import cell, sum_of
from exactbeta.model import questions as q
from exactbeta.model.names import Names, number
from exactbeta.model.questions.planning import Measure
from exactbeta.notation import numerals
from exactbeta.notation.tree import Expr, add, call, mul, summation

_BRANCHES = 64  # those of three patients on two arms, which fill a page and a half
_VERDICTS = {
    Stop.FUTILITY: "stops for futility",
    Stop.EFFICACY: "stops for efficacy",
    Stop.FAILURE: "fails",
    Stop.SUCCESS: "succeeds",
}


def _rule(sums: Sums, names: Names) -> Step:
    return step("rule", "The rule", *wording.rule(sums.protocol, names))


def _chance(branch: tree.Branch, truth: Sequence[Number]) -> Real:
    outcomes = (truth[arm] if outcome else 1 - truth[arm] for arm, outcome in branch.visits)
    return math.prod(branch.shares, start=Real.of(math.prod(outcomes)))


def _row(branch: tree.Branch, sums: Sums, names: Names, truth: Sequence[Number]) -> list[Phrase]:
    arms = sums.protocol.arms if len(names.rates) > 1 else [""]
    path = " ".join(arms[arm] + "−+"[outcome] for arm, outcome in branch.visits)
    factors: list[Expr] = []
    for (arm, outcome), share in zip(branch.visits, branch.shares):
        if share != Real.of(1):
            factors.append(numerals.closed_form(share) if share.is_rational else numerals.rounded(share, 4))
        if truth:
            factors.append(number(truth[arm] if outcome else 1 - truth[arm]))
        else:
            factors.append(names.symbols[arm] if outcome else 1 - names.symbols[arm])
    value = [cell(_chance(branch, truth))] if truth else []
    predicted = sums.protocol.predicts and len(branch.visits) < sums.plan.patients
    tested = sums.decisions.predictive(branch.state) if predicted else sums.decisions.posterior(branch.state)
    return [(path,), (mul(factors),), *value, cell(tested), (_VERDICTS[branch.end],)]


def _tree(sums: Sums, branches: Sequence[tree.Branch], names: Names, truth: Sequence[Number]) -> Step:
    protocol = sums.protocol
    final = wording.probability(protocol, names)
    last = "Last test" if protocol.predicts else phrase("Last {}", final)
    key = say(
        "If the trial stops early, “Last test” is the predictive probability. Otherwise “Last test” is {}.", final
    )
    header: list[str | Phrase] = ["Path", "Factors", *(["Probability"] if truth else []), last, "The trial"]
    text = names.say(
        "A path lists the {units} in order, with + for {outcome} and − otherwise. To find the probability of a path, "
        "multiply the probabilities of its outcomes at the true rate.{}",
        " Each random assignment gives a factor too." if protocol.plan.rule else "",
    )
    rows = [_row(branch, sums, names, truth) for branch in branches]
    hint = "Draw the tree of every path, and multiply along each branch."
    return step(
        "tree", "Write out every path", text, table(header, rows), key if protocol.predicts else None, hint=hint
    )


def _count(question: q.Characteristic, branch: tree.Branch) -> int:
    """What a path contributes, for each unit of its probability."""
    match question.measure:
        case Measure.SUCCESS | Measure.TYPE_ONE | Measure.FINAL_SUCCESS:
            return int(branch.end.succeeds)
        case Measure.FUTILITY | Measure.EFFICACY:
            return int(branch.end.value == question.measure.value)
        case Measure.PATIENTS:
            return len(branch.visits)
        case Measure.SUCCESSES:
            return sum(visit.outcome for visit in branch.visits)
        case Measure.ALLOCATED:
            return sum(branch.state[question.arm])
        case _:
            assert_never(question.measure)


def _added(question: q.Characteristic, branches: Sequence[tree.Branch], names: Names, length: Length) -> list[Block]:
    counted = [(_count(question, branch), _chance(branch, question.truth)) for branch in branches]
    if not question.is_count:
        event = replace(question, measure=Measure.SUCCESS) if question.measure is Measure.TYPE_ONE else question
        text = say("For the {}, add the probabilities of the matching paths:", event.noun(names))
        return [text, sum_of(question, [chance for count, chance in counted if count], names, length)]
    counts = sorted({count for count, _ in counted} - {0}) or [0]
    chances = [total(chance for count, chance in counted if count == k) for k in counts]
    working = worked(lambda put: add(k * put(p) for k, p in zip(counts, chances)), futures.SHORT.written)
    text = say("For the {}, multiply each possible count by its probability, and add:", question.noun(names))
    return [text, show(length.equation(question.label(names), *working, question.found))]


def _states(sums: Sums, names: Names) -> Iterator[Step]:
    if len(names.rates) == 1 and len(sums.decisions.region.edges) == 1:
        text = names.say("Each decision depends only on the number of {successes} so far:")
        hint = "Find the counts at which each decision changes."
        yield step("boundaries", "Find the boundaries", text, Boundaries(sums).table(names), hint=hint)
    yield step(
        "states",
        "Merge the paths into states",
        names.say(
            "A state is the counts of {successes} and {failures} so far. Paths that reach the same state have the "
            "same posteriors, so treat those paths together. Go forward one {unit} at a time. Share the probability "
            "of each state among the states that can follow, using the probability of each {}. Stop at any state that "
            "ends the trial. This covers every path, with no simulation.",
            "assignment and outcome" if sums.plan.rule else "outcome",
        ),
        hint="Track the counts, not the order of the outcomes.",
    )


def _endings(sums: Sums, truth: tuple[Number, ...], names: Names, length: Length) -> Iterator[Block]:
    at, plan = AtRates(sums, truth, None), sums.plan
    looks = [plan.analyses[k] for k in length.shown(range(len(plan.analyses)))]
    rows: list[list[Phrase]] = [[(f"{t:,}",), *(cell(at.chance_at(t, end)) for end in Stop.at(plan, t))] for t in looks]
    header = names.words.text("After this many {units}"), "Ends without success", "Ends with success"
    yield say("The table gives the probability of each way that the trial can end:")
    yield table(header, rows)
    if hidden := len(plan.analyses) - len(looks):
        yield say("{} looks are not shown.", f"{hidden:,}", lead="…")


def _binomial_tail(question: q.Characteristic, sums: Sums) -> Expr | None:
    """The chance of success for one arm with no looks, as a tail of the binomial distribution."""
    n, succeeds = sums.plan.patients, question.measure in (Measure.SUCCESS, Measure.TYPE_ONE)
    if len(question.rates) > 1 or len(sums.plan.analyses) > 1 or not succeeds or question.truth[0] in (0, 1):
        return None
    counts = sums.decisions.wins(n, 0).nonzero()[0].tolist()
    if not counts or len(counts) != counts[-1] - counts[0] + 1:
        return None
    p = question.truth[0]
    return summation(k_, counts[0], counts[-1], call("C", n, k_) * number(p) ** k_ * number(1 - p) ** (n - k_))


def _at_truth(asked: Sequence[q.Characteristic], sums: Sums, names: Names, length: Length) -> Iterator[Step]:
    truth = asked[0].truth
    if tree.most_branches(sums.plan) <= _BRANCHES:
        branches = tree.branches(sums.decisions)
        yield _tree(sums, branches, names, truth)
        blocks = [block for question in asked for block in _added(question, branches, names, length)]
    else:
        yield from _states(sums, names)
        lines = [length.equation(x.label(names), _binomial_tail(x, sums), x.found) for x in asked]
        text = say("Add over the states in which the trial can end:")
        blocks = [*_endings(sums, truth, names, length), text, show(*lines)]
    yield step("add", "Add up", *blocks, hint="Add over the ways in which the trial can end.")


def _worst_place(question: q.Characteristic, names: Names) -> Step:
    region = region_of(question.protocol.event)
    null = "The null hypothesis is that the true rates are outside the event, or on its boundary."
    if len(names.rates) == 1 == len(region.edges):
        text = say(
            "{} The chance of success never falls as the rate moves towards the event. So the worst case is {}.",
            null,
            question.at_truth(names),
        )
    else:
        text = say(
            "{} The chance of success is a polynomial in the true rates. In Bernstein form, a polynomial never "
            "exceeds its largest coefficient. A computer applies this bound to smaller and smaller ranges of rates. "
            "The maximum is {}.",
            null,
            question.caveat(names),
        )
    return step(
        "worst",
        "Find the worst case",
        text,
        hint="Search the boundary of the event first. Then search the rest of the null hypothesis.",
    )


def steps(question: q.Characteristic, names: Names, length: Length) -> Iterator[Step]:
    sums = Sums(question.protocol)
    yield _rule(sums, names)
    if question.measure is Measure.FINAL_SUCCESS:
        yield from futures.steps(question, names, length)
        return
    if question.measure is Measure.TYPE_ONE:
        yield _worst_place(question, names)
        if len(names.rates) > 1 or question.nearly:
            return
    yield from _at_truth([question], sums, names, length)


def whole(subject: Planned, words: object, detail: str, length: Length) -> Derivation:
    """A design, its boundaries, or all its numbers at one truth."""
    sums = subject.sums
    names = Names([rate.worded(words) for rate in sums.protocol.rates])
    found = [_rule(sums, names)]
    if isinstance(subject, Operating):
        found += _at_truth([characteristic(answer) for answer in subject.results], sums, names, length)
        meaning = say("These numbers are averages over many trials with this design and these true rates.")
        found.append(step("answer", "Answer", subject.table(names), meaning))
    elif tree.most_branches(sums.plan) <= _BRANCHES:
        found.append(_tree(sums, tree.branches(sums.decisions), names, ()))
    else:
        found += _states(sums, names)
    return assemble(("The design, step by step",), found, detail)
