"""A page as numbered lines, each both as it was typed and as plain text."""

from __future__ import annotations

import re
from dataclasses import dataclass

from exactbeta.checker.markup import characters, latex, markdown

_SPACE = "[ \u00a0\u2009\u202f]"
_SPACED_DECIMAL = rf"(?<![\d.,])0[.,]\d{{3}}(?:{_SPACE}\d{{3}})*{_SPACE}\d{{1,3}}(?![\d/]|[.,]\d| ?[a-z])"  # 0,918 54


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    typed: str = ""
    """With its marks still on, as a program needs it."""
    is_empty: bool = False


def lines_of(page: str) -> list[Line]:
    if re.search(r"(?<![\d.])0·\d|[=≈] ?\d\d?·\d+ ?%", page):  # the raised point of British journals
        page = re.sub(r"(?<=\d)·(?=\d)", ".", page)
    page = re.sub(_SPACED_DECIMAL, lambda digits: "".join(digits[0].split()), page)
    page = re.sub(r"(?<![\w.])0['’。٫](?=\d)", "0.", page)  # the points of Spanish, Chinese and Arabic keyboards
    page = re.sub(r"\A(\s*0[.,]) (?=\d+\s*\Z)", r"\1", page)  # a phone puts a space after the point
    raw = re.split(r"\r\n|[\n\r\u2028\u2029]", page)
    typed = ["" if markdown.is_fence(line) else characters.folded(line) for line in raw]
    unmarked = "\n".join(map(markdown.without_inline_marks, typed))
    # A command's symbol may need folding in its turn, and the gaps must survive that.
    texts = [latex.GAP.join(map(characters.folded, x.split(latex.GAP))) for x in latex.plain(unmarked).split("\n")]
    return [
        Line(i + 1, markdown.without_leader(_recurring(text), typed[i - 1] if i else ""), typed[i], not raw[i].strip())
        for i, text in enumerate(texts[: len(raw)])
    ]


def _recurring(text: str) -> str:
    """0.83̄, "0.83 recurring" and 0.(72), as decimals that go on."""
    text = re.sub(r"(?<![\d.])(0[.,])\((\d{1,9})\)", r"\1\2\2\2…", text)
    text = re.sub(r"(?<=\d) (?:recurring|repeating)\b", "…", text)
    return re.sub(r"(?<=\d)[\u0304\u0305\u0307]", "…", text)
