"""Counts as people type them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from exactbeta.errors import InputError, quoted
from exactbeta.reading.values import inputs

_COUNT = r"\d[\d,.' \u00a0\u202f_]*?"
_WORDS = {"s": "successes", "f": "failures", "t": "trials", "p": "trials"}
_NAMED = rf"(-?{_COUNT}) *(success(?:es)?|failures?|trials?|patients?|s|f)\b"
DOTTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_FORMS = '"4/6", "4 of 6", "4 successes, 2 failures" or "SSFSFS"'


def read_count(text: str, name: str) -> int:
    """One count, with or without thousands separators."""
    text = text.strip()
    if text.isdecimal() and len(text) < 10:  # nearly every cell of a long table, and below any limit
        return int(text)
    if DOTTED.fullmatch(text):
        raise InputError(f"{name} is {quoted(text)}, which could be thousands or a decimal; write it without the point")
    if grouped := re.fullmatch(r"([1-9]\d{0,2}([,.'’ \u00a0\u202f_])\d{3}(\2\d{3})*)((?!\2)[.,]0+)?", text):
        text = re.sub(r"\D", "", grouped[1])
    if not re.fullmatch(r"[-+−]?\d[\d.,]*([eE]\+?\d+)?", text) or re.search(r",\d*[1-9]", text):
        raise InputError(f"{name} must be a whole number, but it is {quoted(text) if text else 'empty'}")
    return int(inputs.count(re.sub(r",0+$", "", text), name))


def read_counts(value: object) -> tuple[inputs.Shape, inputs.Shape]:
    """Successes and failures, from text such as "4 of 6", or from a mapping."""
    if isinstance(value, Mapping) and value.keys() <= {"successes", "failures", "trials"}:
        return inputs.outcomes(value.get("successes"), value.get("failures"), value.get("trials"))
    if not isinstance(value, str):
        raise InputError(f"{quoted(value)} is ambiguous as counts; write them as text: {_FORMS}")
    text = value.strip().lower().removesuffix(".")
    if re.fullmatch(r"[sf][sf, ]*", text):
        return text.count("s"), text.count("f")
    pair = rf"(-?{_COUNT}) *(?:success(?:es)? +)?(?:/|of|out of|in) *(-?{_COUNT}) *(?:trials?|patients?)?"
    if len(text) < 200 and (match := re.fullmatch(pair, text)):
        return inputs.outcomes(read_count(match[1], "successes"), None, read_count(match[2], "trials"))
    if len(text) < 200 and re.fullmatch(rf"{_NAMED}([,; ]*(and |in |of )?{_NAMED}){{1,2}}", text):
        found = re.findall(_NAMED, text)
        named = {_WORDS[word[0]]: read_count(digits, _WORDS[word[0]]) for digits, word in found}
        if len(named) == len(found):
            return read_counts(named)
    raise InputError(f"cannot read {quoted(value)} as counts; write {_FORMS}")
