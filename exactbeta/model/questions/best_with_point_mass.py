"""Independent Beta rates beside a point mass p, which is a floor under the highest of them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from flint import fmpq_poly

from exactbeta import limits
from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import Number, height_bits, rational, whole
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError, LimitError
from exactbeta.model.parts import Part, Point, Variable

_BUDGET = 5 * limits.EXACT_BY_DEFAULT  # nominal seconds; there is no decimal to fall back on
_REMEDY = "compare the arms two at a time"


def below(variables: Sequence[Variable], p: Number) -> Real:
    """Π F_j(p), the chance that the floor is the highest."""
    return math.prod((variable.below(p) for variable in variables), start=Real.of(1))


def highest(variables: Sequence[Variable], p: Number) -> list[Real]:
    """For each variable, the integral from p to 1 of f_j Π_{l≠j} F_l."""
    if len(variables) < 2:
        return [1 - variable.below(p) for variable in variables]
    cdfs = _cdfs(variables)
    return [_above(math.prod(cdfs[:j] + cdfs[j + 1 :], start=cdf.derivative()), p) for j, cdf in enumerate(cdfs)]


def mean_of_highest(variables: Sequence[Variable], p: Number) -> Real:
    """E[max(p, θ_1, …)], which is 1 less the integral from p to 1 of Π F_j."""
    match variables:
        case []:
            return Real.of(p)
        case [one]:  # p F(p) + E[θ; θ > p], and a factor θ raises a by one
            return one.below(p) * p + (1 - Variable(one.a + 1, one.b).below(p)) * one.moment(1)
    return 1 - _above(math.prod(_cdfs(variables), start=fmpq_poly([1])), p)


def check_size(cases: Iterable[Sequence[Part]]) -> None:
    """Several Beta rates beside a point mass are ranked through their polynomials, in every such case."""
    cost = 0.0
    for parts in map(set, cases):
        variables = [part for part in parts if isinstance(part, Variable)]
        if not 1 < len(variables) < len(parts):
            continue
        if not all(whole(*variable.shapes) for variable in variables):
            raise InputError(f"against a point mass, several Beta rates need shapes that are integers; {_REMEDY}")
        top = height_bits(*(part.p for part in parts if isinstance(part, Point)))
        cost += len(variables) * polynomials.cost(sum(variable.a + variable.b for variable in variables), top)
    if cost > _BUDGET:
        raise LimitError(f"these Beta rates are too many, or too large, to rank against a point mass; {_REMEDY}")


def _cdfs(variables: Sequence[Variable]) -> list[fmpq_poly]:
    assert all(whole(*variable.shapes) for variable in variables)  # by check_size
    return [polynomials.cdf(*variable.shapes) for variable in variables]


def _above(integrand: fmpq_poly, p: Number) -> Real:
    area = integrand.integral()
    return Real(area(1) - area(rational(p)))
