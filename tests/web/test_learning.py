"""Check, Practise and Sheets."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.cli import main
from exactbeta.web import page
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


def statuses(working, answer=""):
    lines = soup(send("check", form=form(), working=working, answer=answer), "verdict").select(".lines li")
    return [(int(line.select_one(".number").text), line["data-status"]) for line in lines]


def test_each_line_is_marked_in_place():
    working = "First the <b>Beta</b> values.\nB(5,4) = 1/280\n\nB(6,3) = 1/186\nB(7,2) = 1/56 @ 3 #"
    assert statuses(working)[:3] == [(1, "words"), (2, "holds"), (4, "wrong")]
    shown = soup(send("check", form=form(), working=working), "verdict")
    assert "<b>Beta</b>" in shown.text or "Beta" in shown.text
    assert not shown.find("b") and len(shown.select(".lines .read mfrac")) >= 2


def test_a_line_that_nothing_was_held_against_has_no_tick():
    assert statuses("k = 7\nP(X > Y) = 53/70") == [(1, "words"), (2, "holds")]


@pytest.mark.parametrize(
    "answer, working, tone",
    [
        ("53/70", "B(5,4) = 1/280", "right"),
        ("53/70", "", "right"),
        ("0.3", "B(5,4) = 1/280", "wrong"),
        ("53/70", "B(5,4) = 1/281", "unsure"),
    ],
)
def test_the_final_answer_has_its_own_box(answer, working, tone):
    assert soup(send("check", form=form(), answer=answer, working=working), "verdict").select(f".judged.{tone}")


def test_a_line_keeps_its_label_and_a_suspect_line_is_pointed_out():
    assert "mean" in soup(send("check", form=form(ask="mean"), working="mean = 3/5"), "verdict").li.text
    lines = soup(send("check", form=form(), working="B(5,4)=1/280\nP=9/35+2/7=19/35"), "verdict").select("li")
    assert ["may start on this line" in line.text for line in lines] == [False, True]


def test_the_question_is_stated_without_its_answer():
    reply = send("check", form=form(), working=" ")
    assert "Beta(3,2)" in text(reply, "asked") and "53" not in json.dumps(reply)


@pytest.mark.parametrize(
    "changes, arm, right",
    [({"ask": "best"}, "1", "17/70"), ({"ask": "best"}, "", "53/70"), ({"ask": "posterior"}, "", "Beta(3, 2)")],
)
def test_other_things_can_be_checked(changes, arm, right):
    assert text(send("check", form=form(**changes), whose=arm, working=right), "verdict").startswith("Correct")
    assert not text(send("check", form=form(**changes), whose=arm, working="1/7"), "verdict").startswith("Correct")


@pytest.mark.parametrize("topic", TOPICS)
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
    assert "<b>new</b>" in problem.text and len(problem.select("textarea")) == 4 and problem.select(".clue[hidden]")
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
    assert all(part.textarea for part in parts) and parts[-1].select(".clue")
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


def test_a_download_is_named_for_its_set_and_a_quiz_is_not_marked_here():
    names = {send("sheets", **CLASS | {"heading": "Week 4", "seed": seed})["file"]["name"] for seed in "12"}
    assert len(names) == 2 and all(name.startswith("week-4-") for name in names)
    assert "Moodlemarksthequizitself" in text(send("sheets", **CLASS | {"format": "moodle"}), "made")


@pytest.mark.slow
def test_the_example_file_makes_a_class_of_different_sheets():
    file = upload("example.toml", page.files()["example.toml"])
    made = text(send("sheets", **CLASS | {"source": "file", "file": file, "variants": "30"}), "made")
    assert "62files" in made and "repeat" not in made


def test_the_page_writes_what_the_mark_command_writes(tmp_path):
    examples, run = Path(__file__).parents[2] / "examples", lambda *words: CliRunner().invoke(main, map(str, words))
    questions, answers, gradebook = (examples / f"week4{x}" for x in (".toml", "-answers.csv", "-gradebook.csv"))
    run("worksheet", "--questions", questions, "--variants=5", "--seed=1", "--format=text", "--out", tmp_path)
    run("mark", tmp_path, answers, "--feedback", tmp_path / "pages", "--gradebook", gradebook, "-o", tmp_path / "i.csv")
    files = {"scheme": tmp_path / "class.json", "answers": answers, "gradebook": gradebook}
    given = {key: upload(path.name, path.read_bytes()) for key, path in files.items()}
    assert saved(send("gradebook", **given)) == (tmp_path / "i.csv").read_bytes()
    with zipfile.ZipFile(io.BytesIO(saved(send("feedback", **given)))) as archive:
        written = {path.name: path.read_bytes() for path in (tmp_path / "pages").iterdir()}
        assert written and {name: archive.read(name) for name in archive.namelist()} == written
    assert next(load_workbook(io.BytesIO(saved(send("blank", **given)))).active.values)[3:6] == ("variant", "1a", "1b")


def test_columns_are_chosen_and_each_student_has_a_total():
    sheets = upload("sheets.zip", saved(send("sheets", **CLASS | {"source": "own", "questions": PROBLEMS})))
    given = {"scheme": sheets, "answers": upload("a.csv", b'name,Blatt,Eins\nfirst,1,"Beta(3,2)"\n')}
    message = send("mark", **given)["error"]["message"]
    assert "Change the columns" in message and "--" not in message
    assert soup(send("columns", **given), "columns").select("[name='1a'] option")[-1].text == "C: Eins"
    marks = soup(send("mark", **given, columns={"variant": "column B", "1a": "column C"}), "marks")
    assert [cell.text for cell in marks.select("tr")[-1]] == ["2", "first", "1", "1b 1c"] and "--" not in marks.text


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
    assert send("mark", scheme=sheets)["html"] == {}
    assert soup(send("mark", scheme=sheets, answers=answers), "marks").table
    marked = saved(send("marks", scheme=sheets, answers=answers, format="csv")).decode("utf-8-sig")
    assert [(row["1a"], row["1c"]) for row in csv.DictReader(io.StringIO(marked))] == [("1", "1"), ("0", "0")]
    assert send("mark", answers=answers)["error"]["field"] == "scheme"
    mistaken = send("mark", scheme=answers, answers=answers)["error"]
    assert mistaken["field"] == "scheme" and "is not the download" in mistaken["message"]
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
    assert "Linebyline" in shown and "x0b" not in shown


WITHOUT_LIBRARIES = """
import sys
sys.modules.update(numpy=None, sympy=None, mpmath=None)
from exactbeta.web.answering import exchange
print(exchange(sys.stdin.read(), lambda *_: None))
"""


def marking(answers):
    sheets = upload("sheets.zip", saved(send("sheets", **CLASS | {"source": "own", "questions": PROBLEMS})))
    return {"action": "marks", "format": "csv", "scheme": sheets, "answers": upload("a.csv", answers)}


@pytest.mark.slow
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
