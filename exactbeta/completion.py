"""What Tab and `help` offer on the objects that users hold.

A rate or a result has members that other packages need and users do not. A class lists those in `_internal`. They work
as before, and only `dir` leaves them out.
"""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Iterable
from typing import TYPE_CHECKING

_GUESSES = {
    "std()": "sd stdev",
    "variance()": "var",
    'interval(0.95, kind="hdi")': "hdi hpd",
    "interval(0.95)": "ci cri credible_interval",
    "quantile(0.9)": "ppf isf qbeta percentile",
    "sample(5)": "rvs rbeta draw random",
    "pdf(0.5)": "dbeta density",
    "cdf(0.5)": "pbeta sf",
    "mean()": "expect expectation E",
    "mode()": "map",
    "update(successes=7, trials=10)": "posterior",
    "allocation()": "thompson",
    'allocation("greedy")': "greedy",
    "expected_loss()": "loss regret",
    "means()": "mean",
    "decimal(15)": "evalf",
}
"""Our methods, each with the names that someone may guess for it from SciPy, R, SymPy or QUESTION text."""


def ours_for(name: str) -> str:
    """A call of the method that is meant by a guessed name; or nothing."""
    return next((method for method, guesses in _GUESSES.items() if name in guesses.split()), "")


def _offered(names: Iterable[str], owner: type) -> list[str]:
    internal = {name for base in owner.__mro__ for name in vars(base).get("_internal", "").split()}
    return [name for name in names if name not in internal]


class _CompletedType(ABCMeta):
    """Python's own REPL asks the class and each of its bases for names, as well as the object."""

    def __dir__(cls) -> list[str]:
        return _offered(super().__dir__(), cls)

    __instancecheck__ = type.__instancecheck__  # quicker than that of ABCMeta, and nothing is registered with these


class Completed(metaclass=_CompletedType):
    """An object whose `dir` has only what a user would call."""

    _internal = ""
    """Names, with spaces between them. Those of the base classes are left out too."""

    def __dir__(self) -> list[str]:
        return _offered(super().__dir__(), type(self))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            method, kind = ours_for(name), type(self)
            remedy = f"; use .{method}" if method and hasattr(kind, method.partition("(")[0]) else ""
            raise AttributeError(f"{kind.__name__!r} object has no attribute {name!r}{remedy}")
