"""What a mistake is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from exactbeta.core.real import Real
from exactbeta.model.questions import Question

Values = Callable[[Question], Iterable[Real]]


@dataclass(frozen=True)
class Mistake:
    name: str
    slip: str
    """What went wrong, as a clause."""
    advice: str
    """The step to redo."""
    values: Values = field(default=lambda _: (), repr=False, compare=False)
    warning: str = field(default="", repr=False, compare=False)
    """What a derivation says to head the mistake off."""

    @property
    def message(self) -> str:
        return f"It is likely that {self.slip}. {self.advice}"

    def __reduce__(self) -> tuple[type, tuple[str, str, str]]:
        return Mistake, (self.name, self.slip, self.advice)


def mistake(slip: str, advice: str, warning: str = "") -> Callable[[Values], Mistake]:
    """Makes a mistake of a function that yields its values, and nothing where it cannot happen."""
    return lambda values: Mistake(values.__name__, slip, advice, values, warning)
