"""What every derivation uses: the letters, values as links of an equation, and abridging."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import HALF, Number, plain
from exactbeta.core.numbers.gamma import Gammas
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Block, plural, say, show
from exactbeta.errors import LimitError
from exactbeta.model.names import Names, written
from exactbeta.notation import numerals
from exactbeta.notation.tree import Call, Chain, Expr, Frac, Sym, Term, call, chain, expr, power, product
from exactbeta.reading.values.inputs import Shape

a_, b_, c_, d_, j_, k_, n_, x_ = map(Sym, "abcdjknx")
BETA = call("Beta", a_, b_)

Links: TypeAlias = "list[Term | str]"
Working: TypeAlias = Callable[[Callable[[Real], Expr]], Expr]
"""A formula of values, such as `lambda put: 1 - put(p)`, where `put` writes each value exactly or as a decimal."""
Link: TypeAlias = "Term | str | Real | Working | None"

_USUAL_TERMS = 25  # about a page; a longer sum shows only its ends
_ALL_DIGITS = 3000  # in one exact number, where every term is asked for: about a page
_TERM_CHARACTERS = 500  # a generous line for one term, by which a printed sum is budgeted
_SOLVING = 2.2e-4  # nominal seconds that any exact value may cost; a longer one may cost more, as reducing it does


def B(*shapes: Shape | Expr) -> Expr:
    return applied("B", *shapes)


def applied(name: str, *args: Shape | Expr, sub: str = "") -> Expr:
    """A function of inputs or of notation."""
    inputs = iter(written(*(x for x in args if not isinstance(x, Expr))))
    return Call(name, tuple(x if isinstance(x, Expr) else next(inputs) for x in args), sub)


def f(names: Names, j: int, at: Expr = x_) -> Expr:
    return call("f", at, sub=names.tags[j])


def F(names: Names, j: int, at: Expr = x_) -> Expr:
    return call("F", at, sub=names.tags[j])


def kernel(p: Number, q: Number, x: Expr = x_) -> Expr:
    """x^p (1 - x)^q."""
    up, down = written(plain(p), plain(q))
    return product(power(x, up), power(1 - x, down))


def density(a: Shape, b: Shape, x: Expr = x_) -> Expr:
    up, down = written(a - 1, b - 1)
    return product(power(x, up), power(1 - x, down)) / B(a, b)


def quotient(top: Number, bottom: Number) -> Expr:
    """top/bottom as it stands, as in 4/10; but simplified where it would be a fraction of fractions."""
    above, below = written(top, bottom)
    return expr(Fraction(top, bottom)) if isinstance(above, Frac) or isinstance(below, Frac) else above / below


def full_kernel(p: Expr, q: Expr, x: Expr = x_) -> Expr:
    """x^p (1 - x)^q with every exponent written, even 0 or 1, so that each can be traced to its source."""
    return x**p * (1 - x) ** q


def beta_mean(a: Expr = a_, b: Expr = b_) -> Expr:
    return a / (a + b)


def variance_in_means(x: Expr) -> Expr:
    return call("E", x**2) - call("E", x) ** 2


def beta_variance(a: Expr = a_, b: Expr = b_) -> Expr:
    return a * b / ((a + b) ** 2 * (a + b + 1))


@dataclass(frozen=True)
class Length:
    """How much to print: how many terms of a sum, and how many digits of an exact number."""

    terms: float = _USUAL_TERMS
    digits: int = 10
    """A fraction with more digits than this, above or below, is read more easily as a decimal."""
    ends: int = 5
    """How many terms of a longer sum are shown; or 0 for as many as `terms`."""
    figures: int = 15
    """The significant digits of a numerical integral."""

    @staticmethod
    def of(terms: int | str | None) -> Length:
        if terms is None:
            return Length()
        return Length(math.inf, _ALL_DIGITS) if terms == "all" else Length(int(terms), ends=0)

    def for_sum(self, count: int) -> Length:
        """Keeps a sum that is printed in full within the limit, by giving long terms as decimals."""
        shown = count if count <= self.terms else self._ends()
        if shown * _TERM_CHARACTERS > limits.PRINTED_CHARACTERS:
            raise LimitError(
                f"this sum has {count:,} terms, and at most {limits.PRINTED_CHARACTERS // _TERM_CHARACTERS:,} "
                "can be printed; leave out terms= to abridge it"
            )
        return replace(self, digits=min(self.digits, limits.PRINTED_CHARACTERS // (8 * max(shown, 1))))

    def _ends(self) -> int:
        return self.ends or int(self.terms)

    def runs(self, indices: range) -> list[range]:
        """The indices to show: all of them, or the two ends."""
        if len(indices) <= self.terms:
            return [indices]
        last = self._ends() // 2
        return [indices[: self._ends() - last], indices[len(indices) - last :]]

    def shown(self, indices: range) -> list[int]:
        return [i for run in self.runs(indices) for i in run]

    def each(self, indices: range, equation: Callable[[int], Chain], noun: str = "term") -> Iterator[Block]:
        runs = self.runs(indices)
        for i, run in enumerate(runs):
            if i:
                yield say("{} not shown.", plural(len(indices) - sum(map(len, runs)), noun), lead="…")
            if run:
                yield show(*map(equation, run))

    def exact(self, value: Real, tidy: bool = False) -> Expr | None:
        """The exact value, if it is short enough; if `tidy`, only where it holds no Gamma value but π."""
        solved = value.closed(3e-8 * self.digits**1.5 + _SOLVING) if value.terms else value
        if solved is None or numerals.size(solved) > self.digits or numerals.has_long_root(solved):
            return None
        if tidy and not all(isinstance(x, Gammas) and {y for y, _ in x.gammas} <= {HALF} for x in solved.terms):
            return None
        return numerals.closed_form(solved)

    def links(self, value: Real, tidy: bool = False) -> Links:
        """= the exact value, or else ≈ its decimal."""
        exact = self.exact(value, tidy)
        return [exact] if exact else near(value)

    def integrated(self, value: Real) -> Links:
        """The value of a numerical integral: a decimal, unless it is known to be a fraction."""
        return self.links(value) if value.is_rational else near(value, self.figures)

    def written(self, value: Real, tidy: bool = True) -> tuple[str, Expr]:
        """The exact value or else its decimal, after its sign."""
        exact = self.exact(value, tidy)
        return ("=", exact) if exact else decimal(value)

    def equation(self, first: Term, *links: Link) -> Chain:
        """An equation whose links may also be values, or formulas with values to put in. None is no link.

        >>> from exactbeta.notation.printers import as_text
        >>> p = Real.of(Fraction(1, 3))
        >>> as_text(Length().equation(x_, lambda put: 1 - put(p), 1 - p))
        'x = 1 − 1/3 = 2/3'
        """
        plain_links: Links = []
        for link in links:
            if isinstance(link, Real):
                plain_links += self.links(link)
            elif callable(link):
                plain_links += worked(link, self.written)
            elif link is not None:
                plain_links.append(link)
        return equation(first, *plain_links)


def less_squared_mean(square: Real, mean: Real) -> Working:
    return lambda put: put(square) - put(mean) ** 2


def decimal(value: Real, digits: int = 6) -> tuple[str, Expr]:
    """The decimal, after = if it is exact and ≈ if it is rounded."""
    solved = value.closed(_SOLVING) if value.terms else value
    if solved is not None and solved.is_rational and numerals.size(solved) <= 2 * digits:
        exact = Fraction(int(solved.constant.p), int(solved.constant.q))
        if Fraction(rounding.significant(solved, digits)) == exact:
            return "=", numerals.terminating(exact) or expr(exact)
    return "≈", numerals.rounded(value, digits)


def near(value: Real, digits: int = 6) -> Links:
    return [*decimal(value, digits)]


def worked(formula: Working, write: Callable[[Real], tuple[str, Expr]]) -> tuple[str, Expr]:
    """The formula with its values put in, after ≈ if `write` rounded any of them, and otherwise after =."""
    signs = set()

    def put(value: Real) -> Expr:
        sign, shown = write(value)
        signs.add(sign)
        return shown

    filled = formula(put)
    return "≈" if "≈" in signs else "=", filled


def equation(first: Term, *links: Term | str) -> Chain:
    """A chain in which, once a value has been rounded, nothing later claims to equal it exactly."""
    made = chain(first, *links)
    if "≈" not in made.signs:
        return made
    i = made.signs.index("≈")
    return Chain(made.members, made.signs[:i] + tuple("≈" if sign == "=" else sign for sign in made.signs[i:]))
