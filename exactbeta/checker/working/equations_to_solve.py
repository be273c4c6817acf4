"""Equations that are to be solved, such as x³ = 1/2, and are not claimed to hold for every value."""

from __future__ import annotations

from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import VARIABLES, Meanings
from exactbeta.checker.statements.statement import Member
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.links import Links
from exactbeta.notation.tree import ONE, PI, ZERO, Expr, Pow, Sym, is_numeral

ROOTS = ("Mode", "Quantile", "DensestEnd")  # questions whose answer solves an equation


def is_to_be_solved(left: Expr, right: Expr, scope: Meanings) -> bool:
    kind = scope.setting.kind
    if kind in ROOTS and is_numeral(right) and _unknowns(left, scope):
        return True
    if not scope.unknowns(left) & set(VARIABLES):
        return kind in ROOTS and _is_solved_by_answer(right, left, scope)
    if scope.unknowns(right):
        return (kind in ROOTS or left == Sym("p")) and _is_solved_by_answer(left, right, scope)
    return kind in ROOTS or right in (ZERO, ONE)


def judge(chain: EquationChain, right: Member, links: Links) -> None:
    """Judge an equation in an unknown. It holds if the answer solves it."""
    left, scope = chain.last.tree, links.scope
    chain.topic, chain.answers = "equation", False
    if _is_solved_by_answer(left, right.tree, scope) or _is_solved_by_answer(right.tree, left, scope):
        links.record.report(right, "holds")
    elif right.sign == "=":
        links.record.doubt(right.line, ("the right answer does not solve this equation.",))


def _unknowns(side: Expr, scope: Meanings) -> set[Sym]:
    """The usual variables; or else the one letter that the writer has not yet given a value, as in L⁶ = 0.2."""
    letters = scope.symbols(side) - scope.definitions.keys() - scope.bound.keys() - {PI}
    shapes = letters <= scope.conventions[0].keys() and not isinstance(side, Pow)  # a − 1 = 8 is about a shape
    own = letters if len(letters) == 1 and not (shapes or isinstance(side, Sym)) else set()
    return scope.unknowns(side) & set(VARIABLES) or own


def _is_solved_by_answer(left: Expr, right: Expr, scope: Meanings) -> bool:
    """Whether an equation holds where the unknown on its left is the answer, or either end of it."""
    variables = _unknowns(left, scope)
    for root in scope.setting.roots if variables else ():
        with identities.at(scope, dict.fromkeys(variables, root)):
            if identities.fits(scope, left, "=", right):
                return True
    return False
