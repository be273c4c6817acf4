"""What makes a set of values fit to be set: an answer that cannot be guessed, and mistakes that would show."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import TypeAlias

from exactbeta.classroom.problems import planted_mistakes
from exactbeta.classroom.problems.answers import is_formula
from exactbeta.classroom.problems.claims import Claim, Comparison
from exactbeta.classroom.problems.template import Draft
from exactbeta.classroom.stored_tables import at
from exactbeta.core.numbers import rounding
from exactbeta.mistakes import slips
from exactbeta.model import questions as q
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result

# Four times the marking tolerance of 0.0005, so that a rounded mistake is not marked right either.
_CLEARANCE = 0.002
_SMALL = 0.05  # a value below this is given to more places, so its clearance shrinks with it
_GUESSABLE = 0.03  # a probability this near to 0 or 1 can be rounded to it
_SAME = 1e-12  # relative: two floats this close are one value


Fault: TypeAlias = tuple[int, str]
"""The position of a result or a part, and what is amiss with it."""


class Standard(IntEnum):
    """How well a draft does. Each includes those below it."""

    POSSIBLE = 0
    TELLING = 1
    """No answer is 0 or 1/2, and no known mistake gives the right answer."""
    UNGUESSABLE = 2
    """No probability is near 0 or 1, and no denominator is larger than was asked."""
    CLEAR = 3
    """No known mistake comes near the right answer."""


def _apart(x: float, y: float, standard: Standard) -> bool:
    size = max(abs(x), abs(y))
    return abs(x - y) > (_CLEARANCE * min(1, size / _SMALL) if standard is Standard.CLEAR else _SAME * size)


class Candidate:
    """A draft whose every question has an answer; otherwise it is an error to make one."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.results = [r for x in draft.answers if isinstance(x, Answer) for r in x.results if not r.symbolic]
        self.floats = [float(r) for r in self.results]
        self.pattern = tuple(asked.holds for asked in draft.answers if isinstance(asked, Claim))
        """Its yeses and noes."""
        marked = [(p.marks, i, x) for i, (p, x) in enumerate(zip(draft.template.parts, draft.answers))]
        numbers = [(marks, i, x) for marks, i, x in marked if isinstance(x, Result) and not x.symbolic]
        self.main = max(numbers, key=lambda entry: entry[:2])[2] if numbers else None
        if draft.plant:
            with at("plant"):
                planted_mistakes.finite_sum(self.main, draft.plant)

    @cached_property
    def signature(self) -> object:
        """What differs between variants if copying is to be of no use."""
        if self.main is not None:
            return float(self.main)
        others = (repr(x) for x in self.draft.answers if isinstance(x, Rate) or (x is not None and is_formula(x)))
        return *self.floats, *others, self.pattern

    def meets(self, standard: Standard, excused: Collection[Fault] = ()) -> bool:
        if standard is Standard.POSSIBLE:
            return True
        cheap = self.guessable() if standard >= Standard.UNGUESSABLE else ()
        return all(fault in excused for fault in itertools.chain(cheap, self.untelling(standard)))

    def guessable(self) -> Iterator[Fault]:
        largest = self.draft.template.denominator
        for i, (answer, x) in enumerate(zip(self.results, self.floats)):
            if (
                largest
                and answer is self.main
                and not (answer.value.is_rational and answer.value.constant.q <= largest)
            ):
                yield i, "denominator"
            if isinstance(answer.asked, q.Event | q.Allocation | q.Weight) and not _GUESSABLE < x < 1 - _GUESSABLE:
                yield i, "extreme"

    @cached_property
    def _wrong(self) -> list[list[tuple[str, float]]]:
        """Each result's mistaken values. Early rounding lands close to the answer by its nature."""
        found = (slips(answer.asked) for answer in self.results)
        return [[(m.name, rounding.to_float(x)) for m, x in own if m.name != "rounded_early"] for own in found]

    def untelling(self, standard: Standard) -> Iterator[Fault]:
        yield from ((i, "round") for i, x in enumerate(self.floats) if x in (0, 0.5))
        for k, asked in enumerate(self.draft.answers):
            # With these counts, exchanging them, or taking the trials for the failures, would not show.
            if isinstance(asked, Rate) and (past := asked.history) and past.successes in (0, past.failures):
                yield k, "counts"
            sides = asked.sides if isinstance(asked, Comparison) else ()
            if not all(_apart(float(x), float(y), standard) for x, y in itertools.pairwise(sides)):
                yield k, "borderline"
        for i, (answer, x, wrong) in enumerate(zip(self.results, self.floats, self._wrong)):
            yield from ((i, name) for name, value in wrong if not _apart(x, value, standard))
            if answer is self.main and (plant := self.draft.plant):
                own = [value for name, value in wrong if name == plant]
                # A value that cannot be a probability gives the game away.
                if (
                    not own
                    or not 0 < own[0] < 1
                    or not all(_apart(own[0], y, Standard.TELLING) for name, y in wrong if name != plant)
                ):
                    yield i, "plant"


def unavoidable(sample: Sequence[Candidate]) -> set[Fault]:
    """What no choice of values would mend, and so must not count against any.

    That is a coincidence in the whole sample, as exchanging the counts never changes a variance; and any fault of a
    result that does not vary.
    """
    first, *others = sample
    common = set(first.untelling(Standard.TELLING))
    for candidate in others:
        if common:
            common &= set(candidate.untelling(Standard.TELLING))
    fixed = {i for i, x in enumerate(first.floats) if all(other.floats[i : i + 1] == [x] for other in others)}
    faults = itertools.chain(first.guessable(), first.untelling(Standard.CLEAR))
    return common | {(i, name) for i, name in faults if i in fixed and name not in ("counts", "borderline")}
