"""Values that meet a problem's `require`, where too few do for them to be found by drawing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from exactbeta.classroom.problems.claims import Comparison
from exactbeta.classroom.problems.template import Draft, Template
from exactbeta.classroom.problems.varying import Values, rank
from exactbeta.classroom.teacher_text.wording import slots
from exactbeta.errors import InputError


def steered(template: Template, values: Values, *seed: object) -> Values:
    """These values, with one changed for each condition that fails, so that it holds. This is only a proposal.

    A condition such as {n} == 4*{s} fails one way at one end of a range, and the other way at the other end.
    Halving the range finds where it holds, in a dozen tries and not thousands.
    """
    kept: set[str] = set()
    for condition in template.require:
        names = _depends_on(template, condition)
        axes = [axis for axis in template.grid.axes if len(axis) > 1 and names & axis[0].keys() - kept]

        def failure(change: Values, condition: str = condition, values: Values = values) -> list[int] | None:
            """How each side compares with the next, or None if the condition holds."""
            claim = Draft(template, values | change).claim(condition)
            if claim.holds:
                return None
            return claim.orders if isinstance(claim, Comparison) else []

        try:
            if axes and failure({}) is not None:
                change = _halved(axes[rank(*seed, condition) % len(axes)], failure)
                values = values | change
                kept |= change.keys()
        except InputError:
            break  # such as an impossible count
    return values


def _depends_on(template: Template, condition: str) -> set[str]:
    names = slots(condition)
    if any(rate in condition for rate in template.givens.rates):
        names |= slots(*template.givens.texts)
    for name, formula in reversed(list(template.derive.items())):
        if name in names:
            names |= slots(formula)
    return names


def _halved(axis: Sequence[Values], failure: Callable[[Values], list[int] | None]) -> Values:
    """A choice on the axis at which nothing fails, or nothing if halving finds none."""
    low, high = 0, len(axis) - 1
    at_low, at_high = failure(axis[low]), failure(axis[high])
    while at_low != at_high and high - low > 1:
        middle = (low + high) // 2
        if (found := failure(axis[middle])) is None:
            return axis[middle]
        if found == at_low:
            low = middle
        else:
            high, at_high = middle, found
    return next((axis[i] for i, found in ((low, at_low), (high, at_high)) if found is None), {})
