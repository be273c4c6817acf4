"""One cell against one answer. Numbers, intervals and distributions go to `check`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from exactbeta import limits
from exactbeta.checker.checking import check
from exactbeta.classroom import resembling
from exactbeta.classroom.marking.cells import mangling
from exactbeta.classroom.marking.cells.naming import by_name, posteriors_by_name, values_by_name
from exactbeta.classroom.marking.cells.scheme import StoredPart
from exactbeta.classroom.problems.answers import component, is_formula, stated
from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.classroom.problems.part_options import Options
from exactbeta.document.blocks import words
from exactbeta.errors import InputError, quoted
from exactbeta.mistakes import Mistake
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import PerArm, Weights
from exactbeta.model.results.result import Result

_EXACT_PLACES = 30
_SHORT_DECIMAL = re.compile(r"-?\d*[.,]\d{1,5}")  # a longer one may be a spreadsheet's value of a fraction
_CLOSED_FORM = re.compile(r"(?:[-−+*/^().\d √π]|sqrt|pi)+")
_NOT_APPLICABLE = re.compile(r"n ?[./]? ?a\.?", re.IGNORECASE)
# "No" and "true" are also adjectives, as in "no idea" and "true rate", and n and y are also symbols.
_VERDICT = re.compile(
    r"(?:answer\W*)?\W*(?P<word>yes\b|[yn](?=\W*$|[,.;:]? *[,.;:(–—-] )|(?:no|true|false)"
    r"(?=\W*$|\s*[,.;:!(\n–—]|\s*-(?!\w)|\s+(?:-|\.?\d|(?:because|since|as|it|they|the|both)\b)))"
    r"(?P<hedge>\W*(?:if|unless|maybe|perhaps|or)\b)?"
)
_ANY_YES = re.compile(r"\byes\b|(?<!not )\btrue\b(?! (?:rate|value|mean|probability))")
_ANY_NO = re.compile(r"\bfalse\b|\bno\b(?! (?:need|reason|change|doubt|longer|more|less|evidence|point)\b)")


@dataclass(frozen=True)
class Judgement:
    """`correct` is None where only a person can tell."""

    correct: bool | None
    message: str
    mistakes: tuple[Mistake, ...] = ()


@dataclass(frozen=True)
class Reading:
    """A cell, as what it says of the arm that was asked about, and what it says of the others' posteriors."""

    text: str
    asides: Mapping[str, str] = field(default_factory=dict)
    doubt: str = ""


def is_blank(cell: str) -> bool:
    """Moodle exports no answer as a dash."""
    return not cell.replace("\u200b", "").strip().strip("-–—")


def is_no_answer(part: StoredPart, cell: str) -> bool:
    """N/A is no number. To a question in words, or one of whether a method applies, it may be an answer."""
    return is_blank(cell) or (bool(_NOT_APPLICABLE.fullmatch(cell.strip())) and not isinstance(part.asked, Claim | str))


def read(part: StoredPart, cell: str) -> Reading:
    """A cell may give every arm's value where one arm's was asked for."""
    asked = part.asked
    rates = asked.question.rates if isinstance(asked, Result) and asked.question is not None else [asked]
    if len(rates) != 1 or not isinstance(rate := rates[0], Rate) or len(cell) > limits.CELL_BYTES:
        return Reading(cell)
    others = [name for name, x in part.givens.named.items() if not x.is_twin(rate)]
    arm = next((name for name in part.givens.named if name not in others), None)
    if arm is None or not others:
        return Reading(cell)
    if not isinstance(asked, Beta):
        values, named = (isinstance(asked, Result) and values_by_name([arm, *others], cell)) or ({}, False)
        return Reading(values[arm] if named else cell)
    if (working := posteriors_by_name([arm, *others], arm, cell)) is None:
        return Reading(cell, doubt=f"{quoted(cell, 80)} does not plainly say which distribution is for {arm}")
    return Reading(working.pop(arm), working)


def is_correct(part: StoredPart, cell: str) -> bool:
    if isinstance(part.asked, str) or (reading := read(part, cell)).doubt:
        return False
    return bool(judge_in_form(part.asked, reading.text, part.options).correct)


def judge_in_form(asked: Wanted, cell: str, options: Options) -> Judgement:
    """The judgement of a cell whose question may ask for an exact answer, or for some decimal places."""
    judged = judge(asked, cell)
    if not options.form:
        return judged
    # A decimal that is right to so many places is exact.
    places = _EXACT_PLACES if options.places is None else options.places
    if judge(asked, cell, places).correct or (judged.correct and _has_exact_form(asked, cell)):
        return Judgement(True, "Correct.")
    if not judged.correct:
        return judged
    fault = f"the digits are right, but the question asks for the answer {options.form}"
    if not _SHORT_DECIMAL.fullmatch(cell.strip()):
        return Judgement(None, f"in {quoted(cell, 80)} {fault}")
    return Judgement(False, f"Not correct: {fault}. The answer is {stated(asked, max(6, options.places or 0))}.")


def _has_exact_form(asked: Wanted, cell: str) -> bool:
    """Whether the exact value stands before the decimal, as in 53/70 ≈ 0.757."""
    members = [x.strip() for x in re.split(r"[=≈\n]", cell)[-3:] if _CLOSED_FORM.fullmatch(x.strip())]
    return isinstance(asked, Result) and any(_checked(asked, x, _EXACT_PLACES).correct for x in members)


def judge(asked: Wanted, cell: str, places: int | None = None) -> Judgement:
    text = cell.strip().removeprefix("'")  # the mark that keeps a fraction from becoming a date
    if len(text.encode(errors="replace")) > limits.CELL_BYTES:
        return Judgement(None, f"the answer is longer than {limits.CELL_BYTES // 1000} kB")
    if lost := mangling.lost(text):
        return Judgement(None, lost)
    if isinstance(asked, Claim):
        return _yes_or_no(asked, text)
    if isinstance(asked, Mixture) and not asked.variables:
        asked = asked.weights
    if isinstance(asked, PerArm | Weights):
        return _each(asked, text, places)
    judged = _checked(asked, text, places)
    if judged.correct is False and isinstance(asked, Result) and asked.symbolic:
        # The checker's message may speak of sample values of the symbols, which the student never saw.
        return replace(judged, message=f"Not correct. The answer is {words(asked.shown())}.")
    if places is not None or is_formula(asked):
        return judged
    return judged if judged.correct or not isinstance(asked, Result) else _as_typed(asked, text) or judged


def _as_typed(asked: Result, text: str) -> Judgement | None:
    """The judgement of a number that is not right as it stands, if a spreadsheet may have spoilt a right one."""
    for original, is_usual in mangling.originals(text):
        if resembling.holds_all(resembling.ranges(original), [abs(float(asked))]) or "e" in original.lower():
            if not _checked(asked, original).correct:
                continue
            if is_usual:
                return Judgement(True, "Correct.")
            return Judgement(None, f"{quoted(text)} is not right, but a spreadsheet may have made it from {original}")
    return Judgement(None, mangling.dated(text)) if mangling.may_be_a_date(text) else None


def _checked(asked: object, text: str, places: int | None = None) -> Judgement:
    try:
        verdict = check(asked, text, places)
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
    key = f"the key has {stated(claim)}"
    if not (match := _VERDICT.match(lower := text.lower())):
        return Judgement(None, f"{quoted(text, 80)} could not be read as a yes or a no; {key}")
    yes = match["word"][0] in "yt"
    if match["hedge"] or (_ANY_NO if yes else _ANY_YES).search(lower):
        return Judgement(None, f"{quoted(text, 80)} opens with a {'yes' if yes else 'no'}, but may take it back; {key}")
    if yes == claim.holds:
        return Judgement(True, "Correct.")
    return Judgement(False, f"Not correct. The answer is {stated(claim)}: {words(claim.reason())}.")


def _each(group: PerArm | Weights, text: str, places: int | None) -> Judgement:
    asked = by_name(group)
    if not (found := values_by_name(asked, text)):
        each = ", ".join(asked) if isinstance(group, PerArm) else f"the {len(asked)} probabilities"
        return Judgement(None, f"{quoted(text, 80)} does not plainly give one value for each of {each}")
    values, named = found
    judged = {arm: _checked(asked[arm], values[arm], places) for arm in asked}
    if all(x.correct for x in judged.values()):
        return Judgement(True, "Correct.")
    if not (wrong := {arm: x for arm, x in judged.items() if x.correct is False}):
        return next(x for x in judged.values() if x.correct is None)
    if not named and _right_in_another_order(list(asked.values()), list(values.values())):
        return Judgement(None, f"{quoted(text, 80)} has the right values, but in another order than the question's")
    labels = {name: f"for {name}" for name in asked}
    if isinstance(group, Weights):
        labels = {name: f"for {words(component(group.asked.rate, k))}" for k, name in enumerate(asked)}
    (arm, first), *others = wrong.items()
    also = "".join(f" The answer {labels[name]} is {words(asked[name].shown(4, 12))}." for name, _ in others)
    message = f"Not correct {labels[arm]}.{first.message.removeprefix('Not correct.')}{also}"
    return Judgement(False, message, first.mistakes)


def _right_in_another_order(answers: list[Result], texts: list[str]) -> bool:
    return all(any(_checked(answer, text).correct for text in texts) for answer in answers)
