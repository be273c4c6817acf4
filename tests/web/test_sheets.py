"""The Sheets view, without a browser."""

import csv
import io
import json
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from exactbeta.cli import main
from exactbeta.web import page
from tests.web.conftest import QUESTIONS
from tests.web.messages import saved, send, soup, text, upload
from tests.web.test_practise import PROBLEMS

CLASS = {"source": "topics", "topics": ["finite-sum", "ties"], "length": "2", "level": "easy", "seed": "7"}
CLASS |= {"variants": "3", "format": "markdown"}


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
    def run(*words):
        assert CliRunner().invoke(main, map(str, words)).exit_code == 0

    questions, answers, gradebook = (tmp_path / name for name in ("q.toml", "a.csv", "book.csv"))
    questions.write_text(PROBLEMS)
    answers.write_text('student id,variant,1a,1b,1c\n7,1,"Beta(3,2)",,no\n8,1,"Beta(2,1)",,\n')
    gradebook.write_text("Student,ID\nAnn,7\nBo,8\nCy,9\n")
    run("worksheet", "--questions", questions, "--format=text", "--out", tmp_path)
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


def test_the_gradebooks_column_of_ids_is_chosen_from_a_menu():
    given = marking(b'student id,variant,1a,1b,1c\n1,1,"Beta(3,2)",,\n2,1,"Beta(9,9)",,\n')
    given |= {"action": "gradebook", "gradebook": upload("b.csv", b"Student,ID,SIS User ID\nAnn,2,1\nBo,1,2\n")}
    error = send(**given)["error"]
    assert error["field"] == "gradebook" and "--" not in error["message"]
    menu = soup(send("gradebook_menu", gradebook=given["gradebook"]), "gradebook-menu")
    assert f"“{menu.label.text}”" in error["message"]
    for heading, totals in (("B: ID", ["0", "1"]), ("C: SIS User ID", ["1", "0"])):
        filled = saved(send(**given, columns={"gradebook": menu.find("option", string=heading)["value"]}))
        assert [row[-1] for row in csv.reader(io.StringIO(filled.decode("utf-8-sig")))][1:] == totals
