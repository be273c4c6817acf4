"""The mean of a piece, as a sum of Beta values.

For X ~ Beta(a, b), x^p (1 − x)^q times the density is B(a + p, b + q)/B(a, b) times the density of Beta(a + p, b + q).
So the mean of a term on a region is a ratio of Beta values, times the chance of the region under the moved shapes.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, reduce

from flint import fmpq

from exactbeta import limits
from exactbeta.core.numbers import gamma, rounding
from exactbeta.core.numbers.conversions import Number, Shapes, whole
from exactbeta.core.numbers.functions import applied, multiplied_out, polygamma
from exactbeta.core.numbers.powers import power
from exactbeta.core.numbers.real import Real, total
from exactbeta.core.numbers.sums import rising
from exactbeta.errors import InputError, LimitError
from exactbeta.model.expressions.pieces import Factor, Piece, Region, Terms, moved
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Unknown
from exactbeta.notation.kernels import ONE, ZERO

_SHORT = 200  # factors of a ratio of Beta values that is simply multiplied out


class Infinite(InputError):
    """A mean whose integral diverges, as the variable at this place nears `end`."""

    def __init__(self, variable: int = 0, end: int = 0) -> None:
        super().__init__("the mean is infinite")
        self.variable, self.end = variable, end


def mean_of(piece: Piece, shapes: Sequence[Shapes]) -> Real:
    terms = convergent(piece, shapes)
    return total(_mean_of_term(factors, piece.region, shapes) * weight for factors, weight in terms.items())


def _mean_of_term(factors: Sequence[Factor], region: Region, shapes: Sequence[Shapes]) -> Real:
    linked = linked_groups(region)
    alone = set(range(len(shapes))).difference(*linked)
    parts = [mean_of_factor(factors[v], shapes[v], *region.ranges[v]) for v in alone]
    for group in linked:
        from exactbeta.model.expressions.linked_rates import Linked

        chance = Linked.of(group, factors, region, shapes).chance()
        parts += [*(beta_ratio(factors[v], shapes[v]) for v in group), chance]
    return reduce(multiplied_out, parts) if parts else ONE


def convergent(piece: Piece, shapes: Sequence[Shapes]) -> Terms:
    """The same function, as terms that each have a mean. Poles that cancel are taken out; any other is an error."""
    terms = piece.terms
    for v, pair in enumerate(shapes):
        for end in (0, 1):
            if piece.region.ranges[v][end] == Real.of(end) and any(f[v].order(end) + pair[end] <= 0 for f in terms):
                terms = _without_poles(terms, v, end, pair[end], any(side[v] for side in piece.region.sides))
    return terms


def _without_poles(terms: Terms, v: int, end: int, shape: Number, is_linked: bool) -> Terms:
    """At the end 0, x^p (1 − x)^q = x^p (1 − x)^(q + 1) + x^(p + 1) (1 − x)^q gives the worst terms one q."""
    terms = dict(terms)
    for _ in range(limits.DEGREE):
        if not terms or (lowest := min(f[v].order(end) for f in terms)) + shape > 0:
            return terms
        worst = [f for f in terms if f[v].order(end) == lowest]
        lagging = [
            (f, u, side)
            for f in worst
            for u in range(len(f))
            for side in ([1 - end] if u == v else [1])
            if any(g[u][side] > f[u][side] and whole(g[u][side] - f[u][side]) for g in worst)
        ]
        if not lagging:
            # What multiplies the pole is now a sum of distinct powers and logs, which cannot cancel, unless
            # they differ in a power or a log that tends to a constant or to 0 at this end.
            is_plain = len({(f[v][1 - end], f[v][3 - end]) for f in worst}) == 1
            if is_plain and not is_linked and any(rounding.sign(terms[f]) for f in worst):
                raise Infinite(v, end)
            break
        factors, u, side = lagging[0]
        weight = terms.pop(factors)
        for raised in (side, 1 - side):
            new = factors[u]._replace(q=factors[u].q + 1) if raised else factors[u]._replace(p=factors[u].p + 1)
            key = (*factors[:u], new, *factors[u + 1 :])
            if (both := terms.pop(key, ZERO) + weight) != ZERO:
                terms[key] = both
    raise Unknown(
        f"this mean may be infinite, as a rate is too likely to be near {end}, and it cannot be worked out here; "
        "ask for a median, or a probability"
    )


def beta_ratio(factor: Factor, shapes: Shapes) -> Real:
    """B(a + p, b + q)/B(a, b)."""
    (a, b), (p, q, _, _) = shapes, factor
    if not p and not q:
        return ONE
    if whole(p, q) and abs(int(p)) + abs(int(q)) <= _SHORT:
        return Real(_rising(a, int(p)) * _rising(b, int(q)) / _rising(a + b, int(p + q)))
    c, d = moved(factor, shapes)
    return gamma.gammas((c, d, a + b), (c + d, a, b)).simplest()


def _rising(x: Number, n: int) -> fmpq:
    """Γ(x + n)/Γ(x), for a whole n of either sign."""
    return rising(x, n) if n >= 0 else 1 / rising(x + n, -n)


def mean_of_factor(factor: Factor, shapes: Shapes, low: Real = ZERO, high: Real = ONE) -> Real:
    """E[factor; low < X < high]."""
    if not factor.i and not factor.j and low == ZERO and high == ONE:
        return beta_ratio(factor, shapes)
    if factor.i + factor.j > limits.LOG_POWER:
        raise LimitError(f"logs can be raised to a power of at most {limits.LOG_POWER} here; use a lower power")
    a, b = moved(factor, shapes)
    if (low, high) == (ZERO, ONE) and min(a, b) > 0:
        return beta_ratio(factor, shapes) * _log_moment(a, b, factor.i, factor.j)
    from exactbeta.core.arms import log_moments, regions

    if min(a, b) > 0 and not factor.i and not factor.j:
        return beta_ratio(factor, shapes) * (regions.cdf(a, b, high) - regions.cdf(a, b, low))
    if whole(b) and b > 0 and not factor.j:
        powers = kernels.powers_of_x(a, int(b) - 1)
        area = total((_antiderivative(e, factor.i, high) - _antiderivative(e, factor.i, low)) * k for e, k in powers)
        return area / gamma.beta(*shapes).simplest()
    if whole(a) and a > 0 and not factor.i:
        return mean_of_factor(factor.mirrored(), shapes[::-1], 1 - high, 1 - low)
    return log_moments.between(a, b, factor.i, factor.j, low, high) / gamma.beta(*shapes).simplest()


def _antiderivative(e: Number, i: int, x: Real) -> Real:
    """Of x^(e − 1) (ln x)^i, by parts."""
    if x == ZERO:
        return ZERO
    log = applied("ln", x)
    if e == 0:
        return power(log, Real.of(i + 1)) / (i + 1)
    rest = _antiderivative(e, i - 1, x) * i if i else ZERO
    return (power(x, Real.of(e)) * power(log, Real.of(i)) - rest) / e


def _log_moment(a: Number, b: Number, i: int, j: int) -> Real:
    """E[(ln X)^i (ln(1 − X))^j], from the cumulants, which are the derivatives of ln B(a, b)."""
    if not i and not j:
        return ONE

    @cache
    def cumulant(r: int, s: int) -> Real:
        own = ZERO if r and s else polygamma(r + s - 1, a if r else b)
        return own - polygamma(r + s - 1, a + b)

    @cache
    def moment(i: int, j: int) -> Real:
        if not i and not j:
            return ONE
        m, n = (i - 1, j) if i else (0, j - 1)
        return total(
            multiplied_out(cumulant(i - r, j - s), moment(r, s)) * (math.comb(m, r) * math.comb(n, s))
            for r in range(m + 1)
            for s in range(n + 1)
        )

    return moment(i, j)


def linked_groups(region: Region) -> list[list[int]]:
    """The sets of variables that the region's sides tie together."""
    groups: list[set[int]] = []
    for side in region.sides:
        group = {v for v, k in enumerate(side[:-1]) if k}
        groups = [x for x in groups if not x & group] + [group.union(*(x for x in groups if x & group))]
    return [sorted(group) for group in groups]
