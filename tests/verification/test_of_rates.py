"""`verify` on distributions and tables, and on values at the edge of what its routes can reach."""

from fractions import Fraction as F

import pytest

from exactbeta import Beta, Mixture, Prior, bayes_factor, simulate, verify
from exactbeta.errors import InputError
from exactbeta.model.parts import Variable

MAKERS = [
    lambda: Prior(2, 3).update(successes=7, trials=10),
    lambda: Prior(0.5, 0.5).update(successes=0, trials=10),
    lambda: Prior(1, 1).update(successes=120_000, trials=10**6),
    lambda: Prior.from_mean(0.6, sd=0.3),
    lambda: Prior.from_mean(0.3, size=20),
    lambda: Prior.from_mode(0, size=5),
    lambda: Prior.from_quantiles({0.5: 0.3, 0.9: 0.5}, digits=3),
    lambda: Prior.from_quantiles({0.025: 0.025, 0.975: 0.975}),
]


@pytest.mark.slow
@pytest.mark.parametrize("make", MAKERS)
def test_right_shapes_pass_and_wrong_ones_fail(make):
    rate = make()
    assert verify(rate).passed
    rate.variable = Variable(rate.a + F(1, 10), rate.b)
    assert verify(rate).checks[0].passed is False


def test_tables_are_checked_entry_by_entry():
    after = Mixture([(1, Prior(6, 14)), (1, Prior(14, 6))]).update(successes=7, trials=10)
    assert verify(after)["quadrature"].passed
    assert verify(after.summary())["posterior mode: peak"].passed
    assert verify(after.future(10))["sd: quadrature"].passed and verify(after.future(10)).passed


@pytest.mark.parametrize("size", [100, 30_000])
def test_a_modest_factor_between_extreme_odds(size):
    X, Y = Prior(size, 2).update(successes=1, trials=2), Prior(2, size).update(successes=1, trials=2)
    for event in X > Y, X < Y:
        assert verify(bayes_factor(event))["quadrature"].passed is True
        assert verify(bayes_factor(event)).passed


@pytest.mark.slow
def test_a_difference_too_small_for_floats_does_not_fail_the_simulation():
    report = verify((Prior(1_197_000, 4.659e-9) - Prior(9_234_000_000, 0.06603)).quantile(0.05))
    assert report.passed and report["quadrature"].passed


def test_a_quantile_past_the_range_of_draws_is_not_estimated():
    # For tiny a, Beta(a, 1) is U^(1/a), so the median of 1/Y is 2^1000: far past where simulated ratios are held.
    median = (Beta(1000, 1) / Beta(0.001, 1)).median()
    assert 1e300 < float(median) < 1.1e301
    with pytest.raises(InputError, match="too large to estimate from draws"):
        simulate(median)
