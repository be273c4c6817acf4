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
_IN_MIXTURES = (
    "ties_not_shared",
    "ties_shared",
    "mean_for_best",
    "best_for_mean",
    "unweighted_average",
    "wrong_tail",
)


def slips(question: Question) -> list[tuple[Mistake, Real]]:
    """Every mistake that can be made on this question, with each value that it leads to."""
    if any(rate.draws is not None or rate.symbolic for rate in question.rates):
        return []
    mixed = any(len(rate.weights) > 1 for rate in question.rates)
    possible = [MISTAKES[name] for name in (_IN_MIXTURES if mixed else MISTAKES)]
    return [(mistake, _quickest(value)) for mistake in possible for value in mistake.values(question)]


def _quickest(value: Real) -> Real:
    """For small integer shapes, an exact integral is far quicker than a numerical one."""
    integral = any(atom.method == "integration" for atom in value.terms)
    return (integral and value.closed(0.005)) or value


__all__ = ["MISTAKES", "Mistake", "slips"]
