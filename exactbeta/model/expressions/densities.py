"""Beta densities and CDFs, at a number or inside an integral."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers import gamma
from exactbeta.core.numbers.conversions import Number, Shapes, plain, whole
from exactbeta.core.numbers.real import Real
from exactbeta.notation import kernels
from exactbeta.notation.evaluate import Scope, Unknown
from exactbeta.notation.kernels import Kernel, Value

_POLYNOMIAL = 40  # up to this degree a CDF is multiplied out
_QUICK = 0.01  # nominal seconds worth spending on an exact form


@dataclass(frozen=True)
class _Cdf:
    """F((x - margin)/ratio), as a factor of an integrand."""

    shapes: Shapes
    ratio: Number
    margin: Number


class Densities(Scope):
    def solved(self, value: Real) -> Real:
        """Exact where that is cheap, so that equal values can be proved equal."""
        self.spend(300 + (5000 if any(atom.method == "integration" for atom in value.terms) else 0))
        return value.closed(_QUICK) or value

    def density(self, a: Number, b: Number, x: Value) -> Value:
        if isinstance(x, Real) and x.is_rational:
            return self.solved(one_arm.pdf(a, b, plain(x.constant)))
        rest = kernels.add(kernels.ONE, kernels.negated(x))
        if isinstance(x, Real) and self.sign(x * (1 - x)) < 0:
            return kernels.ZERO
        scale = gamma.beta(a, b).inverse()
        return self.times(scale, self.times(self.power(x, a - 1), self.power(rest, b - 1)))

    def cdf(self, a: Number, b: Number, x: Value) -> Value:
        if isinstance(x, Real) and x.is_rational:
            return self.solved(one_arm.cdf(a, b, plain(x.constant)))
        if isinstance(x, Real):
            from exactbeta.core.arms.regions import cdf

            return cdf(a, b, x)
        line = x.line()
        ends = [plain(end.constant) for end in line or () if isinstance(end, Real) and end.is_rational]
        if len(ends) == 2 and ends[1] > 0:
            factor = _Cdf((a, b), plain(Fraction(1, ends[1])), plain(Fraction(-ends[0], ends[1])))
            if not (whole(a, b) and a + b <= _POLYNOMIAL and factor == _Cdf((a, b), 1, 0)):
                return Kernel(x.depth, {(0, 0, (factor,)): kernels.ONE})
            n = int(a + b - 1)
            return Kernel(x.depth, {(j, n - j, ()): Real.of(math.comb(n, j)) for j in range(int(a), n + 1)})
        raise Unknown("this CDF cannot be evaluated at that argument")

    def area(self, a: Number, b: Number, factors: tuple[Hashable, ...], low: Number, high: Number) -> Real:
        cdfs = [factor for factor in factors if isinstance(factor, _Cdf)]
        if not cdfs:
            return super().area(a, b, factors, low, high)
        from exactbeta.core.arms import many_arms
        from exactbeta.core.differences import margins

        if (low, high) == (0, 1) and all((cdf.ratio, cdf.margin) == (1, 0) for cdf in cdfs):
            return self.solved(many_arms.best([(a, b), *(cdf.shapes for cdf in cdfs)])[0])
        cdf = cdfs[0]
        if len(cdfs) > 1 or (low, high) != margins.overlap(cdf.ratio, cdf.margin):
            raise Unknown("this integral cannot be evaluated here")
        return self.solved(margins.exceeds((a, b), cdf.shapes, cdf.ratio, cdf.margin) - 1 + one_arm.cdf(a, b, high))
