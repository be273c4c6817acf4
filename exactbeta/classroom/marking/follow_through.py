"""Follow-through: what a part's answer would be, had the student's own earlier answers been exactly right."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from exactbeta.classroom.marking.cells.scheme import StoredPart
from exactbeta.classroom.marking.students_values import Earlier
from exactbeta.classroom.problems.answers import same_quantity, same_rates
from exactbeta.classroom.problems.claims import Claim, Comparison
from exactbeta.classroom.problems.givens import Wanted, is_counts
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.mistakes import Mistake
from exactbeta.model import questions as q
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.result import Result, result
from exactbeta.notation.evaluate import Scope, sign
from exactbeta.notation.tree import call


@dataclass(frozen=True)
class Alternative:
    asked: Wanted
    sources: Sequence[Earlier]
    """The parts that it follows from."""
    slip: str = ""
    alike: Mapping[str, Rate] = field(default_factory=dict)
    """The rates that the student did not state, with that slip made in them too."""


def alternatives(part: StoredPart, earlier: Sequence[Earlier]) -> Iterator[Alternative]:
    if isinstance(part.asked, Comparison):
        for base in (Alternative(part.asked, ()), *_from_rates(part, earlier)):
            yield from _compared(part.asked, base, earlier)
        return
    yield from _from_rates(part, earlier)
    if isinstance(part.asked, Result):
        tried = {part.asked.value}
        for carried, source in itertools.chain(_from_numbers(part.asked, earlier), _from_shares(part.asked, earlier)):
            if carried.value not in tried:  # each costs a reading of the cell, which may be a page
                tried.add(carried.value)
                yield Alternative(carried, (source,))


def repeated(earlier: Sequence[Earlier], mistakes: Sequence[Mistake]) -> Earlier | None:
    """The part whose posterior went wrong by one of these mistakes, which would spoil the other rates too."""
    names = {mistake.name for mistake in mistakes}
    posteriors = (x for x in earlier if isinstance(x.part.asked, Rate))
    return next((x for x in posteriors if any(mistake.name in names for mistake in x.mark.mistakes)), None)


def unsettled(part: StoredPart, earlier: Sequence[Earlier]) -> list[Earlier]:
    """The parts that this one depends on, in which the student's own answer is not known."""
    sides = part.asked.sides if isinstance(part.asked, Comparison) else [part.asked]
    feeding = [
        list(_feeding(side, earlier)) for side in sides if isinstance(side, Result) and side.question is not None
    ]
    found = [x for sources in feeding for x, k in sources if not _is_plain(x, k)]
    found += [x for x, _ in _allocations(part.asked, earlier) if not all(_is_plain(x, k) for k in range(len(x.truths)))]
    if not (isinstance(part.asked, Comparison) and all(feeding)):
        for x in earlier:
            if x.accepted is None and not x.rates and _uses(part, _reach(x, earlier)):
                found.append(x)
    return [x for x in earlier if x in found]


def _is_plain(source: Earlier, k: int) -> bool:
    """A chance of 24.2 may be a percentage."""
    own, is_chance = source.numbers(k), isinstance(source.truths[k].question, q.AnyEvent | q.Allocation | q.Mean)
    return bool(own) and not (is_chance and 1 < result(own[-1]) <= 100)


def _reach(source: Earlier, earlier: Sequence[Earlier]) -> list[str]:
    """The rates that a slip in this part could have spoilt."""
    if isinstance(source.part.asked, str):  # its stored question has changed, or it has none
        return list(source.part.givens.rates) if source.part.ask else []
    own = [name for name in source.decides if not any(name in x.rates for x in earlier[earlier.index(source) :])]
    others = _updated(source.part) if source.is_posterior else {}
    return own + [name for name in others if not any(name in x.rates for x in earlier)]


def _updated(part: StoredPart) -> dict[str, Beta]:
    """The rates whose posteriors come from counts."""
    named, texts = part.givens.named, part.givens.rates
    return {name: rate for name, rate in named.items() if isinstance(rate, Beta) and is_counts(texts[name])}


def _uses(part: StoredPart, rates: Collection[str]) -> bool:
    assert part.ask is not None
    names = [*rates, *(name for name, text in part.givens.rates.items() if text.replace(" ", "")[5:-1] in rates)]
    return any(re.search(rf"\b{re.escape(name)}\b", part.ask.text) for name in names)


def _from_rates(part: StoredPart, earlier: Sequence[Earlier]) -> Iterator[Alternative]:
    """The answers from the student's own distributions; also with the same slip made in the unstated ones."""
    assert part.ask is not None
    readings = [{name: (rate, x) for x in earlier for name, rate in x.rates.items()}]
    readings += [readings[0] | {name: (y, x) for name, y in x.in_order.items()} for x in earlier if x.in_order]
    for stated in readings:
        own = {name: rate for name, (rate, _) in stated.items() if not _is_true(part, name, rate)}
        used = [x for x in earlier if any(stated[name][1] is x and _uses(part, [name]) for name in own)]
        cases: list[tuple[list[Earlier], str, Mapping[str, Rate]]] = [(used, "", {})] if used else []
        unstated = {name: x for name, x in _updated(part).items() if name not in stated and _uses(part, [name])}
        for source in earlier if unstated else ():
            cases += [([source], slip, alike) for slip, alike in _same_slips(source, unstated)]
        for sources, slip, alike in cases:
            # A yes or no would fit by chance half the time, so a number must have shown the slip first.
            if not (slip and isinstance(part.asked, Claim)) or any(x.repeats == slip for x in earlier):
                with contextlib.suppress(InputError):  # the student's distribution has no such quantity
                    asked = replace(part.givens, instead={**own, **alike}).answer(part.ask)
                    yield Alternative(asked, sources, slip, alike)


def _is_true(part: StoredPart, name: str, rate: Rate) -> bool:
    return isinstance(rate, Beta) and rate == part.givens.named[name]


def _same_slips(source: Earlier, others: Mapping[str, Beta]) -> Iterator[tuple[str, dict[str, Rate]]]:
    """The other posteriors, with their shapes exchanged or shifted as this one's were."""
    truth = source.part.asked
    own = source.rates.get(source.decides[0]) if source.is_posterior else None
    if not isinstance(truth, Beta) or not isinstance(own, Beta) or own == truth:
        return
    slips: dict[str, dict[str, Shapes]] = {}
    if own.shapes == truth.shapes[::-1]:
        slips["exchange"] = {name: (x.b, x.a) for name, x in others.items()}
    slips["shift"] = {name: (x.a + own.a - truth.a, x.b + own.b - truth.b) for name, x in others.items()}
    for slip, shapes in slips.items():
        if all(min(pair) > 0 for pair in shapes.values()):
            yield slip, {name: Beta(*pair) for name, pair in shapes.items()}


def _compared(claim: Comparison, base: Alternative, earlier: Sequence[Earlier]) -> Iterator[Alternative]:
    """A number that the student gave for a side counts, and not what their distributions would make it."""
    assert isinstance(base.asked, Comparison)
    choices: list[Sequence[tuple[Result, Sequence[Earlier]]]] = []
    for side, derived in zip(claim.sides, base.asked.sides):
        given = [(value, [x]) for value, x in _from_numbers(side, earlier)]
        stated = any(_feeding(side, earlier))
        choices.append(given if stated else [(derived, base.sources)])
    for chosen in itertools.product(*choices):
        changed = [x for (value, xs), side in zip(chosen, claim.sides) if value.value != side.value for x in xs]
        if sources := [x for x in earlier if x in changed]:
            yield replace(base, asked=replace(claim, sides=tuple(value for value, _ in chosen)), sources=sources)


def _feeding(later: Result, earlier: Sequence[Earlier]) -> Iterator[tuple[Earlier, int]]:
    """Each earlier number that the later one can be worked out from, as its part and its place there."""
    for source in reversed(earlier):
        for k, truth in enumerate(source.truths):
            if _carried(later, truth, truth.value) is not None:
                yield source, k


def _from_numbers(later: Result, earlier: Sequence[Earlier]) -> Iterator[tuple[Result, Earlier]]:
    for source, k in _feeding(later, earlier):
        for own in source.numbers(k):
            if own == source.truths[k].value:
                yield later, source
            elif (carried := _carried(later, source.truths[k], own)) is not None:
                yield carried, source


def _allocations(later: Wanted | str, earlier: Sequence[Earlier]) -> Iterator[tuple[Earlier, q.Policy]]:
    """If the later part is a chance of success under an allocation: the parts that ask for all of that allocation."""
    if isinstance(later, Result) and isinstance(policy := later.question, q.Policy):
        for source in earlier:
            chances = source.truths
            alike = len(chances) == len(policy.shares) and same_rates(policy, chances[0].asked)
            if alike and all(not sign(x.value - share) for x, share in zip(chances, policy.shares)):
                yield source, policy


def _from_shares(later: Result, earlier: Sequence[Earlier]) -> Iterator[tuple[Result, Earlier]]:
    for source, policy in _allocations(later, earlier):
        own = [source.numbers(k) for k in range(len(policy.shares))]
        for end in (0, -1) if all(own) else ():  # the fractions, or the decimals that they were rounded to
            yield _under(policy, tuple(values[end] for values in own)), source


def _under(policy: q.Policy, shares: tuple[Real, ...]) -> Result:
    carried = replace(policy, shares=shares, allocation=None)
    return result(carried.value(), carried)


def _carried(later: Result, earlier: Result, own: Real) -> Result | None:
    if later.question is None or earlier.question is None or not same_rates(later.asked, earlier.asked):
        return None
    if same_quantity(later, earlier):
        return result(own, later.asked)
    match later.asked, earlier.asked:
        case q.Deviation() as spread, q.Variance() as variance if spread.of == variance.of:
            return result(Scope().real(call("√", own.constant)), spread) if own.is_rational and sign(own) > 0 else None
        case q.Variance() as variance, q.Deviation() as spread if spread.of == variance.of:
            return result(own * own, variance)
    if q.ranks(earlier.asked) and len(earlier.asked.rates) == 2 and 0 <= result(own) <= 1:
        return _from_a_chance(later, earlier, own)
    return None


def _from_a_chance(later: Result, earlier: Result, own: Real) -> Result | None:
    """The earlier number is the chance that one of two arms is the better."""
    if q.ranks(later.asked) and not sign(later.value + earlier.value - 1):
        return result(1 - own, later.asked)
    if isinstance(policy := later.asked, q.Policy) and q.is_thompson(policy.allocation):
        for shares in ((own, 1 - own), (1 - own, own)):
            if not sign(policy.shares[shares[0] is not own] - earlier.value):
                return _under(policy, shares)
    return None
