"""One link of a chain: whether it holds, follows from an earlier slip, or is a new slip."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.statements.statement import PRINTS, Member
from exactbeta.checker.working.equation_chains import EquationChain, Kind, Record
from exactbeta.checker.working.slips import Slips, complaint, locate
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import phrase
from exactbeta.errors import InputError, LimitError
from exactbeta.notation.evaluate import Undefined, Unknown, literal
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Add, Expr, Frac, Mul, Num, Over, Sym, children, is_numeral, rewrite, walk

QUADRATURE = Real.of(1) / 10**5  # what R's integrate may be out by, where a density is infinite at an end


class Links:
    """Tests links, and reports on them. It remembers the slips so far, so that one slip is not counted twice."""

    def __init__(self, scope: Meanings, record: Record, changes_variable: bool) -> None:
        self.scope, self.record, self.changes_variable = scope, record, changes_variable
        self.slips = Slips(scope)
        self.stages: list[Setting] = scope.setting.stages()
        """The question with its rates as they were at other times: the priors, or after each patient of a path."""
        self.mistaken: list[tuple[Setting, int]] = []
        """The question with each wrong posterior that the writer has stated, and the line that states it."""

    @contextmanager
    def guarded(self, member: Member) -> Iterator[None]:
        """Mathematics without a value is wrong; mathematics whose value is unknown is unread."""
        try:
            yield
        except LimitError:
            raise
        except InputError as error:
            self.record.report(member, "wrong" if isinstance(error, Undefined) else "unread", (f"{error}.",))

    def fits(self, left: Expr, sign: str, right: Expr, setting: Setting | None = None) -> bool:
        with self.scope.supposing(setting):
            return identities.fits(self.scope, left, _relation(sign), right)

    def holding(self, chain: EquationChain, right: Member, continues: bool) -> Member | None:
        """The next member, in a reading in which its link holds. `continues` is whether another link follows."""
        left = chain.last
        for before, after in itertools.product(left.readings, right.readings):
            if self.fits(before.tree, right.sign, after.tree) or self._is_output(before.tree, right.sign, after.tree):
                self.note(left.line, before)
                self.note(right.line, after)
                self._learn(before.tree, after.tree)
                return replace(right, readings=(after,))
        if any(self.fits(left.tree, right.sign, right.tree, stage) for stage in self.stages):
            chain.gives_answer, chain.anchored = False, False  # it may be the value at the wrong time
            return right
        if self._is_habit(chain, right, continues):
            chain.truth, chain.slip = None, None
            return right
        return None

    def note(self, line: int, reading: Reading) -> None:
        if reading.assumed:
            self.record.report(line, None, (f"this assumes that {' and '.join(reading.assumed)}.",))

    def _is_output(self, left: Expr, sign: str, right: Expr) -> bool:
        """Whether a console could print this value for the command: its floats and its quadrature are not exact."""
        if sign != PRINTS or not isinstance(right, Num) or len(identities.outline(self.scope, left)) != 1:
            return False
        integral = any(isinstance(part, Over) for part in walk(self.scope.definitions.get(left, left)))
        allowed = tolerance.unit(right) / 2 + (QUADRATURE if integral else QUADRATURE / 10**7)
        return tolerance.close(self.scope.real(left), literal(right), allowed)

    def _learn(self, left: Expr, right: Expr) -> None:
        """A decimal carries the error of what it was worked out from, and none if it is exact."""
        if isinstance(right, Num) and tolerance.is_decimal(right) and not self.scope.unknowns(left):
            with suppress(Unknown, Undefined):
                inherited = tolerance.slack(left, self.scope, isinstance(left, Num))
                exact = self.scope.real(left) == literal(right)
                self.scope.errors[right] = inherited + (0 if exact else tolerance.slack(right, self.scope))

    def _is_habit(self, chain: EquationChain, right: Member, continues: bool) -> bool:
        """Two habits that are not slips: cutting a decimal short on the way, and writing 2 × 3 = 6 + 1 = 7."""
        left, tree = chain.last.tree, right.tree
        if len(identities.outline(self.scope, left)) != 1:
            return False
        if isinstance(tree, Num) and tolerance.is_decimal(tree) and tolerance.significant_digits(tree) > 1:
            value = self.scope.real(left)
            if tolerance.truncates(tree, value) and not tolerance.equal(value, self.scope.setting.answer):
                self.scope.errors[tree] = tolerance.unit(tree)
                self.record.report(right.line, None, phrase("{} was cut short, not rounded.", tree))
                return True
        if (
            continues
            and right.sign == "="
            and not chain.anchored
            and any(self.fits(left, "=", start) for start in _starts(tree))
        ):
            self.record.report(right.line, None, ("an = sign was read as carrying its result to the next step.",))
            return True
        return False

    def accept(self, chain: EquationChain, right: Member) -> None:
        """Report a link that holds. If the chain carries a slip, it only follows."""
        if chain.slip and not self.fits(chain.truth or chain.last.tree, "=", right.tree):
            self._follows(chain, right, chain.slip)
        else:
            self._holds(chain, right)

    def reject(self, chain: EquationChain, right: Member) -> None:
        """Report a link that does not hold as it stands."""
        left, sign, tree = chain.last.tree, right.sign, right.tree
        with self.guarded(right):
            identities.holds(self.scope, left, _relation(sign), tree)  # raises if the link has no value
            if chain.slip in chain.last.lines and self.fits(chain.truth or left, sign, tree):
                chain.slip = None  # the slip was only in writing down the member before
                self.record.report(right, "holds")
            elif slip := self._carried_slip(chain, right):
                self._follows(chain, right, slip)
            else:
                self._wrong(chain, right)

    def repairs(self, node: Expr) -> list[tuple[Expr, int]]:
        """A formula with the earlier slips in it put right, each with the line of the slip."""
        if not self.slips:
            return []
        spelled = self._spelled_out(node)
        with identities.at(self.scope, identities.sample(self.scope, [spelled])):
            return list(self.slips.repairs(spelled))

    def _spelled_out(self, node: Expr) -> Expr:
        return rewrite(node, lambda part: self.scope.definitions.get(part) if isinstance(part, Sym) else None)

    def _carried_slip(self, chain: EquationChain, right: Member) -> int | None:
        """The line of an earlier slip, given which the link would hold."""
        left, sign, tree = chain.last.tree, right.sign, right.tree
        lines = itertools.chain(
            (line for mended, line in self.repairs(tree) if self.fits(left, sign, mended)),
            (line for believed, line in self.slips.as_believed(left) if self.fits(believed, sign, tree)),
            (line for setting, line in reversed(self.mistaken) if self.fits(left, sign, tree, setting)),
        )
        if line := next(lines, None):
            return line
        first = next(iter(self.record.lines("wrong")), None)  # an answer may only repeat what came out of a slip
        since = [x.last.tree for x in self.record.chains[-4:] if first and x is not chain and x.last.line >= first]
        repeats = chain.gives_answer and len(chain.members) == 1 and any(self.fits(x, "=", tree) for x in since)
        return first if repeats else None

    def _holds(self, chain: EquationChain, right: Member) -> None:
        self.record.report(right, "holds")
        if not chain.checked:
            self.record.report(chain.last, "holds")

    def _follows(self, chain: EquationChain, right: Member, line: int) -> None:
        chain.slip, chain.truth = line, chain.truth or chain.last.tree
        self.slips.note(right.tree, chain.truth, line)
        for member in [right] if chain.checked else [chain.last, right]:
            self.record.follows(member, line)

    def _wrong(self, chain: EquationChain, right: Member) -> None:
        """A false link is wrong. It is left open if it uses a name from further down, or if x was substituted."""
        left, line, scope = chain.last, right.line, self.scope
        used = scope.symbols(right.tree) | (scope.symbols(left.tree) - {chain.head})
        ahead = (used - scope.definitions.keys()) & scope.promised.keys()
        ahead |= scope.unknowns(left.tree) if self.changes_variable else set()
        is_proved = chain.anchored and chain.name is not None  # its first formula has the value that its name means
        kind = Kind.MISNAMED if len(chain.members) == 1 and chain.anchored and not is_proved else Kind.PLAIN
        with identities.at(scope, identities.sample(scope, (left.tree, right.tree))):
            for term, old, new in locate(left.tree, right.tree, scope, chain.gives_answer):
                line = right.term_lines[term] if term is not None and term < len(right.term_lines) else right.line
                reason = complaint(term, old, new, scope)
                self.record.report(line, "unread" if ahead else "wrong", reason, kind)
                self.slips.note(new, old, line)
        for other in {*right.lines, *(() if chain.checked or is_proved else left.lines)} - {line}:
            self.record.report(other, "unread", (f"it is part of the equation on line {line}.",))
        chain.truth = chain.truth or left.tree
        self.slips.note(right.tree, chain.truth, line)
        chain.slip = chain.slip or line


def _relation(sign: str) -> str:
    """The sign by which a link is tested."""
    return sign if sign in ("=", "∝", "<", ">", "≤", "≥") else "≈" if sign in ("≈", "~") else "="


def _starts(node: Expr) -> Iterator[Expr]:
    """The first operand of an expression, the first of that, and so on."""
    while isinstance(node, Add | Mul | Frac) and not is_numeral(node):
        node = children(node)[0]
        yield node
