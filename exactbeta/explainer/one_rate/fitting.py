"""How a prior was fitted."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.document.blocks import plural, say, show, table
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import BETA, F, a_, b_, beta_mean
from exactbeta.model.names import Names, beta_of, number, written
from exactbeta.model.rates.prior import CentreFit, Prior, QuantileFit
from exactbeta.notation.tree import Sym, chain

_m = Sym("m")


def steps(prior: Prior, fit: CentreFit | QuantileFit) -> Iterator[Step]:
    yield from _centre(prior, fit) if isinstance(fit, CentreFit) else _quantiles(prior, fit)
    yield step("answer", "Answer", say("The prior is {}.", beta_of(prior.a, prior.b)))


def _centre(prior: Prior, fit: CentreFit) -> Iterator[Step]:
    (m, n), (a, b) = map(number, (fit.value, fit.size)), written(prior.a, prior.b)
    variance = number(fit.sd) ** 2 if fit.sd is not None else fit.variance and number(fit.variance)
    if variance:
        yield step(
            "size",
            "Find the sum of the shapes",
            say(
                "A {} distribution with mean {} has variance {}. Solve for the sum of the shapes:",
                BETA,
                _m,
                _m * (1 - _m) / (a_ + b_ + 1),
            ),
            show(chain(a_ + b_, m * (1 - m) / variance - 1, n)),
            hint="The variance of a Beta with mean m is m(1 − m)/(a + b + 1).",
        )
    mean = fit.centre == "mean"
    formula = beta_mean() if mean else (a_ - 1) / (a_ + b_ - 2)
    yield step(
        "shapes",
        "Find each shape",
        say("The {} of {} is {}. Since {},", fit.centre, BETA, chain(formula, m), chain(a_ + b_, n)),
        show(chain(a_, m * n if mean else m * (n - 2) + 1, a), chain(b_, n - a, b)),
        hint=f"Set the formula for the {fit.centre} equal to the value wanted, and solve for a.",
    )


def _quantiles(prior: Prior, fit: QuantileFit) -> Iterator[Step]:
    typed = written(*(x for point in fit.points for x in point))
    pairs = list(zip(typed[::2], typed[1::2]))
    equations = [chain(F(Names([prior]), 0, at), level) for level, at in pairs]
    if fit.mode is not None:
        equations.insert(0, chain((a_ - 1) / (a_ + b_ - 2), number(fit.mode)))
    yield step(
        "solve",
        "Solve for the shapes",
        say(
            "The {} must satisfy {} and {}. A computer solves these two equations for the two shapes. To {},",
            "CDF" if fit.mode is None else "mode and the CDF",
            *equations,
            plural(fit.digits, "significant digit"),
        ),
        show(*(chain(letter, shape) for letter, shape in zip((a_, b_), written(prior.a, prior.b)))),
        hint="The two beliefs give two equations in a and b. Solve them numerically.",
    )
    rows = [(*wanted, prior.quantile(level).shown(fit.digits + 2, 0)) for wanted, (level, _) in zip(pairs, fit.points)]
    yield step(
        "check",
        "Check the rounded shapes",
        table(("Probability", "Quantile wanted", "Quantile of this prior"), rows),
        hint="Find the quantiles of the rounded prior, and compare them with the quantiles wanted.",
    )
