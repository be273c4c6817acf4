"""How a part is answered, solved and marked. Here new is Beta(3, 2), old is Beta(2, 3), and P is 53/70."""

import json
import re

import pytest

from exactbeta import ExactBetaError, Worksheet
from exactbeta.classroom.quizzes.moodle import moodle
from exactbeta.classroom.quizzes.quiz import groups
from exactbeta.classroom.sheets.class_file import class_json
from tests.classroom.marking.test_marking import as_csv, students


def sheet(*parts, top="", problem=""):
    head = f'{top}\n[[problem]]\ntext = "Priors are uniform."\nvary = {{ n = 3 }}\n{problem}\n'
    head += 'rates = { new = "2 of {n}", old = "1 of {n}" }\n'
    return Worksheet.from_text(head + "".join(f"[[problem.part]]\n{part}\n" for part in parts))


def flat(worksheet, solutions=False):
    return " ".join(worksheet.render(solutions=solutions).split())


def marked(worksheet, *cells):
    labels = [part.label for part in worksheet.problems[0].parts]
    (student,) = students(as_csv(["variant", *labels], [1, *cells]), class_json([worksheet]))
    return " ".join(part["status"] for part in student["parts"].values())


P = 'ask = "P(new > old)"\n'


@pytest.mark.parametrize(
    ("key", "cell", "status"),
    [
        ("exact = true", "53/70", "right"),
        ("exact = true", "P = 53/70 ≈ 0.757", "right"),
        ("exact = true", "0.757", "wrong"),
        ("exact = true", "0.757142857142857", "review"),  # a spreadsheet's value of =53/70
        ("exact = true", "23/70", "wrong"),
        ("places = 3", "0.757", "right"),
        ("places = 3", "53/70", "right"),
        ("places = 3", "0.76", "wrong"),
        ("places = 3", "0.758", "wrong"),
        ("", "0.76", "right"),
        ("review = true", "53/70", "review"),
        ('text = "Show that it is 53/70."', "53/70", "review"),
        ('text = "Find it, and say why."\nreview = false', "53/70", "right"),
    ],
)
def test_marking_holds_to_the_form(key, cell, status):
    assert marked(sheet(P + key), cell) == status


def test_the_sheet_states_the_form_only_where_the_answer_can_take_it():
    asks = P, 'ask = "median(new)"', 'ask = "posterior(new)"', P + "places = 3", 'ask = "mean(new) > 0.5"'
    made = sheet(*asks, top="exact = true")
    forms = [re.findall("Give your answer (.*?)\\.", " ".join(x.question.split())) for x in made.problems[0].parts]
    assert forms == [["exactly"], [], [], ["to 3 decimal places"], []]
    assert "where you can" not in flat(made)
    assert "Rounded to 3 decimal places, this gives 0.757." in flat(made, solutions=True)


def test_a_generated_problem_takes_the_options_of_its_file():
    made = Worksheet.from_text('places = 2\n[[problem]]\ntopic = "Finite Sum"\n')
    assert "to 2 decimal places" in flat(made)


def test_how_much_working_is_printed():
    full, brief = (flat(sheet(P + f'working = "{length}"'), solutions=True) for length in ("full", "brief"))
    assert "= 9/35 + 2/7 + 3/14" in brief and "Beta(3, 2)" in brief
    assert len(brief) < len(full) / 2 and "Pitfall" not in brief
    assert "Pitfall." in full and not re.search("Pitfall|Note", flat(sheet(P, problem="pitfalls = false"), True))
    assert flat(sheet(P + 'working = "none"\nsolution = "See week 3."'), True).endswith("] Solution. See week 3.")
    assert "B(" not in (bare := flat(sheet(P + 'working = "none"'), True)) and "53/70" in bare


def test_an_opening_comes_before_the_working():
    text = flat(sheet(P + 'opening = "Start from {mean(new)}."\nsolution = "End here."'), solutions=True)
    assert text.index("Start from 3/5.") < text.index("Beta(3, 2)") < text.index("End here.") < text.index("Answer.")


def test_a_full_part_does_not_refer_to_working_that_was_left_out():
    text = flat(sheet(P + 'working = "none"', 'ask = "P(old > new)"'), solutions=True)
    assert "part (a)" not in text and "B(" in text


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("It is {P(new > old)}.", "It is 53/70."),
        ("{mean(new)} of {n - 1}, or {2*{n}}", "3/5 of 2, or 6"),
        ("{posterior(old)}; {mean(new) > 0.5}", "Beta(2, 3); yes"),
        ("{sd(new)} and {median(new)}", "1/5 and 0.6143"),  # R: qbeta(0.5, 3, 2) is 0.6142724
        (r"\(1/{mean(new)} + x^{n-1}\)", "1/(3/5) + x^(n−1)"),
        ("{{mean(new)}} in {new, old}", "{mean(new)} in {new, old}"),
    ],
)
def test_an_expression_in_a_solution_prints_its_value(typed, printed):
    assert printed in flat(sheet(P + f"working = 'none'\nsolution = '{typed}'"), solutions=True)


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (P + "exact = true\nplaces = 2", "both exact and rounded"),
        (P + "places = 2.5", "places must be a whole number"),
        (P + 'working = "short"', "brief"),
        ('ask = "median(new)"\nexact = true', "part (a): exact is true, but this answer has no short exact form"),
        (P + 'solution = "{P(new > odl)}"', "solution: {P(new > odl)}"),
        (P + 'text = "It is {mean(new)}."', "put it in a solution or in derive"),
        (P + "[[problem.part]\n", "two brackets on each side"),
        ('ask = ["a" "b"]', "put a comma between"),
        ('text = """Find it."\n' + P, "line 8, text: this is not TOML"),
        ('text = """Find it."\n' + P + '[[problem.part]]\ntext = """Again."""\n', "line 8, text"),
    ],
)
def test_faults_name_their_place_and_remedy(part, message):
    with pytest.raises(ExactBetaError, match=re.escape(message)):
        sheet(part)


def test_a_quiz_weighs_parts_by_their_marks_and_leaves_out_a_show_that():
    parts = P + "marks = 4\nplaces = 2", 'ask = "best(new, old)"\nmarks = 3', P + 'text = "Show that it is 53/70."'
    xml = moodle("Quiz", groups([sheet(*parts)])).decode()
    assert re.findall(r"\{(\d+):NUMERICAL:=([\d.]+)", xml) == [("4", "0.76"), ("2", "0.757"), ("1", "0.243")]
    assert "<defaultgrade>7<" in xml and "not marked here" in xml


def test_class_json_holds_the_form():
    stored = json.loads(class_json([sheet(P + "places = 2")]))
    assert (stored["version"], stored["variants"][0]["problems"][0]["parts"][0]["places"]) == (2, 2)
