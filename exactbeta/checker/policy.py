"""The rules that turn findings into a verdict. The rest of the checker only gathers those findings.

We may misread a text, so the rules are one-sided: a misreading can make a verdict undecided, and nothing worse.
Right working states the right value, and then it cannot be rejected. A line that was not evaluated cannot confirm.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

Status = Literal["wrong", "unread", "follows", "holds", "words"]

GRAVEST_FIRST: tuple[Status, ...] = (
    "wrong",  # the line has an equation that was evaluated, and is false
    "unread",  # it has mathematics that was not evaluated, or a value that nothing confirms
    "follows",  # it is right, given an earlier slip
    "words",  # it has only words, or it gives a name to a value, which cannot be false
    "holds",  # its mathematics was evaluated, and is true
)


@dataclass(frozen=True)
class Facts:
    """What was found in an answer and its working."""

    statuses: Mapping[int, Status]
    """The status of each line that is not empty."""
    has_answer: bool
    answer_is_right: bool | None
    """None if there is no final answer, or if it cannot be judged: it has too few digits, for example."""
    answer_is_separate: bool
    """Whether the answer was given apart from the working, so that we did not have to find it."""
    may_state_right_value: bool
    """Whether the right value stands anywhere in the text, or may stand in a part that could not be read."""
    has_other_value: bool
    """Whether another value may be meant as the answer."""


def status(found: Collection[Status]) -> Status:
    """A line has the gravest status of anything that was found on it."""
    return next((each for each in GRAVEST_FIRST if each in found), "words")


def first_wrong_line(facts: Facts) -> int | None:
    return min((line for line, each in facts.statuses.items() if each == "wrong"), default=None)


def may_reject(facts: Facts) -> bool:
    """Whether we may say "wrong". If the right value is in the text, we may have misread the answer."""
    return facts.answer_is_separate or not facts.may_state_right_value


def correct(facts: Facts) -> bool | None:
    """The verdict on the answer and the working together. None is undecided."""
    fails = facts.answer_is_right is False or (not facts.has_answer and first_wrong_line(facts) is not None)
    if fails and may_reject(facts):
        return False
    all_hold = all(each in ("holds", "words") for each in facts.statuses.values())
    if facts.answer_is_right and not facts.has_other_value and all_hold:
        return True
    return None


def answer(facts: Facts) -> bool | None:
    """The verdict on the final answer alone."""
    if facts.answer_is_right is False:
        return False if may_reject(facts) else None
    if facts.has_other_value and not facts.answer_is_separate:
        return None
    return facts.answer_is_right
