"""stored/class.json is version 1 of its format, and must always be marked as it is now. Its variant 1 has:

1a  Beta(6, 2), from 5 of 6       1b  21/22, against Beta(2, 4)     1c  yes, 1b is above 0.9
2a  5/6 for A and 1/6 for B       2b  11/18                         2c  (1/2, √3/2)           3  in words
"""

import csv
import datetime
import io
import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from exactbeta import Beta, ExactBetaError, Worksheet
from exactbeta.classroom.marking import mark_class
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.classroom.sheets.class_file import class_json
from exactbeta.cli import main
from tests.classroom.problems.test_problem_files import STORED, exceeds

CLASS = (STORED / "class.json").read_bytes()
RIGHT = {
    "1a": "Beta(6, 2)",
    "1b": "21/22",
    "1c": "Yes",
    "2a": "A: 5/6, B: 1/6",
    "2b": "0.611",
    "2c": "(0.50, 0.87)",
    "3": "",
}
MARKS = [1, 4, 0.5, 2, 2, 1, 0]


def as_csv(*rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def students(data, stored=CLASS):
    return mark_class(stored, data).as_dict()["students"]


def marked(changes):
    (student,) = students(as_csv(["name", "variant", *RIGHT], ["Ada", 1, *(RIGHT | changes).values()]))
    return student


def marks_of(student):
    return [part["marks"] for part in student["parts"].values()]


def test_right_answers_and_a_blank():
    student = marked({})
    assert (marks_of(student), student["total"], student["review"]) == (MARKS, 10.5, [])


@pytest.mark.parametrize(
    ("label", "cell", "status"),
    [
        ("1a", "Beta(1 + 5, 1 + 1) = Beta(6, 2)", "right"),
        ("1a", "Beta(5, 1)", "wrong"),
        ("1b", "'21/22", "right"),
        ("1b", "=21/22", "right"),
        ("1b", "P = 1 - 1/22\n= 0.9545", "right"),
        ("1b", "0,9545", "right"),
        ("1b", "1/22", "wrong"),
        ("1b", " - ", "blank"),
        ("1b", "I ran out of time", "review"),
        ("1b", "0.9", "review"),
        ("1b", "((((" * 500, "review"),
        ("1b", "1 + " * 50_000, "review"),
        ("1b", "9^9^9^9", "review"),
        ("1b", "#NAME?", "review"),
        *(("2b", date, "review") for date in ("18-Nov", "Nov-18", "11/18/2027", "18.11.2027", "2027-11-18", "46709")),
        ("1c", "TRUE", "right"),
        ("1c", "yes, because 21/22 is above 0.9", "right"),
        ("1c", "No.", "wrong"),
        ("1c", "No idea", "review"),
        ("1c", "yes and no", "review"),
        *(("1c", cell, "right") for cell in ("yes 0.955", "Yes switch", "Yes, so no need to wait", "Y", "y, it is")),
        *(("1c", cell, "wrong") for cell in ("no 0.955", "No, it is not true", "n.", "No - too low")),
        *(("1c", cell, "review") for cell in ("N.A.", "N/A", "no-one knows", "Yes if it is", "Yes, well no stay")),
        *(("1b", cell, "blank") for cell in ("N/A", "n.a.")),
        ("2a", "B = 0.167; A = 0.833", "right"),
        ("2a", "r_A = 5/6\nr_B = 1/6", "right"),
        ("2a", "(0.833,0.167)", "right"),
        ("2a", "A: 1/6, B: 5/6", "wrong"),
        ("2a", "1/6, 5/6", "review"),
        ("2a", "5/6", "review"),
        ("2c", "(0.25, 0.75)", "wrong"),
        ("3", "It holds information.", "review"),
    ],
    ids=lambda value: value[:20],
)
def test_one_cell(label, cell, status):
    student = marked({label: cell})
    part, full = student["parts"][label], MARKS[list(RIGHT).index(label)]
    assert (part["status"], part["marks"]) == (status, {"right": full, "review": None}.get(status, 0)), part
    assert student["review"] == [label] * (status == "review") and len(part["feedback"]) < 600
    assert student["total"] == 10.5 - full * (status != "right")


@pytest.mark.parametrize(
    ("changes", "followed"),
    [
        ({"1a": "Beta(6, 7)", "1b": str(exceeds(6, 7, 2, 4)), "1c": "no"}, ["1b", "1c"]),
        (
            {
                "1a": r"\theta \sim \mathrm{Beta}(1+4, 1+2) = \mathrm{Beta}(5, 3)",
                "1b": f"{float(exceeds(5, 3, 2, 4)):.3f}",
            },
            ["1b"],
        ),
        ({"1a": "Beta(5, 1)", "1b": str(exceeds(5, 1, 1, 3))}, ["1b"]),  # the prior left out of both
        ({"1a": "a = 1 + 5 = 6, b = 1 + 6 = 7", "1b": str(exceeds(6, 7, 2, 4))}, ["1b"]),
        ({"1a": "Beta(6, 7)", "1b": "0.123"}, []),
        ({"1a": "Beta(6, 7)"}, []),
        ({"1b": str(exceeds(6, 7, 2, 4))}, []),
        ({"1b": "P = 0.862", "1c": "no"}, ["1c"]),
        ({"1b": "0.987", "1c": "no"}, []),
        ({"2a": "A: 3/4, B: 1/4", "2b": "7/12"}, ["2b"]),  # 3/4 × 2/3 + 1/4 × 1/3
        ({"2a": "A: 3/4, B: 1/4", "2b": "5/12"}, []),
    ],
)
def test_follow_through(changes, followed):
    parts = marked(changes)["parts"]
    assert [label for label, part in parts.items() if part["status"] == "follow-through"] == followed
    for label, full in zip(RIGHT, MARKS):
        assert parts[label]["marks"] == (0 if label in changes and label not in followed else full)
        assert ("follow-through" in parts[label]["feedback"]) == (label in followed)


@pytest.mark.parametrize(
    ("lines", "cells"),
    [
        (  # Beta(2, 8) and 3 of 4 make Beta(5, 9)
            'rates = { p = "3 of 4" }\nprior = "Beta(3, 7)"\n'
            'part = [{ ask = "Prior(mean = 0.3, size = 10)" }, { ask = "posterior(p)" }, { ask = "mean(p)" }]',
            ["Beta(2, 8)", "Beta(5, 9)", "5/14"],
        ),
        ('rates = { p = "Beta(3, 2)" }\npart = [{ ask = "variance(p)" }, { ask = "sd(p)" }]', ["0.0441", "0.21"]),
        (
            'rates = { p = "1 of 1" }\nprior = "mixture(point(0.25) + point(0.75))"\n'
            'part = [{ ask = "posterior(p)" }, { ask = "predictive(p)" }]',
            ["P(p = 0.25) = 1/3, P(p = 0.75) = 2/3", "7/12"],
        ),
        ('part = [{ ask = "P(Beta(2, 1) > Beta(1, 2))" }, { ask = "P(Beta(1, 2) > Beta(2, 1))" }]', ["6/7", "1/7"]),
    ],
    ids=["prior", "variance", "weights", "complement"],
)
def test_other_slips_that_are_carried_on(lines, cells):
    stored = class_json([Worksheet.from_text(f'[[problem]]\ntext = "x"\n{lines}')])
    (student,) = students(as_csv(["1a", "1b", "1c"][: len(cells)], cells), stored)
    assert [part["status"] for part in student["parts"].values()] == ["wrong", *["follow-through"] * (len(cells) - 1)]


ANSWERS = list(RIGHT.values())
LABELS = list(RIGHT)
GOOGLE = [f"Problem {x[0]} ({x[1:] or 'a'}): Find a value{end}" for x in LABELS for end in ("", " [Score]")]
MICROSOFT = [f"{start}Q{x}" for x in LABELS for start in ("", "Points - ", "Feedback - ")]
MOODLE = [f"{what} {k}" for k in range(1, 9) for what in ("Question", "Response")]


def woven(*columns):
    return [cell for cells in zip(*columns) for cell in cells]


@pytest.mark.parametrize(
    "rows",
    [
        [["Timestamp", "Which variant is your sheet?", *GOOGLE], ["1/2/2027", "Variant 1", *woven(ANSWERS, "-" * 7)]],
        [
            ["ID", "Start time", "Variant", "Points - Variant", *MICROSOFT],
            [1, "", "01", "", *woven(ANSWERS, "1" * 7, "x" * 7)],
        ],
        [["Surname", *MOODLE], ["Li", *woven(["Your variant", *(f"{x}. Find it" for x in LABELS)], [1, *ANSWERS])]],
        [["Question 3: Which variant do you have?", *LABELS], [1, *ANSWERS]],
        [["variant", *(f"Response {k}" for k in range(1, 8))], [1, *ANSWERS]],
        [["Q01_variant", *(f"Q0{k}_{x}" for k, x in enumerate(LABELS, 2))], [1, *ANSWERS]],
        [["Week 5 answers"], [], ["(v) Variant", *(f"({x}) Find it" for x in LABELS)], ["1.0", *ANSWERS]],
        [
            ["3. Your name", "variant", "1 A", "1.b", "Question 1 part c", "2 a)", "2(B)", "q2_c", "Q3"],
            ["Li", 1, *ANSWERS],
        ],
        [["1. Variant", *(f"{k}. Problem {x}" for k, x in enumerate(LABELS, 2))], [1, *ANSWERS]],
        [[*LABELS[::-1], "variant"], [*ANSWERS[::-1], 1], [], [""] * 8],
    ],
    ids=range(10),
)
def test_headings_as_they_are_exported(rows):
    for data in (as_csv(*rows), as_csv(*rows, separator=";", encoding="utf-16"), as_xlsx(*rows)):
        (student,) = students(data)
        assert marks_of(student) == MARKS


@pytest.mark.parametrize("headings", [("(a)", "(b) Find it"), ("Part a", "Part (b): Find it"), ("a", "3. b)")])
def test_one_problem_needs_no_number_in_its_headings(headings):
    text = "[[problem]]\ntext = 'One.'\nrates = { A = '1 of 1' }\npart = [{ ask = 'mean(A)' }, { ask = 'P(A > 1/2)' }]"
    stored = class_json([Worksheet.from_text(text)])
    (student,) = students(as_csv(["A name", *headings], ["Li", "2/3", "3/4"]), stored)
    assert marks_of(student) == [1, 1]


@pytest.mark.parametrize(
    ("ask", "cell", "status"),
    [
        ("best(Ash, Birch)", "0.833 0.167", "right"),
        ("best(Ash, Birch)", "5/6,1/6", "right"),
        ("best(Ash, Birch)", "B: 1/6, A: 5/6", "right"),
        ("best(Ash, Birch)", "B: 5/6, A: 1/6", "wrong"),
        ("weights(Coin)", "4/5: 0.80, 1/5: 0.20", "right"),
        ("weights(Coin)", "4/5: 0.20, 1/5: 0.80", "wrong"),
    ],
)
def test_several_values_as_students_list_them(ask, cell, status):
    rates = "Ash = '1 of 1', Birch = '0 of 1'" if "best" in ask else "Coin = '1 of 1'"
    prior = "uniform" if "best" in ask else "mixture(point(0.2) + point(0.8))"
    text = f"[[problem]]\ntext = 'Find it.'\nrates = {{ {rates} }}\nprior = '{prior}'\nask = '{ask}'"
    (student,) = students(as_csv(["name", "Q1"], ["Li", cell]), class_json([Worksheet.from_text(text)]))
    assert student["parts"]["1"]["status"] == status


def test_responses_that_cannot_be_matched_are_counted():
    with pytest.raises(ExactBetaError, match="8 Response columns, but the number of parts is 7"):
        students(as_csv([f"Response {k}" for k in range(1, 9)], [1, *ANSWERS]))


def test_a_workbooks_own_dates_and_numbers():
    row = ["Ada", 1, *(RIGHT | {"1b": 0.9545, "1c": True, "2b": datetime.date(2027, 11, 18)}).values()]
    (student,) = students(as_xlsx(["name", "variant", *RIGHT], row))
    assert marks_of(student) == [1, 4, 0.5, 2, None, 1, 0] and "date" in student["parts"]["2b"]["feedback"]


def test_rows_that_need_a_person():
    people = [
        ("Ada", "ada@example.org", 1, None),
        ("Ada", "other@example.org", 1, None),
        (
            "A. Byron",
            "ADA@example.org ",
            1,
            "second submission; the first is in row 2, which has the same 'Email address'",
        ),
        ("Ben", "anonymous", 1, None),
        ("Cy", "anonymous", 1, None),
        ("ben", "", 1, "first is in row 5"),
        ("Di", "", 3, "no variant '3'"),
        ("Ed", "", "", "no variant is given"),
    ]
    rows = [[*person[:3], *ANSWERS] for person in people] + [["Flo", "", 1, "Beta(6", "2)", *ANSWERS[1:-1], "x"]]
    found = students(as_csv(["Name", "Email address", "variant", *RIGHT], *rows))
    for student, doubt in zip(found, [*(person[3] for person in people), "more cells"], strict=True):
        assert (student["total"], student["review"]) == ((None, LABELS) if doubt else (10.5, []))
        assert not doubt or doubt in student["parts"]["1a"]["feedback"]


@pytest.mark.parametrize("heading", ["Tutor email", "Your tutor's e-mail", "Email of your supervisor", "Marker name"])
def test_someone_elses_column_identifies_nobody(heading):
    found = students(as_csv([heading, "variant", *RIGHT], *[["x@example.org", 1, *ANSWERS]] * 2))
    assert [student["total"] for student in found] == [10.5, 10.5]


def test_an_address_that_several_students_share_identifies_none_of_them():
    rows = [[number, "x@example.org", 1, *ANSWERS] for number in (1, 2, 3, 2)]
    found = students(as_csv(["Student number", "Contact email", "variant", *RIGHT], *rows))
    assert [student["total"] for student in found] == [10.5, 10.5, 10.5, None]
    assert "row 3, which has the same 'Student number'" in found[3]["parts"]["1a"]["feedback"]


def test_an_empty_attempt_is_no_first_submission():
    empty = ["-"] * len(RIGHT)
    rows = [["a@x", "-", *empty], ["a@x", 1, *ANSWERS], ["a@x", 1, *empty], ["b@x", 1, *empty]]
    found = students(as_csv(["Email", "variant", *RIGHT], *rows))
    assert [student["total"] for student in found] == [None, 10.5, None, 0]
    assert all("is empty; the answers are in row 3" in found[k]["parts"]["1a"]["feedback"] for k in (0, 2))


@pytest.mark.parametrize(
    "rows",
    [
        [["Response 1", "Response 2"], ["-", "-"], ["part 1: 6; part 2: 2", "0.611"]],
        [["Variant", "Question 1", "Response 1"], [1, "1a. Find it", "part 1: 6; part 2: 2"]],
        [[f"Response {k}" for k in range(1, 8)], ANSWERS],
    ],
    ids=["cloze", "cloze with a label", "one answer a question"],
)
def test_our_own_quiz_is_left_to_moodle(rows):
    with pytest.raises(ExactBetaError, match="Moodle marks that quiz itself"):
        students(as_csv(*rows))


def test_the_summary():
    wrong = RIGHT | {"1b": "1/22", "1c": "no", "2b": "?"}
    rows = [[f"S{k}", 1, *list((wrong if k else RIGHT).values())[:-1]] for k in range(4)]
    marks = mark_class(CLASS, as_csv(["name", "variant", *LABELS[:-1]], *rows))
    counts = {"marks": 4, "column": "1b", "right": 1, "follow-through": 0, "wrong": 3, "blank": 0, "review": 0}
    assert marks.as_dict()["parts"]["1b"] == counts | {"typed": 0}
    (common,) = marks.as_dict()["mistakes"]
    assert (common["part"], common["students"]) == ("1b", 3) and "reversed_comparison" in common["names"]
    summary = " ".join(marks.render().split())
    assert "4 submissions" in summary and "Hardest. 1b (25%)." in summary and "No heading names 3" in summary
    assert "3 S1 2b" in summary and "S0" not in summary


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_every_topic_is_marked_from_its_stored_text(difficulty):
    sheets = [Worksheet.generate(len(TOPICS), 5, variant, difficulty=difficulty) for variant in (1, 2)]
    sheets_and_lines = [sheets, [Worksheet.from_file(STORED / "lines.txt")]]
    for group in sheets_and_lines:
        parts = [[part for problem in sheet.problems for part in problem.parts] for sheet in group]
        rows = [[k, *(typed(part.answer) for part in own)] for k, own in enumerate(parts, 1)]
        found = students(as_csv(["variant", *(part.label for part in parts[0])], *rows), class_json(group))
        assert [marks_of(student) for student in found] == [
            [None if isinstance(part.answer, str) else part.marks for part in own] for own in parts
        ]


def typed(answer):
    if isinstance(answer, tuple):
        return ", ".join(map(typed, answer))
    if isinstance(answer, Beta):
        return f"Beta({answer.a}, {answer.b})"
    return str(answer) if isinstance(answer, bool | str) else f"{answer:.5f}"


def test_a_question_that_no_longer_gives_its_stored_answer_goes_to_a_person():
    changed = CLASS.replace(b'"1 of 4"', b'"2 of 4"')
    (student,) = students(as_csv(["variant", *RIGHT], [1, *ANSWERS]), changed)
    assert "1b" in student["review"] and "21/22" in student["parts"]["1b"]["feedback"] and "1a" not in student["review"]


@pytest.mark.parametrize(
    ("stored", "table", "message"),
    [
        (CLASS.replace(b'"version": 1', b'"version": 3'), b"variant,1a\n1,x\n", "upgrade exactbeta"),
        (CLASS[:900], b"variant,1a\n1,x\n", "damaged"),
        (b"[]", b"variant,1a\n1,x\n", "not exactbeta's"),
        (CLASS.replace(b'"marks": 4', b'"marks": null'), b"variant,1a\n1,x\n", "damaged (variant 1: marks"),
        (CLASS, b"name,1a\nAda,x\n", "add one headed variant"),
        (CLASS, b"name,variant,first\nAda,1,x\n", "head them 1a, 1b, 1c, ..."),
        (CLASS, b"variant,1a,Q1(a)\n1,x,y\n", "'1a' and 'Q1(a)' could each hold part 1a"),
        (CLASS, b"variant,1a\n", "no answers"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_marked(stored, table, message):
    with pytest.raises(ExactBetaError) as caught:
        mark_class(stored, table)
    assert message in str(caught.value)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week").mkdir()
    Path("week/class.json").write_bytes(CLASS)
    Path("week/key.csv").write_text("key")
    rows = [["=1+1", "007", "x", 1, *ANSWERS], ["@Zoë", "+44", "", 9, *ANSWERS]]
    Path("a.csv").write_bytes(as_csv(["name", "id", "Total", "variant", *RIGHT], *rows))
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_the_command_keeps_names_as_text(run):
    assert "Wrote m.csv" in run("mark week a.csv -o m.csv").stdout
    first, second = csv.DictReader(io.StringIO(Path("m.csv").read_text("utf-8-sig")))
    assert list(first)[:7] == ["name", "id", "Total (2)", "variant", "1a answer", "1a", "1b answer"]
    shown = "name", "id", "Total (2)", "variant", *LABELS, "total", "review"
    assert [first[x] for x in shown] == ["'=1+1", "007", "x", "1", *map(str, MARKS), "10.5", ""]
    assert [second[x] for x in shown] == ["'@Zoë", "'+44", "", "9", *[""] * 8, " ".join(LABELS)]
    assert "3: No answer." in first["feedback"] and [first[f"{x} answer"] for x in LABELS] == ANSWERS
    assert json.loads(run("mark week a.csv -o m.xlsx --json").stdout)["students"][0]["columns"]["name"] == "=1+1"
    page = openpyxl.load_workbook("m.xlsx").active
    assert [(page[x].value, page[x].data_type) for x in ("A2", "B2", "H2")] == [("=1+1", "s"), ("007", "s"), (4, "n")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("week a.csv -o ./a.csv", "overwrite the input"),
        ("week a.csv -o week/key.csv", "overwrite the input"),
        ("week a.csv -o week/class.json", "overwrite the input"),
        ("week a.csv -o m.doc", ".csv or .xlsx"),
        ("a.csv week", "folder that worksheet wrote"),
        ("week b.csv -o m.csv", "cannot read"),
    ],
)
def test_the_command_refuses(run, line, message):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    outcome = run(f"mark {line}")
    assert outcome.exit_code == 2 and message in outcome.stderr
    assert before == {path: path.read_bytes() for path in Path().rglob("*.*")}
