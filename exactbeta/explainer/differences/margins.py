"""P(X > ratio × Y + margin)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from flint import fmpq_poly

from exactbeta.core.arms import one_arm
from exactbeta.core.differences import margins
from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import plain, rational, whole
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import phrase, say, show
from exactbeta.explainer.already_explained import WHERE, Fact, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import F, Length, density, f, near, x_
from exactbeta.explainer.shared_steps import numerical, totals
from exactbeta.explainer.two_arms import polynomial_integrals
from exactbeta.model import questions as q
from exactbeta.model.marginals import shapes_of
from exactbeta.model.names import Names, affine, number
from exactbeta.notation import numerals
from exactbeta.notation.numerals import polynomial
from exactbeta.notation.tree import Expr, Over, add, call, chain, integral, product

# The integrand is written out as a polynomial if that takes a few lines.
_TERMS = 14
_DIGITS = 14  # in a coefficient
_FIRST_SHAPES = 20  # their total, which sets the powers to which the limits are raised


def steps(event: q.Compare, names: Names, value: Real, length: Length) -> Iterator[Step]:
    if event.above:
        yield from _above(event, names, value, length)
        return
    label, opposite = event.label(names), replace(event, above=True, strict=True).label(names)
    words = say("Equality has probability 0, so work with the opposite event:")
    yield step("reverse", "Use the opposite event", words, show(chain(label, 1 - opposite)))
    yield from _above(event, names, 1 - value, length)
    yield totals.subtraction(label, value, length)


def _above(event: q.Compare, names: Names, value: Real, length: Length) -> Iterator[Step]:
    (X, Y), ratio, margin = names.symbols, event.ratio, event.margin
    x, y = (shapes_of(rate) for rate in event.rates)
    condition = chain(X, ">", affine(Y, ratio, margin))
    label = call("P", condition)
    low, high = margins.overlap(ratio, margin)
    if low >= high:
        words = say("Both rates lie between 0 and 1, so {} {} holds.", condition, "always" if margin < 0 else "never")
        yield step(
            "range",
            "Look at the ranges",
            words,
            hint="Both rates lie between 0 and 1. Is the event certain, or impossible?",
        )
        return

    shifted, inverse = affine(x_, 1, -margin), plain(1 / Fraction(ratio))
    bound = product(inverse, shifted) if whole(inverse) else shifted / number(ratio)
    cdf = F(names, 1, bound)
    area = integral(x_, f(names, 0) * cdf, number(low), number(high))
    above = call("P", chain(X, ">", number(high)))
    edges = phrase(" For {}, the event is impossible.", chain(x_, "<", number(low))) if low > 0 else ()
    edges += phrase(" For {}, the event is certain.", chain(x_, ">", number(high))) if high < 1 else ()
    yield step(
        "condition",
        "Condition on one rate",
        say(
            "Suppose that {}. Then the event means {}.{} Average over the density of {}:",
            chain(X, x_),
            chain(Y, "<", bound),
            edges,
            X,
        ),
        show(chain(label, area + above if high < 1 else area)),
        hint="Set the first rate to x, and solve for the second rate. Check where the bound is outside (0, 1).",
    )

    if polynomials_of := _short_polynomials(event):
        yield _by_hand(event, names, *polynomials_of, cdf, value)
        return
    rest = show(length.equation(above, 1 - one_arm.cdf(*x, high))) if high < 1 else None
    exact = say("With integer shapes, a CDF is a polynomial. A computer can then integrate each power exactly.")
    form = value.exact_form()
    by_hand = form is not None and form.cost <= 2
    yield step(
        "integrate",
        "Evaluate the integral",
        say("The density is"),
        show(chain(f(names, 0), density(*x))),
        *numerical.integrand(x, f(names, 0), cdf, lambda t: one_arm.cdf(*y, Fraction(t - margin, ratio)), low, high),
        exact if by_hand else numerical.method(value),
        rest,
        show(chain(label, *(length.links(value) if by_hand else near(value, length.figures)))),
        None if by_hand else numerical.error_bound(value),
        hint="If the shapes are integers, integrate exactly. Otherwise integrate numerically.",
    )


def _short_polynomials(event: q.Compare) -> tuple[fmpq_poly, fmpq_poly] | None:
    """The first rate's density and the second's CDF at the bound, if their product can be written out."""
    (a, b), (c, d) = map(shapes_of, event.rates)
    terms = b + d - 1 + (c if event.margin else 0)
    if not whole(a, b, c, d) or terms > _TERMS or a + c > _FIRST_SHAPES:
        return None
    f_x, F_y = polynomials.density(a, b), polynomials.cdf(c, d, event.ratio, event.margin)
    return (f_x, F_y) if all(numerals.size(Real(k)) <= _DIGITS for k in (f_x * F_y).coeffs()) else None


def _by_hand(event: q.Compare, names: Names, f_x: fmpq_poly, F_y: fmpq_poly, cdf: Expr, value: Real) -> Step:
    low, high = margins.overlap(event.ratio, event.margin)
    (X, Y), limits = names.symbols, (number(low), number(high))
    label, above = call("P", chain(X, ">", affine(Y, event.ratio, event.margin))), call("P", chain(X, ">", limits[1]))
    factors = polynomial_integrals.density_line(names, 0), polynomial_integrals.cdf_line(names, 1)
    antiderivative = (f_x * F_y).integral()
    top, bottom = antiderivative(rational(high)), antiderivative(rational(low))
    line = chain(
        integral(x_, f(names, 0) * cdf, *limits) if high < 1 else label,
        integral(x_, polynomial(f_x * F_y, x_), *limits),
        Over("[", x_, polynomial(antiderivative, x_), limits),
        *([add([top, -bottom])] if bottom else []),
        top - bottom,
    )
    beyond = (value - Real(top - bottom)).solve().constant
    certain = (
        say("Add the probability of the range where the event is certain:"),
        show(
            chain(above, integral(x_, polynomial(f_x, x_), limits[1], 1), beyond),
            chain(label, add([top - bottom, beyond]), top - bottom + beyond),
        ),
    )
    return step(
        "integrate",
        "Expand and integrate",
        once(
            Fact(factors),
            say("The shapes are integers, so the density and the CDF are polynomials:"),
            show(*factors),
            again=[say("The density and the CDF are the polynomials in {}.", WHERE)],
        ),
        say("Substitute the bound into the CDF, and expand:"),
        show(chain(cdf, polynomial(F_y, x_))),
        say("Multiply by the density, and integrate each power:"),
        show(line),
        *(certain if high < 1 else ()),
        hint="The density and the CDF are polynomials. Multiply, and integrate each power.",
    )
