"""Working that holds one known mistake, for problems of finding the error."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.document.blocks import Paragraph, phrase
from exactbeta.errors import InputError
from exactbeta.explainer.equations import B, k_
from exactbeta.mistakes.in_counts import WRONG_UPDATES
from exactbeta.model import questions as q
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.names import Names, beta_of
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import Chain, Expr, add, call, chain, expr, product
from exactbeta.reading.values import inputs

PLANTS = (
    "dropped_coefficients",
    "not_normalised",
    "wrong_denominator",
    "first_term_missing",
    "last_term_missing",
    "n_too_large",
    "gamma_as_factorial",
    "reversed_comparison",
    "mean_in_cdf",
    *WRONG_UPDATES,
)
_MOST_TERMS = 8  # that a student can be asked to read through
_LARGEST_SHAPE = 50  # beyond it the factorials fill lines
_WHY_WRONG = {
    "prior_left_out": "The shapes of the prior were not added to the counts.",
    "prior_added_twice": "The shapes of the prior were added twice.",
    "trials_as_failures": "The number of all the outcomes was used as the number of failures.",
    "counts_exchanged": "The successes and the failures were exchanged.",
}


def working_for(asked: object, plant: str) -> Chain:
    shapes = _shapes(asked, plant)
    assert isinstance(asked, Result)
    label = asked.asked.label(Names(asked.asked.rates))
    if plant == "mean_in_cdf":
        return _cdf_at_the_mean(label, *shapes)
    return _faulty_sum(label, *(_wrong_posteriors(asked, plant) if plant in WRONG_UPDATES else shapes), plant)


def found_in(asked: object, plant: str) -> Paragraph:
    """The mistake, in the numbers that the working shows."""
    a, b, c, d = _shapes(asked, plant)
    assert isinstance(asked, Result)
    if plant in WRONG_UPDATES:
        wrong = _wrong_posteriors(asked, plant)
        told = phrase(
            "The calculation uses {} and {}, but the posteriors are {} and {}. {}",
            *(beta_of(*shapes) for shapes in (wrong[:2], wrong[2:], (a, b), (c, d))),
            _WHY_WRONG[plant],
        )
        return Paragraph(told, lead="The mistake.")
    names = Names(asked.asked.rates)
    x, y = (names.symbols[j] for j in _order(asked))
    n = c + d - 1
    r, s = a + c, b + n - c

    def factorials(less: int) -> Expr:
        return chain(call("!", r - less) * call("!", s - less) / call("!", r + s - less), _beta(r, s, less))

    said = {
        "dropped_coefficients": phrase(
            "The binomial coefficients are missing. The first term needs {}.", call("C", n, c)
        ),
        "not_normalised": phrase("Each term must be divided by {}, which comes from the density of {}.", B(a, b), x),
        "wrong_denominator": phrase(
            "The terms are divided by {}. They must be divided by {}, which comes from the density of {}.",
            B(c, d),
            B(a, b),
            x,
        ),
        "first_term_missing": phrase("The first term, with the coefficient {}, is missing.", call("C", n, c)),
        "last_term_missing": phrase("The last term, with the coefficient {}, is missing.", call("C", n, n)),
        "n_too_large": phrase(
            "The upper number in each binomial coefficient is {}. It must be {}.",
            chain(expr(c) + d, n + 1),
            chain(expr(c) + d - 1, n),
        ),
        "gamma_as_factorial": phrase(
            "The calculation takes {} to be {}, but it is {}. So it evaluates {} as {}, and the right value is {}.",
            call("Γ", k_),
            call("!", k_),
            call("!", k_ - 1),
            B(r, s),
            factorials(0),
            factorials(1),
        ),
        "reversed_comparison": phrase(
            "The sum uses the wrong tail of the binomial, so it gives {}. Its coefficients must run from {} to {}.",
            call("P", Chain((x, y), ("<",))),
            call("C", n, c),
            call("C", n, n),
        ),
        "mean_in_cdf": phrase(
            "The calculation replaces {} by its mean, so it gives {}. This ignores the uncertainty about {}.",
            x,
            call("P", Chain((y, expr(Fraction(a, a + b))), ("<",))),
            x,
        ),
    }
    return Paragraph(said[plant], lead="The mistake.")


def told_in(problem: Problem, found: Paragraph) -> tuple[Part, ...]:
    """The parts, with the mistake in the solution of the one that asks for it in words, or else of the main one."""
    for asking in problem.parts:
        if asking.asked is None and re.search(r"\b(mistake|error)\b", asking.question):
            remark = replace(found, lead=""), *asking.remark
            return tuple(replace(part, remark=remark) if part is asking else part for part in problem.parts)
    return tuple(
        replace(part, opening=(found, *part.opening)) if part is problem.main else part for part in problem.parts
    )


def _shapes(asked: object, plant: str) -> tuple[int, int, int, int]:
    inputs.choice(plant, "the mistake", PLANTS)
    shapes = q.two_arm_shapes(asked.asked) if isinstance(asked, Result) else None
    if not isinstance(asked, Result) or not shapes or not whole(*shapes):
        raise InputError("a mistake is planted in the finite sum, so the main part must ask P(X > Y) of integer shapes")
    return _readable(shapes, terms=shapes[2] if plant == "reversed_comparison" else shapes[3])


def _readable(shapes: Sequence[Number], terms: Number) -> tuple[int, int, int, int]:
    if not 2 <= terms <= _MOST_TERMS or max(shapes) > _LARGEST_SHAPE:
        raise InputError(
            f"the sum must have 2 to {_MOST_TERMS} terms and no shape over {_LARGEST_SHAPE}; use less data"
        )
    a, b, c, d = map(int, shapes)
    return a, b, c, d


def _order(asked: Result) -> tuple[int, int]:
    """The positions of X and Y among the rates of P(X > Y)."""
    order = q.two_arm_order(asked.asked)
    assert order is not None
    return order


def _wrong_posteriors(asked: Result, plant: str) -> tuple[int, int, int, int]:
    """The shapes of X and Y, with the same mistake made in both updates."""
    shapes: list[Number] = []
    for rate in (asked.asked.rates[j] for j in _order(asked)):
        if not (past := rate.history) or not isinstance(past.prior, BetaMarginal):
            raise InputError(f'{plant} is a mistake in an update; give both rates as counts, such as "4 of 6"')
        shapes += WRONG_UPDATES[plant](*past.prior.shapes, past.successes, past.failures)
    if min(shapes) <= 0 or not whole(*shapes):
        raise InputError(f"with {plant}, a shape is not a positive integer; give each rate a success and a failure")
    return _readable(shapes, terms=shapes[3])


def _cdf_at_the_mean(label: Expr, a: int, b: int, c: int, d: int) -> Chain:
    n, mean = c + d - 1, Fraction(a, a + b)
    indices = range(c, n + 1)
    formulas = [product(call("C", n, j), expr(mean) ** j, expr(1 - mean) ** (n - j)) for j in indices]
    terms = [math.comb(n, j) * mean**j * (1 - mean) ** (n - j) for j in indices]
    return chain(label, add(formulas), add(terms), sum(terms, Fraction(0)))


def _beta(r: int, s: int, less: int) -> Fraction:
    """B(r, s), if Γ(k) is taken as (k - less)!."""
    return Fraction(math.factorial(r - less) * math.factorial(s - less), math.factorial(r + s - less))


def _faulty_sum(label: Expr, a: int, b: int, c: int, d: int, plant: str) -> Chain:
    """The finite sum with the mistake made and carried through."""
    n = c + d - (plant != "n_too_large")
    indices = range(c + (plant == "first_term_missing"), n + (plant != "last_term_missing"))
    if plant == "reversed_comparison":
        indices = range(c)
    divisor = {"not_normalised": None, "wrong_denominator": (c, d)}.get(plant, (a, b))
    less = plant != "gamma_as_factorial"

    beta = partial(_beta, less=less)
    formulas, numbers, terms = [], [], []
    for j in indices:
        ways = 1 if plant == "dropped_coefficients" else math.comb(n, j)
        formula, value = B(a + j, b + n - j), beta(a + j, b + n - j)
        coefficient = 1 if plant == "dropped_coefficients" else call("C", n, j)
        formulas.append(product(coefficient, formula / B(*divisor) if divisor else formula))
        numbers.append(product(ways, expr(value) / beta(*divisor) if divisor else value))
        terms.append(ways * value / (beta(*divisor) if divisor else 1))
    total = sum(terms, Fraction(0))
    return chain(label, add(formulas), add(numbers), add(terms), total)
