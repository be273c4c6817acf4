"""`verify` finds a fault in the code that gave the answer, and one wrong value among right ones."""

from fractions import Fraction as F

import pytest

from exactbeta import Beta, P, SameAs, Trial, verify
from exactbeta.core.numbers.real import Real
from exactbeta.model import questions as q
from exactbeta.model.results.groups import PerArm
from exactbeta.model.results.result import result
from exactbeta.verification.report import Check, Report

LEVEL = Trial({"A": Beta(2, 2), "B": Beta(5, 5), "C": Beta(1, 2)})
TIED = Trial({"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)})


def with_wrong(answer, arm, value):
    return PerArm({**answer, arm: result(Real.of(F(value)), answer[arm].question)})


@pytest.mark.parametrize(
    ("trial", "rule", "method", "faulty"),
    [
        (LEVEL, "greedy", "leaders", lambda self, means: [1, 0]),
        (LEVEL, "greedy", "fixed_shares", lambda self, means: [F(0), F(1), F(0)]),
        (TIED, "thompson", "tie_share", lambda self, parts, j: int(j > 0)),
    ],
)
def test_a_tie_rule_that_picks_the_last_arm(monkeypatch, trial, rule, method, faulty):
    assert verify(trial.allocation(rule, "first")).passed
    monkeypatch.setattr(q.Allocation, method, faulty)
    wrong = trial.allocation(rule, "first")
    assert wrong["A"] == 0 and verify(wrong)["quadrature"].passed is False


@pytest.mark.parametrize(
    ("check", "value"), [("bounds", "-1/100"), ("bounds", "101/100"), ("simulation", "0.35"), ("quadrature", "0.3333")]
)
def test_one_wrong_arm_fails_the_group(check, value):
    assert verify(LEVEL.means())[check].passed is True
    assert verify(with_wrong(LEVEL.means(), "C", value))[check].passed is False


def test_each_quantity_has_its_own_bounds():
    density, variance = Beta(2, 1).pdf(0.9), Beta(1, 1).variance()
    assert density == F(9, 5) and verify(density)["bounds"].passed is True
    assert verify(result(Real.of(F(26, 100)), variance.question))["bounds"].passed is False
    assert verify(result(Real.of(F(26, 100)), P(Beta(1, 1) > 0.5).question))["bounds"].passed is True


def test_nothing_checked_is_not_verified():
    report = Report((Check("quadrature", None, "too hard"),))
    assert not report.passed and "Not verified" in report.render()
