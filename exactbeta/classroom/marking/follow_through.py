"""Follow-through: what a part's answer would be, had the student's own earlier answers been exactly right.

The part's question is asked again of the student's own distributions. Their own numbers are then put in its formula.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from exactbeta.classroom.marking.cells.scheme import StoredPart
from exactbeta.classroom.marking.students_values import Earlier
from exactbeta.classroom.problems import claims
from exactbeta.classroom.problems.answers import is_formula
from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted, is_counts
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.mistakes import Mistake
from exactbeta.model import questions as q
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.formula import Truth
from exactbeta.model.results.result import Result, result
from exactbeta.model.substitution import Reworked, with_answers

_CHOICES = 16  # among a student's fractions and their rounded forms; each costs a reading of the cell


@dataclass(frozen=True, eq=False)
class Alternative:
    asked: Wanted
    sources: Sequence[Earlier]
    """The parts that it follows from."""
    slip: str = ""
    alike: Mapping[str, Rate] = field(default_factory=dict)
    """The rates that the student did not state, with that slip made in them too."""
    rates: Mapping[str, Rate] = field(default_factory=dict)
    """All the distributions that stand in for the true ones."""


def alternatives(part: StoredPart, earlier: Sequence[Earlier]) -> Iterator[Alternative]:
    assert not isinstance(part.asked, str)
    by_rates, tried = list(_from_rates(part, earlier)), set[object]()
    # For a yes or no, the number that the student gave counts, and not what their distributions would make it.
    if not (isinstance(part.asked, Claim) and _feeding(part.asked, earlier, {})[0]):
        yield from by_rates
    for base in (Alternative(part.asked, ()), *by_rates):
        for other in _from_numbers(base, earlier):
            if (value := other.asked.value if isinstance(other.asked, Result) else other) not in tried:
                tried.add(value)
                yield other


def repeated(earlier: Sequence[Earlier], mistakes: Sequence[Mistake]) -> Earlier | None:
    """The part whose posterior went wrong by one of these mistakes, which would spoil the other rates too."""
    names = {mistake.name for mistake in mistakes}
    posteriors = (x for x in earlier if isinstance(x.part.asked, Rate))
    return next((x for x in posteriors if any(mistake.name in names for mistake in x.mark.mistakes)), None)


def unsettled(part: StoredPart, earlier: Sequence[Earlier]) -> list[Earlier]:
    """The parts that this one depends on, in which the student's own answer is not known."""
    numbers, is_whole = _feeding(part.asked, earlier, {})
    found = [x for x, k, _ in numbers if not _is_plain(x, k)]
    if not (isinstance(part.asked, Claim) and is_whole):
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
    if any(x.rates and x.accepted is not None and not x.is_right for x in earlier):
        # The student may have kept more digits than they wrote in a part that followed from the slip.
        readings.append({name: (rate, x) for x in earlier if x.accepted is None for name, rate in x.rates.items()})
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
                    yield Alternative(asked, sources, slip, alike, {**own, **alike})


def _is_true(part: StoredPart, name: str, rate: Rate) -> bool:
    return isinstance(rate, Beta) and rate == part.givens.named[name]


def _same_slips(source: Earlier, others: Mapping[str, Beta]) -> Iterator[tuple[str, dict[str, Rate]]]:
    """The other posteriors, with their shapes exchanged or shifted as this one's were."""
    truth = source.part.asked
    own = source.rates.get(source.decides[0]) if source.is_posterior else None
    if not isinstance(truth, Beta) or not isinstance(own, Beta) or own == truth or is_formula(truth):
        return
    slips: dict[str, dict[str, Shapes]] = {}
    if own.shapes == truth.shapes[::-1]:
        slips["exchange"] = {name: (x.b, x.a) for name, x in others.items()}
    slips["shift"] = {name: (x.a + own.a - truth.a, x.b + own.b - truth.b) for name, x in others.items()}
    for slip, shapes in slips.items():
        if not any(map(is_formula, others.values())) and all(min(pair) > 0 for pair in shapes.values()):
            yield slip, {name: Beta(*pair) for name, pair in shapes.items()}


def _number(asked: Wanted | str) -> Result | None:
    """The part's answer as one number, or as the truth value of a comparison of numbers."""
    if isinstance(asked, claims.Comparison | claims.Compound):
        return asked.truth
    return asked if isinstance(asked, Result) and not asked.symbolic else None


def _feeding(
    asked: Wanted | str, earlier: Sequence[Earlier], rates: Mapping[str, Rate]
) -> tuple[list[tuple[Earlier, int, Result]], bool]:
    """The earlier numbers that an answer is worked out from, and whether it needs nothing else.

    Each is given as its part, its place there, and what it is for these rates. The latest of two that fit is taken.
    """
    if (later := _number(asked)) is None:
        return [], False
    numbers = [(x, k, truth) for x in reversed(earlier) for k, truth in enumerate(x.truths_for(rates))]
    found = _reworked(later, [(truth, truth.value) for _, _, truth in numbers])
    return ([numbers[i] for i in sorted(found.used)], found.is_whole) if found else ([], False)


def _reworked(later: Result, instead: Sequence[tuple[Result, Real]]) -> Reworked | None:
    with contextlib.suppress(InputError):  # such as the root of a negative variance
        return with_answers(later, instead)
    return None


def _from_numbers(base: Alternative, earlier: Sequence[Earlier]) -> Iterator[Alternative]:
    """The answers that the student's own numbers give. A student may also have worked some of them out afresh."""
    numbers, _ = _feeding(base.asked, earlier, base.rates)
    parts = [x for x in earlier if any(source is x for source, _, _ in numbers)]
    if (later := _number(base.asked)) is None or not parts:
        return
    is_claim = isinstance(base.asked, Claim)
    for used in [parts] if is_claim or len(parts) == 1 else [parts, *([x] for x in parts)]:
        given = [(x, truth, x.numbers(k)) for x, k, truth in numbers if x in used]
        # The student carried on either the fractions of a part, or the decimals that they were rounded to.
        for ends in itertools.islice(itertools.product((0, -1), repeat=len(used)), _CHOICES):
            own = [(x, truth, values[ends[used.index(x)]]) for x, truth, values in given if values]
            if len(own) < len(given) or not (found := _reworked(later, [(truth, value) for _, truth, value in own])):
                continue
            changed = [x for x, truth, value in own if value != truth.value]
            if (changed or is_claim) and (sources := [x for x in earlier if x in changed or x in base.sources]):
                asked = claims.of(found.answer) if isinstance(found.answer, Truth) else found.answer
                yield replace(base, asked=asked, sources=sources)
