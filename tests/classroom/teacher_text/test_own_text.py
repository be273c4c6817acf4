"""A teacher's letters and braces reach the sheet as they were meant, or the teacher is told."""

import re
from fractions import Fraction as F

import pytest

from exactbeta import ExactBetaError, Worksheet, check
from exactbeta.classroom.problems.problem_file import read_problems

REST = "vary = { n = 18, s = 5, c = '2/3' }\nrates = { r = '{s} of {n}' }\nask = 'mean(r)'\n"


def sheet(text):
    return Worksheet.from_text("[[problem]]\n" + text, seed=1)


def flat(text):
    return " ".join(text.split())


def lone(name, typed):
    parts = rf"[{{ text = 'Find \(P({typed} < 0.1)\).', ask = 'P({name} < 0.1)' }}, {{ ask = 'mean({name})' }}]"
    return sheet(rf"text = 'The share is \({typed}\).'" + f"\nrates = {{ '{name}' = '1 of 9' }}\npart = {parts}")


@pytest.mark.parametrize(("name", "typed", "letter"), [("p", "p", "p"), ("q", "q", "q"), ("mu", r"\mu", "μ")])
def test_a_rate_keeps_its_letter_on_the_sheet_and_in_the_solution(name, typed, letter):
    made = lone(name, typed)
    said = flat(made.render(solutions=True))
    assert "θ" not in said and f"share is {letter}." in said and f"P({letter} < 0.1)" in said and f"E[{letter}]" in said
    assert check(made.problems[0].parts[1].answer, f"E[{letter}] = 2/11").correct


def test_a_letter_that_the_working_needs_is_kept_and_ours_is_defined():
    said = flat(lone("n", "n").render(solutions=True))
    assert "Find P(n < 0.1)" in said and re.search("θ.", said)[0] in flat(said[said.index("Write θ") :])[:12]


def test_a_longer_name_is_its_symbol_even_alone():
    assert "The share is θ. (a) Find P(θ < 0.1)" in flat(lone("share", "share").render())


@pytest.mark.parametrize(
    ("typed", "printed", "noted"),
    [
        ("(1-p)^{n}", "(1 − p)¹⁸", "n"),
        (r"\binom{n}{s}", "C(18, 5)", "ns"),
        (r"\frac {s} {n}", "5/18", "ns"),
        (r"\text{n}", "18", "n"),
        ("(1-p)^{ n }", "(1 − p)^n", ""),
        (r"\binom{ n }{ s }", "C(n, s)", ""),
        (r"\frac{{s}}{{n}}", "5/18", ""),
        (r"\frac1{n}", "1/18", ""),
        (r"x \le{n}", "x ≤ 18", ""),
        ("{c}^2", "(2/3)²", ""),
    ],
)
def test_braces_in_mathematics(typed, printed, noted):
    text = rf"text = 'Flat prior: \({typed}\)'" + f"\n{REST}"
    assert sheet(text).problems[0].parts[0].question == f"Flat prior: {printed}"
    notes = " ".join(read_problems("[[problem]]\n" + text).notes(1, 1))
    assert sorted(re.findall(r"the value of (\w)", notes)) == list(noted)


def test_a_value_that_is_a_fraction_stays_one_number():
    text = "text = '{x} {y}'\nderive = { x = '1/{c}', y = '{c}^2' }\n" + REST
    assert sheet(text).problems[0].parts[0].question == "3/2 4/9"


@pytest.mark.parametrize(
    ("key", "typed", "remedy"),
    [
        ("text", "It is {mean(r)}.", "double the braces"),
        ("text", "It is {P(r > {c})}.", "double the braces"),
        ("text", "It is {n^2}.", "derive"),
        ("text", "It is {c:.2f}.", "double the braces"),
        ("solution", "It is {c:.2f}.", "double the braces"),
        ("text", "Of {n}, {s pass.", "write {s}"),
        ("solution", "Of {s of {n}.", "write {s}"),
        ("text", "Of {n}, s} pass.", "write {s}"),
        ("solution", "Of {n) all pass.", "write {n}"),
    ],
)
def test_braces_that_ask_for_a_value_are_never_printed(key, typed, remedy):
    keys = {"text": "x"} | {key: typed}
    with pytest.raises(ExactBetaError) as caught:
        sheet("".join(f"{name} = '{text}'\n" for name, text in keys.items()) + REST)
    assert key in str(caught.value) and remedy in str(caught.value)


def test_other_braces_are_text():
    text = "text = '{r, s} {0, {n}} {{mean(r)}} :-{'\n" + REST
    assert sheet(text).problems[0].parts[0].question == "{r, s} {0, 18} {mean(r)} :-{"


def test_one_rate_that_is_better_low_counts_events():
    words = "words = { unit = 'component', success = 'fails' }\nhigher_is_better = false\n"
    said = flat(sheet("text = 'x'\nrates = { r = '0 of 18' }\nask = 'posterior(r)'\n" + words).render(solutions=True))
    assert "An event means that the component fails" in said and "0 events and 18 non-events" in said
    assert "success" not in said and "failure" not in said


def test_a_direction_is_never_ignored():
    start = "text = 'x'\nhigher_is_better = false\narm = 'A'\n"
    with pytest.raises(ExactBetaError, match="higher_is_better"):
        sheet(start + "ask = 'A ~ Beta(2,1), B ~ Beta(1,2); best(A, B)'")
    named = sheet(start + "rates = { A = 'Beta(2,1)', B = 'Beta(1,2)' }\nask = 'best(A, B)'")
    assert named.problems[0].answer == F(1, 6)
