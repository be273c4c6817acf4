"""The largest chance of success in the null: at true rates outside the event, or on its boundary."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from exactbeta.core.numbers import enclosed
from exactbeta.core.numbers.conversions import Number, plain, precision, rational
from exactbeta.core.numbers.real import Real
from exactbeta.core.paths import null_region, worst
from exactbeta.core.paths.arithmetic import BITS
from exactbeta.core.paths.regions import Region
from exactbeta.designs.operating import characteristic
from exactbeta.designs.summing import AtRates, Sums
from exactbeta.errors import InputError
from exactbeta.model.questions.planning import Characteristic, Measure
from exactbeta.model.results.result import Exact, Result, result

_PROVED = 20  # patients of a design whose polynomial is found in fractions within a second


class WorstCase(Result):
    """A type I error, which also knows the true `rates` at which it occurs."""

    @property
    def rates(self) -> dict[str, Number]:
        question = characteristic(self)
        return {question.protocol.arms[j]: question.truth[j] for j in question.protocol.order}

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        return super().as_dict(digits) | {"rates": {arm: str(rate) for arm, rate in self.rates.items()}}

    def __reduce__(self) -> tuple[object, ...]:
        return _worst_case, (characteristic(self),)


class ExactWorstCase(WorstCase, Exact):  # type: ignore[misc]
    """A type I error that is a fraction."""


class _Largest(NamedTuple):
    """A largest chance. The `rates` reach it exactly, or if `nearly`, to one part in a million."""

    chance: Real
    rates: tuple[Number, ...]
    nearly: bool = False


def _at_points(sums: Sums, points: list[tuple[Number, ...]]) -> _Largest:
    found = [_Largest(_chance(sums, truth), truth) for truth in points]
    if len(found) == 1:
        return found[0]
    if all(one.chance.is_rational for one in found):
        return max(found, key=lambda one: one.chance.constant)
    with precision(BITS):  # two values may be too close to order, but their maximum is still enclosed
        first, second = (one.chance.ball(BITS) for one in found)
        largest = enclosed.defined_by(sums.definition, enclosed.of_ball(first.max(second)))
        return _Largest(largest, points[first.mid() < second.mid()])


def _chance(sums: Sums, truth: tuple[Number, ...], exact: bool | None = None) -> Real:
    return AtRates(sums, truth, exact).success()


def _bounds_line(top: Real, sums: Sums, line: worst.RateLine) -> bool:
    """Whether no chance on the line is above `top`, by a proof in fractions."""
    n = sums.plan.patients
    gaps = [top - _chance(sums, worst.along(line, Fraction(k, n))) for k in range(n + 1)]
    return all(gap.is_rational for gap in gaps) and worst.never_negative([gap.constant for gap in gaps])


def _enclosed(sums: Sums, low: Fraction, high: Fraction, rates: tuple[Number, ...]) -> _Largest:
    return _Largest(enclosed.defined_by(sums.definition, enclosed.between(low, min(high, Fraction(1)))), rates, True)


def _on_lines(sums: Sums, lines: list[worst.RateLine]) -> _Largest:
    """The largest chance on the lines: a fraction if it is proved to be at the short decimal that is reported."""
    with precision(BITS):
        peak = worst.peak(sums.floats, lines)
    small = sums.plan.patients <= _PROVED
    there = _chance(sums, peak.rates, None if small else False)
    if there == Real.of(1):
        return _Largest(there, peak.rates)
    plausible = small and there.is_rational and there.constant >= rational(peak.low)
    if plausible and all(_bounds_line(there, sums, line) for line in lines):
        return _Largest(there, peak.rates)
    return _enclosed(sums, *peak)


def _on_boundary(sums: Sums, region: Region, arms: int) -> _Largest:
    if any(edge.odds for edge in region.edges):
        raise InputError(
            "the boundary of an odds ratio other than 1 is curved, and its worst case cannot be proved; "
            "use at(rates) for the null rates that matter to you"
        ).or_in_text("use --at for the null rates that matter to you")
    if not (edges := [edge for edge in region.edges if edge.at(0) <= 1 and edge.at(1) >= 0]):
        raise InputError("this event has no boundary among possible rates, so it has no type I error; check its bounds")
    if arms == 1:
        return _at_points(sums, [(edge.margin,) for edge in edges])
    lines = [line for edge in edges if (line := edge.line()) and line[0][0] < line[0][1]]
    if len(lines) < len(edges):
        raise InputError(
            "one bound of this event is met only where a rate is 0 or 1, so there is no boundary to search; "
            "leave that bound out"
        )
    return _on_lines(sums, lines)


def _without_idle_bounds(region: Region) -> Region:
    """The region of one rate, less a bound that excludes no rate, as in X ≥ 0."""
    low, high = region.low, region.high
    if low and low.margin == 0 and low.inclusive:
        low = None
    if high and high.margin == 1 and not high.inclusive:
        high = None
    return replace(region, low=low, high=high)


def _is_monotone(sums: Sums, region: Region) -> bool:
    """Whether the chance of success only rises towards the event, so that it is largest on the boundary.

    With one bound, changing an outcome in the event's favour raises every later probability that is tested, whatever
    the priors. That cannot turn a success into a failure, unless it also changes where later patients go.
    """
    rule = sums.plan.rule
    return len(region.edges) == 1 and (rule is None or rule.is_coin(sums.plan.patients - 1))


def _ends(chance: Real) -> tuple[Fraction, Fraction]:
    with precision(BITS):
        ball = chance.ball(BITS)
        return Fraction(plain(ball.lower().fmpq())), Fraction(plain(ball.upper().fmpq()))


def _largest(sums: Sums) -> _Largest:
    region, arms = sums.decisions.region, len(sums.protocol.rates)
    if arms == 1:
        region = _without_idle_bounds(region)
    edge = _on_boundary(sums, region, arms)
    if _is_monotone(sums, region) or edge.chance == Real.of(1):
        return edge
    low, high = _ends(edge.chance)
    with precision(BITS):
        inside = null_region.peak(sums.floats, region, low)
    if inside is None:
        return edge
    if inside.low <= low:
        return _enclosed(sums, low, max(high, inside.high), edge.rates)
    if (there := _chance(sums, inside.rates[:arms], False)) == Real.of(1):
        return _Largest(there, inside.rates[:arms])
    return _enclosed(sums, inside.low, max(high, inside.high), inside.rates[:arms])


def _worst_case(question: Characteristic) -> WorstCase:
    made = result(question.found, question)
    made.__class__ = ExactWorstCase if question.found.is_rational else WorstCase
    assert isinstance(made, WorstCase)
    return made


def type_one_error(sums: Sums) -> WorstCase:
    protocol, (chance, rates, nearly) = sums.protocol, _largest(sums)
    return _worst_case(Characteristic(protocol.rates, protocol, Measure.TYPE_ONE, chance, rates, nearly=nearly))
