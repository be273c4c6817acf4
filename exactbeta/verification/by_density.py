"""Checks of a mode and of a highest-density interval, from the density alone, in mpmath."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exactbeta.model.cases import cases
from exactbeta.model.marginals import Marginal
from exactbeta.model.parts import Point
from exactbeta.model.results.result import Result
from exactbeta.verification.by_quadrature import interval_ends
from exactbeta.verification.integrals import density_of
from exactbeta.verification.outcome import Outcome, as_mpf, digits, near
from exactbeta.verification.quadrature import Mpf, mp, real

_GRID = 200  # points across the range, at which the density must be no higher
_STEP = 1e-9  # to either side of a mode, relative to its distance from the nearer end
_EDGE = 1e-25  # nearer to 0 or 1 than this, 120 bits no longer hold both x and 1 - x


def _at(answer: Result) -> Mpf:
    return mp.zero if abs(answer) < _EDGE else real(Fraction(answer.decimal(35)))


def _heights(rate: Marginal, points: Sequence[Mpf]) -> list[Mpf]:
    return [density_of(rate, min(max(x, mp.mpf(_EDGE)), 1 - mp.mpf(_EDGE))) for x in points]


def _across() -> list[Mpf]:
    return [mp.mpf(k) / _GRID for k in range(1, _GRID)]


def peak(results: Sequence[Result]) -> Outcome:
    rate, x = results[0].asked.rate, _at(results[0])
    if not rate.variables:
        masses = [(part.p, as_mpf(weight)) for weight, (part,) in cases([rate]) if isinstance(part, Point)]
        own, *others = (mp.fsum(w for p, w in masses if p == at) for at in (results[0], *(p for p, _ in masses)))
        return bool(own >= max(others)), f"it has probability {digits(own)}, and the most is {digits(max(others))}"
    step = _STEP * (min(x, 1 - x) or 1)
    own, *others = _heights(rate, [x, x - step, x + step, *_across()])
    passed = bool(own >= max(others) * (1 - mp.mpf(_EDGE)))
    higher = "no higher" if passed else "higher"
    return passed, f"the density is {higher} just beside it, or at {_GRID - 1} points across the range"


def level_ends(results: Sequence[Result]) -> Outcome:
    """A check of a highest-density interval.

    Where both ends are inside the range their densities are equal; and none outside is higher.
    """
    rate, ends = results[0].asked.rate, [_at(end) for end in interval_ends(results[0])]
    heights = _heights(rate, [x for x in ends if _EDGE < x < 1 - mp.mpf(_EDGE)])
    if not heights:
        return None, "the ends are too close to 0 and 1"
    outside = _heights(rate, [x for x in _across() if not ends[0] <= x <= ends[1]])
    passed = near(heights[0], heights[-1]) and all(y < heights[0] or near(y, heights[0]) for y in outside)
    where = " and ".join(map(digits, heights))
    return (
        passed,
        f"the density at the {'ends' if len(heights) > 1 else 'inner end'} is {where}"
        + (", and no higher outside" if passed else ""),
    )
