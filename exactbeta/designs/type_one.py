"""The largest chance of success where the event only just fails to hold."""

from __future__ import annotations

from fractions import Fraction

from exactbeta.core import enclosed
from exactbeta.core.numbers import Number, precision, rational
from exactbeta.core.paths import worst
from exactbeta.core.paths.arithmetic import BITS
from exactbeta.core.paths.forward import End
from exactbeta.core.real import Real
from exactbeta.designs.decisions import region_of
from exactbeta.designs.operating import characteristic
from exactbeta.designs.summing import AtRates, Sums
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError
from exactbeta.model.names import Names
from exactbeta.model.questions.planning import Characteristic, Measure, Protocol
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

    def _display(self) -> tuple[Phrase, Phrase]:
        question, (parts, _) = characteristic(self), super()._display()
        where = "at" if len(question.rates) == 1 or self.value.is_rational else "near"
        return parts, phrase("{} {}", where, question.at_truth(Names(question.rates)))


class ExactWorstCase(WorstCase, Exact):  # type: ignore[misc]
    """A rational one."""


def _at_points(sums: Sums, points: list[tuple[Number, ...]]) -> tuple[Real, tuple[Number, ...]]:
    found = [(_chance(sums, truth), truth) for truth in points]
    if len(found) == 1:
        return found[0]
    if all(chance.is_rational for chance, _ in found):
        return max(found, key=lambda pair: pair[0].constant)
    with precision(BITS):  # two values may be too close to order, but their maximum is still enclosed
        first, second = (chance.ball(BITS) for chance, _ in found)
        largest = enclosed.defined_by(sums.definition, enclosed.of_ball(first.max(second)))
        return largest, points[first.mid() < second.mid()]


def _chance(sums: Sums, truth: tuple[Number, ...], exact: bool | None = None) -> Real:
    return AtRates(sums, truth, exact).chance(End.EFFICACY, End.SUCCESS)


def _bounds_line(top: Real, sums: Sums, line: worst.Line) -> bool:
    """Whether no chance on the line is above `top`, by a proof in fractions."""
    n = sums.plan.patients
    gaps = [top - _chance(sums, worst.along(line, Fraction(k, n))) for k in range(n + 1)]
    return all(gap.is_rational for gap in gaps) and worst.never_negative([gap.constant for gap in gaps])


def _on_lines(sums: Sums, lines: list[worst.Line]) -> tuple[Real, tuple[Number, ...]]:
    """A fraction if the peak is proved to be at the short decimal that is reported, as at 1/2 or at an end."""
    with precision(BITS):
        peak = worst.peak(sums.floats, lines)
    small = sums.plan.patients <= _PROVED
    there = _chance(sums, peak.rates, None if small else False)
    if there == Real.of(1):
        return there, peak.rates
    plausible = small and there.is_rational and there.constant >= rational(peak.low)
    if plausible and all(_bounds_line(there, sums, line) for line in lines):
        return there, peak.rates
    return enclosed.defined_by(sums.definition, enclosed.between(peak.low, min(peak.high, Fraction(1)))), peak.rates


def _largest(protocol: Protocol, sums: Sums) -> tuple[Real, tuple[Number, ...]]:
    edges = region_of(protocol.event).edges
    if any(edge.odds for edge in edges):
        raise InputError(
            "the boundary of an odds ratio other than 1 is curved, and its worst case cannot be enclosed; "
            "use at(rates) for the null rates that matter to you"
        )
    if len(protocol.rates) == 1:
        if points := [edge.margin for edge in edges if 0 <= edge.margin <= 1]:
            return _at_points(sums, [(p,) for p in points])
    elif lines := [line for edge in edges if (line := edge.line()) and line[0][0] < line[0][1]]:
        return _on_lines(sums, lines)
    raise InputError("this event has no boundary among possible rates, so it has no type I error; check its bounds")


def _worst_case(question: Characteristic) -> WorstCase:
    made = result(question.found, question)
    made.__class__ = ExactWorstCase if question.found.is_rational else WorstCase
    assert isinstance(made, WorstCase)
    return made


def type_one_error(sums: Sums) -> WorstCase:
    protocol = sums.decisions.protocol
    return _worst_case(Characteristic(protocol.rates, protocol, Measure.TYPE_ONE, *_largest(protocol, sums)))
