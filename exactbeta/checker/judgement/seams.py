"""Formulas that a line break or a few words may have cut in two, and the page with the pieces put together again."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement.claims import word_before
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import ANSWER, Meanings
from exactbeta.checker.statements.statement import Member, Statement
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Add, Expr, Mul, Num, add

_PIECES = 4  # of one formula; each more multiplies the ways to join them
_RUNS = 12  # of pieces that are tried at one slip; a line with more is a list, not a formula


class Mended(NamedTuple):
    statements: list[Statement]
    member: Member
    """The formula that the pieces make."""
    last_line: int


def mended(statements: Sequence[Statement], line: int, scope: Meanings) -> Mended | None:
    """The page with pieces at this line joined, if some sign between them makes the formula equal to its neighbours."""
    answer = scope.setting.label if ANSWER in scope.definitions else ANSWER
    for run in itertools.islice(_runs(statements, line), _RUNS):
        first, last = statements[run[0]], statements[run[-1]]
        before, cut, after = first.members[:-1], first.members[-1], last.members[1:]
        pieces = [cut.tree, *(statements[i].members[0].tree for i in run[1:])]
        beside = [member.tree for member in (*before[-1:], *after[:1]) if member.readings]
        sides = [side for side in beside if side not in scope.definitions] or [answer]
        if not beside and (len(run) > 2 or last is not statements[-1]):
            continue  # among loose numbers, some would make the answer by chance
        for whole in _wholes(pieces):
            if all(_equal(whole, x, scope) for x in sides) and not any(_equal(whole, x, scope) for x in pieces):
                member = replace(cut, readings=(Reading(whole),), term_lines=())
                joined = replace(first, members=(*before, member, *after), trail=last.trail)
                page = [joined if i == run[0] else x for i, x in enumerate(statements) if i not in run[1:]]
                return Mended(page, member, last.line)
    return None


def _equal(left: Expr, right: Expr, scope: Meanings) -> bool:
    return identities.fits(scope, left, "=", right)


def _may_be_cut(statement: Statement) -> bool:
    """The 3 of "the next 3 patients" is only a count."""
    *others, last = statement.members
    noun = any(vocabulary.topic(word) != "governing" for word in statement.trail[-1:])
    return bool(last.readings) and (bool(others) or not (_is_label(last.tree) and noun))


def _may_go_on(statement: Statement) -> bool:
    """Whether it may be the rest of the formula before it. The 2 of "from arm 2" is only a label."""
    first, *rest = statement.members
    if not statement.adjoins or first.sign or not first.readings:
        return False
    word = word_before(statement)
    if vocabulary.topic(word) not in ("", "governing"):  # "mean" or "answer" introduces a value of its own
        return False
    return bool(rest) or not (_is_label(first.tree) and word.isalpha()) or vocabulary.topic(word) == "governing"


def _is_label(node: Expr) -> bool:
    return isinstance(node, Num) and node.digits.isdigit() and len(node.digits) < 3


def _runs(statements: Sequence[Statement], line: int) -> Iterator[list[int]]:
    """The places of statements that follow one another with nothing firm between, and that touch the line."""
    places = [i for i, x in enumerate(statements) if not x.aside and x.line < line + _PIECES]
    places = [i for i in places if statements[i].members[-1].line > line - _PIECES]
    for size in range(2, _PIECES + 1):
        for run in (places[k : k + size] for k in range(len(places) - size + 1)):
            first, *rest = (statements[i] for i in run)
            loose = all(map(_may_go_on, rest))
            single = all(len(x.members) == 1 for x in rest[:-1])
            touches = first.line <= line <= rest[-1].members[-1].line
            if loose and single and touches and _may_be_cut(first):
                yield run


def _wholes(pieces: Sequence[Expr]) -> Iterator[Expr]:
    if len(pieces) == 1:
        yield pieces[0]
        return
    for start in _wholes(pieces[:-1]):
        yield from dict.fromkeys(_joins(start, pieces[-1], strictly=len(pieces) > 2))


def _joins(left: Expr, right: Expr, strictly: bool) -> Iterator[Expr]:
    """Each sign as if it were typed between the two; then, unless `strictly`, as if each stood in brackets."""
    *head, u = left.terms if isinstance(left, Add) else (left,)
    v, *tail = right.terms if isinstance(right, Add) else (right,)
    for middle in ([u, v], [u, -v], [Mul((u, v))], [u / v]):
        yield add([*head, *middle, *tail])
    if not strictly:
        yield from (Mul((left, right)), left / right)
