"""From a question to its result."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from exactbeta.core.real import settle
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import answers
from exactbeta.model import questions as q
from exactbeta.model.formula import Formula
from exactbeta.model.groups import Interval, PerArm
from exactbeta.model.results import Result, budget_for, result


def P(event: q.Event, exact: bool | None = None) -> Result:
    """The posterior probability of an event.

    By default it is exact wherever that takes about two seconds or less. `exact=True` insists, and
    `exact=False` goes straight to decimals, which are correct to as many digits as you ask for.

    >>> from exactbeta import Beta, P
    >>> P(Beta(3, 2) > Beta(2, 3))
    53/70
    >>> P(Beta(1.5, 0.5) > Beta(0.5, 1.5))
    1/2 + 4/π² ≈ 0.905284734569351
    >>> P(Beta(2.3, 4.6) > Beta(1.9, 3.1))
    ≈ 0.435637067998149
    """
    if not isinstance(event, q.Event):
        hint = "; X == Y only compares shapes, so for a tie use P(X >= Y) - P(X > Y)" * isinstance(event, bool)
        raise UsageError(f"P needs an event such as X > Y, but it got {quoted(event)}{hint}")
    return ask(event, exact)


def _special(question: q.Question, exact: bool | None) -> Result | None:
    """The result where the rates are draws or have symbols."""
    made: Result
    if any(rate.draws is not None for rate in question.rates):
        from exactbeta.model.sampling import from_draws

        if exact:
            raise InputError("a result from draws has no exact form; leave out exact=True")
        made = from_draws(question)
    elif any(rate.symbolic for rate in ([question.rate] if isinstance(question, q.Mean) else question.rates)):
        made = Formula(answers.formula(question))
    else:
        return None
    made.question = question
    return made


def ask(question: q.Question, exact: bool | None = None) -> Result:
    budget = budget_for(exact)
    if (special := _special(question, exact)) is not None:
        return special
    return result(settle([answers.value(question)], exact)[0], question, budget)


def ask_every_arm(question: q.ArmQuestion, exact: bool | None = None) -> PerArm:
    budget = budget_for(exact)
    questions = [replace(question, arm=j) for j in range(len(question.rates))]
    if any(rate.draws is not None or rate.symbolic for rate in question.rates):
        results = [ask(one, exact) for one in questions]
    else:
        values = settle(answers.for_every_arm(question), exact)
        results = [result(value, one, budget) for value, one in zip(values, questions)]
    return PerArm({str(rate.name): answer for rate, answer in zip(question.rates, results)})


def results_of(subject: Any, verb: str, exact: bool | None = None) -> list[Result]:
    """What `explain`, `verify` and their like were given, as results that have questions."""
    if isinstance(subject, q.Event):
        return [ask(subject, exact)]
    if hasattr(subject, "best"):  # a trial stands for its best-arm probabilities
        subject = subject.best(exact)
    if isinstance(subject, PerArm | Interval):
        return list(subject.values() if isinstance(subject, PerArm) else subject)
    if isinstance(subject, Result) and subject.question is not None:
        return [subject]
    if isinstance(subject, Result):
        raise UsageError(f"arithmetic on a result leaves no question to {verb}; pass the result itself")
    raise UsageError(
        f"cannot {verb} a {type(subject).__name__}; give a result or an event, such as P(X > Y) or trial.best()"
    )


def question_of(answer: Result) -> q.Question:
    assert answer.question is not None
    return answer.question
