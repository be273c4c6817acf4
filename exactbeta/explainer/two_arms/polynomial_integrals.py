"""Integrals done as on paper: expand the polynomials, multiply, and integrate each power."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq, fmpq_poly

from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import Number, Shapes, plain, rational, whole
from exactbeta.core.numbers.gamma import beta
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import listed, say, show
from exactbeta.explainer.already_explained import in_booklet, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import F, Links, density, f, k_, kernel, x_
from exactbeta.explainer.shared_steps.beta_values import beta_value
from exactbeta.explainer.shared_steps.totals import common_denominator
from exactbeta.explainer.two_arms.pair import Pair
from exactbeta.model.names import Names, number
from exactbeta.notation.numerals import polynomial, signed_term
from exactbeta.notation.tree import Chain, Expr, Sym, add, chain, integral, power, product

_HIGHEST_POWER = 100  # past this, nobody would expand the polynomials by hand
_y = Sym("y")


def obstacle(pair: Pair) -> str:
    a, b, c, d = pair.shapes
    if not whole(b, c, d):
        return "b, c and d to be integers, so that the density and the CDF expand into powers of x"
    return (
        "" if b + c + d <= _HIGHEST_POWER and a <= _HIGHEST_POWER else f"polynomials of degree {_HIGHEST_POWER} or less"
    )


def powers(p: fmpq_poly, shift: Number = 0) -> Expr:
    """x^shift × p(x), multiplied out."""
    return add(signed_term(c, [power(x_, number(plain(k + shift)))]) for k, c in enumerate(p.coeffs()) if c)


def integrated(p: fmpq_poly, shift: Number = 0) -> Links:
    """The integral over (0, 1) of x^shift × p(x), power by power."""
    terms = [Real(c / rational(k + shift + 1)) for k, c in enumerate(p.coeffs()) if c]
    together = [common_denominator(terms)] if len(terms) > 1 else []
    return [integral(x_, powers(p, shift)), add(t.constant for t in terms), *together]


def _constant(a: Number, b: Number) -> fmpq:
    """1/B(a, b), where b is an integer."""
    return 1 / beta(a, b).solve().constant


def _factored(a: Number, b: Number, at: Expr = x_) -> Expr:
    """The density, with its constant worked out."""
    return product(_constant(a, b), kernel(a - 1, b - 1, at))


def density_line(names: Names, j: int) -> Chain:
    return chain(f(names, j), _factored(*names.shapes(j)), polynomial(polynomials.density(*names.shapes(j)), x_))


def cdf_line(names: Names, j: int) -> Chain:
    cdf = polynomials.cdf(*names.shapes(j))
    return chain(F(names, j), integral(_y, _factored(*names.shapes(j), _y), 0, x_), polynomial(cdf, x_))


def beaten(rivals: Iterable[Shapes], highest: bool) -> list[fmpq_poly]:
    """For each rival, the chance that it does worse than x."""
    cdfs = (polynomials.cdf(*shapes) for shapes in rivals)
    return [cdf if highest else 1 - cdf for cdf in cdfs]


def steps(pair: Pair) -> Iterator[Step]:
    a, b, c, d = pair.shapes
    yield pair.conditioning()
    own = (1 - polynomials.X) ** (b - 1) * _constant(a, b)  # the density, apart from its factor x^(a-1)
    cdf, other = polynomials.cdf(c, d), f(pair.names, pair.second, _y)
    constants = [beta_value(*shapes, pair.length) for shapes in dict.fromkeys([(a, b), (c, d)])]
    both = product(powers(own, a - 1), polynomial(cdf, x_))
    # With c = 1 the integral is quicker without multiplying out.
    unexpanded: Links = [1 - (1 - x_) ** d] if c == 1 < d else []
    yield step(
        "expand",
        "Expand the density and the CDF",
        say("Expand the densities, using {}:", listed(constants)),
        show(
            chain(pair.f, density(a, b), _factored(a, b), powers(own, a - 1)),
            chain(other, density(c, d, _y), _factored(c, d, _y), polynomial(cdf.derivative(), _y)),
        ),
        say("Integrate the density of {} from 0 to {} to get its CDF:", pair.Y, x_),
        show(chain(pair.F, integral(_y, polynomial(cdf.derivative(), _y), 0, x_), *unexpanded, polynomial(cdf, x_))),
        hint="Write the first density and the second CDF as sums of powers of x.",
    )
    yield step(
        "multiply",
        "Multiply",
        in_booklet(say("The integrand is")),
        show(chain(pair.f * pair.F, both, powers(own * cdf, a - 1))),
        hint="Multiply the density by the CDF, and expand.",
    )
    rule = say("The integral of {} from 0 to 1 is {}, so", x_**k_, 1 / (k_ + 1))
    yield step(
        "integrate",
        "Integrate each power",
        once("powers", rule, again=[say("Integrate each power:")]),
        show(chain(pair.label, *integrated(own * cdf, a - 1), pair.value.solve().constant)),
        hint="Integrate from 0 to 1, one power at a time.",
    )
