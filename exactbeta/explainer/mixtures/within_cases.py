"""How a question about one rate, or about rates beside a known one, is answered within a case of a mixture."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exactbeta.core.exact import polynomials
from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.document.blocks import Paragraph, say
from exactbeta.explainer.equations import BETA, B, beta_mean, density, kernel, x_
from exactbeta.explainer.shared_steps import beta_binomial
from exactbeta.explainer.two_arms import polynomial_integrals
from exactbeta.model import questions as q
from exactbeta.model.names import Names, number, written
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.notation.numerals import polynomial
from exactbeta.notation.tree import Expr, add, call, integral, product

_TERMS = 3  # of a sum within one case, beyond which the line is too long to follow
_SHAPES = 14  # their total, up to which the polynomials of several rates fit on a line or two


def _between(part: Variable, low: Number, high: Number) -> Expr | None:
    low, high = max(low, 0), min(high, 1)
    return integral(x_, density(part.a, part.b), number(low), number(high)) if low < high else None


def beside_a_point(question: q.Question, parts: Sequence[Part]) -> Expr | None:
    """The answer as integrals, in a case where some of the rates that compete are known and some are not."""
    variables = [part for part in dict.fromkeys(parts) if isinstance(part, Variable)]
    points = [part.p for part in parts if isinstance(part, Point)]
    if not variables or not points:
        return None
    if isinstance(question, q.Compare):
        first = isinstance(parts[0], Variable)
        p, ratio, margin = points[0], question.ratio, question.margin
        bound = plain(ratio * p + margin if first else Fraction(p - margin, ratio))
        return _between(variables[0], *((bound, 1) if first == question.above else (0, bound)))
    if isinstance(question, q.Loss) and len(variables) == 1:
        return _shortfall(
            parts[question.arm], variables[0], (max if question.highest else min)(points), question.highest
        )
    if isinstance(question, q.Best | q.Allocation) and (share := question.tie_share(parts, question.arm)):
        wins = _wins(parts[question.arm], variables, max(points) if question.highest else min(points), question.highest)
        return wins and product(share, wins)
    return None


def _shortfall(own: Part, variable: Variable, p: Number, highest: bool) -> Expr | None:
    """The expected loss where only one rate is unknown, and `p` is the best of the others."""
    if p in (0, 1):
        return None
    above = isinstance(own, Point) == highest
    gap, limits = (x_ - number(p), (p, 1)) if above else (number(p) - x_, (0, p))
    area = integral(x_, product(gap, density(variable.a, variable.b)), *map(number, limits))
    return number(max(p - own.p, own.p - p)) + area if isinstance(own, Point) and own.p != p else area


def _wins(own: Part, variables: list[Variable], p: Number, highest: bool) -> Expr | None:
    """`p` is the best of the known rates."""
    worse, better = ((0, p), (p, 1)) if highest else ((p, 1), (0, p))
    if isinstance(own, Point):
        chances = [x for variable in variables if (x := _between(variable, *worse))]
        return product(*chances) if own.p == p and len(chances) == len(variables) else None
    if len(variables) == 1:
        return _between(own, *better)
    if better[0] == better[1] or sum(sum(variable.shapes) for variable in variables) > _SHAPES:
        return None
    rivals = (variable.shapes for variable in variables if variable is not own)
    factors = [polynomials.density(*own.shapes), *polynomial_integrals.beaten(rivals, highest)]
    return integral(x_, product(*(polynomial(factor, x_) for factor in factors)), *map(number, better))


def formula(question: q.Question, part: Part, shown: Expr) -> Expr | None:
    """The answer in a case where the rate is this part, before it is worked out; if that is short."""
    match question:
        case q.Mean():
            return shown if isinstance(part, Point) else beta_mean(*written(*part.shapes))
        case q.Successes():
            n = question.patients
            counts = range(question.low, min(question.high, n) + 1)
            if not 0 < len(counts) <= _TERMS or (isinstance(part, Point) and part.p in (0, 1)):
                return None
            if isinstance(part, Point):
                return add(product(call("C", n, j), kernel(j, n - j, shown)) for j in counts)
            return add(beta_binomial.term(part.a, part.b, n, j) for j in counts)
        case q.Density() if not isinstance(part, Point) and 0 < question.x < 1:
            return kernel(part.a - 1, part.b - 1, number(question.x)) / B(part.a, part.b)
        case q.Within() if not isinstance(part, Point):
            return _between(part, question.low or 0, 1 if question.high is None else question.high)
    return None


def _against_points(question: q.Compare | q.Best | q.Allocation, several: bool) -> Paragraph:
    if isinstance(question, q.Compare):
        return say(
            "If one rate is known, the event is a range for the other rate. Integrate the other rate's density over "
            "this range."
        )
    best, worse, better = ("highest", "below", "above") if question.highest else ("lowest", "above", "below")
    rivals = (
        f" First multiply the density by the probability that every other unknown rate is {worse} x." if several else ""
    )
    return say(
        f"The {best} known rate wins if every unknown rate is {worse} that value. To find the probability that an "
        f"unknown rate wins, integrate its density {better} that value.{rivals}"
    )


def rule(question: q.Question, joints: Sequence[Sequence[Part]], arms: Sequence[int], names: Names) -> Paragraph | None:
    """What the answers in the cases are, where a formula alone would not say."""
    if isinstance(question, q.Compare | q.Best | q.Allocation):
        unknown = [
            {x for x in parts if isinstance(x, Variable)}
            for parts in joints
            if any(isinstance(x, Point) for x in parts)
        ]
        return _against_points(question, max(map(len, unknown)) > 1) if any(unknown) else None
    if isinstance(question, q.Loss):
        return names.say("The expected loss is the mean gap between the best rate and the rate of the chosen {arm}.")
    points = [isinstance(parts[j], Point) for parts in joints for j in arms]
    if isinstance(question, q.Within) and any(points):
        return say("For a known rate, the probability is 1 if the rate is in the range, and 0 otherwise.")
    if not isinstance(question, q.Mean):
        return None
    if all(points):
        return names.say(
            "If the rate is known, {} equals the rate.", names.words.chance if question.predictive else "the mean"
        )
    ending = " The mean of a known rate is the rate itself." if any(points) else ""
    return say("The mean of {} is {}.{}", BETA, beta_mean(), ending)
