"""The values of names on one page: the writer's definitions first, then the question's quantities, then custom."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import cast

from exactbeta.checker.meanings.arm_names import Tags
from exactbeta.checker.meanings.quantities import OF_ARMS, OF_RATES, Quantities
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.meanings.usual_letters import Letters, conventions
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError, LimitError
from exactbeta.model.expressions import functions
from exactbeta.notation.evaluate import BUILT_IN, Undefined, Unknown, shown
from exactbeta.notation.kernels import Value
from exactbeta.notation.tree import (
    PI,
    Add,
    Call,
    Chain,
    Expr,
    Frac,
    Mul,
    Neg,
    Num,
    Over,
    Pow,
    Sym,
    call,
    children,
    rewrite,
)

INDICES = tuple(map(Sym, "jki"))
VARIABLES = tuple(map(Sym, "xytuθpvzw"))
ANSWER = Sym("P")
_ABBREVIATIONS = {
    Sym("h"): call("h", *map(Sym, "abcd")),
    Sym("B"): call("B", *map(Sym, "ab")),
    Sym("μ"): call("betamean", *map(Sym, "ab")),
    Sym("σ"): call("betastd", *map(Sym, "ab")),
}
_OPERATIONS = Num, Neg, Add, Mul, Frac, Pow
_DEEPEST = 12  # names defined through other names


class Meanings(Quantities):
    def __init__(self, setting: Setting, tags: Tags, priors: Sequence[Shapes] = ()) -> None:
        super().__init__(setting, tags)
        self.priors = list(priors)
        self.auxiliary: list[Shapes] = []
        """The distributions of the writer's own variables, such as 1 − X."""
        self.definitions: dict[Expr, Expr] = {}
        self.promised: dict[Expr, Expr] = {}
        """Names that are defined further down the page."""
        self.errors: dict[Expr, Real] = {}
        """How far each name or decimal is known to be from what it stands for."""
        self._values: dict[Expr, Real] = {}
        self._open: list[Expr] = []
        self._is_arithmetic: dict[int, tuple[Expr, bool]] = {}  # by id, with the node so that the id stays its own
        self._arithmetic: dict[Expr, Value] = {}

    def is_arithmetic(self, node: Expr) -> bool:
        """Whether the node has only numbers, so that no name can change its value."""
        if (known := self._is_arithmetic.get(id(node))) is None:
            is_fixed = isinstance(node, _OPERATIONS) or (isinstance(node, Call) and node.name in BUILT_IN)
            known = self._is_arithmetic[id(node)] = node, is_fixed and all(map(self.is_arithmetic, children(node)))
        return known[1]

    def value(self, node: Expr) -> Value:
        """Arithmetic is worked out once, since a page repeats it and each formula is looked at several times."""
        if not self.is_arithmetic(node):
            return super().value(node)
        self.spend(1)
        if (value := self._arithmetic.get(node)) is None:
            value = self._arithmetic[node] = super().value(node)
        return value

    @cached_property
    def conventions(self) -> list[Letters]:
        return conventions(self.setting, self.tags, self.priors)

    @contextmanager
    def supposing(self, setting: Setting | None) -> Iterator[None]:
        """Within this block, the rates are those of another setting."""
        true, self.setting = self.setting, setting or self.setting
        try:
            yield
        finally:
            self.setting = true

    def define(self, name: Expr, meaning: Expr) -> None:
        """A name with a value keeps it, whatever becomes of the names that it was worked out from."""
        general = isinstance(name, Sym) and Sym(name.sub) in INDICES
        if general:
            for old in [x for x in self.definitions if isinstance(x, Sym) and x.name == getattr(name, "name", "")]:
                self.forget(old)
        try:
            value = None if general or self.unknowns(meaning) or _has_parameters(name) else self.real(meaning)
        except (Unknown, Undefined):
            value = None
        self.forget(name)
        self.definitions[name] = meaning
        if value is not None:
            self._values[name] = value

    def forget(self, name: Expr) -> None:
        for table in (self.definitions, self.promised, self._values, self.errors):
            table.pop(name, None)

    def has_value(self, name: Sym) -> bool:
        return name in self._values or super().has_value(name)

    def meaning(self, node: Sym) -> Expr | None:
        if node in self.bound or node in self._values:
            return None
        return self.definitions.get(node) or self.promised.get(node)

    def error(self, node: Expr) -> Real | None:
        if isinstance(node, Num) and self.setting.gives(node):
            return Real.of(0)
        return None if node in self.bound else self.errors.get(node)

    def general_term(self, node: Sym) -> Sym | None:
        """The t_j of which this t₃ is an instance."""
        terms = (Sym(node.name, index.name) for index in INDICES)
        return (
            next((t for t in terms if t in self.definitions), None)
            if node.sub.isdigit() and len(node.sub) < 12
            else None
        )

    def symbol(self, node: Sym) -> Value:
        if node in self._values:
            return self._values[node]
        if Sym(node.sub) in self.bound and node not in self.definitions:
            return self.symbol(Sym(node.name, str(self.number(Sym(node.sub)))))
        if node in self.definitions:
            return self._through(node, self.definitions[node], {})
        if general := self.general_term(node):
            return self._through(general, self.definitions[general], {Sym(general.sub): Real.of(int(node.sub))})
        if node == self.setting.label:
            return self.setting.answer
        if self.is_function(node):
            return self.function(Call(node.name, (Sym("x"),), node.sub))
        return self._by_custom(node)

    def _by_custom(self, node: Sym) -> Value:
        if (value := self.of_arm(node)) is not None:
            return value
        if node in self.promised:
            return self._through(node, self.promised[node], {})
        if node in self.conventions[0]:
            return Real.of(self.conventions[0][node])
        if node in _ABBREVIATIONS:
            return self.value(_ABBREVIATIONS[node])
        return self.setting.answer if node in (ANSWER, Sym("p"), Sym("q")) else super().symbol(node)

    def is_function(self, node: Sym) -> bool:
        """Whether this is a function written without its argument, as in f F."""
        if node in self.definitions:
            return False
        return bool(self._head(node.name, node.sub, 1)) or (node.name in ("f", "F") and node.sub in (*self.tags, ""))

    def is_own_function(self, node: Expr) -> bool:
        """Whether this calls a function that the writer has defined, rightly or not."""
        return isinstance(node, Call) and self._head(node.name, node.sub, len(node.args)) is not None

    def _head(self, name: str, sub: str, count: int) -> Call | None:
        heads = (x for x in self.definitions if isinstance(x, Call) and x.name == name and _has_parameters(x))
        return next((x for x in heads if (x.sub, len(x.args)) == (sub, count)), None)

    def _through(self, name: Expr, meaning: Expr, values: dict[Sym, Value]) -> Value:
        if name in self._open or len(self._open) > _DEEPEST:
            raise Unknown(f"{shown(name)} is defined in terms of itself, or through too many other names")
        self._open.append(name)
        try:
            return self.value_with(meaning, values)
        finally:
            self._open.pop()

    def function(self, node: Call) -> Value:
        try:
            return self._function(node)
        except (Unknown, Undefined, LimitError):
            raise
        except InputError as error:
            raise Unknown(f"{shown(node)} has no value here: {error}") from None

    def _function(self, node: Call) -> Value:
        if node in self.definitions:
            return self._values[node] if node in self._values else self._through(node, self.definitions[node], {})
        if node.name not in OF_RATES and (head := self._head(node.name, node.sub, len(node.args))):
            values = {name: self.value(x) for name, x in zip(head.args, node.args) if isinstance(name, Sym)}
            return self._through(head, self.definitions[head], values)
        if node.name in OF_RATES and (spelled := rewrite(node, self.derived)) != node:
            return super().function(cast(Call, spelled))
        scalar = Sym(node.name, node.sub)
        if len(node.args) == 1 and scalar in self._values and node.name not in (*OF_RATES, "f", "F", "Q"):
            return self.value(Mul((scalar, node.args[0])))
        return super().function(node)

    def derived(self, name: Expr) -> Expr | None:
        """What the writer has made of the rates under this name, as in U = 1 − X or M = max(Y, Z)."""
        meaning = self.definitions.get(name) if isinstance(name, Sym) and name not in self._values else None
        if meaning is None or isinstance(meaning, Sym) or name in self.bound:
            return None
        parts = self.unknowns(meaning)
        return meaning if parts and name not in parts and all(self.arm_of(x) is not None for x in parts) else None

    def unknowns(self, node: Expr, depth: int = 0) -> set[Sym]:
        """The symbols that have no value, even by custom."""
        found: set[Sym] = set()
        for symbol in self.symbols(node):
            meaning = self.definitions.get(symbol) or self.promised.get(symbol)
            if symbol in self.bound or symbol in self._values or Sym(symbol.sub) in INDICES:
                continue
            if meaning is not None and symbol not in VARIABLES[:2]:
                found |= self.unknowns(meaning, depth + 1) if depth < 3 else set()
            elif self.is_function(symbol):
                found |= set() if isinstance(node, Over) else {Sym("x")}
            elif not self._is_customary(symbol):
                found.add(symbol)
        return found

    def _is_customary(self, name: Sym) -> bool:
        quantity = name.name in OF_ARMS and name.sub in self.tags and self.setting.arms > 1
        flag = len(name.name) > 1 and functions.is_flag(name)
        usual = flag or name in (PI, ANSWER, self.setting.label, *_ABBREVIATIONS, Sym("q"))
        return quantity or usual or name in self.conventions[0] or self.general_term(name) is not None

    def symbols(self, node: Expr) -> set[Sym]:
        """The free symbols, without the rates inside P(…) and the keywords of a call."""
        if isinstance(node, Sym):
            return {node}
        if self.is_arithmetic(node) or node in self._values:
            return set()
        if isinstance(node, Over) and node.limits:
            return (self.symbols(node.body) - {node.variable}).union(*map(self.symbols, node.limits))
        if isinstance(node, Chain) and node.signs in (("=",), ("|",)):
            return self.symbols(node.members[node.signs == ("=",)])
        inner = set().union(*map(self.symbols, children(node)))
        if isinstance(node, Call) and node.name in OF_RATES:
            letters = {name for name in inner if len(name.name) == 1 and name.name.islower()}
            return {name for name in letters if self.arm_of(name) is None and self.derived(name) is None}
        return inner


def _has_parameters(name: Expr) -> bool:
    return isinstance(name, Call) and name.name not in OF_RATES and all(isinstance(x, Sym) for x in name.args)
