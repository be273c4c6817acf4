"""A design's whole rule in words. Tools differ on priors, on direction and on > against ≥, so nothing is left out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from exactbeta.document.blocks import Paragraph, Phrase, listed, phrase, say, words
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names, number, written_part
from exactbeta.model.parts import Point
from exactbeta.model.questions.planning import Protocol
from exactbeta.model.results.result import result
from exactbeta.notation import printers
from exactbeta.notation.tree import Expr, Sym, call, chain

if TYPE_CHECKING:
    from exactbeta.core.paths.plans import AllocationRule, ArmSizes

_LISTED = 6  # looks that are written out, where an even step could describe them


def prior_in_full(rate: Marginal) -> Phrase:
    parts = [phrase("exactly {}" if isinstance(x, Point) else "{}", written_part(x)) for x in rate.parts]
    if len(parts) == 1:
        return parts[0]
    weights = [result(w).written() or result(w).shown(6, 0) for w in rate.mixing.weights]
    return listed([phrase("{} with probability {}", part, weight) for part, weight in zip(parts, weights)], "or")


def probability(protocol: Protocol, names: Names) -> Expr:
    return call("P", protocol.event.condition(names))


def _priors(protocol: Protocol, names: Names) -> Paragraph:
    each = []
    for j in protocol.order:
        whose = phrase(", {},", names.rate(j)) if names.is_arm(j) else ()
        each.append(phrase("{}{} is {}", names.symbols[j], whose, prior_in_full(protocol.rates[j])))
    if len(each) == 1:
        return say("{}.", each[0], lead="Prior:")
    return say("{}; {}. The rates are independent.", *each, lead="Priors:")


def _split(protocol: Protocol, names: Names, sizes: ArmSizes) -> Phrase:
    return listed([phrase("{} on {}", f"{sizes[j]:,}", names.arm(j)) for j in protocol.order])


def _size(protocol: Protocol, names: Names) -> Paragraph:
    plan, most = protocol.plan, "At most " if len(protocol.plan.analyses) > 1 else ""
    count = f"{most}{plan.patients:,} {names.words.for_units(plan.patients)}"
    if plan.rule or len(protocol.rates) == 1:
        return say("{}.", count, lead="Size:")
    return say("{}: {}.", count, _split(protocol, names, plan.stages[-1]), lead="Size:")


def _allocation(rule: AllocationRule, names: Names, patients: int) -> Paragraph:
    if rule.is_coin(patients - 1):
        return names.say("A fair coin assigns each {unit}.", lead="Allocation:")
    best, q, c = "higher" if rule.highest else "lower", Sym("q"), number(rule.power)
    text = names.phrase("The greedy rule assigns each {unit} to the {arm} with the {} posterior mean", best)
    if rule.name == "thompson":
        text = names.phrase(
            "Thompson sampling assigns each {unit}. The chance of each {arm} is the posterior probability that its "
            "rate is the {}",
            best,
        )
    if rule.name == "greedy" or any(len(rate.variables) < len(rate.parts) for rate in names.rates):
        text += (". A fair coin breaks a tie",)
    text += (". Each assignment uses all earlier outcomes.",)
    if rule.name == "thompson" and rule.power != 1:
        text += phrase(" Each chance {} is then replaced by {}.", q, q**c / (q**c + (1 - q) ** c))
    if rule.clip:
        low, high = number(rule.clip), number(1 - rule.clip)
        text += names.phrase(" Each {arm}'s chance is then kept between {} and {}.", low, high)
    if rule.burn_in == 1:
        text += names.phrase(" For the first {unit}, a fair coin is used instead.")
    elif rule.burn_in:
        text += names.phrase(" For the first {} {units}, a fair coin is used instead.", str(rule.burn_in))
    return say("{}", text, lead="Allocation:")


def _when(protocol: Protocol, names: Names) -> Phrase:
    plan, looks = protocol.plan, protocol.plan.analyses[:-1]
    if plan.rule or len(protocol.rates) == 1:
        return _totals(looks, names)
    *stages, (n1, n2) = plan.stages
    if len(looks) > 1 and all(m1 * n2 == m2 * n1 for m1, m2 in stages):
        return names.phrase("{}, split between the {arms} in the same proportion as at the end", _totals(looks, names))
    return phrase(", again after ".join(["{}"] * len(stages)), *(_split(protocol, names, stage) for stage in stages))


def _totals(looks: tuple[int, ...], names: Names) -> Phrase:
    unit = names.words.for_units(looks[-1])
    if len(looks) > _LISTED and looks == tuple(range(looks[0], looks[-1] + 1, looks[1] - looks[0])):
        return (f"{looks[0]:,}, {looks[1]:,}, {looks[2]:,}, …, {looks[-1]:,} {unit}",)
    return phrase("{} {}", listed([f"{n:,}" for n in looks]), unit)


def _looks(protocol: Protocol, names: Names) -> Paragraph:
    watched = phrase("the posterior probability {}", probability(protocol, names))
    if protocol.monitor == "predictive":
        watched = ("the predictive probability of success at the end, ignoring later looks",)
    stops: list[Phrase] = []
    if protocol.futility is not None:
        stops.append(phrase(" Stop for futility if this probability is strictly below {}.", number(protocol.futility)))
    if protocol.efficacy is not None:
        stops.append(
            phrase(
                " Stop with success (for efficacy) if this probability is strictly above {}.", number(protocol.efficacy)
            )
        )
    return say("After {}, compute {}.{}", _when(protocol, names), watched, sum(stops, ()), lead="Looks:")


def rule(protocol: Protocol, names: Names) -> list[Paragraph]:
    plan = protocol.plan
    blocks = [_priors(protocol, names), _size(protocol, names)]
    if plan.rule:
        blocks.append(_allocation(plan.rule, names, plan.patients))
    if len(plan.analyses) > 1:
        blocks.append(_looks(protocol, names))
    test = chain(probability(protocol, names), ">", number(protocol.threshold))
    return [
        *blocks,
        say("At the end, the posterior must have {}. Equality is not enough.", test, lead="Success:"),
    ]


def as_dict(protocol: Protocol) -> dict[str, object]:
    plan, arms, names = protocol.plan, protocol.arms, Names(protocol.rates)
    sizes: list[object] = list(plan.analyses)
    if plan.rule is None and len(arms) == 2:
        sizes = [dict(zip(arms, stage)) for stage in plan.stages]
    levels = {"threshold": protocol.threshold, "futility": protocol.futility, "efficacy": protocol.efficacy}
    found: dict[str, object] = {
        "event": printers.as_text(protocol.event.condition(names)),
        "priors": {arm: words(prior_in_full(rate)) for arm, rate in zip(arms, protocol.rates)},
        "patients": sizes[-1],
        "looks": sizes[:-1],
        "monitor": protocol.monitor,
        **{key: None if level is None else str(level) for key, level in levels.items()},
    }
    if own := plan.rule:
        found |= {"allocation": own.name, "burn_in": own.burn_in, "power": str(own.power), "clip": str(own.clip)}
        found["higher_is_better"] = own.highest
    return found | {"rule": [f"{block.lead} {words(block.parts)}" for block in rule(protocol, names)]}
