"""What has been made of a page so far: its chains, and what is wrong or doubtful in them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.identities import Approximation
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.checker.statements.statement import Member, Statement
from exactbeta.checker.verdict import Finding
from exactbeta.core.real import Real
from exactbeta.document.blocks import Phrase
from exactbeta.notation.tree import Add, Call, Expr, Frac, Num, Over, children

_PARTS = 200  # of one member that are looked at for the terms of a method


@dataclass(eq=False)
class Thread:
    """A chain, which may run through several statements."""

    statement: Statement
    members: list[Member]
    """Those that have a value, each in the reading that was used."""
    name: Expr | None = None
    """The name that it defines."""
    other_names: list[Expr] = field(default_factory=list)
    topic: str = ""
    """What the words before it say that it is."""
    anchored: bool = False
    """Whether it was shown to equal a quantity of the question."""
    answers: bool = False
    """Whether it says, past doubt, that it is the answer."""
    is_reworked: bool = False
    """Whether its name was first given as a formula for the answer."""
    is_suspect: bool = False
    """Whether it ends at a link that is false, unless the words around it change its meaning."""
    looks_ahead: bool = False
    """Whether it uses a name that is defined further down."""
    ends_condition: bool = False
    """Whether it starts as the 0.6 of "0.3 < θ < 0.6", so that a value after it belongs to the whole condition."""
    checked: bool = False
    """Whether any link of it was checked."""
    has_failed: bool = False
    """Whether any link of it was false, and not by carrying an earlier slip."""
    truth: Expr | None = None
    """What its members ought to equal, where they carry a slip."""
    slip: int | None = None
    """The line whose slip it carries."""
    outline: tuple[float, ...] = ()
    error: float = 0
    """Its last value as floats, and how far rounding may have moved that."""
    parts: list[Approximation] = field(default_factory=list)
    """The same for the terms and factors of its members."""
    sums: list[list[Approximation]] = field(default_factory=list)
    """The same for the terms of each sum in its members."""
    doubt: Phrase = ()
    """Why it is probably wrong, if its name or its words usually mean another value."""
    _measured: int = 0

    @property
    def head(self) -> Expr:
        return self.name or self.members[0].tree

    @property
    def last(self) -> Member:
        return self.members[-1]

    @property
    def value(self) -> float:
        return self.outline[0]

    @property
    def is_supposed(self) -> bool:
        """Whether its sentence does not assert it: "if it were 1/2", "not 5/6", "more than 70%"."""
        return self.topic in ("supposing", "bounding")

    @property
    def is_count(self) -> bool:
        """Whether it only mentions a whole number."""
        return len(self.members) == 1 and isinstance(self.last.tree, Num) and not tolerance.is_decimal(self.last.tree)

    @property
    def may_be_pair(self) -> bool:
        """Whether it may be two whole numbers, as 8,3 may."""
        return len(self.members) == 1 and bool(re.fullmatch(r"[1-9]\d*,\d+", self.last.text))

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it only sets an index or a variable, as "j = 2" and "u = 1 − x" do."""
        substitutes = len(self.outline) != 1 or isinstance(self.members[0].tree, Num)
        return self.head in INDICES or (self.head in VARIABLES[:5] and substitutes)

    @property
    def line(self) -> int:
        return self.members[0].line

    def restart(self, first: Member) -> None:
        """What it held so far has turned out to be only its name."""
        self.members, self.parts, self.sums, self._measured = [first], [], [], 0

    def measure(self, scope: Meanings) -> None:
        self.outline = identities.outline(scope, self.last.tree)
        self.error = next((error for _, error in identities.approximately(scope, self.last.tree)), 0)
        if self.checked and scope.errors.get(self.last.tree) == Real.of(0):  # as in 10/20 = 0.5
            self.error = 0
        new, self._measured = self.members[self._measured :], len(self.members)
        self.looks_ahead |= any(scope.symbols(member.tree) & scope.promised.keys() for member in new)
        for member in new:
            pending, left = [member.tree], _PARTS
            below: set[int] = set()  # a sum in a denominator is no sum of terms
            while pending and (left := left - 1):
                node = pending.pop()
                value = [] if isinstance(node, Over) else identities.approximately(scope, node)
                self.parts += value
                below |= {id(node.bottom)} if isinstance(node, Frac) else set()
                if value and isinstance(node, Add) and id(node) not in below:
                    self.sums.append([x for term in node.terms[:_PARTS] for x in identities.approximately(scope, term)])
                pending += children(node) if value and not isinstance(node, Call) else []


class Inferred(NamedTuple):
    """A false link whose reading rests on the words before it, or on a line break."""

    sides: tuple[float, ...]
    linked: bool
    """Whether an = sign joins them, so that only the start of the left side is in doubt."""


@dataclass
class Record:
    threads: list[Thread] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    ties: set[int] = field(default_factory=set)
    """Lines that are wrong only in calling a value by a name that it does not deserve; the slip may be earlier."""
    inferred: dict[Finding, Inferred] = field(default_factory=dict)
    unbracketed: set[Finding] = field(default_factory=set)
    """False links that would hold with brackets round a sum or a product."""
    unsure: set[Finding] = field(default_factory=set)
    """False links that a misreading could have made so."""
    unsatisfied: dict[int, bool] = field(default_factory=dict)
    """The line of each equation of which the answer is no root, and whether it cannot be about anything else."""
    commands: list[int] = field(default_factory=list)
    """The lines of commands that could not be read."""
    deferred: list[Finding] = field(default_factory=list)
    """What is wrong if the names that it uses, which are defined further down, are right."""

    def report(self, line: int, status: str, message: Phrase) -> None:
        finding = Finding(line, status, message)
        if finding not in self.findings[-20:]:
            self.findings.append(finding)

    def doubt(self, finding: Finding, why: str) -> None:
        """Leave a link that was found wrong to a person."""
        unread = Finding(finding.line, "unread", (*finding.message, f" {why}"))
        self.findings = [unread if x is finding else x for x in self.findings]

    def lines(self, status: str) -> list[int]:
        return sorted(finding.line for finding in self.findings if finding.status == status)
