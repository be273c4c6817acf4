"""What may stand beside a rate in an expression."""

from __future__ import annotations

from exactbeta.core.numbers.conversions import Number
from exactbeta.errors import UsageError
from exactbeta.model import questions as q
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.reading.values import inputs

_ONLY_NUMBERS = "a ratio or a size can only be combined or compared with numbers, as in X / Y - 1 > 0.1"


def constant(value: object, otherwise: str = _ONLY_NUMBERS) -> Number:
    if isinstance(value, Uncertain | q.Event):
        raise UsageError(otherwise)
    return inputs.number(value, "a number in an event")


def same_rate_twice() -> UsageError:
    return UsageError(
        "the same rate appears twice; for two independent draws make two objects, as in Beta(2, 2) > Beta(2, 2), "
        'and for one rate shared by two arms write Trial({"A": X, "B": SameAs("A")})'
    ).or_in_text("for two independent draws use two rates, each with a name of its own")
