import io
import re

import pytest
from pypdf import PdfReader

from exactbeta.web.answering import failure
from exactbeta.web.views.question_menu import EXAMPLES, MENU, REPLAY, TYPED
from tests.web.messages import CALCULATIONS, form, saved, send, soup, text, upload

MARKUP = '<img src=x onerror="1"> & </script>'


def test_the_example_is_that_of_the_notes():
    reply = send("answer", form=form())
    assert "P(X>Y)=53/70≈0.757143" in text(reply, "answer")
    assert "2of3Beta(3,2)" in text(send("table", form=form()), "table")
    assert "9/35+2/7+3/14" in text(send("steps", form=form()), "steps")


@pytest.mark.parametrize(
    "arms",
    [
        {},
        {
            "names": ("Drug A", MARKUP, "3"),
            "data": ("4/6", "update(Beta(1, 1), 1 of 3, 0 of 1)", "SSF"),
            "lower": "1",
            "second": "2",
        },
        {"names": ("B", "E", "P"), "data": ("4/6", "1 of 5", "0 of 1"), "prior": "Beta(2, 2)", "first": "2"},
    ],
    ids=["example", "named", "letters that are also functions"],
)
@pytest.mark.parametrize("key", [key for key in MENU if key != TYPED])
@pytest.mark.slow
def test_every_question_is_answered_derived_and_plotted(key, arms):
    given = form(ask=key, **arms)
    given["patients"] = f"{given['names'][0]} S, {given['names'][1]} F"
    for slot in ("answer", "table", "steps", "plot"):
        shown = soup(send(slot, form=given, patient="1"), slot)
        assert shown.find(["math", "svg"]) and not shown.find(["img", "script"])


@pytest.mark.parametrize("lower", ["", "1"])
@pytest.mark.parametrize("key", [key for key in MENU if key not in (TYPED, REPLAY)])
def test_a_question_keeps_its_value_when_it_is_turned_into_text(key, lower):
    arms = {"data": ("3 of 10", "5 of 10"), "prior": "Beta(4, 36)", "lower": lower}
    chosen, typed = (
        send("answer", form=form(ask=key, **arms)),
        send("answer", form=form(ask=TYPED, copied_ask=key, **arms)),
    )
    assert re.findall(r"[\d.]*\d", text(typed, "answer")) == re.findall(r"[\d.]*\d", text(chosen, "answer"))
    assert send("answer", form=form(ask=TYPED, typed=typed["typed"], lower=lower)) == typed


@pytest.mark.parametrize(
    "names, symbols",
    [
        (("X", "Control"), "X, Control"),
        (("New drug", "old"), "New_drug, old"),
        (("5 mg", "placebo"), "X_1, X_2"),
        (("best", "rest"), "X_1, X_2"),
        (("a b", "a_b"), "X_1, X_2"),
    ],
)
def test_the_arms_keep_their_names_in_the_text_where_they_can(names, symbols):
    reply = send("answer", form=form(ask=TYPED, copied_ask="best", names=names))
    assert reply["typed"].endswith(f"best({symbols})") and "53/70" in text(reply, "answer")


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_is_answered_and_derived(example):
    for slot in ("answer", "steps"):
        assert soup(send(slot, form=form(ask=TYPED, typed=example)), slot).math
    assert "error" not in send("plot", form=form(ask=TYPED, typed=example))


def test_a_plot_sets_an_arms_name_as_a_subscript():
    plot = soup(send("plot", form=form(names=("Control", "New"), ask="difference")), "plot")
    assert "θ_" not in plot.text and "Control" in [x.text for x in plot.select("tspan")]


def test_a_files_columns_and_outcomes_are_offered_even_if_it_cannot_be_read():
    file = upload("a.csv", b"site,colour,result\nA,red,mended\nB,blue,same\nA,blue,mended\n")
    assert "error" in send("file", file=file, form=form())
    menus = soup(send("file_menus", file=file, form=form(), options={"outcome": "result"}), "file-menus")
    assert [x["value"] for x in menus.select("#option-arm option")] == ["", "site", "colour", "result"]
    assert [x["value"] for x in menus.select("[name=success]")] == ["mended", "same"]


@pytest.mark.parametrize(
    "changes, expected",
    [
        ({"ask": "margin", "margin": "-1"}, "=1"),
        ({"ask": "close", "within": "5%"}, "0.102657"),
        ({"ask": "best", "lower": "1"}, "X17/70"),
        ({"ask": "best", "names": ("old", "new"), "lower": "1"}, "new53/70"),
        ({"ask": "posterior", "prior": "Jeffreys"}, "Beta(5/2,3/2)"),
        ({"ask": "posterior", "prior": "Jeffreys'"}, "Beta(5/2,3/2)"),
        ({"ask": "posterior", "prior": "Jeffreys’s prior"}, "Beta(5/2,3/2)"),
        ({"ask": "posterior", "data": ("4 of 6 (67%)", "1/2")}, "Beta(5,3)"),
        ({"ask": "future", "data": ("4 of 6", "0/0"), "count": "10"}, "107/221"),
        ({"ask": "mean", "names": ("only one",), "data": ("4 successes, 2 failures",)}, "5/8"),
        ({"ask": "interval", "data": ("4/6", "1/2")}, "≈0.290421to0.901012"),
        ({"data": ("30,000 of 100,000", "30,000 of 100,000")}, "1/2"),
        ({"ask": "typed", "typed": "summary(update(Beta(2,3), 7 of 10))"}, "8/13"),
    ],
)
def test_answers(changes, expected):
    assert expected in text(send("answer", form=form(**changes)), "answer")


def test_a_large_trial_shows_its_decimal_alone():
    reply = send("answer", form=form(data=("30,100 of 100,000", "30,000 of 100,000")))
    assert "P(X>Y)≈0.687" in text(reply, "answer")


@pytest.mark.parametrize(
    "changes, field, words",
    [
        ({"data": ("2 of 3", "7 of 6")}, "data-1", "cannot exceed"),
        ({"data": ("4 of 6 (40%)", "1 of 3")}, "data-0", "is not 40%"),
        ({"names": ("X",), "data": ("1 of 3",)}, "ask", "two arms"),
        ({"data": ("", "1 of 3")}, "data-0", "Give the counts"),
        ({"data": ("Beta(0, 1)", "1 of 3")}, "data-0", "positive"),
        ({"data": ("Beta(1, 1); Z ~ Beta(2, 2)", "1 of 3")}, "data-0", ""),
        ({"names": ("X", " X ")}, "name-1", "name of its own"),
        ({"prior": "flat-ish"}, "prior", "uniform"),
        ({"ask": "factor", "data": ("2 of 3", "Beta(2, 3)")}, "data-1", "counts"),
        ({"second": "0"}, "second", "different arms"),
        ({"ask": "margin", "margin": "0.1) + (1"}, "margin", "such as 0.1"),
        ({"ask": "interval", "level": "95"}, "level", "level"),
        ({"ask": "future", "least": "1", "count": "2.5"}, "count", "whole number"),
        ({"ask": "typed", "typed": "P(Beta(3,2) >"}, "typed", ""),
        ({"ask": REPLAY, "patients": "X S, Q F"}, "patients", "patient 2, at 'Q F'"),
        ({"ask": REPLAY, "patients": "X S, Y maybe"}, "patients", "Patient 2"),
    ],
)
def test_an_error_names_its_field(changes, field, words):
    error = send("answer", form=form(**changes))["error"]
    assert error["field"] == field and words.lower() in error["message"].lower()


def test_a_distribution_that_was_given_has_nothing_to_derive():
    assert "nothingtoderive" in text(send("steps", form=form(ask=TYPED, typed="X ~ Beta(2, 3)")), "steps")
    assert soup(send("steps", form=form(ask=TYPED, typed="Prior(mean=0.3, size=20)")), "steps").select(".step")


def test_downloads():
    assert r"\documentclass" in saved(send("download", form=form(), format="latex")).decode()
    pdf = send("download", form=form(), format="pdf", method="fisher")
    assert pdf["file"]["name"] == "derivation.pdf"
    assert "Fisher" in "".join(page.extract_text() for page in PdfReader(io.BytesIO(saved(pdf))).pages)
    assert send("steps", form=form(prior="jeffreys"), method="sum")["error"]["field"] == "method"


@pytest.mark.parametrize("patients", ["X success\nY 0, X S", "x s\ny f\nx s", "X,S\nY,F\nX,S\n", "X: S; Y\tF; X S"])
def test_a_trial_patient_by_patient(patients):
    given = form(data=("0 of 0", "0 of 0"), ask=REPLAY, patients=patients)
    shares = [text(send("answer", form=given, patient=str(k)), "answer") for k in range(4)]
    assert all(share in shown for share, shown in zip(["X1/2", "X2/3", "X5/6", "X9/10"], shares))
    assert "lastpatient" in shares[3] and "Patient4" not in shares[3]
    assert "5/36" in text(send("table", form=given, patient="99"), "table")


def test_a_dropped_file_fills_the_arms():
    file = upload("trial.csv", "drug;state\nβ-blocker;better\nβ-blocker;same\nplacebo;same\n".encode("utf-16"))
    error = send("file", form=form(), file=file)["error"]
    assert error["field"] == "file" and "“Outcome column”" in error["message"] and "--" not in error["message"]
    options = {"outcome": "state", "success": ["better"]}
    read = send("file", form=form(), file=file, options=options)["form"]
    assert (read["names"], read["data"]) == (["β-blocker", "placebo"], ["1 of 2", "0 of 1"])
    path = send("file", form=form(ask=REPLAY), file=file, options=options)["form"]
    assert (path["data"], path["patients"]) == (["0 of 0"] * 2, "β-blocker S\nβ-blocker F\nplacebo F")
    assert "50 MB" in send("file", form=form(), file={"name": "big.csv", "size": 10**8})["error"]["message"]


@pytest.mark.parametrize(
    "request_", [{"action": "os.system"}, {"action": "answer", "form": []}, {"action": "answer", "form": {"ask": 1}}]
)
def test_a_request_that_the_page_would_not_send(request_):
    assert "reload the page" in send(**request_)["error"]["message"]


@pytest.mark.parametrize(
    "question, headline",
    [
        ("interval(Beta(1,1), 0.95)", "1/40to39/40"),
        ("interval(Beta(2,1), 0.9)", "≈0.223607to0.974679"),  # the square roots of 0.05 and 0.95
        ("interval(future(Beta(1,1), 9), 0.5)", "2to7"),
    ],
)
def test_an_interval_is_headed_by_its_ends_and_says_if_they_are_rounded(question, headline):
    assert text(send("answer", form=form(ask=TYPED, typed=question)), "answer").startswith(headline + "With")


def test_a_files_error_names_the_pages_own_controls():
    file = upload("a.csv", b"site,colour,result\nA,red,cured\nB,blue,died\nA,blue,cured\n")
    message = send("file", file=file, form=form())["error"]["message"]
    assert "Arm column" in message and "--" not in message and "Trial" not in message


def test_each_arm_is_set_against_a_control():
    given = form(names=("low", "placebo", "high"), data=("4 of 6", "2 of 6", "3 of 4"), ask="best", control="1")
    table = text(send("table", form=given), "table")
    assert "low1/4=" in table and "high7/24≈" in table  # 5/8 − 3/8, and 2/3 − 3/8
    assert "Lift" not in text(send("table", form=given | {"control": ""}), "table")
    assert send("answer", form=given | {"control": "3"})["error"]["field"] == "control"


def test_the_symbol_a_keeps_its_case_in_an_error_and_the_article_does_not():
    assert failure("a has no value")["error"]["message"] == "a has no value."
    assert failure("a Bayes factor needs counts")["error"]["message"] == "A Bayes factor needs counts."


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (b"arm,outcome,k\nA,yes,9\nA,no,1\nB,yes,2\nB,no,8\n", "if so, give a row for each patient"),
        (b"arm,outcome\nA,12\nB,19\n", "holds counts, give a row for each patient"),
        (b"arm,outcome\nA,yes\nB,no\nA,no\nC,NA\n", "remove its rows, and add the arm afterwards"),
    ],
)
def test_a_file_to_step_through_gets_a_remedy_that_would_work(content, remedy):
    message = send("file", form=form(ask=REPLAY), file=upload("trial.csv", content))["error"]["message"]
    assert remedy in message and "Patients column" not in message


def test_an_error_in_the_menus_question_is_not_blamed_on_the_empty_box():
    error = send("answer", form=form(ask=TYPED, copied_ask="interval", level="95"))["error"]
    assert error["message"].startswith("Type a question")


@pytest.mark.parametrize("question, values", CALCULATIONS.items())
def test_a_calculation_is_answered_and_derived_and_a_missing_plot_is_no_error(question, values):
    given = form(ask=TYPED, typed=question)
    for slot in ("answer", "steps"):
        shown = text(send(slot, form=given), slot).replace("(", "").replace(")", "")
        assert all(re.sub("[()]", "", value) in shown for value in values.split(", "))
    assert "error" not in send("plot", form=given)
