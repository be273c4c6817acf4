"""What can be asked for: some numbers, or a distribution. Each target knows how to find its answer in a text."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.verdict import Verdict
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.line_by_line import Working
from exactbeta.checker.working.loose_values import Accounts
from exactbeta.core.numbers.rounding import to_float
from exactbeta.document.blocks import Phrase


@dataclass(frozen=True)
class Offer:
    """Something in a text that may be meant as the answer."""

    line: int
    written: Phrase
    chains: Sequence[EquationChain] = ()


@dataclass(frozen=True)
class Found:
    """The final answer of a text, as far as it can be told."""

    offer: Offer | None = None
    judged: Verdict | None = None
    """The verdict on that offer alone."""
    is_final: bool = True
    """False where the text ends on a right step, or on another quantity, and so may be unfinished."""
    others: Sequence[Offer] = ()
    """Other values that may be meant as the answer."""
    is_announced: bool = False
    """Whether the text itself calls it the answer, as in "Answer: 0.7" or "P(X > Y) = 0.7"."""


class Target(ABC):
    """What a question asks for."""

    setting: Setting
    wanted = "a distribution"

    @property
    def values(self) -> list[float]:
        """The true numbers, as floats."""
        return list(map(to_float, self.setting.roots))

    @abstractmethod
    def judge_given(self, answer: object) -> Verdict:
        """The verdict on an answer that is not text."""

    @abstractmethod
    def find(self, working: Working, accounts: Accounts) -> Found:
        """The final answer. Which value is right plays no part in choosing it."""

    @abstractmethod
    def is_stated(self, lines: Sequence[str], working: Working, accounts: Accounts) -> bool:
        """Whether the right answer stands anywhere in the text. Each line is given both as read and as typed."""

    @abstractmethod
    def example(self) -> Phrase:
        """How to write the answer, with dots in place of its numbers."""

    @abstractmethod
    def method(self, working: Working, accounts: Accounts, found: Found) -> str | None:
        """The name of the method that the working follows, if it is recognised."""
