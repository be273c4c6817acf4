import pickle
import random
from fractions import Fraction as F
from itertools import product

import mpmath
import pytest

from exactbeta import Beta, ExactBetaError, Mixture, P, Prior, SameAs, Trial, bayes_factor, explain, simulate, verify
from tests import oracles


def test_published_figures():
    """From phase1b's tests, Albert's coin in LearnBayes, and the BayesFactor package's contingency table."""
    after = Mixture([(0.6, Prior(1, 2)), (0.4, Prior(3, 4))]).update(successes=16, trials=23)
    assert [f"{w:.7f}" for w in after.weights] == ["0.5085758", "0.4914242"]
    assert f"{bayes_factor(1 / 2, Prior(10, 10), successes=5, trials=20):.7f}" == "0.3893163"
    assert f"{Trial.from_counts({'A': '3 of 7', 'B': '6 of 15'}).bayes_factor():.7f}" == "0.5102335"


def discrete(draw):
    points = draw.sample([F(k, 5) for k in range(1, 5)], 3)
    weights, s, f = [draw.randint(1, 5) for _ in points], draw.randint(0, 4), draw.randint(0, 4)
    sizes = [w * p**s * (1 - p) ** f for w, p in zip(weights, points)]
    table = sorted((p, size / sum(sizes)) for p, size in zip(points, sizes))
    return Mixture(zip(weights, points)).update(successes=s, failures=f), table


@pytest.mark.parametrize("seed", range(15))
def test_discrete_priors_against_enumeration(seed):
    draw = random.Random(seed)
    (x, xs), (y, ys) = discrete(draw), discrete(draw)

    def average(value):
        return sum(u * v * value(p, r) for (p, u), (r, v) in product(xs, ys))

    assert (P(x > y), P(x >= y)) == (average(lambda p, r: p > r), average(lambda p, r: p >= r))
    assert (P(x < y + 0.2), P(x / y <= 2)) == (average(lambda p, r: p < r + F(1, 5)), average(lambda p, r: p <= 2 * r))
    assert P(abs(x - y) <= 0.2) == average(lambda p, r: abs(p - r) <= F(1, 5)) == 1 - P(abs(x - y) > 0.2)
    assert P((x >= 0.4) & (x <= 0.4)) == average(lambda p, r: p == F(2, 5))
    assert P(x.future(3) >= 2) == average(lambda p, r: 3 * p**2 - 2 * p**3)
    trial = Trial({"A": x, "B": y}, higher_is_better=False)
    assert trial.allocation()["A"] == average(lambda p, r: (p < r) + F(p == r, 2))
    assert trial.expected_loss()["A"] == average(lambda p, r: p - min(p, r))
    for level in (F(1, 10), F(1, 2), xs[0][1], 1):
        assert x.quantile(level) == next(p for p, _ in xs if sum(w for r, w in xs if r <= p) >= level)


def test_a_point_mass_beside_a_density():
    spike = Mixture([(1, 0.1), (1, Prior(1, 1))])  # the CDF is x/2, plus 1/2 from 0.1 on
    assert [spike.quantile(p) for p in (0.02, 0.05, 0.4, 0.55, 0.8)] == [F(1, 25), *[F(1, 10)] * 3, F(3, 5)]
    assert P(spike > Beta(1, 1)) == F(1, 2) * F(1, 10) + F(1, 4) and verify(spike.quantile(0.8)).passed
    # Against a uniform rate, a point at 0.1 loses 0.9²/2, and another uniform rate 1/6.
    assert Trial([spike, Beta(1, 1)]).expected_loss()["1"] == (F(81, 200) + F(1, 6)) / 2


def test_updates_in_steps_in_trials_and_through_pickles():
    prior = Mixture([(1, Prior(2, 8)), (3, Prior(8, 2))], name="coin")
    sizes = [oracles.beta(5, 12) / oracles.beta(2, 8), 3 * oracles.beta(11, 6) / oracles.beta(8, 2)]
    expected = tuple(size / sum(sizes) for size in sizes)
    stepwise = prior.update(successes=1, failures=3).update(successes=2, failures=1)
    trial = Trial.from_counts({"A": "1/4", "B": "0/0"}, prior=prior).update("A", successes=2, failures=1)
    assert stepwise.weights == trial["A"].weights == pickle.loads(pickle.dumps(stepwise)).weights == expected
    assert trial["B"].weights == prior.weights == (F(1, 4), F(3, 4))
    assert P(trial["A"] > trial["B"]) == P(stepwise > prior)
    assert Trial({"A": prior, "B": SameAs("A")}).update("A", successes=3, failures=4)["B"].weights == expected
    assert Mixture([(1, prior), (1, 0.5)]).weights == (F(1, 8), F(3, 8), F(1, 2))


def test_weights_after_a_billion_trials():
    after = Mixture([(1, Prior(1, 1)), (1, Prior(2, 1))]).update(successes=3 * 10**8, trials=10**9)
    ratio = F(2 * (3 * 10**8 + 1), 10**9 + 2)  # of the second component's chance of the data to the first's
    assert after.weights[1] == ratio / (1 + ratio) and sum(after.weights) == 1
    huge = Mixture([(1, 0.3), (1, Prior(1.5, 2.5))]).update(successes=3 * 10**8, trials=10**9)
    assert sum(huge.weights) == 1 and huge.median() == F(3, 10) and verify(huge.weights).passed


def test_the_bayes_factor_of_an_event():
    prior = Prior(2, 1)
    a, b = prior.update(successes=1, failures=0), prior.update(successes=0, failures=1)
    assert bayes_factor(a > 0.5) == F(7, 1) / F(3, 1)
    chance = oracles.finite_sum(3, 1, 2, 2)  # one prior, twice over, is two independent rates with even odds
    assert bayes_factor(a > b) == chance / (1 - chance)


def test_bayes_table_is_written_out():
    shown = explain(Mixture([(1, 0.2), (1, 0.8)]).update(successes=1, trials=1)).render()
    assert [line.split() for line in shown.splitlines() if line.split()[:1] == ["0.8"]] == [
        ["0.8", "0.5", "0.8", "0.4", "0.8"]
    ]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Mixture([(1, 0), (1, 1)]).update(successes=1, failures=1), "rules these outcomes out"),
        (lambda: Mixture([(-1, 0.5), (2, 0.2)]), "negative"),
        (lambda: Mixture([(0, 0.5)]), "every weight is 0"),
        (lambda: Mixture([(1, 1.5)]), "between 0 and 1"),
        (lambda: Mixture({0.2: 0.5, 0.8: 0.5}), "weight, component"),
        (lambda: Mixture([(1, 0.2), (1, 0.8)]).mode(), "equally probable"),
        (lambda: Mixture([(1, 0.2), (1, Beta(2, 2))]).pdf(0.5), "point mass"),
        (lambda: Mixture([(1, Beta(20, 2)), (1, Beta(2, 20))]).interval(0.5, kind="hdi"), "."),
        (lambda: Trial([Mixture([(1, 0.2)]), Beta(1, 1), Beta(2.5, 2)]).best(), "integers; .* two at a time"),
        (lambda: Trial([Mixture([(1, 0.2)]), Beta(1, 1), Beta(10**6, 2)]).best(), "too large.* two at a time"),
        (lambda: Trial.from_counts(["9/20"] * 14, Mixture([(1, 0.5), (1, Prior(1, 1))])).best(), "too many"),
        (lambda: P(Beta(1, 1) / Mixture([(1, 0), (1, 0.5)]) > 1), "exactly 0"),
        (lambda: bayes_factor(Beta(5, 3) > 0.5), "on record"),
        (lambda: bayes_factor(0.5, 1, successes=1, failures=1), "no finite value"),
        (lambda: bayes_factor(Prior(1, 1).update(successes=1, failures=0) > 1), "certain or impossible"),
        (lambda: Trial.from_counts(["1/2", "1/3"], {"1": "uniform", "2": "jeffreys"}).bayes_factor(), "shared="),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(ExactBetaError, match=message):
        attempt()


def test_a_point_mass_against_two_uniform_rates():
    """Both lie below 1/2 with chance 1/4, and E[max] is 1/2 · 1/4 plus the integral of 2x² from 1/2 to 1."""
    trial = Trial([Mixture([(1, 0.5)]), Beta(1, 1), Beta(1, 1)])
    assert list(trial.best().values()) == [F(1, 4), F(3, 8), F(3, 8)]
    assert list(trial.expected_loss().values()) == [F(17, 24) - F(1, 2)] * 3


@pytest.mark.parametrize("seed", range(6))
def test_a_point_mass_against_several_betas_by_quadrature(seed):
    draw = random.Random(seed)
    shapes = [(draw.randint(1, 6), draw.randint(1, 6)) for _ in range(2 + seed % 3)]
    p, highest = draw.randint(1, 9) / 10, bool(seed % 2)
    span = [p, 1] if highest else [0, p]

    def beaten(x, own=None):
        ends = (0, x) if highest else (x, 1)
        return mpmath.fprod(mpmath.betainc(*s, *ends, regularized=True) for j, s in enumerate(shapes) if j != own)

    a, b = shapes[0]
    first = mpmath.quad(lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / mpmath.beta(a, b) * beaten(x, 0), span)
    trial = Trial([Mixture([(1, p)]), *(Beta(*s) for s in shapes)], highest)
    best = trial.best()
    assert sum(best.values()) == 1
    found = best["1"], best["2"], trial.expected_loss()["1"]
    wanted = beaten(p), first, mpmath.quad(lambda x: 1 - beaten(x), span)
    assert list(map(float, found)) == pytest.approx(list(map(float, wanted)), rel=1e-10)


def test_three_arms_with_a_spike_in_their_prior():
    trial = Trial.from_counts(["4/6", "2/6", "3/5"], prior=Mixture([(1, 0.5), (1, Prior(1, 1))]))
    shares = trial.allocation()
    assert sum(shares.values()) == 1 and verify(trial.best()).passed and explain(shares).render()
    for answer in (shares["1"], trial.expected_loss()["2"]):
        estimate = simulate(answer, draws=200_000, seed=1)
        assert abs(estimate.estimate - answer) < 4 * estimate.standard_error < 0.01
