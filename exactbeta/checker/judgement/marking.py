"""Going down a page: each statement starts a chain or carries one on, and each link is judged in turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement import claims, defining, equations, names
from exactbeta.checker.judgement.distributions import Distributions, is_about_distributions
from exactbeta.checker.judgement.final_answer import brief, is_numeral
from exactbeta.checker.judgement.links import Links
from exactbeta.checker.judgement.threads import Inferred, Record, Thread
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.checker.statements.statement import INEQUALITIES, IS, LEADS, PRINTS, RESTATES, Member, Statement
from exactbeta.document.blocks import phrase
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.notation.evaluate import Undefined, Unknown
from exactbeta.notation.tree import Call, Expr, Sym

_PRONOUNS = ("which", "this", "that", "it")
_RATES = tuple(map(Sym, "XYZ"))  # "the mean of X = 3/5" does not define X
_RECENT = 30  # chains that a line may be carrying on


class Marker:
    def __init__(self, scope: Meanings, words: Sequence[tuple[int, str]] = ()) -> None:
        """`words` are all those of the page, each with its line."""
        self.scope, self.record = scope, Record()
        self.words = [word for _, word in words]
        self._refers_back = bool(set(_PRONOUNS) & set(self.words))
        self.retractions = {line for line, word in words if vocabulary.topic(word) == "retraction"}
        self.links = Links(scope, self.record)
        self.distributions = Distributions(scope, self.record)
        self.caught: set[int] = set()
        """The lines on which a link was proved false."""
        self._blocked = False
        """Whether something that is not a chain stands between the last chain and here."""

    def mark(self, statements: Sequence[Statement]) -> Record:
        for statement in reversed(statements):
            self._look_ahead(*statement.members)
            if is_about_distributions(statement):
                self.distributions.introduce(statement)
        for statement in filter(claims.is_within_support, statements):
            if is_about_distributions(statement):
                self.distributions.mark(statement)
                self._blocked = True
            else:
                self._statement(statement)
        self.caught = set(self.record.lines("wrong"))
        return self.record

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

    @contextmanager
    def guarded(self, line: int) -> Iterator[None]:
        """Mathematics without a value is wrong; mathematics whose value is unknown is left unchecked."""
        try:
            yield
        except LimitError:
            raise
        except InputError as error:
            self.record.report(line, "wrong" if isinstance(error, Undefined) else "unread", (f"{error}.",))

    def _statement(self, statement: Statement) -> None:
        members = self._readable(statement)
        thread = self._resumed(statement) if members and members[0] is statement.members[0] else None
        for i, member in enumerate(members):
            if thread is None:
                thread = self._open(statement, member)
            elif member.sign in INEQUALITIES:
                self._inequality(thread, member)
                self._close(thread)
                condition = self._is_variable(thread.last.tree)
                thread = self._open(statement, member)
                thread.topic, thread.ends_condition = "bounding", condition
            elif not self._extend(thread, member, statement, continues=i + 1 < len(members)):
                self._close(thread)
                lead = (*statement.lead, ",") if i == 1 and not thread.is_supposed else ()
                thread = self._open(replace(statement, members=tuple(members[i:]), lead=lead), member)
        if thread is not None:
            self._close(thread)
        self._blocked = not members or members[-1] is not statement.members[-1]

    def _readable(self, statement: Statement) -> list[Member]:
        """The members that are mathematics. One that cannot be read is reported, unless a sentence only mentions it."""
        members = []
        equation = any(member.sign in ("=", "≈", PRINTS) for member in statement.members)
        for i, member in enumerate(statement.members):
            self.scope.spend(20 + len(member.text) // 2)
            if not member.readings:
                self.record.commands += [member.line] * statement.code
                if equation or (not statement.sentence and any(map(str.isdigit, member.text))):
                    self.record.report(member.line, "unread", (f"cannot read {quoted(member.text, 60)}.",))
            elif statement.code or not claims.is_description(member.tree, i == 0, self.scope):
                members.append(member)
        return members

    def _open(self, statement: Statement, first: Member) -> Thread:
        thread = Thread(statement, [first], topic=names.topic_of(statement, first.tree))
        if not isinstance(first.tree, Sym | Call) and (repairs := self.links.repairs(first.tree)):
            thread.truth, thread.slip = repairs[0]
        self.record.threads.append(thread)
        return thread

    def _resumed(self, statement: Statement) -> Thread | None:
        """A statement that starts with a sign carries on a chain from the line before, or else the main one."""
        first = statement.members[0]
        if not first.sign or statement.aside:
            return None
        threads = [t for t in self.record.threads[-_RECENT:] if not (t.statement.aside or t.is_bookkeeping)]
        threads = [t for t in threads if not t.is_count] or threads
        words = [word.lower() for word in statement.lead if word[0].isalnum()]
        pronoun = bool(words) and words[-1] in _PRONOUNS
        if not threads or (words and not pronoun and names.topic_of(statement, None)):
            return None
        nearby = [t for t in reversed(threads[-6:]) if t.last.line == threads[-1].last.line]
        main = [t for t in reversed(threads) if t.answers or defining.is_answer(t.head, self.scope)][:1]
        chosen = next((t for t in nearby + main if self.links.fits(t.last.tree, first.sign, first.tree)), None)
        if chosen is None and not self._blocked and (pronoun or not words):
            chosen = _likeliest(nearby, main)
        if chosen is not None:
            self.record.threads = [*(t for t in self.record.threads if t is not chosen), chosen]
        return chosen

    def _extend(self, thread: Thread, member: Member, statement: Statement, continues: bool) -> bool:
        """Add a member to a chain; or say that the words between them did not make them one chain after all."""
        head = thread.head
        opening = len(thread.members) == 1 and thread.name is None and not thread.checked
        if opening and member.sign != PRINTS and names.is_free(head, member.tree, self.scope):
            named = member.sign != LEADS and head not in _RATES
            if named:
                defining.name(thread, member, self.links)
            return named
        if defining.is_second_name(thread, self.scope) and member.sign == "=":
            thread.other_names.append(thread.last.tree)
            thread.restart(member)
            return True
        if opening and isinstance(head, Sym | Call):
            known = head.name not in names.FACTS and not statement.code
            thread.anchored, thread.answers = known, defining.is_answer(head, self.scope)
        return self._link(thread, member, statement, continues)

    def _link(self, thread: Thread, member: Member, statement: Statement, continues: bool) -> bool:
        self._vet(thread.last)
        held = self.links.holding(thread.last, member)
        if equations.is_unsatisfied(thread.last.tree, member, self.scope):
            self.record.unsatisfied[member.line] = held is None and self.scope.setting.kind != "Mode"
        if held is None and self.links.excused(thread, member, continues):
            held, thread.truth, thread.slip = member, None, None
        elif held is None and not claims.is_claimed(thread, member, statement.trail * (not continues), self.links):
            thread.is_suspect = claims.is_suspect(thread, member, self.links) or claims.is_frequency(
                member, statement.trail
            )
            thread.anchored, thread.answers = thread.checked and thread.anchored, thread.checked and thread.answers
            return False
        else:
            before = len(self.record.findings)
            with self.guarded(member.line):
                self.links.judge(thread, held or member, held is not None)
            found = self.record.findings[before:]
            value = identities.outline(self.scope, member.tree) if found else ()
            if any(finding.status == "unread" for finding in found) and not value:
                return True  # the chain goes on from the last member that had a value
            if found and claims.lacks_brackets(thread.last.tree, member.tree, self.links):
                self.record.unbracketed.update(found)
            finished = member is statement.members[0] and is_numeral(thread.last.tree)
            led = len(thread.members) == 1 and "".join(thread.statement.lead[-1:]).isalpha() and not thread.anchored
            tabulated = member.sign == IS and not statement.sentence and isinstance(thread.last.tree, Call)
            guessed = finished or (member.sign in (IS, RESTATES) and not tabulated) or (led and member.sign != "=")
            resumed = member is statement.members[0] and any(word[0].isalnum() for word in statement.lead)
            skips = any(not x.readings for x in statement.members)
            if found and (resumed or skips or claims.may_be_misread(thread.last, member, self.scope)):
                self.record.unsure.update(found)
            if found and (guessed or led):
                sides = identities.outline(self.scope, thread.last.tree)[:1] + value[:1]
                self.record.inferred |= dict.fromkeys(found, Inferred(sides, linked=not guessed))
        thread.members.append(held or member)
        thread.checked = True
        return True

    def _vet(self, member: Member) -> None:
        """Report it if it has no value, as 1/0 has none."""
        with self.guarded(member.line), suppress(Unknown):
            if not self.scope.unknowns(member.tree):
                self.scope.value(member.tree)

    def _inequality(self, thread: Thread, member: Member) -> None:
        """One between numbers is a claim; one such as 0 < x < 1 is only a condition."""
        left, right = thread.last.tree, member.tree
        if thread.topic == "supposing" or any(self._is_variable(side) for side in (left, right)):
            return
        with self.guarded(member.line):
            if not identities.holds(self.scope, left, member.sign, right):
                message = phrase("{} {} {} is false.", brief(left), member.sign, brief(right))
                self.record.report(member.line, "wrong", message)

    def _is_variable(self, side: Expr) -> bool:
        return isinstance(side, Sym) or bool(self.scope.unknowns(side))

    def _close(self, thread: Thread) -> None:
        """Note what a chain has come to, while its names still mean what they do here."""
        if len(thread.members) == 1:
            self._vet(thread.last)
        thread.measure(self.scope)
        defining.compare_with_words(thread, self.links)
        defining.define(thread, self.scope)
        if len(thread.outline) == 1 and 0 < thread.value < 1 and self._refers_back:
            self.scope.define(Sym("that"), thread.last.tree)


def _likeliest(nearby: list[Thread], main: list[Thread]) -> Thread:
    """Which chain a line carries on when it fits none. A side line that has reached its value is not the one."""
    for thread in nearby + main:
        if len(thread.members) == 1 and thread.name is None and not is_numeral(thread.head):
            return thread
    latest = nearby[0]
    settled = isinstance(latest.head, Sym | Call) and is_numeral(latest.last.tree)
    return main[0] if settled and main and not is_numeral(main[0].last.tree) else latest
