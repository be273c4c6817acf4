"""The probability of a path: one allocation for each patient, and their product."""

from __future__ import annotations

import math
from collections.abc import Iterator

from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import HALF, whole
from exactbeta.document.blocks import Block, Phrase, capitalised, listed, phrase, say, show
from exactbeta.explainer.already_explained import once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, Link, Links, x_
from exactbeta.explainer.two_arms import polynomial_integrals
from exactbeta.model import questions as q
from exactbeta.model.cases import independent, mean
from exactbeta.model.marginals import shapes_of
from exactbeta.model.names import Names, distribution
from exactbeta.model.results.result import result
from exactbeta.notation import numerals
from exactbeta.notation.tree import Sym, integral, mul, product

_BY_HAND = 16  # the total of the shapes, up to which the polynomials fit on a line

_HOW = "To find this probability, multiply the {arm}'s density by {}, and integrate."
_RULES = {
    "thompson": "Thompson sampling chooses each {arm} with the probability that its rate is the {}, "
    "given the outcomes so far.",
    "greedy": "The greedy rule chooses the {arm} with the {} mean so far. The rule breaks a tie at random.",
}


def _alike(asked: q.Allocation) -> bool:
    """Whether Thompson sampling has nothing to choose between the arms."""
    simple = asked.rule == "thompson" and independent(asked.rates)
    return simple and (len({shapes_of(rate) for rate in asked.rates}) == 1 or _both_symmetric(asked))


def _both_symmetric(asked: q.Allocation) -> bool:
    return len(asked.rates) == 2 and all(a == b for a, b in map(shapes_of, asked.rates))


def _therefore(asked: q.Allocation) -> Phrase:
    if not _alike(asked):
        return ("So",)
    return phrase("Both densities are symmetric about {}, so", HALF) if _both_symmetric(asked) else ("By symmetry,",)


def _integral(asked: q.Allocation) -> Links:
    """The arm's density times the chance that every other arm is worse than x."""
    if asked.rule != "thompson" or not independent(asked.rates) or _alike(asked):
        return []
    shapes = [shapes_of(rate) for rate in asked.rates]
    if not all(whole(*pair) for pair in shapes) or sum(map(sum, shapes)) > _BY_HAND:
        return []
    factors = [polynomials.density(*shapes.pop(asked.arm)), *polynomial_integrals.beaten(shapes, asked.highest)]
    area = integral(x_, product(*(numerals.polynomial(factor, x_) for factor in factors)))
    expanded, by_powers, *_ = polynomial_integrals.integrated(math.prod(factors[1:], start=factors[0]))
    return [area, expanded, by_powers]


def _with_article(outcome: str) -> str:
    """A noun with "a" or "an". These nouns are ours, never a user's, so their spelling tells."""
    return f"an {outcome}" if outcome[0] in "aeiou" else f"a {outcome}"


def _patient(path: q.Assignments, t: int, names: Names, length: Length) -> Step:
    asked, (arm, outcome) = path.allocation(t), path.visits[t]
    laws = [phrase("{} for {}", distribution(rate), names.arm(j)) for j, rate in enumerate(asked.rates)]
    who, stage = f"{names.words.unit} {t + 1}", "posteriors" if t else f"{Names(asked.rates).stage or 'distribution'}s"
    text = phrase("Before {}, the {} are {}.", who, stage, listed(laws))
    if path.rule == "greedy":
        text += phrase(" Their means are {}.", listed([result(mean(rate)).shown(4, 6) for rate in asked.rates]))
    blocks: list[Block] = [
        say("{} {} {} goes to {} with probability", text, _therefore(asked), who, names.arm(arm)),
        show(length.equation(Sym("w", str(t + 1)), *_integral(asked), path.shares[t][arm])),
        say("The outcome is {}.", _with_article(names.words.success if outcome else names.words.failure)),
    ]
    hint = names.words.text("Update the posteriors after each {unit}, and find the chance of the next assignment.")
    return step("patient", capitalised(who), *blocks, hint=hint)


def steps(path: q.Assignments, names: Names, length: Length) -> Iterator[Step]:
    rule = names.say("Equal allocation gives every {arm} the same chance, whatever the outcomes.")
    if path.rule in _RULES:
        rule = names.say(_RULES[path.rule], "highest" if path.highest else "lowest")
    parts = [part for rate in path.rates for part in set(rate.parts)]
    may_tie = len(set(parts)) < len(parts)
    ties = (
        names.say("If rates tie for the best, the rule chooses among them at random.")
        if may_tie and path.rule == "thompson"
        else None
    )
    count = len(path.visits)
    shown = length.shown(range(count))
    by_hand = any(_integral(path.allocation(t)) for t in shown)
    tail = "the CDF" if path.highest else "1 minus the CDF"
    rivals = phrase("{} of {} other rate", tail, "the" if len(names.rates) == 2 else "each")
    how = names.say(_HOW, rivals)
    yield step("rule", "The rule", rule, ties, once(("thompson integral", path.highest), how) if by_hand else None)
    for t in shown:
        yield _patient(path, t, names, length)
    hidden = names.say("The other {} {units} are not shown.", f"{count - len(shown):,}", lead="…")
    factors: Link = None if len(shown) < count else lambda put: mul(map(put, path.factors()))
    yield step(
        "product",
        "Multiply",
        None if factors else hidden,
        say("Multiply the probabilities of the assignments:"),
        show(length.equation(path.label(names), factors, path.value())),
        hint="Multiply the probabilities of the assignments. Leave out the outcomes.",
    )
