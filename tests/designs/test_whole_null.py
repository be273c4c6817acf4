"""The type I error is the largest chance of success at any null rates, and a design's sentences are true of it."""

import random
from fractions import Fraction as F
from math import comb

import pytest

from exactbeta import Beta, Design, ExactBetaError, P, Prior, explain, verify
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.paths import null_region
from exactbeta.core.paths.arithmetic import BITS
from exactbeta.core.paths.expectations import Expectations
from exactbeta.plots.panels import panels
from tests.designs.enumeration import UNIFORM, Spec

X = Prior(1, 1)
A, B = Prior(1, 1, name="A"), Prior(1, 1, name="B")


def text(subject):
    return " ".join(explain(subject).render("text").split())


def binomial(n, s, p):
    return comb(n, s) * p**s * (1 - p) ** (n - s)


def test_a_trial_that_always_succeeds_at_a_null_rate():
    """After 4 of 4, P(0.5 < X < 0.9) is 0.9⁵ − 0.5⁵ = 0.559."""
    worst = Design((X > 0.5) & (X < 0.9), 4, 0.5).type_one_error()
    assert worst == 1 and worst.rates == {"θ": 1} and "only just" not in text(worst)


def test_a_peak_well_inside_the_null():
    """A hopeful prior reaches the event only after poor results, which a low rate gives."""
    prior = Prior(20, 1)
    wins = [s for s in range(11) if P(((x := prior.update(successes=s, trials=10)) > 0.7) & (x < 0.8)) > 0.4]
    top = max(sum(binomial(10, s, k / 10_000) for s in wins) for k in range(7001))
    worst = Design((prior > 0.7) & (prior < 0.8), 10, 0.4).type_one_error()
    assert float(worst) == pytest.approx(top, rel=1e-6) and 0.1 < worst.rates["θ"] < 0.5
    assert "near" in repr(worst) and "one part in a million" in text(worst) and verify(worst).passed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_no_null_rates_do_better_and_those_reported_do_as_well(seed):
    draw = random.Random(seed)
    a, b = (Prior(draw.randint(1, 12), draw.randint(1, 12), name=name) for name in "AB")
    margin, kind = F(draw.randint(1, 3), 10), seed % 3
    event, gap = [
        (abs(b - a) < margin, lambda x, y: margin - abs(y - x)),
        (abs(b - a) > margin, lambda x, y: abs(y - x) - margin),
        (b > a, lambda x, y: y - x),
    ][kind]
    adaptive = {"patients": 7, "allocation": draw.choice(["thompson", "greedy"]), "higher_is_better": seed % 2 == 0}
    fixed = {"patients": {"A": draw.randint(0, 9), "B": draw.randint(1, 9)}}
    options = adaptive if kind == 2 or draw.random() < 0.3 else fixed
    design = Design(event, threshold=min(0.95, float(P(event)) + 0.05), **options)
    worst = design.type_one_error()
    nulls = [{"A": F(i, 10), "B": F(j, 10)} for i in range(11) for j in range(11) if gap(F(i, 10), F(j, 10)) <= 0]
    assert all(float(design.at(null, False).success) <= float(worst) * (1 + 1e-8) for null in nulls)
    assert gap(*worst.rates.values()) <= 0
    assert float(design.at(worst.rates).success) == pytest.approx(float(worst), rel=1.1e-6)


def test_two_arms_whose_worst_rates_are_far_from_the_boundary():
    """The priors put A far above B, so the rates look alike only after A does badly and B well."""
    a, b = Prior(12, 2, name="A"), Prior(2, 12, name="B")
    worst = Design(abs(b - a) < 0.2, {"A": 10, "B": 10}, 0.5).type_one_error()
    assert P(abs(Beta(12, 12) - Beta(12, 12)) < 0.2) > 0.5 and worst == 1 and worst.rates == {"A": 0, "B": 1}
    assert "Power curve" in panels(worst)[0].title


def test_a_search_that_runs_out_of_work_is_refused(monkeypatch):
    monkeypatch.setattr(null_region, "_MULTIPLICATIONS", 1)
    with pytest.raises(ExactBetaError, match="too long to prove"):
        Design(B > A, 10, 0.9).type_one_error()


def test_a_bound_at_the_edge_of_the_rates():
    assert Design((X >= 0) & (X < 0.6), 30, 0.8).type_one_error() == Design(X < 0.6, 30, 0.8).type_one_error() < 0.5
    assert Design((X > 0) & (X < 0.6), 30, 0.8).type_one_error() == 1
    with pytest.raises(ExactBetaError, match="leave that bound out"):
        Design((B / A > 0) & (B / A < 2), 5, 0.8).type_one_error()


@pytest.mark.parametrize(("s", "stop"), [(1, "futility"), (2, ""), (6, "efficacy")])
def test_the_chance_of_success_says_when_the_trial_has_stopped(s, stop):
    """After 1, 2 and 6 of 10, P(X > 0.2) is 0.32, 0.62 and 0.998."""
    chance = Design(X > 0.2, 40, 0.9, looks=[10], futility=0.4, efficacy=0.99).chance_of_success(f"{s} of 10")
    assert chance == Design(X > 0.2, 40, 0.9).chance_of_success(f"{s} of 10")
    for said in (repr(chance), chance.statement, text(chance)):
        assert "trial succeeds" not in said and ("stops it" in said) == bool(stop)
        assert f"for {stop}" in said if stop else "ignored its looks" in said


@pytest.mark.parametrize("sizes", [(0, 6), (6, 0)])
@pytest.mark.parametrize("margin", [0, F(1, 10)])
def test_a_historical_control(sizes, margin):
    priors = ((1, (3, 7)),), UNIFORM
    looks = (tuple(n // 2 for n in sizes),)
    spec = Spec(priors, sizes, F(3, 5), "<", margin=margin, looks=looks, futility=F(2, 5))
    design, rates, treated = spec.design(), {"A": F(3, 10), "B": F(1, 2)}, "AB"[sizes.index(6)]
    assert design.at(rates).success == spec.characteristics(list(rates.values()))["success"]
    whole = Spec(**vars(spec) | {"looks": ()})
    assert design.chance_of_success({treated: "1 of 1"}) == whole.predictive(((sizes.index(6), 1),))
    assert verify(design).passed and text(design.type_one_error()) and text(design.at(rates)) and panels(design)


def test_two_empty_arms_are_refused():
    with pytest.raises(ExactBetaError, match="both arms have 0"):
        Design(B > A, {"A": 0, "B": 0}, 0.9)


def test_the_error_bound_covers_the_roundings_of_the_endings():
    """Weights that are out by as much as their count of roundings allows must still enclose the truth."""
    spec, rates = Spec((UNIFORM, UNIFORM), 5, F(4, 5)), (F(1, 2), F(3, 10))
    truth, endings = spec.characteristics(rates)["success"], spec.design().sums.floats
    endings.roundings += 10**6
    for ending in endings.items:
        ending.weights[:] *= 1 + 10**6 * 2.0**-53
    with precision(BITS):
        found = Expectations(endings, rates).expected([int(ending.end.succeeds) for ending in endings.items])
        assert (found - truth).ball(BITS).contains(0)
