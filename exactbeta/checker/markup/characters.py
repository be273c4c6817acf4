"""One spelling for each character: Word's italics, full-width signs, raised and lowered digits, and ½."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

_SAME = {
    "-": "‐‑‒–",
    "·": "⋅∙∗",
    "*": "⋆",
    "×": "✕✖⨯",
    "/": "⁄∕",
    "~": "∼〜",
    "≈": "≃≅≒≐",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "Σ": "∑",
    "|": "∣│",
    "'": "′’ʹ",
    "''": "″",
    "{": "〖",
    "}": "〗",
    ". ": "。।",
    ", ": "，、،",
    "; ": "；",
    " ": "▒├┤",  # the scaffolding of Word's linear equations
    " choose ": "¦",
    "…": "⋯…",
    " and ": "∧",
    "=": "≔≝≜",
    " E[": "⟨〈",
    "]": "⟩〉",
}
_FOLDED = {ord(char): plain for plain, chars in _SAME.items() for char in chars}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_NOT_SCRIPTS = "ºª™"


def folded(line: str) -> str:
    if line.isascii() and line.isprintable():
        return line
    line = unicodedata.normalize("NFC", line).replace("Β(", "B(")  # the Greek capital, as the function was first named
    line = re.sub(r"(?<=\d)[。।](?=\d)", "\ufffd", line)  # between digits, it may be a point and not a full stop
    marks = [_script(char) for char in line]
    for i in range(1, len(line) - 1):
        if line[i] in "./,·⁄ᐟ˙" and marks[i - 1] == marks[i + 1]:  # the point in ∫₀.₅ is lowered with its digits
            marks[i] = marks[i - 1]
    parts = []
    for mark, run in groupby(zip(marks, line), key=lambda pair: pair[0]):
        text = "".join(_plain(char) for _, char in run)
        parts.append(f"{mark}{{{re.sub('[·˙]', '.', text).replace('ᐟ', '/')}}}" if mark else text)
    line = re.sub(r"\^\{(\d+)\}/_\{(\d+)\}", r"\\frac{\1}{\2}", "".join(parts))
    return re.sub(r"(?<![\d.])(\d{1,9})\0(.*?)\0", r"(\1+\2)", line).replace("\0", "")


@lru_cache(maxsize=1024)
def _script(char: str) -> str:
    return "" if char in _NOT_SCRIPTS else _SCRIPTS.get(unicodedata.decomposition(char).partition(" ")[0], "")


@lru_cache(maxsize=1024)
def _plain(char: str) -> str:
    """A vulgar fraction comes back between nulls, since after a digit it makes a mixed number."""
    if ord(char) in _FOLDED or char == "\t":
        return char.translate(_FOLDED)
    category = unicodedata.category(char)
    if category == "Cf" or "\ufe00" <= char <= "\ufe0f":
        return ""
    if category in ("Cc", "Cs"):
        return "\ufffd"
    if category == "Nd":
        return str(unicodedata.digit(char))
    if unicodedata.decomposition(char).startswith("<circle>"):
        return char
    plain = unicodedata.normalize("NFKC", char)
    top, slash, bottom = plain.partition("⁄")
    return f"\0\\frac{{{top}}}{{{bottom}}}\0" if slash else plain.translate(_FOLDED)
