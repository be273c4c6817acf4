"""The functions whose values do not depend on the question. The package's README says how to add one.

Most rows rewrite a call as other notation, which also serves inside an integral.
"""

from __future__ import annotations

from collections.abc import Callable

from exactbeta import limits
from exactbeta.core.arms import two_arms
from exactbeta.core.exact import series
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.functions import applied, polygamma
from exactbeta.core.numbers.real import Real
from exactbeta.errors import LimitError
from exactbeta.model.expressions.densities import Densities
from exactbeta.notation.evaluate import Undefined, Unknown, shown
from exactbeta.notation.kernels import Kernel, Value
from exactbeta.notation.tree import ONE, ZERO, Call, Chain, Expr, Sym, call, summation
from exactbeta.reading.values import inputs

_TRUE, _FALSE = (
    (ONE, *map(Sym, ["TRUE", "True", "true", "T", "WAHR", "VRAI", "VERDADERO", "VERO", "WAAR"])),
    (ZERO, *map(Sym, ["FALSE", "False", "false", "F", "FALSCH", "FAUX", "FALSO", "ONWAAR"])),
)
_LARGEST_EXPONENT = 10**6  # e to a higher power has more digits than any value may


def is_flag(node: Expr) -> bool:
    return node in _TRUE + _FALSE


def _B(a: Expr, b: Expr) -> Expr:
    return call("B", a, b)


def _is_on(flag: Expr) -> bool:
    if not is_flag(flag):
        raise Unknown(f"{shown(flag)} is neither TRUE nor FALSE")
    return flag in _TRUE


def _tail(below: Expr, lower: Expr) -> Expr:
    return below if _is_on(lower) else 1 - below


def _binomial(k: Expr, n: Expr, p: Expr) -> Expr:
    return call("C", n, k) * p**k * (1 - p) ** (n - k)


def _beta_binomial(k: Expr, n: Expr, a: Expr, b: Expr) -> Expr:
    return call("C", n, k) * _B(a + k, b + n - k) / _B(a, b)


def _hypergeometric(x: Expr, m: Expr, n: Expr, k: Expr) -> Expr:
    return call("C", m, x) * call("C", n, k - x) / call("C", m + n, k)


def _up_to(mass: Callable[..., Expr], k: Expr, *parameters: Expr) -> Expr:
    i = Sym("index")
    return summation(i, 0, k, mass(i, *parameters))


def _binomial_cdf(k: Expr, n: Expr, p: Expr, lowertail: Expr = ONE) -> Expr:
    return _tail(_up_to(_binomial, k, n, p), lowertail)


# For each name and count of arguments, the notation that the call stands for.
_REWRITES: dict[str, tuple[str, Callable[..., Expr]]] = {
    "pbeta": ("x a b lowertail?", lambda x, a, b, lowertail=ONE: _tail(call("I", x, a, b), lowertail)),
    "sbeta": ("x a b", lambda x, a, b: 1 - call("I", x, a, b)),
    "F": ("x a b", lambda x, a, b: call("I", x, a, b)),
    "f": ("x a b", lambda x, a, b: call("dbeta", x, a, b)),
    "B": ("x a b", lambda x, a, b: call("I", x, a, b) * _B(a, b)),
    "Beta": ("x a b", lambda x, a, b: call("dbeta", x, a, b)),
    "betainc": ("a b x", lambda a, b, x: call("I", x, a, b)),
    "rising": ("x y", lambda x, k: call("Γ", x + k) / call("Γ", x)),
    "betadist": ("x a b total?", lambda x, a, b, total=ONE: call("I" if _is_on(total) else "dbeta", x, a, b)),
    "qbeta": ("x a b lowertail?", lambda x, a, b, low=ONE: call("quantile", call("Beta", a, b), _tail(x, low))),
    "betamean": ("a b", lambda a, b: a / (a + b)),
    "betavar": ("a b", lambda a, b: a * b / ((a + b) ** 2 * (a + b + 1))),
    "betastd": ("a b", lambda a, b: call("√", call("betavar", a, b))),
    "betamedian": ("a b", lambda a, b: call("qbeta", ONE / 2, a, b)),
    "dbinom": ("x size prob", _binomial),
    "pbinom": ("x size prob lowertail?", _binomial_cdf),
    "binomdist": ("x size prob total", lambda k, n, p, total: (_binomial_cdf if _is_on(total) else _binomial)(k, n, p)),
    "sbinom": ("x size prob", lambda k, n, p: 1 - _binomial_cdf(k, n, p)),
    "dbbinom": ("x size a b", _beta_binomial),
    "pbbinom": ("x size a b lowertail?", lambda k, n, a, b, low=ONE: _tail(_up_to(_beta_binomial, k, n, a, b), low)),
    "sbbinom": ("x size a b", lambda k, n, a, b: 1 - _up_to(_beta_binomial, k, n, a, b)),
    "dhyper": ("x m size y", _hypergeometric),
    "phyper": ("x m size y lowertail?", lambda x, m, n, k, low=ONE: _tail(_up_to(_hypergeometric, x, m, n, k), low)),
    "lgamma": ("x", lambda x: call("ln", call("Γ", x))),
    "lbeta": ("a b", lambda a, b: call("ln", _B(a, b))),
    "lchoose": ("n k", lambda n, k: call("ln", call("C", n, k))),
    "OR": ("x y", lambda x, y: x * (1 - y) / ((1 - x) * y)),
    "pow": ("x y", lambda x, y: x**y),
    "C": ("x y exact", lambda n, k, exact: call("C", n, k)),
}  # fmt: skip
_KEYWORDS = {
    "shape1": "a",
    "shape2": "b",
    "α": "a",
    "β": "b",
    "q": "x",
    "p": "x",
    "k": "x",
    "n": "size",
    "lower": "lowertail",
}


def _elementary(name: str, is_allowed: Callable[[Densities, Real], bool]) -> Callable[[Densities, Expr], Value]:
    def evaluate(scope: Densities, x: Expr) -> Value:
        value = scope.real(x)
        if name in ("exp", "Φ") and scope.sign(value * value - _LARGEST_EXPONENT**2) > 0:
            raise LimitError(f"{name} is limited to values between -1e6 and 1e6; look for a mistyped number")
        if not is_allowed(scope, value):
            raise Undefined(f"it takes {name} of a value that {name} is not defined at")
        return applied(name, value)

    return evaluate


def _polygamma(order: int) -> Callable[[Densities, Expr], Value]:
    return lambda scope, x: polygamma(order, *_shapes(scope, x))


def _shapes(scope: Densities, *nodes: Expr) -> list[Number]:
    return [inputs.shape(scope.number(node), "a shape") for node in nodes]


def point(scope: Densities, x: Expr) -> Value:
    value = scope.value(x)
    return value if isinstance(value, Kernel) else value.closed(limits.EXACT_FOR_DISPLAY) or value


def _of_shapes(function: Callable[[Densities, Number, Number, Value], Value]) -> Callable[..., Value]:
    def evaluate(scope: Densities, x: Expr, a: Expr, b: Expr) -> Value:
        first, second = _shapes(scope, a, b)
        return function(scope, first, second, point(scope, x))

    return evaluate


_VALUES: dict[str, tuple[str, Callable[..., Value]]] = {
    "I": ("x a b", _of_shapes(Densities.cdf)),
    "dbeta": ("x a b", _of_shapes(Densities.density)),
    "g": ("a b c d", lambda scope, *shapes: scope.solved(two_arms.greater(*_shapes(scope, *shapes)))),
    "h": ("a b c d", lambda scope, *shapes: scope.solved(Real.of(series.step_size(*_shapes(scope, *shapes))))),
    "ln": ("x", _elementary("ln", lambda scope, x: scope.sign(x) > 0)),
    "exp": ("x", _elementary("exp", lambda scope, x: True)),
    "Φ": ("x", _elementary("Φ", lambda scope, x: True)),
    "arcsin": ("x", _elementary("arcsin", lambda scope, x: scope.sign(1 - x * x) >= 0)),
    "ψ": ("x", _polygamma(0)),
    "ψ′": ("x", _polygamma(1)),
}


def _arguments(node: Call, signature: str) -> list[Expr] | None:
    """The arguments in the signature's order, or None if they do not fit it. A ? marks one that may be left out."""
    parameters = signature.replace("?", "").split()
    named, plain = {}, []
    for argument in node.args:
        match argument:
            case Chain((Sym(name, sub), value), ("=",)):
                named[_KEYWORDS.get(name + sub, name + sub)] = value
            case _:
                plain.append(argument)
    found = named | dict(zip([name for name in parameters if name not in named], plain))
    ordered = [found[name] for name in parameters if name in found]
    required = parameters[: len(parameters) - signature.count("?")]
    return ordered if len(ordered) == len(node.args) and all(name in found for name in required) else None


def value_of(node: Call, scope: Densities) -> Value | None:
    """The value of a function at these arguments. None if the table has no such function."""
    if node.name in _REWRITES and (arguments := _arguments(node, _REWRITES[node.name][0])):
        return scope.value(_REWRITES[node.name][1](*arguments))
    if node.name in _VALUES and (arguments := _arguments(node, _VALUES[node.name][0])):
        return _VALUES[node.name][1](scope, *arguments)
    return None
