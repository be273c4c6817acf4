"""`explain`, `verify`, `simulate` and `plot`, of designs and of paths."""

import random
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

from exactbeta import Design, Prior, Trial, explain, simulate, verify
from exactbeta.core.numbers.real import Real
from exactbeta.designs.decisions import Decisions
from exactbeta.document.blocks import Table, words
from exactbeta.model.results.result import result
from exactbeta.plots.panels import panels
from tests.designs.enumeration import any_spec
from tests.explainer.test_equations import assert_every_link_holds

A, B = Prior(1, 1, name="A"), Prior(1, 1, name="B")
RATES = {"A": F(3, 10), "B": F(1, 2)}


def rows(derivation, kind):
    (table,) = (x for step in derivation if step.kind == kind for x in step.blocks if isinstance(x, Table))
    return [list(map(words, row)) for row in table.rows]


def test_the_tree_of_two_patients():
    tree = rows(explain(Design(B > A, 2, 0.8).at(RATES).success), "tree")
    assert len(tree) == 16 and sum(F(row[2]) for row in tree) == 1
    assert [(row[0], *row[2:4]) for row in tree if row[-1] == "succeeds"] == [
        ("A− B+", "7/60", "5/6"),
        ("B+ A−", "7/120", "5/6"),
    ]


def test_the_tree_stops_where_the_trial_does():
    tree = rows(explain(Design(B > A, 3, 0.8, "greedy", looks=[1], futility=0.4)), "tree")
    assert [row[0] for row in tree if row[-1] == "stops for futility"] == ["A+", "B−"]
    assert not any(row[0].startswith("A− A") for row in tree)


def test_the_futures_of_lee_and_liu():
    table = rows(explain(Design(Prior(0.6, 0.4) > 0.6, 40, 0.9).chance_of_success("16 of 23")), "futures")
    assert [row[-1] for row in table] == ["no"] * 12 + ["yes"] * 6
    final = Prior(0.6, 0.4).update(successes=28, trials=40)
    assert table[12][2] == f"≈ {1 - final.cdf(0.6):.4f}"
    assert sum(float(row[1].lstrip("≈ ")) for row in table[12:]) == pytest.approx(0.5656, abs=2e-4)


def subjects(seed):
    draw = random.Random(seed)
    spec = any_spec(draw)
    if isinstance(spec.patients, int) and not spec.looks and seed % 2:
        spec = replace(spec, patients=3)
    design = spec.design()
    table = design.at({name: RATES[name] for name in "AB"[: len(spec.priors)]})
    numbers = [*table.results, design.type_one_error()]
    if design.protocol.plan.rule is None:
        numbers.append(design.chance_of_success(dict.fromkeys("AB"[: len(spec.priors)], "1 of 2")))
    return design, table, numbers


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_every_equation_holds(seed):
    design, table, numbers = subjects(seed)
    for number in numbers:
        assert_every_link_holds(number, explain(number))
    for detail, format in (("full", "latex"), ("brief", "html"), ("hint", "typst")):
        assert all(explain(x, detail=detail).render(format) for x in (design, table, numbers[-1]))


def test_the_equations_of_a_design_with_no_fractions():
    for patients in (2, 30):
        for number in Design(Prior(0.5, 0.5) > Prior(0.5, 0.5), patients, 0.8).at({"X": 0.5, "Y": 0.3}).results:
            assert_every_link_holds(number, explain(number))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_the_simulator_agrees(seed):
    _, table, numbers = subjects(seed)
    assert verify(table).passed and verify(numbers[-1]).passed


@pytest.mark.parametrize("options", [{}, {"power": 0.5, "clip": 0.1, "burn_in": 5}, {"allocation": "greedy"}])
def test_the_simulator_agrees_on_longer_trials(options):
    priors = Prior(0.5, 0.5), Prior(2.3, 4)
    report = verify(Design(priors[0] < priors[1], 30, 0.9, looks=[15], futility=0.2, efficacy=0.99, **options))
    assert report.passed and len(report.checks) == 3


def test_verify_can_fail(monkeypatch):
    right = Design(B > A, 10, 0.9).at(RATES).success
    wrong = right.value + Real.of(F(1, 50))
    assert verify(right).passed and not verify(result(wrong, replace(right.asked, found=wrong))).passed
    wins = Decisions.wins
    monkeypatch.setattr(Decisions, "wins", lambda self, n1, n2: wins(self, n1, n2)[::-1])
    assert not verify(Design(B > A, 10, 0.9)).passed


def test_simulate():
    path = Trial({"A": A, "B": B}).replay([("A", 1), ("B", 0), ("A", 1)])
    for subject, truth in ((path, 5 / 36), (Design(B > A, 2, 0.8).at(RATES).successes, 121 / 150)):
        found = simulate(subject, seed=1)
        assert abs(found.estimate - truth) < 4 * found.standard_error < 0.01


def test_own_words():
    nouns = {"arm": "page", "arms": "pages", "unit": "visitor", "units": "visitors"}
    trial, design = Trial({"A": A, "B": B}), Design(B > A, 9, 0.8, looks=[4], futility=0.1)
    for subject in (trial.replay([("A", 1)]), design, design.at(RATES), design.at(RATES).patients):
        text = explain(subject, words=nouns).render()
        assert "visitor" in text and "patient" not in text and "arm " not in text


def test_the_plot_of_a_path():
    allocation, chances, _ = panels(Trial({"A": A, "B": B}).replay([("A", 1), ("B", 0), ("A", 1)]))
    assert list(allocation.marks[0].y) == pytest.approx([1 / 2, 2 / 3, 5 / 6])
    assert list(chances.marks[-1].y) == pytest.approx([1 / 2, 11 / 18, 11 / 18])


def test_the_plots_of_designs():
    power, _, null = panels(Design(B > A, 2, 0.8))
    assert "θ_A = 0.3" in power.title and power.marks[0].y[50] == pytest.approx(7 / 40)
    assert null.marks[0].y == pytest.approx(null.marks[0].x * (1 - null.marks[0].x) / 2)
    single = Design(A > 0.2, 40, 0.8, looks=[10, 20, 30], monitor="predictive", futility=0.1, efficacy=0.9)
    assert [list(curve.y) for curve in panels(single)[-1].marks] == [[0, 2, 5, 9], [4, 7, 9, 10]]
    (futures,) = panels(single.chance_of_success("0 of 10"))
    assert futures.marks[1].y.sum() == pytest.approx(0.0268, abs=5e-5)


def test_the_tree_shows_the_probability_that_a_predictive_look_tests():
    """Only three failures succeed, and after two the third has the chance 3/4."""
    design = Design(A < 0.3, 3, 0.5, looks=[2], monitor="predictive", futility=0.2, efficacy=0.7)
    assert [row[-2:] for row in rows(explain(design), "tree")][-2:] == [
        ["0", "stops for futility"],
        ["3/4", "stops for efficacy"],
    ]


def test_futures_list_the_arms_in_the_order_of_the_text():
    chance = Design(B > A, {"A": 2, "B": 3}, 0.5).chance_of_success({"A": "1/1", "B": "1/1"})
    table = rows(explain(chance), "futures")
    assert [tuple(row[:2]) for row in table] == [(a, b) for a in "01" for b in "012"]
    assert table[2][2] == "1/6" and table[2][-1] == "yes"  # 1/3 for A's failure, and 1/2 for B's two successes


@pytest.mark.parametrize("common", [False, True])
def test_the_power_curve_of_a_rare_outcome_can_be_read(common):
    design = Design(A < 0.998 if common else A > 0.002, 1500, 0.9)
    power = panels(design)[0]
    curve, rate = power.marks[0], 0.9965 if common else 0.0035
    assert np.interp(rate, curve.x, curve.y) == pytest.approx(float(design.at(rate).success), abs=0.01)
    assert power.x_range[0] < rate < power.x_range[1] < power.x_range[0] + 0.02


def test_the_null_curve_reaches_a_narrow_worst_case():
    worst = Design(Prior(0.5, 0.5) > Prior(0.5, 0.5), {"X": 200, "Y": 200}, 0.95).type_one_error()
    assert panels(worst)[0].marks[0].y.max() == pytest.approx(float(worst), rel=0.01)
