"""Working that holds one known mistake, for problems of finding the error."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from fractions import Fraction
from functools import partial

from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.core.numbers.conversions import whole
from exactbeta.document.blocks import Paragraph, phrase
from exactbeta.errors import InputError
from exactbeta.explainer.equations import B, k_
from exactbeta.model import questions as q
from exactbeta.model.names import Names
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
)
_MOST_TERMS = 8  # that a student can be asked to read through
_LARGEST_SHAPE = 50  # beyond it the factorials fill lines


def working_for(asked: object, plant: str) -> Chain:
    shapes = _shapes(asked, plant)
    assert isinstance(asked, Result)
    return _faulty_working(asked.asked.label(Names(asked.asked.rates)), *shapes, plant)


def found_in(asked: object, plant: str) -> Paragraph:
    """The mistake, in the numbers that the working shows."""
    a, b, c, d = _shapes(asked, plant)
    n = c + d - 1
    r, s = a + c, b + n - c

    def factorials(less: int) -> Expr:
        return chain(call("!", r - less) * call("!", s - less) / call("!", r + s - less), _beta(r, s, less))

    said = {
        "dropped_coefficients": phrase(
            "The terms lack their binomial coefficients, of which the first is {}.", call("C", n, c)
        ),
        "not_normalised": phrase("The terms have not been divided by {}, which comes from the density.", B(a, b)),
        "wrong_denominator": phrase(
            "The terms are divided by {} in place of {}, which comes from the density.", B(c, d), B(a, b)
        ),
        "first_term_missing": phrase("The first term, with the coefficient {}, is missing.", call("C", n, c)),
        "last_term_missing": phrase("The last term, with the coefficient {}, is missing.", call("C", n, n)),
        "n_too_large": phrase(
            "The sum is set up with {} at the top of each coefficient, where it needs {}.",
            chain(expr(c) + d, n + 1),
            chain(expr(c) + d - 1, n),
        ),
        "gamma_as_factorial": phrase(
            "The Beta values take {} to be {} when it is {}, so that {} comes out as {} instead of {}.",
            call("Γ", k_),
            call("!", k_),
            call("!", k_ - 1),
            B(r, s),
            factorials(0),
            factorials(1),
        ),
    }
    return Paragraph(said[plant], lead="The mistake.")


def told_in(problem: Problem, found: Paragraph) -> tuple[Part, ...]:
    """The parts, with the mistake in the solution of the one that asks for it in words, or else of the main one."""
    for asking in problem.parts:
        if asking.asked is None and re.search(r"\b(mistake|error)\b", asking.question):
            remark = replace(found, lead=""), *asking.remark
            return tuple(replace(part, remark=remark) if part is asking else part for part in problem.parts)
    return tuple(replace(part, opening=(found,)) if part is problem.main else part for part in problem.parts)


def _shapes(asked: object, plant: str) -> tuple[int, int, int, int]:
    inputs.choice(plant, "the mistake", PLANTS)
    shapes = q.two_arm_shapes(asked.asked) if isinstance(asked, Result) else None
    if not isinstance(asked, Result) or not shapes or not whole(*shapes):
        raise InputError("a mistake is planted in the finite sum, so the main part must ask P(X > Y) of integer shapes")
    if not 2 <= shapes[3] <= _MOST_TERMS or max(shapes) > _LARGEST_SHAPE:
        raise InputError(
            f"the sum must have 2 to {_MOST_TERMS} terms and no shape over {_LARGEST_SHAPE}; use less data"
        )
    a, b, c, d = map(int, shapes)
    return a, b, c, d


def _beta(r: int, s: int, less: int) -> Fraction:
    """B(r, s), if Γ(k) is taken as (k - less)!."""
    return Fraction(math.factorial(r - less) * math.factorial(s - less), math.factorial(r + s - less))


def _faulty_working(label: Expr, a: int, b: int, c: int, d: int, plant: str) -> Chain:
    """The finite sum with the mistake made and carried through."""
    n = c + d - (plant != "n_too_large")
    indices = range(c + (plant == "first_term_missing"), n + (plant != "last_term_missing"))
    divisor = None if plant == "not_normalised" else (c, d) if plant == "wrong_denominator" else (a, b)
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
