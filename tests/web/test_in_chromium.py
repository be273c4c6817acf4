"""The four views in a real browser, through `serve` and through a built site."""

import io
import json
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from exactbeta.cli import main
from exactbeta.model.question_text import read_question
from exactbeta.web.hosting import pins
from tests.web.conftest import QUESTIONS, Tab

pytestmark = pytest.mark.slow

WORKING = "B(5,4) = \\frac{1}{280}\nB(6,3) = 1/186 <img src=x>"
REFERENCE = json.loads((Path(__file__).parents[1] / "core" / "reference.json").read_text())


def downloaded(page, control):
    with page.expect_download() as download:
        page.get_by_role("button", name=control).click()
    return download.value.path()


def dropped(page, name, content):
    """What a drop of this file carries."""
    carry = """([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      return dataTransfer;
    }"""
    return page.evaluate_handle(carry, [name, list(content)])


def test_compare_follows_typing_and_keeps_what_is_not_valid(tab):
    page = tab.visit()
    answer, counts = page.locator("#answer"), page.get_by_label("Counts or distribution of arm 1")
    expect(answer).to_contain_text("0.757143")
    counts.fill("")
    counts.press_sequentially("4 of 6")
    expect(answer).to_contain_text("0.803030")
    expect(page.locator("#plot")).to_contain_text("Beta(5, 3)")
    counts.fill("7 of 6")
    expect(page.locator("#arms").get_by_role("alert")).to_contain_text("cannot exceed")
    expect(answer).to_be_empty()
    expect(tab.visit(q="mean(Beta(5,3))").locator("#answer")).to_contain_text("0.625")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.go_back()
    expect(counts).to_have_value("7 of 6")
    expect(answer).to_be_empty()


@pytest.mark.parametrize(
    "fragment", ["q=3+2+2+3", "q=P(Beta(3,2)+0>Beta(2,3))", "q=P%28Beta%283%2C2%29+%3E+Beta%282%2C3%29%2B0%29"]
)
def test_a_link_as_any_encoder_or_person_writes_it(tab, fragment):
    tab.page.goto(f"{tab.address}#{fragment}")
    expect(tab.page.locator("#answer")).to_contain_text("0.757143")


def test_the_control_stays_with_its_arm(tab):
    page = tab.visit(ask="best", names=["X", "Y", "Z"], data=["0 of 0", "1 of 3", "2 of 3"], control="1")
    expect(page.locator("#table")).to_contain_text("the control, Y")
    page.get_by_label("Remove arm 1").click()
    expect(tab.settled().locator("#table")).to_contain_text("the control, Y")
    page.get_by_label("Control, for the table").select_option(label="No control")
    expect(page.locator("#table")).not_to_contain_text("Lift")


def test_a_workbook_is_dropped_on_the_page(tab):
    book, saved = Workbook(), io.BytesIO()
    for row in [("arm", "successes", "trials"), ("new", 2, 3), ("old", 1, 3)]:
        book.active.append(row)
    book.save(saved)
    page = tab.visit(ask="best")
    page.dispatch_event("body", "drop", {"dataTransfer": dropped(page, "trial.xlsx", saved.getvalue())})
    expect(tab.page.locator("#answer").get_by_role("row", name="new")).to_contain_text("0.757143")


def test_the_derivation_unfolds_and_downloads(tab):
    page = tab.visit(q="P(Beta(3,2) > Beta(2,3) + 0)")
    page.get_by_role("button", name="Show step by step").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_count(2)
    page.keyboard.press("Escape")
    assert "53/70" in downloaded(page, "Text").read_text("utf-8")
    assert downloaded(page, "PDF").read_bytes().startswith(b"%PDF")
    assert rb"\frac{53}{70}" in downloaded(page, "LaTeX").read_bytes()


def test_a_file_is_read_and_stepped_through(tab):
    page = tab.visit()
    rows = "drug,state\n<b>new</b>,better\nold,same\n<b>new</b>,better\n"
    page.get_by_label("Question", exact=True).select_option("replay")
    page.locator("#file").set_input_files({"name": "t.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    expect(page.locator("#file-error")).to_be_visible()
    expect(page.locator("#answer")).to_be_empty()
    page.get_by_label("Outcome column").select_option("state")
    page.get_by_role("group", name="Success values").get_by_label("better").check()
    expect(page.locator("#answer")).to_contain_text("<b>new</b>")
    page.get_by_role("button", name="Next patient").click(click_count=2)
    expect(page.locator("#answer")).to_contain_text("0.833333")
    page.get_by_label("Question", exact=True).select_option("mean")
    expect(page.locator("#answer")).to_contain_text("0.75")  # of Beta(3, 1), from the whole file
    page.get_by_label("A lower rate is better").check()
    expect(tab.settled().get_by_label("Question", exact=True)).to_have_value("mean")


def test_long_work_is_cancelled_and_newer_input_wins(tab):
    page = tab.visit(view="sheets", source="topics", variants="2000", format="html", length="12")
    page.get_by_role("button", name="Download sheets").click()
    expect(page.locator("#status progress[value]")).to_be_visible()
    for view in ("Practise", "Sheets"):
        page.get_by_role("link", name=view).click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#made")).to_have_text("Cancelled.")
    page = tab.visit(q="3 2 2 3")
    arms = ", ".join(f"Beta({3 * n**3}.5, {7 * n**3})" for n in range(1, 400))
    page.get_by_label("The question as text").fill(f"best({arms})")
    expect(page.locator("#status")).to_be_visible()
    page.get_by_label("The question as text").fill("mean(Beta(5,3))")
    expect(tab.settled().locator("#answer")).to_contain_text("0.625")


def test_a_link_opens_a_verdict(tab):
    page = tab.visit(q="3 2 2 3", working=WORKING)
    expect(page.locator(".lines li.wrong")).to_contain_text("168")
    expect(page.locator("img")).to_have_count(0)
    page.get_by_label("Your working").fill("P(X > Y) = 9/35 + 2/7 + 3/14 = 53/70")
    expect(page.locator(".judged.right")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#answer")).to_contain_text("0.757143")


def test_practise_the_teachers_problem(tab):
    page = tab.visit(view="practise")
    story = page.locator("#problem > p").inner_text()
    s, n = (int(word) for word in story.split("clears ")[1].split()[:3:2])
    page.get_by_label("Your answer (a)").fill(f"Beta({s + 1}, {n - s + 1})")
    page.keyboard.press("Enter")
    expect(page.locator("#mark-0")).to_contain_text("Correct")
    page.get_by_role("button", name="Give a hint").last.click()
    expect(page.locator(".hint-given:visible")).to_have_count(1)
    page.get_by_role("button", name="Show the solution").click()
    expect(page.locator("#solution")).to_contain_text("Answer")
    page.get_by_role("button", name="Another problem").click()
    expect(page.locator("#problem > p")).not_to_have_text(story)
    page.go_back()
    expect(page.locator("#mark-0")).to_contain_text("Correct")


def test_a_second_tap_stays_on_the_problem_and_the_focus_is_kept(new_tab):
    new_tab.page.set_viewport_size({"width": 360, "height": 720})
    page = new_tab.visit(view="practise", topic="thompson", problem="3")
    (solve := page.get_by_role("button", name="Show the solution")).scroll_into_view_if_needed()
    where = solve.bounding_box()
    for _ in range(2):
        page.mouse.click(where["x"] + 20, where["y"] + 10)
        expect(page.locator("#solution")).to_contain_text("Answer")
    expect(solve).to_be_focused()
    page.select_option("#difficulty", "easy")
    expect(page.locator("#exercise-title")).to_have_text("Problem 3")
    page.get_by_role("button", name="Another problem").click()
    expect(page.get_by_role("heading", name="Problem 4")).to_be_focused()


@pytest.mark.parametrize("counts", [["7 of 10", "4 of 10"], ["37 of 120", "24 of 115"]])
def test_the_arms_tables_fit_a_telephone(tab, counts):
    tab.page.set_viewport_size({"width": 360, "height": 720})
    page = tab.visit(ask="best", names=["New drug", "Control"], data=counts)
    hidden = page.locator("#compare .table:not(#steps *)").evaluate_all(
        "(tables) => tables.map((table) => table.scrollWidth - table.clientWidth)"
    )
    page.set_viewport_size({"width": 1280, "height": 800})
    assert hidden and not any(hidden)


def test_the_foot_of_a_long_form_can_be_scrolled_to(new_tab):
    page, headings = new_tab.visit(), ",".join(f"column{i}" for i in range(30))
    page.set_input_files("#file", {"name": "t.csv", "mimeType": "text/csv", "buffer": f"{headings}\n".encode() * 2})
    page.get_by_role("button", name="Close the file").wait_for()
    page.get_by_role("group", name="Columns to ignore").wait_for()
    page.evaluate("scrollTo(0, 200); document.getElementById('question').scrollTo(0, 9999)")
    expect(page.locator("#lower")).to_be_in_viewport(ratio=1)


def test_a_font_that_the_site_lacks_gets_a_remedy_that_would_work(browser, site):
    tab = Tab(browser, site[0])
    page = tab.visit(view="sheets", variants="1", heading="中文")
    page.get_by_role("button", name="Download sheets").click()
    expect(page.locator("#made-error")).to_contain_text("choose HTML")
    page.context.close()


def test_a_class_gets_its_sheets_and_is_marked(tab):
    page = tab.visit(view="sheets", variants="2")
    expect(page.locator("#preview")).to_contain_text("brewery")
    with zipfile.ZipFile(sheets := downloaded(page, "Download sheets")) as archive:
        assert archive.read("solutions-02.pdf").startswith(b"%PDF") and "key.csv" in archive.namelist()
    assert downloaded(page, "Download a blank table").read_bytes().startswith(b"PK")
    page.dispatch_event("#answers-name", "drop", {"dataTransfer": dropped(page, "other.csv", b"x,y")})
    expect(page.locator("#answers-name")).to_have_text("other.csv")
    page.dispatch_event("#scheme-name", "drop", {"dataTransfer": dropped(page, "week.zip", sheets.read_bytes())})
    expect(page.locator("#scheme-name")).to_have_text("week.zip")
    rows = b'name,student id,variant,1a,1b\nfirst,7,2,"Beta(40, 1)",1/999\n'
    page.get_by_label("Choose the answers").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": rows})
    expect(page.locator("#marks table").first).to_contain_text("1b")
    marks = load_workbook(io.BytesIO(downloaded(page, "Download the marks").read_bytes()), data_only=True).active
    row = dict(zip(*marks.values))
    assert (row["name"], row["total"]) == ("first", 0)
    book = {"name": "b.csv", "mimeType": "text/csv", "buffer": b"Person,Kennung\nAnn,7\n"}
    page.get_by_label("Choose a gradebook").set_input_files(book)
    page.get_by_label("The gradebook’s column of IDs").select_option(label="B: Kennung")
    page.reload()
    expect(page.get_by_label("The gradebook’s column of IDs")).to_have_value("column B")
    assert "Ann,7," in downloaded(page, "Download the gradebook").read_text("utf-8-sig")


WIDE_NAMES = "WWWWWWWWWWWW ~ Beta(3, 2), MMMMMMMMMMMM ~ Beta(2, 3); P(odds_ratio(WWWWWWWWWWWW, MMMMMMMMMMMM) > 2)"
STATES = [
    {"q": WIDE_NAMES},
    {"q": WIDE_NAMES, "working": "0.3"},
    {"q": "X ~ update(Beta(1, 1), 2 of 3), Y ~ Beta(2, 3), Z ~ Beta(2, 2); best(X, Y, Z)"},
    {"q": "3 2 2 3", "step": "3"},
    {"q": "3 2 2 0"},
    {"q": "3 2 2 3", "working": WORKING + "\n= 3 @ #"},
    {"view": "practise"},
    {"ask": "replay", "patient": "2", "step": "trial"},
    {"view": "sheets", "source": "topics"},
    {"view": "sheets", "variants": "none"},
]


@pytest.mark.parametrize("state", STATES, ids=lambda state: " ".join(state))
def test_no_serious_axe_finding_and_nothing_past_the_edge(tab, axe, state):
    page = tab.visit(**state)
    page.evaluate(f"window.axe || (() => {{ {axe} }})(); 0")
    for width, scheme in ((360, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
        assert not [(x["id"], x["nodes"][0]["html"]) for x in found if x["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_site_shows_its_example_at_once_and_answers_and_plots_within_16_mb(browser, site):
    address, sent, _ = site
    with browser.new_context(java_script_enabled=False) as context:
        (still := context.new_page()).goto(address)
        expect(still.locator("#steps")).to_contain_text("Add the terms")
    sent.clear()
    tab = Tab(browser, address)
    expect(tab.visit(q="P(Beta(5,3) > Beta(2,3))").locator("#plot")).to_contain_text("53/66")
    tab.page.context.close()
    assert 10e6 < sum(sent.values()) <= 16e6 and not tab.faults


def test_marking_fetches_only_what_it_reads_with(browser, site, tmp_path):
    address, sent, _ = site
    options = ["--questions", str(QUESTIONS), "--format", "text", "--out", str(tmp_path)]
    assert CliRunner().invoke(main, ["worksheet", *options]).exit_code == 0
    tab = Tab(browser, address)
    page = tab.visit(view="sheets")
    sent.clear()
    page.get_by_label("Choose the sheets").set_input_files(tmp_path / "class.json")
    rows = b'name,variant,1a,1b\nfirst,1,"Beta(40, 1)",1/999\n'
    page.get_by_label("Choose the answers").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": rows})
    expect(page.locator("#marks table").first).to_contain_text("1b")
    page.context.close()
    assert 0 < sum(sent.values()) < 1e6 and not tab.faults


def test_a_download_that_fails_is_reported_and_tried_again(browser, site):
    address, _, folder = site
    (core,) = folder.glob("runtime/core-*")
    away = core.rename(folder / "away")
    with browser.new_context() as context:
        try:
            (page := context.new_page()).goto(f"{address}#q=3%202%202%203")
            expect(page.locator("#answer-error")).to_contain_text("reload the page")
        finally:
            away.rename(core)
        page.get_by_label("The question as text").fill("mean(Beta(5,3))")
        expect(page.locator("#answer")).to_contain_text("0.625")


@pytest.mark.parametrize("fault", ["old", "missing"])
def test_a_page_that_cannot_start_says_why(browser, site, fault):
    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/runtime/*", lambda route: route.abort())
        if fault == "old":
            page.add_init_script("delete String.prototype.toWellFormed")
        else:
            page.route("**/dom-*.js", lambda route: route.fulfill(status=404))
        page.goto(site[0])
        expect(page.locator("#notice")).to_contain_text("too old" if fault == "old" else "Reload the page")


def test_the_site_links_to_the_licence_of_all_that_it_ships(site):
    folder = site[2]
    link = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser").find("a", string="Licences")
    licences = " ".join((folder / link["href"]).read_text("utf-8").split())
    for pin in (pin for bundle in pins.BUNDLES.values() for pin in bundle):
        assert re.search(f"(?i)<h2>{pin.replace('-', '_').replace('==', ' ')}</h2><details>", licences)
    for words in ("Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION", "gmp-6", "mpfr-4", "flint-3"):
        assert words in licences
    assert all(font in licences for font in ("STIX Two Math", "Libertinus", "New Computer Modern", "DejaVu"))


PROBE = """async ([runtime, code]) => {
  const worker = new Worker("probe.js", { type: "module" });
  const call = (name, argument) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => data.progress || resolve(data.failure ?? data.value);
    worker.postMessage({ name, argument });
  });
  await call("start", JSON.parse(runtime));
  return call("run", code);
}"""
DIGITS = """
import flint, json, struct
assert json.__file__.endswith(".pyc") and flint.__file__.endswith(".pyc"), "not compiled beforehand"
from exactbeta.model.question_text import read_question
json.dumps([struct.calcsize("l"), [[str(r.decimal(30)) for r in read_question(q).results] for q in {}]])
"""
PAST_32_BITS = [
    "P(Beta(3000000000, 7000000000) > Beta(3000010000, 7000000000))",
    "P(Beta(5000000000, 2) > Beta(4000000000, 3))",
    "best(Beta(3000000000, 7000000000), Beta(3000010000, 7000000000), Beta(30, 70))",
    "interval(Beta(4294967297, 4294967299), 0.95)",
    "P(future(Beta(5, 3), 3000000000) >= 2999999998)",
    "hdi(Beta(3000000000, 7000000000), 0.9)",
    "interval(Beta(3000000000, 7000000000) - Beta(3000010000, 7000000000), 0.95)",
]


def as_question(case):
    arms = [f"Beta({a}, {b})" for a, b in case["arms"]]
    if case["quantity"] in ("greater", "margin"):
        return f"P({arms[0]} > {arms[1]} + ({case.get('margin', 0)}))"
    return f"{case['quantity'].removeprefix('expected_')}({', '.join(arms)})"


def test_the_reference_values_hold_where_a_long_has_32_bits(browser, site):
    address, _, folder = site
    probe = next(folder.glob("worker-*.js")).read_text("utf-8") + "calls.run = (code) => pyodide.runPython(code);"
    (folder / "probe.js").write_text(probe, "utf-8")
    with browser.new_context() as context:
        (page := context.new_page()).route("**/main-*.js", lambda route: route.abort())
        page.goto(address)
        code = DIGITS.format([*map(as_question, REFERENCE), *PAST_32_BITS])
        printed = page.evaluate(PROBE, [page.locator("#runtime").text_content(), code])
    assert printed.startswith("[4, "), printed
    expected = [[case["value"]] if isinstance(case["value"], str) else case["value"] for case in REFERENCE]
    expected += [[result.decimal(30) for result in read_question(q).results] for q in PAST_32_BITS]
    assert [list(map(Decimal, x)) for x in json.loads(printed)[1]] == [list(map(Decimal, x)) for x in expected]
