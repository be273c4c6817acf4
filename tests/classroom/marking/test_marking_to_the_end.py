"""From the marks to the gradebook. The sheets are those of stored/answers/week4, whose variant 1 has the answers RIGHT.

stored/marks.csv is a file of marks as it was first written, and then filled in. It must always give the same marks.
"""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from exactbeta.cli import main
from tests.classroom.marking.test_marking import as_csv
from tests.classroom.problems.test_problem_files import STORED

RIGHT = ["Beta(3, 7)", "5/143", "No", "3/11", "92/165"]
ROWS = [
    ["Name", "Email", "Student number", "Variant", "1a", "1b", "1c", "2a", "2b"],
    ["Ann", "ANN@example.edu", "001", 1, *RIGHT],
    ["<b>Bo</b>", "bo@example.edu", "002", 1, "Beta(3, 7)", "0.119", "No", "03-Nov", "92/165"],
    ["../Cy", "cy@example.edu", "003", 41, *RIGHT],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(STORED / "answers" / "week4", "week")
    Path("a.csv").write_bytes(as_csv(*ROWS))


def run(line, status=0):
    done = CliRunner().invoke(main, ["mark", "week", *line.split()], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.stderr if status else done.stdout


def totals(file):
    return [student["total"] for student in json.loads(run(f"{file} --json"))["students"]]


def table(file, separator=","):
    with open(file, encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text, delimiter=separator))


def fill(file, changes):
    """Each change is under its row's number and its column's heading."""
    if file.endswith(".csv"):
        rows = table(file)
        for (row, heading), value in changes.items():
            rows[row - 1][rows[0].index(heading)] = value
        Path(file).write_bytes(as_csv(*rows))
        return
    book = openpyxl.load_workbook(file)
    for (row, heading), value in changes.items():
        book.active.cell(row, [cell.value for cell in book.active[1]].index(heading) + 1).value = value
    book.save(file)


@pytest.mark.parametrize("file", ["m.csv", "m.xlsx"])
def test_typed_marks_are_kept_and_mended_cells_are_marked(file):
    run(f"a.csv -o {file}")
    assert totals(file) == [12, 5, None]
    fill(file, {(2, "1a"): 0, (3, "1b"): 2.5, (3, "2a answer"): "3/11", (4, "Variant"): "1"})
    for _ in range(2):
        assert totals(file) == [11, 10.5, 12]
        run(f"{file} -o {file} --force")
    fill(file, {(2, "1a"): None, (4, "2a answer"): "03-Nov"})
    assert totals(file) == [12, 10.5, 12]


def test_the_first_format_of_marks_is_still_read():
    shutil.copy(STORED / "marks.csv", "m.csv")
    assert totals("m.csv") == [12, 10.5, None]


def test_the_total_is_a_formula_with_its_value():
    run("a.csv -o m.xlsx")
    formulas, values = (openpyxl.load_workbook("m.xlsx", data_only=flag).active for flag in (False, True))
    assert [formulas[f"{x}1"].value for x in "EFHJLNO"] == ["1a answer", "1a", "1b", "1c", "2a", "2b", "total"]
    assert (formulas["O3"].value, values["O3"].value) == ("=SUM(F3,H3,J3,L3,N3)", 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({(3, "1b"): "5"}, "row 3: the mark for 1b is '5'; type a number from 0 to 4"),
        ({(2, "total"): "9"}, "add up to 12"),
    ],
)
def test_a_mark_that_cannot_be_used_is_refused(change, message):
    run("a.csv -o m.csv")
    fill("m.csv", change)
    assert message in run("m.csv", 2)


def test_what_was_named_or_doubted_survives_in_the_file():
    Path("b.csv").write_text('Nr,Blatt,Eins,1b,2a\n1,1,"Beta(3,7)",5/143,3/11\n2,1,"Beta(3,7)",5/143,0,273\n')
    run("b.csv --column variant=Blatt --column 1a=Eins --column id=Nr -o m.csv")
    first, second = json.loads(run("m.csv --json"))["students"]
    assert (first["total"], first["review"], second["total"]) == (8, ["1c", "2b"], None)
    assert table("m.csv")[0][:2] == ["Nr (student id)", "Blatt (variant)"]


@pytest.mark.parametrize("line", ["a.csv -o old.xlsx", "--blank old.xlsx", "a.csv --feedback pages"])
def test_nothing_is_replaced_without_force(line):
    run("a.csv --feedback pages")
    Path("old.xlsx").write_text("mine")
    assert "--force" in run(line, 2) and Path("old.xlsx").read_text() == "mine"
    assert "Wrote" in run(f"{line} --force")
    assert "overwrite the input" in run("a.csv -o a.csv --force", 2)


def test_the_blank_table_has_text_columns_and_is_read():
    run("--blank b.xlsx")
    assert {cell.number_format for cell in openpyxl.load_workbook("b.xlsx").active[2]} == {"@"}
    fill("b.xlsx", {(2, x): cell for x, cell in zip(["variant", *ROWS[0][4:]], ["1", *RIGHT])})
    assert totals("b.xlsx") == [12]


def test_a_page_has_nothing_meant_for_the_teacher():
    run("a.csv -o m.csv")
    fill("m.csv", {(3, "comment"): "Well tried."})
    run("m.csv --feedback pages")
    ann, bo, cy = (path.read_text("utf-8") for path in sorted(Path("pages").iterdir()))
    assert "12 out of 12" in ann and "Bo" not in ann.partition("<body")[2]
    assert all(x in bo for x in ("&lt;b&gt;Bo", "0.119", "5/143", "Well tried.", "Not marked yet: 2a"))
    assert not any(x in page for page in (bo, cy) for x in ("Needs a person", "spreadsheet", "3/11 ≈", "41"))


CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 3 (771)"],
    ["    Points Possible", "", "", "", "", "10.00"],
    *([name, f"49{k}", str(k), f"u{k}", "A", "7.00"] for k, name in [(2, "Bb, Bo"), (1, "Aa, Ann"), (4, "Dd, Di")]),
]
MOODLE = [
    ["First name", "Last name", "ID number", "Email address", "Course total (Real)"],
    *([name, "X", "", f"{name.lower()}@example.edu", "-"] for name in ("Bo", "Ann", "Di")),
]


@pytest.mark.parametrize(("rows", "separator", "top"), [(CANVAS, ",", ["Week 4", "12"]), (MOODLE, ";", ["Week 4"])])
def test_the_gradebook_gains_one_column(rows, separator, top):
    Path("g.csv").write_bytes(as_csv(*rows, separator=separator))
    run("a.csv -o m.xlsx")
    said = run("m.xlsx --gradebook g.csv -o i.csv")
    assert table("i.csv", separator) == [[*row, total] for row, total in zip(rows, [*top, "", "12", ""], strict=True)]
    assert all(x in said for x in ("needs a person: 'B", "no answers were found: 'D", "row 4 '../Cy'"))
    fill("m.xlsx", {(3, "2a"): 3})
    run("m.xlsx --gradebook g.csv -o i.csv --force")
    assert [row[-1] for row in table("i.csv", separator)[-3:]] == ["8", "12", ""]


def test_a_gradebook_is_never_filled_by_guess():
    Path("g.csv").write_bytes(as_csv(["Email", "ID"], ["ann@example.edu", "2"], ["bo@example.edu", "1"]))
    run("a.csv --gradebook g.csv -o i.csv")
    assert [row[-1] for row in table("i.csv")] == ["Week 4", "", ""]
    Path("g.csv").write_bytes(as_csv(["Name", "ID"], ["Ann", "77"]))
    assert "do not hold the same" in run("a.csv --gradebook g.csv -o j.csv", 2)
    assert "overwrite the input" in run("a.csv --gradebook g.csv -o g.csv --force", 2)


def test_two_columns_of_ids_that_disagree_are_asked_about():
    Path("book.csv").write_bytes(as_csv(["Student", "ID", "SIS User ID"], ["Ann", 2, "001"], ["Bo", 1, "002"]))
    assert '--column "gradebook=SIS User ID"' in run("a.csv --gradebook book.csv -o import.csv", status=2)
    assert not Path("import.csv").exists()
    run("a.csv --gradebook book.csv -o import.csv --column gradebook=ID")
    assert [bool(row[-1]) for row in table("import.csv")[1:]] == [False, True]  # by ID, the second row is Ann's


def test_a_column_of_ids_can_be_named_whatever_its_heading():
    Path("book.csv").write_bytes(as_csv(["Person", "Kennung"], ["Ann", "001"], ["Bo", "002"]))
    assert '--column "gradebook=HEADING"' in run("a.csv --gradebook book.csv -o import.csv", status=2)
    run("a.csv --gradebook book.csv -o import.csv --column gradebook=Kennung")
    assert [bool(row[-1]) for row in table("import.csv")[1:]] == [True, False]


def test_marks_for_method_keep_the_diagnosis():
    run("a.csv -o marks.csv")
    fill("marks.csv", {(3, "1b"): "0.5"})
    bo = json.loads(run("marks.csv --json"))["students"][1]
    assert bo["parts"]["1b"]["feedback"].startswith("Marked by your teacher. Not correct. The answer is 5/143")
