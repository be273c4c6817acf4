"""A quick look, in floats, for an answer's values in some text. Only `check` ever says that an answer is right."""

from __future__ import annotations

import re
from collections.abc import Sequence

Range = tuple[float, float]

_NUMBER = re.compile(r"(\d{0,15}\.\d{1,20}|\b0,\d{1,20}|\d{1,15})(?: ?/ ?([1-9]\d{0,14})|( ?%))?", re.ASCII)
_CONCLUSION = re.compile(r"[=≈] ?(0\.0*[1-9]\d*[1-9]|\d{1,15}/\d{1,15})\.?\s*$", re.ASCII)
DISTRIBUTION = re.compile(
    r"(?:\bB(?:eta|e)?|β)[\s}]*(?:\\left)?[(\[]([^()\[\]]{1,60}?)(?:\\right)?[)\]]", re.IGNORECASE
)
"""Text that looks like a Beta distribution. The group has its shapes."""
END = 200
"""The characters at the end of a cell in which its final answer is sought."""


def ranges(text: str) -> list[Range]:
    """What each number in the text may stand for, whatever its sign. One of a single digit stands only for itself."""
    found = []
    for digits, bottom, percent in _NUMBER.findall(text):
        whole, _, places = digits.replace(",", ".").partition(".")
        scale = int(bottom or (100 if percent else 1))
        value = float(f"{whole}.{places}0") / scale
        is_rounded = (places or percent) and len((whole + places).lstrip("0")) > 1
        error = (10.0 ** -len(places) / 2 / scale if is_rounded else 0) + value * 1e-10
        found.append((value - error, value + error))
    return found


def holds_all(found: Sequence[Range], values: Sequence[float]) -> bool:
    return bool(values) and all(any(low <= value <= high for low, high in found) for value in values)


def rules_out(working: str, value: float) -> bool:
    """Whether working ends on a plain number, and has nothing like the value anywhere. That spares it a reading."""
    return "\n" in working and bool(_CONCLUSION.search(working[-END:])) and not holds_all(ranges(working), [value])
