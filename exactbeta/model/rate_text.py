"""Rates, events and formulas as text, such as "Beta(3,2) > Beta(2,3) + 1/10"."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator, Mapping
from typing import Self, TypeAlias

from exactbeta import limits
from exactbeta.core.numbers.conversions import HALF, Number
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.model import questions as q
from exactbeta.model.distribution_text import MAKERS, Distributions
from exactbeta.model.expressions.slots import Constant, as_number, has_rates, is_condition, joined
from exactbeta.model.marginals import Basis
from exactbeta.model.names import written
from exactbeta.model.questions.composite import check_size
from exactbeta.model.rates import usual_forms
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.rates.uncertain import Function, Uncertain
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result
from exactbeta.model.text_words import parse_words
from exactbeta.notation import printers
from exactbeta.notation.evaluate import Scope, Unknown, shown
from exactbeta.notation.tree import (
    ONE,
    PI,
    Add,
    Blank,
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
    add,
    call,
    expr,
    free_symbols,
    mul,
    rewrite,
    walk,
)
from exactbeta.reading.values.inputs import Shape, is_symbolic

Meaning: TypeAlias = Uncertain | q.Proposition | Answer | SummaryTable | Expr
"""What a name or a part of the text stands for. A formula that has no rate in it stays a tree, with held leaves."""

_PRIORS: dict[str, tuple[Number, Number]] = {"uniform": (1, 1), "jeffreys": (HALF, HALF)}
_E = Sym("e")


def read_prior(prior: object) -> Beta | Mixture:
    if isinstance(prior, Beta | Mixture):
        return prior
    if isinstance(prior, str) and (shapes := _PRIORS.get(prior.strip().lower())):
        return Prior(*shapes)
    if isinstance(prior, str) and "(" in prior:
        return read_rate(prior)
    raise InputError(f'the prior must be "uniform", "jeffreys" or a Beta such as Beta(2, 2), not {quoted(prior)}')


def read_rate(text: str) -> Beta | Mixture:
    """A distribution, such as Beta(1, 1). It may be called θ or p, but a name that could be an arm's is refused."""
    node = parse_words(text)
    if isinstance(node, Chain):
        if len(node.members) > 2 or node.members[0] not in (Sym("θ"), Sym("p")) or node.signs[0] not in "~=":
            raise InputError(f"{quoted(text)} has more than a distribution; give only that, as in Beta(1, 1)")
        node = node.members[1]
    rate = RateReader({}).meaning(node)
    if not isinstance(rate, Beta | Mixture):
        raise InputError(f"{quoted(text)} is not a distribution such as Beta(1, 1)")
    return rate


def calls(node: Expr, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


@contextlib.contextmanager
def remedies_in_text() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.reword_for_text()
        raise


class RateReader(Distributions):
    """Builds from a tree the same objects that Python's operators would."""

    remedy = "give a number in its place"
    """For a name that has no value."""
    takes_symbols = False
    outer: Scope | None = None
    """If there is one, it gives every part that has no rate in it its value."""

    def __init__(self, named: Mapping[Sym, Meaning]) -> None:
        self.named = dict(named)
        self.definitions: dict[Sym, Expr] = {}
        """These are worked out on first use, since one may depend on the variable of a sum or of a search."""
        self._within: tuple[RateReader, Sym] | None = None
        self._open: list[Sym] = []

    def supposing(self, variable: Sym, value: Expr) -> Self:
        """A reader for which one more name has a value."""
        inner = copy.copy(self)
        inner.named, inner._within = {variable: value}, (self, variable)
        return inner

    def letters(self, node: Expr) -> set[Sym]:
        """The names in a tree, and those in their definitions."""
        found: set[Sym] = set()
        pending = free_symbols(node)
        while pending:
            found |= pending
            pending = {x for name in pending & self.definitions.keys() for x in free_symbols(self.definitions[name])}
            pending -= found
        return found

    def lookup(self, name: Sym) -> Meaning | None:
        if name in self.named:
            return self.named[name]
        if self._within and self._within[1] not in self.letters(name):
            return self._within[0].lookup(name)
        if name not in self.definitions:
            return None
        if name in self._open or len(self._open) > limits.NESTING // 4:
            raise InputError(f"{shown(name)} is defined by itself, or through too many names; use a new name for each")
        self._open.append(name)
        try:
            self.named[name] = found = self.meaning(node := self.definitions[name])
        finally:
            self._open.pop()
        if isinstance(found, Rate) and isinstance(node, Call) and (node.name != "posterior" or node.args[1:]):
            found.name = printers.as_text(name)
        return found

    def called(self, node: Call) -> Meaning | None:
        """What a call stands for, unless it is plain mathematics."""
        if node.name == "future" and len(node.args) == 2:
            rate, patients = self.rate(node.args[0]), self.shape(node.args[1])
            return (
                Function(call("future", rate.held(), *written(patients)))
                if is_symbolic(patients)
                else rate.future(patients)
            )
        return self.made(node) if node.name in MAKERS else None

    def is_call(self, node: Expr) -> bool:
        """Whether `called` gives it a meaning."""
        return calls(node, "future", *MAKERS)

    def is_uncertain(self, node: Expr) -> bool:
        return any(
            isinstance(self.lookup(x), Uncertain) if isinstance(x, Sym) else calls(x, *MAKERS) for x in walk(node)
        )

    def _whole(self, node: Expr) -> Meaning | None:
        if isinstance(node, Sym):
            return self.lookup(node)
        return self.called(node) if isinstance(node, Call) else None

    def meaning(self, node: Expr) -> Meaning:
        if (found := self._whole(node)) is not None:
            return found
        check_size(tree := self.held(node))
        if not has_rates(tree):
            return tree
        return usual_forms.event(tree) if is_condition(tree) else Function(tree)

    def held(self, node: Expr) -> Expr:
        """The tree, with leaves that hold its rates and the answers to its questions."""
        return rewrite(node, self._leaf)

    def _leaf(self, node: Expr) -> Expr | None:
        if self.outer and not isinstance(node, Num) and not is_condition(node) and not self.is_uncertain(node):
            return Constant(self.outer.real(node))
        if isinstance(node, Num | Add | Mul | Frac | Neg):
            return None
        match node, self._whole(node):
            case _, Expr() as tree:
                return tree
            case _, Uncertain() | q.Proposition() | Result() as found:
                return found.held()
            case _, found if found is not None:
                raise Unknown(
                    f"{shown(node)} is several values, and one is needed; "
                    "ask for one of them, as in quantile(X, 0.025) or P(X > max(Y, Z))"
                )
            case Pow(base, exponent), _ if base == _E and self.lookup(_E) is None:
                return call("exp", self.held(exponent))
            case Call("Φ", (x, mean, sd)), _:
                return self._pnorm(x, mean, sd)
            case Sym() as name, _:
                return call("exp", ONE) if name == _E else self._symbol(name)
            case Over() as over, _:
                return self._over(over)
            case Chain(members, ("and" | "or" as word, *_)), _:
                return self._joined(word, members)
            case Chain(_, signs), _ if not set(signs) <= set("<>≤≥=≠"):
                raise Unknown(f"{shown(node)} is not a value or a comparison; a condition follows | in P, mean or sd")
        return None

    def _pnorm(self, x: Expr, mean: Expr, sd: Expr) -> Expr:
        """R's pnorm(x, mean, sd), as Φ of a z score."""
        if any(map(is_condition, (x, mean, sd))):
            raise Unknown("pnorm takes no names here; give x, the mean and the sd, as in pnorm(0.5, 0.4, 0.1)")
        if self._number_of(as_number(Chain((self.formula(sd), expr(0)), ("≤",)))):
            raise InputError(f"the sd in pnorm must be positive, but it is {shown(sd)}")
        return call("Φ", self.held((x - mean) / sd))

    def _symbol(self, name: Sym) -> Sym:
        """A capital is meant as a rate, and so is never taken for a symbol."""
        if name == PI or (self.takes_symbols and len(name.name) == 1 and (name.name.islower() or name.name == "N")):
            return name
        raise self.unknown(name)

    def unknown(self, name: Sym) -> Unknown:
        if name.name.lower() in ("inf", "infinity", "∞"):
            return Unknown("infinity cannot be used here; give a finite number")
        return Unknown(f"{shown(name)} has no value here; {self.remedy}")

    def _joined(self, word: str, members: tuple[Expr, ...]) -> Expr:
        """A later condition need have no meaning, if those before it settle the matter."""
        conditions: list[Expr] = []
        for member in members:
            try:
                conditions.append(self.condition(member))
            except InputError as error:
                if isinstance(error, Unknown) or not conditions or has_rates(before := joined(word, *conditions)):
                    raise
                if bool(self._number_of(as_number(before))) != (word == "or"):
                    raise
                break
        return joined(word, *conditions)

    def _over(self, node: Over) -> Expr:
        """A sum of answers is written out term by term."""
        parts = [node.body, *(self.definitions[x] for x in self.letters(node.body) & self.definitions.keys())]
        if node.operator not in "Σ∏" or not any(self.is_call(x) for part in parts for x in walk(part)):
            body = self.supposing(node.variable, node.variable).held(node.body)
            return Over(node.operator, node.variable, body, tuple(map(self.held, node.limits)))
        low, high = map(self.number, node.limits)
        if not isinstance(low, int) or not isinstance(high, int):
            raise InputError("a sum runs between whole numbers, and these limits are not")
        terms, size = [], 0
        for k in range(low, high + 1):
            terms.append(self.supposing(node.variable, expr(k)).held(node.body))
            size += sum(1 for _ in walk(terms[-1]))
            if max(size, high - low) > limits.FORMULA_NODES // 4:
                raise LimitError("this sum of answers has too many terms; ask for a range, as in P(future(X, n) <= k)")
        return add(terms) if node.operator == "Σ" else mul(terms)

    def formula(self, node: Expr) -> Expr:
        """The held tree of something that has to be one value."""
        if has_rates(tree := self.held(node)) or is_condition(tree):
            raise Unknown(f"{shown(node)} is not a number, which it must be here; use a summary such as mean(X)")
        return tree

    def _number_of(self, tree: Expr) -> Number:
        if isinstance(tree, Num) and tree == Num(tree.digits[:18]) and tree.digits.isdigit():
            return int(tree.digits)
        from exactbeta.model.expressions.evaluator import Evaluator

        if letters := free_symbols(tree) - {PI}:
            raise self.unknown(min(letters, key=str))
        if not any(isinstance(x, Blank) for x in walk(tree)):
            return Evaluator().number(tree)
        if (whole := q.Calculation.of(tree)).basis is Basis.SYMBOLS:
            raise Unknown("a formula in symbols stands where a number is needed; give the symbols values")
        return Evaluator(whole.answers).number(whole.tree)

    def number(self, node: Expr) -> Number:
        return self._number_of(self.formula(node))

    def shape(self, node: Expr) -> Shape:
        tree = self.formula(node)
        if not isinstance(tree, Num) and (whole := q.Calculation.of(tree)).basis is Basis.SYMBOLS:
            if dummies := [x for x in whole.symbols if self.lookup(x) == x]:
                raise Unknown(f"only pdf and cdf can depend on {shown(dummies[0])} in an integral; ask for a mean")
            return whole.formula()
        return self._number_of(tree)

    def rate(self, node: Expr) -> Rate:
        if not isinstance(found := self.uncertain(node), Rate):
            raise Unknown(f"{shown(node)} is not a rate such as Beta(5, 3)")
        return found

    def uncertain(self, node: Expr) -> Uncertain:
        if not isinstance(found := self.meaning(node), Uncertain):
            raise self._lacking(found) or Unknown(f"{shown(node)} is not a rate such as Beta(5, 3)")
        return found

    def _lacking(self, found: Meaning) -> Unknown | None:
        letters = [x for x in walk(found) if isinstance(x, Sym) and x != PI] if isinstance(found, Expr) else []
        return self.unknown(letters[0]) if letters else None

    def condition(self, node: Expr) -> Expr:
        if not is_condition(tree := self.held(node)):
            raise Unknown(f"{shown(node)} is not an event such as X > Y")
        return tree

    @remedies_in_text()
    def event(self, *nodes: Expr) -> q.AnyEvent | q.Condition:
        """The event that all of these hold."""
        check_size(tree := joined("and", *map(self.condition, nodes)))
        if not has_rates(tree):
            raise self._lacking(tree) or Unknown(f"{shown(nodes[0])} is not an event such as X > Y, as it has no rate")
        return usual_forms.event(tree)
