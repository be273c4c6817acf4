"""Markdown's marks, taken off a line.

A CommonMark parser would damage mathematics: it finds emphasis in 2*x*(1-x), a list in "+ 3/14" and a quotation at
R's prompt. So a mark is removed only where it cannot be a sign.
"""

from __future__ import annotations

import html
import re

_NUMBERING = r"\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})\)(?=\s+[^-−+*/×·=≈\s])|\d{1,2}\.(?=\s)"
_HEADING = r"(?i:step|line|part|question|problem|exercise|ex|q|hw|sheet)\.? ?\d+[a-z]?[:.)](?!\d)"
_LEADER = re.compile(rf"\s*(?:#{{1,6}}(?=\s)|>(?=\s)|[•◦▪‣●○■□➤►①-⒛❶-➓]|o(?=\t)|{_NUMBERING}|{_HEADING})")
_BULLET = re.compile(r"[ \t]*[-*·](?=[^\S\v])")
_EMPHASIS = re.compile(r"(?<![A-Za-z\d)\]}*^])(\*{1,3}|__)(?=[^\s*])(.{1,300}?)(?<=[^\s*^])\1(?![\d(*])")
_STRUCK_OUT = re.compile(r"~~[^~]{1,300}~~")
_RULE = re.compile(r"[-=─━_*~+|:\s]{3,}")
_TAG = re.compile(
    r"</?(?:b|i|em|strong|u|p|br|div|span|li|ul|ol|h\d|table|tr|thead|tbody|code|pre)(?: [^<>]{0,80})?/?>"
)
_SCRIPTS = {
    "<sup>": "^{",
    "<sub>": "_{",
    "</sup>": "}",
    "</sub>": "}",
    "</td>": "|",
    "</th>": "|",
    "<td>": "",
    "<th>": "",
}


def is_fence(line: str) -> bool:
    return line.lstrip().startswith(("```", "~~~"))


def without_inline_marks(line: str) -> str:
    """The line without HTML, emphasis and what is struck out. These marks stand outside LaTeX's, so they go first."""
    line = re.sub("|".join(_SCRIPTS), lambda tag: _SCRIPTS[tag[0]], _TAG.sub(" ", line))
    line = re.sub(r"&#?\w{2,8};", lambda entity: " ".join(html.unescape(entity[0]).splitlines()), line)
    line = re.sub(r"(?<!\S)_([^\W_][^_]{2,200})(?<=\S)_(?![\w({])", r" \1 ", line)
    return _EMPHASIS.sub(r" \2 ", _STRUCK_OUT.sub(" ", line)).replace("`", "")


def without_leader(line: str, previous: str) -> str:
    """The line without its bullet, number or heading mark. `previous` is the line before, as it was typed."""
    if _RULE.fullmatch(line):
        return ""
    if (bullet := _BULLET.match(line)) and not _subtracts(line, previous):
        line = line[bullet.end() :]
    start = 0
    while leader := _LEADER.match(line, start) or (_BULLET.match(line, start) if start else None):
        start = leader.end()
    return line[start:].strip(" ")


def _subtracts(line: str, previous: str) -> bool:
    """Whether a dash carries on the formula above: it then stands to the right of that formula's = sign."""
    indent = len(line) - len(line.lstrip())
    return not _BULLET.match(previous) and 0 <= previous.find("=") <= indent and indent > 1
