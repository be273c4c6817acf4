"""Requests as the page sends them, and replies as text."""

import base64
import json
from dataclasses import asdict

from bs4 import BeautifulSoup

from exactbeta.web.answering import exchange
from exactbeta.web.views.form import Form

_RATES = "X ~ Beta(3,2), Y ~ Beta(2,3); "
CALCULATIONS = {
    f"{_RATES}1 - P(X > Y)": "17/70",
    f"{_RATES}q = P(X > Y); q/(1 - q)": "53/17",
    f"{_RATES}mean(X), sd(X)": "3/5, 1/5",
    f"{_RATES}mean(X/(1 - X))": "3",
    f"{_RATES}P(not X > 1/2)": "5/16",
    f"{_RATES}mean(X | X > 1/2)": "39/55",
    "P(X > Y) where X ~ Beta(3,2) and Y ~ Beta(2,3)": "53/70",
    "1/2": "1/2",
    "6 B(5,4)/B(3,2)": "9/35",
    "X ~ Beta(a,b); mean(1 - X)": "b/(a+b)",
    "smallest(n, P(update(Beta(1,1), 0 of n) < 0.05) >= 0.95)": "58",
}
"""A typed question in each form of the calculator's language, with its answer, worked by hand."""


def send(action, **fields):
    return json.loads(exchange(json.dumps({"action": action, **fields}), lambda *_: None))


def form(**changes):
    return asdict(Form(**{"copied_ask": "" if "typed" in changes else "greater"} | changes))


def upload(name, content):
    return {"name": name, "size": len(content), "data": base64.b64encode(content).decode()}


def saved(reply):
    return base64.b64decode(reply["file"]["data"])


def soup(reply, slot):
    assert "error" not in reply, reply
    return BeautifulSoup(reply["html"][slot], "html.parser")


def text(reply, slot):
    """With each stacked fraction as top/bottom, and no spaces."""
    found = soup(reply, slot)
    for fraction in found.find_all("mfrac"):
        fraction.contents[0].insert_after("/")
    return "".join(found.get_text().split())
