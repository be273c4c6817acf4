"""What ties a sheet to its set: the secret seed, and the code that is printed in its place."""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Iterable

from exactbeta.classroom.problems.problem import Problem
from exactbeta.classroom.problems.varying import rank

# With no vowel, four letters spell no word and no month, so a spreadsheet leaves the code as it is.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_LENGTH = 4
_SEED_DIGITS = 18  # too many seeds to try, even for someone who has a sheet to compare them with

CODE = re.compile(rf"\b([{_LETTERS}]{{{_LENGTH}}})[\s_.:‐‑–—−-]*0*(\d{{1,6}})\b", re.IGNORECASE)
"""A code as a student may type it: the letters, and the variant."""


def secret_seed() -> int:
    least: int = 10 ** (_SEED_DIGITS - 1)
    return least + secrets.randbelow(9 * least)


def letters(seed: int | None, first_variant: Iterable[Problem]) -> str:
    """The letters of a set of sheets. They depend on what is asked, so a teacher can mend the wording and keep them."""
    number = rank(seed, json.dumps([_asked(problem) for problem in first_variant]))
    return "".join(_LETTERS[number // len(_LETTERS) ** k % len(_LETTERS)] for k in range(_LENGTH))


def _asked(problem: Problem) -> list[str]:
    if problem.givens is None:
        return [problem.question]
    return [*problem.givens.texts, *(part.ask.text if part.ask else "" for part in problem.parts)]
