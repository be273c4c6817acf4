"""Tables as other programs write them. A slash ends a row. Arm A has 4 successes in 6, and arm B 2 in 7."""

import io
import random

import openpyxl
import pandas as pd
import pytest

from exactbeta import ExactBetaError, Trial
from exactbeta.reading.counting import count_bytes, count_rows
from exactbeta.reading.files.grid import read_grids
from exactbeta.reading.layouts.options import Options
from exactbeta.reading.values.counts import read_count

TRUE = {"A": (4, 6), "B": (2, 7)}
PEOPLE = [(arm, int(i < s)) for arm, (s, n) in TRUE.items() for i in range(n)]
FRAME = pd.DataFrame(PEOPLE, columns=["arm", "outcome"])
LONG = "A,yes,4/A,no,2/B,yes,2/B,no,5"
SITES = "site,arm,successes,trials/"


def people(header, row, yes="yes", no="no"):
    return "/".join([header, *(row.format(arm=arm, y=yes if y else no, i=i) for i, (arm, y) in enumerate(PEOPLE, 1))])


def read(content, higher_is_better=True, **options):
    data = content if isinstance(content, bytes) else content.replace("/", "\n").encode()
    return count_bytes(data, "data", Options.of(options, higher_is_better))


def pairs(counted):
    return {name: (sides["successes"], sum(sides.values())) for name, sides in counted.counts.items()}


READ = {
    "write.table": people('"arm" "outcome"', '"{i}" "{arm}" "{y}"'),
    "write.table, counts": "successes failures/A 4 2/B 2 5",
    "printed frame": "  arm successes trials/1   A         4      6/2   B         2      7",
    "write.csv of a table": '"","arm","outcome","Freq"/"1","A","no",2/"2","B","no",5/"3","A","yes",4/"4","B","yes",2',
    "addmargins": '"","no","yes","Sum"/"A",2,4,6/"B",5,2,7/"Sum",7,6,13',
    "to_csv": FRAME.to_csv(),
    "to_csv, shuffled": FRAME.sample(frac=1, random_state=1).to_csv(),
    "value_counts": FRAME.value_counts().to_csv(),
    "crosstab": pd.crosstab(FRAME.arm, FRAME.outcome, margins=True).to_csv(),
    "markdown": "| arm | successes | trials |/|:---|---:|---:|/| A | 4 | 6 |/| B | 2 | 7 |",
    "fenced": "```csv/arm,successes,trials/A,4,6/B,2,7/```",
    "export": "# ----/# Test 7, all users/From,2025/To,2026/By,Ann/Rows,2//variant,users,conversions/A,6,4/B,7,2",
    "wide title": "Trial of A, B, and nothing else, 2025/arm,successes,trials/A,4,6/B,2,7",
    "title as wide": "Results, week 4/" + people("arm,outcome", "{arm},{y}"),
    "comma titles": "Leeds, UK/May, 2025/By Ann, Bo/Draft, v2/arm;successes;trials/A;4;6/B;2;7",
    "group names": "Design,Results,Results/arm,successes,trials/A,4,6/B,2,7",
    "units": "arm,successes,trials/,(n),(n)/A,4,6/B,2,7",
    "dashes for units": "arm,successes,trials/,-,-/A,4,6/B,2,7",
    "title in three words": "Week 4 results/arm, successes, trials/A, 4, 6/B, 2, 7",
    "spaces and decimal commas": "arm successes trials rate/A 4 6 0,67/B 2 7 0,29",
    "numbered by SAS": people("Obs arm outcome", "{i} {arm} {y}"),
    "pivot table": "Count of id,Column Labels,,/Row Labels,no,yes,Grand Total/A,2,4,6/B,5,2,7/Grand Total,7,6,13",
    "sep line": "sep=;/arm;successes;trials;rate/A;4;6;0,67/B;2;7;0,29",
    "margin of cells": ",,,/,Results,,/,arm,successes,trials/,A,4,6/,B,2,7/,,,/,Source: the ward,,",
    "commented header": "# arm,successes,trials/A,4,6/B,2,7",
    "numbered with #": people("#,arm,outcome", "#{i},{arm},{y}"),
    "joined files": people("arm,outcome", "{arm},{y}").replace("/B,yes", "/arm,outcome/B,yes", 1),
    "heading among values": people("arm,success", "{arm},{y}", "success", "failure"),
    "footnote": people("arm,outcome", "{arm},{y}") + "//Data to 1 May",
    "patients' total": people("id,arm,outcome", "{i},{arm},{y}", 1, 0) + "/Total,,6",
    "patients' total arm": people("arm,outcome", "{arm},{y}", 1, 0) + "/Total,6",
    "total first": "arm,successes,trials/Overall,6,13/A,4,6/B,2,7",
    "total unnamed": "arm,successes,trials/A,4,6/B,2,7/,6,13",
    "total column": "arm,successes,failures,total/A,4,2,6/B,2,5,7/Total,6,7,13",
    "subtotals by site": SITES + "E,A,1,2/E,B,1,3/E Total,,2,5/W,A,3,4/W,B,1,4/W Total,,4,8/Grand Total,,6,13",
    "subtotals by arm": SITES + "E,A,1,2/W,A,3,4/,A Total,4,6/E,B,2,7/,B Total,2,7/,Grand Total,6,13",
    "all margins": SITES + "E,A,1,2/W,A,3,4/All,A,4,6/E,B,2,7/All,B,2,7/E,All,3,9/W,All,3,4/All,All,6,13",
    "long with totals": "arm,outcome,n/A,yes,4/A,no,2/A,Total,6/B,yes,2/B,no,5/B,Total,7/Total,yes,6/Total,no,7",
    "long with margins": f"arm,outcome,Freq/{LONG}/Sum,yes,6/Sum,no,7/A,Sum,6/B,Sum,7/Sum,Sum,13",
    "long with shares": "arm,outcome,count,share/A,yes,4,0.67/A,no,2,0.33/B,yes,2,0.29/B,no,5,0.71",
    "long with percentages": "arm,outcome,n,pct/A,yes,4,67/A,no,2,33/B,yes,2,29/B,no,5,71",
    "SPSS": people("ID;Group;Response", "{i};{arm};{y}", "1,00", ",00"),
    "average": "arm,successes,trials/A,4,6/B,2,7/Average,3,7",
    "average with decimals": "arm,successes,trials/A,4,6/B,2,7/Mean,3,6.5",
    "average and total": "arm,successes,trials/A,4,6/B,2,7/Mittelwert,3,6/Total,6,13",
    "averages of sites": SITES + "E,A,1,2/W,A,3,4/Average,A,2,3/E,B,1,3/W,B,1,4/Average,B,1,4",
    "long with averages": f"arm,outcome,n/{LONG}/Average,yes,3/Average,no,4",
    "one segment": "segment,arm,successes,trials/All users,A,4,6/All users,B,2,7",
    "leukaemia": "type,arm,successes,trials/ALL,A,1,2/AML,A,3,4/ALL,B,1,3/AML,B,1,4",
}


@pytest.mark.parametrize("layout", READ)
def test_layouts_that_are_read(layout):
    assert pairs(read(READ[layout])) == TRUE


@pytest.mark.parametrize(
    ("content", "answer", "other"),
    [
        (f"arm,outcome,k/{LONG}", {"trials": "k"}, {"ignore": "k"}),
        (FRAME.groupby(["arm", "outcome"]).size().to_csv(), {"trials": "0"}, {"ignore": "0"}),
        (f"arm,outcome,/{LONG}", {"trials": "column 3"}, {"ignore": "column 3"}),
        ("arm,outcome,wt/A,1,3/A,0,1/B,1,1/B,0,2/A,1,1/A,0,1/B,1,1/B,0,3", {"trials": "wt"}, {"ignore": "wt"}),
        ("z,arm,y,k/1,A,1,3/1,A,0,2/1,B,1,2/1,B,0,1/2,A,1,1/2,B,0,4", {"trials": "k"}, {"ignore": "k"}),
        ("arm,outcome,k/A,1,1/A,1,3/A,0,2/B,1,2/B,0,2/B,0,2/B,0,1", {"trials": "k"}, {"ignore": "k"}),
        ("arm,successes,trials/A,4,6/Average,3,6/B,2,7", {"totals": True}, {"totals": False}),
        ("arm,successes,trials/A,4,6/B,2,7/Max,4,7", {"totals": True}, {"totals": False}),
        (people("arm,outcome", "{arm},{y}", 1, 0) + "/Median,0", {"totals": True}, {"totals": False}),
        (SITES + "All users,A,9,30/All users,B,8,31/E,A,4,6/E,B,2,7", {"totals": True}, {"totals": False}),
        ("arm,success,n/A,1,4/A,0,2/B,1,2/B,0,5", {"outcome": "success", "trials": "n"}, {"ignore": "n"}),
        ("arm,successes,trials/A,4,6/B,2,7/Both,6,13", {"totals": True}, {"totals": False}),
        ("arm,successes,trials/A,4,6/B,2,7/Total,6,12", {"totals": True}, {"totals": False}),
        ("arm,successes,trials/A,4,6/B,2,7/All,6,12", {"totals": True}, {"totals": False}),
        (f"arm,outcome,n/{LONG}/Yhteensä,yes,6/Yhteensä,no,7", {"totals": True}, {"totals": False}),
        (SITES + "E,A,1,2/W,A,3,4/UK,A,4,6/E,B,1,3/W,B,1,4/UK,B,2,7", {"totals": True}, {"totals": False}),
        (
            SITES + "E,A,1,2/E,B,1,3/E,Ost,2,5/W,A,3,4/W,B,1,4/W,We,4,8/,Al,6,13",
            {"totals": True},
            {"totals": False},
        ),
        ("arm,successes,trials/A,1,2/A,3,4/A,4,6/B,1,3/B,1,4/B,2,7", {"totals": True}, {"totals": False}),
        (people("arm,outcome", "{arm},{y}", "yes", "-"), {"failure": "-"}, {"success": "yes", "failure": "no"}),
        (people("arm,outcome", "{arm},{y}", "1", ""), {"failure": ""}, {"success": 1, "failure": 0}),
    ],
)
def test_a_doubt_is_a_question_with_two_answers(content, answer, other):
    with pytest.raises(ExactBetaError) as raised:
        read(content)
    assert all(f"{name}=" in str(raised.value) for name in answer | other)
    assert pairs(read(content, **answer)) == TRUE != pairs(read(content, **other))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A,4,6/B,2,7/C,1,3", "header may be missing"),
        ("rx,status/drug,success/placebo,failure/other,failure", "header|which column"),
        ("P1,treatment,success/P2,control,failure/P3,treatment,failure", "could be the header or a patient"),
        ("A,1,2/arm,successes,trials/A,3,4/B,2,7", "header"),
        ("variant,A,B/visitors,6,7/conversions,4,2", "arms seem to be in columns.*--arm A="),
        ("A,B/1,0/0,0/1,1", "if each arm has a column"),
        ("arm,successes,trials/A,4,6,10/B,2,7,12", "more cells than the header"),
        ("arm successes trials/Drug A 4 6/B 2 7/C 1 2", "put quotes round a name"),
        ("arm successes trials/Low dose 4 6/High dose 2 7/No drug 1 2", "put quotes round"),
        ("arm,successes,trials/A,4,6/B,2,7/C,,", "row 4: 'successes' is empty; write 0"),
        ("arm,no,yes,maybe/A,2,4,1/B,5,2,1", "'maybe' may count patients with a third outcome"),
        ("arm,outcome,wt/A,yes,1.5/A,no,12.2/B,yes,8.1/B,no,9.3", "'wt' may count"),
        ("y,100,drug/n,103,A/y,106,B/n,109,A/y,112,B", "could be the header or a patient"),
        (SITES + "E,A,4,6/W,A,0,0/UK,A,4,6/E,B,0,0/W,B,2,7/UK,B,2,7", "row 4.*equals the sum"),
        (FRAME.groupby("arm").value_counts(normalize=True).to_csv(), "'proportion' holds shares"),
        ("arm,outcome,percent/A,yes,67%/A,no,33%/B,yes,29%/B,no,71%", "'percent' holds shares"),
        ("arm,outcome,n (%)/A,yes,4 (67)/A,no,2 (33)/B,yes,2 (29)/B,no,5 (71)", "must be a whole number"),
        ("arm,outcome,No. (%)/A,yes,4 (67)/A,no,2 (33)/B,yes,2 (29)/B,no,5 (71)", "may count"),
        ("arm,outcome\nA,1\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("arm,y,n/A,1,20/A,0,25/B,0,10/B,1,12", "'n' may count"),
        ("variant,converted,total/A,1,9.99/B,0,0", "if each row is one patient, choose outcome="),
        ("arm,successes,trials/A,4,6/B,2,7/C;1;5", "row 4"),
        ('arm,outcome,note/A,yes,"/B,no,"/A,no,/B,yes,', "a quote in row 2"),
        ("arm;successes;trials/A;4,000;6,000/B;2,000;7,000", "thousands or a decimal"),
        ("arm;successes;trials/A;4.000;6.000/B;2.000;7.000", "thousands or a decimal"),
        ("arm,metric,conversions,users/A,click,4,6/A,buy,1,6/B,click,2,7/B,buy,0,7", "may count the same patients"),
        ("arm,outcome/A,S/A,T/B,S/B,T", "may be opposite outcomes"),
        ("arm,outcome,n,total/A,yes,4,6/A,no,2,6/B,yes,2,7/B,no,5,7", "'n' or 'total' may count"),
        ("arm,outcome,outcome/A,1,0/B,0,1", "'column 2' and 'column 3'"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.xls file"),
        (b"$FL2\0\0\0\2", "not a text file"),
    ],
)
def test_what_is_not_read_is_named(content, message):
    with pytest.raises(ExactBetaError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["Total knee", "All", "Sum"])
def test_an_arm_is_not_a_total_by_its_name(name):
    assert pairs(read(f"arm,successes,trials/A,4,6/B,2,7/{name},3,7")) == TRUE | {name: (3, 7)}


def test_failures_alone_do_not_turn_the_direction_round_twice():
    with pytest.raises(ExactBetaError, match="if fewer 'failures' are better"):
        read("arm,failures,n/A,2,6/B,5,7", higher_is_better=False)
    assert pairs(read("arm,failures,n/A,2,6/B,5,7", higher_is_better=False, failures="failures")) == TRUE


@pytest.mark.parametrize("heading", ["Age (years)", "dose_mg", "year", "id", "patient", "subject_id"])
def test_a_count_under_the_heading_of_what_was_counted_is_asked_about(heading):
    frame = FRAME.assign(**{heading: FRAME.index})
    sites = pd.concat([frame.assign(site="East"), frame[1:].assign(site="West")])
    counted = frame.groupby(["arm", "outcome"]).count().reset_index()
    layouts = counted, counted.sort_values(heading), counted.iloc[:, ::-1]
    for table in (*layouts, sites.groupby(["site", "arm", "outcome"]).count()):
        with pytest.raises(ExactBetaError, match="may count the patients"):
            count_rows(table, Options())
    assert pairs(count_rows(counted, Options(trials=heading))) == pairs(count_rows(frame, Options())) == TRUE
    assert pairs(count_rows(counted, Options(ignore=(heading,)))) == {"A": (1, 2), "B": (1, 2)}


def test_a_numbering_or_a_dose_beside_a_frequency_is_no_count():
    assert pairs(read("id,arm,outcome/3,A,1/1,A,0/4,B,1/2,B,0")) == {"A": (1, 2), "B": (1, 2)}
    assert pairs(read("arm,dose,outcome,Freq/A,10,yes,4/A,10,no,2/B,20,yes,2/B,20,no,5")) == TRUE


@pytest.mark.parametrize("heading", ["k", "wt", "size", "人数", "visits", "n per site"])
@pytest.mark.parametrize("label", [None, "batch", "date"])
def test_counts_in_uneven_batches_are_never_one_patient_each(heading, label):
    rng = random.Random(heading)
    for _ in range(30):
        most = rng.choice([5, 20, 400])
        cells = [(arm, y) for arm in "AB" for y in ("yes", "no") for _ in range(rng.randint(1, 9))]
        frame = pd.DataFrame([(*cell, rng.randint(1, most)) for cell in cells], columns=["arm", "outcome", heading])
        if label:
            frame.insert(0, label, [f"2025-03-{rng.randint(1, 28):02}" for _ in cells])
        with pytest.raises(ExactBetaError, match=f"'{heading}' may count"):
            read(frame.to_csv(index=False))


@pytest.mark.parametrize("size", [24, 50, 400])
@pytest.mark.parametrize(
    "columns",
    [
        {"sbp": (90, 190)},
        {"Pain at 6h": (0, 10)},
        {"weight": (48, 120)},
        {"Größe": (150, 200)},
        {"sex": (1, 2), "stage": (1, 4)},
        {"age": (18, 90), "karno": (10, 99)},
        {"user_id": (1, 10**6), "sessions": (1, 30)},
    ],
    ids=str,
)
def test_what_is_measured_on_patients_is_not_asked_about(columns, size):
    rng = random.Random(size)
    frame = pd.DataFrame([("AB"[i % 2], int(rng.random() < 0.3)) for i in range(size)], columns=["arm", "outcome"])
    for heading, span in columns.items():
        frame[heading] = [rng.randint(*span) for _ in range(size)]
    assert pairs(read(frame.to_csv())) == {arm: (own.outcome.sum(), size // 2) for arm, own in frame.groupby("arm")}


def test_levels_are_not_summaries():
    assert pairs(read("risk,arm,successes,trials/Low,A,1,1/Average,A,3,4/High,A,0,1/Low,B,2,7")) == TRUE
    assert read(READ["average"]).notes[-1] == "Rows left out as summaries: 4 ('Average, 3, 7')."


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (people("", "{arm},{y}"), {"arm": "column 1", "outcome": "column 2"}),
        (people("", "{arm},{y}"), {"arm": "A", "outcome": "yes"}),
        (people("", "{arm},{y}", "well", "ill"), {"arm": "column 1", "outcome": "column 2", "success": "well"}),
        ("A,4,6/B,2,7/C,1,3", {"arm": "column 1", "successes": "column 2", "trials": "column 3"}),
    ],
)
def test_naming_columns_does_not_make_data_a_header(content, options):
    with pytest.raises(ExactBetaError, match="add a header"):
        read(content, **options)
    assert pairs(read(people("Gruppe,Erfolg", "{arm},{y}"), arm="column 1", outcome="column 2")) == TRUE


def test_a_frame_whose_values_are_its_headings():
    frame = {"treatment": ["treatment", "treatment", "control"], "success": ["success", "failure", "success"]}
    with pytest.raises(ExactBetaError, match="if it is a patient, name the columns"):
        Trial.from_rows(frame)
    named = Options.of({"arm": "treatment", "outcome": "success"}, True)
    assert pairs(count_rows(frame, named)) == {"treatment": (1, 2), "control": (1, 1)}


def test_equal_arms_are_not_totals():
    assert len(read("arm,successes,trials/A,4,6/B,4,6/C,0,0").counts) == 3


def test_a_frequency_is_not_ignored_when_the_outcome_is_named():
    with pytest.raises(ExactBetaError, match="'size' may count"):
        read(f"arm,state,size/{LONG}", outcome="state", success="yes")
    with pytest.raises(ExactBetaError, match="'freq' may say how often"):
        read("arm,successes,trials,freq/A,2,3,2/B,2,7,1", trials="trials")


def test_repeated_visits_with_values_like_the_headings():
    """The shape of R's bacteria data, where the outcome is headed y and is y or n."""
    rng = random.Random(1)
    rows = [
        (rng.choice("yyn"), "pa"[child % 3 > 0], week, f"X{child}", ("placebo", "drug", "drug+")[child % 3])
        for child in range(50)
        for week in (0, 2, 4, 6, 11)
        if rng.random() < 0.9
    ]
    frame = pd.DataFrame(rows, columns=["y", "ap", "week", "ID", "trt"])
    true = {arm: ((own.y == "y").sum(), len(own)) for arm, own in frame.groupby("trt")}
    for saved in (frame, frame.rename(columns={"week": "k"})):
        assert pairs(read(saved.to_csv())) == pairs(read(saved.to_csv(index=False))) == true


def test_the_notes_account_for_every_row_and_column():
    text = "Week 4/site,arm,deaths,n,rate/E,A,4,6,0.7/# checked, twice/E,B,2,7,0.3/Total,,6,13,/Source: ward"
    assert read(text, higher_is_better=False).notes == (
        "Read 2 rows, one per arm.",
        "The arms are in 'arm'.",
        "The events are in 'deaths' and the trials in 'n'.",
        "Columns left out: 'site' and 'rate'.",
        "Rows left out above the header: 1 ('Week 4').",
        "Rows left out as comments or rules: 4 ('# checked, twice').",
        "Rows left out under the table: 7 ('Source: ward').",
        "Rows left out as totals: 6 ('Total, 6, 13').",
    )
    notes = read(people("arm,died", "{arm},{y}"), higher_is_better=False).notes
    assert notes[0] == "Read 13 rows, one per patient."
    assert notes[2] == "In 'died', 'yes' is an event and 'no' is no event."


@pytest.mark.parametrize(
    ("text", "count"), [("1,000.000", 1000), ("1.000,0", 1000), ("1.204,00", 1204), ("1.000.000", 10**6)]
)
def test_thousands_with_a_decimal_part(text, count):
    assert read_count(text, "n") == count


def test_frames_are_accounted_for_as_files_are():
    crossed = pd.crosstab(FRAME.arm, FRAME.outcome, margins=True)
    unnamed = pd.DataFrame({"successes": [4, 2], "trials": [6, 7]}, index=["A", "B"])
    for table in (FRAME.value_counts(), crossed, unnamed, FRAME.set_index("arm", drop=False)):
        assert pairs(count_rows(table, Options())) == TRUE
    rows = FRAME.to_dict("records")
    assert "Columns left out: 'note'." in Trial.from_rows([*rows, {"arm": "A", "outcome": 1, "note": "late"}]).notes
    with pytest.raises(ExactBetaError, match="'n' may count"):
        Trial.from_rows([*rows * 300, {"arm": "A", "outcome": 1, "n": 40}])


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    for cells in merged:
        page.merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_workbooks():
    day = pd.Timestamp("2025-03-01").to_pydatetime()
    rows = [["Ward 3"], ["arm", "day", "successes", "trials"], ["A", day, 1, 2.0], [None, day, 3, 4], ["B", day, 2, 7]]
    book = workbook(["A1:D1", "A3:A4"], Notes=[["Typed by Ann"]], Data=[*rows, ["Total", None, "=SUM(C3:C5)", "=D3"]])
    assert pairs(read(book)) == TRUE and "Sheets left out: 'Notes'." in read(book).notes
    assert list(read_grids(book, "book", "data")[0].rows())[3] == ["A", "2025-03-01", "3", "4"]
    flags = [["arm", "outcome"], *([arm, bool(y)] for arm, y in PEOPLE)]
    two = workbook(May=flags[:-1], June=flags)
    assert pairs(read(two, sheet="June")) == TRUE
    for book, options, message in [
        (two, {}, "which sheet.*May, June"),
        (two, {"sheet": "July"}, "no sheet 'July'"),
        (two[:200], {}, "sound .xlsx"),
        (workbook(Data=[*rows[:3], ["B", day, "=1+1", 7]]), {}, "formula with no saved value"),
        (workbook(Data=[]), {}, "empty"),
    ]:
        with pytest.raises(ExactBetaError, match=message):
            read(book, **options)
