"""Working that holds one known mistake, for problems of finding the error."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.document.blocks import Paragraph, Phrase, phrase, show
from exactbeta.errors import InputError
from exactbeta.explainer.equations import B, k_
from exactbeta.mistakes import MISTAKES
from exactbeta.mistakes.in_counts import WRONG_UPDATES
from exactbeta.model import questions as q
from exactbeta.model.marginals import BetaMarginal, Marginal
from exactbeta.model.names import Names, beta_of
from exactbeta.model.results.result import Result
from exactbeta.notation.printers import as_text
from exactbeta.notation.tree import Chain, Expr, Term, add, call, chain, expr, product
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


class _Sum(NamedTuple):
    """The question P(X > Y), and the shapes of X and Y: as they are, and as the working has them."""

    question: q.Question
    order: tuple[int, int]
    shapes: tuple[int, ...]
    used: tuple[int, ...]


def finite_sum(asked: object, plant: str) -> _Sum:
    """The sum in which the mistake would be made. It is an error if this answer has none that can be printed."""
    inputs.choice(plant, "the mistake", PLANTS)
    shapes = q.two_arm_shapes(asked.asked) if isinstance(asked, Result) else None
    if not (isinstance(asked, Result) and shapes and whole(*shapes) and (order := asked.asked.two_arm_order())):
        raise InputError("a mistake is planted in the finite sum, so the main part must ask P(X > Y) of integer shapes")
    true = _readable(shapes, terms=shapes[2] if plant == "reversed_comparison" else shapes[3])
    used = _wrong_posteriors([asked.asked.rates[j] for j in order], plant) if plant in WRONG_UPDATES else true
    return _Sum(asked.asked, order, true, used)


def planted(problem: Problem, plant: str) -> Problem:
    """The problem, with working for its main part that holds the mistake."""
    question, order, shapes, used = finite_sum(problem.main.asked, plant)
    names = Names(question.rates)
    steps = _cdf_at_the_mean(*used) if plant == "mean_in_cdf" else _faulty_sum(plant, *used)
    working = chain(label := question.label(names), *steps)
    if plant in WRONG_UPDATES:
        betas = (beta_of(*pair) for pair in (used[:2], used[2:], shapes[:2], shapes[2:]))
        told = phrase("The calculation uses {} and {}, but the posteriors are {} and {}. {}", *betas, _WHY_WRONG[plant])
    else:
        told = _in_the_sum(plant, names.symbols[order[0]], names.symbols[order[1]], *shapes)
    return replace(
        problem,
        story=(*problem.story, show(working)),
        parts=_told_in(problem, Paragraph(told, lead="The mistake.")),
        working=f"{as_text(label)} = " + "\n= ".join(map(as_text, working.members[1:])),
        mistake=MISTAKES[plant].worded(question.rate.words),
    )


def _in_the_sum(plant: str, x: Expr, y: Expr, a: int, b: int, c: int, d: int) -> Phrase:
    """The mistake, in the numbers that the working shows."""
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
    return said[plant]


def _told_in(problem: Problem, found: Paragraph) -> tuple[Part, ...]:
    """The parts, with the mistake in the solution of the one that asks for it in words, or else of the main one."""
    for asking in problem.parts:
        if asking.asked is None and re.search(r"\b(mistake|error)\b", asking.question):
            remark = replace(found, lead=""), *asking.remark
            return tuple(replace(part, remark=remark) if part is asking else part for part in problem.parts)
    return tuple(
        replace(part, opening=(found, *part.opening)) if part is problem.main else part for part in problem.parts
    )


def _readable(shapes: Sequence[Number], terms: Number) -> tuple[int, ...]:
    if not 2 <= terms <= _MOST_TERMS or max(shapes) > _LARGEST_SHAPE:
        raise InputError(
            f"the sum must have 2 to {_MOST_TERMS} terms and no shape over {_LARGEST_SHAPE}; use less data"
        )
    return tuple(map(int, shapes))


def _wrong_posteriors(rates: Sequence[Marginal], plant: str) -> tuple[int, ...]:
    """The shapes of X and Y, with the same mistake made in both updates."""
    shapes: list[Number] = []
    for rate in rates:
        if not (past := rate.history) or not isinstance(past.prior, BetaMarginal):
            raise InputError(f'{plant} is a mistake in an update; give both rates as counts, such as "4 of 6"')
        shapes += WRONG_UPDATES[plant](*past.prior.shapes, past.successes, past.failures)
    if min(shapes) <= 0 or not whole(*shapes):
        raise InputError(f"with {plant}, a shape is not a positive integer; give each rate a success and a failure")
    return _readable(shapes, terms=shapes[3])


def _cdf_at_the_mean(a: int, b: int, c: int, d: int) -> list[Term]:
    n, mean = c + d - 1, Fraction(a, a + b)
    indices = range(c, n + 1)
    formulas = [product(call("C", n, j), expr(mean) ** j, expr(1 - mean) ** (n - j)) for j in indices]
    terms = [math.comb(n, j) * mean**j * (1 - mean) ** (n - j) for j in indices]
    return [add(formulas), add(terms), sum(terms, Fraction(0))]


def _beta(r: int, s: int, less: int) -> Fraction:
    """B(r, s), if Γ(k) is taken as (k - less)!."""
    return Fraction(math.factorial(r - less) * math.factorial(s - less), math.factorial(r + s - less))


def _faulty_sum(plant: str, a: int, b: int, c: int, d: int) -> list[Term]:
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
    return [add(formulas), add(numbers), add(terms), sum(terms, Fraction(0))]
