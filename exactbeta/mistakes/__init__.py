"""The known mistakes: for each, the values that it gives on a question, and the advice.

The checker diagnoses with them, the explainer warns of them, and worksheets are vetted against them.
"""

from __future__ import annotations

from exactbeta.core.real import Real
from exactbeta.mistakes import in_counts, in_meaning, in_the_sum
from exactbeta.mistakes.catalogue import Mistake
from exactbeta.model.questions import Question

MISTAKES = {
    mistake.name: mistake
    for module in (in_meaning, in_the_sum, in_counts)
    for mistake in vars(module).values()
    if isinstance(mistake, Mistake)
}


def slips(question: Question) -> list[tuple[Mistake, Real]]:
    """Every mistake that can be made on this question, with each value that it leads to."""
    if any(rate.draws is not None or rate.symbolic or len(rate.weights) > 1 for rate in question.rates):
        return []
    return [(mistake, value) for mistake in MISTAKES.values() for value in mistake.values(question)]


__all__ = ["MISTAKES", "Mistake", "slips"]
