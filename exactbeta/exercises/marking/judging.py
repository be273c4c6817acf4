"""One cell against one answer. Numbers, intervals and distributions go to `check`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from exactbeta import limits
from exactbeta.checker.checking import check
from exactbeta.document.blocks import words
from exactbeta.errors import InputError, quoted
from exactbeta.exercises.answers import stated
from exactbeta.exercises.claims import Claim
from exactbeta.exercises.givens import Wanted
from exactbeta.mistakes import Mistake
from exactbeta.model.names import written_part
from exactbeta.model.parts import Point
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.results.groups import PerArm, Weights
from exactbeta.model.results.result import Result
from exactbeta.notation.printers import as_text
from exactbeta.notation.statements import split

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
_DAY_NUMBER = re.compile(r"[1-4]\d{4}(\.0+)?|5[0-4]\d{3}(\.0+)?")  # how a spreadsheet holds a date from 1927 to 2050
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|#{3,}|Err:\d+")
_ONE_VALUE = re.compile(r"\d*[.,/]\d+%?|\d+%")  # a bare whole number might begin a mixed one, as in 1 1/2
_YES, _NO = r"yes|true|y", r"no|false|n"
_VERDICT = re.compile(
    rf"(?:answer\W*)?\W*(?:(?P<yes>{_YES})|{_NO})(?=\W*$|\s*[,.;:!(\n–—-]| (?:because|since|as|it|they|the|both)\b)"
)


@dataclass(frozen=True)
class Judgement:
    """`correct` is None where only a person can tell."""

    correct: bool | None
    message: str
    mistakes: tuple[Mistake, ...] = ()


def is_blank(cell: str) -> bool:
    """Moodle exports no answer as a dash."""
    return not cell.replace("\u200b", "").strip().strip("-–—")


def judge(asked: Wanted, cell: str) -> Judgement:
    text = cell.strip().removeprefix("'")  # the mark that keeps a fraction from becoming a date
    if len(text.encode(errors="replace")) > limits.CELL_BYTES:
        return Judgement(None, f"the answer is longer than {limits.CELL_BYTES // 1000} kB")
    if _SPREADSHEET_ERROR.fullmatch(text):
        return Judgement(None, f"a spreadsheet took the answer for a formula, and left {quoted(text)}")
    dated = Judgement(None, f"{quoted(text)} looks like a fraction that a spreadsheet turned into a date")
    if len(text) < 50 and _DATE.fullmatch(text.lower()):
        return dated
    if isinstance(asked, Claim):
        return _yes_or_no(asked, text)
    if isinstance(asked, Mixture) and not asked.variables:
        asked = asked.weights
    judged = _each(by_name(asked), text) if isinstance(asked, PerArm | Weights) else _checked(asked, text)
    return dated if not judged.correct and _DAY_NUMBER.fullmatch(text) else judged


def _checked(asked: object, text: str) -> Judgement:
    try:
        verdict = check(asked, text)
        message = " ".join(verdict.render().split()).removeprefix("Undecided. ")
    except ImportError:  # no fault of the student's: a static site fetches the library, and marks again
        raise
    except Exception as error:  # whatever one student wrote, the others are still marked
        cause = str(error).splitlines()[0].rstrip(":") if isinstance(error, InputError) else "the checker failed on it"
        return Judgement(None, f"{quoted(text, 80)} could not be checked: {cause}")
    if verdict.correct is None:
        return Judgement(None, f"{quoted(text, 80)} is undecided. {message}")
    return Judgement(verdict.correct, "Correct." if verdict.correct else message, verdict.mistakes)


def _yes_or_no(claim: Claim, text: str) -> Judgement:
    match = _VERDICT.match(lower := text.lower())
    if not match or re.search(rf"\b({'no|false' if match['yes'] else 'yes|true'})\b", lower):
        return Judgement(None, f"{quoted(text, 80)} does not open with a plain yes or no; the key has {stated(claim)}")
    if bool(match["yes"]) == claim.holds:
        return Judgement(True, "Correct.")
    return Judgement(False, f"Not correct. The answer is {stated(claim)}: {words(claim.reason())}.")


def by_name(asked: PerArm | Weights) -> Mapping[str, Result]:
    """A weight goes by its point, or else by its position."""
    if isinstance(asked, PerArm):
        return asked
    parts = enumerate(asked.asked.rate.parts, 1)
    names = [as_text(written_part(x)) if isinstance(x, Point) else f"component {k}" for k, x in parts]
    return dict(zip(names, asked))


def values_by_name(asked: Mapping[str, Result], text: str) -> tuple[dict[str, str], bool] | None:
    """Each arm's part of the text, and whether it was named there or only came in that place."""
    text = text.strip("()[]{} ") if text.startswith(tuple("([{")) else text
    pieces = split(text, r"[;\n]|,(?!\d)|(?<!\d),| and ")
    if len(pieces) != len(asked) and max(text.count("."), text.count("/")) >= 2:
        pieces = split(text, ",")
    if len(pieces) != len(asked) and all(map(_ONE_VALUE.fullmatch, text.split())):
        pieces = text.split()
    if len(pieces) != len(asked):
        return None
    named = {}
    for piece in pieces:
        head, *tail = re.split(r":|[=≈](?![^(]*\))|(?<=[^\W\d])\s(?=[\d.]+[^:=]*$)", piece.strip(), maxsplit=1)
        arms = [arm for arm in asked if re.search(rf"(?<![^\W_]){re.escape(arm)}(?![^\W_])", head, re.IGNORECASE)]
        arms = arms or [arm for arm in asked if _stands_for(head.strip(), arm)]
        if tail and len(arms) == 1:
            named[arms[0]] = tail[0].strip(" =:≈")
    if len(named) == len(asked):
        return named, True
    return None if named else (dict(zip(asked, pieces)), False)


def _stands_for(head: str, name: str) -> bool:
    """As B does for Birch, and 1/4 for 0.25."""
    if all(re.fullmatch(r"\d{1,9}(\.\d{1,9}|/[1-9]\d{0,8})?", x) for x in (head, name)):
        return Fraction(head) == Fraction(name)
    return head.isalpha() and name.lower().startswith(head.lower())


def _each(asked: Mapping[str, Result], text: str) -> Judgement:
    unread = Judgement(None, f"{quoted(text, 80)} does not plainly give one value for each of {', '.join(asked)}")
    if not (found := values_by_name(asked, text)):
        return unread
    values, named = found
    judged = {arm: _checked(asked[arm], values[arm]) for arm in asked}
    if all(x.correct for x in judged.values()):
        return Judgement(True, "Correct.")
    if not (wrong := {arm: x for arm, x in judged.items() if x.correct is False}):
        return next(x for x in judged.values() if x.correct is None)
    if not named and _right_in_another_order(list(asked.values()), list(values.values())):
        return unread
    (arm, first), *others = wrong.items()
    also = f" Also wrong: {', '.join(name for name, _ in others)}." * bool(others)
    return Judgement(False, f"Not correct for {arm}.{first.message.removeprefix('Not correct.')}{also}", first.mistakes)


def _right_in_another_order(answers: list[Result], texts: list[str]) -> bool:
    return all(any(_checked(answer, text).correct for text in texts) for answer in answers)
