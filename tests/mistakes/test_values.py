"""The value of every known mistake, from making that mistake by hand. A new mistake needs one row in `MADE`."""

from fractions import Fraction as F
from math import comb, factorial

import pytest
import sympy

from exactbeta import Beta, Mixture, P, Prior, SameAs, Trial, bayes_factor, check, odds_ratio
from exactbeta.mistakes import MISTAKES, slips
from exactbeta.model.results.result import result
from tests.oracles import at, best, beta, cdf, finite_sum

# No symmetry here, so that no two mistakes agree and no two shapes can be exchanged unnoticed.
X, Y = Beta(5, 3), Beta(2, 4)
ABOVE, BELOW, RIGHT = P(X > Y), P(Y < X), finite_sum(5, 3, 2, 4)
HALVES = P(Beta(2, 4) > Beta(2.5, 1.5))  # summed over the first rate's shapes, for the reverse ordering
SHAPES = [(5, 3), (2, 4), (3, 3)]
THREE, THREE_LOW = (Trial([Beta(*arm) for arm in SHAPES], higher) for higher in (True, False))
COUNTED = Trial.from_counts({"A": "4/6", "B": "1/5"}, prior=Beta(2, 3))  # Beta(6, 5) and Beta(3, 7)
TIED = Trial({"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)})  # P(A > C) = 5/6
COIN = Mixture([(1, 1 / 2), (3, Prior(1, 1))]).update(successes=2, failures=0)  # two heads have chances 1/4 and 1/3
PATH = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1), ("B", 0), ("A", 1)])
WIDE, NARROW = Beta(3, 2), Beta(1, 4)  # variances 1/25 and 2/75


def summed(js, ways=comb, B=beta, under=(5, 3), n=5):
    """The finite sum for X > Y, in which j runs from 2 to 5, with any part of it changed."""
    return sum(ways(n, j) * B(5 + j, 3 + n - j) for j in js) / B(*under)


def beta_with_gamma_as_factorial(r, s):
    return F(factorial(r) * factorial(s), factorial(r + s))


def to_places(places):
    return sum(round(summed([j]), places) for j in range(2, 6))


def thompson_success(first, second):
    chance = finite_sum(*first, *second)
    return chance * F(first[0], sum(first)) + (1 - chance) * F(second[0], sum(second))


# A mistake, a right answer, and every value that the mistake gives in its place.
MADE = [
    # The three assignments have chances 1/2, 1/3 and 5/6; the three outcomes 1/2, 1/2 and 2/3.
    ("outcomes_multiplied", PATH.probability, F(5, 36) * F(1, 2) * F(1, 2) * F(2, 3)),
    ("never_updated", PATH.probability, F(1, 2) ** 3),
    ("mean_for_mode", X.mode(), F(5, 8)),
    ("mean_for_median", Beta(2, 1).median(), F(2, 3)),
    ("variance_for_sd", WIDE.std(), F(1, 25)),
    ("sd_for_variance", WIDE.variance(), F(1, 5)),
    ("equal_tails_for_hdi", Beta(2, 1).interval(0.92, "hdi").low, F(1, 5)),
    ("ratio_of_means", (X / Y - 1).mean(), F(5, 8) / F(2, 6) - 1),
    ("ratio_of_means", odds_ratio(X, Y).mean(), F(5, 3) / F(2, 4)),
    ("variances_subtracted", (WIDE - NARROW).variance(), F(1, 25) - F(2, 75)),
    ("sds_added", (WIDE - Beta(2, 3)).std(), F(1, 5) + F(1, 5)),
    ("binomial_variance", X.future(4).variance(), 4 * F(5, 8) * F(3, 8)),
    ("inverted_factor", bayes_factor(1 / 2, Prior(1, 1), successes=2, failures=0), F(1, 3) / F(1, 4)),
    ("odds_for_factor", bayes_factor(Prior(2, 1).update(successes=1, failures=0) > 0.5), F(7, 8) / F(1, 8)),
    ("weights_not_updated", COIN.weights[0], F(1, 4)),
    ("weights_not_updated", COIN.mean(), F(1, 4) * F(1, 2) + F(3, 4) * F(3, 4)),
    ("prior_weights_left_out", COIN.weights[0], F(1, 4) / (F(1, 4) + F(1, 3))),
    ("reversed_comparison", ABOVE, finite_sum(2, 4, 5, 3)),
    ("reversed_comparison", P(Beta(1, 1) > Beta(1, 1) + 0.2), 1 - F(8, 10) ** 2 / 2),
    ("reversed_comparison", THREE.best()["1"], best([(3, 5), (4, 2), (3, 3)], 0)),
    ("reversed_comparison", THREE_LOW.best()["2"], best(SHAPES, 1)),
    ("wrong_tail", P(Beta(2, 1) > 0.2), F(1, 5) ** 2),
    ("wrong_tail", P(Beta(2, 1).future(3) >= 2), F(1 + 2, 10)),
    ("mean_for_best", ABOVE, F(5, 8)),
    ("mean_for_best", THREE.best()["2"], F(2, 6)),
    ("best_for_mean", THREE.predictive("2"), best(SHAPES, 1)),
    ("best_for_mean", THREE_LOW.means()["2"], best([(3, 5), (4, 2), (3, 3)], 1)),
    ("mean_in_cdf", ABOVE, at(cdf(2, 4), F(5, 8))),
    ("mean_in_cdf", BELOW, at(cdf(2, 4), F(5, 8))),
    ("assumed_half", ABOVE, F(1, 2)),
    ("pairwise_product", THREE.best()["2"], finite_sum(2, 4, 5, 3) * finite_sum(2, 4, 3, 3)),
    ("pairwise_product", THREE_LOW.best()["2"], finite_sum(5, 3, 2, 4) * finite_sum(3, 3, 2, 4)),
    ("mode_for_mean", X.mean(), F(4, 6)),
    ("proportion_for_mean", COUNTED.means()["B"], F(1, 5)),
    ("unweighted_average", THREE.predictive(THREE.allocation()), (F(5, 8) + F(2, 6) + F(3, 6)) / 3),
    ("ties_not_shared", TIED.allocation()["B"], F(5, 6)),
    ("ties_not_shared", TIED.predictive(TIED.allocation()), 2 * F(5, 6) * F(2, 3) + F(1, 6) * F(1, 3)),
    ("ties_shared", TIED.best()["B"], F(5, 6) / 2),
    ("mean_as_known_rate", P(X.future(2) == 2), F(5, 8) ** 2),
    ("mean_as_known_rate", P(X.future(3) <= 1), F(3, 8) ** 3 + 3 * F(5, 8) * F(3, 8) ** 2),
    ("boundary_count", P(Beta(2, 1).future(3) >= 2), F(2 + 3 + 4, 10), F(4, 10)),
    ("boundary_count", P(Beta(2, 1).future(3) <= 1), F(1, 10), F(1 + 2 + 3, 10)),
    ("margin_ignored", P(X > Y + 0.1), RIGHT),
    ("margin_ignored", P(X > 1.5 * Y), RIGHT),
    ("margin_ignored", P(X < 1.5 * Y - 0.1), 1 - RIGHT),
    ("dropped_coefficients", ABOVE, summed(range(2, 6), ways=lambda n, j: 1)),
    ("not_normalised", ABOVE, summed(range(2, 6), under=(1, 1))),
    ("wrong_denominator", ABOVE, summed(range(2, 6), under=(2, 4))),
    ("first_term_missing", ABOVE, summed(range(3, 6))),
    ("first_term_missing", BELOW, summed(range(3, 6))),
    ("last_term_missing", ABOVE, summed(range(2, 5))),
    ("last_term_missing", P(Beta(5, 3) > Beta(2, 1)), 0),
    ("n_too_large", ABOVE, summed(range(2, 7), n=6)),
    ("n_too_large", HALVES, 1 - finite_sum(F(5, 2), F(3, 2), 2, 5)),
    ("gamma_as_factorial", ABOVE, summed(range(2, 6), B=beta_with_gamma_as_factorial)),
    ("rounded_early", ABOVE, to_places(2), to_places(3), to_places(4)),
    ("shapes_rounded", P(Beta(4.7, 3.2) > Y), RIGHT, finite_sum(4, 3, 2, 4), finite_sum(5, 4, 2, 4)),
    ("shapes_rounded", HALVES, finite_sum(2, 4, 3, 2), finite_sum(2, 4, 2, 1), finite_sum(2, 4, 2, 2)),
    ("prior_left_out", COUNTED.best()["A"], finite_sum(4, 2, 1, 4)),
    ("prior_left_out", COUNTED.predictive(COUNTED.allocation()), thompson_success((4, 2), (1, 4))),
    ("prior_added_twice", COUNTED.best()["A"], finite_sum(8, 8, 5, 10)),
    ("trials_as_failures", COUNTED.best()["A"], finite_sum(6, 9, 3, 8)),
    ("counts_exchanged", COUNTED.best()["A"], finite_sum(4, 7, 6, 4)),
    ("counts_exchanged", COUNTED["A"].variance(), F(4 * 7, 11**2 * 12)),
]
ROWS = pytest.mark.parametrize("row", MADE, ids=lambda row: row[0])


def test_the_sum_without_a_mistake_is_right():
    assert summed(range(2, 6)) == RIGHT == best(SHAPES[:2], 0)


@ROWS
def test_value(row):
    name, answer, *expected = row
    found = [result(value) for _, value in slips(answer.asked, [name])]
    assert sorted({float(value) for value in found}) == pytest.approx(sorted(set(map(float, expected))), rel=1e-13)


@ROWS
def test_the_value_is_diagnosed(row):
    name, answer, first, *_ = row
    assert name in {mistake.name for mistake in check(answer, F(first)).mistakes}


@pytest.mark.parametrize("name", MISTAKES)
def test_every_mistake_has_a_row(name):
    wrong = [row for row in MADE if row[0] == name and any(value != row[1] for value in row[2:])]
    assert wrong, f"add a row to MADE in which {name} gives a wrong value, worked out without the package"


def test_a_formula_has_no_mistaken_values():
    assert slips(X.pdf(sympy.Symbol("x")).asked) == []
