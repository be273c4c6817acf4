"""The notation tree. It records what is written, so nothing is simplified or reordered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Any, TypeAlias

from flint import fmpq, fmpz

Term: TypeAlias = "Expr | int | Fraction | fmpz | fmpq"


@dataclass(frozen=True, slots=True)
class Expr:
    def __add__(self, other: Term) -> Expr:
        return add([self, other])

    def __radd__(self, other: Term) -> Expr:
        return add([other, self])

    def __sub__(self, other: Term) -> Expr:
        return add([self, Neg(expr(other))])

    def __rsub__(self, other: Term) -> Expr:
        return add([other, Neg(self)])

    def __neg__(self) -> Expr:
        return Neg(self)

    def __mul__(self, other: Term) -> Expr:
        return mul([self, other])

    def __rmul__(self, other: Term) -> Expr:
        return mul([other, self])

    def __truediv__(self, other: Term) -> Expr:
        return Frac(self, expr(other))

    def __rtruediv__(self, other: Term) -> Expr:
        return Frac(expr(other), self)

    def __pow__(self, other: Term) -> Expr:
        return Pow(self, expr(other))


@dataclass(frozen=True, slots=True)
class Num(Expr):
    """digits × 10^exponent. The digits may hold a point, which fixes the precision that was written."""

    digits: str
    exponent: int = 0
    percent: bool = False
    cut_short: bool = False
    """Whether dots follow, as in 0.7571…"""


@dataclass(frozen=True, slots=True)
class Sym(Expr):
    name: str
    sub: str = ""


@dataclass(frozen=True, slots=True)
class Neg(Expr):
    of: Expr


@dataclass(frozen=True, slots=True)
class Add(Expr):
    terms: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Mul(Expr):
    factors: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Frac(Expr):
    top: Expr
    bottom: Expr


@dataclass(frozen=True, slots=True)
class Pow(Expr):
    base: Expr
    exponent: Expr


@dataclass(frozen=True, slots=True)
class Call(Expr):
    """A function. B, Γ, C (binomial), ! and √ have their usual meaning; a scope supplies the others."""

    name: str
    args: tuple[Expr, ...]
    sub: str = ""


@dataclass(frozen=True, slots=True)
class Over(Expr):
    """An operator that binds a variable: Σ, ∏, ∫, "[" for a difference of end values, or "d" for a derivative."""

    operator: str
    variable: Sym
    body: Expr
    limits: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Chain(Expr):
    """members[0] signs[0] members[1] …, where a sign is one of = ≈ < > ≤ ≥ ~ or a word such as "and"."""

    members: tuple[Expr, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Blank(Expr):
    """A leaf that a higher layer fills with something other than notation, such as a rate."""


ONE, ZERO = Num("1"), Num("0")
PI = Sym("π")


def expr(x: Term) -> Expr:
    if isinstance(x, Expr):
        return x
    if x.numerator < 0:
        return Neg(expr(-x))
    top = Num(str(fmpz(x.numerator)))
    return top if x.denominator == 1 else Frac(top, Num(str(fmpz(x.denominator))))


def add(terms: Iterable[Term]) -> Expr:
    flat = [t for term in map(expr, terms) for t in (term.terms if isinstance(term, Add) else [term])]
    return Add(tuple(flat)) if len(flat) > 1 else flat[0] if flat else ZERO


def mul(factors: Iterable[Term]) -> Expr:
    flat = [f for factor in map(expr, factors) for f in (factor.factors if isinstance(factor, Mul) else [factor])]
    return Mul(tuple(flat)) if len(flat) > 1 else flat[0] if flat else ONE


def product(*factors: Term) -> Expr:
    """A product as one would write it, without factors of 1."""
    return mul(factor for factor in map(expr, factors) if factor != ONE)


def power(base: Term, exponent: Term) -> Expr:
    """A power as one would write it, without exponents of 0 or 1."""
    exponent = expr(exponent)
    return ONE if exponent == ZERO else expr(base) if exponent == ONE else Pow(expr(base), exponent)


def call(name: str, *args: Term, sub: str = "") -> Expr:
    return Call(name, tuple(map(expr, args)), sub)


def chain(first: Term, *rest: Term | str) -> Chain:
    """chain(x, y, "≈", z) is x = y ≈ z. A member that repeats the one before it is left out."""
    members, signs, sign = [expr(first)], [], "="
    for item in rest:
        if isinstance(item, str):
            sign = item
            continue
        if sign not in "=≈" or expr(item) != members[-1]:
            members.append(expr(item))
            signs.append(sign)
        sign = "="
    return Chain(tuple(members), tuple(signs))


def summation(index: Sym, low: Term, high: Term, body: Term) -> Expr:
    return Over("Σ", index, expr(body), (expr(low), expr(high)))


def integral(variable: Sym, body: Term, low: Term = 0, high: Term = 1) -> Expr:
    return Over("∫", variable, expr(body), (expr(low), expr(high)))


def children(node: Expr) -> tuple[Expr, ...]:
    parts = _PARTS.get(type(node))
    return parts[0](node) if parts else ()


def walk(node: Expr) -> Iterator[Expr]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if parts := _PARTS.get(type(node)):
            pending += parts[0](node)[::-1]


def rewrite(node: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """Replace each outermost part for which `change` offers something."""
    if (new := change(node)) is not None:
        return new
    if not (parts := _PARTS.get(type(node))):
        return node
    return parts[1](node, tuple([rewrite(child, change) for child in parts[0](node)]))


# For each kind of node that has children: those children, and a like node with others in their place.
_PARTS: dict[type, tuple[Callable[[Any], tuple[Expr, ...]], Callable[[Any, tuple[Expr, ...]], Expr]]] = {
    Neg: (lambda x: (x.of,), lambda x, new: Neg(*new)),
    Add: (attrgetter("terms"), lambda x, new: Add(new)),
    Mul: (attrgetter("factors"), lambda x, new: Mul(new)),
    Frac: (attrgetter("top", "bottom"), lambda x, new: Frac(*new)),
    Pow: (attrgetter("base", "exponent"), lambda x, new: Pow(*new)),
    Call: (attrgetter("args"), lambda x, new: Call(x.name, new, x.sub)),
    Over: (lambda x: (x.body, *x.limits), lambda x, new: Over(x.operator, x.variable, new[0], new[1:])),
    Chain: (attrgetter("members"), lambda x, new: Chain(new, x.signs)),
}


def is_numeral(node: Expr) -> bool:
    """Whether a formula is only a number as one would write it down: 3, −0.25, 76% or 53/70."""
    if isinstance(node, Neg):
        return is_numeral(node.of)
    return isinstance(node, Num) or (isinstance(node, Frac) and all(isinstance(x, Num) for x in children(node)))


def substituted(node: Expr, old: Expr, new: Expr) -> Expr:
    return rewrite(node, lambda part: new if part == old else None)


def free_symbols(node: Expr) -> set[Sym]:
    found, pending = set(), [node]
    while pending:
        if isinstance(node := pending.pop(), Sym):
            found.add(node)
        elif isinstance(node, Over) and node.limits:
            found |= free_symbols(node.body) - {node.variable}
            pending += node.limits
        elif parts := _PARTS.get(type(node)):
            pending += parts[0](node)
    return found
