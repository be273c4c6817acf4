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
    """Whether an equation that is no identity may be meant to fix its unknown."""
    wants_root = scope.setting.kind in ROOTS
    if wants_root and is_numeral(right) and _to_solve_for(left, scope):  # m³ = 1/2
        return True
    if not scope.unknowns(left) & set(VARIABLES):  # 1/2 = x³
        return wants_root and _is_solved_by_answer(right, left, scope)
    if scope.unknowns(right):  # 2(1 − x) = x; or p = 1 − p, where p is the answer
        return (wants_root or left == Sym("p")) and _is_solved_by_answer(left, right, scope)
    return wants_root or right in (ZERO, ONE)  # in any question, 2x − 3x² = 0 may be a condition on x


def judge(chain: EquationChain, right: Member, links: Links) -> None:
    """Judge an equation in an unknown. It holds if the answer solves it."""
    left, scope = chain.last.tree, links.scope
    chain.topic, chain.gives_answer = "equation", False
    if _is_solved_by_answer(left, right.tree, scope) or _is_solved_by_answer(right.tree, left, scope):
        links.record.report(right, "holds")
    elif right.sign == "=":
        links.record.doubt(right.line, ("the right answer does not solve this equation.",))


def _to_solve_for(side: Expr, scope: Meanings) -> set[Sym]:
    """Variables such as x and θ; or else the one letter that the writer has not given a value, as in L⁶ = 0.2."""
    letters = scope.symbols(side) - scope.definitions.keys() - scope.bound.keys() - {PI}
    shapes = letters <= scope.conventions[0].keys() and not isinstance(side, Pow)  # a − 1 = 8 is about a shape
    own = letters if len(letters) == 1 and not (shapes or isinstance(side, Sym)) else set()
    return scope.unknowns(side) & set(VARIABLES) or own


def _is_solved_by_answer(left: Expr, right: Expr, scope: Meanings) -> bool:
    """Whether an equation holds where the unknown on its left is the answer, or an end of the interval asked for."""
    variables = _to_solve_for(left, scope)
    for root in scope.setting.roots if variables else ():
        with identities.at(scope, dict.fromkeys(variables, root)):
            if identities.fits(scope, left, "=", right):
                return True
    return False
