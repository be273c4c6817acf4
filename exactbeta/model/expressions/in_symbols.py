"""Notation trees as SymPy expressions, and their means. SymPy is given objects, never text, and integrates nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy

from exactbeta import limits
from exactbeta.core.exact.symbolic import rational, shape, with_gammas
from exactbeta.errors import InputError, LimitError
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.model.expressions.slots import RateSlot, is_future, is_indicator, rate_slots
from exactbeta.model.parts import Variable
from exactbeta.notation.evaluate import Undefined, Unknown, literal
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.tree import (
    PI,
    ZERO,
    Add,
    Blank,
    Call,
    Chain,
    Expr,
    Frac,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    add,
    call,
    chain,
    children,
    expr,
    free_symbols,
    is_numeral,
    mul,
    rewrite,
    substituted,
    walk,
)
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Symbolic

_FUNCTIONS = {
    ("√", 1): sympy.sqrt,
    ("ln", 1): sympy.log,
    ("exp", 1): sympy.exp,
    ("Γ", 1): sympy.gamma,
    ("!", 1): sympy.factorial,
    ("C", 2): sympy.binomial,
    ("B", 2): lambda a, b: sympy.beta(a, b, evaluate=False),
    ("OR", 2): lambda x, y: x * (1 - y) / ((1 - x) * y),
}
_COUNT = Sym("the count")
_LETTERS = {letter: name for name, letter in GREEK.items()}
_POWERS_ONLY = "in symbols, use only sums, products and powers of X and 1 - X; or give the symbols values"


def expression(node: Expr, leaves: Mapping[Expr, Symbolic]) -> Symbolic:
    def each(*parts: Expr) -> list[Symbolic]:
        return [expression(part, leaves) for part in parts]

    def small(x: Symbolic) -> Symbolic:
        if x.is_Rational and abs(x) > limits.SYMBOLIC_TERMS:
            raise LimitError(f"a power or factorial in symbols is limited to {limits.SYMBOLIC_TERMS}; use numbers")
        return x

    if node in leaves:
        return leaves[node]
    match node:
        case Num() if abs(node.exponent) <= limits.NUMBER_DIGITS:
            return rational(literal(node).constant)
        case Sym(name, sub):
            return sympy.pi if node == PI else sympy.Symbol(_LETTERS.get(name, name) + (f"_{sub}" if sub else ""))
        case Neg(of):
            return -expression(of, leaves)
        case Add(terms):
            return sympy.Add(*each(*terms))
        case Mul(factors):
            return sympy.Mul(*each(*factors))
        case Frac(top, bottom):
            above, below = each(top, bottom)
            if sympy.cancel(below) == 0:
                raise Undefined("it divides by zero")
            return above / below
        case Pow(base, exponent):
            raised, to = each(base, exponent)
            if raised.is_Rational and max(abs(raised.p), raised.q).bit_length() > limits.NUMBER_DIGITS:
                raise LimitError("a power here is too large for a formula in symbols; use numbers")
            made = raised ** small(to)
            small(made.as_base_exp()[1])
            return made
        case Call(name, args) if (name, len(args)) in _FUNCTIONS:
            return _FUNCTIONS[name, len(args)](*(map(small, each(*args)) if name in "Γ!C" else each(*args)))
    raise Unknown(f"this cannot be worked out as a formula; {_POWERS_ONLY}")


def tidy(formula: Symbolic) -> Symbolic:
    if formula.has(sympy.zoo, sympy.nan, sympy.I):
        raise Undefined("one of its functions is given a value that it cannot take")
    if formula.count_ops() > 4 * limits.SYMBOLIC_TERMS:
        return formula
    if formula.has(sympy.beta, sympy.gamma) and all(
        abs(k) <= limits.SYMBOLIC_TERMS for k in formula.atoms(sympy.Rational)
    ):
        cancelled = sympy.gammasimp(with_gammas(formula).replace(sympy.binomial, _as_gammas))
        formula = formula if cancelled.has(sympy.gamma, sympy.sin) else cancelled
    return sympy.factor(formula)


def _as_gammas(n: Symbolic, k: Symbolic) -> Symbolic:
    return sympy.gamma(n + 1) / (sympy.gamma(k + 1) * sympy.gamma(n - k + 1))


def binomial_chances(tree: Expr) -> tuple[Expr, Expr, list[Chain]]:
    """A function times conditions on future counts, as: the function, the chance of the conditions given the rates,
    and the range of each count that is a symbol. Every count is then written as future(rate, n).
    """

    def spelled(node: Expr) -> Expr | None:
        if isinstance(node, RateSlot) and node.patients is not None:
            return call("future", RateSlot(node.place), node.patients)
        return None

    tree = rewrite(tree, spelled)
    counts = [x for x in walk(tree) if is_future(x)]
    if len({count.args[0] for count in counts}) < len(set(counts)):
        raise InputError("one rate has two future counts here, and they may share patients; use one count")
    function, chances, ranges = [], [], []
    for factor in tree.factors if isinstance(tree, Mul) else [tree]:
        own = [x for x in walk(factor) if is_future(x)]
        if not is_indicator(factor) or len(set(own)) != 1 or counts.count(own[0]) > len(own):
            function.append(factor)
            continue
        (x, n), condition = own[0].args, substituted(factor.args[0], own[0], _COUNT)
        if free_symbols(condition) | free_symbols(n) == {_COUNT} and not any(
            isinstance(y, Blank) for y in walk(condition)
        ):
            counted = range(
                inputs.integer(Evaluator().number(n), "patients, beside symbols,", 0, limits.SYMBOLIC_TERMS) + 1
            )
            values = [expr(k) for k in counted if Evaluator().holds(substituted(condition, _COUNT, expr(k)))]
        elif isinstance(condition, Chain) and (condition.members[0], condition.signs) == (_COUNT, ("=",)):
            values = [condition.members[1]]
            if is_numeral(values[0]):
                inputs.count(Evaluator().number(values[0]), "the number of successes")
            ranges += [chain(0, "≤", k, "≤", n) for k in values if k != n and not is_numeral(k)]
            ranges += [chain(n, "≥", k) for k in values if is_numeral(k) and k != ZERO]
        else:
            raise Unknown("in symbols, a condition on a count must be one value; write such as future(X, n) = k")
        if any(rate_slots(k) or _COUNT in walk(k) for k in values):
            raise Unknown(f"this cannot be worked out as a formula; {_POWERS_ONLY}")
        chances.append(add(call("C", n, k) * x**k * (1 - x) ** (n - k) for k in values))
    return mul(function), mul(chances), ranges


def powers(
    body: Expr, rates: Mapping[Expr, Variable], others: Mapping[Expr, Symbolic]
) -> list[tuple[Symbolic, dict[Variable, tuple[Symbolic, Symbolic]]]]:
    """The function as terms: each has a coefficient, and for each variable x its powers of x and of 1 − x."""
    letters = {v: (sympy.Dummy(positive=True), sympy.Dummy(positive=True)) for v in rates.values()}
    known = {**others, **{slot: letters[v][0] for slot, v in rates.items()}}
    counts: dict[Expr, Symbolic] = {x: sympy.Dummy() for x in walk(body) if is_future(x)}
    whole = expression(body, {**known, **counts})
    for future, count in counts.items():
        whole = _given_rate(whole, count, *(expression(x, known) for x in children(future)))
    for x, rest in letters.values():
        whole = whole.replace(
            lambda e, x=x: e.is_Add and e.free_symbols == {x} and not sympy.cancel(e / (1 - x)).has(x),
            lambda e, x=x, rest=rest: sympy.cancel(e / (1 - x)) * rest,
        )
    if _size(whole) > limits.SYMBOLIC_TERMS:
        raise LimitError(f"a formula in symbols is limited to {limits.SYMBOLIC_TERMS} terms; use lower powers")
    dummies, found = [x for pair in letters.values() for x in pair], []
    for term in filter(None, sympy.Add.make_args(sympy.expand(whole))):
        coefficient, moving = sympy.factor_terms(term).as_independent(*dummies, as_Add=False)
        exponents = {base: k for base, k in moving.as_powers_dict().items() if base != 1}
        if not set(exponents) <= set(dummies) or any(sympy.S(k).has(*dummies) for k in exponents.values()):
            raise Unknown(f"this mean cannot be worked out as a formula; {_POWERS_ONLY}")
        zero = sympy.S.Zero
        found.append(
            (coefficient, {v: (exponents.get(x, zero), exponents.get(y, zero)) for v, (x, y) in letters.items()})
        )
    return found


def _given_rate(whole: Symbolic, count: Symbolic, x: Symbolic, n: Symbolic) -> Symbolic:
    """The mean of a polynomial in a binomial count, at the rate x."""
    from sympy.functions.combinatorial.numbers import stirling

    if _size(whole) > limits.SYMBOLIC_TERMS or not whole.is_polynomial(count):
        raise Unknown(f"this mean cannot be worked out as a formula; {_POWERS_ONLY}")
    terms = sympy.Poly(whole, count).terms()
    return sympy.Add(*(k * stirling(m, j) * sympy.ff(n, j) * x**j for (m,), k in terms for j in range(m + 1)))


def _size(e: Symbolic) -> int:
    """At least the number of terms that the expression has once it is multiplied out."""
    if e.is_Add or e.is_Mul:
        return int((sympy.Add if e.is_Add else sympy.Mul)(*map(_size, e.args)))
    if e.is_Pow and e.exp.is_Rational and (count := _size(e.base)) > 1:
        return int(sympy.binomial(count + int(abs(e.exp)) - 1, int(abs(e.exp))))
    return 1


def ratio(v: Variable, p: Symbolic, q: Symbolic) -> Symbolic:
    """B(a + p, b + q)/B(a, b), as a product where the powers are whole."""
    a, b, p, q = map(sympy.S, (shape(v.a), shape(v.b), p, q))
    for end, moved in enumerate((a + p, b + q)):
        if moved.is_number and moved <= 0:
            raise Unknown(f"this mean may be infinite, as a rate is too likely to be near {end}; use larger shapes")
    if p.is_Integer and q.is_Integer:
        return sympy.expand_func(sympy.rf(a, p) * sympy.rf(b, q) / sympy.rf(a + b, p + q))
    return sympy.beta(a + p, b + q, evaluate=False) / sympy.beta(a, b, evaluate=False)


def provisos(terms: Sequence[tuple[Symbolic, dict[Variable, tuple[Symbolic, Symbolic]]]]) -> list[tuple[Symbolic, ...]]:
    """Each shape in symbols with what it must exceed, for every term to have a mean."""
    least: dict[Symbolic, Symbolic] = {}
    found = []
    for _, exponents in terms:
        for v, pair in exponents.items():
            for own, k in zip(map(shape, v.shapes), pair):
                if k.is_number and k < 0 and not own.is_number:
                    least[own] = max(least.get(own, 0), -k)
                elif not k.is_number:
                    found.append((own + k, sympy.S.Zero))
    return [*least.items(), *dict.fromkeys(found)]
