"""Recognising the route that working takes. Arithmetic that holds is not yet reasoning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from exactbeta.checker import vocabulary
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.identities import Approximation
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.loose_values import PRECISE, Accounts, is_near
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.rounding import to_float
from exactbeta.notation.tree import Add, Call, Expr, Frac, Over, Sym, expr, walk

DESCRIPTIONS = {
    "sum": "the finite sum",
    "integral": "integration",
    "moments": "the moments of one rate",
    "recurrence": "the recurrence in the shapes",
    "fisher": "Fisher's hypergeometric sum",
    "symmetry": "symmetry",
    "cdf": "the CDF",
    "binomial tail": "the binomial tail",
    "beta-binomial": "the beta-binomial sum",
    "formula": "the formula in the shapes",
    "weighted average": "the average weighted by allocation",
    "update": "the conjugate update",
}
_SUMS = {"Within": "binomial tail", "Successes": "beta-binomial", "Policy": "weighted average"}
_FORMULAS: dict[str, Callable[[Number, Number], tuple[Number, Number]]] = {
    "Mean": lambda a, b: (a, a + b),
    "Mode": lambda a, b: (a - 1, a + b - 2),
    "Variance": lambda a, b: (a * b, (a + b) ** 2 * (a + b + 1)),
}
_CDFS = {"I", "F", "pbeta", "sbeta", "betainc", "betadist", "qbeta", "Q"}


def recognised(accounts: Accounts, words: Sequence[str]) -> str | None:
    setting = accounts.scope.setting
    sound = [chain for chain in accounts.chains if not chain.doubt]
    if setting.kind == "Policy":
        return _by_terms(accounts, sound, "weighted average") or next(_by_form(accounts, sound), None)
    return next(_by_form(accounts, sound), None) or _by_terms(accounts, sound) or _by_symmetry(accounts, words)


def _by_form(accounts: Accounts, chains: list[EquationChain]) -> Iterator[str]:
    """The method of each formula whose value is the answer, its complement, or either without the constant."""
    scope, setting = accounts.scope, accounts.scope.setting
    answer = to_float(setting.answer)
    targets = [answer, 1 - answer] if setting.kind in ("Compare", "Best", "Within", "Successes") else [answer]
    for chain in chains:
        if chain.slip is None and len(chain.outline) == 1 and is_near(chain.value, chain.error, targets):
            trees = [member.tree for member in chain.members] + [chain.head]
            trees += [
                scope.definitions[x]
                for tree in trees
                for x in walk(tree)
                if isinstance(x, Sym) and x in scope.definitions
            ]
            yield from filter(None, (_method_of(tree, scope) for tree in trees))


def _method_of(tree: Expr, scope: Meanings) -> str:
    setting = scope.setting
    parts = list(walk(tree))
    called = {part.name for part in parts if isinstance(part, Call)}
    operators = {part.operator for part in parts if isinstance(part, Over)}
    general = all(
        isinstance(part, Sym | Call | Over) or not isinstance(part, Add | Frac) for part in parts
    ) and called == {"f", "F"}
    if operators & {"∫", "["}:
        return "" if general else "integral"
    if "Σ" in operators:
        return _SUMS.get(
            setting.kind, "sum" if called & {"B", "Beta", "lbeta"} else ("fisher" if "C" in called else "")
        )
    if {"g", "h"} <= called and setting.is_ranking:
        return "recurrence"
    if called & _CDFS and setting.arms == 1:
        return "cdf"
    if setting.kind in _FORMULAS and _is_formula(tree, scope):
        return "formula"
    powers = any(isinstance(part, Call) and part.name == "E" and not isinstance(part.args[0], Sym) for part in parts)
    return "moments" if powers and (setting.is_ranking or setting.kind == "Variance") else ""


def _is_formula(tree: Expr, scope: Meanings) -> bool:
    """Whether it is a/(a + b), or the like, with the right top and bottom."""
    shapes = scope.setting.shapes[scope.setting.order[0]] if scope.setting.arms else None
    if isinstance(tree, Call):
        return tree.name in ("betamean", "betavar")
    if not shapes or not isinstance(tree, Frac):
        return False
    wanted = _FORMULAS[scope.setting.kind](*shapes)
    worked = len(list(walk(tree))) > 3 or bool(scope.symbols(tree))
    return worked and all(
        identities.fits(scope, side, "=", expr(x)) for side, x in zip((tree.top, tree.bottom), wanted)
    )


def _by_terms(accounts: Accounts, chains: list[EquationChain], only: str = "") -> str | None:
    """The route whose terms make up a sum on the page, or have a chain each. One term alone is just the answer."""
    final = [x for x in chains if x.is_number and is_near(x.value, x.error, accounts.expected.headlines[:2])]
    sums = [terms for chain in chains for terms in chain.sums if len(terms) > 2 or chain in final]
    values = [
        (chain.value, chain.error)
        for chain in chains
        if len(chain.outline) == 1 and (chain.checked or not chain.value.is_integer())
    ]
    called = {x.name for t in chains for member in t.members for x in walk(member.tree) if isinstance(x, Call)}
    worked = bool(called & {"B", "Beta", "C"}) or any(t.is_bookkeeping or len(t.outline) == 2 for t in chains)
    telling = [terms for terms in sums if len(terms) > 2 or worked or all(x.is_integer() for x, _ in terms)]
    for route in sorted(accounts.expected.routes, key=lambda route: (-len(route.terms), route.method != "sum")):
        if only not in ("", route.method) or not route.terms or (route.method == "moments" and "E" not in called):
            continue
        if (
            accounts.scope.setting.is_ranking
            and not worked
            and _is_commonplace(route.terms, accounts.expected.headlines)
        ):
            continue  # 1/2 + 1/3 may come from anywhere
        is_written = any(_includes(x, route.terms) for x in (values, *sums))
        if len(route.terms) > 1 and (is_written or any(_is_multiple(x, route.terms) for x in telling)):
            return route.method
        parts = (part for chain in chains for part in chain.parts)
        if (
            len(route.terms) == 1
            and route.method in ("sum", "beta-binomial")
            and called & {"B", "Beta"}
            and _includes(list(parts), route.terms)
        ):
            return route.method
    return None


def _is_commonplace(terms: Sequence[float], headlines: list[float]) -> bool:
    total = sum(terms)
    scales = (1, headlines[0] / total) if len(terms) == 2 and total else ()
    return any(all(is_near(term * scale, 0, headlines) for term in terms) for scale in scales)


def _includes(values: list[Approximation], terms: Sequence[float]) -> bool:
    """Whether each term has a value of its own."""
    left = [(x, error) for x, error in values if error <= abs(x) / PRECISE]
    for term in terms:
        found = next((pair for pair in left if is_near(*pair, [term])), None)
        if found is None:
            return False
        left.remove(found)
    return True


def _is_multiple(values: list[Approximation], terms: Sequence[float]) -> bool:
    """Whether a sum has these terms, but for a common factor or denominator."""
    total = sum(x for x, _ in values)
    if len(values) != len(terms) or not total or not sum(terms):
        return False
    spread = sum(error for _, error in values) / abs(total)
    loosened = [(x, error + abs(x) * spread) for x, error in values]
    scaled = [term * total / sum(terms) for term in terms]
    return _includes(loosened, scaled) and sum(x < 0 for x, _ in values) == sum(x < 0 for x in scaled)


def _by_symmetry(accounts: Accounts, words: Sequence[str]) -> str | None:
    shapes = accounts.scope.setting.shapes
    alike = len(shapes) > 1 and len(set(shapes)) == 1
    balanced = all(pair and pair[0] == pair[1] for pair in shapes) and any(
        word.lower().startswith("s") and "metr" in word for word in words
    )
    return "symmetry" if all(shapes) and (alike or balanced) and "symmetry" in vocabulary.topics(words) else None
