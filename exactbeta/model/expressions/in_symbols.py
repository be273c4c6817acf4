"""Notation trees as SymPy expressions, and their means. SymPy is given objects, never text, and integrates nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy

from exactbeta import limits
from exactbeta.core.exact.symbolic import rational, shape
from exactbeta.errors import LimitError
from exactbeta.model.parts import Variable
from exactbeta.notation.evaluate import Undefined, Unknown, literal
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.tree import PI, Add, Call, Expr, Frac, Mul, Neg, Num, Pow, Sym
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
    return sympy.factor(formula) if formula.count_ops() <= 4 * limits.SYMBOLIC_TERMS else formula


def powers(
    body: Expr, rates: Mapping[Expr, Variable], others: Mapping[Expr, Symbolic]
) -> list[tuple[Symbolic, dict[Variable, tuple[Symbolic, Symbolic]]]]:
    """The function as terms: each has a coefficient, and for each variable x its powers of x and of 1 − x."""
    letters = {v: (sympy.Dummy(positive=True), sympy.Dummy(positive=True)) for v in rates.values()}
    whole = expression(body, {**others, **{slot: letters[v][0] for slot, v in rates.items()}})
    for x, rest in letters.values():
        whole = whole.replace(
            lambda e, x=x: e.is_Add and e.free_symbols == {x} and not sympy.cancel(e / (1 - x)).has(x),
            lambda e, x=x, rest=rest: sympy.cancel(e / (1 - x)) * rest,
        )
    if _size(whole) > limits.SYMBOLIC_TERMS:
        raise LimitError(f"a formula in symbols is limited to {limits.SYMBOLIC_TERMS} terms; use lower powers")
    dummies, found = [x for pair in letters.values() for x in pair], []
    for term in sympy.Add.make_args(sympy.expand(whole)):
        coefficient, moving = sympy.factor_terms(term).as_independent(*dummies, as_Add=False)
        exponents = {base: k for base, k in moving.as_powers_dict().items() if base != 1}
        if not set(exponents) <= set(dummies) or any(sympy.S(k).has(*dummies) for k in exponents.values()):
            raise Unknown(f"this mean cannot be worked out as a formula; {_POWERS_ONLY}")
        zero = sympy.S.Zero
        found.append(
            (coefficient, {v: (exponents.get(x, zero), exponents.get(y, zero)) for v, (x, y) in letters.items()})
        )
    return found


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
