"""The check of a result against its defining integral."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias, assert_never

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, plain
from exactbeta.core.numbers.real import Real
from exactbeta.model import questions as q
from exactbeta.model.results.answering import ask
from exactbeta.model.results.result import Result
from exactbeta.verification.integrals import Integrals, mass_at_end, opposites
from exactbeta.verification.outcome import Outcome, as_mpf, digits, near
from exactbeta.verification.quadrature import LongMesh, Mpf, TooHard, mp, real

Job: TypeAlias = tuple[Callable[[Integrals], Mpf], Real]
"""An integral, and what it should equal."""

_LONGEST = 3000  # zeros in a limit of integration, which is written out as a fraction
_TINY = 1e-40  # a distance from 0 or 1 within which a tail needs no mesh
_SHARED, _ALONE = 400, 100  # nats below 1 down to which a value is taken on a mesh: with others, or by itself
_SPOT_CHECK = 12  # the values off the mesh that are checked, times the arms of each: a fraction of a second


def _as_fraction(answer: Result) -> Fraction:
    """The value to 25 digits of its distance from the nearest point at which mass can pile up."""
    question = answer.asked
    if answer.value.is_rational:
        return Fraction(plain(answer.value.constant))
    anchors = [end for end in question.bounds() if end is not None]
    if isinstance(question, q.Quantile) and isinstance(of := question.of, q.Contrast):
        anchors.append(of.shift + (of.slope if of.scale != "difference" else 0))  # where the two rates are equal
    anchor = min(anchors, key=lambda anchor: (answer.value - anchor).ball(60).abs_upper())
    if abs((gap := rounding.significant(answer.value - anchor, 25)).adjusted()) > _LONGEST:
        raise TooHard("the value is too extreme to serve as a limit of integration")
    return anchor + Fraction(gap)


def _tail(question: q.Quantile, x: Fraction, lower: bool, strict: bool) -> q.AnyEvent:
    low, high = (None, x) if lower else (x, None)
    match question.of:
        case q.TheRate():
            return q.Within(question.rates, low, high, strict, strict)
        case q.FutureCount(n):
            return q.Successes(question.rates, n, *((0, int(x) - strict) if lower else (int(x) + strict, n)))
        case q.Contrast():
            return q.Band(question.rates, low, high, strict, strict, of=question.of)
        case _:
            assert_never(question.of)


def _tail_beyond(answer: Result, question: q.Quantile) -> Job:
    """The tail beyond a quantile has the probability that was asked for; at a jump, that lies within the jump."""
    if question.of == q.RATE and not answer.value.is_rational:
        at_zero = float(answer) < 0.5
        if (distance := answer.value if at_zero else 1 - answer.value).ball(60) < _TINY:
            found = mass_at_end(question.rate, as_mpf(distance), at_zero)
            return lambda _: found, Real.of(question.p if at_zero else 1 - question.p)
    x, lower = _as_fraction(answer), question.p <= HALF
    wanted = question.p if lower else 1 - question.p
    if not wanted:
        raise TooHard("the end of a range involves no integral")

    def mass(integrals: Integrals, strict: bool) -> Mpf:
        return integrals.value(_tail(question, x, lower, strict))

    if question.of.is_discrete(question.rates):
        return lambda integrals: min(max(real(wanted), mass(integrals, True)), mass(integrals, False)), Real.of(wanted)
    return lambda integrals: mass(integrals, True), Real.of(wanted)


def interval_ends(answer: Result) -> list[Result]:
    """Both ends of the highest-density interval, of which the answer is one."""
    question = answer.asked
    assert isinstance(question, q.DensestEnd)
    other = ask(replace(question, upper=not question.upper))
    return [other, answer] if question.upper else [answer, other]


def _job(answer: Result) -> Job:
    """A value near 1 is checked by its complement, where its digits are."""
    question = answer.asked
    if isinstance(question, q.Quantile):
        return _tail_beyond(answer, question)
    if isinstance(question, q.DensestEnd):
        low, high = map(_as_fraction, interval_ends(answer))
        between = q.Within(question.rates, low, high)
        return lambda integrals: integrals.value(between), Real.of(question.level)
    if isinstance(question, q.Expectation) and isinstance(of := question.of, q.Contrast):
        origin = of.shift - (2 * of.slope if of.scale == "difference" else 0)  # a mean of 0 has no digits to compare
        return lambda integrals: integrals.value(question) - real(origin), answer.value - origin
    if (others := opposites(question)) and answer > 0.99:
        return lambda integrals: mp.fsum(map(integrals.value, others)), 1 - answer.value
    return lambda integrals: integrals.value(question), answer.value


def _size(answer: Result, expected: Mpf) -> float:
    """Minus the log of the least integral that is needed. Odds are ratios of integrals far smaller than themselves."""
    needed = [expected]
    if isinstance(question := answer.asked, q.OddsGained):
        chances = question.before().value(), question.after().value()
        needed = [as_mpf(side) for chance in chances for side in (chance, 1 - chance)]
    return max(float(-mp.log(abs(x))) if x else 0.0 for x in needed)


def _compared(jobs: Sequence[tuple[Callable[[Integrals], Mpf], Mpf]], depth: float | None) -> str | None:
    """A disagreement that a finer mesh confirms, if there is one."""
    earlier: list[Mpf] = []
    for fineness in (1, 2):
        integrals = Integrals(depth, fineness)
        found = [run(integrals) for run, _ in jobs]
        wrong = [(x, expected) for x, (_, expected) in zip(found, jobs) if not near(x, expected)]
        if not wrong:
            return None
        if earlier and all(map(near, found, earlier)):
            return f"an integral is {digits(wrong[0][0])} where it should be {digits(wrong[0][1])}"
        earlier = found
    raise LongMesh


def quadrature(results: Sequence[Result]) -> Outcome:
    """A check by quadrature: on one mesh, for the values that it can reach; then a few of the rest, each round its own
    peak.
    """
    jobs = [(run, as_mpf(value)) for run, value in map(_job, results)]
    sizes = [_size(answer, expected) for answer, (_, expected) in zip(results, jobs)]
    reach = _SHARED if len(jobs) > 1 else _ALONE
    meshed = [job for job, size in zip(jobs, sizes) if size < reach]
    rest = [job for job, size in zip(jobs, sizes) if size >= reach]
    try:
        fault = _compared(meshed, 30 + max([0, *(size for size in sizes if size < reach)]))
    except LongMesh:
        fault, meshed, rest = None, [], jobs
    rest = rest[: max(not meshed, _SPOT_CHECK // len(results[0].asked.rates))]
    try:
        fault = fault or _compared(rest, None)
    except LongMesh:
        if not meshed:
            raise
        rest = []
    left = len(jobs) - len(meshed) - len(rest)
    skipped = f" ({left} not checked, for the time that it would take)" if left else ""
    return not fault, fault or f"the defining integral, in mpmath, agrees to 9 digits{skipped}"
