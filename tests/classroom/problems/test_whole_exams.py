"""Any expression in a problem file, from the sheet to the marks. Here new is Beta(3, 2), and old is Beta(2, 3)."""

import csv
import io
import json
import re
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from click.testing import CliRunner

from exactbeta import ExactBetaError, Worksheet
from exactbeta.classroom.quizzes.moodle import moodle
from exactbeta.classroom.quizzes.quiz import groups
from exactbeta.classroom.sheets.class_file import class_json
from exactbeta.cli import main
from tests.classroom.marking.test_marking import as_csv, students
from tests.classroom.problems.test_part_options import flat, marked, sheet

EXAM = Path(__file__).parents[3] / "examples" / "exam.toml"


def asks(*texts):
    return sheet(*(f'ask = "{text}"' for text in texts))


def in_symbols(*texts, rates='rates = { p = "Beta(2, k)" }'):
    parts = "".join(f'[[problem.part]]\ntext = "Find it."\nask = "{text}"\n' for text in texts)
    return Worksheet.from_text(f'[[problem]]\ntext = "The letters are k, n, y, w, α and β."\n{rates}\n{parts}')


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("mean(new)", "3/5"),
        ("round(P(new > old), 3)", "0.757"),
        ("round({n}/2 + 1/4)", "2"),
        ("sqrt({n})", "1.732"),
        ("0.5*{n}/4", "0.375"),
        ("posterior(old)", "Beta(2, 3)"),
    ],
)
def test_a_derived_value_may_be_any_expression(formula, value):
    made = sheet('text = "It is {z}."\nask = "sd(old)"', problem=f'derive = {{ z = "{formula}" }}')
    assert made.problems[0].parts[0].question == f"It is {value}."


def test_a_rate_may_need_one_derived_value_and_give_another():
    text = '[[problem]]\ntext = "{f} and {m}"\nvary = { s = 2 }\nderive = { f = "{s} + 1", m = "mean(p)" }\n'
    made = Worksheet.from_text(text + 'rates = { p = "Beta({s}, {f})" }\nask = "sd(p)"')
    assert made.problems[0].parts[0].question == "3 and 2/5"


def test_a_condition_may_be_any_expression():
    text = '[[problem]]\ntext = "{s}"\nvary = { s = "1..9" }\nrates = { p = "Beta({s}, 3)" }\nask = "mean(p)"\n'
    made = Worksheet.from_text(text + 'require = ["mean(p/(1 - p)) = 2 and not {s} > 7"]')  # the mean odds are s/2
    assert made.problems[0].answer == Fraction(4, 7)


@pytest.mark.parametrize(
    ("ask", "cell", "status"),
    [
        ("mean(p)", "2/(k + 2)", "right"),
        ("mean(p)", "1 - k/(2+k)", "right"),
        ("mean(p)", "k/(k + 2)", "wrong"),
        ("mean(p)", "it depends", "review"),
        ("mean(1/p)", "k + 1", "right"),
        ("pdf(Beta(1, n), w)", "n(1-w)^(n-1)", "right"),
    ],
)
def test_a_formula_is_marked_by_whether_it_is_equal(ask, cell, status):
    assert marked(in_symbols(ask, "2 + 3"), cell, "5") == f"{status} right"


def test_a_prior_and_its_counts_may_be_letters():
    made = in_symbols("posterior(p)", "mean(p)", rates='prior = "Beta(α, β)"\nrates = { p = "y of n" }')
    assert marked(made, "", "(α + y)/(α + β + n)") == "blank right"
    assert "not marked here" in moodle("Quiz", groups([in_symbols("mean(p)", "2 + 3")])).decode()


LETTERS = 'prior = "Beta(α, β)"\nrates = { p = "y of n" }'
MINTS = 'prior = "mixture(0.6 Beta(3, 3) + 0.4 Beta(3, 1))"\nrates = { p = "3 of 5" }'


def story(rates, *parts):
    """A problem with a text and an ask for each part."""
    asked = "".join(f'[[problem.part]]\ntext = "{text}"\nask = "{ask}"\n' for text, ask in parts)
    return Worksheet.from_text(f'[[problem]]\ntext = "With 0.6, n, y, t, α and β."\n{rates}\n{asked}')


@pytest.mark.parametrize("ask", ["posterior(p)", "update(Beta(α, β), y of n)"])
@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("Beta(α + y, β + n - y)", "right"),
        ("p | y ~ Beta(y + alpha, n - (y - beta))", "right"),
        ("Beta(α + y, β + n)", "wrong"),
        ("Beta(β + n - y, α + y)", "wrong"),
        ("another Beta", "review"),
    ],
)
def test_a_posterior_in_symbols_is_marked_by_its_shapes(ask, cell, status):
    assert marked(in_symbols(ask, "2 + 3", rates=LETTERS), cell, "5") == f"{status} right"


def test_a_prior_in_symbols_may_be_updated_in_the_ask():
    made = in_symbols("update(p, y of n)", "2 + 3", rates='rates = { p = "Beta(α, β)" }')
    assert marked(made, "Beta(α + y, β + n - y)", "5") == "right right"
    assert marked(made, "Beta(α + y, β + n)", "5") == "wrong right"


@pytest.mark.parametrize(
    ("posterior", "mean", "status"),
    [
        ("Beta(α + y, β + n)", "(α + y)/(α + β + n + y)", "follow-through"),
        ("Beta(α + y, β + n)", "y/n", "wrong"),
        ("Beta(2 α, n)", "2α/(2α + n)", "review"),  # no slip leads there
        ("Beta(3, 4)", "3/7", "review"),
    ],
)
def test_a_slip_in_symbols_is_followed(posterior, mean, status):
    assert marked(in_symbols("posterior(p)", "mean(p)", rates=LETTERS), posterior, mean) == f"wrong {status}"


def test_the_feedback_on_a_wrong_formula_gives_the_right_formula():
    (student,) = students(as_csv(["variant", "1a", "1b"], [1, "1/k", 5]), class_json([in_symbols("mean(p)", "2 + 3")]))
    assert student["parts"]["1a"]["feedback"] == "Not correct. The answer is 2/(k + 2)."


@pytest.mark.parametrize("last", ["0.5895", "0.5891"])
def test_a_slip_is_followed_with_more_digits_than_were_written(last):
    """A factor of 1.17 gives the weight 0.63702…, and so the mean 0.58945…; the weight 0.64 gives 0.58909…"""
    made = story(
        MINTS, *(("Find it.", x) for x in ("bayes_factor(Beta(3,3), Beta(3,1), 3 of 5)", "weights(p)", "mean(p)"))
    )
    assert marked(made, "1.17", "0.64, 0.36", last) == "wrong follow-through follow-through"


def test_a_posterior_is_derived_wherever_the_question_says_so():
    said = flat(story(LETTERS, ("Find it.", "mean(p)"), ("Derive it.", "posterior(p)")), solutions=True)
    assert "p^(α−1) (1 − p)^(β−1) · p^y (1 − p)^(n−y) = p^(α+y−1) (1 − p)^(β+n−y−1)" in said
    assert "Assume that α and β are positive" in said
    assert "Bayes' theorem" not in flat(story(LETTERS, ("Write it down.", "posterior(p)")), solutions=True)


def test_a_rate_that_the_ask_writes_out_is_spoken_of_as_the_problem_does():
    rates = 'prior = "Beta(2, 3)"\nrates = { p = "1 of 4" }'
    made = story(rates, ("Find it.", "mean(Beta(2, 3))"), ("Find it.", "P(update(Beta(1, 4), 0 of n) < t)"))
    said = flat(made, solutions=True)
    assert "The prior mean of p is 2/5" in said and "P(p < t)" in said and "θ" not in said and "Assume" not in said


def test_the_posterior_of_a_mixture_is_given_whole():
    made = story(MINTS, ("Find it.", "posterior(p)"), ("Find it.", "predictive(p)"))
    said = flat(made, solutions=True)
    assert "Answer. The posterior is the mixture (2/3) Beta(6, 5) + (1/3) Beta(6, 3)." in said
    assert "In fractions, 0.6 = 3/5." in said and "This average is the posterior mean" in said
    assert "second component" not in moodle("Quiz", groups([made])).decode()


def test_a_later_part_recalls_both_rates_or_neither():
    last = flat(asks("posterior(new)", "mean(old - new)", "sd(old - new)"), solutions=True).partition("(c)")[2]
    assert "| data" not in last
    last = flat(asks("mean(old - new)", "sd(old - new)"), solutions=True).partition("(b)")[2]
    assert last.count("| data") == 2


def test_a_decision_uses_the_formula_of_an_earlier_part():
    phi = "Phi(mean(new - old)/sd(new - old))"  # Φ(1/√2) = 0.760250
    said = flat(asks(phi, f"q = {phi}; 4 (1 - q) < q", f"{phi} > 0.7"), solutions=True).partition("(b)")[2]
    assert "4(1 − 0.760250) ≈ 0.9590" in said and "No: 0.9590 is greater than 0.7602." in said
    assert said.count("From part (a)") == 2


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ('ask = "P(new > 1/n)"', "write {n} for n"),
        ('text = "Find it."\nask = "mean(new) + n"', "a formula in n, which the text never mentions; write {n}"),
        ('text = "Find it."\nask = "mean(new) + k"', "a formula in k, which the text never mentions"),
        ('ask = "mean(1/nwe)"', "did you mean new?"),
        ('ask = "mean(1/old^2)"', "the mean is infinite"),
        ('ask = "smallest(n, 1/(n + 1) < 0, 50)"', "no n up to the limit"),
        ('ask = "mean(new), sd(new)"', "each of them as a part"),
    ],
)
def test_a_fault_gets_its_place_and_its_remedy(part, message):
    with pytest.raises(ExactBetaError, match=rf"problem 1: part \(a\): ask: .*{re.escape(message)}"):
        sheet(part)


@pytest.mark.parametrize(
    ("questions", "cells", "statuses"),
    [
        (["P(new > old)", "q = P(new > old); q/(1 - q)"], ["0.75", "3"], "wrong follow-through"),
        (["P(new > old)", "q = P(new > old); q/(1 - q)"], ["0.75", "3.5"], "wrong wrong"),
        (["mean(new)", "sd(new)", "mean(new) + 2 sd(new)"], ["0.64", "0.21", "1.06"], "wrong wrong follow-through"),
        (["mean(new)", "sd(new)", "mean(new) + 2 sd(new)"], ["0.64", "0.21", "1.04"], "wrong wrong follow-through"),
        (["mean(new)", "mean(old)", "mean(new - old)"], ["0.64", "0.42", "0.22"], "wrong wrong follow-through"),
        # Beta(4, 2) has the mean 2/3, and the mean odds 4.
        (["posterior(new)", "mean(new/(1 - new))"], ["Beta(4, 2)", "4"], "wrong follow-through"),
        (
            ["posterior(new)", "mean(old)", "mean(new) + mean(old)"],
            ["Beta(4, 2)", "0.44", "1.107"],
            "wrong wrong follow-through",
        ),
        (["bayes_factor(new > old)", "3 bayes_factor(new > old)"], ["3.3", "9.9"], "wrong follow-through"),
        (["mean(10 new)", "mean(10 new) > 6.2 and mean(old) < 1"], ["6.5", "yes"], "wrong follow-through"),
        (["mean(10 new)", "mean(10 new) > 6.2"], ["6.1", "yes"], "wrong wrong"),
        # A slip that nobody could make from this sheet earns nothing by itself.
        (["mean(new)", "10 mean(new) + 1"], ["0.123", "2.23"], "wrong review"),
    ],
)
def test_follow_through_is_substitution(questions, cells, statuses):
    assert marked(asks(*questions), *cells) == statuses


def by_hand(variant):
    """The answers to the manual's exam paper, by the textbook formulas."""
    seeds, shop, valves = variant["problems"]
    s, n = map(int, seeds["rates"]["rate"].split(" of "))
    a, b = int(re.search(r"\d", seeds["prior"]["rate"])[0]) + s, 1 + n - s
    cost = Fraction(100 * b * (b + 1), (a + b) * (a + b + 1))
    (x, m), (y, _) = (map(int, shop["rates"][name].split(" of ")) for name in ("new", "old"))
    gap = (x - y) / (m + 2)
    sd = (sum((k + 1) * (m - k + 1) for k in (x, y)) / ((m + 2) ** 2 * (m + 3))) ** 0.5
    c, limit, sure = re.search(r"Beta\(1, (\d)\), 0 of n\) < (.*)\) >= (.*)\)", valves["parts"][1]["ask"]).groups()
    size = next(k for k in range(99) if 1 - (1 - Fraction(limit)) ** (int(c) + k) >= Fraction(sure))
    first = ["proof", "sketch", f"{a}/{a + b}", f"{float(cost):.2f}", "yes" if cost < 8 else "no"]
    return [*first, f"{gap:.3f}", f"{sd:.3f}", f"{float(mpmath.ncdf(gap / sd)):.3f}", f"1/(n + {int(c) + 1})", size]


@pytest.mark.slow
def test_the_exam_paper_is_set_solved_and_marked(tmp_path):
    options = f"--questions {EXAM} --variants 30 --seed 1 --format html --out {tmp_path}"
    made = CliRunner().invoke(main, ["worksheet", *options.split()])
    assert made.output.splitlines()[1:] == ["You will mark part 1a yourself, since the question shows its own answer."]
    key = list(csv.DictReader(io.StringIO((tmp_path / "key.csv").read_text("utf-8-sig"))))
    assert len(key) == 90 and all(row["answer (a)"] and row["answer (b)"] and row["decimal"] for row in key)
    assert "<svg" in (tmp_path / "solutions-30.html").read_text("utf-8")
    variants = json.loads((tmp_path / "class.json").read_text("utf-8"))["variants"]
    labels = [part["label"] for problem in variants[0]["problems"] for part in problem["parts"]]
    (tmp_path / "answers.csv").write_bytes(
        as_csv(["variant", *labels], *([x["variant"], *by_hand(x)] for x in variants))
    )
    marks = json.loads(
        CliRunner().invoke(main, ["mark", str(tmp_path), str(tmp_path / "answers.csv"), "--json"]).output
    )
    assert {label: part["right"] for label, part in marks["parts"].items()} == dict.fromkeys(labels, 30) | {
        "1a": 0,
        "1b": 0,
    }
    assert all(student["review"] == ["1a", "1b"] for student in marks["students"])


def test_a_search_calls_the_rate_by_the_problems_letter():
    text = """[[problem]]
    text = "The error rate p has a uniform prior. How many clean invoices give P(p < 0.05) of 0.95 or more?"
    rates = { p = "Beta(1, 1)" }
    ask = "smallest(n, P(update(Beta(1, 1), 0 of n) < 0.05) >= 0.95)"
    """
    solution = " ".join(Worksheet.from_text(text, seed=1).render(solutions=True).split())
    assert "p ~ Beta(1, 1 + n)) is 58" in solution and "θ" not in solution
