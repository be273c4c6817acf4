"""The Practise view, without a browser."""

import csv
import io

import pytest

from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from tests.web.messages import saved, send, soup, text, upload

PROBLEMS = """
[[problem]]
text = "The <b>new</b> drug cures 2 of 3, and the old one 1 of 3."
rates = { new = "2 of 3", old = "1 of 3" }
part = [
  { text = "Find the posterior.", ask = "posterior(new)" },
  { text = "Which is best?", ask = "best(new, old)" },
  { text = "Is that past 0.9?", ask = "P(new > old) > 0.9" },
]
"""


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.slow
def test_every_topic_has_boxes_and_a_solution(topic):
    chosen = {"topic": topic, "difficulty": DIFFICULTIES[len(topic) % 3]}
    first, second = (send("problem", **chosen, problem=number) for number in "12")
    assert first != second and "Answer" in text(send("solution", **chosen, problem="1"), "solution")
    for number, _ in enumerate(boxes := soup(first, "problem").select("textarea")):
        reply = send("attempt", **chosen, problem="1", box=str(number), answer="no")
        assert "html" in reply or reply["error"]["field"] == f"box-{number}"
    assert boxes


def test_a_teachers_problem_is_practised_box_by_box():
    chosen = {"topic": "1", "problem": "1", "questions": PROBLEMS}
    problem = soup(send("problem", **chosen), "problem")
    assert "<b>new</b>" in problem.text and len(problem.select("textarea")) == 4
    assert problem.select(".hint-given[hidden]")
    for box, (right, wrong) in enumerate(
        [("Beta(3,2)", "Beta(2,1)"), ("53/70", "23/70"), ("24.3%", "1/2"), ("No", "y")]
    ):
        good, bad = (send("attempt", **chosen, box=str(box), answer=answer) for answer in (right, wrong))
        assert soup(good, f"mark-{box}").select(".right") and soup(bad, f"mark-{box}").select(".wrong")
    slip = soup(send("attempt", **chosen, box="1", answer="23/70"), "mark-1")
    assert "53" in slip.details.extract().text and "53" not in slip.text and "binomial coefficients" in slip.text


def test_every_part_has_a_box_and_a_yes_or_no_has_hints():
    words = PROBLEMS.replace("part = [", 'part = [\n{ text = "Why a uniform prior?", solution = "We know little." },')
    chosen = {"topic": "1", "problem": "1", "questions": words}
    parts = soup(send("problem", **chosen), "problem").select(".part")
    assert all(part.textarea for part in parts) and parts[-1].select(".hint-given")
    assert "notjudged" in text(send("attempt", **chosen, box="0", answer="It is simple"), "mark-0")


def test_a_right_value_is_not_the_whole_of_a_part_that_asks_for_words():
    questions = PROBLEMS.replace("Find the posterior.", "Find the posterior, and explain its shape.")
    reply = send("attempt", topic="1", problem="1", questions=questions, box="0", answer="Beta(3, 2)")
    assert soup(reply, "mark-0").select(".unsure") and "asksforwords" in text(reply, "mark-0")


def test_advice_on_working_stands_outside_the_fold():
    chosen = {"topic": "1", "problem": "1", "questions": PROBLEMS, "box": "1"}
    shown = soup(send("attempt", **chosen, answer="B(5,4) = 1/281\nP = 0.31"), "mark-1")
    assert "280" in shown.details.extract().text
    assert "Line 1 does not hold" in shown.text and "Start with line 1" in shown.text and "53" not in shown.text


@pytest.mark.parametrize(
    "option, answer, tone",
    [
        ("exact = true", "53/70", "right"),
        ("exact = true", "0.757", "wrong"),
        ("exact = true", "B(5,4) = 1/280\nP = 0.757", "unsure"),
        ("places = 4", "0.7571", "right"),
        ("places = 4", "0.76", "wrong"),
        ("places = 1", "0.8", "right"),
        ("review = true", "53/70", "unsure"),
        ("pitfalls = true", "75.70%", "right"),
    ],
)
def test_a_part_is_judged_as_the_marker_judges_it(option, answer, tone):
    questions = PROBLEMS.partition("part = ")[0] + f'part = [{{ text = "Find P.", ask = "P(new > old)", {option} }}]'
    shown = soup(send("attempt", topic="1", problem="1", questions=questions, box="0", answer=answer), "mark-0")
    assert shown.select(f".judged.{tone}")
    if tone == "wrong":
        assert "53/70" in shown.details.extract().text and "53" not in shown.text and "asks for the" in shown.text
    made = send("sheets", source="own", questions=questions, variants="1", format="text")
    answers = upload("a.csv", f'name,variant,1\nfirst,1,"{answer}"\n'.encode())
    marks = saved(send("marks", scheme=upload("a.zip", saved(made)), answers=answers, format="csv"))
    (row,) = csv.DictReader(io.StringIO(marks.decode("utf-8-sig")))
    assert row["1"] == {"right": "1", "wrong": "0", "unsure": ""}[tone]


def test_a_box_may_name_every_arms_posterior():
    given = {"topic": "1", "problem": "1", "questions": PROBLEMS, "box": "0"}
    assert soup(send("attempt", **given, answer="old: Beta(2,3), new: Beta(3,2)"), "mark-0").select(".right")
    assert soup(send("attempt", **given, answer="old: Beta(3,2), new: Beta(2,3)"), "mark-0").select(".wrong")
