"""A design's arguments, checked against the limits and against each other."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from exactbeta import limits
from exactbeta.core.numbers.conversions import HALF, Number, plain
from exactbeta.core.paths.plans import AllocationRule, ArmSizes, Plan
from exactbeta.core.paths.posteriors import ArmPrior
from exactbeta.errors import InputError, LimitError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.marginals import CERTAIN, Basis, Marginal, basis_of
from exactbeta.model.parts import Point, Variable
from exactbeta.model.questions.planning import Aim, Protocol
from exactbeta.model.trials.arms import by_arm
from exactbeta.model.words import ADVERSE
from exactbeta.reading.values import inputs

MONITORS = "posterior", "predictive"

_NO_ARM = ArmPrior((1,), ((1, 1),))  # the second arm of a trial of one, which gets no patients


def read_aim(event: object, highest: object) -> Aim:
    """The event on fresh copies of its rates, which have no past of their own."""
    if not isinstance(event, Aim):
        raise UsageError(
            "a design needs an event on one or two rates; compare a rate with a number or with another rate, as in "
            "X > 0.2 or B > A + 0.1"
        )
    rates = event.rates
    if basis_of(rates) is not Basis.NUMBERS:
        raise InputError("a design needs priors whose shapes are numbers, not symbols or draws")
    if len(rates) == 2:
        if set(rates[0].variables) & set(rates[1].variables) or rates[0].mixing is rates[1].mixing is not CERTAIN:
            raise InputError("a design needs independent arms, but these are tied or mixed together; give each a prior")
        if rates[0].name is not None and rates[0].name == rates[1].name:
            raise InputError(f"both arms are named {quoted(rates[0].name)}; give each a name of its own")
    fresh = replace(event, rates=tuple(rate.afresh() for rate in rates))
    for rate in fresh.rates:
        rate.history = None
        if highest is False:
            rate.words = rate.words.counting_as(ADVERSE)
    fresh.value()  # an event that has no probability is refused now, with its own reason
    return fresh


def _prior(rate: Marginal) -> ArmPrior:
    weighted = []
    for weight, part in zip(rate.mixing.weights, rate.parts):
        solved = weight.closed(limits.EXACT_BY_DEFAULT)
        if solved is None or not solved.is_rational:
            raise InputError("a design needs a mixture whose weights are fractions; round them")
        if solved.constant:
            weighted.append((plain(solved.constant), part))
    betas = [(w, part.shapes) for w, part in weighted if isinstance(part, Variable)]
    points = [(w, part.p) for w, part in weighted if isinstance(part, Point)]
    if not betas and all(p in (0, 1) for _, p in points):
        raise InputError("this prior rules out some outcomes, after which there is no posterior; add a component")
    return ArmPrior(tuple(w for w, _ in [*betas, *points]), tuple(x for _, x in betas), tuple(p for _, p in points))


def _size(value: object, name: str, most: int, what: str, may_be_0: bool = False) -> int:
    if inputs.number(value, name) > most:
        raise LimitError(f"{what} is limited to {most:,} patients, but {name} is {quoted(value)}; plan a smaller trial")
    if not (size := inputs.count(value, name)) and not may_be_0:
        raise InputError(f"{name} must be at least 1, but it is 0")
    return size


def as_option(values: Mapping[str, object]) -> str:
    """Values by arm, as the command line takes them."""
    return ",".join(f"{arm}={value}" for arm, value in values.items())


def _sizes(patients: object, arms: Sequence[str]) -> ArmSizes | None:
    """Each arm's patients at the end, if that is fixed."""
    given = by_arm(patients, arms, "patients") if isinstance(patients, Mapping) else [patients]
    if len(arms) == 1:
        return _size(given[0], "patients", limits.SINGLE_ARM_PATIENTS, "a design of one arm"), 0
    if len(given) == 1:
        return None
    names = [f"the size of arm {quoted(arm)}" for arm in arms]
    n1, n2 = (_size(n, name, limits.FIXED_PATIENTS, "each arm of a design", True) for n, name in zip(given, names))
    if not n1 + n2:  # one arm may have none: it is a historical control, known through its prior alone
        raise InputError("both arms have 0 patients, so the trial has no data; give one of them at least 1")
    return n1, n2


def _listed(looks: object) -> list[object]:
    if looks is None:
        return []
    if isinstance(looks, str | Mapping) or not isinstance(looks, Iterable):
        raise UsageError(f"give looks as a list of numbers of patients, such as [10, 20], not {quoted(looks)}")
    return list(itertools.islice(looks, 2 * limits.SINGLE_ARM_PATIENTS))  # any more would be past the end


def _look(look: object, end: int, whose: str = "the trial") -> int:
    n = inputs.count(look, "a look")
    if n > end:
        raise InputError(f"the look at {n:,} patients is past the end, since {whose} has {end:,}; remove it")
    return n


def _stage(look: object, sizes: ArmSizes, arms: Sequence[str]) -> ArmSizes:
    if isinstance(look, Mapping):
        counts = [_look(n, end, f"arm {quoted(arm)}") for n, end, arm in zip(by_arm(look, arms, "a look"), sizes, arms)]
        return counts[0], sum(counts[1:])
    n = _look(look, sum(sizes))
    if (first := Fraction(n * sizes[0], sum(sizes))).denominator > 1:
        example = dict(sorted(zip(arms, (int(first), n - int(first)))))
        raise InputError(
            f"the look at {n:,} patients does not split in the proportion of the arms' sizes; "
            f"give it by arm, as in {example}"
        ).or_in_text(f"give it by arm, as in {as_option(example)}")
    return int(first), n - int(first)


def read_rule(
    allocation: object, burn_in: object, power: object, clip: object, highest: bool, end: int
) -> AllocationRule:
    name = "thompson" if allocation is None else inputs.choice(allocation, "allocation", tuple(q.RULES))
    first = 0 if burn_in is None else inputs.count(burn_in, "burn_in")
    if first > end:
        raise InputError(f"a burn-in of {first:,} patients is longer than the trial, which has {end:,}; shorten it")
    exponent = 1 if power is None else inputs.number(power, "power")
    if not 0 <= exponent <= limits.TEMPERING_POWER:
        raise InputError(f"power must lie between 0 and {limits.TEMPERING_POWER}, but it is {quoted(power)}")
    if name == "greedy" and exponent != 1:
        raise InputError("power tempers the probabilities of Thompson sampling, and greedy has none; leave it out")
    return AllocationRule(name, first, exponent, _clip(clip), highest)


def _clip(clip: object) -> Number:
    if isinstance(clip, tuple | list):
        ends = [inputs.probability(end, "clip") for end in clip]
        if len(ends) != 2 or sum(ends) != 1:
            raise InputError("the two arms' chances add up to 1, so the ends of clip must too; give the lower alone")
        clip = ends[0]
    least = 0 if clip is None else inputs.probability(clip, "clip")
    if least > HALF:
        raise InputError(f"clip is each arm's least chance, so it cannot exceed 1/2, but it is {quoted(clip)}")
    return least


def read_plan(
    event: Aim, arms: Sequence[str], patients: object, looks: object, highest: object, **allocating: object
) -> Plan:
    """The priors, sizes, looks and allocation, checked. `allocating` has the other arguments of `read_rule`."""
    if not isinstance(highest, bool):
        raise InputError(f"higher_is_better must be True or False, not {quoted(highest)}")
    priors = (*map(_prior, event.rates), _NO_ARM)
    if (sizes := _sizes(patients, arms)) is None:
        end = _size(patients, "patients", limits.ADAPTIVE_PATIENTS, "a design of two arms without fixed sizes")
        analyses = sorted({*(_look(look, end) for look in _listed(looks)), end})
        plan = Plan((priors[0], priors[1]), tuple(analyses), read_rule(**allocating, highest=highest, end=end))
    else:
        if unused := [name for name, value in allocating.items() if value is not None]:
            why = "there is one arm" if len(arms) == 1 else "the sizes are fixed"
            raise InputError(f"{why}, so {unused[0]} has nothing to decide; leave it out")
        stages = sorted({*(_stage(look, sizes, arms) for look in _listed(looks)), sizes})
        if any(later[1] < earlier[1] for earlier, later in itertools.pairwise(stages)):
            raise InputError("each look must have at least as many patients on both arms as the one before it")
        plan = Plan((priors[0], priors[1]), tuple(map(sum, stages)), None, tuple(stages))
    if not plan.analyses[0]:
        raise InputError("a look at 0 patients has no data; remove it")
    return plan


def _level(given: object, name: str) -> Number | None:
    if isinstance(given, list | tuple | Mapping):
        raise InputError(f"{name} is the same at every look, so give one number, not {quoted(given)}")
    return None if given is None else inputs.probability(given, name)


def read_protocol(
    event: Aim, plan: Plan, threshold: object, monitor: object, futility: object, efficacy: object
) -> Protocol:
    level = inputs.probability(threshold, "threshold")
    if level in (0, 1):
        raise InputError(f"threshold must lie strictly between 0 and 1, but it is {level}")
    low, high = _level(futility, "futility"), _level(efficacy, "efficacy")
    if low is not None and high is not None and low > high:
        raise InputError(
            f"futility ({quoted(futility)}) is above efficacy ({quoted(efficacy)}), so a trial could stop for both; "
            "exchange or change them"
        )
    stops, looks = low is not None or high is not None, len(plan.analyses) > 1
    if stops and not looks:
        raise InputError(
            "futility and efficacy apply only before the end, and no look is that early; "
            f"give looks at fewer than {plan.patients:,} patients"
        )
    if looks and not stops:
        raise InputError("nothing can stop the trial at its looks; give futility, efficacy or both")
    monitored = inputs.choice(monitor, "monitor", MONITORS)
    if monitored == "predictive" and not looks:
        raise InputError(
            "predictive monitoring applies only at looks before the end, and there is none; "
            "give looks with futility or efficacy, or leave out monitor"
        )
    return Protocol(event, plan, level, monitored, low, high)
