"""The Check view, without a browser."""

import json

import pytest

from tests.web.messages import CALCULATIONS, form, send, soup, text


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
    for line, label in (("mean = 3/(3+2) = 3/5", "mean"), ("mean of X = 0.6", "mean of")):
        assert soup(send("check", form=form(ask="mean"), working=line), "verdict").select_one(".words").text == label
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


@pytest.mark.parametrize("question, right", CALCULATIONS.items())
def test_a_calculation_is_checked(question, right):
    for answer, tone in ((right, "right"), (", ".join("1/7" for _ in right.split(",")), "wrong")):
        reply = send("check", form=form(ask="typed", typed=question), answer=answer)
        assert soup(reply, "verdict").select(f".judged.{tone}") and "find" in text(reply, "asked").lower()


def test_one_of_several_answers_can_be_chosen():
    given = form(ask="typed", typed="X ~ update(Beta(1,1), 2 of 3); posterior(X), mean(X)")
    for whose, answer in (("answer-1", "Beta(3, 2)"), ("answer-2", "0.6")):
        reply = send("check", form=given, whose=whose, answer=answer)
        assert soup(reply, "verdict").select(".judged.right") and len(soup(reply, "whose").select("option")) == 2


def menu(question, whose=""):
    reply = send("check", form=form(ask="typed", typed=f"X ~ Beta(3,2); {question}"), whose=whose)
    return [option.text for option in soup(reply, "whose").select("option")], text(reply, "asked")


def test_the_menu_says_what_each_answer_is():
    labels = ["All the answers", "1. The posterior mean of X", "2. The posterior standard deviation of X"]
    assert menu("mean(X), sd(X)")[0] == labels


def test_the_arm_chosen_for_an_earlier_question_does_not_choose_an_answer():
    assert menu("mean(X), sd(X)", whose="1") == menu("mean(X), sd(X)", whose="all")


def test_a_table_does_not_stop_the_other_answers_from_being_checked():
    labels, asked = menu("summary(X), mean(X), sd(X)")
    assert [label[0] for label in labels] == ["2", "3"] and "mean" in asked
    assert "table" in send("check", form=form(ask="typed", typed="summary(Beta(3,2))"))["error"]["message"]
