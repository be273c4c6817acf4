"""Products of Gamma values and powers: their enclosures, and their simplest exact form."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from exactbeta import limits
from exactbeta.core.numbers.conversions import (
    HALF,
    Number,
    ball,
    guard_bits,
    height_bits,
    log,
    plain,
    precision,
    rational,
)
from exactbeta.core.numbers.real import Atom, ExactForm, Real
from exactbeta.core.numbers.sums import reducing_cost, rising, splitting_cost

Exponents = Iterable[tuple[Number, Number]]

_THIRD, _QUARTER = Fraction(1, 3), Fraction(1, 4)

# The highest root that is simplified: doing so raises its base to powers of up to this size.
LOW_DEGREE = 100

# By the reflection and duplication formulas, Γ(x) = Π Γ(y)^k × Π base^e.
_REWRITES: dict[Number, tuple[Exponents, Exponents]] = {
    2 * _THIRD: ([(HALF, 2), (_THIRD, -1)], [(2, 1), (3, -HALF)]),
    3 * _QUARTER: ([(HALF, 2), (_QUARTER, -1)], [(2, HALF)]),
    Fraction(1, 6): ([(HALF, -1), (_THIRD, 2)], [(2, -_THIRD), (3, HALF)]),
    Fraction(5, 6): ([(HALF, 3), (_THIRD, -2)], [(2, 4 * _THIRD), (3, -HALF)]),
}


def _collect(factors: Exponents) -> tuple[tuple[Number, Number], ...]:
    exponents: dict[Number, Number] = defaultdict(int)
    for base, exponent in factors:
        exponents[base] += exponent
    return tuple(sorted((plain(x), plain(k)) for x, k in exponents.items() if k and x != 1))


def gammas(ups: Iterable[Number] = (), downs: Iterable[Number] = (), powers: Exponents = ()) -> Gammas:
    """Π Γ(up) / Π Γ(down) × Π base^exponent, for positive arguments and bases."""
    return Gammas(_collect([*((x, 1) for x in ups), *((x, -1) for x in downs)]), _collect(powers))


def beta(a: Number, b: Number) -> Gammas:
    return gammas((a, b), (a + b,))


@dataclass(frozen=True)
class Gammas(Atom):
    """Π Γ(x)^k × Π base^e. Once solved, every x and e lies between 0 and 1, and π is Γ(1/2)²."""

    gammas: tuple[tuple[Number, Number], ...]
    powers: tuple[tuple[Number, Number], ...] = ()

    method = "Gamma values"

    def enclose(self, bits: int) -> arb:
        size = sum(abs(float(k * x)) for x, k in self.gammas) + sum(abs(e * log(x)) for x, e in self.powers)
        with precision(bits + guard_bits(size)):
            logs = [ball(x).lgamma() * ball(k) for x, k in self.gammas]
            return sum([ball(x).log() * ball(e) for x, e in self.powers] + logs, arb(0)).exp()

    def _descent(self) -> Iterator[tuple[Number, int, int]]:
        """(x, n, k): the product holds ((x)_n)^k. With n = 0, it holds Γ(x)^k, for x below 1."""
        families: dict[Number, list[tuple[Number, Number]]] = defaultdict(list)
        for x, k in reversed(self.gammas):
            families[x % 1 or 1].append((x, k))
        for base, members in families.items():
            exponent = 0
            for (x, k), lower in zip(members, [x for x, _ in members[1:]] + [base]):
                exponent += int(k)
                if exponent and x != lower:
                    yield lower, int(x - lower), exponent
            if exponent and base != 1:
                yield base, 0, exponent

    def _irrational_part(self) -> tuple[fmpq, Gammas]:
        """What remains of the product without its rising factorials and whole powers."""
        kept: list[tuple[Number, Number]] = [(x, k) for x, n, k in self._descent() if n == 0]
        powers: list[tuple[Number, Number]] = [(x, e % 1) for x, e in self.powers]
        if any(x in _REWRITES for x, _ in kept):
            rules = [(_REWRITES.get(x, ([(x, 1)], [])), k) for x, k in kept]
            rewritten = _collect((y, j * k) for (ys, _), k in rules for y, j in ys)
            if sum(x != HALF for x, _ in rewritten) < sum(x != HALF for x, _ in kept):
                kept = list(rewritten)
                powers += [(base, e * k) for (_, bases), k in rules for base, e in bases]
        factor, roots = _take_roots(_collect(powers))
        return factor, Gammas(_collect(kept), roots)

    def exact_form(self) -> ExactForm:
        bits = sum(n * abs(k) * height_bits(x + n) for x, n, k in self._descent())
        bits += sum(abs(int(e)) * height_bits(x) for x, e in self.powers)
        rest = self._irrational_part()[1]
        # A product alone is a quarter of the work of a sum, and its bits are shared by the two sides of a fraction.
        return ExactForm(splitting_cost(bits / 4) + reducing_cost(bits / 2), not (rest.gammas or rest.powers))

    def solve(self) -> Real:
        factor, rest = self._irrational_part()
        parts = [(rising(x, n), k) for x, n, k in self._descent() if n]
        parts += [(rational(x), math.floor(e)) for x, e in self.powers]
        above = math.prod((x**k for x, k in parts if k > 0), start=factor)
        below = math.prod((x**-k for x, k in parts if k < 0), start=fmpq(1))
        return Real.of(rest if rest.gammas or rest.powers else 1) * (above / below)

    def times(self, other: Atom) -> Real:
        if not isinstance(other, Gammas):
            return super().times(other)
        return Gammas(_collect(self.gammas + other.gammas), _collect(self.powers + other.powers)).simplest()

    def inverse(self) -> Real:
        return self.raised(-1).simplest()

    def raised(self, n: Number) -> Gammas:
        return Gammas(_collect((x, k * n) for x, k in self.gammas), _collect((x, e * n) for x, e in self.powers))

    def simplest(self) -> Real:
        """The solved form where that is quick, and otherwise the product as it stands."""
        return self.solve() if self.exact_form().cost < limits.EXACT_FOR_DISPLAY else Real.of(self)


def _take_roots(powers: Exponents) -> tuple[fmpq, tuple[tuple[Number, Number], ...]]:
    """Split Π base^e into a fraction and the powers that stay irrational."""
    factor = fmpq(1)
    left = []
    for base, exponent in powers:
        factor *= rational(base) ** math.floor(exponent)
        if (root := _root(rational(base), exponent.denominator)) is not None:
            factor *= root ** (exponent % 1).numerator
        else:
            left.append((base, exponent % 1))
    degree = math.lcm(*(e.denominator for _, e in left))
    if len(left) > 1 and degree <= LOW_DEGREE:
        together = math.prod((rational(x) ** int(e * degree) for x, e in left), start=fmpq(1))
        if (root := _root(together, degree)) is not None:
            return factor * root, ()
    return factor, tuple(left)


def _root(x: fmpq, degree: int) -> fmpq | None:
    if degree > x.height_bits() and x != 1:
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None
