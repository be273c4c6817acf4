"""Rates and events as text, such as "Beta(3,2) > Beta(2,3) + 1/10"."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import reduce
from typing import NoReturn

from exactbeta.core.numbers.conversions import HALF, Number
from exactbeta.errors import InputError, quoted
from exactbeta.model import questions as q
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.gap import Gap, odds_ratio
from exactbeta.model.rates.linear import Linear
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.model.text_words import bare_words, parse_words
from exactbeta.notation import printers
from exactbeta.notation.evaluate import Scope, Unknown, shown
from exactbeta.notation.tree import Add, Call, Chain, Expr, Frac, Mul, Neg, Sym, mul, walk
from exactbeta.reading.values.inputs import ForeignNumber

_SIGNS: dict[str, Callable[[ForeignNumber, ForeignNumber], object]] = {
    ">": operator.gt,
    "<": operator.lt,
    "≥": operator.ge,
    "≤": operator.le,
    "=": operator.eq,
}
_PRIORS: dict[str, tuple[Number, Number]] = {"uniform": (1, 1), "jeffreys": (HALF, HALF)}


_MAKERS = "Beta", "prior", "mixture", "update", "posterior"
"""The functions whose value is a rate."""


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
    rate = RateReader({}, TextScope(text, "give a number in its place")).operand(node)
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


class TextScope(Scope):
    """A scope in which no letter has a value. One that is met may begin a word, which is then what the error names."""

    def __init__(self, text: str, remedy: str, names: Collection[str] = ()) -> None:
        super().__init__()
        self._text, self._remedy, self._names = text, remedy, names

    def symbol(self, node: Sym) -> NoReturn:
        name, words = shown(node), [word for word in bare_words(self._text) if word not in self._names]
        word = name if name in words else next((word for word in words if word.startswith(name)), name)
        raise Unknown(f"{word} has no value here; {self._remedy}")

    def function(self, node: Call) -> NoReturn:
        raise Unknown(f"{shown(node)} has no value here; give a number in its place")


class RateReader:
    """Builds rates and events from their trees, with the same operators and methods that a user would call."""

    def __init__(self, rates: Mapping[Sym, Uncertain], scope: Scope) -> None:
        self.rates, self.scope = dict(rates), scope

    def define(self, node: Expr) -> bool:
        match node:
            case Chain((Sym() as name, Call() as call), ("~" | "=",)) if call.name in (*_MAKERS, "B"):
                if name in self.rates:
                    raise InputError(f"{shown(name)} is defined twice; give each rate a name of its own")
                self.rates[name] = rate = self.made(call)
                rate.name = printers.as_text(name)
                return True
            case Chain((Chain(_, first), *_) as members, signs) if "and" in signs and "~" in first:
                return all(map(self.define, members))
        return False

    def shapes(self, node: Call) -> tuple[Number, Number]:
        if len(node.args) != 2:
            raise InputError(f"{shown(node)} needs two shapes; with decimal commas, write it as Beta(1,5; 2)")
        shapes = {}
        for name, arg in zip("ab", node.args):
            if isinstance(arg, Chain) and arg.signs == ("=",) and isinstance(arg.members[0], Sym):
                name, arg = {"α": "a", "β": "b"}.get(arg.members[0].name, arg.members[0].name), arg.members[1]
            shapes[name] = self.scope.number(arg)
        if shapes.keys() != {"a", "b"}:
            raise InputError(f"name the shapes in {shown(node)} as α and β, or as a and b")
        return shapes["a"], shapes["b"]

    def made(self, node: Call) -> Rate:
        """A new rate, from one of the functions that make one."""
        match node.name, node.args:
            case "prior", (Chain((Call("Q"), _)), *_):
                return Prior.from_quantiles(dict(map(self._quantile, node.args)))
            case "prior", (Chain((Sym("mean" | "mode" | "sd" | "size"), _)), *_):
                return self._centred(node)
            case "prior", _:
                return Prior(*self.shapes(node))
            case "mixture", terms:
                return Mixture([self._component(x) for t in terms for x in (t.terms if isinstance(t, Add) else [t])])
            case "update" | "posterior", (prior, *data) if data:
                rate = self.rate(prior)
                for successes, failures in map(self.counts, data):
                    rate = rate.update(successes=successes, failures=failures)
                return rate
            case "Beta" | "B", _:
                return Beta(*self.shapes(node))
        raise Unknown(f"{shown(node)} needs a prior and counts, as in update(Beta(2,3), 7 of 10)")

    def counts(self, node: Expr) -> tuple[Number, Number]:
        if not (isinstance(node, Call) and node.name == "counts"):
            raise Unknown(f"{shown(node)} is ambiguous as counts; write them as in 7 of 10")
        return self.scope.number(node.args[0]), self.scope.number(node.args[1])

    def _quantile(self, node: Expr) -> tuple[object, object]:
        match node:
            case Chain((Call("Q", (p,)), x), ("=",)):
                return self.scope.number(p), self.scope.number(x)
        raise Unknown("give a prior's quantiles as in Prior(Q(0.5) = 0.3, Q(0.9) = 0.5)")

    def _centred(self, node: Call) -> Prior:
        given = {}
        for arg in node.args:
            if isinstance(arg, Chain) and isinstance(arg.members[0], Sym) and arg.signs == ("=",):
                given[arg.members[0].name] = self.scope.number(arg.members[1])
        if len(node.args) == 2 and given.keys() == {"mode", "size"}:
            return Prior.from_mode(given["mode"], size=given["size"])
        if len(node.args) == 2 and given.keys() in ({"mean", "size"}, {"mean", "sd"}):
            return Prior.from_mean(given["mean"], sd=given.get("sd"), size=given.get("size"))
        raise Unknown(
            "fit a prior as in Prior(mean=0.3, sd=0.1), Prior(mean=0.3, size=20) or Prior(mode=0.25, size=10)"
        )

    def _component(self, term: Expr) -> tuple[Number, Rate | Number]:
        """A weight times a distribution."""
        *weight, last = term.factors if isinstance(term, Mul) else (term,)
        if isinstance(last, Call) and last.name == "point" and len(last.args) == 1:
            return self.scope.number(mul(weight)), self.scope.number(last.args[0])
        if not self.is_uncertain(last):
            raise Unknown("write a mixture as in mixture(0.5 point(1/2) + 0.5 Beta(10,10))")
        return self.scope.number(mul(weight)), self.rate(last)

    def is_uncertain(self, node: Expr) -> bool:
        return any(x in self.rates if isinstance(x, Sym) else calls(x, *_MAKERS) for x in walk(node))

    def operand(self, node: Expr) -> Uncertain | Number:
        """A rate, something built from rates, or a number."""
        if not self.is_uncertain(node):
            return self.scope.number(node)
        match node:
            case Sym():
                return self.rates[node]
            case Call("posterior", (rate,)):
                return self.rate(rate)
            case Call(name) if name in _MAKERS:
                return self.made(node)
            case Call("future", (rate, patients)):
                return self.rate(rate).future(self.scope.number(patients))
            case Call("OR", (x, y)):
                return odds_ratio(self.rate(x), self.rate(y))
            case Call("abs", (of,)) if isinstance(inside := self._term(of), Linear | Gap):
                return abs(inside)
            case Neg(of):
                return -self._term(of)
            case Add(parts) | Mul(parts):
                return reduce(operator.add if isinstance(node, Add) else operator.mul, map(self._term, parts))
            case Frac(top, bottom):
                return reduce(operator.truediv, map(self._term, (top, bottom)))
        raise Unknown(f"{shown(node)} is not a rate, or a difference or ratio of two")

    def _term(self, node: Expr) -> Linear | Gap | Number:
        if not isinstance(value := self.operand(node), Linear | Gap | Number):
            raise Unknown(f"{shown(node)} can only be compared with a number, as in future(Beta(5,3), 10) >= 7")
        return value

    def rate(self, node: Expr) -> Rate:
        if not isinstance(rate := self.operand(node), Rate):
            raise Unknown(f"{shown(node)} is not a rate such as Beta(5, 3)")
        return rate

    @remedies_in_text()
    def joint_event(self, nodes: tuple[Expr, ...]) -> q.AnyEvent:
        event: q.AnyEvent = reduce(operator.and_, map(self.event, nodes))
        return event

    def event(self, node: Expr) -> q.AnyEvent:
        if not isinstance(node, Chain) or not set(node.signs) <= {"and", *_SIGNS}:
            raise Unknown(f"{shown(node)} is not an event such as X > Y")
        if "and" in node.signs:
            return self.joint_event(node.members)
        sides = [
            [self.operand(x) for x in (m.args if isinstance(m, Call) and m.name in ("max", "min") else [m])]
            for m in node.members
        ]
        events = []
        for i, sign in enumerate(node.signs):
            larger, smaller = node.members[i : i + 2][:: 1 if sign in ">≥" else -1]
            if calls(larger, "max") or calls(smaller, "min"):
                raise Unknown("a rate can be asked to be above a max or below a min, but not the other way")
            for left in sides[i]:
                for right in sides[i + 1]:
                    random = isinstance(left, Uncertain) or isinstance(right, Uncertain)
                    if not random or not isinstance(event := _SIGNS[sign](left, right), q.AnyEvent):
                        raise Unknown(f"{shown(node)} is not an event such as X > Y")
                    events.append(event)
        return reduce(operator.and_, events)
