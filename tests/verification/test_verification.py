import random
from fractions import Fraction

import mpmath
import pytest

from exactbeta import Beta, ExactBetaError, Mixture, P, Prior, SameAs, Trial, bayes_factor, odds_ratio, simulate, verify
from exactbeta.core.numbers.real import Real
from exactbeta.model.results.result import result
from exactbeta.verification import peaks
from exactbeta.verification.quadrature import mp, sigmoid_logs
from tests.benchmarks import campaign
from tests.random_problems import any_result


def planted(answer, value):
    return result(Real.of(Fraction(value)), answer.question)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "answer", "value"),
    [
        ("bounds", P(Beta(3, 2) > Beta(2, 3)), "155/126"),
        ("reverse ordering", P(Beta(3, 2) > Beta(2, 3)), "0.757142857"),
        ("reverse ordering", P(Beta(3, 2) > Beta(2, 3) + 0.1), "0.6433"),
        ("identical arms", P(Beta(2.5, 3) > Beta(2.5, 3)), "0.5000001"),
        ("index range and normalisation", P(Beta(3, 2) > Beta(2, 3)), "19/35"),
        ("sum over arms", Trial([Beta(3, 2), Beta(2, 3), Beta(2, 2)]).best()["1"], "583/1225"),
        ("sum over arms", Trial({"A": Beta(2, 2), "B": SameAs("A")}).best()["A"], "1/2"),
        ("quadrature", P(Beta(0.01, 0.01) > Beta(0.01, 0.01)), "0.273"),
        ("quadrature", P(Beta(20, 150) > Beta(150, 20)), "1.5787e-51"),
        ("quadrature", P(Beta(3e7, 7e7) > Beta(29_999_000, 70_001_000)), "0.5613"),
        ("quadrature", Beta(5, 3).quantile(0.025), "0.29042"),
        ("simulation", P(Beta(3, 2) > Beta(2, 3)), "0.77"),
    ],
)
def test_each_check_passes_the_truth_and_catches_a_planted_error(name, answer, value):
    assert verify(answer)[name].passed is True and verify(answer).passed
    report = verify(planted(answer, value))
    assert report[name].passed is False and not report.passed


def test_a_check_that_cannot_be_made_does_not_pass():
    report = verify(Beta(1.5, 99.5) > Beta(96.5, 4.5))
    assert report["simulation"].passed is report["index range and normalisation"].passed is None
    assert report.passed and "not made" in report.render()


def test_the_sum_over_tied_arms_is_explained():
    assert "exceeds 1" in verify(Trial({"A": Beta(2, 2), "B": SameAs("A")}).best())["sum over arms"].detail


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1000, 1060))
def test_every_quantity_passes_its_quadrature(seed):
    report = verify(any_result(random.Random(seed)))
    own = [check for check in report.checks if check.name.endswith(("quadrature", "arithmetic"))]
    assert report.passed and own and all(check.passed or "no integral" in check.detail for check in own)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(campaign.signal, "SIGPROF"), reason="the campaign times its cases with SIGPROF")
@pytest.mark.parametrize("seed", range(30))
def test_the_start_of_the_campaign(seed):
    case = campaign.run(seed)
    assert case.outcome not in (*campaign.FAULTS, "refused"), case


def test_simulation_where_draws_round_to_the_ends():
    assert simulate(Beta(2e-9, 4e-6) > Beta(6707000, 0.03) / 2 - 0.5, seed=1).estimate == 1


@pytest.mark.slow
def test_simulation():
    found = simulate(Beta(0.001, 0.002) > Beta(0.003, 0.001), seed=3)
    assert abs(found.estimate - 0.2083326) < 4 * found.standard_error
    assert found.standard_error == pytest.approx((0.2083 * 0.7917 / 100_000) ** 0.5, rel=0.02)
    trial = Trial([Beta(3, 2), Beta(2, 3), Beta(2, 2)])
    arms = simulate(trial.best(), draws=1_500_000, seed=3)
    assert abs(arms["1"].estimate - 619 / 1155) < 4 * arms["1"].standard_error < 0.002
    assert arms == simulate(trial.best(), draws=1_500_000, seed=3)


@pytest.mark.slow
def test_a_quantile_of_a_ratio_that_is_very_near_one():
    answer = (Beta(0.003408, 1.33e-8) / Beta(471300, 0.00308)).quantile(0.35)
    report = verify(answer)
    assert 0 < answer - 1 < 1e-60 and report["quadrature"].passed and report["simulation"].passed
    assert verify(result(1 + (answer.value - 1) * 2, answer.question))["quadrature"].passed is False


@pytest.mark.parametrize(
    "gap", [Beta(1e-6, 9) / Beta(3, 2), Beta(1e-6, 9) - Beta(1e-7, 4), odds_ratio(Beta(2, 1e-7), Beta(1, 1))]
)
def test_draws_check_a_quantile_that_no_float_can_hold(gap):
    answer, other = gap.quantile(0.3), gap.quantile(0.32)
    assert verify(answer)["simulation"].passed is True
    assert verify(result(other.value, answer.question))["simulation"].passed is False


@pytest.mark.parametrize(
    "event",
    [
        odds_ratio(Beta(2, 2), Beta(0.002, 3)) > 10**100,
        abs(Beta(2, 2) / Beta(0.002, 3)) < 10**350,
        abs(Beta(3, 0.01) - Beta(2, 0.02)) < 1e-30,
        abs(Beta(3, 0.01) / Beta(2, 0.02) - 1) < 1e-30,
        abs(Beta(3, 0.01) - Beta(0.02, 2)) < 1 - Fraction(1, 10**30),
    ],
)
def test_simulated_contrasts_past_the_reach_of_floats(event):
    found = simulate(event, seed=2)
    assert 0.1 < P(event) < 0.9 and abs(found.estimate - float(P(event))) < 4 * found.standard_error


def test_the_mean_of_a_huge_ratio_is_estimated_or_refused():
    huge = (Beta(5, 5) / Beta(9, 1e9)).mean()
    found = simulate(huge, seed=1)
    assert abs(found.estimate - float(huge)) < 4 * found.standard_error
    with pytest.raises(ExactBetaError, match="no standard error"):
        simulate((Beta(2, 2) / Beta(1.001, 2)).mean())
    drawn = Trial.from_draws({"A": [0.5, 0.4], "B": [1e-100, 0.5]})
    with pytest.raises(ExactBetaError, match="too large to average"):
        (drawn["A"] / drawn["B"]).mean()


TIED = Trial({"A": Beta(2, 3), "B": SameAs("A")})
FAR_APART = Beta(3e8, 7e8), Beta(4000, 6000)


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        P(FAR_APART[0] > Beta(4e7, 6e7)),
        P(FAR_APART[0] > FAR_APART[1] + 0.1),
        P(odds_ratio(*FAR_APART) > 5),
        (FAR_APART[0] / FAR_APART[1]).pdf(2),
        FAR_APART[0].cdf(0.2),
        Beta(0.001, 4).quantile(0.025),
        Trial([*FAR_APART, Beta(5e5, 5e5)]).best()["1"],
        Trial([*FAR_APART, Beta(5e5, 5e5), Beta(9e5, 1e5)]).expected_loss()["4"],
        bayes_factor(0.5, Prior(1, 1), successes=10**6, failures=10**7),
    ],
)
def test_quadrature_reaches_any_depth(answer):
    assert answer < Fraction(1, 10**300) and verify(answer)["quadrature"].passed is True
    assert verify(result(answer.value * Fraction(100_001, 100_000), answer.question))["quadrature"].passed is False


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        (Mixture([(1, Prior(1.002e9, 1.693e9)), (2, Prior(9.608e7, 0.9818))]) - Prior(1.932e9, 0.0008825)).quantile(
            0.4
        ),
        Mixture([(3, Prior(230302, 9e-7)), (1, 0.7), (1, 1)]).median(),
        P(TIED["A"] >= TIED["B"]),
        P(TIED["A"] > TIED["B"] / 2 + 0.1),
        P(TIED["A"] > 2 * TIED["B"] - 0.3),
    ],
)
def test_quadrature_of_mixtures_and_tied_rates(answer):
    assert verify(answer)["quadrature"].passed is True


def test_a_cdf_that_is_one_minus_nearly_one():
    """The upper tail is a hypergeometric series in 1 − x."""
    a, b = 344_800_000, Fraction("6.111e-9")
    with mpmath.workdps(60):
        small, rest = mpmath.mpf(b.numerator) / b.denominator, 1 / (1 + mpmath.exp(20))
        upper = rest**small / (small * mpmath.beta(a, small)) * mpmath.hyp2f1(small, 1 - a, small + 1, rest)
        found = peaks.log_cdf(a, b)(*sigmoid_logs(mp.mpf(20)))
        assert abs(mpmath.mpf(str(found)) - mpmath.log(1 - upper)) < 1e-12
