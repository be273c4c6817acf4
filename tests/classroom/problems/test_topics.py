"""The built-in topics. Each hard decision is made again here, from the numbers that its story prints."""

import re
from fractions import Fraction
from functools import cache

import mpmath
import pytest

from exactbeta import Beta, ExactBetaError, Mixture, Worksheet, check
from exactbeta.classroom.problems import answers
from exactbeta.classroom.problems.demands import beyond_the_value
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.classroom.quizzes import quiz
from exactbeta.document.blocks import words

mp = mpmath.mp.clone()


@cache
def variants(topic, difficulty, count=6, seed=11):
    return [Worksheet.generate(1, seed, variant, topic, difficulty).problems[0] for variant in range(1, count + 1)]


def flat(text):
    return " ".join(text.split())


def figures(problem):
    """The numbers in the text, in order. Raised digits count, and the marks do not."""
    text = re.sub(r"\[\d+ marks?\]", "", flat(problem.question))
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda x: " " + x[0].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")), text)
    return [float(Fraction(x)) for x in re.findall(r"\d+(?:[./]\d+)?", text)]


def average(f, a, b):
    return mp.quad(lambda x: f(x) * x ** (a - 1) * (1 - x) ** (b - 1), [0, 1]) / mp.beta(a, b)


def best(first, *others):
    return average(lambda x: mp.fprod(mp.betainc(c, d, 0, x, regularized=True) for c, d in others), *first)


def after(s, n, a=1, b=1):
    return a + s, b + n - s


def mean(a, b):
    return a / (a + b)


def variance(a, b):
    return average(lambda x: (x - mean(a, b)) ** 2, a, b)


def prediction(a, b, s, n, gain, loss):
    p = average(lambda x: 3 * x**2 * (1 - x) + x**3, *after(s, n, a, b))
    return p, gain * p > loss * (1 - p)


def summaries(scale, _power, a, b, s, n, price):
    return mean(*after(s, n, a, b)), price < scale * variance(*after(s, n, a, b))


def fitted_prior(cost, earned, m, sd, s, n):
    size = mp.findroot(lambda k: m * (1 - m) - sd**2 * (k + 1), 10)
    p = mean(*after(s, n, m * size, (1 - m) * size))
    return p, earned * p > cost


def discrete_prior(x, y, z, u, v, w, s, n, keep, drop):
    poor, *others = (weight * rate**s * (1 - rate) ** (n - s) for rate, weight in ((x, u), (y, v), (z, w)))
    return sum(others) / (poor + sum(others)), keep * poor < drop * sum(others)


def credible_interval(claim, percent, _claim, n):
    low = (1 - percent / 100) ** (1 / (n + 1))
    return low, low > claim


def does_it_apply(cut, a, b, c, d, s, n, t, m):
    p = best(after(s, n, a, b), after(t, m, c, d))
    return p, p > cut


def difference(s, n, t, m):
    sd = mp.sqrt(variance(*after(s, n)) + variance(*after(t, m)))
    return sd, mean(*after(s, n)) - mean(*after(t, m)) > sd


def finite_sum(gain, loss, a, b, c, d, s, n, t, m):
    p = best(after(s, n, a, b), after(t, m, c, d))
    return p, gain * p > loss * (1 - p)


def direct_integral(_from, _to, j, k, _one, _another, odds, against):
    p = best((j + 1, 2), (k + 1, 2))
    return p, p / (1 - p) > odds / against


def best_or_predictive(s, n, t, m):
    p = best(after(s, n), after(t, m))
    return p, mean(*after(s, n)) > p


def fractional_shapes(c, d, a, b, s, n, times):
    p = best(after(s, n, a, b), (c, d))
    return p, times * (1 - p) < p


def bayes_factor(rate, w, a, b, s, n, times):
    true, false = rate**s * (1 - rate) ** (n - s), average(lambda x: x**s * (1 - x) ** (n - s), a, b)
    return true / false, times * (1 - w) * false < w * true


def thompson(margin, s, n, t, m):
    share, means = best(after(s, n), after(t, m)), (mean(*after(s, n)), mean(*after(t, m)))
    p = share * means[0] + (1 - share) * means[1]
    return p, max(means) - p <= margin


def ties(s, n, t, m, u, k):
    p = best(after(s + t, n + m), after(u, k))
    return p, 1 - p > p / 2


def three_arms(n, t, m, u, k, loss, price):
    p = best(after(n, n), after(t, m), after(u, k))
    return p, loss * (1 - p) < price


def find_the_error(cut, a, b, s, n, t, m, *_working):
    p = best(after(s, n, a, b), after(t, m, a, b))
    return p, p > cut


def thompson_path(w, a, b, c, d, log):
    arms, p = {"A": (a, b), "B": (c, d)}, 1
    for outcome, arm in log:
        p *= best(arms[arm], arms["B" if arm == "A" else "A"])
        arms[arm] = after(outcome == "success", 1, *arms[arm])
    return p, w * p > (1 - w) / 2 ** len(log)


DECISIONS = {
    f.__name__.replace("_", "-"): f
    for f in (
        prediction,
        summaries,
        fitted_prior,
        discrete_prior,
        credible_interval,
        does_it_apply,
        difference,
        finite_sum,
        direct_integral,
        best_or_predictive,
        fractional_shapes,
        bayes_factor,
        thompson,
        ties,
        three_arms,
        find_the_error,
        thompson_path,
    )
}


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_a_hard_problem_ends_on_the_decision_that_its_story_implies(topic):
    decisions = set()
    for problem in variants(topic, "hard"):
        log = re.findall(r"a (success|failure) with ([AB])", flat(problem.question))
        value, decision = DECISIONS[topic](*figures(problem), *([log] if log else []))
        assert float(problem.answer) == pytest.approx(float(value), rel=1e-7)
        assert problem.parts[-1].answer is bool(decision)
        decisions.add(bool(decision))
    assert decisions == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_every_part_with_a_value_is_marked_without_a_person(difficulty):
    for topic in TOPICS:
        for problem in variants(topic, difficulty, 30):
            assert "hypothetical" not in problem.question and not re.search(
                r"\b1 (successes|failures)", problem.question
            )
            for part in problem.parts:
                assert part.asked is None or not beyond_the_value(flat(part.question), part.asked)
                assert not re.search(r"part \(", part.question)


@pytest.mark.slow
def test_a_hard_problem_never_asks_for_the_posterior_and_an_easy_one_has_no_three_arm_integral():
    for topic in TOPICS:
        (easy,), (hard,) = variants(topic, "easy", 1), variants(topic, "hard", 1)
        assert not any(isinstance(part.answer, Beta) for part in hard.parts)
        assert len(easy.givens.rates) < 3 or topic == "three-arms"
    assert "∫" not in variants("three-arms", "easy", 1)[0].solution.render()


def test_the_difficulties_plant_different_mistakes():
    easy, medium, hard = ({p.mistake.name for p in variants("find-the-error", level, 30)} for level in DIFFICULTIES)
    assert not (easy & medium or easy & hard or medium & hard) and min(map(len, (easy, medium, hard))) >= 2


def test_the_difficulties_have_different_topics_at_one_seed():
    mixes = {tuple(p.topic for p in Worksheet.generate(seed=1, difficulty=level).problems) for level in DIFFICULTIES}
    assert len(mixes) == 3
    # These are the default sheet's topics in release 1.1.0.
    assert ("prediction", "summaries", "best-or-predictive", "thompson", "thompson-path", "find-the-error") in mixes


def test_an_interval_leaves_the_stated_tails():
    for problem in variants("credible-interval", "medium"):
        n, _, b, percent = figures(problem)
        tails = [1 - (1 - float(problem.answer.low)) ** (b + n), (1 - float(problem.answer.high)) ** (b + n)]
        assert tails == pytest.approx([(1 - percent / 100) / 2] * 2)


def planted(mistake, rates='A = "4 of 5", B = "2 of 4"'):
    return Worksheet.from_text(f"""[[problem]]
    text = "The priors are Beta(1, 1)."
    rates = {{ {rates} }}
    plant = "{mistake}"
    part = [{{ text = "What is the mistake?", solution = "That is all." }}, {{ ask = "P(B < A)" }}]
    """).problems[0]


@pytest.mark.parametrize(
    ("mistake", "value", "said"),
    [
        ("prior_left_out", best((4, 1), (2, 2)), "uses Beta(4, 1) and Beta(2, 2), but the posteriors are Beta(5, 2)"),
        ("prior_added_twice", best((6, 3), (4, 4)), "added twice"),
        ("trials_as_failures", best((5, 6), (3, 5)), "as the number of failures"),
        ("counts_exchanged", best((2, 5), (3, 3)), "were exchanged"),
        ("reversed_comparison", best((3, 3), (5, 2)), "gives P(θ_A < θ_B)"),
        ("mean_in_cdf", mp.betainc(3, 3, 0, 5 / 7, regularized=True), "gives P(θ_B < 5/7)"),
    ],
)
def test_a_planted_mistake_ends_on_the_value_that_it_would_give(mistake, value, said):
    problem = planted(mistake)
    ending = problem.working.rpartition("=")[2]
    assert float(Fraction(ending)) == pytest.approx(float(value)) and said in flat(problem.parts[0].answer)
    assert mistake in [found.name for found in check(problem.answer, ending).mistakes]


def test_a_mistake_in_the_update_needs_counts():
    with pytest.raises(ExactBetaError, match="give both rates as counts"):
        planted("prior_left_out", 'A = "Beta(5, 2)", B = "Beta(3, 2)"')


def test_a_weight_is_named_as_the_sheet_names_it():
    ((item,),) = quiz.groups([Worksheet.generate(1, 1, 1, "bayes-factor")])
    boxes = [words(entry.instruction.parts) for entry in item.entries[-1]]
    assert [box.split(" as ")[0] for box in boxes] == [
        f"Enter the probability of the {place} hypothesis" for place in ("first", "second")
    ]
    two_betas = Mixture([(1, Beta(1, 2)), (1, Beta(2, 1))])
    assert words(answers.numbers(two_betas.weights)[1][0]) == "the weight of the second component"
