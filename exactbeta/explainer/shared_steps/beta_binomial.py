"""The terms C(n,j) B(a+j, b+n-j)/B(a,b), which make up both the two-arm sum and future successes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpz

from exactbeta.core.arms import one_arm
from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.core.numbers.gamma import beta, gammas
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Block, Equations, say, show
from exactbeta.explainer.already_explained import Piece, in_booklet, in_lecture
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import B, Length, applied, decimal, equation, j_, worked
from exactbeta.explainer.shared_steps import beta_values, totals
from exactbeta.explainer.shared_steps.beta_values import FACTORS, beta_value
from exactbeta.model.names import written
from exactbeta.notation.tree import Chain, Expr, Sym, add, call, chain, product

_ON_A_LINE = 4  # terms that can stand side by side, and so need no names of their own


def term(a: Number, b: Number, n: int, j: int) -> Expr:
    return call("C", n, j) * (B(a + j, b + n - j) / B(a, b))


def general_term(a: Number, b: Number, n: int) -> Expr:
    first, second = written(a, b + n)
    return call("C", n, j_) * (B(first + j_, second - j_) / B(a, b))


def written_out(a: Number, b: Number, n: int, indices: range, label: Expr) -> Block:
    """The sum as a booklet sets it up: term by term if it is short."""
    if len(indices) <= _ON_A_LINE:
        return show(chain(label, add(term(a, b, n, j) for j in indices)))
    return show(chain(Sym("t", "j"), general_term(a, b, n)))


@dataclass(frozen=True)
class _Sum:
    a: Number
    b: Number
    n: int
    indices: range
    length: Length

    @property
    def shown(self) -> list[int]:
        return self.length.shown(self.indices)

    @property
    def by_ratios(self) -> bool:
        """Whether it is easier to cancel each ratio as a whole than to find the two Beta values in it."""
        a, b, n = self.a, self.b, self.n
        each = beta_values.cancels(a, b) and all(beta_values.cancels(a + j, b + n - j) for j in self.shown)
        return not whole(a, b) and not each and n <= FACTORS

    def value(self, j: int) -> Real:
        return one_arm.exactly(self.a, self.b, self.n, j)

    def ratio(self, j: int) -> Real:
        return self.value(j) / fmpz.bin_uiui(self.n, j)

    def beta(self, j: int | None) -> Real:
        """The Beta value of term j, or for None the one that divides them all."""
        return Real.of(beta(self.a, self.b) if j is None else beta(self.a + j, self.b + self.n - j))

    def exact_betas(self) -> bool:
        """Whether all the Beta values are fractions short enough to read. If not, all are shown as decimals."""
        values = [self.beta(j) for j in (None, *self.shown)]
        return all(self.length.exact(x, tidy=True) and x.solve().is_rational for x in values)

    def substituted(self, j: int, exact: bool) -> tuple[str, Expr]:
        """The term with the values of the step before put in, after its sign."""
        coefficient = Real.of(gammas((self.n + 1,), (j + 1, self.n - j + 1)))

        def write(part: Real) -> tuple[str, Expr]:
            return self.length.written(part, tidy=False) if exact or part is coefficient else decimal(part)

        if self.by_ratios:
            return worked(lambda put: product(put(coefficient), put(self.ratio(j))), write)
        return worked(lambda put: product(put(coefficient), put(self.beta(j)) / put(self.beta(None))), write)


def sum_steps(a: Number, b: Number, n: int, indices: range, label: Expr, value: Real, length: Length) -> Iterator[Step]:
    """The steps from the Beta values to the total, which is `value`."""
    total = _Sum(a, b, n, indices, length.for_sum(len(indices)))
    exact = total.by_ratios or total.exact_betas()
    yield _ratios(total) if total.by_ratios else _betas(total, exact)
    terms = totals.Terms(indices, total.value, length, exact)
    substituted = {j: total.substituted(j, exact) for j in total.shown}
    each: list[Piece] = [*terms.each(lambda j: [term(a, b, n, j), *substituted[j]])]
    links = terms.added(value, length)
    added = totals.addition(label, indices, links, value, length) if len(indices) > 1 else None
    put_in = list(substituted.values())
    if links is not None and len(put_in) == len(indices) <= _ON_A_LINE:
        sign = "=" if all(sign == "=" for sign, _ in put_in) else "≈"
        compact = show(equation(label, sign, add(x for _, x in put_in), *links))
        each = [in_lecture(*each, booklet=[say("Substitute these values:"), compact])]
        added = added and added.in_lecture()
    else:
        each.insert(0, in_booklet(say("The terms are:" if len(indices) > 1 else "The term is:")))
    yield totals.each_term(indices, each, "Multiply each ratio of Beta values by its binomial coefficient.")
    if added:
        yield added


def _betas(total: _Sum, exact: bool) -> Step:
    a, b, n, length = total.a, total.b, total.n, total.length
    cancelling = any(beta_values.cancels(a + j, b + n - j) for j in total.shown) or beta_values.cancels(a, b)
    why = [beta_values.by_factorials() if whole(a, b) else beta_values.by_gammas(a, b, cancelling)]
    if cancelling and not whole(a, b):
        arguments = (a, b, b + n - total.indices[-1], a + total.indices[0])
        why.append(beta_values.at_an_integer(with_one=1 in arguments))
    first, *later = length.each(total.indices, lambda j: beta_value(a + j, b + n - j, length, exact), "value")
    assert isinstance(first, Equations)
    return step(
        "beta values",
        "Evaluate the Beta functions",
        *why,
        Equations((beta_value(a, b, length, exact), *first.chains)),
        *later,
        hint="If both arguments of B are integers, use factorials. Otherwise use Gamma values.",
    )


def _ratios(total: _Sum) -> Step:
    a, b, n = total.a, total.b, total.n

    def gammas(top: Number, bottom: Number) -> list[Expr]:
        return [applied("Γ", top) / applied("Γ", bottom)] if top != bottom else []

    def line(j: int) -> Chain:
        paired = product(*gammas(a + j, a), *gammas(b + n - j, b), *gammas(a + b, a + b + n))
        cancelled = beta_values.cancelled_ratio(a, b, n, j)
        return total.length.equation(B(a + j, b + n - j) / B(a, b), paired, cancelled, total.ratio(j))

    return step(
        "beta values",
        "Cancel the Gamma values",
        beta_values.by_gammas(a, b, cancelling=True),
        say("In each ratio, pair the Gamma values whose arguments differ by an integer:"),
        *total.length.each(total.indices, line, "ratio"),
        hint="Write each Beta function with Gamma values. Then cancel with Γ(r + 1) = r Γ(r).",
    )
