"""Requests as the page sends them, and replies as text."""

import base64
import json
from dataclasses import asdict

from bs4 import BeautifulSoup

from exactbeta.web.answering import exchange
from exactbeta.web.views.form import Form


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
