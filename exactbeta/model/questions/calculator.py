"""The calculator's three questions: a formula of answers, the mean of a function of rates, and a search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, final

from exactbeta.core.numbers.real import Real, total
from exactbeta.document.blocks import Phrase, listed, phrase
from exactbeta.errors import InputError
from exactbeta.model.cases import averaged, independent
from exactbeta.model.expressions.slots import AnswerSlot, RateSlot, as_number, is_condition, rate_slots
from exactbeta.model.marginals import Basis
from exactbeta.model.names import Names, written
from exactbeta.model.parts import Part, Variable
from exactbeta.model.questions.base import POSITIVE, UNIT, Bounds, Question
from exactbeta.model.questions.composite import Composite
from exactbeta.model.questions.summaries import Quantile
from exactbeta.notation import numerals
from exactbeta.notation.tree import ONE, ZERO, Call, Chain, Expr, Sym, chain, children, is_numeral, mul, rewrite
from exactbeta.reading.values.inputs import Symbolic, is_symbolic

if TYPE_CHECKING:
    from exactbeta.model.expressions.pieces import Piece

_NOUNS = {"E": "mean", "Var": "variance", "sd": "standard deviation", "median": "median", "mode": "mode"}


class Written(Composite):
    """A question that is written as a formula, or as one summary such as Var(XY) or P(X > Y | X > 1/2)."""

    @property
    def kind(self) -> str:
        """The name of that summary; or nothing, for a formula."""
        return self.written.name if isinstance(self.written, Call) and self.written != self.tree else ""

    def subject(self, names: Names) -> Phrase:
        label = self.label(names)
        if not self.kind or not isinstance(label, Call):
            noun = "claim that" if is_condition(label) else "value of"
            return phrase("{} {}{}", noun, names.glossed(label), self._legend())
        what = self.summarised(names)
        if self.kind == "quantile":
            return phrase("{} quantile of {}", label.args[1], what)
        if self.kind == "P":
            return names.phrase("{posterior} probability that {}", what)
        return names.phrase("{posterior} {} of {}", _NOUNS[self.kind], what)

    def summarised(self, names: Names) -> Phrase:
        """What a summary is of, with its condition."""
        of = children(self.label(names))[0]
        given: Phrase = ()
        if isinstance(of, Chain) and of.signs == ("|",):
            of, condition = of.members
            given = phrase(" given that {}", condition)
        return (*phrase("{}{}", of, given), *names.glossed(of)[1:], *self._legend())

    def _legend(self) -> Phrase:
        """What a bare letter in the formula stands for."""
        letters = [
            phrase("{} is the {}", label, leaf.subject(Names(leaf.rates)))
            for leaf, label in zip(self.leaves, self.labels)
            if isinstance(label, Sym)
        ]
        return phrase(" (where {})", listed(letters)) if letters else ()

    def meaning(self, names: Names) -> Phrase:
        if self.kind:
            return names.phrase(
                "The answer describes belief about the {}, {}.", "rates" if self.rates[1:] else "rate", names.given()
            )
        return ("No value was rounded before it was used.",)

    def bounds(self) -> Bounds:
        return {"P": UNIT, "Var": POSITIVE, "sd": POSITIVE}.get(self.kind, Bounds(None, None))

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        from exactbeta.notation.evaluate import Undefined, shown

        try:
            yield
        except Undefined as error:
            reason = str(error).replace("it divides by zero", "it has a division by zero")
            raise Undefined(
                f"{shown(self.label(Names(self.rates)))} is undefined, as {reason}; check the formula"
            ) from None

    def _leaves_in_symbols(self) -> dict[Expr, Symbolic]:
        from exactbeta.core.exact.symbolic import expression

        found: dict[Expr, Symbolic] = {}
        for i, (leaf, value) in enumerate(zip(self.leaves, self.answers)):
            if leaf.basis is Basis.SYMBOLS:
                found[AnswerSlot(i)] = leaf.formula()
            elif (solved := value.closed(1)) is not None:
                found[AnswerSlot(i)] = expression(solved)
            else:
                raise InputError("a value with no exact form cannot be part of a formula in symbols; type it rounded")
        return found

    def provisos(self) -> list[Chain]:
        """What the symbols must satisfy, for a formula in them to hold."""
        if self.kind == "mode":
            return [chain(*written(x), ">", 1) for x in self.rate.variables[0].shapes if is_symbolic(x)]
        return list(dict.fromkeys(x for leaf in self.leaves if isinstance(leaf, Written) for x in leaf.provisos()))

    def caveat(self, names: Names) -> Phrase:
        provisos = self.provisos() if self.basis is Basis.SYMBOLS else []
        return phrase("if {}", listed(provisos)) if provisos else ()


@final
class Calculation(Written):
    """A formula whose leaves are the answers to other questions."""

    @property
    def is_claim(self) -> bool:
        """Whether it compares values, and so is true or false."""
        return is_condition(self.tree)

    @property
    def inner_place(self) -> int:
        """For the quantile of a function: the place of the quantile that is carried through it."""
        return max(i for i, source in enumerate(self.sources) if isinstance(source.question, Quantile))

    @property
    def inner_quantile(self) -> Quantile:
        inner = self.leaves[self.inner_place]
        assert isinstance(inner, Quantile)
        return inner

    def value(self) -> Real:
        return self.value_with({})

    def value_with(self, instead: Mapping[int, Real]) -> Real:
        """The formula's value, with these values in place of the answers to the leaves at these places."""
        from exactbeta.model.expressions.evaluator import Evaluator

        with self._named_in_errors():
            return Evaluator([instead.get(i, x) for i, x in enumerate(self.answers)]).real(as_number(self.tree))

    def formula(self) -> Symbolic:
        from exactbeta.model.expressions import in_symbols

        with self._named_in_errors():
            return in_symbols.tidy(in_symbols.expression(self.tree, self._leaves_in_symbols()))


def _is_end(node: Expr) -> bool:
    """Whether it is a lone symbol, or a number from 0 to 1."""
    from exactbeta.notation.evaluate import Scope

    return isinstance(node, Sym) or (is_numeral(node) and 0 <= Scope().number(node) <= 1)


@final
class Average(Written):
    """The mean of a function of rates and future counts. That of a condition is its probability."""

    def pieces(self, parts: Sequence[Part]) -> tuple[list[Variable], list[Piece]]:
        """In one case of the rates: the variables that the function depends on, and its pieces."""
        from exactbeta.model.expressions.branching import pieces_of

        with self._named_in_errors():
            return pieces_of(self.tree, parts, self.answers)

    def in_case(self, parts: Sequence[Part]) -> Real:
        from exactbeta.model.expressions import beta_sums

        variables, pieces = self.pieces(parts)
        try:
            return total(beta_sums.mean_of(piece, [v.shapes for v in variables]) for piece in pieces)
        except beta_sums.Infinite as error:
            from exactbeta.notation.evaluate import shown

            rate = Names(self.rates).symbols[list(parts).index(variables[error.variable])]
            terms = [term for piece in pieces for term in piece.terms.items()]
            sizes = {weight.constant > 0 if weight.is_rational else None for _, weight in terms}
            one_sign = len(terms) == 1 or (
                sizes in ({True}, {False}) and not any(f.i or f.j for x, _ in terms for f in x)
            )
            error.args = (
                f"the mean is infinite{'' if one_sign else ' or undefined'}, as {shown(rate)} is too likely to be near "
                f"{error.end}; ask for a median and an interval",
            )
            raise

    def value(self) -> Real:
        return averaged(self.rates, self.in_case)

    def powers(self, tree: Expr | None = None) -> list[tuple[Symbolic, dict[Variable, tuple[Symbolic, Symbolic]]]]:
        """For shapes in symbols: the function, or that part of it, as a sum of powers."""
        from exactbeta.model.expressions import in_symbols

        if not independent(self.rates):
            super().formula()
        tree = tree or mul(in_symbols.binomial_chances(as_number(self.tree))[:2])
        variables: dict[Expr, Variable] = {slot: self.rates[slot.place].variables[0] for slot in rate_slots(tree)}
        with self._named_in_errors():
            return in_symbols.powers(tree, variables, self._leaves_in_symbols())

    @property
    def ends(self) -> tuple[Expr, Expr] | None:
        """If this is the chance that one rate lies between numbers or lone symbols: those two."""
        if not isinstance(tree := self.tree, Chain) or not independent(self.rates) or len(self.rates) > 1:
            return None
        rises, falls = (set(tree.signs) <= set(signs) for signs in ("<≤", ">≥"))
        if not rises and not falls:
            return None
        match tree.members if rises else tree.members[::-1]:
            case RateSlot(0, None), high if _is_end(high):
                return ZERO, high
            case low, RateSlot(0, None) if _is_end(low):
                return low, ONE
            case low, RateSlot(0, None), high if _is_end(low) and _is_end(high):
                return low, high
        return None

    def formula(self) -> Symbolic:
        import sympy

        from exactbeta.core.exact.symbolic_curves import area
        from exactbeta.model.expressions.in_symbols import expression, ratio, tidy

        if self.ends:
            return area(*self.rate.variables[0].shapes, *(expression(end, {}) for end in self.ends))
        terms = [sympy.Mul(k, *(ratio(v, *pair) for v, pair in powers.items())) for k, powers in self.powers()]
        return tidy(sympy.Add(*terms))

    def provisos(self) -> list[Chain]:
        if self.ends:
            letters = [end for end in self.ends if isinstance(end, Sym)]
            low, high = (x if not isinstance(x, Sym) else bound for x, bound in zip(self.ends, (ZERO, ONE)))
            return [Chain((low, *letters, high), ("≤",) * (len(letters) + 1))] if letters else []
        if self.basis is not Basis.SYMBOLS:
            return []
        from exactbeta.model.expressions import in_symbols

        function, _, possible = in_symbols.binomial_chances(as_number(self.tree))
        own = [
            chain(*written(x), ">", numerals.formula(least)) for x, least in in_symbols.provisos(self.powers(function))
        ]
        return [*super().provisos(), *possible, *own]


@final
class Search(Question):
    """The smallest whole number at which a condition holds. It has no rates of its own, as they change with it."""

    variable: Sym
    found: int
    tries: tuple[tuple[int, Calculation], ...]
    """The last failure, if there was one, and then the first success; each with the condition at that number."""
    skipped: bool
    """Whether some smaller numbers were passed over, as the condition had no meaning at them."""
    slotted_condition: Expr
    slotted_laws: tuple[Expr, ...]
    slotted_mixtures: tuple[Phrase, ...]
    """These three have a slot for each rate of the last try, since a problem may rename those rates."""

    @property
    def condition(self) -> Phrase:
        """The condition, with what each mixture in it is."""
        return self._where(self.slotted_mixtures)

    @property
    def laws(self) -> list[Expr]:
        """The distribution of each Beta rate that `condition` has a symbol for, as in θ ~ Beta(1, 4 + n)."""
        return [self._with_symbols(law) for law in self.slotted_laws]

    def _where(self, clauses: Sequence[Expr | Phrase]) -> Phrase:
        said = phrase("{} (where {})", self.slotted_condition, listed(clauses)) if clauses else [self.slotted_condition]
        return tuple(self._with_symbols(x) if isinstance(x, Expr) else x for x in said)

    def _with_symbols(self, tree: Expr) -> Expr:
        symbols = Names(self.tries[-1][1].rates).symbols
        return rewrite(tree, lambda x: symbols[x.place] if isinstance(x, RateSlot) else None)

    def value(self) -> Real:
        return Real.of(self.found)

    def label(self, names: Names) -> Expr:
        return self.variable

    def subject(self, names: Names) -> Phrase:
        condition = self._where([*self.slotted_laws, *self.slotted_mixtures])
        return phrase("smallest {} for which {}", self.variable, condition)

    def meaning(self, names: Names) -> Phrase:
        return phrase(
            "Every smaller {} was tried. The condition need not hold at every larger {}.", *[self.variable] * 2
        )

    def bounds(self) -> Bounds:
        return POSITIVE
