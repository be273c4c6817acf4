"""The values of a program as notation: numbers, vectors and functions, within a limit on how much is written out."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from exactbeta.errors import InputError
from exactbeta.notation.evaluate import Scope
from exactbeta.notation.tree import Add, Expr, Frac, Mul, Pow, Sym, add, expr, mul, rewrite, walk

Item: TypeAlias = "Expr | list[Expr] | Function | Frozen"
Names: TypeAlias = "dict[str, Item]"

_STEPS = 20_000  # nodes written out for one page; a loop or a function can multiply them
_CONVERSIONS = {"float", "str", "nstr", "N", "S", "fractions", "mpf", "array", "list", "numeric", "evalf"}
TRANSPARENT = {*_CONVERSIONS, "simplify", "nsimplify", "expand", "factor"}
OPERATIONS: dict[type, Callable[[Expr, Expr], Expr]] = {
    ast.Add: lambda u, v: u + v,
    ast.Sub: lambda u, v: u - v,
    ast.Mult: lambda u, v: Mul((u, v)),
    ast.Div: Frac,
    ast.Pow: Pow,
}


class Untranslated(Exception):
    """A command that has no counterpart in notation."""


@dataclass(frozen=True)
class Function:
    parameters: list[str]
    body: list[ast.stmt]


@dataclass(frozen=True)
class Frozen:
    """SciPy's beta(a, b), whose methods are the density and the rest."""

    family: str
    parameters: tuple[Expr, ...]


class Vectors:
    def __init__(self) -> None:
        self._numbers: dict[Expr, Expr] = {}
        self._steps = 0

    def _written_out(self, tree: Expr) -> Expr:
        full = rewrite(tree, lambda part: self._numbers.get(part) if isinstance(part, Sym) else None)
        self._spend(sum(1 for _ in zip(walk(full), range(_STEPS))))
        return full

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _STEPS:
            raise Untranslated

    def _of_vectors(self, name: str, items: list[Item], options: Names) -> Item | None:
        """The functions that make or consume vectors, or only change a value's form."""
        match name.lower(), [*items, *options.values()]:
            case "c", elements:
                return [x for item in elements for x in self._vector(item)]
            case "sumproduct" | "dot", [first, second]:
                return add(self._vector(self._each(OPERATIONS[ast.Mult], [first, second])))
            case "sum" | "summe" | "somme" | "suma" | "fsum" | "prod", _:
                return (mul if name == "prod" else add)(x for item in items for x in self._vector(item))
            case "range" | "arange", [*start, stop] if len(start) < 2:
                return self._range(start[0] if start else expr(0), self._scalar(stop) - 1)
            case "fraction" | "rational", [top, bottom]:
                return self._each(Frac, [top, bottom])
            case "round" | "signif", [value, *_]:
                return value
        return items[0] if name in TRANSPARENT and items else None

    def _range(self, first: Item, last: Item) -> list[Expr]:
        low, high = self._whole(first), self._whole(last)
        self._spend(abs(high - low))
        return [expr(k) for k in range(low, high + 1)]

    def _whole(self, item: Item) -> int:
        try:
            return int(Scope().number(self._written_out(self._scalar(item))))
        except InputError:
            raise Untranslated from None

    def _ends(self, items: list[Item]) -> tuple[Expr, Expr]:
        ends = [x for item in items for x in self._vector(item)]
        if len(ends) < 2:
            raise Untranslated
        return ends[0], ends[1]

    def _each(self, operation: Callable[..., Expr], items: list[Item]) -> Item:
        """An operation on vectors works on each element."""
        lengths = {len(item) for item in items if isinstance(item, list)}
        if len(lengths) > 1:
            raise Untranslated
        if not lengths:
            return self._counted(operation(*map(self._scalar, items)))
        columns = [item if isinstance(item, list) else [self._scalar(item)] * min(lengths) for item in items]
        return [self._counted(operation(*row)) for row in zip(*columns)]

    def _counted(self, tree: Expr) -> Expr:
        self._spend(len(tree.terms) if isinstance(tree, Add) else sum(1 for _ in zip(walk(tree), range(_STEPS))) // 8)
        return tree

    def _scalar(self, item: Item) -> Expr:
        if not isinstance(item, Expr):
            raise Untranslated
        return item

    def _vector(self, item: Item) -> list[Expr]:
        if isinstance(item, list) and item:
            return item
        return [self._scalar(item)]
