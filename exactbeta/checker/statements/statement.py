"""What the writer says, before anything is known of what it means."""

from __future__ import annotations

from dataclasses import dataclass

from exactbeta import limits
from exactbeta.checker import vocabulary
from exactbeta.errors import LimitError
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Expr

# Links that are not written as signs. Each is less sure to claim an equality than the one before it.
PRINTS = "prints"  # a command and its output
RESTATES = "restates"  # "53/70, which is about 0.757"
IS = "is"
LEADS = "leads"  # "gives", an arrow, or a column's heading and its cell
INEQUALITIES = ("<", ">", "≤", "≥")


@dataclass(frozen=True)
class Member:
    """One side of a relation, and the sign before it. What cannot be read has no readings, but keeps its place."""

    sign: str
    readings: tuple[Reading, ...]
    line: int
    text: str = ""
    term_lines: tuple[int, ...] = ()
    """The line of each term, where a sum runs over several."""
    last_line: int = 0

    @property
    def lines(self) -> range:
        return range(self.line, max(self.line, self.last_line) + 1)

    @property
    def tree(self) -> Expr:
        return self.readings[0].tree


@dataclass(frozen=True)
class Statement:
    """A chain, or with one member a mere mention. If its first member has a sign, it may carry on an earlier chain."""

    members: tuple[Member, ...]
    lead: tuple[str, ...] = ()
    """The words and punctuation between the previous statement of its line and this one."""
    trail: tuple[str, ...] = ()
    """The words that follow, up to the next punctuation."""
    sentence: tuple[str, ...] = ()
    aside: bool = False
    """Whether it stands in brackets within a sentence."""
    code: bool = False
    listed: bool = False
    """Whether it is one item of a list in brackets, as in (0.29, 0.90), or one end of a range."""

    @property
    def line(self) -> int:
        return self.members[0].line

    @property
    def is_hedged(self) -> bool:
        """Whether a word such as "or" or "maybe" stands beside it."""
        return "hedge" in vocabulary.topics((*self.lead, *self.trail[:1]))


def check_count(statements: int) -> None:
    if statements > limits.STATEMENTS:
        raise LimitError(f"the text has more than {limits.STATEMENTS:,} equations and values; check it in parts")


def member(sign: str, tree: Expr, line: int) -> Member:
    return Member(sign, (Reading(tree),), line)
