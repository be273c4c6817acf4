"""A solution takes the route that a person would take by hand, and prints what that person would write."""

import random
import re

import pytest

from exactbeta import Beta, Mixture, P, Prior, Trial, Worksheet, bayes_factor, explain
from exactbeta.explainer.booklet import Booklet
from tests.explainer.test_booklet import flat, solved
from tests.explainer.test_equations import assert_every_link_holds
from tests.random_problems import any_result


@pytest.mark.parametrize(
    ("subject", "line"),
    [
        (Beta(1, 19).quantile(0.95), "Q(0.95) = 1 − 0.05^(1/19) ≈ 0.145869"),
        (Beta(1, 19).interval(0.95), "Q(0.975) = 1 − 0.025^(1/19)"),
        (Beta(1, 19).interval(0.95, kind="hdi"), "x_U = 1 − 0.05^(1/19)"),
        (Beta(2.5, 1).median(), "= (1/2)^(2/5)"),
        (Beta(0.5, 1).quantile(0.3), "= 0.3² = 0.09"),
        (Beta(0.5, 0.5).quantile(0.1), "(2/π) arcsin(√x)"),
        (Beta(7.3, 7.3).median(), "symmetric about 1/2"),
        (P(Beta(1, 19) > 0.1), "1 − F(0.1) = 0.9¹⁹"),
        (P(Beta(1, 2.5) < 0.1), "F(0.1) = 1 − 0.9^(5/2)"),
        (P(Beta(3, 1) > 0.1), "1 − F(0.1) = 1 − 0.1³ = 0.999"),
    ],
)
def test_a_simple_cdf_is_used_directly(subject, line):
    (shown,) = solved(("1", subject))
    assert line in shown and not re.search("computer|Newton|series|binomial", shown)
    assert_every_link_holds(subject, explain(subject))


@pytest.mark.parametrize(("shapes", "terms"), [((4, 1, 3, 6), 1), ((4, 48, 2, 50), 2), ((1.5, 9.5, 3, 20), 3)])
def test_a_much_shorter_sum_is_taken_unless_a_method_is_asked_for(shapes, terms):
    answer = P(Beta(*shapes[:2]) > Beta(*shapes[2:]))
    for method, count in ((None, terms), ("sum", shapes[3])):
        steps = explain(answer, method, terms="all")
        assert [len(step.equations) for step in steps if step.kind == "terms"] == [count]
        assert_every_link_holds(answer, steps)


def test_a_weighted_average_has_no_fraction_of_fractions():
    (shown,) = solved(("1", Prior(1.5, 0.5).update(successes=9, failures=20).mean()))
    assert "(2/31)(3/4) + (29/31)(9/29)" in shown


def test_the_greedy_rule_gives_an_arm_and_no_probabilities_of_arms():
    trial = Trial.from_counts({"A": "3/4", "B": "1/4"})
    choice, success = solved(
        ("1(a)", trial.allocation("greedy")), ("1(b)", trial.predictive(trial.allocation("greedy")))
    )
    assert choice.endswith("chooses arm A.") and "r_A" not in choice + success and "= m_A = 2/3" in success


def test_what_a_bayes_factor_compared_are_still_hypotheses():
    first, second, data = Prior(3, 1), Prior(1, 3), {"successes": 2, "failures": 1}
    mixture = Mixture([(1, first), (1, second)]).update(**data)
    _, shown = solved(("1(a)", bayes_factor(first, second, **data)), ("1(b)", mixture.weights))
    assert "probabilities of the hypotheses" in shown and "component" not in shown.lower()
    assert "of the second hypothesis" in Mixture([(1, 0.5), (1, second)]).weights[1].statement


@pytest.mark.parametrize(
    ("story", "converted"), [("0.25 or 0.75.", True), ("1/4 or 3/4.", False), ("low or high.", False)]
)
def test_a_decimal_is_converted_only_if_the_question_prints_it(story, converted):
    sheet = Worksheet.from_text(f"""[[problem]]
    text = "The rate is {story}"
    rates = {{ theta = "2 of 3" }}
    prior = "mixture(1/2 point(0.25) + 1/2 point(0.75))"
    part = [{{ text = "Find the mean.", ask = "mean(theta)" }}]
    """)
    assert ("0.75 = 3/4" in " ".join(sheet.render(solutions=True).split())) == converted


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(80))
def test_a_booklet_leaves_out_the_details_of_numerical_methods(seed):
    shown = flat(Booklet().solve(any_result(random.Random(seed)), "1"))
    assert not re.search(r"Newton|bracket|trapezoid|Taylor|\.0*[1-9]\d{9}", shown)
