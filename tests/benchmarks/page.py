"""The static page beside an empty Pyodide page, and how soon its answers follow a keystroke.

Run as `python -m tests.benchmarks.page`. It needs Chromium, npm and the network.
"""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from exactbeta.web.hosting import gathering, pins
from exactbeta.web.hosting.site import build
from tests.web import hosts

EMPTY = """<script type="module">
import { loadPyodide } from "./pyodide.mjs";
(await loadPyodide()).runPython("1");
document.documentElement.dataset.ready = "";
</script>"""

KEYSTROKE = """([id, text, slot]) => new Promise((resolve) => {
  const field = Object.assign(document.getElementById(id), { value: text }), start = performance.now();
  const painted = () => requestAnimationFrame(() => resolve(performance.now() - start));
  new MutationObserver(painted).observe(document.getElementById(slot), { childList: true });
  field.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def start(browser, address):
    """A new visitor's page, with the seconds on the clock and of CPU time until it can compute."""
    session, page = browser.new_browser_cdp_session(), browser.new_context().new_page()

    def spent():
        return {x["id"]: x["cpuTime"] for x in session.send("SystemInfo.getProcessInfo")["processInfo"]}

    before, begun = spent(), time.perf_counter()
    page.goto(address)
    page.locator("html[data-ready]").wait_for(state="attached", timeout=120_000)
    return page, time.perf_counter() - begun, sum(now - before.get(process, 0) for process, now in spent().items())


def keystrokes(page, field, texts, slot):
    times = []
    for text in texts:
        times.append(page.evaluate(KEYSTROKE, [field, text, slot]))
        page.evaluate(hosts.SETTLED)
    return f"median {statistics.median(times[1:]):.0f} ms, slowest {max(times[1:]):.0f} ms"


def measure(browser, address, sent):
    times = {"empty/": [], "site/": []}
    for name in [*times] * 5:
        page, *seconds = start(browser, address + name)
        times[name].append(seconds)
        page.context.close()
    for clock, empty, site in zip(("clock", "CPU"), *(map(statistics.median, zip(*runs)) for runs in times.values())):
        print(f"until it can compute, {clock}: {site:.1f} s, against {empty:.1f} s: {site / empty:.2f}×")
    sent.clear()
    page = start(browser, address + "site/")[0]
    print(f"fetched: {sum(sent.values()) / 1e6:.1f} MB")
    counts = [f"{n // 3} of {n}" for n in range(5, 100, 6)]
    print("two arms:", keystrokes(page, "data-0", counts, "answer"))
    print(f"fetched, with the plot: {sum(sent.values()) / 1e6:.1f} MB")
    page.get_by_role("button", name="Add an arm").click()
    page.select_option("#ask", "best")
    print("the best of three:", keystrokes(page, "data-1", counts, "answer"))
    page.select_option("#ask", "difference")
    print("an interval for the difference:", keystrokes(page, "data-0", counts, "answer"))
    page.goto(f"{address}site/#q=3%202%202%203&working=")
    working = [f"B(3,2) = 1/12\nB(5,4) = 1/280\nP(X > Y) = 9/35 + 2/7 + 3/14 = {n}/70" for n in range(45, 60)]
    print("three lines of working:", keystrokes(page, "working", working, "verdict"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = Path(scratch)
        build(root / "site")
        (root / "empty").mkdir()
        for name, content in (gathering.npm_package(pins.PYODIDE, root) | {"index.html": EMPTY.encode()}).items():
            (root / "empty" / name).write_bytes(content)
        with hosts.hosted(root) as host:
            measure(playwright.chromium.launch(executable_path=hosts.chromium(), args=hosts.QUIET), *host)
