"""Cutting a region of the rates where a function of them changes sign."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from functools import cmp_to_key
from itertools import pairwise, product

from flint import fmpq_poly

from exactbeta import limits
from exactbeta.core.numbers.conversions import plain, rational, whole
from exactbeta.core.numbers.functions import applied
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.numbers.rounding import sign
from exactbeta.model.expressions.pieces import Region, Terms
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Unknown
from exactbeta.notation.kernels import ZERO

UNSOLVED = (
    "this condition cannot be solved for the rates; rearrange it so that one rate stands alone, as in X > 2/3, "
    "or use a sum such as 2X - Y > 0.1"
)


def cut_by_sign(region: Region, terms: Terms) -> list[tuple[int, Region]]:
    """The parts of the region, each with the one sign that the terms' sum has there."""
    if len(terms) == 1:
        ((factors, weight),) = terms.items()
        return [(sign(weight) * (-1 if sum(f.i + f.j for f in factors) % 2 else 1), region)]
    polynomial = _polynomial(terms)
    moving = [v for v in range(len(region.ranges)) if any(powers[v] for powers in polynomial)]
    if not moving:
        return [(sign(total(polynomial.values())), region)]
    if len(moving) == 1:
        return _ranges(region, moving[0], {powers[moving[0]]: k for powers, k in polynomial.items()})
    return _half_spaces(region, polynomial)


def _polynomial(terms: Terms) -> dict[tuple[int, ...], Real]:
    """A polynomial with the sign of the terms' sum: the sum, over its lowest powers of each x and 1 − x."""
    lowest = [(min(f.p for f in column), min(f.q for f in column)) for column in zip(*terms)]
    found: dict[tuple[int, ...], Real] = {}
    for factors, weight in terms.items():
        powers = [(f.p - p, f.q - q) for f, (p, q) in zip(factors, lowest)]
        if any(f.i or f.j for f in factors) or not all(whole(p, q) and p + q <= limits.SOLVED for p, q in powers):
            raise Unknown(UNSOLVED)
        for choice in product(*(kernels.powers_of_x(p, int(q)) for p, q in powers)):
            key = tuple(int(k) for k, _ in choice)
            found[key] = found.get(key, ZERO) + weight * rational(math.prod(c for _, c in choice))
    return {key: weight for key, weight in found.items() if weight != ZERO}


def _ranges(region: Region, v: int, coefficients: dict[int, Real]) -> list[tuple[int, Region]]:
    """Each stretch of one variable's range between the polynomial's changes of sign, with its sign there."""
    degree, (low, high) = max(coefficients), region.ranges[v]
    roots = sorted(_crossings(coefficients), key=cmp_to_key(_compared))
    above = [x for x in roots if sign(x - low) > 0]
    side = sign(coefficients[degree]) * (-1 if len(above) % 2 else 1)
    options = []
    for ends in pairwise([low, *(x for x in above if sign(x - high) < 0), high]):
        ranges = (*region.ranges[:v], ends, *region.ranges[v + 1 :])
        options.append((side, replace(region, ranges=ranges)))
        side = -side
    return options


def _compared(x: Real, y: Real) -> int:
    return sign(x - y)


def _crossings(coefficients: dict[int, Real]) -> list[Real]:
    """The real roots of odd order."""
    listed = [coefficients.get(k, ZERO) for k in range(max(coefficients) + 1)]
    factors = [listed]
    if len(listed) > 2 and all(k.is_rational for k in listed):
        found = fmpq_poly([k.constant for k in listed]).factor()[1]
        factors = [[Real(k) for k in factor.coeffs()] for factor, order in found if order % 2]
    roots = []
    for factor in factors:
        if len(factor) > 3 or not sign(factor[-1]):
            raise Unknown(UNSOLVED)
        if len(factor) == 2:
            roots.append(-factor[0] / factor[1])
        elif sign(gap := factor[1] * factor[1] - 4 * factor[0] * factor[2]) > 0:
            roots += [(applied("√", gap) * side - factor[1]) / (2 * factor[2]) for side in (-1, 1)]
    return roots


def _half_spaces(region: Region, polynomial: dict[tuple[int, ...], Real]) -> list[tuple[int, Region]]:
    if any(sum(powers) > 1 or not k.is_rational for powers, k in polynomial.items()):
        raise Unknown(UNSOLVED)
    count = len(region.ranges)
    units = [tuple(int(u == v) for u in range(count)) for v in range(count + 1)]
    line = [plain(polynomial.get(unit, ZERO).constant) for unit in units]
    if line[-1] + sum(k for k in line[:-1] if k < 0) >= 0 or line[-1] + sum(k for k in line[:-1] if k > 0) <= 0:
        return [(1 if sum(line) + line[-1] > 0 else -1, region)]  # it has one sign, as at the centre
    size = next(max(k, -k) for k in line if k)
    sides = {side: tuple(plain(Fraction(k * side, size)) for k in line) for side in (1, -1)}
    known = [(side, region) for side, one in sides.items() if one in region.sides]
    return known or [(side, replace(region, sides=(*region.sides, one))) for side, one in sides.items()]
