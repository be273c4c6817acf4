"""Long sums whose terms are products of Gamma values and powers. Each term is then a simple multiple of the one
before, so the first term and that ratio give the whole sum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from exactbeta.core.numbers.conversions import Number
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Neg, Pow, Sym, walk

_GAMMAS: dict[tuple[str, int], Callable[..., tuple[list[Expr], list[Expr]]]] = {
    ("!", 1): lambda n: ([n + 1], []),
    ("Γ", 1): lambda x: ([x], []),
    ("B", 2): lambda a, b: ([a, b], [a + b]),
    ("Beta", 2): lambda a, b: ([a, b], [a + b]),
    ("C", 2): lambda n, k: ([n + 1], [k + 1, n - k + 1]),
}


@dataclass
class Ratio:
    """Term k over term 0 is z^k Π (up)_k / Π (down)_k, for k up to `steps`."""

    index: Sym
    steps: int
    first: Callable[[Expr], Number]
    """The value of a part in the first term."""
    meaning: Callable[[Sym], Expr | None]
    """What a name stands for, if that may vary with the index."""
    z: Fraction = Fraction(1)
    ups: list[Number] = field(default_factory=list)
    downs: list[Number] = field(default_factory=list)

    def take(self, node: Expr, power: int = 1, named: bool = False) -> bool:
        """Multiply by a factor of the term, or with a power of −1 divide by it. False if it is of another kind."""
        if self._is_constant(node):
            return True
        match node:
            case Sym() if not named and (meaning := self.meaning(node)):
                return self.take(meaning, power, named=True)
            case Mul(factors):
                return all(self.take(factor, power, named) for factor in factors)
            case Frac(top, bottom):
                return self.take(top, power, named) and self.take(bottom, -power, named)
            case Pow(base, exponent) if self._is_constant(base) and (slope := self._slope(exponent)) in (-1, 1):
                value = Fraction(self.first(base))
                self.z *= value ** (slope * power) if value else 0
                return bool(value)
            case Call(name, args) if (name, len(args)) in _GAMMAS:
                above, below = _GAMMAS[name, len(args)](*args)
                return all(self._gamma(x, power) for x in above) and all(self._gamma(x, -power) for x in below)
        return False

    def _gamma(self, argument: Expr, power: int) -> bool:
        """Γ(x + k)/Γ(x) = (x)_k, and Γ(x − k)/Γ(x) = (−1)^k/(1 − x)_k."""
        slope = self._slope(argument)
        if slope not in (-1, 1):
            return slope == 0
        x = self.first(argument)
        (self.ups if slope == power else self.downs).append(x if slope == 1 else 1 - x)
        self.z *= slope
        return min(x, x + slope * self.steps) > 0

    def _slope(self, node: Expr) -> int | None:
        if isinstance(node, Neg):
            slope = self._slope(node.of)
            return None if slope is None else -slope
        if isinstance(node, Add):
            slopes = [self._slope(term) for term in node.terms]
            return None if None in slopes else sum(filter(None, slopes))
        if node == self.index:
            return 1
        return 0 if self._is_constant(node) else None

    def _is_constant(self, node: Expr) -> bool:
        for part in walk(node):
            if isinstance(part, Sym) and (self.index in (part, Sym(part.sub)) or self.meaning(part)):
                return False
            if isinstance(part, Call) and (part.name, len(part.args)) not in _GAMMAS:
                return False
        return True
