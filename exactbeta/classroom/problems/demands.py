"""Whether a part's text asks for more than its value, or gives that value away."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from exactbeta.classroom import resembling
from exactbeta.classroom.problems import answers
from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.classroom.problems.problem import Problem
from exactbeta.model.rates.beta import Beta

_CLAUSE = r"(?:^|[.?!:;,] |\b(?:and|then|hence|briefly|also|please) )"
_IN_WORDS = re.compile(
    rf"{_CLAUSE}(?:explain(?:ing)?|justify(?:ing)?|interpret|comment|discuss|describe|sketch|why|prove|derive"
    r"|(?:show|verify|confirm|check|deduce) that|giv(?:e|ing) (?:a |your )?reasons?|with (?:a )?reasons?"
    r"|(?:say|state) (?:why|how)|say what)\b",
    re.IGNORECASE,
)
_A_VERDICT = re.compile(rf"{_CLAUSE}(?:say|state|decide) (?:whether|if|which)\b", re.IGNORECASE)
_A_VALUE = re.compile(rf"{_CLAUSE}(?:find|calculate|compute|work out|evaluate)\b", re.IGNORECASE)


def beyond_the_value(text: str, asked: Wanted) -> str:
    """Why a person must mark the part that has this text and this answer, if one must.

    >>> beyond_the_value("Show that the prior is Beta(3, 2).", Beta(3, 2))
    'the question shows its own answer'
    >>> beyond_the_value("Find the posterior, and explain its shape.", Beta(3, 2))
    'the question also asks for words'
    """
    if shows_answer(text, asked):
        return "the question shows its own answer"
    if _IN_WORDS.search(text):
        return "the question also asks for words"
    if isinstance(asked, Claim):
        return "the question also asks for a value" if _A_VALUE.search(text) else ""
    return "the question also asks for a decision" if _A_VERDICT.search(text) else ""


def notes(problems: Iterable[Problem]) -> Iterator[str]:
    """What a teacher should know before setting the sheet: the parts that have a value, but that a person must mark."""
    for part in (part for problem in problems for part in problem.parts):
        if part.asked is None or part.options.review is not None:
            continue
        if why := beyond_the_value(" ".join(part.question.split()), part.asked):
            yield f"You will mark part {part.label} yourself, since {why}."


def shows_answer(text: str, asked: Wanted) -> bool:
    """Whether the text has every number of the answer, as a "show that" does."""
    if answers.is_formula(asked):
        return False
    if isinstance(asked, Beta):
        pairs = [resembling.ranges(shapes.replace(",", ", ")) for shapes in resembling.DISTRIBUTION.findall(text)]
        return any(
            len(pair) == 2 and all(resembling.holds_all([x], [float(shape)]) for x, shape in zip(pair, asked.shapes))
            for pair in pairs
        )
    found = [(low, high) for low, high in resembling.ranges(text) if int(low) == int(high) and high > 0]
    # A whole number is left out, as it is a count far more often than an answer.
    return bool(found) and resembling.holds_all(found, [abs(float(value)) for _, value in answers.numbers(asked)])
