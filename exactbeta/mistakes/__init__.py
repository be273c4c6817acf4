"""The known mistakes: for each, the values that it gives on a question, and the advice.

The checker diagnoses with them, the explainer warns of them, and worksheets are vetted against them. Start with
`catalogue.py`; each `in_` module then holds the mistakes of one step or topic.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.mistakes import in_counts, in_evidence, in_meaning, in_paths, in_summaries, in_the_sum
from exactbeta.mistakes.catalogue import Mistake
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.model.questions import AnyQuestion

MISTAKES = {
    mistake.name: mistake
    for module in (in_meaning, in_the_sum, in_summaries, in_evidence, in_counts, in_paths)
    for mistake in vars(module).values()
    if isinstance(mistake, Mistake)
}
"""Of two mistakes that one question allows, the later is the more particular, and a derivation warns of it first."""


def slips(question: AnyQuestion, among: Iterable[str] = MISTAKES) -> list[tuple[Mistake, Real]]:
    """Each of the named mistakes that can be made on this question, with each value that it leads to."""
    if not question.rates or {basis_of(question.rates), question.basis} != {Basis.NUMBERS}:
        return []
    found = [(MISTAKES[name], _values(MISTAKES[name], question)) for name in among]
    return [(_as_told(mistake, question), value) for mistake, values in found for value in values]


def _as_told(mistake: Mistake, question: AnyQuestion) -> Mistake:
    if mistake.needs_prior and (assumed := in_counts.assumption(question)):
        mistake = replace(mistake, advice=f"{mistake.advice} {assumed}")
    return mistake.worded(question.rate.words)


def _values(mistake: Mistake, question: AnyQuestion) -> list[Real]:
    try:
        return [_quickest(value) for value in mistake.values(question)]
    except InputError:  # the mistaken question has no answer, as when a density is then infinite
        return []


def _quickest(value: Real) -> Real:
    """The value, solved exactly if it is an integral of small integer shapes, which is far quicker than integrating."""
    integral = any(atom.method == "integration" for atom in value.terms)
    return (integral and value.closed(0.005)) or value


__all__ = ["MISTAKES", "Mistake", "slips"]
