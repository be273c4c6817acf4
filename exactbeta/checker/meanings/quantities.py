"""The question's quantities, as working refers to them: densities, CDFs, probabilities and means."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from exactbeta.checker.meanings import counts
from exactbeta.checker.meanings.arm_names import Tags, tag_of
from exactbeta.checker.meanings.setting import Setting, mentions
from exactbeta.core.numbers.real import Real, total
from exactbeta.model.expressions import functions
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.model.expressions.slots import is_indicator
from exactbeta.notation.evaluate import Unknown, shown, sign
from exactbeta.notation.kernels import Value
from exactbeta.notation.tree import (
    PI,
    Call,
    Chain,
    Expr,
    Num,
    Sym,
    call,
    children,
    expr,
    free_symbols,
    integral,
    mul,
    substituted,
    walk,
)

OF_RATES = ("P", "E", "Var", "sd", "mode", "median", "pdf", "cdf", "quantile", "predictive", "best", "loss")
"""Functions whose arguments hold rates, and not numbers."""
OF_ARMS = {"q": "q", "m": "m", "r": "r", "L": "L", "μ": "m", "θbar": "m"}
"""Names that take an arm as their subscript, each with the letter that we use for the same quantity."""


class Quantities(Evaluator):
    def __init__(self, setting: Setting, tags: Tags) -> None:
        super().__init__()
        self.setting, self.tags = setting, tags
        self.bound = {symbol: Real.of(value) for symbol, value in setting.given.items()}
        self.counts: dict[Expr, Expr] = {}
        """The distribution of each count that the writer introduces."""
        self.rates: set[Sym] = set()
        """The names that the writer gives a Beta distribution."""

    def sign(self, value: Real) -> int:
        """In working, two forms of one value are common, so what cannot be told from zero counts as zero."""
        return sign(value)

    def has_value(self, name: Sym) -> bool:
        return name in self.bound or name == PI

    def arm_of(self, name: Sym) -> int | None:
        """The rate that a symbol inside P(…) or E[…] stands for."""
        if name in (*self.setting.names.symbols, PI) and self.setting.arms == 1:
            return 0
        if self.has_value(name):
            return None
        if self.setting.arms == 1:
            counted = self.setting.futures and name.name not in "θp"
            return None if counted or (name.name in "abcdnkjixt" and len(name.name) == 1) else 0
        plain_name = not name.sub and name.name not in "xyz"
        return self.tags.get(tag_of(name)) if plain_name or name in self.rates or name.name in "θpπμXYλφρ" else None

    def of_arm(self, node: Sym) -> Real | None:
        """q_A, m_A, r_A or L_A."""
        if node.name not in OF_ARMS or node.sub not in self.tags or self.setting.arms == 1:
            return None
        return self.solved(self.setting.of_arm(OF_ARMS[node.name], self.tags[node.sub]))

    def function(self, node: Call) -> Value:
        if (value := functions.value_of(node, self)) is not None:
            return value
        if node.name in ("f", "p", "π") and _is_posterior_density(node):
            return self._distribution(Call("f", (children(node.args[0])[0],), node.sub))
        if node.name in ("f", "F") and len(node.args) == 1:
            return self._distribution(node)
        if node.name == "Q" and len(node.args) == 1 and self.setting.arms:
            return self.value(call("quantile", self.setting.names.symbols[self.tags.get(node.sub, 0)], *node.args))
        if node.name == "others" and node.sub in self.tags:
            arms = {arm: tag for tag, arm in self.tags.items() if arm != self.tags[node.sub]}
            return self.value(mul(Call("F", node.args, tag) for tag in arms.values()))
        node = self._unconditioned(node)
        return self.value(terms) if (terms := counts.probability(node, self.counts)) else self._quantity(node)

    def _distribution(self, node: Call) -> Value:
        """A density or a CDF. Without a subscript, f is the first rate's and F the second's."""
        order = self.setting.order
        if not order or (self.setting.is_composed and len(order) > 1 and not node.sub):
            return super().function(node)
        usual = order[0 if node.name == "f" else min(1, len(order) - 1)]
        arm = self.tags.get(node.sub) if node.sub and len(order) > 1 else usual
        if arm is None or not self.setting.has_density(arm):
            return super().function(node)
        x, of = functions.point(self, node.args[0]), self.density if node.name == "f" else self.cdf
        return reduce(
            self.plus, [self.times(weight, of(*shapes, x)) for weight, shapes in self.setting.components(arm)]
        )

    def _unconditioned(self, node: Call) -> Call:
        """Every rate is already given the data. Given X = x, x takes the place of X."""
        match node.args:
            case (Chain((event, Chain((Sym() as rate, value), ("=",))), ("|",)),) if self._is_rate(rate):
                return replace(node, args=(substituted(event, rate, value),))
            case (Chain((event, given), ("|",)),) if not any(map(self._is_rate, free_symbols(given))):
                return replace(node, args=(event,))
        return node

    def _is_rate(self, name: Sym) -> bool:
        if self.setting.arms == 1:
            return name.name in ("θ", "p") or name in self.setting.names.symbols
        return self.arm_of(name) is not None

    def _quantity(self, node: Call) -> Value:
        """P(…), E[…] and their like, by way of the reader of QUESTION text."""
        arms = {name: arm for name in free_symbols(node) if (arm := self.arm_of(name)) is not None}
        if node == self.setting.label and all(self.setting.names.symbols[arm] == x for x, arm in arms.items()):
            return self.setting.answer
        if self.setting.is_path and node.name == "P" and node.args[0] in arms:  # the chance of going to that arm
            return self.solved(self.setting.of_arm("r", *arms.values()))
        if node.name not in OF_RATES and not arms and not mentions(node, "Beta"):
            return super().function(node)
        if len(set(arms.values())) < len(arms):  # two names are two variables, though both look like one arm
            return super().function(node)
        if any(" " in name.name for name in free_symbols(node)) or (node.name == "P" and _is_outcome(node, self)):
            return super().function(node)
        match node.name, node.args:
            case "P", (Chain((x, y), (way,)),) if way != "=" and (tail := self._tail(x, way, y, arms)) is not None:
                return tail
            case "E", (body,) if len(arms) == 1 and self._has_own_function(body):
                return self._as_integral(body, *arms.popitem())
        future = {name for name in free_symbols(node) - arms.keys() if not self.has_value(name)}
        return self.solved(self.setting.asked(node, arms, future - set(map(Sym, "ijkn")), self).value)

    def _tail(self, x: Expr, way: str, y: Expr, arms: dict[Sym, int]) -> Value | None:
        """P(Y < x), where x is a variable and so perhaps is being integrated over."""
        rate, bound, below = (x, y, way in "<≤") if x in arms else (y, x, way in ">≥")
        if (
            not isinstance(rate, Sym)
            or len(arms) != 1
            or rate not in arms
            or not free_symbols(bound) & self.bound.keys()
        ):
            return None
        cdf = call("F", bound, sub=next(tag for tag, arm in self.tags.items() if arm == arms[rate]))
        return self.value(cdf if below else 1 - cdf)

    def _has_own_function(self, body: Expr) -> bool:
        """Whether it uses a density, a CDF or a function of the writer's, which only this scope can read."""
        named = [x for x in walk(body) if isinstance(x, Call) and not is_indicator(x)]
        return any((len(x.name) == 1 or x.sub) and x.name not in "√ΓBC!EP" for x in named)

    def _as_integral(self, body: Expr, name: Sym, arm: int) -> Real:
        """E[g(X)] = ∫ g(x) f(x) dx + Σ g(p) P(X = p)."""
        parts = [(w, integral(name, body * call("dbeta", name, *ab))) for w, ab in self.setting.components(arm)]
        parts += [(w, substituted(body, name, expr(p))) for w, p in self.setting.masses(arm)]
        if not parts:
            raise Unknown(f"the mean of {shown(body)} cannot be found for this rate")
        return total(self.real(part) * weight for weight, part in parts)


def _is_posterior_density(node: Call) -> bool:
    match node.args:
        case (Chain((Sym("θ" | "p"), _), ("|",)),):
            return True
    return False


def _is_outcome(node: Call, scope: Quantities) -> bool:
    """Whether this is P(Y = 1), P(K > 4) or P(success), which is about patients and not about a rate."""
    match node.args:
        case (Chain((Sym(), Num("0" | "1")), ("=",)),):
            return scope.setting.patients is None and not any(map(scope.setting.masses, range(scope.setting.arms)))
        case (Chain((Sym(), Num(digits)), (_,)),) if digits.isdigit() and digits not in "01":
            return scope.setting.patients is None
    return isinstance(node.args[0], Sym)
