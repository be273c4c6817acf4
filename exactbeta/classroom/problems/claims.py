"""Questions whose answer is yes or no."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from exactbeta.core.numbers.conversions import whole
from exactbeta.document.blocks import Phrase, listed, phrase, words
from exactbeta.model.expressions.evaluator import HOLDS_AT
from exactbeta.model.marginals import Marginal, shapes_of
from exactbeta.model.names import Names, beta_of, written
from exactbeta.model.results.formula import Truth
from exactbeta.model.results.result import Result, result
from exactbeta.notation import numerals
from exactbeta.notation.evaluate import Scope, sign
from exactbeta.notation.parser import parse
from exactbeta.notation.tree import Chain, Expr

_parsed = lru_cache(maxsize=4096)(parse)
_LONG = 40  # characters of a formula, beyond which a sentence that holds it must be read twice
_WORDS = {-1: "less than", 0: "equal to", 1: "greater than"}
_SIGN_WORDS = {"<": "less than", ">": "greater than", "≤": "at most", "≥": "at least", "=": "equal to"}


def _label(side: Result) -> Expr:
    if side.question is not None:
        return side.question.label(Names(side.question.rates))
    return written(side.value.constant)[0] if side.value.is_rational else side.written() or _parsed(f"{side:.6g}")


@dataclass(frozen=True, eq=False)
class Comparison:
    """A claim that compares numbers, such as P(X > Y) > 0.9. A side without a question is a given number."""

    sides: tuple[Result, ...]
    signs: tuple[str, ...]
    truth: Truth | None = None
    """The calculator's answer that this was made from."""

    @property
    def orders(self) -> list[int]:
        return [sign(left.value - right.value) for left, right in pairwise(self.sides)]

    @property
    def holds(self) -> bool:
        return all(order in HOLDS_AT[relation] for order, relation in zip(self.orders, self.signs))

    @property
    def _rates(self) -> list[tuple[Marginal, ...]]:
        return [side.question.rates for side in self.sides if side.question is not None]

    @property
    def _clashes(self) -> bool:
        """Whether one symbol would stand for arms of different names."""
        meant = {(x, rate.name) for rates in self._rates for x, rate in zip(Names(rates).symbols, rates) if rate.name}
        return len({symbol for symbol, _ in meant}) < len(meant)

    def _terms(self) -> list[Phrase]:
        return [
            phrase("the {}", side.question.subject(Names(side.question.rates)))
            if side.question is not None and self._clashes
            else (_label(side),)
            for side in self.sides
        ]

    def gloss(self) -> Phrase:
        """The aside that says which arm each symbol in the question stands for."""
        arms = list({rate.name: rate for rates in self._rates for rate in rates if rate.name}.values())
        if not arms or self._clashes:
            return ()
        names, used = Names(arms), {symbol for rates in self._rates for symbol in Names(rates).symbols}
        return names.glossed(names.symbols[0])[1:] if used.issuperset(names.symbols) else ()

    def question(self, gloss: Phrase = ()) -> Phrase:
        if "≠" in self.signs:
            return phrase("Do {} differ{}?", listed(self._terms()), gloss)
        if self._clashes:
            return phrase("Is it true that {}?", _linked(self._terms(), [_SIGN_WORDS[x] for x in self.signs]))
        return phrase("Is it true that {}{}?", Chain(tuple(map(_label, self.sides)), self.signs), gloss)

    def reason(self) -> Phrase:
        """The comparison in words. Where a side is a long formula, the values are compared instead."""
        terms = self._terms()
        if not self._clashes and max(len(words(term)) for term in terms) > _LONG:
            values = [tuple(numerals.rounded(side.value, digits) for side in self.sides) for digits in (4, 6, 10)]
            if shown := next((x for x in values if len(set(x)) == len(x)), None):
                terms = [term if side.question is None else (x,) for side, term, x in zip(self.sides, terms, shown)]
        return _linked(terms, [_WORDS[order] for order in self.orders])


def _linked(terms: Sequence[Phrase], relations: Sequence[str]) -> Phrase:
    return listed([phrase("{} is {} {}", x, how, y) for (x, y), how in zip(pairwise(terms), relations)])


@dataclass(frozen=True, eq=False)
class Integers:
    """Whether every shape of these rates is an integer, as the finite sum and factorials need."""

    rates: tuple[Marginal, ...]

    @property
    def holds(self) -> bool:
        return all(whole(*shapes_of(rate)) for rate in self.rates)

    def question(self) -> Phrase:
        return phrase("Is every shape of {} an integer?", listed(Names(self.rates).symbols))

    def reason(self) -> Phrase:
        for rate in self.rates:
            if odd := [x for x in shapes_of(rate) if not whole(x)]:
                return phrase("the shape {} of {} is not an integer", written(*odd)[0], beta_of(*shapes_of(rate)))
        return phrase("the shapes of {} are integers", listed([beta_of(*shapes_of(rate)) for rate in self.rates]))


@dataclass(frozen=True, eq=False)
class Compound:
    """Comparisons that are joined by "and", "or" or "not"."""

    truth: Truth

    @property
    def holds(self) -> bool:
        return bool(self.truth)

    def question(self) -> Phrase:
        names = Names(self.truth.claim.rates)
        return phrase("Is it true that {}?", names.glossed(self.truth.claim.label(names)))

    def reason(self) -> Phrase:
        return listed([Comparison(*one).reason() for one in self.truth.comparisons()])


Claim: TypeAlias = Comparison | Compound | Integers


def number(text: str) -> Result:
    return result(Scope().real(_parsed(text.strip())))


def of(truth: Truth) -> Claim:
    """A truth value from the calculator, as a question for a sheet."""
    match truth.comparisons():
        case [(sides, signs)] if isinstance(claim := truth.claim.tree, Chain) and claim.signs == signs:
            return Comparison(sides, signs, truth)
    return Compound(truth)
