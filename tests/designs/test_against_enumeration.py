"""Small designs with every option, against plain enumeration of their paths."""

import random
from fractions import Fraction as F

import pytest

from exactbeta import Design, P, Prior, odds_ratio
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.paths.arithmetic import BITS
from exactbeta.core.paths.expectations import Expectations
from tests.designs.enumeration import UNIFORM, Spec, any_spec

NAMES = "success", "futility", "efficacy", "patients", "successes"


def numbers(table):
    return {name: getattr(table, name) for name in NAMES} | {"to A": table.allocated["A"]}


def assert_encloses(found, truth, bits=33):
    with precision(400):
        gap = (found.value - truth).ball(300)
        assert gap.contains(0) and (not truth or found.value.ball(300).rel_accuracy_bits() >= bits)
    assert truth or found == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(150))
def test_fractions_floats_and_balls(seed):
    draw = random.Random(seed)
    spec = any_spec(draw)
    rates = [draw.choice([F(3, 10), F(1, 2), F(5, 7), F(1, 1000), 0, 1]) for _ in spec.priors]
    truth, design, named = spec.characteristics(rates), spec.design(), dict(zip("AB", rates))
    for name, found in numbers(design.at(named)).items():
        assert isinstance(found, F) and found == truth[name], name
    for name, found in numbers(design.at(named, exact=False)).items():
        assert_encloses(found, truth[name])
    with precision(BITS):
        balls = Expectations(design.sums.balls, (*rates, 0)[:2])
        success = balls.expected([int(ending.end.succeeds) for ending in design.sums.balls.items])
    with precision(400):
        assert (success - truth["success"]).ball(300).contains(0) and success.ball(300).rad() < 1e-25


def test_the_random_designs_use_every_option():
    specs = [any_spec(random.Random(seed)) for seed in range(150)]
    plain = vars(Spec((), 0, 0))
    assert all(sum(vars(spec)[option] != plain[option] for spec in specs) >= 10 for option in plain)


@pytest.mark.parametrize("seed", range(60))
def test_chance_of_success(seed):
    draw = random.Random(seed)
    while not isinstance((spec := any_spec(draw)).patients, tuple) and len(spec.priors) == 2:
        pass
    path = tuple((arm, draw.randint(0, 1)) for arm in range(len(spec.priors)) for _ in range(draw.randint(0, 3)))
    counts = {name: f"{path.count((j, 1))} successes, {path.count((j, 0))} failures" for j, name in enumerate("AB")}
    whole = Spec(**vars(spec) | {"looks": ()})
    assert spec.design().chance_of_success(counts if len(spec.priors) == 2 else counts["A"]) == whole.predictive(path)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_the_type_one_error_is_the_largest_on_the_boundary_of_a_one_sided_event(seed):
    spec = any_spec(random.Random(seed))
    design = spec.design()
    worst = design.type_one_error()
    there = spec.characteristics(list(worst.rates.values()))["success"]
    if len(spec.priors) == 1:
        assert worst.rates == {"A": spec.margin} and worst == there
        return
    assert worst.rates["A"] == spec.ratio * worst.rates["B"] + spec.margin
    assert float(worst) * (1 - 1e-6) <= there <= float(worst) * (1 + 1e-8)
    nulls = [{"A": spec.ratio * F(k, 60) + spec.margin, "B": F(k, 60)} for k in range(61)]
    assert all(design.at(null).success <= float(worst) * (1 + 1e-8) for null in nulls if 0 <= null["A"] <= 1)


def test_a_probability_equal_to_the_threshold_is_not_above_it():
    """2 of 2 against 0 of 2 gives exactly 19/20, and nothing else comes as high."""
    rates, tiny = {"A": F(1, 2), "B": F(1, 2)}, F(1, 10**40)
    for exact in (None, False):
        assert Spec((UNIFORM, UNIFORM), (2, 2), F(19, 20)).design().at(rates, exact).success == 0
        assert_encloses(Spec((UNIFORM, UNIFORM), (2, 2), F(19, 20) - tiny).design().at(rates, exact).success, F(1, 16))


def test_tempering_by_a_root():
    """The second patient stays on the first one's arm with 2/3 tempered, or with 1/3 tempered after a failure."""
    a, b, stay = Prior(1, 1, name="A"), Prior(1, 1, name="B"), 2**0.5 / (1 + 2**0.5)
    to_b = 0.5 + 0.5 * (0.5 * stay + 0.5 * (1 - stay)) + 0.5 * (0.3 * (1 - stay) + 0.7 * stay)
    for exact in (None, False):
        found = Design(b > a, 2, 0.8, power=0.5).at({"A": 0.3, "B": 0.5}, exact).allocated["B"]
        assert float(found) == pytest.approx(to_b, rel=1e-14)


EVENTS = {
    "direct": lambda x, y: x > y,
    "margin": lambda x, y: x - y > 0.1,
    "ratio": lambda x, y: x / y < 1.5,
    "lift": lambda x, y: 1 - x / y > 0.2,
    "equivalence": lambda x, y: abs(x - y) < 0.3,
    "either way": lambda x, y: abs(x - y) > 0.2,
    "odds ratio": lambda x, y: odds_ratio(x, y) > 2,
}


@pytest.mark.slow
@pytest.mark.parametrize("event", EVENTS)
@pytest.mark.parametrize("shapes", [(0.5, 0.5, 0.5, 0.5), (0.6, 0.4, 30, 45.5)])
def test_every_decision_is_that_of_P(event, shapes):
    x, y = Prior(*shapes[:2]), Prior(*shapes[2:])
    wins = Design(EVENTS[event](x, y), {"X": 5, "Y": 3}, 0.6).sums.decisions.wins(5, 3)
    for s in range(6):
        for t in range(4):
            posteriors = x.update(successes=s, trials=5), y.update(successes=t, trials=3)
            assert wins[s, t] == (P(EVENTS[event](*posteriors), exact=False) > 0.6)
