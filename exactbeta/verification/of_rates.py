"""Checks of a distribution itself: that a posterior is prior × likelihood, and that a fitted prior fits."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from exactbeta.core.numbers.conversions import Number
from exactbeta.model.marginals import History
from exactbeta.model.parts import Variable
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.prior import CentreFit, Prior, QuantileFit
from exactbeta.verification.integrator import Integrator
from exactbeta.verification.outcome import Outcome, near
from exactbeta.verification.quadrature import Mpf, TooHard, mp, real

_DEPTH = 60  # the mesh leaves out less than exp(-60) of any density


def _integrated(check: Callable[[Integrator], bool], claim: str) -> Outcome:
    try:
        passed = check(Integrator(_DEPTH, 2))
    except TooHard as reason:
        return None, str(reason)
    return passed, f"by quadrature, {claim}" if passed else f"quadrature does not confirm that {claim}"


def update(posterior: Beta, past: History) -> Outcome:
    """Two moments fix a Beta: here E[θ] and E[θ(1 - θ)]."""
    (prior,), s, f, (a, b) = past.prior.parts, int(past.successes), int(past.failures), posterior.shapes

    def check(integrals: Integrator) -> bool:
        area, first, second = (integrals.power(prior, s + i, f + j) for i, j in ((0, 0), (1, 0), (1, 1)))
        return near(first / area, real(a) / real(a + b)) and near(second / first, real(b) / real(a + b + 1))

    return _integrated(check, "prior × likelihood, scaled to area 1, has this mean and variance")


def fit(prior: Prior, wanted: CentreFit | QuantileFit) -> Outcome:
    if isinstance(wanted, QuantileFit):
        beliefs = "quantiles" if wanted.mode is None else "mode and the quantile"
        claim = f"the {beliefs} are those asked for, to within the rounding of the shapes"
        return _integrated(lambda integrals: _has_quantiles(prior, wanted, integrals), claim)
    spread = "variance" if wanted.variance else "sd" if wanted.sd else "size"
    claim = f"the {wanted.centre} and the {spread} are those asked for"
    return _integrated(lambda integrals: _has_centre(prior.variable, wanted, integrals), claim)


def _has_centre(part: Variable, wanted: CentreFit, integrals: Integrator) -> bool:
    mean = integrals.power(part, 1)
    variance = integrals.power(part, 1, 0, mean)
    if wanted.variance is not None:
        spread = near(variance, real(wanted.variance))
    elif wanted.sd is None:
        spread = near(integrals.power(part, 1, 1) / variance, real(wanted.size))
    else:
        spread = near(mp.sqrt(variance), real(wanted.sd))
    if wanted.centre == "mean":
        return spread and near(mean, real(wanted.value))
    level = (part.a - 1) * (1 - wanted.value) == (part.b - 1) * wanted.value  # the log density's slope is 0
    return spread and level


def _has_quantiles(prior: Prior, wanted: QuantileFit, integrals: Integrator) -> bool:
    """The CDF falls with a and rises with b, so the shapes before rounding put it between these two."""
    a, b = prior.shapes
    da, db = (Fraction(10) ** (Decimal(str(float(x))).adjusted() + 1 - wanted.digits) / 2 for x in (a, b))

    def between(p: Mpf, x: Number) -> bool:
        low, high = (integrals.mass((a + side * da, b - side * db), 0, x) for side in (1, -1))
        return bool(low <= p <= high) or near(low, p) or near(high, p)

    if wanted.mode is not None:  # the mode rises with a and falls with b
        excess = [(a + side * da - 1) * (1 - wanted.mode) - (b - side * db - 1) * wanted.mode for side in (-1, 1)]
        if not excess[0] <= 0 <= excess[1]:
            return False
    return all(between(real(p), x) for p, x in wanted.points)
