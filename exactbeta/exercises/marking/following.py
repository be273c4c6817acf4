"""Follow-through: what a part's answer would be, had the student's own earlier slips been right."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from exactbeta.core.real import Real
from exactbeta.errors import InputError
from exactbeta.exercises import claims
from exactbeta.exercises.answers import same_quantity, same_rates
from exactbeta.exercises.claims import Comparison
from exactbeta.exercises.givens import Wanted
from exactbeta.exercises.marking.judging import by_name, values_by_name
from exactbeta.exercises.marking.scheme import StoredPart
from exactbeta.mistakes import Mistake
from exactbeta.model import questions as q
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import PerArm, Weights
from exactbeta.model.results.result import Result, result
from exactbeta.notation.evaluate import Scope, sign
from exactbeta.notation.tree import call

_SHAPES = re.compile(r"(?:\bB(?:eta|e)?|β)[\s}]*(?:\\left)?[(\[]([^()\[\]]{1,60}?)(?:\\right)?[)\]]", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:/\d+)?")


@dataclass(frozen=True)
class Slip:
    """An earlier part that the student got wrong."""

    part: StoredPart
    cell: str
    mistakes: tuple[Mistake, ...]


def alternatives(part: StoredPart, slips: Sequence[Slip]) -> Iterator[tuple[Wanted, list[str]]]:
    """Each answer that follows from the slips, with the labels of the parts that it follows from."""
    assert part.ask is not None and not isinstance(part.asked, str)
    own = {slip.part.label: rates for slip in slips if (rates := _own_rates(slip))}
    if own:
        instead = {name: rate for rates in own.values() for name, rate in rates.items()}
        try:
            used = [label for label, rates in own.items() if _uses(part, rates)]
            if used:
                yield replace(part.givens, instead=instead).answer(part.ask), used
        except InputError:  # the student's distribution has no such quantity
            pass
    for slip in reversed(slips):
        for earlier, value in _own_numbers(slip):
            if (carried := _carried(part.asked, earlier, value)) is not None:
                yield carried, [slip.part.label]


def repeated(slips: Sequence[Slip], mistakes: Sequence[Mistake]) -> list[str]:
    """The part whose posterior went wrong by one of these mistakes, which would spoil the other rates too."""
    names = {mistake.name for mistake in mistakes}
    posteriors = (slip for slip in slips if isinstance(slip.part.asked, Rate))
    return [slip.part.label for slip in posteriors if any(m.name in names for m in slip.mistakes)][:1]


def _uses(part: StoredPart, rates: dict[str, Rate]) -> bool:
    assert part.ask is not None
    names = [*rates, *(name for name, text in part.givens.rates.items() if text.replace(" ", "")[5:-1] in rates)]
    return any(re.search(rf"\b{re.escape(name)}\b", part.ask.text) for name in names)


def _own_beta(cell: str) -> Beta | None:
    """The cell's last distribution, or the numbers that end its last two clauses. A later part must bear it out."""
    written = _SHAPES.findall(cell)
    if written:
        shapes = re.split(";" if ";" in written[-1] else ",", written[-1])
    else:
        shapes = [found[-1] for clause in re.split(r"[,;\n]|\band\b", cell) if (found := _NUMBER.findall(clause))][-2:]
    try:
        numbers = [claims.number(shape.rpartition("=")[2].replace("\\ ", "")) for shape in shapes[:3]]
        return Beta(numbers[0], numbers[1]) if len(numbers) == 2 else None
    except InputError:
        return None


def _own_rates(slip: Slip) -> dict[str, Rate]:
    """The rates as the student has them, if the slip was in a posterior or in a prior."""
    asked, named = slip.part.asked, slip.part.givens.named
    if isinstance(asked, Weights | Mixture):
        return _own_mixture(asked, slip.cell, named)
    if not isinstance(asked, Beta) or (own := _own_beta(slip.cell)) is None or own == asked:
        return {}
    if posteriors := [name for name, rate in named.items() if rate.is_twin(asked)]:
        return {posteriors[0]: own}
    rates: dict[str, Rate] = {}
    for name, rate in named.items():
        if asked.history is None and (past := rate.history) and past.prior == asked:
            rates[name] = Beta(own.a, own.b).update(successes=past.successes, failures=past.failures)
    return rates


def _own_mixture(asked: Weights | Mixture, cell: str, named: dict[str, Rate]) -> dict[str, Rate]:
    weights = asked if isinstance(asked, Weights) else asked.weights
    found = values_by_name(by_name(weights), cell.strip())
    for name, rate in named.items():
        if found and isinstance(rate, Mixture) and rate.is_twin(weights.asked.rate):
            with contextlib.suppress(InputError):
                own = [claims.number(re.split("[=≈]", text)[-1]) for text in found[0].values()]
                return {name: Mixture(zip(own, rate.components))}
    return {}


def _own_numbers(slip: Slip) -> Iterator[tuple[Result, Real]]:
    """Each right value, with the one that ends the student's working for it."""
    asked, texts = slip.part.asked, []
    if isinstance(asked, Result):
        texts = [(asked, slip.cell)]
    elif isinstance(asked, PerArm) and (found := values_by_name(asked, slip.cell.strip())):
        texts = [(asked[arm], text) for arm, text in found[0].items()]
    for truth, text in texts:
        # A fraction, and then the decimal that it was rounded to: either may have been carried on.
        for piece in re.split(r"[=≈\n]|\\approx", text.strip().rstrip("."))[-2:]:
            try:
                yield truth, claims.number(piece.strip(" '$")).value
            except InputError:
                continue


def _carried(later: Wanted, earlier: Result, own: Real) -> Wanted | None:
    if isinstance(later, Comparison) and any(same_quantity(side, earlier) for side in later.sides):
        return replace(
            later, sides=tuple(result(own, x.question) if same_quantity(x, earlier) else x for x in later.sides)
        )
    if not isinstance(later, Result) or not same_rates(later.asked, earlier.asked):
        return None
    if same_quantity(later, earlier):
        return result(own, later.asked)
    if isinstance(spread := later.asked, q.Deviation) and isinstance(earlier.asked, q.Variance):
        rooted = spread.of == earlier.asked.of and own.is_rational and sign(own) > 0
        return result(Scope().real(call("√", own.constant)), spread) if rooted else None
    if not q.ranks(earlier.asked) or len(earlier.asked.rates) != 2 or not 0 <= result(own) <= 1:
        return None
    if q.ranks(later.asked) and not sign(later.value + earlier.value - 1):
        return result(1 - own, later.asked)
    if isinstance(policy := later.asked, q.Policy) and q.is_thompson(policy.allocation):
        for shares in ((own, 1 - own), (1 - own, own)):
            if not sign(policy.shares[shares[0] is not own] - earlier.value):
                carried = replace(policy, shares=shares, allocation=None)
                return result(carried.value(), carried)
    return None
