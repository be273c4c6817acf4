"""Each error bound, at a precision so low that leaving it out, or shrinking it, loses the true value."""

import cmath
import itertools
import math
from fractions import Fraction as F

import pytest
from flint import arb, arb_poly

from exactbeta.core.exact import series
from exactbeta.core.integrate.panels import tail, taylor
from exactbeta.core.integrate.panels.cell import LogitCell
from exactbeta.core.integrate.panels.curve import ArmCurve, CurvePoint
from exactbeta.core.integrate.panels.integrate import _Sweep, integrate
from exactbeta.core.integrate.panels.plan import PackedCell, PanelPlan
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.numbers.real import Real
from exactbeta.core.search.quantile import RateQuantile
from exactbeta.progress import Progress
from tests import oracles
from tests.core.reference import cdf, holds, mp, real

WHOLE = [(3, 2), (F(1, 2), F(1, 2)), (40, 70), (F(1, 100), 5)]
PARTS = [(3, 2, F(1, 5), 1), (F(1, 2), 4, 0, F(2, 3)), (40, 70, F(1, 4), F(1, 2)), (60, 2, 0, F(1, 10))]
CURVES = [ArmCurve(*each) for each in WHOLE + PARTS]
each_curve = pytest.mark.parametrize("curve", CURVES, ids=lambda c: f"{c.a},{c.b},{c.low},{c.high}")


def rate(curve, z):
    return real(curve.low) + real(curve.high - curve.low) / (1 + mp.exp(-z))


def log_density(curve, z):
    """Of z, at a real or complex point."""
    (a, b), y = map(real, curve.shapes), rate(curve, z)
    speed = real(curve.high - curve.low) / (2 + 2 * mp.cosh(z))
    return (a - 1) * mp.log(y) + (b - 1) * mp.log(1 - y) + mp.log(speed / mp.beta(a, b))


def below(curve, z):
    return cdf(*curve.shapes, rate(curve, z))


@each_curve
@pytest.mark.parametrize("terms", [2, 3, 6])
def test_the_taylor_remainder(curve, terms):
    for centre, radius, disc in [(-1.0, 0.25, 2.0), (0.5, 0.125, 3.6), (-6.0, 0.5, 2.0), (-0.5, 0.03125, 2.0)]:
        with precision(100, terms):
            panel = taylor.Panel(arb(centre), arb(radius), terms, disc)
            polynomial, remainder = panel.density(taylor.BallCurve(curve), CurvePoint(curve, centre))
            for t in (-1, 1):
                assert holds(
                    polynomial(t) + remainder, radius * mp.exp(log_density(curve, mp.mpf(centre + radius * t)))
                )


@each_curve
@pytest.mark.parametrize("nats", [3, 12, 40])
def test_a_wide_arm_gets_fewer_terms_and_keeps_its_remainder(curve, nats):
    for centre, radius in [(-1.0, 2.0**-9), (-6.0, 2.0**-12)]:
        with precision(150, 40):
            panel = taylor.Panel(arb(centre), arb(radius), 40, 2.0)
            polynomial, remainder = panel.density(taylor.BallCurve(curve), CurvePoint(curve, centre), nats=nats)
            assert len(polynomial) < 30 and remainder.rad() < polynomial[0] * math.exp(1 - nats)
            for t in (-1, 1):
                true = radius * mp.exp(log_density(curve, mp.mpf(centre + radius * t)))
                assert holds(polynomial(t) + remainder, true)


@each_curve
def test_the_remainder_is_no_less_than_cauchys_estimate(curve):
    """The estimate is far from sharp, so only this shows a remainder that is a little too small."""
    for centre, radius, disc in [(-1.0, 0.25, 2.0), (-0.5, 0.01, 2.0), (-6.0, 0.125, 5.0), (-0.5625, 0.25, 2.0)]:
        with precision(100, 5):
            panel = taylor.Panel(arb(centre), arb(radius), 5, disc)
            _, remainder = panel.density(taylor.BallCurve(curve), CurvePoint(curve, centre))
        circle = [mp.mpc(centre + cmath.rect(radius * disc, k * math.pi / 6)) for k in range(7)]
        largest = radius * max(mp.exp(log_density(curve, z).real) for z in circle)
        assert holds(remainder, largest / disc**5 / (1 - 1 / disc))


def test_the_terms_that_a_product_drops():
    with precision(100, 2):
        product = taylor.Panel(arb(0), arb(1), 2, 2.0).times(arb_poly([1, 2]), arb_poly([3, 5]))
        assert len(product) == 2 and product(1).contains(24) and product(-1).contains(2)


@pytest.mark.parametrize(("start", "error"), [(0, 0), (1, 0), (F(1, 50), 1), (F(1, 50), -1)])
def test_the_transient_and_the_remainder_of_a_tilted_cdf(start, error):
    """f = e^(2t) (1 + error), so F = start + (1 + error)(e^(2t) - e^-2)/2."""
    with precision(100):
        model, end = taylor.tilted_cumulative(arb_poly([1]), arb(0, abs(error)), arb(2), arb(float(start)))
        for t in (-1, 0, 1):
            true = mp.mpf(float(start)) + (1 + error) * (mp.exp(2 * t) - mp.exp(-2)) / 2
            assert holds(model(t), true * mp.exp(-2 * t))
        assert holds(end, true)


@each_curve
def test_the_float_bounds_on_tails(curve):
    for z in (-30.0, -6.0, -2.0, -0.5, 0.0, 1.0, 5.0, 30.0):
        point, mass = CurvePoint(curve, z), below(curve, z)
        assert mp.log(mass) <= point.log_tail(-1)
        assert mp.log(cdf(*curve.shapes[::-1], 1 - rate(curve, z))) <= point.log_tail(1)
        assert mp.log(mass - below(curve, -mp.inf)) <= point.log_end(-1)
        assert below(curve, mp.inf) - mass <= mp.exp(point.log_end(1)) + 1e-70
    assert mp.log(below(curve, mp.inf)) <= curve.log_top


def test_the_slack_covers_the_rounding_of_floats():
    for a, b in [(2 * 10**10, 10**10), (10**9 + 7, 3), (F(1, 10**9), 2 * 10**10), (7, 9)]:
        curve = ArmCurve(a, b)
        for z in [curve.mode + k * 1.37e-6 for k in range(-5, 6)] + [-1e6, 700.3]:
            point, y = CurvePoint(curve, z), 1 / (1 + mp.exp(-z))
            log_f = real(a) * z - real(a + b) * mp.log1p(mp.exp(z)) - mp.log(mp.beta(real(a), real(b)))
            assert abs(log_f - point.log_f) <= point.log_error / 10
            assert abs(real(a) - real(a + b) * y - point.slope) <= point.slope_error / 10


def test_the_slack_covers_the_speed_far_along_the_line():
    """There 1 - y = (1 - low) σ(-z), so u' is 1 to thousands of places."""
    point = CurvePoint(ArmCurve(2, F(1, 10**9), F(1, 3), 1), 1e12)
    assert 0 < abs(point.log_speed) <= point.log_error


def test_the_slack_covers_ends_with_hundreds_of_digits():
    for k in range(1, 9):
        curve = ArmCurve(2 * 10**10, 3, F(10**399 - 7 * k, 10**399 + k) - F(k, 10**4), 1)
        point, y = CurvePoint(curve, -3.0), rate(curve, -3)
        assert (
            abs(curve.a * mp.log(y) + 3 * mp.log(1 - y) - mp.log(mp.beta(curve.a, 3)) - point.log_f) <= point.log_error
        )


@pytest.mark.parametrize("shapes", [(F(1, 100), F(1, 50)), (F(1, 1000), F(1, 10**6)), (5, F(1, 10**4))])
def test_the_ramp_above_a_cdf(shapes):
    curve = ArmCurve(*shapes)
    assert all(mp.log(below(curve, z)) <= curve.log_ramp(z) for z in (-5.0, 0.0, 3.0, 60.0))


@pytest.mark.parametrize("curve", [ArmCurve(400, 2, F(1, 4), F(1, 2)), ArmCurve(2, 400, F(1, 4), F(1, 2)), *CURVES])
def test_how_far_a_density_rises_above_its_tangent(curve):
    a, b = map(real, curve.shapes)
    for z, radius in itertools.product((-3.0, 0.0, 3.0), (0.25, 2.0)):
        point = CurvePoint(curve, z)
        for step in (-radius, radius):
            y = rate(curve, z + step)
            tangent = point.log_f + point.log_error + point.slope * math.exp(point.log_speed) * step
            assert mp.log(y**a * (1 - y) ** b / mp.beta(a, b)) <= tangent + point.drift(radius)[1]


def test_a_cell_in_which_a_cdf_is_a_ramp():
    x, y = ArmCurve(1, F(1, 10**4)), ArmCurve(1, F(1, 10**6))
    least = (below(x, 100) - below(x, 50)) * below(y, 50)
    assert least <= mp.exp(LogitCell([x, y], [0], 0.0, 100.0).upper[0])


def test_a_cell_in_which_a_cdf_curves_upwards():
    x, y = ArmCurve(2, 1), ArmCurve(4000, 2, F(1, 4), F(1, 2))
    least = (below(x, -2) - below(x, -2.01)) * below(y, -2.01)
    assert least <= mp.exp(LogitCell([x, y], [0], -4.0, -2.0).upper[0])


@each_curve
def test_the_bound_on_curvature(curve):
    for z, radius in [(0.0, 0.1), (0.0, 2.0), (-3.0, 1.0), (2.0, 0.5), (-35.0, 1.0), (8.0, 4.0)]:
        bound = CurvePoint(curve, z).curvature(radius)
        for k in range(5):
            at = mp.mpc(z + cmath.rect(radius, k * math.pi / 4))
            assert abs(mp.diff(lambda w: log_density(curve, w), at, 2)) <= bound * (1 + 1e-12)  # callers widen it


@pytest.mark.parametrize("pair", [(0, 2), (2, 0), (3, 1), (4, 5), (5, 4), (6, 7), (4, 7), (7, 6)])
def test_what_a_cell_can_add(pair):
    x, y = (CURVES[i] for i in pair)
    for left, right in [
        (-9.0, -8.9),
        (-8.0, -4.0),
        (-1.0, -0.99),
        (0.0, 2.0),
        (6.0, 7.0),
        (-math.inf, -5.0),
        (4.0, math.inf),
    ]:
        cell = LogitCell([x, y], [0], left, right)
        edges = mp.linspace(max(left, -20), min(right, 20), 13)
        masses = [below(x, v) - below(x, u) for u, v in itertools.pairwise(edges)]
        assert sum(mass * below(y, u) for mass, u in zip(masses, edges)) <= mp.exp(cell.upper[0])
        assert cell.radius == math.inf or sum(masses) <= mp.exp(cell.log_masses[0])


@pytest.mark.parametrize("arms", [[(3, 2), (2, 3)], [(1, 9), (12, 2), (2, 2)], [(30, 9), (2, 1), (9, 30)]])
def test_what_a_plan_leaves_out(arms):
    plan = PanelPlan([ArmCurve(*arm) for arm in arms], [0], 1)
    area = oracles.antiderivative(oracles.times(oracles.density(*arms[0]), *(oracles.cdf(*arm) for arm in arms[1:])))

    def upto(z):
        return oracles.at(area, F(1 / (1 + math.exp(-z))))

    missing = oracles.best(arms, 0) - sum(upto(panel.right) - upto(panel.left) for panel in plan.panels)
    assert missing > 0 and holds(plan.left_out(0), missing)


def test_the_integral_carries_what_is_left_out(monkeypatch):
    monkeypatch.setattr(PanelPlan, "_matters", lambda self, j, upper: upper > -8)
    monkeypatch.setattr(
        LogitCell, "fit", lambda self, _, estimates, fit=LogitCell.fit: fit(self, 60, dict.fromkeys(estimates, -99))
    )
    found = integrate([ArmCurve(3, 2), ArmCurve(2, 3)], [0], 60)[0]
    assert holds(found, F(53, 70)) and found.rad() < 0.1


def test_a_panel_dropped_at_the_end_is_still_counted():
    class Hopeful(PanelPlan):
        def _cut(self):
            panels = super()._cut()
            self._estimates[0] = 99.0
            return panels

    plan = Hopeful([ArmCurve(3, 2), ArmCurve(2, 3)], [0], 30)
    assert not plan.panels and holds(plan.left_out(0), F(53, 70))


def test_the_sweep_carries_both_remainders():
    for curves in ([ArmCurve(3, 2), ArmCurve(1, 400)], [ArmCurve(F(1, 2), F(1, 2)), ArmCurve(4, 3)]):
        cell = LogitCell(curves, [0], 1.0, 1.25)
        cell.live = [0]
        assert cell.fit(80, {0: -99.0})
        cell.terms = 2
        with precision(200, 2):
            sweep = _Sweep([taylor.BallCurve(curve) for curve in curves], 80, Progress("", 1))
            found = sweep.cross(PackedCell(cell, 80))[0]
        if cell.flat:
            assert holds(found, below(curves[0], 1.25) - below(curves[0], 1))
        else:
            assert holds(sweep.carried[1][1], below(curves[1], 1.25))


def test_a_cdf_that_is_taken_as_flat():
    curves = [ArmCurve(9, 1), ArmCurve(1, 4)]
    cell = LogitCell(curves, [0], 1.0, 1.125)
    cell.live = [0]
    assert cell.fit(80, {0: -99.0})
    cell.flat = {1}
    with precision(200, cell.terms):
        sweep = _Sweep([taylor.BallCurve(curve) for curve in curves], 80, Progress("", 1))
        found = sweep.cross(PackedCell(cell, 80))[0]
    assert holds(sweep.carried[1][1], below(curves[1], 1.125))
    assert holds(found, mp.quad(lambda y: 9 * y**8 * (1 - (1 - y) ** 4), [rate(curves[0], z) for z in (1, 1.125)]))


@pytest.mark.parametrize("bits", [1, 4, 12])
def test_integrals_at_a_few_bits(bits):
    for arms in ([(3, 2), (2, 3), (2, 2)], [(1, 40), (25, 2), (9, 9), (30, 1)]):
        for j, found in integrate([ArmCurve(*arm) for arm in arms], range(len(arms)), bits).items():
            assert holds(found, oracles.best(arms, j))


@pytest.mark.parametrize("bits", [1, 5, 12])
def test_the_tail_of_the_series_for_a_cdf(bits):
    for a, b, u in [(3, 2, 0.25), (50, F(1, 2), 3), (400, 400, -0.0625), (F(1, 2), 30, -3.5), (F(5, 2), F(1, 9), 1)]:
        assert holds(tail.cdf(a, b, arb(u), bits), cdf(a, b, 1 / (1 + mp.exp(-u))))


@pytest.mark.parametrize("bits", [1, 12, 70])
@pytest.mark.parametrize(
    ("a", "b", "u"), [(999, F(7, 2), 4.5), (742, F(23, 2), 3), (5000, F(1, 50), 6), (700, 36, 2.5)]
)
def test_a_tail_near_one_from_the_series_of_the_other_tail(a, b, u, bits):
    """The terms of that series rise before they fall, and the point's radius must not swamp a small difference."""
    with precision(200):
        point = arb(u, 2.0 ** -(bits + 16))
    found = tail.cdf(a, b, point, bits)
    assert found.rel_accuracy_bits() >= bits - 1
    assert all(holds(found, cdf(a, b, 1 / (1 + mp.exp(-u - side * mp.mpf(2) ** -(bits + 16))))) for side in (-1, 1))


@pytest.mark.parametrize("bits", [1, 5])
def test_what_a_walk_leaves_out(bits, monkeypatch):
    monkeypatch.setattr(tail, "degree", lambda weighted, radius, *_: (40 if radius < 0.1 else math.inf, 8.0))
    monkeypatch.setattr(tail, "max_degree", lambda _: 40)
    for a, b, u in [(3, 2, 0.25), (40, 40, -0.5), (2, 9, -8)]:
        with precision(100):
            assert holds(tail._walk(ArmCurve(a, b), arb(u), bits), cdf(a, b, 1 / (1 + mp.exp(-u))))


def test_a_walk_carries_its_remainders(monkeypatch):
    monkeypatch.setattr(tail, "degree", lambda weighted, radius, *_: (1 if radius < 0.1 else math.inf, 2.0))
    with precision(100):
        assert holds(tail._walk(ArmCurve(3, 2), arb(-2), 25), cdf(3, 2, 1 / (1 + mp.exp(2))))


def test_a_walk_from_an_uncertain_point():
    with precision(100):
        found = tail._walk(ArmCurve(40, 40), arb(-0.5, 2.0**-20), 60)
    assert all(holds(found, cdf(40, 40, 1 / (1 + mp.exp(0.5 + mp.mpf(k) / 2**20)))) for k in (-1, 1))


FOURS = [(3, 2, 2, 3), (1, 1, 1, 1), (40, 30, 30, 40), (300, 299, 300, 301), (F(1, 3), F(1, 4), 5, 7), (90, 1, 2, 3)]


@pytest.mark.parametrize("bits", [1, 3, 8, 20])
@pytest.mark.parametrize("four", FOURS)
def test_the_series_for_two_arms(four, bits):
    assert holds(series.below(four, bits), 1 - oracles.finite_sum(*four))


@pytest.mark.parametrize("four", FOURS)
def test_the_geometric_bound_on_that_series(four):
    a, b, c, d = map(real, four)
    w = mp.beta(a + c, b + d) / mp.beta(a, b) / mp.beta(c, d) / (a * d)
    p, q = series.tail_bound(*four)
    assert real(1 - oracles.finite_sum(*four)) <= w * real(F(p, q))


@pytest.mark.parametrize("four", FOURS)
@pytest.mark.parametrize("scale", [4, 8, 12, 20])
def test_the_count_of_roundings_in_that_series(four, scale, monkeypatch):
    monkeypatch.setattr(series, "_scale", lambda *_: scale)
    assert holds(series.below(four, 60), 1 - oracles.finite_sum(*four))


@pytest.mark.parametrize(("moves", "s", "w", "p"), [(50, 9, 0, 1), (3, 1, 0, 1000), (3, 1, 500, 1000)])
def test_that_count_covers_the_worst_case(moves, s, w, p):
    """Real roundings are kinder, and each term of the bound hides the other; here every move loses a whole unit."""
    assert series._error(moves, s, w, p, 3) >= sum(low * s for low in range(moves)) + F((w + moves) * p, 3)


def test_the_geometric_bound_never_counts_on_more_than_halving():
    """Here y = 1001/1004, but later rounds only promise a half."""
    assert F(*series.tail_bound(1000, 1, 1, 1)) == 2 * 1001


@pytest.mark.parametrize("bits", [1, 3, 10])
def test_the_certificate_of_a_quantile(bits):
    for a, b, p in [(5, 3, F(1, 40)), (F(1, 2), 9, F(9, 10)), (2, 30, F(1, 10**9)), (40, 70, F(1, 3))]:
        found = RateQuantile(((Real.of(1), a, b),), Real.of(p)).enclose(bits)
        with precision(200):
            low, high = (mp.mpf(end) for end in (found.lower(), found.upper()))
        assert cdf(a, b, low) <= real(p) <= cdf(a, b, min(high, 1))
