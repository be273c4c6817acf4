"""What `explain`, `verify` and their like accept."""

from __future__ import annotations

from exactbeta.errors import UsageError
from exactbeta.model import questions as q
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.model.results.composing import P
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result
from exactbeta.model.results.several import Answers
from exactbeta.model.trials.path import Path
from exactbeta.model.trials.trial import Trial


def answer_of(subject: object, verb: str, exact: bool | None = None) -> Answer:
    """A result or a group of them, with a question. A trial stands for its best-arm probabilities."""
    if isinstance(subject, q.Proposition):
        return P(subject, exact)
    if isinstance(subject, Trial):
        return subject.best(exact)
    if isinstance(subject, Path):
        return subject.probability
    if isinstance(subject, Result) and subject.question is None:
        raise UsageError(f"this value has no question on record to {verb}; write the whole formula in calc(...)")
    if isinstance(subject, float):
        raise UsageError(f'cannot {verb} a float; to keep the working, use a Fraction, or such as calc("0.5 r", r=r)')
    if isinstance(subject, Answer):
        return subject
    if isinstance(subject, Uncertain):
        raise UsageError(f"cannot {verb} a whole distribution; give a summary such as its median(), or an event")
    if isinstance(subject, Answers):
        raise UsageError(f"cannot {verb} several answers at once; give one of them")
    if hasattr(subject, "protocol"):
        raise UsageError(f"to {verb} a design in this way, give one of its numbers, such as design.at(rates).success")
    raise UsageError(
        f"cannot {verb} a {type(subject).__name__}; give a result or an event, such as P(X > Y) or trial.best()"
    )
