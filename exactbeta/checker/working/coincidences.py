"""A formula for P(X > Y) that gives the right number for these shapes, and only by chance."""

from __future__ import annotations

from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.notation.tree import Call, Expr, Over, Sym, call, free_symbols, integral, rewrite, walk


def coincidence(chain: EquationChain, scope: Meanings) -> Expr | None:
    """A formula in the shapes that gives P(X > Y) here, but does not once any one of its letters is changed."""
    if not (chain.gives_answer and scope.setting.is_ranking):
        return None
    letters = list(map(Sym, "abcd"))
    if scope.rates & set(letters):
        return None
    shapes = [scope.conventions[0][letter] for letter in letters]
    for tree in (member.tree for member in chain.members):
        formula = rewrite(rewrite(tree, scope.derived), lambda part: _in_letters(part, scope))
        used = scope.symbols(formula)
        if (
            not used
            or not used <= set(letters)
            or any(isinstance(x, Over | Call) and getattr(x, "name", "") != "E" for x in walk(tree))
        ):
            continue
        if not any(
            _survives(formula, scope, [x + (letter == moved) for letter, x in zip(letters, shapes)]) for moved in used
        ):
            return tree
    return None


def _in_letters(node: Expr, scope: Meanings) -> Expr | None:
    """E[g(X)] as an integral in the shapes of X."""
    rates = [x for x in free_symbols(node) if scope.arm_of(x) is not None] if isinstance(node, Call) else []
    if not isinstance(node, Call) or node.name != "E" or len(rates) != 1:
        return None
    shapes = "ab" if scope.arm_of(rates[0]) == scope.setting.order[0] else "cd"
    return integral(rates[0], node.args[0] * call("dbeta", rates[0], *map(Sym, shapes)))


def _survives(formula: Expr, scope: Meanings, shapes: list[Number]) -> bool:
    with identities.at(scope, {Sym(letter): Real.of(x) for letter, x in zip("abcd", shapes)}):
        return identities.fits(scope, formula, "=", Call("g", tuple(map(Sym, "abcd"))))
