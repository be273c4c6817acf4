import json
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from exactbeta import Beta, ExactBetaError, P, Trial, odds_ratio, simulate, verify
from exactbeta.core.numbers.real import Real
from exactbeta.model.results.result import result
from exactbeta.plots.panels import panels
from tests import oracles

X, Y = Beta(3, 2), Beta(2, 3)
CASES = json.loads((Path(__file__).parent.parent / "core" / "summaries.json").read_text())
GAPS = {"difference": lambda x, y: x - y, "ratio": lambda x, y: x / y, "odds_ratio": odds_ratio}


def above(ratio, margin):
    return oracles.exceeds((3, 2), (2, 3), ratio, margin)


@pytest.mark.parametrize("case", [case for case in CASES if case["kind"] in GAPS])
def test_reference_quantiles(case):
    gap = GAPS[case["kind"]](Beta(*case["X"]), Beta(*case["Y"]))
    assert abs(gap.quantile(case["p"]) / F(case["quantile"]) - 1) < F(1, 10**25)
    assert abs((3 - 2 * gap).quantile(1 - F(case["p"])) - 3 + 2 * F(case["quantile"])) < F(1, 10**24)


def test_a_published_interval():
    """From phase1b's tests."""
    assert [f"{end:.4f}" for end in (Beta(5.5, 20.5) - Beta(1, 52)).interval(0.8)] == ["0.0942", "0.3007"]


def test_bands_in_every_spelling():
    band = above(1, F(-1, 10)) - above(1, F(1, 5))
    assert P((X - Y > -0.1) & (X - Y < 0.2)) == P((Y - X < 0.1) & (X < Y + 0.2)) == P(abs(X - Y - 0.05) < 0.15) == band
    assert P(abs(Y - X) > 0.1) == 1 - above(1, F(-1, 10)) + above(1, F(1, 10))
    assert P(X / Y > 1.5) == P(X / Y - 1 > 0.5) == P((X - Y) / Y > 0.5) == P(1 - X / Y < -0.5) == above(F(3, 2), 0)
    assert P((X / Y > 0.5) & (X < 2 * Y)) == above(F(1, 2), 0) - above(2, 0) == P(abs(X / Y - 1.25) < 0.75)
    assert (1 - X / Y).cdf(0.5) == above(F(1, 2), 0) and P(X / Y > -1) == 1 and P(abs(X - Y) < -1) == 0
    assert P(abs(X - 0.5) < 0.1) == oracles.at(oracles.cdf(3, 2), F(3, 5)) - oracles.at(oracles.cdf(3, 2), F(2, 5))
    assert P(odds_ratio(X, Y) > 1) == F(53, 70) and f"{P(odds_ratio(X, Y) > 2):.22f}" == "0.5767494791433976027821"


def test_moments():
    x, y = Beta(5, 4), Beta(4, 3)
    assert (x - y).mean() == F(5, 9) - F(4, 7) and (y - x).variance() == F(20, 810) + F(12, 392)
    assert (x / y).mean() == F(5, 9) * F(6, 3) and odds_ratio(x, y).mean() == F(5, 3) * F(3, 3)
    assert (100 * (x / y - 1)).variance() == 10**4 * (F(5 * 6, 9 * 10) * F(6 * 5, 3 * 2) - F(10, 9) ** 2)


def test_densities():
    u, v = Beta(1, 1), Beta(1, 1)  # their difference is triangular, and their ratio has density 1/(2t²) above 1
    assert ((u - v).pdf(0.25), (2 * (u - v)).pdf(0.5), (u / v).pdf(2), (1 - u / v).pdf(-1)) == (
        0.75,
        0.375,
        0.125,
        0.125,
    )


@pytest.mark.parametrize("gap", [X - Y, X / Y, 1 - X / Y, odds_ratio(X, Y), Beta(9, 17404) / Beta(163, 17350)])
def test_a_plotted_density_is_the_density(gap):
    (curve,) = panels(gap)[0].marks
    for i in (60, 200):
        assert curve.y[i] == pytest.approx(float(gap.pdf(round(curve.x[i], 5))), rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [(X - Y).mean(), (X / Y).mean(), (X - Y).std(), odds_ratio(X, Y).median(), (X / Y).pdf(2), P(abs(X - Y) < 0.05)],
)
def test_quadrature_catches_a_planted_error(answer):
    wrong = result(Real.of(F(answer.decimal(6)) + F(1, 10**6)), answer.question)
    assert verify(answer)["quadrature"].passed is True and verify(wrong)["quadrature"].passed is False


def test_draws_and_simulation():
    random = np.random.default_rng(1)
    trial = Trial.from_draws({"A": random.beta(3, 2, 20_000), "B": random.beta(2, 3, 20_000)}, control="B")
    for ask in (lambda x, y: (x - y).std(), lambda x, y: (x / y).median(), lambda x, y: P(odds_ratio(x, y) > 2)):
        for found in (ask(trial["A"], trial["B"]), simulate(ask(X, Y), seed=1)):
            assert abs(found.estimate - float(ask(X, Y))) < 4 * found.standard_error < 0.06
    assert "Lift" in repr(trial)


@pytest.mark.slow
def test_a_trial_against_its_control():
    counts = {"vaccine": "8 of 17,411", "placebo": "162 of 17,511"}
    trial = Trial.from_counts(counts, Beta(0.700102, 1), higher_is_better=False, control="placebo")
    vaccine, placebo = trial.as_dict()["arms"]
    # Polack and others (2020) give 90.3% to 97.6%, from a model of the split of the cases.
    assert [float(vaccine["efficacy"][end]["decimal"]) for end in ("low", "high")] == pytest.approx(
        [0.903, 0.976], abs=1e-3
    )
    assert "lift" not in placebo and "Efficacy" in repr(trial) and max(map(len, repr(trial).splitlines())) <= 80
    assert "Efficacy" not in repr(Trial.from_counts(counts, control="placebo"))
    assert "Lift" in repr(Trial.from_counts({"A": "3/9", "B": "0/9"}, control="B").update("A", successes=1, failures=0))


def test_a_table_never_rounds_to_certainty():
    shown = repr(Trial.from_counts({"A": "900/1000", "B": "100/1000"}))
    assert "> 0.9999" in shown and "< 0.0001" in shown and "1.0000" not in shown


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: (X / Beta(1, 3)).mean(), "mean"),
        (lambda: (X / Y).variance(), "variance"),
        (lambda: (X / Y).quantile(1), "no bound"),
        (lambda: (X + Y).pdf(1), "only for a rate"),
        (lambda: (X / X).mean(), "same rate"),
        (lambda: odds_ratio(X, 0.5), "two rates"),
        (lambda: P(X / Y > Y), "cannot be solved"),
        (lambda: abs(X - Y).median(), "only rises or only falls"),
        (lambda: Trial([X, Y], control="3"), "no arm"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(ExactBetaError, match=message):
        attempt()
