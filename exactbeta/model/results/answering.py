"""From a question to its result."""

from __future__ import annotations

from dataclasses import replace

from exactbeta import limits
from exactbeta.core.numbers.real import exact_if_affordable
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.model.results.formula import Formula, Truth
from exactbeta.model.results.groups import PerArm
from exactbeta.model.results.result import Result, budget_for, result


def ask(question: q.AnyQuestion, exact: bool | None = None) -> Result:
    budget = budget_for(exact)
    match question.basis:
        case Basis.NUMBERS if isinstance(question, q.Calculation) and question.is_claim:
            return Truth.of(question)
        case Basis.NUMBERS:
            return result(exact_if_affordable([question.value()], exact)[0], question, budget)
        case Basis.SYMBOLS:
            return Formula.of(question)
        case Basis.DRAWS:
            from exactbeta.model.results.averaging import from_draws

            if exact:
                raise InputError("a result from draws has no exact form; leave out exact=True")
            return from_draws(question)


def ask_every_arm(question: q.AnyArmQuestion, exact: bool | None = None) -> PerArm:
    budget = budget_for(exact)
    questions = [replace(question, arm=j) for j in range(len(question.rates))]
    if basis_of(question.rates) is Basis.NUMBERS:
        values = exact_if_affordable(question.for_every_arm(), exact)
        results = [result(value, one, budget) for value, one in zip(values, questions)]
    else:
        results = [ask(one, exact) for one in questions]
    return PerArm({str(rate.name): answer for rate, answer in zip(question.rates, results)})


def for_display(question: q.AnyArmQuestion) -> tuple[Result, ...]:
    """Every arm's result, for a table or a chart. An exact value that is short enough to show there is also cheap."""
    results = ask_every_arm(question, exact=False).results
    for answer in results:
        answer.budget = -1 if answer.sampled else limits.EXACT_FOR_DISPLAY / len(results)
    return results
