"""Going down the working: each statement starts a chain or carries one on, and each link is tested in turn."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.checker.quoting import brief
from exactbeta.checker.statements.statement import INEQUALITIES, LEADS, PRINTS, Member, Statement
from exactbeta.checker.working import definitions, equations_to_solve, intended_links, names
from exactbeta.checker.working.equation_chains import EquationChain, Kind, Record
from exactbeta.checker.working.links import Links
from exactbeta.checker.working.stated_distributions import Distributions, is_about_distributions
from exactbeta.document.blocks import phrase
from exactbeta.errors import quoted
from exactbeta.notation.evaluate import Unknown
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Call, Expr, Sym, is_numeral

_PRONOUNS = ("which", "this", "that", "it")
_RATES = tuple(map(Sym, "XYZ"))  # "the mean of X = 3/5" does not define X
_VARIANCES = tuple(Sym(name) ** 2 for name in ("σ", "s", "sd"))
_RECENT = 30  # chains that a line may be carrying on


class Working:
    """Some statements, read under one naming of the arms. `record` has the chains and the findings."""

    def __init__(self, statements: Sequence[Statement], scope: Meanings, words: Sequence[str] = ()) -> None:
        self.words = words
        self.statements, self.scope, self.record = statements, scope, Record()
        self.links = Links(scope, self.record, changes_variable="sin" in words or "cos" in words)
        self.distributions = Distributions(self.links, statements)
        self._blocked = False
        """Whether something that is not a chain stands between the last chain and here."""
        for statement in reversed(statements if scope.setting.kind not in equations_to_solve.ROOTS else ()):
            self._look_ahead(*statement.members)
        for statement in filter(intended_links.is_within_support, statements):
            if is_about_distributions(statement):
                self.distributions.mark(statement)
                self._blocked = True
            else:
                self._statement(statement)

    def _look_ahead(self, head: Member, *rest: Member) -> None:
        """A name may be used before its "where …"."""
        if not (rest and rest[0].sign in "=≈" and head.readings and rest[0].readings):
            return
        if (
            isinstance(head.tree, Sym)
            and head.tree.name not in ("f", "F")
            and head.tree not in (*INDICES, *VARIABLES, *self.scope.conventions[0])
        ):
            self.scope.promised[head.tree] = rest[0].tree

    def _statement(self, statement: Statement) -> None:
        members = self._readable(statement)
        chain = self._resumed(statement) if members and members[0] is statement.members[0] else None
        if chain is None and members[1:] and not statement.code and self._is_repeated_head(members[0].tree):
            chain, members = self.record.chains[-1], members[1:]
        for i, member in enumerate(members):
            if chain is None:
                chain = self._open(statement, member)
            elif member.sign in INEQUALITIES:
                self._inequality(chain, member)
                self._close(chain)
                chain = self._open(statement, member)
                chain.topic = "bounding"
            elif not self._extend(chain, member, statement, continues=i + 1 < len(members)):
                self._close(chain)
                lead = (*statement.lead, ",") if i == 1 and not chain.is_supposed else ()
                was_equation = chain.topic == "equation"
                chain = self._open(replace(statement, members=tuple(members[i:]), lead=lead), member)
                chain.topic = "equation" if was_equation else chain.topic
        if chain is not None:
            self._close(chain)
        self._blocked = not members or members[-1] is not statement.members[-1]

    def _is_repeated_head(self, head: Expr) -> bool:
        """Whether a line starts again with the name that the line above has not finished working out."""
        return any(
            x.name == head and x.is_number and not is_numeral(x.last.tree) and not x.is_bookkeeping
            for x in self.record.chains[-1:]
        )

    def _readable(self, statement: Statement) -> list[Member]:
        """The members that are mathematics. One that cannot be read is reported, unless it is only a stray sign."""
        members = []
        for i, member in enumerate(statement.members):
            self.scope.spend(20 + len(member.text) // 2)
            if not member.readings:
                if statement.members[-1].sign or any(map(str.isdigit, member.text)):
                    reason = f"{quoted(member.text, 60)} could not be read. Write it in plain notation."
                    self.record.report(member, "unread", (reason,), Kind.ILLEGIBLE)
            elif i == 0 and member.tree in _VARIANCES and statement.members[1:]:
                members.append(replace(member, readings=(Reading(Sym("var")),)))
            elif statement.code or not intended_links.is_description(member.tree, i == 0, self.scope):
                members.append(member)
        return members

    def _open(self, statement: Statement, first: Member) -> EquationChain:
        chain = EquationChain(statement, [first], topic=names.topic_of(statement, first.tree))
        if not isinstance(first.tree, Sym | Call) and (repairs := self.links.repairs(first.tree)):
            chain.truth, chain.slip = repairs[0]
        self.record.chains.append(chain)
        return chain

    def _resumed(self, statement: Statement) -> EquationChain | None:
        """A statement that starts with a sign carries on a chain from the line before, or else the main one."""
        first = statement.members[0]
        if not first.sign or statement.aside:
            return None
        chains = [x for x in self.record.chains[-_RECENT:] if not (x.statement.aside or x.is_bookkeeping)]
        chains = [x for x in chains if not x.is_count] or chains
        words = [word.lower() for word in statement.lead if word[0].isalnum()]
        pronoun = bool(words) and words[-1] in _PRONOUNS
        if not chains or (words and not pronoun and names.topic_of(statement, None)):
            return None
        nearby = [x for x in reversed(chains[-6:]) if x.last.line == chains[-1].last.line]
        main = [x for x in reversed(chains) if x.gives_answer or definitions.is_answer(x.head, self.scope)][:1]
        chosen = next((x for x in nearby + main if self.links.fits(x.last.tree, first.sign, first.tree)), None)
        if chosen is None and not self._blocked and (pronoun or not words):
            chosen = _likeliest(nearby, main)
        if chosen is not None:
            self.record.chains = [*(x for x in self.record.chains if x is not chosen), chosen]
        return chosen

    def _extend(self, chain: EquationChain, member: Member, statement: Statement, continues: bool) -> bool:
        """Add a member to a chain; or say that the words between them did not make them one chain after all."""
        head = chain.head
        opening = len(chain.members) == 1 and chain.name is None and not chain.checked
        if opening and member.sign != PRINTS and names.is_free(head, member.tree, self.scope):
            named = member.sign != LEADS and head not in _RATES
            if named:
                definitions.name(chain, member, self.links)
            return named
        if member.sign == "=" and definitions.ends_on_second_name(chain, self.scope):
            chain.other_names.append(chain.last.tree)
            chain.restart(member)
            return True
        if opening and isinstance(head, Sym | Call):
            known = head.name not in names.FACTS and not (statement.code or self.scope.is_own_function(head))
            chain.anchored, chain.gives_answer = known, definitions.is_answer(head, self.scope)
        self._vet(chain.last)
        if held := self.links.holding(chain, member, continues):
            self.links.accept(chain, held)
        elif equations_to_solve.is_to_be_solved(chain.last.tree, member.tree, self.scope):
            equations_to_solve.judge(chain, member, self.links)
            return False
        elif not intended_links.is_intended(chain, member, () if continues else statement.trail, self.links):
            chain.anchored, chain.gives_answer = chain.checked and chain.anchored, chain.checked and chain.gives_answer
            return False
        else:
            self.links.reject(chain, member)
        chain.members.append(held or member)
        chain.checked = True
        return True

    def _vet(self, member: Member) -> None:
        """Report a member that has no value, as 1/0 has none."""
        with self.links.guarded(member), suppress(Unknown):
            if not self.scope.unknowns(member.tree):
                self.scope.value(member.tree)

    def _inequality(self, chain: EquationChain, member: Member) -> None:
        """An inequality between numbers is a claim; one such as 0 < x < 1 is only a condition."""
        left, right = chain.last.tree, member.tree
        if chain.topic == "supposing" or any(self._is_variable(side) for side in (left, right)):
            return
        with self.links.guarded(member):
            if identities.holds(self.scope, left, member.sign, right):
                self.record.report(member, "holds")
            else:
                self.record.report(
                    member, "wrong", phrase("{} {} {} is false.", brief(left), member.sign, brief(right))
                )

    def _is_variable(self, side: Expr) -> bool:
        return isinstance(side, Sym) or bool(self.scope.unknowns(side))

    def _close(self, chain: EquationChain) -> None:
        """Note what a chain has come to, while its names still mean what they do here."""
        if len(chain.members) == 1:
            self._vet(chain.last)
        chain.measure(self.scope)
        definitions.compare_with_words(chain, self.links)
        definitions.define(chain, self.scope)


def _likeliest(nearby: list[EquationChain], main: list[EquationChain]) -> EquationChain:
    """Which chain a line carries on when it fits none. A side line that has reached its value is not the one."""
    latest = nearby[0]
    settled = isinstance(latest.head, Sym | Call) and is_numeral(latest.last.tree)
    return main[0] if settled and main and not is_numeral(main[0].last.tree) else latest
