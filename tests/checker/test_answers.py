import random
from decimal import Decimal
from fractions import Fraction as F

import pytest
import sympy

from exactbeta import Beta, Mixture, P, SameAs, Trial, calc, check
from exactbeta.checker.answers.known_mistakes import possible
from exactbeta.core.numbers import rounding
from exactbeta.model.results.result import result
from tests.random_problems import any_result, singly

R = P(Beta(3, 2) > Beta(2, 3))


def names(subject, answer):
    return {mistake.name for mistake in check(subject, answer).mistakes}


@pytest.mark.parametrize(
    "answer",
    [
        "53/70",
        "106/140",
        ".757",
        "0.76",
        "75.7 %",
        "0,757",
        "7.57×10⁻¹",
        "0.7571.",
        "0.75714...",
        "P(X>Y) ≈ 76%",
        "I get 53/70",
        "0。757",
        "0.757142857142858",
        r"**$\frac{53}{70}$**",
        0.757,
        53 / 70,
        F(53, 70),
        Decimal("0.757"),
        sympy.Rational(53, 70),
        R,
    ],
)
def test_right_answers(answer):
    verdict = check(R, answer)
    assert (verdict.correct, verdict.line, verdict.mistakes) == (True, None, ())


def test_precision():
    assert [check(R, text).correct for text in ("0.8", "757/1000", "0.7570", "0.758", "1")] == [
        None,
        False,
        False,
        False,
        False,
    ]
    assert [check(R, text, places=3).correct for text in ("0.757", "0.7574", "0.76", "53/70")] == [
        True,
        True,
        False,
        True,
    ]
    assert check(Beta(1, 1) > Beta(1, 1), "0.5").correct
    assert check(Beta(1.5, 0.5) > Beta(0.5, 1.5), "1/2 + 4/pi^2").correct
    assert check(Beta(1300, 100) > Beta(100, 1300), "1").correct is False
    assert [check(Beta(19, 181).mean(), text).correct for text in ("0.9", "0.1")] == [False, None]
    assert "lowest terms" in check(R, "106/140").render()
    assert names(R, "0.75") == {"truncated"} and names(R, "75.7") == {"percentage_without_sign"}
    assert names(R, "0.33") == set()  # 23/70, but two digits could match by chance


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("reversed_comparison", "17/70"),
        ("counts_exchanged", "17/70"),
        ("dropped_coefficients", "23/70"),
        ("not_normalised", "53/840"),
        ("first_term_missing", "1/2"),
        ("last_term_missing", "19/35"),
        ("n_too_large", "5/6"),
        ("gamma_as_factorial", "155/126"),
        ("prior_left_out", "5/6"),
        ("prior_added_twice", "331/462"),
        ("trials_as_failures", "43/66"),
        ("mean_for_best", "3/5"),
        ("mean_in_cdf", "513/625"),
        ("assumed_half", "1/2"),
    ],
)
def test_mistakes_in_the_standard_example(name, value):
    counted = P(Beta(1, 1).update(successes=2, trials=3) > Beta(1, 1).update(successes=1, trials=3))
    assert name in names(counted, value) and name in names(counted, f"{float(F(value)):.4f}")


def test_a_mistake_in_the_counts_needs_counts():
    assert names(R, "17/70") == {"reversed_comparison"}
    assert names((Beta(5, 3) - Beta(4, 4)).mean(), "-0.125") == set()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Γ(3) = 3!\nP(X>Y) = 155/126", {"gamma_as_factorial"}),
        ("P(X>Y) = ∫ 155x/63 dx = 155/126", set()),
        ("X ~ Beta(3,2), Y ~ Beta(2,3)\nP(X>Y) = 1 - 1/6 = 5/6", set()),
        ("1 - 1/3 = 5/6\nP(X>Y) = 5/6", set()),
    ],
)
def test_a_mistake_must_agree_with_the_working(text, named):
    assert names(R, text) == named


def test_mistakes_in_other_quantities():
    two, three = Trial([Beta(2, 1), Beta(1, 2)]), Trial([Beta(3, 2), Beta(2, 3), Beta(2, 2)])
    assert "wrong_denominator" in names(Beta(2, 1) > Beta(1, 1), "1/3")
    assert "shapes_rounded" in names(Beta(2.6, 2) > Beta(2, 3), "53/70")
    assert "rounded_early" in names(R, "0.760")
    assert "pairwise_product" in names(three.best()["1"], "583/1225")
    assert "best_for_mean" in names(two.predictive("1"), "5/6")
    assert {"mode_for_mean", "proportion_for_mean"} <= names(Beta(5, 3).mean(), "2/3")
    assert "unweighted_average" in names(two.predictive(two.allocation()), "1/2")
    assert "ties_not_shared" in names(Trial({"A": Beta(2, 2), "B": SameAs("A")}).allocation()["A"], "1")
    assert "mean_as_known_rate" in names(Beta(5, 3).future(2) == 2, "25/64")
    assert "boundary_count" in names(Beta(5, 3).future(10) > 6.5, P(Beta(5, 3).future(10) > 7))


def test_an_answer_in_two_forms_is_one_answer():
    small = P(Beta(2, 4) > Beta(5, 1))
    assert small == F(1, 42)
    assert [check(small, text).correct for text in ("1/42 (0.02)", "0.024 (1/42)", "1/42 or 2.4%")] == [True] * 3
    assert [check(small, text).correct for text in ("1/42 (0.042)", "1/24 (0.042)")] == [None, False]


def test_the_chance_of_being_best_is_not_a_chance_of_success():
    assert names(Trial([Beta(2, 1), Beta(1, 2)]).predictive("1"), "83%") == {"best_for_mean"}


POSTERIOR = Beta(2, 3).update(successes=7, trials=10)


@pytest.mark.parametrize(
    ("answer", "correct", "line", "method"),
    [
        ("Beta(9, 6)", True, None, None),
        (r"$\theta \mid y \sim \mathrm{Beta}(9,6)$", True, None, None),
        ("(9, 6)", True, None, None),
        ("9,6", True, None, None),
        ("α = 9, β = 6", True, None, None),
        (Beta(9, 6), True, None, None),
        ((9, 6), True, None, None),
        ("Prior Beta(2,3), 7 of 10\nPosterior Beta(2+7, 3+3) = Beta(9,6)\nmean = 0.6", True, None, "update"),
        ("a = 2 + 7 = 9\nb = 3 + 3 = 6", True, None, "update"),
        ("Beta(6, 9)", False, 1, None),
        ("Prior Beta(2,3)\nPosterior Beta(2+7, 3+10) = Beta(9,13)", False, 2, None),
        ("a = 2 + 7 = 9\nb = 3 + 10 = 13\nso Beta(9, 13)", False, None, None),
        ("Beta(θ | 9, 6)", True, None, None),
        ("Beta(θ; 9, 6)", True, None, None),
        ("18018 θ^8 (1 − θ)^5", True, None, None),
        ("θ^8 (1 − θ)^5", None, None, None),
        ("0.6", None, None, None),
    ],
)
def test_a_posterior(answer, correct, line, method):
    verdict = check(POSTERIOR, answer)
    assert (verdict.correct, verdict.line, verdict.method) == (correct, line, method), verdict


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ("Beta(7, 3)", "prior_left_out"),
        ("Beta(11, 9)", "prior_added_twice"),
        ("Beta(9, 13)", "trials_as_failures"),
        ("Beta(5, 10)", "counts_exchanged"),
    ],
)
def test_mistakes_in_a_posterior(answer, name):
    assert names(POSTERIOR, answer) == {name}


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        ("(0.29, 0.90)", True),
        ("[0,29; 0,90]", True),
        ("29% to 90%", True),
        ("0.29–0.90", True),
        ("0.29 < θ < 0.90", True),
        ("The 95% interval is (0.290, 0.901).", True),
        ("> qbeta(c(0.025, 0.975), 5, 3)\n[1] 0.2904209 0.9010117", True),
        ("lower = qbeta(0.025, 5, 3) = 0.2904\nupper = qbeta(0.975, 5, 3) = 0.9010", True),
        ((0.29, 0.901), True),
        ("0.596 ± 0.305", True),
        ("0.596 +/- 0.305", True),
        ("0.625 ± 0.316", False),
        ("29 to 90%", True),
        ("between 29 and 90 percent", True),
        ("29.0-90.1%", True),
        ("(0.290, 0.901) 3dp", True),
        ("between 0.290 and 0.901 with probability 0.95", True),
        ("(0.29, 0.87)", False),
        ("> qbeta(c(0.05, 0.95), 5, 3)\n[1] 0.3412614 0.8712436", False),
        ("(0.3, 0.9)", None),
        ("0.29", None),
    ],
)
def test_an_interval(answer, correct):
    """The ends solve 21x⁵ − 35x⁶ + 15x⁷ = 0.025 and 0.975."""
    verdict = check(Beta(5, 3).interval(0.95), answer)
    assert verdict.correct is correct, verdict


def random_problem(draw):
    if draw.random() < 0.25 and not (found := singly(any_result(draw))[0]).symbolic:
        return found
    return P(Beta(draw.randint(1, 8), draw.randint(1, 8)) > Beta(draw.randint(1, 8), draw.randint(1, 8)))


@pytest.mark.slow
def test_five_hundred_problems():
    """No right answer is rejected, every mistake is named, and few wrong answers draw a diagnosis by chance."""
    draw, diagnosed = random.Random(1), []
    for _ in range(500):
        truth = random_problem(draw)
        assert check(truth, truth).correct and check(truth, str(truth.decimal(draw.randint(2, 12)))).correct
        for mistake, value in possible(truth.question):
            wrong = result(value.closed(0.1) or value)
            if abs(rounding.to_float(wrong.value) - float(truth)) > 2e-5 * float(truth):
                typed = (
                    str(wrong)
                    if isinstance(wrong, F) and wrong.denominator < 10**9 and draw.random() < 0.5
                    else str(wrong.decimal(6))
                )
                assert mistake.name in names(truth, typed), (truth.statement, typed)
        guesses = (check(truth, f"0.{draw.randint(100, 999)}") for _ in range(4))
        diagnosed += [bool(verdict.mistakes) for verdict in guesses if verdict.correct is False]
    print(f"diagnosed by chance: {sum(diagnosed)} of {len(diagnosed)}")
    assert sum(diagnosed) < 0.03 * len(diagnosed)


@pytest.mark.parametrize(
    ("subject", "answer", "said"),
    [
        (R, "0.8", "at least two significant digits"),
        (Beta(3, 2).mean(), "a/(a+b)", "Put in the numbers for a and b"),
        (R, "—0.757", "could not be read"),
        (R, "0.757 ☂ 2", "could not be read"),
        (POSTERIOR, "0.6", "asks for a distribution"),
        (POSTERIOR.interval(), "0.35", "two ends"),
    ],
)
def test_an_undecided_answer_is_told_what_it_lacks(subject, answer, said):
    verdict = check(subject, answer)
    assert verdict.correct is None and said in verdict.as_dict()["message"]


@pytest.mark.parametrize(
    ("subject", "answer"),
    [
        (R, "0.757 or 0.243"),
        (R, "0.243 or 0.757"),
        (R, "either 53/70 or 17/70"),
        (R, "P(X>Y) = 53/70 or 3/5"),
        (R, "maybe 0.243, maybe 0.757"),
        (R, "0.243\n0.757\n0.6"),
        (R, "P = 0.757; P = 0.243"),
        (POSTERIOR, ", ".join(f"Beta({a},{b})" for a in range(1, 10) for b in range(1, 10))),
        (POSTERIOR, "Beta(7,3) or Beta(9,13) or Beta(9,6)"),
        (POSTERIOR, "Beta(9,6) or Beta(7,3)"),
        (Beta(5, 3).interval(0.95), "(0.34, 0.87) or (0.29, 0.90)"),
    ],
)
def test_a_hedge_is_left_to_a_person(subject, answer):
    verdict = check(subject, answer)
    assert (verdict.correct, verdict.answer) == (None, None) and "More than one answer" in verdict.render()


@pytest.mark.parametrize(
    "answer", ["53/70 or 0.757", "53/70, or about 3/4", "X: 0.757, Y: 0.243", "9/35, 2/7, 3/14\n53/70"]
)
def test_what_is_no_hedge(answer):
    assert check(R, answer).correct


def test_a_posterior_is_what_its_chain_ends_on():
    verdict = check(POSTERIOR, "Beta(2+7, 3+3) = Beta(9,7)")
    assert (verdict.correct, verdict.answer) == (False, False) and "right all the same" not in verdict.render()


def test_percentage_points():
    assert check((Beta(5, 3) - Beta(4, 4)).mean(), "12.5 percentage points").correct


@pytest.mark.parametrize("answer", ["0. 727", "0.(72)", "0.72 recurring"])
def test_other_ways_to_write_eight_elevenths(answer):
    assert check(Beta(8, 3).mean(), answer).correct


@pytest.mark.parametrize(
    "answer", ["[0,0.283]", "0 ≤ p ≤ 0.283", "95% HDI: (0, 0.28)", "Beta(1,9), 95% interval (0, 0.283)"]
)
def test_an_interval_that_starts_at_zero(answer):
    """The upper end is 1 − 0.05^(1/9)."""
    assert check(Beta(1, 9).interval(0.95, "hdi"), answer).correct


def test_a_sign_in_words_is_not_dropped():
    gap = (Beta(2, 3) - Beta(3, 2)).mean()
    assert [check(gap, text).correct for text in ("minus 0.20", "negative 1/5", "0.20")] == [True, True, False]
    assert check(R, "negative 0.757").correct is False


ARMS = Trial({"A": Beta(2, 1), "B": Beta(1, 2)})
MIXED = Mixture([(1, Beta(3, 1)), (1, Beta(1, 3))]).update(successes=2, trials=2)


@pytest.mark.parametrize(
    ("subject", "right", "wrong"),
    [
        (ARMS.best(), ["5/6, 1/6", "B: 0.167, A: 0.833", {"B": F(1, 6), "A": F(5, 6)}], ["5/6, 1/5", (0.9, 0.15)]),
        (ARMS.allocation("greedy"), ["A", "arm a", "1, 0"], ["B"]),
        (MIXED.weights, ["6/7, 1/7", "w1 = 0.857, w2 = 0.143"], ["6/7, 1/8"]),
        (MIXED, ["6/7 Beta(5,1) + 1/7 Beta(3,3)", MIXED], ["1/2 Beta(5,1) + 1/2 Beta(3,3)"]),
        (Beta(2, 1).future(2), ["1/6, 1/3, 1/2"], ["1/9, 4/9, 4/9"]),
        (
            Beta(2, 2).summary(),
            ["mean 0.5, mode 0.5, sd 0.224, interval (0.094, 0.906)"],
            ["0.5, 0.5, 0.05, 0.094, 0.906"],
        ),
    ],
)
def test_an_answer_that_is_several_numbers(subject, right, wrong):
    """By hand. The likelihoods of the mixture's components are 3/5 and 1/10."""
    assert [check(subject, answer).correct for answer in right + wrong] == [True] * len(right) + [False] * len(wrong)


def test_values_under_the_wrong_labels_are_not_confirmed():
    assert not check(ARMS.best(), "B: 5/6, A: 1/6")


def test_a_near_miss_is_called_close():
    """The standard deviation is √(200/27900) = 0.08467."""
    assert "very close" in check(Beta(20, 10).std(), "0.0849").render()
    assert "very close" not in check(Beta(20, 10).std(), "0.0949").render()


@pytest.mark.parametrize("text", ["23/70 ≈ 0.3286", "P(X > Y) = 23/70 = 0.3286"])
def test_a_fraction_with_its_decimal_is_only_an_answer(text):
    verdict = check(Beta(3, 2) > Beta(2, 3), text)
    assert (verdict.correct, verdict.line, verdict.mistakes[0].name) == (False, 1, "dropped_coefficients")


@pytest.mark.parametrize(("text", "correct"), [("Yes.", True), ("no", False), ("0.757 > 0.5, so yes", None)])
def test_yes_or_no_is_never_judged_by_a_number_beside_it(text, correct):
    assert check(calc("P(Beta(3,2) > Beta(2,3)) > 0.5"), text).correct is correct


@pytest.mark.parametrize(
    ("text", "correct"),
    [("1 - b/(b + a)", True), ("a/(a + b) + (a - 7)(a - 4)", False), ("E[X] = a/(a + b) + (a - 7)(a - 4)", False)],
)
def test_a_formula_that_agrees_at_a_few_values_is_not_accepted(text, correct):
    assert check(calc("X ~ Beta(a,b); mean(X)"), text).correct is correct


@pytest.mark.parametrize("group", ["", " ", ",", ".", "{,}", "{.}", "\\,", "~", "'", "\u202f"])
def test_a_number_in_groups_is_never_judged_by_one_group(group):
    """The three means are 1666.67, 666.67 and 1.666."""
    whole, *parts = (calc(f"mean({k} X)", X=Beta(4, 2)) for k in (2500, 1000, 2.499))
    for point in {".", ",", "{,}", "·"} - {group}:
        for form in ("{}", "${}$", "E = {}", "The answer is {}."):
            text = form.format(f"1{group}666{point}67")
            assert check(whole, text).correct is not False and not any(check(x, text) for x in parts), text


@pytest.mark.parametrize("text", ["1 666.67", "1 666,67", "1.666,67", "1{,}666.67", "E = 1\\,666{,}67"])
def test_usual_ways_to_group_digits(text):
    assert check(calc("mean(2500 X)", X=Beta(4, 2)), text).correct


def test_two_shapes_are_not_one_number_in_groups():
    assert check(Beta(2.345, 6), "Beta(2.345,6)").correct


@pytest.mark.parametrize("text", ["±1/5", "+/- 0.20", r"E = \pm 1/5"])
def test_a_value_with_either_sign_is_undecided(text):
    gap = Beta(3, 2) - Beta(2, 3)
    assert [check(x.mean(), text).correct for x in (gap, -gap)] == [None, None]


@pytest.mark.parametrize("line", ["E[X - Y] = 3/4 - 2/5 = 1/5", "3/4 - 2/5 = 1/5"])
def test_false_arithmetic_is_wrong_even_if_it_undoes_an_earlier_slip(line):
    verdict = check((Beta(3, 2) - Beta(2, 3)).mean(), "1/5", working=f"E[X] = 3/4\n{line}")
    assert [x.status for x in verdict.lines] == ["wrong", "wrong"]


GAP, TINY = "mean(100 (Beta(5,3) - Beta(2,3)))", "P(Beta(21,2) < 0.5)"  # 22.5, and 23/2²² ≈ 5.484e-6
FACTOR, SIZE = "bayes_factor(1/2, Beta(1,1), 5 of 20)", "smallest(n, P(update(Beta(1,1), 0 of n) < 0.05) >= 0.95)"
NEW_AND_OLD = "new ~ Beta(2,1), old ~ Beta(1,2); best(new, old)"


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("3 2 2 3", ["%75,7", "75,7 por ciento", "百分之75.7", "0.757 142 857"]),
        (TINY, ["5.48 x 10-6", "5,48.10^-6", "5.48ᴇ-6", "5.48 per million"]),
        (f"-{GAP}", ["-$22.50", "moins 22,5", "минус 22,5", "X is lower by 22.5"]),
        ("mean(2500000 Beta(3,2))", ["1.5 million", "15 lakh", "15,00,000"]),
        ("mean(Beta(3,2)/Beta(2,3))", ["2 2/5", "12:5"]),
        (FACTOR, ["1:3.22", "1 to 3.22"]),
        ("bayes_factor(Beta(1,1), 1/2, 20 of 20)", ["49900"]),  # 2²⁰/21 ≈ 49932.19
        ("mean(update(Beta(a,b), s of n))", ["(a+s):(a+b+n)"]),
    ],
)
def test_a_right_answer_is_not_rejected_for_a_neighbour_that_was_not_read(question, answers):
    assert [text for text in answers if check(calc(question), text).correct is False] == []


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("3 2 2 3", ["1 53/70", "0.757 or its complement", "either 0.757 or 1", "complement of 0.757", "%0,757"]),
        (GAP, ["-$22.50", "menos 22,5", "la media es menos 22,5", "-ve 22.5"]),
        (FACTOR, ["1:0.3105"]),
        (SIZE, ["at most 58"]),
        ("variance(Beta(9,6))", ["σ = 0.015", "root 0.015"]),
        ("X ~ Beta(3,2); mean(X), sd(X)", ["sd 0.6, mean 0.2", "σ=0.6, μ=0.2", "mean 0.6, variance 0.2"]),
        (NEW_AND_OLD, ["Old: 5/6, New: 1/6", "5/6 and 1/6 for old and new", "5/6 or 1/6", "5/6, 1/6 or vice versa"]),
        ("interval(Beta(9,6), 0.95)", ["lower 0.823, upper 0.351"]),
        ("update(Beta(2,3), 7 of 10)", ["not Beta(9,6)", "Beta(9,6) or the other way round"]),
    ],
)
def test_a_right_value_is_not_accepted_beside_something_that_changes_it(question, answers):
    assert [text for text in answers if check(calc(question), text).answer] == []


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("3 2 2 3", "The probability that X is the larger is thus about 0.757"),
        ("3 2 2 3", "Die Wahrscheinlichkeit beträgt ca. 75,7 %."),
        (GAP, "$22.50"),
        (SIZE, "We need 58 patients"),
        (NEW_AND_OLD, "Old: 1/6, New: 5/6"),
    ],
)
def test_ordinary_words_leave_an_answer_right(question, text):
    assert check(calc(question), text).correct


def test_zeros_that_may_be_rounding_ask_for_more_digits():
    verdict = check(calc("bayes_factor(Beta(1,1), 1/2, 20 of 20)"), "49900")
    assert verdict.correct is None and "Give more significant digits." in verdict.render()


def test_the_doubt_names_the_neighbour():
    assert "'menos' stands beside the answer" in check(calc(GAP), "menos 22,5").render()


def test_the_numbers_in_a_search_are_exact():
    """0.95⁵⁸ is 0.0510, and 0.95⁵⁹ is 0.0485."""
    assert [check(calc(SIZE), "58", working=f"0.95^{k} = 0.0485").line for k in (58, 59)] == [1, None]


def test_the_letter_of_a_search_has_only_its_own_meaning():
    assert [check(calc(SIZE), text).line for text in ("n - 1 = 58", "n + 1 = 59, so n = 58")] == [1, None]


def test_a_density_is_judged_whatever_the_writer_calls_x():
    assert check(Beta(3, 2), "x = 2\nf(t) = 12 t^2 (1 - t)").answer


def test_a_colon_with_no_spaces_divides():
    assert check(Beta(9, 6).mean(), "E = 9:15 = 0,6").correct
