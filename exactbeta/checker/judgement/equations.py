"""Equations that are to be solved, such as x³ = 1/2, and are not claimed to hold for every value."""

from __future__ import annotations

from exactbeta.checker.judgement.final_answer import is_numeral
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import VARIABLES, Meanings
from exactbeta.checker.statements.statement import Member
from exactbeta.notation.tree import ONE, PI, ZERO, Call, Expr, Pow, Sym

ROOTS = ("Mode", "Quantile", "DensestEnd")  # questions whose answer solves an equation
_OF_EVENTS = ("Compare", "Best", "Within")  # questions in whose working no equation is solved


def is_to_be_solved(left: Expr, right: Expr, scope: Meanings) -> bool:
    kind = scope.setting.kind
    if kind in ROOTS and is_numeral(right) and _unknown(left, scope):
        return True
    if not scope.unknowns(left) & set(VARIABLES):
        return kind in ROOTS and bool(scope.unknowns(right)) and not _misses_answer(right, left, scope)
    if scope.unknowns(right):
        return (kind in ROOTS or left == Sym("p")) and not _misses_answer(left, right, scope)
    return kind not in _OF_EVENTS or right in (ZERO, ONE)


def is_unsatisfied(left: Expr, member: Member, scope: Meanings) -> bool:
    """Whether it is an equation that is to be solved for the answer, but has other roots."""
    solving = scope.setting.kind in ROOTS and member.sign == "=" and is_numeral(member.tree)
    return solving and not isinstance(left, Call) and _misses_answer(left, member.tree, scope)


def _unknown(side: Expr, scope: Meanings) -> set[Sym]:
    """The usual variables; or else the one letter that the writer has not yet given a value, as in L⁶ = 0.2."""
    letters = scope.symbols(side) - scope.definitions.keys() - scope.bound.keys() - {PI}
    shapes = letters <= scope.conventions[0].keys() and not isinstance(side, Pow)  # a − 1 = 8 is about a shape
    own = letters if len(letters) == 1 and not (shapes or isinstance(side, Sym)) else set()
    return scope.unknowns(side) & set(VARIABLES) or own


def _misses_answer(left: Expr, right: Expr, scope: Meanings) -> bool:
    """Whether an equation fails where its unknown is the answer, or either end of it."""
    variables = _unknown(left, scope)
    for root in scope.setting.roots if variables else ():
        with identities.at(scope, dict.fromkeys(variables, root)):
            if identities.fits(scope, left, "=", right):
                return False
    return bool(variables)
