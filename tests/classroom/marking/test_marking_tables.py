"""Knowing what is being marked: the layouts that services export, and what spreadsheets do to right answers.

stored/answers has two class.json files from 1.1.0. The sheet in three/ has the answers 53/70, 5/8 and 99/128. Variant 1
of week4/ has Beta(3, 7), 5/143, no, 3/11 and 92/165.
"""

import csv
import datetime
import io
import json
import random
from fractions import Fraction

import openpyxl
import pytest

from exactbeta import ExactBetaError, Worksheet
from exactbeta.classroom.marking import mark_class
from exactbeta.classroom.problems import demands
from exactbeta.classroom.sheets.class_file import class_json
from tests.classroom.marking.test_marking import as_csv
from tests.classroom.problems.test_problem_files import STORED

CASES = STORED / "answers"
THREE, WEEK = ((CASES / name / "class.json").read_bytes() for name in ("three", "week4"))
INDEX = {case["file"]: case for case in json.loads((CASES / "index.json").read_text())}
REFUSED = {"no-labels.csv": "--column", "moodle-grades.csv": "grades, not answers", "another-set.csv": "do not fit"}
RIGHT = ["53/70", "0.625", "0.773"]


def marked(data, stored=THREE, **columns):
    return mark_class(stored, data, columns={key.lstrip("_"): value for key, value in columns.items()}).as_dict()


def case(name, **columns):
    return marked((CASES / name).read_bytes(), THREE if INDEX[name]["sheets"] == "three" else WEEK, **columns)


def totals(marks):
    return [student["total"] for student in marks["students"]]


def statuses(marks):
    return [[part["status"] for part in student["parts"].values()] for student in marks["students"]]


@pytest.mark.parametrize("name", [x for x in INDEX if "totals" in INDEX[x] and x not in REFUSED])
def test_an_export_is_marked_as_it_is(name):
    assert totals(case(name)) == INDEX[name]["totals"]


@pytest.mark.slow
@pytest.mark.parametrize("name", REFUSED)
def test_a_table_that_does_not_fit_is_refused(name):
    with pytest.raises(ExactBetaError, match=REFUSED[name]):
        case(name)


@pytest.mark.slow
def test_the_teacher_names_the_columns():
    marks = case("no-labels.csv", _1="Chance that X exceeds Y", _2="mean", _3="column F")
    assert totals(marks) == [3] * 4 and marks["left_out"] == ["Timestamp", "Score"]
    assert "do not fit" in case("another-set.csv", variant="Variant")["warnings"][0]
    for columns, message in [
        ({"_1": "Chance"}, "2 headings fit"),
        ({"_1": "Antwort"}, "no column is headed 'Antwort'"),
        ({"_4": "Score"}, "no part '4'"),
        ({"_1": "mean", "_2": "mean"}, "one column twice"),
    ]:
        with pytest.raises(ExactBetaError, match=message):
            case("no-labels.csv", **columns)


def test_the_summary_says_what_was_read_and_what_was_not():
    data = as_csv(["Name", "Comment", "Q1", "Q2", "Q3", "Q4(b)"], ["Li", "hard", *RIGHT, "0.1"])
    summary = " ".join(mark_class(THREE, data).render().split())
    assert "1 C Q1 2 D Q2" in summary and "Left out. 'Comment'." in summary and "no such part. 'Q4(b)'" in summary


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["Q1", "Q2", "Q3", "Q4"], *([1000 + k, *RIGHT] for k in range(3))], 'seem to be under .Q2.* "1=Q2"'),
        ([["Name", "Q1", "Q2", "Q3"], ["Al", 1, 0, 1], ["Bo", 1, "0.5", 1]], "grades, not answers"),
        ([["Name", "Q1", "Q2", "Q3"], *([k, f"0.1{k}9", *RIGHT[1:]] for k in range(8))], "'Q1' does not seem to fit"),
        ([["Name", "Q1", "Q2", "Q3"], *([k, "0.119", "0.129", "0.139"] for k in range(3))], "do not fit these sheets"),
        ([["Name", "Q1", "Q1(b)", "Q2"], ["Al", *RIGHT]], "has 'Q1.b.', which is no part"),
        ([["Al", 1, *RIGHT], ["Bo", 2, *RIGHT]], "no heading"),
    ],
    ids=["tags", "grades", "one part", "other sheets", "other parts", "no header"],
)
def test_the_reading_is_tested_against_the_key(rows, message):
    with pytest.raises(ExactBetaError, match=message):
        marked(as_csv(*rows))


def test_a_first_student_with_only_words_is_no_heading():
    marks = marked(as_csv(["Name", "Q1", "Q2", "Q3"], ["Al", "no idea", "Q2", "sorry"], ["Bo", *RIGHT]))
    assert [student["columns"]["Name"] for student in marks["students"]] == ["Al", "Bo"]


@pytest.mark.parametrize(
    ("header", "start", "columns"),
    [
        (
            [["Q1", "Q2", "Q3", "Q4"], ["Name", "Problem 1", "Problem 2", "Problem 3"], ['{"ImportId":"x"}'] * 4],
            "Li",
            {},
        ),
        ([["Module", "Q1", "Q2", "Q3"]], "MTHS-101", {}),
        ([[f"Response {k}" for k in range(1, 5)]], "1", {"variant": "Response 1"}),
    ],
)
def test_a_first_column_that_is_no_answer(header, start, columns):
    assert totals(marked(as_csv(*header, [start, *RIGHT]), **columns)) == [3]


def test_an_answer_that_slipped_out_of_the_parts_columns():
    assert totals(marked(as_csv(["Name", "Email", "Q1", "Q2", "Q3"], ["Ann", "53/70"]))) == [None]


def test_gradescope_numbers_its_parts():
    headings = [f"Question {n} {x}" for n in ("1.1", "1.2", "1.3", "2.1", "2.2") for x in ("Score", "Response")]
    cells = [x for answer in ("Beta(3, 7)", "5/143", "no", "3/11", "92/165") for x in ("0.0", answer)]
    assert totals(marked(as_csv(["Variant", *headings], [1, *cells]), WEEK)) == [12]


def test_a_code_ties_a_row_to_its_set():
    sheets = [Worksheet.generate(1, 7, variant, "direct-integral") for variant in (1, 2)]
    other = Worksheet.generate(1, 8, 1, "direct-integral").code
    (one, first), (two, second) = ((sheet.code, repr(sheet.problems[0].answer)) for sheet in sheets)
    rows = [[one, first], [two.lower().replace("-", " "), second], [2, second], [one, first], [other, first]]
    for heading in ("Code", "Sheet code", "Blatt"):
        assert totals(marked(as_csv([heading, "1"], *rows), class_json(sheets))) == [5, 5, 5, 5, None]
    with pytest.raises(ExactBetaError, match=f"their codes start with {other[:4]}"):
        marked(as_csv(["Code", "1"], [other, first]), class_json(sheets))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Beta(3,7),5/143,No,3/11", "review " * 5),
        ('"Beta(3,7)",5/143,No,0,273', "review " * 5),
        ('"Beta(3,7)",5/143,No,,3/11', "right right review review review"),
        ('"Beta(3,7)",No,3/11,92/165,', "right review review review review"),
        ('"Beta(3,7)",5/143,No,0.119,0.129', "right right right wrong wrong"),
    ],
)
def test_a_shifted_row_goes_to_a_person(line, expected):
    assert statuses(marked(f"Name,Variant,1a,1b,1c,2a,2b\nAnn,1,{line}\n".encode(), WEEK)) == [expected.split()]


@pytest.mark.parametrize(
    ("cell", "status"),
    [("75.70%", "right"), ("76,00 %", "right"), ("0.7570", "review"), ("757", "review"), ("0.7580", "wrong")],
)
def test_what_a_spreadsheet_made_of_a_number(cell, status):
    assert statuses(marked(as_csv(["Q1", "Q2", "Q3"], [cell, *RIGHT[1:]])))[0][0] == status


@pytest.mark.slow
def test_one_row_for_every_variant_earns_no_follow_through():
    assert not any("follow-through" in row for row in statuses(case("same-row.csv")))
    sheets = [Worksheet.generate(1, 1, variant, "prediction", "easy") for variant in range(1, 31)]
    for a, b in [(1, 1), (4, 4), (5, 3), (3, 6), (1000, 1)]:
        rows = [[sheet.variant, f"Beta({a}, {b})", f"{a}/{a + b}"] for sheet in sheets]
        found = statuses(marked(as_csv(["variant", "1a", "1b"], *rows), class_json(sheets)))
        assert not any("follow-through" in row for row in found)


@pytest.mark.parametrize(
    ("shapes", "status"),
    [
        ((8, 3), "follow-through"),
        ((7, 10), "follow-through"),
        ((30, 7), "review"),
        ((1, 1), "review"),
        ((6, 6), "review"),
    ],
)
def test_follow_through_needs_a_believable_slip_and_real_work(shapes, status):
    """The posterior is Beta(7, 5), after 6 successes in 10 trials, or Beta(7, 4) after 6 in 9."""
    counts = "6 of 10" if shapes == (6, 6) else "6 of 9"
    text = f"[[problem]]\ntext = 'x'\nrates = {{ p = '{counts}' }}\npart = [{{ask='posterior(p)'}}, {{ask='mean(p)'}}]"
    data = as_csv(["1a", "1b"], [f"Beta{shapes}", Fraction(shapes[0], sum(shapes))])
    assert statuses(marked(data, class_json([Worksheet.from_text(text)]))) == [["wrong", status]]


@pytest.mark.parametrize(
    ("text", "ask", "cell", "status"),
    [
        ("Hence the posterior is Beta(3,2).", "posterior(p)", "Beta(3, 2)", "review"),
        ("Check whether the mean is 0.6.", "mean(p)", "3/5", "review"),
        ("Show that the mean is above a half.", "mean(p) > 1/2", "yes", "review"),
        ("Find the mean, and say whether the colleague is right.", "mean(p)", "3/5. Yes", "review"),
        ("Find the mean. Explain what it means.", "mean(p)", "0.123", "review"),
        ("Find the mean. Explain what it means.", "mean(p)", "", "blank"),
        ("Say whether the mean is above 1/2.", "mean(p) > 1/2", "yes", "right"),
        ("From the Beta(1, 1) prior and 2 of 3, find the posterior.", "posterior(p)", "Beta(3, 2)", "right"),
        ("A colleague says that it is 0.7. Find the mean. Show your working.", "mean(p)", "3/5", "right"),
    ],
)
def test_a_part_is_judged_whole_or_not_at_all(text, ask, cell, status):
    sheet = Worksheet.from_text(f"[[problem]]\ntext = '{text}'\nrates = {{ p = '2 of 3' }}\nask = '{ask}'")
    assert statuses(marked(as_csv(["name", "Q1"], ["Li", cell]), class_json([sheet]))) == [[status]]
    assert bool(list(demands.notes(sheet.problems))) == (status != "right")


VALUES = [Fraction(53, 70), Fraction(5, 8), Fraction(99, 128)]
HEADINGS = [
    "{}",
    "Q{}",
    "Problem {}: P(X > Y)",
    "Question {} Response",
    "2968485{0}: Problem {0}",
    "{}. Find the value",
]


def as_saved(draw, value, is_workbook, mark):
    """A right answer, typed in one of the usual ways, after a spreadsheet has had it; and the format of its cell."""
    places, shown, way = draw.choice([2, 3, 4]), draw.choice([2, 3, 4, 6]), draw.randrange(6)
    rounded = float(f"{float(value) + 1e-9:.{places}f}")
    if way == 0:
        date = datetime.date(2027, 5, 8) if value == Fraction(5, 8) else None
        return (date, "d-mmm") if date and is_workbook else ("08-May" if date else str(value), "@")
    if is_workbook:
        return [
            (float(f"{float(value):.15g}"), "General"),
            (rounded, f"0.{'0' * shown}"),
            (rounded, draw.choice(["0%", "0.00%", "0.00E+00", "# ?/?", "0"])),
            (round(100 * rounded, 2), '0.0"%"'),
            (f"={value}", "General"),
        ][way - 1]
    texts = (
        f"{float(value):.15g}",
        f"{rounded + 1e-9:.{shown}f}",
        f"{100 * rounded:.2f}%",
        f"{rounded:.3E}",
        str(rounded),
    )
    return texts[way - 1].replace(".", mark), ""


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_right_answer_never_gets_nothing(seed):
    draw = random.Random(seed)
    separator, heading = draw.choice([",", ";", "\t", None]), draw.choice(HEADINGS)
    mark, count = draw.choice(".,") if separator else ".", draw.randint(1, 6)
    columns = [["Name", *(f"Student {k}" for k in range(count))]]
    extras = {
        "Email": "s{}@example.edu",
        "Score": "3 / 3",
        "Duration": "60{}",
        "Timestamp": "10/1/2026 9:0{}",
        "": "{}",
    }
    columns += [[x, *map(extras[x].format, range(count))] for x in draw.sample(list(extras), draw.randint(0, 4))]
    for label, value in enumerate(VALUES, 1):
        columns.append([heading.format(label), *(as_saved(draw, value, not separator, mark) for _ in range(count))])
    draw.shuffle(columns)
    rows = [*draw.choice([[], [["Week 4"]], [["Answers"], []], [["Course", "STAT101"], []]]), *map(list, zip(*columns))]
    rows = [[cell if isinstance(cell, tuple) else (cell, "General") for cell in row] for row in rows]
    if separator:
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([cell for cell, _ in row] for row in rows)
        data = text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))
    else:
        book, file = openpyxl.Workbook(), io.BytesIO()
        for i, row in enumerate(rows, 1):
            for j, (cell, number_format) in enumerate(row, 1):
                book.active.cell(i, j, cell).number_format = number_format
        book.save(file)
        data = file.getvalue()
    found = statuses(marked(data))
    assert len(found) == count and {status for row in found for status in row} <= {"right", "review"}


def test_processes_give_the_same_marks(monkeypatch):
    monkeypatch.setattr("exactbeta.classroom.marking.marker._WORTH_SHARING", 1)
    data = (CASES / "canvas-parts.csv").read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("warnings.warn", lambda *_, **__: None)  # of forking a test run that has threads
        assert mark_class(WEEK, data, processes=2).as_dict() == mark_class(WEEK, data).as_dict()
