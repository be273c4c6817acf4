"""What spreadsheets and CSV files do to an answer that was typed rightly."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from exactbeta.errors import quoted

# The months as spreadsheets shorten them in English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTH = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mr[zt]|a[pbv]r|ma[iyg]|mei|ju[nli]|giu|lug|a[uog][gûo]|se[pt]|o[cktu]t|nov"
    r"|d[eéi][cz])[^\W\d]*\.?"
)
_DATES = (
    r"\d{1,4}([-/.])\d{1,2}\2\d{1,4}",
    rf"\d{{1,4}}[-/. ]+{_MONTH}(?:[-/. ]+\d{{2,4}})?",
    rf"{_MONTH}[-/. ]+\d{{1,4}}(?:,? \d{{4}})?",
    r"(?:\d+年)?\d+月(?:\d+日)?",
)
_DATE = re.compile(rf"({'|'.join(_DATES)})([ t]\d\d?:\d\d(:\d\d)?( ?[ap]m)?)?")
_DAY_NUMBER = re.compile(r"[1-5]\d{4}([.,]0+)?|[1-5]\d,\d{3}(\.0+)?")  # how a spreadsheet holds a date after 1927
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|#{3,}|Err:\d+")
_NUMERAL = re.compile(r"(-?\d{1,20})(?:[.,](\d{1,30}))?([eE][-+]?\d{1,3}| ?%)?", re.ASCII)
_FLOAT_DIGITS = 12  # a spreadsheet's later digits are noise
_PIECES = 4  # cells that one answer may have been cut into


def lost(text: str) -> str:
    """Why what the student typed cannot be read from this cell, if it cannot."""
    if _ERROR.fullmatch(text):
        return f"a spreadsheet took the answer for a formula, and left {quoted(text)}"
    return dated(text) if len(text) < 50 and _DATE.fullmatch(text.lower()) else ""


def dated(text: str) -> str:
    return f"{quoted(text)} looks like a fraction that a spreadsheet turned into a date"


def may_be_a_date(text: str) -> bool:
    return _DAY_NUMBER.fullmatch(text) is not None


def originals(text: str) -> Iterator[tuple[str, bool]]:
    """Each number that a spreadsheet could have turned into this one; and whether it does that unasked, to any such.

    >>> list(originals("75.70%"))[0], list(originals("757"))[0]
    (('75.7%', True), ('0.757', False))
    """
    if not (match := _NUMERAL.fullmatch(text)):
        return
    whole, places, unit = match[1], match[2] or "", match[3] or ""
    number = Decimal(f"{whole}.{places}")
    if len(number.as_tuple().digits) > _FLOAT_DIGITS:
        yield f"{number:.{_FLOAT_DIGITS}g}{unit}", True
    for kept in reversed(range(len(places.rstrip("0")), len(places))):  # zeros were added
        yield f"{number:.{kept}f}{unit}", "%" in unit and len(places) == 2
    if not unit and len(whole.lstrip("-")) >= 3 and not places.strip("0"):  # the point was taken to mark thousands
        yield f"{Decimal(whole).scaleb(-3):f}", False
    if not places and number:  # zeros were dropped
        yield f"{whole}.00{unit}", False
    if places and number:  # a rounded number was rounded again
        yield f"{number - Decimal(5).scaleb(-len(places) - 1).copy_sign(number):f}{unit}", False


def is_cut(cells: Sequence[str], i: int) -> bool:
    """Whether the answer in cell i runs on into the next, as one with a comma does if it is not in quotes."""
    if i + 1 >= len(cells):
        return False
    if _open_brackets(cells[i]) > 0:
        return any(_open_brackets(cell) < 0 for cell in cells[i + 1 : i + _PIECES])
    pair = f"{cells[i][-20:].strip()},{cells[i + 1][:40].strip()}"
    return re.fullmatch(r"(.*[=≈] ?)?(-?0,\d{2,}|\d\d?,\d\d? ?%)", pair) is not None


def _open_brackets(cell: str) -> int:
    return cell.count("(") + cell.count("[") - cell.count(")") - cell.count("]")
