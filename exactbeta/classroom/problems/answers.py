"""A part's answer as one line of text, and as the numbers that make it up."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase, words
from exactbeta.explainer.equations import decimal, equation, near
from exactbeta.model import questions as q
from exactbeta.model.marginals import Basis, BetaMarginal, Marginal, basis_of
from exactbeta.model.names import Names, distribution, name_of_part, weight_of_part, written_part, written_parts
from exactbeta.model.parts import Point, Variable
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer, Interval, PerArm, Weights
from exactbeta.model.results.result import Result, result
from exactbeta.model.substitution import with_answers
from exactbeta.notation.evaluate import sign
from exactbeta.notation.tree import Chain, rewrite
from exactbeta.reading.values.inputs import Symbolic


def formulas(asked: Wanted) -> list[Symbolic]:
    """The SymPy expressions of an answer in symbols. An answer in numbers has none."""
    if isinstance(asked, BetaMarginal) and basis_of([asked]) is Basis.SYMBOLS:
        from exactbeta.core.exact.symbolic import shape as symbolic_shape

        return [symbolic_shape(x) for x in asked.shapes]
    return (
        [x.exact for x in asked.results] if isinstance(asked, Answer) and any(x.symbolic for x in asked.results) else []
    )


def is_formula(asked: Wanted) -> bool:
    return bool(formulas(asked))


def numbers(asked: Wanted) -> list[tuple[Phrase, Result]]:
    """The numbers of an answer, each with a noun phrase that names it. A formula, or a yes or no, has none."""
    match asked:
        case _ if is_formula(asked):
            return []
        case Result():
            return [(("the answer",), asked)]
        case Interval():
            return [(("the lower end",), asked.low), (("the upper end",), asked.high)]
        case PerArm():
            names = Names(asked.asked.rates)
            return [(phrase("the value for {}", names.arm(j)), value) for j, value in enumerate(asked.values())]
        case Weights():
            return [(_weight(asked.asked.rate, k), weight) for k, weight in enumerate(asked)]
        case BetaMarginal():
            return _shapes(asked.variable, "")
        case Rate():
            return list(_mixture(asked))
        case _:
            return []


def _shapes(of: Variable, whose: str) -> list[tuple[Phrase, Result]]:
    return [((f"the {which} shape{whose}",), result(Real.of(x))) for which, x in zip(("first", "second"), of.shapes)]


def _began_as(rate: Marginal, index: int) -> Phrase:
    """In a mixture of Betas alone, a component goes by its prior: the story may list them in any order."""
    priors = [written_part(part) for part in rate.history.prior.variables] if rate.history else []
    is_clear = len(set(priors)) == len(priors) == len(rate.parts)
    return phrase("the component whose prior is {}", priors[index]) if is_clear else ()


def component(rate: Marginal, index: int) -> Phrase:
    """One of a mixture's parts, as a student can tell it from the others."""
    return _began_as(rate, index) or name_of_part(rate.parts, index)


def _weight(rate: Marginal, index: int) -> Phrase:
    if name := _began_as(rate, index):
        return phrase("the posterior weight of {}", name)
    return phrase("the {}", weight_of_part(rate.parts, index))


def _mixture(rate: Rate) -> Iterator[tuple[Phrase, Result]]:
    for k, (weight, part) in enumerate(zip(rate.mixing.weights, rate.parts)):
        yield _weight(rate, k), result(weight)
        if not isinstance(part, Point):
            yield from _shapes(part, f" for {words(component(rate, k))}")


def same_quantity(one: Result, other: Result) -> bool:
    """Whether two results are one quantity, as P(X > Y) and the chance that X is best are."""
    if one.symbolic or other.symbolic or one.question is None or other.question is None:
        return False
    questions = one.asked, other.asked
    first, second = ({(rate.name, *map(written_part, rate.parts)) for rate in x.rates} for x in questions)
    if first != second:
        return False
    alike = len({question.label(Names(question.rates)) for question in questions}) == 1 or all(map(q.ranks, questions))
    return alike and not sign(one.value - other.value)


def from_formula(later: Result, earlier: Result) -> Chain | None:
    """The later formula worked out from the value of an earlier formula, if it needs no other quantity."""
    if not all(isinstance(x.question, q.Calculation) and not x.symbolic for x in (later, earlier)):
        return None
    if not (found := with_answers(later, [(earlier, earlier.value)])) or not found.is_whole:
        return None
    label, inner = (x.asked.label(Names(x.asked.rates)) for x in (later, earlier))
    relation, value = decimal(earlier.value)
    filled = rewrite(label, {inner: value}.get)
    return None if filled == label else equation(label, relation, filled, *near(later.value, 4))


def stated(asked: Wanted, digits: int = 6) -> str:
    """An answer as the key gives it, such as "Beta(5, 3)", "yes" or "P(X > Y) = 53/70 ≈ 0.757143"."""
    if isinstance(asked, Claim):
        return "yes" if asked.holds else "no"
    if isinstance(asked, BetaMarginal):
        return words(distribution(asked))
    if isinstance(asked, Rate):
        weighted, shown = zip(asked.parts, asked.mixing.weights), written_parts(asked.parts)
        return "; ".join(words(phrase("weight {} on {}", result(w).shown(digits), shown[x])) for x, w in weighted)
    if isinstance(asked, Interval):
        return f"from {asked.low.decimal(digits)} to {asked.high.decimal(digits)}"
    if isinstance(asked, PerArm):
        names = Names(asked.asked.rates)
        return "; ".join(words(phrase("{}: {}", names.arm(j), x.shown(digits))) for j, x in enumerate(asked.values()))
    return "; ".join(one.equation(digits) for one in asked.results)
