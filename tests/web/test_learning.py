"""Check, Practise and Sheets."""

import csv
import io
import json
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.cli import main
from tests.web.asking import form, saved, send, soup, text, upload
from tests.web.conftest import QUESTIONS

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
CLASS = {"source": "topics", "topics": ["finite-sum", "ties"], "length": "2", "level": "easy", "seed": "7"}
CLASS |= {"variants": "3", "format": "markdown"}


def marks(working, **changes):
    lines = soup(send("check", form=form(**changes), working=working), "verdict").select(".lines li")
    signs = [line.select_one(".sign") for line in lines]
    return [(int(x.select_one(".number").text), s and s.text, bool(x.select(".advice"))) for x, s in zip(lines, signs)]


def test_each_line_is_marked_in_place():
    working = "First the <b>Beta</b> values.\nB(5,4) = 1/280\n\nB(6,3) = 1/186\nB(7,2) = 1/56 @ 3 #"
    assert marks(working)[:3] == [(1, None, False), (2, "✓", False), (4, "✗", True)]
    shown = soup(send("check", form=form(), working=working), "verdict")
    assert "<b>Beta</b>" in shown.text or "Beta" in shown.text
    assert not shown.find("b") and len(shown.select(".lines .read mfrac")) >= 2


def test_a_line_that_nothing_was_held_against_has_no_tick():
    assert marks("k = 7\nP(X > Y) = 53/70") == [(1, None, False), (2, "✓", False)]


def test_the_question_is_stated_without_its_answer():
    reply = send("check", form=form(), working=" ")
    assert "Beta(3,2)" in text(reply, "asked") and "53" not in json.dumps(reply)


@pytest.mark.parametrize(
    "changes, arm, right",
    [({"ask": "best"}, "Y", "17/70"), ({"ask": "best"}, "", "53/70"), ({"ask": "posterior"}, "", "Beta(3, 2)")],
)
def test_other_things_can_be_checked(changes, arm, right):
    assert text(send("check", form=form(**changes), arm=arm, working=right), "verdict").startswith("Correct")
    assert not text(send("check", form=form(**changes), arm=arm, working="1/7"), "verdict").startswith("Correct")


@pytest.mark.parametrize("topic", TOPICS)
def test_every_topic_has_boxes_and_a_solution(topic):
    chosen = {"topic": topic, "difficulty": DIFFICULTIES[len(topic) % 3]}
    first, second = (send("problem", **chosen, problem=number) for number in "12")
    assert first != second and "Answer" in text(send("solution", **chosen, problem="1"), "solution")
    for number, _ in enumerate(boxes := soup(first, "problem").select("input")):
        reply = send("attempt", **chosen, problem="1", box=str(number), answer="no")
        assert "html" in reply or reply["error"]["field"] == f"box-{number}"
    assert boxes


def test_a_teachers_problem_is_practised_box_by_box():
    chosen = {"topic": "1", "problem": "1", "questions": PROBLEMS}
    problem = soup(send("problem", **chosen), "problem")
    assert "<b>new</b>" in problem.text and len(problem.select("input")) == 4 and problem.select(".clue[hidden]")
    for box, (right, wrong) in enumerate(
        [("Beta(3,2)", "Beta(2,1)"), ("53/70", "23/70"), ("24.3%", "1/2"), ("No", "y")]
    ):
        good, bad = (send("attempt", **chosen, box=str(box), answer=answer) for answer in (right, wrong))
        assert soup(good, f"mark-{box}").select(".right") and soup(bad, f"mark-{box}").select(".wrong")
    slip = soup(send("attempt", **chosen, box="1", answer="23/70"), "mark-1")
    assert "53" in slip.details.extract().text and "53" not in slip.text and "binomial coefficients" in slip.text


def test_the_download_holds_what_the_command_writes(tmp_path):
    options = "--topic finite-sum --topic ties --count 2 --difficulty easy --seed 7 --variants 3 --format markdown"
    CliRunner().invoke(main, ["worksheet", *options.split(), "--out", str(tmp_path)])
    with zipfile.ZipFile(io.BytesIO(saved(send("sheets", **CLASS)))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            path.name: path.read_bytes() for path in tmp_path.iterdir()
        }
        assert "solutions-03.md" in archive.namelist()


def test_sheets_from_a_file():
    file = upload("week4.toml", QUESTIONS.read_bytes())
    assert "brewery" in text(send("preview", **CLASS | {"source": "file", "file": file}), "preview")


@pytest.mark.parametrize(
    "changes, field",
    [
        ({"variants": "0"}, "variants"),
        ({"seed": "x"}, "seed"),
        ({"length": "101"}, "length"),
        ({"topics": []}, "every-topic"),
        ({"source": "file"}, "problems"),
        ({"source": "file", "file": upload("a.toml", b"[[problem]]\ntxet = 1")}, "problems"),
        ({"source": "own", "questions": "3 2 2 3"}, "variants"),
    ],
)
def test_an_error_in_the_sheets_names_its_field(changes, field):
    assert send("sheets", **CLASS | changes)["error"]["field"] == field


def test_a_class_is_marked_from_its_download():
    sheets = upload("sheets.zip", saved(send("sheets", **CLASS | {"source": "own", "questions": PROBLEMS})))
    answers = upload("a.csv", b'name,variant,1a,1c\nfirst,1,"Beta(3,2)",no\nsecond,2,"Beta(9,9)",\n')
    assert send("mark", scheme=sheets)["html"] == {"marks": ""}
    assert soup(send("mark", scheme=sheets, answers=answers), "marks").table
    marked = saved(send("marks", scheme=sheets, answers=answers, format="csv")).decode("utf-8-sig")
    assert [(row["1a"], row["1c"]) for row in csv.DictReader(io.StringIO(marked))] == [("1", "1"), ("0", "0")]
    assert send("mark", answers=answers)["error"]["field"] == "scheme"
    assert send("mark", scheme=answers, answers=answers)["error"]["field"] == "scheme"
    assert send("mark", scheme=sheets, answers=upload("a.csv", b"x,y\n1,2"))["error"]["field"] == "answers"


@pytest.mark.parametrize(
    "question, stated",
    [
        ("bayes_factor(1/2, Beta(1,1), 1 of 2)", "Question.FindtheBayesfactorfor"),
        ("bayes_factor(update(Beta(2,3), 7 of 10) > 1/2)", "Beta(9,6)(fromthepriorBeta(2,3)and7of10)"),
        ("bayes_factor(update(Beta(1,1), 2 of 3), update(Beta(1,1), 1 of 4))", "(fromthepriorBeta(1,1)and1of4)"),
    ],
)
def test_a_bayes_factor_is_asked_with_what_it_needs(question, stated):
    assert stated in text(send("check", form=form(ask="typed", typed=question), working=""), "asked")


@pytest.mark.parametrize("line", ["It costs 5 $ or so", "so $x$ wins", "first\\quad second", "$@ #$ = $1 @$"])
def test_a_gap_in_a_line_is_shown_as_a_space(line):
    shown = text(send("check", form=form(), working=f"B(3,2) = 1/12\n{line}\nP = 53/70"), "verdict")
    assert "Asitwasread" in shown and "x0b" not in shown


WITHOUT_LIBRARIES = """
import sys
sys.modules.update(numpy=None, sympy=None, mpmath=None)
from exactbeta.web.answering import exchange
print(exchange(sys.stdin.read(), lambda *_: None))
"""


def marking(answers):
    sheets = upload("sheets.zip", saved(send("sheets", **CLASS | {"source": "own", "questions": PROBLEMS})))
    return {"action": "marks", "format": "csv", "scheme": sheets, "answers": upload("a.csv", answers)}


def test_plain_answers_are_marked_without_the_large_libraries():
    request = marking(b'name,variant,1a,1b,1c\nfirst,1,"Beta(3,2)",53/70,no\nsecond,1,"Beta(2,1)",0.243,yes\n')
    command = [sys.executable, "-c", WITHOUT_LIBRARIES]
    reply = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True, check=True).stdout
    assert saved(json.loads(reply)) == saved(send(**request))


def test_a_library_that_a_cell_needs_is_asked_for_and_the_cell_is_not_sent_to_review(monkeypatch):
    def check(*_):
        raise ModuleNotFoundError("No module named 'sympy'", name="sympy")

    request = marking(b"name,variant,1a\nfirst,1,0.5\n")
    monkeypatch.setattr("exactbeta.classroom.marking.cells.judging.check", check)
    assert send(**request)["missing"] == "sympy"
