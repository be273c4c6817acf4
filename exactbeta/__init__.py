"""Compare Beta posteriors exactly, and show the work.

>>> from exactbeta import Beta, P
>>> P(Beta(3, 2) > Beta(2, 3))
53/70
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exactbeta.version import __version__ as __version__

if TYPE_CHECKING:
    from exactbeta.checker.checking import check
    from exactbeta.classroom.sheets.worksheet import Worksheet
    from exactbeta.designs.design import Design
    from exactbeta.errors import ExactBetaError
    from exactbeta.explainer import explain
    from exactbeta.model.question_text import calc
    from exactbeta.model.rates.beta import Beta
    from exactbeta.model.rates.factors import bayes_factor
    from exactbeta.model.rates.mixture import Mixture
    from exactbeta.model.rates.prior import Prior
    from exactbeta.model.rates.uncertain import odds_ratio
    from exactbeta.model.results.composing import P
    from exactbeta.model.results.result import Result
    from exactbeta.model.trials.arms import SameAs
    from exactbeta.model.trials.trial import Trial
    from exactbeta.plots.drawing import plot
    from exactbeta.verification.checks import verify
    from exactbeta.verification.simulation import simulate

__all__ = [
    "Beta",
    "Design",
    "ExactBetaError",
    "Mixture",
    "P",
    "Prior",
    "Result",
    "SameAs",
    "Trial",
    "Worksheet",
    "bayes_factor",
    "calc",
    "check",
    "explain",
    "odds_ratio",
    "plot",
    "simulate",
    "verify",
]

# Each name is imported on first use, so that a plain fraction waits for nothing else.
_HOMES = {
    "Beta": "model.rates.beta",
    "Design": "designs.design",
    "ExactBetaError": "errors",
    "Mixture": "model.rates.mixture",
    "P": "model.results.composing",
    "Prior": "model.rates.prior",
    "Result": "model.results.result",
    "SameAs": "model.trials.arms",
    "Trial": "model.trials.trial",
    "Worksheet": "classroom.sheets.worksheet",
    "bayes_factor": "model.rates.factors",
    "calc": "model.question_text",
    "check": "checker.checking",
    "explain": "explainer",
    "odds_ratio": "model.rates.uncertain",
    "plot": "plots.drawing",
    "simulate": "verification.simulation",
    "verify": "verification.checks",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            from exactbeta.completion import ours_for

            remedy = f"; use the method .{method} of a rate or a trial" if (method := ours_for(name)) else ""
            raise AttributeError(f"module 'exactbeta' has no attribute {name!r}{remedy}")
        return globals().setdefault(name, getattr(import_module(f"exactbeta.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
