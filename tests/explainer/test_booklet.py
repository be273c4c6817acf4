"""Solutions that are read together."""

import random
import re

import pytest

from exactbeta import Beta, Mixture, Prior, SameAs, Trial, explain
from exactbeta.document.blocks import Section
from exactbeta.explainer.booklet import Booklet
from tests.random_problems import any_result


def flat(derivation):
    return " ".join(" ".join(step.render() for step in derivation).split())


def solved(*parts):
    booklet = Booklet()
    return [flat(booklet.solve(subject, where)) for where, subject in parts]


def observed(a, b):
    return Trial.from_counts({"A": a, "B": b})


@pytest.mark.parametrize("general", ["prior × likelihood", "By independence", "Σ", "(r − 1)!", "p-value", "Pitfall"])
def test_a_general_thing_is_said_once(general):
    first, second = observed("3/4", "1/3"), observed("2/4", "1/3")
    one, two = solved(("1", first["A"] > first["B"]), ("2", second["A"] > second["B"]))
    assert general in one and general not in two
    assert "the finite sum in Problem 1" in two and "Beta(1 + 2, 1 + 2) = Beta(3, 3)" in two


def test_a_later_problem_can_still_be_followed_by_hand():
    _, shown = solved(("1", Beta(4, 2) > Beta(2, 2)), ("2", Beta(3, 2) > Beta(2, 3)))
    lines = ["C(4,2) · B(5,4)/B(3,2)", "4! 3!/8! = 1/280", "6 · (1/280)/(1/12)", "9/35 + 2/7 + 3/14", "= 53/70"]
    assert [shown.index(line) for line in lines] == sorted(shown.index(line) for line in lines)


def test_later_parts_quote_earlier_ones():
    trial = observed("1/1", "0/1")
    a, b, c, d, e = solved(
        ("1(a)", trial["A"]),
        ("1(b)", trial["A"] > trial["B"]),
        ("1(c)", trial["B"] > trial["A"]),
        ("1(d)", trial.allocation()),
        ("1(e)", trial.predictive(trial.allocation())),
    )
    assert a.endswith("Beta(1 + 1, 1 + 0) = Beta(2, 1).")
    assert "From part (a), θ_A | data ~ Beta(2, 1)" in b and "1 + 1, 1 + 0" not in b and "1 + 0, 1 + 1" in b
    assert "part (b)" in c and "1 − 5/6 = 1/6" in c
    assert "From part (b), P(θ_A > θ_B) = 5/6" in d
    assert "From part (d), r_A = 5/6 and r_B = 1/6" in e and "5/9 + 1/18 = 11/18" in e
    assert not any("C(" in later for later in (c, d, e))


def test_another_problem_quotes_no_values():
    event = Beta(3, 2) > Beta(2, 3)
    _, again = solved(("1(a)", event), ("11(a)", event))
    assert "1/280" in again and "From" not in again


def test_the_same_names_with_other_data_are_worked_again():
    before = observed("1/1", "0/1")
    after = before.update("B", successes=1, failures=0)
    _, shown = solved(("1(a)", before.allocation()), ("1(b)", after.allocation()))
    assert "Beta(1 + 1, 1 + 1) = Beta(2, 2)" in shown and "7/10" in shown and "5/6" not in shown


def test_a_method_that_is_asked_for_is_shown():
    booklet, event = Booklet(), Beta(2, 1) > Beta(1, 2)
    booklet.solve(event, "1(a)")
    assert "4/3 − 1/2" in flat(booklet.solve(event, "1(b)", "integral"))


def test_ties_reuse_the_comparison():
    trial = Trial({"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)})
    first, second = solved(("1(a)", trial.best()["A"]), ("1(b)", trial.allocation()["A"]))
    assert "B(3,2)" in first and "From part (a), w = 5/6" in second and "B(3,2)" not in second


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_solution_has_no_headings_and_ends_on_the_answer(seed):
    subject, booklet = any_result(random.Random(seed)), Booklet()
    last = subject.results[-1]
    for where in ("1(a)", "1(b)", "2"):
        solution = booklet.solve(subject, where)
        assert not any(isinstance(block, Section) for block in solution.document().blocks)
        closing = flat(solution[-1:]).split(". ")[-1].replace("−", "-")
        if last.symbolic:
            assert closing.replace(" ", "").endswith(repr(last).replace("−", "-").replace(" ", ""))
        else:
            ending = map(float, re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", closing))
            assert any(x == pytest.approx(float(last), rel=1e-3) for x in ending) or 0.9999 < last <= 1
        assert solution[-1].kind == "answer" and " where." not in flat(solution)


def test_a_lecture_is_complete_whatever_a_booklet_has_said():
    event = Beta(3, 2) > Beta(2, 3)
    before = explain(event).render()
    solved(("1", event), ("2", event))
    assert explain(event).render() == before and "Problem" not in before


def test_nameless_rates_have_no_patients():
    rate = Beta(5, 3)
    shown = solved(("1", rate > Beta(2, 3)), ("2", rate.predictive()), ("3", rate.future(2) == 2))
    assert not re.search(r"patient|\barms?\b", " ".join(shown))


def test_a_standard_deviation_quotes_the_variance():
    rate = Beta(9, 6)
    _, shown = solved(("1(a)", rate.variance()), ("1(b)", rate.std()))
    assert "From part (a), Var(θ) = 3/200" in shown and "E[θ²]" not in shown


def test_bayes_table_is_made_once():
    coin = Mixture([(1, 1 / 2), (1, Prior(10, 10))]).update(successes=5, trials=20)
    first, second = solved(("1(a)", coin), ("1(b)", coin.mean()))
    assert "(14! 24!/39!)/(9! 9!/19!)" in first
    assert "Likelihood" in first and "Likelihood" not in second and "posterior from part (a)" in second


def test_a_value_is_not_quoted_for_another_number_of_outcomes():
    rate = Beta(2, 2)
    _, other, same = solved(*((f"1({x})", rate.future(n) >= 2) for x, n in zip("abc", (3, 4, 3))))
    assert "From" not in other and "From part (a), P(S ≥ 2) = 1/2" in same


@pytest.mark.parametrize("part", ["summary", "future"])
def test_tables_take_words(part):
    rate = Prior(1, 1).update(successes=2, failures=1)
    subject = rate.summary() if part == "summary" else rate.future(3)
    shown = flat(Booklet().solve(subject, "1", words={"unit": "seed", "success": "sprouts"}))
    assert shown.count("A success means that the seed sprouts.") == 1 and "patient" not in shown


def test_every_mean_that_is_asked_for_is_shown_as_a_weighted_average():
    rates = [Prior(2, 3).update(successes=s, trials=10) for s in (7, 4)]
    first, second = solved(("1", rates[0].mean()), ("2", rates[1].mean()))
    assert "(5/15)(2/5) + (10/15)(7/10)" in first and "(5/15)(2/5) + (10/15)(4/10)" in second


def test_symbols_are_glossed_once_and_an_integral_has_six_digits():
    trial = Trial.from_counts({"north": "7/10", "south": "4/9"}, prior="jeffreys")
    north, south = trial["north"], trial["south"]
    a, b = solved(("1(a)", (north - south).mean()), ("1(b)", north > south + 0.1))
    assert "Write θ_north for" in a and "(where" not in a + b
    assert not re.search(r"\d{7}", b) and "Integrate numerically" in b and "integrand" not in b


def test_the_last_of_three_arms_is_what_the_others_leave():
    # With densities 1, 2x and 3x², the chances of being highest are 1/6, 2/6 and 3/6.
    (shown,) = solved(("1", Trial({"A": Beta(1, 1), "B": Beta(2, 1), "C": Beta(3, 1)}).best()))
    assert "q_C = 1 − 1/6 − 1/3 = 1/2" in shown and shown.count("factors of the integrand") == 2


def test_a_comparison_that_is_turned_round_says_so():
    (shown,) = solved(("1", Beta(3, 2) < Beta(2, 3)))
    assert "The event X < Y is the same as Y > X." in shown


def test_a_short_sum_has_no_letter_for_its_terms():
    (shown,) = solved(("1", Beta(4, 2).future(3) >= 2))
    assert "t_j" not in shown and "for j from 2 to 3" in shown


def test_a_mixture_is_worked_within_each_case():
    (shown,) = solved(("1", Mixture([(0.5, Beta(2, 3)), (0.5, Beta(4, 1))]).mean()))
    assert "2/(2 + 3)" in shown and "4/(4 + 1)" in shown


def test_points_that_are_simple_fractions_stay_fractions():
    (shown,) = solved(("1", Mixture([(0.5, 0.25), (0.5, 0.75)]).update(successes=2, failures=1)))
    assert "3/64" in shown and "9/64" in shown and "0.25²" not in shown


def test_successes_in_a_row_are_checked_one_at_a_time():
    (text,) = solved(("1", Beta(7, 8).future(2) >= 2))
    assert "(7/15)(8/16) = 7/30" in text


def test_terms_with_one_denominator_are_simply_added():
    (text,) = solved(("1", Beta(4, 3) > Beta(5, 2)))
    assert "= 2/11 + 1/11 = 3/11" in text


def test_a_path_uses_symmetry_where_the_arms_are_alike():
    path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1), ("B", 0)])
    (text,) = solved(("1", path.probability))
    assert "symmetric about 1/2, so observation 1 goes to arm A with probability w₁ = 1/2" in text
    assert "So observation 2 goes to arm B with probability w₂ = ∫" in text


def test_a_negative_variance_is_called_impossible():
    narrow, wide = Beta(9, 9), Beta(2, 2)
    first, second = (solved(("1", (x - y).variance()))[0] for x, y in ((narrow, wide), (wide, narrow)))
    assert "the impossible value −7/190" in first and "would give 7/190" in second  # 1/76 against 1/20


def test_against_a_uniform_rate_the_chance_is_the_mean():
    (text,) = solved(("1", Trial({"A": Beta(5, 1), "B": SameAs("A"), "C": Beta(1, 1)}).allocation()["A"]))
    assert "w = 5/(5 + 1) = 5/6" in text and "Σ" not in text
