"""Each bound of the trapezoid rule, on a grid so coarse or so short that it alone keeps the true value in the ball."""

import cmath
import itertools
import math
from fractions import Fraction as F

import pytest
from flint import arb

from exactbeta.core.integrate.trapezoid import bounds, field, pair, sinc, stretched
from exactbeta.core.integrate.trapezoid.grids import ArmOnGrid, EvenGrid
from exactbeta.core.numbers.conversions import precision
from tests import oracles
from tests.core.reference import cdf, holds, mp, real

ARMS = [(3, 2), (F(1, 2), F(1, 2)), (40, 70), (5, 900)]


def floats(*arms):
    return [(float(a), float(b)) for a, b in arms]


def log_density(arm, z):
    a, b = map(real, arm)
    return a * z - (a + b) * mp.log(1 + mp.exp(z)) - mp.log(mp.beta(a, b))


def below(arm, z):
    return cdf(*arm, 1 / (1 + mp.exp(-z)))


def growth(a, b, tau):
    """G and y, from the two angles."""
    first, second = math.atan(tau / a), math.atan(tau / b)
    return math.cos(first) ** -a * math.cos(second) ** -b, first + second


def sum_error(size, y, h):
    """Trefethen and Weideman, Theorem 5.1."""
    return 2 * size / math.expm1(2 * math.pi * y / h)


def running_error(size, y, h):
    return (1 + math.pi) * h * size / (math.pi**2 * y * math.sinh(math.pi * y / h))


@pytest.mark.parametrize("arm", floats(*ARMS))
@pytest.mark.parametrize("nats", [0.5, 3, 10])
def test_the_growth_off_the_real_line(arm, nats):
    (a, b), tau = arm, bounds.frequency(*arm, nats)
    found = bounds.decay(a, b, tau)
    assert nats <= found.nats < 1.1 * nats
    shift = math.log(math.hypot(1, tau / b) / math.hypot(1, tau / a))
    line = [math.log(a / b) + k / 20 for k in range(-60, 61)]
    excess = max(log_density(arm, mp.mpc(z, found.turn / tau)).real - log_density(arm, z + shift) for z in line)
    assert excess - 1e-9 < found.turn - found.nats < 1.05 * excess


@pytest.mark.parametrize("arm", floats(*ARMS))
@pytest.mark.parametrize("nats", [0.2, 2, 8])
def test_the_two_errors_are_no_less_than_their_theorems_give(arm, nats):
    tau = bounds.frequency(*arm, nats)
    found = bounds.decay(*arm, tau)
    assert 1 <= math.exp(bounds.log_sum_error(found)) / sum_error(*growth(*arm, tau), 2 * math.pi / tau) < 1.001
    assert 1 <= math.exp(bounds.log_running_error(found)) / running_error(*growth(*arm, tau), math.pi / tau) < 1.001


@pytest.mark.parametrize("log_error", [-2000.0, -701.0, -699.0, -3.0, 800.0])
def test_an_error_of_any_size_becomes_a_ball(log_error):
    assert holds(bounds.radius(log_error), mp.exp(log_error - 1e-9))
    assert not holds(bounds.radius(log_error), mp.exp(log_error + 1e-3))


def test_the_weights():
    for first, stop in [(-5, 6), (2, 7), (-9, -3), (0, 1), (-3, 0), (-70, 1)]:
        found = sinc.weights(first, stop, 100)
        expected = [0.5 + mp.si(mp.pi * k) / mp.pi for k in range(first, stop)]
        assert all(holds(*two) and abs(two[1]) < sinc.LARGEST for two in zip(found, expected, strict=True))


def even(arms, step):
    return EvenGrid(floats(*arms), step)


def crowded(arms, step, centre=0.0, width=0.5, angle=0.4):
    strip = stretched.strip(floats(*arms), centre, width, angle)
    return stretched.StretchedGrid(centre, width, step, strip, strip)


def first_arm(grid, arms, span, window):
    """With these nodes, and all the digits that the test could notice."""
    rule = field.BestArmRule(arms, grid, 60)
    rule.spans[0], rule.window, rule.first = span, window, span.start
    return field._Arm(rule, 0, grid.nodes(span.start, window.stop))


@pytest.mark.parametrize(
    ("make", "step", "span"),
    [
        (even, 1.0, range(-30, 30)),
        (crowded, 0.5, range(-12, 12)),
        (even, 0.125, range(-24, 200)),
        (even, 0.125, range(-200, 30)),
        (crowded, 0.0625, range(-40, 80)),
        (crowded, 0.0625, range(-80, 45)),
    ],
    ids=["coarse", "coarse and stretched", "cut below", "cut above", "stretched, cut below", "stretched, cut above"],
)
def test_a_cdf_at_every_node(make, step, span):
    grid, window = make([(3, 2)] * 2, step), range(span.start + 2, span.stop + 5)
    with precision(120):
        arm = first_arm(grid, [(3, 2)] * 2, span, window)
        logits = [mp.mpf(z.mid()) for z in grid.nodes(window.start, window.stop).z]
    assert all(holds(value, below((3, 2), z)) and value.rad() < 0.5 for value, z in zip(arm.cdf, logits, strict=True))


def test_masses_that_are_left_out_count_with_the_largest_weight():
    grid, span = even([(3, 2)] * 2, 0.125), range(-24, 30)
    with precision(120):
        arm = first_arm(grid, [(3, 2)] * 2, span, span)
        ends = [arm.density.beyond(grid.nodes(span.start, span.stop), side).rad() for side in (-1, 1)]
        assert arm.cdf[0].rad() > sum(ends) * float(0.5 + mp.si(mp.pi) / mp.pi)


@pytest.mark.parametrize(
    ("span", "window"),
    [
        (range(-24, 300), range(-24, 300)),
        (range(-200, 300), range(-5, 300)),
        (range(-200, 30), range(-200, 30)),
        (range(-200, 30), range(-200, 40)),
        (range(-200, 30), range(-200, 300)),
    ],
    ids=["cut below", "before the window", "cut above", "cut again", "extended"],
)
def test_a_sum_against_certain_rivals_is_1(span, window):
    with precision(120):
        found = first_arm(even([(3, 2)] * 2, 0.125), [(3, 2)] * 2, span, window).total([arb(1)] * len(window))
    assert holds(found, 1) and found.rad() < (1e-15 if window.stop - span.stop > 100 else 0.3)


@pytest.mark.parametrize("side", [-1, 1])
def test_the_mass_beyond_the_nodes(side):
    arm = (F(1, 100), F(1, 100))
    with precision(100):
        density, nodes = ArmOnGrid(arm, even([arm], 1.0)), even([arm], 1.0).nodes(-20, 21)
        assert holds(density.beyond(nodes, side), below(arm, -20))
        assert holds(ArmOnGrid(arm, crowded([arm], 1.0)).beyond(nodes, side), mp.e * below(arm, -20))
        assert not density.beyond(nodes.part(0, 5) if side > 0 else nodes.part(30, 35), side).is_finite()


def test_a_stretched_grid_is_no_more_uneven_than_it_says():
    grid = crowded([(3, 2)], 0.5)
    with precision(100):
        logs = grid.nodes(-12, 12).log_weights
        assert all(abs(p - q) < math.log(grid.unevenness) for p, q in itertools.pairwise(logs))


def test_the_sum_for_many_arms_on_a_coarse_grid():
    """Their product is much steeper than any one CDF, so its error is the larger."""
    arms = [(30, 30)] * 200
    found = field.BestArmRule(arms, even(arms, 0.06), 60).integrate([0])[0]
    assert holds(found, F(1, 200)) and 1e-15 < abs(float(found) - 1 / 200) < found.rad() < 1 / 200


def test_the_decays_of_a_grid():
    arms = [(3, 2), (4, 9)]
    grid = even(arms, 0.5)
    assert math.exp(bounds.log_sum_error(grid.whole)) >= sum_error(*growth(7, 11, 4 * math.pi), 0.5)
    assert math.exp(bounds.log_running_error(grid.each[1])) >= running_error(*growth(4, 9, 2 * math.pi), 0.5)
    grid, sizes = crowded(arms, 0.2), [math.exp(log) for log in stretched.strip(arms, 0, 0.5, 0.4).growths]
    assert math.exp(bounds.log_sum_error(grid.whole)) >= sum_error(math.prod(sizes), 0.4, 0.2)
    assert math.exp(bounds.log_running_error(grid.each[1])) >= running_error(sizes[1], 0.4, 0.2)


@pytest.mark.parametrize("arm", floats(*ARMS, (F(1, 1000), F(1, 1000)), (900, 5), (3000, 7000)))
@pytest.mark.parametrize(("centre", "width"), [(0.0, 1.0), (-0.8, 0.05), (-5.0, 0.5), (3.0, 2.0)])
@pytest.mark.parametrize("angle", [0.1, 0.5])
def test_the_growth_along_a_hyperbola(arm, centre, width, angle):
    strip, (a, b) = stretched.strip([arm], centre, width, angle), arm
    speed = strip.shrink * math.cos(angle)

    def log_size(z):
        return a * z.real - (a + b) * math.log(abs(1 + cmath.exp(z)))

    for t in (k / 100 for k in range(-550, 551)):
        z, near = centre + width * cmath.sinh(complex(t, angle)), centre + width * math.sinh(t) * speed
        stretch = abs(cmath.cosh(complex(t, angle))) / (speed * math.cosh(t))
        assert log_size(z) - log_size(near) + math.log(stretch) <= strip.growths[0]


@pytest.mark.parametrize("centre", [-3.0, 0.5])
@pytest.mark.parametrize(("width", "angle", "shrink"), [(1, 0.3, 1), (200, 0.01, 1), (1, 1e-9, 0.7)])
@pytest.mark.parametrize("arm", [(1, 50), (50, 1)])
def test_one_cell_of_a_hyperbola(centre, width, angle, shrink, arm):
    """With no shrinking only γ counts, and with no angle only the tangent."""
    a, b = arm
    bound = max(a * u + b * v for u, v in stretched._cell_lines(centre, width, angle, shrink, 1, 2))
    for d in (1, 1.5, 2):
        y, x = math.hypot(width * math.sin(angle), d * math.tan(angle)), 1 / (1 + math.exp(-centre - shrink * d))
        bend = (log_density(arm, mp.mpc(centre + d, y)) - log_density(arm, mp.mpf(centre + d))).real
        assert bend + (1 - shrink) * d * (a - (a + b) * x) <= bound


def test_a_hyperbola_that_meets_a_singularity_gives_no_bound():
    assert stretched.strip([(3.0, 2.0)], -8, 1, 0.7).growths == [math.inf]


def two_arms(x, y, step, spans):
    rule = pair.TwoArmRule(x, y, 1, 60)
    rule.step, rule.spans = step, spans
    return rule


@pytest.mark.parametrize("cut", [None, (0, -1), (0, 1), (1, -1), (1, 1)])
def test_two_arms_on_a_coarse_or_short_grid(cut):
    x, y, spans = (30, 20), (25, 25), [range(-100, 100)] * 2
    if cut:
        (arm, side), peak = cut, 8 * (cut[0] == 0)
        spans[arm] = range(peak - 16, 100) if side < 0 else range(-100, peak + 16)
    found = two_arms(x, y, 0.05 if cut else 0.4, spans).below()
    assert holds(found, 1 - oracles.finite_sum(*x, *y)) and found.rad() < 0.3


def test_the_masses_beyond_a_run():
    with precision(100):
        masses = [arb(2) ** -abs(k) for k in range(-3, 6)]
        assert holds(pair._rest(masses), F(1, 8) + F(1, 32))
        assert not pair._rest(masses[:3]).is_finite() and not pair._rest(masses[4:]).is_finite()


def test_the_errors_for_two_arms():
    h = 0.3
    (first, y), (second, z) = growth(30, 20, math.pi / h), growth(25, 25, math.pi / h)
    expected = [
        sum_error(*growth(55, 45, 2 * math.pi / h), h),
        running_error(first * second, y + z, h),
        sum_error(first * second, y + z, h),
    ]
    with precision(100):
        assert all(map(holds, two_arms((30, 20), (25, 25), h, None).errors(), expected))


@pytest.mark.parametrize("which", range(4))
def test_each_error_for_two_arms_reaches_the_answer(which, monkeypatch):
    rule, small = pair.TwoArmRule((30, 20), (25, 25), 1, 60), 0.125
    value = float(rule.below())
    errors = [arb(0, small * (i == which)) for i in range(4)]
    monkeypatch.setattr(rule, "errors", lambda: errors[:3])
    monkeypatch.setattr(pair, "_rest", lambda masses: errors[3] * sum(masses))
    out = (1 + small) ** 2 - 1  # the share of all pairs of nodes that is left out
    worst = [small * (value + 1.0895), 0.999 * small, 0.999 * small * value, (value + 1.0895) * out / (1 - out)]
    assert holds(rule.below(), value + worst[which])
