"""A part that asks for a sketch."""

import base64
import re

import pytest

from exactbeta import ExactBetaError, Worksheet
from exactbeta.classroom.quizzes.moodle import moodle
from exactbeta.classroom.quizzes.quiz import groups
from exactbeta.document import formats
from tests.classroom.problems.test_part_options import flat, marked, sheet
from tests.document.test_formats import pdf_text, through_pdflatex

SKETCH = 'ask = "plot(new)"'


@pytest.mark.parametrize(
    ("rate", "said"),
    [
        ("Beta(3, 2)", "is 0 at both ends, and has one peak, at 2/3"),
        ("Beta(3/2, 7/2)", "has one peak, at 1/6"),
        ("Beta(1, 1)", "is flat"),
        ("Beta(1/2, 1/3)", "is U-shaped"),
        ("Beta(1, 4)", "falls all the way"),
        ("Beta(1/2, 1)", "falls all the way"),
        ("Beta(1, 1/2)", "rises all the way"),
        ("Beta(5, 1)", "rises all the way"),
    ],
)
def test_the_solution_says_what_the_sketch_must_show(rate, said):
    made = Worksheet.from_text(f'[[problem]]\ntext = "Sketch it."\nrates = {{ p = "{rate}" }}\nask = "plot(p)"')
    assert said in flat(made, solutions=True) and "Figure" not in flat(made)


@pytest.mark.parametrize("ask", ["plot(Beta(1, 1), new)", "plot(new, Beta(1, 1))"])
def test_a_prior_beside_its_posterior_is_called_the_prior(ask):
    said = flat(sheet(f'ask = "{ask}"'), solutions=True)
    assert "The prior is Beta(1, 1)" in said and "The posterior is Beta(3, 2)" in said


def test_a_distribution_that_is_only_given_is_not_called_a_posterior():
    said = flat(sheet('ask = "plot(Beta(2, 2), Beta(5, 5))"\ntext = "Sketch them."'), solutions=True)
    assert "The distribution of X is Beta(2, 2)" in said and "plain text. Densities" in said


def test_a_difference_or_a_ratio_can_be_sketched():
    made = sheet('ask = "plot(new - old)"', 'ask = "plot(new/old)"')
    said = flat(made, solutions=True)
    assert "Sketch the posterior density of θ_new − θ_old." in said and "density against θ_new/θ_old" in said
    assert marked(made, "see my paper", "") == "review blank"


def test_the_figure_is_in_every_format_that_can_hold_one():
    made = sheet(SKETCH)
    assert "Likelihood, scaled" in made.render("html", solutions=True) and "<svg" not in made.render("html")
    for text in made.render("markdown", solutions=True), moodle("Quiz", groups([made])).decode():
        assert b"Posterior: Beta(3, 2)" in base64.b64decode(re.search('base64,([^"&]+)', text)[1])
    assert "[Figure, not shown in plain text. After 2 of 3" in flat(made, solutions=True)


@pytest.mark.slow
def test_the_figure_is_typeset(tmp_path):
    document = sheet(SKETCH, 'ask = "plot(new, old)"', 'text = "Draw it."\nask = "plot(future(new, 4))"').document(True)
    for text in pdf_text(formats.to_bytes(document, "pdf")), through_pdflatex(document, tmp_path):
        assert all(label in text for label in ("Likelihood,scaled", "old:Beta(2,3)", "successesamong4"))


def test_a_person_marks_a_sketch_and_its_number_is_still_worked():
    made = sheet(SKETCH, 'ask = "plot(P(new > 1/2))"')
    assert marked(made, "see my paper", "11/16") == "review review"
    assert str(made.problems[0].parts[1].answer) == "11/16"  # 1 − (4/8 − 3/16)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        ("plot()", "plot takes rates"),
        ("plot(nwe)", "did you mean new"),
        ("plot(new, mean(old))", "plot takes rates"),
        ("plot(new * old)", "cannot be sketched"),
    ],
)
def test_a_sketch_of_nothing_is_refused(ask, message):
    with pytest.raises(ExactBetaError, match=rf"part \(a\): ask: .*{message}"):
        sheet(f'ask = "{ask}"')
