"""Events about a count whose distribution the writer gives, as in K ~ Binomial(7, 1/2) and then P(K ≥ 5)."""

from __future__ import annotations

from collections.abc import Mapping

from exactbeta.notation.tree import ZERO, Call, Chain, Expr, Sym, call, summation

_K = Sym("count")
_BINOMIAL = ("C", "Bin", "B")  # Binomial(n, p) is spelled as the coefficient is
_BETA_BINOMIAL = ("BetaBinomial", "BetaBin", "BB")


def is_count(node: Expr) -> bool:
    return isinstance(node, Call) and node.name in {2: _BINOMIAL, 3: _BETA_BINOMIAL}.get(len(node.args), ())


def probability(node: Call, counts: Mapping[Expr, Expr]) -> Expr | None:
    """The sum that P(…) stands for, if it compares a count with a whole number."""
    match node:
        case Call("P", (Chain((count, k), (sign,)),)) if isinstance(law := counts.get(count, count), Call):
            if not is_count(law):
                return None
            n, *parameters = (x.members[-1] if isinstance(x, Chain) else x for x in law.args)
            ends = {"=": (k, k), "≥": (k, n), ">": (k + 1, n), "≤": (ZERO, k), "<": (ZERO, k - 1)}
            mass = call("dbinom" if len(parameters) == 1 else "dbbinom", _K, n, *parameters)
            return summation(_K, *ends[sign], mass) if sign in ends else None
    return None
