"""Within a case of a joint distribution: the chance that one distinct rate exceeds the only other."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.core.arms import two_arms
from exactbeta.core.arms.two_arms import FourShapes
from exactbeta.core.numbers.conversions import whole
from exactbeta.document.blocks import say, show
from exactbeta.explainer.already_explained import WHERE, Fact, Quoted, if_known, in_lecture, once
from exactbeta.explainer.derivation import Step, only_once, step
from exactbeta.explainer.equations import Length, beta_mean, density, j_, n_, x_
from exactbeta.explainer.shared_steps import beta_binomial
from exactbeta.explainer.two_arms.finite_sum import FINITE_SUM, binomial_term, index_range
from exactbeta.model.names import beta_of, written
from exactbeta.notation.tree import Expr, Sym, chain, expr, summation


def _reverse(shapes: FourShapes) -> FourShapes:
    return *shapes[2:], *shapes[:2]


class Contests:
    """Names each comparison once. Its reverse is 1 less that name."""

    def __init__(self, wanted: list[FourShapes]) -> None:
        summable = [_reverse(x) if whole(*x[:2]) and not whole(*x[2:]) else x for x in wanted]
        distinct: list[FourShapes] = []
        for shapes in summable:
            if shapes not in distinct and _reverse(shapes) not in distinct:
                distinct.append(shapes)
        self._names = {x: Sym("w", str(i) if len(distinct) > 1 else "") for i, x in enumerate(distinct, 1)}

    def written(self, shapes: FourShapes) -> Expr:
        return self._names[shapes] if shapes in self._names else 1 - self._names[_reverse(shapes)]

    def steps(self, length: Length) -> Iterator[Step]:
        for shapes, name in self._names.items():
            fact, value = Fact(("contest", shapes)), two_arms.greater(*shapes)
            meaning = say(
                "Write {} for the probability that a {} rate exceeds an independent {} rate.",
                name,
                beta_of(*shapes[:2]),
                beta_of(*shapes[2:]),
            )
            first, *rest = _working(shapes, name, length)
            recalled = Quoted(length.equation(name, value))
            pieces = meaning, if_known(fact, (recalled,), first.pieces)
            yield step(first.kind, first.title, *pieces, hint=first.hint)
            yield from only_once([fact], rest)


def _working(shapes: FourShapes, name: Sym, length: Length) -> Iterator[Step]:
    a, b, c, d = shapes
    value = two_arms.greater(*shapes)
    title, hint = "Compare the two different rates", "Use the usual method for two independent rates."
    if (a, b) == (c, d) or not whole(c, d):
        how = "By symmetry," if (a, b) == (c, d) else "The method for two independent rates gives"
        yield step("contests", title, say(how), show(length.equation(name, value)), hint=hint)
        return
    if (c, d) == (1, 1):
        uniform = say(
            "The second rate is uniform, so its CDF is {}. Therefore {} is the mean of the first rate:", x_, name
        )
        mean = length.equation(name, beta_mean(*written(a, b)), value)
        yield step("contests", title, uniform, show(mean), hint=hint)
        return
    n = int(c + d - 1)
    indices = range(int(c), n + 1)
    general = beta_binomial.general_term(a, b, n)
    size, span = chain(n_, expr(c) + d - 1, n), index_range(indices)
    first = (
        say("Average the second rate's CDF over the first rate's density. With {}, the CDF is the binomial tail", size),
        show(chain(summation(j_, indices[0], n, binomial_term(n)) if d > 1 else x_**n)),
        say("Multiply by the density {}, and integrate. Each integral is a Beta function:", density(a, b)),
    )
    again = say("Use the finite sum in {}. Here {}, and {}:", WHERE, size, span)
    yield step(
        "contests",
        title,
        if_known(FINITE_SUM, [again], [once("contest", *first, again=[again])]),
        in_lecture(
            show(chain(Sym("t", "j"), general), chain(name, summation(j_, indices[0], n, Sym("t", "j")))),
            booklet=[beta_binomial.written_out(a, b, n, indices, name)],
        ),
        hint=hint,
    )
    yield from beta_binomial.sum_steps(a, b, n, indices, name, value, length)
    if len(indices) == 1:
        yield step("total", "Read off the sum", in_lecture(show(length.equation(name, value))))
