"""At 1280 × 720, the forward key alone brings every line on screen."""

import pytest
from playwright.sync_api import expect

from exactbeta.web.views.question_menu import EXAMPLES, MENU, TYPED
from tests.web.messages import CALCULATIONS

pytestmark = pytest.mark.slow

SMALLEST = 17  # px
FIRST_TO_LAST = """async (smallest) => {
  const [slides, dialog] = ["slides", "projector"].map((id) => document.getElementById(id));
  const lines = (step) => [...step.querySelectorAll("h3, p, tr, math")].filter((line) => line.checkVisibility());
  const unseen = new Map(), seen = new Set();
  const inside = (a, b) =>
    a.top >= b.top - 1 && a.bottom <= b.bottom + 1 && a.left >= b.left - 1 && a.right <= b.right + 1;
  const screen = { top: 0, left: 0, bottom: innerHeight, right: innerWidth };
  for (let presses = 0; presses < 500; presses++) {
    const frame = slides.getBoundingClientRect();
    if (!inside(frame, screen) || !inside(dialog.firstElementChild.getBoundingClientRect(), screen)) return ["title"];
    lines(slides.lastElementChild).forEach((line, i) => {
      const key = `${slides.children.length} ${i}`, box = line.getBoundingClientRect();
      const clip = line.closest(".table")?.getBoundingClientRect() ?? frame;
      const legible = parseFloat(getComputedStyle(line).fontSize) >= smallest;
      if (inside(box, frame) && inside(box, clip) && legible) seen.add(key);
      unseen.set(key, line.textContent);
    });
    if (document.getElementById("forward").ariaDisabled === "true") break;
    dialog.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  }
  if (slides.children.length !== document.querySelectorAll("#steps .step").length) return ["the last step"];
  return [...unseen].filter(([key]) => !seen.has(key)).map(([, text]) => text);
}"""
TEN_EACH = {"data": ["7 of 10", "4 of 10"]}
LINKS = [
    {},
    *({"ask": key, **TEN_EACH} for key in MENU if key != TYPED),
    *({"method": method, **TEN_EACH} for method in ("integral", "recurrence", "fisher", "series")),
    {"ask": "best", "names": ["Low", "High", "Placebo"], "data": ["4 of 6", "3 of 4", "2 of 6"]},
    {"prior": "Jeffreys"},
    *({"q": example} for example in (*EXAMPLES, *CALCULATIONS)),
    {"q": "posterior(update(Beta(a,b), s of n))"},
    {"q": "X ~ Beta(3,2); variance(10 + 20X + 4X^2), interval(X/(1 - X), 0.9), P(X > 1/2) > 0.9"},
    {"q": "X ~ Beta(3,2), Y ~ Beta(2,3); sd(log(X/(1 - X))), mean(max(X - Y, 0)), P(future(X, 9) = 6 | X > 1/2)"},
    {"q": "Prior(mode=0.9, Q(0.05) = 0.7)"},
    {"q": "weights(update(mixture(0.5 point(1/2) + 0.5 Beta(2,2)), 7 of 10))"},
    {"q": "A ~ Beta(1,1), B ~ Beta(1,1); path(A, B, success(A), failure(B), success(A))"},
    {"q": "Prior(mean=0.3, sd=0.1)"},
    {"q": "summary(Beta(5,3))"},
]


@pytest.fixture
def projector(new_tab):
    new_tab.page.set_viewport_size({"width": 1280, "height": 720})
    return new_tab


def test_every_line_of_every_kind_of_derivation_comes_on_screen(projector):
    missed = {}
    for link in LINKS:
        page = projector.visit(**link, step="1")
        expect(page.get_by_role("dialog")).to_be_visible()
        if lines := page.evaluate(FIRST_TO_LAST, SMALLEST):
            missed[str(link)] = lines
    assert not missed


def test_the_same_keys_step_through_a_trial_with_its_latest_row_in_view(projector):
    page = projector.visit(ask="replay", patients="X S\nY F\nX F\n" * 5, patient="11")
    page.press("#ask", "ArrowRight")  # the menu has the focus, as it does when the trial has just been chosen
    expect(page.locator("#answer")).to_contain_text("Patient 12 had")
    expect(projector.settled().locator("#table tr").last).to_be_in_viewport(ratio=0.95)
    page.get_by_role("button", name="Full screen").click()
    for key, seen in (("PageDown", 13), ("ArrowRight", 14), ("ArrowLeft", 13)):
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator("#place")).to_have_text(f"{seen} of 15 patients")
        for part in ("#slides .answer", "#slides tr >> nth=-1"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.95)


def test_step_by_step_works_after_a_cancel_and_never_opens_by_itself(projector):
    page, held = projector.page, []
    page.route(
        "**/answer", lambda route: held.append(route) if '"steps"' in route.request.post_data else route.fallback()
    )
    with page.expect_request(lambda request: '"steps"' in (request.post_data or "")):
        page.goto(f"{projector.address}#q=3%202%202%203")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#steps")).to_have_text("Cancelled.")
    page.unroute("**/answer")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.get_by_role("button", name="Show step by step").click()
    expect(page.locator("#place")).to_contain_text("Step 1 of")
    projector.visit(q="3 2 2 0", step="2").fill("#typed", "3 2 2 3")
    expect(page.locator("#steps .step").first).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
