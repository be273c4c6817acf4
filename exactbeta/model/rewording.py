"""The same subject, in other words."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import TypeVar, cast

from exactbeta.document.blocks import words as text
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.results.composing import P
from exactbeta.model.results.groups import Answer, Interval, PerArm, Weights
from exactbeta.model.results.result import Result, result
from exactbeta.model.results.several import Answers
from exactbeta.model.trials.path import Path
from exactbeta.model.trials.trial import Trial
from exactbeta.model.words import Words

Q = TypeVar("Q", bound=q.Question)


def reworded(subject: object, words: object) -> object:
    """A copy of a rate, trial, question or answer whose rates have these words. Anything else is left as it is."""
    match subject:
        case _ if words is None:
            return subject
        case Marginal() | Trial():
            return subject.worded(words)
        case q.Question():
            return _question(subject, words)
        case Result():
            return _result(subject, words)
        case Path():
            return Path(_question(subject.asked, words), subject.notes)
        case PerArm():
            return PerArm({name: _result(answer, words) for name, answer in zip(subject, subject.results)})
        case Interval():
            return Interval(_result(subject.low, words), _result(subject.high, words), subject.level)
        case Weights():
            return Weights(_result(weight, words) for weight in subject)
        case Answers():
            return Answers(cast(Answer, reworded(one, words)) for one in subject)
        case q.Condition():
            return _result(P(subject), words)
        case Future():
            return Future(subject.rate.worded(words), subject.patients)
        case SummaryTable():
            rates = [rate.worded(words) for rate in subject.rates]
            return SummaryTable([rate for rate in rates if isinstance(rate, Rate)], subject.level, subject.kind)
        case _:
            return subject


def in_its_own_words(subject: object, words: object) -> object:
    """The subject in the given words. With none given, it keeps only those nouns of a trial that it uses itself."""
    if isinstance(subject, Marginal):
        rates, mentioned = [subject], ""
    elif isinstance(subject, Future):
        rates, mentioned = [subject.rate], subject.rate.words.unit
    elif words is None and isinstance(subject, q.Question | Result | PerArm | Interval | Weights):
        question = subject if isinstance(subject, q.Question) else subject.asked
        rates, mentioned = list(question.rates), text(question.subject(Names(question.rates)))
    else:
        return reworded(subject, words)
    names = Names(rates)
    if words is not None or names.words.own:
        return reworded(subject, words)
    neutral = Words.of({})
    if not any(map(names.is_arm, range(len(rates)))):
        return reworded(subject, neutral)
    if names.words.unit in mentioned:
        return subject
    return reworded(subject, replace(names.words, unit=neutral.unit, units=neutral.units))


def _question(question: Q, words: object) -> Q:
    return replace(question, rates=tuple(rate.worded(words) for rate in question.rates))


def _result(answer: Result, words: object) -> Result:
    if answer.question is None:
        return answer
    made = copy.copy(answer)
    if made is answer:  # a fraction is its own copy
        made = result(answer.value)
    made._arithmetic = None
    made.question = _question(answer.question, words)
    return made
