"""The SymPy side: closed forms as expressions, and shapes that are symbols."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exactbeta import limits
from exactbeta.core.numbers.functions import Applied
from exactbeta.core.numbers.gamma import LOW_DEGREE, Gammas
from exactbeta.core.numbers.real import Atom, Inverse, Product, Real
from exactbeta.errors import InputError, LimitError

# In several symbols, FLINT's factoring can stall from about degree 38, and Ctrl-C cannot stop it.
_FACTORED_DEGREE = 12

_EVALUATED = 2000  # SymPy writes a Gamma value out as a factorial, which past this is long and slow

FUNCTIONS = {
    "ln": sympy.log,
    "exp": sympy.exp,
    "arcsin": sympy.asin,
    "√": sympy.sqrt,
    "Φ": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
}


def rational(x: Any) -> Any:
    return sympy.Rational.from_coprime_ints(int(x.numerator), int(x.denominator))


def expression(value: Real) -> Any:
    """A solved value as a SymPy expression."""
    terms = [rational(weight) * _atom(atom) for atom, weight in value.terms.items()]
    return sympy.Add(rational(value.constant), *terms)


def _atom(atom: Atom) -> Any:
    if isinstance(atom, Product):
        return expression(atom.left) * expression(atom.right)
    if isinstance(atom, Inverse):
        return 1 / expression(atom.of)
    if isinstance(atom, Applied):
        return FUNCTIONS[atom.name](expression(atom.of))
    assert isinstance(atom, Gammas)
    factors = [sympy.gamma(rational(x)) ** k for x, k in atom.gammas]
    # SymPy simplifies a root by raising the base's factors to its numerator, which is ruinous if that is large.
    roots = [sympy.Pow(rational(x), rational(e), evaluate=e.denominator <= LOW_DEGREE) for x, e in atom.powers]
    return sympy.Mul(*factors, *roots, evaluate=all(e.denominator <= LOW_DEGREE for _, e in atom.powers))


def shape(x: Any) -> Any:
    return x if isinstance(x, sympy.Basic) else rational(x)


def _rising(x: Any, n: int) -> list[Any]:
    """The factors of (x)_n. They stay in a list, since SymPy would multiply a number into a lone bracket."""
    return [sympy.factor(x + k) for k in range(n)]


def _check_terms(count: int) -> None:
    if count > limits.SYMBOLIC_TERMS:
        raise LimitError(
            f"a formula in symbols is limited to {limits.SYMBOLIC_TERMS} terms, and this one has {count}; "
            "use smaller shapes, or numbers for the symbols"
        )


def mean(a: Any, b: Any) -> Any:
    return shape(a) / (shape(a) + shape(b))


def variance(a: Any, b: Any) -> Any:
    a, b = shape(a), shape(b)
    return a * b / ((a + b) ** 2 * (a + b + 1))


def may_be_integers(*shapes: Any) -> bool:
    return all(shape(x).is_integer is not False for x in shapes)


def greater(*shapes: Any) -> Any:
    """P(X > Y): factored if a shape is a given integer, and otherwise the finite sum left as a sum."""
    a, b, c, d = map(shape, shapes)
    if (a, b) == (c, d):
        return sympy.Rational(1, 2)
    orders = [(False, (a, b, c, d)), (False, (d, b, c, a)), (True, (b, a, d, c)), (True, (c, a, d, b))]
    ways = [(flip, (p, r, q, s) if r.is_Integer else (p, q, r, s)) for flip, (p, q, r, s) in orders if p.is_Integer]
    if ways:
        flip, chosen = min(ways, key=lambda way: (not way[1][1].is_Integer, way[0], way[1][0]))
        return _finite(flip, *chosen)
    if may_be_integers(c, d):
        return _theorem(a, b, c, d)
    if may_be_integers(a, b):
        return 1 - _theorem(c, d, a, b)
    raise InputError("no formula is known for these shapes; make one shape an integer, or give the symbols values")


def _theorem(a: Any, b: Any, c: Any, d: Any) -> Any:
    taken = {symbol.name for symbol in sympy.Tuple(a, b, c, d).free_symbols}
    j = (sympy.Dummy if "j" in taken else sympy.Symbol)("j", integer=True)
    n = c + d - 1
    above, below = sympy.beta(a + j, b + n - j, evaluate=False), sympy.beta(a, b, evaluate=False)
    return sympy.Sum(sympy.binomial(n, j) * above / below, (j, c, n))


def with_gammas(formula: Any) -> Any:
    """The formula with Gamma values for Beta values, since SymPy leaves beta(3, 2) unevaluated."""

    def expanded(x: Any, y: Any) -> Any:
        if any(shape.is_Rational and shape > _EVALUATED for shape in (x, y)):
            return sympy.beta(x, y, evaluate=False)
        return sympy.gamma(x) * sympy.gamma(y) / sympy.gamma(x + y)

    return formula.replace(sympy.beta, expanded)


def _finite(flip: bool, a: Any, b: Any, c: Any, d: Any) -> Any:
    """g = B(c, b+d)/B(c, d) × Σ_{i<a} (b)_i (c)_i / ((b+c+d)_i i!), or its complement."""
    _check_terms(int(a) + (int(b) if b.is_Integer else 0))
    generators, (pb, pc, pd) = _polynomials(b, c, d)
    top = bottom = pb**0
    for i in reversed(range(int(a) - 1)):
        bottom = _product([bottom, pb + pc + pd + i, pb**0 * (i + 1)])
        top = bottom + _product([top, pb + i, pc + i])
    divisors = [*_rising(b + c + d, int(a) - 1), sympy.factorial(a - 1)]
    likely = [x + k for x in (pb, pc, pd, pc + pd, pb + pc + pd) for k in range(limits.SYMBOLIC_TERMS)]

    def quotient(polynomial: fmpq_mpoly, *others: Any) -> Any:
        constant, factors = _factored(_product([polynomial]), likely)
        above = [_written(factor, generators) ** int(k) for factor, k in factors]
        return sympy.Mul(rational(constant), *others, *above, *(1 / x for x in divisors))

    if not b.is_Integer:
        gamma = sympy.gamma
        value = quotient(top, gamma(b + d), gamma(c + d), 1 / gamma(b + c + d), 1 / gamma(d))
        return 1 - value if flip else value
    divisors += _rising(c + d, int(b))
    if not flip:
        return quotient(top, *_rising(d, int(b)))
    whole = _product([bottom, *(pc + pd + k for k in range(b))])
    return quotient(whole - _product([top, *(pd + k for k in range(b))]))


def _polynomials(*shapes: Any) -> tuple[list[Any], list[fmpq_mpoly]]:
    """The shapes as FLINT's polynomials, which multiply and factor in milliseconds what takes SymPy minutes."""
    ring, polynomials = sympy.sring(list(shapes), domain=sympy.QQ)
    context = fmpq_mpoly_ctx.get(("x", ring.ngens))
    terms = [{powers: fmpq(int(k.numerator), int(k.denominator)) for powers, k in p.terms()} for p in polynomials]
    return list(ring.symbols), [context.from_dict(each) for each in terms]


def _product(factors: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    """The product, refused as soon as it grows too long."""
    product = factors[0] ** 0
    for factor in factors:
        product *= factor
        if len(product) > limits.SYMBOLIC_MONOMIALS:
            raise LimitError(
                f"this formula in symbols has more than {limits.SYMBOLIC_MONOMIALS:,} terms once multiplied out; "
                "use smaller shapes, or numbers for some of the symbols"
            )
    return product


def _factored(polynomial: fmpq_mpoly, likely: Sequence[fmpq_mpoly]) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """Take out the likely factors, and then any others if that is safe."""
    pieces = []
    for divisor in likely:
        while not divisor.is_constant() and (polynomial % divisor).is_zero():
            polynomial //= divisor
            pieces.append(divisor)
    constant, factors = fmpq(1), []
    for piece in [*pieces, polynomial]:
        safe = piece.total_degree() <= _FACTORED_DEGREE or sum(map(bool, piece.degrees())) == 1
        content, found = piece.factor() if safe else piece.factor_squarefree()
        constant *= content
        factors += found
    return constant, factors


def _written(polynomial: fmpq_mpoly, generators: Sequence[Any]) -> Any:
    terms = [(rational(k), *(x ** int(e) for x, e in zip(generators, powers))) for powers, k in polynomial.terms()]
    return sympy.Add(*(sympy.Mul(*factors) for factors in terms))
