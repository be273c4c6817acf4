"""Naming the mistake behind a wrong answer. It must give that value, be possible here, and agree with the working."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from exactbeta.checker.meanings import tolerance
from exactbeta.checker.working.line_by_line import Working
from exactbeta.checker.working.suspects import first_slip
from exactbeta.core.numbers.real import Real
from exactbeta.mistakes import MISTAKES, Mistake, in_counts, in_meaning, in_the_sum, slips
from exactbeta.model.questions import AnyQuestion
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import Call, Over, walk

TRUNCATED = Mistake("truncated", "the decimal was truncated, not rounded", "Look at the next digit before dropping it.")
PERCENTAGE = Mistake(
    "percentage_without_sign", "this is a percentage without its sign", "Add the % sign, or divide by 100."
)
OF_ROUNDING = {TRUNCATED.name, PERCENTAGE.name, "rounded_early"}

# Two digits would match one of a dozen mistakes by chance about one time in eight. A question has only one or two of
# these, which give the answer to another question, so two digits are enough for them.
_CONFUSIONS = ("best_for_mean", "mean_for_best", "reversed_comparison", "wrong_tail", "mode_for_mean")
OF_MEANING = {name for name in MISTAKES if hasattr(in_meaning, name)} - {"assumed_half", "mean_as_known_rate"}
_OF_COUNTS = {name for name in MISTAKES if hasattr(in_counts, name)}
_OF_THE_SUM = {name for name in MISTAKES if hasattr(in_the_sum, name)} - OF_ROUNDING - {"shapes_rounded"}


@lru_cache(maxsize=256)  # a class gives many answers to each question
def possible(question: AnyQuestion) -> list[tuple[Mistake, Real]]:
    """Each mistake that can be made on this question, with its value.

    A question that gives only posteriors has no counts to mix up. Every posterior has a prior that can be left out.
    """
    has_counts = any(rate.history for rate in question.rates)
    return slips(question, [x for x in MISTAKES if has_counts or x not in _OF_COUNTS or x == "prior_left_out"])


def leading_to(value: Real, allowed: Real, truth: Result, has_enough_digits: bool) -> tuple[Mistake, ...]:
    """The possible mistakes whose value is within `allowed` of this one."""
    fitting = (
        mistake
        for mistake, wrong in possible(truth.asked)
        if tolerance.close(value, wrong, allowed)
        and (has_enough_digits or mistake.name in _CONFUSIONS or tolerance.equal(value, wrong))
        and not tolerance.equal(wrong, truth.value)
    )
    return tuple(dict.fromkeys(fitting))


def agreeing(mistakes: Sequence[Mistake], working: Working, follows_the_sum: bool) -> tuple[Mistake, ...]:
    """The mistakes that some working can have made.

    If it slips in plain arithmetic, that slip explains the answer. If it states the right posteriors, it did not
    miscount. A mistake in the finite sum needs the sum, and one in Γ needs a Γ, a factorial or a Beta value.
    """
    members = [member for chain in working.record.chains for member in chain.members]
    called = [(x.line, part) for x in members for part in walk(x.tree) if isinstance(part, Call | Over)]
    names = {part.name if isinstance(part, Call) else part.operator for _, part in called}
    slip = first_slip(working.record)
    excluded: set[str] = set()
    if slip is not None and all(line not in (slip - 1, slip) for line, _ in called):
        excluded |= set(MISTAKES) - OF_ROUNDING
    if set(working.scope.setting.shapes) <= {x.shapes for x in working.distributions.stated}:
        excluded |= _OF_COUNTS
    if not names & {"B", "Beta", "Γ", "!"}:
        excluded |= {"gamma_as_factorial"} if follows_the_sum or names & {"C", "Σ"} else _OF_THE_SUM
    return tuple(mistake for mistake in mistakes if mistake.name not in excluded)
