"""What each plot shades and marks, against areas and heights worked out without the package."""

from fractions import Fraction as F
from math import comb

import numpy as np
import pytest

from exactbeta import Beta, Mixture, P, SameAs, Trial, plot
from exactbeta.document.figures import NEUTRAL
from exactbeta.plots.panels import panels
from exactbeta.plots.scene import Area, Bars, Curve, Stems, Vertical
from tests import oracles

X, Y, Z = Beta(5, 3), Beta(2, 4), Beta(3, 3)
RISING = Beta(2, 1)  # density 2x, CDF x², and k successes in n with chance (k + 1)/C(n + 2, 2)
ARMS = {"A": Beta(2, 1), "B": Beta(1, 2)}  # P(A > B) = 5/6, E[max] = 7/10, E[min] = 3/10
HIGH, LOW = Trial(ARMS), Trial(ARMS, higher_is_better=False)


def marks(graph, kind):
    return [mark for mark in graph.marks if isinstance(mark, kind)]


def area(mark):
    return float(np.sum(np.diff(mark.x) * (mark.y[1:] + mark.y[:-1]) / 2))


def heights(polynomial, x):
    return np.polynomial.polynomial.polyval(x, list(map(float, polynomial)))


@pytest.mark.parametrize(
    ("subject", "low", "high", "title"),
    [
        (RISING > 0.2, 0.2, 1, "P(θ > 0.2) = 24/25 = 0.96"),
        (RISING < 0.2, 0, 0.2, "P(θ < 0.2) = 1/25 = 0.04"),
        (RISING.cdf(0.6), 0, 0.6, "P(θ ≤ 0.6) = 9/25 = 0.36"),
        ((RISING > 0.2) & (RISING < 0.6), 0.2, 0.6, "P(0.2 < θ < 0.6) = 8/25 = 0.32"),
        ((RISING > 0.6) & (RISING < 0.2), 0.6, 0.6, "P(0.6 < θ < 0.2) = 0"),
        (RISING > -1, 0, 1, "P(θ > −1) = 1"),
        (RISING.quantile(0.36), 0, 0.6, "Q(0.36) = 3/5 = 0.6"),
        (RISING.interval(0.92), 0.2, 0.96**0.5, "92% interval: 1/5 to ≈ 0.9798"),
    ],
)
def test_the_shaded_range(subject, low, high, title):
    (graph,) = panels(subject)
    (shaded,) = marks(graph, Area)
    assert (shaded.x.min(), shaded.x.max()) == pytest.approx((low, high), abs=1e-9)
    assert shaded.y == pytest.approx(2 * shaded.x)
    assert graph.title == title


@pytest.mark.parametrize(("subject", "at"), [(X.mean(), [5 / 8]), (X.pdf(0.2), [0.2]), (X.variance(), []), (X, [])])
def test_the_marked_point(subject, at):
    (graph,) = panels(subject)
    assert [rule.x for rule in marks(graph, Vertical)] == at and not marks(graph, Area)


def test_each_density_has_its_own_name_and_colour():
    first, second = marks(panels(X < Y)[0], Curve)
    assert (first.label, first.series, second.label, second.series) == ("X: Beta(5, 3)", 0, "Y: Beta(2, 4)", 1)
    assert first.y == pytest.approx(heights(oracles.density(5, 3), first.x), abs=1e-9)
    assert second.y == pytest.approx(heights(oracles.density(2, 4), second.x), abs=1e-9)


def test_a_mixture_weights_its_densities():
    (curve,) = marks(panels(Trial.mixture([(0.25, HIGH), (0.75, Trial({"A": X, "B": Y}))])["A"])[0], Curve)
    assert curve.y == pytest.approx(0.25 * 2 * curve.x + 0.75 * heights(oracles.density(5, 3), curve.x), abs=1e-9)


@pytest.mark.parametrize(
    ("subject", "own", "expected"),
    [
        (X > Y, 0, oracles.finite_sum(5, 3, 2, 4)),
        (X < Y, 1, oracles.finite_sum(2, 4, 5, 3)),
        (X > Y + 0.2, 0, oracles.exceeds((5, 3), (2, 4), 1, F(1, 5))),
        (X < 2 * Y - 0.1, 0, 1 - oracles.exceeds((5, 3), (2, 4), 2, F(-1, 10))),
        (Trial([X, Y, Z]).best()["3"], 2, oracles.best([(5, 3), (2, 4), (3, 3)], 2)),
        (Trial([X, Y, Z], False).best()["2"], 1, oracles.best([(3, 5), (4, 2), (3, 3)], 1)),
        (LOW.best()["A"], 1, F(1, 6)),
    ],
)
def test_the_shaded_integrand_has_the_answer_as_its_area(subject, own, expected):
    graph = panels(subject)[1]
    (shaded,) = marks(graph, Area)
    assert area(shaded) == pytest.approx(float(expected), abs=5e-4) and shaded.series == own
    assert f"{float(expected):.4g}" in graph.title


def test_the_terms_of_the_reverse_ordering():
    (terms,) = (bars for bars in marks(panels(X < Y)[2], Bars) if len(bars.x))
    expected = [comb(7, j) * oracles.beta(2 + j, 11 - j) / oracles.beta(2, 4) for j in (5, 6, 7)]
    assert list(terms.x) == [5, 6, 7] and terms.y == pytest.approx(list(map(float, expected)))


@pytest.mark.parametrize(
    ("event", "dark"),
    [(RISING.future(3) >= 2, [2, 3]), (RISING.future(3) < 2, [0, 1]), (RISING.future(3) == 1, [1])],
)
def test_the_dark_bars_are_the_counts_in_the_event(event, dark):
    bars = marks(panels(event)[1], Bars)
    assert [k for bar in bars if bar.series != NEUTRAL for k in bar.x] == dark
    drawn = {k: height for bar in bars for k, height in zip(bar.x, bar.y)}
    assert drawn == pytest.approx({0: 0.1, 1: 0.2, 2: 0.3, 3: 0.4})


def test_many_counts_are_shaded_as_an_area():
    (dark,) = (mark for mark in marks(panels(P(RISING.future(100) > 70))[1], Area) if mark.series != NEUTRAL)
    assert list(dark.x) == list(range(71, 101)) and dark.y == pytest.approx((dark.x + 1) / comb(102, 2))


MEANS = [2 / 3, 1 / 3]


@pytest.mark.parametrize(
    ("subject", "columns"),
    [
        (HIGH, {"P(best)": [5 / 6, 1 / 6], "Chance of success": MEANS}),
        (LOW, {"P(best)": [1 / 6, 5 / 6], "Chance of an event": MEANS}),
        (LOW.predictive("B"), {"P(best)": [1 / 6, 5 / 6], "Chance of an event": MEANS}),
        (LOW.predictive({"A": 1}), {"P(best)": [1 / 6, 5 / 6], "Chance of an event": MEANS}),
        (HIGH.predictive(HIGH.allocation("greedy")), {"Allocation": [1, 0], "Chance of success": MEANS}),
        (HIGH.expected_loss(), {"Expected loss": [1 / 30, 11 / 30]}),
        (LOW.expected_loss()["B"], {"Expected loss": [11 / 30, 1 / 30]}),
        (Trial({"A": X, "B": SameAs("A")}).allocation(), {"Allocation": [0.5, 0.5], "Chance of success": [5 / 8] * 2}),
    ],
)
def test_the_bars_of_each_arm(subject, columns):
    chart = panels(subject)[1]
    assert chart.arms == ("A", "B") and [column.label for column in chart.columns] == list(columns)
    for column in chart.columns:
        assert column.values == pytest.approx(columns[column.label])
        assert [float(text.split()[-1]) for text in column.texts] == pytest.approx(column.values, abs=5e-4)


def test_the_figure_shows_the_shading_and_the_rule():
    (shading,) = plot(RISING > 0.2).axes[0].collections
    x = shading.get_paths()[0].vertices[:, 0]
    assert (x.min(), x.max()) == pytest.approx((0.2, 1))
    assert list(plot(X.mean()).axes[0].lines[-1].get_xdata()) == [5 / 8] * 2


def test_points_outside_an_event_are_grey():
    rate = Mixture([(1, 0.2), (1, 0.5), (2, 0.8)])
    for event, area in ((rate > 0.5, 0.5), (rate >= 0.5, 0.75)):
        (graph,) = panels(event)
        assert sum(stems.y.sum() for stems in marks(graph, Stems) if stems.series != NEUTRAL) == area


def test_a_narrow_posterior_fills_the_axis():
    (graph,) = panels(Beta(1, 1).update(successes=120_000, trials=10**6).summary())
    assert 0.11 < graph.x_range[0] < 0.119 and 0.121 < graph.x_range[1] < 0.13


def test_a_long_tail_does_not_flatten_a_ratio():
    """For a uniform X and Y ~ Beta(1/2, 1), P(X/Y > t) = 2/(3√t) from t = 1: the median is 16/9."""
    (graph,) = panels(Beta(1, 1) / Beta(0.5, 1))
    assert 2 < graph.x_range[1] < 30


@pytest.mark.parametrize(
    ("arms", "best", "means"),
    [
        ([Beta(3, 1), Beta(1, 3)], ("0.95", "0.05"), ("0.75", "0.25")),
        ([Beta(2, 2), SameAs("1")], ("1", "1"), ("0.5", "0.5")),
        (list(ARMS.values()), ("≈ 0.833", "≈ 0.167"), ("≈ 0.667", "≈ 0.333")),
    ],
)
def test_only_a_rounded_bar_is_marked_as_rounded(arms, best, means):
    assert [column.texts for column in panels(Trial(arms))[1].columns] == [best, means]


def test_only_a_rounded_title_is_marked_as_rounded():
    assert panels(Beta(8, 1) < 0.1)[0].title == "P(θ < 0.1) = 1e-8"
    assert panels(Beta(1, 1).interval(0.9999))[0].title.startswith("99.99% interval: 0.00005 to")
