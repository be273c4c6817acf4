"""What the working says of a mixture or a path is true of that very input."""

from fractions import Fraction as F
from math import exp, lgamma, log

import pytest

from exactbeta import Beta, ExactBetaError, Mixture, Prior, Trial, Worksheet, explain


def text(subject):
    return " ".join(explain(subject).render("text").split())


def mixture(parts):
    return Mixture([(w, Beta(a, b)) for w, a, b in parts])


def density(parts, x):
    def one(a, b):
        return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + (a - 1) * log(x) + (b - 1) * log(1 - x))

    return sum(w * one(a, b) for w, a, b in parts)


@pytest.mark.parametrize(
    ("parts", "end"), [([(1, 3, 1), (1, 5, 2)], 1), ([(1, 1, 3), (1, 2, 5)], 0), ([(1, 3, 1), (1, 4, 1)], 1)]
)
def test_an_hdi_that_reaches_an_end(parts, end):
    interval = mixture(parts).interval(0.95, kind="hdi")
    low, high = map(float, interval)
    level = density(parts, low if end else high)
    assert all(density(parts, low + (high - low) * k / 200) > level for k in range(1, 200))
    assert f"stays above that level all the way to {end}" in text(interval) and "highest towards" not in text(interval)


@pytest.mark.parametrize(("thin", "end"), [((0.5, 3), 0), ((3, 0.5), 1)])
def test_the_mode_of_an_unbounded_mixture(thin, end):
    parts = [(1, *thin), (999, 30, 10)]
    assert density(parts, abs(end - 1e-14)) > 100 * density(parts, 29 / 38)
    said = text(mixture(parts).mode())
    assert f"without bound towards {end}" in said and "bounded on" not in said


def test_the_mode_of_a_bounded_mixture_is_where_its_slope_is_0():
    parts = [(1, 3, 1), (1, 5, 2)]
    x = float(mode := mixture(parts).mode())
    assert "slope is 0" in text(mode) and density(parts, x + 1e-6) == pytest.approx(density(parts, x - 1e-6))


def test_the_mode_of_a_nearly_level_mixture():
    """The Beta(k, 64 − k) for k = 1 to 63 add up to a constant, so the slope is that of the three left out."""
    level = mixture([(1, k, 64 - k) for k in range(2, 62)])
    assert float(level.mode()) == pytest.approx(1 / (1 + 61 ** (1 / 60)))


@pytest.mark.slow
def test_a_mixture_whose_peaks_would_take_too_long_is_refused():
    with pytest.raises(ExactBetaError, match="too many components"):
        mixture([(1, k + 0.5, 64 - k) for k in range(2, 62)]).mode()
    with pytest.raises(ExactBetaError, match="too many peaks"):
        mixture([(k, 1000 * k, 1000 * (41 - k)) for k in range(1, 41)]).interval(0.9, kind="hdi")


def test_rows_that_are_left_out_may_tie_with_those_shown():
    """The weights are symmetric about 1/2 and come in pairs, so any eleven of them split a pair."""
    grid = Mixture([(1, F(2 * k + 1, 100)) for k in range(50)]).update(successes=1, trials=2)
    eleventh, twelfth = sorted(grid.weights, reverse=True)[10:12]
    assert (
        eleventh == twelfth
        and "The other 39 values are not shown. Their posterior probabilities are no higher" in text(grid.weights)
    )


def test_a_path_is_a_product_and_no_conditional_probability():
    """Given two successes, A twice has probability (1/2 · 1/2 · 2/3 · 2/3)/(2 · 1/9 + 2 · 1/24) = 4/11."""
    path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1), ("A", 1)])
    assert path.probability == F(1, 2) * F(2, 3)
    problem = Worksheet.from_text("A ~ Beta(1,1), B ~ Beta(1,1); path(A, B, success(A), failure(B))").problems[0]
    for said in (" ".join(str(path).split()), text(path), " ".join(problem.question.split())):
        assert "given the history before it" in said or "given the results before it" in said
        assert not any(x in said.lower() for x in ("given the outcomes,", "(given the outcomes)", "outcomes are given"))
    assert "success for arm A and failure for arm B" in said.replace("group", "arm")


def test_the_rule_of_a_path_covers_ties():
    arms = {name: Mixture([(1, 0.25), (1, 0.75)]) for name in "AB"}
    assert "If rates tie" in text(Trial(arms).replay([("A", 1)]))
    assert "If rates tie" not in text(Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1)]))
