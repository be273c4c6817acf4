"""The shortest QUESTION, such as "3 2 2 3". It needs no parser, so a command that is given one starts sooner."""

from __future__ import annotations

import re

from exactbeta.errors import InputError, quoted
from exactbeta.model.rates.beta import Beta
from exactbeta.model.results.composing import P
from exactbeta.model.results.result import Result
from exactbeta.reading.values.inputs import shape

FORMS = 'give four shapes, as in 3 2 2 3, or text such as "P(Beta(3,2) > Beta(2,3))" or "mean(Beta(5,3))"'


def read_shapes(text: str, exact: bool | None) -> Result | None:
    """P(Beta(a, b) > Beta(c, d)); or None for text that has to be parsed."""
    if re.search(r"[(<>=]|(?<!\S)[-+−*/^×·]+(?!\S)", text):
        return None
    shapes = re.split(r"\s*[,;]\s+|\s+" if re.search(r"\s", text.strip()) else r"[,;]", text.strip())
    are_numbers = all(re.fullmatch(r"[-+]?[\d.,/]*", x) for x in shapes)
    if len(shapes) != 4 and shapes[0] and (len(shapes) == 1 or not are_numbers):
        return None
    if len(shapes) != 4:
        raise InputError(f"cannot read the question {quoted(text)}; {FORMS}")
    a, b, c, d = (shape(x, f"shape {name}") for x, name in zip(shapes, "abcd"))
    return P(Beta(a, b) > Beta(c, d), exact)
