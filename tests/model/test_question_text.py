from fractions import Fraction as F

import numpy as np
import pytest

from exactbeta import Beta, ExactBetaError, Trial
from exactbeta.model.question_text import read_question


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X ~ Beta(3,2), X ~ Beta(1,1), Y ~ Beta(2,3); P(X > Y)", "X is defined twice"),
        ("X ~ Beta(3,2) and X ~ Beta(1,1); mean(X)", "X is defined twice"),
        ("skewness(Beta(5,3))", "no function 'skewness'.*mean"),
        ("P(logit(Beta(5,3)) > 0)", "no function 'logit'"),
    ],
)
def test_nothing_is_dropped_or_misnamed(text, message):
    with pytest.raises(ExactBetaError, match=message):
        read_question(text)


@pytest.mark.parametrize(
    ("text", "cause", "remedy"),
    [
        ("bayes_factor(Beta(2,3) > 1/2)", "on record", "update(Beta(2,3), 7 of 10)"),
        ("bayes_factor(Beta(2,3))", "two hypotheses", "bayes_factor(1/2, Beta(1,1), 5 of 20)"),
        ("bayes_factor(update(Beta(1,2), 1 of 2), update(Beta(2,2), 1 of 2))", "priors differ", "the same prior"),
        ("X ~ Beta(1,2); P(X > X)", "appears twice", "each with a name of its own"),
        ("bayes_factor(1/2, Beta(10,10))", "and the counts", "5 of 20"),
        ("pdf(future(Beta(1,2), 3), 1)", "no density", "P(future(X, 10) = 7)"),
        ("X ~ Beta(1,2); mean(X*Y)", "Y has no value", "give a number, or first define the rate"),
        ("P(new > old)", "new has no value", "X ~ Beta(3,2); P(X > 1/2)"),
        ("next ~ update(Beta(1,1), 1 of 2); P(next > now)", "now has no value", "define the rate"),
        ("weights(Beta(2,3))", "has no weights", "mixture("),
    ],
)
def test_a_remedy_is_in_the_terms_of_the_text(text, cause, remedy):
    with pytest.raises(ExactBetaError) as refusal:
        read_question(text)
    before, _, after = str(refusal.value).partition("; ")
    assert cause in before and remedy in after
    assert not any(python in after for python in ("Trial", ".update", ".future", "shared=", "successes=", "&"))


def test_an_unknown_name_is_told_the_rates_that_were_given():
    with pytest.raises(ExactBetaError, match=r"^older has no value here; .* rates: new, old$"):
        read_question("P(new > older)", rates={"new": Beta(1, 2), "old": Beta(2, 1)})


@pytest.mark.parametrize("prior", ["A=Beta(4,36)", "A ~ Beta(4,36)"])
def test_a_prior_that_names_an_arm_is_not_given_to_all(prior):
    with pytest.raises(ExactBetaError, match="more than a distribution"):
        Trial.from_counts({"A": "1/2", "B": "1/2"}, prior=prior)


@pytest.mark.parametrize("rows", [400, 4000])
def test_a_row_for_each_draw_is_not_read_as_arms(rows):
    draws = np.random.default_rng(1).beta(2, 2, (rows, 2))
    for table in (draws, draws.tolist()):
        with pytest.raises(ExactBetaError, match="if each column is an arm"):
            Trial.from_draws(table)
    assert list(Trial.from_draws(draws.T)) == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3, 2, 2, 3", F(53, 70)),
        ("X ~ Beta(3,2), Y ~ Beta(2,3); P(Y < X)", F(53, 70)),
        ("P(Beta(3,2) > 1.5 Beta(2,3))", F(488, 945)),
        ("P(Beta(3,2) - Beta(2,3) > 10%)", F(4503529449, 7000000000)),
        ("P(Beta(3,2) > max(Beta(2,3), Beta(2,2)))", F(619, 1155)),
        ("P(1/2 < Beta(5,3) <= 1)", F(99, 128)),
        ("P(future(Beta(5,3), 10) >= 7)", F(107, 221)),
        ("predictive(Beta(2,1), Beta(1,2))", F(11, 18)),
        ("mean(Beta(5,3))", F(5, 8)),
        ("quantile(Beta(5,3), 29/128)", F(1, 2)),
    ],
)
def test_questions(text, value):
    assert read_question(text) == value
