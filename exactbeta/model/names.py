"""How rates are written: a symbol for each, and the phrases that name them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from exactbeta.core.numbers.conversions import Number
from exactbeta.document.blocks import Paragraph, Phrase, listed, phrase
from exactbeta.model.cases import cases
from exactbeta.model.marginals import DrawnMarginal, Marginal, shapes_of
from exactbeta.model.parts import Part, Point
from exactbeta.model.words import USUAL
from exactbeta.notation import numerals
from exactbeta.notation.printers import TO_DIGITS
from exactbeta.notation.tree import Chain, Expr, Neg, Sym, Term, add, call, chain, product
from exactbeta.reading.values.inputs import Shape, is_symbolic

FUTURE = Sym("S")

ORDINALS = "first", "second", "third", "fourth", "fifth"

_LISTED = 4  # components of a mixture that fit on a line
_ADJECTIVE = re.compile("new|old|standard|usual|current|original|experimental|control|placebo|first|second|third")


def written(*values: Shape) -> list[Expr]:
    """Shapes or other inputs, as numbers in one style or as formulas."""
    numbers = iter(numerals.typed(*(x for x in values if not is_symbolic(x))))
    return [numerals.formula(x) if is_symbolic(x) else next(numbers) for x in values]


def number(x: Number) -> Expr:
    return numerals.typed(x)[0]


def beta_of(a: Shape, b: Shape) -> Expr:
    return call("Beta", *written(a, b))


def written_part(of: Part) -> Expr:
    """Points are decimals wherever they can be, so that a grid of them is in one style."""
    return numerals.terminating(of.p) or number(of.p) if isinstance(of, Point) else beta_of(*of.shapes)


def written_parts(parts: Sequence[Part]) -> dict[Part, Expr]:
    """Parts that are seen together, with their points in one style: 1/4 and 1/2, but 0.3 and 0.5."""
    points = iter(numerals.typed(*(part.p for part in parts if isinstance(part, Point))))
    return {part: next(points) if isinstance(part, Point) else written_part(part) for part in parts}


def nouns_for_parts(parts: Sequence[Part]) -> tuple[str, str]:
    """What one of a mixture's parts is called, and what several are."""
    points = [isinstance(part, Point) for part in parts]
    if all(points):
        return "value", "values"
    return ("hypothesis", "hypotheses") if any(points) else ("component", "components")


def name_of_part(parts: Sequence[Part], index: int) -> Phrase:
    """One of a mixture's parts, as in "the value 0.3" or "the second hypothesis". It never shows a Beta's shapes."""
    noun = nouns_for_parts(parts)[0]
    if noun == "value" and parts.count(parts[index]) == 1:
        return phrase("the value {}", written_parts(parts)[parts[index]])
    return (f"the {ORDINALS[index]} {noun}" if len(parts) <= len(ORDINALS) else f"{noun} {index + 1}",)


def weight_of_part(parts: Sequence[Part], index: int) -> Phrase:
    """A part's weight, as in "probability of the second hypothesis"."""
    measure = "weight" if nouns_for_parts(parts)[0] == "component" else "probability"
    return phrase("{} of {}", measure, name_of_part(parts, index))


def distribution(rate: Marginal) -> Phrase:
    """The whole distribution, if that is short."""
    if isinstance(rate, DrawnMarginal):
        return (f"{len(rate.draws):,} draws",)
    weights, parts = zip(*((weight, part) for weight, (part,) in cases([rate])))
    if len(weights) > _LISTED or not all(w.is_rational and w.constant.q <= 1000 for w in weights):
        points = sum(isinstance(part, Point) for part in parts)
        kind = {0: "Betas", len(parts): "points"}.get(points, "components")
        return (f"mixture of {len(parts):,} {kind}",)
    terms = [call("point", written_part(part)) if isinstance(part, Point) else written_part(part) for part in parts]
    return (add(product(w.constant, term) for w, term in zip(weights, terms)),)


def affine(rate: Expr, ratio: Number, margin: Number) -> Expr:
    """ratio × rate + margin."""
    if not margin:
        return product(number(ratio), rate)
    return add([product(number(ratio), rate), number(margin) if margin > 0 else Neg(number(-margin))])


def _own_symbol(name: str) -> Sym | None:
    """The name as a symbol, if it is one that the derivations have no other use for."""
    match = re.fullmatch(
        r"([U-Z]|[θπμλφp](?=.)|θ)(?:_?([0-9]+)|_([A-Za-z][A-Za-z0-9]{0,11}))?", name.translate(TO_DIGITS)
    )
    return Sym(match[1], match[2] or match[3] or "") if match else None


class Names:
    """Users' text enters mathematics only as a short alphanumeric subscript; other names get a number."""

    def __init__(self, rates: Sequence[Marginal]) -> None:
        self.rates = rates
        self.words = next((rate.words for rate in rates if rate.words.own), rates[0].words if rates else USUAL)
        stages = {"prior" if rate.is_prior else "posterior" for rate in rates}
        self.stage = stages.pop() if len(stages) == 1 else ""
        """What to call the distributions: "prior", "posterior", or nothing where they are of both kinds."""
        defaults = {1: "θ", 2: "XY", 3: "XYZ"}.get(len(rates), "")
        self.symbols = [self._symbol(rate.name, i, defaults) for i, rate in enumerate(rates)]
        if len(rates) == 1 and rates[0].name is None:
            self.symbols = [Sym(rates[0].letter)]
        self.tags = [symbol.sub or symbol.name for symbol in self.symbols]
        if len(rates) == 1:
            self.tags = self.tags if rates[0].among_others else [self.symbols[0].sub]
        elif len(set(self.tags)) < len(rates) or "θ" in self.tags or any(map(self.is_hidden, range(len(rates)))):
            self.tags = [str(i + 1) for i in range(len(rates))]
            self.symbols = [Sym("θ", tag) for tag in self.tags]

    @staticmethod
    def _symbol(name: str | None, i: int, defaults: str) -> Sym:
        if name is None and defaults:
            return Sym(defaults[i])
        if name and (own := _own_symbol(name)):
            return own
        if name and re.fullmatch(r"[0-9]{1,4}|[A-Za-z][A-Za-z0-9]{0,11}", name):
            return Sym("θ", name)
        return Sym("θ", "" if defaults == "θ" else str(i + 1))

    def phrase(self, template: str, *values: Term | str | Phrase) -> Phrase:
        """A phrase in the problem's nouns. {posterior} is the word before a noun; {distribution} is the noun."""
        template = template.replace("{posterior} ", f"{self.stage} ".lstrip())
        return self.words.phrase(template.replace("{distribution}", self.stage or "distribution"), *values)

    def say(self, template: str, *values: Term | str | Phrase, lead: str = "") -> Paragraph:
        return Paragraph(self.phrase(template, *values), lead)

    def shapes(self, j: int) -> tuple[Shape, Shape]:
        return shapes_of(self.rates[j])

    def of(self, letter: str, j: int) -> Sym:
        """A quantity of arm j, such as q_A."""
        return Sym(letter, self.tags[j])

    def is_arm(self, j: int) -> bool:
        """Whether the rate goes by a name other than its symbol."""
        name = self.rates[j].name
        return name is not None and _own_symbol(name) != self.symbols[j]

    @property
    def alike(self) -> bool:
        """Whether all the rates are spoken of as arms, or all as symbols."""
        return len({self.is_arm(j) for j in range(len(self.rates))}) == 1

    def arm(self, j: int) -> Phrase:
        """An arm in words, such as page A, or the new page.

        A word that is not known to stand before a noun is quoted after it.
        """
        if not self.is_arm(j):
            return (self.symbols[j],)
        name = str(self.rates[j].name)
        if not self.words.own or re.fullmatch(r"[A-Z]?[0-9]*|[IVX]+", name):
            return self.phrase("{arm} {}", name)
        says_what_it_is = f" {self.words.arm.casefold()} " in f" {name.casefold()} "
        if says_what_it_is:
            return self.phrase("“{}”", name)
        return self.phrase("the {} {arm}" if _ADJECTIVE.fullmatch(name) else "{arm} “{}”", name)

    def future(self, j: int | None = None) -> Phrase:
        """What follows "probability" in a prediction of one outcome, on arm j if that is given."""
        if not self.words.does:
            what = self.phrase("of {outcome} for a future {unit}")
        else:
            what = self.phrase("that the next {unit} {does}")
        return what if j is None else self.placed(what, j)

    def placed(self, what: Phrase, j: int) -> Phrase:
        """A patient is on an arm. The preposition for a user's nouns is not known, so they have a `setting`."""
        return what if self.words.own else phrase("{} on {}", what, self.arm(j))

    def setting(self, j: int | None) -> Phrase:
        """The arm that `placed` could not name."""
        return phrase("for {}", self.arm(j)) if self.words.own and j is not None else ()

    def tally(self, successes: Shape, failures: Shape) -> Phrase:
        s, f = written(successes, failures)
        won = self.words.counted(successes, "{success}", "{successes}")
        return phrase("{} {} and {} {}", s, won, f, self.words.counted(failures, "{failure}", "{failures}"))

    def rate(self, j: int) -> Phrase:
        if self.is_arm(j):
            return self.phrase("the {rate} of {}", self.arm(j))
        return (self.symbols[j],) if self.words.rate == USUAL.rate else self.phrase("the {rate} {}", self.symbols[j])

    def distribution(self, j: int) -> Chain:
        return chain(self.symbols[j], "~", beta_of(*self.shapes(j)))

    def givens(self) -> Phrase:
        """X ~ Beta(3, 2) and Y ~ Beta(2, 3), each with its arm's name if the symbol does not show it."""
        return listed(
            [
                phrase("{} for {}", self.distribution(j), self.arm(j)) if self.is_hidden(j) else (self.distribution(j),)
                for j in range(len(self.rates))
            ]
        )

    def is_hidden(self, j: int) -> bool:
        """Whether the arm has a name that its symbol does not show."""
        return self.is_arm(j) and self.rates[j].name != self.tags[j]

    def glossed(self, node: Expr) -> Phrase:
        """Mathematics within a sentence, with the arm that each of its symbols stands for."""
        named = [phrase("{} is {}", x, self.rate(j)) for j, x in enumerate(self.symbols) if self.is_arm(j)]
        return phrase("{} (where {})", node, listed(named)) if named else (node,)

    def given(self) -> str:
        """What a probability is conditional on."""
        return (
            "under the prior, before any data" if self.stage == "prior" else "given the model, the prior and the data"
        )
