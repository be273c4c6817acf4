"""The files in stored/ are as teachers have them, and must always be read as they are now."""

import re
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactbeta import Beta, ExactBetaError, Worksheet
from exactbeta.classroom.problems.problem_file import read_problems
from exactbeta.cli import main

STORED = Path(__file__).parents[1] / "stored"
BREWERY = STORED / "brewery.toml"
PAIR = 'text = "Two rates."\nrates = { A = "1 of 1", B = "0 of 1" }\n'  # Beta(2, 1) and Beta(1, 2)
NEW = "rates = { new = '1 of 3', old = '2 of 3' }\nask = 'mean(new)'\n"


def problem(text, variant=1):
    return Worksheet.from_text("[[problem]]\n" + text, variant=variant).problems[0]


def exceeds(a, b, c, d):
    """P(X > Y) by ranks: X is the a-th of a + b - 1 uniform draws, and Y the c-th of c + d - 1."""
    m, n = a + b - 1, c + d - 1
    return Fraction(sum(comb(a - 1 + j, j) * comb(m - a + n - j, n - j) for j in range(c, n + 1)), comb(m + n, n))


def test_the_brewery_gives_thirty_different_vetted_sheets():
    sheets = [Worksheet.from_file(BREWERY, variant=variant) for variant in range(1, 31)]
    assert len({sheet.problems[0].answer for sheet in sheets}) == 30
    for sheet in sheets:
        (found,) = sheet.problems
        s, n, t, m = map(int, re.findall(r"\d+", found.question)[:4])
        first, second = found.parts
        assert (sheet.title, first.label, first.marks, second.label, second.marks) == ("Week 4", "1a", 1, "1b", 4)
        assert first.question == "What is the new yeast's posterior?" and "P(θ_new > θ_old)" in second.question
        assert s <= n and first.answer == Beta(s + 1, n - s + 1)
        assert found.answer == second.answer == exceeds(s + 1, n - s + 1, t + 1, m - t + 1)
        assert 0.03 < found.answer < 0.97 and found.answer != Fraction(1, 2)
    (note,) = read_problems(BREWERY.read_text("utf-8")).notes(1, 30)
    assert "never mentions the prior" in note
    assert not list(read_problems('instructions = "Use uniform priors."\n' + BREWERY.read_text("utf-8")).notes(1, 30))
    solution = sheets[0].render(solutions=True)
    assert "yeast" in solution and not re.search(r"patient|\barms?\b|Whatever", solution)
    assert solution.index("(a)") < solution.index("(b)")


@pytest.mark.parametrize("format", ["pdf", "latex", "moodle", "canvas"])
def test_the_brewery_in_one_command(format, tmp_path):
    line = ["worksheet", "--questions", str(BREWERY), "--variants", "2", "--format", format, "--out", str(tmp_path)]
    assert CliRunner().invoke(main, line).exit_code == 0
    assert {"key.csv", "class.json"} < {path.name for path in tmp_path.iterdir()}


def test_one_question_a_line():
    answers = [found.answer for found in Worksheet.from_file(STORED / "lines.txt").problems]
    assert answers[:5] == [Fraction(53, 70), Fraction(5, 8), Fraction(5, 6), Fraction(1, 6), Fraction(1, 2)]
    assert float(answers[5]) == pytest.approx(0.75**0.5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(encoding, tmp_path):
    text = BREWERY.read_text("utf-8").replace("A brewery", "Müller’s")
    (tmp_path / "a.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert Worksheet.from_file(tmp_path / "a.txt").render() == Worksheet.from_text(text).render()


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        ('ask = "A > B"', Fraction(5, 6)),
        ('ask = "posterior(B)"', Beta(1, 2)),
        ('ask = "posterior(B)"\nprior = "jeffreys"', Beta(0.5, 1.5)),
        ('ask = "posterior(B)"\nprior = { B = "Beta(4, 36)" }', Beta(4, 37)),
        ('ask = "best(A, B)"', {"A": Fraction(5, 6), "B": Fraction(1, 6)}),
        ('ask = "best(A, B)"\narm = "A"\nhigher_is_better = false', Fraction(1, 6)),
        ('ask = "interval(A, 1/2)"\nend = "low"', Fraction(1, 2)),
        ('ask = "P(A > B) > 0.8"', True),
        ('ask = "0.9 < P(A > B) < 1"', False),
        ('ask = "mean(A) <= mean(B)"', False),
        ('ask = "integers(A, B)"', True),
        ('ask = "mean(A - B)"', Fraction(1, 3)),
        ('ask = "Prior(mean = 0.3, size = 20)"', Beta(6, 14)),
        ('ask = "weights(A)"\nprior = "mixture(point(1/4) + point(3/4))"', (Fraction(1, 4), Fraction(3, 4))),
        ('part = [{ text = "Why?", solution = "Because." }]', "Because."),
    ],
)
def test_each_kind_of_answer(lines, answer):
    found = problem(PAIR + lines)
    assert found.answer == answer and found.parts[0].label == "1" and found.solution.render("latex")


def test_a_yes_or_no_varies_and_gives_its_reason():
    text = """text = "{s} of 10."
    vary = { s = "1..9", t = "1..9" }
    rates = { A = "{s} of 10", B = "{t} of 10" }
    [[problem.part]]
    ask = "P(A > B) > 0.9"
    if_yes = "Switch."
    if_no = "Wait."
    """
    problems = [problem(text, variant) for variant in range(1, 21)]
    assert 9 <= sum(found.answer for found in problems) <= 11
    for found in problems:
        solution = " ".join(found.solution.render().split())
        assert ("Switch." in solution, "Wait." in solution) == (found.answer, not found.answer)
        assert ("Yes: P(θ_A > θ_B) is greater" if found.answer else "No: P(θ_A > θ_B) is less") in solution


def test_values_enter_mathematics_but_not_under_an_accent():
    found = problem(r"text = '\(\hat{s} = \frac{s}{n} < new\)'" + "\nvary = { s = 10, n = 12 }\n" + NEW)
    assert found.parts[0].question == "s\u0302 = 10/12 < θ_new"


@pytest.mark.parametrize(
    ("line", "given", "answer"),
    [
        ("Prior(mean = 0.3, sd = 0.1)", "mean 0.3 and standard deviation 0.1", "14"),
        (
            "weights(update(mixture(point(0.2) + point(0.7)), 3 of 4))",
            "1/2 to θ = 0.7. The data are 3 successes and 1 failure",
            "1093",
        ),
        ("posterior(update(Beta(2, 3), 7 of 10))", "Beta(2, 3)", "Beta(9"),
    ],
)
def test_a_worded_question_gives_its_data_and_not_its_answer(line, given, answer):
    question = " ".join(Worksheet.from_text(line).problems[0].question.split())
    assert given in question and answer not in question


def test_a_fault_that_no_value_touches_does_not_blame_vary():
    with pytest.raises(ExactBetaError) as caught:
        Worksheet.from_text(BREWERY.read_text("utf-8").replace('"uniform"', '"flat"'))
    assert "vary" not in str(caught.value)


@pytest.mark.parametrize(("text", "noted"), [(r"Find $\theta$.", True), (r"Pay $5 if \(x > 1\), or x = 6$.", False)])
def test_mathematics_between_dollars_stays_text_and_is_pointed_out(text, noted):
    file = f"[[problem]]\ntext = 'Flat priors. {text}'\n{NEW}"
    assert Worksheet.from_text(file).problems[0].question.count("$") == 2
    assert bool(list(read_problems(file).notes(1, 1))) == noted


def test_doubled_braces_print_arithmetic_as_it_is():
    assert problem("text = '{{n-1}} {n} {1, 2}'\nvary = { n = 4 }\n" + NEW).parts[0].question == "{n-1} 4 {1, 2}"


def test_worded_parts_say_once_what_the_symbols_stand_for():
    found = problem(PAIR + 'part = [{ ask = "mean(A - B)" }, { ask = "sd(A - B)" }, { ask = "P(A - B > 0.1)" }]')
    assert ["where" in part.question for part in found.parts] == [True, False, False]


def test_values_that_go_together_are_derived_and_required():
    text = r"""text = 'In {place}, \(\frac{s}{n}\) pass, {f} fail, {{s}} is a set, $5 is money, and p is {p}.'
    vary = { site = [{ place = "Leeds", n = 12 }, { place = "York", n = 13 }], s = "10..12", p = "0.1..0.2 by 0.05" }
    derive = { f = "{n} - {s}" }
    require = ["{f} >= 2", "{p} != 0.15"]
    rates = { A = "{s} of {n}" }
    ask = "mean(A)"
    """
    seen = {" ".join(problem(text, variant).parts[0].question.split()) for variant in range(1, 20)}
    assert seen == {
        f"In {place}, {s}/{n} pass, {n - s} fail, {{s}} is a set, $5 is money, and p is {p}."
        for place, s, n in (("Leeds", 10, 12), ("York", 10, 13), ("York", 11, 13))
        for p in ("0.1", "0.2")
    }


def test_vetting_never_refuses_and_says_where_it_falls_short():
    fixed = 'text = "x"\nrates = { A = "2 of 4", B = "2 of 4" }\nask = "P(A > B)"'
    assert problem(fixed).answer == Fraction(1, 2)
    few = fixed.replace('A = "2', 'A = "{s}') + "\nvary = { s = [2, 3, 5] }"
    assert {problem(few, variant).answer for variant in range(1, 6)} == {exceeds(4, 2, 3, 3)}
    _, hidden, short = read_problems("[[problem]]\n" + few).notes(1, 5)
    assert "never shows {s}" in hidden and "only 1 set" in short
    sure = 'text = "{s} flat"\nrates = { A = "{s} of 20", B = "4 of 21" }\nask = "P(A > B)"\nvary = { s = "13..15" }'
    assert len({problem(sure, variant).answer for variant in (1, 2, 3)}) == 3
    assert "near 0 or 1" in next(read_problems("[[problem]]\n" + sure).notes(1, 3))


def test_what_no_values_could_mend_does_not_end_the_vetting():
    """Part (a) is always 1/2, and exchanging the counts never changes part (b)."""
    text = """text = "{s} of {n}"
    vary = { n = [4, 6, 8], s = "1..7" }
    rates = { A = "{s} of {n}" }
    part = [{ ask = "mean(Prior(1, 1))" }, { ask = "sd(A)" }, { ask = "P(A > 1/2)" }]"""
    answers = [problem(text, variant).answer for variant in range(1, 16)]
    assert all(0.03 < x < 0.97 and x != Fraction(1, 2) for x in answers) and len(set(answers)) > 5


def test_a_vast_grid_is_not_listed():
    vary = ", ".join(f'x{k} = "1..9999"' for k in range(9))
    assert 0 < problem(f'text = "x"\nvary = {{ {vary} }}\nask = "mean(Beta({{x1}}, {{x2}}))"').answer < 1


def test_topics_mix_with_a_teachers_own():
    text = '[[problem]]\ntopic = "thompson"\n' * 2 + "[[problem]]\n" + PAIR + 'ask = "mean(A)"'
    first, second, third = Worksheet.from_text(text).problems
    assert first.topic == second.topic == "thompson" and first.answer != second.answer
    assert third.answer == Fraction(2, 3)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("vary =", "varry =", ["problem 1", "'varry'", "did you mean vary?"]),
        ("marks = 4", "mark = 4", ["problem 1: part (b)", "'mark'", "did you mean marks?"]),
        ("marks = 4", 'marks = "four"', ["part (b)", "marks must be a number", "marks = 4"]),
        ("marks = 4", "marks = -1", ["part (b)", "above 0"]),
        ("marks = 4", "marks = nan", ["part (b)", "marks must be a number"]),
        ("marks = 4", 'prior = "jeffreys"', ["part (b)", "prior belongs to the problem", "move it above"]),
        ("title =", "titel =", ["'titel'", "did you mean title?"]),
        ("{t} of {m} batches", "{tt} of {m} batches", ["problem 1: text", "{tt}", "add tt to vary"]),
        ('old = "{t}', 'old = "{u}', ["problem 1: rates: old", "{u}", "add u to vary"]),
        ('old = "{t} of', 'old = "{t} from', ["problem 1: rates.old", '"4 of 6"']),
        ('s = "2..7"', 's = "9..12"', ["problem 1: rates.new", "no values from vary"]),
        ('"5..8"', '"5-8"', ["problem 1: vary.n", '"5..8"']),
        ('"5..8"', '"8..5"', ["problem 1: vary.n", "smaller end first"]),
        ('"5..8"', "5..8", ["problem 1, line 5, vary", "ranges in quotes"]),
        ('"2..7"', '"2..{n}"', ["problem 1: vary.s", "require"]),
        ("{t} of {m} batches", "{m-t} batches", ["problem 1: text", 'derive = { k = "{m}-{t}" }']),
        ("{t} of {m} batches", "{ t } batches", ["problem 1: text", "write {t}"]),
        ("compares yeasts", r"finds \\(\theta\\)", ["problem 1: text", r"\theta loses", "single quotes"]),
        ("compares yeasts", r"finds \\(\beta\\)", ["problem 1: text", r"\beta loses", "single quotes"]),
        ('new = "{s} of {n}"', 'new = "s of n"', ["problem 1: rates.new", "write {s} for s"]),
        ('prior = "uniform"', 'derive = { f = "{n} - s" }', ["problem 1: derive.f", "write {s} for s"]),
        ('prior = "uniform"', 'title = "Yeast"', ["problem 1", "above the first [[problem]]"]),
        ('"uniform"', '"Mixture((1, 0.2), (1, 0.5))"', ["problem 1: prior", "point(1/4)"]),
        ('"P(new > old)"', '"P(theta_new > theta_old)"', ["part (b): ask", "did you mean new?"]),
        ("[5, 6]", "[]", ["problem 1: vary.m", "empty"]),
        ('"P(new > old)"', '"P(new > olde)"', ["problem 1: part (b): ask", "olde"]),
        ('"posterior(new)"', '"posterior(neu)"', ["problem 1: part (a): ask", "neu"]),
        ('ask = "posterior(new)"', "", ["problem 1: part (a)", "add ask"]),
        ('"uniform"', '"flat"', ["problem 1: prior", '"uniform"']),
        ('prior = "uniform"', 'require = "{s} > 10"', ["problem 1: require", "loosen"]),
        ('prior = "uniform"', 'topic = "ties"', ["problem 1", "topic draws a whole problem"]),
        ("unit =", "noun =", ["problem 1", "words has no key 'noun'"]),
        (r"{old})\).'", "{old}).'", ["part (b): text", "no partner"]),
        (r"{old})\).'", r"{old}\).'", ["part (b): text", "mathematics"]),
        ("text = 'Find", 'text = "Find', ["problem 1, line 16, text", "single quotes"]),
        ('"Week 4"', "“Week 4”", ["line 1, title", "straight quotes"]),
        ("[[problem.part]]", "[[part]]", ["[[problem.part]]"]),
        ("[[problem.part]]", "[problem.part]", ["problem 1, line 15", "[[problem.part]]"]),
    ],
)
def test_an_error_names_the_problem_the_key_and_the_remedy(old, new, words):
    text = BREWERY.read_text("utf-8")
    assert old in text
    with pytest.raises(ExactBetaError) as caught:
        Worksheet.from_text(text.replace(old, new))
    assert all(word in str(caught.value) for word in words), caught.value


def _two_ovens(first, second, *asks):
    parts = ", ".join(f'{{ ask = "{ask}" }}' for ask in asks)
    rates = f'rates = {{ {first} = "5 of 6", {second} = "3 of 7" }}'
    sheet = Worksheet.from_text(f'[[problem]]\ntext = "Ovens."\n{rates}\nwords = {{ arm = "oven" }}\npart = [{parts}]')
    return sheet.problems[0]


def test_a_claim_says_what_its_symbols_stand_for_once():
    first, second = (" ".join(x.question.split()) for x in _two_ovens("A", "B", "mean(A) > mean(B)", "P(A > 2B)").parts)
    assert "(where θ_A is the rate of oven A and θ_B is the rate of oven B)?" in first and "where" not in second


def test_a_claim_is_put_in_words_where_one_symbol_would_stand_for_two_arms():
    problem = _two_ovens("big_gas", "small_gas", "mean(big_gas) > mean(small_gas)")
    claim = "oven “big_gas” is greater than the posterior mean of the rate of oven “small_gas”"
    assert all(claim in " ".join(text.split()) for text in (problem.question, problem.solution.render()))
