"""Extreme input finishes in bounded memory, or is refused at once."""

import itertools
import random
import tracemalloc
from fractions import Fraction

import mpmath
import pytest
import sympy
from sympy.abc import a, b, d, f, s

from exactbeta import Beta, P, Trial, limits
from exactbeta.core.integrate.panels import plan
from exactbeta.core.integrate.panels.curve import ArmCurve
from exactbeta.core.integrate.panels.integrate import integrate
from exactbeta.core.numbers.conversions import precision
from exactbeta.errors import LimitError
from exactbeta.progress import Progress
from tests import oracles


def scattered(count):
    rng = random.Random(1)
    return [ArmCurve(*(Fraction(f"{10 ** rng.uniform(-9, 10):.3g}") for _ in "ab")) for _ in range(count)]


@pytest.mark.parametrize("places", [20, 45, 300])
def test_a_margin_next_to_one(places, monkeypatch):
    """With e = 10^-places, it is b (b+1) e^(b+c) (c+1) c B(c, b+1)/b to first order in e."""
    monkeypatch.setattr(limits, "CELLS", 1000)
    found = P(Beta(2, 1e-7) > Beta(2e10, 2) + (1 - Fraction(1, 10**places))).decimal(8)
    with mpmath.workdps(50):
        b, c, e = mpmath.mpf("1e-7"), 2 * 10**10, mpmath.mpf(10) ** -places
        expected = (b + 1) * e ** (b + c) * (c + 1) * c * mpmath.beta(c, b + 1)
        assert abs(mpmath.mpf(str(found)) / expected - 1) < 1e-7


def test_margins_and_ratios_at_the_corners_need_few_cells(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 3000)
    rng, e = random.Random(0), Fraction(1, 10**45)
    for _ in range(30):
        x, y = (Beta(*rng.choices(["1e-9", "2.5", "2e10"], k=2)) for _ in "xy")
        ratio, margin = rng.choice([(1, 1 - e), (1, e - 1), (e, 0), (1 / e, 0), (1, e), (1 + e, 0)])
        assert 0 <= P(x > ratio * y + margin, exact=False).decimal(5) <= 1


@pytest.mark.slow
def test_a_plan_keeps_a_few_floats_an_arm_and_reports_its_progress(monkeypatch):
    reports = []
    monkeypatch.setattr(Progress, "advance", lambda self, amount=1: reports.append(amount))
    monkeypatch.setattr(plan, "_BATCH", 200)
    curves = scattered(20)
    tracemalloc.start()
    panels = plan.PanelPlan(curves, range(20), 20).panels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000 + 1200 * len(panels) and max(reports) == 10 and sum(reports) > len(panels)


def test_batches_do_not_change_the_integrals(monkeypatch):
    monkeypatch.setattr(plan, "_BATCH", 16)
    values = integrate(scattered(8), range(8), 40).values()
    with precision(100):
        assert sum(values).contains(1) and all(value.rel_accuracy_bits() > 25 for value in values)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 50)
    with pytest.raises(LimitError, match="too far apart"):
        plan.PanelPlan(scattered(8), range(8), 60)


def test_too_many_digits_of_an_integral_are_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(plan.PanelPlan, "__init__", None)
    margin = P(Beta(2.5, 3.5) > Beta(1.5, 2.2) + 0.1)
    for value in (margin, margin * margin, 1 / margin):
        with pytest.raises(LimitError, match="1,000 digits"):
            value.decimal(1001)
    with pytest.raises(LimitError, match="500 arms is limited to 300 digits"):
        Trial([Beta(30.5 + j, 700.5) for j in range(500)]).best()["1"].decimal(400)


@pytest.mark.parametrize("shapes", [(a, b, 60, d), (a, b, 30, d), (a + s, b + f, 12, d + s)])
def test_a_formula_too_long_to_multiply_out_is_refused(shapes):
    with pytest.raises(LimitError, match="6,000 terms"):
        P(Beta(*shapes[:2]) > Beta(*shapes[2:]))


@pytest.mark.slow
@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_long_formulas_in_two_symbols_finish(order):
    shapes = [(a, b, 20, 21)[i] for i in order]
    values = {a: 3, b: 5}
    formula = P(Beta(*shapes[:2]) > Beta(*shapes[2:])).exact
    assert Fraction(formula.xreplace({k: sympy.Integer(v) for k, v in values.items()})) == oracles.finite_sum(
        *(values.get(x, x) for x in shapes)
    )
