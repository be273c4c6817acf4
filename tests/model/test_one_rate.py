import json
from fractions import Fraction as F
from math import comb
from pathlib import Path

import pytest
import sympy

from exactbeta import Beta, ExactBetaError, P, Prior, explain, plot, verify
from exactbeta.plots.panels import panels
from tests import oracles

POSTERIOR = Prior(2, 3).update(successes=7, trials=10)
CASES = json.loads((Path(__file__).parent.parent / "core" / "summaries.json").read_text())


def text(subject):
    return " ".join(explain(subject).render().split())


def test_a_prior_is_called_one_until_it_is_updated():
    assert (repr(Prior(2, 3)), repr(POSTERIOR), repr(Prior(0.6, 0.4))) == (
        "Prior(2, 3)",
        "Beta(9, 6)",
        "Prior(0.6, 0.4)",
    )
    for subject in (Prior(2, 3).mean(), Prior(2, 3).interval(), Prior(2, 3) > 0.5, Prior(2, 3).mode()):
        assert "posterior" not in text(subject).lower()
    assert panels(Prior(2, 3))[0].title == "Prior density" and "posterior" in POSTERIOR.mean().statement


@pytest.mark.parametrize(
    ("shapes", "mode"), [((9, 6), F(8, 13)), ((1, 3), 0), ((0.5, 1), 0), ((3, 1), 1), ((1, 0.2), 1)]
)
def test_the_mode(shapes, mode):
    assert Beta(*shapes).mode() == mode and verify(Beta(*shapes).mode())["peak"].passed


@pytest.mark.parametrize("case", [case for case in CASES if case["kind"] == "hdi"])
def test_reference_hdis(case):
    ends = Beta(*case["X"]).interval(case["mass"], kind="hdi")
    assert all(abs(end / F(value) - 1) < F(1, 10**25) for end, value in zip(ends, case["value"]))


def test_published_figures():
    """From a practical in 'Applied Bayesian Analysis', and Albert's sleep example in LearnBayes."""
    assert [round(end, 5) for end in Beta(3, 27).interval(0.95, kind="hdi")] == [0.01206, 0.20572]
    assert f"{P(Beta(3, 37).future(20) >= 2):.4f}" == "0.4177"
    assert Prior.from_quantiles({0.5: 0.3, 0.9: 0.5}, digits=3) == Beta(3.26, 7.19)


def test_fitted_priors_have_what_was_asked_for():
    by_sd, by_mode = Prior.from_mean(0.2, sd=0.07), Prior.from_mode(0.4, size=7)
    assert (by_sd.mean(), by_sd.std(), by_mode.mode(), by_mode.a + by_mode.b) == (F(1, 5), F(7, 100), F(2, 5), 7)
    assert "a + b = 0.3(1 − 0.3)/0.1² − 1 = 20" in text(Prior.from_mean(0.3, sd=0.1))
    assert "0.29958" in text(Prior.from_quantiles({0.9: 0.5, 0.5: 0.3}, digits=3))


def test_the_derivations_that_a_textbook_prints():
    assert "(5/15)(2/5) + (10/15)(7/10) = 3/5" in text(POSTERIOR.mean())
    assert "derivative" in text(POSTERIOR.mode()) and "(9 − 1)/(9 + 6 − 2) = 8/13" in text(POSTERIOR.mode())
    assert "√(3/200) = √6/20" in text(POSTERIOR.summary())


def test_the_predictive_distribution():
    future = POSTERIOR.future(10)
    chances = [comb(10, k) * oracles.beta(9 + k, 16 - k) / oracles.beta(9, 6) for k in range(11)]
    mean = sum(k * p for k, p in enumerate(chances))
    assert future.mean() == mean and future.variance() == sum((k - mean) ** 2 * p for k, p in enumerate(chances))
    assert [F(row["exact"]) for row in future.as_dict()["probabilities"].values()] == chances
    low, high = map(int, future.interval(0.9))
    assert sum(chances[:low]) < F(1, 20) <= sum(chances[: low + 1])
    assert sum(chances[:high]) < F(19, 20) <= sum(chances[: high + 1])
    assert list(Beta(1, 1).future(3).interval(0.5)) == [0, 2]  # the CDF is exactly 1/4 at 0, and 3/4 at 2
    assert "bulk" in repr(Beta(3e5, 7e5).future(10**6))


@pytest.mark.slow
def test_curves_in_a_symbol():
    x, a, b = sympy.symbols("x a b")
    assert sympy.expand(Beta(3, 2).pdf(x).exact) == 12 * x**2 - 12 * x**3
    assert Beta(3, 2).cdf(x).exact == 4 * x**3 - 3 * x**4 == Beta(a, 2).cdf(x).exact.subs(a, 3)
    assert Beta(a, b).pdf(x).exact.subs({a: 2, b: 2, x: F(1, 2)}) == F(3, 2)
    assert float(Beta(0.5, 0.5).cdf(x).exact.subs(x, F(1, 4)).evalf()) == pytest.approx(1 / 3, abs=1e-6)


def test_the_three_curves():
    prior, likelihood, posterior = panels(POSTERIOR)[0].marks
    peaks = [curve.x[curve.y.argmax()] for curve in (prior, likelihood, posterior)]
    assert peaks == pytest.approx([1 / 3, 7 / 10, 8 / 13], abs=0.003)
    assert len(plot([Beta(1, 2), Beta(2, 1), POSTERIOR]).axes[0].lines) == 3


def test_a_summary_says_what_does_not_exist():
    summary = Prior(1, 1).update(successes=0, trials=3).summary()
    assert "mode" not in summary["prior"] and summary["posterior"]["mode"] == 0 and "flat" in repr(summary)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Beta(0.5, 0.5).mode(), "U-shaped"),
        (lambda: Beta(1, 1).mode(), "flat"),
        (lambda: Beta(0.5, 0.5).interval(kind="hdi"), "U"),
        (lambda: Beta(2, 2).interval(kind="shortest"), "equal, hdi"),
        (lambda: Beta(2, 2).future(3).interval(kind="hdi"), "one rate"),
        (lambda: Prior.from_mean(0.3, sd=0.5), "no Beta.*0.4583"),
        (lambda: Prior.from_mean(0.3, sd=0.1, size=20), "either"),
        (lambda: Prior.from_mean(30, size=20), "between 0 and 1"),
        (lambda: Prior.from_mode(0.3, size=2), "above 2"),
        (lambda: Prior.from_quantiles({0.5: 0.3}), "exactly two"),
        (lambda: Prior.from_quantiles({0.5: 0.5, 0.9: 0.3}), "."),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(ExactBetaError, match=message):
        attempt()
