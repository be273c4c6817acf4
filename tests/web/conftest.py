"""Fixtures for the browser. Where a tool is missing they skip, except in CI, where they fail."""

import os
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest

from exactbeta.errors import InputError
from exactbeta.web.hosting import gathering
from exactbeta.web.hosting.site import build
from tests.web import hosts

AXE = "axe-core@4.14.1"
QUESTIONS = Path(__file__).parents[1] / "classroom" / "stored" / "brewery.toml"
PATIENCE = 90_000  # ms, for Python to start on a slow and busy machine


def lacking(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="package")
def browser():
    if not hosts.chromium():
        lacking("Chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=hosts.chromium(), args=hosts.QUIET)


@pytest.fixture(scope="package")
def axe(browser, tmp_path_factory):
    try:
        gathering.check_tools()
        return gathering.npm_package(AXE, tmp_path_factory.mktemp("axe"))["axe.min.js"].decode()
    except InputError as error:
        lacking(str(error))


@pytest.fixture(scope="package")
def site(axe, tmp_path_factory):
    """A built site, well down a host's tree: its address, what the host has sent, and its folder."""
    root = tmp_path_factory.mktemp("host")
    try:
        build(root / "stats 101" / "week4", QUESTIONS.read_text("utf-8"))
    except InputError as error:
        if "could not fetch" not in str(error):
            raise
        lacking(str(error))
    with hosts.hosted(root) as (address, sent):
        yield f"{address}stats%20101/week4/", sent, root / "stats 101" / "week4"


@pytest.fixture(scope="package")
def server():
    with hosts.served("--questions", str(QUESTIONS)) as (_, address):
        yield address


class Tab:
    """A page, with every complaint that it has made and every request that has left its own folder."""

    def __init__(self, browser, address):
        self.address, self.faults = address, []
        self.page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda message: message.type in ("error", "warning") and self.faults.append(message))
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.context.on("request", self._watch)

    def _watch(self, request):
        if not request.url.startswith((self.address, "blob:")):
            self.faults.append(request.url)

    def visit(self, **state):
        self.page.goto(f"{self.address}#{urlencode(state, doseq=True, quote_via=quote)}")
        return self.settled()

    def settled(self):
        self.page.evaluate(hosts.SETTLED)
        return self.page


@pytest.fixture(scope="package", params=["server", "site"])
def shared_tab(request, browser):
    """One for each host, since Python takes seconds to start in a new one."""
    host = request.getfixturevalue(request.param)
    tab = Tab(browser, host if request.param == "server" else host[0])
    yield tab
    tab.page.context.close()


@pytest.fixture
def new_tab(browser, server):
    """A tab with no history and nothing stored."""
    tab = Tab(browser, server)
    yield tab
    tab.page.context.close()
    assert not tab.faults


@pytest.fixture
def tab(shared_tab):
    shared_tab.faults.clear()
    shared_tab.visit(view="practise")
    yield shared_tab
    assert not shared_tab.faults
