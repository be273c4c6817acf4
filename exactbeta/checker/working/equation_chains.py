"""What has been made of some working so far: its chains of equations, and what was found on each line."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.identities import Approximation
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.checker.policy import Status
from exactbeta.checker.statements.statement import Member, Statement
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase
from exactbeta.notation.tree import Add, Call, Expr, Frac, Num, Over, children

_PARTS = 200  # of one member that are looked at for the terms of a method


@dataclass(eq=False)
class EquationChain:
    """Formulas that are said to be equal, as in P = 1/2 + 1/3 = 5/6; or one formula that is only mentioned.

    Each formula is a member, and each sign between two members is a link. A chain may run over several lines.
    """

    statement: Statement
    members: list[Member]
    name: Expr | None = None
    """The name that it defines, which is then not among its members."""
    other_names: list[Expr] = field(default_factory=list)
    topic: str = ""
    """What the words before it say that it is."""
    anchored: bool = False
    """Whether it was compared with a quantity of the question, such as P(Y > X) or a mean."""
    gives_answer: bool = False
    """Whether that quantity has the value that was asked for."""
    checked: bool = False
    """Whether any link of it was evaluated."""
    truth: Expr | None = None
    """What its members ought to equal, where they carry a slip."""
    slip: int | None = None
    """The line whose slip it carries."""
    doubt: Phrase = ()
    """Why it is probably wrong, if its name or its words usually mean another value."""
    outline: tuple[float, ...] = ()
    """Its last member in floats: one for a number, two sample values for a function, and none if it has no value."""
    error: float = 0
    """How far rounding may have moved that number."""
    parts: list[Approximation] = field(default_factory=list)
    """The values of its members, and of their terms and factors."""
    sums: list[list[Approximation]] = field(default_factory=list)
    """The terms of each sum in its members."""
    _measured: int = 0

    @property
    def head(self) -> Expr:
        return self.name or self.members[0].tree

    @property
    def last(self) -> Member:
        return self.members[-1]

    @property
    def line(self) -> int:
        return self.members[0].line

    @property
    def is_number(self) -> bool:
        return len(self.outline) == 1

    @property
    def value(self) -> float:
        return self.outline[0]

    @property
    def is_supposed(self) -> bool:
        """Whether its sentence does not assert it: "if it were 1/2", "not 5/6", or a side of x³ = 1/2."""
        return self.topic in ("supposing", "bounding", "equation")

    @property
    def is_count(self) -> bool:
        """Whether it is only a whole number, or two such as 8,3."""
        whole = isinstance(self.last.tree, Num) and not tolerance.is_decimal(self.last.tree)
        return len(self.members) == 1 and (whole or bool(re.fullmatch(r"[1-9]\d*,\d+", self.last.text)))

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it only sets an index or a variable, as "j = 2" and "u = 1 − x" do."""
        substitutes = not self.is_number or isinstance(self.members[0].tree, Num)
        return self.head in INDICES or (self.head in VARIABLES[:5] and substitutes)

    def restart(self, first: Member) -> None:
        """Start again from this member: what the chain held so far has turned out to be only its name."""
        self.members, self.parts, self.sums, self._measured = [first], [], [], 0

    def measure(self, scope: Meanings) -> None:
        """Note the chain's values, while its names still mean what they do here."""
        self.outline = identities.outline(scope, self.last.tree)
        self.error = rounding.to_float(tolerance.slack(self.last.tree, scope)) if self.is_number else 0
        if self.checked and scope.errors.get(self.last.tree) == Real.of(0):  # as in 10/20 = 0.5
            self.error = 0
        new, self._measured = self.members[self._measured :], len(self.members)
        for member in new:
            pending, left = [member.tree], _PARTS
            denominators: set[int] = set()
            while pending and (left := left - 1):
                node = pending.pop()
                value = [] if isinstance(node, Over) else identities.approximately(scope, node)
                self.parts += value
                denominators |= {id(node.bottom)} if isinstance(node, Frac) else set()
                if value and isinstance(node, Add) and id(node) not in denominators:
                    self.sums.append([x for term in node.terms[:_PARTS] for x in identities.approximately(scope, term)])
                pending += children(node) if value and not isinstance(node, Call) else []


class Kind(Enum):
    """What a finding is about, where more than its status depends on that."""

    PLAIN = auto()
    DOUBT = auto()
    """Something unread that looks like a slip, and so may be where a wrong answer starts."""
    ILLEGIBLE = auto()
    """Something unread that could not be parsed, and so may be the answer."""
    UNPROVED = auto()
    """Something that was evaluated, but that may not be what the question needs."""
    MISNAMED = auto()
    """A wrong link that only calls a value by a name which it does not deserve. The slip may be earlier."""


@dataclass(frozen=True)
class Finding:
    """One thing that was found on a line. A note on how it was read has no status."""

    line: int
    status: Status | None
    reason: Phrase = ()
    kind: Kind = Kind.PLAIN


@dataclass
class Record:
    chains: list[EquationChain] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def report(self, where: int | Member, status: Status | None, reason: Phrase = (), kind: Kind = Kind.PLAIN) -> None:
        """Note a finding on one line, or on every line of a member."""
        self.findings += [
            Finding(x, status, reason, kind) for x in ([where] if isinstance(where, int) else where.lines)
        ]

    def follows(self, where: int | Member, slip: int) -> None:
        self.report(where, "follows", (f"right, given the slip on line {slip}.",))

    def doubt(self, line: int, reason: Phrase) -> None:
        self.report(line, "unread", reason, Kind.DOUBT)

    def lines(self, which: Status | Kind) -> list[int]:
        return sorted({finding.line for finding in self.findings if which in (finding.status, finding.kind)})
