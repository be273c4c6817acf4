"""Figures from papers, from other packages, and from a separate recursion in fractions."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from exactbeta import Design, P, Prior

A, B = Prior(1, 1, name="A"), Prior(1, 1, name="B")


@pytest.mark.parametrize("case", json.loads(Path(__file__).with_name("cases.json").read_text()))
def test_two_arms_with_uniform_priors(case):
    table = Design(B > A, case["patients"], case["threshold"], case["allocation"]).at(case["rates"])
    found = {"success": table.success, "successes": table.successes, "allocated_to_B": table.allocated["B"]}
    for key, value in found.items():
        assert isinstance(value, F)
        assert value == F(case[key]) if "." not in case[key] else F(value.decimal(14)) == F(case[key])


def test_a_hundred_patients():
    design = Design(B > A, patients=100, threshold=0.95, allocation="thompson")
    table = design.at({"A": 0.3, "B": 0.5})
    assert f"{table.success:.5f} {design.at(0.3).success:.5f}" == "0.51705 0.06329"
    assert float(table.successes) == pytest.approx(45.9120806352, abs=1e-10)


def test_lee_and_liu():
    assert f"{Design(Prior(0.6, 0.4) > 0.6, 40, 0.9).chance_of_success('16 of 23'):.4f}" == "0.5656"


def test_predictive_probabilities_of_phase1b():
    assert f"{Design(Prior(1, 1) > 0.2, 40, 0.8).chance_of_success('0 of 10'):.4f}" == "0.0268"
    design = Design(B > A + 0.1, {"A": 10, "B": 10}, 0.5)
    assert f"{design.chance_of_success({'B': '2 of 5', 'A': '1 of 5'}):.7f}" == "0.5513671"


def test_boundaries_of_phase1b():
    looks = [10, 20, 30, 40]
    design = Design(A > 0.2, 40, 0.8, looks=looks, monitor="predictive", futility=0.1, efficacy=0.9)
    assert design.boundaries() == {10: (0, 4), 20: (2, 7), 30: (5, 9), 40: (9, 10)}
    futile = Design(A > 0.15, 40, 0.3, looks=looks, futility=0.3).boundaries()
    assert [futile[n][0] for n in looks] == [0, 1, 3, 4]
    effective = Design(A > 0.2, 40, 0.6, looks=looks, efficacy=0.6).boundaries()
    assert [effective[n][1] for n in looks] == [2, 5, 7, 9]


@pytest.mark.slow
def test_the_threshold_of_exactts():
    """Several states of 200 patients tie at it, and they carry the type I error across 0.025."""
    published = F("0.9894462806660532")
    loose = Design(A > B, 200, published - F(1, 10**12))
    strict = Design(A > B, 200, published + F(1, 10**12))
    assert f"{loose.at(0.6).success:.6f} {strict.at(0.6).success:.6f}" == "0.025027 0.024989"
    tied = [
        (n, s, t)
        for n in range(201)
        for s, t in zip(*(loose.sums.decisions.wins(n, 200 - n) & ~strict.sums.decisions.wins(n, 200 - n)).nonzero())
    ]
    (level,) = {P(A.update(successes=s, trials=n) > B.update(successes=t, trials=200 - n)) for n, s, t in tied}
    at_level = Design(A > B, 200, level).sums.decisions
    assert len(tied) > 1 and not any(at_level.wins(n, 200 - n)[s, t] for n, s, t in tied)
