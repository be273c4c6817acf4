"""The calls in QUESTION text that make a rate: Beta(…), Prior(…), mixture(…) and update(…)."""

from __future__ import annotations

from abc import ABC, abstractmethod

from exactbeta.core.numbers.conversions import Number
from exactbeta.errors import InputError
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.rate import Rate
from exactbeta.notation.evaluate import Unknown, shown
from exactbeta.notation.tree import Add, Call, Chain, Expr, Mul, Sym, mul
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Shape

MAKERS = "Beta", "prior", "mixture", "update", "posterior"

_FITS = (
    "fit a prior as in Prior(mean=0.3, sd=0.1), Prior(mean=0.3, variance=0.01), Prior(mean=0.3, size=20), "
    "Prior(mode=0.25, size=10), Prior(mode=0.9, Q(0.05) = 0.7) or Prior(Q(0.5) = 0.3, Q(0.9) = 0.5)"
)


class Distributions(ABC):
    """Builds a rate from its call. A subclass says what the arguments stand for."""

    @abstractmethod
    def number(self, node: Expr) -> Number: ...

    @abstractmethod
    def shape(self, node: Expr) -> Shape:
        """A number, or a formula in symbols."""

    @abstractmethod
    def rate(self, node: Expr) -> Rate: ...

    @abstractmethod
    def is_uncertain(self, node: Expr) -> bool: ...

    def made(self, node: Call) -> Rate:
        match node.name, node.args:
            case "prior", (Chain((Call("Q") | Sym("mean" | "mode" | "sd" | "variance" | "size"), _)), *_):
                return self._fitted(node.args)
            case "prior", _:
                return Prior(*self._shapes(node))
            case "mixture", terms:
                return Mixture([self._component(x) for t in terms for x in (t.terms if isinstance(t, Add) else [t])])
            case "update" | "posterior", (prior, *data) if data:
                rate = self.rate(prior)
                for successes, failures in map(self.counts, data):
                    rate = rate.update(successes=successes, failures=failures)
                return rate
            case "posterior", (of,):
                return self.rate(of)
            case "Beta", _:
                return Beta(*self._shapes(node))
        raise Unknown(f"{shown(node)} needs a prior and counts, as in update(Beta(2,3), 7 of 10)")

    def counts(self, node: Expr) -> tuple[Shape, Shape]:
        """Successes and failures."""
        if not (isinstance(node, Chain) and node.signs == ("of",)):
            raise Unknown(f"{shown(node)} is ambiguous as counts; write them as in 7 of 10")
        return inputs.outcomes(self.shape(node.members[0]), None, self.shape(node.members[1]))

    def _shapes(self, node: Call) -> tuple[Shape, Shape]:
        if len(node.args) != 2:
            raise InputError(f"{shown(node)} needs two shapes; with decimal commas, write it as Beta(1,5; 2)")
        shapes = {}
        for name, arg in zip("ab", node.args):
            if isinstance(arg, Chain) and arg.signs == ("=",) and isinstance(arg.members[0], Sym):
                name, arg = {"α": "a", "β": "b"}.get(arg.members[0].name, arg.members[0].name), arg.members[1]
            shapes[name] = self.shape(arg)
        if shapes.keys() != {"a", "b"}:
            raise InputError(f"name the shapes in {shown(node)} as α and β, or as a and b")
        return shapes["a"], shapes["b"]

    def _fitted(self, beliefs: tuple[Expr, ...]) -> Prior:
        named: dict[str, Number] = {}
        quantiles: dict[object, object] = {}
        for belief in beliefs:
            match belief:
                case Chain((Call("Q", (p,)), x), ("=",)):
                    quantiles[self.number(p)] = self.number(x)
                case Chain((Sym(name), x), ("=",)):
                    named[name] = self.number(x)
        match sorted(named), len(quantiles), len(beliefs):
            case [], _, count if count == len(quantiles):
                return Prior.from_quantiles(quantiles)
            case ["mode", "size"], 0, 2:
                return Prior.from_mode(named["mode"], size=named["size"])
            case ["mode"], 1, 2:
                return Prior.from_mode(named["mode"], quantile=quantiles)
            case ["mean", "sd" | "size" | "variance"], 0, 2:
                return Prior.from_mean(
                    named["mean"], sd=named.get("sd"), variance=named.get("variance"), size=named.get("size")
                )
        raise Unknown(_FITS)

    def _component(self, term: Expr) -> tuple[Number, Rate | Number]:
        """A weight times a distribution."""
        *weight, last = term.factors if isinstance(term, Mul) else (term,)
        if isinstance(last, Call) and last.name == "point" and len(last.args) == 1:
            return self.number(mul(weight)), self.number(last.args[0])
        if not self.is_uncertain(last):
            raise Unknown("write a mixture as in mixture(0.5 point(1/2) + 0.5 Beta(10,10))")
        return self.number(mul(weight)), self.rate(last)
