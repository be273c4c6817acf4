"""What distributions are made of: Beta variables and point masses. Two arms that hold equal parts are tied."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Shape


@dataclass(eq=False, slots=True)
class Variable:
    """One Beta random variable. It equals only itself."""

    a: Shape
    b: Shape

    @property
    def shapes(self) -> tuple[Shape, Shape]:
        return self.a, self.b

    def updated(self, successes: Shape, failures: Shape) -> Variable:
        return Variable(
            inputs.shape(self.a + successes, "shape a plus the successes"),
            inputs.shape(self.b + failures, "shape b plus the failures"),
        )

    def likelihood(self, s: int, f: int) -> Real:
        """The chance of one sequence with s successes and f failures: B(a + s, b + f)/B(a, b)."""
        a, b = self.shapes
        return gammas((a + s, b + f, a + b), (a, b, a + b + s + f)).simplest()

    def moment(self, k: int) -> Fraction:
        return math.prod((one_arm.mean(self.a + i, self.b) for i in range(k)), start=Fraction(1))

    def below(self, x: Number, strict: bool = False) -> Real:
        return one_arm.cdf(self.a, self.b, x)

    def density(self, x: Number) -> Real:
        return one_arm.pdf(self.a, self.b, x)

    def exactly(self, n: int, k: int) -> Real:
        """The chance of k successes in n further trials."""
        return one_arm.exactly(self.a, self.b, n, k)

    def at_least(self, n: int, k: int) -> Real:
        return one_arm.at_least(self.a, self.b, n, k)


@dataclass(frozen=True, slots=True)
class Point:
    """A rate that is exactly p."""

    p: Number

    def updated(self, successes: Shape, failures: Shape) -> Point:
        return self

    def likelihood(self, s: int, f: int) -> Real:
        """p^s (1 - p)^f."""
        powers = [(x, k) for x, k in ((self.p, s), (1 - self.p, f)) if k]
        return gammas(powers=powers).simplest() if all(x for x, _ in powers) else Real.of(0)

    def moment(self, k: int) -> Fraction:
        return Fraction(self.p) ** k

    def below(self, x: Number, strict: bool = False) -> Real:
        return Real.of(int(self.p < x if strict else self.p <= x))

    def density(self, x: Number) -> Real:
        raise InputError("a distribution with a point mass has no density; ask for its CDF, or for its weights")

    def exactly(self, n: int, k: int) -> Real:
        if not 0 <= k <= n:
            return Real.of(0)
        return self.likelihood(k, n - k) * gammas((n + 1,), (k + 1, n - k + 1)).simplest()

    def at_least(self, n: int, k: int) -> Real:
        """The k-th smallest of n uniform draws must lie below p."""
        return one_arm.cdf(k, n - k + 1, self.p) if 0 < k <= n else Real.of(int(k <= 0))


Part: TypeAlias = Variable | Point
