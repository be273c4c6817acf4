"""Random functions of a rate, against mpmath's quadrature: their means, and whether those exist."""

import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from exactbeta import Beta, ExactBetaError, calc

mp = mpmath.mp.clone()
mp.dps = 60  # so that poles which cancel leave digits


def real(x):
    return mp.mpf(x.numerator) / x.denominator


def any_leaf(draw, cuts):
    """Text, and the same function of x and of its complement y, which near 1 has the more digits."""
    k, t = Fraction(draw.randint(-6, 6), draw.choice([1, 1, 2])), Fraction(draw.randint(1, 9), 10)
    smooth = [
        (f"X^({k})", lambda x, y: x ** real(k)),
        (f"(1 - X)^({k})", lambda x, y: y ** real(k)),
        ("X/(1 - X)", lambda x, y: x / y),
        ("(1 - X)/X", lambda x, y: y / x),
        (f"({k} + X)^2", lambda x, y: (real(k) + x) ** 2),
        ("log(X)", lambda x, y: mp.log1p(-y) if y < x else mp.log(x)),
        ("log(1 - X)", lambda x, y: mp.log1p(-x) if x < y else mp.log(y)),
    ]
    if draw.random() < 0.8:
        return draw.choice(smooth)
    cuts.add(t)
    kinds = [("abs(X - {})", lambda x, u: abs(x - u)), ("max(X, {})", max), ("min(X, {})", min)]
    text, function = draw.choice(kinds)
    return text.format(t), lambda x, y: function(x, real(t))


def any_function(draw, cuts, depth=2):
    if depth == 0 or draw.random() < 0.25:
        return any_leaf(draw, cuts)
    (left, f), (right, g) = any_function(draw, cuts, depth - 1), any_function(draw, cuts, depth - 1)
    sign = draw.choice("+-*")
    combined = {"+": mp.fadd, "-": mp.fsub, "*": mp.fmul}[sign]
    return f"({left}) {sign} ({right})", lambda x, y: combined(f(x, y), g(x, y))


def by_quadrature(function, a, b, cuts):
    """The mean, or None if it diverges. At x = e^−u, a tail that converges dies at least as fast as e^(−u/2)."""

    def half(at, ends):
        def integrand(u):
            with mp.workdps(30 + int(u) * 3):
                return at(mp.exp(-u), -mp.expm1(-u)) * mp.exp(-u)

        near, far = (abs(integrand(mp.mpf(u))) for u in (60, 120))
        if far > near * 1e-6 and far > 1e-20:
            return None
        corners = [-mp.log(real(t)) for t in ends if 2 * t < 1]
        with mp.workdps(18):
            return mp.quad(integrand, sorted([mp.log(2), *corners, 4, 12, 40, 120]), method="gauss-legendre")

    def weighted(x, y):
        return function(x, y) * x ** real(a - 1) * y ** real(b - 1)

    halves = half(weighted, cuts), half(lambda y, x: weighted(x, y), [1 - t for t in cuts])
    return None if None in halves else sum(halves) / mp.beta(real(a), real(b))


def outcome(seed):
    draw, cuts = random.Random(seed), set()
    text, function = any_function(draw, cuts)
    a, b = (Fraction(draw.randint(1, 12), draw.choice([1, 1, 2])) for _ in "ab")
    expected, case = by_quadrature(function, a, b, cuts), f"mean({text}) at Beta({a}, {b})"
    try:
        found = calc(f"mean({text})", X=Beta(a, b))
    except ExactBetaError as error:
        if "the mean is infinite" not in str(error):
            return "refused"
        assert expected is None, case
        return "infinite"
    assert expected is not None, case
    assert abs(mp.mpf(str(found.decimal(20))) - expected) <= 1e-11 * (1 + abs(expected)), case
    return "finite"


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 120, 30))
def test_means_agree_with_quadrature(first):
    outcomes = [outcome(seed) for seed in range(first, first + 30)]
    assert outcomes.count("finite") >= 12 and outcomes.count("infinite") >= 2 and outcomes.count("refused") <= 1


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/X - (1 - X)/X", 1),
        ("1/(X(1 - X)) - 1/X - 1/(1 - X)", 0),
        ("max(X - 1/2, 0)/X", (1 - mp.log(2)) / 2),
        ("log(1 - X)/X", -(mp.pi**2) / 6),
    ],
)
def test_a_pole_that_is_cancelled_or_cut_off_leaves_a_mean(text, value):
    assert abs(mp.mpf(str(calc(f"mean({text})", X=Beta(1, 1)).decimal(50))) - value) < 1e-48


STEPS = "1+{} 1-{} {}-1/2 log({}) exp({}) sqrt({}) {}**2 {}**3 {}**(-1) 1/{} {}/(1+X) X/{} -{} abs({}) X*{}"


def test_conditions_agree_with_a_grid():
    """Functions are built a step at a time. One that is called undefined must be so somewhere on the grid."""
    x = (np.arange(50_000) + 0.5) / 50_000
    weights, answered = 20 * x**3 * (1 - x) / len(x), 0
    for draw in map(random.Random, range(150)):
        text, bound = "X", draw.choice([-1, 0, 0.3, 0.7, 1.2, 2.5])
        for _ in range(draw.randint(1, 3)):
            text = f"({draw.choice(STEPS.split()).format(text)})"
        with np.errstate(all="ignore"):
            values = eval(text, {"X": x, "log": np.log, "exp": np.exp, "sqrt": np.sqrt})
        try:
            found = float(calc(f"P({text} > {bound})", X=Beta(4, 2)))
        except ExactBetaError as error:
            assert "undefined" not in str(error) or not np.isfinite(values).all(), text
        else:
            assert not np.isnan(values).any() and abs(found - weights[values > bound].sum()) < 1e-3, text
            answered += 1
    assert answered > 110
