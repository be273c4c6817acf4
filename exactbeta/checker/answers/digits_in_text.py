"""The numbers in a text, found without the parser, so that no mistake in parsing can hide the right value."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

_NUMERAL = re.compile(
    r"(?P<sign>[-−–—] ?)?(?<!\d)(?:(?P<top>\d{1,99})(?: ?/ ?|\}\{)(?P<bottom>\d{1,99})"
    r"|(?P<units>\d{0,99})[.,](?P<places>\d{1,99})(?P<percent> ?%)?|(?P<whole>\d{1,99})(?P<cent> ?%)?(?![.,]?\d))"
)
_IN_GROUPS = re.compile(r"\d{1,30}(?:[ .,'~·]\d{1,30}){1,9}")


def numerals_in(text: str) -> Iterator[tuple[float, float]]:
    """Each fraction, decimal and whole number in a text, with its rounding. A dash before one may be its sign."""
    for match in _NUMERAL.finditer(text):
        if match["top"]:
            value, error = int(match["top"]) / (int(match["bottom"]) or math.inf), 0.0
        else:
            digits, places = match["whole"] or match["units"] + match["places"], len(match["places"] or "")
            unit = 10.0 ** -(places + (2 if match["percent"] or match["cent"] else 0))
            value, error = int(digits) * unit, unit / 2 if len(digits.lstrip("0")) > 1 else 0.0
        is_negative = match["sign"] in ("-", "−") and text[: match.start()].rstrip(" ")[-1:] in ("", "=", "≈", "\n")
        yield from ((x, error) for x in ([-value] if is_negative else [value, -value] if match["sign"] else [value]))


def regrouped(text: str) -> Iterator[tuple[float, float]]:
    """Each run of digits and marks, such as 1~666·67, as one number whose last mark is its point."""
    for run in _IN_GROUPS.findall(text):
        if not _NUMERAL.fullmatch(run):
            unit = 10.0 ** -len(re.split(r"\D", run)[-1])
            yield int(re.sub(r"\D", "", run)) * unit, unit / 2


def same_digits(x: float, error: float, size: float) -> bool:
    """Whether x is within its error of the size times some power of ten."""
    if not 0 < size < math.inf:
        return False
    powers = math.log10(x) - math.log10(size)
    return abs(x - x * math.pow(10, round(powers) - powers)) <= error
