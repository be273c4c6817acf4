"""Checks of ranking probabilities against what must follow from them: complements, symmetry and totals."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from exactbeta.core.differences import margins
from exactbeta.core.exact import series
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Shapes, precision, whole
from exactbeta.core.numbers.real import Real, total
from exactbeta.model import questions as q
from exactbeta.model.cases import cases, independent
from exactbeta.model.marginals import shapes_of
from exactbeta.model.parts import Variable
from exactbeta.model.questions.ranking import oriented
from exactbeta.model.results.result import Result
from exactbeta.verification.integrals import tie_share
from exactbeta.verification.outcome import Outcome, as_mpf, digits, near
from exactbeta.verification.quadrature import log_beta, mp, real

_TERMS = 3000  # that mpmath adds in a tenth of a second


def _by_panels(arms: Sequence[Shapes]) -> list[arb]:
    return list(integrate([ArmCurve(*arm) for arm in arms], range(len(arms)), 50).values())


def _agrees(found: arb, expected: Real) -> bool:
    return bool(found.overlaps(rounding.enclose(expected, 50)))


def reverse(results: Sequence[Result]) -> Outcome:
    answer = results[0]
    question = answer.asked
    if shapes := q.two_arm_shapes(question):
        found = _by_panels([shapes[:2], shapes[2:]])[1]
    elif isinstance(question, q.Compare) and independent(question.rates):
        x, y = (shapes_of(rate) for rate in question.rates)
        low, high = margins.overlap(question.ratio, question.margin)
        if low >= high:
            return None, "the ranges of the rates settle this event"
        event = margins.Exceeds(x, y, question.ratio, question.margin)
        opposite = event.reverse() if question.above else event
        if opposite in answer.value.terms:  # the answer came from that very integral, so work out the other
            found = (event if question.above else event.reverse()).by_panels(50)
            return _agrees(
                found, answer.value
            ), f"the event itself, integrated separately, gives {found.str(10, radius=False)}"
        found = opposite.by_panels(50)
    else:
        return None, "made only for two independent rates"
    passed = _agrees(found, 1 - answer.value)
    return (
        passed,
        f"integrated separately, it is {found.str(10, radius=False)}; the two {'' if passed else 'do not '}add up to 1",
    )


def identical(results: Sequence[Result]) -> Outcome:
    """The series is made to find 1/2 the long way; and arms that are identical must agree."""
    question = results[0].asked
    if not independent(question.rates):
        return None, "made only for independent rates"
    a, b = shapes_of(question.rate)
    if not _agrees(series.below((a, b, a, b), 50), Real.of(HALF)):
        return False, "the series does not give 1/2 for this rate against a copy of itself"
    if len({shapes_of(rate) for rate in question.rates}) == 1:
        share = Fraction(1, len(question.rates))
        return all(r.value == Real.of(share) for r in results), f"these arms are identical, so each must have {share}"
    return True, "the series gives 1/2 for this rate against a copy of itself"


def finite_sum(results: Sequence[Result]) -> Outcome:
    shapes = q.two_arm_shapes(results[0].asked)
    if not shapes:
        return None, "made only for two independent rates"
    ways = [(shapes, results[0].value), ((*shapes[2:], *shapes[:2]), 1 - results[0].value)]
    usable = [way for way in ways if whole(*way[0][2:])]
    if not usable:
        return None, "the finite sum needs a rate with two integer shapes"
    (a, b, c, d), expected = min(usable, key=lambda way: max(way[0][2] + way[0][3], _TERMS))
    if (n := int(c + d - 1)) > _TERMS:
        return None, f"the sum and its complement have more than {_TERMS:,} terms"
    terms, a_, b_ = [mp.exp(log_beta(a, b + n) - log_beta(a, b))], real(a), real(b)
    for j in range(n):
        terms.append(terms[-1] * ((n - j) * (a_ + j)) / ((j + 1) * (b_ + (n - j - 1))))
    inside, outside = mp.fsum(terms[int(c) :]), mp.fsum(terms[: int(c)])
    passed = near(inside + outside, 1) and near(inside, as_mpf(expected)) and near(outside, as_mpf(1 - expected))
    return (
        passed,
        f"terms {c} to {n} total {digits(inside)}, and with those from 0 they total {digits(inside + outside)}",
    )


def sum_over_arms(results: Sequence[Result]) -> Outcome:
    """The other arms' values are worked out afresh, so a wrong value cannot hide in the leader's."""
    question = results[0].asked
    assert isinstance(question, q.Best | q.Allocation)
    given = {r.question.arm: r.value for r in results if isinstance(r.question, q.ArmQuestion)}
    arms = range(len(question.rates))
    if not q.ranks(question):
        shares = question.for_every_arm()
        return total(given.get(j, shares[j]) for j in arms) == Real.of(1), "the shares must add up to 1"
    with precision(80):
        found, expected = total(given.values()).ball(60), arb(0)
        for weight, parts in cases(question.rates):
            distinct = [part for part in dict.fromkeys(parts) if isinstance(part, Variable)]
            if len(distinct) < len(set(parts)):
                return None, "made only without point masses"
            values = _by_panels(oriented(distinct, question.highest)) if len(distinct) > 1 else [arb(1)]
            of = dict(zip(dict.fromkeys(parts), values))
            own = [of[part] * (weight * tie_share(question, parts, j)).ball(60) for j, part in enumerate(parts)]
            found += sum(own[j] for j in arms if j not in given)
            expected += sum(own) if isinstance(question, q.Best) and len(distinct) < len(parts) else weight.ball(60)
        detail = f"the arms total {digits(mp.mpf(float(found)))}"
        if expected > 1:
            detail += ", which exceeds 1 because a tie counts for every tied arm"
        return bool(found.overlaps(expected)), detail
