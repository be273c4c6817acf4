from fractions import Fraction as F

import numpy as np
import pytest

from exactbeta import Beta, ExactBetaError, P, SameAs, Trial, explain, verify
from tests import oracles


def tied():
    return Trial({"A": Beta(2, 2), "B": SameAs("A")})


def test_lower_is_better():
    trial = Trial([Beta(3, 2), Beta(2, 3), Beta(2, 5)], higher_is_better=False)
    mirrored = [(2, 3), (3, 2), (5, 2)]
    assert list(trial.best().values()) == [oracles.best(mirrored, j) for j in range(3)]
    assert list(trial.expected_loss().values()) == [oracles.loss(mirrored, j) for j in range(3)]
    assert list(trial.allocation("greedy").values()) == [0, 0, 1] and trial.means()["1"] == F(3, 5)


def test_tie_rules_and_events_between_tied_arms():
    trial = Trial({"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)})
    assert list(trial.best().values()) == [F(5, 6), F(5, 6), F(1, 6)]
    assert list(trial.allocation().values()) == [F(5, 12), F(5, 12), F(1, 6)]
    assert list(trial.allocation(ties="first").values()) == [F(5, 6), 0, F(1, 6)]
    a, b, c = (trial[name] for name in "ABC")
    assert (P(a > b), P(a >= b), P((a > b) & (a > c)), P((a >= b) & (a >= c))) == (0, 1, 0, F(5, 6))
    assert P(a > b / 2 + 0.25) == F(3, 4)  # θ > 1/2, for the density 2x
    with pytest.raises(ValueError, match="add up to 1"):
        trial.predictive(trial.best())


def test_updating_a_mixture():
    mixture = Trial.mixture([(0.5, tied()), (0.5, Trial({"A": Beta(2, 1), "B": Beta(1, 2)}))])
    after = mixture.update("A", successes=1, failures=0)
    tie = F(1, 2) / (F(1, 2) + F(2, 3))  # each case's chance of that success
    assert P(after["A"] >= after["B"]) - P(after["A"] > after["B"]) == tie
    assert after.means()["B"] == tie * F(3, 5) + (1 - tie) * F(1, 3)
    assert after.best()["A"] == tie + (1 - tie) * oracles.finite_sum(3, 1, 1, 2)
    assert mixture.means()["A"] == F(7, 12) and verify(after.best()).passed


def test_draws_keep_their_dependence():
    random = np.random.default_rng(1)
    x = random.beta(3, 2, 40_000)
    trial = Trial.from_draws({"A": x, "B": random.beta(2, 3, 40_000), "C": x * 0.99})
    best = trial.best()
    assert abs(float(best["A"]) - 53 / 70) < 4 * best["A"].standard_error < 0.01 and float(best["C"]) == 0
    assert best["A"].exact is None and "±" in repr(best["A"]) and "±" in repr(trial)
    assert float(trial["A"].quantile(0.5)) == pytest.approx(float(Beta(3, 2).quantile(0.5)), abs=0.01)
    assert float(trial.predictive(trial.allocation())) == pytest.approx(53 / 70 * 0.6 + 17 / 70 * 0.4, abs=0.01)
    for subject in (best, best["A"], trial.means(), trial.expected_loss()["B"], trial["A"].interval(), trial):
        assert "draws" in explain(subject).render()
    assert [check.passed for check in verify(best["A"]).checks].count(True) == 1


@pytest.mark.parametrize(
    "counts",
    [
        "4/6",
        "4 of 6",
        "4 out of 6",
        "4 successes, 2 failures",
        "2 failures and 4 successes",
        "SSFSFS",
        "s s f s f s",
    ],
)
def test_counts_as_people_type_them(counts):
    assert Trial.from_counts({"A": counts, "B": "0/0"})["A"] == Beta(5, 3)


def test_priors_are_used_and_echoed():
    trial = Trial.from_counts({"A": "4/6", "B": "2/6"}, prior={"A": "jeffreys", "B": Beta(2, 3)})
    assert (trial["A"], trial["B"]) == (Beta(4.5, 2.5), Beta(4, 7))
    assert all(part in repr(trial) for part in ("4 of 6", "Beta(1/2, 1/2)", "Beta(2, 3)"))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Trial.from_counts({"A": (4, 6), "B": "1/2"}), "ambiguous"),
        (lambda: Trial.from_counts({"A": 4 / 6, "B": "1/2"}), "ambiguous"),
        (lambda: Trial.from_counts({"A": "1/2", "B": "1/2"}, prior={"A": "uniform"}), "'B'"),
        (lambda: Trial([Beta(1, 1)] * 2), "SameAs"),
        (lambda: Trial([Beta(1, 1)]), "at least two"),
        (lambda: Trial({"A": SameAs("B"), "B": SameAs("A")}), "circle"),
        (lambda: tied()["C"], "the arms are A, B"),
        (lambda: tied().allocation("ucb"), "thompson"),
        (lambda: Trial.mixture([(0.4, tied()), (0.4, tied())]), "add up to 1"),
        (lambda: Trial.from_draws({"A": [0.1, 0.2], "B": [0.1, 1.2]}), "draw 2 of arm 'B'"),
        (lambda: Trial.from_draws({"A": [0.1, 0.2], "B": [0.1, 0.2, 0.3]}), "paired"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(ExactBetaError, match=message):
        attempt()
