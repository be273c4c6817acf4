"""Long chains of arithmetic, such as a product of a thousand results, without deep recursion."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from flint import arb

from exactbeta.core.numbers.real import Atom, Real

_DEPTH = 8  # nested products that stay open to exact arithmetic; a longer closed form is unreadable


@dataclass(frozen=True, eq=False)
class Link(Atom):
    """A value that is known from here on only by its digits."""

    value: Real
    limit: float
    limited: bool

    def is_limited(self) -> bool:
        return self.limited

    def bit_limit(self) -> float:
        return self.limit

    def nesting(self) -> int:
        return 0

    def enclose(self, bits: int) -> arb:
        """The value's ball. Earlier links are enclosed first, oldest first, so that none has to recurse."""
        pending = [self]
        while pending:
            if waiting := [link for link in _links(pending[-1].value) if not link.has_ball(bits)]:
                pending += waiting
            elif (link := pending.pop()) is not self:
                link.ball(bits)
        return self.value.ball(bits)


def _links(value: Real) -> Iterator[Link]:
    for atom in value.terms:
        if isinstance(atom, Link):
            yield atom
        else:
            for inner in atom.inner():
                yield from _links(inner)


def _depth(value: Real) -> int:
    inner = [part for atom in value.terms if not isinstance(atom, Link) for part in atom.inner()]
    return 1 + max(map(_depth, inner)) if inner else 0


def limit_nesting(value: Real) -> Real:
    if _depth(value) <= _DEPTH:
        return value
    return Real.of(Link(value, min(atom.bit_limit() for atom in value.terms), value.is_limited()))
