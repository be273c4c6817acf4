"""One link of a chain: whether it holds, follows from an earlier slip, or is a new slip."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from exactbeta.checker.judgement.locating import Slips, complaint, locate
from exactbeta.checker.judgement.threads import Record, Thread
from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.statements.statement import PRINTS, Member
from exactbeta.checker.verdict import Finding
from exactbeta.core.real import Real
from exactbeta.document.blocks import phrase
from exactbeta.notation.evaluate import Undefined, Unknown, literal
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Num, Over, Sym, children, expr, rewrite, walk

QUADRATURE = Real.of(1) / 10**5  # what R's integrate may be out by, where a density is infinite at an end


class Links:
    def __init__(self, scope: Meanings, record: Record) -> None:
        self.scope, self.record = scope, record
        self.slips = Slips(scope)

    def fits(self, left: Expr, sign: str, right: Expr) -> bool:
        return identities.fits(self.scope, left, relation(sign), right)

    def holding(self, left: Member, right: Member) -> Member | None:
        """The right side, in a reading in which the link holds."""
        pairs = list(itertools.product(left.readings, right.readings))
        for before, after in pairs:
            if self.fits(before.tree, right.sign, after.tree) or self._nearly(before.tree, right.sign, after.tree):
                self.note(left.line, before)
                self.note(right.line, after)
                self._learn(before.tree, after.tree)
                return replace(right, readings=(after,))
        return None

    def note(self, line: int, reading: Reading) -> None:
        if reading.assumed:
            self.record.report(line, "note", (f"it was read so that {' and '.join(reading.assumed)}.",))

    def _nearly(self, left: Expr, sign: str, right: Expr) -> bool:
        """A console's quadrature is not exact; and without its data, E[θ] may be the prior's mean."""
        if sign == PRINTS and isinstance(right, Num) and identities.outline(self.scope, left):
            integral = any(isinstance(part, Over) for part in walk(self.scope.definitions.get(left, left)))
            allowed = tolerance.unit(right) / 2 + (QUADRATURE if integral else QUADRATURE / 10**7)
            return not self.scope.unknowns(left) and tolerance.close(self.scope.real(left), literal(right), allowed)
        if isinstance(left, Call) and left.name in ("E", "Var") and isinstance(left.args[0], Sym):
            function = "betamean" if left.name == "E" else "betavar"
            priors = (Call(function, tuple(map(expr, prior))) for prior in self.scope.priors[:3])
            return any(self.fits(summary, sign, right) for summary in priors)
        return False

    def _learn(self, left: Expr, right: Expr) -> None:
        """A decimal carries the error of what it was worked out from, and none if it is exact."""
        if not (isinstance(right, Num) and tolerance.is_decimal(right)) or self.scope.unknowns(left):
            return
        try:
            inherited = tolerance.slack(left, self.scope, isinstance(left, Num))
            exact = self.scope.real(left) == literal(right)
        except (Unknown, Undefined):
            return
        self.scope.errors[right] = inherited + (0 if exact else tolerance.slack(right, self.scope))

    def excused(self, thread: Thread, right: Member, continues: bool) -> bool:
        """Two habits that are not slips: cutting a decimal short on the way, and writing 2 × 3 = 6 + 1 = 7."""
        left, tree = thread.last.tree, right.tree
        if not identities.outline(self.scope, left) or self.scope.unknowns(left):
            return False
        if isinstance(tree, Num) and tolerance.is_decimal(tree) and tolerance.significant_digits(tree) > 1:
            value = self.scope.real(left)
            if tolerance.truncates(tree, value) and not tolerance.equal(value, self.scope.setting.answer):
                self.scope.errors[tree] = tolerance.unit(tree)
                self.record.report(right.line, "note", phrase("{} was cut short, not rounded.", tree))
                return True
        if continues and not thread.anchored and any(self.fits(left, "=", start) for start in _starts(tree)):
            self.record.report(right.line, "note", ("an = sign was read as carrying its result on to the next step.",))
            return True
        return False

    def judge(self, thread: Thread, right: Member, held: bool) -> None:
        """Report a link that fails, or that holds only by carrying a slip."""
        left, sign, tree = thread.last.tree, relation(right.sign), right.tree
        truth = thread.truth or left
        if held:
            if thread.slip and not self.fits(truth, "=", tree):
                self._follows(thread, right, thread.slip)
        elif identities.holds(self.scope, left, sign, tree):  # raises if the link cannot be judged
            return
        elif thread.slip and self.fits(truth, sign, tree):
            thread.slip = None  # the slip was only in writing the previous member
        elif slip := next((line for fixed, line in self.repairs(tree) if self.fits(left, sign, fixed)), None):
            self._follows(thread, right, slip)
        elif any(self.fits(fixed, sign, tree) for fixed, _ in self.repairs(left)):
            thread.slip = None
        elif slip := self._repeats_faulty_result(thread, tree):
            self._follows(thread, right, slip)
        else:
            self._wrong(thread, right)

    def repairs(self, node: Expr) -> list[tuple[Expr, int]]:
        if not self.slips:
            return []
        definitions = self.scope.definitions
        spelled = rewrite(node, lambda part: definitions.get(part) if isinstance(part, Sym) else None)
        with identities.at(self.scope, identities.sample(self.scope, [spelled])):
            return list(self.slips.repairs(spelled))

    def _repeats_faulty_result(self, thread: Thread, right: Expr) -> int | None:
        """The line of the first slip, if the answer only restates a value that was worked out after it."""
        slip = next(iter(self.record.lines("wrong")), None)
        earlier = [t.last for t in self.record.threads[-4:] if slip and t is not thread and t.last.line >= slip]
        restated = len(thread.members) == 1 and any(self.fits(member.tree, "=", right) for member in earlier)
        return slip if restated and thread.answers else None

    def _follows(self, thread: Thread, right: Member, line: int) -> None:
        thread.slip, thread.truth = line, thread.truth or thread.last.tree
        self.slips.note(right.tree, thread.truth, line)
        if not any(x.line == right.line and x.status != "note" for x in self.record.findings[-20:]):
            self.record.report(right.line, "follows", (f"it is right, given the slip on line {line}.",))

    def _wrong(self, thread: Thread, right: Member) -> None:
        record, left, line = self.record, thread.last.tree, right.line
        record.findings = [x for x in record.findings if (x.line, x.status) != (line, "follows")]
        tie = len(thread.members) == 1 and thread.anchored
        earlier = next((k for k in record.lines("wrong") if k < line), None)
        doubt = (f" This may come from the slip on line {earlier}.",) if earlier and tie else ()
        promised = (self.scope.symbols(left + right.tree) - self.scope.definitions.keys()) & self.scope.promised.keys()
        with identities.at(self.scope, identities.sample(self.scope, (left, right.tree))):
            for term, old, new in locate(left, right.tree, self.scope, thread.answers):
                line = right.term_lines[term] if term is not None and term < len(right.term_lines) else right.line
                finding = Finding(line, "wrong", complaint(term, old, new, self.scope) + doubt)
                (record.deferred if promised else record.findings).append(finding)
                record.ties |= {line} if tie else set()
                self.slips.note(new, old, line)
        thread.truth = thread.truth or left
        self.slips.note(right.tree, thread.truth, line)
        thread.slip, thread.has_failed = thread.slip or line, True


def relation(sign: str) -> str:
    """The sign by which a link is tested."""
    return sign if sign in ("=", "∝", "<", ">", "≤", "≥") else "≈" if sign in ("≈", "~") else "="


def _starts(node: Expr) -> Iterator[Expr]:
    """The first operand of an expression, the first of that, and so on."""
    while (
        isinstance(node, Add | Mul | Frac)
        and not all(isinstance(x, Num) for x in children(node) if isinstance(node, Frac))
    ) or isinstance(node, Add | Mul):
        node = children(node)[0]
        yield node
