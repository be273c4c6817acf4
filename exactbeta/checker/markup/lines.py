"""A page as numbered lines, each both as it was typed and as plain text."""

from __future__ import annotations

import re
from dataclasses import dataclass

from exactbeta.checker.markup import characters, latex, markdown, stacks


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    typed: str = ""
    """With its marks still on, as a program needs it."""


def lines_of(page: str) -> list[Line]:
    if re.search(r"(?<![\d.])0·\d|[=≈] ?\d\d?·\d+ ?%", page):  # the raised point of British journals
        page = re.sub(r"(?<=\d)·(?=\d)", ".", page)
    page = re.sub(
        r"(?<![\d.,])(0[.,]\d{3})[ \u00a0\u2009\u202f](\d{1,3})(?![\d/]|[.,]\d| ?[a-z])", r"\1\2", page
    )  # 0,918 54
    page = re.sub(r"(?<![\w.])0['’](?=\d)", "0.", page)  # the raised comma of Spanish schools
    page = re.sub(r"\A(\s*0[.,]) (?=\d+\s*\Z)", r"\1", page)  # a phone puts a space after the point
    typed = [characters.folded(line) for line in re.split(r"\r\n|[\n\r\u2028\u2029]", page)]
    typed = ["" if markdown.is_fence(line) else line for line in typed]
    # A command's symbol may need folding in its turn, and the gaps must survive that.
    texts = [
        latex.GAP.join(map(characters.folded, line.split(latex.GAP)))
        for line in latex.plain("\n".join(map(markdown.without_html, stacks.flattened(typed)))).split("\n")
    ]
    return [
        Line(number, markdown.plain(_recurring(text), previous), original)
        for number, (text, previous, original) in enumerate(zip(texts, ["", *typed], typed), 1)
    ]


def _recurring(text: str) -> str:
    """0.83̄, "0.83 recurring" and 0.(72), as decimals that go on."""
    text = re.sub(r"(?<![\d.])(0[.,])\((\d{1,9})\)", r"\1\2\2\2…", text)
    text = re.sub(r"(?<=\d) (?:recurring|repeating)\b", "…", text)
    return re.sub(r"(?<=\d)[\u0304\u0305\u0307]", "…", text)
