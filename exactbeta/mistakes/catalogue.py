"""What a mistake is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from exactbeta.core.numbers.real import Real
from exactbeta.model.questions import AnyQuestion
from exactbeta.model.words import Words

ARMS_BY_HAND = 6  # with more arms, nobody is working by hand, and each mistake would cost an integration

Values = Callable[[AnyQuestion], Iterable[Real]]


@dataclass(frozen=True)
class Mistake:
    """A known mistake. Its texts may hold the fields of `Words`, as in "the next {unit}", until it is `worded`."""

    name: str
    slip: str
    """What went wrong, as a clause."""
    advice: str
    """The step to redo."""
    values: Values = field(default=lambda _: (), repr=False, compare=False)
    warning: str = field(default="", repr=False, compare=False)
    """What a derivation says to head the mistake off."""
    needs_prior: bool = field(default=False, repr=False, compare=False)
    """Whether its values rest on telling the prior from the counts."""

    @property
    def message(self) -> str:
        return f"It is likely that {self.slip}. {self.advice}"

    def worded(self, words: Words) -> Mistake:
        return replace(
            self, slip=words.text(self.slip), advice=words.text(self.advice), warning=words.text(self.warning)
        )

    def __reduce__(self) -> tuple[type, tuple[str, str, str]]:
        return Mistake, (self.name, self.slip, self.advice)


def mistake(slip: str, advice: str, warning: str = "", needs_prior: bool = False) -> Callable[[Values], Mistake]:
    """Makes a mistake of a function that yields its values, and nothing where it cannot happen."""
    return lambda values: Mistake(values.__name__, slip, advice, values, warning, needs_prior)
