"""Real numbers as a fraction plus rational multiples of atoms.

An atom is a quantity that can enclose itself to any precision. Keeping the combination symbolic means that
1 - (1 - p) is p again, with full relative accuracy, and that probabilities which must total 1 total exactly 1.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias, TypeVar

from flint import arb, fmpq, fmpz

from exactbeta import limits
from exactbeta.core.numbers.conversions import SPARE_BITS, Number, decimal_bits, precision, rational
from exactbeta.errors import InputError, LimitError
from exactbeta.progress import Progress

T = TypeVar("T")


class Cached:
    """An object that keeps past work in its underscored attributes, which are left out of pickles."""

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).copy().items() if not name.startswith("_")}

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result that is kept under this key, computed on first use."""
        known: dict[Hashable, T] = vars(self).setdefault("_once", {})
        return known[key] if key in known else known.setdefault(key, compute())

    def finest(self, bits: int, compute: Callable[[int], T]) -> T:
        """The most precise result so far. It is computed again only if that has fewer than `bits` bits."""
        known: tuple[int, T] | None = vars(self).get("_finest")
        if known is None or known[0] < bits:
            known = vars(self)["_finest"] = bits, compute(bits)
        return known[1]


@dataclass(frozen=True)
class ExactForm:
    """What is known of an atom's exact value before it is computed."""

    cost: float
    rational: bool


IntegrationRule: TypeAlias = Literal["series", "polynomials", "trapezoid", "panels"]
"""The ways in which an integral is enclosed."""


class Atom(Cached):
    method: ClassVar[str] = "ball arithmetic"
    reach: ClassVar[int] = 4096
    """How many extra bits are worth spending on a cancellation before giving up."""

    most_bits: ClassVar[float] = math.inf

    def enclose(self, bits: int) -> arb:
        """A ball that contains the value, aiming at a relative radius of 2^-bits."""
        raise NotImplementedError

    def near(self, bits: int) -> arb | None:
        """A ball that aims only at an absolute radius of 2^-bits, where that is much cheaper."""
        return None

    def rule(self, bits: int) -> IntegrationRule | None:
        """The way that `enclose` takes at this precision, where it has a choice of ways to integrate."""
        return None

    def method_at(self, bits: int) -> str:
        return self.method

    def exact_form(self) -> ExactForm | None:
        return None

    def solve(self) -> Real:
        """The exact value. Called only if there is an `exact_form`."""
        raise NotImplementedError

    def solved(self) -> Real:
        return self.once("solved", self.solve)

    def has_ball(self, bits: int) -> bool:
        known: tuple[int, arb] | None = vars(self).get("_finest")
        return known is not None and known[0] >= bits

    def ball(self, bits: int) -> arb:
        return self.finest(bits, self.enclose)

    def inner(self) -> list[Real]:
        """The values that this one is built from."""
        return [part for name, part in vars(self).copy().items() if isinstance(part, Real) and name[0] != "_"]

    def nesting(self) -> int:
        return sum(1 + part.nesting() for part in self.inner())

    def bit_limit(self) -> float:
        """The most bits that may be asked of this atom, or of those inside it."""
        return min([self.most_bits, *(atom.bit_limit() for part in self.inner() for atom in part.terms)])

    def is_limited(self) -> bool:
        """Whether only so many digits are known, however many are asked for."""
        return any(part.is_limited() for part in self.inner())

    def times(self, other: Atom) -> Real:
        return Real.of(Product(Real.of(self), Real.of(other)))

    def inverse(self) -> Real:
        return Real.of(Inverse(Real.of(self)))


Operand: TypeAlias = "Real | Atom | Number | fmpz | fmpq"

_ZERO, _ONE = fmpq(0), fmpq(1)


class Real:
    """A real number that is not yet computed: constant + Σ coefficient × atom."""

    __slots__ = ("constant", "terms")

    def __init__(self, constant: fmpq, terms: dict[Atom, fmpq] | None = None) -> None:
        self.constant = constant
        self.terms = terms or {}

    @staticmethod
    def of(x: Operand) -> Real:
        if isinstance(x, Real):
            return x
        return Real(_ZERO, {x: _ONE}) if isinstance(x, Atom) else Real(rational(x))

    def __reduce__(self) -> tuple[object, ...]:
        return Real, (self.constant, self.terms)

    @property
    def is_rational(self) -> bool:
        return not self.terms

    def __eq__(self, other: object) -> bool:
        """Equality of form. `rounding.sign` compares values."""
        return isinstance(other, Real) and self.constant == other.constant and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __add__(self, other: Operand) -> Real:
        if isinstance(other, Real) and not self.terms and not other.terms:
            return Real(self.constant + other.constant)
        return total((self, other))

    __radd__ = __add__

    def __neg__(self) -> Real:
        return Real(-self.constant, {atom: -weight for atom, weight in self.terms.items()})

    def __sub__(self, other: Operand) -> Real:
        return self + -Real.of(other)

    def __rsub__(self, other: Operand) -> Real:
        return -self + other

    def _scaled(self, factor: fmpq) -> Real:
        terms = {atom: weight * factor for atom, weight in self.terms.items()} if factor else None
        return Real(self.constant * factor, terms)

    def __mul__(self, factor: Operand) -> Real:
        other = Real.of(factor)
        if not other.terms:
            return self._scaled(other.constant) if self.terms else Real(self.constant * other.constant)
        if self.is_rational:
            return other._scaled(self.constant)
        if len(self.terms) > 1 or len(other.terms) > 1 or self.constant or other.constant:
            return Real.of(Product(self, other))
        ((first, u),), ((second, v),) = self.terms.items(), other.terms.items()
        return first.times(second)._scaled(u * v)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Operand) -> Real:
        other = Real.of(divisor)
        if other.is_rational:
            return self._scaled(1 / other.constant)
        if len(other.terms) > 1 or other.constant:
            return self * Inverse(other)
        ((atom, weight),) = other.terms.items()
        return self._scaled(1 / weight) * atom.inverse()

    def ball(self, bits: int) -> arb:
        balls = [(atom.ball(bits), weight) for atom, weight in self.terms.items()]
        with precision(bits + SPARE_BITS):
            return sum((value * weight for value, weight in balls), arb(self.constant))

    def near(self, bits: int) -> arb | None:
        """A ball that aims only at an absolute radius of 2^-bits, if any of the atoms has such a ball."""
        quick = {atom: found for atom in self.terms if (found := atom.near(bits)) is not None}
        if not quick:
            return None
        rest = Real(self.constant, {atom: k for atom, k in self.terms.items() if atom not in quick}).ball(bits)
        with precision(bits + SPARE_BITS):
            return sum((found * self.terms[atom] for atom, found in quick.items()), rest)

    def nesting(self) -> int:
        """How many products, inverses and powers are nested inside."""
        return sum(atom.nesting() for atom in self.terms)

    def is_limited(self) -> bool:
        return any(atom.is_limited() for atom in self.terms)

    def exact_form(self) -> ExactForm | None:
        return _joint_form(self.terms)

    def solve(self) -> Real:
        """The exact value, made of a fraction and Gamma products. Needs an `exact_form`."""
        if self.is_rational:
            return self
        return total([self.constant, *(atom.solved()._scaled(k) for atom, k in self.terms.items())])

    def closed(self, budget: float) -> Real | None:
        """The exact value, if one is known that costs at most `budget`."""
        form = self.exact_form()
        return self.solve() if form and form.cost <= budget else None


def exact_if_affordable(values: Sequence[Real], exact: bool | None) -> list[Real]:
    """Values that are shown together: as fractions if all are affordable, and otherwise as they were.

    An irrational closed form is left for later: it can cancel badly, so decimals never come from it.
    """
    atoms = {atom for value in values for atom in value.terms}
    if exact is False or not atoms:
        return list(values)
    form = _joint_form(atoms)
    if exact and form is None:
        raise InputError("no exact form is known for these shapes; leave out exact=True to get decimals")
    if exact and form and form.cost > limits.EXACT_ON_REQUEST:
        raise LimitError("the exact value is too large to compute; leave out exact=True to get decimals")
    if not form or not (exact or (form.rational and form.cost <= limits.EXACT_BY_DEFAULT)):
        return list(values)
    with Progress("exact values", len(atoms)) as progress:
        for atom in atoms:
            atom.solved()
            progress.advance()
    solved = [value.solve() for value in values]
    return [new if new.is_rational else old for old, new in zip(values, solved)]


def total(parts: Iterable[Operand]) -> Real:
    constant = _ZERO
    terms: dict[Atom, fmpq] = {}
    for part in map(Real.of, parts):
        constant += part.constant
        for atom, weight in part.terms.items():
            terms[atom] = terms.get(atom, _ZERO) + weight
    return Real(constant, {atom: weight for atom, weight in terms.items() if weight})


def _joint_form(atoms: Iterable[Atom]) -> ExactForm | None:
    cost, is_rational = 0.0, True
    for atom in atoms:
        if (form := atom.exact_form()) is None:
            return None
        cost += form.cost
        is_rational &= form.rational
    return ExactForm(cost, is_rational)


class Integral(Atom):
    method = "integration"
    reach = 512
    most_bits = decimal_bits(limits.INTEGRAL_DIGITS)

    def inner(self) -> list[Real]:
        return []


class Routed(Integral):
    """An integral that learns which `IntegrationRule` serves only by trying them."""

    def integrate(self, bits: int) -> tuple[IntegrationRule, arb]:
        raise NotImplementedError

    def enclose(self, bits: int) -> arb:
        return self.once(bits, lambda: self.integrate(bits))[1]

    def rule(self, bits: int) -> IntegrationRule:
        return self.once(bits, lambda: self.integrate(bits))[0]


@dataclass(frozen=True)
class Product(Atom):
    left: Real
    right: Real

    def enclose(self, bits: int) -> arb:
        with precision(bits + SPARE_BITS):
            return self.left.ball(bits) * self.right.ball(bits)

    def exact_form(self) -> ExactForm | None:
        return _joint_form([*self.left.terms, *self.right.terms])

    def solve(self) -> Real:
        return self.left.solve() * self.right.solve()


@dataclass(frozen=True)
class Inverse(Atom):
    of: Real

    def enclose(self, bits: int) -> arb:
        with precision(bits + SPARE_BITS):
            return 1 / self.of.ball(bits)

    def exact_form(self) -> ExactForm | None:
        return self.of.exact_form()

    def solve(self) -> Real:
        return Real.of(1) / self.of.solve()


@dataclass(frozen=True)
class Power(Atom):
    """A positive base to any real power."""

    base: Real
    exponent: Real

    def enclose(self, bits: int) -> arb:
        with precision(bits + 60):
            return self.base.ball(bits) ** self.exponent.ball(bits)
