"""Random edits in all four views, among reloads, switches of view, Back and Forward. The test keeps its own notes."""

import json
import random
import re
from collections import defaultdict

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from exactbeta.cli import main
from exactbeta.web.views.markup import TONES
from tests.web.conftest import Tab

pytestmark = pytest.mark.slow

COUNTS = ["4 of 6", "1 of 5", "update(Beta(4, 36), 3 of 10)", "Beta(2, 7)", "7 of 6", " 3 of 9 "]
QUESTIONS = {
    "greater": "P(X > Y)",
    "margin": "P(X > Y + {margin})",
    "above": "P(X > {threshold})",
    "interval": "interval(X, {level})",
    "best": "best(X, Y)",
    "typed": "",
}
FORM = {
    "data-0": COUNTS,
    "data-1": COUNTS,
    "prior": ["Beta(1, 1)", "Beta(2, 3)", "Beta(3, 1)", "Beta(2,"],
    "margin": ["0.2", "1/20", "zero"],
    "threshold": ["0.3", "0.45", ""],
    "level": ["0.9", "0.5"],
    "typed": ["mean(Beta(2, 9))", "P(Beta(4,2) > Beta(2,3) + 1/10)", "P(Beta(3,2) > & #%"],
}
TEXTS = {
    "compare": FORM,
    "check": FORM | {"working": ["B(5,4) = 1/280\n\n  so a+b & more ", "½ 😀"], "final": ["53/70", "0.3", "?"]},
    "practise": {"box-0": ["Beta(3, 2)", "0.4", "half typed ("], "box-1": ["1/3", "line one\nline two"]},
    "sheets": {"variants": ["12", "none", ""], "seed": ["7", "x"], "heading": ["Week 4 & 5", " "]},
}


class Notes:
    """What the user has typed, and where they have been."""

    def __init__(self):
        self.typed = {"data-0": "2 of 3", "data-1": "1 of 3", "prior": "Beta(1, 1)", "ask": "greater"}
        self.typed |= {"margin": "0.1", "threshold": "0.5", "level": "0.95"}
        self.by_problem = defaultdict(lambda: {"box-0": "", "box-1": ""})
        self.hints = defaultdict(int)
        self.lower = False
        self.places, self.at = [("compare", 1)], 0

    @property
    def place(self):
        return self.places[self.at]

    @property
    def texts(self):
        view, problem = self.place
        return self.by_problem[problem] if view == "practise" else self.typed

    def go(self, view, problem):
        self.places[self.at + 1 :] = [(view, problem)]
        self.at += 1

    def question(self):
        typed = self.typed
        if typed["ask"] == "typed":
            return typed["typed"]
        arms = (x if "(" in x else f"update({typed['prior']}, {x.strip()})" for x in (typed["data-0"], typed["data-1"]))
        asked = "P(X < Y)" if self.lower and typed["ask"] == "best" else QUESTIONS[typed["ask"]].format(**typed)
        return "X ~ {}, Y ~ {}; ".format(*arms) + asked


def edit(page, notes, draw):
    view, problem = notes.place
    if view in ("compare", "check") and draw.random() < 0.3:
        page.select_option("#ask", ask := draw.choice(list(QUESTIONS)))
        notes.typed["ask"] = ask
        if ask == "typed" and "typed" not in notes.typed:
            page.fill("#typed", notes.typed.setdefault("typed", FORM["typed"][0]))
    elif view in ("compare", "check") and draw.random() < 0.15:
        notes.lower = not notes.lower
        page.set_checked("#lower", notes.lower)
    elif view == "practise" and draw.random() < 0.25:
        page.click("#another")
        notes.go(view, problem + 1)
    elif view == "practise" and not notes.hints[problem] and draw.random() < 0.5:
        page.locator(".give-hint").first.click()
        notes.hints[problem] = 1
    else:
        field = draw.choice([x for x in TEXTS[view] if view == "practise" or page.is_visible(f"#{x}")])
        notes.texts[field] = draw.choice(TEXTS[view][field])
        page.fill(f"#{field}", notes.texts[field])


def move(page, notes, draw):
    way = draw.choice(["reload", "view", "view", "back", "forward"])
    if way == "reload":
        page.reload()
    elif way == "back" and notes.at:
        page.go_back()
        notes.at -= 1
    elif way == "forward" and notes.at + 1 < len(notes.places):
        page.go_forward()
        notes.at += 1
    else:
        view = draw.choice([view for view in TEXTS if view != notes.place[0]])
        page.click(f"nav [data-view={view}]")
        notes.go(view, notes.place[1])


def assert_nothing_is_lost(page, notes):
    view, problem = notes.place
    expect(page.locator(f"#{view}")).to_be_visible()
    if view == "practise":
        expect(page.locator("#exercise-title")).to_have_text(f"Problem {problem}")
        page.wait_for_selector("#box-1")
        assert page.locator(".hint-given:visible").count() == notes.hints[problem]
    wanted = {field: text for field, text in notes.texts.items() if field in TEXTS[view]}
    shown = page.evaluate("ids => ids.map((id) => document.getElementById(id).value)", list(wanted))
    assert dict(zip(wanted, shown)) == wanted
    if view in ("compare", "check"):
        assert (page.input_value("#ask"), page.is_checked("#lower")) == (notes.typed["ask"], notes.lower)


def assert_the_command_agrees(page, notes):
    printed = CliRunner().invoke(main, ["calc", notes.question(), "--digits", "6", "--json"])
    shown = page.locator("#answer").text_content()
    if printed.exit_code or (notes.typed["ask"] != "typed" and notes.typed["prior"] == "Beta(2,"):
        assert not shown and page.locator("#answer-error").is_visible()
        return 0
    values = re.findall(r'"decimal": "([^"]+)"', json.dumps(json.loads(printed.stdout)))
    assert values and set(map(float, values)) <= set(
        map(float, re.findall(r"(?<=[=≈o]) ?(0\.\d+)", shown.replace("\xa0", " ")))
    )
    return 1


def assert_the_verdict_agrees(page, notes):
    answer, working = notes.typed.get("final"), notes.typed.get("working")
    given = [*(["--answer", answer] if answer else []), *(["--working", "-"] if working else [])]
    arm = ["--arm", "X"] if notes.typed["ask"] == "best" and not notes.lower else []
    printed = CliRunner().invoke(main, ["check", notes.question(), "--json", *arm, *given], input=working)
    if not given or printed.exit_code == 2 or (notes.typed["ask"] != "typed" and notes.typed["prior"] == "Beta(2,"):
        assert not page.locator("#verdict .judged").count()
        return
    verdict = json.loads(printed.stdout)
    assert page.locator("#verdict .judged").get_attribute("class") == f"judged {TONES[verdict['correct']]}"
    if working:
        shown = [line.get_attribute("data-status") for line in page.locator(".lines li").all()]
        assert shown == [line["status"] for line in verdict["lines"]]


@pytest.mark.parametrize("host, seed, edits", [("server", 1, 40), ("server", 2, 40), ("site", 3, 20)])
def test_random_edits(request, browser, host, seed, edits):
    tab = Tab(browser, request.getfixturevalue("server") if host == "server" else request.getfixturevalue("site")[0])
    request.addfinalizer(tab.page.context.close)
    draw, notes, page = random.Random(seed), Notes(), tab.visit(prior="Beta(1, 1)")
    agreed = 0
    for _ in range(edits):
        edit(page, notes, draw)
        move(page, notes, draw)  # at once, with no time for an answer or a timer
        assert_nothing_is_lost(page, notes)
        if notes.place[0] == "compare":
            page.wait_for_selector("#answer:not([aria-busy])", state="attached")
            agreed += assert_the_command_agrees(page, notes)
        elif notes.place[0] == "check":
            page.wait_for_selector("#verdict:not([aria-busy])", state="attached")
            assert_the_verdict_agrees(page, notes)
    assert agreed and {view for view, _ in notes.places} == set(TEXTS) and not tab.faults


def test_the_address_opens_the_same_form_in_another_tab(new_tab, browser):
    page = new_tab.visit()
    page.fill("#data-0", "update(Beta(4, 36), 3 of 10)")
    page.fill("#data-1", "5 of 10")
    page.wait_for_url("**5%20of%2010")
    with browser.new_context() as context:
        (other := context.new_page()).goto(page.url)
        other.fill("#data-1", "6 of 10")
        expect(other.locator("#answer")).to_contain_text("0.000956")


def test_a_reload_that_overtakes_the_address_loses_nothing(new_tab):
    page = new_tab.visit(working="old")
    page.fill("#working", "new")
    expect(page).to_have_url(re.compile("working=new$"))
    page.evaluate("history.replaceState(null, '', '#working=old')")  # as Chromium then leaves the entry
    page.reload()
    expect(page.locator("#working")).to_have_value("new")


def test_a_choice_stays_with_its_arm(new_tab):
    page = new_tab.visit(names=list("WYZ"), data=["0 of 9", "1 of 3", "2 of 3"], first="2", second="1")
    page.get_by_label("Remove arm 1").click()
    expect(new_tab.settled().locator("#answer")).to_contain_text("0.757143")
    page = new_tab.visit(ask="best", working="", answer="17/70")
    page.select_option("#whose", label="Y")
    page.fill("#name-1", "Placebo")
    expect(new_tab.settled().locator("#whose :checked")).to_have_text("Placebo")
    expect(page.locator(".judged.right")).to_be_visible()


def test_typing_a_question_keeps_its_direction_and_the_patients_are_kept(new_tab):
    page = new_tab.visit(ask="replay", lower="1")
    page.fill("#patients", "Y S")
    for ask in ("best", "typed"):
        page.select_option("#ask", ask)
    expect(page.locator("#typed")).to_have_value(re.compile(r"best\(X, Y\)"))
    expect(page.locator("#answer").get_by_role("row", name="X")).to_contain_text("0.242857")
    page.select_option("#ask", "replay")
    expect(page.locator("#patients")).to_have_value("Y S")


def test_the_question_of_a_link_is_the_one_that_is_turned_into_text(new_tab):
    page = new_tab.visit(ask="mean")
    page.select_option("#ask", "typed")
    expect(page.locator("#typed")).to_have_value(re.compile(r"mean\(X\)"))


def test_a_file_keeps_the_question_and_back_returns_to_what_was_typed(new_tab):
    page = new_tab.visit(ask="margin", margin="0", control="1", data=["9 of 9", "0 of 9"])
    rows = b"arm,successes,trials\nX,2,3\nY,1,3\n"
    page.set_input_files("#file", {"name": "t.csv", "mimeType": "text/csv", "buffer": rows})
    expect(page.locator("#answer")).to_contain_text("0.757143")
    page.reload()
    expect(page.locator("#notes")).to_contain_text("t.csv")
    assert [page.input_value(field) for field in ("#ask", "#control")] == ["margin", ""]
    page.go_back()
    expect(page.locator("#data-0")).to_have_value("9 of 9")
